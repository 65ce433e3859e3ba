/* Warns of a result that is stored in an implicitly firstprivate scalar (2.6.2). A value that the
 * construct never reads can only be meant for the code after it, which will not see it. */
#include "analysis/aliases.h"
#include "analysis/clauses.h"
#include "analysis/scalars.h"
#include "ir/walk.h"
#include "passes/check/check.h"

typedef struct {
    const IrVariable *variable;
    bool is_private;
} Search;

static bool find_private_clause(IrStatement *statement, void *context) {
    Search *search = context;
    search->is_private |= statement->kind == IR_LOOP &&
                          find_private(statement->loop->clauses.privates, search->variable) != NULL;
    return !search->is_private;
}

static bool has_clause(const IrConstruct *construct, const IrVariable *variable) {
    Search search = {.variable = variable};
    ir_visit_statements(construct->body, find_private_clause, &search);
    return search.is_private || visible_clauses(construct, variable).names_variable ||
           find_private(construct->privates, variable) != NULL ||
           find_private(construct->firstprivates, variable) != NULL ||
           find_reduction_item(construct->reductions, variable) != NULL;
}

void check_lost_values(const Scope *scope) {
    if (!is_in_construct(scope, IR_PARALLEL) && !is_in_construct(scope, IR_SERIAL))
        return;
    const IrVariableList assigned = ir_assigned_variables(scope->body);
    const IrVariableList aliased = aliased_scalars(scope->construct);
    FOR_EACH (input, scope->construct->inputs) {
        const IrVariable *variable = input->variable;
        if (input->is_dead_after || variable->sharing != IR_SHARING_UNDECIDED ||
            ir_type_is_aggregate(variable->type) || !ir_has_variable(assigned, variable) ||
            has_clause(scope->construct, variable) || ir_has_variable(aliased, variable))
            continue;
        const ScalarUse use = scalar_use(scope->body, variable);
        if (!use.is_read && use.first_write.file != NULL)
            report_warning(use.first_write,
                           "'%s' is in no data clause, so the value stored here is discarded; "
                           "copy(%s) would keep it",
                           variable->name, variable->name);
    }
}
