/* Deals the iterations of a partitioned nest to CPU gangs. Each gang takes one unbroken stretch of
 * them, and goes through it a row of the innermost loop at a time. */
#include "ir/walk.h"
#include "passes/lower/lower.h"

enum { LONGEST_ROW = 1 << 30 };

static bool can_stay_vector(const Lowering *lowering, const IrLoop *nest) {
    bool can = (nest->levels & IR_VECTOR) != 0;
    FOR_EACH (reduction, nest->clauses.reductions) {
        can &= reduction->item.length == NULL && !is_in_memory(lowering, reduction->item.variable);
    }
    return can;
}

/* Each of these two appends an empty loop, and makes `body` use its index. */
static IrLoop *row_of_indices(IrStatement *output, const IrLoop *loop, IrStatement *body,
                              const IrExpression *begin, const IrExpression *end) {
    IrLoop *row = build_loop(output, ir_save(output, "first", ir_far_index_at(loop, begin)),
                             ir_save(output, "end", ir_far_index_at(loop, end)), ir_size(1))
                      ->loop;
    row->index->name = loop->index->name;
    ir_rename(body, loop->index, row->index);
    return row;
}

/* A narrow counter lets the C compiler see that the index cannot wrap. A loop that may start below
 * zero may be too long for one, and runs in stretches. */
static IrLoop *counted_row(IrStatement *output, const IrLoop *loop, IrStatement *body,
                           const IrExpression *begin, const IrExpression *end) {
    const bool ascends = ir_is_integer(loop->step, 1);
    const bool is_narrow = loop->index->type->size <= 4 && loop->index->type->is_signed &&
                           (ascends || ir_is_integer(loop->step, -1));
    if (is_narrow && !(ascends && loop->first->kind == IR_INTEGER && loop->first->integer > 0)) {
        IrLoop *stretches = build_loop(output, begin, end, ir_size(LONGEST_ROW))->loop;
        output = stretches->body;
        begin = ir_use(stretches->index);
        end = size_least(end, size_sum(begin, ir_size(LONGEST_ROW)));
    }
    const IrType *counter = is_narrow ? ir_int32() : ir_int64();
    IrLoop rebased = *loop;
    rebased.first = ir_save(output, "first", ir_far_index_at(loop, begin));
    const IrExpression *count =
        ir_save(output, "count", ir_convert(counter, size_difference(end, begin)));
    IrLoop *row = build_loop(output, ir_integer(counter, 0), count, ir_size(1))->loop;
    const IrExpression *index =
        (is_narrow ? ir_index_at : ir_far_index_at)(&rebased, ir_use(row->index));
    ir_rename(body, loop->index, ir_save(row->body, loop->index->name, index)->variable);
    return row;
}

/* Appends the innermost loop's iterations from `begin` up to `end`. */
static void emit_row(const Lowering *lowering, IrStatement *output, IrLoop *nest, IrStatement *body,
                     const IrExpression *begin, const IrExpression *end) {
    const LoopList loops = nest_loops(nest);
    IrLoop *innermost = loops.items[loops.count - 1];
    const IrType *type = innermost->index->type;
    /* The C compiler vectorizes best when the loop counts in the user's own index. */
    const bool keeps_index =
        ir_is_integer(innermost->step, 1) && innermost->comparison == IR_LESS && type->size >= 4;
    IrLoop *row = (keeps_index ? row_of_indices : counted_row)(output, innermost, body, begin, end);
    ir_append(row->body, body);
    if (can_stay_vector(lowering, nest)) {
        row->levels = IR_VECTOR;
        FOR_EACH (reduction, nest->clauses.reductions) {
            LIST_APPEND(&row->clauses.reductions, *reduction);
        }
    }
}

static void emit_rows(const Lowering *lowering, IrStatement *output, IrLoop *nest,
                      IrStatement *body, IrExpressionList trips, const IrExpression *begin,
                      const IrExpression *end) {
    const IrExpression *width = LIST_AT(trips, trips.count - 1);
    trips.count--;
    IrStatement *some = build_if(output, size_is_less(begin, end));
    IrLoop *rows = build_loop(some, size_quotient(begin, width),
                              ir_save(some, "rows", size_quotient_up(end, width)), ir_size(1))
                       ->loop;
    const IrExpression *start =
        ir_save(rows->body, "start", size_product(ir_use(rows->index), width));
    IrStatement *row = ir_block(output->position);
    emit_row(lowering, row, nest, body, size_greatest(size_difference(begin, start), ir_size(0)),
             size_least(size_difference(end, start), width));
    emit_iteration(rows->body, nest_loops(nest), row,
                   unflatten(rows->body, ir_use(rows->index), trips), true);
}

/* The first iteration of a gang, where the first gangs take one more than the rest. */
static const IrExpression *share_start(const IrExpression *total, const IrExpression *gang,
                                       const IrExpression *gangs) {
    return size_sum(size_product(size_quotient(total, gangs), gang),
                    size_least(gang, ir_binary(IR_REMAINDER, total, gangs)));
}

void lower_cpu_loop(Lowering *lowering, IrStatement *output, IrStatement *statement) {
    IrLoop *nest = statement->loop;
    const LoopList loops = nest_loops(nest);
    IrStatement *block = ir_append(output, ir_block(statement->position));
    IrStatement *body = ir_block(statement->position);
    lower_for_device(lowering, body, nest_body(nest), ONE_THREAD);

    IrExpressionList trips = {0};
    const IrExpression *end = ir_size(1);
    FOR_EACH (loop, loops) {
        LIST_APPEND(&trips, build_value(block, "trips", ir_trip_count(*loop)));
        end = size_product(end, trips.items[trips.count - 1]);
    }
    const IrExpression *begin = ir_size(0);
    if ((nest->levels & IR_GANG) != 0) {
        const int dimension =
            nest->clauses.gang_dimension > 1 ? nest->clauses.gang_dimension - 1 : 0;
        const IrExpression *gang = gang_index(dimension);
        begin = ir_save(block, "begin", share_start(end, gang, gang_count(dimension)));
        end = ir_save(block, "end",
                      share_start(end, size_sum(gang, ir_size(1)), gang_count(dimension)));
    }
    if (loops.count == 1) {
        emit_row(lowering, block, nest, body, begin, end);
    } else {
        emit_rows(lowering, block, nest, body, trips, begin, end);
    }
}
