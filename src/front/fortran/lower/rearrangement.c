/* transpose, spread, reshape, cshift and eoshift, which only map counters, and transfer. */
#include "front/fortran/lower/arrays.h"

static FArray *new_rearrangement(const FTerm *call, FElementMaker *element, const FArray *source) {
    FArray *array = f_new_array(call, element);
    array->length = source->length;
    f_add_operand(array, source);
    return array;
}

static FStorage transposed_element(FLowering *lowering, const FArray *array, FCounters counters) {
    return f_element(lowering, LIST_AT(array->operands, 0),
                     (const IrExpression *const[]){counters[1], counters[0]});
}

const FArray *f_lower_transpose(FLowering *lowering, const FTerm *call) {
    const FArray *source = f_prepare(lowering, f_argument(call, 0));
    FArray *array = new_rearrangement(call, transposed_element, source);
    array->extents[0] = source->extents[1];
    array->extents[1] = source->extents[0];
    return array;
}

/* The element of an operand that lacks one dimension of the array, or is a scalar. */
static FStorage element_across(FLowering *lowering, const FArray *operand, size_t dimension,
                               FCounters counters) {
    const IrExpression *others[F_RANK_LIMIT] = {0};
    for (size_t axis = 0; axis < operand->rank; axis++) {
        others[axis] = counters[axis + (axis >= dimension)];
    }
    return f_element(lowering, operand, others);
}

static FStorage spread_element(FLowering *lowering, const FArray *array, FCounters counters) {
    return element_across(lowering, LIST_AT(array->operands, 0),
                          f_dimension_argument(array->term, 1, array->rank), counters);
}

const FArray *f_lower_spread(FLowering *lowering, const FTerm *call) {
    const FArray *source = f_cheapened(lowering, f_prepare(lowering, f_argument(call, 0)));
    const size_t dimension = f_dimension_argument(call, 1, call->rank);
    FArray *array = new_rearrangement(call, spread_element, source);
    for (size_t axis = 0; axis < source->rank; axis++) {
        array->extents[axis + (axis >= dimension)] = source->extents[axis];
    }
    array->extents[dimension] = f_hold(lowering, f_size_value(lowering, f_argument(call, 2)));
    return array;
}

/* Of two elements, only the chosen one may be evaluated. */
typedef struct {
    FStorage result;
    IrStatement *outer;
    const IrStatement *branch;
} Choice;

static Choice begin_choice(FLowering *lowering, const FArray *array,
                           const IrExpression *condition) {
    Choice choice = {f_temporary(lowering, array->type, 0, NULL, array->length), lowering->block,
                     NULL};
    choice.branch = f_emit(lowering, ir_if(condition, array->position));
    lowering->block = choice.branch->branch.then_body;
    return choice;
}

static void end_first_choice(FLowering *lowering, const Choice *choice, FStorage value) {
    f_assign_scalar(lowering, &choice->result, &value);
    lowering->block = choice->branch->branch.else_body;
}

static FStorage end_choice(FLowering *lowering, const Choice *choice, FStorage value) {
    f_assign_scalar(lowering, &choice->result, &value);
    lowering->block = choice->outer;
    return choice->result;
}

static FStorage numbered_element(FLowering *lowering, const FArray *array,
                                 const IrExpression *number) {
    const IrExpression *counters[F_RANK_LIMIT] = {0};
    f_split_number(array->rank, array->extents, number, counters);
    return f_element(lowering, array, counters);
}

static size_t ordered_axis(const FTerm *call, size_t place) {
    const FTerm *order = f_argument(call, 3);
    if (order == NULL) {
        return place;
    }
    const FTerm *folded = f_constant_value(order);
    const FTerm *axis = folded == NULL ? NULL : f_argument(folded, place);
    if (axis == NULL || axis->integer < 1 || axis->integer > call->rank) {
        f_refuse(order->position,
                 "in device code, the order of 'reshape' must be a constant permutation");
    }
    return (size_t)axis->integer - 1;
}

static FStorage reshaped_element(FLowering *lowering, const FArray *array, FCounters counters) {
    const FArray *source = LIST_AT(array->operands, 0);
    const FArray *pad = LIST_AT(array->operands, 1);
    const IrExpression *number = ir_size(0);
    for (size_t place = array->rank; place-- > 0;) {
        const size_t axis = ordered_axis(array->term, place);
        number = size_sum(size_product(number, array->extents[axis]), counters[axis]);
    }
    if (pad == NULL) {
        return numbered_element(lowering, source, number);
    }
    const IrExpression *count = f_count_of(source->rank, source->extents);
    const IrExpression *period = size_greatest(f_count_of(pad->rank, pad->extents), ir_size(1));
    const Choice choice = begin_choice(lowering, array, size_is_less(number, count));
    end_first_choice(lowering, &choice, numbered_element(lowering, source, number));
    return end_choice(
        lowering, &choice,
        numbered_element(lowering, pad,
                         ir_binary(IR_REMAINDER, size_difference(number, count), period)));
}

