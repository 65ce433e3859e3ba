/* Lowering: from scheduled loops to the code of one GPU thread or CPU gang.
 *
 * Outside the loops that spread over them, the threads of a group (a block, or the lanes of one
 * worker) all run the same code on their own copies of the scalars, and so take the same branches.
 * Whatever has an effect runs on the group's first thread, between barriers, and the scalars that
 * it assigns are then sent to the others. A variable that the group must really share, because it
 * is an array, has its address taken or is assigned in a partitioned loop, is put in memory. */
#ifndef GANGWAY_PASSES_LOWER_LOWER_H
#define GANGWAY_PASSES_LOWER_LOWER_H

#include "analysis/search.h"
#include "analysis/structure.h"
#include "ir/build.h"

/* The values are those of GwScope in gpu.h. */
typedef enum { SCOPE_THREAD, SCOPE_LANES, SCOPE_BLOCK } Scope;

/* The threads that run a piece of code together. */
typedef struct {
    Scope scope;
    const IrExpression *mask; /* the lanes of the warp that are sure to be there too, or null */
} Group;

#define ONE_THREAD ((Group){SCOPE_THREAD, NULL})

/* A variable that lives where `address` points. */
typedef struct {
    IrVariable *variable;
    const IrExpression *address;
} Relocated;

/* Device memory that the host supplies for a launch: `bytes` for each group of the scope. */
typedef struct {
    IrVariable *pointer;
    const IrExpression *bytes;
    Scope scope;
} Scratch;

typedef struct {
    IrProcessor processor;
    IrLaunch *launch;   /* null for a routine */
    IrStatement *host;  /* runs just before the launch */
    IrStatement *start; /* runs first in each thread */
    IrStatementList gotos;
    IrVariableList from_host; /* what the host supplies and the kernel never changes */
    LIST(Relocated) relocated;
    LIST(Scratch) scratch;
    IrVariableList subscripted; /* see subscripted_arrays */
    IrVariableList interleaved; /* those of them that are laid out across a warp */
    IrVariableList heap;        /* pointers to free at the end */
    bool shares_heap;
    int64_t shared_bytes;
    bool has_touched_memory;
    bool has_long_batch;
    bool needs_all_blocks; /* those that the grid's x cannot hold go along its y */
    const IrLoop *tiled;
    struct Tiling *tiling;
    const IrExpression *turns; /* null, or the host's variable for the tiles that a block takes */
    struct Watch *watch;       /* null unless the code is instrumented */
} Lowering;

/* A private copy of a reduction variable. With a count, both expressions point at that many
 * elements; without, they are places. */
typedef struct {
    IrOperator operation;
    const IrExpression *target, *partial, *count;
    const IrExpression *knows_start,
        *start; /* null, or the host's: whether it is the target's value */
} Accumulator;

typedef LIST(Accumulator) AccumulatorList;

/* ---- statements.c. All lowering appends to `output`, and uses up what it is given. ---- */

void lower_for_device(Lowering *lowering, IrStatement *output, IrStatement *statement, Group group);

/* ---- groups.c ---- */

const IrExpression *thread_index(int dimension);
const IrExpression *block_size(int dimension);
const IrExpression *gang_index(int dimension);
const IrExpression *gang_count(int dimension);
const IrExpression *gang_number(void); /* over all dimensions */
const IrExpression *index_in_group(Scope scope);
const IrExpression *group_size(Scope scope);

/* Appends a call that all the group's threads make, with the group as its first arguments. */
void group_call(IrStatement *output, const char *name, Group group, IrExpressionList arguments);

/* Appends a barrier, unless one has just been passed or nothing has happened yet. */
void synchronize(const Lowering *lowering, IrStatement *output, Group group);

/* Appends code that only the group's first thread runs, between barriers, and returns it. */
IrStatement *on_first_thread(const Lowering *lowering, IrStatement *output, Group group);

void drop_final_barrier(IrStatement *block);

/* ---- storage.c ---- */

/* Declares in `output` the locals that `code` uses, or puts them in memory. */
void place_locals(Lowering *lowering, IrStatement *output, IrVariableList locals, IrStatement *code,
                  Group group);
void place_array(Lowering *lowering, IrStatement *output, const IrStatement *allocation,
                 Group group);
