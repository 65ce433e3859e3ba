/* Replaces each launch by a choice among copies of its kernel, each scheduled for one processor,
 * and gives each routine a copy for each processor. */
#include "analysis/traffic.h"
#include "ir/build.h"
#include "ir/notation.h"
#include "ir/walk.h"
#include "passes/passes.h"
#include "passes/schedule/schedule.h"
#include "passes/watch/watch.h"

enum { ALL_LEVELS = IR_GANG | IR_WORKER | IR_VECTOR };

static bool note_header(IrStatement *statement, void *context) {
    (void)context;
    if (statement->kind == IR_LOOP) {
        statement->loop->header_position = statement->position;
    }
    return true;
}

static IrStatement *copy_to_schedule(const IrStatement *body) {
    IrStatement *copy = ir_clone(body);
    ir_visit_statements(copy, note_header, NULL);
    return copy;
}

static void schedule(Plan *plan, IrProcessor processor, IrLevels available) {
    if (processor == IR_ON_CPU) {
        assign_cpu_levels(plan, available);
        return;
    }
    assign_gpu_levels(plan, available);
    choose_gpu_shape(plan);
}

static Plan open_plan(const IrLaunch *original, IrProcessor processor) {
    IrLaunch *launch = arena_copy(original, sizeof *original);
    const IrConstruct *construct = launch->construct;
    launch->body = copy_to_schedule(original->body);
    launch->processor = processor;
    /* Under kernels, num_gangs is advice, which a CPU has no use for. */
    const bool takes_gangs =
        !launch->has_one_gang && (construct->kind == IR_PARALLEL || processor == IR_ON_GPU);
    for (size_t index = 0; takes_gangs && index < construct->gangs.count; index++) {
        launch->gangs[index] = construct->gangs.items[index];
    }
    return (Plan){.body = launch->body, .launch = launch, .procedure = construct->procedure};
}

static Plan plan_launch(IrStatement *host, const IrLaunch *original, IrProcessor processor,
                        bool favours_inner_loops) {
    Plan plan = open_plan(original, processor);
    plan.favours_inner_loops = favours_inner_loops;
    promote_accumulators(&plan);
    if (processor == IR_ON_GPU) {
        apply_caches(&plan, host);
    }
    schedule(&plan, processor, original->has_one_gang ? IR_WORKER | IR_VECTOR : ALL_LEVELS);
    if (processor == IR_ON_CPU) {
        gather_bins_on_cpu(&plan, host);
    }
    return plan;
}

static void append_launch(IrStatement *block, const Plan *plan, bool reports, const char *when) {
    const IrLaunch *launch = plan->launch;
    ir_append(block, ir_launch(*launch, block->position));
    if (!reports || launch->is_fallback) {
        return;
    }
    const bool is_serial = scheduled_levels(launch->body) == 0 && launch->gangs[0] == NULL;
    if (launch->processor == IR_ON_GPU) {
        remark(plan->procedure, block->position, "%sGenerating NVIDIA GPU code",
               is_serial ? "Accelerator serial kernel generated\n" : "");
    } else {
        remark(plan->procedure, block->position, "Generating Multicore code");
    }
    report_schedule(plan, launch->processor, when);
}

/* Where the lanes could as well go to the outer loop as to an inner one, they go to the outer,
 * unless it turns out to be short. */
static void schedule_plainly(IrStatement *block, const IrLaunch *launch) {
    const Plan plan = plan_launch(block, launch, IR_ON_GPU, false);
    const IrExpression *trips =
        plan.flattened == NULL ? NULL : host_form(nest_trip_count(plan.flattened), plan.launch);
    const IrExpression *is_few =
        trips == NULL ? ir_boolean(false) : size_is_less(trips, ir_size(ENOUGH_ITERATIONS));
    if (ir_is_integer(is_few, false)) {
        append_launch(block, &plan, true, "");
        return;
    }
    const Plan inward = plan_launch(block, launch, IR_ON_GPU, true);
    if (ir_is_integer(is_few, true)) {
        append_launch(block, &inward, true, "");
        return;
    }
    const IrStatement *choice = ir_append(block, ir_if(is_few, block->position));
    append_launch(choice->branch.else_body, &plan, true, "");
    append_launch(choice->branch.then_body, &inward, true,
                  arena_format("With fewer than %d outer iterations: ", ENOUGH_ITERATIONS));
}

