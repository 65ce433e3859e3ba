/* Calls: the actual arguments, their copies, and the result. */
#include "front/fortran/lower/flow.h"
#include "ir/build.h"

#include <string.h>

typedef struct {
    const FTerm *term; /* null: absent */
    FStorage storage;
    bool is_copy;
} Actual;

typedef struct {
    FLowering *lowering;
    const FTerm *term;
    Actual *actuals;
    FSignature signature; /* with the arguments as its words */
    /* One of these three. */
    const FRoutine *routine;
    FScope *expanded;
    const IrIntrinsic *intrinsic;
    const IrExpression *result; /* the place for a returned value */
} Call;

static FPassed *passed_at(const Call *call, size_t index) {
    return &call->signature.passed.items[call->signature.first_dummy + index];
}

/* ---- The callee ---- */

/* What a C program could call on a device, a bind(c) interface can name. */
static const IrIntrinsic *library_function(const FLowering *lowering, const FTerm *term) {
    FSymbol *procedure = term->symbol;
    const bool asks_for_device = strcmp(procedure->name, "acc_on_device") == 0 ||
                                 strcmp(procedure->name, "omp_is_initial_device") == 0;
    if ((!asks_for_device && (procedure->attributes & F_BIND) == 0) ||
        f_definition(lowering->shared->program, procedure, term->position) != NULL)
        return NULL;
    return ir_find_intrinsic(asks_for_device ? "acc_on_device" : procedure->linker_name);
}

static void find_callee(Call *call) {
    FLowering *lowering = call->lowering;
    FSymbol *procedure = call->term->symbol;
    const Position position = call->term->position;
    if (procedure->procedure_kind == F_INDIRECT_PROCEDURE)
        f_refuse(position, "'%s' is a %s, which device code cannot call", procedure->name,
                 (procedure->attributes & F_POINTER) != 0 ? "procedure pointer"
                                                          : "dummy procedure");
    if (procedure->procedure_kind == F_STATEMENT_FUNCTION)
        call->expanded = f_scope_inside(procedure->scope, (FStatement *)procedure->statement);
    else if (procedure->procedure_kind == F_INTERNAL_PROCEDURE)
        call->expanded = f_definition(lowering->shared->program, procedure, position);
    else
        call->intrinsic = library_function(lowering, call->term);
    if (call->expanded != NULL || (call->intrinsic != NULL && procedure->has_interface)) {
        call->signature = f_signature(procedure, call->expanded, position);
    } else if (call->intrinsic != NULL) {
        call->signature = f_implied_signature(call->term);
    } else {
        call->routine = f_called_routine(lowering, call->term);
        call->signature = call->routine->signature;
        call->signature.passed = (FPassedList){0};
        FOR_EACH (passed, call->routine->signature.passed)
            LIST_APPEND(&call->signature.passed, *passed);
    }
}

static void check_argument(const Call *call, const FPassed *passed, const FTerm *actual) {
    const FSymbol *procedure = call->term->symbol;
    const FSymbol *dummy = passed->dummy;
    if (!procedure->has_interface && call->routine != NULL && passed->mode != F_PASS_ADDRESS)
        f_refuse(call->term->position, "'%s' needs an explicit interface, for its argument '%s'",
                 procedure->name, dummy->name);
    if (actual == NULL && (dummy->attributes & F_OPTIONAL) == 0)
        f_refuse(call->term->position, "this call of '%s' lacks the argument '%s'", procedure->name,
                 dummy->name);
    if (actual != NULL && dummy->shape.rank > 0 && dummy->type.is_polymorphic &&
        actual->type.derived != dummy->type.derived)
        f_refuse(actual->position,
                 "in device code, an array for the polymorphic '%s' must have its declared type",
                 dummy->name);
}

/* Nothing else compares a call through an implicit interface with the procedure. */
static void check_call(const Call *call) {
    const FTerm *term = call->term;
    const FSignature *signature = &call->signature;
    const size_t count = signature->passed.count - signature->first_dummy;
    if (term->operands.count != count)
        f_refuse(term->position, "'%s' takes %zu argument%s, but this call has %zu",
                 term->symbol->name, count, count == 1 ? "" : "s", term->operands.count);
    const FType type =
        signature->result != NULL ? signature->result->type : (FType){.category = F_TYPELESS};
    if (type.category != term->type.category ||
        (type.category < F_DERIVED && type.kind != term->type.kind) ||
        (signature->result != NULL && signature->result->shape.rank > 0 && term->rank == 0))
        f_refuse(term->position, "this call does not agree with '%s' on its result",
                 term->symbol->name);
    for (size_t index = 0; index < count; index++)
        check_argument(call, passed_at(call, index), term->operands.items[index]);
}

