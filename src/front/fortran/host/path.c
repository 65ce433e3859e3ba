/* Asks the host where a variable, or a part of one, is: whether it exists, its bounds, strides and
 * address. No question touches what is absent, unallocated or out of bounds, or makes a temporary.
 */
#include "front/fortran/host/site.h"
#include "ir/build.h"

static FFill inquiry(const FPath *path, const char *value) {
    return (FFill){.guard = path->exists, .value = value, .subject = path->subject};
}

/* A fill that mentions only words. */
static FFill computation(const char *value) {
    return (FFill){.value = value, .subject = ""};
}

static void require(FSite *site, FPath *path, const char *function) {
    FFill fill = inquiry(path, "1");
    fill.condition = arena_format("%s(%s)", function, path->text);
    path->exists = f_integer_word(site, arena_format("%s(%s)", function, path->name), fill);
}

static void require_allocation(FSite *site, FPath *path) {
    if (path->attributes & (F_ALLOCATABLE | F_POINTER))
        require(site, path, path->attributes & F_POINTER ? "associated" : "allocated");
}

FPath f_symbol_path(FSite *site, const FSymbol *symbol, Position position) {
    if (symbol->kind != F_VARIABLE)
        f_refuse(position, "'%s' is not a variable", symbol->name);
    if (symbol->shape.kind == F_ASSUMED_RANK || (symbol->attributes & F_CODIMENSION))
        f_refuse(position, "'%s' is %s, which is not supported in OpenACC constructs", symbol->name,
                 symbol->attributes & F_CODIMENSION ? "a coarray" : "of assumed rank");
    const char *name = f_local_name(site->lowering.scope, symbol, position);
    FPath path = {symbol,
                  name,
                  name,
                  name,
                  position,
                  symbol->type,
                  symbol->shape,
                  symbol->attributes,
                  .exists = site->guard};
    if (f_is_aliased(site->outer, symbol))
        return path;
    if (symbol->attributes & F_OPTIONAL) {
        require(site, &path, "present");
        path.is_present = path.exists;
    }
    require_allocation(site, &path);
    return path;
}

/* The stand-in for loc in a pure procedure cannot take a type with bindings or a finalizer. */
static const char *locator(const FSite *site, const FPath *path) {
    if ((f_scope_unit(site->lowering.scope)->attributes & F_PURE) == 0)
        return "loc";
    for (const FDerived *type = path->type.category == F_DERIVED ? path->type.derived : NULL;
         type != NULL; type = type->parent)
        if (f_complete(type, path->position)->bindings.count > 0 || type->is_finalizable)
            return "gangway_locate";
    return "loc";
}

static FPath component_path(FSite *site, const FTerm *term) {
    const FComponent *component = term->component;
    if (term->base->rank != 0)
        f_refuse(term->position,
                 "'%s' is a component of each element of an array, which a data "
                 "clause cannot name",
                 f_term_text(term));
    FPath path = f_term_path(site, term->base);
    path.descriptor = NULL;
    if ((component->attributes & (F_ALLOCATABLE | F_POINTER)) != 0) {
        const char *address =
            arena_format("%s(%s)+%ld", locator(site, &path), path.text, (long)component->offset);
        path.descriptor = f_integer_word(site, path.name, inquiry(&path, address));
        path.descriptor_size =
            component->field == NULL ? 0 : component->field->type->size - (int64_t)sizeof(void *);
    }
    path.text = arena_format("%s%%%s", path.text, component->name);
    path.name = arena_format("%s%%%s", path.name, component->name);
    path.type = component->type;
    path.shape = component->shape;
    path.attributes = component->attributes;
    require_allocation(site, &path);
    return path;
}

static FPath element_path(FSite *site, const FTerm *term) {
    FPath path = f_term_path(site, term->base);
    FOR_EACH (subscript, term->operands) {
        const char separator = subscript == term->operands.items ? '(' : ',';
        const IrExpression *index = f_host_integer(site, *subscript);
        path.text = arena_format("%s%c%s", path.text, separator, f_word_text(site, index));
        path.name = arena_format("%s%c%s", path.name, separator, f_term_text(*subscript));
    }
    path.text = arena_format("%s)", path.text);
    path.name = arena_format("%s)", path.name);
    path.shape = (FShape){.kind = F_SCALAR};
    path.attributes = 0;
    path.descriptor = NULL;
    return path;
}

FPath f_term_path(FSite *site, const FTerm *designator) {
    if (designator->kind == F_TERM_SYMBOL)
        return f_symbol_path(site, designator->symbol, designator->position);
    if (designator->kind == F_TERM_COMPONENT)
        return component_path(site, designator);
    if (designator->kind != F_TERM_ELEMENT || designator->rank != 0)
        f_refuse(designator->position, "'%s' is not a variable, a component or an array section",
                 f_term_text(designator));
    return element_path(site, designator);
}

