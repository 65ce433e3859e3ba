/* Gives a construct its conditions, queues and sizes, and a loop its levels and shape. */
#include "front/directive/meaning.h"

#include "gangway/interface.h"

#include <glib.h>
#include <openacc.h>
#include <string.h>

enum { COLLAPSE_LIMIT = 32 };

static const IrExpression *integer_argument(const ClauseReader *reader, const Clause *clause,
                                            size_t index) {
    return reader->integer(reader->context, &clause->arguments.items[index].phrase, clause);
}

static const IrExpression *condition_of(const ClauseReader *reader, ClauseKind kind) {
    const Clause *clause = find_clause(reader->directive, kind);
    if (clause == NULL || clause->arguments.count == 0)
        return clause == NULL ? NULL : ir_size(1);
    return reader->condition(reader->context, &clause->arguments.items[0].phrase, clause);
}

static const IrExpression *queue_of(const ClauseReader *reader, const Clause *clause) {
    if (clause == NULL || clause->arguments.count == 0)
        return ir_size(clause == NULL ? GANGWAY_ASYNC_SYNC : GANGWAY_ASYNC_NOVAL);
    return integer_argument(reader, clause, 0);
}

static const IrExpression *by_device(const ClauseReader *reader, const IrExpression *on_gpu,
                                     const IrExpression *on_cpu) {
    if (ir_equal(on_gpu, on_cpu))
        return on_gpu;
    return ir_select(ir_convert(ir_bool(), reader->is_on_gpu(reader->context)), on_gpu, on_cpu);
}

/* Waiting for more than a device's own clauses ask changes no result. */
static void read_queues(const ClauseReader *reader, IrConstruct *construct) {
    const Directive *directive = reader->directive;
    const DeviceName leader = leading_device(reader->targets);
    const DeviceName cpu = cpu_device(reader->targets);
    const Clause *on_leader = clause_for_device(directive, CLAUSE_ASYNC, leader);
    const Clause *on_cpu = clause_for_device(directive, CLAUSE_ASYNC, cpu);
    if (on_leader != NULL || on_cpu != NULL) {
        const IrExpression *queue = queue_of(reader, on_leader);
        construct->async =
            on_cpu == on_leader ? queue : by_device(reader, queue, queue_of(reader, on_cpu));
    }
    bool waits_for_all = false;
    FOR_EACH (clause, directive->clauses) {
        if (clause->kind != CLAUSE_WAIT ||
            !(clause_applies(directive, clause, leader) || clause_applies(directive, clause, cpu)))
            continue;
        const size_t earlier = construct->wait_queues.count;
        FOR_EACH (argument, clause->arguments) {
            const IrExpression *value = reader->integer(reader->context, &argument->phrase, clause);
            if (argument->label == LABEL_DEVNUM)
                construct->device_number = value;
            else
                LIST_APPEND(&construct->wait_queues, value);
        }
        construct->waits = true;
        waits_for_all |= construct->wait_queues.count == earlier;
    }
    if (waits_for_all)
        construct->wait_queues.count = 0;
}

static const IrExpression *size_clause(const ClauseReader *reader, ClauseKind kind, size_t index) {
    const Clause *on_leader =
        clause_for_device(reader->directive, kind, leading_device(reader->targets));
    const Clause *on_cpu = clause_for_device(reader->directive, kind, cpu_device(reader->targets));
    if (on_leader == NULL || index >= on_leader->arguments.count)
        return NULL;
    const IrExpression *size = integer_argument(reader, on_leader, index);
    return on_cpu == NULL || on_cpu == on_leader || index >= on_cpu->arguments.count
               ? size
               : by_device(reader, size, integer_argument(reader, on_cpu, index));
}

static void read_control(const ClauseReader *reader, IrConstruct *construct) {
    static const struct {
        DeviceName name;
        acc_device_t type;
    } types[] = {{DEVICE_NVIDIA, acc_device_nvidia},
                 {DEVICE_MULTICORE, acc_device_multicore},
                 {DEVICE_HOST, acc_device_host},
                 {DEVICE_DEFAULT | DEVICE_ANY, acc_device_default},
                 {DEVICE_FOREIGN, acc_device_radeon}};
    FOR_EACH (clause, reader->directive->clauses) {
        if (clause->kind == CLAUSE_DEVICE_NUM)
            construct->device_number = queue_of(reader, clause);
        else if (clause->kind == CLAUSE_DEFAULT_ASYNC)
            construct->async = queue_of(reader, clause);
        for (size_t index = 0; index < COUNT_OF(types); index++)
            if (clause->kind == CLAUSE_DEVICE_TYPE && (clause->devices & types[index].name))
                LIST_APPEND(&construct->device_types, ir_size(types[index].type));
    }
}

static void read_sizes(const ClauseReader *reader, IrConstruct *construct) {
    for (size_t index = 0; index < IR_GANG_DIMENSIONS; index++) {
        const IrExpression *gangs = size_clause(reader, CLAUSE_NUM_GANGS, index);
        if (gangs != NULL)
            LIST_APPEND(&construct->gangs, gangs);
    }
    construct->workers = size_clause(reader, CLAUSE_NUM_WORKERS, 0);
    construct->vector_length = size_clause(reader, CLAUSE_VECTOR_LENGTH, 0);
}

