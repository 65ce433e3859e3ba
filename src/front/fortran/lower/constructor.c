/* Array constructors. A few scalars, or one implied do over one scalar, need no memory; a constant
 * lies in constant memory; the rest fill a temporary. */
#include "front/fortran/lower/arrays.h"

static FStorage listed_element(FLowering *lowering, const FArray *array, FCounters counters) {
    (void)lowering;
    const IrExpressionList *values = array->detail;
    const IrExpression *number = f_element_number(array->rank, array->extents, counters);
    const IrExpression *value = LIST_AT(*values, values->count - 1);
    for (size_t index = values->count - 1; index-- > 0;) {
        value =
            ir_select(size_is_equal(number, ir_size((int64_t)index)), values->items[index], value);
    }
    return f_scalar_of(array->type, value);
}

const FArray *f_list_array(const FTerm *term, IrExpressionList values) {
    if (term->rank == 0) {
        return f_scalar_array(f_scalar_of(term->type, LIST_AT(values, 0)));
    }
    if (values.count == 0) {
        f_refuse(term->position, "'%s' is empty, which is not supported here", f_term_text(term));
    }
    FArray *array = f_new_array(term, listed_element);
    array->detail = arena_copy(&values, sizeof values);
    for (size_t axis = 0; axis < term->rank; axis++) {
        array->extents[axis] =
            ir_size(term->rank == 1 ? (int64_t)values.count : term->extents[axis]);
    }
    return array;
}

static bool is_plain_scalar(const FTerm *item) {
    return item->kind != F_TERM_IMPLIED_DO && item->rank == 0 &&
           item->type.category != F_CHARACTER && item->type.category != F_DERIVED;
}

static bool is_short_list(const FTerm *term) {
    bool is_list = term->operands.count > 0 && term->operands.count <= F_FEW_ELEMENTS;
    FOR_EACH (item, term->operands) {
        is_list &= is_plain_scalar(*item);
    }
    return is_list;
}

/* ---- Implied do loops ---- */

typedef struct {
    const FTerm *term;
    const IrExpression *first, *step, *trips;
} Range;

static Range range_of(FLowering *lowering, const FTerm *implied) {
    const FTerm *step = f_argument(implied->base, 2);
    Range range = {implied, f_hold(lowering, f_size_value(lowering, f_argument(implied->base, 0))),
                   step == NULL ? ir_size(1) : f_hold(lowering, f_size_value(lowering, step)),
                   NULL};
    const IrExpression *last =
        f_hold(lowering, f_size_value(lowering, f_argument(implied->base, 1)));
    range.trips =
        size_quotient(size_difference(last, size_difference(range.first, range.step)), range.step);
    return range;
}

static void bind_index(FLowering *lowering, const Range *range, const IrExpression *counter) {
    const FSymbol *index = range->term->symbol;
    const FStorage value = f_scalar_of(
        index->type, ir_convert(f_ir_type(index->type, range->term->position),
                                size_sum(size_product(counter, range->step), range->first)));
    f_bind(lowering, index, &value);
}

static FStorage generated_element(FLowering *lowering, const FArray *array, FCounters counters) {
    const Range *range = array->detail;
    bind_index(lowering, range, counters[0]);
    return f_scalar(lowering, range->term->operands.items[0]);
}

typedef struct {
    bool has_call, has_impure_call;
} Calls;

static bool note_call(const FTerm *term, void *context) {
    Calls *calls = context;
    calls->has_call |= term->kind == F_TERM_CALL;
    calls->has_impure_call |= term->kind == F_TERM_CALL && (term->symbol->attributes & F_PURE) == 0;
    return true;
}

static const FArray *generated_array(FLowering *lowering, const FTerm *term, Calls calls) {
    const Range range = range_of(lowering, term->operands.items[0]);
    FArray *array = f_new_array(term, generated_element);
    array->extents[0] = range.trips;
    array->detail = arena_copy(&range, sizeof range);
    array->evaluates_term = true;
    array->is_costly = calls.has_call;
    return array;
}

/* ---- Filling a temporary ---- */

/* The elements that the items give, or -1 if only running them tells. */
static int64_t fixed_count(FTermList items) {
    int64_t total = 0;
    FOR_EACH (item, items) {
        int64_t count = (*item)->kind == F_TERM_IMPLIED_DO ? -1 : 1;
        for (uint8_t axis = 0; count >= 0 && axis < (*item)->rank; axis++) {
            int64_t extent = 0;
            count = f_constant_extent(*item, axis, &extent) ? count * MAX(extent, 0) : -1;
        }
        if (count < 0) {
            return -1;
        }
        total += count;
    }
    return total;
}

typedef struct {
    FLowering *lowering;
    const FArray *result; /* null while counting */
    FOrder order;
} Filler;

