/* Makes the term for a call of an intrinsic: its type and rank by the row's rules, then its value
 * if it has one. */
#include "front/fortran/terms/signature.h"

#include <glib.h>
#include <inttypes.h>
#include <string.h>

static FType double_type(const FOptions *options, FCategory category) {
    const bool is_promoted = options->double_kind == 8 && options->kind_for_real8 != 0;
    return f_plain_type(category, is_promoted ? options->kind_for_real8 : options->double_kind);
}

/* Unlike cmplx, gfortran's complex keeps the kind of its real arguments. */
static FType complex_type(const FOptions *options, const FTerm *call, FType first) {
    return first.category == F_REAL && strcmp(call->intrinsic->name, "complex") == 0
               ? f_plain_type(F_COMPLEX, first.kind)
               : f_default_type(options, F_COMPLEX);
}

static FType type_by_rule(const FOptions *options, FTypeRule rule, const FTerm *call) {
    const FTerm *operand = LIST_AT(call->operands, rule == F_GIVES_SECOND);
    const FType given = operand == NULL ? f_plain_type(F_TYPELESS, 0) : operand->type;
    const FType part = given.category == F_COMPLEX ? f_plain_type(F_REAL, given.kind) : given;
    switch (rule) {
    case F_GIVES_NOTHING:
        return f_plain_type(F_TYPELESS, 0);
    case F_GIVES_PART:
        return part;
    case F_GIVES_INTEGER:
        return f_default_type(options, F_INTEGER);
    case F_GIVES_SIZE:
        return f_plain_type(F_INTEGER, 8);
    case F_GIVES_LOGICAL:
        return f_default_type(options, F_LOGICAL);
    case F_GIVES_REAL:
        return given.category == F_COMPLEX ? part : f_default_type(options, F_REAL);
    case F_GIVES_DOUBLE:
        return double_type(options, F_REAL);
    case F_GIVES_COMPLEX:
        return complex_type(options, call, given);
    case F_GIVES_DOUBLE_COMPLEX:
        return double_type(options, F_COMPLEX);
    case F_GIVES_LETTER:
        return f_character_type(1);
    case F_GIVES_TEXT:
        return f_character_type(-1);
    default:
        return given;
    }
}

static FType longest_text(FTermList operands) {
    int64_t longest = 0;
    FOR_EACH (operand, operands) {
        int64_t length = 0;
        if (*operand == NULL || !f_integer_value((*operand)->type.length, &length))
            return f_character_type(-1);
        longest = MAX(longest, length);
    }
    return f_character_type(longest);
}

static FType result_type(const FOptions *options, const FTerm *call) {
    const FFormula formula = call->intrinsic->formula;
    FType type = type_by_rule(options, call->intrinsic->type, call);
    const FTerm *kind = f_named_operand(call, "kind");
    if (kind != NULL)
        type.kind = f_checked_kind(type.category, kind);
    if (type.category == F_CHARACTER && (formula == F_FORMULA_MIN || formula == F_FORMULA_MAX))
        return longest_text(call->operands);
    return type;
}

static uint8_t product_rank(const FTerm *call) {
    const FTerm *left = LIST_AT(call->operands, 0);
    const FTerm *right = LIST_AT(call->operands, 1);
    int64_t columns = 0;
    int64_t rows = 0;
    if (left->rank > 2 || right->rank > 2 || left->rank + right->rank == 2)
        f_refuse(call->position, "'matmul' takes two matrices, or a matrix and a vector");
    if (f_constant_extent(left, (uint8_t)(left->rank - 1), &columns) &&
        f_constant_extent(right, 0, &rows) && columns != rows)
        f_refuse(call->position, "'matmul' cannot multiply %" PRId64 " columns by %" PRId64 " rows",
                 columns, rows);
    return (uint8_t)(left->rank + right->rank - 2);
}

static uint8_t particular_rank(const FTerm *call) {
    const FTerm *const *operands = call->operands.items;
    int64_t rank = 0;
    switch (call->intrinsic->formula) {
    case F_FORMULA_MATMUL:
        return product_rank(call);
    case F_FORMULA_TRANSPOSE:
        return 2;
    case F_FORMULA_PACK:
        return 1;
    case F_FORMULA_TRANSFER:
        return operands[1]->rank > 0 || operands[2] != NULL;
    case F_FORMULA_SPREAD:
        rank = operands[0]->rank + 1;
        break;
    default:
        if (!f_constant_extent(operands[1], 0, &rank))
            f_refuse(call->position, "the argument 'shape' of 'reshape' needs a constant size");
    }
    if (rank < 1 || rank > F_RANK_LIMIT)
        f_refuse(call->position, "an array cannot have rank %" PRId64, rank);
    return (uint8_t)rank;
}

static uint8_t result_rank(const FTerm *call) {
    const FTerm *first = LIST_AT(call->operands, 0);
    const bool has_dim = f_named_operand(call, "dim") != NULL;
    switch (call->intrinsic->rank) {
    case F_RANK_SCALAR:
        return 0;
    case F_RANK_ELEMENTAL:
        return f_conforming_rank(call->operands, call->position);
    case F_RANK_FIRST:
        return first == NULL ? 0 : first->rank;
    case F_RANK_SECOND:
        return LIST_AT(call->operands, 1)->rank;
    case F_RANK_REDUCED:
        return has_dim ? (uint8_t)(first->rank - 1) : 0;
    case F_RANK_LOCATION:
        return has_dim ? (uint8_t)(first->rank - 1) : 1;
    case F_RANK_BOUNDS:
        return !has_dim;
    default:
        return particular_rank(call);
    }
}

