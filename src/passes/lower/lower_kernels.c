/* Lowers each kernel and routine: how its scalars get in and out, and which reductions span the
 * gangs. See lower.h. */
#include "analysis/effects.h"
#include "ir/walk.h"
#include "passes/lower/lower.h"
#include "passes/passes.h"
#include "passes/watch/watch.h"

#include <string.h>

static void to_host_form(const IrLaunch *launch, const IrExpression **size) {
    const IrExpression *known = host_form(*size, launch);
    *size = known == NULL ? *size : known;
}

/* Restates the sizes of private data in the host's terms where it can, while the body is whole. */
static bool restate_sizes(IrStatement *statement, void *launch) {
    if (statement->kind == IR_ALLOCATE) {
        to_host_form(launch, &statement->allocated->element_count);
    } else if (statement->kind == IR_LOOP) {
        FOR_EACH (reduction, statement->loop->clauses.reductions) {
            to_host_form(launch, &reduction->item.lower);
            to_host_form(launch, &reduction->item.length);
        }
    }
    return true;
}

static bool is_shared_by_gangs(const Lowering *lowering, const IrPrivate *item) {
    if (item->length == NULL) {
        return ir_find_link(lowering->launch, item->variable) != NULL;
    }
    return item->variable->type->kind == IR_TYPE_POINTER &&
           host_form(ir_use(item->variable), lowering->launch) != NULL;
}

/* The gangs' copies are made at the kernel's start, from what the host knows. */
static void privatize_for_gangs(const Lowering *lowering, IrStatement *setup, IrStatement *code,
                                IrReduction reduction, AccumulatorList *accumulators) {
    const IrPrivate *item = &reduction.item;
    if (item->length != NULL && (!host_knows(lowering, item->length) ||
                                 (item->lower != NULL && !host_knows(lowering, item->lower)))) {
        report_error(item->position,
                     "the bounds of '%s' in a reduction over gangs must be known when "
                     "the construct starts",
                     item->text);
        return;
    }
    const IrLink *link = ir_find_link(lowering->launch, item->variable);
    const IrExpression *base =
        item->length == NULL ? NULL : host_form(ir_use(item->variable), lowering->launch);
    Accumulator accumulator = privatize(setup, code, reduction);
    if (link != NULL) {
        accumulator.target = ir_dereference(ir_use(link->cell));
    } else if (base != NULL) {
        accumulator.target = ir_substitute(accumulator.target, item->variable, base);
    }
    LIST_APPEND(accumulators, accumulator);
}

/* Whether the variable is an array of each gang's own, or is only ever pointed at one. */
static bool is_own_array(IrStatement *body, const IrVariable *variable) {
    bool is_own = declares(body, variable);
    const IrStatementList assignments = statements_of_kind(body, IR_ASSIGN);
    FOR_EACH (statement, assignments) {
        if (!ir_equal((*statement)->assign.place, ir_use((IrVariable *)variable))) {
            continue;
        }
        const IrExpression *value = (*statement)->assign.value;
        value = value->kind == IR_CONVERT ? value->operands.items[0] : value;
        const IrVariable *target =
            value->kind == IR_ADDRESS ? ir_place_variable(value->operands.items[0]) : NULL;
        is_own &= target != NULL && declares(body, target);
    }
    return is_own;
}

/* A result is in the host's memory, which takes a GPU long to read. Where nothing else in the
 * kernel can change it, the host sends its value along. */
static void send_start(const Lowering *lowering, Accumulator *accumulator, AccumulatorList all) {
    const IrLaunch *launch = lowering->launch;
    size_t sharers = 0;
    FOR_EACH (other, all) {
        sharers += ir_equal(other->target, accumulator->target);
    }
    FOR_EACH (link, launch->links) {
        if (sharers == 1 && ir_equal(accumulator->target, ir_dereference(ir_use(link->cell))) &&
            !ir_type_is_aggregate(link->variable->type) &&
            !ir_has_variable(ir_free_variables(launch->body), link->variable)) {
            accumulator->start =
                ir_use(ir_temporary(lowering->host, "start", link->variable->type));
            accumulator->knows_start = build_call(lowering->host, "result_start", ir_bool(),
                                                  IR_LIST(ir_use(link->cell), accumulator->start));
        }
    }
}

