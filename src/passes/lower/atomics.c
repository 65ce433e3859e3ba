/* Lowers an atomic step to the instruction that does it, or else to compare-and-swap. */
#include "analysis/updates.h"
#include "ir/dump.h"
#include "ir/walk.h"
#include "passes/lower/lower.h"

static const char *instruction_for(IrOperator operation, const IrType *type) {
    if (type->size != 4 && type->size != 8) {
        return NULL;
    }
    if (type->kind != IR_TYPE_INTEGER) {
        return type->kind == IR_TYPE_REAL && operation == IR_ADD ? "atomic_add_real" : NULL;
    }
    return operation == IR_ADD       ? "atomic_add"
           : operation == IR_BIT_AND ? "atomic_and"
           : operation == IR_BIT_OR  ? "atomic_or"
           : operation == IR_BIT_XOR ? "atomic_xor"
                                     : NULL;
}

static void lower_update(IrStatement *output, const IrAtomic *atomic) {
    const IrExpression *old = ir_use(atomic->old);
    const IrExpression *address = ir_address(atomic->place);
    IrOperator operation = IR_ADD;
    const IrExpression *operand = atomic_operand(atomic, &operation);
    const char *instruction = operand == NULL ? NULL : instruction_for(operation, old->type);
    if (instruction == NULL) {
        build_call(output, "atomic_update", ir_void(),
                   IR_LIST(old, ir_save(output, "address", address), atomic->value));
        return;
    }
    const IrType *type =
        old->type->kind == IR_TYPE_REAL ? old->type : ir_integer_type(old->type->size, false);
    const IrExpression *previous = ir_use(ir_temporary(output, "previous", type));
    build_call(output, instruction, ir_void(),
               IR_LIST(previous,
                       ir_save(output, "address", ir_convert(ir_pointer_type(type), address)),
                       ir_save(output, "operand", ir_convert(type, operand))));
    build_assign(output, old, previous);
}

void lower_atomic_step(const Lowering *lowering, IrStatement *output,
                       const IrStatement *statement) {
    const IrAtomic *atomic = &statement->atomic;
    const IrExpression *place = atomic->place;
    const IrVariable *variable = ir_place_variable(place);
    IrStatement *block = ir_append(output, ir_block(statement->position));
    if (variable != NULL && !is_in_memory(lowering, variable)) {
        /* No other thread can reach it. */
        if (atomic->old != NULL) {
            build_assign(block, ir_use(atomic->old), place);
        }
        if (atomic->value != NULL) {
            build_assign(block, place, atomic->value);
        }
    } else if (place->kind == IR_FIELD && place->field->bit_width > 0) {
        report_error(statement->position,
                     "an atomic operation on the bit-field '%s' is not supported",
                     ir_expression_text(place));
    } else if (atomic->value == NULL) {
        build_call(block, "atomic_read", ir_void(),
                   IR_LIST(ir_use(atomic->old), ir_address(place)));
    } else if (atomic->old == NULL) {
        build_call(block, "atomic_write", ir_void(),
                   IR_LIST(ir_address(place), ir_save(block, "value", atomic->value)));
    } else {
        lower_update(block, atomic);
    }
}
