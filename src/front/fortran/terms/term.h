/* Terms: expressions with their names, types, ranks and procedures worked out. Conversions are
 * explicit, a defined operation is a call, and whatever is constant is folded as gfortran folds it.
 * Terms never change. Any function here may refuse. */
#ifndef GANGWAY_FRONT_FORTRAN_TERMS_TERM_H
#define GANGWAY_FRONT_FORTRAN_TERMS_TERM_H

#include "front/fortran/names/symbols.h"
#include "front/fortran/terms/intrinsics.h"

typedef LIST(const FTerm *) FTermList;

typedef enum {
    F_TERM_CONSTANT,    /* a scalar of intrinsic type */
    F_TERM_SYMBOL,      /* a variable, or a constant that is an array or of derived type */
    F_TERM_COMPONENT,   /* base%component */
    F_TERM_ELEMENT,     /* base(operands): integers of any rank, and triplets. In a%b(i), the base
                         * is a%b, and the subscripts are b's alone. */
    F_TERM_TRIPLET,     /* operands: always three, each of which may be null */
    F_TERM_SUBSTRING,   /* base(first:last); operands: two, each of which may be null */
    F_TERM_PART,        /* base%re if `integer` is 0, else base%im */
    F_TERM_UNARY,       /* F_NEGATE or F_NOT */
    F_TERM_BINARY,      /* both operands have one type, except for an integer exponent */
    F_TERM_PARENTHESES, /* operands: one */
    F_TERM_CONVERT,     /* operands: one, converted as by assignment */
    F_TERM_INTRINSIC,   /* operands: in the order of its row, null where absent */
    F_TERM_CALL,        /* symbol: a specific procedure. operands: in the order of its dummies, with
                         * the passed object, null where absent. A subroutine's is F_TYPELESS. */
    F_TERM_ARRAY,       /* operands: of the term's type, of any rank, or implied do loops. A folded
                         * one has only scalars, in element order, and `extents`. */
    F_TERM_IMPLIED_DO,  /* symbol: the index; base: a triplet; operands */
    F_TERM_STRUCTURE,   /* operands: one for each component, null for one with no value */
} FTermKind;

struct FTerm {
    FTermKind kind;
    FType type;
    uint8_t rank;
    Position position;
    const FSyntax *syntax; /* or null */
    const FTerm *base;
    FTermList operands;
    FSymbol *symbol;
    const FComponent *component;
    FOperator operation;
    const FIntrinsic *intrinsic;
    const int64_t *extents;

    /* A constant's value. */
    int64_t integer;             /* also a logical, as 0 or 1, and the bits of a BOZ constant */
    long double real, imaginary; /* rounded to the kind */
    const char *string;
    size_t length;
};

const FTerm *f_resolve(FScope *scope, const FSyntax *syntax);
const FTerm *f_resolve_integer(FScope *scope, const FSyntax *syntax, const char *role); /* scalar */
const FTerm *f_resolve_condition(FScope *scope, const FSyntax *syntax); /* a logical scalar */

/* An F_TERM_CALL or F_TERM_INTRINSIC for the `value` of a call statement. */
const FTerm *f_resolve_call(FScope *scope, const FSyntax *syntax);

/* The call that carries out a defined assignment, or null if the assignment is intrinsic. */
const FTerm *f_defined_assignment(FScope *scope, const FTerm *target, const FTerm *value);

/* As by assignment, folded if it can be; refuses types that do not go together. */
const FTerm *f_convert(FType type, const FTerm *term);

/* A constant's or variable's first value: folded, converted, and spread over a constant shape. */
const FTerm *f_initial_value(FType type, FShape shape, const FTerm *term);

/* ---- Making terms, also for what a module's file holds. All fold. ---- */

FTerm *f_new_term(FTermKind kind, FType type, uint8_t rank, Position position);
const FTerm *f_integer_term(uint8_t kind, int64_t value);
const FTerm *f_symbol_term(FSymbol *symbol, Position position);
const FTerm *f_unary_term(FOperator operation, const FTerm *operand, Position position);
const FTerm *f_binary_term(FOperator operation, const FTerm *left, const FTerm *right,
                           Position position); /* converts its operands */
const FTerm *f_intrinsic_term(const FOptions *options, const char *name, FTermList arguments,
                              Position position); /* by position; null where absent */

/* ---- Questions ---- */

/* The term as an F_TERM_CONSTANT, a folded F_TERM_ARRAY or a structure of such; else null. */
const FTerm *f_constant_value(const FTerm *term);
bool f_integer_value(const FTerm *term, int64_t *value); /* false for a null term */

/* The extent of a dimension (from 0), if it is known when compiling. */
bool f_constant_extent(const FTerm *term, uint8_t dimension, int64_t *extent);

/* The symbol that a designator starts with, or null if the term is no designator. */
FSymbol *f_root_symbol(const FTerm *term);

typedef bool FTermVisitor(const FTerm *term, void *context); /* whether to go on into its parts */
void f_visit_term(const FTerm *term, FTermVisitor *visit, void *context);

const char *f_term_text(const FTerm *term); /* for messages */

#endif
