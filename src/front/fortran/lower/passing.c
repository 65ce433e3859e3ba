/* The calling convention of device routines, version 1. Objects depend on it. It follows from the
 * interface alone, and a routine's parameters are, in order:
 *
 *   for a result that is an array or a character: its address, which the caller provides;
 *   for each dummy, its words;
 *   for each character among those, unless the procedure is bind(c): its length.
 *
 *   dummy                                           words
 *   value; or a number or logical that a module     the value
 *     procedure has as a plain intent(in) scalar
 *   assumed shape                                   address; for each dimension, extent and stride
 *   allocatable; or an intent(in) pointer           address, or null; for each dimension, lower
 *                                                   bound, extent and stride
 *   another pointer; an optional one of those       the address of gfortran's descriptor or pointer
 *   all else, an optional value too                 address
 *
 * An absent argument has a null address. Bounds and lengths are 64-bit. Strides count elements, or
 * for characters bytes, and are left out for a contiguous or allocatable dummy. Other results are
 * returned by value. So a procedure that needs no explicit interface takes plain addresses, and a
 * bind(c) one is called as C would. */
#include "front/fortran/lower/flow.h"
#include "ir/build.h"

#include <string.h>

static bool has_any(const FSymbol *symbol, FAttributes attributes) {
    return (symbol->attributes & attributes) != 0;
}

static bool is_read_only(const FSymbol *dummy) {
    return has_any(dummy, F_INTENT_IN) && !has_any(dummy, F_INTENT_OUT);
}

static FType declared_type(const FSymbol *symbol) {
    FType type = symbol->type;
    type.is_polymorphic = false;
    return type;
}

static const IrType *element_type(const FSymbol *symbol) {
    return symbol->type.category == F_TYPELESS ? ir_integer_type(1, true)
                                               : f_ir_type(declared_type(symbol), symbol->position);
}

static bool travels_as_value(const FSymbol *procedure, const FSymbol *dummy) {
    const bool is_c = has_any(procedure, F_BIND);
    if (dummy->shape.kind != F_SCALAR || has_any(dummy, F_OPTIONAL) ||
        (dummy->type.category == F_CHARACTER && !is_c))
        return false;
    return has_any(dummy, F_VALUE) ||
           (procedure->procedure_kind != F_EXTERNAL_PROCEDURE && !is_c && is_read_only(dummy) &&
            !has_any(dummy, F_TARGET | F_VOLATILE) && dummy->type.category < F_CHARACTER);
}

static FPassingMode mode_of(const FSymbol *procedure, const FSymbol *dummy) {
    if (has_any(dummy, F_POINTER | F_ALLOCATABLE))
        return has_any(dummy, F_OPTIONAL) || (has_any(dummy, F_POINTER) && !is_read_only(dummy))
                   ? F_PASS_DESCRIPTOR
                   : F_PASS_BOUNDS;
    if (dummy->shape.kind == F_ASSUMED_SHAPE)
        return F_PASS_SHAPE;
    return travels_as_value(procedure, dummy) ? F_PASS_VALUE : F_PASS_ADDRESS;
}

/* What the dummy is, if device code cannot take it; else null. */
static const char *obstacle(const FSymbol *procedure, const FPassed *passed) {
    const FSymbol *dummy = passed->dummy;
    if (dummy->kind != F_VARIABLE || has_any(dummy, F_EXTERNAL))
        return "a procedure";
    if (dummy->shape.kind == F_ASSUMED_RANK)
        return "of assumed rank";
    if (has_any(dummy, F_ALLOCATABLE) && has_any(dummy, F_INTENT_OUT) &&
        !has_any(dummy, F_INTENT_IN))
        return "allocatable and intent(out)";
    if (dummy->type.category == F_CHARACTER && passed->mode == F_PASS_DESCRIPTOR)
        return "a character pointer";
    if (has_any(procedure, F_BIND) && passed->mode > F_PASS_ADDRESS)
        return "passed by a C descriptor";
    return NULL;
}

