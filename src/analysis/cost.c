/* Estimates that guide the schedule. */
#include "analysis/cost.h"

#include "analysis/effects.h"
#include "analysis/polynomial.h"
#include "ir/walk.h"

#include <stdlib.h>

enum {
    LOOP_WEIGHT = 8, /* how many times a loop is taken to run */
    HEAVIEST = 1 << 24,
    DIVISION_COST = 10,
    CACHE_LINE = 64,
};

static bool collect_access(const IrExpression *expression, void *context) {
    IrExpressionList *accesses = context;
    if (expression->kind == IR_ELEMENT && expression->subscripts.count > 0) {
        LIST_APPEND(accesses, expression);
    }
    return true;
}

void add_memory_accesses(IrExpressionList *accesses, const IrExpression *expression) {
    ir_visit_expression(expression, collect_access, accesses);
}

IrExpressionList memory_accesses(IrStatement *statement) {
    IrExpressionList accesses = {0};
    ir_visit_all(statement, collect_access, &accesses);
    return accesses;
}

static bool count_operation(const IrExpression *expression, void *context) {
    int64_t *count = context;
    if (expression->kind == IR_INTRINSIC) {
        *count += expression->intrinsic->cost;
    } else if (expression->kind == IR_BINARY) {
        const bool divides =
            expression->operation == IR_DIVIDE || expression->operation == IR_REMAINDER;
        *count += divides ? DIVISION_COST : 1;
    } else if (expression->kind == IR_ELEMENT) {
        *count += 1;
    }
    return true;
}

static bool count_call(IrStatement *statement, void *count) {
    *(int64_t *)count += statement->kind == IR_CALL || statement->kind == IR_ATOMIC ? CALL_COST : 0;
    return true;
}

int64_t operation_count(IrStatement *statement) {
    int64_t count = 1;
    ir_visit_all(statement, count_operation, &count);
    ir_visit_statements(statement, count_call, &count);
    return count;
}

int64_t expression_cost(const IrExpression *expression) {
    int64_t count = 0;
    ir_visit_expression(expression, count_operation, &count);
    return count;
}

bool has_unknown_strides(const IrExpression *element) {
    FOR_EACH (subscript, element->subscripts) {
        if (subscript->stride->kind == IR_INTEGER) {
            return false;
        }
    }
    return element->subscripts.count > 0 && element->subscripts.items[0].lower != NULL;
}

const IrExpression *with_unit_stride(const IrExpression *element) {
    IrSubscriptList subscripts = {0};
    FOR_EACH (subscript, element->subscripts) {
        LIST_APPEND(&subscripts, *subscript);
    }
    LIST_AT(subscripts, 0).stride = ir_size(1);
    return ir_element(element->operands.items[0], subscripts);
}

const IrExpression *likely_stride(const IrExpression *access, const IrVariable *index,
                                  IrStatement *scope) {
    return address_stride(has_unknown_strides(access) ? with_unit_stride(access) : access, index,
                          scope);
}

/* From 0 for a shared or neighbouring element to 4 for a cache line of its own. */
static int64_t access_cost(const IrExpression *access, IrStatement *scope,
                           const IrVariable *index) {
    const IrVariable *array = ir_place_variable(access);
    if (array != NULL && declares(scope, array)) {
        return 0;
    }
    const IrExpression *stride = likely_stride(access, index, scope);
    if (stride == NULL || stride->kind != IR_INTEGER) {
        return 4;
    }
    const int64_t elements = llabs(stride->integer);
    return elements <= 1                                                         ? 0
           : elements < CACHE_LINE && elements * access->type->size < CACHE_LINE ? 1
                                                                                 : 4;
}

/* Whether the loop starts at an unforeseeable place for each value of the index, as one over a row
 * of a sparse matrix does. The elements that it goes through are then scattered too. */
static bool starts_anywhere(const IrLoop *loop, IrStatement *scope, const IrVariable *index) {
    const IrExpression *start = ir_index(ir_integer(ir_pointer_type(ir_int32()), 0), loop->first);
    return loop->index != index && address_stride(start, index, scope) == NULL;
}

static int64_t weighted_cost(IrStatement *statement, IrStatement *scope, const IrVariable *index,
                             int64_t weight) {
    int64_t cost = 0;
    const IrSlotList slots = ir_slots(statement);
    FOR_EACH (slot, slots) {
        IrExpressionList accesses = {0};
        ir_visit_expression(**slot, collect_access, &accesses);
        FOR_EACH (access, accesses) {
            cost += weight * access_cost(*access, scope, index);
        }
    }
    const bool repeats = statement->kind == IR_LOOP || statement->kind == IR_REPEAT;
    const int64_t inner_weight = repeats && weight < HEAVIEST ? weight * LOOP_WEIGHT : weight;
    const IrStatementList children = ir_children(statement);
    FOR_EACH (child, children) {
        cost += weighted_cost(*child, scope, index, inner_weight);
    }
    if (statement->kind == IR_LOOP && starts_anywhere(statement->loop, scope, index)) {
        cost += 4 * inner_weight * (int64_t)memory_accesses(statement->loop->body).count;
    }
    return cost;
}

int64_t scatter_cost(IrStatement *statement, IrStatement *scope, const IrVariable *index) {
    return weighted_cost(statement, scope, index, 1);
}

bool has_indirect_access(IrStatement *statement, const IrVariable *index) {
    const IrExpressionList accesses = memory_accesses(statement);
    FOR_EACH (access, accesses) {
        if (address_stride(*access, index, statement) == NULL) {
            return true;
        }
    }
    return false;
}
