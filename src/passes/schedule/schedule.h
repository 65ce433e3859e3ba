/* The parts of scheduling. Each works on one copy of a kernel or routine, made for one processor.
 */
#ifndef GANGWAY_PASSES_SCHEDULE_SCHEDULE_H
#define GANGWAY_PASSES_SCHEDULE_SCHEDULE_H

#include "analysis/structure.h"

/* An inner loop of at most this many iterations is not worth the lanes. */
enum { SHORT_GPU_LOOP = 16 };

typedef struct {
    IrStatement *body;
    IrLaunch *launch; /* null for a routine */
    const char *procedure;
    bool favours_inner_loops; /* the outer loop is too short to fill a GPU */

    /* Found while levels are assigned. */
    IrLoop *flattened; /* a gang loop that took the lanes from a parallel loop inside it */
    IrLoop *widened;   /* a gang loop that was given workers that the user did not ask for */
} Plan;

/* ---- nests.c ---- */

/* Sets the loop's collapse count to the loops that can run as one, and orders them so that the one
 * that steps through memory is innermost. Innermost loops of at most `shortest` iterations are left
 * out. */
void form_nest(IrLoop *loop, int64_t shortest);

/* Makes the last iteration of a partitioned nest store the nest's last values. */
void store_last_values(IrLoop *loop);

/* Whether the loop is all that the plan's body does. */
bool is_sole_nest(const Plan *plan, const IrLoop *loop);

/* Whether the loop may be spread over gangs where its clauses leave that open. */
bool may_take_gangs(const Plan *plan, const IrLoop *loop);

/* Whether the iterations store to something of which each gang has one copy. A gang runs its
 * iterations one after another, and they may rely on that. */
bool writes_gang_state(const Plan *plan, IrLoop *loop);

bool is_short(const IrLoop *loop, int64_t most_iterations);

/* ---- gpu_levels.c, gpu_shape.c, cpu_levels.c ---- */

void assign_gpu_levels(Plan *plan, IrLevels available);
void choose_gpu_shape(const Plan *plan);
void assign_cpu_levels(Plan *plan, IrLevels available);

/* ---- accumulators.c ---- */

void promote_accumulators(const Plan *plan);

/* ---- strides.c ---- */

/* Makes the kernel take unknown first strides to be 1, and returns the host's test that they are.
 */
const IrExpression *assume_unit_strides(IrLaunch *launch);

/* ---- cache.c ---- */

/* Carries out the cache directives of a GPU kernel, before it gets its levels. What the kernel
 * then needs to know of its arrays is appended to `host`. */
void apply_caches(const Plan *plan, IrStatement *host);

/* ---- remarks.c ---- */

/* `when` is empty, or says when this schedule is the one in use. */
void report_schedule(const Plan *plan, IrProcessor processor, const char *when);

#endif
