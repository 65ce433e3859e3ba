/* A closure that the host made holds host pointers, which no clause can attach. Where its body is
 * inlined, the later passes see those pointers and translate them. For a call that remains, they
 * are shown the same loads: the callee gets a copy whose pointers are assigned one by one. */
#include "ir/walk.h"
#include "passes/inline/inline.h"

#include <string.h>

static bool holds_pointer(const IrType *type) {
    FOR_EACH (field, type->fields) {
        if (holds_pointer((*field)->type))
            return true;
    }
    return type->kind == IR_TYPE_POINTER;
}

static bool is_host_closure(const IrExpression *place) {
    const IrVariable *variable = ir_is_place(place) ? ir_place_variable(place) : NULL;
    return variable != NULL && variable->storage == IR_STORAGE_CAPTURED &&
           place->type->kind == IR_TYPE_RECORD && strcmp(place->type->name, "lambda") == 0 &&
           holds_pointer(place->type);
}

static void copy_pointers(IrStatement *block, const IrExpression *to, const IrExpression *from) {
    if (to->type->kind == IR_TYPE_POINTER)
        ir_append(block, ir_assign(to, ir_at(from, block->position), block->position));
    FOR_EACH (field, to->type->fields)
        copy_pointers(block, ir_field(to, *field), ir_field(from, *field));
}

static bool pass_copies(IrStatement *statement, void *context) {
    (void)context;
    if (statement->kind != IR_CALL || statement->call.function == NULL)
        return true;
    IrStatement *block = ir_block(statement->position);
    FOR_EACH (argument, statement->call.arguments) {
        const bool is_address = (*argument)->kind == IR_ADDRESS;
        const IrExpression *closure = is_address ? (*argument)->operands.items[0] : *argument;
        if (!is_host_closure(closure))
            continue;
        const IrExpression *copy = ir_save(block, "closure", closure);
        copy_pointers(block, copy, closure);
        *argument = is_address ? ir_address(copy) : copy;
    }
    if (block->block.statements.count > 0) {
        ir_append(block, arena_copy(statement, sizeof *statement));
        *statement = *block;
    }
    return false;
}

void expose_closure_pointers(IrStatement *body) {
    ir_visit_statements(body, pass_copies, NULL);
}
