/* Lowers statements that a group of threads runs as one; see lower.h. */
#include "analysis/effects.h"
#include "ir/walk.h"
#include "passes/lower/lower.h"
#include "passes/watch/watch.h"

static void lower_block(Lowering *lowering, IrStatement *output, IrStatement *block, Group group) {
    if (block->block.exit != NULL || lowering->gotos.count > 0) {
        group.mask = NULL;
    }
    output->block.exit = block->block.exit;
    place_locals(lowering, output, block->block.locals, block, group);
    FOR_EACH (statement, block->block.statements) {
        lower_for_device(lowering, output, *statement, group);
    }
}

/* Keeps the statement's own control flow, and lowers the bodies in it. */
static void lower_structure(Lowering *lowering, IrStatement *output, IrStatement *statement,
                            Group group) {
    if (statement->kind == IR_BLOCK) {
        lower_block(lowering, ir_append(output, ir_block(statement->position)), statement, group);
        return;
    }
    lowering->has_touched_memory = true;
    if (statement->kind == IR_LOOP) {
        statement->loop->levels = 0;
        statement->loop->clauses = (IrLoopClauses){.collapse = 1};
        statement->loop->last_values = (IrVariableList){0};
    }
    const IrStatementList bodies = ir_children(statement);
    FOR_EACH (body, bodies) {
        IrStatement *lowered = ir_block((*body)->position);
        lower_block(lowering, lowered, *body, (Group){group.scope, NULL});
        **body = *lowered;
    }
    ir_append(output, statement);
}

static void write_out(Lowering *lowering, IrStatement *output, IrLoop *loop) {
    Iteration *iterations = arena_allocate(loop->batch * sizeof(Iteration));
    for (size_t index = 0; index < loop->batch; index++) {
        iterations[index].numbers = IR_LIST(ir_size((int64_t)index));
    }
    lowering->has_long_batch |= loop->batch > LONG_BATCH;
    IrStatement *block = ir_block(output->position);
    emit_batch(block, nest_loops(loop), loop->body, iterations, loop->batch);
    lower_for_device(lowering, output, block, ONE_THREAD);
}

static bool has_effect(const Lowering *lowering, IrStatement *statement) {
    const Effects effects = statement_effects(statement);
    bool stores = effects.writes_memory || effects.has_atomics || effects.touches_world;
    const IrVariableList assigned = ir_assigned_variables(statement);
    FOR_EACH (variable, assigned) {
        stores |= is_in_memory(lowering, *variable);
    }
    return stores;
}

static void run_once(Lowering *lowering, IrStatement *output, IrStatement *statement, Group group) {
    IrVariableList results = {0};
    const IrVariableList assigned = ir_assigned_variables(statement);
    FOR_EACH (variable, assigned) {
        if (!declares(statement, *variable) && !is_in_memory(lowering, *variable)) {
            LIST_APPEND(&results, *variable);
        }
    }
    lower_for_device(lowering, on_first_thread(lowering, output, group), statement, ONE_THREAD);
    lowering->has_touched_memory = true;
    FOR_EACH (variable, results) {
        group_call(output, "broadcast", group, IR_LIST(ir_use(*variable)));
    }
}

/* All the threads that the routine's level covers call it, and all get its result. */
static void lower_parallel_call(Lowering *lowering, IrStatement *output, IrStatement *statement,
                                Group group) {
    const IrExpression *destination = statement->call.result;
    const IrExpression *result =
        destination == NULL ? NULL : ir_use(ir_temporary(output, "result", destination->type));
    statement->call.result = result;
    const bool is_for_one_worker =
        group.scope == SCOPE_BLOCK && statement->call.function->level == IR_VECTOR;
    synchronize(lowering, output, group);
    lowering->has_touched_memory = true;
    ir_append(is_for_one_worker ? build_if(output, size_is_equal(thread_index(1), ir_size(0)))
                                : output,
              statement);
    synchronize(lowering, output, group);
    if (destination != NULL) {
        if (is_for_one_worker) {
            group_call(output, "broadcast", group, IR_LIST(result));
        }
        lower_for_device(lowering, output, ir_assign(destination, result, statement->position),
                         group);
    }
}

static bool reads_shared_data(const Lowering *lowering, IrStatement *statement) {
    return lowering->relocated.count > 0 || statement_effects(statement).reads_memory;
}

static void lower_for_group(Lowering *lowering, IrStatement *output, IrStatement *statement,
                            Group group) {
    if (statement->kind == IR_CALL && routine_levels(statement->call.function) != 0) {
        lower_parallel_call(lowering, output, statement, group);
    } else if (scheduled_levels(statement) != 0 || !is_self_contained(statement, lowering->gotos)) {
        lower_structure(lowering, output, statement, group);
    } else if (has_effect(lowering, statement)) {
        run_once(lowering, output, statement, group);
    } else {
        const bool has_touched =
            lowering->has_touched_memory || reads_shared_data(lowering, statement);
        lower_for_device(lowering, output, statement, ONE_THREAD);
        lowering->has_touched_memory = has_touched;
    }
}

void lower_for_device(Lowering *lowering, IrStatement *output, IrStatement *statement,
                      Group group) {
    const bool is_partitioned = statement->kind == IR_LOOP && statement->loop->levels != 0;
    if (statement->kind == IR_CACHE) {
        return;
    }
    if (statement->kind == IR_ALLOCATE) {
        place_array(lowering, output, statement, group);
    } else if (lowering->watch != NULL && statement->kind == IR_LOOP &&
               (is_partitioned || statement->loop->is_parallel)) {
        lower_watched_loop(lowering, output, statement);
    } else if (is_partitioned && lowering->processor == IR_ON_CPU) {
        lower_cpu_loop(lowering, output, statement);
    } else if (is_partitioned && statement->loop->is_search) {
        lower_search(lowering, output, statement, group);
    } else if (is_partitioned) {
        lower_gpu_loop(lowering, output, statement, group);
    } else if (group.scope != SCOPE_THREAD) {
        lower_for_group(lowering, output, statement, group);
    } else if (statement->kind == IR_LOOP && statement->loop->batch > 1 &&
               lowering->watch == NULL) {
        write_out(lowering, output, statement->loop);
    } else if (statement->kind == IR_ATOMIC && lowering->watch == NULL) {
        lower_atomic_step(lowering, output, statement);
    } else {
        lower_structure(lowering, output, statement, group);
    }
}
