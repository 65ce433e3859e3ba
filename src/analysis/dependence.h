/* Whether the iterations of a loop are independent as far as memory goes. Scalars that are used by
 * name alone are the business of scalars.h. */
#ifndef GANGWAY_ANALYSIS_DEPENDENCE_H
#define GANGWAY_ANALYSIS_DEPENDENCE_H

#include "analysis/trace.h"

typedef enum {
    DEPENDENCE_NONE,
    DEPENDENCE_TRIP_COUNT, /* it is not known when the loop starts */
    DEPENDENCE_CARRIED,    /* two accesses to one object */
    DEPENDENCE_ALIAS,      /* two accesses to what may be one object */
} DependenceKind;

typedef struct {
    DependenceKind kind;
    Access write, other;
    /* With no dependence: conditions that must all hold when the scope is entered. */
    IrExpressionList conditions;
    bool tests_overlap, tests_subscripts;
} Dependence;

typedef struct {
    const Region *region;
    IrStatement *scope; /* the loop, or a statement round it */
    IrStatement *loop;
    bool allows_conditions;
    bool doubts_aliasing_rules; /* such as restrict: pointers are apart only if a test shows it */
    IrVariableList
        ignored; /* arrays, records and pointers' targets that each iteration has a copy of */
} DependenceQuestion;

Dependence find_dependence(const DependenceQuestion *question);

/* The arrays declared outside the loop of which every iteration writes each element before it reads
 * it, and which it does not tell apart by its index. */
IrVariableList scratch_arrays(const Region *region, IrStatement *loop);

#endif
