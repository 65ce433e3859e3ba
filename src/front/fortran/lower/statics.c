/* The storage of constants, and of the static variables that routines use. */
#include "front/fortran/lower/arrays.h"
#include "front/fortran/lower/objects.h"

#include <string.h>

static const IrExpression *initial_object(FType type, const IrType *form, const FTerm *value,
                                          Position position);

static const IrExpression *initial_record(FType type, const FTerm *value) {
    const FDerived *derived = f_complete(type.derived, value->position);
    IrExpressionList values = {0};
    FOR_EACH (field, derived->record->fields) {
        const IrExpression *initial = NULL;
        for (size_t index = 0; index < MIN(derived->components.count, value->operands.count);
             index++) {
            const FComponent *component = derived->components.items[index];
            const FTerm *operand = value->operands.items[index];
            operand = operand != NULL ? operand : component->initializer;
            if (component->field == *field && operand != NULL &&
                (component->attributes & (F_ALLOCATABLE | F_POINTER)) == 0) {
                initial = initial_object(
                    component->type, (*field)->type,
                    f_initial_value(component->type, component->shape, operand), value->position);
            }
        }
        LIST_APPEND(&values, initial);
    }
    return ir_initializer(derived->record, values);
}

static void add_initial_element(IrExpressionList *values, FType type, const FTerm *element) {
    if (type.category == F_DERIVED) {
        LIST_APPEND(values, initial_record(type, element));
    } else if (type.category != F_CHARACTER) {
        LIST_APPEND(values,
                    ir_convert(f_ir_type(type, element->position), f_constant_expression(element)));
    } else {
        int64_t length = (int64_t)element->length;
        f_integer_value(type.length, &length);
        for (size_t index = 0; (int64_t)index < length; index++) {
            LIST_APPEND(values, ir_integer(f_ir_type(type, element->position),
                                           index < element->length ? element->string[index] : ' '));
        }
    }
}

static const IrExpression *initial_object(FType type, const IrType *form, const FTerm *value,
                                          Position position) {
    const FTerm *folded = value == NULL ? NULL : f_constant_value(value);
    if (folded == NULL) {
        f_refuse(position, "the value of this constant could not be worked out");
    }
    IrExpressionList values = {0};
    if (folded->kind == F_TERM_ARRAY) {
        FOR_EACH (element, folded->operands) {
            add_initial_element(&values, type, *element);
        }
    } else {
        add_initial_element(&values, type, folded);
    }
    if (form->kind != IR_TYPE_ARRAY) {
        return LIST_AT(values, 0);
    }
    if (values.count == 0) {
        LIST_APPEND(&values, NULL);
    }
    return ir_initializer(form, values);
}

/* A character constant of assumed length takes that of its value. */
static FType type_with_length(FType type, const FTerm *value) {
    const FTerm *folded = value == NULL ? NULL : f_constant_value(value);
    if (type.category == F_CHARACTER && type.length == NULL && folded != NULL) {
        const FTerm *first = folded->operands.count > 0 ? folded->operands.items[0] : folded;
        type.length = f_integer_term(8, (int64_t)first->length);
    }
    return type;
}

static const FStorage *new_constant(FShared *shared, const void *key, const FSymbol *symbol,
                                    Position position) {
    const FType type = type_with_length(symbol->type, symbol->value);
    IrVariable *variable = ir_new_variable(
        symbol->name, f_fixed_type(type, symbol->shape, position), IR_STORAGE_CONSTANT, position);
    variable->is_constant = true;
    variable->initializer = initial_object(type, variable->type, symbol->value, position);
    FStorage *storage = NEW(FStorage);
    *storage = f_fixed_storage(type, symbol->shape, ir_use(variable), position);
    f_describe_variable(variable, storage);
    LIST_APPEND(&shared->unit->constants, variable);
    g_hash_table_insert(shared->constants, (void *)key, storage);
    return storage;
}

const FStorage *f_constant_storage(FLowering *lowering, const FSymbol *symbol, Position position) {
    const FStorage *known = g_hash_table_lookup(lowering->shared->constants, symbol);
    return known != NULL ? known : new_constant(lowering->shared, symbol, symbol, position);
}

const FStorage *f_folded_storage(FLowering *lowering, const FTerm *folded_array) {
    const FStorage *known = g_hash_table_lookup(lowering->shared->constants, folded_array);
    if (known != NULL) {
        return known;
    }
    FBounds bounds[F_RANK_LIMIT] = {0};
    for (size_t axis = 0; axis < folded_array->rank; axis++) {
        bounds[axis] =
            (FBounds){f_integer_term(8, 1), f_integer_term(8, folded_array->extents[axis])};
    }
    const FSymbol unnamed = {.name = "constant",
                             .type = folded_array->type,
                             .shape = {F_EXPLICIT, folded_array->rank, bounds},
                             .value = folded_array};
    return new_constant(lowering->shared, folded_array, &unnamed, folded_array->position);
}

/* ---- Saved locals ---- */

typedef struct {
    const FSymbol *variable;
    FScope *scope;
    bool is_found;
} WriteSearch;

static bool starts_with_variable(const WriteSearch *search, const FSyntax *syntax) {
    while (syntax != NULL && (syntax->form == F_SYNTAX_APPLY || syntax->form == F_SYNTAX_MEMBER)) {
        syntax = syntax->base;
    }
    return syntax != NULL && syntax->form == F_SYNTAX_NAME &&
           strcmp(syntax->text, search->variable->name) == 0;
}

