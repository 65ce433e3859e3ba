/* Runs statements symbolically. Each scalar holds a closed value. Where control flow joins, the
 * values are chosen between or forgotten; a loop forgets all that it assigns, and its index becomes
 * a counter that is constrained by a context. Contexts always hold where a statement runs, and they
 * are marked unsure where the converse may fail. */
#include "analysis/effects.h"
#include "analysis/tracer.h"
#include "ir/walk.h"

/* Past these, a callee is judged by its effects alone. */
enum { DEEPEST_CALL = 4, MOST_CALLEE_STATEMENTS = 4000 };

/* Returns whether control may reach the statement's end. */
static bool run(Tracer *tracer, IrStatement *statement);

static void push_doubt(Tracer *tracer) {
    push_condition(tracer, ir_boolean(true))->is_unsure = true;
}

static void forget_assigned(Tracer *tracer, IrStatement *statement) {
    const IrVariableList assigned = ir_assigned_variables(statement);
    FOR_EACH (variable, assigned) {
        if (!declares(statement, *variable)) {
            bind_unknown(tracer, *variable);
        }
    }
}

/* Goes on after a statement in the context from before it. */
static void resume(Tracer *tracer, IrStatement *statement, const Context *before) {
    tracer->context = before;
    if (jumps_out(statement)) {
        push_doubt(tracer);
    }
}

static void declare(Tracer *tracer, IrVariable *variable) {
    if (tracer->is_in_focus) {
        ir_add_variable(&tracer->privates, variable);
    }
    if (!lives_in_memory(&tracer->region, variable)) {
        Symbol *undefined = unknown_value(tracer, variable->name, variable->type);
        undefined->origins.is_anywhere = false;
        bind_value(tracer, variable, ir_use(undefined->variable));
    }
}

/* A null value is unknown. */
static void store(Tracer *tracer, const IrExpression *place, const IrExpression *value) {
    IrVariable *variable = ir_place_variable(place);
    if (variable == NULL || lives_in_memory(&tracer->region, variable)) {
        record_access(tracer, close_place(tracer, place),
                      (Access){.place = place, .is_write = true});
        if (value != NULL) {
            record_escape(tracer, value);
        }
    } else if (place->kind == IR_VARIABLE && value != NULL) {
        bind_value(tracer, variable, value);
    } else {
        bind_unknown(tracer, variable);
    }
}

static bool run_block(Tracer *tracer, IrStatement *statement) {
    const IrBlock *block = &statement->block;
    const Context *before = tracer->context;
    FOR_EACH (local, block->locals) {
        declare(tracer, *local);
    }
    bool reaches_end = true;
    bool is_left = false;
    FOR_EACH (child, block->statements) {
        if ((*child)->kind == IR_LEAVE && (*child)->label == block->exit &&
            child == block->statements.items + block->statements.count - 1) {
            break;
        }
        is_left |= block->exit != NULL && jumps_out(*child);
        const bool passes = run(tracer, *child);
        reaches_end = passes && (reaches_end || ir_contains(*child, IR_CASE) ||
                                 ir_contains(*child, IR_LABEL));
    }
    if (is_left) {
        forget_assigned(tracer, statement);
        resume(tracer, statement, before);
    }
    return reaches_end || is_left;
}

static void join_values(Tracer *tracer, IrStatement *branch, const IrExpression *condition,
                        const Binding *then_bindings) {
    const Binding *else_bindings = tracer->bindings;
    const IrVariableList assigned = ir_assigned_variables(branch);
    FOR_EACH (variable, assigned) {
        if (!lives_in_memory(&tracer->region, *variable) && !declares(branch, *variable)) {
            const IrExpression *if_true = bound_value(then_bindings, *variable);
            const IrExpression *if_false = bound_value(else_bindings, *variable);
            bind_value(tracer, *variable,
                       ir_equal(if_true, if_false) ? if_true
                                                   : ir_select(condition, if_true, if_false));
        }
    }
}

static bool run_branch(Tracer *tracer, IrStatement *statement) {
    const IrExpression *condition = close_value(tracer, statement->branch.condition);
    const Context *before = tracer->context;
    const Binding *entry_bindings = tracer->bindings;
    push_condition(tracer, condition);
    const bool then_passes = run(tracer, statement->branch.then_body);
    const Context *then_context = tracer->context;
    const Binding *then_bindings = tracer->bindings;

    tracer->context = before;
    tracer->bindings = entry_bindings;
    push_condition(tracer, ir_unary(IR_NOT, condition));
    const bool else_passes = run(tracer, statement->branch.else_body);
    if (then_passes && else_passes) {
        join_values(tracer, statement, condition, then_bindings);
        resume(tracer, statement, before);
    } else if (then_passes) {
        tracer->context = then_context;
        tracer->bindings = then_bindings;
    }
    return then_passes || else_passes;
}

