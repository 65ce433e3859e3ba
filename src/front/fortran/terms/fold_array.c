/* Folds the transformational intrinsics of arrays: reductions, products and rearrangements. */
#include "front/fortran/terms/resolver.h"

#include <glib.h>
#include <math.h>

/* An array as parallel lines along one dimension, or as one line. */
typedef struct {
    size_t count, length, stride;
} Lines;

static Lines lines_along(uint8_t rank, const int64_t *extents, int64_t dim) {
    const size_t stride = (size_t)f_extents_product((uint8_t)(dim - 1), extents);
    const size_t outer = (size_t)f_extents_product((uint8_t)(rank - dim), extents + dim);
    return (Lines){stride * outer, (size_t)extents[dim - 1], stride};
}

static size_t place_in(Lines lines, size_t line, size_t step) {
    return line % lines.stride + (line / lines.stride * lines.length + step) * lines.stride;
}

static bool holds(const FTerm *mask, size_t index) {
    return mask == NULL || f_element_of(mask, index)->integer != 0;
}

static const FTerm *small_constant(FType type, int64_t value) {
    return f_convert_scalar(type, f_integer_term(4, value), NO_POSITION);
}

/* Room for the call's result, unless it is too large. */
static bool start_result(const FTerm *call, int64_t *extents, FTermList *elements) {
    for (uint8_t dimension = 0; dimension < call->rank; dimension++) {
        if (!f_constant_extent(call, dimension, &extents[dimension]))
            return false;
    }
    const int64_t size = f_extents_product(call->rank, extents);
    if (size > F_FOLDED_LIMIT)
        return false;
    *elements = f_absent_terms((size_t)size);
    return true;
}

static const FTerm *finish_result(const FTerm *call, const int64_t *extents, FTermList elements) {
    FOR_EACH (element, elements) {
        if (*element == NULL)
            return NULL;
    }
    return f_folded_array(call->type, call->rank, extents, elements);
}

static const FTerm *empty_reduction(const FTerm *call) {
    const FOperator operation = call->intrinsic->operation;
    const FType type = call->type;
    if (call->intrinsic->formula == F_FORMULA_REDUCE_BITS)
        return f_whole_constant(type, operation == F_AND ? -1 : 0);
    if (call->intrinsic->formula != F_FORMULA_EXTREME)
        return small_constant(type, operation == F_MULTIPLY || operation == F_AND);
    const FTerm *huge = type.category == F_CHARACTER ? NULL : f_huge_constant(type);
    if (huge == NULL || operation == F_LESS)
        return huge;
    return type.category == F_INTEGER ? f_whole_constant(type, -huge->integer - 1)
                                      : f_negate_scalar(huge, call->position);
}

static const FTerm *reduce_step(const FTerm *call, const FTerm *total, const FTerm *value) {
    const FOperator operation = call->intrinsic->operation;
    switch (call->intrinsic->formula) {
    case F_FORMULA_EXTREME:
        return isnan(total->real) || f_compare_scalars(operation, value, total) ? value : total;
    case F_FORMULA_REDUCE_BITS:
        return f_whole_constant(call->type, operation == F_AND  ? total->integer & value->integer
                                            : operation == F_OR ? total->integer | value->integer
                                                                : total->integer ^ value->integer);
    case F_FORMULA_NORM2:
        return f_number_constant(f_plain_type(F_REAL, 16), hypotl(total->real, value->real), 0);
    default:
        return f_combine_scalars(operation, call->type, total, value, call->position);
    }
}

static const FTerm *reduce_line(const FTerm *call, const FTerm *mask, Lines lines, size_t line) {
    const FTerm *total = empty_reduction(call);
    bool starts = call->intrinsic->formula == F_FORMULA_EXTREME;
    for (size_t step = 0; step < lines.length && (starts || total != NULL); step++) {
        const size_t place = place_in(lines, line, step);
        if (!holds(mask, place))
            continue;
        const FTerm *value = f_element_of(LIST_AT(call->operands, 0), place);
        total = starts ? value : reduce_step(call, total, value);
        starts = false;
    }
    return total == NULL ? NULL : f_convert_scalar(call->type, total, call->position);
}

