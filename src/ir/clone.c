/* Copies statements, and renames the variables in them. */
#include "ir/kernel.h"
#include "ir/walk.h"

#include <glib.h>

IrNameList ir_names(IrStatement *statement) {
    IrNameList names = {0};
    if (statement->kind == IR_BLOCK) {
        FOR_EACH (local, statement->block.locals) {
            LIST_APPEND(&names, local);
        }
    } else if (statement->kind == IR_LOOP) {
        IrLoop *loop = statement->loop;
        LIST_APPEND(&names, &loop->index);
        FOR_EACH (item, loop->clauses.privates) {
            LIST_APPEND(&names, &item->variable);
        }
        FOR_EACH (reduction, loop->clauses.reductions) {
            LIST_APPEND(&names, &reduction->item.variable);
        }
        FOR_EACH (variable, loop->last_values) {
            LIST_APPEND(&names, variable);
        }
    } else if (statement->kind == IR_ALLOCATE) {
        LIST_APPEND(&names, &statement->allocated);
    } else if (statement->kind == IR_ATOMIC && statement->atomic.old != NULL) {
        LIST_APPEND(&names, &statement->atomic.old);
    }
    return names;
}

/* A renaming is a table from old variables and labels to new ones. */
static void *renamed(GHashTable *renaming, void *old) {
    void *replacement = g_hash_table_lookup(renaming, old);
    return replacement == NULL ? old : replacement;
}

static const IrExpression *rename_use(const IrExpression *expression, void *renaming) {
    IrVariable *replacement = expression->kind == IR_VARIABLE
                                  ? g_hash_table_lookup(renaming, expression->variable)
                                  : NULL;
    if (replacement == NULL) {
        return expression;
    }
    IrExpression *use = ir_expression(IR_VARIABLE, replacement->type, (IrExpressionList){0});
    use->variable = replacement;
    use->is_volatile = replacement->is_volatile;
    use->position = expression->position;
    return use;
}

static bool rename_names(IrStatement *statement, void *renaming) {
    const IrNameList names = ir_names(statement);
    FOR_EACH (name, names) {
        **name = renamed(renaming, **name);
    }
    if (statement->kind == IR_BLOCK) {
        statement->block.exit = renamed(renaming, statement->block.exit);
    } else if (statement->kind == IR_LEAVE || statement->kind == IR_LABEL ||
               statement->kind == IR_GOTO) {
        statement->label = renamed(renaming, statement->label);
    }
    return true;
}

/* Names come first: an allocation's size is kept in its variable, which must be the new one. */
static void apply_renaming(IrStatement *statement, GHashTable *renaming) {
    ir_visit_statements(statement, rename_names, renaming);
    ir_rewrite_all(statement, rename_use, renaming);
    g_hash_table_destroy(renaming);
}

void ir_rename(IrStatement *statement, const IrVariable *variable, IrVariable *replacement) {
    GHashTable *renaming = g_hash_table_new(NULL, NULL);
    g_hash_table_insert(renaming, (gpointer)variable, replacement);
    apply_renaming(statement, renaming);
}

IrVariable *ir_local_like(const IrVariable *variable) {
    IrVariable *local =
        ir_new_variable(variable->name, variable->type, IR_STORAGE_LOCAL, variable->position);
    local->is_temporary = variable->is_temporary;
    local->is_counter = variable->is_counter;
    local->is_unshared = variable->is_unshared;
    local->is_restrict = variable->is_restrict;
    local->is_volatile = variable->is_volatile;
    local->element_count = variable->element_count;
    FOR_EACH (dimension, variable->shape) {
        LIST_APPEND(&local->shape, *dimension);
    }
    return local;
}

#define OWN_ITEMS(list)                                                                            \
    ((list).items = arena_copy((list).items, (list).count * sizeof(__typeof__(*(list).items))),    \
     (list).capacity = (list).count)

static IrStatement *copy_statement(const IrStatement *statement, GHashTable *renaming);

static void copy_block(IrBlock *block, GHashTable *renaming) {
    OWN_ITEMS(block->locals);
    OWN_ITEMS(block->statements);
    FOR_EACH (local, block->locals) {
        g_hash_table_insert(renaming, *local, ir_local_like(*local));
    }
    if (block->exit != NULL) {
        g_hash_table_insert(renaming, block->exit, ir_new_label(block->exit->name));
    }
    FOR_EACH (child, block->statements) {
        *child = copy_statement(*child, renaming);
    }
}

static IrLoop *copy_loop(const IrLoop *original, GHashTable *renaming) {
    IrLoop *loop = arena_copy(original, sizeof *original);
    OWN_ITEMS(loop->clauses.tile);
    OWN_ITEMS(loop->clauses.privates);
    OWN_ITEMS(loop->clauses.reductions);
    OWN_ITEMS(loop->last_values);
    loop->body = copy_statement(loop->body, renaming);
    return loop;
}

static IrStatement *copy_statement(const IrStatement *statement, GHashTable *renaming) {
    IrStatement *copy = arena_copy(statement, sizeof *statement);
    switch (copy->kind) {
    case IR_BLOCK:
        copy_block(&copy->block, renaming);
        break;
    case IR_CALL:
        OWN_ITEMS(copy->call.arguments);
        break;
    case IR_IF:
        copy->branch.then_body = copy_statement(copy->branch.then_body, renaming);
        copy->branch.else_body = copy_statement(copy->branch.else_body, renaming);
        break;
    case IR_LOOP:
        copy->loop = copy_loop(copy->loop, renaming);
        break;
    case IR_REPEAT:
    case IR_SWITCH:
        copy->nested.body = copy_statement(copy->nested.body, renaming);
        break;
    case IR_LABEL:
        g_hash_table_insert(renaming, copy->label, ir_new_label(copy->label->name));
        break;
    case IR_CACHE:
        OWN_ITEMS(copy->cache.lengths);
        break;
    case IR_LAUNCH:
        internal_error(copy->position, "a launch cannot be copied");
    default:
        break;
    }
    return copy;
}

IrStatement *ir_clone(const IrStatement *statement) {
    GHashTable *renaming = g_hash_table_new(NULL, NULL);
    IrStatement *copy = copy_statement(statement, renaming);
    apply_renaming(copy, renaming);
    return copy;
}
