/* Instruments the statements of a lowered kernel or routine. */
#include "ir/walk.h"
#include "passes/watch/watch.h"

#include <string.h>

/* The values of GangwayLife. */
enum { LIFE_SCALAR, LIFE_ARRAY, LIFE_HEAP };

typedef struct {
    Lowering *lowering;
    Watch *watch;
    IrVariableList started; /* the unshared scalars whose first assignment has been seen */
} Instrumenter;

/* What an intrinsic does through its pointers. Arguments are counted from 1; with no `size`, the
 * access is to one element. */
static const struct {
    const char *name;
    uint8_t loaded[2], stored[2], size;
} pointer_uses[] = {
    {"memcpy", {2}, {1}, 3},    {"memmove", {2}, {1}, 3},     {"memset", {0}, {1}, 3},
    {"memcmp", {1, 2}, {0}, 3}, {"strlen", {1}, {0}, 0},      {"strcmp", {1, 2}, {0}, 0},
    {"modf", {0}, {2}, 0},      {"frexp", {0}, {2}, 0},       {"remquo", {0}, {3}, 0},
    {"sincos", {0}, {2, 3}, 0}, {"output_text", {2}, {0}, 3},
};

static bool calls(const IrStatement *statement, const char *name) {
    return statement->call.intrinsic != NULL && strcmp(statement->call.intrinsic->name, name) == 0;
}

static void announce_birth(IrStatement *output, const IrExpression *address,
                           const IrExpression *bytes, int64_t life) {
    build_call(output, "check_birth", ir_void(), IR_LIST(address, bytes, ir_size(life)));
}

static int64_t life_of(const IrVariable *variable) {
    return variable->type->kind == IR_TYPE_ARRAY ? LIFE_ARRAY : LIFE_SCALAR;
}

void announce_private(IrStatement *output, const IrVariable *variable, const IrExpression *address,
                      const IrExpression *count) {
    announce_birth(output, address, size_product(count, ir_size(address->type->element->size)),
                   life_of(variable));
}

static void instrument_statement(Instrumenter *instrumenter, IrStatement *statement);

static void instrument_block(Instrumenter *instrumenter, IrStatement *block) {
    Watch *watch = instrumenter->watch;
    IrStatement *births = ir_block(block->position);
    FOR_EACH (item, block->block.locals) {
        IrVariable *local = *item;
        if (!watch->compares && local->type->kind == IR_TYPE_ARRAY && !local->is_temporary)
            ir_add_variable(&watch->in_memory, local);
        if (ir_has_variable(watch->in_memory, local))
            announce_birth(births, ir_address(ir_use(local)), ir_size(local->type->size),
                           life_of(local));
    }
    FOR_EACH (child, block->block.statements)
        instrument_statement(instrumenter, *child);
    if (births->block.statements.count > 0)
        ir_insert(block, 0, births);
}

/* The first assignment gives the copy the value from outside, which may never be used. */
static void assign_unshared(Instrumenter *instrumenter, IrStatement *statement) {
    const Watch *watch = instrumenter->watch;
    IrVariable *variable = statement->assign.place->variable;
    const bool starts = !ir_has_variable(instrumenter->started, variable);
    ir_add_variable(&instrumenter->started, variable);
    if (!starts)
        statement->assign.value = watch_value(watch, statement->assign.value);
    ir_wrap(statement);
    if (is_watched(watch, ir_use(variable)))
        return;
    build_call(statement, "check_scalar", ir_void(),
               unshared_access(watch, variable, starts ? 0 : ACCESS_STORES, ir_size(0)));
}

static void instrument_assignment(Instrumenter *instrumenter, IrStatement *statement) {
    Watch *watch = instrumenter->watch;
    const IrExpression *place = statement->assign.place;
    if (place->kind == IR_VARIABLE && place->variable->is_unshared && !watch->compares) {
        assign_unshared(instrumenter, statement);
        return;
    }
    watch->updated = place;
    const IrExpression *value = statement->assign.value;
    value =
        statement->assign.is_speculative && !watch->compares ? value : watch_value(watch, value);
    watch->updated = NULL;
    if (!is_watched(watch, place)) {
        *statement = *ir_assign(watch_place(watch, place, 0, NULL), value, statement->position);
        return;
    }
    const uint32_t flags =
        ACCESS_STORES | (statement->assign.is_echo && !watch->compares ? ACCESS_ATOMIC : 0);
    *statement = *ir_block(statement->position);
    const IrExpression *stored = ir_save(statement, "stored", value);
    build_assign(statement, watch_place(watch, place, flags, ir_address(stored)), stored);
}

static void instrument_atomic(const Instrumenter *instrumenter, IrStatement *statement) {
    const Watch *watch = instrumenter->watch;
    IrStatement step = *statement;
    IrAtomic *atomic = &step.atomic;
    const uint32_t flags = ACCESS_ATOMIC | (atomic->old != NULL ? ACCESS_LOADS : 0) |
                           (atomic->value != NULL ? ACCESS_STORES : 0);
    atomic->place = watch_place(watch, atomic->place, flags, NULL);
    atomic->value = watch_value(watch, atomic->value);
    *statement = *ir_block(statement->position);
    lower_atomic_step(instrumenter->lowering, statement, &step);
}

