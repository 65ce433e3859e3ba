/* The gangs and iterations of an instrumented kernel. */
#include "analysis/clauses.h"
#include "analysis/effects.h"
#include "ir/dump.h"
#include "ir/walk.h"
#include "passes/schedule/schedule.h"
#include "passes/watch/watch.h"

#include <glib.h>
#include <string.h>

enum {
    NAMED_INDICES = 3,
    SEVERAL_GANGS = 7, /* few loops divide evenly by it, so their stretches seldom line up */
};

/* The iterations of a sole nest are told apart without gangs. */
const IrExpression *checked_gangs(const IrLaunch *launch) {
    const IrStatement *sole = ir_sole_loop(launch->body);
    const bool is_one_nest = sole != NULL && (sole->loop->levels & IR_GANG) != 0;
    const bool has_gangs = (scheduled_levels(launch->body) & IR_GANG) != 0;
    return ir_size(has_gangs && !is_one_nest && !launch->has_one_gang ? SEVERAL_GANGS : 1);
}

static bool has_one_gang(const IrLaunch *launch) {
    const IrExpression *gangs = launch->gangs[0] != NULL ? launch->gangs[0] : checked_gangs(launch);
    return ir_is_integer(gangs, 1) && launch->gangs[1] == NULL;
}

Watch *begin_watch(const IrUnit *unit, IrProcessor processor, IrLaunch *launch) {
    if (!(processor == IR_ON_GPU ? unit->is_checked : unit->is_compared))
        return NULL;
    Watch *watch = NEW(Watch);
    *watch =
        (Watch){.compares = processor == IR_ON_CPU, .is_strict = unit->is_strict, .launch = launch};
    if (launch == NULL || watch->compares)
        return watch;
    launch->lanes = launch->workers = ir_size(1);
    launch->most_threads = 1;
    launch->splits = launch->is_tiled = false;
    watch->has_one_gang = has_one_gang(launch);
    FOR_EACH (reduction, launch->reductions)
        LIST_APPEND(&watch->reduced, reduction->item.text);
    return watch;
}

static const IrExpression *file_of(Position position) {
    return build_text(position.file == NULL ? "" : position.file);
}

static bool is_reduced_outside(const Watch *watch, const char *text) {
    FOR_EACH (outer, watch->reduced) {
        if (*outer != NULL && text != NULL && strcmp(*outer, text) == 0)
            return true;
    }
    return false;
}

/* A loop that the compiler judged has no clause to lack. */
static void announce_inferences(Watch *watch, IrStatement *output, const IrStatement *statement) {
    const IrLoop *loop = statement->loop;
    const IrConstruct *construct = watch->launch == NULL ? NULL : watch->launch->construct;
    FOR_EACH (reduction, loop->clauses.reductions) {
        const char *text = reduction->item.text;
        if (reduction->is_implicit && !loop->index->is_counter && text != NULL &&
            is_asserted(construct, loop->clauses.mode) && !is_reduced_outside(watch, text)) {
            const char *clause =
                arena_format("reduction(%s:%s)", ir_reduction_text(reduction->operation), text);
            build_call(output, "check_inference", ir_void(),
                       IR_LIST(file_of(statement->position), ir_size(statement->position.line),
                               build_text(clause), ir_boolean(watch->is_strict)));
        }
        LIST_APPEND(&watch->reduced, text);
    }
}

/* A whole variable is given as itself, since its address would put it in memory. */
static IrExpressionList reduced_bytes(const IrPrivate *item) {
    IrVariable *variable = item->variable;
    const IrType *type = variable->type;
    if (item->length == NULL && type->kind != IR_TYPE_ARRAY)
        return IR_LIST(ir_use(variable));
    const IrExpression *base =
        type->kind == IR_TYPE_POINTER ? ir_use(variable) : ir_address(ir_use(variable));
    const IrExpression *count = item->length != NULL              ? item->length
                                : type->count == IR_UNKNOWN_COUNT ? variable->element_count
                                                                  : ir_size(type->count);
    return IR_LIST(ir_address(ir_index(base, item->lower == NULL ? ir_size(0) : item->lower)),
                   size_product(count, ir_size(base->type->element->size)));
}

static void announce_iterations(IrStatement *output, const IrStatement *statement) {
    IrLoop *nest = statement->loop;
    const LoopList loops = nest_loops(nest);
    IrExpressionList header =
        IR_LIST(file_of(statement->position), ir_size(statement->position.line),
                ir_boolean(nest->levels == IR_GANG));
    IrExpressionList indices = {0};
    for (size_t place = loops.count - MIN(loops.count, (size_t)NAMED_INDICES);
         indices.count < NAMED_INDICES; place++) {
        IrVariable *index = place < loops.count ? loops.items[place]->index : NULL;
        const bool is_named = index != NULL && !index->is_counter;
        LIST_APPEND(&header, is_named ? build_text(index->name) : ir_size(0));
        LIST_APPEND(&indices, is_named ? ir_convert(ir_int64(), ir_use(index)) : ir_size(0));
    }
    build_call(output, "check_loop", ir_void(), header);
    IrStatement *start = ir_block(statement->position);
    build_call(start, "check_iteration", ir_void(), indices);
    FOR_EACH (reduction, nest->clauses.reductions)
        build_call(start, "check_reduction", ir_void(), reduced_bytes(&reduction->item));
    ir_insert(nest_body(nest), 0, start);
}

static void note_contended(Watch *watch, IrLoop *nest) {
    IrStatement *body = nest_body(nest);
    const IrVariableList assigned = ir_assigned_variables(body);
    FOR_EACH (variable, assigned) {
        if (!declares(body, *variable) && !ir_has_variable(nest->last_values, *variable) &&
            find_reduction_item(nest->clauses.reductions, *variable) == NULL)
            ir_add_variable(&watch->contended, *variable);
    }
}

void lower_watched_loop(Lowering *lowering, IrStatement *output, IrStatement *statement) {
    Watch *watch = lowering->watch;
    IrLoop *loop = statement->loop;
    /* An inner loop with no directive was proven independent, and is not worth the cost. */
    const bool was_in_loop = watch->is_in_loop;
    const bool is_announced = !watch->compares && !loop->is_generated &&
                              !(was_in_loop && loop->clauses.mode == IR_LOOP_UNMARKED);
    watch->is_in_loop |= is_announced;
    const size_t reduced_outside = watch->reduced.count;
    if (loop->levels == 0) {
        loop->clauses.collapse = 1;
        store_last_values(loop);
    }
    if (is_announced) {
        note_contended(watch, loop);
        announce_inferences(watch, output, statement);
        announce_iterations(output, statement);
    }
    loop->levels &= IR_GANG;
    lower_cpu_loop(lowering, output, statement);
    if (is_announced)
        build_call(output, "check_loop_end", ir_void(), NO_ARGUMENTS);
    watch->reduced.count = reduced_outside;
    watch->is_in_loop = was_in_loop;
}
