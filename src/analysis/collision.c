/* The dependence test for two accesses to one object.
 *
 * They meet where the difference D of their subscripts, taken in two iterations, is zero. isl
 * decides that if D is affine. A linearized subscript makes it a polynomial, such as
 * n * (i - i') + (j - j'). Dividing by a stride E gives D = E * Q + R, so that D = 0 needs
 * R = -q * E and Q = q for some integer q. For each of q = -1, 0 and 1 the first equation is
 * affine, and the second is the same problem with one stride less. Any other q needs |R| >= 2 *
 * |E|, which counts as a collision. Allowing q = -1 and 1 makes it irrelevant whether a subscript
 * such as i * n + n - 1 is read as (i, n - 1) or (i + 1, -1). Strides that do not divide each
 * other, such as n and a variable that holds n * m, are made to: the larger is a ratio times the
 * smaller, unless a remainder is left, which again counts as a collision.
 *
 * Projecting the iterations away leaves the fixed values for which the accesses may meet, and the
 * complement of that set is the run-time test. */
#include "analysis/collision.h"

#include "analysis/range.h"
#include "analysis/space.h"
#include "ir/walk.h"

enum { MOST_STRIDES = 4, MOST_UNRELATED_STRIDES = 3, MOST_GUARD_PIECES = 16 };

/* A test is of use only if it can hold with iterations this far apart in the focus, and in each
 * loop inside it. */
enum { USEFUL_SPAN = 1000, USEFUL_INNER_SPAN = 2 };

static isl_set *where_zero(isl_set *set, Polynomial difference, int depth);

static isl_set *where_far(isl_set *set, Polynomial remainder, Polynomial stride) {
    const Polynomial twice = polynomial_scale(stride, 2);
    set = where(set, remainder, IR_GREATER_EQUAL, twice);
    return where(set, remainder, IR_GREATER_EQUAL, polynomial_scale(twice, -1));
}

static isl_set *where_zero_by(isl_set *set, Polynomial difference, Polynomial stride, int depth) {
    Polynomial remainder;
    const Polynomial quotient = polynomial_divide(difference, stride, &remainder);
    isl_set *result =
        isl_set_union(where_far(isl_set_copy(set), remainder, stride),
                      where_far(isl_set_copy(set), polynomial_scale(remainder, -1), stride));
    for (int64_t carry = -1; carry <= 1; carry++) {
        isl_set *part =
            where(isl_set_copy(set), remainder, IR_EQUAL, polynomial_scale(stride, -carry));
        if (!is_surely_empty(part)) {
            part = where_zero(part, polynomial_subtract(quotient, polynomial_constant(carry)),
                              depth + 1);
        }
        result = isl_set_union(result, part);
    }
    isl_set_free(set);
    return isl_set_coalesce(result);
}

static bool divides(Polynomial divisor, Polynomial dividend) {
    Polynomial remainder;
    polynomial_divide(dividend, divisor, &remainder);
    return remainder.count == 0;
}

/* The axes whose strides are not constant, and are the same in both iterations. */
static AxisList strided_axes(Polynomial difference) {
    Polynomial rest;
    const AxisList axes = split_into_axes(difference, &rest);
    AxisList strided = {0};
    FOR_EACH (axis, axes) {
        if (axis->stride.items[0].factors.count > 0 &&
            variance_of(polynomial_expression(axis->stride)) != VARIANCE_VARYING) {
            LIST_APPEND(&strided, *axis);
        }
    }
    return strided;
}

/* The stride times the factor that all steps share, as in 3 * n * i + 3 * j + k. */
static Polynomial widest_stride(Polynomial stride, AxisList axes) {
    Polynomial contents = {0};
    FOR_EACH (axis, axes) {
        LIST_APPEND(&contents, (Term){.coefficient = polynomial_content(axis->steps)});
    }
    return polynomial_scale(stride, polynomial_content(contents));
}

/* Takes `stride` for the smallest, and each stride that it does not divide for a multiple of it. */
static isl_set *where_zero_over(isl_set *set, Polynomial difference, Polynomial stride,
                                AxisList axes, int depth) {
    const IrExpression *divisor = polynomial_expression(stride);
    isl_set *uneven = isl_set_empty(isl_set_get_space(set));
    FOR_EACH (axis, axes) {
        if (divides(stride, axis->stride)) {
            continue;
        }
        const IrExpression *dividend = polynomial_expression(axis->stride);
        const IrExpression *ratio = ir_binary(IR_DIVIDE, dividend, divisor);
        const IrExpression *leftover =
            ir_binary(IR_NOT_EQUAL, dividend, ir_binary(IR_MULTIPLY, ratio, divisor));
        uneven = isl_set_union(uneven, where(isl_set_copy(set), polynomial_atom(leftover),
                                             IR_GREATER, (Polynomial){0}));
        Polynomial rest;
        const Polynomial count = polynomial_divide(difference, axis->stride, &rest);
        difference = polynomial_add(
            rest, polynomial_multiply(count, polynomial_multiply(polynomial_atom(ratio), stride)));
    }
    return isl_set_union(uneven,
                         where_zero_by(set, difference, widest_stride(stride, axes), depth));
}