void read_construct_clauses(const ClauseReader *reader, IrConstruct *construct) {
    const Directive *directive = reader->directive;
    const Clause *sharing = find_clause(directive, CLAUSE_DEFAULT);
    if (sharing != NULL || construct->enclosing != NULL)
        construct->default_sharing =
            sharing != NULL ? sharing->default_sharing : construct->enclosing->default_sharing;
    construct->finalizes = find_clause(directive, CLAUSE_FINALIZE) != NULL;
    construct->if_present = find_clause(directive, CLAUSE_IF_PRESENT) != NULL;
    construct->condition = condition_of(reader, CLAUSE_IF);
    construct->self = condition_of(reader, CLAUSE_SELF);
    /* In OpenMP a scalar is firstprivate even if a data construct round the region maps it. */
    if (find_clause(reader->directive, CLAUSE_OPENMP) != NULL)
        construct->enclosing = NULL;
    if (construct->kind == IR_INIT || construct->kind == IR_SHUTDOWN || construct->kind == IR_SET)
        read_control(reader, construct);
    else
        read_queues(reader, construct);
    if (ir_is_compute(construct))
        read_sizes(reader, construct);
}

/* ---- Loops ---- */

static const IrExpression *loop_size(const ClauseReader *reader, const Phrase *phrase,
                                     const Clause *clause) {
    if (phrase == NULL || phrase->text == NULL || strcmp(phrase->text, "*") == 0)
        return NULL;
    return reader->integer(reader->context, phrase, clause);
}

static uint32_t constant_argument(const ClauseReader *reader, const Phrase *phrase,
                                  const Clause *clause, int greatest) {
    const IrExpression *value = loop_size(reader, phrase, clause);
    if (value != NULL && value->kind == IR_INTEGER && value->integer >= 1 &&
        value->integer <= greatest)
        return (uint32_t)value->integer;
    reader->refuse(reader->context, phrase->position,
                   arena_format("'%s' in '%s' must be a constant from 1 to %d", phrase->text,
                                clause->name, greatest));
    return 1;
}

static const IrExpression *level_size(const ClauseReader *reader, ClauseKind kind, Keywords label) {
    const Clause *clause =
        clause_for_device(reader->directive, kind, leading_device(reader->targets));
    const Phrase *size = find_argument(clause, label);
    return loop_size(reader, size != NULL ? size : find_argument(clause, 0), clause);
}

IrLoopClauses read_loop_clauses(const ClauseReader *reader) {
    const Directive *directive = reader->directive;
    const DeviceName device = leading_device(reader->targets);
    const Clause *gang = clause_for_device(directive, CLAUSE_GANG, device);
    const Clause *collapse = clause_for_device(directive, CLAUSE_COLLAPSE, device);
    const Clause *tile = clause_for_device(directive, CLAUSE_TILE, device);
    IrLoopClauses clauses = {.mode = loop_mode(directive, reader->targets),
                             .position = directive->position,
                             .levels = directive_levels(directive, device),
                             .collapse = 1};
    clauses.gangs = level_size(reader, CLAUSE_GANG, LABEL_NUM);
    clauses.workers = level_size(reader, CLAUSE_WORKER, LABEL_NUM);
    clauses.vector_length = level_size(reader, CLAUSE_VECTOR, LABEL_LENGTH);
    clauses.is_static = find_argument(gang, LABEL_STATIC) != NULL;
    if (find_argument(gang, LABEL_DIM) != NULL)
        clauses.gang_dimension = (uint8_t)constant_argument(reader, find_argument(gang, LABEL_DIM),
                                                            gang, IR_GANG_DIMENSIONS);
    if (collapse != NULL) {
        clauses.collapse = constant_argument(reader, &collapse->arguments.items[0].phrase, collapse,
                                             COLLAPSE_LIMIT);
        clauses.forces_collapse = (collapse->modifiers & MODIFIER_FORCE) != 0;
    }
    for (size_t index = 0; tile != NULL && index < tile->arguments.count; index++)
        LIST_APPEND(&clauses.tile, loop_size(reader, &tile->arguments.items[index].phrase, tile));
    clauses.collapse = MAX(clauses.collapse, (uint32_t)clauses.tile.count);
    return clauses;
}

/* ---- Data ---- */

IrDataItem clause_item(const Clause *clause) {
    const Keywords modifiers = clause->modifiers;
    const IrDataAction action = clause->action;
    const bool is_always = (modifiers & MODIFIER_ALWAYS) != 0;
    return (IrDataItem){
        .action = action,
        .zeroes = (modifiers & MODIFIER_ZERO) != 0,
        .always_in = (modifiers & MODIFIER_ALWAYS_IN) || (is_always && action != IR_DATA_COPYOUT),
        .always_out = (modifiers & MODIFIER_ALWAYS_OUT) || (is_always && action != IR_DATA_COPYIN),
        .captures = (modifiers & MODIFIER_CAPTURE) != 0,
        .position = clause->position,
        .element_size = ir_size(0)};
}
