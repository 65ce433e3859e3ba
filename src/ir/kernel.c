/* Makes and finds launches. */
#include "ir/kernel.h"

#include "ir/walk.h"

IrStatement *ir_launch(IrLaunch launch, Position position) {
    IrStatement *statement = ir_statement(IR_LAUNCH, position);
    statement->launch = arena_copy(&launch, sizeof launch);
    return statement;
}

static bool collect_launch(IrStatement *statement, void *context) {
    IrLaunchList *launches = context;
    if (statement->kind == IR_LAUNCH) {
        LIST_APPEND(launches, statement);
    }
    return true;
}

IrLaunchList ir_launches(IrStatement *program) {
    IrLaunchList launches = {0};
    ir_visit_statements(program, collect_launch, &launches);
    return launches;
}

const IrLink *ir_find_link(const IrLaunch *launch, const IrVariable *variable) {
    FOR_EACH (link, launch->links) {
        if (link->variable == variable) {
            return link;
        }
    }
    return NULL;
}

IrVariableList ir_launch_variables(const IrLaunch *launch) {
    IrVariableList variables = ir_free_variables(launch->body);
    FOR_EACH (reduction, launch->reductions) {
        ir_add_variable(&variables, reduction->item.variable);
        ir_add_mentioned(&variables, reduction->item.lower);
        ir_add_mentioned(&variables, reduction->item.length);
    }
    return variables;
}