/* ---- Loops ---- */

static const IrExpression *wide(const IrExpression *value) {
    return ir_convert(ir_int64(), value);
}

/* Returns 1 for a loop that counts up, -1 for down, and 0 if it relies on wrapping or is unclear.
 * A step that is not constant has the sign that the comparison needs, or the loop would not end. */
static int direction_of(const IrLoop *loop, const IrExpression *step) {
    int64_t pace = 0;
    const bool is_constant = polynomial_is_constant(polynomial_modulo(step), &pace);
    if (loop->comparison == IR_NOT_EQUAL) {
        return is_constant && pace != 0 ? (pace > 0 ? 1 : -1) : 0;
    }
    const int direction = loop->comparison <= IR_LESS_EQUAL ? 1 : -1;
    return !is_constant || (direction > 0 ? pace > 0 : pace < 0) ? direction : 0;
}

static const IrExpression *within_limit(const IrLoop *loop, int direction,
                                        const IrExpression *value, const IrExpression *limit) {
    if (limit->kind == IR_BINARY && limit->type->is_signed && loop->comparison != IR_NOT_EQUAL &&
        limit->operation == (direction > 0 ? IR_MINIMUM : IR_MAXIMUM)) {
        return ir_binary(IR_AND, within_limit(loop, direction, value, limit->operands.items[0]),
                         within_limit(loop, direction, value, limit->operands.items[1]));
    }
    const IrOperator strict = direction > 0 ? IR_LESS : IR_GREATER;
    return ir_binary(loop->comparison == IR_NOT_EQUAL ? strict : loop->comparison, value,
                     wide(limit));
}

static bool has_varying_product(const IrExpression *value) {
    Polynomial rest;
    const AxisList axes = split_into_axes(polynomial_of(value, NULL), &rest);
    FOR_EACH (axis, axes) {
        if (axis->stride.items[0].factors.count > 0) {
            return true;
        }
    }
    return false;
}

/* The counter is the index itself where that keeps the range affine. With a step that is not
 * constant, or a start such as block * size, it is the number of the iteration instead. */
static void enter_range(Tracer *tracer, const IrLoop *source, const IrLoop *closed, int direction) {
    int64_t pace = 0;
    const bool is_constant = polynomial_is_constant(polynomial_modulo(closed->step), &pace);
    const bool counts_iterations = !is_constant || has_varying_product(closed->first);
    const IrType *type = source->index->type;
    Symbol *counter = unknown_value(tracer, source->index->name, type);
    counter->is_counter = true;
    const IrExpression *count = ir_use(counter->variable);
    const IrExpression *first = wide(closed->first);
    const IrExpression *range = NULL;
    if (counts_iterations) {
        const IrExpression *value =
            ir_binary(IR_ADD, first, ir_binary(IR_MULTIPLY, wide(count), ir_size(pace)));
        range = ir_binary(IR_AND, ir_binary(IR_GREATER_EQUAL, wide(count), ir_size(0)),
                          is_constant ? within_limit(source, direction, value, closed->limit)
                                      : ir_binary(IR_LESS, wide(count), ir_trip_count(closed)));
    } else {
        range = ir_binary(
            IR_AND, ir_binary(direction > 0 ? IR_GREATER_EQUAL : IR_LESS_EQUAL, wide(count), first),
            within_limit(source, direction, wide(count), closed->limit));
    }
    if (!counts_iterations && pace != direction) {
        Symbol *iteration = unknown_value(tracer, "iteration", ir_int64());
        iteration->is_counter = true;
        const IrExpression *distance =
            ir_binary(IR_MULTIPLY, ir_use(iteration->variable), ir_size(pace));
        range = ir_binary(IR_AND, range,
                          ir_binary(IR_EQUAL, wide(count), ir_binary(IR_ADD, first, distance)));
    }
    push_condition(tracer, range)->counter = counter->variable;
    bind_value(tracer, source->index, counts_iterations ? ir_index_at(closed, count) : count);
}

/* A loop with an early exit may have a limit that it never reaches, which the range would misread:
 * one that is unequal from the start, or an unsigned one past the signed numbers. */
