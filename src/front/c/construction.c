/* Constructors. Those that the user wrote are routines; the implicit ones are spelled out here. */
#include "front/c/lower.h"

#include <string.h>

bool is_construction(CXCursor expression) {
    return kind_of(expression) == CXCursor_CallExpr &&
           (kind_of(clang_getCursorReferenced(expression)) == CXCursor_Constructor ||
            /* libclang names no constructor for a copy that may be elided */
            (type_of(expression).kind == CXType_Record && operands_of(expression).count == 1 &&
             clang_Cursor_getNumArguments(expression) == 1));
}

static CXCursor default_constructor(CXType type) {
    const CursorList members = members_of(type);
    FOR_EACH (member, members)
        if (clang_CXXConstructor_isDefaultConstructor(*member) && is_user_provided(*member))
            return *member;
    return clang_getNullCursor();
}

void initialize_member(Lowering *lowering, const IrExpression *object, CXCursor field,
                       CXCursor where) {
    const CXCursor value = default_member_value(field);
    const CXType type = type_of(field);
    if (is_null(value) && !needs_construction(type) &&
        !is_std_class(innermost_element(type), "complex"))
        return;
    const IrExpression *place = select_field(lowering, object, field, where);
    const IrExpression *const self = lowering->self;
    const CXType self_class = lowering->self_class;
    lowering->self = ir_address(object);
    lowering->self_class = enclosing_class(field);
    if (is_null(value))
        construct_by_default(lowering, place, type, where);
    else
        initialize(lowering, place, type, value);
    lowering->self = self;
    lowering->self_class = self_class;
}

static void construct_base(Lowering *lowering, const IrExpression *place, CXType type,
                           CXCursor base, CXCursor where) {
    const CXType part = base_type(lowering, type, base, where);
    construct_by_default(lowering, convert_object(lowering, place, type, part, where), part, where);
}

static void construct_fields(Lowering *lowering, const IrExpression *place, CXType type,
                             CXCursor where) {
    const CursorList fields = fields_of(type);
    FOR_EACH (field, fields)
        initialize_member(lowering, place, *field, where);
}

static void construct_members(Lowering *lowering, const IrExpression *place, CXType type,
                              CXCursor where) {
    if (is_empty_class(type) && is_in_system_header(clang_getTypeDeclaration(type)))
        return;
    const CursorList bases = bases_of(type);
    FOR_EACH (base, bases)
        if (base_needs_construction(*base))
            construct_base(lowering, place, type, *base, where);
    construct_fields(lowering, place, type, where);
}

void construct_by_default(Lowering *lowering, const IrExpression *place, CXType type,
                          CXCursor where) {
    IrStatement *const block = lowering->block;
    if (place->type->kind == IR_TYPE_ARRAY)
        place = enter_element_loop(lowering, place, here(lowering, where));
    type = innermost_element(type);
    CXCursor constructor = default_constructor(type);
    if (place->type->kind == IR_TYPE_RECORD &&
        (is_null(constructor) ? has_constructors(type) : is_in_template(constructor)))
        constructor = await_callee(lowering, type, "::new Class");
    if (place->type->kind != IR_TYPE_RECORD) /* a complex number or an iterator */
        zero_fill(lowering, place, here(lowering, where));
    else if (!is_null(constructor) && is_user_provided(constructor))
        call_routine(lowering, where, constructor, place, (CursorList){0});
    else if (!is_null(constructor) || is_null(default_constructor(type)))
        construct_members(lowering, place, type, where);
    else
        refuse(lowering, where, "in device code, the constructor of '%s' must be called by name",
               type_text(type));
    enter_block(lowering, block);
}

static void construct_complex(Lowering *lowering, const IrExpression *place,
                              CXCursor construction) {
    const CursorList arguments = arguments_of(construction);
    const IrType *part = place->type->element;
    const IrExpression *parts[] = {ir_real(part, 0), ir_real(part, 0)};
    for (size_t index = 0; index < arguments.count; index++)
        if (!is_default_argument(arguments.items[index]))
            parts[index] = lower_value(lowering, arguments.items[index]);
    const IrExpression *value =
        parts[0]->type->kind == IR_TYPE_COMPLEX
            ? convert(place->type, parts[0])
            : ir_binary(IR_MAKE_COMPLEX, convert(part, parts[0]), convert(part, parts[1]));
    emit(lowering, ir_assign(place, value, here(lowering, construction)));
}

static bool is_plain_copy(CXCursor construction) {
    const CXCursor constructor = clang_getCursorReferenced(construction);
    return kind_of(constructor) != CXCursor_Constructor ||
           (!is_user_provided(constructor) &&
            (clang_CXXConstructor_isCopyConstructor(constructor) ||
             clang_CXXConstructor_isMoveConstructor(constructor)));
}

