/* Base classes: their types, where they lie in an object, and assignments that must respect them.
 * libclang gives no offsets of bases, and shows those of an instantiated class as its template
 * wrote them, so all but the plain cases are asked for with probes. */
#include "front/c/lower.h"

#include <string.h>

static CXCursor template_of(CXType type) {
    return clang_getCanonicalCursor(pattern_of(clang_getTypeDeclaration(type)));
}

/* The argument for a base that is a parameter of the class's template. */
static CXType argument_named(CXType derived, const char *name) {
    const CursorList members = members_of(derived);
    const bool is_primary =
        kind_of(clang_getSpecializedCursorTemplate(clang_getTypeDeclaration(derived))) ==
        CXCursor_ClassTemplate;
    for (size_t index = 0; is_primary && index < members.count; index++)
        if (kind_of(members.items[index]) == CXCursor_TemplateTypeParameter &&
            strcmp(name_of(members.items[index]), name) == 0)
            return clang_getCanonicalType(
                clang_Type_getTemplateArgumentAsType(derived, (unsigned)index));
    return (CXType){CXType_Invalid};
}

CXType base_type(Lowering *lowering, CXType derived, CXCursor base, CXCursor where) {
    CXType type = type_of(base);
    const CXCursor pattern = template_of(type);
    if (type.kind != CXType_Record && is_template(pattern))
        type = target_of(type_of(await_answer(
            lowering, derived, arena_format("(struct Class::%s *)0", name_of(pattern)))));
    else if (type.kind != CXType_Record)
        type = argument_named(derived, type_text(clang_getCursorType(base)));
    if (type.kind != CXType_Record || same_type(type, derived))
        refuse(lowering, where, "the base '%s' of '%s' is not supported in device code",
               name_of(base), type_text(derived));
    return type;
}

/* Whether single inheritance leads to the base, with no pointer to virtual functions before it. */
static bool starts_with_base(CXType derived, CXType wanted) {
    const CursorList bases = bases_of(derived);
    if (bases.count != 1 || clang_isVirtualBase(bases.items[0]) ||
        is_polymorphic(derived) != is_polymorphic(wanted))
        return false;
    const CXType base = type_of(bases.items[0]);
    if (base.kind == CXType_Record)
        return same_type(base, wanted) || starts_with_base(base, wanted);
    if (!is_template(template_of(base)))
        return same_type(argument_named(derived, type_text(clang_getCursorType(bases.items[0]))),
                         wanted);
    return clang_equalCursors(template_of(base), template_of(wanted)) &&
           bases_of(base).count == 0 && bases_of(wanted).count == 0 &&
           clang_isCursorDefinition(clang_getCursorDefinition(template_of(base)));
}

/* How far the `to` part of an object lies from its `from` part; 0 for unrelated classes. */
static int64_t distance(Lowering *lowering, CXType from, CXType to, CXCursor where) {
    const bool is_unrelated =
        kind_of(where) == CXCursor_CStyleCastExpr && bases_of(from).count + bases_of(to).count == 0;
    if (is_unrelated || starts_with_base(from, to) || starts_with_base(to, from))
        return 0;
    const char *other = plain_type_text(clang_getUnqualifiedType(to));
    const Answer named = ask_about(lowering->front, to, "0");
    const Answer answer =
        ask_about(lowering->front, from,
                  arena_format("__is_base_of(%s, Class) ? (long)(%s *)(Class *)4096 - 4096 : "
                               "__is_base_of(Class, %s) ? 4096 - (long)(Class *)(%s *)4096 : 0",
                               other, other, other, other));
    int64_t offset = 0;
    if (!answer.is_pending && (is_null(named.expression) || is_null(answer.expression) ||
                               !evaluate_integer(answer.expression, &offset)))
        refuse(lowering, where,
               "device code cannot convert between '%s' and '%s': it takes no virtual bases, and "
               "no local classes with several bases",
               type_text(from), type_text(to));
    return offset;
}

