/* Expressions, each with a bound on its magnitude, and conditions. */
#include "generator.h"

#include <inttypes.h>

enum { FACTOR_BOUND = 2000 }; /* whose square is exact in every type */

static bool is_real(Type type) {
    return type == REAL32 || type == REAL64;
}

/* Twice this is still exact. */
int64_t exact_bound(Type type) {
    return type == REAL32 ? 2L * LARGE : type == INT32 ? 1 << 29 : INT64_C(1) << 45;
}

Value constant(Type type, int64_t number) {
    static const char *const suffixes[TYPE_COUNT][2] = {
        {"", ""}, {"L", "_8"}, {".0f", ".0"}, {".0", ".0d0"}};
    const char *text = arena_format("%" PRId64 "%s", number, suffixes[type][generator.is_fortran]);
    return (Value){number < 0 ? arena_format("(%s)", text) : text, type, ABS(number)};
}

static const char *function_name(const char *name, Type type) {
    if (generator.is_fortran)
        return name;
    return is_real(type) ? arena_format("f%s%s", name, type == REAL32 ? "f" : "")
                         : arena_format("l%s", name);
}

Value fitted(Value value, int64_t bound) {
    if (value.bound <= bound)
        return value;
    const char *modulus = constant(value.type, bound < 3 ? bound + 1 : (bound - 1) | 1).text;
    return (Value){
        generator.is_fortran || is_real(value.type)
            ? arena_format("%s(%s, %s)", function_name("mod", value.type), value.text, modulus)
            : arena_format("(%s %% %s)", value.text, modulus),
        value.type, bound};
}

Value converted(Value value, Type type) {
    if (value.type == type)
        return value;
    value = fitted(value, exact_bound(type));
    return (Value){generator.is_fortran
                       ? arena_format("%s(%s, %d)", is_real(type) ? "real" : "int", value.text,
                                      type == INT32 || type == REAL32 ? 4 : 8)
                       : arena_format("(%s)%s", type_name(type), value.text),
                   type, value.bound};
}

Value sum_of(Value left, const char *sign, Value right) {
    right = converted(right, left.type);
    if (left.bound + right.bound > exact_bound(left.type)) {
        left = fitted(left, exact_bound(left.type) / 2);
        right = fitted(right, exact_bound(left.type) / 2);
    }
    return (Value){arena_format("(%s %s %s)", left.text, sign, right.text), left.type,
                   left.bound + right.bound};
}

Value product_of(Value left, Value right) {
    right = converted(right, left.type);
    if (left.bound > exact_bound(left.type) / MAX(right.bound, 1)) {
        left = fitted(left, FACTOR_BOUND);
        right = fitted(right, FACTOR_BOUND);
    }
    return (Value){arena_format("(%s * %s)", left.text, right.text), left.type,
                   left.bound * right.bound};
}

Value extreme_of(const char *name, Value left, Value right) {
    right = converted(right, left.type);
    const char *function = generator.is_fortran || is_real(left.type)
                               ? function_name(name, left.type)
                               : g_intern_string(g_str_equal(name, "max") ? "MAX" : "MIN");
    return (Value){arena_format("%s(%s, %s)", function, left.text, right.text), left.type,
                   MAX(left.bound, right.bound)};
}

static Value magnitude_of(Value value) {
    value.text = arena_format(
        "%s(%s)", value.type == INT32 ? "abs" : function_name("abs", value.type), value.text);
    return value;
}

Subscript bin_of(Value value, Size size) {
    const char *whole = magnitude_of(converted(value, INT32)).text;
    return (Subscript){generator.is_fortran ? arena_format("mod(%s, %s)", whole, size_text(size))
                                            : arena_format("%s %% %s", whole, size_text(size)),
                       0, true};
}

static Value any_index(void) {
    if (generator.depth == 0)
        return (Value){"key", INT32, TRIAL_LIMIT};
    const Loop *loop = &generator.loops[below(generator.depth)];
    return (Value){loop->number, INT32, generator.largest[loop->size] + 1};
}

static bool any_scalar(Value *value) {
    for (size_t index = generator.scalars.count; index-- > 0;) {
        const Scalar *scalar = generator.scalars.items[index];
        if (!scalar->is_hidden && chance(60)) {
            *value = scalar->value;
            return true;
        }
    }
    return false;
}

static Value any_leaf(Type type) {
    Value value = {0};
    if ((chance(35) && any_scalar(&value)) || (chance(80) && any_read(&value)))
        return converted(value, type);
    return chance(60) ? converted(any_index(), type) : constant(type, between(-4, 9));
}

static Value selection_of(Value left, Value right) {
    const char *condition = index_condition();
    return (Value){generator.is_fortran
                       ? arena_format("merge(%s, %s, %s)", left.text, right.text, condition)
                       : arena_format("(%s ? %s : %s)", condition, left.text, right.text),
                   left.type, MAX(left.bound, right.bound)};
}

/* `blend` is a routine of the preamble. */
static Value blend_of(Value left, Value right) {
    const Value first = converted(fitted(left, MEDIUM), INT32);
    const Value second = converted(fitted(right, MEDIUM), INT32);
    return converted(
        (Value){arena_format("blend(%s, %s)", first.text, second.text), INT32, 4L * MEDIUM},
        left.type);
}

Value any_value(Type type, int depth) {
    if (depth == 0 || chance(15))
        return any_leaf(type);
    const Value left = any_value(type, depth - 1);
    const Value right = any_value(type, below(depth));
    switch (WEIGHTED(40, 20, 20, 8, 4, 5, 3)) {
    case 0:
        return sum_of(left, "+", right);
    case 1:
        return sum_of(left, "-", right);
    case 2:
        return product_of(left, right);
    case 3:
        return extreme_of(chance(50) ? "max" : "min", left, right);
    case 4:
        return sum_of(magnitude_of(left), "-", right);
    case 5:
        return selection_of(left, right);
    default:
        return blend_of(left, right);
    }
}

static const char *comparison(Value left, Value right) {
    const char *const signs[] = {"<", "<=", ">", ">=", either("!=", "/="), "=="};
    return arena_format("%s %s %s", left.text, signs[WEIGHTED(4, 4, 4, 4, 4, 1)], right.text);
}

const char *index_condition(void) {
    const Value index = any_index();
    switch (WEIGHTED(3, 3, 3, 1)) {
    case 0:
        return comparison(index, any_index());
    case 1:
        return comparison(fitted(index, 3), constant(INT32, 1));
    case 2:
        return comparison(index, constant(INT32, ONE_OF(1, 2, 5, 16, 31, 32, 64)));
    default:
        return comparison((Value){"key", INT32, TRIAL_LIMIT}, constant(INT32, 1));
    }
}

const char *any_condition(void) {
    if (chance(40))
        return index_condition();
    const Type type = any_type();
    const Value value = any_value(type, below(2));
    const char *text = comparison(value, constant(type, between(-3, 3)));
    if (chance(80))
        return text;
    const char *joint = chance(50) ? either("&&", ".and.") : either("||", ".or.");
    return arena_format("%s %s %s", index_condition(), joint, text);
}
