/* Makes the construct for a directive in host code: its conditions, queues and sizes, its data
 * items, and its body if it runs on a device. */
#include "front/c/lower.h"
#include "gangway/interface.h"

#include <openacc.h>
#include <string.h>

static const char *first_text(const Clause *clause) {
    return clause->arguments.items[0].phrase.text;
}

static const IrExpression *host_condition(Lowering *lowering, const Marker *marker,
                                          const Clause *clause) {
    if (clause == NULL || clause->arguments.count == 0)
        return clause == NULL ? NULL : ir_size(1);
    const CXType type = type_of(operand_for(marker, &clause->arguments.items[0].phrase));
    if (type.kind == CXType_Void ||
        (type.kind == CXType_Record && !lowering->front->options.is_cplusplus))
        refuse_at(lowering, clause->position, "'%s' in '%s' is not a condition", first_text(clause),
                  clause->name);
    const char *text = arena_format("(%s) ? 1 : 0", first_text(clause));
    if (clause->kind == CLAUSE_IF)
        marker->site->condition = text;
    return host_value(lowering, text, ir_int64(), false);
}

static const IrExpression *queue_of(Lowering *lowering, const Marker *marker,
                                    const Clause *clause) {
    if (clause == NULL || clause->arguments.count == 0)
        return ir_size(clause == NULL ? GANGWAY_ASYNC_SYNC : GANGWAY_ASYNC_NOVAL);
    return host_integer(lowering, marker, &clause->arguments.items[0].phrase, clause);
}

static const IrExpression *by_device(Lowering *lowering, const IrExpression *on_gpu,
                                     const IrExpression *on_cpu) {
    if (ir_equal(on_gpu, on_cpu))
        return on_gpu;
    const IrExpression *is_gpu = host_value(lowering, "gangway_on_gpu()", ir_int64(), false);
    return ir_select(convert(ir_bool(), is_gpu), on_gpu, on_cpu);
}

