/* Writes the host code that sizes a launch and gets its scratch memory. */
#include "analysis/cost.h"
#include "analysis/effects.h"
#include "ir/walk.h"
#include "passes/lower/lower.h"
#include "passes/watch/watch.h"

enum {
    MOST_BLOCKS = INT32_MAX,
    MOST_BLOCK_ROWS = 65535,  /* along y and z on a GPU */
    SCRATCH_BUDGET = 1 << 30, /* fewer gangs run rather than use more */
    UNEVEN_ROUNDS = 4,        /* blocks for each that fits, where their work may differ */
    UNKNOWN_WORK = 1 << 30,
    FEWEST_TURNS = 8, /* of a thread, for each partial result that it must combine */
    MOST_ROUNDS = 16,
    DEEP_ROUNDS = 64,  /* where one tile is work enough for a block */
    UNEVEN_GANGS = 32, /* for each core */
    UNEVEN_REDUCING_GANGS = 8,
    FEW_BYTES = 64, /* of partial results, for each block */
};

static const IrExpression *block_threads(const IrLaunch *launch) {
    return size_product(launch->block[0], size_product(launch->block[1], launch->block[2]));
}

static const IrExpression *resident_blocks(const IrLaunch *launch) {
    return build_query("resident_blocks", ir_int64(),
                       IR_LIST(ir_size(launch->number), block_threads(launch)));
}

static bool uses_first_gang_dimension(const IrLoop *loop) {
    return (loop->levels & IR_GANG) != 0 && loop->clauses.gang_dimension <= 1;
}

/* Enough for each thread, worker or gang to have one turn at the longest gang loop. */
static const IrExpression *wanted_blocks(const IrLaunch *launch) {
    const IrExpression *plenty = size_product(resident_blocks(launch), ir_size(UNEVEN_ROUNDS));
    const IrExpression *wanted = (called_levels(launch->body) & IR_GANG) != 0 ? plenty : ir_size(1);
    const IrStatementList loops = statements_of_kind(launch->body, IR_LOOP);
    FOR_EACH (statement, loops) {
        IrLoop *loop = (*statement)->loop;
        if (!uses_first_gang_dimension(loop)) {
            continue;
        }
        const IrExpression *trips = host_form(nest_trip_count(loop), launch);
        const IrExpression *each =
            (loop->levels & IR_VECTOR) != 0
                ? size_product(block_threads(launch), ir_size(loop->batch > 1 ? loop->batch : 1))
            : (loop->levels & IR_WORKER) != 0 ? launch->block[1]
                                              : ir_size(1);
        wanted = size_greatest(wanted, trips == NULL ? plenty : size_quotient_up(trips, each));
    }
    return wanted;
}

/* Roughly the operations in a statement, as a real number so that it cannot overflow. */
static const IrExpression *work_of(const IrLaunch *launch, IrStatement *statement) {
    const IrType *real = ir_real_type(8);
    if (ir_contains(statement, IR_REPEAT) || ir_contains(statement, IR_GOTO)) {
        return ir_constant(real, UNKNOWN_WORK);
    }
    if (!ir_contains(statement, IR_LOOP)) {
        const IrStatementList calls = statements_of_kind(statement, IR_CALL);
        return ir_constant(real, calls.count > 0 ? UNKNOWN_WORK : operation_count(statement));
    }
    const IrExpression *work = ir_constant(real, 1);
    const IrStatementList children = ir_children(statement);
    FOR_EACH (child, children) {
        work = ir_binary(IR_ADD, work, work_of(launch, *child));
    }
    if (statement->kind != IR_LOOP) {
        return work;
    }
    const IrExpression *trips = host_form(ir_trip_count(statement->loop), launch);
    return ir_binary(IR_MULTIPLY, work,
                     ir_convert(real, trips == NULL ? ir_size(UNKNOWN_WORK) : trips));
}

/* All the cores, unless there is too little work to be worth waking them. */
static const IrExpression *wanted_cores(const IrLaunch *launch) {
    if ((scheduled_levels(launch->body) & IR_GANG) == 0) {
        return ir_size(1);
    }
    return build_query("cpu_gangs", ir_int64(), IR_LIST(work_of(launch, launch->body)));
}

