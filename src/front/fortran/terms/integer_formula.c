/* Bit operations work on the unsigned value, extended by zeros to at least 32 bits. Fortran lets a
 * shift be as long as the word, which the IR does not. */
#include "front/fortran/terms/integer_formula.h"

#include <glib.h>

typedef const IrExpression *Value;

enum { IOSTAT_END = -1, IOSTAT_EOR = -2 };

bool f_has_integer_formula(const FTerm *call) {
    const FFormula formula = call->intrinsic->formula;
    const FCategory category = LIST_AT(call->operands, 0)->type.category;
    return formula >= F_FORMULA_ABS && formula <= F_FORMULA_IS_EOR &&
           (category == F_INTEGER || category == F_LOGICAL);
}

const IrExpression *f_promoted_integer(const IrExpression *value) {
    return value->type->size < 4 ? ir_convert(ir_int32(), value) : value;
}

static Value like(Value model, int64_t value) {
    return ir_integer(model->type, value);
}

static Value count(int64_t value) {
    return ir_integer(ir_int32(), value);
}

static Value is_negative(Value value) {
    return ir_binary(IR_LESS, value, like(value, 0));
}

static Value magnitude(Value value) {
    if (value->kind == IR_INTEGER || value->type->size > 8)
        return ir_select(is_negative(value), ir_unary(IR_NEGATE, value), value);
    return ir_apply(ir_intrinsic(value->type->size == 4 ? "abs" : "llabs"), value->type,
                    IR_LIST(value));
}

static Value floored_remainder(Value value, Value divisor) {
    const Value rest = ir_binary(IR_REMAINDER, value, divisor);
    const Value is_astray = ir_select(
        is_negative(divisor), ir_binary(IR_GREATER, rest, like(rest, 0)), is_negative(rest));
    return ir_select(is_astray, ir_binary(IR_ADD, rest, divisor), rest);
}

static Value chain(IrOperator operation, IrExpressionList arguments) {
    Value result = f_promoted_integer(LIST_AT(arguments, 0));
    for (size_t index = 1; index < arguments.count; index++)
        result = ir_binary(operation, result, f_promoted_integer(arguments.items[index]));
    return result;
}

/* Null if the formula is about single bits. */
static Value signed_formula(FFormula formula, IrExpressionList arguments) {
    const Value first = f_promoted_integer(LIST_AT(arguments, 0));
    const Value second = arguments.count > 1 && arguments.items[1] != NULL
                             ? f_promoted_integer(arguments.items[1])
                             : first;
    switch (formula) {
    case F_FORMULA_ABS:
        return magnitude(first);
    case F_FORMULA_SIGN:
        return ir_select(ir_binary(IR_EQUAL, is_negative(first), is_negative(second)), first,
                         ir_unary(IR_NEGATE, first));
    case F_FORMULA_DIM:
        return ir_select(ir_binary(IR_GREATER, first, second),
                         ir_binary(IR_SUBTRACT, first, second), like(first, 0));
    case F_FORMULA_MOD:
        return ir_binary(IR_REMAINDER, first, second);
    case F_FORMULA_MODULO:
        return floored_remainder(first, second);
    case F_FORMULA_MIN:
        return chain(IR_MINIMUM, arguments);
    case F_FORMULA_MAX:
        return chain(IR_MAXIMUM, arguments);
    case F_FORMULA_AND:
        return chain(IR_BIT_AND, arguments);
    case F_FORMULA_OR:
        return chain(IR_BIT_OR, arguments);
    case F_FORMULA_XOR:
        return chain(IR_BIT_XOR, arguments);
    case F_FORMULA_NOT:
        return ir_unary(IR_COMPLEMENT, first);
    case F_FORMULA_SHIFTA:
        return ir_binary(IR_SHIFT_RIGHT, first,
                         ir_binary(IR_MINIMUM, ir_convert(ir_int32(), second),
                                   count(first->type->size * 8 - 1)));
    case F_FORMULA_IS_END:
        return ir_binary(IR_EQUAL, first, like(first, IOSTAT_END));
    case F_FORMULA_IS_EOR:
        return ir_binary(IR_EQUAL, first, like(first, IOSTAT_EOR));
    default:
        return NULL;
    }
}

