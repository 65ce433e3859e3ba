/* Decides whether a loop that nobody vouches for can run in parallel, and words the reason if not.
 */
#include "analysis/clauses.h"
#include "analysis/dependence.h"
#include "analysis/effects.h"
#include "analysis/scalars.h"
#include "ir/dump.h"
#include "ir/notation.h"
#include "ir/walk.h"
#include "passes/loops/plan.h"

static const char *const trip_count_obstacle =
    "Loop without a fixed trip count prevents parallelization\n"
    "its index, limit or step may change while it runs\n"
    "remedy: compute the limit and the step before the loop, and leave the index alone";

static const char *marking(void) {
    return arena_format("mark the loop '%s loop independent'", ir_notation()->sentinel);
}

static bool find_world_effect(IrStatement *statement, void *context) {
    const IrStatement **found = context;
    if (*found != NULL || !statement_effects(statement).touches_world) {
        return false;
    }
    const IrStatementList children = ir_children(statement);
    FOR_EACH (child, children) {
        find_world_effect(*child, context);
    }
    *found = *found == NULL ? statement : *found;
    return false;
}

static const char *effect_obstacle(IrStatement *loop) {
    const IrStatement *culprit = NULL;
    find_world_effect(loop, (void *)&culprit);
    if (culprit == NULL) {
        return NULL;
    }
    const char *remedy =
        arena_format("remedy: if the order of the iterations does not matter, %s", marking());
    if (culprit->kind != IR_CALL) {
        return arena_format("Volatile access at line %u prevents parallelization\n%s",
                            culprit->position.line, remedy);
    }
    const IrFunction *function = culprit->call.function;
    return arena_format("Call of %s at line %u prevents parallelization\n%s\n%s",
                        function != NULL ? function->name : culprit->call.intrinsic->name,
                        culprit->position.line,
                        function != NULL && function->body == NULL
                            ? "it is defined in another file, so its effects are unknown"
                            : "its effects are seen outside the program's variables",
                        remedy);
}

static bool allows_conditions(const PlanRequest *request) {
    return request->region->construct != NULL;
}

void add_condition(Plan *plan, const IrExpression *condition, const char *text) {
    if (!ir_is_integer(condition, 1)) {
        LIST_APPEND(&plan->conditions, condition);
        plan->condition_text = text;
    }
}

static const char *scalar_obstacle(const IrVariable *variable, ScalarUse use) {
    const char *name = variable->name;
    if (use.is_exposed) {
        return arena_format(
            "Loop carried dependence of %s prevents parallelization\n"
            "%s is written at line %u, and read by a later iteration at line %u\n"
            "remedy: set %s in each iteration before it is used, or use it only as a reduction",
            name, name, use.first_write.line, use.exposed_read.line, name);
    }
    return arena_format("Scalar last value needed after loop for %s prevents parallelization\n"
                        "%s is written at line %u, but not in every iteration\n"
                        "remedy: if nothing needs that value, %s",
                        name, name, use.first_write.line,
                        ir_notation()->is_fortran
                            ? arena_format("add private(%s)", name)
                            : arena_format("declare %s inside the loop", name));
}

static void judge_scalar(const PlanRequest *request, IrVariable *variable, Plan *plan) {
    const Region *region = request->region;
    IrStatement *body = request->loop->loop->body;
    const ScalarUse use = scalar_use(body, variable);
    Role role = {.variable = variable, .kind = ROLE_PRIVATE};
    if (use.is_exposed && find_reduction(region, body, variable, &role.operation)) {
        role.kind = ROLE_REDUCTION;
    } else if (use.is_exposed || is_live_after(region, request->loop, variable)) {
        role.final = use.is_exposed ? NULL
                                    : final_index_value(region, request->loop->loop, variable,
                                                        request->loop->position);
        role.kind = role.final != NULL ? ROLE_PRIVATE : ROLE_LAST_VALUE;
    }
    if (role.kind == ROLE_LAST_VALUE && !use.is_certain &&
        find_flag(region, body, variable, &role.operation)) {
        role.kind = ROLE_REDUCTION;
    }
    if (role.kind == ROLE_LAST_VALUE && (use.is_exposed || !use.is_certain)) {
        const ScalarUse usual = scalar_use_in_long_loops(region, request->scope, body, variable);
        if (usual.is_exposed || !usual.is_certain || !allows_conditions(request)) {
            plan->obstacle = scalar_obstacle(variable, use);
            return;
        }
        add_condition(plan, usual.assumption, "its inner loops are not empty");
    }
    LIST_APPEND(&plan->roles, role);
}

