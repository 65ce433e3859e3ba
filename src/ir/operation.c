/* Operators and conversions, with the folding of integer constants and identities. */
#include "ir/expression.h"
#include "ir/notation.h"

static const char *const operator_texts[] = {
    [IR_NEGATE] = "-",
    [IR_NOT] = "!",
    [IR_COMPLEMENT] = "~",
    [IR_ADD] = "+",
    [IR_SUBTRACT] = "-",
    [IR_MULTIPLY] = "*",
    [IR_DIVIDE] = "/",
    [IR_REMAINDER] = "%",
    [IR_SHIFT_LEFT] = "<<",
    [IR_SHIFT_RIGHT] = ">>",
    [IR_BIT_AND] = "&",
    [IR_BIT_OR] = "|",
    [IR_BIT_XOR] = "^",
    [IR_MINIMUM] = "min",
    [IR_MAXIMUM] = "max",
    [IR_AND] = "&&",
    [IR_OR] = "||",
    [IR_EQUAL] = "==",
    [IR_NOT_EQUAL] = "!=",
    [IR_LESS] = "<",
    [IR_LESS_EQUAL] = "<=",
    [IR_GREATER] = ">",
    [IR_GREATER_EQUAL] = ">=",
    [IR_MAKE_COMPLEX] = "complex",
};

const char *ir_operator_text(IrOperator operation) {
    return operator_texts[operation];
}

const char *ir_reduction_text(IrOperator operation) {
    static const char *const fortran_texts[COUNT_OF(operator_texts)] = {
        [IR_BIT_AND] = "iand", [IR_BIT_OR] = "ior", [IR_BIT_XOR] = "ieor",
        [IR_AND] = ".and.",    [IR_OR] = ".or.",
    };
    return ir_notation()->is_fortran && fortran_texts[operation] != NULL
               ? fortran_texts[operation]
               : operator_texts[operation];
}

static bool is_comparison(IrOperator operation) {
    return operation >= IR_EQUAL && operation <= IR_GREATER_EQUAL;
}

/* 128-bit constants hold only 64 bits, so nothing is computed with them. */
static bool is_foldable(const IrExpression *expression) {
    return expression->kind == IR_INTEGER && expression->type->size <= 8;
}

const IrExpression *ir_unary(IrOperator operation, const IrExpression *operand) {
    if (is_foldable(operand)) {
        const uint64_t bits = (uint64_t)operand->integer;
        const uint64_t result = operation == IR_NEGATE ? 0 - bits
                                : operation == IR_NOT  ? bits == 0
                                                       : ~bits;
        return ir_integer(operand->type, (int64_t)result);
    }
    IrExpression *expression = ir_expression(IR_UNARY, operand->type, IR_LIST(operand));
    expression->operation = operation;
    return expression;
}

/* Whether the operation is defined for these constants, and if so its result. */
static bool fold(IrOperator operation, __int128_t left, __int128_t right, __int128_t *result) {
    const bool can_shift = right >= 0 && right < 64;
    /* clang-format off */
    switch (operation) {
    case IR_ADD: *result = left + right; return true;
    case IR_SUBTRACT: *result = left - right; return true;
    case IR_MULTIPLY: *result = (uint64_t)((uint64_t)left * (uint64_t)right); return true;
    case IR_DIVIDE: *result = right == 0 ? 0 : left / right; return right != 0;
    case IR_REMAINDER: *result = right == 0 ? 0 : left % right; return right != 0;
    case IR_SHIFT_LEFT: *result = can_shift ? (uint64_t)left << right : 0; return can_shift;
    case IR_SHIFT_RIGHT: *result = can_shift ? left >> right : 0; return can_shift;
    case IR_BIT_AND: case IR_AND: *result = left & right; return true;
    case IR_BIT_OR: case IR_OR: *result = left | right; return true;
    case IR_BIT_XOR: *result = left ^ right; return true;
    case IR_MINIMUM: *result = left < right ? left : right; return true;
    case IR_MAXIMUM: *result = left > right ? left : right; return true;
    case IR_EQUAL: *result = left == right; return true;
    case IR_NOT_EQUAL: *result = left != right; return true;
    case IR_LESS: *result = left < right; return true;
    case IR_LESS_EQUAL: *result = left <= right; return true;
    case IR_GREATER: *result = left > right; return true;
    case IR_GREATER_EQUAL: *result = left >= right; return true;
    default: return false;
    }
    /* clang-format on */
}

static __int128_t exact_value(const IrExpression *constant) {
    return constant->type->is_signed ? (__int128_t)constant->integer
                                     : (__int128_t)(uint64_t)constant->integer;
}

/* The result where `constant` alone decides it or leaves `other` unchanged, else null. */
static const IrExpression *identity(IrOperator operation, const IrExpression *constant,
                                    const IrExpression *other, bool is_right) {
    const bool is_zero = ir_is_integer(constant, 0);
    const bool is_one = ir_is_integer(constant, 1);
    switch (operation) {
    case IR_ADD:
        return is_zero ? other : NULL;
    case IR_SUBTRACT:
        return is_zero && is_right ? other : NULL;
    case IR_DIVIDE:
        return is_one && is_right ? other : NULL;
    case IR_MULTIPLY:
    case IR_AND:
        return is_one ? other : is_zero ? constant : NULL;
    case IR_OR:
        return is_zero ? other : is_one ? constant : NULL;
    default:
        return NULL;
    }
}

const IrExpression *ir_binary(IrOperator operation, const IrExpression *left,
                              const IrExpression *right) {
    const IrType *type = is_comparison(operation)       ? ir_bool()
                         : operation == IR_MAKE_COMPLEX ? ir_complex_type(left->type)
                                                        : left->type;
    __int128_t value = 0;
    if (is_foldable(left) && is_foldable(right) &&
        fold(operation, exact_value(left), exact_value(right), &value)) {
        return ir_integer(type, (int64_t)value);
    }
    const IrExpression *simpler = identity(operation, right, left, true);
    simpler = simpler != NULL ? simpler : identity(operation, left, right, false);
    if (simpler != NULL) {
        return simpler;
    }
    IrExpression *expression = ir_expression(IR_BINARY, type, IR_LIST(left, right));
    expression->operation = operation;
    return expression;
}

const IrExpression *ir_select(const IrExpression *condition, const IrExpression *if_true,
                              const IrExpression *if_false) {
    if (condition->kind == IR_INTEGER) {
        return condition->integer != 0 ? if_true : if_false;
    }
    return ir_expression(IR_SELECT, if_true->type, IR_LIST(condition, if_true, if_false));
}

const IrExpression *ir_convert(const IrType *type, const IrExpression *value) {
    if (value->type == type) {
        return value;
    }
    const bool to_pointer = type->kind == IR_TYPE_POINTER;
    if (is_foldable(value) && type->size <= 8 && (ir_type_is_integral(type) || to_pointer)) {
        return ir_integer(type, value->integer);
    }
    if (value->kind == IR_CONVERT) {
        const IrExpression *inner = value->operands.items[0];
        const bool between_pointers = to_pointer && value->type->kind == IR_TYPE_POINTER &&
                                      inner->type->kind == IR_TYPE_POINTER;
        const bool back_to_bool = type == ir_bool() && inner->type == ir_bool();
        if (between_pointers || back_to_bool) {
            return ir_convert(type, inner);
        }
    }
    return ir_expression(IR_CONVERT, type, IR_LIST(value));
}
