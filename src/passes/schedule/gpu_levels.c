/* Gives each parallel loop its levels on a GPU. Clauses are followed; what they leave open is
 * chosen so that neighbouring lanes touch neighbouring memory. The innermost partitioned loop of a
 * nest takes all the threads that the loops round it leave. */
#include "analysis/cost.h"
#include "analysis/effects.h"
#include "ir/walk.h"
#include "passes/schedule/schedule.h"

enum { TINY_LOOP = 4, THREAD_LEVELS = IR_WORKER | IR_VECTOR };

static void assign_in(Plan *plan, IrStatement *scope, IrLevels available);

/* The least cost of giving the lanes to this loop or one inside it; -1 if none is worth them. */
static int64_t best_inner_cost(IrStatement *scope, IrStatement *candidate) {
    int64_t best = -1;
    const IrStatementList loops = statements_of_kind(candidate, IR_LOOP);
    FOR_EACH (statement, loops) {
        const IrLoop *loop = (*statement)->loop;
        if (loop->is_parallel && !is_short(loop, SHORT_GPU_LOOP)) {
            const int64_t cost = scatter_cost(candidate, scope, loop->index);
            best = best < 0 || cost < best ? cost : best;
        }
    }
    return best;
}

/* Such a loop is too short to be worth a second version of the kernel, in which a sum would also
 * take another order than it does for larger problems. */
static bool is_written_out(IrStatement *candidate) {
    IrStatement *body = candidate->loop->body;
    return is_short(candidate->loop, LONGEST_BATCH) && !ir_contains(body, IR_LOOP) &&
           !ir_contains(body, IR_REPEAT) && !ir_contains(body, IR_CALL);
}

/* Whether the lanes go to loops inside this nest that have no level of their own. */
static bool passes_lanes_inward(Plan *plan, IrLoop *loop, IrLevels levels) {
    const LoopList loops = nest_loops(loop);
    const IrLoop *innermost = loops.items[loops.count - 1];
    const IrStatementList candidates = outermost_parallel_loops(innermost->body);
    int64_t cost_inside = 0;
    int64_t cost_here = 0;
    bool has_candidate = false;
    bool has_long_candidate = false;
    FOR_EACH (candidate, candidates) {
        const int64_t cost = best_inner_cost(innermost->body, *candidate);
        if (cost >= 0) {
            has_candidate = true;
            has_long_candidate |= !is_written_out(*candidate);
            cost_inside += cost;
            cost_here += scatter_cost(*candidate, innermost->body, innermost->index);
        }
    }
    if (!has_candidate || plan->keeps_lanes_outside) {
        return false;
    }
    if (loop->clauses.levels != 0 || cost_inside < cost_here ||
        (loops.count == 1 && is_short(loop, SHORT_GPU_LOOP))) {
        return true;
    }
    if ((levels & IR_GANG) == 0 || !has_long_candidate) {
        return false;
    }
    plan->flattened = plan->favours_inner_loops ? NULL : loop;
    return plan->favours_inner_loops;
}

/* Workers or lanes would share the gang's variables, and change which iterations it gets. */
static bool is_for_whole_gangs(const Plan *plan, IrLoop *loop) {
    return (loop->clauses.is_static && !is_sole_nest(plan, loop)) || writes_gang_state(plan, loop);
}

bool has_user_sizes(const Plan *plan, IrStatement *body) {
    const IrConstruct *construct = plan->launch->construct;
    bool has_sizes = construct->vector_length != NULL || construct->workers != NULL;
    const IrStatementList loops = statements_of_kind(body, IR_LOOP);
    FOR_EACH (loop, loops) {
        has_sizes |= (*loop)->loop->clauses.vector_length != NULL;
    }
    return has_sizes;
}

/* The levels of a loop whose lanes go to a loop inside it. Several of its iterations share a block,
 * one to a worker, unless the user sized the block or an iteration needs the gang to itself. */
static IrLevels with_workers(Plan *plan, IrLoop *loop, IrLevels levels, IrLevels available) {
    IrStatement *body = nest_body(loop);
    if ((available & IR_WORKER) == 0 || (levels & IR_WORKER) != 0 || plan->launch == NULL ||
        called_levels(body) != 0 || is_for_whole_gangs(plan, loop)) {
        return levels;
    }
    if (plan->launch->construct->workers != NULL && loop->clauses.levels == 0) {
        return levels | IR_WORKER;
    }
    if (has_user_sizes(plan, body) || !is_sole_nest(plan, loop)) {
        return levels;
    }
    plan->widened = loop;
    return levels | IR_WORKER;
}

static void assign_nest(Plan *plan, IrLoop *loop, IrLevels available) {
    form_nest(loop, 0);
    IrStatement *body = nest_body(loop);
    const IrLevels inside = requested_levels(body);
    IrLevels levels = loop->clauses.levels & available;
    if ((available & IR_GANG) != 0 && (inside & IR_GANG) == 0 && may_take_gangs(plan, loop)) {
        levels |= IR_GANG;
    }

    IrLevels left = available & ((inside & IR_GANG) != 0 ? IR_GANG | THREAD_LEVELS : THREAD_LEVELS);
    if ((levels & IR_VECTOR) != 0 || (available & IR_VECTOR) == 0) {
        left = 0;
    } else if ((inside & (IR_GANG | IR_WORKER)) != 0) {
        /* The threads are all spoken for. */
    } else if ((inside & IR_VECTOR) != 0 || passes_lanes_inward(plan, loop, levels)) {
        levels = with_workers(plan, loop, levels, available);
    } else if (levels == 0 && loop->clauses.collapse == 1 && is_short(loop, TINY_LOOP)) {
        /* The barriers round it would cost more than it does. */
    } else if (levels != IR_GANG || !is_for_whole_gangs(plan, loop)) {
        levels |= IR_VECTOR;
        left = 0;
    }
    if ((levels & IR_WORKER) != 0) {
        left &= IR_VECTOR;
    }
    loop->levels = levels;
    if (levels != 0) {
        store_last_values(loop);
    }
    assign_in(plan, nest_body(loop), left);
}

static void assign_in(Plan *plan, IrStatement *scope, IrLevels available) {
    if (available == 0) {
        return;
    }
    const IrStatementList loops = outermost_parallel_loops(scope);
    FOR_EACH (loop, loops) {
        assign_nest(plan, (*loop)->loop, available);
        if ((*loop)->loop->levels == 0) {
            dissolve_nest(*loop);
        }
    }
}

void assign_gpu_levels(Plan *plan, IrLevels available) {
    assign_in(plan, plan->body, available);
}