static isl_set *where_zero(isl_set *set, Polynomial difference, int depth) {
    const AxisList axes = strided_axes(difference);
    FOR_EACH (axis, axes) {
        bool divides_all = depth < MOST_STRIDES;
        FOR_EACH (other, axes) {
            divides_all &= divides(axis->stride, other->stride);
        }
        if (divides_all) {
            return where_zero_by(set, difference, widest_stride(axis->stride, axes), depth);
        }
    }
    if (axes.count == 0 || axes.count > MOST_UNRELATED_STRIDES || depth >= MOST_STRIDES) {
        return where(set, difference, IR_EQUAL, (Polynomial){0});
    }
    /* Each choice of the smallest stride gives a superset, so their intersection is one too. */
    isl_set *colliding = NULL;
    FOR_EACH (axis, axes) {
        isl_set *part = isl_set_coalesce(
            fixed_part(where_zero_over(isl_set_copy(set), difference, axis->stride, axes, depth)));
        colliding =
            axis == axes.items ? part : isl_set_coalesce(isl_set_intersect(colliding, part));
    }
    return isl_set_intersect(set, colliding);
}

static Polynomial distance_of(const IrVariable *counter) {
    const IrExpression *value = ir_use((IrVariable *)counter);
    return polynomial_subtract(polynomial_atom(twin_of(value)), polynomial_atom(value));
}

/* Narrows `large` to the fixed values for which the counter spans so much, if there are any. */
static isl_set *spanning(isl_set *large, isl_set *pairs, const IrVariable *counter, int64_t span) {
    isl_set *apart = where(isl_set_copy(pairs), distance_of(counter), IR_GREATER_EQUAL,
                           polynomial_constant(span));
    isl_set *narrower = isl_set_intersect(isl_set_copy(large), fixed_part(apart));
    const bool is_possible = !is_surely_empty(narrower);
    isl_set_free(is_possible ? large : narrower);
    return is_possible ? narrower : large;
}

/* Narrows `large` to the fixed values for which the loops round an access run many times. */
static isl_set *with_long_loops(isl_set *large, const Trace *trace, const Context *context) {
    Domain pairs = context_domain(context, false);
    intersect_domains(&pairs, context_domain(context, true));
    large = isl_set_intersect(large, fixed_part(isl_set_copy(pairs.set)));
    large = spanning(large, pairs.set, trace->counter, USEFUL_SPAN);
    large = spanning(large, pairs.set, trace->counter, 1);
    for (; context != NULL && context != trace->focus_context; context = context->outer) {
        if (context->counter != NULL) {
            large = spanning(large, pairs.set, context->counter, USEFUL_INNER_SPAN);
        }
    }
    isl_set_free(pairs.set);
    return large;
}

static const IrExpression *test_against(const Trace *trace, const Collision *collision,
                                        isl_set *colliding) {
    isl_set *large = isl_set_universe(isl_set_get_space(colliding));
    large = with_long_loops(large, trace, collision->first);
    large = with_long_loops(large, trace, collision->second);
    const bool is_of_use = isl_set_is_subset(large, colliding) == isl_bool_false &&
                           isl_set_n_basic_set(colliding) <= MOST_GUARD_PIECES;
    isl_set_free(large);
    if (!is_of_use) {
        isl_set_free(colliding);
        return NULL;
    }
    isl_set *running = fixed_part(context_domain(trace->focus_context, false).set);
    const IrExpression *collides = set_expression(colliding, running);
    isl_set_free(running);
    return collides == NULL ? NULL : ir_unary(IR_NOT, collides);
}

static const IrExpression *decide(const Trace *trace, const Collision *collision) {
    Domain pairs = context_domain(collision->first, false);
    intersect_domains(&pairs, context_domain(collision->second, true));
    FOR_EACH (difference, collision->differences) {
        Polynomial rest;
        const AxisList axes = split_into_axes(*difference, &rest);
        FOR_EACH (axis, axes) {
            define_atoms(&pairs, axis->steps);
        }
    }
    isl_set *set = pairs.set;
    if (!collision->counts_same_iteration) {
        set = where(set, distance_of(trace->counter), IR_NOT_EQUAL, (Polynomial){0});
    }
    FOR_EACH (difference, collision->differences) {
        set = where_zero(set, *difference, 0);
    }
    if (is_surely_empty(set)) {
        isl_set_free(set);
        return ir_boolean(true);
    }
    set = isl_set_coalesce(isl_set_remove_unknown_divs(isl_set_compute_divs(fixed_part(set))));
    return set == NULL ? NULL : test_against(trace, collision, set);
}

