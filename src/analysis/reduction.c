/* Recognizes reductions. Every statement that mentions the variable must give it the value
 * `variable OP something`, where the something does not depend on it. On the way the value may pass
 * through locals, called carriers, as it does in an inlined max(). */
#include "analysis/clauses.h"
#include "analysis/effects.h"
#include "analysis/scalars.h"
#include "ir/walk.h"

/* Nodes; it keeps chains of carriers from growing exponentially. */
enum { LARGEST_CARRIED_VALUE = 2000 };

typedef struct {
    const IrVariable *variable;
    const IrExpression *value; /* over the reduction variable; null once it is out of date */
} Carrier;

typedef struct {
    const Region *region;
    IrStatement *whole;
    const IrVariable *variable;
    LIST(Carrier) carriers;
    bool has_operation;
    IrOperator operation;
    LIST(const IrType *) types; /* that the accumulated value takes */
    bool takes_constants;       /* storing true counts as an or, and false as an and */
    bool has_failed;
} Matcher;

static bool holds_all_of(const IrType *wide, const IrType *narrow) {
    if (wide == narrow || narrow->kind == IR_TYPE_BOOL) {
        return true;
    }
    if (wide->kind == IR_TYPE_INTEGER && narrow->kind == IR_TYPE_INTEGER) {
        return wide->size > narrow->size && (wide->is_signed || !narrow->is_signed);
    }
    return wide->kind == IR_TYPE_REAL && wide->size > narrow->size &&
           (narrow->kind == IR_TYPE_REAL || narrow->kind == IR_TYPE_INTEGER);
}

static const IrExpression *unwidened(const IrExpression *value) {
    while (value->kind == IR_CONVERT && holds_all_of(value->type, value->operands.items[0]->type)) {
        value = value->operands.items[0];
    }
    return value;
}

static bool use_operation(Matcher *matcher, IrOperator operation) {
    if (matcher->variable->type->kind == IR_TYPE_BOOL) {
        operation = operation == IR_BIT_AND ? IR_AND : operation == IR_BIT_OR ? IR_OR : operation;
    }
    const bool agrees = !matcher->has_operation || matcher->operation == operation;
    matcher->has_operation = true;
    matcher->operation = operation;
    return agrees;
}

static bool match_value(Matcher *matcher, const IrExpression *value);

/* Narrowing keeps the order of reals, but not of integers. */
static bool keeps_order(const Matcher *matcher, const IrExpression *other) {
    other = unwidened(other);
    return other->type->kind == IR_TYPE_REAL || matcher->variable->type->kind == IR_TYPE_REAL ||
           holds_all_of(matcher->variable->type, other->type) ||
           (other->kind == IR_INTEGER &&
            ir_integer(matcher->variable->type, other->integer)->integer == other->integer);
}

static bool match_operands(Matcher *matcher, IrOperator operation, IrExpressionList operands) {
    const bool is_left = ir_mentions(operands.items[0], matcher->variable);
    const IrExpression *other = operands.items[is_left ? 1 : 0];
    if (ir_mentions(other, matcher->variable) || (operation == IR_SUBTRACT && !is_left) ||
        ((operation == IR_MINIMUM || operation == IR_MAXIMUM) && !keeps_order(matcher, other))) {
        return false;
    }
    return use_operation(matcher, operation == IR_SUBTRACT ? IR_ADD : operation) &&
           match_value(matcher, operands.items[is_left ? 0 : 1]);
}

static bool is_choice_of(const IrExpression *chosen, const IrExpression *compared) {
    return ir_equal(unwidened(chosen), unwidened(compared)) ||
           (chosen->kind == IR_CONVERT &&
            ir_equal(unwidened(chosen->operands.items[0]), unwidened(compared)));
}

static bool match_selection(Matcher *matcher, const IrExpression *condition,
                            const IrExpression *if_true, const IrExpression *if_false) {
    const IrExpression *const *sides = condition->operands.items;
    if (!ir_mentions(condition, matcher->variable)) {
        return match_value(matcher, if_true) && match_value(matcher, if_false);
    }
    if (condition->kind == IR_UNARY && condition->operation == IR_NOT) {
        return match_selection(matcher, sides[0], if_false, if_true);
    }
    if (condition->kind == IR_CONVERT && sides[0]->kind == IR_CONVERT &&
        sides[0]->operands.items[0]->type == ir_bool()) {
        return match_selection(matcher, sides[0]->operands.items[0], if_true, if_false);
    }
    if (condition->kind != IR_BINARY) {
        return false;
    }
    if (condition->operation == IR_AND) {
        const bool is_left = ir_mentions(sides[0], matcher->variable);
        return !ir_mentions(sides[is_left ? 1 : 0], matcher->variable) &&
               match_value(matcher, if_false) &&
               match_selection(matcher, sides[is_left ? 0 : 1], if_true, if_false);
    }
    if (condition->operation < IR_LESS || condition->operation > IR_GREATER_EQUAL) {
        return false;
    }
    const bool takes_left = is_choice_of(if_true, sides[0]) && is_choice_of(if_false, sides[1]);
    const bool takes_right = is_choice_of(if_true, sides[1]) && is_choice_of(if_false, sides[0]);
    const bool is_less = condition->operation <= IR_LESS_EQUAL;
    return (takes_left || takes_right) &&
           match_operands(matcher, is_less == takes_left ? IR_MINIMUM : IR_MAXIMUM,
                          condition->operands);
}