/* ---- Arguments ---- */

static bool is_do_index(const FLowering *lowering, const FTerm *term) {
    for (const FTarget *target = lowering->jumps->target; target != NULL; target = target->outer)
        if (term->kind == F_TERM_SYMBOL && target->index == term->symbol)
            return true;
    return false;
}

static bool is_intent_in(const FSymbol *symbol) {
    return (symbol->attributes & (F_INTENT_IN | F_INTENT_OUT)) == F_INTENT_IN;
}

static bool may_be_changed(const Call *call, size_t index) {
    const FTerm *term = call->actuals[index].term;
    const FSymbol *root = f_root_symbol(term);
    const FSymbol *dummy = passed_at(call, index)->dummy;
    if (root == NULL || root->kind != F_VARIABLE || is_do_index(call->lowering, term) ||
        (is_intent_in(root) && !f_involves(term, F_POINTER)) || is_intent_in(dummy) ||
        (dummy->attributes & F_VALUE) != 0)
        return false;
    if (call->routine == NULL || call->routine->function->body == NULL ||
        call->routine->function->bound != NULL)
        return true;
    const FSignature *own = &call->routine->signature;
    return f_may_store_through(call->routine->function->body,
                               own->passed.items[own->first_dummy + index].word->variable);
}

/* A variable whose address is taken must live in memory, and can no longer be a loop's index or
 * bound. So one that the callee only reads is passed as a copy. */
static void spare_variable(const Call *call, size_t index) {
    Actual *actual = &call->actuals[index];
    const FPassed *passed = passed_at(call, index);
    const IrExpression *place = actual->storage.place;
    if (call->expanded == NULL && passed->mode == F_PASS_ADDRESS && place != NULL &&
        place->kind == IR_VARIABLE && !place->variable->is_temporary && !place->is_volatile &&
        !ir_type_is_aggregate(place->type) && actual->storage.is_present == NULL &&
        (passed->dummy->attributes & (F_TARGET | F_VOLATILE)) == 0 && !may_be_changed(call, index))
        actual->storage.place = ir_save(call->lowering->block, place->variable->name, place);
}

/* `body` is the callee's, or null if that is unknown; `callee` has the words that it sees. */
static void check_descriptor(const Call *call, size_t index, IrStatement *body,
                             const FSignature *callee) {
    const Actual *actual = &call->actuals[index];
    const FPassed *passed = passed_at(call, index);
    if (actual->term == NULL || passed->mode != F_PASS_DESCRIPTOR ||
        actual->storage.descriptor != NULL || (passed->dummy->attributes & F_POINTER) == 0 ||
        is_intent_in(passed->dummy) || f_root_symbol(actual->term) == NULL)
        return;
    bool may_redirect = true;
    if (body != NULL) {
        const IrExpression *pointer =
            ir_dereference(callee->passed.items[callee->first_dummy + index].word);
        if (passed->dummy->shape.rank > 0)
            pointer = ir_field(pointer, pointer->type->fields.items[F_FIELD_DATA]);
        may_redirect = f_may_change(body, pointer, false);
    }
    if (may_redirect)
        f_refuse(actual->term->position,
                 "'%s' might change what the host's pointer '%s' points at, which device code "
                 "cannot do; intent(in) on '%s' would rule that out",
                 call->term->symbol->name, f_term_text(actual->term), passed->dummy->name);
}

/* A bool; true if the dummy can take the argument as it lies. */
static const IrExpression *fits(const Call *call, size_t index) {
    const Actual *actual = &call->actuals[index];
    if (actual->term == NULL || actual->storage.rank == 0 || actual->storage.is_contiguous ||
        !f_needs_contiguity(passed_at(call, index)))
        return ir_boolean(true);
    return f_is_contiguous(&actual->storage);
}

static const IrExpression *is_there(const FStorage *storage) {
    return ir_binary(IR_AND, storage->is_present != NULL ? storage->is_present : ir_boolean(true),
                     storage->is_allocated != NULL ? storage->is_allocated : ir_boolean(true));
}

/* The argument, with no elements if it is not there. */
static FStorage guarded(FLowering *lowering, FStorage storage) {
    IrDimension *axes = arena_copy(storage.axes, storage.rank * sizeof *axes);
    for (uint8_t axis = 0; axis < storage.rank; axis++)
        axes[axis].extent =
            f_frozen_value(lowering, ir_select(is_there(&storage), axes[axis].extent, ir_size(0)));
    storage.axes = axes;
    return storage;
}

