/* The index of a do loop is private in a compute construct, so the host's variable keeps its old
 * value. Warns where the host plainly goes on to read it. */
#include "front/fortran/host/host.h"

#include <string.h>

typedef struct {
    const char *name;
    const FStatement *statement; /* the first that has the name, or that ends the search */
    const FSyntax *mention;
    bool is_redefined;
} Search;

static bool find_name(const FSyntax *syntax, void *context) {
    Search *search = context;
    if (syntax->form == F_SYNTAX_IMPLIED_DO && strcmp(syntax->text, search->name) == 0)
        search->is_redefined = true;
    if (syntax->form == F_SYNTAX_NAME && strcmp(syntax->text, search->name) == 0 &&
        search->mention == NULL)
        search->mention = syntax;
    return true;
}

static bool find_mention(FStatement *statement, void *context) {
    Search *search = context;
    if (search->statement != NULL)
        return false;
    const FStatementKind kind = statement->kind;
    const bool only_reads = (kind == F_ASSIGN || kind == F_IF || kind == F_PRINT) &&
                            statement->problem == NULL && statement->label == 0;
    const FSyntaxList expressions = only_reads ? f_expressions(statement) : (FSyntaxList){0};
    FOR_EACH (syntax, expressions)
        f_visit_syntax(*syntax, find_name, search);
    if (search->mention != NULL && search->mention == statement->target) {
        search->mention = NULL;
        f_visit_syntax(statement->value, find_name, search);
        search->statement = statement;
    }
    const bool is_passed = kind == F_DIRECTIVE && statement->body.count == 0;
    if (search->mention != NULL || (!only_reads && !is_passed))
        search->statement = statement;
    return true;
}

typedef struct {
    FStatementList rest;
    GHashTable *seen;
} Region;

static bool check_index(FStatement *statement, void *context) {
    const Region *region = context;
    if (statement->kind != F_DO || statement->problem != NULL)
        return statement->kind != F_BLOCK;
    Search search = {.name = statement->controls.items[0].index->text};
    if (g_hash_table_add(region->seen, (char *)search.name))
        f_visit_statements(region->rest, find_mention, &search);
    if (search.mention != NULL && !search.is_redefined)
        report_warning(search.mention->position,
                       "'%s' does not have the value that the loop at line %u left, since an index "
                       "is private in a compute construct",
                       search.name, statement->position.line);
    return true;
}

void f_check_indices(const FStatement *construct, FStatementList rest) {
    enum { LOOK_AHEAD = 16 };
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    rest.count = MIN(rest.count, LOOK_AHEAD);
    f_visit_statements(construct->body, check_index, &(Region){rest, seen});
}
