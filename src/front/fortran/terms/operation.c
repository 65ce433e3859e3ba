/* Intrinsic operations and conversions (Fortran 2018, 10.1.5 and 10.2.1.3). */
#include "front/fortran/terms/resolver.h"

#include <glib.h>

bool f_is_numeric(FType type) {
    return type.category == F_INTEGER || type.category == F_REAL || type.category == F_COMPLEX;
}

bool f_extends(const FDerived *derived, const FDerived *ancestor) {
    while (derived != NULL && derived != ancestor)
        derived = derived->parent;
    return derived != NULL;
}

static bool is_whole(FType type) {
    return type.category == F_INTEGER || type.category == F_LOGICAL;
}

/* gfortran also assigns logicals to integers, and the reverse. */
bool f_is_convertible(FType target, FType source) {
    if (target.category == F_DERIVED)
        return source.category == F_DERIVED &&
               (source.derived == target.derived ||
                (target.is_polymorphic && f_extends(source.derived, target.derived)));
    return target.category == source.category || (is_whole(target) && is_whole(source)) ||
           (f_is_numeric(target) && f_is_numeric(source));
}

FType f_common_type(FType left, FType right) {
    if (left.category == F_TYPELESS ||
        (left.category == F_INTEGER && right.category != F_INTEGER && right.category != F_TYPELESS))
        return right;
    if (right.category == F_TYPELESS ||
        (right.category == F_INTEGER && left.category != F_INTEGER) ||
        left.category == F_CHARACTER || left.category == F_DERIVED)
        return left;
    return f_plain_type(MAX(left.category, right.category), MAX(left.kind, right.kind));
}

static const FTerm *fold_conversion(const FTerm *term) {
    return f_convert_scalar(term->type, LIST_AT(term->operands, 0), term->position);
}

/* A length that is not constant is left to the assignment. */
static bool needs_conversion(FType target, FType source) {
    int64_t wanted = 0;
    int64_t length = 0;
    if (target.category == F_CHARACTER)
        return f_integer_value(target.length, &wanted) &&
               !(f_integer_value(source.length, &length) && length == wanted);
    return target.category != source.category ||
           (target.category != F_DERIVED && target.kind != source.kind);
}

const FTerm *f_convert(FType type, const FTerm *term) {
    const bool is_bits = term->kind == F_TERM_CONSTANT && term->type.category == F_TYPELESS;
    if (!f_is_convertible(type, term->type) && !(is_bits && f_is_numeric(type)))
        f_refuse(term->position, "'%s' is %s, and cannot be converted to %s", f_term_text(term),
                 f_type_text(term->type), f_type_text(type));
    if (!needs_conversion(type, term->type))
        return term;
    FTerm *conversion = f_new_term(F_TERM_CONVERT, type, term->rank, term->position);
    conversion->operands = F_TERMS(term);
    const FTerm *result = f_fold_elementwise(conversion, fold_conversion);
    if (is_bits && result == conversion)
        f_refuse(term->position, "a BOZ constant of %s is not supported", f_type_text(type));
    return result;
}

static bool is_comparison(FOperator operation) {
    return operation >= F_EQUAL && operation <= F_GREATER_EQUAL;
}

static bool takes_operands(FOperator operation, FType left, FType right) {
    const bool are_numbers = f_is_numeric(left) && f_is_numeric(right);
    const bool are_texts = left.category == F_CHARACTER && right.category == F_CHARACTER;
    if (operation == F_EQUAL || operation == F_NOT_EQUAL)
        return are_numbers || are_texts;
    if (is_comparison(operation))
        return are_texts ||
               (are_numbers && left.category != F_COMPLEX && right.category != F_COMPLEX);
    if (operation == F_NOT || (operation >= F_AND && operation <= F_NOT_EQUIVALENT))
        return left.category == F_LOGICAL && right.category == F_LOGICAL;
    return operation == F_CONCATENATE ? are_texts : operation != F_DEFINED && are_numbers;
}

bool f_is_intrinsic_operation(FOperator operation, const FTerm *left, const FTerm *right) {
    if (right == NULL)
        return takes_operands(operation, left->type, left->type);
    return takes_operands(operation, left->type, right->type) &&
           (left->rank == 0 || right->rank == 0 || left->rank == right->rank);
}

static const FTerm *fold_unary(const FTerm *term) {
    return f_negate_scalar(LIST_AT(term->operands, 0), term->position);
}

const FTerm *f_unary_term(FOperator operation, const FTerm *operand, Position position) {
    if (!f_is_intrinsic_operation(operation, operand, NULL))
        f_refuse(position, "this operator cannot take %s", f_type_text(operand->type));
    if (operation == F_IDENTITY)
        return f_parenthesized(operand);
    FTerm *term = f_new_term(F_TERM_UNARY, operand->type, operand->rank, position);
    term->operation = operation;
    term->operands = F_TERMS(operand);
    return f_fold_elementwise(term, fold_unary);
}

static const FTerm *fold_binary(const FTerm *term) {
    return f_combine_scalars(term->operation, term->type, LIST_AT(term->operands, 0),
                             LIST_AT(term->operands, 1), term->position);
}

static FType concatenated_type(FType left, FType right) {
    int64_t first = 0;
    int64_t second = 0;
    const bool is_known =
        f_integer_value(left.length, &first) && f_integer_value(right.length, &second);
    return f_character_type(is_known ? MAX(first, 0) + MAX(second, 0) : -1);
}

const FTerm *f_binary_term(FOperator operation, const FTerm *left, const FTerm *right,
                           Position position) {
    if (!takes_operands(operation, left->type, right->type))
        f_refuse(position, "this operator cannot take %s and %s", f_type_text(left->type),
                 f_type_text(right->type));
    const uint8_t rank = f_conforming_rank(F_TERMS(left, right), position);
    FType type = f_common_type(left->type, right->type);
    if (type.category == F_CHARACTER) {
        type = concatenated_type(left->type, right->type);
    } else {
        const bool keeps_exponent =
            operation == F_POWER && right->type.category == F_INTEGER && type.category != F_INTEGER;
        left = f_convert(type, left);
        right = keeps_exponent ? right : f_convert(type, right);
    }
    FTerm *term =
        f_new_term(F_TERM_BINARY, is_comparison(operation) ? f_plain_type(F_LOGICAL, 4) : type,
                   rank, position);
    term->operation = operation;
    term->operands = F_TERMS(left, right);
    return f_fold_elementwise(term, fold_binary);
}