static bool is_reducing(IrOperator operation) {
    return operation == IR_ADD || operation == IR_SUBTRACT || operation == IR_MULTIPLY ||
           (operation >= IR_BIT_AND && operation <= IR_OR);
}

static bool match_value(Matcher *matcher, const IrExpression *value) {
    const IrExpression *const *operands = value->operands.items;
    LIST_APPEND(&matcher->types, value->type);
    if (!ir_mentions(value, matcher->variable)) {
        return false;
    }
    switch (value->kind) {
    case IR_VARIABLE:
        return true;
    case IR_CONVERT:
        return match_value(matcher, operands[0]);
    case IR_BINARY:
        return is_reducing(value->operation) &&
               match_operands(matcher, value->operation, value->operands);
    case IR_SELECT:
        return match_selection(matcher, operands[0], operands[1], operands[2]);
    case IR_INTRINSIC:
        if (value->intrinsic == ir_intrinsic("fma")) {
            return !ir_mentions(operands[0], matcher->variable) &&
                   !ir_mentions(operands[1], matcher->variable) && use_operation(matcher, IR_ADD) &&
                   match_value(matcher, operands[2]);
        }
        if (value->intrinsic == ir_intrinsic("fmax")) {
            return match_operands(matcher, IR_MAXIMUM, value->operands);
        }
        return value->intrinsic == ir_intrinsic("fmin") &&
               match_operands(matcher, IR_MINIMUM, value->operands);
    default:
        return false;
    }
}

/* Whether the operator is still associative if the value passes through this type. An integer sum
 * of reals is not: it is cut short at each step. */
static bool suits(IrOperator operation, const IrType *own, const IrType *type) {
    if (operation == IR_AND || operation == IR_OR) {
        return ir_type_is_integral(own) && (type == ir_bool() || holds_all_of(type, own));
    }
    if (own->kind == IR_TYPE_BOOL || own->kind == IR_TYPE_POINTER) {
        return false;
    }
    if (operation == IR_MINIMUM || operation == IR_MAXIMUM) {
        return holds_all_of(type, own);
    }
    return type->kind == own->kind && type->size >= own->size;
}

/* ---- Statements ---- */

static Carrier *find_carrier(const Matcher *matcher, const IrVariable *variable) {
    FOR_EACH (carrier, matcher->carriers) {
        if (carrier->variable == variable) {
            return carrier;
        }
    }
    return NULL;
}

static const IrExpression *unload(const IrExpression *expression, void *context) {
    Matcher *matcher = context;
    const Carrier *carrier =
        expression->kind == IR_VARIABLE ? find_carrier(matcher, expression->variable) : NULL;
    matcher->has_failed |= carrier != NULL && carrier->value == NULL;
    return carrier == NULL || carrier->value == NULL ? expression : carrier->value;
}

static void forbid(Matcher *matcher, const IrExpression *expression) {
    matcher->has_failed |= ir_mentions(ir_rewrite(expression, unload, matcher), matcher->variable);
}

/* Null stands for any variable, and for memory. */
static void outdate(Matcher *matcher, const IrVariable *changed) {
    FOR_EACH (carrier, matcher->carriers) {
        if (changed == NULL || carrier->variable == changed ||
            ir_mentions(carrier->value, changed)) {
            carrier->value = NULL;
        }
    }
}

static bool count_node(const IrExpression *expression, void *count) {
    (void)expression;
    return ++*(size_t *)count <= LARGEST_CARRIED_VALUE;
}

static void match_assignment(Matcher *matcher, const IrExpression *place,
                             const IrExpression *value) {
    value = ir_rewrite(value, unload, matcher);
    IrVariable *target = place->kind == IR_VARIABLE ? place->variable : NULL;
    size_t size = 0;
    ir_visit_expression(value, count_node, &size);
    outdate(matcher, target);
    const bool is_variable = target != NULL && target == matcher->variable;
    if (is_variable && matcher->takes_constants && value->kind == IR_INTEGER) {
        matcher->has_failed |= !use_operation(matcher, value->integer != 0 ? IR_OR : IR_AND);
    } else if (is_variable) {
        matcher->has_failed |= !match_value(matcher, value);
    } else if (target == NULL || lives_in_memory(matcher->region, target) ||
               !declares(matcher->whole, target) || size > LARGEST_CARRIED_VALUE) {
        forbid(matcher, place);
        forbid(matcher, value);
    } else if (ir_mentions(value, matcher->variable)) {
        if (find_carrier(matcher, target) == NULL) {
            LIST_APPEND(&matcher->carriers, (Carrier){.variable = target});
        }
        find_carrier(matcher, target)->value = value;
    }
}