static FPassed plan(const FSymbol *procedure, FSymbol *dummy, Position position) {
    FPassed passed = {.dummy = dummy, .mode = mode_of(procedure, dummy)};
    const char *reason = obstacle(procedure, &passed);
    if (reason != NULL)
        f_refuse(position, "'%s' cannot run on a device: its argument '%s' is %s", procedure->name,
                 dummy->name, reason);
    passed.has_strides = (passed.mode == F_PASS_SHAPE || passed.mode == F_PASS_BOUNDS) &&
                         !has_any(dummy, F_CONTIGUOUS | F_ALLOCATABLE);
    passed.has_length = dummy->type.category == F_CHARACTER && !has_any(procedure, F_BIND);
    passed.axes = arena_allocate((dummy->shape.rank + 1U) * sizeof(IrDimension));
    return passed;
}

static FSignature start_signature(const FSymbol *procedure, FSymbol *result, Position position) {
    FSignature signature = {.result = result};
    if (result == NULL)
        return signature;
    if (has_any(result, F_POINTER | F_ALLOCATABLE))
        f_refuse(position, "'%s' cannot run on a device: its result is %s", procedure->name,
                 has_any(result, F_POINTER) ? "a pointer" : "allocatable");
    if (result->shape.rank > 0 ||
        (result->type.category == F_CHARACTER && !has_any(procedure, F_BIND))) {
        LIST_APPEND(&signature.passed, plan(procedure, result, position));
        signature.first_dummy = 1;
    }
    return signature;
}

static FSymbol *as_defined(FScope *definition, FSymbol *symbol) {
    FSymbol *own = definition == NULL ? NULL : f_lookup(definition, symbol->name, symbol->position);
    return own != NULL ? own : symbol;
}

static FSymbol *variable_like(const char *name, FType type, uint8_t rank, Position position) {
    FSymbol *symbol = NEW(FSymbol);
    *symbol = (FSymbol){.kind = F_VARIABLE, .name = name, .position = position, .type = type};
    if (rank > 0)
        symbol->shape = (FShape){F_ASSUMED_SIZE, 1, NEW(FBounds)};
    return symbol;
}

FSignature f_signature(FSymbol *procedure, FScope *definition, Position position) {
    FSymbol *result = NULL;
    if (procedure->procedure_kind == F_STATEMENT_FUNCTION)
        result = variable_like(procedure->name, procedure->type, 0, position);
    else if (procedure->is_function)
        result = as_defined(definition, f_result(procedure, position));
    FSignature signature = start_signature(procedure, result, position);
    const FSymbolList dummies = f_dummies(procedure, position);
    FOR_EACH (dummy, dummies) {
        if (*dummy == NULL || strcmp((*dummy)->name, "*") == 0)
            f_refuse(position, "'%s' cannot run on a device: it has an alternate return",
                     procedure->name);
        LIST_APPEND(&signature.passed, plan(procedure, as_defined(definition, *dummy), position));
    }
    return signature;
}

FSignature f_implied_signature(const FTerm *call) {
    const FSymbol *procedure = call->symbol;
    FSymbol *result = call->type.category == F_TYPELESS
                          ? NULL
                          : variable_like(procedure->name, call->type, 0, call->position);
    FSignature signature = start_signature(procedure, result, call->position);
    FOR_EACH (operand, call->operands) {
        FSymbol *dummy =
            variable_like("argument", (*operand)->type, (*operand)->rank, call->position);
        LIST_APPEND(&signature.passed, plan(procedure, dummy, call->position));
    }
    return signature;
}

const IrType *f_returned_type(const FSignature *signature) {
    return signature->result == NULL || signature->first_dummy > 0
               ? ir_void()
               : element_type(signature->result);
}

/* ---- The words ---- */

static const IrType *word_type(const FPassed *passed) {
    const IrType *element = element_type(passed->dummy);
    const uint8_t rank = passed->dummy->shape.rank;
    if (passed->mode == F_PASS_DESCRIPTOR)
        return ir_pointer_type(rank > 0 ? f_descriptor_type(element, rank)
                                        : ir_pointer_type(element));
    return passed->mode == F_PASS_VALUE ? element : ir_pointer_type(element);
}

