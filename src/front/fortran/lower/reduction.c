/* sum, maxval, count, dot_product, matmul and their kin: loops with reductions on new scalars. */
#include "front/fortran/lower/reduction.h"

#include <float.h>
#include <math.h>
#include <string.h>

FSweep f_whole_sweep(const FTerm *call, const FArray *array, const FArray *mask) {
    if (array->rank == 0 || array->type.category == F_CHARACTER) {
        f_refuse(call->position, "in device code, '%s' takes an array that is not of characters",
                 call->intrinsic->name);
    }
    return (FSweep){call, array, mask, array->rank, array->extents, .fixed = NULL};
}

const IrExpression *f_swept_value(FLowering *lowering, const FSweep *sweep, FCounters counters) {
    const IrExpression *all[F_RANK_LIMIT] = {0};
    for (size_t axis = 0; axis < sweep->array->rank; axis++) {
        all[axis] = sweep->fixed == NULL       ? counters[axis]
                    : axis == sweep->dimension ? counters[0]
                                               : sweep->fixed[axis - (axis > sweep->dimension)];
    }
    if (sweep->mask != NULL) {
        const IrExpression *is_given = sweep->mask->is_present;
        const IrExpression *holds = f_element_value(lowering, sweep->mask, all);
        f_enter_if(lowering,
                   is_given == NULL ? holds : ir_binary(IR_OR, ir_unary(IR_NOT, is_given), holds));
    }
    return f_element_value(lowering, sweep->array, all);
}

typedef struct {
    FSweep line;
    FSweeper *sweeper;
    const void *context;
} Lines;

static FStorage line_result(FLowering *lowering, const FArray *array, FCounters counters) {
    const Lines *lines = array->detail;
    FSweep line = lines->line;
    line.fixed = counters;
    return f_scalar_of(array->type, lines->sweeper(lowering, &line, lines->context));
}

const FArray *f_sweep_lines(FLowering *lowering, FSweep whole, size_t dim, FSweeper *sweeper,
                            const void *context) {
    const FTerm *call = whole.call;
    if (call->rank == 0) {
        return f_scalar_array(f_scalar_of(call->type, sweeper(lowering, &whole, context)));
    }
    Lines lines = {whole, sweeper, context};
    lines.line.rank = 1;
    lines.line.dimension = f_dimension_argument(call, dim, whole.rank);
    lines.line.extents = whole.extents + lines.line.dimension;
    FArray *array = f_new_array(call, line_result);
    array->detail = arena_copy(&lines, sizeof lines);
    array->is_costly = true;
    f_add_operand(array, whole.array);
    f_add_operand(array, whole.mask);
    for (size_t axis = 0; axis < array->rank; axis++) {
        array->extents[axis] = whole.extents[axis + (axis >= lines.line.dimension)];
    }
    return array;
}

const IrExpression *f_accumulator(FLowering *lowering, const FSweep *sweep, IrReductionList *list,
                                  IrOperator operation, const IrExpression *first) {
    const char *name = sweep->call->intrinsic->name;
    const IrExpression *accumulator = ir_save(lowering->block, name, first);
    const IrPrivate item = {accumulator->variable, .text = name, .position = sweep->call->position};
    LIST_APPEND(list, (IrReduction){item, operation, true});
    return accumulator;
}

void f_accumulate(FLowering *lowering, IrOperator operation, const IrExpression *accumulator,
                  const IrExpression *value) {
    build_assign(lowering->block, accumulator,
                 ir_binary(operation, accumulator, ir_convert(accumulator->type, value)));
}

#define FOR_SWEEP(nest, lowering, sweep, reductions)                                               \
    F_FOR_ELEMENTS (nest, lowering, (sweep)->rank, (sweep)->extents,                               \
                    (sweep)->array->is_ordered ? F_IN_ORDER : F_ANY_ORDER,                         \
                    (sweep)->call->position, reductions)

typedef struct {
    const char *name;
    FSweeper *sweeper;
    IrOperator operation;
    int8_t identity;
    bool takes_mask;
} Reducer;

static const IrType *result_type(const FTerm *call) {
    return call->type.category == F_LOGICAL ? ir_bool() : f_ir_type(call->type, call->position);
}

static const IrExpression *fold(FLowering *lowering, const FSweep *sweep, const void *context) {
    const Reducer *reducer = context;
    const IrType *type = result_type(sweep->call);
    IrReductionList reductions = {0};
    const IrExpression *total = f_accumulator(lowering, sweep, &reductions, reducer->operation,
                                              f_widened(ir_constant(type, reducer->identity)));
    FOR_SWEEP (nest, lowering, sweep, reductions) {
        IrStatement *outer = lowering->block;
        f_accumulate(lowering, reducer->operation, total,
                     f_swept_value(lowering, sweep, nest.counters));
        lowering->block = outer;
    }
    return ir_convert(type, total);
}