/* Whether the kernel is one nest, whose iterations may differ much in their work. */
static bool is_uneven(const IrLaunch *launch) {
    const IrStatement *sole = ir_sole_loop(launch->body);
    if (sole == NULL || !uses_first_gang_dimension(sole->loop) || sole->loop->clauses.is_static) {
        return false;
    }
    IrStatement *body = nest_body(sole->loop);
    bool is = ir_contains(body, IR_REPEAT) || ir_contains(body, IR_GOTO);
    const IrStatementList loops = statements_of_kind(body, IR_LOOP);
    FOR_EACH (statement, loops) {
        const IrLoop *loop = (*statement)->loop;
        is |= jumps_out(loop->body) ||
              (constant_trips(loop) < 0 && host_form(ir_trip_count(loop), launch) == NULL);
    }
    const IrStatementList calls = statements_of_kind(body, IR_CALL);
    FOR_EACH (call, calls) {
        is |= (*call)->call.function != NULL;
    }
    return is;
}

static void choose_block(const Lowering *lowering) {
    IrLaunch *launch = lowering->launch;
    launch->block[0] = launch->block[1] = launch->block[2] = ir_size(1);
    if (lowering->processor == IR_ON_CPU) {
        return;
    }
    launch->block[0] = build_value(lowering->host, "lanes", launch->lanes);
    /* Only lanes within one warp can wait for each other without the rest of the block. */
    const IrExpression *filling =
        ir_select(size_is_less(ir_size(IR_WARP_SIZE), launch->block[0]), ir_size(1),
                  size_quotient(ir_size(IR_USUAL_THREADS), launch->block[0]));
    launch->block[1] =
        build_value(lowering->host, "workers", launch->workers == NULL ? filling : launch->workers);
}

void choose_grid(Lowering *lowering) {
    IrLaunch *launch = lowering->launch;
    choose_block(lowering);
    for (size_t index = 0; index < IR_GANG_DIMENSIONS; index++) {
        const IrExpression *gangs = launch->gangs[index];
        const int64_t most =
            index > 0 && lowering->processor == IR_ON_GPU ? MOST_BLOCK_ROWS : MOST_BLOCKS;
        launch->grid[index] = gangs == NULL ? ir_size(1) : size_within(gangs, 1, most);
        if (gangs != NULL && lowering->processor == IR_ON_CPU) {
            /* The host device is the calling thread, and runs a region once. */
            launch->grid[index] = ir_select(build_query("on_host", ir_bool(), NO_ARGUMENTS),
                                            ir_size(1), launch->grid[index]);
        }
    }
    if (launch->is_tiled) {
        launch->grid[0] = plan_tiles(lowering, ir_sole_loop(launch->body)->loop);
    } else if (launch->gangs[0] == NULL && is_checked(lowering)) {
        launch->grid[0] = checked_gangs(launch);
    } else if (launch->gangs[0] == NULL && !launch->has_one_gang) {
        launch->grid[0] =
            lowering->processor == IR_ON_CPU ? wanted_cores(launch) : wanted_blocks(launch);
        launch->flags |=
            lowering->processor == IR_ON_CPU && lowering->watch == NULL && is_uneven(launch)
                ? IR_KERNEL_IS_UNEVEN
                : 0;
    }
}

static const IrExpression *bytes_for_gang(const IrLaunch *launch, const Scratch *scratch) {
    const IrExpression *groups = scratch->scope == SCOPE_BLOCK   ? ir_size(1)
                                 : scratch->scope == SCOPE_LANES ? launch->block[1]
                                                                 : block_threads(launch);
    return size_product(scratch->bytes, groups);
}

static const IrExpression *scratch_bytes(const Lowering *lowering) {
    const IrExpression *bytes = ir_size(1);
    FOR_EACH (scratch, lowering->scratch) {
        bytes = size_sum(bytes, bytes_for_gang(lowering->launch, scratch));
    }
    return bytes;
}

