/* Chooses the shape of a GPU block, and how many iterations each thread runs side by side. */
#include "analysis/cost.h"
#include "analysis/polynomial.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "passes/schedule/schedule.h"

enum {
    REDUCING_THREADS = 256,  /* fewer blocks leave fewer partial results */
    MOST_OPEN_THREADS = 256, /* where the number is only known at run time */
    FEWEST_LANES = IR_USUAL_THREADS / IR_MOST_SPLIT_WORKERS,
    FULL_BATCH = 4,
    FEW_ACCESSES = 4,
    FEW_OPERATIONS = 30,
    STENCIL_ACCESSES = 10,
    STENCIL_OPERATIONS = 80,
    LARGEST_BATCH = 5000, /* operations */
    ENOUGH_WARPS = 4096,  /* to keep a large card busy */
};

static bool check_batchable(IrStatement *statement, void *context) {
    bool *can_batch = context;
    if (statement->kind == IR_BLOCK) {
        *can_batch &= statement->block.exit == NULL;
        FOR_EACH (local, statement->block.locals) {
            *can_batch &= (*local)->type->kind != IR_TYPE_ARRAY;
        }
    } else {
        *can_batch &= statement->kind == IR_ASSIGN || statement->kind == IR_IF ||
                      statement->kind == IR_ATOMIC;
    }
    return *can_batch;
}

bool reduces_arrays(IrReductionList reductions) {
    bool does = false;
    FOR_EACH (reduction, reductions) {
        does |=
            reduction->item.length != NULL || ir_type_is_aggregate(reduction->item.variable->type);
    }
    return does;
}

static bool can_batch(IrLoop *loop) {
    bool can = !reduces_arrays(loop->clauses.reductions);
    ir_visit_statements(nest_body(loop), check_batchable, &can);
    return can;
}

/* A thread with one load in flight cannot use the memory's bandwidth, so a light loop runs several
 * iterations at once. A heavy one has loads enough, and no registers to spare. */
static uint8_t batch_size(IrLoop *loop) {
    IrStatement *body = nest_body(loop);
    const size_t accesses = memory_accesses(body).count;
    const int64_t operations =
        operation_count(body) - CALL_COST * (int64_t)statements_of_kind(body, IR_ATOMIC).count;
    if (!can_batch(loop) || accesses == 0 || accesses > 20 || operations > 150) {
        return 1;
    }
    return accesses > 10 || operations > 80 ? FULL_BATCH / 2 : FULL_BATCH;
}

/* A short parallel loop that one thread runs is written out as a batch. Its loads then go ahead of
 * its stores, and its subscripts are constants, so tables fold and private arrays stay in
 * registers.
 */
static bool is_worth_writing_out(IrLoop *loop) {
    return loop->is_parallel && loop->last_values.count == 0 && is_short(loop, LONGEST_BATCH) &&
           !is_short(loop, 1) && can_batch(loop) &&
           ir_trip_count(loop)->integer * operation_count(loop->body) <= LARGEST_BATCH &&
           !ir_contains(loop->body, IR_ATOMIC);
}

static void choose_batches(const Plan *plan) {
    const IrStatementList loops = statements_of_kind(plan->body, IR_LOOP);
    FOR_EACH (statement, loops) {
        IrLoop *loop = (*statement)->loop;
        const bool is_sole = plan->launch != NULL && is_sole_nest(plan, loop);
        const bool is_tiled = is_sole && plan->launch->is_tiled;
        /* Gang loops that follow each other must deal out their iterations alike. */
        const bool is_free =
            (loop->levels & IR_GANG) == 0 || (is_sole && plan->launch->gangs[0] == NULL);
        if ((loop->levels & IR_VECTOR) != 0 && is_free && loop->clauses.tile.count == 0 &&
            (loop->clauses.collapse == 1 || is_tiled)) {
            loop->batch = batch_size(loop);
        }
        if (loop->levels == 0 && loop->clauses.collapse <= 1 && is_worth_writing_out(loop)) {
            loop->batch = (uint8_t)ir_trip_count(loop)->integer;
        }
        /* A light sequential loop spends much of its time on counting and on addresses. */
        loop->is_unrolled = loop->levels == 0 && loop->clauses.collapse <= 1 &&
                            ir_trip_count(loop)->kind != IR_INTEGER &&
                            batch_size(loop) == FULL_BATCH;
    }
}

