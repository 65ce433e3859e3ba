/* The iterations of a do concurrent may all use one array or record as scratch space, each writing
 * a part before it reads that part (Fortran 2018, 11.1.7.5). Where no analysis shows which parts,
 * each iteration works on a copy. The copy starts with the original's values, for the parts that no
 * iteration writes, and its stores go to the original too, for those that just one does. */
#include "analysis/clauses.h"
#include "analysis/common_writes.h"
#include "analysis/scalars.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "passes/loops/collapse.h"
#include "passes/loops/locals.h"
#include "passes/loops/plan.h"

enum { LARGEST_COPY = 4096 }; /* in bytes */

typedef struct {
    IrVariable *variable, *original;
    size_t mentions, stores;
} Uses;

static bool count_mention(const IrExpression *expression, void *context) {
    Uses *uses = context;
    uses->mentions += expression->kind == IR_VARIABLE && expression->variable == uses->variable;
    return true;
}

static bool is_store_to(const IrStatement *statement, const IrVariable *variable) {
    return statement->kind == IR_ASSIGN && ir_place_variable(statement->assign.place) == variable;
}

static bool count_store(IrStatement *statement, void *context) {
    Uses *uses = context;
    uses->stores += is_store_to(statement, uses->variable);
    return true;
}

static bool is_only_stored_to(IrStatement *body, IrVariable *variable) {
    Uses uses = {.variable = variable};
    ir_visit_all(body, count_mention, &uses);
    ir_visit_statements(body, count_store, &uses);
    return uses.mentions == uses.stores;
}

static const IrExpression *use_original(const IrExpression *expression, void *context) {
    const Uses *uses = context;
    return expression->kind == IR_VARIABLE && expression->variable == uses->variable
               ? ir_use(uses->original)
               : expression;
}

/* The original comes first, since the value may read what the store replaces. */
static bool store_to_both(IrStatement *statement, void *context) {
    const Uses *uses = context;
    if (!is_store_to(statement, uses->variable))
        return true;
    const IrStatement *store = ir_wrap(statement);
    IrStatement *echo = ir_assign(ir_rewrite(store->assign.place, use_original, context),
                                  store->assign.value, store->position);
    echo->assign.is_echo = true;
    ir_insert(statement, 0, echo);
    return false;
}

static void copy_speculatively(IrStatement *block, const IrExpression *place,
                               const IrExpression *value) {
    ir_append(block, ir_assign(place, value, block->position))->assign.is_speculative = true;
}

static IrStatement *initial_copy(IrVariable *copy, IrVariable *original, Position position) {
    IrStatement *block = ir_block(position);
    if (original->type->kind != IR_TYPE_ARRAY) {
        copy_speculatively(block, ir_use(copy), ir_use(original));
        return block;
    }
    IrLoop *loop = build_loop(block, ir_size(0), ir_size(original->type->count), ir_size(1))->loop;
    loop->clauses = (IrLoopClauses){.mode = IR_LOOP_SEQ, .position = position, .collapse = 1};
    copy_speculatively(loop->body, ir_index(ir_address(ir_use(copy)), ir_use(loop->index)),
                       ir_index(ir_address(ir_use(original)), ir_use(loop->index)));
    return block;
}

typedef struct {
    const IrVariable *variable;
    IrExpressionList stored, exposed; /* so far; the latter were read before any store to them */
    bool accumulates;
} Order;

static bool are_apart(const IrExpression *left, const IrExpression *right) {
    if (left->kind == IR_FIELD && right->kind == IR_FIELD)
        return left->field != right->field &&
               ir_equal(left->operands.items[0], right->operands.items[0]);
    return left->kind == IR_ELEMENT && right->kind == IR_ELEMENT &&
           ir_element_offset(left)->kind == IR_INTEGER &&
           ir_element_offset(right)->kind == IR_INTEGER && !ir_equal(left, right);
}

static bool note_read(const IrExpression *expression, void *context) {
    Order *order = context;
    bool is_exposed = ir_is_place(expression) && ir_place_variable(expression) == order->variable;
    FOR_EACH (place, order->stored)
        is_exposed = is_exposed && are_apart(*place, expression);
    if (is_exposed)
        LIST_APPEND(&order->exposed, expression);
    return true;
}

static bool note_order(IrStatement *statement, void *context) {
    Order *order = context;
    if (statement->kind == IR_IF)
        ir_visit_expression(statement->branch.condition, note_read, order);
    if (statement->kind == IR_ASSIGN)
        ir_visit_expression(statement->assign.value, note_read, order);
    if (is_store_to(statement, order->variable)) {
        FOR_EACH (place, order->exposed)
            order->accumulates |= ir_equal(*place, statement->assign.place);
        LIST_APPEND(&order->stored, statement->assign.place);
    }
    return true;
}

/* Whether an iteration replaces a part that it has read from another, as `sums = sums + x` does. */
static bool accumulates(IrStatement *body, const IrVariable *variable) {
    Order order = {.variable = variable};
    ir_visit_statements(body, note_order, &order);
    return order.accumulates;
}

/* A store through a pointer to the copy would miss the original, and the copies of a pointer in it
 * would share their target. */
static bool can_copy(const PlanRequest *request, IrStatement *body, const IrVariable *variable) {
    const IrType *type = variable->type;
    return ir_type_is_aggregate(type) && type->size > 0 && type->size <= LARGEST_COPY &&
           variable->storage != IR_STORAGE_GLOBAL && !ir_contains(body, IR_ATOMIC) &&
           !ir_type_holds_pointers(type) && !accumulates(body, variable) &&
           !(ir_has_variable(ir_escaping_variables(body), variable) &&
             is_live_after(request->region, request->loop, variable));
}

bool copy_scratch(const PlanRequest *request) {
    const IrStatementList loops = covered_loops(request->loop);
    IrStatement *body = loops.items[loops.count - 1]->loop->body;
    IrVariableList indices = {0};
    FOR_EACH (loop, loops)
        LIST_APPEND(&indices, (*loop)->loop->index);
    const IrVariableList written = commonly_written(body, indices);
    IrVariableList copied = {0};
    FOR_EACH (variable, written) {
        if (find_reduction_item(request->listed, *variable) != NULL ||
            find_reduction_item(request->outer, *variable) != NULL ||
            is_only_stored_to(body, *variable))
            continue;
        if (!can_copy(request, body, *variable))
            return false;
        LIST_APPEND(&copied, *variable);
    }
    FOR_EACH (original, copied) {
        const bool is_kept = is_live_after(request->region, request->loop, *original);
        IrVariable *copy = localize_in(body, *original);
        if (is_kept)
            ir_visit_statements(body, store_to_both, &(Uses){copy, *original, 0, 0});
        ir_insert(body, 0, initial_copy(copy, *original, body->position));
        remark(request->region->procedure, request->loop->position,
               "Generating implicit local_init(%s): all iterations write it", copy->name);
    }
    return true;
}