/* Counts from 1; 0 if there is none. */
static int64_t locate_in_line(const FTerm *call, const FTerm *mask, Lines lines, size_t line) {
    const FTerm *back = f_named_operand(call, "back");
    const FTerm *sought = f_named_operand(call, "value");
    const FTerm *best = sought;
    int64_t found = 0;
    for (size_t done = 0; done < lines.length && (sought == NULL || found == 0); done++) {
        const size_t step = back != NULL && back->integer != 0 ? lines.length - 1 - done : done;
        const FTerm *value = f_element_of(LIST_AT(call->operands, 0), place_in(lines, line, step));
        if (holds(mask, place_in(lines, line, step)) &&
            (best == NULL || f_compare_scalars(call->intrinsic->operation, value, best))) {
            best = value;
            found = (int64_t)step + 1;
        }
    }
    return found;
}

static const FTerm *subscripts_of(const FTerm *call, const FTerm *array, int64_t found) {
    FTermList subscripts = {0};
    int64_t rest = found - 1;
    for (uint8_t dimension = 0; dimension < array->rank; dimension++) {
        const int64_t extent = MAX(array->extents[dimension], 1);
        LIST_APPEND(&subscripts, f_whole_constant(call->type, found == 0 ? 0 : rest % extent + 1));
        rest /= extent;
    }
    return f_folded_vector(call->type, subscripts);
}

const FTerm *f_fold_reduction(const FTerm *call) {
    const FTerm *array = LIST_AT(call->operands, 0);
    const FTerm *dim = f_named_operand(call, "dim");
    const FTerm *mask = array->type.category == F_LOGICAL && call->intrinsic->rank == F_RANK_REDUCED
                            ? NULL
                            : f_named_operand(call, "mask");
    const bool locates = call->intrinsic->formula == F_FORMULA_LOCATE;
    const Lines lines = dim == NULL ? (Lines){1, array->operands.count, 1}
                                    : lines_along(array->rank, array->extents, dim->integer);
    if (locates && dim == NULL)
        return subscripts_of(call, array, locate_in_line(call, mask, lines, 0));
    int64_t extents[F_RANK_LIMIT] = {0};
    FTermList results = {0};
    if (!start_result(call, extents, &results))
        return NULL;
    for (size_t line = 0; line < results.count; line++)
        results.items[line] =
            locates ? f_whole_constant(call->type, locate_in_line(call, mask, lines, line))
                    : reduce_line(call, mask, lines, line);
    return finish_result(call, extents, results);
}

static const FTerm *inner_product(const FTerm *call, size_t row, size_t rows, size_t column) {
    const FTerm *right = LIST_AT(call->operands, 1);
    const FType type = call->type;
    const bool is_logical = type.category == F_LOGICAL;
    const size_t length = (size_t)right->extents[0];
    const FTerm *total = small_constant(type, 0);
    for (size_t index = 0; index < length && total != NULL; index++) {
        const FTerm *factor = f_element_of(call->operands.items[0], row + index * rows);
        if (type.category == F_COMPLEX && call->intrinsic->formula == F_FORMULA_DOT_PRODUCT)
            factor = f_number_constant(type, factor->real, -factor->imaginary);
        const FTerm *product =
            f_combine_scalars(is_logical ? F_AND : F_MULTIPLY, type, factor,
                              f_element_of(right, index + column * length), call->position);
        total = product == NULL ? NULL
                                : f_combine_scalars(is_logical ? F_OR : F_ADD, type, total, product,
                                                    call->position);
    }
    return total;
}

const FTerm *f_fold_product(const FTerm *call) {
    const FTerm *left = LIST_AT(call->operands, 0);
    const size_t rows = left->rank == 2 ? (size_t)left->extents[0] : 1;
    int64_t extents[F_RANK_LIMIT] = {0};
    FTermList results = {0};
    if (!start_result(call, extents, &results) ||
        results.count * (size_t)left->extents[left->rank - 1] > (size_t)4 * F_FOLDED_LIMIT)
        return NULL;
    for (size_t index = 0; index < results.count; index++)
        results.items[index] = inner_product(call, index % rows, rows, index / rows);
    return finish_result(call, extents, results);
}

static void fill_reshaped(const FTerm *call, const int64_t *extents, FTermList results) {
    const FTermList source = LIST_AT(call->operands, 0)->operands;
    const FTerm *pad = LIST_AT(call->operands, 2);
    const FTerm *order = LIST_AT(call->operands, 3);
    if (source.count < results.count && (pad == NULL || pad->operands.count == 0))
        f_refuse(call->position, "'reshape' needs %zu elements, but is given %zu", results.count,
                 source.count);
    if (order != NULL && order->operands.count != call->rank)
        return;
    for (size_t index = 0; index < results.count; index++) {
        int64_t rest = (int64_t)index;
        int64_t place = 0;
        for (uint8_t turn = 0; turn < call->rank; turn++) {
            const int64_t dimension = order == NULL ? turn : f_element_of(order, turn)->integer - 1;
            if (dimension < 0 || dimension >= call->rank)
                return;
            place += rest % extents[dimension] * f_extents_product((uint8_t)dimension, extents);
            rest /= extents[dimension];
        }
        if ((size_t)place < results.count)
            results.items[place] =
                index < source.count
                    ? source.items[index]
                    : f_element_of(pad, (index - source.count) % pad->operands.count);
    }
}

