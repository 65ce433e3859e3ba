/* Saves calls of costly mathematical functions, in finished code. */
#include "analysis/effects.h"
#include "analysis/origins.h"
#include "ir/walk.h"
#include "passes/lower/lower.h"

enum { COSTLY_CALL = 25 };

/* The expression whose calls can be made just before the statement instead, or null. */
static const IrExpression **value_of(IrStatement *statement) {
    return statement->kind == IR_ASSIGN ? &statement->assign.value
           : statement->kind == IR_IF   ? &statement->branch.condition
                                        : NULL;
}

/* The calls that evaluating it is sure to make, the inner ones first. */
static void collect_calls(const IrExpression *expression, IrExpressionList *calls) {
    const size_t sure = ir_is_conditional(expression) ? 1 : expression->operands.count;
    for (size_t index = 0; index < sure; index++) {
        collect_calls(expression->operands.items[index], calls);
    }
    if (expression->kind == IR_INTRINSIC && expression->intrinsic->cost >= COSTLY_CALL &&
        expression->type->kind == IR_TYPE_REAL) {
        LIST_APPEND(calls, expression);
    }
}

static IrExpressionList sure_calls(IrStatement *statement) {
    IrExpressionList calls = {0};
    if (value_of(statement) != NULL) {
        collect_calls(*value_of(statement), &calls);
    }
    return calls.count > 0 && statement_effects(statement).touches_world ? (IrExpressionList){0}
                                                                         : calls;
}

typedef struct {
    const IrExpression *call, *result;
} Made;

static const IrExpression *use_result(const IrExpression *expression, void *context) {
    const Made *made = context;
    return ir_equal(expression, made->call) ? made->result : expression;
}

static void replace_call(IrStatement *statement, const IrExpression *call,
                         const IrExpression *result) {
    const IrExpression **value = value_of(statement);
    *value = ir_rewrite(*value, use_result, &(Made){call, result});
}

static bool makes_call(IrStatement *statement, const IrExpression *call) {
    const IrExpressionList calls = sure_calls(statement);
    FOR_EACH (made, calls) {
        if (ir_equal(*made, call)) {
            return true;
        }
    }
    return false;
}

/* Turns the statement into a block that ends with it, and returns the block for what goes before.
 * `statement` then points at the statement's new place. */
static IrStatement *make_room(IrStatement **statement) {
    IrStatement *whole = *statement;
    *statement = ir_wrap(whole);
    ir_insert(whole, 0, ir_block(whole->position));
    return whole->block.statements.items[0];
}

/* ---- On a GPU: the sine and cosine of one angle share most of their work ---- */

static bool may_change(IrStatement *code, const IrStatement *statement, const IrExpression *value) {
    if (statement->kind != IR_ASSIGN || statement->assign.place->kind != IR_VARIABLE) {
        return true;
    }
    const IrVariable *variable = statement->assign.place->variable;
    return ir_mentions(value, variable) || variable->storage == IR_STORAGE_GLOBAL ||
           (ir_loads(value) && ir_has_variable(ir_escaping_variables(code), variable));
}

/* The statements from the first on that see the angle as it does, if one of them needs `partner`.
 */
static IrStatementList sharers(IrStatement *code, IrStatementList statements,
                               const IrExpression *partner) {
    IrStatementList found = {0};
    bool is_needed = false;
    FOR_EACH (statement, statements) {
        if (value_of(*statement) != NULL) {
            LIST_APPEND(&found, *statement);
            is_needed |= makes_call(*statement, partner);
        }
        if (may_change(code, *statement, partner)) {
            break;
        }
    }
    return is_needed ? found : (IrStatementList){0};
}

/* The device's compiler moves no load past a call's branches, so each would be waited for in turn.
 */
