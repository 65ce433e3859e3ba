/* Where a thread stands among the others, and how a group of them acts as one. */
#include "ir/walk.h"
#include "passes/lower/lower.h"

static const IrExpression *coordinate(const char *name, int dimension) {
    return build_query(name, ir_int64(), IR_LIST(ir_integer(ir_int32(), dimension)));
}

const IrExpression *thread_index(int dimension) {
    return coordinate("thread_index", dimension);
}

const IrExpression *block_size(int dimension) {
    return coordinate("block_size", dimension);
}

const IrExpression *gang_index(int dimension) {
    return coordinate("block_index", dimension);
}

const IrExpression *gang_count(int dimension) {
    return coordinate("grid_size", dimension);
}

const IrExpression *gang_number(void) {
    const IrExpression *row = size_sum(size_product(gang_index(2), gang_count(1)), gang_index(1));
    return size_sum(size_product(row, gang_count(0)), gang_index(0));
}

const IrExpression *index_in_group(Scope scope) {
    return scope == SCOPE_BLOCK   ? build_query("thread_in_block", ir_int64(), NO_ARGUMENTS)
           : scope == SCOPE_LANES ? thread_index(0)
                                  : ir_size(0);
}

const IrExpression *group_size(Scope scope) {
    return scope == SCOPE_BLOCK   ? build_query("block_threads", ir_int64(), NO_ARGUMENTS)
           : scope == SCOPE_LANES ? block_size(0)
                                  : ir_size(1);
}

void group_call(IrStatement *output, const char *name, Group group, IrExpressionList arguments) {
    if (group.scope == SCOPE_THREAD) {
        return;
    }
    const IrType *mask_type = ir_integer_type(4, false);
    const IrExpression *mask = group.scope == SCOPE_BLOCK ? ir_integer(mask_type, 0)
                               : group.mask != NULL
                                   ? group.mask
                                   : build_query("lanes_mask", mask_type, NO_ARGUMENTS);
    IrExpressionList all = IR_LIST(ir_integer(ir_int32(), group.scope), mask);
    FOR_EACH (argument, arguments) {
        LIST_APPEND(&all, *argument);
    }
    build_call(output, name, ir_void(), all);
}

/* The statement that stands `back` places before the block's last, or null. */
static IrStatement *from_end(const IrStatement *block, size_t back) {
    const IrStatementList statements = block->block.statements;
    return back < statements.count ? statements.items[statements.count - 1 - back] : NULL;
}

static bool is_barrier(const IrStatement *statement) {
    return statement != NULL && statement->kind == IR_CALL &&
           statement->call.intrinsic == ir_intrinsic("barrier");
}

static bool ends_with_barrier(const IrStatement *block, Scope scope) {
    const IrStatement *last = from_end(block, 0);
    return is_barrier(last) && ir_is_integer(last->call.arguments.items[0], scope);
}

void synchronize(const Lowering *lowering, IrStatement *output, Group group) {
    if (lowering->has_touched_memory && !ends_with_barrier(output, group.scope)) {
        group_call(output, "barrier", group, NO_ARGUMENTS);
    }
}

IrStatement *on_first_thread(const Lowering *lowering, IrStatement *output, Group group) {
    const IrExpression *is_first = size_is_equal(index_in_group(group.scope), ir_size(0));
    const IrStatement *earlier = from_end(output, 1);
    if (ends_with_barrier(output, group.scope) && earlier != NULL && earlier->kind == IR_IF &&
        ir_equal(earlier->branch.condition, is_first)) {
        return earlier->branch.then_body;
    }
    synchronize(lowering, output, group);
    IrStatement *body = build_if(output, is_first);
    group_call(output, "barrier", group, NO_ARGUMENTS);
    return body;
}

void drop_final_barrier(IrStatement *block) {
    IrStatement *last = from_end(block, 0);
    if (is_barrier(last)) {
        block->block.statements.count--;
    } else if (last != NULL && last->kind == IR_BLOCK) {
        drop_final_barrier(last);
    }
}
