/* Turns a loop that adds into one element, such as c[i] += a[i][k] * b[k], into a reduction on a
 * scalar. That is right unless another access of the loop reaches the element. Each of those steps
 * evenly through memory, so a comparison with its first and last address decides, at run time. */
#include "analysis/cost.h"
#include "analysis/effects.h"
#include "analysis/origins.h"
#include "analysis/polynomial.h"
#include "ir/build.h"
#include "ir/dump.h"
#include "ir/walk.h"
#include "passes/schedule/schedule.h"

typedef struct {
    IrLoop *loop;
    const IrExpression *element;
    const IrExpression *is_apart; /* null if no test can tell */
} Accumulation;

static IrStatement *sole_statement(IrStatement *statement) {
    while (statement->kind == IR_BLOCK && statement->block.statements.count == 1 &&
           statement->block.locals.count == 0) {
        statement = statement->block.statements.items[0];
    }
    return statement;
}

static const IrExpression *address_at(const IrLoop *loop, const IrExpression *place,
                                      const IrExpression *iteration) {
    return ir_convert(ir_int64(),
                      ir_substitute(ir_address(place), loop->index, ir_index_at(loop, iteration)));
}

static bool steps_evenly(const IrLoop *loop, const IrExpression *place) {
    if (!ir_mentions(place, loop->index)) {
        return true;
    }
    if (place->kind != IR_ELEMENT) {
        return false;
    }
    WrapList wraps = {0};
    polynomial_of(ir_element_offset(place), &wraps);
    FOR_EACH (wrap, wraps) {
        if (wrap->type->size < 8) {
            return false;
        }
    }
    const IrExpression *stride = address_stride(place, loop->index, loop->body);
    return stride != NULL && !ir_mentions(stride, loop->index) &&
           !ir_mentions(place->operands.items[0], loop->index);
}

/* The test evaluates addresses, so no load in them may be one that the loop could skip. */
static bool keep_apart(const IrExpression *place, void *context) {
    Accumulation *sum = context;
    const bool is_conditional = ir_is_conditional(place);
    if (is_conditional || place->is_volatile) {
        sum->is_apart = NULL;
    }
    if (sum->is_apart == NULL || !ir_is_place(place) || place->kind == IR_VARIABLE ||
        !types_may_alias(place->type, sum->element->type)) {
        return sum->is_apart != NULL;
    }
    if (!steps_evenly(sum->loop, place)) {
        sum->is_apart = NULL;
        return false;
    }
    const IrExpression *first = address_at(sum->loop, place, ir_size(0));
    const IrExpression *last =
        address_at(sum->loop, place, size_difference(ir_trip_count(sum->loop), ir_size(1)));
    const IrExpression *own = ir_convert(ir_int64(), ir_address(sum->element));
    const IrExpression *is_below =
        size_is_less(size_sum(own, ir_size(sum->element->type->size - 1)), size_least(first, last));
    const IrExpression *is_above =
        size_is_less(size_sum(size_greatest(first, last), ir_size(place->type->size - 1)), own);
    sum->is_apart = ir_binary(IR_AND, sum->is_apart, ir_binary(IR_OR, is_below, is_above));
    return true;
}

/* When the loop may sum in a scalar; null if it has another form. */
static const IrExpression *find_condition(IrLoop *loop, const IrStatement *update) {
    const IrExpression *element = update->assign.place;
    const IrExpression *value = update->assign.value;
    if (element->kind != IR_ELEMENT || element->is_volatile || ir_place_variable(element) != NULL ||
        (element->type->kind != IR_TYPE_REAL && element->type->kind != IR_TYPE_INTEGER) ||
        value->kind != IR_BINARY ||
        (value->operation != IR_ADD && value->operation != IR_SUBTRACT) ||
        !ir_equal(value->operands.items[0], element) || !ir_is_integer(loop->step, 1) ||
        (loop->comparison != IR_LESS && loop->comparison != IR_LESS_EQUAL) ||
        loop->index->type != loop->limit->type || ir_mentions(element, loop->index) ||
        ir_mentions(loop->limit, loop->index) || ir_mentions(loop->first, loop->index)) {
        return NULL;
    }
    Accumulation sum = {loop, element, size_is_less(ir_size(0), ir_trip_count(loop))};
    const IrExpressionList others = IR_LIST(value->operands.items[1], loop->limit, loop->first,
                                            element->operands.items[0], ir_element_offset(element));
    FOR_EACH (other, others) {
        ir_visit_expression(*other, keep_apart, &sum);
    }
    return sum.is_apart;
}

static void sum_in_scalar(const Plan *plan, IrStatement *statement) {
    const IrStatement *update = sole_statement(statement->loop->body);
    const IrExpression *condition =
        update->kind == IR_ASSIGN ? find_condition(statement->loop, update) : NULL;
    if (condition == NULL) {
        return;
    }
    const IrExpression *element = update->assign.place;
    IrStatement *choice = ir_if(condition, statement->position);
    IrStatement *fast = choice->branch.then_body;
    const IrExpression *sum = ir_save(fast, "sum", element);
    IrStatement *scope = ir_append(fast, ir_block(statement->position));
    IrLoop *loop = ir_append(scope, ir_clone(statement))->loop;
    IrVariable *index = loop->index;
    LIST_APPEND(&scope->block.locals, ir_local_like(index));
    ir_rename(scope, index, scope->block.locals.items[0]);
    build_assign(fast, ir_use(index), ir_index_at(loop, ir_trip_count(loop)));
    IrStatement *addition = sole_statement(loop->body);
    addition->assign.place = sum;
    addition->assign.value = ir_binary(addition->assign.value->operation, sum,
                                       addition->assign.value->operands.items[1]);
    build_assign(fast, element, sum);
    loop->is_parallel = loop->clauses.mode != IR_LOOP_SEQ;
    if (loop->is_parallel) {
        LIST_APPEND(&loop->clauses.reductions,
                    (IrReduction){{.variable = sum->variable}, IR_ADD, true});
    }
    remark(plan->procedure, statement->position,
           "%s is summed in a scalar%s, where a test at run time finds that nothing else reads it",
           ir_expression_text(element), loop->is_parallel ? ", as a reduction" : "");
    statement->loop->is_generated = true;
    ir_append(choice->branch.else_body, arena_copy(statement, sizeof *statement));
    *statement = *choice;
}

static void search(const Plan *plan, IrStatement *statement, bool is_in_parallel_loop) {
    const IrLoop *loop = statement->kind == IR_LOOP ? statement->loop : NULL;
    if (is_in_parallel_loop && loop != NULL && !loop->is_parallel && loop->clauses.collapse <= 1 &&
        loop->clauses.reductions.count == 0 && !ir_contains(loop->body, IR_LOOP)) {
        sum_in_scalar(plan, statement);
        return;
    }
    const IrStatementList children = ir_children(statement);
    FOR_EACH (child, children) {
        search(plan, *child, is_in_parallel_loop || (loop != NULL && loop->is_parallel));
    }
}

void promote_accumulators(const Plan *plan) {
    if (!plan->launch->is_fallback) {
        search(plan, plan->body, false);
    }
}