static const IrExpression *extreme_integer(FLowering *lowering, const FSweep *sweep,
                                           IrOperator operation, const IrType *type) {
    const IrType *wide = type->size < 4 ? ir_int32() : type;
    const IrExpression *half =
        ir_binary(IR_SHIFT_LEFT, ir_integer(wide, 1), ir_integer(ir_int32(), type->size * 8 - 2));
    const IrExpression *huge =
        ir_binary(IR_ADD, ir_binary(IR_SUBTRACT, half, ir_integer(wide, 1)), half);
    IrReductionList reductions = {0};
    const IrExpression *best =
        f_accumulator(lowering, sweep, &reductions, operation,
                      operation == IR_MINIMUM ? huge : ir_unary(IR_COMPLEMENT, huge));
    FOR_SWEEP (nest, lowering, sweep, reductions) {
        IrStatement *outer = lowering->block;
        f_accumulate(lowering, operation, best, f_swept_value(lowering, sweep, nest.counters));
        lowering->block = outer;
    }
    return ir_convert(type, best);
}

/* As gfortran: NaNs are passed over unless there is nothing else, and no element gives huge. */
const IrExpression *f_extreme_value(FLowering *lowering, const FSweep *sweep,
                                    IrOperator operation) {
    enum { SEEN_NOTHING, SEEN_NAN, SEEN_NUMBER };
    const IrType *type = f_ir_type(sweep->array->type, sweep->call->position);
    if (type->kind != IR_TYPE_REAL) {
        return extreme_integer(lowering, sweep, operation, type);
    }
    const long double sign = operation == IR_MINIMUM ? 1 : -1;
    const long double huge = type->size == 4 ? FLT_MAX : type->size == 8 ? DBL_MAX : LDBL_MAX;
    IrReductionList reductions = {0};
    const IrExpression *best =
        f_accumulator(lowering, sweep, &reductions, operation, ir_real(type, sign * INFINITY));
    const IrExpression *seen =
        f_accumulator(lowering, sweep, &reductions, IR_MAXIMUM, ir_real(type, SEEN_NOTHING));
    FOR_SWEEP (nest, lowering, sweep, reductions) {
        IrStatement *outer = lowering->block;
        const IrExpression *element = f_swept_value(lowering, sweep, nest.counters);
        element = ir_save(lowering->block, "element", element);
        f_accumulate(lowering, operation, best, element);
        f_accumulate(lowering, IR_MAXIMUM, seen,
                     ir_select(ir_binary(IR_EQUAL, element, element), ir_real(type, SEEN_NUMBER),
                               ir_real(type, SEEN_NAN)));
        lowering->block = outer;
    }
    return ir_select(ir_binary(IR_EQUAL, seen, ir_real(type, SEEN_NUMBER)), best,
                     ir_select(ir_binary(IR_EQUAL, seen, ir_real(type, SEEN_NAN)),
                               ir_real(type, NAN), ir_real(type, sign * huge)));
}

static const IrExpression *extreme(FLowering *lowering, const FSweep *sweep, const void *context) {
    const Reducer *reducer = context;
    return f_extreme_value(lowering, sweep, reducer->operation);
}

/* The squares are also summed scaled down and scaled up, for when the plain sum overflows or
 * underflows. That takes one pass, in any order. */
static const IrExpression *norm(FLowering *lowering, const FSweep *sweep, const void *context) {
    (void)context;
    const IrType *type = result_type(sweep->call);
    const int exponent = type->size == 4 ? 100 : 600;
    const IrExpression *scales[] = {ir_real(type, 1), ir_real(type, ldexpl(1, -exponent)),
                                    ir_real(type, ldexpl(1, exponent))};
    const IrExpression *sums[COUNT_OF(scales)] = {0};
    IrReductionList reductions = {0};
    for (size_t index = 0; index < COUNT_OF(scales); index++) {
        sums[index] = f_accumulator(lowering, sweep, &reductions, IR_ADD, ir_real(type, 0));
    }
    FOR_SWEEP (nest, lowering, sweep, reductions) {
        const IrExpression *element = f_swept_value(lowering, sweep, nest.counters);
        element = ir_save(lowering->block, "element", element);
        for (size_t index = 0; index < COUNT_OF(scales); index++) {
            const IrExpression *scaled = ir_binary(IR_MULTIPLY, element, scales[index]);
            f_accumulate(lowering, IR_ADD, sums[index], ir_binary(IR_MULTIPLY, scaled, scaled));
        }
    }
    const IrExpression *is_large = ir_binary(IR_EQUAL, sums[0], ir_real(type, INFINITY));
    const IrExpression *is_small =
        ir_binary(IR_LESS, sums[0], ir_real(type, ldexpl(1, type->size == 4 ? -100 : -900)));
    const IrExpression *sum = ir_select(is_large, sums[1], ir_select(is_small, sums[2], sums[0]));
    return ir_binary(IR_MULTIPLY, build_query("sqrt", type, IR_LIST(sum)),
                     ir_select(is_large, scales[2], ir_select(is_small, scales[1], scales[0])));
}

