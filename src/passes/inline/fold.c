/* Folds the temporaries that inlining leaves.
 *
 * A temporary that is assigned once, in the block that lists it, is replaced by its value if
 * nothing from there to its last use can change what that value reads. Expressions have no effects,
 * so evaluating one later, or under a condition, is harmless. Two more rewrites let that go
 * further:
 *
 *     if (c) t = a; else t = b;    becomes    t = c ? a : b;
 *     *(c ? &a : &b)               becomes    c ? a : b        where it is only read
 *
 * Each step can enable the others, so they repeat until none applies. */
#include "analysis/effects.h"
#include "ir/walk.h"
#include "passes/inline/inline.h"

/* In nodes: a value that is used more than once is copied, and must not grow without bound. */
enum { LARGEST_COPY = 48 };

typedef struct {
    IrVariableList escaping; /* as the round began; folding only shortens the list */
    bool has_changed;
} Round;

/* What one statement of a block does. */
typedef struct {
    IrStatement *statement; /* null once it is dropped */
    IrVariableList mentioned, assigned;
    /* Names that must stay as they are: inside a loop that makes one private it means another
     * variable, and an array's size is looked up again later. */
    IrVariableList pinned;
    bool writes_memory, can_be_entered;
} Facts;

typedef LIST(Facts) FactsList;

static bool is_memory(const Round *round, const IrVariable *variable) {
    return variable->storage == IR_STORAGE_GLOBAL || ir_has_variable(round->escaping, variable) ||
           (variable->storage == IR_STORAGE_CAPTURED && ir_type_is_aggregate(variable->type));
}

static bool has_free_case(const IrStatement *statement) {
    IrStatementList children = ir_children(statement);
    FOR_EACH (child, children) {
        if (statement->kind != IR_SWITCH && has_free_case(*child))
            return true;
    }
    return statement->kind == IR_CASE;
}

static bool collect_pinned(IrStatement *statement, void *list) {
    if (statement->kind == IR_LOOP && statement->loop->clauses.mode != IR_LOOP_UNMARKED) {
        ir_add_variable(list, statement->loop->index);
        FOR_EACH (item, statement->loop->clauses.privates)
            ir_add_variable(list, item->variable);
        FOR_EACH (reduction, statement->loop->clauses.reductions)
            ir_add_variable(list, reduction->item.variable);
    } else if (statement->kind == IR_ALLOCATE) {
        ir_add_mentioned(list, statement->allocated->element_count);
    }
    return true;
}

static Facts study(const Round *round, IrStatement *statement) {
    Effects effects = statement_effects(statement);
    Facts facts = {
        .statement = statement,
        .mentioned = ir_free_variables(statement),
        .assigned = ir_assigned_variables(statement),
        .writes_memory = effects.writes_memory || effects.has_atomics || effects.touches_world,
        .can_be_entered = ir_contains(statement, IR_LABEL) || has_free_case(statement),
    };
    ir_visit_statements(statement, collect_pinned, &facts.pinned);
    FOR_EACH (variable, facts.assigned)
        facts.writes_memory = facts.writes_memory || is_memory(round, *variable);
    return facts;
}

/* What a value depends on. */
typedef struct {
    const Round *round;
    IrVariableList mentioned, read;
    bool reads_memory, is_volatile, is_costly;
    size_t size;
} Value;

static bool study_node(const IrExpression *expression, void *context);

/* Taking a place's address reads what locates it, and not the place. */
static void study_address(Value *value, const IrExpression *place) {
    if (place->kind == IR_FIELD || place->kind == IR_PART) {
        study_address(value, place->operands.items[0]);
    } else if (place->kind == IR_ELEMENT) {
        ir_visit_expression(place->operands.items[0], study_node, value);
        FOR_EACH (subscript, place->subscripts) {
            IrExpressionList parts =
                IR_LIST(subscript->index, subscript->lower, subscript->stride, subscript->extent);
            FOR_EACH (part, parts)
                ir_visit_expression(*part, study_node, value);
        }
    }
}

static bool study_node(const IrExpression *expression, void *context) {
    Value *value = context;
    value->size++;
    value->is_volatile = value->is_volatile || expression->is_volatile;
    value->is_costly = value->is_costly || expression->kind == IR_INTRINSIC;
    if (expression->kind == IR_ADDRESS) {
        study_address(value, expression->operands.items[0]);
        return false;
    }
    if (ir_is_place(expression)) {
        IrVariable *variable = ir_place_variable(expression);
        ir_add_variable(&value->read, variable);
        if (variable == NULL || is_memory(value->round, variable))
            value->reads_memory = true;
    }
    return true;
}