static bool has_plain_index(const Tracer *tracer, const IrLoop *loop) {
    const bool may_misread = loop->comparison == IR_NOT_EQUAL ||
                             (!loop->limit->type->is_signed && loop->limit->type->size > 4 &&
                              (loop->limit->kind != IR_INTEGER || loop->limit->integer < 0));
    return loop->limit->type->kind == IR_TYPE_INTEGER && !(may_misread && jumps_out(loop->body)) &&
           !lives_in_memory(&tracer->region, loop->index) &&
           !ir_has_variable(ir_assigned_variables(loop->body), loop->index) &&
           !ir_mentions(loop->limit, loop->index);
}

static void run_loop(Tracer *tracer, IrStatement *statement) {
    const IrLoop *loop = statement->loop;
    const Context *before = tracer->context;
    const bool was_in_focus = tracer->is_in_focus;
    tracer->is_in_focus |= statement == tracer->focus;
    IrLoop closed = *loop;
    closed.first = close_value(tracer, loop->first);
    closed.step = close_value(tracer, loop->step);
    forget_assigned(tracer, statement);
    closed.limit = close_value(tracer, loop->limit);

    const int direction = direction_of(loop, closed.step);
    if (direction != 0 && has_plain_index(tracer, loop) &&
        ir_equal(closed.step, close_value(tracer, loop->step))) {
        enter_range(tracer, loop, &closed, direction);
    } else {
        store(tracer, ir_use(loop->index), NULL);
        push_doubt(tracer);
    }
    Context *range = arena_copy(tracer->context, sizeof(Context));
    range->is_loop = true;
    range->is_unsure |= jumps_out(loop->body) || ir_may_start_past_limit(&closed);
    tracer->context = range;
    if (statement == tracer->focus && variance_of(closed.limit) != VARIANCE_VARYING) {
        tracer->trace.counter = range->counter;
        tracer->trace.focus_context = range;
    }
    run(tracer, loop->body);
    tracer->is_in_focus = was_in_focus;
    forget_assigned(tracer, statement);
    resume(tracer, statement, before);
}

/* Nothing is known of how often these run their bodies, or from which case.
 */
static void run_unordered(Tracer *tracer, IrStatement *statement) {
    const Context *before = tracer->context;
    if (statement->kind == IR_SWITCH) {
        close_value(tracer, statement->nested.value);
    }
    forget_assigned(tracer, statement);
    Context *doubt = push_condition(tracer, ir_boolean(true));
    doubt->is_unsure = true;
    doubt->is_loop = statement->kind == IR_REPEAT;
    const Cases outer = tracer->cases;
    if (statement->kind == IR_SWITCH) {
        tracer->cases = (Cases){statement->nested.body, doubt};
    }
    run(tracer, statement->nested.body);
    tracer->cases = outer;
    forget_assigned(tracer, statement);
    resume(tracer, statement, before);
}

static void run_case(Tracer *tracer) {
    const IrVariableList assigned = ir_assigned_variables(tracer->cases.body);
    FOR_EACH (variable, assigned) {
        bind_unknown(tracer, *variable);
    }
    tracer->context = tracer->cases.context;
}

/* ---- Calls ---- */

static bool count_statement(IrStatement *statement, void *count) {
    (void)statement;
    ++*(size_t *)count;
    return true;
}

static bool can_enter(Tracer *tracer, const IrFunction *function, size_t argument_count) {
    if (function->body == NULL || function->bound != NULL ||
        tracer->callees.count == DEEPEST_CALL || function->parameters.count != argument_count ||
        ir_contains(function->body, IR_LABEL)) {
        return false;
    }
    FOR_EACH (active, tracer->callees) {
        if (*active == function) {
            return false;
        }
    }
    ir_visit_statements(function->body, count_statement, &tracer->callee_statements);
    return tracer->callee_statements <= MOST_CALLEE_STATEMENTS;
}

static void run_callee(Tracer *tracer, const IrFunction *function, IrExpressionList arguments) {
    const Binding *bindings = tracer->bindings;
    const Context *context = tracer->context;
    const Region callee = routine_region(tracer->region.unit, function);
    FOR_EACH (scalar, callee.memory_scalars) {
        ir_add_variable(&tracer->region.memory_scalars, *scalar);
    }
    tracer->has_lost_pointer &= tracer->callees.count > 0;
    LIST_APPEND(&tracer->callees, function);
    for (size_t i = 0; i < arguments.count; i++) {
        declare(tracer, function->parameters.items[i]);
        store(tracer, ir_use(function->parameters.items[i]), arguments.items[i]);
    }
    run(tracer, function->body);
    tracer->callees.count--;
    tracer->bindings = bindings;
    tracer->context = context;
    FOR_EACH (argument, arguments) {
        if (tracer->has_lost_pointer) {
            record_escape(tracer, *argument);
        }
    }
}

