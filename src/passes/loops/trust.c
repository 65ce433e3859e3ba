/* Infers the roles of the scalars in a loop that a directive says is parallel. The specification
 * leaves a scalar that the loop assigns shared, and the result of the race undefined. Programs rely
 * on more: temporaries are private, sums are reductions, and a flag that some iteration sets stays
 * set. */
#include "analysis/clauses.h"
#include "analysis/effects.h"
#include "analysis/scalars.h"
#include "ir/walk.h"
#include "passes/loops/plan.h"

typedef struct {
    const IrVariable *variable;
    size_t count;
} MentionCount;

static bool count_mention(const IrExpression *expression, void *context) {
    MentionCount *mentions = context;
    mentions->count +=
        expression->kind == IR_VARIABLE && expression->variable == mentions->variable;
    return true;
}

static size_t mentions_in(IrStatement *statement, const IrVariable *variable) {
    MentionCount mentions = {.variable = variable};
    ir_visit_all(statement, count_mention, &mentions);
    return mentions.count;
}

typedef struct {
    const PlanRequest *request;
    const IrVariable *variable;
    size_t mentions;
    bool is_found;
} InnerSearch;

static bool find_inner_owner(IrStatement *statement, void *context) {
    InnerSearch *search = context;
    search->is_found |=
        statement->kind == IR_LOOP &&
        is_asserted(search->request->region->construct, statement->loop->clauses.mode) &&
        mentions_in(statement->loop->body, search->variable) == search->mentions;
    return !search->is_found;
}

/* Whether a parallel loop inside holds all the uses. A copy made there keeps the nest perfect. */
static bool belongs_inside(const PlanRequest *request, const IrVariable *variable) {
    IrStatement *body = request->loop->loop->body;
    InnerSearch search = {request, variable, mentions_in(body, variable), request->covers_next};
    ir_visit_statements(body, find_inner_owner, &search);
    return search.is_found;
}

/* Whether an assignment of it, other than as an index, depends on a branch. */
static bool find_branching_write(IrStatement *statement, void *context) {
    InnerSearch *search = context;
    if (statement->kind == IR_LOOP && statement->loop->index == search->variable) {
        return false;
    }
    const bool branches = statement->kind == IR_IF || statement->kind == IR_SWITCH ||
                          (statement->kind == IR_BLOCK && statement->block.exit != NULL);
    if (branches && ir_has_variable(ir_assigned_variables(statement), search->variable)) {
        search->is_found |= !scalar_use(statement, search->variable).is_certain;
    }
    return !search->is_found;
}

/* A value that all iterations write is a race, so nothing is lost if it is dropped. One that only
 * some write may have a single writer, and must arrive. */
static bool may_have_one_writer(const PlanRequest *request, const IrVariable *variable) {
    InnerSearch search = {.request = request, .variable = variable};
    ir_visit_statements(request->loop->loop->body, find_branching_write, &search);
    return search.is_found;
}

/* With a known number of gangs, a program can count on what each gang's own copy holds. */
static bool is_gang_state(const PlanRequest *request, const IrVariable *variable) {
    const IrConstruct *construct = request->region->construct;
    return construct != NULL && construct->kind == IR_PARALLEL && construct->gangs.count > 0 &&
           request->loop->loop->clauses.levels == IR_GANG && variable->storage == IR_STORAGE_LOCAL;
}

/* Whether the region stands for a do concurrent. */
static bool is_implied(const Region *region) {
    return region->construct != NULL && region->construct->is_implied;
}

/* Under kernels, a guard can make sure of a store that inner loops hold. */
static bool is_set_in_inner_loops(const PlanRequest *request, const IrVariable *variable,
                                  Plan *plan) {
    const Region *region = request->region;
    if (region->construct == NULL || region->construct->kind != IR_KERNELS) {
        return false;
    }
    const ScalarUse usual =
        scalar_use_in_long_loops(region, request->scope, request->loop->loop->body, variable);
    if (usual.is_certain) {
        add_condition(plan, usual.assumption, "its inner loops are not empty");
    }
    return usual.is_certain;
}

static void trust_scalar(const PlanRequest *request, IrVariable *variable, Plan *plan) {
    const Region *region = request->region;
    IrStatement *body = request->loop->loop->body;
    const ScalarUse use = scalar_use(body, variable);
    Role role = {.variable = variable, .kind = ROLE_PRIVATE, .is_scratch = is_implied(region)};
    if (use.is_exposed && find_reduction(region, body, variable, &role.operation)) {
        role.kind = ROLE_REDUCTION;
    } else if (use.is_exposed) {
        if (belongs_inside(request, variable)) {
            return;
        }
        role.starts_as_outside = role.may_be_carried = true;
        role.writes_through = is_live_after(region, request->loop, variable);
    } else if (is_live_after(region, request->loop, variable)) {
        if (is_gang_state(request, variable)) {
            return;
        }
        role.final =
            final_index_value(region, request->loop->loop, variable, request->loop->position);
        if (role.final == NULL &&
            (use.is_certain || is_set_in_inner_loops(request, variable, plan))) {
            role.kind = ROLE_LAST_VALUE;
        } else if (role.final == NULL && !use.is_read) {
            return;
        } else if (role.final == NULL) {
            role.writes_through = may_have_one_writer(request, variable);
        }
    }
    LIST_APPEND(&plan->roles, role);
}

/* What a do concurrent only passes to procedures never comes back from it. */
static bool must_stay_shared(const PlanRequest *request, const IrVariable *variable) {
    const Region *region = request->region;
    if (is_implied(region) && find_private(region->construct->firstprivates, variable) != NULL) {
        return false;
    }
    return is_live_after(region, request->loop, variable) ||
           statement_effects(request->loop->loop->body).has_atomics;
}

/* A scalar whose address the loop passes on, and that nothing else uses, is a temporary too. */
static bool is_addressed_temporary(const PlanRequest *request, const IrVariable *variable) {
    IrStatement *body = request->loop->loop->body;
    return !ir_type_is_aggregate(variable->type) && !variable->is_constant &&
           variable->storage != IR_STORAGE_CONSTANT && !declares(body, variable) &&
           find_reduction_item(request->listed, variable) == NULL &&
           find_reduction_item(request->outer, variable) == NULL &&
           mentions_in(body, variable) == mentions_in(request->region->body, variable) &&
           !must_stay_shared(request, variable) && !belongs_inside(request, variable);
}

Plan trust_loop(const PlanRequest *request) {
    const IrLoop *loop = request->loop->loop;
    Plan plan = {0};
    if (jumps_out(loop->body)) {
        plan.obstacle = "Loop with multiple exits prevents parallelization";
        return plan;
    }
    const IrVariableList assigned = ir_assigned_variables(loop->body);
    FOR_EACH (variable, assigned) {
        if (*variable != loop->index && !lives_in_memory(request->region, *variable) &&
            !declares(loop->body, *variable) &&
            find_reduction_item(request->listed, *variable) == NULL &&
            find_reduction_item(request->outer, *variable) == NULL) {
            trust_scalar(request, *variable, &plan);
        }
    }
    const IrVariableList addressed = ir_escaping_variables(loop->body);
    FOR_EACH (variable, addressed) {
        if (is_addressed_temporary(request, *variable)) {
            LIST_APPEND(&plan.roles, (Role){*variable, ROLE_PRIVATE, .starts_as_outside = true});
        }
    }
    return plan;
}