/* Takes the sizes that the user gave, on the construct or on a loop. */
static void take_user_sizes(IrLaunch *launch) {
    launch->workers = launch->construct->workers;
    launch->lanes = launch->construct->vector_length;
    const IrStatementList loops = statements_of_kind(launch->body, IR_LOOP);
    FOR_EACH (statement, loops) {
        const IrLoop *loop = (*statement)->loop;
        if (loop->levels != 0 && loop->clauses.workers != NULL) {
            launch->workers = host_form(loop->clauses.workers, launch);
        }
        if (loop->levels != 0 && loop->clauses.vector_length != NULL) {
            launch->lanes = host_form(loop->clauses.vector_length, launch);
        }
        if ((loop->levels & IR_GANG) != 0 && loop->clauses.gangs != NULL) {
            launch->gangs[0] = host_form(loop->clauses.gangs, launch);
        }
    }
}

const IrExpression *length_from_data(const IrLaunch *launch, IrStatement *inner,
                                     const IrExpression *runs) {
    const IrExpressionList accesses = memory_accesses(inner->loop->body);
    FOR_EACH (access, accesses) {
        const IrExpression *base = host_form((*access)->operands.items[0], launch);
        const IrExpression *stride = likely_stride(*access, inner->loop->index, launch->body);
        if (base != NULL && stride != NULL && ir_is_integer(stride, 1)) {
            const IrExpression *bytes = build_query("bytes_after", ir_int64(), IR_LIST(base));
            return size_quotient(bytes, size_product(size_greatest(runs, ir_size(1)),
                                                     ir_size((*access)->type->size)));
        }
    }
    return NULL;
}

/* The iterations for each lane that the longest vector loop in the nest has to offer. */
static const IrExpression *wanted_lanes(const IrLaunch *launch, IrLoop *outer,
                                        const IrExpression *runs) {
    const IrExpression *wanted = ir_size(1);
    const IrStatementList loops = statements_of_kind(nest_body(outer), IR_LOOP);
    FOR_EACH (statement, loops) {
        IrLoop *inner = (*statement)->loop;
        if (inner->levels == 0) {
            continue;
        }
        const IrExpression *length = host_form(nest_trip_count(inner), launch);
        if (length == NULL && runs != NULL && host_form(inner->first, launch) == NULL) {
            length = length_from_data(launch, *statement, runs);
        }
        wanted =
            size_greatest(wanted, length == NULL ? ir_size(IR_WARP_SIZE)
                                                 : size_quotient_up(length, ir_size(FULL_BATCH)));
    }
    return wanted;
}

/* Short inner loops get part of a warp, and long ones a warp, or more if they are few. */
static void choose_lanes_by_length(IrLaunch *launch, IrLoop *outer) {
    const IrExpression *runs = host_form(nest_trip_count(outer), launch);
    const IrExpression *most = runs == NULL
                                   ? ir_size(IR_WARP_SIZE)
                                   : ir_select(size_is_less(runs, ir_size(ENOUGH_WARPS)),
                                               ir_size(MOST_OPEN_THREADS), ir_size(IR_WARP_SIZE));
    const IrExpression *wanted = size_least(wanted_lanes(launch, outer, runs), most);
    launch->lanes = size_power_of_two(size_greatest(wanted, ir_size(FEWEST_LANES)));
    launch->workers = NULL;
    launch->most_threads = MOST_OPEN_THREADS;
}

static const IrExpression *size_or(const IrExpression *size, int64_t otherwise) {
    return size == NULL ? ir_size(otherwise) : size;
}

static bool has_gang_reduction(const IrLaunch *launch) {
    const IrStatement *sole = ir_sole_loop(launch->body);
    return launch->reductions.count > 0 ||
           (sole != NULL && sole->loop->clauses.reductions.count > 0);
}