/* The nest of a plan that a special schedule may take, with its levels; else null. */
static IrLoop *open_nest(Plan *plan) {
    IrLaunch *launch = plan->launch;
    const IrStatement *sole = ir_sole_loop(plan->body);
    if (sole == NULL || launch->is_fallback || launch->has_one_gang ||
        has_user_sizes(plan, plan->body) || ir_contains(plan->body, IR_CACHE) ||
        ir_contains(plan->body, IR_GOTO)) {
        return NULL;
    }
    IrLoop *nest = sole->loop;
    plan->keeps_lanes_outside = true;
    schedule(plan, IR_ON_GPU, ALL_LEVELS);
    const bool is_open =
        nest->levels == (IR_GANG | IR_VECTOR) && launch->gangs[0] == NULL &&
        nest->clauses.tile.count == 0 && nest->clauses.gang_dimension <= 1 &&
        scheduled_levels(nest_body(nest)) == 0 && !reduces_arrays(nest->clauses.reductions) &&
        !reduces_arrays(launch->reductions) && host_form(nest_trip_count(nest), launch) != NULL;
    return is_open ? nest : NULL;
}

/* Appends the launch of the first special schedule that applies, under its condition. Returns the
 * block for the plain schedule, or null if that is never needed. */
static IrStatement *schedule_specially(IrStatement *block, const IrLaunch *launch) {
    static const struct {
        SpecialSchedule *apply;
        IrStatementKind needs;
        size_t fewest;
    } schedules[] = {{gather_bins, IR_ATOMIC, 1},
                     {spread_searches, IR_LOOP, 2},
                     {stage_inner_loop, IR_LOOP, 2},
                     {stage_transposes, IR_LOOP, 2},
                     {keep_columns_on_chip, IR_LOOP, 3}};
    for (size_t index = 0; index < COUNT_OF(schedules); index++) {
        if (statements_of_kind(launch->body, schedules[index].needs).count <
            schedules[index].fewest) {
            continue;
        }
        Plan plan = open_plan(launch, IR_ON_GPU);
        IrLoop *nest = open_nest(&plan);
        if (nest == NULL) {
            break;
        }
        const IrExpression *condition = schedules[index].apply(&plan, nest, block);
        if (condition == NULL || ir_is_integer(condition, false)) {
            continue;
        }
        if (ir_is_integer(condition, true)) {
            append_launch(block, &plan, true, "");
            return NULL;
        }
        const IrStatement *choice = ir_append(block, ir_if(condition, block->position));
        append_launch(choice->branch.then_body, &plan, true, "Where the sizes suit: ");
        return choice->branch.else_body;
    }
    return block;
}

static void schedule_for_gpu(IrStatement *block, const IrLaunch *launch) {
    block = schedule_specially(block, launch);
    if (block != NULL) {
        schedule_plainly(block, launch);
    }
}

static void schedule_by_strides(IrStatement *block, const IrLaunch *general) {
    IrLaunch usual = *general;
    usual.body = ir_clone(general->body);
    const IrExpression *is_usual = general->is_fallback || general->has_one_gang
                                       ? ir_boolean(true)
                                       : assume_unit_strides(&usual);
    if (ir_is_integer(is_usual, true)) {
        schedule_for_gpu(block, general);
        return;
    }
    const IrStatement *choice = ir_append(block, ir_if(is_usual, block->position));
    schedule_for_gpu(choice->branch.then_body, &usual);
    const Plan plan = plan_launch(choice->branch.else_body, general, IR_ON_GPU, false);
    append_launch(choice->branch.else_body, &plan, false, "");
}

