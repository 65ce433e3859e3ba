/* Lambdas. A closure is a record with a field for each capture, and its body is a routine. The
 * lambda expression's operands are the captured values, in the order of those fields. */
#include "front/c/lower.h"

#include <string.h>

void note_lambda(CFront *front, CXCursor lambda) {
    cursor_map_put(front->closures, clang_getTypeDeclaration(type_of(lambda)),
                   arena_copy(&lambda, sizeof lambda));
}

/* The operands that initialize the fields come last. */
static CXCursor captured_value(CXCursor lambda, size_t field) {
    const CursorList operands = operands_of(lambda);
    const size_t fields = fields_of(type_of(lambda)).count;
    return operands.count < fields ? clang_getNullCursor()
                                   : operands.items[operands.count - fields + field];
}

/* A field stands where its variable was first named. */
static const char *captured_name(const CFront *front, CXCursor lambda, CursorList fields,
                                 size_t index) {
    const size_t token = name_token(front, fields.items[index]);
    const bool is_renamed = token_is(&front->source, token + 1, "=") &&
                            token < token_at(&front->source, first_token(front, lambda))->partner;
    return !is_renamed && kind_of(strip(captured_value(lambda, index))) == CXCursor_CXXThisExpr
               ? "this"
               : token_text(&front->source, token);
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
    const CursorList fields = fields_of(type_of(closure));
    g_autoptr(GString) list = g_string_new(tokens_text(source, opening + 3, closing));
    for (size_t index = 0; index < fields.count; index++)
        if (name_token(front, fields.items[index]) > closing)
            g_string_append_printf(list, "%s%s%s", list->len > 0 ? ", " : "",
                                   is_reference(type_of(fields.items[index])) ? "&" : "",
                                   captured_name(front, *lambda, fields, index));
    const size_t start = token_at(source, opening + 1)->offset;
    const size_t length = token_at(source, closing)->offset - start;
    for (size_t index = 0; index < length; index++)
        if (source->text[start + index] == '\n')
            g_string_append_c(list, '\n');
    LIST_APPEND(
        &front->edits,
        (Edit){.offset = start, .length = length, .text = arena_string(list->str, list->len)});
}

static void copy_array(Lowering *lowering, const IrExpression *place, CXCursor value) {
    while (kind_of(value) == CXCursor_UnexposedExpr && operands_of(value).count > 0)
        value = operands_of(value).items[0];
    const IrExpression *source = lower_value(lowering, value);
    IrStatement *const block = lowering->block;
    const IrExpression *element = enter_element_loop(lowering, place, here(lowering, value));
    emit(lowering, ir_assign(element, ir_index(source, element->subscripts.items[0].index),
                             here(lowering, value)));
    enter_block(lowering, block);
}

const IrExpression *lower_lambda(Lowering *lowering, CXCursor lambda) {
    const CXType type = type_of(lambda);
    note_lambda(lowering->front, lambda);
    require_plain_destruction(lowering, type, lambda);
    const IrExpression *closure =
        new_temporary(lowering, "closure", object_type(lowering, type, lambda));
    const CursorList fields = fields_of(type);
    for (size_t index = 0; index < fields.count; index++) {
        const CXCursor value = captured_value(lambda, index);
        if (is_null(value))
            refuse(lowering, lambda, "this capture is not supported in device code");
        const IrExpression *place = select_field(lowering, closure, fields.items[index], lambda);
        if (place->type->kind == IR_TYPE_ARRAY)
            copy_array(lowering, place, value);
        else
            initialize(lowering, place, type_of(fields.items[index]), value);
    }
    return closure;
}

void enter_lambda(Lowering *lowering, CXCursor call_operator) {
    const CXCursor closure = clang_getCursorSemanticParent(call_operator);
    if (!is_closure(closure))
        return;
    lowering->lambda = cursor_map_find(lowering->front->closures, closure);
    if (lowering->lambda == NULL)
        refuse(lowering, call_operator, "this lambda is not supported in device code");
    lowering->closure = ir_dereference(lowering->self);
    lowering->self = NULL;
    const IrExpression *self = captured_place(lowering, "this");
    if (self != NULL)
        lowering->self = self->type->kind == IR_TYPE_POINTER ? self : ir_address(self);
}

const IrExpression *captured_place(Lowering *lowering, const char *name) {
    if (lowering->lambda == NULL)
        return NULL;
    const CXCursor lambda = *lowering->lambda;
    const CursorList fields = fields_of(type_of(lambda));
    for (size_t index = 0; index < fields.count; index++) {
        const char *captured = captured_name(lowering->front, lambda, fields, index);
        if (strcmp(strcmp(captured, "*") == 0 ? "this" : captured, name) != 0)
            continue;
        const CXType type = type_of(fields.items[index]);
        const IrExpression *place =
            select_field(lowering, lowering->closure, fields.items[index], lambda);
        return is_reference(type) ? pointee(place, target_of(type)) : place;
    }
    return NULL;
}