static FStorage packed(FLowering *lowering, const FStorage *source) {
    const IrExpression *extents[F_RANK_LIMIT] = {0};
    for (uint8_t axis = 0; axis < source->rank; axis++)
        extents[axis] = source->axes[axis].extent;
    FStorage copy = f_temporary(lowering, source->type, source->rank, extents, source->length);
    f_copy_storage(lowering, &copy, source);
    copy.is_present = source->is_present;
    copy.is_allocated = source->is_allocated;
    return copy;
}

/* ---- The call ---- */

/* The result's bounds and length may depend on the dummies. */
static FStorage make_room(Call *call) {
    FLowering *lowering = call->lowering;
    FPassed *passed = &LIST_AT(call->signature.passed, 0);
    const FSymbol *result = passed->dummy;
    const FFrame *frame =
        f_open_frame(lowering, NULL, call->signature.passed, call->term->position);
    IrStatement *outer = f_switch_block(lowering, frame->prologue);
    const IrExpression *extents[F_RANK_LIMIT] = {0};
    for (uint8_t axis = 0; axis < result->shape.rank; axis++) {
        const FBounds *bounds = &result->shape.bounds[axis];
        const IrExpression *lower = f_size_value(lowering, bounds->lower);
        const IrExpression *span = size_difference(f_size_value(lowering, bounds->upper), lower);
        extents[axis] =
            f_frozen_value(lowering, size_greatest(size_sum(span, ir_size(1)), ir_size(0)));
    }
    const IrExpression *length = NULL;
    if (result->type.category == F_CHARACTER) {
        const FTerm *declared =
            result->type.length != NULL ? result->type.length : call->term->symbol->type.length;
        if (declared == NULL)
            f_refuse(call->term->position, "the length of the result of '%s' is not declared",
                     call->term->symbol->name);
        length =
            f_frozen_value(lowering, size_greatest(f_size_value(lowering, declared), ir_size(0)));
    }
    f_close_frame(lowering);
    lowering->block = outer;
    f_append_contents(outer, frame->prologue);
    const FStorage room = f_temporary(lowering, result->type, result->shape.rank, extents, length);
    f_send(lowering, passed, &room);
    return room;
}

enum { HOST_DEVICE_TYPE = 2 }; /* acc_device_host, which omp_is_initial_device asks about */

static void call_intrinsic(const Call *call) {
    const IrIntrinsic *intrinsic = call->intrinsic;
    IrExpressionList arguments = f_arguments(&call->signature);
    const Position position = call->term->position;
    if (strcmp(intrinsic->name, "acc_on_device") == 0)
        arguments = IR_LIST(call->term->operands.count == 0
                                ? ir_integer(ir_int32(), HOST_DEVICE_TYPE)
                                : ir_convert(ir_int32(), call->actuals[0].storage.place));
    if (intrinsic->effect != IR_EFFECT_NONE)
        f_emit(call->lowering,
               ir_call((IrCall){call->result, NULL, intrinsic, arguments}, position));
    else if (call->result != NULL)
        f_emit(
            call->lowering,
            ir_assign(call->result, ir_apply(intrinsic, call->result->type, arguments), position));
}

static void transfer_control(Call *call) {
    FLowering *lowering = call->lowering;
    const Position position = call->term->position;
    if (call->expanded != NULL) {
        FOR_EACH (passed, call->signature.passed)
            if (passed->mode == F_PASS_VALUE)
                passed->word = ir_save(lowering->block, passed->dummy->name, passed->word);
        IrStatement *body = ir_block(position);
        IrStatement *block = f_switch_block(lowering, body);
        f_expand_procedure(lowering, call->term->symbol, call->expanded, &call->signature,
                           call->result, position);
        lowering->block = block;
        f_append_contents(block, body);
        for (size_t index = 0; index < call->term->operands.count; index++)
            check_descriptor(call, index, body, &call->signature);
    } else if (call->intrinsic != NULL) {
        call_intrinsic(call);
    } else {
        const IrCall step = {call->result, call->routine->function, NULL,
                             f_arguments(&call->signature)};
        f_emit(lowering, ir_call(step, position));
    }
}

/* Returns the room made for a result, if there is any. */
static FStorage emit_call(Call *call, bool packs) {
    FLowering *lowering = call->lowering;
    const size_t count = call->term->operands.count;
    FStorage *sent = arena_allocate((count + 1) * sizeof *sent);
    FStorage *sources = arena_allocate((count + 1) * sizeof *sources);
    for (size_t index = 0; index < count; index++) {
        const Actual *actual = &call->actuals[index];
        sent[index] = actual->storage;
        if (packs && !ir_is_integer(fits(call, index), 1)) {
            sources[index] = guarded(lowering, actual->storage);
            sent[index] = packed(lowering, &sources[index]);
        }
        f_send(lowering, passed_at(call, index), actual->term != NULL ? &sent[index] : NULL);
    }
    const FStorage room = call->signature.first_dummy > 0 ? make_room(call) : (FStorage){0};
    transfer_control(call);
    for (size_t index = 0; index < count; index++) {
        const Actual *actual = &call->actuals[index];
        if (sources[index].rank > 0 && may_be_changed(call, index))
            f_copy_storage(lowering, &sources[index], &sent[index]);
        if (actual->is_copy && may_be_changed(call, index))
            f_store_back(lowering, actual->term, &actual->storage);
    }
    return room;
}

