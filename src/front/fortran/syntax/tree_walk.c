/* Questions about the tree, and walks over it. Long chains, of operators or of `else if`, are deep
 * in the tree but not in the source, so the walks follow them without recursion. */
#include "front/fortran/syntax/tree.h"

const char *f_spelling(const FSyntax *syntax) {
    return arena_string(syntax->spelling, syntax->spelling_length);
}

bool f_is_executable(const FStatement *statement) {
    return statement->kind >= F_ASSIGN && statement->kind != F_DIRECTIVE;
}

void f_visit_statements(FStatementList statements, FStatementVisitor *visit, void *context) {
    for (size_t index = 0; index < statements.count;) {
        FStatement *statement = statements.items[index++];
        if (!visit(statement, context))
            continue;
        f_visit_statements(statement->body, visit, context);
        if (index < statements.count) {
            f_visit_statements(statement->else_body, visit, context);
        } else {
            statements = statement->else_body;
            index = 0;
        }
    }
}

/* A visitor may leave by a refusal, so what is pending lies on the stack or in the arena. */
void f_visit_syntax(const FSyntax *syntax, FSyntaxVisitor *visit, void *context) {
    const FSyntax *room[64] = {syntax};
    FSyntaxList pending = {room, 1, COUNT_OF(room)};
    while (pending.count > 0) {
        const FSyntax *next = pending.items[--pending.count];
        if (next == NULL || !visit(next, context))
            continue;
        for (size_t index = next->operands.count; index > 0; index--)
            LIST_APPEND(&pending, next->operands.items[index - 1]);
        if (next->type != NULL) {
            LIST_APPEND(&pending, next->type->length);
            LIST_APPEND(&pending, next->type->kind);
        }
        if (next->kind != NULL)
            LIST_APPEND(&pending, next->kind);
        if (next->base != NULL)
            LIST_APPEND(&pending, next->base);
    }
}

static void add(FSyntaxList *list, const FSyntax *syntax) {
    if (syntax != NULL)
        LIST_APPEND(list, syntax);
}

FSyntaxList f_expressions(const FStatement *statement) {
    FSyntaxList list = {0};
    add(&list, statement->target);
    FOR_EACH (control, statement->controls) {
        add(&list, control->index);
        add(&list, control->first);
        add(&list, control->last);
        add(&list, control->step);
    }
    add(&list, statement->value);
    FOR_EACH (operand, statement->operands)
        add(&list, *operand);
    FOR_EACH (association, statement->associations)
        add(&list, association->selector);
    FOR_EACH (locality, statement->localities)
        FOR_EACH (name, locality->names)
            add(&list, *name);
    return list;
}
