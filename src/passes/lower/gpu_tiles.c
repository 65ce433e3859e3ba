/* Deals a nest of several loops to blocks in tiles. The three innermost loops lie along a block's
 * x, y and z, and a thread takes a batch of neighbouring iterations of one of the outer two, so
 * that a load serves several. A tile's number is split by multiplying with reciprocals
 * that the host works out; nothing is divided. */
#include "ir/walk.h"
#include "passes/lower/lower.h"

enum {
    BLOCK_DIMENSIONS = 3,
    DEEPEST_BLOCK = 64, /* CUDA's limit along z */
    LINE_ELEMENTS = 16,
    BOX_WIDTH = 64, /* a block in three dimensions is not one long row */
    STENCIL_BOX_WIDTH = 32,
};

/* One loop of the nest, in values of the host. */
typedef struct {
    const IrExpression *trips;
    const IrExpression *skipped; /* places before the first iteration, which align the tiles */
    const IrExpression *tiles, *reciprocal;
    int64_t batch;
    const IrType *type; /* for the numbers of its places */
} Axis;

typedef struct Tiling {
    LIST(Axis) axes; /* innermost first */
    const IrExpression *tiles;
} Tiling;

/* How far into its row the loop's first store goes. Where no store tells, rows start at index 0. */
static const IrExpression *first_place_in_row(const IrLaunch *launch, const IrLoop *loop) {
    const IrStatementList stores = statements_of_kind(loop->body, IR_ASSIGN);
    FOR_EACH (store, stores) {
        FOR_EACH (subscript, (*store)->assign.place->subscripts) {
            if (!ir_mentions(subscript->index, loop->index)) {
                continue;
            }
            const IrExpression *first = ir_substitute(subscript->index, loop->index, loop->first);
            const IrExpression *place = host_form(
                subscript->lower == NULL ? first : size_difference(first, subscript->lower),
                launch);
            if (place != NULL && !ir_may_trap(place)) {
                return place;
            }
        }
    }
    return host_form(loop->first, launch);
}

/* Rows usually start on a cache line, so tiles should start at round places in them. */
static const IrExpression *alignment_gap(const IrLaunch *launch, const IrLoop *loop,
                                         const IrExpression *trips) {
    const IrExpression *first = first_place_in_row(launch, loop);
    if (first == NULL || !ir_is_integer(loop->step, 1)) {
        return ir_size(0);
    }
    const IrExpression *gap =
        ir_binary(IR_BIT_AND, ir_convert(ir_int64(), first), ir_size(LINE_ELEMENTS - 1));
    const IrExpression *is_suited =
        ir_binary(IR_AND, size_is_less(ir_size(IR_USUAL_THREADS - 1), trips),
                  size_is_less(trips, ir_size(INT32_MAX)));
    return ir_is_integer(gap, 0) ? gap : ir_select(is_suited, gap, ir_size(0));
}

/* The size that a tile clause gives along this axis, if the block has room for it. */
static const IrExpression *asked_size(const Lowering *lowering, const IrLoop *nest, size_t axis) {
    const IrExpressionList sizes = nest->clauses.tile;
    return axis < sizes.count ? host_form(sizes.items[axis], lowering->launch) : NULL;
}

static const IrExpression *block_extent(const Lowering *lowering, const IrLoop *nest, size_t axis,
                                        const IrExpression *wanted, const IrExpression *room) {
    const IrExpression *asked = asked_size(lowering, nest, axis);
    const IrExpression *extent =
        asked != NULL ? size_greatest(asked, ir_size(1)) : size_power_of_two(wanted);
    if (axis == 0 && asked == NULL &&
        (nest->clauses.collapse > 2 || nest->clauses.tile.count > 0)) {
        extent = size_least(extent,
                            ir_size(lowering->launch->is_stencil ? STENCIL_BOX_WIDTH : BOX_WIDTH));
    }
    return size_least(axis == 2 ? size_least(extent, ir_size(DEEPEST_BLOCK)) : extent, room);
}

static const IrExpression *block_threads(const Lowering *lowering, const IrLoop *nest) {
    IrLaunch *launch = lowering->launch;
    const IrExpression *asked = ir_size(1);
    for (size_t axis = 0; axis < BLOCK_DIMENSIONS && axis < nest->clauses.tile.count; axis++) {
        const IrExpression *size = asked_size(lowering, nest, axis);
        asked =
            size_product(asked, size == NULL ? ir_size(1) : size_within(size, 1, IR_MOST_THREADS));
    }
    if (asked->kind == IR_INTEGER && asked->integer > launch->most_threads) {
        launch->most_threads = size_least(asked, ir_size(IR_MOST_THREADS))->integer;
        return ir_size(launch->most_threads);
    }
    return size_product(launch->block[0], launch->block[1]);
}

