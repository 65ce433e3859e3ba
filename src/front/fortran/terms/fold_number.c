/* Folds the elemental intrinsics of numbers. Functions are computed in long double, and rounded. */
#include "front/fortran/terms/constant.h"
#include "front/fortran/terms/integer_formula.h"

#include <complex.h>
#include <glib.h>
#include <math.h>
#include <string.h>

static const long double degree = M_PIl / 180;

/* Whole quarter turns are taken off exactly, so that they give exact results. */
static long double turned_sine(long double degrees, int64_t quarters) {
    const long double within = fmodl(degrees, 360);
    const long double whole = rintl(within / 90);
    const long double angle = (within - 90 * whole) * degree;
    const int64_t turn = isnan(whole) ? 0 : (int64_t)whole + quarters + 4;
    const long double size = turn % 2 == 0 ? sinl(angle) : cosl(angle);
    return turn % 4 < 2 ? size : 0 - size;
}

long double f_sind(long double degrees) {
    return turned_sine(degrees, 0);
}

long double f_cosd(long double degrees) {
    return turned_sine(degrees, 1);
}

long double f_tand(long double degrees) {
    return f_sind(degrees) / f_cosd(degrees);
}

long double f_cotand(long double degrees) {
    return f_cosd(degrees) / f_sind(degrees);
}

long double f_cotan(long double angle) {
    return 1 / tanl(angle);
}

long double f_asind(long double value) {
    return asinl(value) / degree;
}

long double f_acosd(long double value) {
    return acosl(value) / degree;
}

long double f_atand(long double value) {
    return atanl(value) / degree;
}

long double f_atan2d(long double y, long double x) {
    return atan2l(y, x) / degree;
}

long double f_erfc_scaled(long double value) {
    if (value < 25)
        return expl(value * value) * erfcl(value);
    long double series = 1;
    for (int odd = 23; odd > 0; odd -= 2)
        series = 1 - series * odd / (2 * value * value);
    return series / (value * sqrtl(M_PIl));
}

static const FTerm *fold_integers(const FTerm *call) {
    const FFormula formula = call->intrinsic->formula;
    if ((formula == F_FORMULA_MOD || formula == F_FORMULA_MODULO) &&
        LIST_AT(call->operands, 1)->integer == 0)
        f_refuse(call->position, "division by zero");
    IrExpressionList values = {0};
    FOR_EACH (each, call->operands) {
        const FTerm *operand = *each;
        LIST_APPEND(&values,
                    operand == NULL ? NULL
                    : operand->type.category == F_LOGICAL
                        ? ir_boolean(operand->integer != 0)
                        : ir_integer(ir_integer_type(operand->type.kind, true), operand->integer));
    }
    const IrExpression *value = f_integer_formula(call, values);
    return value->kind == IR_INTEGER ? f_whole_constant(call->type, value->integer) : NULL;
}

static const FTerm *fold_extreme(const FTerm *call) {
    const FTerm *best = LIST_AT(call->operands, 0);
    FOR_EACH (operand, call->operands) {
        if (isnan(best->real) || f_compare_scalars(call->intrinsic->operation, *operand, best))
            best = *operand;
    }
    return f_convert_scalar(call->type, best, call->position);
}

static const FTerm *fold_library(const FTerm *call) {
    const FIntrinsic *intrinsic = call->intrinsic;
    const FTerm *first = LIST_AT(call->operands, 0);
    if (first->type.category == F_COMPLEX)
        return f_complex_constant(call->type, intrinsic->of_complex(f_complex_of(first)));
    const long double value =
        intrinsic->of_real == NULL
            ? intrinsic->of_two_reals(first->real, LIST_AT(call->operands, 1)->real)
        : intrinsic->of_real == sqrtl && first->type.kind == 8 ? sqrt((double)first->real)
                                                               : intrinsic->of_real(first->real);
    return f_convert_scalar(call->type, f_number_constant(f_plain_type(F_REAL, 16), value, 0),
                            call->position);
}

static long double neighbour(uint8_t kind, long double value, long double direction) {
    const float limit = signbit(direction) ? -INFINITY : INFINITY;
    return kind == 4   ? nextafterf((float)value, limit)
           : kind == 8 ? nextafter((double)value, limit)
                       : nextafterl(value, limit);
}