static FStorage returned_storage(const Call *call) {
    if (call->result == NULL)
        return (FStorage){.type = call->term->type};
    if (call->term->type.category != F_CHARACTER)
        return f_variable_storage(call->term->type, call->result->variable);
    return (FStorage){call->term->type, .base = ir_address(call->result), .length = ir_size(1),
                      .is_contiguous = true};
}

/* Where only the run tells whether the arguments are contiguous, there are two calls, so that the
 * usual case needs no memory for copies. */
static FStorage finish_call(Call *call) {
    FLowering *lowering = call->lowering;
    const IrExpression *all_fit = ir_boolean(true);
    for (size_t index = 0; index < call->term->operands.count; index++) {
        if (call->routine != NULL)
            check_descriptor(call, index, call->routine->function->body, &call->routine->signature);
        if (call->actuals[index].term != NULL)
            spare_variable(call, index);
        all_fit = ir_binary(IR_AND, all_fit, fits(call, index));
    }
    if (call->signature.first_dummy > 0)
        return emit_call(call, true);
    const IrType *type = f_returned_type(&call->signature);
    if (type != ir_void())
        call->result = ir_use(ir_temporary(lowering->block, call->term->symbol->name, type));
    if (all_fit->kind == IR_INTEGER) {
        emit_call(call, true);
    } else {
        IrStatement *branch = f_emit(lowering, ir_if(all_fit, call->term->position));
        IrStatement *outer = f_switch_block(lowering, branch->branch.then_body);
        emit_call(call, false);
        lowering->block = branch->branch.else_body;
        emit_call(call, true);
        lowering->block = outer;
    }
    return returned_storage(call);
}

static Call start_call(FLowering *lowering, const FTerm *term) {
    f_jumps(lowering);
    Call call = {lowering, term,
                 .actuals = arena_allocate((term->operands.count + 1) * sizeof(Actual))};
    find_callee(&call);
    check_call(&call);
    return call;
}

FStorage f_call_on_elements(FLowering *lowering, const FTerm *term,
                            const FStorage *const *arguments) {
    Call call = start_call(lowering, term);
    for (size_t index = 0; index < term->operands.count; index++)
        if (arguments[index] != NULL)
            call.actuals[index] = (Actual){term->operands.items[index], *arguments[index], false};
    return finish_call(&call);
}

static void call_on_elements(FLowering *lowering, const FStorage *const *elements, void *term) {
    f_call_on_elements(lowering, term, elements);
}

static bool is_elemental_on_arrays(const FTerm *term) {
    FOR_EACH (operand, term->operands)
        if (*operand != NULL && (*operand)->rank > 0)
            return (term->symbol->attributes & F_ELEMENTAL) != 0;
    return false;
}

static bool is_null_call(const FTerm *term) {
    return term->kind == F_TERM_INTRINSIC && strcmp(term->intrinsic->name, "null") == 0;
}

FStorage f_lower_call(FLowering *lowering, const FTerm *term) {
    if (is_elemental_on_arrays(term)) {
        f_for_each_element(lowering, term->operands, call_on_elements, (void *)term);
        return (FStorage){.type = term->type};
    }
    Call call = start_call(lowering, term);
    for (size_t index = 0; index < term->operands.count; index++) {
        Actual *actual = &call.actuals[index];
        const FTerm *operand = term->operands.items[index];
        if (operand == NULL ||
            (is_null_call(operand) && passed_at(&call, index)->mode != F_PASS_DESCRIPTOR))
            continue;
        actual->term = operand;
        /* The callee may change a subscript before a copy goes back, or its dummy is used. */
        const FPassed *passed = passed_at(&call, index);
        const bool is_held = call.expanded != NULL
                                 ? passed->mode != F_PASS_VALUE && passed->mode != F_PASS_DESCRIPTOR
                                 : operand->rank > 0 && f_needs_contiguity(passed);
        actual->storage =
            (is_held ? f_held_storage : f_materialize)(lowering, operand, &actual->is_copy);
    }
    return finish_call(&call);
}
