/* The elemental intrinsics of integers, as IR expressions. The IR folds integer constants, so these
 * serve both to fold and to lower. */
#ifndef GANGWAY_FRONT_FORTRAN_TERMS_INTEGER_FORMULA_H
#define GANGWAY_FRONT_FORTRAN_TERMS_INTEGER_FORMULA_H

#include "front/fortran/terms/term.h"
#include "ir/expression.h"

bool f_has_integer_formula(const FTerm *call);

/* Logicals are bools, and an absent argument is null. An argument may be used several times. */
const IrExpression *f_integer_formula(const FTerm *call, IrExpressionList arguments);

/* The integer in a type that the IR computes in. */
const IrExpression *f_promoted_integer(const IrExpression *value);

#endif
