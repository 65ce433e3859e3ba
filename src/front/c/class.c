/* Classes: their members, and what copying and destroying them involves. libclang shows no members
 * of an instantiated class but its fields, so those of its template are read instead. */
#include "front/c/lower.h"

#include <string.h>

static CXCursor class_definition(CXCursor declaration) {
    const CursorList children = children_of(declaration);
    FOR_EACH (child, children)
        if (clang_isDeclaration(kind_of(*child)) || kind_of(*child) == CXCursor_CXXBaseSpecifier)
            return declaration; /* no template, or an explicit specialization */
    const CXCursor source = clang_getSpecializedCursorTemplate(declaration);
    const CXCursor definition = clang_getCursorDefinition(
        kind_of(source) == CXCursor_ClassTemplatePartialSpecialization ? source
                                                                       : pattern_of(declaration));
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

/* A base that depends on template arguments may be any specialization. Those of the library's
 * templates are taken to be like the template itself, if it is defined. */
static bool is_known_class(CXType type) {
    const CXCursor pattern = pattern_of(clang_getTypeDeclaration(type));
    return type.kind == CXType_Record || (is_template(pattern) && is_in_system_header(pattern) &&
                                          !is_null(clang_getCursorDefinition(pattern)));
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
    return (kind_of(member) == CXCursor_Constructor && is_user_provided(member)) ||
           clang_getTemplateCursorKind(member) == CXCursor_Constructor;
}

static bool gives_first_value(CXCursor member) {
    return is_own_constructor(member) || is_virtual(member) ||
           (kind_of(member) == CXCursor_CXXBaseSpecifier && !is_known_class(type_of(member))) ||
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

bool base_needs_construction(CXCursor base) {
    const CXType type = type_of(base);
    return type.kind == CXType_Record
               ? needs_construction(type)
               : !is_empty_class(type) || has_member(type, gives_first_value, false, 0);
}

bool needs_construction(CXType type) {
    return innermost_element(type).kind == CXType_Record &&
           has_member(type, gives_first_value, true, 0);
}

/* A template may declare operations that this instantiation does not use. */
static bool is_trivially(Lowering *lowering, CXType type, const char *property) {
    const CXCursor answer = await_answer(lowering, innermost_element(type),
                                         arena_format("__is_trivially_%s(Class)", property));
    int64_t holds = 0;
    return !is_null(answer) && evaluate_integer(answer, &holds) && holds != 0;
}

void require_plain_copy(Lowering *lowering, CXType type, CXCursor where) {
    if (has_member(type, is_own_copy, true, 0) && !is_trivially(lowering, type, "copyable"))
        refuse(lowering, where,
               "'%s' cannot be copied in device code: a member has copy operations of its own",
               type_text(type));
}

void require_plain_destruction(Lowering *lowering, CXType type, CXCursor where) {
    if (innermost_element(type).kind == CXType_Record &&
        has_member(type, is_working_destructor, true, 0) &&
        !is_trivially(lowering, type, "destructible"))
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

static bool takes_room(CXCursor member) {
    return kind_of(member) == CXCursor_FieldDecl || is_virtual(member) ||
           (kind_of(member) == CXCursor_CXXBaseSpecifier && !is_known_class(type_of(member)));
}

static bool is_field(CXCursor member) {
    return kind_of(member) == CXCursor_FieldDecl;
}

/* The library's tags and traits have bases that are worked out from their arguments. */
bool is_empty_class(CXType type) {
    if (type.kind == CXType_Record &&
        (clang_Type_getSizeOf(type) != 1 || fields_of(type).count > 0))
        return false;
    const bool is_tag =
        type.kind == CXType_Record && is_in_system_header(clang_getTypeDeclaration(type));
    return is_known_class(type) && !has_member(type, is_tag ? is_field : takes_room, false, 0);
}

bool is_polymorphic(CXType type) {
    return has_member(type, is_virtual, false, 0);
}

/* Inside a template, libclang does not know that a member overrides one of a dependent base. */
bool has_virtual_named(CXType type, const char *name, int depth) {
    const CursorList members = depth > 32 ? (CursorList){0} : members_of(type);
    FOR_EACH (member, members)
        if (kind_of(*member) == CXCursor_CXXBaseSpecifier
                ? has_virtual_named(type_of(*member), name, depth + 1)
                : (is_virtual(*member) || has_child(*member, CXCursor_CXXOverrideAttr)) &&
                      strcmp(name_of(*member), name) == 0)
            return true;
    return false;
}

bool holds_polymorphic(CXType type) {
    return has_member(type, is_virtual, true, 0);
}

/* ---- Member functions ---- */

static bool is_final(CXCursor declaration) {
    return has_child(class_definition(declaration), CXCursor_CXXFinalAttr);
}

/* Whether a virtual call can only reach the function that it names. */
static bool is_resolved(const Lowering *lowering, CXCursor call, CXCursor callee,
                        CursorList arguments) {
    const bool is_operator = arguments.count > (size_t)clang_Cursor_getNumArguments(callee);
    const CXCursor object =
        is_operator ? arguments.items[0] : last_operand(strip(operands_of(call).items[0]));
    const CXCursor declaration =
        is_null(object) ? object : clang_getCursorReferenced(strip(object));
    const CXType type = is_null(object) ? lowering->self_class : type_of(strip(object));
    return !clang_Cursor_isDynamicCall(call) || is_final(callee) ||
           is_final(clang_getTypeDeclaration(is_pointer_like(type) ? target_of(type) : type)) ||
           ((is_variable(declaration) || kind_of(declaration) == CXCursor_FieldDecl) &&
            type_of(declaration).kind == CXType_Record);
}

const IrExpression *lower_member_call(Lowering *lowering, CXCursor call, CXCursor callee) {
    CursorList arguments = arguments_of(call);
    if (is_virtual(callee) && !is_resolved(lowering, call, callee, arguments))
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
    assign_object(lowering, object, lower_value(lowering, arguments.items[0]),
                  type_of(clang_getCursorSemanticParent(callee)), call);
    return object;
}
