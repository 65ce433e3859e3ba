/* Deals the iterations of a partitioned nest to CPU gangs. Each gang takes one unbroken stretch of
 * them, and goes through it a row of the innermost loop at a time. */
#include "ir/walk.h"
#include "passes/lower/lower.h"

static bool can_stay_vector(const Lowering *lowering, const IrLoop *nest) {
    bool can = (nest->levels & IR_VECTOR) != 0;
    FOR_EACH (reduction, nest->clauses.reductions) {
        can &= reduction->item.length == NULL && !is_in_memory(lowering, reduction->item.variable);
    }
    return can;
}

/* Appends the innermost loop's iterations from `begin` up to `end`. */
static void emit_row(const Lowering *lowering, IrStatement *output, IrLoop *nest, IrStatement *body,
                     const IrExpression *begin, const IrExpression *end) {
    const LoopList loops = nest_loops(nest);
    IrLoop *innermost = loops.items[loops.count - 1];
    const IrType *type = innermost->index->type;
    IrLoop *row = NULL;
    /* The C compiler vectorizes best when the loop counts in the user's own index. */
    if (ir_is_integer(innermost->step, 1) && innermost->comparison == IR_LESS && type->size >= 4) {
        row = build_loop(output, ir_save(output, "first", ir_index_at(innermost, begin)),
                         ir_save(output, "end", ir_index_at(innermost, end)), ir_size(1))
                  ->loop;
        row->index->name = innermost->index->name;
        ir_rename(body, innermost->index, row->index);
        ir_append(row->body, body);
    } else {
        const bool is_narrow =
            type->size <= 4 && type->is_signed &&
            (ir_is_integer(innermost->step, 1) || ir_is_integer(innermost->step, -1));
        const IrType *counter = is_narrow ? ir_int32() : ir_int64();
        IrLoop rebased = *innermost;
        rebased.first = ir_save(output, "first", ir_index_at(innermost, begin));
        row = build_loop(output, ir_integer(counter, 0),
                         ir_save(output, "count", ir_convert(counter, size_difference(end, begin))),
                         ir_size(1))
                  ->loop;
        emit_iteration(row->body, (LoopList){(IrLoop *[]){&rebased}, 1, 0}, body,
                       IR_LIST(ir_use(row->index)), true);
    }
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
