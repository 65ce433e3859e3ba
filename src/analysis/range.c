/* Bounds a subscript over the iterations in which it is used.
 *
 * The subscript is a sum of products, stride * steps, in which each stride is fixed and the steps
 * are affine in the counters. isl gives the least and greatest steps as functions of the fixed
 * values. A product is then least at one of those two ends, at the first if the stride cannot be
 * negative, and the sum of the least products is a lower bound. It is taken if the axes reach their
 * ends together, as they do in a box. */
#include "analysis/range.h"

#include "analysis/space.h"
#include "ir/walk.h"

#include <glib.h>

/* What is known of one polynomial of steps in one context. */
typedef struct {
    Polynomial steps, low, high;
    bool is_bounded, is_exact;
} Extremes;

typedef struct {
    const Atom *atom;
    bool is_natural;
} Sign;

/* Stencils ask the same few questions of a context many times. */
typedef struct {
    const Context *context;
    isl_set *nonempty; /* the fixed values for which the context holds somewhere */
    const IrExpression *condition;
    bool is_exact;
    LIST(Extremes) extremes;
    LIST(Sign) signs;
} Knowledge;

static Knowledge *knowledge_of(const Context *context) {
    static GHashTable *known;
    if (known == NULL) {
        known = g_hash_table_new(NULL, NULL);
    }
    Knowledge *knowledge = g_hash_table_lookup(known, context);
    if (knowledge == NULL) {
        const Domain domain = context_domain(context, false);
        knowledge = NEW(Knowledge);
        knowledge->context = context;
        knowledge->is_exact = domain.is_exact;
        knowledge->nonempty = isl_set_coalesce(fixed_part(domain.set));
        knowledge->condition = set_expression(isl_set_copy(knowledge->nonempty), NULL);
        g_hash_table_insert(known, (gpointer)context, knowledge);
    }
    return knowledge;
}

static Extremes find_extremes(Knowledge *knowledge, Polynomial steps) {
    FOR_EACH (known, knowledge->extremes) {
        if (polynomial_equal(known->steps, steps)) {
            return *known;
        }
    }
    Domain domain = context_domain(knowledge->context, false);
    define_atoms(&domain, steps);
    Extremes extremes = {.steps = steps, .is_exact = domain.is_exact};
    isl_set *values = isl_set_coalesce(values_of(domain.set, steps));
    if (isl_set_is_bounded(values) == isl_bool_true) {
        const IrExpression *low =
            function_expression(isl_set_dim_min(isl_set_copy(values), 0), knowledge->nonempty);
        const IrExpression *high =
            function_expression(isl_set_dim_max(isl_set_copy(values), 0), knowledge->nonempty);
        if (low != NULL && high != NULL) {
            extremes.is_bounded = true;
            extremes.low = polynomial_of(low, NULL);
            extremes.high = polynomial_of(high, NULL);
        }
    }
    isl_set_free(values);
    LIST_APPEND(&knowledge->extremes, extremes);
    return extremes;
}

static bool proves_natural(const Knowledge *knowledge, Polynomial polynomial) {
    begin_question();
    isl_set *negative =
        where(isl_set_copy(knowledge->nonempty), polynomial, IR_LESS, (Polynomial){0});
    const bool is_natural = is_surely_empty(negative);
    isl_set_free(negative);
    return is_natural;
}

static bool is_natural_atom(Knowledge *knowledge, const Atom *atom) {
    FOR_EACH (sign, knowledge->signs) {
        if (sign->atom == atom) {
            return sign->is_natural;
        }
    }
    const IrType *type = atom->expression->type;
    const bool is_natural = (!type->is_signed && type->size < 8) ||
                            proves_natural(knowledge, polynomial_atom(atom->expression));
    LIST_APPEND(&knowledge->signs, (Sign){atom, is_natural});
    return is_natural;
}

static bool has_factor(Monomial atoms, const Atom *atom) {
    FOR_EACH (item, atoms) {
        if (*item == atom) {
            return true;
        }
    }
    return false;
}

static bool is_sum_of_naturals(Polynomial polynomial, Monomial naturals) {
    bool is_natural = true;
    FOR_EACH (term, polynomial) {
        is_natural &= term->coefficient > 0;
        FOR_EACH (factor, term->factors) {
            is_natural &= has_factor(naturals, *factor);
        }
    }
    return is_natural;
}

