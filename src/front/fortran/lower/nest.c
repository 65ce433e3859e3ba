/* Loops over the elements of arrays, the first dimension innermost.
 *
 * Under kernels they are marked independent, since the front end has ruled out overlap. Elsewhere a
 * mark would spread them over the gangs, each of which must run the whole statement; unmarked, they
 * are judged like the user's own loops. */
#include "front/fortran/lower/arrays.h"

static bool is_in_kernels(const FLowering *lowering) {
    return lowering->construct != NULL && lowering->construct->kind == IR_KERNELS;
}

bool f_is_at_kernel_level(const FLowering *lowering) {
    return is_in_kernels(lowering) && lowering->loop_depth == 0;
}

bool f_has_few_elements(uint8_t rank, FCounters extents) {
    const IrExpression *count = f_count_of(rank, extents);
    return count->kind == IR_INTEGER && count->integer <= F_FEW_ELEMENTS;
}

const IrExpression *f_element_number(uint8_t rank, FCounters extents, FCounters counters) {
    const IrExpression *number = ir_size(0);
    for (size_t axis = rank; axis-- > 0;) {
        number = size_sum(size_product(number, extents[axis]), counters[axis]);
    }
    return number;
}

void f_split_number(uint8_t rank, FCounters extents, const IrExpression *number,
                    const IrExpression **counters) {
    for (size_t axis = 0; axis < rank; axis++) {
        const IrExpression *extent = size_greatest(extents[axis], ir_size(1));
        counters[axis] = axis + 1 < rank ? ir_binary(IR_REMAINDER, number, extent) : number;
        number = size_quotient(number, extent);
    }
}

void f_enter_loop(FLowering *lowering, IrStatement *loop, FOrder order,
                  IrReductionList reductions) {
    IrLoopClauses *clauses = &loop->loop->clauses;
    clauses->position = loop->position;
    if (order != F_ANY_ORDER) {
        clauses->mode = IR_LOOP_SEQ;
        loop->loop->is_generated = true;
    } else if (is_in_kernels(lowering)) {
        clauses->mode = IR_LOOP_INDEPENDENT;
        FOR_EACH (reduction, reductions) {
            LIST_APPEND(&clauses->reductions, *reduction);
        }
    }
    lowering->block = f_emit(lowering, loop)->loop->body;
    lowering->loop_depth++;
}

static void open_loops(FNest *nest) {
    FLowering *lowering = nest->lowering;
    nest->outer_depth = lowering->loop_depth;
    nest->outer = f_enter_block(lowering, nest->position);
    for (size_t axis = nest->rank; axis-- > 0;) {
        if (ir_is_integer(nest->extents[axis], 1)) {
            nest->counters[axis] = ir_size(0);
            continue;
        }
        IrVariable *index =
            ir_temporary(lowering->block, arena_format("dimension %zu", axis + 1), ir_int64());
        index->is_counter = true;
        nest->counters[axis] = ir_use(index);
        f_enter_loop(
            lowering,
            ir_loop(index, ir_size(0), IR_LESS, nest->extents[axis], ir_size(1), nest->position),
            nest->order, nest->reductions);
    }
}

bool f_next_elements(FNest *nest) {
    const int64_t pass = nest->passes++;
    if (nest->rank == 0 ||
        (nest->order != F_IN_ORDER_ROLLED && f_has_few_elements(nest->rank, nest->extents))) {
        f_split_number(nest->rank, nest->extents, ir_size(pass), nest->counters);
        return pass < f_count_of(nest->rank, nest->extents)->integer;
    }
    if (pass == 0) {
        open_loops(nest);
        return true;
    }
    nest->lowering->block = nest->outer;
    nest->lowering->loop_depth = nest->outer_depth;
    return false;
}
