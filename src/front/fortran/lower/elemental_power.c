/* Lowers `**`. An integer exponent multiplies in the order that gfortran's code does, so that a
 * device rounds as the host does. */
#include "front/fortran/lower/elemental.h"

#include "front/fortran/terms/integer_formula.h"

typedef const IrExpression *Value;

enum { PRODUCT_LIMIT = 32 };

/* The larger of the two exponents that each odd one is the sum of, on a shortest addition chain. */
static const uint8_t odd_parts[PRODUCT_LIMIT] = {
    [3] = 2,   [5] = 3,   [7] = 4,   [9] = 6,   [11] = 6,  [13] = 10, [15] = 9,  [17] = 16,
    [19] = 16, [21] = 12, [23] = 13, [25] = 17, [27] = 18, [29] = 24, [31] = 26,
};

static Value product(FLowering *lowering, Value *powers, uint8_t exponent) {
    if (powers[exponent] != NULL)
        return powers[exponent];
    const uint8_t part = exponent % 2 == 0 ? exponent / 2 : odd_parts[exponent];
    Value factors[2] = {0};
    for (size_t side = 0; side < 2; side++) {
        const uint8_t needed = side == 0 ? (uint8_t)(exponent - part) : part;
        factors[side] = f_repeatable_value(lowering, product(lowering, powers, needed));
        powers[needed] = factors[side];
    }
    return ir_binary(IR_MULTIPLY, factors[0], factors[1]);
}

static Value reciprocal(Value value) {
    return ir_binary(IR_DIVIDE, ir_constant(value->type, 1), value);
}

static Value small_power(FLowering *lowering, Value base, int64_t exponent) {
    if (exponent < 0)
        return base->type->kind == IR_TYPE_COMPLEX
                   ? small_power(lowering, reciprocal(base), -exponent)
                   : reciprocal(small_power(lowering, base, -exponent));
    Value powers[PRODUCT_LIMIT + 1] = {ir_constant(base->type, 1), base};
    return product(lowering, powers, (uint8_t)exponent);
}

static bool is_within(Value exponent, int64_t least) {
    return exponent->kind == IR_INTEGER && exponent->integer >= least &&
           exponent->integer <= PRODUCT_LIMIT;
}

static Value integer_power(FLowering *lowering, Value base, Value exponent) {
    const IrType *type = base->type;
    if (is_within(exponent, 0))
        return small_power(lowering, base, exponent->integer);
    if (ir_is_integer(base, -1))
        return ir_select(
            ir_convert(ir_bool(), ir_binary(IR_BIT_AND, exponent, ir_integer(exponent->type, 1))),
            base, ir_integer(type, 1));
    if (ir_is_integer(base, 2)) {
        const IrType *bits = ir_integer_type(type->size, false);
        const Value count = ir_convert(ir_integer_type(exponent->type->size, false),
                                       f_repeatable_value(lowering, exponent));
        return ir_select(ir_binary(IR_LESS, count, ir_integer(count->type, type->size * 8)),
                         ir_convert(type, ir_binary(IR_SHIFT_LEFT, ir_integer(bits, 1), count)),
                         ir_integer(type, 0));
    }
    return ir_apply(ir_intrinsic(type->size == 4   ? "power32"
                                 : type->size == 8 ? "power64"
                                                   : "power128"),
                    type, IR_LIST(base, exponent));
}

/* These exponents need one correctly rounded operation. Adding zero makes a negative zero positive,
 * as pow does. */
static Value real_power(FLowering *lowering, Value base, Value exponent) {
    const long double known = exponent->kind == IR_REAL ? exponent->real : 0;
    if (known == 1 || known == 2 || known == -1)
        return small_power(lowering, base, (int64_t)known);
    if (known == 0.5L)
        return ir_apply(ir_intrinsic("sqrt"), base->type,
                        IR_LIST(ir_binary(IR_ADD, base, ir_constant(base->type, 0))));
    return ir_apply(ir_intrinsic(base->type->kind == IR_TYPE_COMPLEX ? "cpow" : "pow"), base->type,
                    IR_LIST(base, exponent));
}

const IrExpression *f_power_value(FLowering *lowering, FType type, const IrExpression *base,
                                  const IrExpression *exponent) {
    if (exponent->type->kind != IR_TYPE_INTEGER)
        return real_power(lowering, base, exponent);
    exponent = f_promoted_integer(exponent);
    if (type.category == F_INTEGER)
        return ir_convert(base->type, integer_power(lowering, f_promoted_integer(base), exponent));
    if (is_within(exponent, -PRODUCT_LIMIT))
        return small_power(lowering, base, exponent->integer);
    if (type.category == F_COMPLEX)
        return ir_apply(ir_intrinsic("cpowi"), base->type, IR_LIST(base, exponent));
    const bool inverts_last = exponent->type->size == 4 || exponent->kind == IR_INTEGER;
    return ir_apply(ir_intrinsic("powi"), base->type,
                    IR_LIST(base, exponent, ir_boolean(inverts_last)));
}
