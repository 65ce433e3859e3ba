/* Gives symbols their storage, and lays out locals, temporaries and described arrays. */
#include "front/fortran/lower/arrays.h"

const FStorage *f_bind(FLowering *lowering, const FSymbol *symbol, const FStorage *storage) {
    const FStorage *before = g_hash_table_lookup(lowering->bindings, symbol);
    g_hash_table_insert(lowering->bindings, (void *)symbol,
                        storage == NULL ? NULL : arena_copy(storage, sizeof *storage));
    return before;
}

const FStorage *f_storage(FLowering *lowering, FSymbol *symbol, Position position) {
    const FStorage *bound = g_hash_table_lookup(lowering->bindings, symbol);
    if (bound != NULL) {
        return bound;
    }
    if (symbol->kind == F_CONSTANT) {
        return f_constant_storage(lowering, symbol, position);
    }
    const FStorage *own = f_frame_storage(lowering, symbol);
    if (own != NULL) {
        return own;
    }
    if (symbol->kind != F_VARIABLE) {
        f_refuse(position, "'%s' is not a variable", symbol->name);
    }
    return lowering->host != NULL ? lowering->host->capture(lowering, symbol, position)
                                  : f_static_storage(lowering, symbol, position);
}

const IrDimension *f_dense_axes(uint8_t rank, FCounters lowers, FCounters extents,
                                const IrExpression *unit) {
    IrDimension *axes = arena_allocate(rank * sizeof *axes);
    const IrExpression *stride = unit == NULL ? ir_size(1) : unit;
    for (size_t axis = 0; axis < rank; axis++) {
        axes[axis] =
            (IrDimension){lowers == NULL ? ir_size(1) : lowers[axis], extents[axis], stride};
        stride = axis + 1 < rank ? size_product(stride, extents[axis]) : NULL;
    }
    return axes;
}

const IrExpression *f_count_of(uint8_t rank, FCounters extents) {
    const IrExpression *count = ir_size(1);
    for (size_t axis = 0; axis < rank; axis++) {
        count = size_product(count, size_greatest(extents[axis], ir_size(0)));
    }
    return count;
}

const IrExpression *f_element_count(const FStorage *storage) {
    const IrExpression *extents[F_RANK_LIMIT] = {0};
    for (size_t axis = 0; axis < storage->rank; axis++) {
        extents[axis] = storage->axes[axis].extent;
        if (extents[axis] == NULL) {
            f_refuse(storage->base->position, "the size of an assumed-size array is not known");
        }
    }
    return f_count_of(storage->rank, extents);
}

const IrExpression *f_is_contiguous(const FStorage *storage) {
    const IrExpression *holds = ir_boolean(true);
    const IrExpression *stride = storage->length != NULL ? storage->length : ir_size(1);
    for (size_t axis = 0; !storage->is_contiguous && axis < storage->rank; axis++) {
        const IrDimension *dimension = &storage->axes[axis];
        if (!ir_equal(dimension->stride, stride)) {
            holds = ir_binary(IR_AND, holds, size_is_equal(dimension->stride, stride));
        }
        stride = axis + 1 < storage->rank ? size_product(stride, dimension->extent) : NULL;
    }
    return holds;
}

/* ---- Explicit shapes ---- */

typedef struct {
    uint8_t rank;
    const IrExpression *lowers[F_RANK_LIMIT], *extents[F_RANK_LIMIT];
    const IrExpression *length;
} Layout;

/* With no lowering, only constants will do. */
static const IrExpression *bound_value(FLowering *lowering, const FTerm *term, Position position) {
    int64_t value = 0;
    if (f_integer_value(term, &value)) {
        return ir_size(value);
    }
    if (lowering == NULL || term == NULL) {
        f_refuse(position, "a bound or length that is not constant is not supported here");
    }
    return f_size_value(lowering, term);
}

static Layout layout_of(FLowering *lowering, FType type, FShape shape, const IrExpression *length,
                        Position position) {
    Layout layout = {.rank = shape.rank};
    for (size_t axis = 0; axis < shape.rank; axis++) {
        const FBounds *bounds = &shape.bounds[axis];
        layout.lowers[axis] = bound_value(lowering, bounds->lower, position);
        if (shape.kind != F_ASSUMED_SIZE || axis + 1 < shape.rank) {
            layout.extents[axis] =
                size_difference(bound_value(lowering, bounds->upper, position),
                                size_difference(layout.lowers[axis], ir_size(1)));
        }
    }
    if (type.category == F_CHARACTER) {
        layout.length =
            type.length == NULL && length != NULL
                ? length
                : size_greatest(bound_value(lowering, type.length, position), ir_size(0));
    }
    return layout;
}