/* Uneven work is cut into more gangs than there are cores, unless each has much to set up. A core
 * that is done then takes gangs from the others. Results depend on the gangs, not on the cores that
 * run them. */
static const IrExpression *uneven_gangs(const Lowering *lowering, bool combines_gangs) {
    const IrExpression *cores = lowering->launch->grid[0];
    const IrExpression *bytes = scratch_bytes(lowering);
    if (bytes->kind != IR_INTEGER || bytes->integer > FEW_BYTES || lowering->heap.count > 0 ||
        lowering->launch->bins.count > 0) {
        return cores;
    }
    return ir_select(
        size_is_equal(cores, ir_size(1)), cores,
        size_product(cores, ir_size(combines_gangs ? UNEVEN_REDUCING_GANGS : UNEVEN_GANGS)));
}

bool blocks_need_memory(const Lowering *lowering) {
    return lowering->scratch.count + lowering->heap.count + lowering->launch->bins.count > 0;
}

/* A block that must be paid for, with memory or with a partial result, should do much work. */
static const IrExpression *most_blocks(const Lowering *lowering, bool combines_gangs) {
    const IrLaunch *launch = lowering->launch;
    if (!combines_gangs && !blocks_need_memory(lowering)) {
        return ir_size(MOST_BLOCKS);
    }
    const IrExpression *bytes = scratch_bytes(lowering);
    /* Blocks do not all run at one speed, so a long reduction takes several rounds of them. */
    const IrExpression *turns = size_quotient(launch->grid[0], resident_blocks(launch));
    const bool has_deep_tiles = launch->is_tiled && lowering->tiled->batch >= LONG_BATCH;
    const IrExpression *rounds =
        launch->splits                              ? ir_size(UNEVEN_ROUNDS)
        : has_deep_tiles && launch->bins.count == 0 ? ir_size(DEEP_ROUNDS)
        : launch->bins.count == 0 && bytes->kind == IR_INTEGER && bytes->integer <= FEW_BYTES
            ? size_within(size_quotient(turns, ir_size(FEWEST_TURNS)), 1, MOST_ROUNDS)
            : ir_size(1);
    return size_least(size_product(resident_blocks(launch), rounds),
                      size_quotient(ir_size(SCRATCH_BUDGET), bytes));
}

void finish_grid(Lowering *lowering, bool combines_gangs) {
    IrLaunch *launch = lowering->launch;
    const IrExpression *wanted = launch->grid[0];
    if (lowering->processor == IR_ON_GPU && launch->gangs[0] == NULL &&
        !ir_is_integer(launch->grid[0], 1)) {
        launch->grid[0] = size_greatest(
            size_least(launch->grid[0], most_blocks(lowering, combines_gangs)), ir_size(1));
    }
    if ((launch->flags & IR_KERNEL_IS_UNEVEN) != 0) {
        launch->grid[0] = uneven_gangs(lowering, combines_gangs);
    }
    if (lowering->needs_all_blocks) {
        launch->grid[1] = size_greatest(size_quotient_up(wanted, ir_size(MOST_BLOCKS)), ir_size(1));
    }
    if (lowering->turns != NULL) {
        wanted = size_greatest(wanted, ir_size(1));
        build_assign(lowering->host, lowering->turns, size_quotient_up(wanted, launch->grid[0]));
        launch->grid[0] = size_quotient_up(wanted, lowering->turns);
    }
    const IrExpression *gangs = ir_size(1);
    for (size_t index = 0; index < IR_GANG_DIMENSIONS; index++) {
        launch->grid[index] = build_value(lowering->host, "gangs", launch->grid[index]);
        gangs = size_product(gangs, launch->grid[index]);
    }
    FOR_EACH (scratch, lowering->scratch) {
        const char *name = scratch->pointer->name;
        build_assign(lowering->host, ir_use(scratch->pointer),
                     build_call(lowering->host, "scratch", scratch->pointer->type,
                                IR_LIST(build_text(name),
                                        size_product(gangs, bytes_for_gang(launch, scratch)))));
    }
}
