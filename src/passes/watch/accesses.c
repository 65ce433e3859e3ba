/* Rewrites an access so that its address passes through the runtime, which may give another. */
#include "ir/notation.h"
#include "ir/walk.h"
#include "passes/watch/watch.h"

static IrExpression *copy_of(const IrExpression *expression) {
    IrExpression *copy = arena_copy(expression, sizeof *expression);
    copy->operands = ir_list(expression->operands.count, expression->operands.items);
    return copy;
}

static const IrExpression *address_of(const IrExpression *place) {
    return ir_expression(IR_ADDRESS, ir_pointer_type(place->type), IR_LIST(place));
}

/* CPU code names the host's copy of a static variable. */
static const IrExpression *own_variable(const Watch *watch, const IrExpression *place) {
    if (!watch->compares || place->variable->storage != IR_STORAGE_GLOBAL)
        return place;
    const IrExpression *address = address_of(place);
    return ir_dereference(build_query("compare_global", address->type, IR_LIST(address)));
}

/* The place, with the loads that find it watched. `base` is null, or stands for its pointer. */
static const IrExpression *located(const Watch *watch, const IrExpression *node,
                                   const IrExpression *base) {
    if (node->kind == IR_VARIABLE)
        return own_variable(watch, node);
    IrExpression *copy = copy_of(node);
    const IrExpression **outer = &copy->operands.items[0];
    if (node->kind != IR_ELEMENT) {
        *outer = located(watch, *outer, base);
        return copy;
    }
    while ((*outer)->kind == IR_CONVERT &&
           (*outer)->operands.items[0]->type->kind == IR_TYPE_POINTER) {
        IrExpression *conversion = copy_of(*outer);
        *outer = conversion;
        outer = &conversion->operands.items[0];
    }
    *outer = (*outer)->kind == IR_ADDRESS ? located(watch, *outer, base)
             : base != NULL               ? base
                                          : watch_value(watch, *outer);
    copy->subscripts = (IrSubscriptList){0};
    FOR_EACH (subscript, node->subscripts) {
        LIST_APPEND(&copy->subscripts,
                    (IrSubscript){.index = watch_value(watch, subscript->index),
                                  .lower = watch_value(watch, subscript->lower),
                                  .stride = watch_value(watch, subscript->stride)});
    }
    return copy;
}

bool is_watched(const Watch *watch, const IrExpression *place) {
    const IrVariable *variable = path_of(place).variable;
    return place->type->size > 0 && (variable == NULL || variable->storage == IR_STORAGE_GLOBAL ||
                                     ir_has_variable(watch->in_memory, variable));
}

/* A pointer that the kernel itself works out may lie anywhere. */
static bool is_anchored(const Watch *watch, const Path *path) {
    const IrExpression *pointer = path->pointer;
    if (pointer == NULL)
        return true;
    if (pointer->kind == IR_VARIABLE)
        return ir_has_variable(watch->from_host, pointer->variable);
    return ir_is_place(pointer) || pointer->kind == IR_TRANSLATE;
}

static const IrLink *link_through(const Watch *watch, const Path *path) {
    if (watch->launch == NULL || path->pointer == NULL || path->pointer->kind != IR_VARIABLE)
        return NULL;
    FOR_EACH (link, watch->launch->links) {
        if (link->cell == path->pointer->variable)
            return link;
    }
    return NULL;
}

static IrExpressionList source_arguments(const Watch *watch, Position position, uint32_t flags,
                                         const char *name) {
    position = position.file != NULL && position.line > 0 ? position : watch->position;
    flags |= ir_notation()->is_fortran ? ACCESS_IN_FORTRAN : 0;
    return IR_LIST(ir_size(flags), build_text(position.file == NULL ? "" : position.file),
                   ir_size(position.line), build_text(name));
}

static void add_all(IrExpressionList *list, IrExpressionList more) {
    FOR_EACH (item, more)
        LIST_APPEND(list, *item);
}

/* The arguments of GW_ACCESS. Several gangs work on copies of a linked scalar, of which one is
 * stored, so the accesses to its cell are no race. */
static IrExpressionList describe(const Watch *watch, const IrExpression *place, const Path *path,
                                 uint32_t flags, int64_t size) {
    const IrLink *link = link_through(watch, path);
    flags |= link != NULL && !watch->has_one_gang ? ACCESS_ATOMIC : 0;
    flags |= is_anchored(watch, path) ? ACCESS_ANCHORED : 0;
    const bool is_private = path->variable != NULL && path->variable->storage != IR_STORAGE_GLOBAL;
    const bool has_layout = watch->compares && (flags & ACCESS_STORES) && size == place->type->size;
    IrExpressionList arguments =
        source_arguments(watch, place->position, flags,
                         link != NULL ? link->variable->name : path_name(path, place));
    const size_t rank = path->element == NULL || link != NULL ? 0 : path->element->subscripts.count;
    add_all(&arguments,
            IR_LIST(build_text(path_suffix(path, place)),
                    build_text(has_layout ? layout_text(place->type) : ""), ir_size(size),
                    ir_size(is_private ? path->variable->type->size : 0), ir_size((int64_t)rank)));
    return arguments;
}

