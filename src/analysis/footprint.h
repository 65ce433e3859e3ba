/* The part of an object that some accesses touch, as a box over fixed values. */
#ifndef GANGWAY_ANALYSIS_FOOTPRINT_H
#define GANGWAY_ANALYSIS_FOOTPRINT_H

#include "analysis/range.h"

typedef struct {
    Range range;
    const IrExpression *stride; /* in elements */
    const IrExpression *extent; /* or null */
} BoxSide;

typedef struct {
    const IrType *element;
    LIST(BoxSide) sides;     /* in the order of the subscripts */
    bool is_tight;           /* it stays inside the object, since its corners are accessed */
    bool is_overwritten;     /* each element is surely written, before any read of it */
    const Access *unbounded; /* if not null: an access with no known bounds; there is no box */
} Footprint;

/* There is at least one access, and they are in the order of their trace. Unless the box is to be
 * flat, it has the dimensions that the accesses agree on. */
Footprint find_footprint(AccessSet accesses, bool is_flat);

#endif