static void add_naturals(Knowledge *knowledge, Polynomial polynomial, Monomial *naturals) {
    FOR_EACH (term, polynomial) {
        FOR_EACH (factor, term->factors) {
            if (!has_factor(*naturals, *factor) && is_natural_atom(knowledge, *factor)) {
                LIST_APPEND(naturals, *factor);
            }
        }
    }
}

static Polynomial extreme_of(IrOperator operation, Polynomial left, Polynomial right) {
    return polynomial_equal(left, right)
               ? left
               : polynomial_atom(ir_binary(operation, polynomial_expression(left),
                                           polynomial_expression(right)));
}

static void add_axis(Knowledge *knowledge, Polynomial stride, Extremes extremes, Range *range) {
    const Polynomial low = polynomial_multiply(stride, extremes.low);
    const Polynomial high = polynomial_multiply(stride, extremes.high);
    add_naturals(knowledge, stride, &range->naturals);
    const bool rises =
        is_sum_of_naturals(stride, range->naturals) || proves_natural(knowledge, stride);
    /* A stride that is negative moves each bound by the axis's whole length. */
    const Polynomial reversal =
        rises ? (Polynomial){0}
              : polynomial_multiply(extreme_of(IR_MINIMUM, stride, (Polynomial){0}),
                                    polynomial_subtract(extremes.high, extremes.low));
    range->low = polynomial_add(range->low, polynomial_add(low, reversal));
    range->high = polynomial_add(range->high, polynomial_subtract(high, reversal));
    range->shown_low = polynomial_add(range->shown_low, low);
    range->shown_high = polynomial_add(range->shown_high, high);
    range->is_tight &= extremes.is_exact;
}

/* Whether each counter has a range of its own, with no holes. */
static bool is_box(const Context *context) {
    for (; context != NULL; context = context->outer) {
        IrVariableList mentioned = {0};
        ir_add_mentioned(&mentioned, context->condition);
        FOR_EACH (variable, mentioned) {
            if (*variable != context->counter && find_symbol(*variable) != NULL) {
                return false;
            }
        }
    }
    return true;
}

static bool has_only_counters(Polynomial steps) {
    bool has_only = true;
    FOR_EACH (term, steps) {
        has_only &= is_counter(term->factors.items[0]->expression);
    }
    return has_only;
}

/* In a box, the values are contiguous if the counters can be ordered so that the first moves the
 * value by one, and each other by as much as all those before it cover. */
static bool is_contiguous(Knowledge *knowledge, AxisList axes) {
    AxisList left = {0};
    FOR_EACH (axis, axes) {
        FOR_EACH (term, axis->steps) {
            const int64_t size = term->coefficient < 0 ? -term->coefficient : term->coefficient;
            LIST_APPEND(&left, (Axis){polynomial_scale(axis->stride, size),
                                      polynomial_term((Term){1, term->factors})});
        }
    }
    Polynomial covered = polynomial_constant(1);
    for (size_t next = 0; next < left.count;) {
        if (!polynomial_equal(left.items[next].stride, covered)) {
            next++;
            continue;
        }
        const Extremes extremes = find_extremes(knowledge, left.items[next].steps);
        if (!extremes.is_bounded) {
            return false;
        }
        covered = polynomial_multiply(
            covered, polynomial_add(polynomial_subtract(extremes.high, extremes.low),
                                    polynomial_constant(1)));
        left.items[next] = left.items[--left.count];
        next = 0;
    }
    return left.count == 0;
}

bool find_range(Polynomial polynomial, const Context *context, Range *range) {
    Knowledge *knowledge = knowledge_of(context);
    Polynomial rest;
    const AxisList axes = split_into_axes(polynomial, &rest);
    *range = (Range){rest, rest, rest, rest, knowledge->condition, .is_tight = knowledge->is_exact};
    if (knowledge->condition == NULL || ir_is_integer(knowledge->condition, 0)) {
        return knowledge->condition != NULL;
    }
    add_naturals(knowledge, rest, &range->naturals);
    bool is_plain = is_box(context);
    FOR_EACH (axis, axes) {
        if (variance_of(polynomial_expression(axis->stride)) != VARIANCE_FIXED) {
            return false;
        }
        const Extremes extremes = find_extremes(knowledge, axis->steps);
        if (!extremes.is_bounded) {
            return false;
        }
        add_axis(knowledge, axis->stride, extremes, range);
        is_plain &= has_only_counters(axis->steps);
    }
    range->is_tight &= is_plain || axes.count <= 1;
    range->is_dense = range->is_tight && is_plain && is_contiguous(knowledge, axes);
    return true;
}

