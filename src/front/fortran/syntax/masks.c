/* Compares what the mask of a do concurrent reads with what its body writes, by their spelling. */
#include "front/fortran/syntax/tree.h"

#include <glib.h>
#include <string.h>

typedef struct {
    const FSyntax *mask, *written;
    bool is_found;
} Search;

/* The name that a designator starts with, or null. */
static const char *root_name(const FSyntax *syntax) {
    while (syntax->form == F_SYNTAX_APPLY || syntax->form == F_SYNTAX_MEMBER)
        syntax = syntax->base;
    return syntax->form == F_SYNTAX_NAME ? syntax->text : NULL;
}

static const char *plain_spelling(const FSyntax *syntax) {
    g_autoptr(GString) text = g_string_ascii_down(g_string_new(f_spelling(syntax)));
    g_string_replace(text, " ", "", 0);
    return arena_string(text->str, text->len);
}

/* Other components of one element belong to the same iteration. */
static const FSyntax *without_last_members(const FSyntax *syntax) {
    while (syntax->form == F_SYNTAX_MEMBER)
        syntax = syntax->base;
    return syntax;
}

/* The components that a designator passes through, in order. */
static const char *members_of(const FSyntax *syntax) {
    const char *text = "";
    for (; syntax->form != F_SYNTAX_NAME; syntax = syntax->base)
        if (syntax->form == F_SYNTAX_MEMBER)
            text = arena_format("%s%%%s", syntax->text, text);
    return text;
}

static bool may_differ_by_iteration(const FSyntax *read, const FSyntax *written) {
    const char *one = members_of(read);
    const char *other = members_of(written);
    if (!g_str_has_prefix(one, other) && !g_str_has_prefix(other, one))
        return false;
    return without_last_members(read)->form == F_SYNTAX_NAME ||
           strcmp(plain_spelling(without_last_members(read)),
                  plain_spelling(without_last_members(written))) != 0;
}

static bool compare_read(const FSyntax *syntax, void *context) {
    Search *search = context;
    if (g_strcmp0(root_name(syntax), root_name(search->written)) != 0)
        return true;
    search->is_found |= may_differ_by_iteration(syntax, search->written);
    return false;
}

static void compare_write(Search *search, const FSyntax *written) {
    search->written = written;
    if (root_name(written) != NULL)
        f_visit_syntax(search->mask, compare_read, search);
}

typedef struct {
    const char *name;
    bool is_found;
} NameSearch;

static bool find_subscripted(const FSyntax *syntax, void *context) {
    NameSearch *search = context;
    search->is_found |=
        syntax->form == F_SYNTAX_APPLY && g_strcmp0(root_name(syntax), search->name) == 0;
    return true;
}

static bool is_subscripted(const Search *search, const char *name) {
    NameSearch names = {name, false};
    f_visit_syntax(search->mask, find_subscripted, &names);
    return names.is_found;
}

/* A name alone in a call is most often an index, or a size. */
static bool compare_statement(FStatement *statement, void *context) {
    if (statement->problem == NULL && statement->kind == F_ASSIGN)
        compare_write(context, statement->target);
    if (statement->problem == NULL && statement->kind == F_CALL)
        FOR_EACH (argument, statement->value->operands)
            if ((*argument)->form != F_SYNTAX_NAME || is_subscripted(context, (*argument)->text))
                compare_write(context, *argument);
    return true;
}

bool f_may_change_mask(const FStatement *loop) {
    Search search = {.mask = loop->value};
    f_visit_statements(loop->body, compare_statement, &search);
    return search.is_found;
}
