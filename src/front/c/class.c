/* Classes: their bases, and what copying and destroying them involves. libclang shows no members
 * of an instantiated class but its fields, so those of its template are read instead. */
#include "front/c/lower.h"

#include <string.h>

static CXCursor class_definition(CXCursor declaration) {
    const CursorList children = children_of(declaration);
    FOR_EACH (child, children)
        if (clang_isDeclaration(kind_of(*child)) || kind_of(*child) == CXCursor_CXXBaseSpecifier)
            return declaration; /* no template, or an explicit specialization */
    const CXCursor definition = clang_getCursorDefinition(pattern_of(declaration));
    return is_null(definition) ? declaration : definition;
}

CursorList members_of(CXType record) {
    const CXCursor declaration = clang_getTypeDeclaration(record);
    return clang_isDeclaration(kind_of(declaration)) ? children_of(class_definition(declaration))
                                                     : (CursorList){0};
}

CursorList bases_of(CXType record) {
    const CursorList members = members_of(record);
    CursorList bases = {0};
    FOR_EACH (member, members)
        if (kind_of(*member) == CXCursor_CXXBaseSpecifier)
            LIST_APPEND(&bases, *member);
    return bases;
}

typedef bool MemberTest(CXCursor member);

/* Whether a member of the class passes, or one of a base or, if asked, of a field's class. */
static bool has_member(CXType type, MemberTest *test, bool searches_fields, int depth) {
    type = innermost_element(type);
    if (depth > 32 || is_std_class(type, "complex") || is_pointer_like(type) || is_reference(type))
        return false;
    const CursorList members = members_of(type);
    FOR_EACH (member, members)
        if (test(*member) || (kind_of(*member) == CXCursor_CXXBaseSpecifier &&
                              has_member(type_of(*member), test, searches_fields, depth + 1)))
            return true;
    const CursorList fields = searches_fields ? fields_of(type) : (CursorList){0};
    FOR_EACH (field, fields)
        if (has_member(type_of(*field), test, true, depth + 1))
            return true;
    return false;
}

bool is_user_provided(CXCursor member) {
    return !clang_CXXMethod_isDefaulted(member) && !clang_CXXMethod_isDeleted(member);
}

static bool is_virtual(CXCursor member) {
    return is_function(member) && clang_CXXMethod_isVirtual(member);
}

static bool is_own_constructor(CXCursor member) {
    return kind_of(member) == CXCursor_Constructor && is_user_provided(member);
}

static bool gives_first_value(CXCursor member) {
    return is_own_constructor(member) || is_virtual(member) ||
           (kind_of(member) == CXCursor_FieldDecl && !is_null(default_member_value(member)));
}

static bool is_own_copy(CXCursor member) {
    return is_function(member) && is_user_provided(member) &&
           (clang_CXXConstructor_isCopyConstructor(member) ||
            clang_CXXConstructor_isMoveConstructor(member) ||
            clang_CXXMethod_isCopyAssignmentOperator(member) ||
            clang_CXXMethod_isMoveAssignmentOperator(member));
}

static bool is_working_destructor(CXCursor member) {
    if (kind_of(member) != CXCursor_Destructor || !is_user_provided(member))
        return false;
    const CXCursor body = function_body(clang_getCursorDefinition(member));
    return is_null(body) || children_of(body).count > 0;
}

bool has_constructors(CXType type) {
    return type.kind == CXType_Record && has_member(type, is_own_constructor, false, 0);
}

bool needs_construction(CXType type) {
    return innermost_element(type).kind == CXType_Record &&
           has_member(type, gives_first_value, true, 0);
}

void require_plain_copy(Lowering *lowering, CXType type, CXCursor where) {
    if (has_member(type, is_own_copy, true, 0))
        refuse(lowering, where,
               "'%s' cannot be copied in device code: a member has copy operations of its own",
               type_text(type));
}

void require_plain_destruction(Lowering *lowering, CXType type, CXCursor where) {
    if (innermost_element(type).kind == CXType_Record &&
        has_member(type, is_working_destructor, true, 0))
        refuse(lowering, where, "device code cannot make an object of '%s', which has a destructor",
               type_text(type));
}

CXCursor default_member_value(CXCursor field) {
    const CXCursor value = last_operand(field);
    if (is_null(value))
        return value;
    const char *before = text_from(clang_getCursorLocation(field), value);
    const bool is_assigned = strchr(before, '=') != NULL;
    const bool is_braced = kind_of(strip(value)) == CXCursor_InitListExpr ||
                           is_construction(strip(value)) || strchr(before, '{') != NULL;
    return is_assigned || is_braced ? value : clang_getNullCursor();
}

/* ---- Bases, placed as the Itanium ABI does in the plain cases ---- */

enum { NOT_A_BASE = -1, UNKNOWN_OFFSET = -2 };

static bool is_field(CXCursor member) {
    return kind_of(member) == CXCursor_FieldDecl || is_virtual(member);
}