static void load_arguments(IrStatement *block, IrStatement *output, IrStatement *statement) {
    const IrExpressionList calls = sure_calls(statement);
    FOR_EACH (call, calls) {
        const IrExpression *argument = (*call)->operands.items[0];
        IrExpressionList inner = {0};
        collect_calls(argument, &inner);
        if (inner.count == 0 && ir_loads(argument) && makes_call(statement, *call)) {
            const IrExpression *value = ir_use(ir_temporary(block, "argument", argument->type));
            build_assign(output, value, argument);
            replace_call(statement, argument, value);
        }
    }
}

/* Returns the code for a pair that starts in the first of the statements, or null. */
static IrStatement *share_first(IrStatement *code, IrStatement *block, IrStatementList statements) {
    const IrExpressionList calls = sure_calls(statements.items[0]);
    FOR_EACH (item, calls) {
        const IrExpression *call = *item;
        const IrExpression *sine = ir_apply(ir_intrinsic("sin"), call->type, call->operands);
        const IrExpression *cosine = ir_apply(ir_intrinsic("cos"), call->type, call->operands);
        if (!ir_equal(call, sine) && !ir_equal(call, cosine)) {
            continue;
        }
        const IrStatementList users =
            sharers(code, statements, ir_equal(call, sine) ? cosine : sine);
        if (users.count == 0) {
            continue;
        }
        const IrExpression *sine_value = ir_use(ir_temporary(block, "sine", call->type));
        const IrExpression *cosine_value = ir_use(ir_temporary(block, "cosine", call->type));
        FOR_EACH (user, users) {
            replace_call(*user, sine, sine_value);
            replace_call(*user, cosine, cosine_value);
        }
        const IrExpressionList arguments =
            IR_LIST(call->operands.items[0], ir_address(sine_value), ir_address(cosine_value));
        IrStatement *output = ir_block(statements.items[0]->position);
        load_arguments(block, output, statements.items[0]);
        ir_append(output,
                  ir_call((IrCall){.intrinsic = ir_intrinsic("sincos"), .arguments = arguments},
                          output->position));
        return output;
    }
    return NULL;
}

void share_sines(IrStatement *code) {
    const IrStatementList blocks = statements_of_kind(code, IR_BLOCK);
    FOR_EACH (item, blocks) {
        IrStatement *block = *item;
        for (size_t index = 0; index < block->block.statements.count; index++) {
            const IrStatementList all = block->block.statements;
            IrStatement *call = share_first(
                code, block, (IrStatementList){all.items + index, all.count - index, 0});
            if (call != NULL) {
                ir_insert(block, index, call);
            }
        }
    }
}

/* ---- On a CPU: a call in a loop whose arguments are loaded, but from the same place each time
 * ----
 *
 * The C compiler must assume that the loop's stores change them. Here they are compared with the
 * last ones instead, which needs no proof. */

typedef struct {
    IrStatement *start;
    IrStatement *loop;
    IrVariableList changing, loaded; /* of the variables that the loop assigns */
} Memory;

static bool is_loaded(const Memory *memory, const IrExpression *value) {
    return ir_loads(value) || ir_mentions_any(value, memory->loaded);
}

/* An inlined function's parameters are assigned in the loop, and may yet stay the same. */
static void find_changing(Memory *memory) {
    const IrVariableList assigned = ir_assigned_variables(memory->loop);
    const IrStatementList assignments = statements_of_kind(memory->loop, IR_ASSIGN);
    memory->changing = assigned;
    IrVariableList seen = {0};
    FOR_EACH (item, assignments) {
        IrVariable *variable = ir_place_variable((*item)->assign.place);
        const IrExpression *value = (*item)->assign.value;
        IrVariableList others = {0};
        FOR_EACH (other, memory->changing) {
            ir_add_variable(&others, *other == variable ? NULL : *other);
        }
        if (ir_has_variable(seen, variable) || ir_mentions_any(value, memory->changing)) {
            ir_add_variable(&others, variable);
        } else if (is_loaded(memory, value)) {
            ir_add_variable(&memory->loaded, variable);
        }
        ir_add_variable(&seen, variable);
        memory->changing = others;
    }
}

