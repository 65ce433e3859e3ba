/* The memory accesses of a piece of code, found by running it symbolically: each has a closed
 * location (see symbol.h), and the conditions and loop ranges under which it happens. */
#ifndef GANGWAY_ANALYSIS_TRACE_H
#define GANGWAY_ANALYSIS_TRACE_H

#include "analysis/location.h"
#include "analysis/symbol.h"
#include "ir/unit.h"

/* The body of a compute construct or of a routine. */
typedef struct {
    const IrUnit *unit;
    const IrConstruct *construct; /* null for a routine */
    const char *procedure;
    IrStatement *body;
    /* Scalars that may be read or changed other than by plain use of their names: their address is
     * taken, an atomic works on them, or a callee sees them as globals. */
    IrVariableList memory_scalars;
} Region;

/* The inputs that a callee or another name also reaches, and that are stored to. */
IrVariableList scalars_with_other_names(const IrConstruct *construct);

Region construct_region(const IrUnit *unit, const IrConstruct *construct);
Region routine_region(const IrUnit *unit, const IrFunction *function);

/* Whether the variable's uses count as memory accesses. */
bool lives_in_memory(const Region *region, const IrVariable *variable);

/* One of a chain of facts that hold wherever some statement runs. */
typedef struct Context {
    const struct Context *outer;
    const IrExpression *condition; /* closed */
    const IrVariable *counter;     /* of a loop with a known range, else null */
    bool is_loop;
    bool is_unsure; /* the statement may not run even though the condition holds */
} Context;

typedef struct {
    Location location;
    const Context *context;
    const IrExpression *place; /* as written, for messages */
    Position position;
    bool is_write;
    bool is_partial;   /* it may leave some of the location's bytes alone */
    bool is_escape;    /* no access: a pointer to the object goes where it cannot be followed */
    bool is_by_callee; /* stands for whatever a function that was not followed reaches by itself */
    bool is_in_focus;
    bool is_private;     /* to storage that each iteration of the focus has for itself */
    bool must_be_stable; /* a load that was taken to give one value throughout the focus */
} Access;

typedef LIST(Access) AccessList;
typedef LIST(const Access *) AccessSet;

typedef struct {
    AccessList accesses; /* in the order of the text */
    /* Tells the iterations of the focus apart; null if its trip count is not fixed. */
    const IrVariable *counter;
    const Context *focus_context;
} Trace;

/* The focus is a loop in the scope, the scope itself, or null. */
Trace trace_scope(const Region *region, IrStatement *scope, const IrStatement *focus);

bool context_encloses(const Context *outer, const Context *inner);

#endif