/* The bounds of an entity stay as they were when it came to be. */
static void save_layout(FLowering *lowering, Layout *layout) {
    for (size_t axis = 0; axis < layout->rank; axis++) {
        layout->lowers[axis] = build_value(lowering->block, "lower", layout->lowers[axis]);
        if (layout->extents[axis] != NULL) {
            layout->extents[axis] = build_value(lowering->block, "extent", layout->extents[axis]);
        }
    }
    if (layout->length != NULL) {
        layout->length = build_value(lowering->block, "length", layout->length);
    }
}

static bool is_plain_scalar(const Layout *layout) {
    return layout->rank == 0 && layout->length == NULL;
}

static const IrExpression *unit_count(const Layout *layout) {
    return size_product(f_count_of(layout->rank, layout->extents),
                        layout->length != NULL ? layout->length : ir_size(1));
}

static const IrType *layout_type(FType type, const Layout *layout, Position position) {
    const IrType *element = f_ir_type(type, position);
    const IrExpression *count = unit_count(layout);
    return is_plain_scalar(layout)
               ? element
               : ir_array_type(element, count->kind == IR_INTEGER ? MAX(count->integer, 1)
                                                                  : IR_UNKNOWN_COUNT);
}

static FStorage laid_out(FType type, const Layout *layout, const IrExpression *pointer) {
    if (is_plain_scalar(layout)) {
        return (FStorage){.type = type, .place = ir_dereference(pointer), .is_contiguous = true};
    }
    return (FStorage){
        .type = type,
        .rank = layout->rank,
        .base = pointer,
        .axes = f_dense_axes(layout->rank, layout->lowers, layout->extents, layout->length),
        .length = layout->length,
        .is_contiguous = true};
}

const IrType *f_fixed_type(FType type, FShape shape, Position position) {
    const Layout layout = layout_of(NULL, type, shape, NULL, position);
    return layout_type(type, &layout, position);
}

FStorage f_fixed_storage(FType type, FShape shape, const IrExpression *place, Position position) {
    const Layout layout = layout_of(NULL, type, shape, NULL, position);
    return laid_out(type, &layout, ir_address(place));
}

void f_describe_variable(IrVariable *variable, FStorage *storage) {
    storage->variable = variable;
    for (size_t axis = 0; storage->descriptor == NULL && axis < storage->rank; axis++) {
        LIST_APPEND(&variable->shape, storage->axes[axis]);
    }
}

FStorage f_storage_at(FLowering *lowering, const FSymbol *symbol, const IrExpression *pointer,
                      const IrExpression *length) {
    Layout layout = layout_of(lowering, symbol->type, symbol->shape, length, symbol->position);
    save_layout(lowering, &layout);
    const IrType *element = f_ir_type(symbol->type, symbol->position);
    return laid_out(symbol->type, &layout, ir_convert(ir_pointer_type(element), pointer));
}

/* The count is left in terms of the program's own variables, by which the host may size it. */
static FStorage new_object(FLowering *lowering, const char *name, FType type, Layout layout,
                           bool saves_layout) {
    IrStatement *block = lowering->block;
    IrVariable *variable = ir_temporary(block, name, layout_type(type, &layout, block->position));
    if (variable->type->kind == IR_TYPE_ARRAY && variable->type->count == IR_UNKNOWN_COUNT) {
        variable->element_count = unit_count(&layout);
        f_emit(lowering, ir_statement(IR_ALLOCATE, block->position))->allocated = variable;
    }
    if (saves_layout) {
        save_layout(lowering, &layout);
    }
    FStorage storage = laid_out(type, &layout, ir_address(ir_use(variable)));
    f_describe_variable(variable, &storage);
    return storage;
}

static Layout temporary_layout(FType type, uint8_t rank, FCounters extents,
                               const IrExpression *length) {
    Layout layout = {.rank = rank, .length = type.category == F_CHARACTER ? length : NULL};
    for (size_t axis = 0; axis < rank; axis++) {
        layout.lowers[axis] = ir_size(1);
        layout.extents[axis] = extents[axis];
    }
    return layout;
}

FStorage f_temporary(FLowering *lowering, FType type, uint8_t rank,
                     const IrExpression *const *extents, const IrExpression *length) {
    return new_object(lowering, "temporary", type, temporary_layout(type, rank, extents, length),
                      true);
}

FStorage f_brief_temporary(FLowering *lowering, FType type, uint8_t rank, FCounters extents,
                           const IrExpression *length) {
    return new_object(lowering, "temporary", type, temporary_layout(type, rank, extents, length),
                      false);
}