/* ---- Bounds ---- */

static const char *bound_key(const FTerm *bound) {
    int64_t value = 0;
    if (f_integer_value(bound, &value))
        return arena_format("%ld", (long)value);
    return bound != NULL && bound->syntax != NULL ? f_spelling(bound->syntax) : NULL;
}

/* Arrays of one scope whose bounds are spelt alike got them at the same moment. Kernels then keep
 * one copy of each bound, and the analyses see that the arrays have one shape. */
static const IrExpression **shared_bound(FSite *site, const FPath *path, const FTerm *lower,
                                         const char *upper) {
    if (path->shape.kind != F_EXPLICIT || path->exists != NULL || path->root->scope == NULL ||
        bound_key(lower) == NULL || upper == NULL)
        return NEW(const IrExpression *);
    char *key = arena_format("%p %s:%s", (void *)path->root->scope, bound_key(lower), upper);
    if (!g_hash_table_contains(site->bounds, key))
        g_hash_table_insert(site->bounds, key, (void *)NEW(const IrExpression *));
    return (const IrExpression **)g_hash_table_lookup(site->bounds, key);
}

static const IrExpression *find_extent(FSite *site, const FPath *path, FBounds bounds, int number) {
    int64_t lower = 0;
    int64_t upper = 0;
    if (f_integer_value(bounds.lower, &lower) && f_integer_value(bounds.upper, &upper))
        return ir_size(MAX(upper - lower + 1, 0));
    if (path->shape.kind == F_ASSUMED_SIZE && number == path->shape.rank)
        return NULL;
    const IrExpression **extent = shared_bound(site, path, bounds.lower, bound_key(bounds.upper));
    if (*extent == NULL)
        *extent =
            f_integer_word(site, arena_format("size(%s,%d)", path->name, number),
                           inquiry(path, arena_format("ubound(%s,%d,8)-lbound(%s,%d,8)+1",
                                                      path->text, number, path->text, number)));
    return *extent;
}

/* The lower bound of an empty dimension reads as 1, so a shared one comes from any that is not. */
static const IrExpression *find_lower(FSite *site, const FPath *path, FBounds bounds, int number,
                                      const IrExpression *extent) {
    int64_t value = 0;
    if (f_integer_value(bounds.lower, &value))
        return ir_size(value);
    const IrExpression **lower = shared_bound(site, path, bounds.lower, "");
    FFill fill = inquiry(path, arena_format("lbound(%s,%d,8)", path->text, number));
    if (*lower == NULL) {
        *lower = f_integer_word(site, arena_format("lbound(%s,%d)", path->name, number), fill);
    } else {
        fill.guard = extent;
        f_refill(site, *lower, fill);
    }
    return *lower;
}

/* ---- Strides ---- */

static bool is_surely_contiguous(FType type, FShape shape, FAttributes attributes,
                                 const FTerm *selector) {
    if (shape.rank == 0 || type.is_polymorphic)
        return shape.rank == 0;
    if (selector == NULL)
        return shape.kind <= F_ASSUMED_SIZE || (attributes & (F_ALLOCATABLE | F_CONTIGUOUS)) != 0;
    if (selector->kind == F_TERM_COMPONENT && selector->base->rank == 0)
        return is_surely_contiguous(selector->type, selector->component->shape,
                                    selector->component->attributes, NULL);
    return selector->kind == F_TERM_SYMBOL &&
           is_surely_contiguous(selector->type, selector->symbol->shape,
                                selector->symbol->attributes, selector->symbol->selector);
}

/* The address of the first element, or of its neighbour in a dimension. */
static const char *element_address(const FSite *site, const FPath *path, const FLayout *layout,
                                   int neighbour) {
    const char *text = arena_format("%s(%s", locator(site, path), path->text);
    for (int axis = 0; axis < path->shape.rank; axis++)
        text = arena_format("%s%c%s%s", text, axis == 0 ? '(' : ',',
                            f_word_text(site, layout->axes[axis].lower),
                            axis == neighbour ? "+1" : "");
    return arena_format("%s))", text);
}

static void stop_if(FSite *site, const FPath *path, const char *condition, const char *reason) {
    FFill fill = computation(NULL);
    fill.condition = condition;
    fill.failure =
        arena_format("%s:%u: %s %s", path->position.file, path->position.line, path->name, reason);
    LIST_APPEND(&site->fills, fill);
}

