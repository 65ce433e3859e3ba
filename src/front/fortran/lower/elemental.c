/* Lowers the elemental intrinsics of numbers to pure expressions. Those of integers are in
 * terms/integer_formula.c, which folding shares. */
#include "front/fortran/lower/elemental.h"

#include "front/fortran/terms/constant.h"
#include "front/fortran/terms/integer_formula.h"
#include "ir/walk.h"

#include <math.h>

typedef const IrExpression *Value;

enum { REPEATED_NODES_LIMIT = 12 };

static bool count_node(const IrExpression *node, void *count) {
    const bool is_costly = node->kind == IR_INTRINSIC;
    *(size_t *)count += is_costly ? REPEATED_NODES_LIMIT + 1 : 1;
    return *(size_t *)count <= REPEATED_NODES_LIMIT && !ir_is_place(node);
}

const IrExpression *f_repeatable_value(FLowering *lowering, const IrExpression *value) {
    size_t count = 0;
    ir_visit_expression(value, count_node, &count);
    return count > REPEATED_NODES_LIMIT ? ir_save(lowering->block, "operand", value) : value;
}

static Value library(const char *name, IrExpressionList arguments) {
    return ir_apply(ir_intrinsic(name), LIST_AT(arguments, 0)->type, arguments);
}

static Value test(const char *name, Value value) {
    return ir_convert(ir_bool(), ir_apply(ir_intrinsic(name), ir_int32(), IR_LIST(value)));
}

static Value like(Value model, long double value) {
    return ir_real(model->type, value);
}

static Value integer(int64_t value) {
    return ir_integer(ir_int32(), value);
}

static Value is_zero(Value value) {
    return ir_binary(IR_EQUAL, value, like(value, 0));
}

static Value floored_remainder(FLowering *lowering, Value value, Value divisor) {
    const Value rest = f_repeatable_value(lowering, library("fmod", IR_LIST(value, divisor)));
    const Value zero = like(value, 0);
    const Value is_astray =
        ir_binary(IR_NOT_EQUAL, ir_binary(IR_LESS, rest, zero), ir_binary(IR_LESS, divisor, zero));
    return ir_select(is_zero(rest), library("copysign", IR_LIST(zero, divisor)),
                     ir_select(is_astray, ir_binary(IR_ADD, rest, divisor), rest));
}

/* Any power past the range of a 32-bit integer gives the same result. */
static Value scaled(Value value, Value power) {
    if (power->type->size > 4)
        power =
            ir_binary(IR_MAXIMUM, ir_binary(IR_MINIMUM, power, ir_integer(power->type, INT32_MAX)),
                      ir_integer(power->type, INT32_MIN));
    return library("scalbn", IR_LIST(value, ir_convert(ir_int32(), power)));
}

/* Of a finite number. */
static Value exponent_of(Value value) {
    const Value logarithm = ir_apply(ir_intrinsic("ilogb"), ir_int32(), IR_LIST(value));
    return ir_select(is_zero(value), integer(0), ir_binary(IR_ADD, logarithm, integer(1)));
}

static Value finite_model_value(const FTerm *call, Value value, Value power) {
    const FRealModel *model = f_real_model(call->type.kind);
    const Value fraction = scaled(value, ir_unary(IR_NEGATE, exponent_of(value)));
    const Value tiny = like(value, ldexpl(1, model->least_exponent - 1));
    const Value last_digit = ir_binary(IR_SUBTRACT, exponent_of(value), integer(model->digits));
    switch (call->intrinsic->formula) {
    case F_FORMULA_FRACTION:
        return fraction;
    case F_FORMULA_RRSPACING:
        return scaled(library("fabs", IR_LIST(fraction)), integer(model->digits));
    case F_FORMULA_SET_EXPONENT:
        return scaled(fraction, power);
    default:
        return ir_select(is_zero(value), tiny,
                         ir_binary(IR_MAXIMUM, scaled(like(value, 1), last_digit), tiny));
    }
}