/* The CPU's version runs on a CPU device, and also just before the GPU's. */
static void schedule_compared(IrStatement *block, const IrLaunch *launch) {
    const IrExpression *on_gpu = build_query("on_gpu", ir_bool(), NO_ARGUMENTS);
    IrStatement *on_cpu =
        build_if(block, ir_binary(IR_OR, ask_to_compare(block, launch), ir_unary(IR_NOT, on_gpu)));
    const Plan plan = plan_launch(on_cpu, launch, IR_ON_CPU, false);
    append_launch(on_cpu, &plan, false, "");
    schedule_by_strides(build_if(block, on_gpu), launch);
}

/* A checked kernel reads just what its source does. */
static bool drop_cache(IrStatement *statement, void *context) {
    (void)context;
    if (statement->kind == IR_CACHE) {
        *statement = *ir_block(statement->position);
    }
    return true;
}

static void schedule_launch(const IrUnit *unit, IrStatement *statement) {
    IrLaunch *launch = statement->launch;
    launch->traffic = kernel_traffic(launch);
    if (unit->is_compared) {
        *statement = *ir_block(statement->position);
        schedule_compared(statement, launch);
        return;
    }
    const bool on_gpu = ir_construct_runs_on(unit, launch->construct, IR_ON_GPU);
    const bool on_cpu = ir_construct_runs_on(unit, launch->construct, IR_ON_CPU);
    const IrExpression *condition =
        on_gpu && on_cpu ? build_query("on_gpu", ir_bool(), NO_ARGUMENTS) : ir_boolean(on_gpu);
    *statement = *ir_if(condition, statement->position);
    if (on_gpu && unit->is_checked) {
        ir_visit_statements(launch->body, drop_cache, NULL);
        const Plan plan = plan_launch(statement->branch.then_body, launch, IR_ON_GPU, false);
        append_launch(statement->branch.then_body, &plan, true, "");
    } else if (on_gpu) {
        schedule_by_strides(statement->branch.then_body, launch);
    }
    if (on_cpu) {
        const Plan plan = plan_launch(statement->branch.else_body, launch, IR_ON_CPU, false);
        append_launch(statement->branch.else_body, &plan,
                      (unit->targets & IR_TARGET_MULTICORE) != 0, "");
    }
}

static void schedule_routine(const IrUnit *unit, IrFunction *function) {
    static const char *const level_names[] = {
        [0] = "seq", [IR_GANG] = "gang", [IR_WORKER] = "worker", [IR_VECTOR] = "vector"};
    if (!function->is_library) {
        remark(function->name, function->position, "Generating %sacc routine %s",
               function->has_directive ? "" : "implicit ", level_names[function->level]);
    }
    for (IrProcessor processor = IR_ON_GPU; processor < IR_PROCESSORS; processor++) {
        /* A construct anywhere may stay on the host, so there is always a version for CPUs. */
        if (processor == IR_ON_GPU && !ir_targets(unit, IR_ON_GPU)) {
            continue;
        }
        Plan plan = {.body = copy_to_schedule(function->body), .procedure = function->name};
        schedule(&plan, processor, routine_levels(function));
        function->versions[processor] = plan.body;
        if (function->level != 0 && ir_targets(unit, processor)) {
            report_schedule(&plan, processor, "");
        }
    }
}

static void report_host_loops(const IrConstruct *construct) {
    const IrStatementList loops = statements_of_kind(construct->body, IR_LOOP);
    FOR_EACH (loop, loops) {
        const IrLaunchList launches = ir_launches(*loop);
        if (launches.count > 0 && !launches.items[0]->launch->is_fallback) {
            remark(construct->procedure, (*loop)->position, "%s loop seq%s",
                   ir_notation()->sentinel,
                   ir_comment("on the host, launching the kernels inside"));
        }
    }
}

void schedule_loops(IrUnit *unit, const PassOptions *options) {
    (void)options;
    FOR_EACH (construct, unit->constructs) {
        report_host_loops(*construct);
        const IrLaunchList launches = ir_launches((*construct)->body);
        FOR_EACH (launch, launches) {
            schedule_launch(unit, *launch);
        }
    }
    FOR_EACH (function, unit->functions) {
        if ((*function)->body != NULL) {
            schedule_routine(unit, *function);
        }
    }
}