static const Reducer reducers[] = {
    {"all", fold, IR_BIT_AND, 1, false},      {"any", fold, IR_BIT_OR, 0, false},
    {"count", fold, IR_ADD, 0, false},        {"iall", fold, IR_BIT_AND, -1, true},
    {"iany", fold, IR_BIT_OR, 0, true},       {"iparity", fold, IR_BIT_XOR, 0, true},
    {"maxval", extreme, IR_MAXIMUM, 0, true}, {"minval", extreme, IR_MINIMUM, 0, true},
    {"norm2", norm, IR_ADD, 0, false},        {"parity", fold, IR_BIT_XOR, 0, false},
    {"product", fold, IR_MULTIPLY, 1, true},  {"sum", fold, IR_ADD, 0, true},
};

static const Reducer *find_reducer(const char *name) {
    for (size_t index = 0; index < COUNT_OF(reducers); index++) {
        if (strcmp(reducers[index].name, name) == 0) {
            return &reducers[index];
        }
    }
    return NULL;
}

bool f_is_reduction(const FTerm *call) {
    return find_reducer(call->intrinsic->name) != NULL;
}

const FArray *f_lower_reducer(FLowering *lowering, const FTerm *call) {
    const Reducer *reducer = find_reducer(call->intrinsic->name);
    const FArray *array = f_prepare(lowering, f_argument(call, 0));
    const FArray *mask = reducer->takes_mask ? f_prepare(lowering, f_argument(call, 2)) : NULL;
    return f_sweep_lines(lowering, f_whole_sweep(call, array, mask), 1, reducer->sweeper, reducer);
}

/* ---- Products of vectors and matrices ---- */

/* One term of an inner product. Its counter is the first, and those of the result follow. */
static FStorage product_term(FLowering *lowering, const FArray *array, FCounters counters) {
    const FArray *left = LIST_AT(array->operands, 0);
    const FArray *right = LIST_AT(array->operands, 1);
    const IrExpression *inner = counters[0];
    const IrExpression *row[] = {left->rank == 2 ? counters[1] : inner, inner};
    const IrExpression *column[] = {inner, counters[array->rank - 1]};
    const IrExpression *factor = f_element_value(lowering, left, row);
    const IrExpression *other = f_element_value(lowering, right, column);
    if (array->rank == 1 && factor->type->kind == IR_TYPE_COMPLEX) {
        factor = build_query("conj", factor->type, IR_LIST(factor));
    }
    return f_scalar_of(array->type, array->type.category == F_LOGICAL
                                        ? ir_binary(IR_AND, factor, other)
                                        : f_arithmetic(IR_MULTIPLY, factor, other));
}

const FArray *f_product_of(FLowering *lowering, const FTerm *call, const FArray *left,
                           const FArray *right) {
    FArray *terms = f_new_array(call, product_term);
    f_add_operand(terms, right->rank == 2 ? f_cheapened(lowering, left) : left);
    f_add_operand(terms, left->rank == 2 ? f_cheapened(lowering, right) : right);
    const IrExpression *inner = left->extents[left->rank - 1];
    terms->extents[0] = inner->kind == IR_INTEGER ? inner : right->extents[0];
    terms->rank = 1;
    if (left->rank == 2) {
        terms->extents[terms->rank++] = left->extents[0];
    }
    if (right->rank == 2) {
        terms->extents[terms->rank++] = right->extents[1];
    }
    return f_sweep_lines(lowering, f_whole_sweep(call, terms, NULL), SIZE_MAX, fold,
                         find_reducer(call->type.category == F_LOGICAL ? "any" : "sum"));
}

const FArray *f_lower_product(FLowering *lowering, const FTerm *call) {
    const FArray *left = f_prepare(lowering, f_argument(call, 0));
    return f_product_of(lowering, call, left, f_prepare(lowering, f_argument(call, 1)));
}