static AccumulatorList privatize_gang_reductions(const Lowering *lowering, IrStatement *setup) {
    IrLaunch *launch = lowering->launch;
    AccumulatorList accumulators = {0};
    FOR_EACH (reduction, launch->reductions) {
        privatize_for_gangs(lowering, setup, launch->body, *reduction, &accumulators);
    }
    const bool has_one_gang =
        launch->gangs[0] != NULL && launch->gangs[1] == NULL && ir_is_integer(launch->gangs[0], 1);
    const IrStatementList loops = statements_of_kind(launch->body, IR_LOOP);
    FOR_EACH (statement, loops) {
        const IrLoop *loop = (*statement)->loop;
        for (size_t index = 0; index < loop->clauses.reductions.count; index++) {
            const IrReduction reduction = loop->clauses.reductions.items[index];
            if ((loop->levels & IR_GANG) == 0 || has_one_gang) {
                continue;
            }
            if (is_shared_by_gangs(lowering, &reduction.item)) {
                privatize_for_gangs(lowering, setup, *statement, reduction, &accumulators);
            } else if (reduction.item.length != NULL &&
                       !is_own_array(launch->body, reduction.item.variable)) {
                report_error(reduction.item.position,
                             "a reduction over gangs needs the address of '%s' when the construct "
                             "starts; set the pointer before the construct",
                             reduction.item.text);
            }
        }
    }
    return accumulators;
}

/* Makes `code` use a local of `setup` that starts with this value. */
static const IrExpression *work_on_copy(IrStatement *setup, IrStatement *code, IrVariable *variable,
                                        const IrExpression *value) {
    IrVariable *copy = ir_local_like(variable);
    LIST_APPEND(&setup->block.locals, copy);
    ir_rename(code, variable, copy);
    build_assign(setup, ir_use(copy), value);
    return ir_use(copy);
}

static void bind_link(const Lowering *lowering, const IrLink *link, IrStatement *setup,
                      IrStatement *ending) {
    IrStatement *body = lowering->launch->body;
    const IrExpression *cell = ir_use(link->cell);
    if (!link->is_written) {
        const IrExpression *is_absent = ir_binary(IR_EQUAL, cell, ir_integer(cell->type, 0));
        work_on_copy(lowering->start, body, link->variable,
                     ir_select(is_absent, ir_use(link->variable), ir_dereference(cell)));
    } else if (is_assigned_in_parallel(body, link->variable) || ir_contains(body, IR_ATOMIC) ||
               (is_checked(lowering) && lowering->watch->has_one_gang) ||
               !ir_has_variable(ir_assigned_variables(body), link->variable)) {
        relocate_variable(body, link->variable, link->cell);
    } else {
        const IrExpression *copy = work_on_copy(setup, body, link->variable, ir_dereference(cell));
        build_assign(build_if(ending, size_is_equal(gang_number(), ir_size(0))),
                     ir_dereference(cell), copy);
    }
}

/* What arrives by value is never changed or pointed at: code that would do so gets a copy. */
static void copy_changed_values(IrStatement *setup, IrStatement *code) {
    const IrVariableList outsiders = ir_free_variables(code);
    const IrVariableList assigned = ir_assigned_variables(code);
    const IrVariableList escaping = ir_escaping_variables(code);
    FOR_EACH (item, outsiders) {
        IrVariable *variable = *item;
        const bool is_value = variable->storage == IR_STORAGE_PARAMETER ||
                              (variable->storage == IR_STORAGE_LOCAL && !declares(setup, variable));
        if (is_value &&
            (ir_has_variable(assigned, variable) || ir_has_variable(escaping, variable))) {
            work_on_copy(setup, code, variable, ir_use(variable));
        }
    }
}