const FArray *f_lower_reshape(FLowering *lowering, const FTerm *call) {
    FArray *array =
        new_rearrangement(call, reshaped_element, f_prepare(lowering, f_argument(call, 0)));
    const FTerm *folded = f_constant_value(f_argument(call, 1));
    const FArray *shape = f_prepare(lowering, folded != NULL ? folded : f_argument(call, 1));
    f_add_operand(array, f_prepare(lowering, f_argument(call, 2)));
    for (size_t axis = 0; axis < call->rank; axis++) {
        const IrExpression *counter = ir_size((int64_t)axis);
        array->extents[axis] =
            f_hold(lowering, ir_convert(ir_int64(), f_element_value(lowering, shape, &counter)));
    }
    return array;
}

/* The arguments are array, shift, eoshift's boundary, and dim. */
static size_t shifted_dimension(const FTerm *call) {
    return f_dimension_argument(call, f_is_intrinsic_call(call, "cshift") ? 2 : 3, call->rank);
}

static FStorage blank_boundary(const FArray *array) {
    if (array->type.category == F_CHARACTER) {
        return f_character_constant(f_new_term(F_TERM_CONSTANT, array->type, 0, array->position));
    }
    if (array->type.category == F_DERIVED) {
        f_refuse(array->position, "'eoshift' needs a boundary for an array of derived type");
    }
    return f_scalar_of(array->type, ir_constant(f_ir_type(array->type, array->position), 0));
}

static FStorage shifted_element(FLowering *lowering, const FArray *array, FCounters counters) {
    const FArray *source = LIST_AT(array->operands, 0);
    const FArray *boundary = LIST_AT(array->operands, 2);
    const size_t dimension = shifted_dimension(array->term);
    const IrExpression *extent = array->extents[dimension];
    const IrExpression *shift = ir_convert(
        ir_int64(),
        element_across(lowering, LIST_AT(array->operands, 1), dimension, counters).place);
    const IrExpression **moved = arena_copy(counters, array->rank * sizeof *counters);
    if (f_is_intrinsic_call(array->term, "cshift")) {
        /* The remainder does not depend on the counter, so a scalar shift divides only once. */
        const bool is_short = ir_is_integer(shift, 1) || ir_is_integer(shift, -1);
        const IrExpression *counter = size_sum(
            counters[dimension],
            is_short ? shift : ir_binary(IR_REMAINDER, shift, size_greatest(extent, ir_size(1))));
        moved[dimension] = ir_select(
            size_is_less(counter, ir_size(0)), size_sum(counter, extent),
            ir_select(size_is_less(counter, extent), counter, size_difference(counter, extent)));
        return f_element(lowering, source, moved);
    }
    moved[dimension] = size_sum(counters[dimension], shift);
    const Choice choice =
        begin_choice(lowering, array,
                     ir_binary(IR_AND, size_is_less(ir_size(-1), moved[dimension]),
                               size_is_less(moved[dimension], extent)));
    end_first_choice(lowering, &choice, f_element(lowering, source, moved));
    return end_choice(lowering, &choice,
                      boundary != NULL ? element_across(lowering, boundary, dimension, counters)
                                       : blank_boundary(array));
}

const FArray *f_lower_shift(FLowering *lowering, const FTerm *call) {
    const FArray *source = f_prepare(lowering, f_argument(call, 0));
    FArray *array = new_rearrangement(call, shifted_element, source);
    f_conform(array->extents, source);
    f_add_operand(array, f_cheapened(lowering, f_prepare(lowering, f_argument(call, 1))));
    const FArray *boundary =
        f_is_intrinsic_call(call, "eoshift") ? f_prepare(lowering, f_argument(call, 2)) : NULL;
    if (boundary != NULL && boundary->is_present != NULL) {
        f_refuse(call->position, "in device code, the boundary of 'eoshift' cannot be optional");
    }
    f_add_operand(array, boundary);
    return array;
}

static const IrExpression *bytes_at(const FStorage *storage) {
    return ir_convert(ir_pointer_type(ir_void()),
                      storage->place != NULL ? ir_address(storage->place) : storage->base);
}

/* Both sides are temporaries, so that no variable of the user's has its address taken. */
const FArray *f_lower_transfer(FLowering *lowering, const FTerm *call) {
    const FArray *source = f_prepare(lowering, f_argument(call, 0));
    const FStorage from =
        f_temporary(lowering, source->type, source->rank, source->extents, source->length);
    f_copy_elements(lowering, f_storage_array(lowering, &from), source, NULL);
    const IrExpression *bytes =
        size_product(f_element_count(&from), f_element_bytes(source, call->position));
    const FArray mold = {.type = call->type,
                         .length = call->type.category == F_CHARACTER
                                       ? f_prepare(lowering, f_argument(call, 1))->length
                                       : NULL};
    const IrExpression *each = f_element_bytes(&mold, call->position);
    const IrExpression *count = f_argument(call, 2) != NULL
                                    ? f_size_value(lowering, f_argument(call, 2))
                                    : size_quotient_up(bytes, size_greatest(each, ir_size(1)));
    const FStorage result = f_temporary(lowering, call->type, call->rank, &count, mold.length);
    const IrExpression *copied = size_least(bytes, size_product(f_element_count(&result), each));
    build_call(
        lowering->block, "memcpy", ir_void(),
        IR_LIST(bytes_at(&result), bytes_at(&from), ir_convert(ir_integer_type(8, false), copied)));
    return f_storage_array(lowering, &result);
}