static bool has_workers_with_lanes(IrStatement *body) {
    const IrStatementList loops = statements_of_kind(body, IR_LOOP);
    FOR_EACH (statement, loops) {
        const IrLoop *loop = (*statement)->loop;
        if ((loop->levels & IR_WORKER) != 0 && scheduled_levels(loop->body) != 0) {
            return true;
        }
    }
    return (called_levels(body) & IR_WORKER) != 0;
}

static void choose_block(IrLaunch *launch) {
    const IrLevels used = scheduled_levels(launch->body);
    const bool is_known = size_or(launch->lanes, 0)->kind == IR_INTEGER &&
                          size_or(launch->workers, 0)->kind == IR_INTEGER;
    const int64_t most = is_known ? IR_MOST_THREADS : MOST_OPEN_THREADS;
    const IrExpression *lanes = launch->lanes;
    const IrExpression *workers = launch->workers;
    if ((used & (IR_WORKER | IR_VECTOR)) == 0 || launch->construct->kind == IR_SERIAL) {
        lanes = workers = ir_size(1);
    } else if (launch->splits) {
        lanes = size_power_of_two(size_within(size_or(lanes, IR_WARP_SIZE), 1, IR_WARP_SIZE));
        workers = size_within(size_or(workers, IR_USUAL_THREADS / IR_WARP_SIZE), 1,
                              IR_MOST_SPLIT_WORKERS);
    } else if ((used & IR_WORKER) != 0 && workers != NULL && called_levels(launch->body) == 0) {
        lanes = size_within(size_or(lanes, IR_WARP_SIZE), 1, most);
    } else {
        const int64_t usual = has_gang_reduction(launch) ? REDUCING_THREADS : IR_USUAL_THREADS;
        lanes = size_within(size_or(lanes, usual), 1, most);
        workers = ir_size(1);
    }
    launch->lanes = lanes;
    launch->workers =
        size_greatest(size_least(workers, size_quotient(ir_size(most), lanes)), ir_size(1));
    const IrExpression *threads = size_product(launch->lanes, launch->workers);
    launch->most_threads = threads->kind == IR_INTEGER ? threads->integer : most;
}

static bool can_tile(const IrLaunch *launch) {
    const IrStatement *sole = ir_sole_loop(launch->body);
    if (sole == NULL || launch->gangs[0] != NULL) {
        return false;
    }
    IrLoop *loop = sole->loop;
    return (loop->levels & IR_GANG) != 0 && (loop->levels & IR_VECTOR) != 0 &&
           loop->clauses.gang_dimension <= 1 && loop->clauses.collapse > 1 &&
           host_form(nest_trip_count(loop), launch) != NULL;
}

const IrExpression *has_trips(const Plan *plan, const IrLoop *loop, int64_t fewest) {
    return size_is_less(ir_size(fewest - 1), host_form(ir_trip_count(loop), plan->launch));
}

void shape_for_staging(IrLaunch *launch, IrStaging staging) {
    launch->staging = staging;
    launch->is_tiled = true;
    launch->most_threads = staging.threads[0] * staging.threads[1];
    launch->lanes = ir_size(launch->most_threads);
    launch->workers = ir_size(1);
    ir_sole_loop(launch->body)->loop->batch = (uint8_t)(staging.strands[0] * staging.strands[1]);
}

/* Blocks that start early go wherever there is room, and so may be spread unevenly. That costs
 * little only if each is soon done. */
static bool has_brief_blocks(const IrLaunch *launch) {
    const IrStatement *sole = ir_sole_loop(launch->body);
    IrStatement *work =
        sole != NULL && (sole->loop->levels & IR_GANG) != 0 ? nest_body(sole->loop) : launch->body;
    return launch->gangs[0] == NULL && !ir_contains(work, IR_LOOP) &&
           !ir_contains(work, IR_REPEAT) && !ir_contains(work, IR_CALL);
}

/* Each block of a reduction pays for its partial result. Over a light body, a tile twice as deep
 * earns that back, if the device's compiler may use the registers to keep all its loads in flight.
 */