static Value bits_of(Value value, int64_t least_size) {
    const int64_t size = value->type->size;
    return ir_convert(ir_integer_type(MAX(size, least_size), false),
                      ir_convert(ir_integer_type(size, false), value));
}

static Value shifted(IrOperator direction, Value bits, Value distance) {
    const Value is_within = ir_binary(IR_LESS, ir_convert(ir_integer_type(4, false), distance),
                                      ir_integer(ir_integer_type(4, false), bits->type->size * 8));
    return ir_select(is_within, ir_binary(direction, bits, distance), like(bits, 0));
}

static Value left(Value bits, Value distance) {
    return shifted(IR_SHIFT_LEFT, bits, distance);
}

static Value right(Value bits, Value distance) {
    return shifted(IR_SHIFT_RIGHT, bits, distance);
}

static Value low_ones(Value model, Value length) {
    return ir_binary(IR_SUBTRACT, left(like(model, 1), length), like(model, 1));
}

static Value blended(Value chosen, Value others, Value mask) {
    return ir_binary(IR_BIT_OR, ir_binary(IR_BIT_AND, chosen, mask),
                     ir_binary(IR_BIT_AND, others, ir_unary(IR_COMPLEMENT, mask)));
}

/* The word that starts `distance` bits into `high`, when `low` follows it. */
static Value joined(Value high, Value low, Value distance, Value width) {
    return ir_binary(IR_BIT_OR, left(high, distance),
                     right(low, ir_binary(IR_SUBTRACT, width, distance)));
}

static Value rotated(Value bits, Value distance, Value width) {
    const Value mask = low_ones(bits, width);
    const Value field = ir_binary(IR_BIT_AND, bits, mask);
    const Value leftwards =
        ir_select(is_negative(distance), ir_binary(IR_ADD, distance, width), distance);
    return blended(joined(field, field, leftwards, width), bits, mask);
}

static Value counted(const char *name, Value bits) {
    const bool is_wide = bits->type->size == 8;
    return ir_apply(ir_intrinsic(is_wide ? arena_format("%sll", name) : name), ir_int32(),
                    IR_LIST(bits));
}

static Value ones_in(Value bits) {
    return bits->kind == IR_INTEGER ? count(__builtin_popcountll((uint64_t)bits->integer))
                                    : counted("popcount", bits);
}

static Value zeros_in(Value bits, int64_t width, bool are_leading) {
    const Value is_zero = ir_binary(IR_EQUAL, bits, like(bits, 0));
    const uint64_t known = bits->kind == IR_INTEGER ? (uint64_t)bits->integer : 0;
    if (known != 0)
        return count(are_leading ? __builtin_clzll(known) - (64 - width) : __builtin_ctzll(known));
    const Value padding = count(are_leading ? bits->type->size * 8 - width : 0);
    return ir_select(is_zero, count(width),
                     ir_binary(IR_SUBTRACT, counted(are_leading ? "clz" : "ctz", bits), padding));
}

static Value counting_formula(const FTerm *call, Value value) {
    const FFormula formula = call->intrinsic->formula;
    const Value bits = bits_of(value, 4);
    if (value->type->size > 8)
        f_refuse(call->position, "'%s' of an integer(16) is not supported in device code",
                 call->intrinsic->name);
    if (formula == F_FORMULA_LEADZ || formula == F_FORMULA_TRAILZ)
        return zeros_in(bits, value->type->size * 8, formula == F_FORMULA_LEADZ);
    return formula == F_FORMULA_POPCNT ? ones_in(bits)
                                       : ir_binary(IR_BIT_AND, ones_in(bits), count(1));
}

