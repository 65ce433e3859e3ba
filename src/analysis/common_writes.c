/* Goes by the text alone: any scalar that the body assigns is taken to differ between iterations.
 */
#include "analysis/common_writes.h"

#include "analysis/effects.h"
#include "ir/walk.h"

typedef struct {
    IrStatement *body;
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

static bool note_write(IrStatement *statement, void *context) {
    Search *search = context;
    if (statement->kind != IR_ASSIGN)
        return true;
    const IrExpression *place = statement->assign.place;
    const IrVariable *holder = ir_place_variable(place);
    bool varies = (holder != NULL && declares(search->body, holder)) ||
                  ir_has_variable(search->privates, root_of(place));
    FOR_EACH (variable, search->varying)
        varies = varies || ir_mentions(place, *variable);
    if (!varies)
        ir_add_variable(&search->found, root_of(place));
    return true;
}

IrVariableList commonly_written(IrStatement *body, IrVariableList indices) {
    Search search = {.body = body};
    FOR_EACH (index, indices)
        LIST_APPEND(&search.varying, *index);
    ir_visit_statements(body, note_varying, &search);
    const IrVariableList passed = ir_escaping_variables(body);
    FOR_EACH (variable, passed)
        if (!ir_type_is_aggregate((*variable)->type))
            ir_add_variable(&search.varying, *variable);
    ir_visit_statements(body, note_write, &search);
    return search.found;
}