/* Each of these takes the elements before it, and returns those up to its end. */
static const IrExpression *fill_items(const Filler *filler, FTermList items,
                                      const IrExpression *filled);

static const IrExpression *fill_array(const Filler *filler, const FArray *array,
                                      const IrExpression *filled) {
    FLowering *lowering = filler->lowering;
    if (filler->result != NULL) {
        F_FOR_ELEMENTS (nest, lowering, array->rank, array->extents, filler->order,
                        filler->result->position) {
            const IrExpression *number =
                size_sum(filled, f_element_number(array->rank, array->extents, nest.counters));
            const FStorage value = f_element(lowering, array, nest.counters);
            const FStorage place = f_element(lowering, filler->result, &number);
            f_assign_scalar(lowering, &place, &value);
        }
    }
    return size_sum(filled, f_count_of(array->rank, array->extents));
}

static const IrExpression *fill_implied_do(const Filler *filler, const FTerm *implied,
                                           const IrExpression *filled) {
    FLowering *lowering = filler->lowering;
    const Range range = range_of(lowering, implied);
    const int64_t each = fixed_count(implied->operands);
    if (each >= 0) {
        if (filler->result != NULL) {
            F_FOR_ELEMENTS (nest, lowering, 1, &range.trips, filler->order, implied->position) {
                bind_index(lowering, &range, nest.counters[0]);
                fill_items(filler, implied->operands,
                           size_sum(filled, size_product(nest.counters[0], ir_size(each))));
            }
        }
        return size_sum(filled, size_product(f_count_of(1, &range.trips), ir_size(each)));
    }
    if (f_has_few_elements(1, &range.trips)) {
        F_FOR_ELEMENTS (nest, lowering, 1, &range.trips, F_IN_ORDER, implied->position) {
            bind_index(lowering, &range, nest.counters[0]);
            filled = fill_items(filler, implied->operands, filled);
        }
        return filled;
    }
    const IrExpression *running = ir_save(lowering->block, "filled", filled);
    F_FOR_ELEMENTS (nest, lowering, 1, &range.trips, F_IN_ORDER, implied->position) {
        bind_index(lowering, &range, nest.counters[0]);
        const IrExpression *end = fill_items(filler, implied->operands, running);
        build_assign(lowering->block, running, end);
    }
    return running;
}

static const IrExpression *fill_items(const Filler *filler, FTermList items,
                                      const IrExpression *filled) {
    FOR_EACH (item, items) {
        const int64_t count = fixed_count((FTermList){item, 1, 1});
        if (filler->result == NULL && count >= 0) {
            filled = size_sum(filled, ir_size(count));
        } else if ((*item)->kind == F_TERM_IMPLIED_DO) {
            filled = fill_implied_do(filler, *item, filled);
        } else {
            filled = fill_array(filler, f_prepare(filler->lowering, *item), filled);
        }
    }
    return filled;
}

static const IrExpression *character_length(FLowering *lowering, const FTerm *term) {
    if (term->type.category != F_CHARACTER) {
        return NULL;
    }
    if (term->type.length != NULL) {
        return size_greatest(f_size_value(lowering, term->type.length), ir_size(0));
    }
    const FTerm *first = f_argument(term, 0);
    if (first == NULL || first->kind == F_TERM_IMPLIED_DO) {
        f_refuse(term->position, "in device code, this constructor needs a type with a length");
    }
    return f_prepare(lowering, first)->length;
}

static const FArray *filled_array(FLowering *lowering, const FTerm *term, Calls calls) {
    Filler filler = {lowering, NULL, calls.has_impure_call ? F_IN_ORDER : F_ANY_ORDER};
    const IrExpression *count = fill_items(&filler, term->operands, ir_size(0));
    const FStorage storage =
        f_temporary(lowering, term->type, 1, &count, character_length(lowering, term));
    filler.result = f_storage_array(lowering, &storage);
    fill_items(&filler, term->operands, ir_size(0));
    return filler.result;
}

const FArray *f_constructor_array(FLowering *lowering, const FTerm *term) {
    if (is_short_list(term)) {
        IrExpressionList values = {0};
        FOR_EACH (item, term->operands) {
            LIST_APPEND(&values, f_scalar_value(&f_prepare(lowering, *item)->scalar));
        }
        return f_list_array(term, values);
    }
    const FTerm *folded = f_constant_value(term);
    if (folded != NULL) {
        return f_storage_array(lowering, f_folded_storage(lowering, folded));
    }
    Calls calls = {0};
    f_visit_term(term, note_call, &calls);
    const FTerm *sole = term->operands.count == 1 ? term->operands.items[0] : NULL;
    if (sole != NULL && sole->kind == F_TERM_IMPLIED_DO && sole->operands.count == 1 &&
        is_plain_scalar(sole->operands.items[0]) && !calls.has_impure_call) {
        return generated_array(lowering, term, calls);
    }
    return filled_array(lowering, term, calls);
}
