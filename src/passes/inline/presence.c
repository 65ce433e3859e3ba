/* A Fortran argument that is absent, or not allocated, is a null pointer. Once a call is inlined,
 * the test of it can often be decided, and the address that was taken for it goes away:
 *
 *     &x != 0               becomes    true
 *     (c ? p : 0) != 0      becomes    c && p != 0
 *     (c ? p : 0)[i]        becomes    p[i]
 */
#include "ir/walk.h"
#include "passes/inline/inline.h"

static bool is_null_otherwise(const IrExpression *pointer) {
    return pointer->kind == IR_SELECT && pointer->type->kind == IR_TYPE_POINTER &&
           ir_is_integer(pointer->operands.items[2], 0);
}

static const IrExpression *simplify(const IrExpression *expression, void *has_changed) {
    const IrExpression *const *operands = expression->operands.items;
    const bool tests_pointer =
        expression->kind == IR_BINARY && expression->operation == IR_NOT_EQUAL &&
        operands[0]->type->kind == IR_TYPE_POINTER && ir_is_integer(operands[1], 0);
    const IrExpression *simpler = expression;
    if (tests_pointer && operands[0]->kind == IR_ADDRESS) {
        simpler = ir_boolean(true);
    } else if (tests_pointer && is_null_otherwise(operands[0])) {
        const IrExpression *const *choice = operands[0]->operands.items;
        simpler = ir_binary(IR_AND, choice[0], ir_binary(IR_NOT_EQUAL, choice[1], operands[1]));
    } else if (expression->kind == IR_ELEMENT && is_null_otherwise(operands[0])) {
        simpler = ir_at(ir_element(operands[0]->operands.items[1], expression->subscripts),
                        expression->position);
        simpler = expression->is_volatile ? ir_volatile(simpler) : simpler;
    }
    *(bool *)has_changed |= simpler != expression;
    return simpler;
}

static bool drop_dead_branch(IrStatement *statement, void *has_changed) {
    if (statement->kind == IR_IF && statement->branch.condition->kind == IR_INTEGER &&
        !ir_contains(statement, IR_LABEL)) {
        *statement = *(statement->branch.condition->integer != 0 ? statement->branch.then_body
                                                                 : statement->branch.else_body);
        *(bool *)has_changed = true;
    }
    return true;
}

bool decide_presence(IrStatement *body) {
    bool has_changed = false;
    ir_rewrite_all(body, simplify, &has_changed);
    ir_visit_statements(body, drop_dead_branch, &has_changed);
    return has_changed;
}
