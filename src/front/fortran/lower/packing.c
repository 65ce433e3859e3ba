/* pack and unpack. Where an element goes depends on all those before it, so one thread fills a
 * temporary in order. */
#include "front/fortran/lower/arrays.h"

static void count_one(FLowering *lowering, const IrExpression *counter) {
    build_assign(lowering->block, counter, size_sum(counter, ir_size(1)));
}

static void copy_element(FLowering *lowering, const FArray *target, FCounters target_counters,
                         const FArray *source, FCounters source_counters) {
    const FStorage value = f_element(lowering, source, source_counters);
    const FStorage place = f_element(lowering, target, target_counters);
    f_assign_scalar(lowering, &place, &value);
}

static const FArray *new_result(FLowering *lowering, const FArray *like, uint8_t rank,
                                FCounters extents) {
    const FStorage storage = f_brief_temporary(lowering, like->type, rank, extents, like->length);
    return f_storage_array(lowering, &storage);
}

static FStorage leading_element(FLowering *lowering, const FArray *array, FCounters counters) {
    return f_element(lowering, LIST_AT(array->operands, 0), counters);
}

/* The temporary has room for all elements, since that size is known beforehand. */
const FArray *f_lower_pack(FLowering *lowering, const FTerm *call) {
    const FArray *source = f_prepare(lowering, f_argument(call, 0));
    const FArray *mask = f_prepare(lowering, f_argument(call, 1));
    const FArray *vector = f_prepare(lowering, f_argument(call, 2));
    if (vector != NULL && vector->is_present != NULL) {
        f_refuse(call->position, "in device code, the vector of 'pack' cannot be optional");
    }
    const IrExpression *room = f_count_of(source->rank, source->extents);
    const FArray *packed =
        vector != NULL ? f_evaluated(lowering, vector) : new_result(lowering, source, 1, &room);
    const IrExpression *filled = ir_save(lowering->block, "packed", ir_size(0));
    F_FOR_ELEMENTS (nest, lowering, source->rank, source->extents, F_IN_ORDER, call->position) {
        IrStatement *outer = f_enter_if(lowering, f_element_value(lowering, mask, nest.counters));
        copy_element(lowering, packed, &filled, source, nest.counters);
        count_one(lowering, filled);
        lowering->block = outer;
    }
    if (vector != NULL) {
        return packed;
    }
    FArray *result = f_new_array(call, leading_element);
    result->length = source->length;
    result->extents[0] = filled;
    f_add_operand(result, packed);
    return result;
}

const FArray *f_lower_unpack(FLowering *lowering, const FTerm *call) {
    const FArray *vector = f_prepare(lowering, f_argument(call, 0));
    const FArray *mask = f_prepare(lowering, f_argument(call, 1));
    const FArray *field = f_prepare(lowering, f_argument(call, 2));
    const FArray *result = new_result(lowering, vector, mask->rank, mask->extents);
    f_copy_elements(lowering, result, field, NULL);
    const IrExpression *taken = ir_save(lowering->block, "unpacked", ir_size(0));
    F_FOR_ELEMENTS (nest, lowering, mask->rank, mask->extents, F_IN_ORDER, call->position) {
        IrStatement *outer = f_enter_if(lowering, f_element_value(lowering, mask, nest.counters));
        copy_element(lowering, result, nest.counters, vector, &taken);
        count_one(lowering, taken);
        lowering->block = outer;
    }
    return result;
}