bool is_in_memory(const Lowering *lowering, const IrVariable *variable);

/* Whether a partitioned loop in the code assigns the variable, other than as its reduction. */
bool is_assigned_in_parallel(IrStatement *code, const IrVariable *variable);

bool host_knows(const Lowering *lowering, const IrExpression *expression);
const IrExpression *request_scratch(Lowering *lowering, const char *name, const IrType *element,
                                    const IrExpression *count, Scope scope);

/* Applies the relocations to the finished code, and frees its heap memory wherever it ends. */
void finish_storage(const Lowering *lowering, IrStatement *output, Group group);

/* ---- reductions.c ---- */

/* Makes `code` use a private copy, which is declared and given its first value in `setup`. */
Accumulator privatize(IrStatement *setup, IrStatement *code, IrReduction reduction);

/* Combines the copies of the `inner` groups within one `outer` group into the target. */
void combine_in_group(Lowering *lowering, IrStatement *output, const Accumulator *accumulator,
                      Group inner, Group outer);

/* Combines the copies of all gangs, in the order of their numbers. */
void combine_gangs(Lowering *lowering, IrStatement *output, AccumulatorList accumulators,
                   Group group);

/* ---- gpu_loops.c, gpu_tiles.c, batch.c, cpu_loops.c ---- */

void lower_gpu_loop(Lowering *lowering, IrStatement *output, IrStatement *statement, Group group);
void lower_cpu_loop(Lowering *lowering, IrStatement *output, IrStatement *statement);

/* Sets the launch's block, and returns the number of tiles. */
const IrExpression *plan_tiles(Lowering *lowering, IrLoop *nest);
void lower_tiles(Lowering *lowering, IrStatement *output, IrLoop *nest, IrStatement *body);

/* One iteration of a nest: its number along each loop, outermost first. */
typedef struct {
    IrExpressionList numbers;
    const IrExpression *is_real; /* null: always. If not, it repeats the first of its batch. */
} Iteration;

/* Appends the body for one iteration; a copy of it unless `is_last_use`. */
void emit_iteration(IrStatement *output, LoopList loops, IrStatement *body,
                    IrExpressionList numbers, bool is_last_use);

/* Appends independent iterations of a body with no loops, side by side. */
void emit_batch(IrStatement *output, LoopList loops, IrStatement *body, const Iteration *iterations,
                size_t count);

/* Evenly spaced iterations of the loop at a place in its nest, which has `trips` in all. */
typedef struct {
    size_t place;
    int64_t count, spacing;
    const IrExpression *trips;
} Run;

/* Appends the run that starts at `numbers`: as a batch, or as a plain loop if the end cuts it
 * short. */
void emit_whole_batch(IrStatement *output, LoopList loops, IrStatement *body,
                      IrExpressionList numbers, Run run);

/* One iteration of a body, as a flat list of statements. Blocks that something leaves stay whole.
 */
typedef struct {
    IrStatementList statements;
    IrVariableList locals, escaping;
} Strand;

enum { LONG_BATCH = 8 }; /* a longer one is short of registers */

Strand flat_strand(IrStatement *body);

/* Appends code that splits one number into a number for each loop, and returns those. */
IrExpressionList unflatten(IrStatement *output, const IrExpression *number, IrExpressionList trips);

/* ---- windows.c, staged_loops.c, transposes.c: see IrStaging ---- */

/* A stretch of a loop that a block works on. Places in it are 32-bit integers, from 0. */
typedef struct {
    const IrLoop *loop;         /* null: there is no such loop, and one place */
    const IrExpression *origin; /* the number of the iteration at place 0 */
    const IrExpression *count;  /* the places that are within the loop */
    int64_t size;
} Stretch;

/* One tile of a staged nest. The indices of all other loops are bound in the body. */
typedef struct {
    IrStatement *body;
    Stretch axes[2];
    const IrExpression *thread; /* in the block, in 32 bits */
} StagedTile;

/* A rectangle of an array's elements in shared memory. Neighbouring threads fill it along its
 * first side. A place's element is at the sum of its two places times their pitches. */
typedef struct {
    const IrExpression *mark, *copy;
    int64_t pitches[2];
} Window;

