/* Asks libclang what its tree hides, such as the offset of a base or the constructor that a braced
 * list calls. A question is an expression about a class, in a function that is appended to the
 * view. It has an answer once the file has been parsed and lowered again. */
#include "front/c/lower.h"

#include <string.h>

static CXCursor question_function(const CFront *front, const char *name) {
    const CursorList declarations = children_of(clang_getTranslationUnitCursor(front->parsed));
    for (size_t index = declarations.count; index-- > 0;)
        if (view_start(front, declarations.items[index]) != NOT_IN_VIEW &&
            strcmp(name_of(declarations.items[index]), name) == 0)
            return declarations.items[index];
    return clang_getNullCursor();
}

/* A local class may be spelled like another, so the answer must be about the same type. */
static CXCursor answer_in(const CFront *front, CXCursor function, CXType subject) {
    const CursorList statements = children_of(function_body(function));
    if (statements.count != 2 || has_parse_errors(front, function, false) ||
        !same_type(target_of(type_of(clang_Cursor_getArgument(function, 0))), subject))
        return clang_getNullCursor();
    return strip(last_operand(statements.items[1]));
}

Answer ask_about(CFront *front, CXType subject, const char *expression) {
    const char *type = plain_type_text(clang_getUnqualifiedType(subject));
    const char *text =
        arena_format("(%s *object) { using Class = %s; (void)(%s); }\n", type, type, expression);
    if (strstr(text, "(lambda at ") != NULL || strstr(text, "(unnamed ") != NULL)
        return (Answer){.expression = clang_getNullCursor()};
    const char *name = g_hash_table_lookup(front->probes, text);
    if (name == NULL && front->may_ask) {
        name = arena_format("gangway_question_%u_", g_hash_table_size(front->probes));
        g_hash_table_insert(front->probes, (char *)text, (char *)name);
        g_string_append_printf(front->view.text, "static void %s%s", name, text);
    }
    const bool is_new =
        name != NULL && strstr(front->view.text->str + front->parsed_length, name) != NULL;
    const CXCursor function = name == NULL ? clang_getNullCursor() : question_function(front, name);
    if (is_null(function))
        return (Answer){.expression = function, .is_pending = is_new};
    return (Answer){.expression = answer_in(front, function, subject)};
}

CXCursor await_answer(Lowering *lowering, CXType subject, const char *expression) {
    const Answer answer = ask_about(lowering->front, subject, expression);
    if (answer.is_pending)
        abandon(lowering);
    return answer.expression;
}

CXCursor await_callee(Lowering *lowering, CXType subject, const char *expression) {
    CXCursor call = await_answer(lowering, subject, expression);
    if (kind_of(call) == CXCursor_CXXNewExpr)
        call = strip(last_operand(call));
    const CXCursor callee = clang_getCursorReferenced(call);
    return is_function(callee) ? callee : clang_getNullCursor();
}
