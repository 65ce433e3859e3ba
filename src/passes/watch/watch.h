/* Instrumenting device code, as part of lowering.
 *
 * Under -acc=check a GPU kernel keeps its gangs, but each has one thread. That thread runs the
 * iterations in order and tells the runtime where each begins, so that races are judged between the
 * source's iterations, whatever the schedule. Under -gpu=autocompare the CPU's version of a kernel
 * can run on copies of device memory. Both send each access through the runtime. */
#ifndef GANGWAY_PASSES_WATCH_WATCH_H
#define GANGWAY_PASSES_WATCH_WATCH_H

#include "passes/lower/lower.h"

typedef struct Watch {
    bool compares; /* else it checks */
    bool is_strict;
    bool has_one_gang;
    bool is_in_loop;
    const IrLaunch *launch;   /* null for a routine */
    IrVariableList contended; /* locals that several iterations of a loop assign */
    StringList reduced;       /* by the loops round the one in hand */

    /* While the finished code is instrumented. */
    IrVariableList in_memory; /* the locals whose accesses are watched */
    IrVariableList from_host;
    Position position;
    const IrExpression *updated; /* the place that the statement in hand stores to */
} Watch;

static inline bool is_checked(const Lowering *lowering) {
    return lowering->watch != NULL && !lowering->watch->compares;
}

/* ---- loops.c ---- */

/* Null if this processor's code is not instrumented. Gives a checked kernel its single thread. */
Watch *begin_watch(const IrUnit *unit, IrProcessor processor, IrLaunch *launch);

/* How many gangs a checked kernel has, if its source does not say. */
const IrExpression *checked_gangs(const IrLaunch *launch);

/* Lowers a parallel loop. */
void lower_watched_loop(Lowering *lowering, IrStatement *output, IrStatement *statement);

/* ---- statements.c ---- */

/* Appends the call that starts the life of a private variable, which lies outside the stack. */
void announce_private(IrStatement *output, const IrVariable *variable, const IrExpression *address,
                      const IrExpression *count);

/* Instruments the finished code, and lowers its atomic steps. */
void instrument(Lowering *lowering, IrStatement *code);

/* ---- accesses.c. The flags are those of GangwayAccessFlag. ---- */

enum {
    ACCESS_LOADS = 1,
    ACCESS_STORES = 2,
    ACCESS_ATOMIC = 4,
    ACCESS_UPDATES = 8,
    ACCESS_ANCHORED = 16,
    ACCESS_IN_FORTRAN = 32,
};

/* The expression with all its loads watched. */
const IrExpression *watch_value(const Watch *watch, const IrExpression *expression);

bool is_watched(const Watch *watch, const IrExpression *place);

/* The place, for an access with these flags. `stored` is null, or the address of its new value. */
const IrExpression *watch_place(const Watch *watch, const IrExpression *place, uint32_t flags,
                                const IrExpression *stored);

/* The pointer, for an access to that many bytes. */
const IrExpression *watch_bytes(const Watch *watch, const IrExpression *pointer,
                                const IrExpression *bytes, uint32_t flags);

/* The arguments of check_scalar, which gives `value`. */
IrExpressionList unshared_access(const Watch *watch, const IrVariable *variable, uint32_t flags,
                                 const IrExpression *value);

/* ---- paths.c ---- */

/* How a place is reached. */
typedef struct {
    IrVariable *variable;        /* that holds it; or else */
    const IrExpression *pointer; /* that leads to it */
    const IrExpression *element; /* the first on the way that has subscripts, or null */
    int64_t origin;              /* bytes from the variable or pointer to that element's array */
} Path;

Path path_of(const IrExpression *place);

/* What stands before and after the subscripts of the path's element, in messages. */
const char *path_name(const Path *path, const IrExpression *place);
const char *path_suffix(const Path *path, const IrExpression *place);

/* As GangwayAccess.layout. */
const char *layout_text(const IrType *type);

/* ---- programs.c: the host's side of a construct ---- */

/* Makes a checked construct report the values that the host fetches for its kernels. */
void watch_host_values(IrConstruct *construct);

/* Appends the question whether the CPU is to run the kernel first, and returns the answer. */
const IrExpression *ask_to_compare(IrStatement *block, const IrLaunch *launch);

#endif
