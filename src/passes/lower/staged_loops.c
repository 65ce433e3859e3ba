/* Lowers one tile of a nest whose threads run an inner loop in step. The loop is cut into
 * stretches. While the threads work through one from shared memory, the next is on its way.
 * A window has room for two, so that one barrier for each stretch is enough.
 *
 * A thread takes several iterations of the nest, its strands. Along each axis they come in groups
 * of neighbours, so that one wide load from shared memory serves a group. */
#include "analysis/cost.h"
#include "ir/walk.h"
#include "passes/lower/lower.h"

#include <stdlib.h>

enum { WIDEST_LOAD = 16, WINDOW_BYTES = 40 << 10, NO_AXIS = 2, WARP_WIDTH = 8 };

/* A window's second axis is the inner loop's. */
typedef struct {
    Window window;
    size_t axis;
    bool fills_along_loop;
    IrExpressionList fetched;
} Source;

typedef struct {
    Strand code;
    const IrExpression *is_real;
} TileStrand;

typedef struct {
    Lowering *lowering;
    const StagedTile *tile;
    const IrStaging *staging;
    IrLoop *loop;
    size_t statement; /* the loop's place in a strand */
    const TileStrand *strands;
    size_t strand_count;
    int64_t stretch, group;
    IrVariable *places[2], *step; /* stand for a strand's places, until it is copied */
    LIST(Source) sources;
} Stage;

/* ---- Windows ---- */

static size_t axis_of(const StagedTile *tile, const IrExpression *mark) {
    size_t axis = 0;
    while (axis < NO_AXIS &&
           (tile->axes[axis].loop == NULL || !ir_mentions(mark, tile->axes[axis].loop->index))) {
        axis++;
    }
    return axis;
}

static bool steps_along(const IrExpression *mark, const IrLoop *loop) {
    const IrExpression *element = mark->operands.items[0];
    while (element->kind != IR_ELEMENT) {
        element = element->operands.items[0];
    }
    const IrExpression *stride = likely_stride(element, loop->index, ir_block(NO_POSITION));
    return stride != NULL && stride->kind == IR_INTEGER && llabs(stride->integer) < WIDEST_LOAD;
}

static void choose_sizes(Stage *stage, IrExpressionList marks) {
    int64_t bytes = 0;
    int64_t widest = 1;
    FOR_EACH (mark, marks) {
        const size_t axis = axis_of(stage->tile, *mark);
        const int64_t size = (*mark)->type->size;
        bytes += axis == NO_AXIS ? 2 * size : size * stage->tile->axes[axis].size + WIDEST_LOAD;
        widest = widest > (*mark)->type->size ? widest : (*mark)->type->size;
    }
    stage->stretch = stage->lowering->launch->most_threads;
    while (stage->stretch > 1 && 2 * stage->stretch * bytes > WINDOW_BYTES) {
        stage->stretch /= 2;
    }
    stage->group = widest < WIDEST_LOAD ? WIDEST_LOAD / widest : 1;
}

static bool shares_record(const Stage *stage, const IrExpression *mark, const IrExpression *other) {
    return axis_of(stage->tile, other) == NO_AXIS && other->type == mark->type;
}

/* The values of one type that all threads read for one step lie side by side. */
static Window window_in_record(const Stage *stage, IrExpressionList marks, size_t index) {
    const IrExpression *mark = marks.items[index];
    int64_t members = 0;
    FOR_EACH (other, marks) {
        members += shares_record(stage, mark, *other);
    }
    const int64_t pitch = members == 3 ? 4 : members;
    for (size_t earlier = index; earlier-- > 0;) {
        if (shares_record(stage, mark, marks.items[earlier])) {
            const IrExpression *copy = LIST_AT(stage->sources, earlier).window.copy;
            return (Window){mark, ir_address(ir_index(copy, ir_size(1))), {0, pitch}};
        }
    }
    return (Window){
        mark, shared_array(stage->lowering, mark->type, 2 * pitch * stage->stretch), {0, pitch}};
}

static void open_windows(Stage *stage) {
    const IrExpressionList marks = staging_marks(stage->loop->body);
    choose_sizes(stage, marks);
    for (size_t index = 0; index < marks.count; index++) {
        const IrExpression *mark = marks.items[index];
        Source source = {.axis = axis_of(stage->tile, mark)};
        source.fills_along_loop = source.axis == NO_AXIS || steps_along(mark, stage->loop);
        if (source.axis == NO_AXIS) {
            source.window = window_in_record(stage, marks, index);
        } else {
            /* The padding spreads stores along the loop over the banks. */
            const int64_t pitch =
                stage->tile->axes[source.axis].size + (source.fills_along_loop ? stage->group : 0);
            source.window =
                (Window){mark,
                         shared_array(stage->lowering, mark->type, 2 * pitch * stage->stretch),
                         {1, pitch}};
        }
        const IrExpression *place =
            source.axis == NO_AXIS ? place_constant(0) : ir_use(stage->places[source.axis]);
        replace_mark(stage->loop->body, mark,
                     window_element(&source.window, place, ir_use(stage->step)));
        LIST_APPEND(&stage->sources, source);
    }
}

