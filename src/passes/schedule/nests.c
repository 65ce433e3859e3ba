/* Joins perfectly nested parallel loops into one iteration space. The iterations of such a nest are
 * independent of each other and its bounds are fixed, so its loops may stand in any order. */
#include "analysis/cost.h"
#include "analysis/effects.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "passes/schedule/schedule.h"

bool is_short(const IrLoop *loop, int64_t most_iterations) {
    const IrExpression *trips = ir_trip_count(loop);
    return trips->kind == IR_INTEGER && trips->integer <= most_iterations;
}

bool is_sole_nest(const Plan *plan, const IrLoop *loop) {
    const IrStatement *sole = ir_sole_loop(plan->body);
    return plan->launch != NULL && sole != NULL && sole->loop == loop;
}

bool may_take_gangs(const Plan *plan, const IrLoop *loop) {
    const IrConstruct *construct = plan->launch == NULL ? NULL : plan->launch->construct;
    if (construct != NULL && construct->kind == IR_KERNELS) {
        return is_sole_nest(plan, loop);
    }
    if (loop->clauses.levels != 0) {
        return false;
    }
    /* Gangs do not wait for each other, and code round an unmarked loop may count on its results.
     */
    return loop->clauses.mode != IR_LOOP_UNMARKED ||
           (construct != NULL && is_sole_nest(plan, loop) && construct->gangs.count == 0);
}

static bool has_fixed_bounds(const IrLoop *inner, const IrLoop *outermost, bool trusts_loads) {
    IrVariableList changing = ir_assigned_variables(outermost->body);
    ir_add_variable(&changing, outermost->index);
    const IrExpression *trips = ir_trip_count(inner);
    FOR_EACH (variable, changing) {
        if (ir_mentions(trips, *variable)) {
            return false;
        }
    }
    return trusts_loads || !ir_loads(trips);
}

static bool shares_reductions(const IrLoop *inner, const IrLoop *outermost) {
    FOR_EACH (wanted, inner->clauses.reductions) {
        bool is_found = false;
        FOR_EACH (reduction, outermost->clauses.reductions) {
            is_found |= reduction->item.variable == wanted->item.variable &&
                        reduction->operation == wanted->operation &&
                        ir_equal(reduction->item.lower, wanted->item.lower) &&
                        ir_equal(reduction->item.length, wanted->item.length);
        }
        if (!is_found) {
            return false;
        }
    }
    return true;
}

/* Whether the iterations of a short inner loop all update one place, which the outer loop moves.
 * As neighbouring lanes they would only queue for it. */
static bool contends(const IrLoop *inner, const IrLoop *outer) {
    if (!is_short(inner, SHORT_GPU_LOOP)) {
        return false;
    }
    IrVariableList changing = ir_assigned_variables(inner->body);
    ir_add_variable(&changing, inner->index);
    const IrStatementList atomics = statements_of_kind(inner->body, IR_ATOMIC);
    FOR_EACH (statement, atomics) {
        const IrExpression *place = (*statement)->atomic.place;
        bool is_common = ir_mentions(place, outer->index);
        FOR_EACH (variable, changing) {
            is_common &= !ir_mentions(place, *variable);
        }
        if (is_common) {
            return true;
        }
    }
    return false;
}

static LoopList joinable_loops(IrLoop *outermost) {
    LoopList loops = {0};
    LIST_APPEND(&loops, outermost);
    for (;;) {
        const IrStatement *next = ir_sole_loop(loops.items[loops.count - 1]->body);
        if (next == NULL) {
            return loops;
        }
        IrLoop *inner = next->loop;
        const bool is_asked = loops.count < outermost->clauses.collapse;
        const bool is_open = outermost->clauses.levels == 0 && inner->clauses.levels == 0 &&
                             !contends(inner, loops.items[loops.count - 1]);
        if (!inner->is_parallel || !(is_asked || is_open) ||
            !has_fixed_bounds(inner, outermost, is_asked) || !shares_reductions(inner, outermost)) {
            return loops;
        }
        LIST_APPEND(&loops, inner);
    }
}

/* Moves the locals that are declared between two loops of a nest, indices aside, to its body. */
static void sink_locals(IrStatement *block, LoopList loops, IrStatement *body) {
    IrVariableList kept = {0};
    FOR_EACH (local, block->block.locals) {
        bool is_index = false;
        FOR_EACH (loop, loops) {
            is_index |= (*loop)->index == *local;
        }
        ir_add_variable(is_index ? &kept : &body->block.locals, *local);
    }
    block->block.locals = kept;
    FOR_EACH (child, block->block.statements) {
        if ((*child)->kind == IR_BLOCK) {
            sink_locals(*child, loops, body);
        }
    }
}