typedef struct {
    const IrExpression **slot;
    const FPassed *owner;
    const char *role; /* null for the first word */
} Word;
typedef LIST(Word) WordList;

static WordList words_of(const FSignature *signature) {
    WordList words = {0};
    FOR_EACH (passed, signature->passed) {
        LIST_APPEND(&words, (Word){&passed->word, passed, NULL});
        const bool has_axes = passed->mode == F_PASS_SHAPE || passed->mode == F_PASS_BOUNDS;
        for (uint8_t axis = 0; has_axes && axis < passed->dummy->shape.rank; axis++) {
            if (passed->mode == F_PASS_BOUNDS)
                LIST_APPEND(&words, (Word){&passed->axes[axis].lower, passed, "lower"});
            LIST_APPEND(&words, (Word){&passed->axes[axis].extent, passed, "extent"});
            if (passed->has_strides)
                LIST_APPEND(&words, (Word){&passed->axes[axis].stride, passed, "stride"});
        }
    }
    FOR_EACH (passed, signature->passed)
        if (passed->has_length)
            LIST_APPEND(&words, (Word){&passed->length, passed, "length"});
    return words;
}

IrVariableList f_make_parameters(FSignature *signature) {
    IrVariableList parameters = {0};
    const WordList words = words_of(signature);
    FOR_EACH (word, words) {
        const FSymbol *dummy = word->owner->dummy;
        const bool is_first = word->role == NULL;
        IrVariable *parameter = ir_new_variable(
            is_first ? dummy->name : arena_format("%s_%s", dummy->name, word->role),
            is_first ? word_type(word->owner) : ir_int64(), IR_STORAGE_PARAMETER, dummy->position);
        parameter->is_temporary = !is_first;
        /* Fortran 2018, 15.5.2.13: only through the dummy is its argument changed. */
        parameter->is_restrict = parameter->type->kind == IR_TYPE_POINTER &&
                                 !has_any(dummy, F_TARGET | F_POINTER | F_VOLATILE);
        parameter->is_output = is_first && parameter->type->kind == IR_TYPE_POINTER &&
                               (dummy->attributes & (F_INTENT_IN | F_INTENT_OUT)) == F_INTENT_OUT &&
                               dummy->shape.kind != F_ASSUMED_SIZE;
        *word->slot = ir_use(parameter);
        LIST_APPEND(&parameters, parameter);
    }
    return parameters;
}

IrExpressionList f_arguments(const FSignature *signature) {
    IrExpressionList arguments = {0};
    const WordList words = words_of(signature);
    FOR_EACH (word, words)
        LIST_APPEND(&arguments, *word->slot);
    return arguments;
}

bool f_needs_contiguity(const FPassed *passed) {
    return passed->mode == F_PASS_ADDRESS || (passed->mode == F_PASS_SHAPE && !passed->has_strides);
}

/* ---- The caller's side ---- */

/* An extension is passed as its part of the dummy's type. */
static const IrExpression *part_for(const FSymbol *dummy, const FStorage *argument) {
    const IrExpression *place = argument->place;
    if (dummy->type.category != F_DERIVED || argument->type.category != F_DERIVED)
        return place;
    const FDerived *derived = argument->type.derived;
    for (; derived != dummy->type.derived && derived->parent != NULL; derived = derived->parent)
        place = ir_field(place, f_complete(derived, dummy->position)->components.items[0]->field);
    return place;
}

static const IrExpression *address_of(FLowering *lowering, const FSymbol *dummy,
                                      const FStorage *argument) {
    if (argument->place == NULL)
        return argument->base;
    const FStorage stored = f_in_memory(lowering, argument);
    return ir_address(part_for(dummy, &stored));
}

static const IrExpression *null_unless(const IrExpression *condition, const IrExpression *pointer) {
    return condition == NULL ? pointer
                             : ir_select(condition, pointer, ir_integer(pointer->type, 0));
}

