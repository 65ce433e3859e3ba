/* Inquiries about bounds, sizes, lengths and association. They read no element. */
#include "front/fortran/lower/arrays.h"

/* An assumed-size array has a null last extent here. */
static const FArray *subject_of(FLowering *lowering, const FTerm *call) {
    const FTerm *term = f_argument(call, 0);
    return f_is_designator(term) ? f_reference_array(f_reference(lowering, term))
                                 : f_prepare(lowering, term);
}

static const IrExpression *as_result(const FTerm *call, const IrExpression *value) {
    return ir_convert(f_ir_type(call->type, call->position), value);
}

static const FArray *scalar_result(const FTerm *call, const IrExpression *value) {
    return f_scalar_array(
        f_scalar_of(call->type, call->type.category == F_LOGICAL ? value : as_result(call, value)));
}

static const IrExpression *known(const FTerm *call, const IrExpression *value) {
    if (value == NULL) {
        f_refuse(call->position, "the last extent of the assumed-size array '%s' is not known",
                 f_term_text(f_argument(call, 0)));
    }
    return value;
}

static const IrExpression *bound_of(const FTerm *call, const FArray *array, size_t axis) {
    const IrExpression *extent = array->extents[axis];
    const bool is_whole = array->reference != NULL && array->reference->is_whole &&
                          f_is_designator(f_argument(call, 0));
    const IrExpression *lower = is_whole ? array->reference->storage.axes[axis].lower : ir_size(1);
    if (f_is_intrinsic_call(call, "lbound")) {
        return extent == NULL || ir_is_integer(lower, 1)
                   ? lower
                   : ir_select(size_is_less(ir_size(0), extent), lower, ir_size(1));
    }
    if (extent == NULL) {
        return NULL;
    }
    if (!f_is_intrinsic_call(call, "ubound") || ir_is_integer(lower, 1)) {
        return size_greatest(extent, ir_size(0));
    }
    return ir_select(size_is_less(ir_size(0), extent),
                     size_sum(extent, size_difference(lower, ir_size(1))), ir_size(0));
}

static const IrExpression *bound_by_dim(FLowering *lowering, const FTerm *call,
                                        const FArray *array) {
    const IrExpression *dim = f_size_value(lowering, f_argument(call, 1));
    if (dim->kind == IR_INTEGER) {
        return known(call, bound_of(call, array, f_dimension_argument(call, 1, array->rank)));
    }
    const IrExpression *value = NULL;
    for (size_t axis = array->rank; axis-- > 0;) {
        const IrExpression *bound = bound_of(call, array, axis);
        value = value == NULL
                    ? bound
                    : ir_select(size_is_equal(dim, ir_size((int64_t)axis + 1)), bound, value);
    }
    return known(call, value);
}

static const IrExpression *size_of(const FTerm *call, const FArray *array) {
    if (array->rank > 0) {
        known(call, array->extents[array->rank - 1]);
    }
    return f_count_of(array->rank, array->extents);
}

const FArray *f_lower_size(FLowering *lowering, const FTerm *call) {
    const FArray *array = subject_of(lowering, call);
    const FTerm *dim = f_argument(call, 1);
    if (dim == NULL) {
        return scalar_result(call, size_of(call, array));
    }
    const IrExpression *is_given =
        dim->kind == F_TERM_SYMBOL ? f_scalar(lowering, dim).is_present : NULL;
    const IrExpression *extent = bound_by_dim(lowering, call, array);
    return scalar_result(
        call, is_given == NULL ? extent : ir_select(is_given, extent, size_of(call, array)));
}

/* lbound, ubound and shape. */
const FArray *f_lower_bounds(FLowering *lowering, const FTerm *call) {
    const FArray *array = subject_of(lowering, call);
    if (call->rank == 0) {
        return scalar_result(call, bound_by_dim(lowering, call, array));
    }
    IrExpressionList bounds = {0};
    for (size_t axis = 0; axis < array->rank; axis++) {
        LIST_APPEND(&bounds,
                    f_hold(lowering, as_result(call, known(call, bound_of(call, array, axis)))));
    }
    return f_list_array(call, bounds);
}