/* libclang gives an inherited constructor the name of its base, and no initializers. */
static bool is_inherited(CXCursor constructor) {
    const char *name = name_of(constructor);
    const char *owner = name_of(clang_getCursorSemanticParent(constructor));
    return strcmp(arena_string(name, strcspn(name, "<")), owner) != 0;
}

/* The constructor that takes these values, which libclang has not converted for it. */
static void construct_from_values(Lowering *lowering, const IrExpression *place, CXType type,
                                  CursorList values, const char *brackets, CXCursor where) {
    const char *list = "";
    FOR_EACH (value, values)
        list = arena_format("%s%s*(__typeof__(%s) *)0", list, value == values.items ? "" : ", ",
                            plain_type_text(type_of(*value)));
    const CXCursor constructor = await_callee(
        lowering, type, arena_format("::new Class%c%s%c", brackets[0], list, brackets[1]));
    bool fits = !is_null(constructor) && is_user_provided(constructor) &&
                !is_inherited(constructor) &&
                (int)values.count <= clang_Cursor_getNumArguments(constructor);
    for (unsigned index = 0; fits && index < values.count; index++) {
        const CXType wanted =
            without_reference(type_of(clang_Cursor_getArgument(constructor, index)));
        const CXType given = type_of(values.items[index]);
        fits = same_type(wanted, given) || (is_arithmetic(wanted) && is_arithmetic(given));
    }
    if (!fits)
        refuse(lowering, where, "in device code, write '%s(...)' for this initializer",
               type_text(type));
    call_routine(lowering, where, constructor, place, values);
}

void construct_from_list(Lowering *lowering, const IrExpression *place, CXType type,
                         CXCursor item) {
    CursorList values = {0};
    if (kind_of(item) == CXCursor_InitListExpr)
        values = operands_of(item);
    else
        LIST_APPEND(&values, item);
    if (values.count > 0) {
        construct_from_values(lowering, place, type, values, "{}", item);
    } else {
        zero_fill(lowering, place, here(lowering, item));
        construct_by_default(lowering, place, type, item);
    }
}

static void construct_inherited(Lowering *lowering, const IrExpression *place, CXType type,
                                CXCursor construction) {
    const CursorList bases = bases_of(type);
    CursorList values = arguments_of(construction);
    while (values.count > 0 && is_default_argument(values.items[values.count - 1]))
        values.count--;
    const char *name = name_of(clang_getCursorReferenced(construction));
    size_t namesakes = 0;
    FOR_EACH (base, bases) {
        const char *own = name_of(clang_getTypeDeclaration(type_of(*base)));
        if (bases.count == 1 || strcmp(own, arena_string(name, strcspn(name, "<"))) == 0) {
            const CXType part = base_type(lowering, type, *base, construction);
            construct_from_values(lowering,
                                  convert_object(lowering, place, type, part, construction), part,
                                  values, "()", construction);
            namesakes++;
        } else if (base_needs_construction(*base)) {
            construct_base(lowering, place, type, *base, construction);
        }
    }
    if (namesakes != 1)
        refuse(lowering, construction,
               "this inherited constructor is not supported in device code");
    construct_fields(lowering, place, type, construction);
}

/* A copy of a temporary is left out, as the host compiler leaves it out. */
static const IrExpression *copied_value(Lowering *lowering, CXCursor construction) {
    if (kind_of(clang_getCursorReferenced(construction)) == CXCursor_Constructor)
        require_plain_copy(lowering, type_of(construction), construction);
    return lower_value(lowering, arguments_of(construction).items[0]);
}

/* `zeroes` is false only for `T x;`, where T() would clear what no constructor sets. */
void construct(Lowering *lowering, const IrExpression *place, CXCursor construction, bool zeroes) {
    const CXCursor constructor = clang_getCursorReferenced(construction);
    const CXType type = innermost_element(type_of(construction));
    const Position position = here(lowering, construction);
    const bool is_implicit_default = !is_plain_copy(construction) && !is_user_provided(constructor);
    if (is_implicit_default && !zeroes && !needs_construction(type) &&
        fields_of(type).count + bases_of(type).count == 0)
        return;
    IrStatement *const block = lowering->block;
    if (place->type->kind == IR_TYPE_ARRAY)
        place = enter_element_loop(lowering, place, position);
    if (place->type->kind == IR_TYPE_COMPLEX) {
        construct_complex(lowering, place, construction);
    } else if (is_plain_copy(construction)) {
        emit(lowering, ir_assign(place, copied_value(lowering, construction), position));
    } else if (is_implicit_default) {
        if (zeroes)
            zero_fill(lowering, place, position);
        construct_members(lowering, place, type, construction);
    } else if (is_inherited(constructor)) {
        construct_inherited(lowering, place, type, construction);
    } else {
        call_routine(lowering, construction, constructor, place, arguments_of(construction));
    }
    enter_block(lowering, block);
}