static bool is_same_class(CXType left, CXType right) {
    if (left.kind == CXType_Record)
        return same_type(left, right);
    return clang_equalCursors(
        clang_getCanonicalCursor(pattern_of(clang_getTypeDeclaration(left))),
        clang_getCanonicalCursor(pattern_of(clang_getTypeDeclaration(right))));
}

/* Where the next base may start, if no later one can reuse this one's padding. */
static int64_t end_of_base(CXType base, int64_t offset) {
    const CursorList fields = fields_of(base);
    const int64_t size = clang_Type_getSizeOf(base);
    if (fields.count == 0 || size < 0 || offset < 0)
        return UNKNOWN_OFFSET;
    const CXCursor last = fields.items[fields.count - 1];
    const int64_t end =
        clang_Cursor_getOffsetOfField(last) / 8 + clang_Type_getSizeOf(type_of(last));
    return end == size ? offset + size : UNKNOWN_OFFSET;
}

static int64_t base_offset(CXType derived, CXType wanted, int depth) {
    if (is_same_class(derived, wanted) && (depth > 0 || derived.kind == CXType_Record))
        return 0;
    const CursorList bases = depth > 32 ? (CursorList){0} : bases_of(derived);
    const bool is_dynamic = has_member(derived, is_virtual, false, 0);
    int64_t next = 0;
    if (is_dynamic && bases.count > 0 && !has_member(type_of(bases.items[0]), is_virtual, false, 0))
        next = bases.count == 1 ? (int64_t)sizeof(void *) : UNKNOWN_OFFSET;
    FOR_EACH (base, bases) {
        const CXType type = type_of(*base);
        const bool is_empty = !has_member(type, is_field, false, 0) &&
                              (type.kind == CXType_Record || members_of(type).count > 0);
        const int64_t alignment = next > 0 ? clang_Type_getAlignOf(type) : 1;
        int64_t offset = next < 0 || alignment < 0 || clang_isVirtualBase(*base)
                             ? UNKNOWN_OFFSET
                             : (next + alignment - 1) / alignment * alignment;
        offset = is_empty ? 0 : offset;
        const int64_t inner = base_offset(type, wanted, depth + 1);
        if (inner != NOT_A_BASE)
            return offset < 0 || inner < 0 ? UNKNOWN_OFFSET : offset + inner;
        next = is_empty ? next : end_of_base(type, offset);
    }
    return NOT_A_BASE;
}

/* How far the `to` part of an object lies from its `from` part. */
static int64_t distance(Lowering *lowering, CXType from, CXType to, CXCursor where) {
    const int64_t up = base_offset(from, to, 0);
    const int64_t down = up == NOT_A_BASE ? base_offset(to, from, 0) : NOT_A_BASE;
    if (up >= 0 || down >= 0)
        return up >= 0 ? up : -down;
    if (up == NOT_A_BASE && down == NOT_A_BASE && kind_of(where) == CXCursor_CStyleCastExpr)
        return 0;
    refuse(lowering, where, "device code cannot convert between '%s' and '%s'", type_text(from),
           type_text(to));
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

/* ---- Member functions ---- */

static bool is_final(CXCursor declaration) {
    return has_child(class_definition(declaration), CXCursor_CXXFinalAttr);
}

/* Whether a virtual call can only reach the function that it names. */
static bool is_resolved(CXCursor call, CXCursor callee, CursorList arguments) {
    const bool is_operator = arguments.count > (size_t)clang_Cursor_getNumArguments(callee);
    const CXCursor object =
        is_operator ? arguments.items[0] : last_operand(strip(operands_of(call).items[0]));
    const CXCursor declaration =
        is_null(object) ? object : clang_getCursorReferenced(strip(object));
    return !clang_Cursor_isDynamicCall(call) || is_final(callee) ||
           is_final(clang_getCursorSemanticParent(callee)) ||
           ((is_variable(declaration) || kind_of(declaration) == CXCursor_FieldDecl) &&
            type_of(declaration).kind == CXType_Record);
}

const IrExpression *lower_member_call(Lowering *lowering, CXCursor call, CXCursor callee) {
    CursorList arguments = arguments_of(call);
    if (is_virtual(callee) && !is_resolved(call, callee, arguments))
        refuse(lowering, call,
               "the virtual call of '%s' cannot be resolved for a device; make it or its class "
               "'final'",
               name_of(callee));
    const IrExpression *object = take_object(lowering, call, callee, &arguments);
    const bool assigns = clang_CXXMethod_isCopyAssignmentOperator(callee) ||
                         clang_CXXMethod_isMoveAssignmentOperator(callee);
    if (!assigns || is_user_provided(callee))
        return call_routine(lowering, call, callee, object, arguments);
    require_plain_copy(lowering, type_of(arguments.items[0]), call);
    emit(lowering,
         ir_assign(object, lower_value(lowering, arguments.items[0]), here(lowering, call)));
    return object;
}