/* A dimension with no second element keeps the stride that a contiguous array would have. */
static const IrExpression *find_stride(FSite *site, const FPath *path, const FLayout *layout,
                                       int axis, const char *needs_block) {
    const IrDimension *dimension = &layout->axes[axis];
    const IrType *element = f_ir_type(path->type, path->position);
    const long size = (long)MAX(element->size, 1);
    const char *natural = arena_format("%s*%ld", f_word_text(site, dimension->stride), size);
    const IrExpression *stride = f_integer_word(
        site, arena_format("stride(%s,%d)", path->name, axis + 1), computation(natural));
    const char *bytes = f_word_text(site, stride);
    f_refill(site, stride,
             (FFill){.guard = layout->is_filled,
                     .condition = arena_format("%s>1", f_word_text(site, dimension->extent)),
                     .value = arena_format("%s-%s", element_address(site, path, layout, axis),
                                           layout->address),
                     .subject = path->subject});
    if (needs_block != NULL) {
        stop_if(site, path, arena_format("%s/=%s", bytes, natural),
                arena_format("is not contiguous, as %s needs", needs_block));
        return dimension->stride;
    }
    if (element->size > element->alignment || path->type.is_polymorphic)
        stop_if(site, path, arena_format("mod(%s,%ld_8)/=0", bytes, size),
                "has a stride that is no whole number of elements, which is not supported");
    f_refill(site, stride, computation(arena_format("%s/%ld", bytes, size)));
    return stride;
}

static void find_strides(FSite *site, const FPath *path, FLayout *layout, const char *needs_block) {
    const IrExpression *stride = layout->length != NULL ? layout->length : ir_size(1);
    for (int axis = 0; axis < path->shape.rank; axis++) {
        IrDimension *dimension = &layout->axes[axis];
        dimension->stride = stride;
        if (!layout->is_contiguous)
            dimension->stride = find_stride(site, path, layout, axis, needs_block);
        if (dimension->extent != NULL)
            stride = size_product(dimension->stride, dimension->extent);
    }
    layout->is_contiguous |= needs_block != NULL;
}

static const IrExpression *find_length(FSite *site, const FPath *path) {
    int64_t length = 0;
    if (path->type.category != F_CHARACTER)
        return NULL;
    if (f_integer_value(path->type.length, &length))
        return ir_size(MAX(length, 0));
    return f_integer_word(site, arena_format("len(%s)", path->name),
                          inquiry(path, arena_format("len(%s,8)", path->text)));
}

FLayout f_host_layout(FSite *site, const FPath *path, const char *needs_block) {
    const FShape shape = path->shape;
    if (path->type.is_polymorphic && shape.kind == F_ASSUMED_SIZE)
        f_refuse(path->position, "'%s' is polymorphic and of assumed size, which is not supported",
                 path->name);
    FLayout layout = {.length = find_length(site, path),
                      .address = arena_format("%s(%s)", locator(site, path), path->text),
                      .is_filled = path->exists,
                      .is_contiguous = is_surely_contiguous(
                          path->type, shape, path->attributes,
                          shape.kind == F_SELECTED ? path->root->selector : NULL)};
    const char *filled = ".true.";
    for (int axis = 0; axis < shape.rank; axis++) {
        const FBounds bounds = shape.kind <= F_ASSUMED_SHAPE ? shape.bounds[axis] : (FBounds){0};
        IrDimension *dimension = &layout.axes[axis];
        dimension->extent = find_extent(site, path, bounds, axis + 1);
        dimension->lower = find_lower(site, path, bounds, axis + 1, dimension->extent);
        if (dimension->extent != NULL)
            filled = arena_format("%s.and.%s>0", filled, f_word_text(site, dimension->extent));
    }
    /* gfortran might give loc a packed copy of such an array. */
    if (shape.rank > 0 &&
        (path->type.is_polymorphic ||
         (shape.kind > F_ASSUMED_SIZE && (path->attributes & F_ALLOCATABLE) == 0))) {
        FFill fill = {.guard = path->exists, .condition = filled, .value = "1", .subject = ""};
        layout.is_filled = f_integer_word(site, "filled", fill);
        layout.address = element_address(site, path, &layout, -1);
    }
    find_strides(site, path, &layout, needs_block);
    return layout;
}

IrVariable *f_address_word(FSite *site, const FPath *path, const FLayout *layout,
                           const IrType *type, IrHandover handover) {
    const FFill fill = {
        .guard = layout->is_filled, .value = layout->address, .subject = path->subject};
    if (handover == IR_HAND_VALUE || ir_type_is_aggregate(type) || fill.guard == NULL)
        return f_add_word(site, path->name, type, handover, fill);
    /* The entry reads a scalar whether or not the region does. */
    site->needs_spare = true;
    IrVariable *variable =
        f_add_word(site, path->name, type, handover, computation("loc(gangway_spare)"));
    f_refill(site, ir_use(variable), fill);
    return variable;
}

const IrExpression *f_host_element_size(FSite *site, const FPath *path, const FLayout *layout) {
    if (layout->length != NULL)
        return size_product(layout->length, ir_size(path->type.kind));
    if (!path->type.is_polymorphic)
        return ir_size(f_ir_type(path->type, path->position)->size);
    return f_integer_word(site, arena_format("storage_size(%s)/8", path->name),
                          inquiry(path, arena_format("storage_size(%s,8)/8", path->text)));
}