static long double model_value(FFormula formula, const FTerm *number, int power) {
    const FRealModel *model = f_real_model(number->type.kind);
    int exponent = 0;
    const long double fraction = frexpl(number->real, &exponent);
    if (!isfinite(number->real))
        return formula == F_FORMULA_EXPONENT ? (long double)INT32_MAX : NAN;
    switch (formula) {
    case F_FORMULA_EXPONENT:
        return exponent;
    case F_FORMULA_FRACTION:
        return fraction;
    case F_FORMULA_RRSPACING:
        return ldexpl(fabsl(fraction), model->digits);
    case F_FORMULA_SET_EXPONENT:
        return ldexpl(fraction, power);
    default:
        return ldexpl(1, fraction == 0 ? model->least_exponent - 1
                                       : MAX(exponent - model->digits, model->least_exponent - 1));
    }
}

static long double floored_remainder(long double value, long double divisor) {
    const long double rest = fmodl(value, divisor);
    return rest == 0 ? copysignl(0, divisor) : (rest < 0) != (divisor < 0) ? rest + divisor : rest;
}

/* A logical result is 0 or 1. */
static long double real_value(const FTerm *call, const FTerm *first, const FTerm *second) {
    const long double x = first->real;
    const long double y = second->real;
    const int power = (int)CLAMP(second->integer, -65536, 65536);
    switch (call->intrinsic->formula) {
    case F_FORMULA_ABS:
        return hypotl(x, first->imaginary);
    case F_FORMULA_AIMAG:
        return first->imaginary;
    case F_FORMULA_SIGN:
        return copysignl(x, y);
    case F_FORMULA_DIM:
        return x <= y
                   ? 0
                   : f_combine_scalars(F_SUBTRACT, call->type, first, second, call->position)->real;
    case F_FORMULA_MOD:
        return fmodl(x, y);
    case F_FORMULA_MODULO:
        return floored_remainder(x, y);
    case F_FORMULA_DPROD:
        return x * y;
    case F_FORMULA_BESSEL:
        return (strcmp(call->intrinsic->library, "jn") == 0 ? jnl : ynl)((int)first->integer, y);
    case F_FORMULA_SCALE:
        return ldexpl(x, power);
    case F_FORMULA_NEAREST:
        return neighbour(first->type.kind, x, y);
    case F_FORMULA_IS_NAN:
    case F_FORMULA_UNORDERED:
        return isnan(x) || isnan(y);
    case F_FORMULA_IS_FINITE:
        return isfinite(x) != 0;
    case F_FORMULA_IS_NEGATIVE:
        return signbit(x) && !isnan(x);
    case F_FORMULA_IS_NORMAL:
        return x == 0 ||
               (isfinite(x) && ilogbl(x) >= f_real_model(first->type.kind)->least_exponent - 1);
    default:
        return model_value(call->intrinsic->formula, first, power);
    }
}

const FTerm *f_fold_number(const FTerm *call) {
    if (f_has_integer_formula(call))
        return fold_integers(call);
    const FTerm *first = LIST_AT(call->operands, 0);
    const FTerm *second = call->operands.count > 1 ? call->operands.items[1] : first;
    switch (call->intrinsic->formula) {
    case F_FORMULA_LIBRARY:
        return fold_library(call);
    case F_FORMULA_MIN:
    case F_FORMULA_MAX:
        return fold_extreme(call);
    case F_FORMULA_CONJG:
        return f_number_constant(call->type, first->real, -first->imaginary);
    case F_FORMULA_CMPLX:
        return f_number_constant(call->type,
                                 f_convert_scalar(call->type, first, call->position)->real,
                                 f_convert_scalar(call->type, second, call->position)->real);
    default:
        break;
    }
    const long double value = real_value(call, first, second);
    return call->type.category == F_REAL ? f_number_constant(call->type, value, 0)
                                         : f_whole_constant(call->type, (int64_t)value);
}

const FTerm *f_fold_merge(const FTerm *call) {
    return LIST_AT(call->operands, LIST_AT(call->operands, 2)->integer == 0);
}
