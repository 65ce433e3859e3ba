/* The parts of scheduling. Each works on one copy of a kernel or routine, made for one processor.
 */
#ifndef GANGWAY_PASSES_SCHEDULE_SCHEDULE_H
#define GANGWAY_PASSES_SCHEDULE_SCHEDULE_H

#include "analysis/structure.h"

/* An inner loop of at most this many iterations is not worth the lanes. */
enum { SHORT_GPU_LOOP = 16 };

/* A loop of at most this many is written out. */
enum { LONGEST_BATCH = 48 };

/* A loop with fewer iterations does not fill a large GPU with one thread for each. */
enum { ENOUGH_ITERATIONS = 32768 };

/* On one multiprocessor, this many threads have 40 registers each. */
enum { ROOMY_THREADS = 1536 };

typedef struct {
    IrStatement *body;
    IrLaunch *launch; /* null for a routine */
    const char *procedure;
    bool favours_inner_loops; /* the outer loop is too short to fill a GPU */
    bool keeps_lanes_outside; /* inner loops get lanes only where a clause says so */

    /* Found while levels are assigned. */
    IrLoop *flattened; /* a gang loop that took the lanes from a parallel loop inside it */
    StringList notes;  /* what a special schedule does, for a remark */
    IrLoop *widened;   /* a gang loop that was given workers that the user did not ask for */
} Plan;

/* ---- nests.c ---- */

/* Sets the loop's collapse count to the loops that can run as one, and orders them so that the one
 * that steps through memory is innermost. Innermost loops of at most `shortest` iterations are left
 * out. */
void form_nest(IrLoop *loop, int64_t shortest);

/* For a nest that got no level. Its loops may have changed places, so a block round it declares
 * their indices. */
void dissolve_nest(IrStatement *statement);

/* Moves one loop of a nest inward to another place, counted from the outermost. */
void move_inward(LoopList loops, size_t from, size_t to);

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

bool reduces_arrays(IrReductionList reductions);
bool has_user_sizes(const Plan *plan, IrStatement *body); /* of a block */
void assign_gpu_levels(Plan *plan, IrLevels available);
void choose_gpu_shape(const Plan *plan);
void assign_cpu_levels(Plan *plan, IrLevels available);

/* The mean length of a loop whose bounds are in memory, as with the rows of a sparse matrix: the
 * size of an array that it steps through, over the number of times that it runs. May be null. */
const IrExpression *length_from_data(const IrLaunch *launch, IrStatement *inner,
                                     const IrExpression *runs);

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

/* ---- accesses.c ---- */

/* A place in memory that the body of a nest mentions, and that is no part of another's address. */
typedef struct {
    const IrExpression *place;
    /* The same in terms of the nest's indices, that of `loop`, and values that the kernel never
     * changes; null if it has no such form. */
    const IrExpression *closed;
    IrLoop *loop; /* the loop at the top level of the body that holds it, or null */
    bool is_stored, is_addressed;
    bool is_sure;         /* every iteration of the nest, and of `loop`, gets to it */
    bool follows_effects; /* the iteration may have stored something, or stopped, before it */
} NestAccess;

typedef LIST(NestAccess) NestAccessList;

NestAccessList nest_accesses(const IrLaunch *launch, IrLoop *nest);

/* The elements by which the closed place moves along the loop, as for likely_stride. */
const IrExpression *stride_along(const NestAccess *access, const IrLoop *loop);

typedef struct {
    const IrExpression *place, *replacement;
} Replacement;

typedef LIST(Replacement) ReplacementList;

void replace_places(IrStatement *statement, ReplacementList replacements);

/* ---- staged_loops.c, transposes.c, bins.c, columns.c, searches.c ----
 *
 * Schedules that use shared memory. Each takes a kernel that is one nest, spread over gangs and
 * lanes with no sizes from the user. It returns null if it does not apply, and then the plan is
 * spoilt. Otherwise it returns the host's condition for using the plan. */

typedef const IrExpression *SpecialSchedule(Plan *plan, IrLoop *nest, IrStatement *host);

SpecialSchedule stage_inner_loop, stage_transposes, gather_bins, keep_columns_on_chip,
    spread_searches;

void gather_bins_on_cpu(Plan *plan, IrStatement *host);

/* Whether the host finds at least so many iterations in the loop. */
const IrExpression *has_trips(const Plan *plan, const IrLoop *loop, int64_t fewest);

/* Gives the launch the block of its staging. */
void shape_for_staging(IrLaunch *launch, IrStaging staging);

/* ---- remarks.c ---- */

/* `when` is empty, or says when this schedule is the one in use. */
void report_schedule(const Plan *plan, IrProcessor processor, const char *when);

#endif