static void set_field(FLowering *lowering, const IrExpression *record, size_t field,
                      const IrExpression *value) {
    build_assign(lowering->block, ir_field(record, LIST_AT(record->type->fields, field)), value);
}

/* For an argument whose own descriptor is the host's. */
static const IrExpression *new_descriptor(FLowering *lowering, const FPassed *passed,
                                          const FStorage *argument) {
    const IrExpression *data =
        null_unless(argument->is_allocated, address_of(lowering, passed->dummy, argument));
    const IrExpression *descriptor =
        ir_use(ir_temporary(lowering->block, passed->dummy->name, word_type(passed)->element));
    if (argument->rank == 0) {
        build_assign(lowering->block, descriptor, data);
        return descriptor;
    }
    const IrExpression *offset = ir_size(0);
    for (size_t index = 0; index < argument->rank; index++) {
        const IrDimension *axis = &argument->axes[index];
        const size_t first = F_FIELD_DIMENSIONS + index * F_FIELDS_PER_DIMENSION;
        set_field(lowering, descriptor, first + F_FIELD_STRIDE, axis->stride);
        set_field(lowering, descriptor, first + F_FIELD_LOWER, axis->lower);
        set_field(lowering, descriptor, first + F_FIELD_UPPER,
                  size_sum(axis->lower, size_difference(axis->extent, ir_size(1))));
        offset = size_difference(offset, size_product(axis->lower, axis->stride));
    }
    set_field(lowering, descriptor, F_FIELD_DATA, data);
    set_field(lowering, descriptor, F_FIELD_OFFSET, offset);
    set_field(lowering, descriptor, F_FIELD_ELEMENT_LENGTH, ir_size(data->type->element->size));
    set_field(lowering, descriptor, F_FIELD_SPAN, ir_size(data->type->element->size));
    return descriptor;
}

static const IrExpression *first_word(FLowering *lowering, const FPassed *passed,
                                      const FStorage *argument) {
    const FSymbol *dummy = passed->dummy;
    if (passed->mode == F_PASS_VALUE)
        return argument->place != NULL ? part_for(dummy, argument) : ir_dereference(argument->base);
    const bool is_described = passed->mode == F_PASS_DESCRIPTOR;
    const IrExpression *address = !is_described ? address_of(lowering, dummy, argument)
                                  : argument->descriptor != NULL
                                      ? ir_address(argument->descriptor)
                                      : ir_address(new_descriptor(lowering, passed, argument));
    if (passed->mode == F_PASS_BOUNDS || (!is_described && has_any(dummy, F_OPTIONAL)))
        address = null_unless(argument->is_allocated, address);
    return has_any(dummy, F_OPTIONAL) ? null_unless(argument->is_present, address) : address;
}

void f_send(FLowering *lowering, FPassed *passed, const FStorage *argument) {
    const IrType *type = word_type(passed);
    const uint8_t rank = passed->dummy->shape.rank;
    passed->word = argument == NULL ? ir_integer(type, 0) : first_word(lowering, passed, argument);
    passed->word = ir_convert(type, passed->word);
    passed->length = argument != NULL && argument->length != NULL ? argument->length : ir_size(0);
    passed->axes = arena_allocate((rank + 1U) * sizeof(IrDimension));
    for (uint8_t axis = 0; axis < rank; axis++)
        passed->axes[axis] = argument != NULL && axis < argument->rank
                                 ? argument->axes[axis]
                                 : (IrDimension){ir_size(1), ir_size(0), ir_size(1)};
}

/* ---- The callee's side ---- */

static const IrExpression *is_not_null(const IrExpression *pointer) {
    const IrExpression *const *operands = pointer->operands.items;
    if (pointer->kind == IR_SELECT && ir_is_integer(operands[2], 0))
        return ir_binary(IR_AND, operands[0], is_not_null(operands[1]));
    return pointer->kind == IR_ADDRESS
               ? ir_boolean(true)
               : ir_binary(IR_NOT_EQUAL, pointer, ir_integer(pointer->type, 0));
}

