/* Deals the iterations of a partitioned nest to GPU threads. Neighbouring threads take neighbouring
 * iterations, and each steps on by the number of all, so any grid gives the right result. */
#include "analysis/effects.h"
#include "ir/walk.h"
#include "passes/lower/lower.h"

/* Who shares a nest within one gang: this is number `index` of `count`, each a group of `scope`. */
typedef struct {
    const IrExpression *index, *count;
    Scope scope;
} Sharers;

static bool is_one_known_row(const IrLaunch *launch) {
    return launch != NULL && launch->block[0]->kind == IR_INTEGER &&
           ir_is_integer(launch->block[1], 1) && ir_is_integer(launch->block[2], 1);
}

static bool has_warps_for_workers(const IrLaunch *launch) {
    return launch != NULL && ir_is_integer(launch->block[0], IR_WARP_SIZE);
}

/* Where the block's size is known, the addresses of a batch differ by constants. */
static Sharers sharers_of(const IrLaunch *launch, IrLoop *loop, Scope scope) {
    const bool has_inner_levels = scheduled_levels(nest_body(loop)) != 0;
    if (scope == SCOPE_THREAD || (loop->levels & (IR_WORKER | IR_VECTOR)) == 0) {
        return (Sharers){ir_size(0), ir_size(1), scope};
    }
    if (has_inner_levels) {
        const IrExpression *worker = has_warps_for_workers(launch)
                                         ? build_query("own_warp", ir_int64(), NO_ARGUMENTS)
                                         : thread_index(1);
        return (Sharers){worker, block_size(1), SCOPE_LANES};
    }
    if (is_one_known_row(launch)) {
        return (Sharers){thread_index(0), launch->block[0], SCOPE_THREAD};
    }
    return (Sharers){index_in_group(scope), group_size(scope), SCOPE_THREAD};
}

/* A signed 32-bit index has fewer iterations than 32 unsigned bits can count. */
static const IrType *counter_type(const IrLoop *loop) {
    const IrType *index = loop->index->type;
    const bool is_narrow = index->size < 4 || (index->size == 4 && index->is_signed);
    return is_narrow && loop->clauses.collapse == 1 && (loop->levels & IR_GANG) == 0
               ? ir_integer_type(4, false)
               : ir_int64();
}

static void emit_spaced_batch(const IrLoop *counting, LoopList loops, IrStatement *body,
                              const IrExpression *spacing) {
    const IrExpression *first = ir_use(counting->index);
    const size_t count = loops.items[0]->batch;
    Iteration *iterations = arena_allocate(count * sizeof(Iteration));
    iterations[0].numbers = IR_LIST(first);
    for (size_t index = 1; index < count; index++) {
        const IrExpression *distance =
            ir_convert(first->type, size_product(spacing, ir_size((int64_t)index)));
        const IrExpression *number = ir_binary(IR_ADD, first, distance);
        const IrExpression *is_real =
            ir_save(counting->body, "is_real", ir_binary(IR_LESS, number, counting->limit));
        iterations[index] = (Iteration){IR_LIST(ir_select(is_real, number, first)), is_real};
    }
    emit_batch(counting->body, loops, body, iterations, count);
}