/* What the row's notation cannot say. */
static void check_shapes(const FTerm *call) {
    const FIntrinsic *intrinsic = call->intrinsic;
    const FTerm *first = LIST_AT(call->operands, 0);
    if (intrinsic->class == F_CLASS_ELEMENTAL || first == NULL)
        return;
    const int rank = first->rank + (intrinsic->formula == F_FORMULA_SPREAD);
    int64_t dim = 0;
    if (f_integer_value(f_named_operand(call, "dim"), &dim) &&
        (dim < 1 || (rank > 0 && dim > rank)))
        f_refuse(call->position, "'%s' has no dimension %" PRId64, f_term_text(first), dim);
    if (intrinsic->formula == F_FORMULA_DOT_PRODUCT)
        f_conforming_rank(call->operands, call->position);
    const FTerm *other =
        intrinsic->formula == F_FORMULA_UNPACK ? LIST_AT(call->operands, 2) : first;
    f_conforming_rank(F_TERMS(other, f_named_operand(call, "mask")), call->position);
    const char *const fillers[] = {"pad", "vector", "field", "boundary"};
    for (size_t index = 0; index < COUNT_OF(fillers); index++) {
        const FTerm *filler = f_named_operand(call, fillers[index]);
        if (filler != NULL && (filler->type.category != first->type.category ||
                               filler->type.kind != first->type.kind))
            f_refuse(call->position, "the argument '%s' of '%s' must be %s", fillers[index],
                     intrinsic->name, f_type_text(first->type));
    }
}

/* A BOZ constant takes the type that the rest of the call suggests. */
static void type_bit_patterns(FTerm *call) {
    const FFormula formula = call->intrinsic->formula;
    if (formula != F_FORMULA_CMPLX && formula != F_FORMULA_COMPARE_BITS)
        return;
    const FType type = formula == F_FORMULA_CMPLX ? f_plain_type(F_REAL, call->type.kind)
                                                  : f_plain_type(F_INTEGER, 8);
    FOR_EACH (operand, call->operands) {
        if (*operand != NULL && (*operand)->type.category == F_TYPELESS)
            *operand = f_convert(type, *operand);
    }
}

static const FTerm *converted_value(FType type, const FTerm *term) {
    const FTerm *value = f_convert(type, term);
    return f_root_symbol(value) != NULL ? f_parenthesized(value) : value;
}

static const FTerm *folded(const FTerm *call) {
    const FIntrinsic *intrinsic = call->intrinsic;
    if (intrinsic->formula == F_FORMULA_CONVERT ||
        (intrinsic->formula == F_FORMULA_CMPLX && LIST_AT(call->operands, 1) == NULL))
        return converted_value(call->type, LIST_AT(call->operands, 0));
    if (intrinsic->fold == NULL)
        return call;
    if (intrinsic->class == F_CLASS_ELEMENTAL)
        return f_fold_elementwise(call, intrinsic->fold);
    /* The mold of transfer need not be a constant. */
    const bool takes_any =
        intrinsic->class == F_CLASS_INQUIRY || intrinsic->formula == F_FORMULA_TRANSFER;
    const FTerm *ready = takes_any ? call : f_with_constant_operands(call);
    const FTerm *value = ready == NULL ? NULL : intrinsic->fold(ready);
    return value != NULL ? value : call;
}

const FTerm *f_intrinsic_reference(const FOptions *options, const char *name, FActualList actuals,
                                   Position position) {
    const bool is_atan2 = actuals.count == 2 && strcmp(name, "atan") == 0;
    const FIntrinsic *intrinsic = f_find_intrinsic(is_atan2 ? "atan2" : name);
    if (intrinsic == NULL)
        f_refuse(position, "the intrinsic '%s' is not supported in device code", name);
    FTerm *call = f_new_term(F_TERM_INTRINSIC, f_plain_type(F_TYPELESS, 0), 0, position);
    call->intrinsic = intrinsic;
    call->operands = f_intrinsic_operands(intrinsic, name, actuals, position);
    if (strcmp(name, "allocated") == 0) {
        const FTerm *const *operands = call->operands.items;
        call->operands = F_TERMS(operands[0] != NULL ? operands[0] : operands[1]);
        if (call->operands.items[0] == NULL)
            f_refuse(position, "the argument 'array' of 'allocated' is missing");
    }
    check_shapes(call);
    call->type = result_type(options, call);
    call->rank = result_rank(call);
    type_bit_patterns(call);
    const FTypeRule conversion =
        strcmp(name, intrinsic->name) == 0 ? F_GIVES_FIRST : f_specific_conversion(name);
    return conversion == F_GIVES_FIRST
               ? folded(call)
               : f_convert(type_by_rule(options, conversion, call), folded(call));
}

const FTerm *f_intrinsic_term(const FOptions *options, const char *name, FTermList arguments,
                              Position position) {
    FActualList actuals = {0};
    FOR_EACH (argument, arguments)
        LIST_APPEND(&actuals, (FActual){.term = *argument});
    return f_intrinsic_reference(options, name, actuals, position);
}
