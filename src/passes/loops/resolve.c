/* resolve_loops: goes through each nest from the outside in, decides which loops are parallel, and
 * carries out the plans that make them so. */
#include "analysis/clauses.h"
#include "analysis/effects.h"
#include "analysis/scalars.h"
#include "ir/walk.h"
#include "passes/loops/collapse.h"
#include "passes/loops/locals.h"
#include "passes/loops/plan.h"
#include "passes/passes.h"
#include "support/severity.h"

typedef struct {
    Region region;
    const PassOptions *options;
    bool is_quiet;
    IrExpressionList conditions; /* for the guard of the present kernel */
} Resolver;

/* What a statement inherits from the loops round it. */
typedef struct {
    IrStatement *outermost; /* the outermost parallel loop, or null */
    IrReductionList reductions;
    IrLevels levels;   /* that directives name */
    IrLoop *directive; /* the first loop of a collapsed nest that covers the next loop, or null */
    uint32_t covered;  /* how many loops of that nest lie outside */
} Surroundings;

typedef enum { TREAT_AS_SEQUENTIAL, TREAT_BY_JUDGING, TREAT_AS_PARALLEL } Treatment;

static bool find_directive(IrStatement *statement, void *found) {
    *(bool *)found |=
        statement->kind == IR_LOOP && statement->loop->clauses.mode != IR_LOOP_UNMARKED;
    return true;
}

static bool holds_directive(IrStatement *statement) {
    bool found = false;
    ir_visit_statements(statement, find_directive, &found);
    return found;
}

/* Under parallel, an unmarked loop round the user's parallel loops is run by every gang. */
static Treatment treatment_of(const Resolver *resolver, const Surroundings *around,
                              const IrLoop *loop, IrLoopMode mode) {
    const IrConstruct *construct = resolver->region.construct;
    if (mode == IR_LOOP_SEQ) {
        return TREAT_AS_SEQUENTIAL;
    }
    if (mode != IR_LOOP_UNMARKED) {
        return is_asserted(construct, mode) ? TREAT_AS_PARALLEL : TREAT_BY_JUDGING;
    }
    if (construct == NULL || (around->levels & IR_VECTOR) != 0) {
        return TREAT_AS_SEQUENTIAL;
    }
    const bool is_judged =
        construct->kind == IR_KERNELS ||
        (resolver->options->autopar && (around->outermost != NULL || !holds_directive(loop->body)));
    return is_judged ? TREAT_BY_JUDGING : TREAT_AS_SEQUENTIAL;
}

static bool is_in_kernels(const Resolver *resolver) {
    return resolver->region.construct != NULL && resolver->region.construct->kind == IR_KERNELS;
}

static void tell(const Resolver *resolver, Position position, const char *text) {
    if (!resolver->is_quiet) {
        remark(resolver->region.procedure, position, "%s", text);
    }
}

/* ---- Carrying out a plan ---- */

typedef struct {
    IrVariable *local, *outer;
    bool is_echo;
} WriteThrough;

static bool write_through(IrStatement *statement, void *context) {
    const WriteThrough *copy = context;
    const bool assigns = (statement->kind == IR_ASSIGN || statement->kind == IR_CALL) &&
                         ir_has_variable(ir_assigned_variables(statement), copy->local);
    if (assigns) {
        ir_wrap(statement);
        IrStatement *store =
            ir_assign(ir_use(copy->outer), ir_use(copy->local), statement->position);
        store->assign.is_echo = copy->is_echo;
        ir_append(statement, store);
    }
    return !assigns;
}

static void privatize(IrStatement *body, const Role *role) {
    IrVariable *local = localize_in(body, role->variable);
    if (role->writes_through) {
        ir_visit_statements(body, write_through,
                            &(WriteThrough){local, role->variable, role->is_scratch});
    }
    if (role->starts_as_outside) {
        local->is_unshared = role->may_be_carried;
        ir_insert(body, 0, ir_assign(ir_use(local), ir_use(role->variable), body->position));
    }
}

static void add_reduction(const Resolver *resolver, IrStatement *loop, IrReduction reduction,
                          bool is_announced) {
    if (find_reduction_item(loop->loop->clauses.reductions, reduction.item.variable) != NULL) {
        return;
    }
    reduction.is_implicit = true;
    LIST_APPEND(&loop->loop->clauses.reductions, reduction);
    if (is_announced) {
        tell(resolver, loop->position,
             arena_format("Generating implicit reduction(%s:%s)",
                          ir_reduction_text(reduction.operation), reduction.item.text));
    }
}

