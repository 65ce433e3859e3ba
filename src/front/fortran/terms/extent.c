/* What is known of a term's shape when compiling. */
#include "front/fortran/terms/resolver.h"

#include <glib.h>
#include <inttypes.h>

const FShape *f_declared_shape(const FTerm *term) {
    const FShape *shape = term->kind == F_TERM_SYMBOL      ? &term->symbol->shape
                          : term->kind == F_TERM_COMPONENT ? &term->component->shape
                                                           : NULL;
    if (shape != NULL && shape->kind == F_SELECTED)
        return term->symbol->selector == NULL ? shape : f_declared_shape(term->symbol->selector);
    return shape != NULL && shape->kind != F_SCALAR ? shape : NULL;
}

static bool has_bounds(const FShape *shape) {
    return shape->bounds != NULL && (shape->kind == F_EXPLICIT || shape->kind == F_ASSUMED_SIZE ||
                                     shape->kind == F_ASSUMED_SHAPE);
}

bool f_constant_lower(const FTerm *array, uint8_t dimension, int64_t *lower) {
    const FShape *shape = f_declared_shape(array);
    *lower = 1;
    if (shape != NULL)
        return has_bounds(shape) && f_integer_value(shape->bounds[dimension].lower, lower);
    /* An associate name for a pointer function's result has that pointer's bounds. */
    return array->kind != F_TERM_SYMBOL || array->symbol->selector == NULL ||
           array->symbol->selector->kind != F_TERM_CALL;
}

bool f_constant_upper(const FTerm *array, uint8_t dimension, int64_t *upper) {
    const FShape *shape = f_declared_shape(array);
    int64_t lower = 0;
    int64_t extent = 0;
    if (shape != NULL && has_bounds(shape) &&
        f_integer_value(shape->bounds[dimension].upper, upper))
        return true;
    if (array->kind == F_TERM_COMPONENT && shape != NULL)
        return false;
    if (!f_constant_lower(array, dimension, &lower) ||
        !f_constant_extent(array, dimension, &extent))
        return false;
    *upper = lower + extent - 1;
    return true;
}

static bool declared_extent(const FShape *shape, uint8_t dimension, int64_t *extent) {
    int64_t lower = 0;
    int64_t upper = 0;
    if (!has_bounds(shape) || !f_integer_value(shape->bounds[dimension].lower, &lower) ||
        !f_integer_value(shape->bounds[dimension].upper, &upper))
        return false;
    *extent = MAX(upper - lower + 1, 0);
    return true;
}

/* The term as a scalar variable, or null, plus a constant. */
static bool split_offset(const FTerm *term, const FSymbol **variable, int64_t *offset) {
    int64_t added = 0;
    *variable = term->kind == F_TERM_SYMBOL ? term->symbol : NULL;
    *offset = 0;
    if (*variable != NULL || f_integer_value(term, offset))
        return true;
    if (term->kind != F_TERM_BINARY ||
        (term->operation != F_ADD && term->operation != F_SUBTRACT) ||
        !f_integer_value(LIST_AT(term->operands, 1), &added) ||
        !split_offset(LIST_AT(term->operands, 0), variable, offset))
        return false;
    return term->operation == F_ADD ? !__builtin_add_overflow(*offset, added, offset)
                                    : !__builtin_sub_overflow(*offset, added, offset);
}

/* Ends that are left out are those of the array's dimension. */
static bool triplet_extent(const FTerm *triplet, const FTerm *array, uint8_t dimension,
                           int64_t *extent) {
    const FTerm *const *parts = triplet->operands.items;
    const FSymbol *variables[2] = {0};
    int64_t first = 0;
    int64_t last = 0;
    int64_t step = 1;
    if (!(parts[0] == NULL ? f_constant_lower(array, dimension, &first)
                           : split_offset(parts[0], &variables[0], &first)) ||
        !(parts[1] == NULL ? f_constant_upper(array, dimension, &last)
                           : split_offset(parts[1], &variables[1], &last)) ||
        variables[0] != variables[1] || (parts[2] != NULL && !f_integer_value(parts[2], &step)))
        return false;
    const __int128_t count = ((__int128_t)last - first + step) / step;
    *extent = (int64_t)CLAMP(count, 0, INT64_MAX);
    return true;
}