typedef struct {
    uint8_t flags;
    LIST(const IrFunction *) visited;
} Needs;

static uint8_t intrinsic_needs(const char *name) {
    static const struct {
        const char *name;
        IrKernelFlag flag;
    } needs[] = {
        {"barrier", IR_KERNEL_COOPERATES},     {"broadcast", IR_KERNEL_COOPERATES},
        {"reduce", IR_KERNEL_COOPERATES},      {"arrives_last", IR_KERNEL_COOPERATES},
        {"printf", IR_KERNEL_PRINTS},          {"puts", IR_KERNEL_PRINTS},
        {"putchar", IR_KERNEL_PRINTS},         {"malloc", IR_KERNEL_ALLOCATES},
        {"allocate", IR_KERNEL_ALLOCATES},     {"output_start", IR_KERNEL_PRINTS},
        {"output_stop", IR_KERNEL_PRINTS},     {"vote", IR_KERNEL_COOPERATES},
        {"running_sum", IR_KERNEL_COOPERATES},
    };
    for (size_t index = 0; index < COUNT_OF(needs); index++) {
        if (strcmp(needs[index].name, name) == 0) {
            return (uint8_t)needs[index].flag;
        }
    }
    return 0;
}

static bool collect_needs(IrStatement *statement, void *context) {
    Needs *needs = context;
    if (statement->kind != IR_CALL) {
        return true;
    }
    const IrFunction *callee = statement->call.function;
    if (callee == NULL) {
        needs->flags |= intrinsic_needs(statement->call.intrinsic->name);
        return false;
    }
    callee = callee->bound == NULL ? callee : callee->bound;
    FOR_EACH (function, needs->visited) {
        if (*function == callee) {
            return false;
        }
    }
    LIST_APPEND(&needs->visited, callee);
    needs->flags |= callee->level != 0 ? IR_KERNEL_COOPERATES : 0;
    needs->flags |= callee->body == NULL ? IR_KERNEL_PRINTS | IR_KERNEL_ALLOCATES : 0;
    ir_visit_statements(callee->versions[IR_ON_GPU], collect_needs, needs);
    return false;
}

static IrVariableList values_from_host(const IrLaunch *launch) {
    const IrVariableList variables = ir_launch_variables(launch);
    IrVariableList known = {0};
    FOR_EACH (variable, variables) {
        if (host_form(ir_use(*variable), launch) != NULL) {
            LIST_APPEND(&known, *variable);
        }
    }
    return known;
}

/* Lowers `whole` after the code that every thread starts with, and returns the result. The last
 * part of `whole` can see its locals, so the gangs are combined inside it. */
static IrStatement *lower_whole(Lowering *lowering, IrStatement *whole,
                                AccumulatorList accumulators, Group group) {
    IrStatement *output = ir_block(whole->position);
    place_locals(lowering, output, whole->block.locals, whole, group);
    FOR_EACH (statement, whole->block.statements) {
        lower_for_device(lowering, output, *statement, group);
    }
    if (accumulators.count > 0) {
        combine_gangs(lowering, output, accumulators, group);
    }
    finish_storage(lowering, output, group);
    if (lowering->watch == NULL && lowering->processor == IR_ON_GPU) {
        share_sines(output);
        simplify_clamps(output);
    } else if (lowering->watch == NULL) {
        remember_costly_calls(lowering->start, output);
    }
    ir_append(lowering->start, output);
    if (lowering->watch != NULL) {
        instrument(lowering, lowering->start);
    }
    return lowering->start;
}

