/* Lambdas. A closure is a record with a field for each capture, and its body is a routine. A field
 * has no name, but it stands where its variable was first named. */
#include "front/c/lower.h"

#include <string.h>

void note_lambda(CFront *front, CXCursor lambda) {
    cursor_map_put(front->closures, clang_getTypeDeclaration(type_of(lambda)),
                   arena_copy(&lambda, sizeof lambda));
}

typedef struct {
    CursorList fields;
    CursorList uses; /* for each field, a name of its variable; a null cursor for `this` */
} Captures;

/* The elements of a pack share one place, and come in order. */
static enum CXChildVisitResult match_use(CXCursor cursor, CXCursor parent, void *context) {
    (void)parent;
    Captures *captures = context;
    const CXCursor variable = clang_getCursorReferenced(cursor);
    if ((kind_of(cursor) != CXCursor_DeclRefExpr && kind_of(cursor) != CXCursor_VariableRef) ||
        !is_variable(variable))
        return CXChildVisit_Recurse;
    for (size_t index = 0; index < captures->fields.count; index++) {
        CXCursor *use = &captures->uses.items[index];
        if (!clang_equalLocations(clang_getCursorLocation(cursor),
                                  clang_getCursorLocation(captures->fields.items[index])))
            continue;
        if (is_null(*use))
            *use = cursor;
        if (clang_equalCursors(clang_getCursorReferenced(*use), variable))
            break;
    }
    return CXChildVisit_Continue;
}

static Captures captures_of(CXCursor lambda) {
    Captures captures = {.fields = fields_of(type_of(lambda))};
    while (captures.uses.count < captures.fields.count)
        LIST_APPEND(&captures.uses, clang_getNullCursor());
    clang_visitChildren(lambda, match_use, &captures);
    return captures;
}

static const char *capture_text(const CFront *front, CXCursor field, CXCursor use) {
    if (is_null(use))
        return "this";
    const CXCursor variable = clang_getCursorReferenced(use);
    return arena_format("%s%s%s", is_reference(type_of(field)) ? "&" : "", name_of(variable),
                        token_is(&front->source, name_token(front, variable) - 1, "...") ? "..."
                                                                                         : "");
}

/* All the instantiations of a lambda share its text. */
static void replace_captures(CFront *front, CXCursor lambda, Edit change) {
    FOR_EACH (known, front->edits)
        if (known->offset == change.offset && strcmp(known->text, change.text) != 0)
            report_error(position_of(front, lambda),
                         "the instantiations of this lambda capture different variables; list its "
                         "captures by name");
    LIST_APPEND(&front->edits, change);
}

/* The two compilers order the captures of [=] and [&] differently, so the host gets a full list. */
void fix_closure_layout(CFront *front, CXCursor closure) {
    const CXCursor *lambda = cursor_map_find(front->closures, closure);
    const Source *source = &front->source;
    const size_t opening = lambda == NULL ? 0 : first_token(front, *lambda);
    if (opening == 0 || !token_is_any(source, opening + 1, "= &") ||
        !token_is_any(source, opening + 2, ", ]"))
        return;
    const size_t closing = token_at(source, opening)->partner;
    const Captures captures = captures_of(*lambda);
    g_autoptr(GString) list = g_string_new(tokens_text(source, opening + 3, closing));
    size_t previous = 0;
    for (size_t index = 0; index < captures.fields.count; index++) {
        const CXCursor field = captures.fields.items[index];
        const size_t token = name_token(front, field);
        if (token > closing && token != previous)
            g_string_append_printf(list, "%s%s", list->len > 0 ? ", " : "",
                                   capture_text(front, field, captures.uses.items[index]));
        previous = token;
    }
    const size_t start = token_at(source, opening + 1)->offset;
    const size_t length = token_at(source, closing)->offset - start;
    for (size_t index = 0; index < length; index++)
        if (source->text[start + index] == '\n')
            g_string_append_c(list, '\n');
    replace_captures(
        front, *lambda,
        (Edit){.offset = start, .length = length, .text = arena_string(list->str, list->len)});
}

