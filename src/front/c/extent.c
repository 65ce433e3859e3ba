/* The extents of array types. Each variable-length type is distinct in libclang's tree, so its
 * extent is kept with the type. The expression that gave it is never evaluated again, since its
 * variables may have changed: for a type declared outside a construct, the host divides sizes. */
#include "front/c/lower.h"

static const IrExpression *known_extent(const Lowering *lowering, CXType array) {
    if (array.kind == CXType_ConstantArray)
        return ir_size(clang_getArraySize(array));
    FOR_EACH (extent, lowering->extents)
        if (same_type(extent->type, array))
            return extent->count;
    return NULL;
}

const IrExpression *array_extent(Lowering *lowering, CXType array, CXCursor where) {
    const IrExpression *count = known_extent(lowering, array);
    if (count == NULL)
        refuse(lowering, where, "the size of '%s' is not known here", type_text(array));
    return count;
}

const IrExpression *flat_count(Lowering *lowering, CXType type, CXCursor where) {
    if (!is_array(type))
        return ir_size(1);
    return ir_binary(IR_MULTIPLY, array_extent(lowering, type, where),
                     flat_count(lowering, target_of(type), where));
}

void capture_extents(Lowering *lowering, CXType type, const char *text, bool is_pointer) {
    for (; is_pointer_like(type); type = target_of(type), is_pointer = false) {
        const char *element = arena_format("%s[0]", text);
        if (type.kind == CXType_VariableArray && !is_pointer &&
            known_extent(lowering, type) == NULL) {
            const HostWord word = {.text = arena_format("sizeof %s ? sizeof %s / sizeof %s : 0",
                                                        element, text, element)};
            IrVariable *count = host_input(lowering, word, ir_int64(), lowering->block->position);
            count->name = "extent";
            LIST_APPEND(&lowering->extents, (Extent){type, ir_use(count)});
        }
        text = element;
    }
}

static bool is_variably_modified(CXType type) {
    while (is_pointer_like(type) && type.kind != CXType_VariableArray)
        type = target_of(type);
    return type.kind == CXType_VariableArray;
}

/* The sizes are children of the declaration or cast, innermost first, before any other operand. */
void declare_extents(Lowering *lowering, CXCursor declaration) {
    if (!is_variably_modified(type_of(declaration)))
        return;
    const bool is_typedef = kind_of(declaration) == CXCursor_TypedefDecl;
    CursorList sizes = operands_of(declaration);
    if (clang_isExpression(kind_of(declaration)) ||
        !is_null(clang_Cursor_getVarDeclInitializer(declaration)))
        sizes.count--;
    CXType type = is_typedef ? clang_getTypedefDeclUnderlyingType(declaration)
                             : clang_getCursorType(declaration);
    for (bool is_pointer = kind_of(declaration) == CXCursor_ParmDecl; is_pointer_like(type);
         is_pointer = false) {
        if (is_array(type) && type.kind != CXType_IncompleteArray && sizes.count > 0) {
            const CXCursor size = sizes.items[--sizes.count];
            if (type.kind == CXType_VariableArray && !is_pointer) {
                const IrExpression *count = convert(ir_int64(), lower_value(lowering, size));
                LIST_APPEND(&lowering->extents,
                            (Extent){clang_getCanonicalType(type), keep(lowering, count)});
            }
        }
        type = is_array(type) ? clang_getArrayElementType(type) : clang_getPointeeType(type);
    }
    if (lowering->construct != NULL &&
        (type.kind == CXType_Elaborated || type.kind == CXType_Typedef))
        capture_extents(lowering, clang_getCanonicalType(type),
                        arena_format("(*(%s *)0)", type_text(type)), false);
}
