/* What a range-for steps through. libclang hides its iterators, so each kind of range that is
 * supported becomes a first element and a length. */
#include "front/c/lower.h"
#include "ir/build.h"

#include <string.h>

/* Where the end is first + n, it is n, which the analyses can use. */
const IrExpression *elements_between(const IrExpression *first, const IrExpression *end) {
    const IrExpression *place = end->kind == IR_ADDRESS ? end->operands.items[0] : end;
    if (place != end && place->kind == IR_ELEMENT && ir_equal(place->operands.items[0], first))
        return convert(ir_int64(), ir_element_offset(place));
    return size_quotient(size_difference(convert(ir_int64(), end), convert(ir_int64(), first)),
                         ir_size(MAX(first->type->element->size, 1)));
}

/* What begin() or end() points at, in a container whose elements lie side by side. */
static const IrExpression *range_end(Lowering *lowering, CXCursor range, const IrExpression *object,
                                     const char *name) {
    const CXType type = type_of(range);
    const char *qualifier = clang_isConstQualifiedType(type) ? "const " : "";
    ask_about(lowering->front, type, arena_format("((%sClass *)object)->end()", qualifier));
    const CXCursor callee =
        await_callee(lowering, type, arena_format("((%sClass *)object)->%s()", qualifier, name));
    const CXType result = clang_getCanonicalType(clang_getCursorResultType(callee));
    if (!has_object(callee) || clang_CXXMethod_isVirtual(callee) ||
        (!is_plain_iterator(result) &&
         (result.kind != CXType_Pointer || is_array(target_of(result)))))
        refuse(lowering, range,
               "range-for in device code needs elements that lie side by side, as in an array");
    const IrExpression *end = call_routine(
        lowering, range, callee,
        convert_object(lowering, object, type, enclosing_class(callee), range), (CursorList){0});
    return keep(lowering, end);
}

/* libstdc++ gives a span its pointer, and then its length unless that is a constant. */
static const IrExpression *span_length(const IrExpression *span, CXType type) {
    const IrField *const last = span->type->fields.items[span->type->fields.count - 1];
    const IrExpression *extent = ir_field(span, last);
    return extent->type->fields.count == 1
               ? convert(ir_int64(), ir_field(extent, extent->type->fields.items[0]))
               : ir_size(clang_Cursor_getTemplateArgumentValue(clang_getTypeDeclaration(type), 1));
}

static bool counts_integers(const IrExpression *object, CXType type) {
    return is_std_class(type, "iota_view") && object->type->fields.count == 2 &&
           object->type->fields.items[0]->type->kind == IR_TYPE_INTEGER &&
           object->type->fields.items[1]->type->kind == IR_TYPE_INTEGER;
}

/* The arguments of std::views::iota(first, end), from which the host can work out the bounds. */
static CursorList iota_arguments(CXCursor range) {
    const CursorList arguments = arguments_of(strip(range));
    const CXCursor callee = clang_getCursorReferenced(strip(range));
    return arguments.count == 3 && is_std_class(type_of(range), "iota_view") &&
                   is_in_system_header(callee) && is_integer(type_of(arguments.items[1])) &&
                   is_integer(type_of(arguments.items[2]))
               ? arguments
               : (CursorList){0};
}

const IrExpression *lower_range(Lowering *lowering, CXCursor range, const IrExpression **length) {
    if (is_implicit(range) && is_array(type_of(strip(range))))
        range = strip(range); /* a braced list */
    const CursorList bounds = iota_arguments(range);
    if (bounds.count > 0) {
        const IrExpression *first = keep(lowering, lower_value(lowering, bounds.items[1]));
        const IrExpression *end = keep(lowering, lower_value(lowering, bounds.items[2]));
        *length = size_difference(convert(ir_int64(), end), convert(ir_int64(), first));
        return first;
    }
    const CXType type = type_of(range);
    const IrExpression *object = lower_place(lowering, range);
    if (is_array(type)) {
        *length = array_extent(lowering, type, range);
        return decay(object);
    }
    if (is_sequence(type)) {
        *length = sequence_length(object, type);
        return sequence_data(object, type);
    }
    if (is_std_class(type, "span") &&
        object->type->fields.items[0]->type->kind == IR_TYPE_POINTER) {
        *length = span_length(object, type);
        return ir_field(object, object->type->fields.items[0]);
    }
    if (counts_integers(object, type)) {
        const IrExpression *first = ir_field(object, object->type->fields.items[0]);
        *length =
            size_difference(convert(ir_int64(), ir_field(object, object->type->fields.items[1])),
                            convert(ir_int64(), first));
        return first;
    }
    const IrExpression *first = range_end(lowering, range, object, "begin");
    const IrExpression *end = range_end(lowering, range, object, "end");
    *length = elements_between(first, end);
    return first;
}

bool reads_range_element(const Lowering *lowering, CXCursor expression) {
    const CursorList operands =
        lowering->range_element != NULL ? operands_of(expression) : (CursorList){0};
    FOR_EACH (operand, operands)
        if (g_str_has_prefix(name_of(named_declaration(*operand)), "__begin"))
            return true;
    return false;
}
