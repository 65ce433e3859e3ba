/* Folded arrays, and elemental operations on them. */
#include "front/fortran/terms/resolver.h"

#include <glib.h>

const FTerm *f_folded_array(FType type, uint8_t rank, const int64_t *extents, FTermList elements) {
    if (rank == 0)
        return LIST_AT(elements, 0);
    if (type.category == F_CHARACTER && elements.count > 0)
        type.length = elements.items[0]->type.length;
    FTerm *array = f_new_term(F_TERM_ARRAY, type, rank, NO_POSITION);
    array->extents = arena_copy(extents, rank * sizeof *extents);
    array->operands = elements;
    return array;
}

const FTerm *f_folded_vector(FType type, FTermList elements) {
    const int64_t extent = (int64_t)elements.count;
    return f_folded_array(type, 1, &extent, elements);
}

int64_t f_extents_product(uint8_t rank, const int64_t *extents) {
    int64_t product = 1;
    for (uint8_t dimension = 0; dimension < rank; dimension++) {
        if (__builtin_mul_overflow(product, extents[dimension], &product))
            product = INT64_MAX;
    }
    return product;
}

const FTerm *f_spread_constant(const FTerm *value, uint8_t rank, const int64_t *extents) {
    const FTermList elements = f_absent_terms((size_t)f_extents_product(rank, extents));
    FOR_EACH (element, elements)
        *element = value;
    return f_folded_array(value->type, rank, extents, elements);
}

const FTerm *f_element_of(const FTerm *value, size_t index) {
    return value == NULL || value->rank == 0 ? value : LIST_AT(value->operands, index);
}

FTerm *f_with_constant_operands(const FTerm *term) {
    FTermList values = {0};
    FOR_EACH (operand, term->operands) {
        const FTerm *value = f_constant_value(*operand);
        if (*operand != NULL && value == NULL)
            return NULL;
        if (values.items == NULL)
            values = f_absent_terms(term->operands.count);
        values.items[operand - term->operands.items] = value;
    }
    FTerm *copy = f_copy_term(term);
    copy->operands = values;
    return copy;
}

static const FTerm *fold_elements(const FTerm *whole, FFolder *fold) {
    const FTerm *model = NULL;
    FOR_EACH (operand, whole->operands) {
        if (*operand != NULL && (*operand)->rank > 0)
            model = *operand;
    }
    if (model == NULL)
        return fold(whole);
    if (model->operands.count > F_FOLDED_LIMIT)
        return NULL;
    FTerm single = *whole;
    single.rank = 0;
    single.operands = f_absent_terms(whole->operands.count);
    const FTermList results = f_absent_terms(model->operands.count);
    for (size_t index = 0; index < results.count; index++) {
        for (size_t place = 0; place < whole->operands.count; place++)
            single.operands.items[place] = f_element_of(whole->operands.items[place], index);
        results.items[index] = fold(&single);
        if (results.items[index] == NULL)
            return NULL;
    }
    return f_folded_array(whole->type, model->rank, model->extents, results);
}

const FTerm *f_fold_elementwise(const FTerm *term, FFolder *fold) {
    const FTerm *whole = f_with_constant_operands(term);
    const FTerm *value = whole == NULL ? NULL : fold_elements(whole, fold);
    if (value == NULL)
        return term;
    FTerm *located = f_copy_term(value);
    located->position = term->position;
    return located;
}

static const FTerm *folded_or_refused(const FTerm *term, const FTerm *written) {
    const FTerm *value = f_constant_value(term);
    int64_t size = 0;
    if (value == NULL && f_constant_size(term, &size) && size > F_FOLDED_LIMIT)
        f_refuse(written->position, "a constant array may have at most %d computed elements",
                 F_FOLDED_LIMIT);
    if (value == NULL)
        f_refuse(written->position, "the value of '%s' cannot be worked out when compiling",
                 f_term_text(written));
    return value;
}

/* False for a constant that takes its shape from its value. */
static bool declared_extents(FShape shape, int64_t *extents) {
    for (uint8_t dimension = 0; dimension < shape.rank; dimension++) {
        int64_t lower = 1;
        int64_t upper = 0;
        if (shape.bounds == NULL || !f_integer_value(shape.bounds[dimension].upper, &upper))
            return false;
        f_integer_value(shape.bounds[dimension].lower, &lower);
        extents[dimension] = MAX(upper - lower + 1, 0);
    }
    return true;
}

const FTerm *f_initial_value(FType type, FShape shape, const FTerm *term) {
    if (f_is_null_pointer(term))
        return term;
    const FTerm *value = folded_or_refused(f_convert(type, term), term);
    int64_t extents[F_RANK_LIMIT] = {0};
    const bool has_extents = declared_extents(shape, extents);
    const int64_t size = f_extents_product(shape.rank, extents);
    if (!has_extents && value->rank == shape.rank)
        return value;
    if (!has_extents ||
        (value->rank > 0 && (shape.rank == 0 || value->operands.count != (size_t)size)))
        f_refuse(term->position, "'%s' has not the shape of what it initializes",
                 f_term_text(term));
    if (value->rank > 0)
        return f_folded_array(value->type, shape.rank, extents, value->operands);
    if (size > F_SPREAD_LIMIT)
        f_refuse(term->position, "an initialized array may have at most %d elements",
                 F_SPREAD_LIMIT);
    return f_spread_constant(value, shape.rank, extents);
}
