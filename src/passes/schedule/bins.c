/* Schedules a nest that makes many atomic additions to a small array, as a histogram does. Each
 * block adds into a copy in shared memory, and at its end adds the copy to the array.
 *
 * That puts the additions off. It changes nothing if they are the last things that an iteration
 * does with such elements, and nothing looks at the values that they find. */
#include "analysis/cost.h"
#include "analysis/effects.h"
#include "analysis/origins.h"
#include "analysis/polynomial.h"
#include "analysis/updates.h"
#include "ir/build.h"
#include "ir/dump.h"
#include "ir/walk.h"
#include "passes/schedule/schedule.h"

enum {
    BIN_BYTES = 24 << 10,
    CPU_BIN_BYTES = 64 << 10,
    BIN_THREADS = 512,
    BIN_BATCH = 8,
    FEWEST_HITS = 64, /* for each bin */
    MOST_ARRAYS = 4,
};

/* The additions that an iteration may have made so far. */
typedef struct {
    IrExpressionList places;
    IrVariableList found; /* the values that they find */
    bool is_refused;
} Order;

static bool check_use(const IrExpression *expression, void *context) {
    Order *order = context;
    if (expression->kind == IR_VARIABLE) {
        order->is_refused |= ir_has_variable(order->found, expression->variable);
    } else if (ir_is_place(expression)) {
        FOR_EACH (place, order->places) {
            order->is_refused |= types_may_alias((*place)->type, expression->type);
        }
    }
    return true;
}

static void check_addition(Order *order, const IrAtomic *atomic) {
    IrOperator operation = IR_ADD;
    const IrExpression *operand = atomic_operand(atomic, &operation);
    if (operand == NULL || operation != IR_ADD || atomic->place->kind != IR_ELEMENT) {
        order->is_refused = true;
        return;
    }
    ir_visit_expression(operand, check_use, order);
    ir_visit_expression(atomic->place->operands.items[0], check_use, order);
    ir_visit_expression(ir_element_offset(atomic->place), check_use, order);
    LIST_APPEND(&order->places, atomic->place);
    ir_add_variable(&order->found, atomic->old);
}

static void check_order(Order *order, IrStatement *statement) {
    if (statement->kind == IR_ATOMIC) {
        check_addition(order, &statement->atomic);
        return;
    }
    if (statement->kind == IR_CALL) {
        const Effects effects = statement_effects(statement);
        order->is_refused |=
            effects.has_atomics ||
            (order->places.count > 0 && (effects.reads_memory || effects.writes_memory));
    }
    const bool repeats = statement->kind == IR_LOOP || statement->kind == IR_REPEAT;
    const IrSlotList slots = ir_slots(statement);
    const IrStatementList children = ir_children(statement);
    for (int round = 0; round <= (repeats && ir_contains(statement, IR_ATOMIC)); round++) {
        FOR_EACH (slot, slots) {
            ir_visit_expression(**slot, check_use, order);
        }
        FOR_EACH (child, children) {
            check_order(order, *child);
        }
    }
}

/* The arrays in which the element to add to is hard to foresee. */
static IrExpressionList scattered_arrays(const Plan *plan, IrLoop *nest, IrExpressionList places) {
    const LoopList loops = nest_loops(nest);
    IrExpressionList arrays = {0};
    FOR_EACH (place, places) {
        const IrExpression *array = (*place)->operands.items[0];
        const IrType *type = (*place)->type;
        bool is_wanted =
            array->kind == IR_VARIABLE && ir_equal(host_form(array, plan->launch), array) &&
            type->kind != IR_TYPE_COMPLEX && (type->size == 4 || type->size == 8) &&
            likely_stride(*place, loops.items[loops.count - 1]->index, nest_body(nest)) == NULL;
        FOR_EACH (known, arrays) {
            is_wanted &= !ir_equal(*known, array);
        }
        if (is_wanted) {
            LIST_APPEND(&arrays, array);
        }
    }
    return arrays;
}

static IrExpressionList arrays_to_gather(const Plan *plan, IrLoop *nest) {
    Order order = {0};
    check_order(&order, nest_body(nest));
    const IrExpressionList arrays = scattered_arrays(plan, nest, order.places);
    return order.is_refused || arrays.count > MOST_ARRAYS ? (IrExpressionList){0} : arrays;
}

const IrExpression *gather_bins(Plan *plan, IrLoop *nest, IrStatement *host) {
    IrLaunch *launch = plan->launch;
    const IrExpressionList arrays = arrays_to_gather(plan, nest);
    if (arrays.count == 0) {
        return NULL;
    }
    const IrExpression *trips = host_form(nest_trip_count(nest), launch);
    const IrExpression *condition = ir_boolean(true);
    FOR_EACH (array, arrays) {
        const int64_t size = (*array)->type->element->size;
        const int64_t room = BIN_BYTES / (int64_t)arrays.count / size - 1;
        const IrExpression *bytes = build_query("bytes_after", ir_int64(), IR_LIST(*array));
        const IrExpression *count = ir_save(host, "bins", size_quotient(bytes, ir_size(size)));
        const IrExpression *suits =
            ir_binary(IR_AND, size_is_less(count, ir_size(room + 1)),
                      size_is_less(size_product(count, ir_size(FEWEST_HITS)), trips));
        /* With no known bins, all threads would contend for the copy's spare element. */
        condition =
            ir_binary(IR_AND, condition, ir_binary(IR_AND, size_is_less(ir_size(0), count), suits));
        LIST_APPEND(&launch->bins, (IrBins){*array, count, room});
        LIST_APPEND(&plan->notes,
                    arena_format("Each block sums its additions to %s in shared memory",
                                 ir_expression_text(*array)));
    }
    launch->most_threads = BIN_THREADS;
    launch->lanes = ir_size(launch->most_threads);
    nest->batch = nest->batch > 1 ? BIN_BATCH : 1;
    return condition;
}

/* A CPU does not know where an array ends. Its copy covers the first elements, and only those that
 * were added to are touched at the end. */
void gather_bins_on_cpu(Plan *plan, IrStatement *host) {
    IrLaunch *launch = plan->launch;
    const IrStatement *sole = ir_sole_loop(plan->body);
    if (sole == NULL || (sole->loop->levels & IR_GANG) == 0 ||
        !ir_contains(plan->body, IR_ATOMIC) || ir_contains(plan->body, IR_GOTO) ||
        launch->gangs[0] != NULL) {
        return;
    }
    const IrExpression *trips = host_form(nest_trip_count(sole->loop), launch);
    const IrExpressionList arrays = arrays_to_gather(plan, sole->loop);
    for (size_t index = 0; trips != NULL && index < arrays.count; index++) {
        const IrExpression *array = arrays.items[index];
        const int64_t room = CPU_BIN_BYTES / array->type->element->size;
        const IrExpression *count =
            size_least(size_quotient(trips, ir_size(FEWEST_HITS)), ir_size(room));
        LIST_APPEND(&launch->bins, (IrBins){array, ir_save(host, "bins", count), room});
        LIST_APPEND(&plan->notes,
                    arena_format("Each core sums its additions to the start of %s in a copy",
                                 ir_expression_text(array)));
    }
}
