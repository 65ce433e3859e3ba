/* Arithmetic on scalar constants. Each result is rounded to its kind, as gfortran rounds it. */
#include "front/fortran/terms/constant.h"

#include <complex.h>
#include <glib.h>
#include <math.h>
#include <string.h>

FType f_plain_type(FCategory category, uint8_t kind) {
    return (FType){.category = category, .kind = kind};
}

FType f_character_type(int64_t length) {
    return (FType){.category = F_CHARACTER,
                   .kind = 1,
                   .length = length < 0 ? NULL : f_integer_term(8, length)};
}

const FTerm *f_whole_constant(FType type, int64_t value) {
    FTerm *term = f_new_term(F_TERM_CONSTANT, type, 0, NO_POSITION);
    term->integer = value;
    return term;
}

static long double rounded(uint8_t kind, long double value) {
    return kind == 4 ? (float)value : kind == 8 ? (double)value : value;
}

const FTerm *f_number_constant(FType type, long double real, long double imaginary) {
    FTerm *term = f_new_term(F_TERM_CONSTANT, type, 0, NO_POSITION);
    term->real = rounded(type.kind, real);
    term->imaginary = type.category == F_COMPLEX ? rounded(type.kind, imaginary) : 0;
    return term;
}

const FTerm *f_complex_constant(FType type, FComplex value) {
    return f_number_constant(type, creall(value), cimagl(value));
}

FComplex f_complex_of(const FTerm *constant) {
    return __builtin_complex(constant->real, constant->imaginary);
}

const FTerm *f_string_constant(const char *bytes, size_t length) {
    FTerm *term = f_new_term(F_TERM_CONSTANT, f_character_type((int64_t)length), 0, NO_POSITION);
    term->string = length == 0 ? "" : bytes;
    term->length = length;
    return term;
}

static int64_t wrapped(uint8_t kind, int64_t value) {
    return kind == 1   ? (int8_t)value
           : kind == 2 ? (int16_t)value
           : kind == 4 ? (int32_t)value
                       : value;
}

static void warn_of_overflow(FType type, Position position) {
    report_warning(position, "this constant overflows %s", f_type_text(type));
}

const FTerm *f_checked_integer(FType type, __int128_t value, Position position) {
    const int64_t kept = wrapped(type.kind, (int64_t)value);
    if (kept != value && type.kind > 8)
        return NULL;
    if (kept != value)
        warn_of_overflow(type, position);
    return f_whole_constant(type, kept);
}

static const FTerm *padded(const FTerm *value, int64_t length, Position position) {
    if (length > F_SPREAD_LIMIT)
        f_refuse(position, "a character constant may be at most %d long", F_SPREAD_LIMIT);
    const size_t size = (size_t)MAX(length, 0);
    char *bytes = arena_allocate(size + 1);
    memset(bytes, ' ', size);
    memcpy(bytes, value->string, MIN(size, value->length));
    return f_string_constant(bytes, size);
}

static const FTerm *from_bits(FType type, int64_t bits) {
    if (type.category == F_INTEGER)
        return type.kind > 8 && bits < 0 ? NULL : f_whole_constant(type, wrapped(type.kind, bits));
    const union {
        int32_t bits;
        float value;
    } narrow = {(int32_t)bits};
    const union {
        int64_t bits;
        double value;
    } wide = {bits};
    return type.kind > 8 ? NULL
                         : f_number_constant(type, type.kind == 4 ? narrow.value : wide.value, 0);
}

const FTerm *f_convert_scalar(FType type, const FTerm *value, Position position) {
    const FCategory source = value->type.category;
    const bool is_whole = source == F_INTEGER || source == F_LOGICAL;
    int64_t length = 0;
    if (source == F_TYPELESS)
        return from_bits(type, value->integer);
    switch (type.category) {
    case F_INTEGER:
        if (!is_whole && !(fabsl(value->real) < 0x1p126L))
            f_refuse(position, "this constant does not fit in an integer");
        return f_checked_integer(type, is_whole ? value->integer : (__int128_t)value->real,
                                 position);
    case F_LOGICAL:
        return f_whole_constant(type, value->integer != 0);
    case F_CHARACTER:
        return f_integer_value(type.length, &length) ? padded(value, length, position) : value;
    case F_REAL:
    case F_COMPLEX:
        return f_number_constant(type, is_whole ? (long double)value->integer : value->real,
                                 value->imaginary);
    default:
        return value;
    }
}

const FTerm *f_negate_scalar(const FTerm *value, Position position) {
    if (value->type.category == F_LOGICAL)
        return f_whole_constant(value->type, value->integer == 0);
    if (value->type.category == F_INTEGER)
        return f_checked_integer(value->type, -(__int128_t)value->integer, position);
    return f_number_constant(value->type, -value->real, -value->imaginary);
}

