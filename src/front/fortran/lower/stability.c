/* Fortran evaluates a loop's bounds, a selector and an argument once, while the IR evaluates an
 * expression at each use. This file tells when that matters, and keeps what must not change.
 *
 * Without pointers, Fortran reaches an object under one name only. So a store can change a load
 * only if both have one type and one anchor: the last component, or else the variable. Associate
 * names and common blocks are the exceptions, which their objects know of. */
#include "analysis/aliases.h"
#include "analysis/effects.h"
#include "front/fortran/lower/flow.h"
#include "ir/walk.h"

#include <string.h>

/* Null if the place is reached through a pointer that the compiler made. */
static const void *anchor_of(const IrExpression *place) {
    while (place->kind == IR_ELEMENT || place->kind == IR_ADDRESS || place->kind == IR_CONVERT ||
           place->kind == IR_PART)
        place = place->operands.items[0];
    if (place->kind == IR_FIELD)
        return place->field;
    if (place->kind != IR_VARIABLE)
        return NULL;
    const IrVariable *variable = place->variable;
    if (variable->is_temporary && variable->type->kind == IR_TYPE_POINTER)
        return NULL;
    return variable->object != NULL ? (const void *)variable->object : variable;
}

static const IrVariable *root_of(const IrExpression *place) {
    while (place->kind != IR_VARIABLE && place->operands.count > 0)
        place = place->operands.items[0];
    return place->kind == IR_VARIABLE ? place->variable : NULL;
}

/* `variable` stands for a component, and the place is another. */
static bool is_other_member(const IrVariable *variable, const IrExpression *place) {
    const char *member = variable->object == NULL ? NULL : variable->object->member;
    return member != NULL && place->kind == IR_FIELD && strcmp(member, place->field->name) != 0;
}

static bool have_other_names(const IrExpression *load, const IrExpression *stored) {
    const IrVariable *left = root_of(load);
    const IrVariable *right = root_of(stored);
    return left != NULL && right != NULL && left->object != right->object &&
           !is_other_member(left, stored) && !is_other_member(right, load) &&
           (may_share_bytes(left, right) || may_float_together(left, right));
}

typedef struct {
    const IrExpression *value;
    bool is_aliased;
    GHashTable *entered; /* functions */
    const IrExpression *stored;
    bool is_changed;
} Search;

static bool test_load(const IrExpression *load, void *context) {
    Search *search = context;
    const IrExpression *stored = search->stored;
    if (ir_is_place(load) && (load->type == stored->type || stored->kind == IR_PART)) {
        const void *left = anchor_of(load);
        const void *right = anchor_of(stored);
        const bool are_named = load->kind == IR_VARIABLE && stored->kind == IR_VARIABLE;
        search->is_changed |= left == right || have_other_names(load, stored) ||
                              (!are_named && (left == NULL || right == NULL || search->is_aliased));
    }
    return !search->is_changed;
}

static void test_store(Search *search, const IrExpression *place) {
    search->stored = place;
    ir_visit_expression(search->value, test_load, search);
}

static bool reads_static(const IrExpression *value) {
    IrVariableList mentioned = {0};
    ir_add_mentioned(&mentioned, value);
    FOR_EACH (variable, mentioned)
        if ((*variable)->object != NULL && (*variable)->object->is_declared)
            return true;
    return false;
}

bool f_may_store_through(IrStatement *code, const IrVariable *pointer) {
    bool anywhere = false;
    return ir_has_variable(stored_through(code, &anywhere), pointer) || anywhere;
}

static bool test_statement(IrStatement *statement, void *context);

static bool may_store_argument(const IrCall *call, size_t index) {
    const IrFunction *function = call->function;
    const IrType *type = call->arguments.items[index]->type;
    if (type->kind != IR_TYPE_POINTER || type->element->size == 0)
        return false;
    if (function == NULL)
        return index == 0 || !g_str_has_prefix(call->intrinsic->name, "output_");
    return function->body == NULL ||
           f_may_store_through(function->body, function->parameters.items[index]);
}

static void test_call(Search *search, const IrCall *call) {
    if (call->result != NULL)
        test_store(search, call->result);
    for (size_t index = 0; index < call->arguments.count; index++) {
        const bool was_changed = search->is_changed;
        const IrExpression *argument = call->arguments.items[index];
        if (argument->type->kind == IR_TYPE_POINTER)
            test_store(search, ir_dereference(argument));
        if (search->is_changed && !was_changed)
            search->is_changed = may_store_argument(call, index);
    }
    if (call->function == NULL || !(search->is_aliased || reads_static(search->value)))
        return;
    if (call->function->body == NULL)
        search->is_changed = true;
    else if (g_hash_table_add(search->entered, call->function))
        ir_visit_statements(call->function->body, test_statement, search);
}

static bool test_statement(IrStatement *statement, void *context) {
    Search *search = context;
    if (statement->kind == IR_ASSIGN)
        test_store(search, statement->assign.place);
    else if (statement->kind == IR_ATOMIC && statement->atomic.value != NULL)
        test_store(search, statement->atomic.place);
    else if (statement->kind == IR_LOOP)
        test_store(search, ir_use(statement->loop->index));
    else if (statement->kind == IR_CALL)
        test_call(search, &statement->call);
    return !search->is_changed;
}

bool f_may_change(IrStatement *code, const IrExpression *value, bool is_aliased) {
    if (value->kind == IR_INTEGER)
        return false;
    g_autoptr(GHashTable) entered = g_hash_table_new(NULL, NULL);
    Search search = {.value = value, .is_aliased = is_aliased, .entered = entered};
    ir_visit_statements(code, test_statement, &search);
    return search.is_changed;
}

static bool gather_attributes(const FTerm *term, void *context) {
    FAttributes *attributes = context;
    if (term->kind == F_TERM_COMPONENT)
        *attributes |= term->component->attributes;
    if (term->kind == F_TERM_SYMBOL) {
        *attributes |= term->symbol->attributes;
        if (term->symbol->selector != NULL)
            f_visit_term(term->symbol->selector, gather_attributes, context);
    }
    return true;
}

bool f_involves(const FTerm *term, FAttributes attributes) {
    FAttributes found = 0;
    if (term != NULL)
        f_visit_term(term, gather_attributes, &found);
    return (found & attributes) != 0;
}

bool f_reads_memory(const IrExpression *value) {
    IrVariableList mentioned = {0};
    ir_add_mentioned(&mentioned, value);
    FOR_EACH (variable, mentioned) {
        const IrHostObject *object = (*variable)->object;
        if (object != NULL && (object->is_element || object->is_floating))
            return true;
    }
    return ir_loads(value);
}

const IrExpression *f_frozen_value(FLowering *lowering, const IrExpression *value) {
    IrVariableList mentioned = {0};
    ir_add_mentioned(&mentioned, value);
    bool is_fixed = !ir_loads(value);
    FOR_EACH (item, mentioned) {
        const IrVariable *variable = *item;
        is_fixed &= variable->is_temporary ||
                    (variable->storage == IR_STORAGE_CAPTURED && variable->object == NULL);
    }
    return is_fixed ? value : ir_save(lowering->block, "kept", value);
}

FStorage f_held_storage(FLowering *lowering, const FTerm *term, bool *is_copy) {
    const FHolding holding = lowering->holding;
    lowering->holding = f_is_designator(term) ? F_HOLD_ALL : holding;
    const FStorage storage = f_materialize(lowering, term, is_copy);
    lowering->holding = holding;
    return storage;
}