static void judge_scalars(const PlanRequest *request, Plan *plan) {
    const IrLoop *loop = request->loop->loop;
    const IrVariableList assigned = ir_assigned_variables(loop->body);
    FOR_EACH (item, assigned) {
        IrVariable *variable = *item;
        if (plan->obstacle != NULL || lives_in_memory(request->region, variable) ||
            declares(loop->body, variable)) {
            continue;
        }
        if (variable == loop->index || ir_mentions(loop->first, variable) ||
            ir_mentions(loop->limit, variable) || ir_mentions(loop->step, variable)) {
            plan->obstacle = trip_count_obstacle;
        } else if (find_reduction_item(request->listed, variable) == NULL) {
            judge_scalar(request, variable, plan);
        }
    }
}

/* The variable that the user's text of the access starts with. */
static const char *object_name(const Access *access) {
    const IrExpression *place = access->place;
    const IrVariable *base = access->location.base.variable;
    if (base != NULL && find_symbol(base) == NULL) {
        return base->name;
    }
    while (place->kind != IR_VARIABLE && place->kind != IR_FIELD && place->operands.count > 0) {
        place = place->operands.items[0];
    }
    return ir_expression_text(place);
}

static const char *access_text(const Access *access) {
    if (access->is_by_callee) {
        return arena_format("%s %s memory at line %u", ir_expression_text(access->place),
                            access->is_write ? "writes" : "reads", access->position.line);
    }
    return arena_format("%s is %s at line %u", ir_expression_text(access->place),
                        access->is_write ? "written" : "read", access->position.line);
}

static const char *dependence_obstacle(const Dependence *dependence) {
    if (dependence->kind == DEPENDENCE_TRIP_COUNT) {
        return trip_count_obstacle;
    }
    const Access *write = &dependence->write;
    const Access *other = &dependence->other;
    const char *name = object_name(write);
    const char *accesses =
        arena_format("%s, and %s", access_text(write),
                     write->place == other->place && other->is_write
                         ? "another iteration may write the same place"
                         : arena_format("in another iteration %s", access_text(other)));
    const char *remedy = arena_format("if no two iterations touch the same element, %s", marking());
    if (dependence->kind == DEPENDENCE_ALIAS &&
        find_symbol(write->location.base.variable) == NULL) {
        remedy = arena_format("if %s and %s never overlap, %s%s", name, object_name(other),
                              ir_notation()->is_fortran ? "" : "declare the pointers restrict, or ",
                              marking());
    } else if (dependence->kind == DEPENDENCE_CARRIED && other->is_write) {
        remedy = arena_format("%s; if %s is scratch space, add private(%s)", remedy, name, name);
    } else if (dependence->kind == DEPENDENCE_CARRIED) {
        remedy = arena_format("write to a second array; or, %s", remedy);
    }
    return arena_format("Loop carried dependence of %s prevents parallelization\n%s\nremedy: %s",
                        name, accesses, remedy);
}

static void judge_memory(const PlanRequest *request, Plan *plan) {
    DependenceQuestion question = {request->region, request->scope, request->loop,
                                   .allows_conditions = allows_conditions(request)};
    FOR_EACH (reduction, request->listed) {
        ir_add_variable(&question.ignored, reduction->item.variable);
    }
    const IrVariableList scratch = scratch_arrays(request->region, request->loop);
    FOR_EACH (array, scratch) {
        if (!ir_has_variable(question.ignored, *array) &&
            !is_live_after(request->region, request->loop, *array)) {
            LIST_APPEND(&question.ignored, *array);
            LIST_APPEND(&plan->roles, (Role){.variable = *array, .kind = ROLE_PRIVATE});
        }
    }
    const Dependence dependence = find_dependence(&question);
    if (dependence.kind != DEPENDENCE_NONE) {
        plan->obstacle = dependence_obstacle(&dependence);
        return;
    }
    const char *text = !dependence.tests_subscripts ? "its arrays do not overlap"
                       : dependence.tests_overlap
                           ? "its arrays do not overlap and its subscripts stay apart"
                           : "its subscripts stay apart";
    FOR_EACH (condition, dependence.conditions) {
        add_condition(plan, *condition, text);
    }
}

Plan judge_loop(const PlanRequest *request) {
    Plan plan = {.obstacle = effect_obstacle(request->loop)};
    if (plan.obstacle == NULL && jumps_out(request->loop->loop->body)) {
        plan.obstacle = "Loop with multiple exits prevents parallelization\n"
                        "remedy: let every iteration run, and gather the outcome in a reduction";
    }
    if (plan.obstacle == NULL) {
        judge_scalars(request, &plan);
    }
    if (plan.obstacle == NULL) {
        judge_memory(request, &plan);
    }
    return plan;
}
