/* Replaces one call by a copy of the callee's body. Early returns become else branches where they
 * can, because a jump would keep the result from becoming an expression. */
#include "ir/walk.h"
#include "passes/inline/inline.h"

void append_flat(IrStatement *block, IrStatement *statement) {
    if (statement->kind != IR_BLOCK || statement->block.exit != NULL) {
        ir_append(block, statement);
        return;
    }
    FOR_EACH (local, statement->block.locals)
        LIST_APPEND(&block->block.locals, *local);
    FOR_EACH (child, statement->block.statements)
        append_flat(block, *child);
}

static bool always_returns(const IrStatement *statement) {
    if (statement->kind == IR_IF)
        return always_returns(statement->branch.then_body) &&
               always_returns(statement->branch.else_body);
    if (statement->kind != IR_BLOCK)
        return statement->kind == IR_RETURN;
    IrStatementList inside = statement->block.statements;
    return statement->block.exit == NULL && inside.count > 0 &&
           always_returns(inside.items[inside.count - 1]);
}

/* if (c) return a; rest   becomes   if (c) return a; else rest */
static void nest_after_returns(IrStatement *block) {
    IrStatementList statements = block->block.statements;
    block->block.statements = (IrStatementList){0};
    FOR_EACH (statement, statements)
        append_flat(block, *statement);
    statements = block->block.statements;
    for (size_t index = 0; index < statements.count; index++) {
        IrStatement *statement = statements.items[index];
        if (statement->kind != IR_IF)
            continue;
        IrStatement *then_body = statement->branch.then_body;
        IrStatement *else_body = statement->branch.else_body;
        IrStatement *going_on = always_returns(then_body) ? else_body : then_body;
        if ((going_on == else_body || always_returns(else_body)) && going_on->block.exit == NULL) {
            for (size_t rest = index + 1; rest < statements.count; rest++)
                ir_append(going_on, statements.items[rest]);
            statements.count = block->block.statements.count = index + 1;
        }
        nest_after_returns(then_body);
        nest_after_returns(else_body);
    }
}

typedef struct {
    IrStatement *body;
    IrVariable *result; /* null if the caller takes none */
} Returns;

/* `is_last`: the end of the statement is the end of the function. */
static void replace_returns(const Returns *returns, IrStatement *statement, bool is_last) {
    if (statement->kind == IR_RETURN) {
        IrStatement *block = ir_block(statement->position);
        if (returns->result != NULL && statement->result != NULL)
            ir_append(block,
                      ir_assign(ir_use(returns->result), statement->result, statement->position));
        if (!is_last)
            ir_append(block, ir_leave(returns->body, statement->position));
        *statement =
            block->block.statements.count == 1 ? *block->block.statements.items[0] : *block;
        return;
    }
    IrStatementList children = ir_children(statement);
    for (size_t index = 0; index < children.count; index++) {
        bool ends_it = statement->kind == IR_IF ||
                       (statement->kind == IR_BLOCK && index + 1 == children.count);
        replace_returns(returns, children.items[index], is_last && ends_it);
    }
}

static const IrExpression *move_place(const IrExpression *expression, void *position) {
    return expression->position.file != NULL ? ir_at(expression, *(Position *)position)
                                             : expression;
}

/* Messages about a library's code point at the user's call, and name none of its variables. */
static bool move_statement(IrStatement *statement, void *position) {
    statement->position = *(Position *)position;
    if (statement->kind == IR_BLOCK) {
        FOR_EACH (local, statement->block.locals)
            (*local)->is_temporary = true;
    }
    return true;
}

/* A promise of restrict holds for one call, not for the caller's whole body. */
static bool drop_restrict(IrStatement *statement, void *context) {
    (void)context;
    if (statement->kind == IR_BLOCK) {
        FOR_EACH (local, statement->block.locals)
            (*local)->is_restrict = false;
    }
    return true;
}

IrStatement *expand_call(const IrStatement *call) {
    const IrFunction *function = call->call.function;
    Position position = call->position;
    IrStatement *block = ir_block(position);
    IrStatement *body = ir_clone(function->body);
    ir_visit_statements(body, drop_restrict, NULL);
    if (function->is_library) {
        ir_visit_statements(body, move_statement, &position);
        ir_rewrite_all(body, move_place, &position);
    }
    for (size_t index = 0; index < function->parameters.count; index++) {
        const IrVariable *parameter = function->parameters.items[index];
        IrVariable *local = ir_temporary(block, parameter->name, parameter->type);
        local->is_volatile = parameter->is_volatile;
        ir_append(block, ir_assign(ir_use(local), call->call.arguments.items[index], position));
        ir_rename(body, parameter, local);
    }

    Returns returns = {.body = body};
    if (call->call.result != NULL)
        returns.result = ir_temporary(block, function->name, function->result_type);
    if (!ir_contains(body, IR_LABEL))
        nest_after_returns(body);
    replace_returns(&returns, body, true);
    append_flat(block, body);
    if (returns.result != NULL)
        ir_append(block, ir_assign(call->call.result, ir_use(returns.result), position));
    return block;
}