static bool holds_this(const Lowering *lowering, CXCursor field) {
    const CXType type = type_of(field);
    return same_type(type.kind == CXType_Pointer ? target_of(type) : type, lowering->self_class);
}

static const IrExpression *captured_object(Lowering *lowering, CXCursor field, CXCursor use) {
    if (is_null(use) && !holds_this(lowering, field))
        refuse(lowering, field, "this capture is not supported in device code");
    if (is_null(use))
        return type_of(field).kind == CXType_Pointer ? lower_this(lowering, field)
                                                     : ir_dereference(lower_this(lowering, field));
    return variable_place(lowering, clang_getCursorReferenced(use), use);
}

static void store_capture(Lowering *lowering, const IrExpression *place, CXCursor field,
                          CXCursor use) {
    const CXType type = type_of(field);
    const CXCursor variable = clang_getCursorReferenced(use);
    if (!is_null(use) &&
        clang_equalLocations(clang_getCursorLocation(variable), clang_getCursorLocation(field))) {
        initialize(lowering, place, type, clang_Cursor_getVarDeclInitializer(variable));
        return;
    }
    const IrExpression *value = captured_object(lowering, field, use);
    IrStatement *const block = lowering->block;
    require_plain_copy(lowering, type, field);
    if (is_reference(type)) {
        const bool is_row = is_array(target_of(type)) && value->type->kind == IR_TYPE_POINTER;
        value = convert(place->type, is_row ? value : ir_address(value));
    } else if (place->type->kind == IR_TYPE_ARRAY) {
        place = enter_element_loop(lowering, place, here(lowering, field));
        value = ir_index(decay(value), place->subscripts.items[0].index);
    }
    emit(lowering, ir_assign(place, value, here(lowering, field)));
    enter_block(lowering, block);
}

const IrExpression *lower_lambda(Lowering *lowering, CXCursor lambda) {
    const CXType type = type_of(lambda);
    note_lambda(lowering->front, lambda);
    require_plain_destruction(lowering, type, lambda);
    const IrExpression *closure =
        new_temporary(lowering, "closure", object_type(lowering, type, lambda));
    const Captures captures = captures_of(lambda);
    for (size_t index = 0; index < captures.fields.count; index++) {
        const CXCursor field = captures.fields.items[index];
        store_capture(lowering, select_field(lowering, closure, field, lambda), field,
                      captures.uses.items[index]);
    }
    return closure;
}

CXType enclosing_class(CXCursor function) {
    CXCursor scope = clang_getCursorSemanticParent(function);
    while (is_closure(scope)) {
        scope = clang_getCursorSemanticParent(scope);
        if (is_function(scope))
            scope = clang_getCursorSemanticParent(scope);
    }
    return type_of(scope);
}

void enter_member(Lowering *lowering, CXCursor function) {
    const CXCursor owner = clang_getCursorSemanticParent(function);
    lowering->self_class = enclosing_class(function);
    if (!is_closure(owner))
        return;
    const CXCursor *lambda = cursor_map_find(lowering->front->closures, owner);
    if (lambda == NULL)
        refuse(lowering, function, "this lambda is not supported in device code");
    const IrExpression *closure = ir_dereference(lowering->self);
    const Captures captures = captures_of(*lambda);
    lowering->self = NULL;
    for (size_t index = 0; index < captures.fields.count; index++) {
        const CXCursor field = captures.fields.items[index];
        const CXCursor use = captures.uses.items[index];
        const CXType type = type_of(field);
        const IrExpression *place = select_field(lowering, closure, field, *lambda);
        if (!is_null(use))
            cursor_map_put(lowering->places, clang_getCursorReferenced(use),
                           is_reference(type) ? pointee(place, target_of(type)) : place);
        else if (holds_this(lowering, field))
            lowering->self = type.kind == CXType_Pointer ? place : ir_address(place);
    }
}
