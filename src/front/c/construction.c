/* Constructors. Those that the user wrote are routines; the implicit ones are spelled out here. */
#include "front/c/lower.h"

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
    lowering->self = ir_address(object);
    if (is_null(value))
        construct_by_default(lowering, place, type, where);
    else
        initialize(lowering, place, type, value);
    lowering->self = self;
}

static void construct_members(Lowering *lowering, const IrExpression *place, CXType type,
                              CXCursor where) {
    const CursorList bases = bases_of(type);
    FOR_EACH (base, bases)
        if (type_of(*base).kind != CXType_Record || needs_construction(type_of(*base)))
            construct_by_default(lowering,
                                 convert_object(lowering, place, type, type_of(*base), where),
                                 type_of(*base), where);
    const CursorList fields = fields_of(type);
    FOR_EACH (field, fields)
        initialize_member(lowering, place, *field, where);
}

void construct_by_default(Lowering *lowering, const IrExpression *place, CXType type,
                          CXCursor where) {
    IrStatement *const block = lowering->block;
    if (place->type->kind == IR_TYPE_ARRAY)
        place = enter_element_loop(lowering, place, here(lowering, where));
    type = innermost_element(type);
    CXCursor constructor = default_constructor(type);
    if (!is_null(constructor) && is_in_template(constructor))
        constructor = probed_constructor(lowering->front, type);
    if (place->type->kind == IR_TYPE_COMPLEX)
        zero_fill(lowering, place, here(lowering, where));
    else if (!is_null(constructor))
        call_routine(lowering, where, constructor, place, (CursorList){0});
    else if (is_null(default_constructor(type)))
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
        require_plain_copy(lowering, type, construction);
        emit(lowering, ir_assign(place, lower_value(lowering, arguments_of(construction).items[0]),
                                 position));
    } else if (is_implicit_default) {
        if (zeroes)
            zero_fill(lowering, place, position);
        construct_members(lowering, place, type, construction);
    } else {
        call_routine(lowering, construction, constructor, place, arguments_of(construction));
    }
    enter_block(lowering, block);
}

const IrExpression *lower_construction(Lowering *lowering, CXCursor construction) {
    const CXType type = type_of(construction);
    require_plain_destruction(lowering, type, construction);
    if (is_plain_copy(construction)) {
        require_plain_copy(lowering, type, construction);
        return lower_value(lowering, arguments_of(construction).items[0]);
    }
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

static void initialize_bases(Lowering *lowering, CXCursor constructor, CXType type) {
    const CursorList children = children_of(constructor);
    const IrExpression *object = ir_dereference(lowering->self);
    size_t written = 0;
    for (size_t index = 1; index < children.count; index++) {
        const CXCursor value = children.items[index];
        if (!clang_isExpression(kind_of(value)) ||
            kind_of(children.items[index - 1]) == CXCursor_MemberRef ||
            type_of(value).kind != CXType_Record)
            continue;
        initialize(lowering, convert_object(lowering, object, type, type_of(value), value),
                   type_of(value), value);
        written++;
    }
    const CursorList bases = bases_of(type);
    for (size_t index = 0; written < bases.count && index < bases.count; index++) {
        const CXType base = type_of(bases.items[index]);
        if (base.kind != CXType_Record ||
            (needs_construction(base) &&
             is_null(written_value(children, clang_getNullCursor(), base))))
            construct_by_default(lowering,
                                 convert_object(lowering, object, type, base, constructor), base,
                                 constructor);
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
    FOR_EACH (field, fields) {
        const CXCursor value = written_value(children, *field, type);
        if (is_null(value))
            initialize_member(lowering, object, *field, constructor);
        else
            initialize(lowering, select_field(lowering, object, *field, value), type_of(*field),
                       value);
    }
}
