/* Gives each gang its own copy of the arrays that it only adds to; see IrBins. An addition that
 * falls outside the copy goes to the array itself. */
#include "ir/walk.h"
#include "passes/lower/lower.h"

static void redirect(IrStatement *statement, const IrBins *bins, const IrExpression *copy) {
    const IrStatement original = *statement;
    *statement = *ir_block(original.position);
    const IrExpression *offset =
        ir_save(statement, "bin", ir_element_offset(original.atomic.place));
    const IrType *unsigned_size = ir_integer_type(8, false);
    const IrStatement *choice =
        ir_append(statement, ir_if(ir_binary(IR_LESS, ir_convert(unsigned_size, offset),
                                             ir_convert(unsigned_size, bins->count)),
                                   original.position));
    ir_append(choice->branch.then_body, arena_copy(&original, sizeof original))->atomic.place =
        ir_index(copy, offset);
    ir_append(choice->branch.else_body, arena_copy(&original, sizeof original))->atomic.place =
        ir_index(bins->array, offset);
}

static IrLoop *for_each_bin(const IrLaunch *launch, IrStatement *block, const IrBins *bins) {
    block = ir_append(block, ir_block(block->position));
    IrLoop *loop = build_loop(block, ir_size(0), bins->count, ir_size(1))->loop;
    loop->levels = launch->processor == IR_ON_GPU ? IR_VECTOR : 0;
    return loop;
}

static void add_copy(const IrLaunch *launch, IrStatement *ending, const IrBins *bins,
                     const IrExpression *copy) {
    const IrLoop *loop = for_each_bin(launch, ending, bins);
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
            build_array(setup, bins->array->variable, type, ir_size(bins->room));
        const IrLoop *clearing = for_each_bin(launch, setup, bins);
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