static bool may_store_type(IrStatement *loop, const IrType *type) {
    bool may = ir_contains(loop, IR_CALL) && statement_effects(loop).writes_memory;
    const IrStatementList assignments = statements_of_kind(loop, IR_ASSIGN);
    FOR_EACH (item, assignments) {
        const IrExpression *place = (*item)->assign.place;
        may |= ir_place_variable(place) == NULL && types_may_alias(place->type, type);
    }
    return may;
}

static bool is_worth_remembering(const Memory *memory, const IrExpression *call) {
    bool is_worth = is_loaded(memory, call) && !ir_mentions_any(call, memory->changing);
    FOR_EACH (argument, call->operands) {
        is_worth &= (*argument)->type->kind == IR_TYPE_REAL;
    }
    return is_worth;
}

/* Returns the block that runs when the arguments differ from the last ones, which go into `last`.
 * Zero always counts as different: it has two signs, and `last` starts with it. */
static IrStatement *on_change(const Memory *memory, IrStatement *output, IrExpressionList arguments,
                              IrExpressionList *last) {
    IrStatement *changed = ir_block(output->position);
    const IrExpression *differs = ir_boolean(false);
    FOR_EACH (argument, arguments) {
        const IrExpression *zero = ir_constant((*argument)->type, 0);
        const IrExpression *value = ir_save(output, "argument", *argument);
        const IrExpression *kept = ir_save(memory->start, "last", zero);
        differs = ir_binary(IR_OR, differs,
                            ir_binary(IR_OR, ir_binary(IR_NOT_EQUAL, value, kept),
                                      ir_binary(IR_EQUAL, value, zero)));
        build_assign(changed, kept, value);
        LIST_APPEND(last, kept);
    }
    return ir_append(build_if(output, differs), changed);
}

static bool have_same_arguments(const IrExpression *one, const IrExpression *other) {
    return ir_equal(ir_apply(other->intrinsic, other->type, one->operands), other);
}

/* Calls with the same arguments share a test, so that the C compiler can pair sin with cos. */
static void remember_calls(Memory *memory, IrStatement *statement) {
    const IrExpressionList calls = sure_calls(statement);
    for (size_t index = calls.count; index-- > 0;) {
        const IrExpression *call = calls.items[index];
        if (!is_worth_remembering(memory, call) || !makes_call(statement, call) ||
            !may_store_type(memory->loop, call->type)) {
            continue;
        }
        IrExpressionList last = {0};
        IrStatement *changed = on_change(memory, make_room(&statement), call->operands, &last);
        FOR_EACH (other, calls) {
            if (have_same_arguments(call, *other) && makes_call(statement, *other)) {
                const IrExpression *result =
                    ir_save(memory->start, "remembered", ir_constant((*other)->type, 0));
                build_assign(changed, result, ir_apply((*other)->intrinsic, result->type, last));
                replace_call(statement, *other, result);
            }
        }
    }
}

static bool find_costly_call(const IrExpression *expression, void *is_found) {
    *(bool *)is_found |=
        expression->kind == IR_INTRINSIC && expression->intrinsic->cost >= COSTLY_CALL;
    return !*(bool *)is_found;
}

static void remember_in(Memory memory, IrStatement *statement) {
    if (statement->kind == IR_LOOP) {
        bool has_call = false;
        ir_visit_all(statement, find_costly_call, &has_call);
        if (!has_call || statement->loop->levels != 0) {
            return;
        }
        memory = (Memory){.start = memory.start, .loop = statement};
        find_changing(&memory);
    }
    const IrStatementList children = ir_children(statement);
    FOR_EACH (child, children) {
        remember_in(memory, *child);
    }
    if (memory.loop != NULL) {
        remember_calls(&memory, statement);
    }
}

void remember_costly_calls(IrStatement *start, IrStatement *code) {
    remember_in((Memory){.start = start}, code);
}