static void lower_launch(IrUnit *unit, IrStatement *statement) {
    IrLaunch *launch = statement->launch;
    launch->number = (uint32_t)unit->launches.count;
    Lowering lowering = {.processor = launch->processor,
                         .launch = launch,
                         .host = ir_block(statement->position),
                         .start = ir_block(statement->position),
                         .gotos = statements_of_kind(launch->body, IR_GOTO),
                         .watch = begin_watch(unit, launch->processor, launch)};
    ir_visit_statements(launch->body, restate_sizes, launch);
    lowering.from_host = values_from_host(launch);
    lowering.subscripted = subscripted_arrays(launch->body);
    choose_grid(&lowering);

    IrStatement *whole = ir_block(statement->position);
    IrStatement *ending = ir_block(statement->position);
    const AccumulatorList accumulators = privatize_gang_reductions(&lowering, whole);
    for (size_t index = 0; launch->processor == IR_ON_GPU && index < accumulators.count; index++) {
        send_start(&lowering, &accumulators.items[index], accumulators);
    }
    FOR_EACH (link, launch->links) {
        bind_link(&lowering, link, whole, ending);
    }
    copy_changed_values(whole, launch->body);
    privatize_bins(launch, whole, ending);
    ir_append(whole, launch->body);
    FOR_EACH (store, ending->block.statements) {
        ir_append(whole, *store);
    }
    const bool is_group = launch->processor == IR_ON_GPU && launch->most_threads > 1;
    launch->body = lower_whole(&lowering, whole, accumulators,
                               (Group){is_group ? SCOPE_BLOCK : SCOPE_THREAD, NULL});
    drop_final_barrier(launch->body);
    finish_grid(&lowering, accumulators.count > 0);
    if (launch->processor == IR_ON_GPU && lowering.watch == NULL) {
        move_layouts_to_host(&lowering, accumulators.count > 0);
    }

    const IrVariableList outsiders = ir_free_variables(launch->body);
    FOR_EACH (variable, outsiders) {
        if ((*variable)->storage == IR_STORAGE_LOCAL) {
            LIST_APPEND(&launch->parameters, *variable);
        }
    }
    Needs needs = {0};
    ir_visit_statements(launch->body, collect_needs, &needs);
    launch->flags |= needs.flags | (launch->may_start_early ? IR_KERNEL_IS_BRIEF : 0);
    LIST_APPEND(&unit->launches,
                ir_append(lowering.host, arena_copy(statement, sizeof *statement)));
    *statement = *lowering.host;
}

static void lower_routine(const IrUnit *unit, IrFunction *function, IrProcessor processor) {
    IrStatement *body = function->versions[processor];
    Lowering lowering = {.processor = processor,
                         .start = ir_block(body->position),
                         .gotos = statements_of_kind(body, IR_GOTO),
                         .watch = begin_watch(unit, processor, NULL)};
    IrStatement *whole = ir_block(body->position);
    copy_changed_values(whole, body);
    ir_append(whole, body);
    const bool is_alone = processor == IR_ON_CPU || function->level == 0 || is_checked(&lowering);
    const Scope scope = is_alone                       ? SCOPE_THREAD
                        : function->level == IR_VECTOR ? SCOPE_LANES
                                                       : SCOPE_BLOCK;
    function->versions[processor] =
        lower_whole(&lowering, whole, (AccumulatorList){0}, (Group){scope, NULL});
}

void lower_kernels(IrUnit *unit, const PassOptions *options) {
    (void)options;
    FOR_EACH (function, unit->functions) {
        for (IrProcessor processor = IR_ON_GPU; processor < IR_PROCESSORS; processor++) {
            if ((*function)->versions[processor] != NULL) {
                lower_routine(unit, *function, processor);
            }
        }
    }
    FOR_EACH (construct, unit->constructs) {
        if (unit->is_checked && ir_is_compute(*construct)) {
            watch_host_values(*construct);
        }
        const IrLaunchList launches = ir_launches((*construct)->body);
        FOR_EACH (launch, launches) {
            lower_launch(unit, *launch);
        }
    }
}
