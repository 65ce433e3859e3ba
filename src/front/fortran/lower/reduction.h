/* The elements that one result of a reducing intrinsic is made from. */
#ifndef GANGWAY_FRONT_FORTRAN_LOWER_REDUCTION_H
#define GANGWAY_FRONT_FORTRAN_LOWER_REDUCTION_H

#include "front/fortran/lower/arrays.h"

/* A whole array, or one line of it. */
typedef struct {
    const FTerm *call;
    const FArray *array;
    const FArray *mask; /* or null */
    uint8_t rank;
    FCounters extents;
    uint8_t dimension; /* of a line */
    FCounters fixed;   /* a line's counters in the other dimensions; null for a whole array */
} FSweep;

typedef const IrExpression *FSweeper(FLowering *lowering, const FSweep *sweep, const void *context);

FSweep f_whole_sweep(const FTerm *call, const FArray *array, const FArray *mask);

/* The call's result, each element of which the sweeper makes from a line along `dim`, which is the
 * argument with that index. A scalar result is made at once. */
const FArray *f_sweep_lines(FLowering *lowering, FSweep whole, size_t dim, FSweeper *sweeper,
                            const void *context);

/* Enters the test of the mask, and returns the element. The caller puts the current block back. */
const IrExpression *f_swept_value(FLowering *lowering, const FSweep *sweep, FCounters counters);

/* Declares a variable, which starts as `first`, and lists it as a reduction. */
const IrExpression *f_accumulator(FLowering *lowering, const FSweep *sweep, IrReductionList *list,
                                  IrOperator operation, const IrExpression *first);
void f_accumulate(FLowering *lowering, IrOperator operation, const IrExpression *accumulator,
                  const IrExpression *value);

/* maxval or minval. */
const IrExpression *f_extreme_value(FLowering *lowering, const FSweep *sweep, IrOperator operation);

#endif