static void count_tiles(IrStatement *host, Tiling *tiling, Axis axis) {
    axis.tiles = build_value(host, "tiles", axis.tiles);
    axis.reciprocal =
        ir_save(host, "reciprocal", build_query("reciprocal", ir_int64(), IR_LIST(axis.tiles)));
    tiling->tiles = size_product(tiling->tiles, axis.tiles);
    LIST_APPEND(&tiling->axes, axis);
}

/* The schedule has fixed the tile, which lies along the two innermost loops. */
static void plan_staged_tiles(const Lowering *lowering, Tiling *tiling, LoopList loops) {
    IrLaunch *launch = lowering->launch;
    for (size_t index = 0; index < loops.count; index++) {
        const IrLoop *loop = loops.items[loops.count - 1 - index];
        Axis axis = {
            .trips = build_value(lowering->host, "trips", host_form(ir_trip_count(loop), launch)),
            .batch =
                index < 2 ? launch->staging.threads[index] * launch->staging.strands[index] : 1,
            .type = ir_int64()};
        axis.tiles = size_quotient_up(axis.trips, ir_size(axis.batch));
        count_tiles(lowering->host, tiling, axis);
    }
}

/* A narrow index has fewer than 2^32 iterations. Tiles that are a power of two long cannot pad them
 * past that, so their places cannot wrap round into the loop. */
static const IrType *place_type(const IrExpression *threads, const IrLoop *nest,
                                const IrLoop *loop) {
    const bool is_even = nest->clauses.tile.count == 0 && threads->kind == IR_INTEGER &&
                         __builtin_popcountll((uint64_t)threads->integer) == 1;
    const IrType *index = loop->index->type;
    return ir_integer_type(is_even && index->size <= 4 ? 4 : 8, false);
}

static void plan_plain_tiles(const Lowering *lowering, Tiling *tiling, IrLoop *nest) {
    IrLaunch *launch = lowering->launch;
    IrStatement *host = lowering->host;
    const LoopList loops = nest_loops(nest);
    const IrExpression *threads = block_threads(lowering, nest);
    const IrExpression *room = threads;
    for (size_t index = 0; index < loops.count; index++) {
        const IrLoop *loop = loops.items[loops.count - 1 - index];
        Axis axis = {.trips = build_value(host, "trips", host_form(ir_trip_count(loop), launch)),
                     .skipped = ir_size(0),
                     .batch = index == launch->batched_axis && nest->batch > 1 ? nest->batch : 1,
                     .type = place_type(threads, nest, loop)};
        if (index == 0 && nest->clauses.tile.count == 0) {
            axis.skipped = build_value(host, "skipped", alignment_gap(launch, loop, axis.trips));
        }
        axis.tiles = size_quotient_up(size_sum(axis.trips, axis.skipped), ir_size(axis.batch));
        if (index < BLOCK_DIMENSIONS) {
            launch->block[index] =
                build_value(host, "block", block_extent(lowering, nest, index, axis.tiles, room));
            room = size_quotient(room, launch->block[index]);
            axis.tiles = size_quotient_up(axis.tiles, launch->block[index]);
        }
        count_tiles(host, tiling, axis);
    }
}

const IrExpression *plan_tiles(Lowering *lowering, IrLoop *nest) {
    Tiling *tiling = NEW(Tiling);
    tiling->tiles = ir_size(1);
    if (lowering->launch->staging.kind == IR_STAGES_NOTHING) {
        plan_plain_tiles(lowering, tiling, nest);
    } else {
        plan_staged_tiles(lowering, tiling, nest_loops(nest));
    }
    tiling->tiles = build_value(lowering->host, "tiles", tiling->tiles);
    lowering->tiled = nest;
    lowering->tiling = tiling;
    return tiling->tiles;
}

static const IrExpression *along(const Axis *axis, IrOperator operation, const IrExpression *left,
                                 const IrExpression *right) {
    return ir_binary(operation, ir_convert(axis->type, left), ir_convert(axis->type, right));
}

/* Takes from a tile's number its place along the next axis. */
static const IrExpression *next_place(const Tiling *tiling, IrStatement *output, size_t index,
                                      const IrExpression **tile) {
    const Axis *axis = &tiling->axes.items[index];
    const IrExpression *number = *tile;
    if (index + 1 == tiling->axes.count) {
        return number;
    }
    *tile = ir_save(output, "rest",
                    build_query("divide", ir_int64(), IR_LIST(number, axis->reciprocal)));
    return along(axis, IR_SUBTRACT, number, along(axis, IR_MULTIPLY, *tile, axis->tiles));
}

/* Appends code for the numbers of this thread's first iteration in the tile, outermost first, and
 * sets whether it is within the nest. */