/* Whoever uses the data knows that they are there. */
static const IrExpression *where_not_null(const IrExpression *pointer) {
    while (pointer->kind == IR_SELECT && ir_is_integer(pointer->operands.items[2], 0))
        pointer = pointer->operands.items[1];
    return pointer;
}

static FStorage shaped_storage(FLowering *lowering, const FPassed *passed) {
    const FSymbol *dummy = passed->dummy;
    const IrExpression *pointer = where_not_null(passed->word);
    const bool is_character = dummy->type.category == F_CHARACTER;
    FStorage storage = {.type = declared_type(dummy),
                        .rank = dummy->shape.rank,
                        .length = is_character ? passed->length : NULL,
                        .is_contiguous = !passed->has_strides || dummy->shape.rank == 0};
    if (storage.rank == 0 && !is_character)
        storage.place = ir_dereference(pointer);
    else
        storage.base = pointer;
    IrDimension *axes = arena_copy(passed->axes, (storage.rank + 1U) * sizeof(IrDimension));
    const IrExpression *stride = is_character ? passed->length : ir_size(1);
    for (uint8_t axis = 0; axis < storage.rank; axis++) {
        if (passed->mode == F_PASS_SHAPE)
            axes[axis].lower =
                f_frozen_value(lowering, f_size_value(lowering, dummy->shape.bounds[axis].lower));
        if (!passed->has_strides) {
            axes[axis].stride = stride;
            stride = size_product(stride, axes[axis].extent);
        }
    }
    storage.axes = axes;
    return storage;
}

static FStorage given_storage(FLowering *lowering, const FPassed *passed) {
    const FSymbol *dummy = passed->dummy;
    const IrExpression *word = passed->word;
    if (passed->mode == F_PASS_VALUE && dummy->type.category != F_CHARACTER)
        return (FStorage){.type = dummy->type, .place = word, .is_contiguous = true};
    if (passed->mode == F_PASS_DESCRIPTOR)
        return f_described_storage(declared_type(dummy), dummy->shape.rank, dummy->attributes,
                                   ir_dereference(where_not_null(word)));
    if (passed->mode > F_PASS_ADDRESS)
        return shaped_storage(lowering, passed);
    FSymbol *plain = arena_copy(dummy, sizeof *dummy);
    plain->type = declared_type(dummy);
    const IrExpression *pointer = passed->mode == F_PASS_VALUE
                                      ? ir_address(ir_save(lowering->block, dummy->name, word))
                                      : where_not_null(word);
    return f_storage_at(lowering, plain, pointer, passed->has_length ? passed->length : NULL);
}

/* A value dummy is the procedure's own variable. */
static FStorage own_copy(FLowering *lowering, const FSymbol *dummy, const FStorage *given) {
    FSymbol *local = arena_copy(dummy, sizeof *dummy);
    local->attributes = 0;
    FStorage copy = *f_declare_local(lowering, local);
    IrStatement *outer = f_enter_if(lowering, given->is_present);
    f_copy_storage(lowering, &copy, given);
    lowering->block = outer;
    copy.is_present = given->is_present;
    return copy;
}

const FStorage *f_receive(FLowering *lowering, const FPassed *passed) {
    const FSymbol *dummy = passed->dummy;
    FStorage storage = given_storage(lowering, passed);
    if (has_any(dummy, F_OPTIONAL))
        storage.is_present = is_not_null(passed->word);
    if (passed->mode == F_PASS_BOUNDS)
        storage.is_allocated = is_not_null(passed->word);
    if (has_any(dummy, F_VALUE))
        storage = own_copy(lowering, dummy, &storage);
    else if (passed->word->kind == IR_VARIABLE && passed->mode != F_PASS_DESCRIPTOR &&
             passed->word->variable->storage == IR_STORAGE_PARAMETER && storage.is_contiguous)
        storage.variable = passed->word->variable;
    f_bind(lowering, dummy, &storage);
    return f_storage(lowering, passed->dummy, dummy->position);
}