static bool section_extent(const FTerm *section, uint8_t dimension, int64_t *extent) {
    uint8_t seen = 0;
    for (uint8_t index = 0; index < (uint8_t)section->operands.count; index++) {
        const FTerm *subscript = section->operands.items[index];
        if (subscript->rank == 0 || seen++ != dimension)
            continue;
        return subscript->kind == F_TERM_TRIPLET
                   ? triplet_extent(subscript, section->base, index, extent)
                   : f_constant_extent(subscript, 0, extent);
    }
    return f_constant_extent(section->base->base, dimension, extent);
}

static bool list_size(FTermList items, int64_t *size) {
    *size = 0;
    FOR_EACH (item, items) {
        int64_t trips = 1;
        int64_t each = 0;
        const bool is_known = (*item)->kind == F_TERM_IMPLIED_DO
                                  ? triplet_extent((*item)->base, *item, 0, &trips) &&
                                        list_size((*item)->operands, &each)
                                  : f_constant_size(*item, &each);
        if (!is_known || __builtin_mul_overflow(trips, each, &each) ||
            __builtin_add_overflow(*size, each, size))
            return false;
    }
    return true;
}

static bool elemental_extent(FTermList operands, uint8_t dimension, int64_t *extent) {
    FOR_EACH (operand, operands) {
        if (*operand != NULL && f_constant_extent(*operand, dimension, extent))
            return true;
    }
    return false;
}

static bool transferred_extent(const FTerm *call, int64_t *extent) {
    const FTerm *source = LIST_AT(call->operands, 0);
    if (LIST_AT(call->operands, 2) != NULL)
        return f_integer_value(call->operands.items[2], extent);
    const int64_t from = f_stored_size(source->type, call->position);
    const int64_t to = f_stored_size(call->type, call->position);
    if (from < 0 || to <= 0 || !f_constant_size(source, extent))
        return false;
    *extent = (*extent * from + to - 1) / to;
    return true;
}

static bool particular_extent(const FTerm *call, uint8_t dimension, int64_t *extent) {
    const FTerm *const *operands = call->operands.items;
    const FTerm *shape = NULL;
    int64_t along = 0;
    switch (call->intrinsic->formula) {
    case F_FORMULA_TRANSPOSE:
        return f_constant_extent(operands[0], dimension == 0, extent);
    case F_FORMULA_MATMUL:
        return dimension == 0 && operands[0]->rank == 2 ? f_constant_extent(operands[0], 0, extent)
                                                        : f_constant_extent(operands[1], 1, extent);
    case F_FORMULA_RESHAPE:
        shape = f_constant_value(operands[1]);
        shape = shape != NULL ? shape : operands[1];
        return shape->kind == F_TERM_ARRAY && shape->operands.count == call->rank &&
               f_integer_value(shape->operands.items[dimension], extent);
    case F_FORMULA_SPREAD:
        if (!f_integer_value(operands[1], &along))
            return false;
        return dimension == along - 1
                   ? f_integer_value(operands[2], extent)
                   : f_constant_extent(operands[0], (uint8_t)(dimension - (dimension >= along)),
                                       extent);
    case F_FORMULA_PACK:
        return operands[2] != NULL && f_constant_extent(operands[2], 0, extent);
    default:
        return transferred_extent(call, extent);
    }
}

