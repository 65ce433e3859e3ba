/* Lowers one tile of a nest that reads some arrays across its lanes. All of those loads come first,
 * with the lanes along the other loop; the iterations then find the values in shared memory. */
#include "ir/walk.h"
#include "passes/lower/lower.h"

static const IrExpression *place_of_index(const Stretch *stretch) {
    const IrExpression *first = ir_far_index_at(stretch->loop, stretch->origin);
    return ir_convert(ir_int32(), size_difference(ir_use(stretch->loop->index), first));
}

static void fill_windows(Lowering *lowering, IrStatement *output, const StagedTile *tile) {
    const int64_t threads = lowering->launch->most_threads;
    const Stretch sides[] = {tile->axes[1], tile->axes[0]};
    const IrExpressionList marks = staging_marks(tile->body);
    IrStatement *stores = ir_block(output->position);
    FOR_EACH (mark, marks) {
        /* An odd pitch spreads a column over all the banks. */
        const int64_t pitch = sides[0].size + 1;
        const Window window = {
            *mark, shared_array(lowering, (*mark)->type, pitch * sides[1].size), {1, pitch}};
        const IrExpressionList variables = window_variables(output, &window, sides, threads);
        fetch_window(output, &window, sides, tile, threads, variables);
        store_window(stores, &window, sides, tile, threads, variables);
        replace_mark(tile->body, *mark,
                     window_element(&window, place_of_index(&sides[0]), place_of_index(&sides[1])));
    }
    block_barrier(output);
    ir_append(output, stores);
    block_barrier(output);
}

void lower_transposes(Lowering *lowering, IrStatement *output, const StagedTile *tile) {
    const IrStaging *staging = &lowering->launch->staging;
    fill_windows(lowering, output, tile);
    const IrExpression *column = place_operation(IR_REMAINDER, tile->thread, staging->threads[0]);
    const IrExpression *row = place_operation(IR_DIVIDE, tile->thread, staging->threads[0]);
    output = build_if(output, ir_binary(IR_AND, ir_binary(IR_LESS, column, tile->axes[0].count),
                                        ir_binary(IR_LESS, row, tile->axes[1].count)));
    LoopList loops = {0};
    LIST_APPEND(&loops, (IrLoop *)tile->axes[1].loop);
    LIST_APPEND(&loops, (IrLoop *)tile->axes[0].loop);
    const size_t count = (size_t)staging->strands[1];
    Iteration *iterations = arena_allocate(count * sizeof(Iteration));
    for (size_t index = 0; index < count; index++) {
        const IrExpression *place =
            place_operation(IR_ADD, row, (int64_t)index * staging->threads[1]);
        if (index > 0) {
            iterations[index].is_real =
                ir_save(output, "is_real", ir_binary(IR_LESS, place, tile->axes[1].count));
            place = ir_select(iterations[index].is_real, place, row);
        }
        iterations[index].numbers =
            IR_LIST(size_sum(tile->axes[1].origin, place), size_sum(tile->axes[0].origin, column));
    }
    emit_batch(output, loops, tile->body, iterations, count);
}
