/* Gives each gang its own copy of the arrays that it only adds to; see IrBins. An addition that
 * falls outside the copy goes to the array itself. */
#include "ir/walk.h"
#include "passes/lower/lower.h"

/* Unsigned, so that an element before the array's start is past the copy's end. */
static const IrExpression *bin_number(const IrExpression *place) {
    const IrSubscript *subscript = place->subscripts.items;
    const IrExpression *offset = ir_element_offset(place);
    if (place->subscripts.count != 1 || !ir_is_integer(subscript->stride, 1) ||
        subscript->index->type != ir_int32() ||
        (subscript->lower != NULL && !ir_is_integer(subscript->lower, 1))) {
        return ir_convert(ir_integer_type(8, false), offset);
    }
    const IrType *narrow = ir_integer_type(4, false);
    return ir_binary(IR_SUBTRACT, ir_convert(narrow, subscript->index),
                     ir_integer(narrow, subscript->lower != NULL));
}

/* Every addition goes to the copy, with no branch. Its last element takes those from outside. */
static void redirect(IrStatement *statement, const IrBins *bins, const IrExpression *copy) {
    const IrStatement original = *statement;
    *statement = *ir_block(original.position);
    const IrExpression *bin = ir_save(statement, "bin", bin_number(original.atomic.place));
    const IrExpression *count = ir_convert(bin->type, bins->count);
    ir_append(statement, arena_copy(&original, sizeof original))->atomic.place =
        ir_index(copy, ir_binary(IR_MINIMUM, bin, count));
    const IrExpression *offset = ir_convert(ir_integer_type(bin->type->size, true), bin);
    ir_append(build_if(statement, ir_binary(IR_LESS_EQUAL, count, bin)),
              arena_copy(&original, sizeof original))
        ->atomic.place = ir_index(bins->array, offset);
}

static IrLoop *for_each_bin(const IrLaunch *launch, IrStatement *block, const IrExpression *count) {
    block = ir_append(block, ir_block(block->position));
    IrLoop *loop = build_loop(block, ir_size(0), count, ir_size(1))->loop;
    loop->levels = launch->processor == IR_ON_GPU ? IR_VECTOR : 0;
    return loop;
}

static void add_copy(const IrLaunch *launch, IrStatement *ending, const IrBins *bins,
                     const IrExpression *copy) {
    const IrLoop *loop = for_each_bin(launch, ending, bins->count);
    const IrExpression *sum = ir_save(loop->body, "sum", ir_index(copy, ir_use(loop->index)));
    IrStatement *adding =
        build_if(loop->body, ir_binary(IR_NOT_EQUAL, sum, ir_constant(sum->type, 0)));
    IrVariable *old = ir_temporary(adding, "old", sum->type);
    ir_append(adding, ir_statement(IR_ATOMIC, ending->position))->atomic = (IrAtomic){
        ir_index(bins->array, ir_use(loop->index)), old, ir_binary(IR_ADD, ir_use(old), sum)};
}

void privatize_bins(IrLaunch *launch, IrStatement *setup, IrStatement *ending) {
    FOR_EACH (bins, launch->bins) {
        const IrType *type = bins->array->type->element;
        const IrExpression *copy =
            build_array(setup, bins->array->variable, type, ir_size(bins->room + 1));
        const IrLoop *clearing = for_each_bin(launch, setup, size_sum(bins->count, ir_size(1)));
        build_assign(clearing->body, ir_index(copy, ir_use(clearing->index)), ir_constant(type, 0));
        const IrStatementList atomics = statements_of_kind(launch->body, IR_ATOMIC);
        FOR_EACH (statement, atomics) {
            if (ir_equal((*statement)->atomic.place->operands.items[0], bins->array)) {
                redirect(*statement, bins, copy);
            }
        }
        add_copy(launch, ending, bins, copy);
    }
}
