/* What is particular to the loops of Fortran's do concurrent. The language promises that they are
 * independent, but serial compilers let a broken promise pass unnoticed, so it is checked. */
#include "analysis/clauses.h"
#include "analysis/effects.h"
#include "analysis/proof.h"
#include "analysis/scalars.h"
#include "ir/dump.h"
#include "ir/walk.h"
#include "passes/data/sharing.h"
#include "passes/loops/collapse.h"
#include "passes/loops/plan.h"

#include <string.h>

void privatize_read_scalars(IrConstruct *construct) {
    const IrVariableList assigned = ir_assigned_variables(construct->body);
    const IrVariableList passed = ir_escaping_variables(construct->body);
    FOR_EACH (input, construct->inputs) {
        IrVariable *variable = input->variable;
        if (input->handover != IR_HAND_ADDRESS || ir_type_is_aggregate(variable->type) ||
            ir_has_variable(assigned, variable) ||
            visible_clauses(construct, variable).names_variable ||
            any_reduction(construct, variable) != NULL)
            continue;
        variable->sharing = IR_SHARING_FIRSTPRIVATE;
        if (ir_has_variable(passed, variable))
            LIST_APPEND(&construct->firstprivates, (IrPrivate){variable, .text = variable->name,
                                                               .position = construct->position});
    }
}

static const char *scalar_dependence(const PlanRequest *request) {
    IrStatement *body = request->loop->loop->body;
    const IrVariableList assigned = ir_assigned_variables(body);
    FOR_EACH (item, assigned) {
        const IrVariable *variable = *item;
        if (lives_in_memory(request->region, variable) || declares(body, variable) ||
            find_reduction_item(request->listed, variable) != NULL ||
            find_reduction_item(request->outer, variable) != NULL ||
            !carries_scalar(request->region, body, variable))
            continue;
        const ScalarUse use = scalar_use(body, variable);
        return arena_format("%s is written at line %u, and another iteration reads it at line %u",
                            variable->name, use.first_write.line, use.exposed_read.line);
    }
    return NULL;
}

static const char *memory_dependence(const PlanRequest *request) {
    DependenceQuestion question = {
        .region = request->region, .scope = request->scope, .loop = request->loop};
    FOR_EACH (reduction, request->listed)
        ir_add_variable(&question.ignored, reduction->item.variable);
    FOR_EACH (reduction, request->outer)
        ir_add_variable(&question.ignored, reduction->item.variable);
    const Dependence dependence = prove_dependence(&question);
    if (dependence.kind == DEPENDENCE_NONE)
        return NULL;
    return arena_format("%s is written at line %u, and another iteration reads it as %s at line %u",
                        ir_expression_text(dependence.write.place), dependence.write.position.line,
                        ir_expression_text(dependence.other.place), dependence.other.position.line);
}

/* Whether an inner loop of the nest has a dependence, which copies would hide. */
static bool has_dependent_part(const PlanRequest *request) {
    const IrStatementList loops = covered_loops(request->loop);
    for (size_t index = 1; index < loops.count; index++) {
        PlanRequest part = *request;
        part.loop = loops.items[index];
        if (memory_dependence(&part) != NULL)
            return true;
    }
    return false;
}

void check_concurrent_plan(const PlanRequest *request, bool may_keep_order, Plan *plan) {
    const Position position = request->loop->position;
    const char *dependence = scalar_dependence(request);
    if (dependence == NULL)
        dependence = memory_dependence(request);
    IrLoopClauses *clauses = &request->loop->loop->clauses;
    if (dependence == NULL && plan->obstacle != NULL && clauses->has_scratch &&
        !has_dependent_part(request) && copy_scratch(request)) {
        clauses->mode = IR_LOOP_INDEPENDENT;
        *plan = trust_loop(request);
    }
    if (dependence != NULL) {
        if (may_keep_order && plan->obstacle == NULL)
            *plan = (Plan){.obstacle = arena_format(
                               "Loop carried dependence prevents parallelization\n%s", dependence)};
        report_warning(position,
                       "the iterations of this 'do concurrent' depend on each other%s: %s",
                       plan->obstacle != NULL ? ", so they run in order" : "", dependence);
    } else if (plan->obstacle != NULL && request->scope == request->loop) {
        const char *reason = strchr(plan->obstacle, '\n');
        reason = reason != NULL ? reason + 1 : plan->obstacle;
        report_warning(position, "this 'do concurrent' runs sequentially: %.*s",
                       (int)strcspn(reason, "\n"), reason);
        report_note(position, "'local' gives each iteration its own copy of an array, 'reduce' "
                              "combines such copies, and 'shared' says that they need none");
    }
}