/* `busy` is null, or gets the lanes of the warp whose workers have an iteration in this round. */
static void deal_iterations(IrStatement *output, IrLoop *loop, IrStatement *body, Sharers sharers,
                            const IrExpression *busy) {
    const LoopList loops = nest_loops(loop);
    IrExpressionList trips = {0};
    const IrExpression *total = ir_size(1);
    FOR_EACH (member, loops) {
        LIST_APPEND(&trips, build_value(output, "trips", ir_trip_count(*member)));
        total = size_product(total, trips.items[trips.count - 1]);
    }
    const IrExpression *first = sharers.index;
    const IrExpression *step =
        size_product(sharers.count, ir_size(loop->batch > 1 ? loop->batch : 1));
    if ((loop->levels & IR_GANG) != 0) {
        const int dimension =
            loop->clauses.gang_dimension > 1 ? loop->clauses.gang_dimension - 1 : 0;
        first = size_sum(size_product(gang_index(dimension), step), first);
        step = size_product(step, gang_count(dimension));
    }
    IrLoop *counting = build_loop(output, ir_convert(counter_type(loop), first), total, step)->loop;
    /* Unrolling starts with a division, which only a thread with many iterations earns back. */
    counting->stays_rolled =
        loop->batch > 1 || (loop->levels & IR_GANG) == 0 || loop->clauses.reductions.count == 0;
    const IrExpression *number = ir_use(counting->index);
    if (busy != NULL) {
        build_assign(counting->body, busy,
                     build_query("busy_mask", busy->type, IR_LIST(size_difference(total, number))));
    }
    /* Few of a gang loop's batches are cut short, but all of an inner loop's may be. */
    const bool is_mostly_whole =
        loop->batch >= LONG_BATCH || (loop->batch > 1 && (loop->levels & IR_GANG) != 0);
    if (is_mostly_whole && loops.count == 1 && sharers.count->kind == IR_INTEGER) {
        emit_whole_batch(counting->body, loops, body, IR_LIST(number),
                         (Run){0, loop->batch, sharers.count->integer, total});
    } else if (loop->batch > 1 && loops.count == 1) {
        emit_spaced_batch(counting, loops, body, sharers.count);
    } else {
        emit_iteration(counting->body, loops, body, unflatten(counting->body, number, trips), true);
    }
}

static bool may_store(const Lowering *lowering, IrStatement *statement) {
    const Effects effects = statement_effects(statement);
    return effects.writes_memory || effects.has_atomics || effects.touches_world ||
           lowering->relocated.count > 0;
}

void lower_gpu_loop(Lowering *lowering, IrStatement *output, IrStatement *statement, Group group) {
    IrLoop *loop = statement->loop;
    const Sharers sharers = sharers_of(lowering->launch, loop, group.scope);
    const bool divides_group = sharers.scope != group.scope;
    const bool needs_barriers = divides_group && may_store(lowering, statement);
    if (needs_barriers) {
        synchronize(lowering, output, group);
    }
    IrStatement *block = ir_append(output, ir_block(statement->position));
    Group inner = {sharers.scope, NULL};

    AccumulatorList accumulators = {0};
    IrStatement *setup = ir_block(statement->position);
    for (size_t index = 0; divides_group && index < loop->clauses.reductions.count; index++) {
        LIST_APPEND(&accumulators,
                    privatize(setup, statement, loop->clauses.reductions.items[index]));
    }
    IrStatement *users = ir_block(statement->position);
    ir_append(users, setup);
    ir_append(users, nest_body(loop));
    place_locals(lowering, block, setup->block.locals, users, inner);
    FOR_EACH (step, setup->block.statements) {
        lower_for_device(lowering, block, *step, inner);
    }

    const IrExpression *busy = NULL;
    if (divides_group && inner.scope == SCOPE_LANES) {
        const IrType *type = ir_integer_type(4, false);
        busy = has_warps_for_workers(lowering->launch) ? NULL
                                                       : ir_use(ir_temporary(block, "busy", type));
        inner.mask = busy == NULL ? ir_integer(type, UINT32_MAX) : busy;
    }
    lowering->has_touched_memory = true;
    IrStatement *body = ir_block(statement->position);
    lower_for_device(lowering, body, nest_body(loop), inner);
    if (loop == lowering->tiled) {
        lower_tiles(lowering, block, loop, body);
    } else {
        deal_iterations(block, loop, body, sharers, busy);
    }
    if (needs_barriers) {
        synchronize(lowering, block, group);
    }
    FOR_EACH (accumulator, accumulators) {
        combine_in_group(lowering, block, accumulator, (Group){inner.scope, NULL}, group);
    }
}
