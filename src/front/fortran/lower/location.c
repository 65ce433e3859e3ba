/* maxloc, minloc and findloc. Each finds the least or greatest number of a matching element, which
 * is a reduction. A kernel of its own finds the extreme value first; one thread needs just one
 * pass.
 */
#include "front/fortran/lower/reduction.h"

typedef struct {
    IrOperator operation;       /* of maxloc or minloc */
    const IrExpression *wanted; /* findloc's value, or null */
    const IrExpression *is_backward;
} Search;

/* The sweepers return an element's number from 1, or 0 for none. */

static const IrExpression *is_nan(const IrExpression *value) {
    return value->type->kind == IR_TYPE_REAL ? ir_binary(IR_NOT_EQUAL, value, value)
                                             : ir_boolean(false);
}

static const IrExpression *are_equal(const IrExpression *left, const IrExpression *right) {
    const IrType *type = right->type;
    if (left->type->kind > type->kind ||
        (left->type->kind == type->kind && left->type->size > type->size)) {
        type = left->type;
    }
    return f_arithmetic(IR_EQUAL, ir_convert(type, left), ir_convert(type, right));
}

/* Backwards, the numbers count from the end, so the least always wins. */
static const IrExpression *find_match(FLowering *lowering, const FSweep *sweep,
                                      const IrExpression *wanted, const IrExpression *takes_any,
                                      const IrExpression *is_backward) {
    const IrExpression *count = f_count_of(sweep->rank, sweep->extents);
    const IrExpression *last = size_difference(count, ir_size(1));
    IrReductionList reductions = {0};
    const IrExpression *found =
        f_accumulator(lowering, sweep, &reductions, IR_MINIMUM, ir_size(INT64_MAX));
    F_FOR_ELEMENTS (nest, lowering, sweep->rank, sweep->extents,
                    sweep->array->is_ordered ? F_IN_ORDER : F_ANY_ORDER, sweep->call->position,
                    reductions) {
        IrStatement *outer = lowering->block;
        const IrExpression *element = f_swept_value(lowering, sweep, nest.counters);
        const IrExpression *number = f_element_number(sweep->rank, sweep->extents, nest.counters);
        f_enter_if(lowering, ir_binary(IR_OR, takes_any, are_equal(element, wanted)));
        f_accumulate(lowering, IR_MINIMUM, found,
                     ir_select(is_backward, size_difference(last, number), number));
        lowering->block = outer;
    }
    return ir_select(
        size_is_equal(found, ir_size(INT64_MAX)), ir_size(0),
        ir_select(is_backward, size_difference(count, found), size_sum(found, ir_size(1))));
}

static const IrExpression *find_value(FLowering *lowering, const FSweep *sweep,
                                      const void *context) {
    const Search *search = context;
    return find_match(lowering, sweep, search->wanted, ir_boolean(false), search->is_backward);
}

/* If all are NaN, the first counts. */
static const IrExpression *find_in_two_passes(FLowering *lowering, const FSweep *sweep,
                                              const void *context) {
    const Search *search = context;
    const IrExpression *best = f_extreme_value(lowering, sweep, search->operation);
    best = ir_save(lowering->block, "best", best);
    return find_match(lowering, sweep, best, is_nan(best),
                      ir_binary(IR_AND, search->is_backward, ir_unary(IR_NOT, is_nan(best))));
}

