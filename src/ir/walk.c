/* Visits and rewrites expressions and statements. */
#include "ir/walk.h"

void ir_visit_expression(const IrExpression *expression, IrExpressionVisitor *visit,
                         void *context) {
    if (expression == NULL || !visit(expression, context)) {
        return;
    }
    FOR_EACH (operand, expression->operands) {
        ir_visit_expression(*operand, visit, context);
    }
    if (expression->kind == IR_ELEMENT) {
        FOR_EACH (subscript, expression->subscripts) {
            ir_visit_expression(subscript->index, visit, context);
            ir_visit_expression(subscript->lower, visit, context);
            ir_visit_expression(subscript->stride, visit, context);
            ir_visit_expression(subscript->extent, visit, context);
        }
    }
}

IrStatementList ir_children(const IrStatement *statement) {
    IrStatementList children = {0};
    if (statement->kind == IR_BLOCK) {
        children = statement->block.statements;
        children.capacity = 0;
    } else if (statement->kind == IR_IF) {
        LIST_APPEND(&children, statement->branch.then_body);
        LIST_APPEND(&children, statement->branch.else_body);
    } else if (statement->kind == IR_LOOP) {
        children = (IrStatementList){&statement->loop->body, 1, 0};
    } else if (statement->kind == IR_REPEAT || statement->kind == IR_SWITCH) {
        LIST_APPEND(&children, statement->nested.body);
    }
    return children;
}

void ir_visit_statements(IrStatement *statement, IrStatementVisitor *visit, void *context) {
    if (statement == NULL || !visit(statement, context)) {
        return;
    }
    const IrStatementList children = ir_children(statement);
    FOR_EACH (child, children) {
        ir_visit_statements(*child, visit, context);
    }
}

/* Most statements have one or two. */
static void add_slot(IrSlotList *slots, const IrExpression **slot) {
    if (*slot != NULL && slots->capacity == 0) {
        *slots = (IrSlotList){arena_allocate(2 * sizeof slot), 0, 2};
    }
    if (*slot != NULL) {
        LIST_APPEND(slots, slot);
    }
}

static void add_slots(IrSlotList *slots, IrExpressionList list) {
    FOR_EACH (item, list) {
        add_slot(slots, item);
    }
}

static void add_loop_slots(IrSlotList *slots, IrLoop *loop) {
    add_slot(slots, &loop->first);
    add_slot(slots, &loop->limit);
    add_slot(slots, &loop->step);
    add_slot(slots, &loop->guard);
    add_slot(slots, &loop->product);
    add_slot(slots, &loop->clauses.gangs);
    add_slot(slots, &loop->clauses.workers);
    add_slot(slots, &loop->clauses.vector_length);
    add_slots(slots, loop->clauses.tile);
    FOR_EACH (item, loop->clauses.privates) {
        add_slot(slots, &item->lower);
        add_slot(slots, &item->length);
    }
    FOR_EACH (reduction, loop->clauses.reductions) {
        add_slot(slots, &reduction->item.lower);
        add_slot(slots, &reduction->item.length);
    }
}

IrSlotList ir_slots(IrStatement *statement) {
    IrSlotList slots = {0};
    switch (statement->kind) {
    case IR_ASSIGN:
        add_slot(&slots, &statement->assign.place);
        add_slot(&slots, &statement->assign.value);
        break;
    case IR_CALL:
        add_slot(&slots, &statement->call.result);
        add_slots(&slots, statement->call.arguments);
        break;
    case IR_IF:
        add_slot(&slots, &statement->branch.condition);
        break;
    case IR_LOOP:
        add_loop_slots(&slots, statement->loop);
        break;
    case IR_SWITCH:
        add_slot(&slots, &statement->nested.value);
        break;
    case IR_RETURN:
        add_slot(&slots, &statement->result);
        break;
    case IR_ALLOCATE:
        add_slot(&slots, &statement->allocated->element_count);
        break;
    case IR_ATOMIC:
        add_slot(&slots, &statement->atomic.place);
        add_slot(&slots, &statement->atomic.value);
        break;
    case IR_CACHE:
        add_slot(&slots, &statement->cache.first);
        add_slots(&slots, statement->cache.lengths);
        break;
    default:
        break;
    }
    return slots;
}

typedef struct {
    IrExpressionVisitor *visit;
    IrRewriter *rewrite;
    void *context;
} SlotWalk;

static bool walk_slots(IrStatement *statement, void *context) {
    const SlotWalk *walk = context;
    const IrSlotList slots = ir_slots(statement);
    FOR_EACH (slot, slots) {
        if (walk->visit != NULL) {
            ir_visit_expression(**slot, walk->visit, walk->context);
        } else {
            **slot = ir_rewrite(**slot, walk->rewrite, walk->context);
        }
    }
    return true;
}

void ir_visit_all(IrStatement *statement, IrExpressionVisitor *visit, void *context) {
    ir_visit_statements(statement, walk_slots, &(SlotWalk){.visit = visit, .context = context});
}

