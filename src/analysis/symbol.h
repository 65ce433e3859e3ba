/* Symbols: names for the values that code computes as it runs. A closed expression is built from
 * symbols and from variables, which stand for their values when the analysed scope is entered, so
 * it means the same wherever it is used. It takes addresses, but loads nothing. */
#ifndef GANGWAY_ANALYSIS_SYMBOL_H
#define GANGWAY_ANALYSIS_SYMBOL_H

#include "analysis/origins.h"
#include "analysis/polynomial.h"

typedef enum {
    VARIANCE_FIXED,   /* known when the scope is entered */
    VARIANCE_SHARED,  /* computed in the scope, and one value for all iterations of the focus */
    VARIANCE_VARYING, /* may differ between iterations of the focus */
} Variance;

typedef struct {
    IrVariable *variable;
    Variance variance;
    bool is_counter;         /* takes every value that the conditions round it allow */
    Origins origins;         /* of a pointer */
    const IrVariable *table; /* of a pointer loaded from an array of pointers: that base */
    IrVariable *twin;        /* of a varying symbol: its value in another iteration */
} Symbol;

Symbol *new_symbol(const char *name, const IrType *type, Variance variance);
const Symbol *find_symbol(const IrVariable *variable); /* null for an ordinary variable */

Variance variance_of(const IrExpression *closed);
bool is_counter(const IrExpression *closed);

/* The expression in another iteration of the focus. */
const IrExpression *twin_of(const IrExpression *closed);

/* polynomial_of, which also knows that (a / b) * b + a % b is a. */
Polynomial subscript_polynomial(const IrExpression *closed, WrapList *wraps);

/* One product in a sum: a fixed or shared stride, times a polynomial that is linear in symbols. */
typedef struct {
    Polynomial stride; /* its coefficients have no common factor, and the first is positive */
    Polynomial steps;
} Axis;

typedef LIST(Axis) AxisList;

/* Writes the polynomial as a sum over axes with distinct strides, plus `rest`, which is fixed. In
 * each product the atom that varies most is taken for the step, and the others for the stride. */
AxisList split_into_axes(Polynomial polynomial, Polynomial *rest);

/* The greatest common divisor of the coefficients; 0 for the zero polynomial. */
int64_t polynomial_content(Polynomial polynomial);

#endif