static Value model_value(const FTerm *call, Value value, Value power) {
    if (call->intrinsic->formula == F_FORMULA_EXPONENT)
        return ir_select(test("isfinite", value), exponent_of(value), integer(INT32_MAX));
    return ir_select(test("isfinite", value), finite_model_value(call, value, power),
                     like(value, NAN));
}

/* ieee_value, with gfortran's numbers for the classes and its choice of values. */
static Value value_of_class(const FTerm *call, const IrType *type) {
    const long double subnormal = ldexpl(1, f_real_model(call->type.kind)->least_exponent - 2);
    const long double values[] = {0,    NAN, NAN,       -INFINITY, -42,     -subnormal,
                                  -0.0, 0,   subnormal, 42,        INFINITY};
    const FTerm *class = f_constant_value(LIST_AT(call->operands, 1));
    int64_t number = 0;
    if (class == NULL || class->kind != F_TERM_STRUCTURE ||
        !f_integer_value(LIST_AT(class->operands, 0), &number) ||
        (uint64_t)number >= COUNT_OF(values))
        f_refuse(call->position, "in device code, the class of 'ieee_value' must be a constant");
    return ir_real(type, values[number]);
}

static Value library_value(const FIntrinsic *intrinsic, Value first, Value second) {
    if (first->type->kind == IR_TYPE_COMPLEX)
        return library(arena_format("c%s", intrinsic->library), IR_LIST(first));
    return library(intrinsic->library,
                   intrinsic->of_two_reals != NULL ? IR_LIST(first, second) : IR_LIST(first));
}

static Value extreme(IrOperator operation, IrExpressionList arguments) {
    Value result = LIST_AT(arguments, 0);
    for (size_t index = 1; index < arguments.count; index++)
        result = ir_binary(operation, result, arguments.items[index]);
    return result;
}

static Value logical_value(FFormula formula, Value first, Value second) {
    switch (formula) {
    case F_FORMULA_ON_DEVICE:
        return test("acc_on_device", ir_convert(ir_int32(), first));
    case F_FORMULA_IS_NAN:
        return test("isnan", first);
    case F_FORMULA_IS_FINITE:
        return test("isfinite", first);
    case F_FORMULA_IS_NEGATIVE:
        return ir_binary(IR_AND, test("signbit", first), ir_unary(IR_NOT, test("isnan", first)));
    case F_FORMULA_IS_NORMAL:
        return ir_binary(IR_OR, test("isnormal", first), is_zero(first));
    default:
        return ir_binary(IR_OR, test("isnan", first), test("isnan", second));
    }
}

static Value real_value(FLowering *lowering, const FTerm *call, const IrType *type,
                        IrExpressionList arguments) {
    const Value first = LIST_AT(arguments, 0);
    const Value second = arguments.count > 1 ? arguments.items[1] : first;
    switch (call->intrinsic->formula) {
    case F_FORMULA_LIBRARY:
        return library_value(call->intrinsic, first, second);
    case F_FORMULA_ABS:
        return ir_apply(ir_intrinsic(first->type == type ? "fabs" : "cabs"), type, IR_LIST(first));
    case F_FORMULA_SIGN:
        return library("copysign", IR_LIST(first, ir_convert(type, second)));
    case F_FORMULA_DIM:
        return library("fdim", arguments);
    case F_FORMULA_MOD:
        return library("fmod", arguments);
    case F_FORMULA_MODULO:
        return floored_remainder(lowering, first, second);
    case F_FORMULA_MIN:
        return extreme(IR_MINIMUM, arguments);
    case F_FORMULA_MAX:
        return extreme(IR_MAXIMUM, arguments);
    case F_FORMULA_CMPLX:
        return ir_binary(IR_MAKE_COMPLEX, ir_convert(type->element, first),
                         ir_convert(type->element, second));
    case F_FORMULA_AIMAG:
        return ir_part(first, true);
    case F_FORMULA_CONJG:
        return library("conj", arguments);
    case F_FORMULA_DPROD:
        return ir_binary(IR_MULTIPLY, ir_convert(type, first), ir_convert(type, second));
    case F_FORMULA_BESSEL:
        return ir_apply(ir_intrinsic(call->intrinsic->library), type,
                        IR_LIST(ir_convert(ir_int32(), first), second));
    case F_FORMULA_OF_CLASS:
        return value_of_class(call, type);
    case F_FORMULA_SCALE:
        return scaled(first, second);
    case F_FORMULA_NEAREST:
        return library(
            "nextafter",
            IR_LIST(first, ir_convert(type, library("copysign",
                                                    IR_LIST(like(second, INFINITY), second)))));
    case F_FORMULA_EXPONENT:
    case F_FORMULA_FRACTION:
    case F_FORMULA_SPACING:
    case F_FORMULA_RRSPACING:
    case F_FORMULA_SET_EXPONENT:
        return model_value(call, first, second);
    default:
        f_refuse(call->position, "this use of '%s' is not supported in device code",
                 call->intrinsic->name);
    }
}