void ir_rewrite_all(IrStatement *statement, IrRewriter *rewrite, void *context) {
    ir_visit_statements(statement, walk_slots, &(SlotWalk){.rewrite = rewrite, .context = context});
}

/* Makes the node again from its changed children, so that it folds as a new one would. */
static const IrExpression *rebuild(const IrExpression *node) {
    const IrExpression *const *operands = node->operands.items;
    const IrExpression *result = NULL;
    switch (node->kind) {
    case IR_ELEMENT:
        result = ir_element(operands[0], node->subscripts);
        result = node->position.file == NULL ? result : ir_at(result, node->position);
        return node->is_volatile ? ir_volatile(result) : result;
    case IR_ADDRESS:
        return ir_address(operands[0]);
    case IR_UNARY:
        return ir_unary(node->operation, operands[0]);
    case IR_BINARY:
        return ir_binary(node->operation, operands[0], operands[1]);
    case IR_SELECT:
        return ir_select(operands[0], operands[1], operands[2]);
    case IR_CONVERT:
        return ir_convert(node->type, operands[0]);
    default:
        return arena_copy(node, sizeof *node);
    }
}

typedef struct {
    IrRewriter *rewrite;
    void *context;
    bool has_changed;
} ChildRewrite;

static const IrExpression *rewrite_child(ChildRewrite *walk, const IrExpression *child) {
    const IrExpression *result = ir_rewrite(child, walk->rewrite, walk->context);
    walk->has_changed |= result != child;
    return result;
}

static void rewrite_subscripts(ChildRewrite *walk, IrSubscriptList *subscripts) {
    const IrSubscript *const old = subscripts->items;
    for (size_t index = 0; index < subscripts->count; index++) {
        IrSubscript subscript = old[index];
        subscript.index = rewrite_child(walk, subscript.index);
        subscript.lower = rewrite_child(walk, subscript.lower);
        subscript.stride = rewrite_child(walk, subscript.stride);
        subscript.extent = rewrite_child(walk, subscript.extent);
        if (!walk->has_changed) {
            continue;
        }
        if (subscripts->items == old) {
            subscripts->items = arena_copy(old, subscripts->count * sizeof(IrSubscript));
            subscripts->capacity = subscripts->count;
        }
        subscripts->items[index] = subscript;
    }
}

const IrExpression *ir_rewrite(const IrExpression *expression, IrRewriter *rewrite, void *context) {
    if (expression == NULL) {
        return NULL;
    }
    IrExpression node = *expression;
    ChildRewrite walk = {rewrite, context, false};
    for (size_t index = 0; index < node.operands.count; index++) {
        const IrExpression *operand = rewrite_child(&walk, node.operands.items[index]);
        if (operand != node.operands.items[index]) {
            if (node.operands.items == expression->operands.items) {
                node.operands = ir_list(node.operands.count, node.operands.items);
            }
            node.operands.items[index] = operand;
        }
    }
    if (node.kind == IR_ELEMENT) {
        rewrite_subscripts(&walk, &node.subscripts);
    }
    return rewrite(walk.has_changed ? rebuild(&node) : expression, context);
}

typedef struct {
    const IrVariable *variable;
    const IrExpression *replacement;
} Substitution;

static const IrExpression *substitute(const IrExpression *expression, void *context) {
    const Substitution *substitution = context;
    if (expression->kind != IR_VARIABLE || expression->variable != substitution->variable) {
        return expression;
    }
    return expression->position.file == NULL
               ? substitution->replacement
               : ir_at(substitution->replacement, expression->position);
}

const IrExpression *ir_substitute(const IrExpression *expression, const IrVariable *variable,
                                  const IrExpression *replacement) {
    return ir_rewrite(expression, substitute, &(Substitution){variable, replacement});
}

void ir_substitute_all(IrStatement *statement, const IrVariable *variable,
                       const IrExpression *replacement) {
    ir_rewrite_all(statement, substitute, &(Substitution){variable, replacement});
}

typedef struct {
    IrStatementKind kind;
    bool is_found;
} KindSearch;

static bool find_kind(IrStatement *statement, void *context) {
    KindSearch *search = context;
    search->is_found |= statement->kind == search->kind;
    return !search->is_found;
}

bool ir_contains(IrStatement *statement, IrStatementKind kind) {
    KindSearch search = {kind, false};
    ir_visit_statements(statement, find_kind, &search);
    return search.is_found;
}

bool ir_is_conditional(const IrExpression *expression) {
    return expression->kind == IR_SELECT ||
           (expression->kind == IR_BINARY &&
            (expression->operation == IR_AND || expression->operation == IR_OR));
}

/* Temporaries that are built on each other could double in size at each step. */
enum { MOST_NODES = 400 };

static bool count_node(const IrExpression *expression, void *count) {
    (void)expression;
    return ++*(size_t *)count <= MOST_NODES;
}

size_t ir_node_count(const IrExpression *expression) {
    size_t nodes = 0;
    ir_visit_expression(expression, count_node, &nodes);
    return nodes;
}

bool ir_is_small(const IrExpression *expression) {
    return ir_node_count(expression) <= MOST_NODES;
}