/* ---- Unions ---- */

/* One side of a range. An upper bound is kept negated, so that both sides seek a minimum. */
typedef struct {
    Polynomial value, shown;
    const Range *range;
} Bound;

typedef LIST(Bound) BoundList;

static bool implies(const IrExpression *premise, const IrExpression *conclusion) {
    if (ir_is_integer(conclusion, 1) || ir_equal(premise, conclusion)) {
        return true;
    }
    if (conclusion->kind == IR_BINARY && conclusion->operation == IR_AND) {
        return implies(premise, conclusion->operands.items[0]) &&
               implies(premise, conclusion->operands.items[1]);
    }
    return premise->kind == IR_BINARY && premise->operation == IR_AND &&
           (implies(premise->operands.items[0], conclusion) ||
            implies(premise->operands.items[1], conclusion));
}

static bool makes_needless(const Bound *strong, const Bound *weak) {
    const Polynomial gap = polynomial_subtract(weak->value, strong->value);
    return implies(weak->range->condition, strong->range->condition) &&
           is_sum_of_naturals(gap, weak->range->naturals) &&
           (gap.count > 0 || strong->range->is_tight || !weak->range->is_tight);
}

static void add_bound(BoundList *bounds, Bound added) {
    BoundList kept = {0};
    FOR_EACH (bound, *bounds) {
        if (makes_needless(bound, &added)) {
            return;
        }
        if (!makes_needless(&added, bound)) {
            LIST_APPEND(&kept, *bound);
        }
    }
    LIST_APPEND(&kept, added);
    *bounds = kept;
}

/* The bound of a range that may be empty while the union is not counts only under its condition. */
static Bound least_bound(BoundList bounds, int64_t sign, Range *united) {
    Bound least = {0};
    FOR_EACH (bound, bounds) {
        Polynomial value = polynomial_scale(bound->value, sign);
        if (!implies(united->condition, bound->range->condition) && bounds.count > 1) {
            value = polynomial_atom(ir_select(bound->range->condition, polynomial_expression(value),
                                              ir_size(sign * (INT64_C(1) << 48))));
        }
        const Polynomial gap = polynomial_subtract(least.shown, bound->shown);
        if (bound == bounds.items || (gap.count > 0 && gap.items[0].coefficient > 0)) {
            least.shown = bound->shown;
        }
        least.value = bound == bounds.items
                          ? value
                          : extreme_of(sign > 0 ? IR_MINIMUM : IR_MAXIMUM, least.value, value);
        united->is_tight &= bound->range->is_tight;
    }
    least.shown = polynomial_scale(least.shown, sign);
    return least;
}

static const IrExpression *any_condition(RangeList ranges) {
    IrExpressionList weakest = {0};
    FOR_EACH (range, ranges) {
        IrExpressionList kept = {0};
        bool is_needed = !ir_is_integer(range->condition, 0);
        FOR_EACH (other, weakest) {
            is_needed &= !implies(range->condition, *other);
            if (!implies(*other, range->condition)) {
                LIST_APPEND(&kept, *other);
            }
        }
        if (is_needed) {
            LIST_APPEND(&kept, range->condition);
            weakest = kept;
        }
    }
    const IrExpression *condition = ir_boolean(false);
    FOR_EACH (item, weakest) {
        condition = ir_binary(IR_OR, condition, *item);
    }
    return condition;
}

Range unite_ranges(RangeList ranges) {
    Range united = {.condition = any_condition(ranges), .is_tight = true};
    BoundList lows = {0};
    BoundList highs = {0};
    FOR_EACH (range, ranges) {
        if (!ir_is_integer(range->condition, 0)) {
            add_bound(&lows, (Bound){range->low, range->shown_low, range});
            add_bound(&highs, (Bound){polynomial_scale(range->high, -1),
                                      polynomial_scale(range->shown_high, -1), range});
        }
    }
    const Bound low = least_bound(lows, 1, &united);
    const Bound high = least_bound(highs, -1, &united);
    united.low = low.value;
    united.shown_low = low.shown;
    united.high = high.value;
    united.shown_high = high.shown;
    return united;
}
