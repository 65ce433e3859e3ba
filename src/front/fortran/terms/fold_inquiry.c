/* Folds the inquiries about types and shapes, and the selection of kinds. */
#include "front/fortran/terms/constant.h"

#include <float.h>
#include <glib.h>
#include <math.h>

static const FRealModel real_models[] = {
    {4, 24, -125, 128, 6, 37},
    {8, 53, -1021, 1024, 15, 307},
#if LDBL_MANT_DIG == 64
    {10, 64, -16381, 16384, 18, 4931},
#endif
    {16, 113, -16381, 16384, 33, 4931},
};

const FRealModel *f_real_model(uint8_t kind) {
    for (size_t index = 0; index < COUNT_OF(real_models); index++) {
        if (real_models[index].kind == kind)
            return &real_models[index];
    }
    return NULL;
}

static int64_t integer_range(int64_t kind) {
    return (int64_t)((double)(kind * 8 - 1) * log10(2));
}

const FTerm *f_huge_constant(FType type) {
    if (type.category == F_INTEGER)
        return type.kind > 8 ? NULL : f_whole_constant(type, INT64_MAX >> (64 - type.kind * 8));
    return f_number_constant(type,
                             type.kind == 4   ? FLT_MAX
                             : type.kind == 8 ? DBL_MAX
                                              : LDBL_MAX,
                             0);
}

int64_t f_stored_size(FType type, Position position) {
    int64_t length = 0;
    if (type.is_polymorphic || type.category == F_TYPELESS)
        return -1;
    if (type.category == F_DERIVED)
        return f_complete(type.derived, position)->record->size;
    if (type.category == F_CHARACTER)
        return f_integer_value(type.length, &length) ? MAX(length, 0) * type.kind : -1;
    return (int64_t)(type.kind == 10 ? 16 : type.kind) * (type.category == F_COMPLEX ? 2 : 1);
}

/* Along a dimension with no elements, the bounds are 1 and 0. */
static bool shape_answer(FFormula formula, const FTerm *array, uint8_t dimension, int64_t *answer) {
    int64_t extent = 0;
    const bool has_extent = f_constant_extent(array, dimension, &extent);
    if (formula != F_FORMULA_LBOUND && formula != F_FORMULA_UBOUND) {
        *answer = extent;
        return has_extent;
    }
    if (has_extent && extent == 0) {
        *answer = formula == F_FORMULA_LBOUND;
        return true;
    }
    if (formula == F_FORMULA_UBOUND)
        return has_extent && f_constant_upper(array, dimension, answer);
    const FShape *shape = f_declared_shape(array);
    const bool is_open =
        shape != NULL && shape->kind == F_ASSUMED_SIZE && dimension == shape->rank - 1;
    return f_constant_lower(array, dimension, answer) && (has_extent || is_open || *answer == 1);
}

static const FTerm *fold_shape(const FTerm *call, const FTerm *array) {
    const FFormula formula = call->intrinsic->formula;
    const FTerm *dim = f_named_operand(call, "dim");
    int64_t answer = 0;
    if (dim != NULL)
        return dim->kind == F_TERM_CONSTANT &&
                       shape_answer(formula, array, (uint8_t)(dim->integer - 1), &answer)
                   ? f_checked_integer(call->type, answer, call->position)
                   : NULL;
    if (formula == F_FORMULA_SIZE)
        return f_constant_size(array, &answer)
                   ? f_checked_integer(call->type, answer, call->position)
                   : NULL;
    FTermList answers = {0};
    for (uint8_t dimension = 0; dimension < array->rank; dimension++) {
        if (!shape_answer(formula, array, dimension, &answer))
            return NULL;
        LIST_APPEND(&answers, f_whole_constant(call->type, answer));
    }
    return f_folded_vector(call->type, answers);
}

static const FTerm *fold_size(const FTerm *call, const FTerm *subject) {
    const FFormula formula = call->intrinsic->formula;
    const int64_t size = f_stored_size(subject->type, call->position);
    int64_t factor = formula == F_FORMULA_LEN ? 1 : 8;
    if (size < 0 || (formula == F_FORMULA_SIZEOF && !f_constant_size(subject, &factor)))
        return NULL;
    return f_checked_integer(call->type, (__int128_t)size * factor, call->position);
}