const IrExpression *convert_object(Lowering *lowering, const IrExpression *place, CXType from,
                                   CXType to, CXCursor where) {
    const IrType *type = object_type(lowering, to, where);
    if (type == place->type)
        return place;
    const int64_t offset = distance(lowering, from, to, where);
    if (!ir_is_place(place))
        place = keep(lowering, place);
    if (offset < 0 || type->size > place->type->size)
        return ir_dereference(convert_pointer(lowering, ir_address(place), from, to, where));

    FOR_EACH (known, lowering->front->base_parts)
        if ((*known)->type == type && (*known)->offset == offset)
            return ir_field(place, *known);
    IrField *part = NEW(IrField);
    *part = (IrField){.name = "", .type = type, .offset = offset};
    LIST_APPEND(&lowering->front->base_parts, part);
    return ir_field(place, part);
}

const IrExpression *convert_pointer(Lowering *lowering, const IrExpression *pointer, CXType from,
                                    CXType to, CXCursor where) {
    const IrType *type = ir_pointer_type(object_type(lowering, to, where));
    const int64_t offset = distance(lowering, from, to, where);
    if (offset >= 0 && pointer->kind == IR_ADDRESS &&
        type->element->size <= pointer->type->element->size)
        return ir_address(convert_object(lowering, pointer->operands.items[0], from, to, where));
    if (offset == 0)
        return convert(type, pointer);
    const IrExpression *bytes = convert(ir_pointer_type(ir_integer_type(1, true)), pointer);
    return ir_select(convert(ir_bool(), pointer),
                     convert(type, ir_address(ir_index(bytes, ir_size(offset)))),
                     ir_integer(type, 0));
}

/* ---- Assignment ---- */

/* A derived class may keep its own members there. */
static bool has_tail_padding(CXType type) {
    const CursorList fields = fields_of(type);
    const CXCursor declaration = clang_getTypeDeclaration(type);
    if (kind_of(declaration) == CXCursor_UnionDecl || is_in_system_header(declaration))
        return false;
    if (fields.count == 0)
        return true;
    const CXCursor last = fields.items[fields.count - 1];
    return clang_Cursor_isBitField(last) ||
           clang_Cursor_getOffsetOfField(last) / 8 + clang_Type_getSizeOf(type_of(last)) <
               clang_Type_getSizeOf(type);
}

static void assign_member(Lowering *lowering, const IrExpression *place, const IrExpression *value,
                          CXType type, CXCursor where) {
    IrStatement *const block = lowering->block;
    if (place->type->kind == IR_TYPE_ARRAY) {
        place = enter_element_loop(lowering, place, here(lowering, where));
        value = ir_index(decay(value), place->subscripts.items[0].index);
    }
    if (holds_polymorphic(type))
        assign_object(lowering, place, value, innermost_element(type), where);
    else
        emit(lowering, ir_assign(place, value, here(lowering, where)));
    enter_block(lowering, block);
}

void assign_object(Lowering *lowering, const IrExpression *place, const IrExpression *value,
                   CXType type, CXCursor where) {
    if (is_empty_class(type))
        return;
    if (!holds_polymorphic(type) && !has_tail_padding(type)) {
        emit(lowering, ir_assign(place, value, here(lowering, where)));
        return;
    }
    if (!ir_is_place(value))
        value = keep(lowering, value);
    const CursorList bases = bases_of(type);
    FOR_EACH (base, bases) {
        if (is_empty_class(type_of(*base)))
            continue;
        const CXType part = base_type(lowering, type, *base, where);
        assign_object(lowering, convert_object(lowering, place, type, part, where),
                      convert_object(lowering, value, type, part, where), part, where);
    }
    const CursorList fields = fields_of(type);
    FOR_EACH (field, fields)
        if (!clang_Cursor_isBitField(*field) || name_of(*field)[0] != '\0')
            assign_member(lowering, select_field(lowering, place, *field, where),
                          select_field(lowering, value, *field, where), type_of(*field), where);
}