static FStorage new_described_local(FLowering *lowering, const FSymbol *symbol) {
    const IrType *element = f_ir_type(symbol->type, symbol->position);
    const uint8_t rank = symbol->shape.rank;
    IrVariable *variable =
        ir_temporary(lowering->block, symbol->name,
                     rank > 0 ? f_descriptor_type(element, rank) : ir_pointer_type(element));
    FStorage storage =
        f_described_storage(symbol->type, rank, symbol->attributes, ir_use(variable));
    f_describe_variable(variable, &storage);
    f_point_at(lowering, &storage, NULL);
    return storage;
}

const FStorage *f_declare_local(FLowering *lowering, FSymbol *symbol) {
    const Position position = symbol->position;
    const bool is_described = (symbol->attributes & (F_ALLOCATABLE | F_POINTER)) != 0;
    if ((symbol->attributes & F_EQUIVALENCED) != 0) {
        f_refuse(position, "the local variable '%s' cannot be in an equivalence in device code",
                 symbol->name);
    }
    if (symbol->shape.kind == F_ASSUMED_SIZE) {
        f_refuse(position, "'%s' is a local array, and so needs its last upper bound",
                 symbol->name);
    }
    FStorage storage =
        is_described
            ? new_described_local(lowering, symbol)
            : new_object(lowering, symbol->name, symbol->type,
                         layout_of(lowering, symbol->type, symbol->shape, NULL, position), true);
    storage.variable->is_temporary = false;
    storage.variable->position = position;
    if (!is_described) {
        f_give_defaults(lowering, &storage, position);
    }
    f_bind(lowering, symbol, &storage);
    return f_storage(lowering, symbol, position);
}

/* ---- Descriptors ---- */

const IrExpression *f_descriptor_field(const IrExpression *descriptor, size_t index) {
    return ir_at(ir_field(descriptor, LIST_AT(descriptor->type->fields, index)),
                 descriptor->position);
}

const IrExpression *f_dimension_field(const IrExpression *descriptor, size_t dimension,
                                      size_t index) {
    return f_descriptor_field(descriptor,
                              F_FIELD_DIMENSIONS + dimension * F_FIELDS_PER_DIMENSION + index);
}

static const IrDimension *described_axes(const FStorage *storage) {
    const IrExpression *descriptor = storage->descriptor;
    const IrExpression *span =
        !storage->is_contiguous   ? size_quotient(f_descriptor_field(descriptor, F_FIELD_SPAN),
                                                  ir_size(MAX(storage->base->type->element->size, 1)))
        : storage->length != NULL ? storage->length
                                  : ir_size(1);
    IrDimension *axes = arena_allocate(storage->rank * sizeof *axes);
    for (size_t axis = 0; axis < storage->rank; axis++) {
        const IrExpression *lower = f_dimension_field(descriptor, axis, F_FIELD_LOWER);
        const IrExpression *upper = f_dimension_field(descriptor, axis, F_FIELD_UPPER);
        const IrExpression *stride = storage->is_contiguous && axis == 0
                                         ? ir_size(1)
                                         : f_dimension_field(descriptor, axis, F_FIELD_STRIDE);
        axes[axis] = (IrDimension){lower, size_sum(size_difference(upper, lower), ir_size(1)),
                                   size_product(stride, span)};
    }
    return axes;
}

FStorage f_described_storage(FType type, uint8_t rank, FAttributes attributes,
                             const IrExpression *descriptor) {
    const IrExpression *pointer =
        rank > 0 ? f_descriptor_field(descriptor, F_FIELD_DATA) : descriptor;
    FStorage storage = {
        .type = type,
        .rank = rank,
        .is_contiguous = rank == 0 || (attributes & (F_ALLOCATABLE | F_CONTIGUOUS)) != 0,
        .is_allocated = ir_binary(IR_NOT_EQUAL, pointer, ir_integer(pointer->type, 0)),
        .descriptor = descriptor};
    int64_t length = 0;
    if (type.category != F_CHARACTER) {
        storage.place = rank == 0 ? ir_dereference(pointer) : NULL;
    } else if (f_integer_value(type.length, &length)) {
        storage.length = ir_size(MAX(length, 0));
    } else if (rank > 0) {
        storage.length = f_descriptor_field(descriptor, F_FIELD_ELEMENT_LENGTH);
    } else {
        f_refuse(descriptor->position,
                 "a character scalar of deferred length is not supported in device code");
    }
    if (storage.place == NULL) {
        storage.base = pointer;
        storage.axes = described_axes(&storage);
    }
    return storage;
}
