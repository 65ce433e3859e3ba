/* Constants: making them, and computing with them as gfortran does when it compiles. */
#ifndef GANGWAY_FRONT_FORTRAN_TERMS_CONSTANT_H
#define GANGWAY_FRONT_FORTRAN_TERMS_CONSTANT_H

#include "front/fortran/terms/term.h"

enum {
    F_FOLDED_LIMIT = 65536,   /* elements that folding computes for one array */
    F_SPREAD_LIMIT = 1 << 22, /* elements or characters that repeat one value */
};

typedef long double _Complex FComplex;

/* ---- Scalars (scalar.c). An operation gives null if a term cannot hold its result. ---- */

FType f_plain_type(FCategory category, uint8_t kind);
FType f_character_type(int64_t length); /* negative: unknown */

const FTerm *f_whole_constant(FType type, int64_t value); /* an integer or a logical */
const FTerm *f_number_constant(FType type, long double real, long double imaginary); /* rounds */
const FTerm *f_complex_constant(FType type, FComplex value);
const FTerm *f_string_constant(const char *bytes, size_t length);
FComplex f_complex_of(const FTerm *constant);

/* An integer that does not fit its kind wraps, with a warning. */
const FTerm *f_checked_integer(FType type, __int128_t value, Position position);

const FTerm *f_convert_scalar(FType type, const FTerm *value, Position position);
const FTerm *f_negate_scalar(const FTerm *value, Position position); /* also .not. */
const FTerm *f_combine_scalars(FOperator operation, FType type, const FTerm *left,
                               const FTerm *right, Position position);
bool f_compare_scalars(FOperator operation, const FTerm *left, const FTerm *right);

/* ---- Arrays (folding.c) ---- */

const FTerm *f_folded_array(FType type, uint8_t rank, const int64_t *extents, FTermList elements);
const FTerm *f_folded_vector(FType type, FTermList elements);
const FTerm *f_spread_constant(const FTerm *value, uint8_t rank, const int64_t *extents);
const FTerm *f_element_of(const FTerm *value, size_t index); /* a scalar is all of its own */

/* The product, which stops growing past every limit. */
int64_t f_extents_product(uint8_t rank, const int64_t *extents);

/* A copy with the values of its operands, or null if one is no constant. */
FTerm *f_with_constant_operands(const FTerm *term);

/* The value of an elemental operation, if its operands are constants; else the term itself. */
const FTerm *f_fold_elementwise(const FTerm *term, FFolder *fold);

/* ---- Designators (selection.c) ---- */

/* The value of a component, element, section, substring or part of a constant; else null. */
const FTerm *f_selected_constant(const FTerm *designator);

/* ---- Shapes (extent.c) ---- */

/* The declared shape of a whole array or array component; else null. */
const FShape *f_declared_shape(const FTerm *term);

/* Bounds as subscripts see them, which for a dimension with no elements lbound does not. */
bool f_constant_lower(const FTerm *array, uint8_t dimension, int64_t *lower);
bool f_constant_upper(const FTerm *array, uint8_t dimension, int64_t *upper);
bool f_constant_size(const FTerm *term, int64_t *size);

/* The rank of an elemental operation on these terms, which may be null; refuses other shapes. */
uint8_t f_conforming_rank(FTermList terms, Position position);

/* ---- Intrinsics ---- */

const FTerm *f_named_operand(const FTerm *call, const char *name); /* or null */

FFolder f_fold_number, f_fold_merge, f_fold_text, f_fold_inquiry, f_fold_kind, f_fold_reduction,
    f_fold_product, f_fold_rearrangement, f_fold_transfer;

long double f_sind(long double degrees);
long double f_cosd(long double degrees);
long double f_tand(long double degrees);
long double f_cotand(long double degrees);
long double f_cotan(long double angle);
long double f_asind(long double value);
long double f_acosd(long double value);
long double f_atand(long double value);
long double f_atan2d(long double y, long double x);
long double f_erfc_scaled(long double value);

/* The model of a real kind (Fortran 2018, 16.4). */
typedef struct {
    uint8_t kind;
    int32_t digits, least_exponent, greatest_exponent, precision, range;
} FRealModel;

const FRealModel *f_real_model(uint8_t kind);         /* or null */
const FTerm *f_huge_constant(FType type);             /* or null */
int64_t f_stored_size(FType type, Position position); /* of an element, in bytes; -1: unknown */

#endif