static bool only_reads(const WriteSearch *search, const FSyntax *call, size_t index) {
    if (call->base->form != F_SYNTAX_NAME) {
        return false;
    }
    FSymbol *callee = f_lookup(search->scope, call->base->text, call->position);
    if (callee == NULL || callee->kind == F_INTRINSIC_NAME) {
        const FIntrinsic *intrinsic = f_find_intrinsic(call->base->text);
        return intrinsic != NULL && intrinsic->class != F_CLASS_SUBROUTINE;
    }
    if (callee->kind != F_ROUTINE) {
        return callee->kind == F_TYPE_NAME || callee->shape.rank > 0 ||
               callee->type.category == F_CHARACTER;
    }
    if (callee->procedure_kind == F_STATEMENT_FUNCTION) {
        return true;
    }
    if (!callee->has_interface || call->operands.items[index]->keyword != NULL) {
        return false;
    }
    const FSymbolList dummies = f_dummies(callee, call->position);
    const FAttributes attributes = index < dummies.count ? dummies.items[index]->attributes : 0;
    return (attributes & F_VALUE) != 0 ||
           (attributes & (F_INTENT_IN | F_INTENT_OUT)) == F_INTENT_IN;
}

static bool find_writing_call(const FSyntax *syntax, void *context) {
    WriteSearch *search = context;
    for (size_t index = 0; syntax->form == F_SYNTAX_APPLY && index < syntax->operands.count;
         index++) {
        search->is_found |= starts_with_variable(search, syntax->operands.items[index]) &&
                            !only_reads(search, syntax, index);
    }
    return true;
}

static bool find_write(FStatement *statement, void *context) {
    WriteSearch *search = context;
    if (!f_is_executable(statement)) {
        return statement->kind == F_DIRECTIVE || statement->kind == F_CASE;
    }
    search->is_found |= starts_with_variable(search, statement->target) ||
                        ((statement->kind == F_POINTER_ASSIGN || statement->kind == F_CALL) &&
                         starts_with_variable(search, statement->value));
    FOR_EACH (control, statement->controls) {
        search->is_found |= starts_with_variable(search, control->index);
    }
    FOR_EACH (association, statement->associations) {
        search->is_found |= starts_with_variable(search, association->selector);
    }
    const FSyntaxList expressions = f_expressions(statement);
    FOR_EACH (expression, expressions) {
        f_visit_syntax(*expression, find_writing_call, search);
    }
    return true;
}

static bool may_be_written(const FSymbol *variable) {
    WriteSearch search = {variable, variable->scope, false};
    const FUnit *unit = f_scope_unit(variable->scope);
    f_visit_statements(unit->statements, find_write, &search);
    FOR_EACH (procedure, unit->procedures) {
        search.scope = f_unit_scope(f_scope_program(variable->scope), *procedure);
        f_visit_statements((*procedure)->statements, find_write, &search);
    }
    return search.is_found;
}

/* ---- Globals ---- */

static const FStorage *new_global(FShared *shared, FSymbol *symbol, Position position) {
    const bool is_described = (symbol->attributes & (F_ALLOCATABLE | F_POINTER)) != 0;
    const uint8_t rank = symbol->shape.rank;
    if (symbol->type.is_polymorphic) {
        f_refuse(position, "a routine cannot use the polymorphic variable '%s'", symbol->name);
    }
    const IrType *element = f_ir_type(symbol->type, position);
    const IrType *type = !is_described ? f_fixed_type(symbol->type, symbol->shape, position)
                         : rank > 0    ? f_descriptor_type(element, rank)
                                       : ir_pointer_type(element);
    IrVariable *variable = ir_new_variable(symbol->name, type, IR_STORAGE_GLOBAL, position);
    variable->is_volatile = (symbol->attributes & F_VOLATILE) != 0;
    variable->object = f_host_object(shared, symbol, is_described);
    const IrExpression *place = ir_at(ir_use(variable), position);
    FStorage *storage = NEW(FStorage);
    *storage = is_described ? f_described_storage(symbol->type, rank, symbol->attributes, place)
                            : f_fixed_storage(symbol->type, symbol->shape, place, position);
    f_describe_variable(variable, storage);
    LIST_APPEND(&shared->unit->globals, variable);
    LIST_APPEND(&shared->global_symbols, symbol);
    g_hash_table_insert(shared->globals, symbol, storage);
    return storage;
}

const FStorage *f_static_storage(FLowering *lowering, FSymbol *symbol, Position position) {
    const FStorage *known = g_hash_table_lookup(lowering->shared->globals, symbol);
    known = known != NULL ? known : g_hash_table_lookup(lowering->shared->constants, symbol);
    if (known != NULL) {
        return known;
    }
    if (symbol->linker_name != NULL) {
        return new_global(lowering->shared, symbol, position);
    }
    if ((symbol->attributes & F_SAVE) == 0 || symbol->scope == NULL) {
        f_refuse(position, "a routine cannot reach the variable '%s'; pass it as an argument",
                 symbol->name);
    }
    if (symbol->value == NULL || (symbol->attributes & (F_POINTER | F_EQUIVALENCED)) != 0 ||
        may_be_written(symbol)) {
        f_refuse(position,
                 "a routine cannot use the saved variable '%s', unless it keeps its first value; "
                 "a variable that its declaration initializes is saved",
                 symbol->name);
    }
    return f_constant_storage(lowering, symbol, position);
}
