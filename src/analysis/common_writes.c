/* Goes by the text alone: any scalar that the body assigns is taken to differ between iterations.
 */
#include "analysis/common_writes.h"

#include "analysis/effects.h"
#include "ir/walk.h"

enum { DEEPEST_CALL = 4 };

typedef struct {
    IrStatement *body;
    size_t depth; /* of calls */
    IrVariableList varying, privates, found;
} Search;

static bool note_varying(IrStatement *statement, void *context) {
    Search *search = context;
    const IrExpression *place = statement->kind == IR_ASSIGN ? statement->assign.place
                                : statement->kind == IR_CALL ? statement->call.result
                                                             : NULL;
    if (place != NULL && place->kind == IR_VARIABLE && !ir_type_is_aggregate(place->type))
        ir_add_variable(&search->varying, place->variable);
    if (statement->kind == IR_ATOMIC && statement->atomic.old != NULL)
        ir_add_variable(&search->varying, statement->atomic.old);
    if (statement->kind == IR_BLOCK && search->depth > 0)
        FOR_EACH (local, statement->block.locals)
            if (ir_type_is_aggregate((*local)->type))
                ir_add_variable(&search->varying, *local);
    if (statement->kind != IR_LOOP)
        return true;
    FOR_EACH (item, statement->loop->clauses.privates)
        ir_add_variable(&search->privates, item->variable);
    FOR_EACH (variable, search->varying) {
        if (ir_mentions(statement->loop->first, *variable)) {
            ir_add_variable(&search->varying, statement->loop->index);
            break;
        }
    }
    return true;
}

static IrVariable *root_of(const IrExpression *place) {
    while (place->kind != IR_VARIABLE && place->operands.count > 0)
        place = place->operands.items[0];
    return place->kind == IR_VARIABLE ? place->variable : NULL;
}

static bool varies(const Search *search, const IrExpression *expression) {
    const IrVariable *root = root_of(expression);
    bool does =
        root != NULL && (declares(search->body, root) || ir_has_variable(search->privates, root));
    FOR_EACH (variable, search->varying)
        does = does || ir_mentions(expression, *variable);
    return does;
}

static IrVariableList search_body(Search search);

/* Scalars are left to the analysis of scalars. */
static bool is_common_object(const Search *search, const IrExpression *argument) {
    const IrVariable *root = root_of(argument);
    return argument->type->kind == IR_TYPE_POINTER && root != NULL && !varies(search, argument) &&
           (ir_type_is_aggregate(root->type) || root->type->kind == IR_TYPE_POINTER);
}

static void note_call(Search *search, const IrCall *call) {
    const IrFunction *callee = call->function;
    Search inside = {.body = callee->body, .depth = search->depth + 1};
    bool passes_common = false;
    for (size_t index = 0; index < callee->parameters.count; index++) {
        passes_common |= is_common_object(search, call->arguments.items[index]);
        if (varies(search, call->arguments.items[index]))
            LIST_APPEND(&inside.varying, callee->parameters.items[index]);
    }
    const bool is_followed = passes_common && callee->body != NULL && search->depth < DEEPEST_CALL;
    const IrVariableList written = is_followed ? search_body(inside) : (IrVariableList){0};
    for (size_t index = 0; index < callee->parameters.count; index++) {
        const IrVariable *parameter = callee->parameters.items[index];
        if ((is_followed ? ir_has_variable(written, parameter) : parameter->is_output) &&
            is_common_object(search, call->arguments.items[index]))
            ir_add_variable(&search->found, root_of(call->arguments.items[index]));
    }
}

static bool note_write(IrStatement *statement, void *context) {
    Search *search = context;
    if (statement->kind == IR_CALL && statement->call.function != NULL &&
        statement->call.function->parameters.count == statement->call.arguments.count)
        note_call(search, &statement->call);
    if (statement->kind == IR_ASSIGN && !varies(search, statement->assign.place))
        ir_add_variable(&search->found, root_of(statement->assign.place));
    return true;
}

static IrVariableList search_body(Search search) {
    ir_visit_statements(search.body, note_varying, &search);
    const IrVariableList passed = ir_escaping_variables(search.body);
    FOR_EACH (variable, passed)
        if (!ir_type_is_aggregate((*variable)->type))
            ir_add_variable(&search.varying, *variable);
    ir_visit_statements(search.body, note_write, &search);
    return search.found;
}

IrVariableList commonly_written(IrStatement *body, IrVariableList indices) {
    Search search = {.body = body};
    FOR_EACH (index, indices)
        LIST_APPEND(&search.varying, *index);
    return search_body(search);
}
