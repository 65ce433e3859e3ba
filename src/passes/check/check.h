/* The parts of check_restrictions. Each repairs what it reports, so that the passes that follow
 * meet valid IR and can report their own errors. */
#ifndef GANGWAY_PASSES_CHECK_CHECK_H
#define GANGWAY_PASSES_CHECK_CHECK_H

#include "ir/unit.h"

/* The code that is being checked: a compute construct's or a routine's. */
typedef struct {
    IrConstruct *construct; /* one of these two */
    IrFunction *function;
    IrStatement *body;
    bool strict;
} Scope;

/* Gives a routine with no directive the level that its loops and calls need. */
void infer_routine_levels(const IrUnit *unit);

/* Runs the check on each routine. With spares, drops those that fail it: see spares.c. */
typedef void RoutineCheck(IrFunction *function, const void *context);
void check_routines(IrUnit *unit, bool has_spares, RoutineCheck *check, const void *context);

void check_levels(const Scope *scope);
void check_loop_forms(const Scope *scope);
void check_clauses(const Scope *scope);
void check_unset_privates(const Scope *scope);
void check_lost_values(const Scope *scope);
void check_for_gpu(const Scope *scope);

static inline bool is_in_construct(const Scope *scope, IrConstructKind kind) {
    return scope->construct != NULL && scope->construct->kind == kind;
}

#endif