static bool have_common(IrVariableList left, IrVariableList right) {
    FOR_EACH (variable, left) {
        if (ir_has_variable(right, *variable))
            return true;
    }
    return false;
}

static bool may_change(const Facts *facts, const Value *value) {
    return have_common(facts->assigned, value->read) ||
           have_common(facts->pinned, value->mentioned) ||
           (facts->writes_memory && value->reads_memory);
}

typedef struct {
    const IrVariable *variable;
    size_t count;
} UseCount;

static bool count_use(const IrExpression *expression, void *context) {
    UseCount *uses = context;
    uses->count += expression->kind == IR_VARIABLE && expression->variable == uses->variable;
    return true;
}

static size_t count_uses(IrStatement *statement, const IrVariable *variable) {
    UseCount uses = {variable, 0};
    ir_visit_all(statement, count_use, &uses);
    return uses.count;
}

/* Whether the statement has read the temporary for the last time before it changes anything. */
static bool reads_first(IrStatement *statement, const IrVariable *temporary) {
    if (statement->kind == IR_IF)
        return count_uses(statement->branch.then_body, temporary) +
                   count_uses(statement->branch.else_body, temporary) ==
               0;
    return statement->kind == IR_ASSIGN || statement->kind == IR_RETURN ||
           (statement->kind == IR_CALL &&
            (statement->call.result == NULL || !ir_mentions(statement->call.result, temporary)));
}

/* The temporary that the statement gives a whole value, if it may be folded at all. */
static IrVariable *defined_temporary(const Round *round, const IrStatement *block,
                                     const IrStatement *statement) {
    if (statement->kind != IR_ASSIGN || statement->assign.place->kind != IR_VARIABLE)
        return NULL;
    IrVariable *variable = statement->assign.place->variable;
    const IrExpression *value = statement->assign.value;
    bool is_candidate = variable->is_temporary && !variable->is_volatile &&
                        ir_has_variable(block->block.locals, variable) &&
                        !ir_has_variable(round->escaping, variable) &&
                        !ir_mentions(value, variable) &&
                        (!ir_type_is_aggregate(variable->type) || ir_is_place(value));
    return is_candidate ? variable : NULL;
}

static bool can_fold(const Round *round, FactsList all, const Facts *definition,
                     const IrVariable *temporary) {
    const Facts *last = definition;
    size_t uses = 0;
    bool is_in_loop = false;
    FOR_EACH (facts, all) {
        if (facts == definition || !ir_has_variable(facts->mentioned, temporary))
            continue;
        if (facts < definition || ir_has_variable(facts->assigned, temporary) ||
            ir_has_variable(facts->pinned, temporary))
            return false;
        last = facts;
        uses += count_uses(facts->statement, temporary);
        is_in_loop = is_in_loop || ir_contains(facts->statement, IR_LOOP) ||
                     ir_contains(facts->statement, IR_REPEAT);
    }
    const IrExpression *expression = definition->statement->assign.value;
    Value value = {.round = round};
    ir_visit_expression(expression, study_node, &value);
    ir_add_mentioned(&value.mentioned, expression);
    bool is_repeated = uses > 1 || is_in_loop;
    if (value.is_volatile || (is_repeated && value.size > LARGEST_COPY) ||
        (is_in_loop && value.is_costly))
        return false;
    for (const Facts *facts = definition + 1; facts <= last; facts++) {
        if (facts->can_be_entered || (may_change(facts, &value) &&
                                      !(facts == last && reads_first(last->statement, temporary))))
            return false;
    }
    return true;
}

static void remove_local(IrStatement *block, const IrVariable *variable) {
    IrVariableList *locals = &block->block.locals;
    size_t kept = 0;
    FOR_EACH (local, *locals) {
        if (*local != variable)
            locals->items[kept++] = *local;
    }
    locals->count = kept;
}

typedef struct {
    const IrVariable *temporary;
    const IrExpression *value;
} Replacement;

/* The value keeps its own positions, which are the caller's. */
static const IrExpression *replace(const IrExpression *expression, void *context) {
    const Replacement *replacement = context;
    return expression->kind == IR_VARIABLE && expression->variable == replacement->temporary
               ? replacement->value
               : expression;
}