static const FTerm *boundary_of(const FTerm *call, size_t line) {
    const FTerm *boundary = f_named_operand(call, "boundary");
    if (boundary != NULL)
        return boundary->rank == 0 || line < boundary->operands.count ? f_element_of(boundary, line)
                                                                      : NULL;
    if (call->type.category == F_CHARACTER)
        return f_convert_scalar(call->type, f_string_constant("", 0), call->position);
    return call->type.category == F_DERIVED ? NULL : small_constant(call->type, 0);
}

static void fill_shifted(const FTerm *call, const int64_t *extents, FTermList results) {
    const FTerm *shifts = LIST_AT(call->operands, 1);
    const FTerm *dim = f_named_operand(call, "dim");
    const Lines lines = lines_along(call->rank, extents, dim == NULL ? 1 : dim->integer);
    const __int128_t length = (__int128_t)lines.length;
    if (shifts->rank > 0 && shifts->operands.count != lines.count)
        return;
    for (size_t line = 0; line < lines.count; line++) {
        for (size_t step = 0; step < lines.length; step++) {
            __int128_t from = (__int128_t)step + f_element_of(shifts, line)->integer;
            if (call->intrinsic->formula == F_FORMULA_CSHIFT)
                from = (from % length + length) % length;
            results.items[place_in(lines, line, step)] =
                from < 0 || from >= length
                    ? boundary_of(call, line)
                    : f_element_of(call->operands.items[0], place_in(lines, line, (size_t)from));
        }
    }
}

static void fill_spread(const FTerm *call, const int64_t *extents, FTermList results) {
    const Lines lines = lines_along(call->rank, extents, LIST_AT(call->operands, 1)->integer);
    for (size_t line = 0; line < lines.count && results.count > 0; line++) {
        for (size_t step = 0; step < lines.length; step++)
            results.items[place_in(lines, line, step)] =
                f_element_of(call->operands.items[0], line);
    }
}

static void fill_transposed(const FTerm *call, const int64_t *extents, FTermList results) {
    for (int64_t column = 0; column < extents[1] && results.count > 0; column++) {
        for (int64_t row = 0; row < extents[0]; row++)
            results.items[row + column * extents[0]] =
                f_element_of(LIST_AT(call->operands, 0), (size_t)(column + row * extents[1]));
    }
}

static void fill_unpacked(const FTerm *call, FTermList results) {
    const FTermList vector = LIST_AT(call->operands, 0)->operands;
    size_t used = 0;
    for (size_t index = 0; index < results.count; index++) {
        if (!holds(LIST_AT(call->operands, 1), index))
            results.items[index] = f_element_of(LIST_AT(call->operands, 2), index);
        else if (used < vector.count)
            results.items[index] = vector.items[used++];
    }
}

static const FTerm *packed(const FTerm *call) {
    const FTermList array = LIST_AT(call->operands, 0)->operands;
    const FTerm *vector = LIST_AT(call->operands, 2);
    FTermList results = {0};
    for (size_t index = 0; index < array.count; index++) {
        if (holds(call->operands.items[1], index))
            LIST_APPEND(&results, array.items[index]);
    }
    while (vector != NULL && results.count < vector->operands.count)
        LIST_APPEND(&results, f_element_of(vector, results.count));
    return f_folded_vector(call->type, results);
}

const FTerm *f_fold_rearrangement(const FTerm *call) {
    int64_t extents[F_RANK_LIMIT] = {0};
    FTermList results = {0};
    if (call->intrinsic->formula == F_FORMULA_PACK)
        return packed(call);
    if (!start_result(call, extents, &results))
        return NULL;
    switch (call->intrinsic->formula) {
    case F_FORMULA_TRANSPOSE:
        fill_transposed(call, extents, results);
        break;
    case F_FORMULA_RESHAPE:
        fill_reshaped(call, extents, results);
        break;
    case F_FORMULA_SPREAD:
        fill_spread(call, extents, results);
        break;
    case F_FORMULA_UNPACK:
        fill_unpacked(call, results);
        break;
    default:
        fill_shifted(call, extents, results);
    }
    return finish_result(call, extents, results);
}