static void deepen_reducing_tiles(IrLaunch *launch) {
    IrLoop *nest = ir_sole_loop(launch->body)->loop;
    IrStatement *body = nest_body(nest);
    const LoopList loops = nest_loops(nest);
    if (loops.count == 2 && nest->batch == FULL_BATCH && nest->clauses.reductions.count == 1 &&
        launch->most_threads == REDUCING_THREADS && !is_short(nest, SHORT_GPU_LOOP) &&
        memory_accesses(body).count <= FEW_ACCESSES && operation_count(body) <= FEW_OPERATIONS) {
        nest->batch = 2 * FULL_BATCH;
        launch->fewest_blocks = IR_MOST_THREADS / REDUCING_THREADS;
    }
}

/* Whether it loads two places of one array that move with the loop. */
static bool is_stencil(NestAccessList accesses, const IrLoop *loop) {
    FOR_EACH (one, accesses) {
        FOR_EACH (other, accesses) {
            if (!one->is_stored && !other->is_stored && one->closed != NULL &&
                other->closed != NULL && one->closed->kind == IR_ELEMENT &&
                other->closed->kind == IR_ELEMENT && ir_mentions(one->closed, loop->index) &&
                ir_equal(one->closed->operands.items[0], other->closed->operands.items[0]) &&
                !ir_equal(one->closed, other->closed)) {
                return true;
            }
        }
    }
    return false;
}

static size_t accesses_without(IrExpressionList accesses, const IrLoop *loop) {
    size_t count = 0;
    FOR_EACH (access, accesses) {
        count += !ir_mentions(*access, loop->index);
    }
    return count;
}

/* A batch lies along the outermost of a block's three loops, whose neighbours no other thread
 * fetches. It lies along the middle one if more loads are then the same for all of it. */
static void orient_tiles(IrLaunch *launch) {
    IrLoop *nest = ir_sole_loop(launch->body)->loop;
    const LoopList loops = nest_loops(nest);
    launch->batched_axis = loops.count > 2 ? 2 : 1;
    if (loops.count <= 2 || nest->batch <= 1) {
        return;
    }
    const IrLoop *middle = loops.items[loops.count - 2];
    const IrLoop *outer = loops.items[loops.count - 3];
    const NestAccessList accesses = nest_accesses(launch, nest);
    launch->is_stencil = is_stencil(accesses, middle);
    IrExpressionList places = {0};
    FOR_EACH (access, accesses) {
        add_memory_accesses(&places, access->closed);
    }
    if (!launch->is_stencil && !is_short(middle, SHORT_GPU_LOOP) &&
        accesses_without(places, middle) > accesses_without(places, outer)) {
        launch->batched_axis = 1;
    }
}

static bool has_open_stride(const IrExpression *access) {
    FOR_EACH (subscript, access->subscripts) {
        if (subscript->stride->kind != IR_INTEGER) {
            return true;
        }
    }
    return false;
}

/* The device's compiler squeezes a light stencil into 32 registers. Where each row has a 64-bit
 * address of its own, that leaves too few for the loads in flight. */
static void loosen_stencil(IrLaunch *launch) {
    IrStatement *body = nest_body(ir_sole_loop(launch->body)->loop);
    const IrExpressionList accesses = memory_accesses(body);
    if (launch->is_stencil && launch->most_threads == IR_USUAL_THREADS &&
        !has_gang_reduction(launch) && accesses.count <= STENCIL_ACCESSES &&
        operation_count(body) <= STENCIL_OPERATIONS && has_open_stride(LIST_AT(accesses, 0))) {
        launch->fewest_blocks = ROOMY_THREADS / IR_USUAL_THREADS;
    }
}

void choose_gpu_shape(const Plan *plan) {
    IrLaunch *launch = plan->launch;
    if (launch != NULL) {
        take_user_sizes(launch);
        launch->splits = has_workers_with_lanes(launch->body);
        launch->is_tiled = can_tile(launch);
        launch->may_start_early = has_brief_blocks(launch);
        if (plan->widened != NULL && launch->splits) {
            choose_lanes_by_length(launch, plan->widened);
        } else {
            choose_block(launch);
        }
    }
    choose_batches(plan);
    if (launch != NULL && launch->is_tiled) {
        orient_tiles(launch);
        deepen_reducing_tiles(launch);
        loosen_stencil(launch);
    }
}