/* The window with the side first along which it is filled. */
static Window as_filled(const Stage *stage, const Source *source, Stretch steps, Stretch sides[2]) {
    const Stretch none = {.count = place_constant(1), .size = 1};
    const size_t across = source->fills_along_loop;
    sides[across] = source->axis == NO_AXIS ? none : stage->tile->axes[source->axis];
    sides[1 - across] = steps;
    Window window = source->window;
    window.pitches[across] = source->window.pitches[0];
    window.pitches[1 - across] = source->window.pitches[1];
    return window;
}

static void fetch_stretch(const Stage *stage, IrStatement *output, Stretch steps) {
    const int64_t threads = stage->lowering->launch->most_threads;
    FOR_EACH (source, stage->sources) {
        Stretch sides[2];
        const Window window = as_filled(stage, source, steps, sides);
        if (source->fetched.count == 0) {
            source->fetched = window_variables(output, &window, sides, threads);
        }
        fetch_window(output, &window, sides, stage->tile, threads, source->fetched);
    }
}

static void store_stretch(const Stage *stage, IrStatement *output, Stretch steps,
                          const IrExpression *half) {
    FOR_EACH (source, stage->sources) {
        Stretch sides[2];
        Window window = as_filled(stage, source, steps, sides);
        window.copy = ir_address(window_element(&source->window, place_constant(0), half));
        store_window(output, &window, sides, stage->tile, stage->lowering->launch->most_threads,
                     source->fetched);
    }
}

/* ---- Strands ---- */

/* A warp takes a patch of a square block, and so reads few different values from each window. */
static const IrExpression *thread_along(const Stage *stage, size_t axis) {
    const IrExpression *thread = stage->tile->thread;
    const int64_t width = stage->staging->threads[0];
    if (stage->staging->threads[1] == 1) {
        return axis == 0 ? thread : place_constant(0);
    }
    const int64_t patch = WARP_WIDTH;
    const IrExpression *lane = place_operation(IR_REMAINDER, thread, IR_WARP_SIZE);
    const IrExpression *warp = place_operation(IR_DIVIDE, thread, IR_WARP_SIZE);
    const IrOperator part = axis == 0 ? IR_REMAINDER : IR_DIVIDE;
    return ir_binary(IR_ADD,
                     place_operation(IR_MULTIPLY, place_operation(part, warp, width / patch),
                                     axis == 0 ? patch : IR_WARP_SIZE / patch),
                     place_operation(part, lane, patch));
}

static const IrExpression *strand_place(const Stage *stage, size_t axis, const IrExpression *thread,
                                        int64_t strand) {
    const int64_t strands = stage->staging->strands[axis];
    const int64_t group = strands < stage->group ? strands : stage->group;
    return place_operation(IR_ADD, place_operation(IR_MULTIPLY, thread, group),
                           strand / group * group * stage->staging->threads[axis] + strand % group);
}

static TileStrand open_strand(const Stage *stage, IrStatement *output, IrStatement *body,
                              const IrExpression *const places[2]) {
    TileStrand strand = {.is_real = ir_boolean(true)};
    for (size_t axis = 0; axis < 2; axis++) {
        const Stretch *stretch = &stage->tile->axes[axis];
        if (stretch->loop == NULL) {
            continue;
        }
        ir_substitute_all(body, stage->places[axis], widened_place(places[axis]));
        ir_rename(body, stretch->loop->index,
                  ir_save(output, stretch->loop->index->name, index_at_place(stretch, places[axis]))
                      ->variable);
        strand.is_real =
            ir_binary(IR_AND, strand.is_real, ir_binary(IR_LESS, places[axis], stretch->count));
    }
    strand.code = flat_strand(body);
    FOR_EACH (local, strand.code.locals) {
        LIST_APPEND(&output->block.locals, *local);
    }
    return strand;
}

static TileStrand *open_strands(const Stage *stage, IrStatement *output, size_t count) {
    const IrExpression *threads[] = {ir_save(output, "column", thread_along(stage, 0)),
                                     ir_save(output, "row", thread_along(stage, 1))};
    const int64_t width = stage->staging->strands[0];
    TileStrand *strands = arena_allocate(count * sizeof(TileStrand));
    for (size_t index = 0; index < count; index++) {
        const IrExpression *places[] = {strand_place(stage, 0, threads[0], (int64_t)index % width),
                                        strand_place(stage, 1, threads[1], (int64_t)index / width)};
        IrStatement *body = index + 1 < count ? ir_clone(stage->tile->body) : stage->tile->body;
        strands[index] = open_strand(stage, output, body, places);
    }
    return strands;
}