static Value compared(FOperator operation, Value first, Value second) {
    const int64_t size = MAX(4, MAX(first->type->size, second->type->size));
    return ir_binary(operation == F_LESS         ? IR_LESS
                     : operation == F_LESS_EQUAL ? IR_LESS_EQUAL
                     : operation == F_GREATER    ? IR_GREATER
                                                 : IR_GREATER_EQUAL,
                     bits_of(first, size), bits_of(second, size));
}

static Value mask_formula(const FTerm *call, Value length) {
    const Value none = ir_integer(ir_integer_type(MAX(call->type.kind, 4), false), 0);
    if (call->intrinsic->formula == F_FORMULA_MASKR)
        return low_ones(none, length);
    return left(ir_unary(IR_COMPLEMENT, none),
                ir_binary(IR_SUBTRACT, count((int64_t)call->type.kind * 8), length));
}

static Value bit_formula(const FTerm *call, IrExpressionList arguments) {
    const Value *values = arguments.items;
    const Value bits = bits_of(values[0], 4);
    const Value width = count(values[0]->type->size * 8);
    Value counts[3] = {width, width, width};
    for (size_t index = 0; index < MIN(arguments.count, 3); index++)
        counts[index] = values[index] == NULL ? width : ir_convert(ir_int32(), values[index]);
    const Value bit = ir_binary(IR_SHIFT_LEFT, like(bits, 1), counts[1]);
    switch (call->intrinsic->formula) {
    case F_FORMULA_BTEST:
        return ir_binary(IR_NOT_EQUAL, ir_binary(IR_BIT_AND, bits, bit), like(bits, 0));
    case F_FORMULA_IBSET:
        return ir_binary(IR_BIT_OR, bits, bit);
    case F_FORMULA_IBCLR:
        return ir_binary(IR_BIT_AND, bits, ir_unary(IR_COMPLEMENT, bit));
    case F_FORMULA_IBITS:
        return ir_binary(IR_BIT_AND, right(bits, counts[1]), low_ones(bits, counts[2]));
    case F_FORMULA_ISHFT:
        return ir_select(is_negative(counts[1]), right(bits, ir_unary(IR_NEGATE, counts[1])),
                         left(bits, counts[1]));
    case F_FORMULA_ISHFTC:
        return rotated(bits, counts[1], counts[2]);
    case F_FORMULA_SHIFTL:
        return left(bits, counts[1]);
    case F_FORMULA_SHIFTR:
        return right(bits, counts[1]);
    case F_FORMULA_DSHIFTL:
        return joined(bits, bits_of(values[1], 4), counts[2], width);
    case F_FORMULA_DSHIFTR:
        return joined(bits, bits_of(values[1], 4), ir_binary(IR_SUBTRACT, width, counts[2]), width);
    case F_FORMULA_MASKL:
    case F_FORMULA_MASKR:
        return mask_formula(call, counts[0]);
    case F_FORMULA_MERGE_BITS:
        return blended(bits, bits_of(values[1], 4), bits_of(values[2], 4));
    case F_FORMULA_COMPARE_BITS:
        return compared(call->intrinsic->operation, values[0], values[1]);
    default:
        return counting_formula(call, values[0]);
    }
}

const IrExpression *f_integer_formula(const FTerm *call, IrExpressionList arguments) {
    const FFormula formula = call->intrinsic->formula;
    if (LIST_AT(arguments, 0)->type == ir_bool())
        return ir_binary(formula == F_FORMULA_AND  ? IR_AND
                         : formula == F_FORMULA_OR ? IR_OR
                                                   : IR_NOT_EQUAL,
                         arguments.items[0], LIST_AT(arguments, 1));
    const Value value = signed_formula(formula, arguments);
    return ir_convert(call->type.category == F_LOGICAL ? ir_bool()
                                                       : ir_integer_type(call->type.kind, true),
                      value != NULL ? value : bit_formula(call, arguments));
}
