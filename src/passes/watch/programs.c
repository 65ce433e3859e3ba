/* What the host's program of an instrumented construct does besides. */
#include "ir/dump.h"
#include "ir/walk.h"
#include "passes/watch/watch.h"

/* The values of GangwayFetch. */
typedef enum { FETCH_HOST, FETCH_DEVICE, FETCH_NOTHING } Fetch;

static void report_value(IrStatement *output, const char *name, const IrExpression *place,
                         Fetch fetch) {
    build_call(
        output, "check_value", ir_void(),
        IR_LIST(build_text(name), ir_address(place), ir_size(place->type->size), ir_size(fetch)));
}

static bool is_call_on(const IrStatement *call, const char *name, size_t argument,
                       const IrVariable *variable) {
    return call->call.intrinsic == ir_intrinsic(name) &&
           ir_mentions(call->call.arguments.items[argument], variable);
}

/* A scalar that the construct assigns may be fetched and never used, and a loop's bound is the
 * host's anyway. */
static bool is_only_read(IrStatementList calls, const IrVariable *variable) {
    bool is_read = false;
    FOR_EACH (call, calls) {
        if (is_call_on(*call, "poke", 0, variable))
            return false;
        is_read |= is_call_on(*call, "peek", 1, variable) &&
                   ir_is_integer((*call)->call.arguments.items[3], false);
    }
    return is_read;
}

void watch_host_values(IrConstruct *construct) {
    IrStatement *reports = ir_block(construct->position);
    const IrStatementList calls = statements_of_kind(construct->body, IR_CALL);
    const IrVariableList used = ir_free_variables(construct->body);
    FOR_EACH (input, construct->inputs) {
        IrVariable *variable = input->variable;
        const IrType *type = variable->type;
        if (input->handover == IR_HAND_VALUE || !ir_has_variable(used, variable) ||
            type->kind == IR_TYPE_POINTER || ir_type_is_aggregate(type))
            continue;
        if (variable->sharing == IR_SHARING_FIRSTPRIVATE)
            report_value(reports, variable->name, ir_use(variable), FETCH_HOST);
        else if (variable->sharing == IR_SHARING_COPY)
            report_value(reports, variable->name, ir_use(variable),
                         is_only_read(calls, variable) ? FETCH_DEVICE : FETCH_NOTHING);
    }
    FOR_EACH (value, construct->host_values) {
        if (!value->is_bound)
            report_value(reports, ir_expression_text(value->place), value->place, FETCH_DEVICE);
    }
    ir_insert(construct->body, 0, reports);
}

typedef struct {
    const IrVariable *old;
    bool is_used;
} OldValue;

static bool find_use(IrStatement *statement, void *context) {
    OldValue *value = context;
    const IrSlotList slots = ir_slots(statement);
    for (size_t index = 0; statement->kind != IR_ATOMIC && index < slots.count; index++)
        value->is_used |= ir_mentions(*slots.items[index], value->old);
    return true;
}

static bool sees_atomic_order(IrStatement *body) {
    const IrStatementList steps = statements_of_kind(body, IR_ATOMIC);
    FOR_EACH (step, steps) {
        const IrAtomic *atomic = &(*step)->atomic;
        OldValue value = {atomic->old, atomic->old == NULL && ir_is_place(atomic->value)};
        if (atomic->old != NULL)
            ir_visit_statements(body, find_use, &value);
        if (value.is_used)
            return true;
    }
    return false;
}

typedef LIST(const IrFunction *) FunctionList;

static bool calls_elsewhere(IrStatement *body, FunctionList *visited) {
    const IrStatementList calls = statements_of_kind(body, IR_CALL);
    FOR_EACH (call, calls) {
        const IrFunction *callee = (*call)->call.function;
        bool is_new = callee != NULL;
        FOR_EACH (function, *visited)
            is_new = is_new && *function != callee;
        if (!is_new)
            continue;
        LIST_APPEND(visited, callee);
        if (callee->body == NULL || callee->is_weak || calls_elsewhere(callee->body, visited))
            return true;
    }
    return false;
}

const IrExpression *ask_to_compare(IrStatement *block, const IrLaunch *launch) {
    const IrExpression *obstacle =
        sees_atomic_order(launch->body)
            ? build_text("its results depend on the order of its atomic steps")
            : ir_size(0);
    return build_call(
        block, "compare_next", ir_bool(),
        IR_LIST(obstacle, ir_boolean(calls_elsewhere(launch->body, &(FunctionList){0}))));
}