/* Whether the formula mentions each argument once. The operands of a reduction must stay whole. */
static bool uses_arguments_once(FFormula formula) {
    return formula == F_FORMULA_LIBRARY || formula == F_FORMULA_ABS || formula == F_FORMULA_MOD ||
           (formula >= F_FORMULA_MIN && formula <= F_FORMULA_IBCLR) ||
           (formula >= F_FORMULA_CMPLX && formula <= F_FORMULA_BESSEL);
}

/* What leaves the result as it would be without an optional argument; null for a required one. */
static Value neutral_argument(const FTerm *call, IrExpressionList arguments, size_t index) {
    const FFormula formula = call->intrinsic->formula;
    const IrType *type = arguments.items[index]->type;
    if ((formula == F_FORMULA_MIN || formula == F_FORMULA_MAX) && index >= 2)
        return arguments.items[0];
    if (formula == F_FORMULA_ISHFTC && index == 2)
        return ir_constant(type, arguments.items[0]->type->size * 8);
    return formula == F_FORMULA_CMPLX && index == 1 ? ir_constant(type, 0) : NULL;
}

/* An optional dummy that is passed on may be absent when the program runs. */
static Value guarded_argument(FLowering *lowering, const FTerm *call, IrExpressionList arguments,
                              size_t index) {
    const FTerm *term = LIST_AT(call->operands, index);
    const Value neutral = neutral_argument(call, arguments, index);
    if (term->kind == F_TERM_CONVERT)
        term = LIST_AT(term->operands, 0);
    if (neutral == NULL || term->kind != F_TERM_SYMBOL ||
        (term->symbol->attributes & F_OPTIONAL) == 0)
        return arguments.items[index];
    const Value is_present = f_storage(lowering, term->symbol, term->position)->is_present;
    return is_present == NULL ? arguments.items[index]
                              : ir_select(is_present, arguments.items[index], neutral);
}

const IrExpression *f_elemental_value(FLowering *lowering, const FTerm *call,
                                      IrExpressionList arguments) {
    const FFormula formula = call->intrinsic->formula;
    IrExpressionList values = {0};
    for (size_t index = 0; index < arguments.count; index++) {
        const Value value = arguments.items[index] == NULL
                                ? NULL
                                : guarded_argument(lowering, call, arguments, index);
        LIST_APPEND(&values, value == NULL || uses_arguments_once(formula)
                                 ? value
                                 : f_repeatable_value(lowering, value));
    }
    if (f_has_integer_formula(call))
        return f_integer_formula(call, values);
    if (call->type.category == F_LOGICAL)
        return logical_value(formula, LIST_AT(values, 0), LIST_AT(values, values.count - 1));
    const IrType *type = f_ir_type(call->type, call->position);
    return ir_convert(type, real_value(lowering, call, type, values));
}