/* The statements of a block and of the blocks in it, up to a jump. */
static bool flatten(IrStatement *statement, IrStatementList *list) {
    if (statement->kind != IR_BLOCK) {
        LIST_APPEND(list, statement);
        return statement->kind != IR_LEAVE;
    }
    bool goes_on = true;
    FOR_EACH (child, statement->block.statements) {
        goes_on = goes_on && flatten(*child, list);
    }
    return goes_on || statement->block.exit != NULL;
}

/* The value that the statements give to one variable, if that is all they do before they end or
 * leave `exit`; else null. If they do nothing, it is the place itself, which is set if null. */
static const IrExpression *sole_value(IrStatementList list, const IrLabel *exit,
                                      const IrExpression **place) {
    if (list.count > 0 && list.items[list.count - 1]->kind == IR_LEAVE &&
        list.items[list.count - 1]->label == exit) {
        list.count--;
    }
    if (list.count == 0) {
        return *place;
    }
    const IrStatement *only = list.items[0];
    if (list.count > 1 || only->kind != IR_ASSIGN || only->assign.place->kind != IR_VARIABLE ||
        (*place != NULL && !ir_equal(*place, only->assign.place))) {
        return NULL;
    }
    *place = only->assign.place;
    return only->assign.value;
}

/* Reads a branch on the accumulated value as a selection. Where its first body leaves the block, as
 * an inlined return does, the rest of the block belongs to the second. Returns whether it did. */
static bool match_choice(Matcher *matcher, IrStatement *branch, IrStatementList rest,
                         const IrLabel *exit) {
    IrStatementList first = {0};
    IrStatementList second = {0};
    const bool leaves = !flatten(branch->branch.then_body, &first);
    bool goes_on = flatten(branch->branch.else_body, &second);
    matcher->has_failed |= !leaves && !goes_on;
    FOR_EACH (later, rest) {
        goes_on = goes_on && leaves && flatten(*later, &second);
    }
    const IrExpression *place = NULL;
    const IrExpression *if_true = sole_value(first, exit, &place);
    const IrExpression *if_false = sole_value(second, exit, &place);
    if_true = first.count == 0 ? place : if_true;
    if (if_true == NULL || if_false == NULL) {
        matcher->has_failed = true;
    } else {
        match_assignment(matcher, place, ir_select(branch->branch.condition, if_true, if_false));
    }
    return leaves;
}

static void match_statement(Matcher *matcher, IrStatement *statement);

static void match_block(Matcher *matcher, IrStatement *statement) {
    const IrBlock *block = &statement->block;
    bool is_left = false;
    for (size_t i = 0; i < block->statements.count && !matcher->has_failed; i++) {
        IrStatement *child = block->statements.items[i];
        if (child->kind == IR_IF &&
            ir_mentions(ir_rewrite(child->branch.condition, unload, matcher), matcher->variable)) {
            const IrStatementList rest = {block->statements.items + i + 1,
                                          block->statements.count - i - 1, 0};
            if (match_choice(matcher, child, rest, block->exit)) {
                break;
            }
        } else if (child->kind != IR_LEAVE) {
            is_left |= block->exit != NULL && jumps_out(child);
            match_statement(matcher, child);
        }
    }
    if (is_left) {
        outdate(matcher, NULL);
    }
}

static void match_statement(Matcher *matcher, IrStatement *statement) {
    if (statement->kind == IR_BLOCK) {
        match_block(matcher, statement);
        return;
    }
    if (statement->kind == IR_ASSIGN) {
        match_assignment(matcher, statement->assign.place, statement->assign.value);
        return;
    }
    const IrSlotList slots = ir_slots(statement);
    FOR_EACH (slot, slots) {
        forbid(matcher, **slot);
    }
    outdate(matcher, NULL);
    if (statement->kind == IR_LOOP) {
        const IrReduction *listed =
            find_reduction_item(statement->loop->clauses.reductions, matcher->variable);
        matcher->has_failed |= statement->loop->index == matcher->variable;
        if (listed != NULL) {
            matcher->has_failed |= !use_operation(matcher, listed->operation);
            return;
        }
    }
    const IrStatementList children = ir_children(statement);
    FOR_EACH (child, children) {
        match_statement(matcher, *child);
        outdate(matcher, NULL);
    }
}

static bool match(Matcher matcher, IrOperator *operation) {
    /* The second round knows all carriers, so it sees one that is read round an inner loop. */
    for (int round = 0; round < 2; round++) {
        match_statement(&matcher, matcher.whole);
        outdate(&matcher, NULL);
    }
    FOR_EACH (type, matcher.types) {
        matcher.has_failed |= !suits(matcher.operation, matcher.variable->type, *type);
    }
    *operation = matcher.operation;
    return matcher.has_operation && !matcher.has_failed;
}

bool find_reduction(const Region *region, IrStatement *statement, const IrVariable *variable,
                    IrOperator *operation) {
    return match((Matcher){.region = region, .whole = statement, .variable = variable}, operation);
}

bool find_flag(const Region *region, IrStatement *statement, const IrVariable *variable,
               IrOperator *operation) {
    return (variable->is_logical || variable->type->kind == IR_TYPE_BOOL) &&
           match((Matcher){region, statement, variable, .takes_constants = true}, operation);
}
