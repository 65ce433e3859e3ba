/* Shorthand for passes that write code. */
#include "ir/build.h"

#include <string.h>

static const IrExpression *on_sizes(IrOperator operation, const IrExpression *left,
                                    const IrExpression *right) {
    return ir_binary(operation, ir_convert(ir_int64(), left), ir_convert(ir_int64(), right));
}

const IrExpression *size_sum(const IrExpression *left, const IrExpression *right) {
    return on_sizes(IR_ADD, left, right);
}

const IrExpression *size_difference(const IrExpression *left, const IrExpression *right) {
    return on_sizes(IR_SUBTRACT, left, right);
}

const IrExpression *size_product(const IrExpression *left, const IrExpression *right) {
    return on_sizes(IR_MULTIPLY, left, right);
}

const IrExpression *size_quotient(const IrExpression *left, const IrExpression *right) {
    return on_sizes(IR_DIVIDE, left, right);
}

const IrExpression *size_quotient_up(const IrExpression *left, const IrExpression *right) {
    return size_quotient(size_sum(left, size_difference(right, ir_size(1))), right);
}

const IrExpression *size_least(const IrExpression *left, const IrExpression *right) {
    return on_sizes(IR_MINIMUM, left, right);
}

const IrExpression *size_greatest(const IrExpression *left, const IrExpression *right) {
    return on_sizes(IR_MAXIMUM, left, right);
}

const IrExpression *size_within(const IrExpression *value, int64_t least, int64_t greatest) {
    return size_least(size_greatest(value, ir_size(least)), ir_size(greatest));
}

const IrExpression *size_is_less(const IrExpression *left, const IrExpression *right) {
    return on_sizes(IR_LESS, left, right);
}

const IrExpression *size_is_equal(const IrExpression *left, const IrExpression *right) {
    return on_sizes(IR_EQUAL, left, right);
}

const IrExpression *size_power_of_two(const IrExpression *value) {
    if (value->kind != IR_INTEGER) {
        return build_query("power_of_two", ir_int64(), IR_LIST(value));
    }
    int64_t power = 1;
    while (power < value->integer && power <= INT64_MAX / 2) {
        power *= 2;
    }
    return ir_size(power);
}

const IrExpression *build_query(const char *name, const IrType *type, IrExpressionList arguments) {
    return ir_apply(ir_intrinsic(name), type, arguments);
}

const IrExpression *build_call(IrStatement *block, const char *name, const IrType *type,
                               IrExpressionList arguments) {
    const IrCall call = {.result =
                             type == ir_void() ? NULL : ir_use(ir_temporary(block, name, type)),
                         .intrinsic = ir_intrinsic(name),
                         .arguments = arguments};
    ir_append(block, ir_call(call, block->position));
    return call.result;
}

void build_assign(IrStatement *block, const IrExpression *place, const IrExpression *value) {
    ir_append(block, ir_assign(place, ir_convert(place->type, value), block->position));
}

const IrExpression *build_value(IrStatement *block, const char *name, const IrExpression *value) {
    return value->kind == IR_INTEGER ? value : ir_save(block, name, value);
}

IrStatement *build_if(IrStatement *block, const IrExpression *condition) {
    return ir_append(block, ir_if(condition, block->position))->branch.then_body;
}

IrStatement *build_loop(IrStatement *block, const IrExpression *first, const IrExpression *end,
                        const IrExpression *step) {
    IrVariable *index = ir_temporary(block, "count", first->type);
    IrStatement *statement = ir_loop(index, first, IR_LESS, ir_convert(first->type, end),
                                     ir_convert(first->type, step), block->position);
    statement->loop->is_generated = true;
    return ir_append(block, statement);
}

const IrExpression *build_array(IrStatement *block, const IrVariable *like, const IrType *element,
                                const IrExpression *count) {
    const bool is_fixed = count->kind == IR_INTEGER && count->integer > 0;
    IrVariable *array = ir_temporary(
        block, like->name, ir_array_type(element, is_fixed ? count->integer : IR_UNKNOWN_COUNT));
    array->position = like->position;
    if (!is_fixed) {
        array->element_count = count;
        ir_append(block, ir_statement(IR_ALLOCATE, block->position))->allocated = array;
    }
    return ir_address(ir_use(array));
}

const IrExpression *build_text(const char *text) {
    return ir_string(text, strlen(text) + 1);
}