static const FTerm *fold_model(const FTerm *call, FType type) {
    const bool is_integer = type.category == F_INTEGER;
    const FRealModel *model = f_real_model(is_integer ? 4 : type.kind);
    switch (call->intrinsic->formula) {
    case F_FORMULA_DIGITS:
        return f_whole_constant(call->type, is_integer ? type.kind * 8 - 1 : model->digits);
    case F_FORMULA_RANGE:
        return f_whole_constant(call->type, is_integer ? integer_range(type.kind) : model->range);
    case F_FORMULA_PRECISION:
        return f_whole_constant(call->type, model->precision);
    case F_FORMULA_RADIX:
        return f_whole_constant(call->type, 2);
    case F_FORMULA_MAXEXPONENT:
        return f_whole_constant(call->type, model->greatest_exponent);
    case F_FORMULA_MINEXPONENT:
        return f_whole_constant(call->type, model->least_exponent);
    case F_FORMULA_EPSILON:
        return f_number_constant(type, ldexpl(1, 1 - model->digits), 0);
    case F_FORMULA_TINY:
        return f_number_constant(type, ldexpl(1, model->least_exponent - 1), 0);
    default:
        return f_huge_constant(type);
    }
}

const FTerm *f_fold_inquiry(const FTerm *call) {
    const FTerm *subject = LIST_AT(call->operands, 0);
    const bool has_rank =
        subject->kind != F_TERM_SYMBOL || subject->symbol->shape.kind != F_ASSUMED_RANK;
    switch (call->intrinsic->formula) {
    case F_FORMULA_NONE:
        return NULL;
    case F_FORMULA_KIND:
        return f_whole_constant(call->type, subject->type.kind);
    case F_FORMULA_RANK:
        return has_rank ? f_whole_constant(call->type, subject->rank) : NULL;
    case F_FORMULA_NEW_LINE:
        return f_string_constant("\n", 1);
    case F_FORMULA_SIZE:
    case F_FORMULA_SHAPE:
    case F_FORMULA_LBOUND:
    case F_FORMULA_UBOUND:
        return has_rank ? fold_shape(call, subject) : NULL;
    case F_FORMULA_SIZEOF:
        return has_rank ? fold_size(call, subject) : NULL;
    case F_FORMULA_LEN:
    case F_FORMULA_BIT_SIZE:
    case F_FORMULA_STORAGE_SIZE:
        return fold_size(call, subject);
    default:
        return fold_model(call, subject->type);
    }
}

/* The negative answers are those of Fortran 2018, 16.9.170. */
static int64_t selected_real_kind(const FTerm *call) {
    int64_t wanted[3] = {0, 0, 2};
    for (size_t index = 0; index < COUNT_OF(wanted); index++)
        f_integer_value(LIST_AT(call->operands, index), &wanted[index]);
    if (wanted[2] != 2)
        return -5;
    for (size_t index = 0; index < COUNT_OF(real_models); index++) {
        if (real_models[index].precision >= wanted[0] && real_models[index].range >= wanted[1])
            return real_models[index].kind;
    }
    const FRealModel *widest = &real_models[COUNT_OF(real_models) - 1];
    return -(widest->precision < wanted[0]) - 2 * (widest->range < wanted[1]);
}

static int64_t selected_integer_kind(int64_t range) {
    for (int64_t kind = 1; kind <= 16; kind *= 2) {
        if (integer_range(kind) >= range)
            return kind;
    }
    return -1;
}

static int64_t selected_character_kind(const FTerm *text) {
    const char *name = g_strchomp(arena_string(text->string, text->length));
    if (g_ascii_strcasecmp(name, "ascii") == 0 || g_ascii_strcasecmp(name, "default") == 0)
        return 1;
    return g_ascii_strcasecmp(name, "iso_10646") == 0 ? 4 : -1;
}

const FTerm *f_fold_kind(const FTerm *call) {
    const FFormula formula = call->intrinsic->formula;
    const FTerm *first = LIST_AT(call->operands, 0);
    return f_whole_constant(call->type, formula == F_FORMULA_REAL_KIND ? selected_real_kind(call)
                                        : formula == F_FORMULA_INTEGER_KIND
                                            ? selected_integer_kind(first->integer)
                                            : selected_character_kind(first));
}