static bool has_role(const Plan *plan, const IrVariable *variable) {
    FOR_EACH (role, plan->roles) {
        if (role->variable == variable) {
            return true;
        }
    }
    return false;
}

static void inherit_reductions(const Resolver *resolver, const Surroundings *around,
                               IrStatement *loop, const Plan *plan) {
    if (around->reductions.count == 0) {
        return;
    }
    bool anywhere = false;
    const IrVariableList stored = stored_through(loop, &anywhere);
    const IrVariableList assigned = ir_assigned_variables(loop);
    for (size_t i = around->reductions.count; i-- > 0;) {
        const IrReduction *reduction = &around->reductions.items[i];
        const IrVariable *variable = reduction->item.variable;
        if (!has_role(plan, variable) &&
            (ir_has_variable(assigned, variable) || ir_has_variable(stored, variable))) {
            add_reduction(resolver, loop, *reduction, around->directive == NULL);
        }
    }
}

static void warn_of_departure(const Resolver *resolver, const IrStatement *loop, const Role *role) {
    const char *name = role->variable->name;
    if (role->starts_as_outside && !lives_in_memory(&resolver->region, role->variable)) {
        tell(resolver, loop->position,
             arena_format("Generating implicit firstprivate(%s): no iteration sees another's value",
                          name));
    }
    if (resolver->options->strict && !resolver->is_quiet && !role->variable->is_temporary) {
        report_departure(
            loop->position,
            "'%s' is taken as %s of this loop, which the specification does not promise", name,
            role->kind == ROLE_REDUCTION ? "a reduction variable" : "a private variable");
    }
}

/* Returns the loop, which may have moved into a block. */
static IrStatement *carry_out(Resolver *resolver, const Surroundings *around,
                              IrStatement *statement, const Plan *plan, bool has_own_index) {
    IrLoop *loop = statement->loop;
    IrStatement *after = ir_block(statement->position);
    inherit_reductions(resolver, around, statement, plan);
    FOR_EACH (role, plan->roles) {
        IrVariable *variable = role->variable;
        if (role->kind == ROLE_REDUCTION) {
            const IrPrivate item = {variable, .text = variable->name,
                                    .position = statement->position};
            add_reduction(resolver, statement, (IrReduction){item, role->operation, true},
                          around->directive == NULL);
        } else if (role->kind == ROLE_LAST_VALUE) {
            LIST_APPEND(&loop->last_values, variable);
        } else {
            privatize(loop->body, role);
        }
        if (role->final != NULL) {
            ir_append(after, role->final);
        }
    }
    if (!has_own_index && is_live_after(&resolver->region, statement, loop->index)) {
        ir_append(after, ir_assign(ir_use(loop->index), ir_index_at(loop, ir_trip_count(loop)),
                                   statement->position));
    }
    loop->is_parallel = true;
    loop->needs_guard = plan->conditions.count > 0;
    FOR_EACH (condition, plan->conditions) {
        bool is_known = false;
        FOR_EACH (known, resolver->conditions) {
            is_known |= ir_equal(*known, *condition);
        }
        if (!is_known) {
            LIST_APPEND(&resolver->conditions, *condition);
        }
    }
    IrStatement *moved = has_own_index ? ir_wrap(statement) : localize_index(statement);
    if (after->block.statements.count > 0) {
        ir_append(statement, after);
    }
    return moved;
}

/* ---- The walk ---- */

static const IrExpression *take_guard(Resolver *resolver) {
    const IrExpression *guard = NULL;
    FOR_EACH (condition, resolver->conditions) {
        guard = guard == NULL ? *condition : ir_binary(IR_AND, guard, *condition);
    }
    resolver->conditions = (IrExpressionList){0};
    return guard;
}

static void announce(const Resolver *resolver, const IrStatement *loop, const Plan *plan,
                     Treatment treatment) {
    if (plan->obstacle != NULL) {
        tell(resolver, loop->position, plan->obstacle);
        return;
    }
    if (plan->conditions.count > 0) {
        tell(resolver, loop->position,
             arena_format("Loop is parallelizable if %s, which is tested at run time",
                          plan->condition_text));
    } else if (treatment == TREAT_BY_JUDGING || is_in_kernels(resolver)) {
        tell(resolver, loop->position, "Loop is parallelizable");
    }
    FOR_EACH (role, plan->roles) {
        if (treatment == TREAT_AS_PARALLEL) {
            warn_of_departure(resolver, loop, role);
        }
    }
}