/* ---- The loop ---- */

/* Several strands run the loop's body whether they are real or not: the schedule has checked that
 * this does no harm. */
static void run_steps(const Stage *stage, IrStatement *output, Stretch steps,
                      const IrExpression *half) {
    if (stage->strand_count == 1) {
        output = build_if(output, stage->strands[0].is_real);
    }
    IrLoop *stepping = build_loop(output, place_constant(0), steps.count, place_constant(1))->loop;
    stepping->is_unrolled = steps.count->kind == IR_INTEGER;
    stepping->stays_rolled = !stepping->is_unrolled;
    const IrExpression *step =
        ir_save(stepping->body, "step", size_sum(half, ir_use(stepping->index)));
    for (size_t index = 0; index < stage->strand_count; index++) {
        const IrLoop *loop = stage->strands[index].code.statements.items[stage->statement]->loop;
        build_assign(stepping->body, ir_use(loop->index),
                     index_at_place(&steps, ir_use(stepping->index)));
        ir_rename(ir_append(stepping->body, ir_clone(loop->body)), stage->step, step->variable);
    }
}

/* `next` is null for the last stretch. */
static void run_stretch(const Stage *stage, IrStatement *output, Stretch steps,
                        const Stretch *next) {
    const IrExpression *half =
        ir_save(output, "half",
                ir_convert(ir_int32(), ir_binary(IR_BIT_AND, steps.origin, ir_size(steps.size))));
    store_stretch(stage, output, steps, half);
    block_barrier(output);
    if (next != NULL) {
        fetch_stretch(stage, output, *next);
    }
    run_steps(stage, output, steps, half);
}

/* Whole stretches have a loop of fixed length, into which the device's compiler can weave the next
 * fetch. */
static void run_in_step(const Stage *stage, IrStatement *output) {
    const IrLoop *loop = stage->loop;
    const int64_t size = stage->stretch;
    const IrExpression *trips = ir_save(output, "trips", ir_trip_count(loop));
    const IrExpression *whole =
        ir_save(output, "whole", ir_binary(IR_BIT_AND, trips, ir_size(-size)));
    /* What an iteration has stored so far may be among what is fetched, and the last tile may still
     * be reading the windows. */
    block_barrier(output);
    fetch_stretch(stage, output, open_stretch(output, loop, ir_size(0), trips, size));
    IrLoop *stretches = build_loop(output, ir_size(0), whole, ir_size(size))->loop;
    stretches->stays_rolled = true;
    const IrExpression *done = ir_use(stretches->index);
    const Stretch next =
        open_stretch(stretches->body, loop, size_sum(done, ir_size(size)), trips, size);
    run_stretch(stage, stretches->body, (Stretch){loop, done, place_constant(size), size}, &next);
    IrStatement *rest = build_if(output, size_is_less(whole, trips));
    run_stretch(stage, rest, open_stretch(rest, loop, whole, trips, size), NULL);
    for (size_t index = 0; index < stage->strand_count; index++) {
        const IrLoop *own = stage->strands[index].code.statements.items[stage->statement]->loop;
        build_assign(output, ir_use(own->index), ir_far_index_at(loop, trips));
    }
}

/* Appends the statements from `first` to before `end`, for each real strand. */
static void run_apart(const Stage *stage, IrStatement *output, size_t first, size_t end) {
    for (size_t index = 0; index < stage->strand_count; index++) {
        IrStatement *guarded = build_if(output, stage->strands[index].is_real);
        for (size_t statement = first; statement < end; statement++) {
            ir_append(guarded, stage->strands[index].code.statements.items[statement]);
        }
    }
}

static IrVariable *placeholder(const char *name) {
    return ir_new_variable(name, ir_int64(), IR_STORAGE_LOCAL, NO_POSITION);
}

void lower_staged_loop(Lowering *lowering, IrStatement *output, const StagedTile *tile) {
    const IrStatementList statements = flat_strand(tile->body).statements;
    size_t staged = 0;
    while (staging_marks(LIST_AT(statements, staged)).count == 0) {
        staged++;
    }
    Stage stage = {.lowering = lowering,
                   .tile = tile,
                   .staging = &lowering->launch->staging,
                   .loop = statements.items[staged]->loop,
                   .statement = staged,
                   .places = {placeholder("column"), placeholder("row")},
                   .step = placeholder("step")};
    open_windows(&stage);
    stage.strand_count = (size_t)(stage.staging->strands[0] * stage.staging->strands[1]);
    stage.strands = open_strands(&stage, output, stage.strand_count);
    run_apart(&stage, output, 0, staged);
    run_in_step(&stage, output);
    run_apart(&stage, output, staged + 1, statements.count);
}
