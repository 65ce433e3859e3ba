/* The form of an atomic update. */
#include "analysis/updates.h"

#include "ir/walk.h"

const IrExpression *atomic_operand(const IrAtomic *atomic, IrOperator *operation) {
    const IrExpression *value = atomic->value;
    if (value == NULL || atomic->old == NULL || value->kind != IR_BINARY) {
        return NULL;
    }
    const IrExpression *old = ir_use(atomic->old);
    const bool is_left = ir_equal(value->operands.items[0], old);
    const IrExpression *operand = value->operands.items[is_left];
    if (!ir_equal(value->operands.items[!is_left], old) || ir_mentions(operand, atomic->old) ||
        operand->type != old->type) {
        return NULL;
    }
    *operation = value->operation;
    if (value->operation == IR_SUBTRACT && is_left) {
        *operation = IR_ADD;
        return ir_unary(IR_NEGATE, operand);
    }
    return operand;
}
