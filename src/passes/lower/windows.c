/* Copies rectangles of arrays into a block's shared memory, for the loads that the schedule has
 * marked. The block is one row of threads, and every size is a power of two. */
#include "ir/walk.h"
#include "passes/lower/lower.h"

const IrExpression *place_constant(int64_t value) {
    return ir_integer(ir_int32(), value);
}

/* Places are never negative, which a device's compiler cannot know. */
const IrExpression *place_operation(IrOperator operation, const IrExpression *place,
                                    int64_t value) {
    if (operation == IR_REMAINDER) {
        return ir_binary(IR_BIT_AND, place, place_constant(value - 1));
    }
    if (operation == IR_DIVIDE) {
        return ir_binary(IR_SHIFT_RIGHT, place, place_constant(__builtin_ctzll((uint64_t)value)));
    }
    return ir_binary(operation, place, place_constant(value));
}

Stretch open_stretch(IrStatement *output, const IrLoop *loop, const IrExpression *origin,
                     const IrExpression *trips, int64_t size) {
    origin = build_value(output, "origin", origin);
    const IrExpression *count = size_least(size_difference(trips, origin), ir_size(size));
    return (Stretch){loop, origin, ir_save(output, "count", ir_convert(ir_int32(), count)), size};
}

const IrExpression *index_at_place(const Stretch *stretch, const IrExpression *place) {
    const IrType *type = stretch->loop->index->type;
    const IrType *wide = type->size < 4 ? ir_int32() : type;
    const IrExpression *first = ir_convert(wide, ir_far_index_at(stretch->loop, stretch->origin));
    return ir_convert(type, ir_binary(IR_ADD, first, ir_convert(wide, place)));
}

static bool is_mark(const IrExpression *expression) {
    return expression->kind == IR_INTRINSIC && expression->intrinsic == ir_intrinsic("staged");
}

static bool collect_mark(const IrExpression *expression, void *context) {
    IrExpressionList *marks = context;
    bool is_new = is_mark(expression);
    FOR_EACH (known, *marks) {
        is_new = is_new && !ir_equal(*known, expression);
    }
    if (is_new) {
        LIST_APPEND(marks, expression);
    }
    return true;
}

IrExpressionList staging_marks(IrStatement *code) {
    IrExpressionList marks = {0};
    ir_visit_all(code, collect_mark, &marks);
    return marks;
}

static const IrExpression *swap_mark(const IrExpression *expression, void *context) {
    const IrExpression **mark_and_value = context;
    return is_mark(expression) && ir_equal(expression, mark_and_value[0]) ? mark_and_value[1]
                                                                          : expression;
}

void replace_mark(IrStatement *code, const IrExpression *mark, const IrExpression *value) {
    ir_rewrite_all(code, swap_mark, (const IrExpression *[]){mark, value});
}

const IrExpression *shared_array(Lowering *lowering, const IrType *element, int64_t count) {
    IrVariable *array = ir_temporary(lowering->start, "window", ir_array_type(element, count));
    array->is_shared = true;
    lowering->shared_bytes += array->type->size;
    return ir_address(ir_use(array));
}

const IrExpression *widened_place(const IrExpression *place) {
    return place->kind == IR_BINARY && place->operation == IR_ADD
               ? size_sum(widened_place(place->operands.items[0]),
                          widened_place(place->operands.items[1]))
               : ir_convert(ir_int64(), place);
}

const IrExpression *window_element(const Window *window, const IrExpression *first,
                                   const IrExpression *second) {
    return ir_index(window->copy,
                    size_sum(size_product(widened_place(first), ir_size(window->pitches[0])),
                             size_product(widened_place(second), ir_size(window->pitches[1]))));
}

IrExpressionList window_variables(IrStatement *output, const Window *window, const Stretch sides[2],
                                  int64_t threads) {
    IrExpressionList variables = {0};
    for (int64_t done = 0; done < sides[0].size * sides[1].size; done += threads) {
        LIST_APPEND(&variables, ir_use(ir_temporary(output, "fetched", window->mark->type)));
    }
    return variables;
}

/* The places along both sides of what a thread copies in this turn. */
static void places_in_turn(const Stretch sides[2], const StagedTile *tile, int64_t threads,
                           size_t turn, const IrExpression *places[2]) {
    const int64_t done = (int64_t)turn * threads;
    places[0] = place_operation(IR_ADD, place_operation(IR_REMAINDER, tile->thread, sides[0].size),
                                done % sides[0].size);
    places[1] = place_operation(IR_ADD, place_operation(IR_DIVIDE, tile->thread, sides[0].size),
                                done / sides[0].size);
}

void fetch_window(IrStatement *output, const Window *window, const Stretch sides[2],
                  const StagedTile *tile, int64_t threads, IrExpressionList variables) {
    for (size_t turn = 0; turn < variables.count; turn++) {
        const IrExpression *places[2];
        places_in_turn(sides, tile, threads, turn, places);
        const IrExpression *load = window->mark->operands.items[0];
        for (size_t side = 0; side < 2; side++) {
            if (sides[side].loop != NULL) {
                const IrExpression *last = place_operation(IR_SUBTRACT, sides[side].count, 1);
                load = ir_substitute(
                    load, sides[side].loop->index,
                    index_at_place(&sides[side], ir_binary(IR_MINIMUM, places[side], last)));
            }
        }
        build_assign(output, variables.items[turn], load);
    }
}

void store_window(IrStatement *output, const Window *window, const Stretch sides[2],
                  const StagedTile *tile, int64_t threads, IrExpressionList variables) {
    const int64_t elements = sides[0].size * sides[1].size;
    if (elements < threads) {
        output = build_if(output, place_operation(IR_LESS, tile->thread, elements));
    }
    for (size_t turn = 0; turn < variables.count; turn++) {
        const IrExpression *places[2];
        places_in_turn(sides, tile, threads, turn, places);
        build_assign(output, window_element(window, places[0], places[1]), variables.items[turn]);
    }
}

void block_barrier(IrStatement *output) {
    group_call(output, "barrier", (Group){SCOPE_BLOCK, NULL}, NO_ARGUMENTS);
}