/* A collapsed nest is parallel as a whole or not at all, so it ends where its loops differ. */
static void cut_nest(Surroundings *around, IrStatement *statement, bool is_parallel) {
    IrLoop *loop = statement->loop;
    if (around->directive != NULL && !is_parallel) {
        split_nest(around->directive, around->covered, loop, IR_LOOP_AUTO);
        around->directive = NULL;
    }
    if (around->directive == NULL && loop->clauses.collapse > 1 && !is_parallel) {
        const IrStatement *next = ir_sole_loop(loop->body);
        split_nest(loop, 1, next == NULL ? NULL : next->loop, IR_LOOP_AUTO);
    }
}

static void resolve_statement(Resolver *resolver, Surroundings around, IrStatement *statement);

static void resolve_body(Resolver *resolver, Surroundings around, IrStatement *statement) {
    IrLoop *loop = statement->loop;
    const bool starts_kernel = loop->is_parallel && around.outermost == NULL;
    around.outermost = starts_kernel ? statement : around.outermost;
    around.levels |= loop->is_parallel ? loop->clauses.levels : 0;
    around.reductions.capacity = 0;
    FOR_EACH (reduction, loop->clauses.reductions) {
        LIST_APPEND(&around.reductions, *reduction);
    }
    around.covered = around.directive == NULL ? 1 : around.covered + 1;
    around.directive = around.directive == NULL ? loop : around.directive;
    if (around.covered >= around.directive->clauses.collapse) {
        around.directive = NULL;
    }
    resolve_statement(resolver, around, loop->body);
    if (starts_kernel && is_in_kernels(resolver)) {
        loop->guard = take_guard(resolver);
    }
}

static void resolve_loop(Resolver *resolver, Surroundings around, IrStatement *statement) {
    const IrLoopClauses *clauses =
        around.directive != NULL ? &around.directive->clauses : &statement->loop->clauses;
    const Treatment treatment = treatment_of(resolver, &around, statement->loop, clauses->mode);
    if (treatment != TREAT_AS_SEQUENTIAL) {
        IrStatement *kernel = around.outermost != NULL ? around.outermost : statement;
        const PlanRequest request = {
            .region = &resolver->region,
            .scope = is_in_kernels(resolver) ? kernel : resolver->region.body,
            .loop = statement,
            .listed = clauses->reductions,
            .outer = around.reductions,
            .covers_next = clauses->collapse > (around.directive != NULL ? around.covered + 1 : 1)};
        Plan plan = treatment == TREAT_BY_JUDGING ? judge_loop(&request) : trust_loop(&request);
        if (clauses->is_concurrent && !resolver->is_quiet) {
            check_concurrent_plan(&request, is_in_kernels(resolver), &plan);
        }
        announce(resolver, statement, &plan, treatment);
        const bool has_own_index = treatment == TREAT_AS_PARALLEL;
        cut_nest(&around, statement, plan.obstacle == NULL);
        if (plan.obstacle == NULL) {
            statement = carry_out(resolver, &around, statement, &plan, has_own_index);
        }
    }
    resolve_body(resolver, around, statement);
}

static void resolve_statement(Resolver *resolver, Surroundings around, IrStatement *statement) {
    if (statement->kind == IR_LOOP) {
        resolve_loop(resolver, around, statement);
        return;
    }
    const IrStatementList children = ir_children(statement);
    FOR_EACH (child, children) {
        resolve_statement(resolver, around, *child);
    }
}

void resolve_loops(IrUnit *unit, const PassOptions *options) {
    FOR_EACH (item, unit->functions) {
        const IrFunction *function = *item;
        if (function->body != NULL && function->level != 0) {
            Resolver resolver = {routine_region(unit, function), options,
                                 .is_quiet = function->is_library};
            resolve_statement(&resolver, (Surroundings){0}, function->body);
            drop_unused_locals(function->body);
        }
    }
    FOR_EACH (item, unit->constructs) {
        IrConstruct *construct = *item;
        if (construct->is_implied) {
            privatize_read_scalars(construct);
        }
        if (construct->body != NULL && construct->kind != IR_SERIAL) {
            Resolver resolver = {construct_region(unit, construct), options, .is_quiet = false};
            resolve_statement(&resolver, (Surroundings){.reductions = construct->reductions},
                              construct->body);
            construct->guard = take_guard(&resolver);
            drop_unused_locals(construct->body);
        }
    }
}
