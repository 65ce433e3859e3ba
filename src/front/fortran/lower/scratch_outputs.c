/* The arrays and records that each iteration of a do concurrent has a procedure fill, through a
 * dummy with intent(out), and then uses. They are scratch space, though no assignment shows it. */
#include "front/fortran/lower/flow.h"

#include <string.h>

typedef struct {
    const FStatement *loop;
    FScope *outside, *scope;
    const FStatement *call;
    const char *name;
    size_t mentions;
    FSyntaxList found;
} Search;

static bool count_name(const FSyntax *syntax, void *context) {
    Search *search = context;
    search->mentions += syntax->form == F_SYNTAX_NAME && strcmp(syntax->text, search->name) == 0;
    return true;
}

static bool count_in_statement(FStatement *statement, void *context) {
    const FSyntaxList expressions =
        statement->problem == NULL ? f_expressions(statement) : (FSyntaxList){0};
    FOR_EACH (syntax, expressions)
        f_visit_syntax(*syntax, count_name, context);
    return true;
}

static bool is_among(FSyntaxList names, const char *name) {
    FOR_EACH (item, names)
        if (strcmp((*item)->text, name) == 0)
            return true;
    return false;
}

static void note_output(Search *search, const FTerm *actual) {
    if (actual->kind != F_TERM_SYMBOL || actual->syntax == NULL ||
        actual->syntax->form != F_SYNTAX_NAME ||
        (actual->rank == 0 && actual->type.category < F_CHARACTER) ||
        actual->symbol->shape.kind == F_ASSUMED_SIZE || actual->type.is_polymorphic ||
        (actual->symbol->attributes & F_POINTER) != 0)
        return;
    search->name = actual->syntax->text;
    search->mentions = 0;
    f_visit_statements(search->loop->body, count_in_statement, search);
    bool is_listed = is_among(search->found, search->name);
    FOR_EACH (locality, search->loop->localities)
        is_listed |= is_among(locality->names, search->name);
    if (!is_listed && search->mentions > 1 &&
        f_lookup(search->outside, search->name, actual->position) == actual->symbol)
        LIST_APPEND(&search->found, actual->syntax);
}

static void search_call(void *context) {
    Search *search = context;
    const FTerm *call = f_resolve_call(search->scope, search->call->value);
    if (call->kind != F_TERM_CALL || !call->symbol->has_interface)
        return;
    const FSymbolList dummies = f_dummies(call->symbol, call->position);
    for (size_t index = 0; index < MIN(dummies.count, call->operands.count); index++) {
        const FSymbol *dummy = dummies.items[index];
        if (call->operands.items[index] != NULL && dummy->shape.kind != F_ASSUMED_SIZE &&
            (dummy->attributes & (F_INTENT_IN | F_INTENT_OUT)) == F_INTENT_OUT)
            note_output(search, call->operands.items[index]);
    }
}

/* An inner do concurrent makes its own search. */
static void search_statements(Search *search, FScope *scope, FStatementList statements) {
    FOR_EACH (item, statements) {
        FStatement *statement = *item;
        search->scope = scope;
        search->call = statement;
        if (statement->kind == F_CALL && statement->problem == NULL)
            f_attempt_quietly(search_call, search);
        if (statement->kind != F_CONCURRENT)
            search_statements(search, f_scope_inside(scope, statement), statement->body);
        search_statements(search, scope, statement->else_body);
    }
}

FSyntaxList f_scratch_outputs(FScope *inside, const FStatement *loop) {
    Search search = {.loop = loop, .outside = f_scope_host(inside)};
    search_statements(&search, inside, loop->body);
    return search.found;
}