const IrExpression *lower_construction(Lowering *lowering, CXCursor construction) {
    const CXType type = type_of(construction);
    require_plain_destruction(lowering, type, construction);
    if (is_plain_copy(construction))
        return copied_value(lowering, construction);
    const IrExpression *object =
        new_temporary(lowering, "object", object_type(lowering, type, construction));
    construct(lowering, object, construction, true);
    return object;
}

/* The value written for a field, or for a base or the class itself; else a null cursor. */
static CXCursor written_value(CursorList children, CXCursor field, CXType type) {
    for (size_t index = 1; index < children.count; index++) {
        const CXCursor name = children.items[index - 1];
        const CXCursor value = children.items[index];
        const bool names_field = kind_of(name) == CXCursor_MemberRef;
        if (clang_isExpression(kind_of(value)) &&
            (is_null(field)
                 ? !names_field && same_type(type_of(value), type)
                 : names_field && clang_equalCursors(clang_getCursorReferenced(name), field)))
            return value;
    }
    return clang_getNullCursor();
}

/* An empty base shares its byte with something else, so it is made aside. */
static void initialize_base(Lowering *lowering, CXType type, CXCursor value) {
    const CXType base = type_of(value);
    initialize(lowering,
               is_empty_class(base)
                   ? new_temporary(lowering, "base", object_type(lowering, base, value))
                   : convert_object(lowering, ir_dereference(lowering->self), type, base, value),
               base, value);
}

static void initialize_bases(Lowering *lowering, CXCursor constructor, CXType type) {
    const CursorList children = children_of(constructor);
    const CursorList bases = bases_of(type);
    CursorList written = {0};
    for (size_t index = 1; index < children.count; index++)
        if (clang_isExpression(kind_of(children.items[index])) &&
            kind_of(children.items[index - 1]) != CXCursor_MemberRef &&
            type_of(children.items[index]).kind == CXType_Record)
            LIST_APPEND(&written, children.items[index]);
    if (written.count >= bases.count) {
        FOR_EACH (value, written)
            initialize_base(lowering, type, *value);
        return;
    }
    FOR_EACH (base, bases) {
        if (written.count == 0 && !base_needs_construction(*base))
            continue;
        const CXCursor value = written_value(children, clang_getNullCursor(),
                                             base_type(lowering, type, *base, constructor));
        if (!is_null(value))
            initialize_base(lowering, type, value);
        else if (base_needs_construction(*base))
            construct_base(lowering, ir_dereference(lowering->self), type, *base, constructor);
    }
}

static bool is_anonymous_member(CXCursor field) {
    return clang_Cursor_isAnonymousRecordDecl(clang_getTypeDeclaration(type_of(field))) != 0;
}

static bool is_written(CursorList children, CXCursor field) {
    const CursorList inner =
        is_anonymous_member(field) ? fields_of(type_of(field)) : (CursorList){0};
    FOR_EACH (member, inner)
        if (is_written(children, *member))
            return true;
    return !is_null(written_value(children, field, type_of(field)));
}

static bool has_written_sibling(CursorList children, CXCursor field) {
    const CursorList siblings = fields_of(type_of(clang_getCursorSemanticParent(field)));
    FOR_EACH (sibling, siblings)
        if (is_written(children, *sibling))
            return true;
    return false;
}

/* A constructor names the members of an anonymous union or struct as its own. */
static void initialize_field(Lowering *lowering, CXCursor constructor, const IrExpression *object,
                             CXCursor field) {
    const CursorList children = children_of(constructor);
    const CXCursor value = written_value(children, field, type_of(field));
    if (!is_written(children, field)) {
        if (kind_of(clang_getCursorSemanticParent(field)) != CXCursor_UnionDecl ||
            !has_written_sibling(children, field))
            initialize_member(lowering, object, field, constructor);
    } else if (is_null(value)) {
        const CursorList inner = fields_of(type_of(field));
        FOR_EACH (member, inner)
            initialize_field(lowering, constructor, object, *member);
    } else if (is_default_argument(value)) { /* member() looks the same */
        zero_fill(lowering, select_field(lowering, object, field, constructor),
                  here(lowering, constructor));
    } else {
        initialize(lowering, select_field(lowering, object, field, value), type_of(field), value);
    }
}

void lower_member_initializers(Lowering *lowering, CXCursor constructor) {
    const CXType type = type_of(clang_getCursorSemanticParent(constructor));
    const CursorList children = children_of(constructor);
    const IrExpression *object = ir_dereference(lowering->self);
    const CXCursor delegate = written_value(children, clang_getNullCursor(), type);
    if (!is_null(delegate)) {
        initialize(lowering, object, type, delegate);
        return;
    }
    initialize_bases(lowering, constructor, type);
    const CursorList fields = fields_of(type);
    FOR_EACH (field, fields)
        initialize_field(lowering, constructor, object, *field);
}