/* Waiting for more than a device's own clauses ask changes no result. */
static void lower_queues(Lowering *lowering, const Marker *marker) {
    const Directive *directive = marker->site->directive;
    IrConstruct *construct = lowering->construct;
    const DeviceName leader = leading_device(lowering->front->unit->targets);
    const DeviceName cpu = cpu_device(lowering->front->unit->targets);
    const Clause *on_leader = clause_for_device(directive, CLAUSE_ASYNC, leader);
    const Clause *on_cpu = clause_for_device(directive, CLAUSE_ASYNC, cpu);
    if (on_leader != NULL || on_cpu != NULL)
        construct->async = by_device(lowering, queue_of(lowering, marker, on_leader),
                                     queue_of(lowering, marker, on_cpu));
    bool waits_for_all = false;
    FOR_EACH (clause, directive->clauses) {
        if (clause->kind != CLAUSE_WAIT ||
            !(clause_applies(directive, clause, leader) || clause_applies(directive, clause, cpu)))
            continue;
        const size_t earlier = construct->wait_queues.count;
        FOR_EACH (argument, clause->arguments) {
            const IrExpression *value = host_integer(lowering, marker, &argument->phrase, clause);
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

static const IrExpression *size_clause(Lowering *lowering, const Marker *marker, ClauseKind kind,
                                       size_t index) {
    const IrTargets targets = lowering->front->unit->targets;
    const DeviceName devices[] = {leading_device(targets), cpu_device(targets)};
    const IrExpression *sizes[COUNT_OF(devices)] = {NULL};
    for (size_t side = 0; side < COUNT_OF(devices); side++) {
        const Clause *clause = clause_for_device(marker->site->directive, kind, devices[side]);
        if (clause != NULL && index < clause->arguments.count)
            sizes[side] =
                host_integer(lowering, marker, &clause->arguments.items[index].phrase, clause);
    }
    return sizes[0] == NULL || sizes[1] == NULL ? sizes[0]
                                                : by_device(lowering, sizes[0], sizes[1]);
}

static void lower_control(Lowering *lowering, const Marker *marker) {
    static const struct {
        DeviceName name;
        acc_device_t type;
    } types[] = {{DEVICE_NVIDIA, acc_device_nvidia},
                 {DEVICE_MULTICORE, acc_device_multicore},
                 {DEVICE_HOST, acc_device_host},
                 {DEVICE_DEFAULT | DEVICE_ANY, acc_device_default},
                 {DEVICE_FOREIGN, acc_device_radeon}};
    IrConstruct *construct = lowering->construct;
    FOR_EACH (clause, marker->site->directive->clauses) {
        if (clause->kind == CLAUSE_DEVICE_NUM)
            construct->device_number = queue_of(lowering, marker, clause);
        else if (clause->kind == CLAUSE_DEFAULT_ASYNC)
            construct->async = queue_of(lowering, marker, clause);
        for (size_t index = 0; index < COUNT_OF(types); index++)
            if (clause->kind == CLAUSE_DEVICE_TYPE && (clause->devices & types[index].name))
                LIST_APPEND(&construct->device_types, ir_size(types[index].type));
    }
}

/* The token that declares a local with no initializer, if nothing names the variable between there
 * and the construct; else 0. */
static size_t unset_declaration(const CFront *front, CXCursor variable, CXCursor statement) {
    if (kind_of(variable) != CXCursor_VarDecl || clang_Cursor_hasVarDeclGlobalStorage(variable))
        return 0;
    const CXType type = type_of(variable);
    const size_t name = name_token(front, variable);
    if (name == 0 || type.kind < CXType_Bool || type.kind > CXType_LongDouble ||
        !token_is_any(&front->source, name + 1, "; ,"))
        return 0;
    const size_t end = first_token(front, statement);
    for (size_t token = name + 1; token < end; token++)
        if (token_is(&front->source, token, name_of(variable)))
            return 0;
    return end > name ? name : 0;
}

static void start_at_zero(CFront *front, size_t name, const Phrase *reduced) {
    const size_t offset = token_end(&front->source, name);
    FOR_EACH (edit, front->edits)
        if (edit->offset == offset)
            return;
    LIST_APPEND(&front->edits, (Edit){.offset = offset, .text = " = 0"});
    report_warning(reduced->position,
                   "'%s' has no value before the reduction, whose result includes it; 0 is used",
                   reduced->text);
}

/* Programs forget that a reduction starts from the variable's own value. A serial build hides
 * that, since the host compiler takes zero; a variable that the runtime reads has stale bytes. */
static void start_unset_reductions(Lowering *lowering, const Marker *marker) {
    FOR_EACH (clause, marker->site->directive->clauses) {
        if (clause->kind != CLAUSE_REDUCTION)
            continue;
        FOR_EACH (argument, clause->arguments) {
            const CXCursor variable = named_declaration(operand_for(marker, &argument->phrase));
            const size_t name = unset_declaration(lowering->front, variable, marker->statement);
            if (name != 0)
                start_at_zero(lowering->front, name, &argument->phrase);
        }
    }
}

static void lower_compute(Lowering *lowering, const Marker *marker) {
    IrConstruct *construct = lowering->construct;
    for (size_t index = 0; index < IR_GANG_DIMENSIONS; index++) {
        const IrExpression *gangs = size_clause(lowering, marker, CLAUSE_NUM_GANGS, index);
        if (gangs != NULL)
            LIST_APPEND(&construct->gangs, gangs);
    }
    construct->workers = size_clause(lowering, marker, CLAUSE_NUM_WORKERS, 0);
    construct->vector_length = size_clause(lowering, marker, CLAUSE_VECTOR_LENGTH, 0);
    start_unset_reductions(lowering, marker);
    construct->firstprivates = lower_privates(lowering, marker, CLAUSE_FIRSTPRIVATE);
    if (construct->is_combined) {
        lower_marked_loop(lowering, marker);
        return;
    }
    construct->privates = lower_privates(lowering, marker, CLAUSE_PRIVATE);
    construct->reductions = lower_reductions(lowering, marker);
    lower_into(lowering, construct->body, marker->statement);
}

/* Whether a declare directive names data that outlives its function. */
static bool declares_static_data(const Lowering *lowering, const Marker *marker) {
    bool is_static = true;
    FOR_EACH (clause, marker->site->directive->clauses) {
        const bool needs_scope = clause->action == IR_DATA_COPY ||
                                 clause->action == IR_DATA_COPYOUT ||
                                 clause->action == IR_DATA_PRESENT;
        if (needs_scope && marker->site->is_at_file_scope)
            report_error(clause->position, "'%s' in 'declare' must be inside a function",
                         clause->name);
        FOR_EACH (argument, clause->arguments) {
            const Designator designator =
                read_designator(&lowering->front->source, marker->site, clause, &argument->phrase);
            const CXCursor variable = named_declaration(operand_for(marker, &designator.base));
            is_static &= !needs_scope && clang_Cursor_hasVarDeclGlobalStorage(variable) == 1 &&
                         (designator.bounds.count == 0 || !is_pointer_variable(variable));
        }
    }
    return is_static || marker->site->is_at_file_scope;
}

static void fill_construct(Lowering *lowering, const void *argument) {
    const Marker marker = read_marker(lowering, *(const CXCursor *)argument);
    const Directive *directive = marker.site->directive;
    IrConstruct *construct = lowering->construct;
    if (construct->kind == IR_DECLARE && !declares_static_data(lowering, &marker))
        construct->kind = IR_DATA;
    if (ir_is_compute(construct)) {
        require_readable(lowering, marker.cursor);
        construct->body = lowering->block;
    }
    const Clause *sharing = find_clause(directive, CLAUSE_DEFAULT);
    if (sharing != NULL || construct->enclosing != NULL)
        construct->default_sharing =
            sharing != NULL ? sharing->default_sharing : construct->enclosing->default_sharing;
    construct->finalizes = find_clause(directive, CLAUSE_FINALIZE) != NULL;
    construct->if_present = find_clause(directive, CLAUSE_IF_PRESENT) != NULL;
    construct->condition = host_condition(lowering, &marker, find_clause(directive, CLAUSE_IF));
    construct->self = host_condition(lowering, &marker, find_clause(directive, CLAUSE_SELF));
    if (construct->kind == IR_INIT || construct->kind == IR_SHUTDOWN || construct->kind == IR_SET)
        lower_control(lowering, &marker);
    else
        lower_queues(lowering, &marker);
    lower_data_items(lowering, &marker);
    if (ir_is_compute(construct))
        lower_compute(lowering, &marker);
}

static void find_dead_inputs(const Lowering *lowering, CXCursor function) {
    const IrVariableList assigned = ir_assigned_variables(lowering->construct->body);
    FOR_EACH (capture, lowering->captures)
        FOR_EACH (input, lowering->construct->inputs)
            if (input->variable == capture->variable && ir_has_variable(assigned, input->variable))
                input->is_dead_after = is_dead_after(lowering->front, function, lowering->extent,
                                                     capture->declaration);
}

IrConstruct *lower_construct(CFront *front, CXCursor statement, CXCursor function,
                             IrConstruct *enclosing) {
    Lowering *lowering = new_lowering(front, statement);
    lowering->site = site_of(front, statement);
    lowering->self_class = enclosing_class(function);
    const Directive *directive = lowering->site->directive;
    IrConstruct *construct = ir_new_construct(
        front->unit, directive->form->construct,
        lowering->site->is_at_file_scope ? "(file scope)" : name_of(function), directive->position);
    construct->is_combined = directive->form->association == APPLIES_TO_LOOP;
    construct->enclosing = enclosing;
    lowering->construct = construct;
    attempt(lowering, fill_construct, &statement);
    if (lowering->has_failed) {
        front->unit->constructs.count--;
        return NULL;
    }
    if (construct->body != NULL)
        find_dead_inputs(lowering, function);
    return construct;
}