static bool intrinsic_extent(const FTerm *call, uint8_t dimension, int64_t *extent) {
    const FTerm *first = LIST_AT(call->operands, 0);
    const FTerm *dim = f_named_operand(call, "dim");
    int64_t along = 0;
    switch (call->intrinsic->rank) {
    case F_RANK_ELEMENTAL:
        return elemental_extent(call->operands, dimension, extent);
    case F_RANK_FIRST:
        return !f_is_null_pointer(call) && f_constant_extent(first, dimension, extent);
    case F_RANK_SECOND:
        return f_constant_extent(LIST_AT(call->operands, 1), dimension, extent);
    case F_RANK_PARTICULAR:
        if (!particular_extent(call, dimension, extent))
            return false;
        *extent = MAX(*extent, 0);
        return true;
    default:
        *extent = first->rank;
        if (dim == NULL)
            return first->kind != F_TERM_SYMBOL || first->symbol->shape.kind != F_ASSUMED_RANK;
        return f_integer_value(dim, &along) &&
               f_constant_extent(first, (uint8_t)(dimension + (dimension >= along - 1)), extent);
    }
}

static bool symbol_extent(const FSymbol *symbol, uint8_t dimension, int64_t *extent) {
    if (symbol->kind == F_CONSTANT)
        return f_constant_extent(symbol->value, dimension, extent);
    if (symbol->selector != NULL)
        return f_constant_extent(symbol->selector, dimension, extent);
    return declared_extent(&symbol->shape, dimension, extent);
}

bool f_constant_extent(const FTerm *term, uint8_t dimension, int64_t *extent) {
    if (dimension >= term->rank)
        return false;
    switch (term->kind) {
    case F_TERM_SYMBOL:
        return symbol_extent(term->symbol, dimension, extent);
    case F_TERM_COMPONENT:
        return term->component->shape.rank > 0
                   ? declared_extent(&term->component->shape, dimension, extent)
                   : f_constant_extent(term->base, dimension, extent);
    case F_TERM_ELEMENT:
        return section_extent(term, dimension, extent);
    case F_TERM_SUBSTRING:
    case F_TERM_PART:
        return f_constant_extent(term->base, dimension, extent);
    case F_TERM_ARRAY:
        if (term->extents == NULL)
            return list_size(term->operands, extent);
        *extent = term->extents[dimension];
        return true;
    case F_TERM_INTRINSIC:
        return intrinsic_extent(term, dimension, extent);
    case F_TERM_CALL:
        return (term->symbol->attributes & F_ELEMENTAL) != 0
                   ? elemental_extent(term->operands, dimension, extent)
                   : declared_extent(&term->symbol->shape, dimension, extent);
    case F_TERM_TRIPLET:
    case F_TERM_IMPLIED_DO:
        return false;
    default:
        return elemental_extent(term->operands, dimension, extent);
    }
}

bool f_constant_size(const FTerm *term, int64_t *size) {
    int64_t extents[F_RANK_LIMIT] = {0};
    for (uint8_t dimension = 0; dimension < term->rank; dimension++) {
        if (!f_constant_extent(term, dimension, &extents[dimension]))
            return false;
    }
    *size = f_extents_product(term->rank, extents);
    return true;
}

static void check_conformity(const FTerm *left, const FTerm *right, Position position) {
    if (left->rank != right->rank)
        f_refuse(position, "'%s' has rank %d, but '%s' has rank %d", f_term_text(left), left->rank,
                 f_term_text(right), right->rank);
    for (uint8_t dimension = 0; dimension < left->rank; dimension++) {
        int64_t first = 0;
        int64_t second = 0;
        if (f_constant_extent(right, dimension, &second) &&
            f_constant_extent(left, dimension, &first) && first != second)
            f_refuse(position,
                     "'%s' and '%s' differ in shape: dimension %d has %" PRId64 " and %" PRId64
                     " elements",
                     f_term_text(left), f_term_text(right), dimension + 1, first, second);
    }
}

uint8_t f_conforming_rank(FTermList terms, Position position) {
    const FTerm *model = NULL;
    FOR_EACH (term, terms) {
        if (*term == NULL || (*term)->rank == 0)
            continue;
        if (model != NULL)
            check_conformity(model, *term, position);
        model = *term;
    }
    return model == NULL ? 0 : model->rank;
}