static bool are_apart(const IrField *left, const IrField *right) {
    return left->bit_width == 0 && right->bit_width == 0 && left->type->size > 0 &&
           right->type->size > 0 &&
           (left->offset + left->type->size <= right->offset ||
            right->offset + right->type->size <= left->offset);
}

/* Returns false if the subscripts are never equal. */
static bool add_difference(Collision *collision, const IrExpression *left,
                           const IrExpression *right) {
    WrapList wraps = {0};
    const Polynomial difference = polynomial_subtract(subscript_polynomial(left, &wraps),
                                                      subscript_polynomial(twin_of(right), &wraps));
    int64_t constant = 0;
    if (polynomial_is_constant(difference, &constant)) {
        return constant == 0;
    }
    LIST_APPEND(&collision->differences, difference);
    return true;
}

/* Subscripts stay inside their declared dimensions, so elements of one shape are the same only if
 * all their subscripts are. Returns false if the paths never lead to the same place. */
static bool compare_paths(Collision *collision, IrExpressionList left, IrExpressionList right) {
    bool may_meet = true;
    for (size_t i = 0; may_meet && i < left.count && i < right.count; i++) {
        const IrExpression *one = left.items[i];
        const IrExpression *other = right.items[i];
        if (one->kind == IR_FIELD && other->kind == IR_FIELD && one->field != other->field) {
            return !are_apart(one->field, other->field);
        }
        if (one->kind != other->kind || one->type != other->type) {
            break;
        }
        if (one->kind == IR_FIELD) {
            continue;
        }
        if (!have_same_shape(one, twin_of(other))) {
            may_meet = add_difference(collision, ir_element_offset(one), ir_element_offset(other));
            continue;
        }
        for (size_t side = 0; may_meet && side < one->subscripts.count; side++) {
            may_meet = add_difference(collision, subscript_distance(&one->subscripts.items[side]),
                                      subscript_distance(&other->subscripts.items[side]));
        }
    }
    return may_meet;
}

static bool is_same_question(const Collision *left, const Collision *right) {
    bool is_same = left->first == right->first && left->second == right->second &&
                   left->counts_same_iteration == right->counts_same_iteration &&
                   left->differences.count == right->differences.count;
    for (size_t i = 0; is_same && i < left->differences.count; i++) {
        is_same = polynomial_equal(left->differences.items[i], right->differences.items[i]);
    }
    return is_same;
}

const IrExpression *avoid_collision(CollisionTest *test, const Access *write, const Access *other) {
    Collision collision = {write->context, other->context,
                           .counts_same_iteration = other->must_be_stable};
    if (!write->location.is_wild && !other->location.is_wild &&
        !compare_paths(&collision, write->location.path, other->location.path)) {
        return ir_boolean(true);
    }
    FOR_EACH (answered, test->answered) {
        if (is_same_question(answered, &collision)) {
            return answered->avoidance;
        }
    }
    collision.avoidance = decide(test->trace, &collision);
    LIST_APPEND(&test->answered, collision);
    return collision.avoidance;
}

static const IrExpression *keep_within(Wrap wrap, const Context *context) {
    Domain domain = context_domain(context, false);
    define_atoms(&domain, wrap.value);
    const bool fits = always_fits(&domain, wrap);
    isl_set_free(domain.set);
    Range range;
    if (fits || !find_range(wrap.value, context, &range)) {
        return fits ? ir_boolean(true) : NULL;
    }
    const IrExpression *inside =
        ir_binary(IR_AND,
                  ir_binary(IR_GREATER_EQUAL, polynomial_expression(range.low),
                            ir_size(type_minimum(wrap.type))),
                  ir_binary(IR_LESS_EQUAL, polynomial_expression(range.high),
                            ir_size(type_maximum(wrap.type))));
    return ir_is_integer(inside, 0) ? NULL
                                    : ir_binary(IR_OR, inside, ir_unary(IR_NOT, range.condition));
}

const IrExpression *avoid_wrapping(const Access *access) {
    WrapList wraps = {0};
    FOR_EACH (step, access->location.path) {
        if ((*step)->kind == IR_ELEMENT && !access->location.is_wild) {
            subscript_polynomial(ir_element_offset(*step), &wraps);
        }
    }
    const IrExpression *condition = ir_boolean(true);
    FOR_EACH (wrap, wraps) {
        const IrExpression *inside = keep_within(*wrap, access->context);
        if (inside == NULL) {
            return NULL;
        }
        condition = ir_binary(IR_AND, condition, inside);
    }
    return condition;
}