static void instrument_arguments(const Watch *watch, IrStatement *statement) {
    const IrExpressionList given = statement->call.arguments;
    IrExpressionList arguments = {0};
    FOR_EACH (argument, given)
        LIST_APPEND(&arguments, watch_value(watch, *argument));
    for (size_t row = 0; row < COUNT_OF(pointer_uses); row++) {
        if (!calls(statement, pointer_uses[row].name))
            continue;
        const uint8_t size = pointer_uses[row].size;
        const IrExpression *bytes = size == 0 ? NULL : LIST_AT(arguments, size - 1U);
        for (size_t index = 0; index < given.count; index++) {
            const bool stores = memchr(pointer_uses[row].stored, (int)index + 1, 2) != NULL;
            if (stores || memchr(pointer_uses[row].loaded, (int)index + 1, 2) != NULL)
                arguments.items[index] = watch_bytes(watch, given.items[index], bytes,
                                                     stores ? ACCESS_STORES : ACCESS_LOADS);
        }
    }
    statement->call.arguments = arguments;
}

/* A scalar that is not watched needs no exemption. */
static void instrument_reduction(const Watch *watch, IrStatement *statement) {
    const IrExpression *place = statement->call.arguments.items[0];
    if (statement->call.arguments.count > 1)
        return;
    if (is_watched(watch, place))
        statement->call.arguments = IR_LIST(ir_address(place), ir_size(place->type->size));
    else
        *statement = *ir_block(statement->position);
}

/* The GPU's run does all that the world can see. */
static void keep_from_world(IrStatement *statement) {
    const char *name = statement->call.intrinsic->name;
    const bool allocates = calls(statement, "malloc") || calls(statement, "free");
    const bool prints = calls(statement, "printf") || calls(statement, "puts") ||
                        calls(statement, "putchar") || strncmp(name, "output_", 7) == 0;
    if (!allocates && !prints)
        return;
    IrStatement *call = arena_copy(statement, sizeof *statement);
    *statement = *ir_if(build_query("is_comparing", ir_bool(), NO_ARGUMENTS), statement->position);
    ir_append(statement->branch.else_body, call);
    if (allocates || calls(call, "output_stop"))
        build_call(statement->branch.then_body, "compare_give_up", ir_void(),
                   IR_LIST(build_text(allocates ? "it uses the device's heap" : "it stops"),
                           ir_boolean(allocates)));
}

static void instrument_call(Instrumenter *instrumenter, IrStatement *statement) {
    const Watch *watch = instrumenter->watch;
    const IrExpression *result = statement->call.result;
    if (calls(statement, "check_reduction")) {
        instrument_reduction(watch, statement);
        return;
    }
    instrument_arguments(watch, statement);
    IrStatement *call = ir_wrap(statement);
    if (result != NULL) {
        call->call.result = ir_use(ir_temporary(statement, "result", result->type));
        if (!watch->compares && calls(call, "malloc"))
            announce_birth(statement, call->call.result, call->call.arguments.items[0], LIFE_HEAP);
        instrument_assignment(
            instrumenter,
            ir_append(statement, ir_assign(result, call->call.result, statement->position)));
    }
    if (!watch->compares && calls(call, "arrives_last"))
        build_call(statement, "check_arrival", ir_void(), NO_ARGUMENTS);
    if (watch->compares && call->call.intrinsic != NULL)
        keep_from_world(call);
}

static void instrument_statement(Instrumenter *instrumenter, IrStatement *statement) {
    Watch *watch = instrumenter->watch;
    if (statement->position.file != NULL && statement->position.line > 0)
        watch->position = statement->position;
    if (statement->kind == IR_BLOCK) {
        instrument_block(instrumenter, statement);
    } else if (statement->kind == IR_ASSIGN) {
        instrument_assignment(instrumenter, statement);
    } else if (statement->kind == IR_ATOMIC) {
        instrument_atomic(instrumenter, statement);
    } else if (statement->kind == IR_CALL) {
        instrument_call(instrumenter, statement);
    } else {
        const IrSlotList slots = ir_slots(statement);
        FOR_EACH (slot, slots)
            **slot = watch_value(watch, **slot);
        const IrStatementList children = ir_children(statement);
        FOR_EACH (child, children)
            instrument_statement(instrumenter, *child);
    }
}

void instrument(Lowering *lowering, IrStatement *code) {
    Watch *watch = lowering->watch;
    const IrVariableList outsiders = ir_free_variables(code);
    if (watch->launch != NULL)
        watch->from_host = outsiders;
    IrVariableList candidates = ir_escaping_variables(code);
    FOR_EACH (variable, watch->contended)
        LIST_APPEND(&candidates, *variable);
    FOR_EACH (variable, candidates) {
        if (!watch->compares && !ir_has_variable(outsiders, *variable))
            ir_add_variable(&watch->in_memory, *variable);
    }
    instrument_statement(&(Instrumenter){.lowering = lowering, .watch = watch}, code);
    if (watch->launch != NULL && !watch->compares) {
        IrStatement *start = ir_block(code->position);
        build_call(start, "check_gang", ir_void(), NO_ARGUMENTS);
        ir_insert(code, 0, start);
    }
}