static void run_unseen_call(Tracer *tracer, const IrCall *call, IrExpressionList arguments) {
    const IrIntrinsic *intrinsic = call->intrinsic;
    if (intrinsic != NULL && intrinsic->effect == IR_EFFECT_CHECK) {
        return;
    }
    const bool writes = intrinsic == NULL ? function_effects(call->function).writes_memory
                                          : intrinsic->effect == IR_EFFECT_ARGUMENTS;
    for (size_t i = 0; i < arguments.count; i++) {
        const IrExpression *argument = arguments.items[i];
        const Access access = {.place = call->arguments.items[i], .is_write = writes};
        if (argument->type->kind != IR_TYPE_POINTER) {
            continue;
        }
        if (intrinsic != NULL && intrinsic->is_family && writes) {
            record_access(tracer, ir_dereference(argument), access);
        } else {
            record_wild_access(tracer, argument, access);
        }
    }
    if (call->function != NULL) {
        const IrType *bytes = ir_pointer_type(ir_integer_type(1, false));
        const IrExpression *anywhere =
            ir_use(unknown_value(tracer, call->function->name, bytes)->variable);
        record_wild_access(tracer, anywhere,
                           (Access){.place = anywhere, .is_write = writes, .is_by_callee = true});
    }
}

static void run_call(Tracer *tracer, const IrCall *call) {
    IrExpressionList arguments = {0};
    FOR_EACH (argument, call->arguments) {
        LIST_APPEND(&arguments, close_value(tracer, *argument));
    }
    const Effects effects =
        call->function != NULL ? function_effects(call->function) : (Effects){.reads_memory = true};
    if (!effects.reads_memory && !effects.writes_memory) {
        FOR_EACH (argument, arguments) {
            record_escape(tracer, *argument);
        }
    } else if (call->function != NULL && can_enter(tracer, call->function, arguments.count)) {
        run_callee(tracer, call->function, arguments);
    } else {
        run_unseen_call(tracer, call, arguments);
    }
    if (call->result != NULL) {
        store(tracer, call->result, NULL);
    }
}

static void run_atomic(Tracer *tracer, const IrAtomic *atomic) {
    close_value(tracer, atomic->place);
    if (atomic->old != NULL) {
        store(tracer, ir_use(atomic->old), NULL);
    }
    if (atomic->value != NULL) {
        store(tracer, atomic->place, close_value(tracer, atomic->value));
    }
}

static bool run(Tracer *tracer, IrStatement *statement) {
    tracer->position = statement->position;
    switch (statement->kind) {
    case IR_BLOCK:
        return run_block(tracer, statement);
    case IR_IF:
        return run_branch(tracer, statement);
    case IR_ASSIGN:
        store(tracer, statement->assign.place, close_value(tracer, statement->assign.value));
        break;
    case IR_CALL:
        run_call(tracer, &statement->call);
        break;
    case IR_LOOP:
        run_loop(tracer, statement);
        break;
    case IR_REPEAT:
    case IR_SWITCH:
        run_unordered(tracer, statement);
        break;
    case IR_CASE:
        run_case(tracer);
        break;
    case IR_ALLOCATE:
        close_value(tracer, statement->allocated->element_count);
        break;
    case IR_ATOMIC:
        run_atomic(tracer, &statement->atomic);
        break;
    case IR_RETURN:
        if (statement->result != NULL) {
            record_escape(tracer, close_value(tracer, statement->result));
        }
        return false;
    case IR_LEAVE:
    case IR_GOTO:
        return false;
    case IR_LABEL:
        tracer->context = tracer->label_context;
        break;
    default:
        break;
    }
    return true;
}

Trace trace_scope(const Region *region, IrStatement *scope, const IrStatement *focus) {
    Tracer tracer = {.region = *region, .scope = scope, .focus = focus};
    tracer.region.memory_scalars.capacity = 0;
    if (ir_contains(scope, IR_LABEL)) {
        tracer.untracked = ir_assigned_variables(scope);
        push_doubt(&tracer);
        tracer.label_context = tracer.context;
    }
    run(&tracer, scope);
    return tracer.trace;
}
