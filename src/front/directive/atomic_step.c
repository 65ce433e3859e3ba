/* Keeps all but the update itself out of an atomic step, which may be tried many times. */
#include "front/directive/atomic_step.h"

#include "ir/walk.h"

static const IrExpression *with_operands_kept(IrStatement *block, const IrExpression *value,
                                              const IrVariable *old) {
    if (!ir_mentions(value, old)) {
        const bool is_fixed = value->kind == IR_INTEGER || value->kind == IR_REAL ||
                              (value->kind == IR_VARIABLE && value->variable->is_temporary);
        return is_fixed ? value : ir_save(block, "value", value);
    }
    const bool is_conditional = ir_is_conditional(value);
    if (ir_is_place(value) || value->kind == IR_ADDRESS || is_conditional)
        return value;
    IrExpression *copy = arena_copy(value, sizeof *value);
    copy->operands = (IrExpressionList){0};
    FOR_EACH (operand, value->operands)
        LIST_APPEND(&copy->operands, with_operands_kept(block, *operand, old));
    return copy;
}

IrAtomic append_atomic_step(IrStatement *block, IrAtomic atomic, Position position) {
    if (atomic.value != NULL)
        atomic.value = with_operands_kept(block, atomic.value, atomic.old);
    ir_append(block, ir_statement(IR_ATOMIC, position))->atomic = atomic;
    return atomic;
}
