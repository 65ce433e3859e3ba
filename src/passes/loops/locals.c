/* Replaces variables by locals. */
#include "passes/loops/locals.h"

#include "ir/walk.h"

IrVariable *localize_in(IrStatement *block, IrVariable *variable) {
    IrVariable *local = ir_local_like(variable);
    local->is_constant = false;
    ir_rename(block, variable, local);
    LIST_APPEND(&block->block.locals, local);
    if (local->type->kind == IR_TYPE_ARRAY && local->type->count == IR_UNKNOWN_COUNT) {
        IrStatement *allocation = ir_statement(IR_ALLOCATE, block->position);
        allocation->allocated = local;
        ir_insert(block, 0, allocation);
    }
    return local;
}

IrStatement *localize_index(IrStatement *loop) {
    IrStatement *block = loop;
    loop = ir_wrap(block);
    const IrExpression *first = loop->loop->first;
    localize_in(block, loop->loop->index);
    loop->loop->first = first;
    return loop;
}

static bool drop_from_block(IrStatement *statement, void *context) {
    (void)context;
    if (statement->kind == IR_BLOCK && statement->block.locals.count > 0) {
        const IrVariableList locals = statement->block.locals;
        statement->block.locals = (IrVariableList){0};
        const IrVariableList mentioned = ir_free_variables(statement);
        FOR_EACH (local, locals) {
            if (ir_has_variable(mentioned, *local)) {
                LIST_APPEND(&statement->block.locals, *local);
            }
        }
    }
    return true;
}

void drop_unused_locals(IrStatement *statement) {
    ir_visit_statements(statement, drop_from_block, NULL);
}
