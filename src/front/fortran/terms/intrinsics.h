/* Fortran's intrinsic procedures, each described once. A specific name (dsqrt, amax1, float, iabs)
 * resolves to the generic procedure, with a conversion where it needs one. */
#ifndef GANGWAY_FRONT_FORTRAN_TERMS_INTRINSICS_H
#define GANGWAY_FRONT_FORTRAN_TERMS_INTRINSICS_H

#include "front/fortran/syntax/tree.h"

typedef enum {
    F_CLASS_ELEMENTAL,
    F_CLASS_INQUIRY,
    F_CLASS_TRANSFORMATIONAL,
    F_CLASS_SUBROUTINE,
} FIntrinsicClass;

/* What an intrinsic computes, for folding and for lowering. */
/* clang-format off */
typedef enum {
    F_FORMULA_NONE,
    F_FORMULA_CONVERT, /* never in a term: it becomes an F_TERM_CONVERT */
    F_FORMULA_LIBRARY, /* the row's function, then a conversion to the result's type */

    F_FORMULA_ABS, F_FORMULA_SIGN, F_FORMULA_DIM, F_FORMULA_MOD, F_FORMULA_MODULO, F_FORMULA_MIN,
    F_FORMULA_MAX,

    F_FORMULA_AND, F_FORMULA_OR, F_FORMULA_XOR, F_FORMULA_NOT, F_FORMULA_BTEST, F_FORMULA_IBSET,
    F_FORMULA_IBCLR, F_FORMULA_IBITS, F_FORMULA_ISHFT, F_FORMULA_ISHFTC, F_FORMULA_SHIFTL,
    F_FORMULA_SHIFTR, F_FORMULA_SHIFTA, F_FORMULA_DSHIFTL, F_FORMULA_DSHIFTR, F_FORMULA_MASKL,
    F_FORMULA_MASKR, F_FORMULA_MERGE_BITS, F_FORMULA_COMPARE_BITS, F_FORMULA_POPCNT,
    F_FORMULA_POPPAR, F_FORMULA_LEADZ, F_FORMULA_TRAILZ, F_FORMULA_IS_END, F_FORMULA_IS_EOR,

    F_FORMULA_CMPLX, F_FORMULA_AIMAG, F_FORMULA_CONJG, F_FORMULA_DPROD, F_FORMULA_BESSEL,
    F_FORMULA_EXPONENT, F_FORMULA_FRACTION, F_FORMULA_SPACING, F_FORMULA_RRSPACING,
    F_FORMULA_SCALE, F_FORMULA_SET_EXPONENT, F_FORMULA_NEAREST, F_FORMULA_IS_NAN,
    F_FORMULA_IS_FINITE, F_FORMULA_IS_NEGATIVE, F_FORMULA_IS_NORMAL, F_FORMULA_UNORDERED,
    F_FORMULA_OF_CLASS, F_FORMULA_ON_DEVICE, F_FORMULA_MERGE,

    F_FORMULA_CHAR, F_FORMULA_ICHAR, F_FORMULA_ADJUSTL, F_FORMULA_ADJUSTR, F_FORMULA_LEN_TRIM,
    F_FORMULA_INDEX, F_FORMULA_SCAN, F_FORMULA_VERIFY, F_FORMULA_COMPARE_TEXT, F_FORMULA_TRIM,
    F_FORMULA_REPEAT,

    F_FORMULA_KIND, F_FORMULA_LEN, F_FORMULA_RANK, F_FORMULA_SIZE, F_FORMULA_SHAPE,
    F_FORMULA_LBOUND, F_FORMULA_UBOUND, F_FORMULA_BIT_SIZE, F_FORMULA_STORAGE_SIZE,
    F_FORMULA_SIZEOF, F_FORMULA_DIGITS, F_FORMULA_EPSILON, F_FORMULA_HUGE, F_FORMULA_TINY,
    F_FORMULA_MAXEXPONENT, F_FORMULA_MINEXPONENT, F_FORMULA_PRECISION, F_FORMULA_RADIX,
    F_FORMULA_RANGE, F_FORMULA_NEW_LINE, F_FORMULA_INTEGER_KIND, F_FORMULA_REAL_KIND,
    F_FORMULA_CHARACTER_KIND, F_FORMULA_DISASSOCIATED,

    F_FORMULA_REDUCE, F_FORMULA_EXTREME, F_FORMULA_REDUCE_BITS, F_FORMULA_COUNT, F_FORMULA_NORM2,
    F_FORMULA_LOCATE, F_FORMULA_DOT_PRODUCT, F_FORMULA_MATMUL, F_FORMULA_TRANSPOSE,
    F_FORMULA_RESHAPE, F_FORMULA_SPREAD, F_FORMULA_PACK, F_FORMULA_UNPACK, F_FORMULA_CSHIFT,
    F_FORMULA_EOSHIFT, F_FORMULA_TRANSFER,
} FFormula;
/* clang-format on */