static IrExpressionList locate(const Tiling *tiling, IrStatement *output, const IrExpression *tile,
                               const IrExpression **is_inside) {
    IrExpressionList numbers = {0};
    FOR_EACH (axis, tiling->axes) {
        LIST_APPEND(&numbers, NULL);
    }
    *is_inside = ir_boolean(true);
    for (size_t index = 0; index < numbers.count; index++) {
        const Axis *axis = &tiling->axes.items[index];
        const IrExpression *number = next_place(tiling, output, index, &tile);
        if (index < BLOCK_DIMENSIONS) {
            number = along(axis, IR_ADD, along(axis, IR_MULTIPLY, number, block_size((int)index)),
                           thread_index((int)index));
        }
        number = along(axis, IR_MULTIPLY, number, ir_size(axis->batch));
        number = ir_save(output, "number", along(axis, IR_SUBTRACT, number, axis->skipped));
        *is_inside = ir_binary(IR_AND, *is_inside, along(axis, IR_LESS, number, axis->trips));
        numbers.items[numbers.count - 1 - index] = ir_convert(ir_int64(), number);
    }
    return numbers;
}

static void lower_staged_tile(Lowering *lowering, IrStatement *output, const IrExpression *number,
                              LoopList loops, IrStatement *body) {
    const Tiling *tiling = lowering->tiling;
    StagedTile tile = {.body = body,
                       .axes[1] = {.count = place_constant(1), .size = 1},
                       .thread =
                           ir_save(output, "thread", ir_convert(ir_int32(), thread_index(0)))};
    for (size_t index = 0; index < loops.count; index++) {
        const Axis *axis = &tiling->axes.items[index];
        const IrLoop *loop = loops.items[loops.count - 1 - index];
        const IrExpression *origin =
            size_product(next_place(tiling, output, index, &number), ir_size(axis->batch));
        if (index < 2) {
            tile.axes[index] = open_stretch(output, loop, origin, axis->trips, axis->batch);
        } else {
            ir_rename(body, loop->index,
                      ir_save(output, loop->index->name, ir_far_index_at(loop, origin))->variable);
        }
    }
    if (lowering->launch->staging.kind == IR_STAGES_LOOPS) {
        lower_staged_loop(lowering, output, &tile);
    } else {
        lower_transposes(lowering, output, &tile);
    }
}

static IrStatement *loop_over_tiles(IrStatement *output, const IrExpression *first,
                                    const IrExpression *limit, const IrExpression *step,
                                    const IrExpression **tile) {
    IrLoop *loop = build_loop(output, first, limit, step)->loop;
    loop->stays_rolled = true;
    *tile = ir_use(loop->index);
    return loop->body;
}

/* Returns the block that runs for each of this gang's tiles, and sets the tile's number.
 *
 * The blocks of a reduction take several tiles each. Tiles that share a cache line should be
 * written at about the same time, so a block's are neighbours. Where blocks cost nothing, each tile
 * has its own, since a light thread would notice even the loop. */
static IrStatement *deal_tiles(Lowering *lowering, IrStatement *output, const IrLoop *nest,
                               const IrExpression **tile) {
    const IrExpression *tiles = lowering->tiling->tiles;
    if (nest->clauses.reductions.count + lowering->launch->reductions.count > 0) {
        lowering->turns = ir_use(ir_temporary(lowering->host, "turns", ir_int64()));
        const IrExpression *first =
            ir_save(output, "first", size_product(gang_index(0), lowering->turns));
        return loop_over_tiles(output, first, size_least(size_sum(first, lowering->turns), tiles),
                               ir_size(1), tile);
    }
    if (blocks_need_memory(lowering) || lowering->launch->staging.kind != IR_STAGES_NOTHING) {
        return loop_over_tiles(output, gang_index(0), tiles, gang_count(0), tile);
    }
    lowering->needs_all_blocks = true;
    *tile = ir_save(output, "tile",
                    size_sum(size_product(gang_index(1), gang_count(0)), gang_index(0)));
    return build_if(output, size_is_less(*tile, tiles));
}

void lower_tiles(Lowering *lowering, IrStatement *output, IrLoop *nest, IrStatement *body) {
    const Tiling *tiling = lowering->tiling;
    const LoopList loops = nest_loops(nest);
    const IrExpression *tile = NULL;
    output = deal_tiles(lowering, output, nest, &tile);
    if (lowering->launch->staging.kind != IR_STAGES_NOTHING) {
        lower_staged_tile(lowering, output, tile, loops, body);
        return;
    }
    const IrExpression *is_inside = NULL;
    const IrExpressionList numbers = locate(tiling, output, tile, &is_inside);
    IrStatement *inside = build_if(output, is_inside);
    for (size_t index = 0; index < tiling->axes.count; index++) {
        if (tiling->axes.items[index].batch > 1) {
            const Axis *axis = &tiling->axes.items[index];
            emit_whole_batch(inside, loops, body, numbers,
                             (Run){numbers.count - 1 - index, axis->batch, 1, axis->trips});
            return;
        }
    }
    emit_iteration(inside, loops, body, numbers, true);
}