static void add_shape(const Watch *watch, IrExpressionList *arguments, const Path *path) {
    const IrExpression *element = path->element;
    add_all(arguments,
            IR_LIST(ir_size(path->origin), ir_size(element == NULL ? 0 : element->type->size)));
    for (size_t index = 0; element != NULL && index < element->subscripts.count; index++) {
        const IrSubscript *subscript = &element->subscripts.items[index];
        add_all(arguments, IR_LIST(subscript->lower == NULL ? ir_size(0)
                                                            : watch_value(watch, subscript->lower),
                                   watch_value(watch, subscript->stride)));
    }
}

typedef struct {
    uint32_t flags;
    int64_t size;
    const IrExpression *bytes, *stored;
} Access;

static const IrExpression *watched_address(const Watch *watch, const IrExpression *place,
                                           Access access) {
    const Path path = path_of(place);
    IrExpressionList arguments = describe(watch, place, &path, access.flags, access.size);
    const IrExpression *base = path.pointer != NULL
                                   ? watch_value(watch, path.pointer)
                                   : address_of(own_variable(watch, ir_use(path.variable)));
    const IrExpression *address =
        address_of(located(watch, place, build_query("watch_base", base->type, NO_ARGUMENTS)));
    add_all(&arguments, IR_LIST(base, address, access.bytes,
                                access.stored == NULL ? ir_size(0) : access.stored));
    add_shape(watch, &arguments, &path);
    return build_query(watch->compares ? "compare_access" : "check_access", address->type,
                       arguments);
}

/* A bit-field is an access to the bytes that it lies in. */
static const IrExpression *watch_bit_field(const Watch *watch, const IrExpression *place,
                                           uint32_t flags) {
    const IrField *field = place->field;
    const int64_t size = (field->bit_offset + field->bit_width + 7) / 8;
    const IrExpression *bytes =
        ir_convert(ir_pointer_type(ir_integer_type(1, false)),
                   watched_address(watch, place, (Access){flags, size, ir_size(size), NULL}));
    const IrExpression *record = ir_convert(ir_pointer_type(place->operands.items[0]->type),
                                            ir_address(ir_index(bytes, ir_size(-field->offset))));
    return ir_field(ir_dereference(record), field);
}

const IrExpression *watch_place(const Watch *watch, const IrExpression *place, uint32_t flags,
                                const IrExpression *stored) {
    if (!is_watched(watch, place))
        return located(watch, place, NULL);
    if (place->kind == IR_FIELD && place->field->bit_width > 0)
        return watch_bit_field(watch, place, flags);
    const int64_t size = place->type->size;
    return ir_dereference(
        watched_address(watch, place, (Access){flags, size, ir_size(size), stored}));
}

const IrExpression *watch_bytes(const Watch *watch, const IrExpression *pointer,
                                const IrExpression *bytes, uint32_t flags) {
    const IrExpression *typed = pointer;
    while (typed->kind == IR_CONVERT && typed->operands.items[0]->type->kind == IR_TYPE_POINTER)
        typed = typed->operands.items[0];
    if (typed->type->element->size == 0)
        typed = ir_convert(ir_pointer_type(ir_integer_type(1, false)), typed);
    const bool is_of_object =
        typed->kind == IR_ADDRESS && typed->operands.items[0]->type->kind != IR_TYPE_ARRAY;
    const IrExpression *first =
        is_of_object ? typed->operands.items[0] : ir_index(typed, ir_size(0));
    if (typed->kind == IR_STRING || !is_watched(watch, first))
        return watch_value(watch, pointer);
    const int64_t size = first->type->size;
    const Access access = {flags, size, bytes == NULL ? ir_size(size) : bytes, NULL};
    return ir_convert(pointer->type, watched_address(watch, first, access));
}

IrExpressionList unshared_access(const Watch *watch, const IrVariable *variable, uint32_t flags,
                                 const IrExpression *value) {
    IrExpressionList arguments = source_arguments(watch, NO_POSITION, flags, variable->name);
    add_all(&arguments, IR_LIST(ir_size(variable->id), value));
    return arguments;
}

const IrExpression *watch_value(const Watch *watch, const IrExpression *expression) {
    if (expression == NULL)
        return NULL;
    if (expression->kind == IR_VARIABLE && expression->variable->is_unshared && !watch->compares &&
        !is_watched(watch, expression)) {
        return build_query("check_scalar", expression->type,
                           unshared_access(watch, expression->variable, ACCESS_LOADS, expression));
    }
    if (ir_is_place(expression)) {
        const bool updates = watch->updated != NULL && ir_equal(watch->updated, expression);
        return watch_place(watch, expression, ACCESS_LOADS | (updates ? ACCESS_UPDATES : 0), NULL);
    }
    if (expression->kind == IR_ADDRESS)
        return located(watch, expression, NULL);
    IrExpression *copy = copy_of(expression);
    FOR_EACH (operand, copy->operands)
        *operand = watch_value(watch, *operand);
    return copy;
}