/* A `kind` argument overrides the kind that each rule gives. */
typedef enum {
    F_GIVES_NOTHING,
    F_GIVES_FIRST,  /* the first argument's type */
    F_GIVES_SECOND, /* the second argument's */
    F_GIVES_PART,   /* the first argument's, but real for complex */
    F_GIVES_INTEGER,
    F_GIVES_SIZE, /* integer(8) */
    F_GIVES_LOGICAL,
    F_GIVES_REAL, /* the default one, or that of a complex argument */
    F_GIVES_DOUBLE,
    F_GIVES_COMPLEX,
    F_GIVES_DOUBLE_COMPLEX,
    F_GIVES_LETTER, /* one character */
    F_GIVES_TEXT,   /* characters, as many as the values say */
} FTypeRule;

typedef enum {
    F_RANK_SCALAR,
    F_RANK_ELEMENTAL,
    F_RANK_FIRST,      /* the first argument's shape */
    F_RANK_SECOND,     /* the second argument's */
    F_RANK_REDUCED,    /* a scalar, or the first argument's shape without `dim` */
    F_RANK_LOCATION,   /* a subscript for each dimension, or the same with `dim` */
    F_RANK_BOUNDS,     /* a number for each dimension, or a scalar with `dim` */
    F_RANK_PARTICULAR, /* by the formula */
} FRankRule;

typedef struct FTerm FTerm;

/* The value of a call whose arguments are folded (and scalars, if it is elemental; and anything, if
 * it is an inquiry), or null. */
typedef const FTerm *FFolder(const FTerm *call);

/* Arguments are in the standard's order, `kind` among them; that of sum and its kin is array, dim,
 * mask. Those of min, max, mod, modulo, sign, dim, atan2, hypot, merge (the first two), iand and
 * its kin, dot_product and matmul have been converted to one type. */
typedef struct {
    const char *name; /* the generic one */
    FIntrinsicClass class;
    /* A word for each: its name, `?` if optional, a colon, and its categories (i, r, c, l, s for
     * character, b for BOZ; none: all). Then `=` if it is converted to one type with the others
     * that have this mark, and `0`, `1`, `2` or `+` for its rank. A last word `...` repeats. */
    const char *arguments;
    FTypeRule type;
    FRankRule rank;
    FFormula formula;
    FFolder *fold;
    FOperator operation; /* of a comparison, or that a reduction applies or compares by */
    const char *module;  /* without which it is unknown; or null */
    const char *library; /* the IR's intrinsic for reals; with a c before it, for complex numbers */
    long double (*of_real)(long double);
    long double (*of_two_reals)(long double, long double);
    long double _Complex (*of_complex)(long double _Complex);
} FIntrinsic;

/* Also by a specific name. Null for one that only the host has. */
const FIntrinsic *f_find_intrinsic(const char *name);

/* Whether gfortran takes the name for an intrinsic where nothing declares it. */
bool f_is_intrinsic_name(const char *name, bool is_function);

/* The type that a specific name such as amax0 converts its result to; else F_GIVES_FIRST. */
FTypeRule f_specific_conversion(const char *name);

#endif