static void fold_block(Round *round, IrStatement *block) {
    FactsList all = {0};
    FOR_EACH (statement, block->block.statements)
        LIST_APPEND(&all, study(round, *statement));
    FOR_EACH (definition, all) {
        const IrVariable *temporary = defined_temporary(round, block, definition->statement);
        if (temporary == NULL || !can_fold(round, all, definition, temporary))
            continue;
        Replacement replacement = {temporary, definition->statement->assign.value};
        *definition = (Facts){0};
        FOR_EACH (facts, all) {
            if (facts->statement != NULL && ir_has_variable(facts->mentioned, temporary)) {
                ir_rewrite_all(facts->statement, replace, &replacement);
                *facts = study(round, facts->statement);
            }
        }
        remove_local(block, temporary);
        round->has_changed = true;
    }
    block->block.statements.count = 0;
    FOR_EACH (facts, all) {
        if (facts->statement != NULL)
            ir_append(block, facts->statement);
    }
}

/* The assignment to a scalar temporary that is all of the block, or null. */
static const IrStatement *sole_assignment(const IrStatement *block) {
    if (block->block.statements.count != 1 || block->block.locals.count > 0)
        return NULL;
    const IrStatement *statement = block->block.statements.items[0];
    if (statement->kind == IR_BLOCK)
        return sole_assignment(statement);
    const IrExpression *place = statement->kind == IR_ASSIGN ? statement->assign.place : NULL;
    return place != NULL && place->kind == IR_VARIABLE && place->variable->is_temporary &&
                   !ir_type_is_aggregate(place->type)
               ? statement
               : NULL;
}

static void select_instead_of_branch(Round *round, IrStatement *statement) {
    const IrStatement *first = sole_assignment(statement->branch.then_body);
    const IrStatement *second = sole_assignment(statement->branch.else_body);
    if (first == NULL || second == NULL ||
        first->assign.place->variable != second->assign.place->variable)
        return;
    const IrExpression *value =
        ir_select(statement->branch.condition, first->assign.value, second->assign.value);
    *statement = *ir_assign(first->assign.place, value, statement->position);
    round->has_changed = true;
}

static bool is_selected_place(const IrExpression *place) {
    if (place != NULL && place->kind == IR_PART)
        return is_selected_place(place->operands.items[0]);
    return place != NULL && place->kind == IR_ELEMENT && place->subscripts.count == 0 &&
           place->operands.items[0]->kind == IR_SELECT && !ir_type_is_aggregate(place->type);
}

static bool find_selected_address(const IrExpression *expression, void *found) {
    if (expression->kind == IR_ADDRESS && is_selected_place(expression->operands.items[0]))
        *(bool *)found = true;
    return true;
}

static const IrExpression *select_value(const IrExpression *expression, void *context) {
    if (expression->kind != IR_ELEMENT || !is_selected_place(expression) || expression->is_volatile)
        return expression;
    const IrExpression *const *choice = expression->operands.items[0]->operands.items;
    ((Round *)context)->has_changed = true;
    return ir_select(choice[0], select_value(ir_dereference(choice[1]), context),
                     select_value(ir_dereference(choice[2]), context));
}

static void select_values_instead_of_places(Round *round, IrStatement *statement) {
    bool needs_place =
        statement->kind == IR_ATOMIC || statement->kind == IR_CACHE ||
        (statement->kind == IR_ASSIGN && is_selected_place(statement->assign.place)) ||
        (statement->kind == IR_CALL && is_selected_place(statement->call.result));
    IrSlotList slots = ir_slots(statement);
    FOR_EACH (slot, slots)
        ir_visit_expression(**slot, find_selected_address, &needs_place);
    for (size_t index = 0; !needs_place && index < slots.count; index++)
        *slots.items[index] = ir_rewrite(*slots.items[index], select_value, round);
}

static void fold_statement(Round *round, IrStatement *statement) {
    IrStatementList children = ir_children(statement);
    FOR_EACH (child, children)
        fold_statement(round, *child);
    select_values_instead_of_places(round, statement);
    if (statement->kind == IR_IF)
        select_instead_of_branch(round, statement);
    else if (statement->kind == IR_BLOCK && statement->block.locals.count > 0)
        fold_block(round, statement);
}

void fold_temporaries(IrStatement *body, IrVariableList aliased) {
    for (Round round = {.has_changed = true}; round.has_changed;) {
        round = (Round){.escaping = ir_escaping_variables(body)};
        FOR_EACH (variable, aliased)
            ir_add_variable(&round.escaping, *variable);
        fold_statement(&round, body);
    }
}
