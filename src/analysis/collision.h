/* Whether two accesses to one object can meet in different iterations of the focus. */
#ifndef GANGWAY_ANALYSIS_COLLISION_H
#define GANGWAY_ANALYSIS_COLLISION_H

#include "analysis/trace.h"

/* Two iterations in which all of the differences are zero. */
typedef struct {
    const Context *first, *second;
    LIST(Polynomial) differences;
    bool counts_same_iteration;
    const IrExpression *avoidance;
} Collision;

typedef struct {
    const Trace *trace;
    LIST(Collision) answered;
} CollisionTest;

/* A condition over fixed values under which they never meet, taking their bases to be the same;
 * null if there is none that could hold for a loop worth running in parallel. */
const IrExpression *avoid_collision(CollisionTest *test, const Access *write, const Access *other);

/* A condition under which no subscript of the access wraps, or null. Both the above and footprints
 * are right only under it. */
const IrExpression *avoid_wrapping(const Access *access);

#endif
