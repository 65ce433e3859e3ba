/* Finds private variables that are read though nothing gives them a value (2.5.13, 2.9.10). Working
 * programs list an enclosing loop's index, or a constant, as private and count on its value from
 * outside. A copy's first value is undefined, so giving them that one breaks no valid program. */
#include "ir/walk.h"
#include "passes/check/check.h"

typedef struct {
    const IrVariable *variable;
    bool is_used;
    bool is_updated; /* from its own value */
    bool may_be_set; /* in any other way */
} Uses;

static bool note_use(const IrExpression *expression, void *context) {
    Uses *uses = context;
    uses->is_used |= expression->kind == IR_VARIABLE && expression->variable == uses->variable;
    return !uses->is_used;
}

static bool is_update(const IrStatement *statement, const IrVariable *variable) {
    return statement->kind == IR_ASSIGN && statement->assign.place->kind == IR_VARIABLE &&
           statement->assign.place->variable == variable &&
           ir_mentions(statement->assign.value, variable);
}

static bool note_store(IrStatement *statement, void *context) {
    Uses *uses = context;
    if (is_update(statement, uses->variable))
        uses->is_updated = true;
    else if (statement->kind == IR_LOOP)
        uses->may_be_set |= statement->loop->index == uses->variable;
    else if (ir_children(statement).count == 0)
        uses->may_be_set |= ir_has_variable(ir_assigned_variables(statement), uses->variable);
    return !uses->may_be_set;
}

/* Records are left alone: a constructor or default initialization may be all that they need. */
static Uses find_uses(IrStatement *body, const IrPrivate *item) {
    Uses uses = {.variable = item->variable};
    if (item->length != NULL || ir_type_element(item->variable->type)->kind == IR_TYPE_RECORD)
        return uses;
    ir_visit_statements(body, note_store, &uses);
    if (!uses.may_be_set && !ir_has_variable(ir_escaping_variables(body), item->variable))
        ir_visit_all(body, note_use, &uses);
    return uses;
}

/* Removes and returns the items that the body only reads. */
static IrPrivateList take_unset(IrPrivateList *items, IrStatement *body, const IrVariable *index) {
    IrPrivateList kept = {0};
    IrPrivateList unset = {0};
    FOR_EACH (item, *items) {
        const Uses uses = find_uses(body, item);
        const char *name = item->variable->name;
        if (!uses.is_used || item->variable == index) {
            LIST_APPEND(&kept, *item);
        } else if (uses.is_updated) {
            report_warning(item->position,
                           "private '%s' is updated, but never given a first value; it may belong "
                           "in 'reduction' or 'firstprivate'",
                           name);
            LIST_APPEND(&kept, *item);
        } else {
            report_warning(item->position,
                           "private '%s' is never set here, so its value from outside is used",
                           name);
            LIST_APPEND(&unset, *item);
        }
    }
    *items = kept;
    return unset;
}

static bool check_loop(IrStatement *statement, void *context) {
    (void)context;
    if (statement->kind == IR_LOOP) {
        IrLoop *loop = statement->loop;
        (void)take_unset(&loop->clauses.privates, loop->body, loop->index);
    }
    return true;
}

void check_unset_privates(const Scope *scope) {
    ir_visit_statements(scope->body, check_loop, NULL);
    IrConstruct *construct = scope->construct;
    if (construct == NULL)
        return;
    const IrPrivateList unset = take_unset(&construct->privates, scope->body, NULL);
    FOR_EACH (item, unset)
        LIST_APPEND(&construct->firstprivates, *item);
}
