/* The values of designators whose roots and subscripts are constants. One that is out of bounds is
 * left unfolded, as it may never be evaluated. */
#include "front/fortran/terms/resolver.h"

typedef LIST(int64_t) Offsets;

static const FTerm *select_from_scalar(const FTerm *designator, const FTerm *value) {
    if (designator->kind == F_TERM_PART)
        return f_number_constant(designator->type,
                                 designator->integer == 0 ? value->real : value->imaginary, 0);
    if (designator->kind == F_TERM_COMPONENT) {
        const FDerived *derived = f_complete(value->type.derived, designator->position);
        for (size_t index = 0; index < derived->components.count; index++) {
            if (derived->components.items[index] == designator->component)
                return LIST_AT(value->operands, index);
        }
        return NULL;
    }
    int64_t ends[2] = {1, (int64_t)value->length};
    for (size_t end = 0; end < 2; end++) {
        const FTerm *given = LIST_AT(designator->operands, end);
        if (given != NULL && !f_integer_value(given, &ends[end]))
            return NULL;
    }
    if (ends[1] < ends[0])
        return f_string_constant("", 0);
    if (ends[0] < 1 || ends[1] > (int64_t)value->length)
        return NULL;
    const size_t length = (size_t)(ends[1] - ends[0] + 1);
    return f_string_constant(arena_string(value->string + ends[0] - 1, length), length);
}

static bool triplet_offsets(const FTerm *triplet, int64_t lower, int64_t extent, Offsets *offsets) {
    int64_t parts[3] = {lower, lower + extent - 1, 1};
    for (size_t index = 0; index < 3; index++) {
        const FTerm *given = LIST_AT(triplet->operands, index);
        if (given != NULL && !f_integer_value(given, &parts[index]))
            return false;
    }
    for (__int128_t at = parts[0]; parts[2] > 0 ? at <= parts[1] : at >= parts[1]; at += parts[2]) {
        if ((int64_t)offsets->count == extent)
            return false;
        LIST_APPEND(offsets, (int64_t)(at - lower));
    }
    return true;
}

/* What the subscript selects along one dimension, counted from 0. */
static bool subscript_offsets(const FTerm *subscript, int64_t lower, int64_t extent,
                              Offsets *offsets) {
    if (subscript->kind == F_TERM_TRIPLET) {
        if (!triplet_offsets(subscript, lower, extent, offsets))
            return false;
    } else {
        const FTerm *value = f_constant_value(subscript);
        if (value == NULL)
            return false;
        for (size_t index = 0; index < (value->rank == 0 ? 1 : value->operands.count); index++)
            LIST_APPEND(offsets, f_element_of(value, index)->integer - lower);
    }
    FOR_EACH (offset, *offsets) {
        if (*offset < 0 || *offset >= extent)
            return false;
    }
    return true;
}

static const FTerm *select_elements(const FTerm *designator, const FTerm *array) {
    const FShape *shape = f_declared_shape(designator->base);
    Offsets offsets[F_RANK_LIMIT] = {0};
    int64_t extents[F_RANK_LIMIT] = {0};
    uint8_t rank = 0;
    for (uint8_t dimension = 0; dimension < array->rank; dimension++) {
        const FTerm *subscript = LIST_AT(designator->operands, dimension);
        int64_t lower = 1;
        if (shape != NULL && shape->bounds != NULL)
            f_integer_value(shape->bounds[dimension].lower, &lower);
        if (!subscript_offsets(subscript, lower, array->extents[dimension], &offsets[dimension]))
            return NULL;
        if (subscript->rank > 0)
            extents[rank++] = (int64_t)offsets[dimension].count;
    }
    if (f_extents_product(rank, extents) > F_FOLDED_LIMIT)
        return NULL;
    const FTermList elements = f_absent_terms((size_t)f_extents_product(rank, extents));
    for (size_t index = 0; index < elements.count; index++) {
        size_t rest = index;
        int64_t place = 0;
        int64_t stride = 1;
        for (uint8_t dimension = 0; dimension < array->rank; dimension++) {
            const Offsets along = offsets[dimension];
            assert(along.count > 0);
            place += along.items[rest % along.count] * stride;
            rest /= along.count;
            stride *= array->extents[dimension];
        }
        elements.items[index] = f_element_of(array, (size_t)place);
    }
    return f_folded_array(designator->type, rank, extents, elements);
}

/* In a%b(i) with an array a, each element of a gives its own b. */
static bool is_within_elements(const FTerm *designator) {
    return designator->kind == F_TERM_ELEMENT && designator->base->kind == F_TERM_COMPONENT &&
           designator->base->base->rank > 0;
}

static const FTerm *select_from_element(const FTerm *designator, const FTerm *element) {
    if (!is_within_elements(designator))
        return select_from_scalar(designator, element);
    const FTerm *array = select_from_scalar(designator->base, element);
    return array == NULL ? NULL : select_elements(designator, array);
}

const FTerm *f_selected_constant(const FTerm *designator) {
    const bool is_within = is_within_elements(designator);
    const FTerm *value = f_constant_value(is_within ? designator->base->base : designator->base);
    if (value == NULL)
        return NULL;
    if (designator->kind == F_TERM_ELEMENT && !is_within)
        return select_elements(designator, value);
    if (value->rank == 0)
        return select_from_scalar(designator, value);
    FTermList elements = {0};
    FOR_EACH (element, value->operands) {
        const FTerm *part = select_from_element(designator, *element);
        if (part == NULL || part->rank > 0)
            return NULL;
        LIST_APPEND(&elements, part);
    }
    return f_folded_array(designator->type, value->rank, value->extents, elements);
}
