/* The least and greatest values of subscripts, as expressions over fixed values. */
#ifndef GANGWAY_ANALYSIS_RANGE_H
#define GANGWAY_ANALYSIS_RANGE_H

#include "analysis/trace.h"

typedef struct {
    Polynomial low, high;
    Polynomial shown_low, shown_high; /* simpler, and right if no stride is negative */
    const IrExpression *condition; /* without it there is no value, and the bounds mean nothing */
    Monomial naturals;             /* atoms that the condition keeps from being negative */
    bool is_tight;                 /* both bounds are surely taken */
    bool is_dense;                 /* and so is every value between, each by its own iterations */
} Range;

typedef LIST(Range) RangeList;

/* Returns false if the polynomial has no bounds that fixed values express. */
bool find_range(Polynomial polynomial, const Context *context, Range *range);

/* The least range that holds all of these, of which there is at least one. It is not dense. */
Range unite_ranges(RangeList ranges);

/* The expression with a zero for each division by zero, so that it can be evaluated early. */
const IrExpression *safe_expression(const IrExpression *expression);

#endif
