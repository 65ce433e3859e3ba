/* A closed place (see symbol.h) as an object and a path into it. */
#ifndef GANGWAY_ANALYSIS_LOCATION_H
#define GANGWAY_ANALYSIS_LOCATION_H

#include "analysis/origins.h"

typedef struct {
    Origin base; /* its variable may be a symbol, or null if nothing is known */
    /* IR_ELEMENT and IR_FIELD nodes, outermost object first, whose operands mean nothing. Pointer
     * arithmetic is folded into one flat subscript. */
    IrExpressionList path;
    bool is_wild;                  /* anywhere in the object; the path means nothing */
    const IrExpression *condition; /* under which the place is this location */
} Location;

typedef LIST(Location) LocationList;

/* There are several where a pointer is chosen by a condition. */
LocationList locate(const IrExpression *closed_place);

/* The objects that the location may lie in. */
Origins location_origins(const Location *location);

/* Whether two IR_ELEMENT nodes have as many subscripts as each other, with the same strides. */
bool have_same_shape(const IrExpression *left, const IrExpression *right);

/* A subscript counted from its dimension's first element, in 64 bits. */
const IrExpression *subscript_distance(const IrSubscript *subscript);

#endif