const IrExpression *place_constant(int64_t value);
const IrExpression *place_operation(IrOperator operation, const IrExpression *place, int64_t value);
Stretch open_stretch(IrStatement *output, const IrLoop *loop, const IrExpression *origin,
                     const IrExpression *trips, int64_t size);
const IrExpression *index_at_place(const Stretch *stretch, const IrExpression *place);

/* Widened term by term, a sum lets the device's compiler see which addresses differ by constants.
 */
const IrExpression *widened_place(const IrExpression *place);

/* The different marks in the code. */
IrExpressionList staging_marks(IrStatement *code);
const IrExpression *shared_array(Lowering *lowering, const IrType *element, int64_t count);
const IrExpression *window_element(const Window *window, const IrExpression *first,
                                   const IrExpression *second);

/* A window is filled in two steps, so that other work can hide the first: each thread's share goes
 * into variables, and then from those into shared memory. Places past a loop's end repeat its last.
 */
IrExpressionList window_variables(IrStatement *output, const Window *window, const Stretch sides[2],
                                  int64_t threads);
void fetch_window(IrStatement *output, const Window *window, const Stretch sides[2],
                  const StagedTile *tile, int64_t threads, IrExpressionList variables);
void store_window(IrStatement *output, const Window *window, const Stretch sides[2],
                  const StagedTile *tile, int64_t threads, IrExpressionList variables);
void replace_mark(IrStatement *code, const IrExpression *mark, const IrExpression *value);
void block_barrier(IrStatement *output);

void lower_staged_loop(Lowering *lowering, IrStatement *output, const StagedTile *tile);
void lower_transposes(Lowering *lowering, IrStatement *output, const StagedTile *tile);

/* ---- searches.c, appends.c, kept_values.c ---- */

void lower_search(Lowering *lowering, IrStatement *output, IrStatement *statement, Group group);

/* A new local of a stage, for a value that only some lanes set. It starts as zero: the device's
 * compiler would otherwise carry the last batch's value along in a register. */
const IrExpression *stage_value(IrStatement *stage, const char *name, const IrType *type);
void clear_first(IrStatement *stage, IrVariable *variable);

/* Those of the variables that just one statement of the code assigns. */
IrVariableList assigned_once(IrStatement *code, IrVariableList variables);

/* On a word with a bit for each lane. */
const IrExpression *count_bits(const IrExpression *bits);
const IrExpression *bits_below_lane(const IrExpression *bits);

/* `body` is the search's innermost, and stands in `stage` where the lanes with an iteration run it.
 * Its late statements move to the stage's end, which all lanes come to. */
void append_in_order(IrStatement *stage, const SearchNest *search, IrStatement *body);

/* The block of an `if` that some lanes of a warp enter, and a condition, the same in all lanes,
 * that says whether any does. */
typedef struct {
    const IrStatement *busy;
    const IrExpression *has_any;
} Deal;

typedef LIST(Deal) DealList;

/* `code` is a block that runs many times after `setup`. Meanwhile nothing changes what it reads but
 * these variables. */
void keep_invariants(IrStatement *setup, IrStatement *code, IrVariableList varying, DealList deals);

/* ---- clamps.c ---- */

void simplify_clamps(IrStatement *code);

/* ---- costly_calls.c: on finished code ---- */

void share_sines(IrStatement *code);
void remember_costly_calls(IrStatement *start, IrStatement *code); /* `start` runs before it */

/* ---- bins.c ---- */

/* Makes the kernel add into copies of its bins, which `setup` clears and `ending` adds up. */
void privatize_bins(IrLaunch *launch, IrStatement *setup, IrStatement *ending);

/* ---- origins.c: on the finished code of a GPU kernel ---- */

void move_layouts_to_host(const Lowering *lowering, bool combines_gangs);

/* ---- atomics.c ---- */

void lower_atomic_step(const Lowering *lowering, IrStatement *output, const IrStatement *statement);

/* ---- grid.c ---- */

/* Before lowering: sets the block, and the gangs that the loops could use. */
void choose_grid(Lowering *lowering);

bool blocks_need_memory(const Lowering *lowering);

/* After lowering: limits the gangs, and gets the scratch memory for them. */
void finish_grid(Lowering *lowering, bool combines_gangs);

#endif
