/* Pointer assignment and nullify, which fill in gfortran's descriptor. */
#include "front/fortran/lower/arrays.h"

static const IrExpression *data_pointer(const FStorage *pointer) {
    return pointer->rank == 0 ? pointer->descriptor
                              : f_descriptor_field(pointer->descriptor, F_FIELD_DATA);
}

/* All is read before anything is stored, since the target may be reached through the pointer. */
static void describe(FLowering *lowering, const FStorage *pointer, const FStorage *target) {
    IrStatement *block = lowering->block;
    const IrExpression *data =
        ir_save(block, "target", target->place != NULL ? ir_address(target->place) : target->base);
    const IrExpression *span =
        build_value(block, "span",
                    target->length != NULL ? target->length : ir_size(data->type->element->size));
    IrExpressionList fields = {0};
    const IrExpression *offset = ir_size(0);
    for (size_t axis = 0; axis < pointer->rank; axis++) {
        const IrDimension *dimension = &target->axes[axis];
        const IrExpression *stride = build_value(
            block, "stride",
            size_quotient(dimension->stride,
                          target->length != NULL ? size_greatest(span, ir_size(1)) : ir_size(1)));
        const IrExpression *lower = build_value(block, "lower", dimension->lower);
        LIST_APPEND(&fields, stride);
        LIST_APPEND(&fields, lower);
        LIST_APPEND(&fields,
                    build_value(block, "upper",
                                size_sum(dimension->extent, size_difference(lower, ir_size(1)))));
        offset = size_difference(offset, size_product(lower, stride));
    }
    build_assign(block, data_pointer(pointer), data);
    if (pointer->rank == 0) {
        return;
    }
    build_assign(block, f_descriptor_field(pointer->descriptor, F_FIELD_OFFSET), offset);
    build_assign(block, f_descriptor_field(pointer->descriptor, F_FIELD_ELEMENT_LENGTH), span);
    build_assign(block, f_descriptor_field(pointer->descriptor, F_FIELD_SPAN), span);
    for (size_t index = 0; index < fields.count; index++) {
        build_assign(block, f_descriptor_field(pointer->descriptor, F_FIELD_DIMENSIONS + index),
                     fields.items[index]);
    }
}

static FStorage target_storage(FLowering *lowering, const FStorage *pointer, const FTerm *target) {
    bool is_copy = false;
    const FStorage storage = f_materialize(lowering, target, &is_copy);
    if (is_copy && storage.is_allocated == NULL) {
        f_refuse(target->position, "device code cannot point at '%s'", f_term_text(target));
    }
    if (storage.type.category != pointer->type.category ||
        storage.type.kind != pointer->type.kind) {
        f_refuse(target->position, "'%s' has another type than the pointer", f_term_text(target));
    }
    if (storage.rank > 0 && storage.axes[storage.rank - 1].extent == NULL) {
        f_refuse(target->position, "the size of the assumed-size array '%s' is not known",
                 f_term_text(target));
    }
    return storage;
}

static void require_rank(const FStorage *pointer, const FTerm *target) {
    if (pointer->rank != target->rank) {
        f_refuse(target->position, "'%s' has another rank than the pointer", f_term_text(target));
    }
}

/* A scalar pointer that is not associated must not be followed, so only addresses are taken. */
void f_point_at(FLowering *lowering, const FStorage *pointer, const FTerm *target) {
    if (target == NULL || f_is_intrinsic_call(target, "null")) {
        const IrExpression *data = data_pointer(pointer);
        build_assign(lowering->block, data, ir_integer(data->type, 0));
        return;
    }
    require_rank(pointer, target);
    const FStorage storage = target_storage(lowering, pointer, target);
    describe(lowering, pointer, &storage);
}

/* p(lower:) => target keeps the shape, and p(lower:upper) => target lays a new one over it. */
static void point_with_bounds(FLowering *lowering, const FStorage *pointer, FTermList bounds,
                              const FTerm *target) {
    FStorage storage = target_storage(lowering, pointer, target);
    const IrExpression *lowers[F_RANK_LIMIT] = {0};
    const IrExpression *extents[F_RANK_LIMIT] = {0};
    const bool remaps = f_argument(LIST_AT(bounds, 0), 1) != NULL;
    for (size_t axis = 0; axis < bounds.count; axis++) {
        const FTerm *range = bounds.items[axis];
        if (range->kind != F_TERM_TRIPLET || f_argument(range, 0) == NULL || storage.rank == 0 ||
            (f_argument(range, 1) != NULL) != remaps) {
            f_refuse(range->position,
                     "the bounds of a pointer are all 'lower:' or all 'lower:upper'");
        }
        lowers[axis] = f_size_value(lowering, f_argument(range, 0));
        if (remaps) {
            extents[axis] = size_difference(f_size_value(lowering, f_argument(range, 1)),
                                            size_difference(lowers[axis], ir_size(1)));
        }
    }
    if (remaps) {
        storage.axes = f_dense_axes(pointer->rank, lowers, extents, storage.axes[0].stride);
    } else {
        require_rank(pointer, target);
        IrDimension *axes = arena_copy(storage.axes, storage.rank * sizeof *axes);
        for (size_t axis = 0; axis < storage.rank; axis++) {
            axes[axis].lower = lowers[axis];
        }
        storage.axes = axes;
    }
    describe(lowering, pointer, &storage);
}

void f_assign_pointer(FLowering *lowering, const FTerm *pointer, const FTerm *target) {
    const bool has_bounds = pointer->kind == F_TERM_ELEMENT && target != NULL;
    const FTerm *name = has_bounds ? pointer->base : pointer;
    const FAttributes attributes = name->kind == F_TERM_SYMBOL      ? name->symbol->attributes
                                   : name->kind == F_TERM_COMPONENT ? name->component->attributes
                                                                    : 0;
    if ((attributes & F_POINTER) == 0 || (attributes & F_EXTERNAL) != 0 ||
        name->type.is_polymorphic) {
        f_refuse(pointer->position, "'%s' is not a data pointer that device code can set",
                 f_term_text(name));
    }
    const FStorage *storage = &f_reference(lowering, name)->storage;
    if (storage->descriptor == NULL) {
        f_refuse(pointer->position, "device code cannot change what '%s' points at",
                 f_term_text(name));
    }
    if (has_bounds) {
        point_with_bounds(lowering, storage, pointer->operands, target);
    } else {
        f_point_at(lowering, storage, target);
    }
}