static FStorage object_of(FLowering *lowering, const FTerm *term) {
    return f_is_designator(term) && (term->kind == F_TERM_SYMBOL || term->base->rank == 0) &&
                   term->kind != F_TERM_ELEMENT
               ? f_reference(lowering, term)->storage
               : f_materialize(lowering, term, NULL);
}

static const IrExpression *required_state(const FTerm *call, const IrExpression *state,
                                          const char *quality) {
    if (state == NULL) {
        f_refuse(call->position, "'%s' is not %s, as far as device code can see",
                 f_term_text(f_argument(call, 0)), quality);
    }
    return state;
}

const FArray *f_lower_allocated(FLowering *lowering, const FTerm *call) {
    const FTerm *term = f_argument(call, f_argument(call, 0) == NULL);
    return scalar_result(
        call, required_state(call, object_of(lowering, term).is_allocated, "allocatable"));
}

static const IrExpression *address_of(const FStorage *storage) {
    return ir_convert(ir_pointer_type(ir_void()),
                      storage->place != NULL ? ir_address(storage->place) : storage->base);
}

const FArray *f_lower_associated(FLowering *lowering, const FTerm *call) {
    const FStorage pointer = object_of(lowering, f_argument(call, 0));
    const IrExpression *holds = required_state(call, pointer.is_allocated, "a pointer");
    if (f_argument(call, 1) == NULL) {
        return scalar_result(call, holds);
    }
    const FStorage target = object_of(lowering, f_argument(call, 1));
    if (target.rank != pointer.rank) {
        f_refuse(call->position, "the arguments of 'associated' differ in rank");
    }
    holds =
        ir_binary(IR_AND, holds, ir_binary(IR_EQUAL, address_of(&pointer), address_of(&target)));
    for (size_t axis = 0; axis < pointer.rank; axis++) {
        const IrDimension *own = &pointer.axes[axis];
        const IrDimension *other = &target.axes[axis];
        holds = ir_binary(IR_AND, holds, size_is_less(ir_size(0), own->extent));
        holds = ir_binary(IR_AND, holds, size_is_equal(own->extent, known(call, other->extent)));
        holds = ir_binary(IR_AND, holds,
                          ir_binary(IR_OR, size_is_equal(own->extent, ir_size(1)),
                                    size_is_equal(own->stride, other->stride)));
    }
    return scalar_result(call, holds);
}

/* An expanded procedure may know that its optional argument is there. */
const FArray *f_lower_present(FLowering *lowering, const FTerm *call) {
    const FTerm *term = f_argument(call, 0);
    if (term->kind != F_TERM_SYMBOL || (term->symbol->attributes & F_OPTIONAL) == 0) {
        f_refuse(call->position, "'%s' is not an optional dummy argument", f_term_text(term));
    }
    const IrExpression *is_present = f_storage(lowering, term->symbol, term->position)->is_present;
    return scalar_result(call, is_present != NULL ? is_present : ir_boolean(true));
}

const FArray *f_lower_is_contiguous(FLowering *lowering, const FTerm *call) {
    const FArray *array = subject_of(lowering, call);
    FStorage section;
    return scalar_result(call, array->reference == NULL ? ir_boolean(true)
                               : f_section_storage(array->reference, &section)
                                   ? f_is_contiguous(&section)
                                   : ir_boolean(false));
}

const FArray *f_lower_len(FLowering *lowering, const FTerm *call) {
    return scalar_result(call,
                         required_state(call, subject_of(lowering, call)->length, "a character"));
}

const IrExpression *f_element_bytes(const FArray *array, Position position) {
    return array->length != NULL ? array->length : ir_size(f_ir_type(array->type, position)->size);
}

/* storage_size, in bits; sizeof and c_sizeof. */
const FArray *f_lower_storage_size(FLowering *lowering, const FTerm *call) {
    if (f_argument(call, 0)->type.is_polymorphic) {
        f_refuse(call->position, "device code does not know the size of a polymorphic object");
    }
    const FArray *array = subject_of(lowering, call);
    return scalar_result(call, size_product(f_element_bytes(array, call->position),
                                            f_is_intrinsic_call(call, "storage_size")
                                                ? ir_size(8)
                                                : size_of(call, array)));
}