static const IrExpression *find_in_one_pass(FLowering *lowering, const FSweep *sweep,
                                            const void *context) {
    const Search *search = context;
    const bool is_maximum = search->operation == IR_MAXIMUM;
    const IrExpression *found = ir_save(lowering->block, "found", ir_size(0));
    const IrExpression *best =
        ir_save(lowering->block, "best",
                ir_constant(f_ir_type(sweep->array->type, sweep->call->position), 0));
    F_FOR_ELEMENTS (nest, lowering, sweep->rank, sweep->extents, F_IN_ORDER,
                    sweep->call->position) {
        IrStatement *outer = lowering->block;
        const IrExpression *element = f_swept_value(lowering, sweep, nest.counters);
        element = ir_save(lowering->block, "element", element);
        const IrExpression *is_better =
            ir_select(search->is_backward,
                      f_arithmetic(is_maximum ? IR_GREATER_EQUAL : IR_LESS_EQUAL, element, best),
                      f_arithmetic(is_maximum ? IR_GREATER : IR_LESS, element, best));
        const IrExpression *is_first =
            ir_binary(IR_OR, size_is_equal(found, ir_size(0)),
                      ir_binary(IR_AND, is_nan(best), ir_unary(IR_NOT, is_nan(element))));
        f_enter_if(lowering, ir_binary(IR_OR, is_better, is_first));
        build_assign(lowering->block, best, element);
        build_assign(
            lowering->block, found,
            size_sum(f_element_number(sweep->rank, sweep->extents, nest.counters), ir_size(1)));
        lowering->block = outer;
    }
    return found;
}

typedef struct {
    FSweeper *sweeper;
    Search search;
} Locator;

static const IrExpression *position_on_line(FLowering *lowering, const FSweep *sweep,
                                            const void *context) {
    const Locator *locator = context;
    return ir_convert(f_ir_type(sweep->call->type, sweep->call->position),
                      locator->sweeper(lowering, sweep, &locator->search));
}

static const FArray *subscripts_of(FLowering *lowering, const FSweep *sweep,
                                   const IrExpression *found) {
    found = ir_save(lowering->block, "found", found);
    const IrExpression *counters[F_RANK_LIMIT] = {0};
    f_split_number(sweep->rank, sweep->extents, size_difference(found, ir_size(1)), counters);
    IrExpressionList subscripts = {0};
    for (size_t axis = 0; axis < sweep->rank; axis++) {
        LIST_APPEND(&subscripts, ir_convert(f_ir_type(sweep->call->type, sweep->call->position),
                                            ir_select(size_is_equal(found, ir_size(0)), ir_size(0),
                                                      size_sum(counters[axis], ir_size(1)))));
    }
    return f_list_array(sweep->call, subscripts);
}

/* The arguments are array, findloc's value, dim, mask, kind and back. */
const FArray *f_lower_location(FLowering *lowering, const FTerm *call) {
    const bool has_value = f_is_intrinsic_call(call, "findloc");
    const size_t dim = has_value ? 2 : 1;
    const FArray *array = f_prepare(lowering, f_argument(call, 0));
    FSweep sweep = f_whole_sweep(call, array, f_prepare(lowering, f_argument(call, dim + 1)));
    const FArray *back = f_prepare(lowering, f_argument(call, dim + 3));
    Locator *locator = NEW(Locator);
    *locator = (Locator){has_value ? find_value : find_in_one_pass,
                         {f_is_intrinsic_call(call, "maxloc") ? IR_MAXIMUM : IR_MINIMUM,
                          has_value ? f_prepare(lowering, f_argument(call, 1))->scalar.place : NULL,
                          back == NULL ? ir_boolean(false) : f_scalar_value(&back->scalar)}};
    if (back != NULL && back->is_present != NULL) {
        locator->search.is_backward =
            ir_binary(IR_AND, back->is_present, locator->search.is_backward);
    }
    if (has_value) {
        locator->search.wanted = f_loaded_form(f_argument(call, 1)->type, locator->search.wanted);
    } else if (f_is_at_kernel_level(lowering) && !f_has_few_elements(sweep.rank, sweep.extents) &&
               (f_argument(call, dim) == NULL || call->rank == 0)) {
        /* Both passes must see the same bits, however each is compiled. */
        const bool is_exact =
            array->reference != NULL || (array->type.category != F_REAL && !array->is_ordered);
        sweep.array = is_exact ? array : f_evaluated(lowering, array);
        sweep.mask = sweep.mask == NULL ? NULL : f_cheapened(lowering, sweep.mask);
        locator->sweeper = find_in_two_passes;
    }
    if (f_argument(call, dim) != NULL) {
        return f_sweep_lines(lowering, sweep, dim, position_on_line, locator);
    }
    return subscripts_of(lowering, &sweep, locator->sweeper(lowering, &sweep, &locator->search));
}
