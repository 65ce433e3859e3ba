/* Structured bindings. The unnamed object is an ordinary local, and each name a place inside it. */
#include "front/c/lower.h"

#include <string.h>

static const IrExpression *tuple_element(Lowering *lowering, const IrExpression *object,
                                         CXType type, size_t index, CXCursor name) {
    const CXCursor get =
        await_callee(lowering, type, arena_format("std::get<%zu>(*object)", index));
    if (is_null(get))
        refuse(lowering, name, "this structured binding is not supported in device code");
    const IrExpression *element =
        call_with_values(lowering, name, get, IR_LIST(ir_address(object)));
    return is_array(type_of(name)) ? element : ir_dereference(keep(lowering, ir_address(element)));
}

static const IrExpression *bound_place(Lowering *lowering, const IrExpression *object, CXType type,
                                       size_t index, CXCursor name) {
    if (is_std_class(type, "tuple"))
        return tuple_element(lowering, object, type, index, name);
    if ((is_array(type) || is_std_class(type, "array")) && !is_array(type_of(name)))
        return ir_index(is_array(type) ? decay(object) : sequence_data(object, type),
                        ir_size((int64_t)index));
    const CursorList fields = fields_of(type);
    /* A class that specializes std::tuple_size is taken apart by functions of its own. */
    if (index >= fields.count || (!is_std_class(type, "pair") &&
                                  strstr(lowering->front->view.text->str, "tuple_size") != NULL))
        refuse(lowering, name, "this structured binding is not supported in device code");
    const CXType declared = type_of(fields.items[index]);
    const IrExpression *place = select_field(lowering, object, fields.items[index], name);
    return is_reference(declared) ? pointee(place, target_of(declared)) : place;
}

void bind_names(Lowering *lowering, CXCursor decomposition) {
    const IrExpression *object = cursor_map_find(lowering->places, decomposition);
    const CXType type = without_reference(type_of(decomposition));
    const CursorList children = children_of(decomposition);
    size_t index = 0;
    FOR_EACH (child, children)
        if (kind_of(*child) == CXCursor_UnexposedDecl)
            cursor_map_put(lowering->places, *child,
                           bound_place(lowering, object, type, index++, *child));
}