static const FTerm *integer_power(FType type, int64_t base, int64_t exponent, Position position) {
    if (base == 0 && exponent < 0)
        f_refuse(position, "division by zero");
    if (exponent == 0 || base == 1 || base == -1)
        return f_whole_constant(type, exponent % 2 == 0 ? 1 : base);
    if (base == 0 || exponent < 0)
        return f_whole_constant(type, 0);
    __int128_t power = 1;
    for (int64_t done = 0; done < exponent; done++) {
        if (!__builtin_mul_overflow(power, base, &power))
            continue;
        if (type.kind > 8)
            return NULL;
        f_refuse(position, "this power overflows %s", f_type_text(type));
    }
    return f_checked_integer(type, power, position);
}

static const FTerm *combine_integers(FOperator operation, FType type, __int128_t left,
                                     __int128_t right, Position position) {
    if (operation == F_POWER)
        return integer_power(type, (int64_t)left, (int64_t)right, position);
    if (operation == F_DIVIDE && right == 0)
        f_refuse(position, "division by zero");
    return f_checked_integer(type,
                             operation == F_ADD        ? left + right
                             : operation == F_SUBTRACT ? left - right
                             : operation == F_MULTIPLY ? left * right
                                                       : left / right,
                             position);
}

#define ARITHMETIC(operation, left, right)                                                         \
    ((operation) == F_ADD        ? (left) + (right)                                                \
     : (operation) == F_SUBTRACT ? (left) - (right)                                                \
     : (operation) == F_MULTIPLY ? (left) * (right)                                                \
                                 : (left) / (right))

/* A long double has too few digits for a second rounding, to double, to be harmless. */
static long double combine_reals(FOperator operation, const FTerm *left, const FTerm *right) {
    if (operation == F_POWER)
        return powl(left->real,
                    right->type.category == F_INTEGER ? (long double)right->integer : right->real);
    if (left->type.kind == 8)
        return ARITHMETIC(operation, (double)left->real, (double)right->real);
    return ARITHMETIC(operation, left->real, right->real);
}

static FComplex complex_power(FComplex base, const FTerm *exponent) {
    if (exponent->type.category != F_INTEGER)
        return cpowl(base, f_complex_of(exponent));
    FComplex power = 1;
    for (int64_t rest = exponent->integer; rest != 0; rest /= 2) {
        if (rest % 2 != 0)
            power *= base;
        base *= base;
    }
    return exponent->integer < 0 ? 1 / power : power;
}

/* The shorter is padded with blanks. */
static int text_order(const FTerm *left, const FTerm *right) {
    for (size_t index = 0; index < MAX(left->length, right->length); index++) {
        const int order = (index < left->length ? (uint8_t)left->string[index] : ' ') -
                          (index < right->length ? (uint8_t)right->string[index] : ' ');
        if (order != 0)
            return order;
    }
    return 0;
}

bool f_compare_scalars(FOperator operation, const FTerm *left, const FTerm *right) {
    const FCategory category = left->type.category;
    const bool is_real = category == F_REAL || category == F_COMPLEX;
    const long double first = category == F_CHARACTER ? (long double)text_order(left, right)
                              : is_real               ? left->real
                                                      : (long double)left->integer;
    const long double second = is_real ? right->real : (long double)right->integer;
    const bool is_equal = first == second && left->imaginary == right->imaginary;
    switch (operation) {
    case F_LESS:
        return first < second;
    case F_LESS_EQUAL:
        return first <= second;
    case F_GREATER:
        return first > second;
    case F_GREATER_EQUAL:
        return first >= second;
    default:
        return is_equal == (operation == F_EQUAL || operation == F_EQUIVALENT);
    }
}

static const FTerm *concatenation(const FTerm *left, const FTerm *right, Position position) {
    const FTerm *whole = padded(left, (int64_t)(left->length + right->length), position);
    char *bytes = arena_copy(whole->string, whole->length + 1);
    memcpy(bytes + left->length, right->string, right->length);
    return f_string_constant(bytes, whole->length);
}

const FTerm *f_combine_scalars(FOperator operation, FType type, const FTerm *left,
                               const FTerm *right, Position position) {
    switch (type.category) {
    case F_INTEGER:
        return combine_integers(operation, type, left->integer, right->integer, position);
    case F_REAL:
        return f_number_constant(type, combine_reals(operation, left, right), 0);
    case F_COMPLEX:
        if (operation == F_ADD || operation == F_SUBTRACT) {
            const FType part = f_plain_type(F_REAL, type.kind);
            return f_number_constant(type, combine_reals(operation, left, right),
                                     combine_reals(operation,
                                                   f_number_constant(part, left->imaginary, 0),
                                                   f_number_constant(part, right->imaginary, 0)));
        }
        return f_complex_constant(
            type, operation == F_POWER
                      ? complex_power(f_complex_of(left), right)
                      : ARITHMETIC(operation, f_complex_of(left), f_complex_of(right)));
    case F_CHARACTER:
        return concatenation(left, right, position);
    default:
        return f_whole_constant(type, operation == F_AND ? left->integer & right->integer
                                      : operation == F_OR
                                          ? left->integer | right->integer
                                          : f_compare_scalars(operation, left, right));
    }
}
