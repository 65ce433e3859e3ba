/* The elemental numeric and bit intrinsics, and powers, on scalar values. Statements that they need
 * go to the current block. */
#ifndef GANGWAY_FRONT_FORTRAN_LOWER_ELEMENTAL_H
#define GANGWAY_FRONT_FORTRAN_LOWER_ELEMENTAL_H

#include "front/fortran/lower/lower.h"

/* The arguments are scalar values (logicals as bools) in the order of call->operands, null where
 * absent. Not for character arguments or merge. */
const IrExpression *f_elemental_value(FLowering *lowering, const FTerm *call,
                                      IrExpressionList arguments);

const IrExpression *f_power_value(FLowering *lowering, FType type, const IrExpression *base,
                                  const IrExpression *exponent);

/* The value if it is small enough to be written several times; else a temporary that holds it. */
const IrExpression *f_repeatable_value(FLowering *lowering, const IrExpression *value);

#endif