static void swap_headers(IrLoop *left, IrLoop *right) {
    const IrLoop old_left = *left;
    const IrLoop old_right = *right;
    IrLoop *const targets[] = {left, right};
    const IrLoop *const sources[] = {&old_right, &old_left};
    for (size_t index = 0; index < 2; index++) {
        targets[index]->index = sources[index]->index;
        targets[index]->first = sources[index]->first;
        targets[index]->comparison = sources[index]->comparison;
        targets[index]->limit = sources[index]->limit;
        targets[index]->step = sources[index]->step;
        targets[index]->header_position = sources[index]->header_position;
    }
}

void move_inward(LoopList loops, size_t from, size_t to) {
    for (; from < to; from++) {
        swap_headers(loops.items[from], loops.items[from + 1]);
    }
}

static void put_unit_stride_last(LoopList loops) {
    IrStatement *body = loops.items[loops.count - 1]->body;
    size_t best = loops.count - 1;
    int64_t best_cost = scatter_cost(body, body, loops.items[best]->index);
    for (size_t index = best; index-- > 0 && best_cost > 0;) {
        const int64_t cost = scatter_cost(body, body, loops.items[index]->index);
        if (cost < best_cost && !is_short(loops.items[index], 4)) {
            best = index;
            best_cost = cost;
        }
    }
    move_inward(loops, best, loops.count - 1);
}

void form_nest(IrLoop *loop, int64_t shortest) {
    LoopList loops = joinable_loops(loop);
    while (loops.count > 1 && is_short(loops.items[loops.count - 1], shortest)) {
        loops.count--;
    }
    IrStatement *body = loops.items[loops.count - 1]->body;
    for (size_t index = 0; index + 1 < loops.count; index++) {
        sink_locals(loops.items[index]->body, loops, body);
        loops.items[index + 1]->clauses.collapse = 1;
    }
    loop->clauses.collapse = (uint32_t)loops.count;
    if (loop->clauses.tile.count == 0) {
        put_unit_stride_last(loops);
    }
}

void dissolve_nest(IrStatement *statement) {
    const LoopList loops = nest_loops(statement->loop);
    if (loops.count == 1) {
        return;
    }
    IrVariableList indices = {0};
    FOR_EACH (loop, loops) {
        if (declares(statement, (*loop)->index)) {
            LIST_APPEND(&indices, (*loop)->index);
        }
    }
    const IrStatementList blocks = statements_of_kind(statement, IR_BLOCK);
    FOR_EACH (block, blocks) {
        IrVariableList kept = {0};
        FOR_EACH (local, (*block)->block.locals) {
            if (!ir_has_variable(indices, *local)) {
                LIST_APPEND(&kept, *local);
            }
        }
        (*block)->block.locals = kept;
    }
    statement->loop->clauses.collapse = 1;
    ir_wrap(statement);
    statement->block.locals = indices;
}

void store_last_values(IrLoop *loop) {
    if (loop->last_values.count == 0) {
        return;
    }
    const LoopList loops = nest_loops(loop);
    const IrExpression *is_last = ir_boolean(true);
    FOR_EACH (member, loops) {
        const IrExpression *last =
            ir_far_index_at(*member, size_difference(ir_trip_count(*member), ir_size(1)));
        is_last = ir_binary(IR_AND, is_last, ir_binary(IR_EQUAL, ir_use((*member)->index), last));
    }
    IrStatement *body = nest_body(loop);
    IrStatement *work = ir_wrap(body);
    IrStatement *stores = build_if(body, is_last);
    FOR_EACH (variable, loop->last_values) {
        IrVariable *own = ir_temporary(body, (*variable)->name, (*variable)->type);
        ir_rename(work, *variable, own);
        build_assign(stores, ir_use(*variable), ir_use(own));
    }
}

static bool is_reduced(const IrLoop *loop, const IrVariable *variable) {
    FOR_EACH (reduction, loop->clauses.reductions) {
        if (reduction->item.variable == variable) {
            return true;
        }
    }
    return ir_has_variable(loop->last_values, variable);
}

static bool has_object_outside(const Plan *plan, IrStatement *body) {
    const IrVariableList escaping = ir_escaping_variables(plan->body);
    FOR_EACH (variable, escaping) {
        if (declares(plan->body, *variable) && !declares(body, *variable)) {
            return true;
        }
    }
    return false;
}

bool writes_gang_state(const Plan *plan, IrLoop *loop) {
    IrStatement *body = nest_body(loop);
    const IrVariableList assigned = ir_assigned_variables(body);
    FOR_EACH (variable, assigned) {
        const bool is_everyones =
            (*variable)->storage == IR_STORAGE_GLOBAL ||
            (plan->launch != NULL && ir_find_link(plan->launch, *variable) != NULL);
        if (!is_everyones && !declares(body, *variable) && !is_reduced(loop, *variable)) {
            return true;
        }
    }
    bool may_reach_local = false;
    const IrVariableList pointers = stored_through(body, &may_reach_local);
    FOR_EACH (pointer, pointers) {
        may_reach_local |= declares(plan->body, *pointer) && !is_reduced(loop, *pointer);
    }
    return may_reach_local && has_object_outside(plan, body);
}
