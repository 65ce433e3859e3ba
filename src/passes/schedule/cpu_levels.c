/* Gives each parallel loop its levels on a CPU: gangs are threads, and the innermost loops become
 * vector instructions. There are no workers. */
#include "analysis/cost.h"
#include "analysis/effects.h"
#include "ir/walk.h"
#include "passes/schedule/schedule.h"

/* The C compiler unrolls a loop as short as this, if it is left whole. */
enum { SHORT_LOOP = 8 };

static bool check_plain(IrStatement *statement, void *context) {
    bool *is_plain = context;
    if (statement->kind == IR_BLOCK) {
        FOR_EACH (local, statement->block.locals) {
            *is_plain &= (*local)->type->kind != IR_TYPE_ARRAY;
        }
    } else {
        *is_plain &=
            statement->kind == IR_ASSIGN || statement->kind == IR_IF || statement->kind == IR_LEAVE;
    }
    return *is_plain;
}

static bool is_simple_reduction(const IrReduction *reduction) {
    const IrType *type = reduction->item.variable->type;
    return reduction->item.length == NULL &&
           (type->kind == IR_TYPE_REAL || type->kind == IR_TYPE_INTEGER) &&
           reduction->operation != IR_AND && reduction->operation != IR_OR;
}

/* Whether the innermost loop of the nest may run as vector instructions, and gains by it. */
static bool can_vectorize(IrLoop *loop) {
    const LoopList loops = nest_loops(loop);
    const IrLoop *innermost = loops.items[loops.count - 1];
    bool can = !is_short(innermost, SHORT_LOOP);
    ir_visit_statements(innermost->body, check_plain, &can);
    IrVariableList reduced = {0};
    FOR_EACH (reduction, loop->clauses.reductions) {
        can &= is_simple_reduction(reduction);
        LIST_APPEND(&reduced, reduction->item.variable);
    }
    const IrVariableList assigned = ir_assigned_variables(innermost->body);
    FOR_EACH (variable, assigned) {
        can &= declares(innermost->body, *variable) || ir_has_variable(reduced, *variable);
    }
    return can && !has_indirect_access(innermost->body, innermost->index);
}

static void assign_in(Plan *plan, IrStatement *scope, IrLevels available) {
    const IrStatementList loops = outermost_parallel_loops(scope);
    FOR_EACH (statement, loops) {
        IrLoop *loop = (*statement)->loop;
        const bool has_gangs_inside = (requested_levels(loop->body) & IR_GANG) != 0;
        const bool wants_gangs = (loop->clauses.levels & IR_GANG) != 0 ||
                                 (!has_gangs_inside && may_take_gangs(plan, loop));
        if (wants_gangs && (available & IR_GANG) != 0) {
            form_nest(loop, SHORT_LOOP);
            store_last_values(loop);
            loop->levels = IR_GANG;
        } else {
            loop->clauses.collapse = 1;
        }
        /* The iterations of a loop marked only gang may share their gang's private data. */
        const bool may_share = loop->clauses.levels == IR_GANG || loop->clauses.levels == 0;
        if (can_vectorize(loop) && !(may_share && writes_gang_state(plan, loop))) {
            loop->levels |= IR_VECTOR;
        }
        assign_in(plan, nest_body(loop), has_gangs_inside ? available : 0);
    }
}

void assign_cpu_levels(Plan *plan, IrLevels available) {
    assign_in(plan, plan->body, available);
}
