/* The rules for the locality lists of do concurrent (Fortran 2018, C1124 to C1130), which gfortran
 * never sees, and the one rule on calls that it misses. */
#include "front/fortran/host/concurrent.h"

#include <string.h>

static const char *const list_names[] = {[F_LOCAL] = "local",
                                         [F_LOCAL_INIT] = "local_init",
                                         [F_SHARED] = "shared",
                                         [F_REDUCE] = "reduce"};

/* The first list that has the name, other than as `except`; or null. */
static const FLocality *list_with(const FStatement *loop, const char *name, const FSyntax *except) {
    FOR_EACH (locality, loop->localities)
        FOR_EACH (item, locality->names) {
            if (*item == except)
                return NULL;
            if (strcmp((*item)->text, name) == 0)
                return locality;
        }
    return NULL;
}

/* Why each iteration cannot have its own, or null. */
static const char *why_not_own(const FSymbol *variable, FLocalityKind kind) {
    if ((variable->attributes & (F_INTENT_IN | F_INTENT_OUT)) == F_INTENT_IN &&
        (kind != F_REDUCE || (variable->attributes & F_POINTER) == 0))
        return "has intent(in)";
    if (variable->shape.kind == F_ASSUMED_SIZE || variable->shape.kind == F_ASSUMED_RANK)
        return "is of assumed size or rank";
    if (variable->type.is_polymorphic && (variable->attributes & F_POINTER) == 0)
        return "is polymorphic";
    if (variable->attributes & F_CODIMENSION)
        return "is a coarray";
    return (variable->attributes & F_OPTIONAL) != 0 ? "is optional" : NULL;
}

static void check_name(FScope *scope, const FStatement *loop, FLocalityKind kind,
                       const FSyntax *name) {
    const char *list = list_names[kind];
    const FLocality *earlier = list_with(loop, name->text, name);
    if (earlier != NULL && earlier->kind == kind)
        f_refuse(name->position, "'%s' is in '%s' twice", name->text, list);
    if (earlier != NULL)
        f_refuse(name->position, "'%s' is in two locality lists, '%s' and '%s'", name->text,
                 list_names[earlier->kind], list);
    FOR_EACH (control, loop->controls)
        if (strcmp(control->index->text, name->text) == 0)
            f_refuse(name->position, "'%s' is an index of this loop, so it cannot be in '%s'",
                     name->text, list);
    const FSymbol *variable = f_variable(scope, name->text, name->position);
    if (variable->kind != F_VARIABLE)
        f_refuse(name->position, "'%s' in '%s' is not a variable", name->text, list);
    const char *reason = kind == F_SHARED ? NULL : why_not_own(variable, kind);
    if (reason != NULL)
        f_refuse(name->position, "'%s' %s, so it cannot be in '%s'", name->text, reason, list);
}

/* ---- The body ---- */

typedef struct {
    const FStatement *loop;
    FScope *outside; /* of the loop */
    FScope *scope;   /* of the statement */
    const FStatement *statement;
    FTermVisitor *visit;
    const FTerm *found;
} Search;

/* The index of a do concurrent round the loop cannot change, so it needs no list. */
static bool is_index(const FSymbol *variable) {
    const FStatement *home = variable->scope == NULL ? NULL : f_scope_statement(variable->scope);
    return home != NULL && home->kind == F_CONCURRENT;
}

static bool is_listed(const Search *search, const char *name) {
    for (const FStatement *loop = search->statement; loop != search->loop; loop = loop->owner) {
        const FLocality *locality = list_with(loop, name, NULL);
        if (locality != NULL && locality->kind == F_LOCAL)
            return true;
    }
    return list_with(search->loop, name, NULL) != NULL;
}

static bool find_unlisted(const FTerm *term, void *context) {
    Search *search = context;
    if (search->found == NULL && term->kind == F_TERM_SYMBOL && term->symbol->kind == F_VARIABLE &&
        term->syntax != NULL && term->syntax->form == F_SYNTAX_NAME && !is_index(term->symbol) &&
        f_lookup(search->outside, term->syntax->text, term->position) == term->symbol &&
        !is_listed(search, term->syntax->text))
        search->found = term;
    return true;
}

static void search_statement(void *context) {
    Search *search = context;
    const FStatement *statement = search->statement;
    if (statement->kind == F_CALL) {
        f_visit_term(f_resolve_call(search->scope, statement->value), search->visit, search);
        return;
    }
    const FSyntaxList expressions = f_expressions(statement);
    FOR_EACH (syntax, expressions)
        f_visit_term(f_resolve(search->scope, *syntax), search->visit, search);
}

static void search_statements(Search *search, FScope *scope, FStatementList statements) {
    FOR_EACH (item, statements) {
        FStatement *statement = *item;
        FScope *inside = f_scope_inside(scope, statement);
        search->statement = statement;
        search->scope = statement->kind == F_ASSOCIATE ? scope : inside;
        if (f_is_executable(statement) && statement->problem == NULL)
            f_attempt_quietly(search_statement, search);
        search_statements(search, inside, statement->body);
        search_statements(search, scope, statement->else_body);
    }
}

static void check_all_listed(FScope *scope, FStatement *loop) {
    Search search = {.loop = loop, .outside = scope, .visit = find_unlisted};
    search_statements(&search, f_scope_inside(scope, loop), loop->body);
    if (search.found != NULL)
        f_refuse(search.found->position,
                 "'%s' is in no locality list, and the loop at line %u has default(none)",
                 search.found->syntax->text, loop->position.line);
}

static bool is_in_block(const Search *search) {
    const FStatement *owner = search->statement;
    while (owner != search->loop && owner->kind != F_BLOCK && owner->kind != F_ASSOCIATE)
        owner = owner->owner;
    return owner != search->loop;
}

static bool find_impure_call(const FTerm *term, void *context) {
    Search *search = context;
    if (search->found == NULL && term->kind == F_TERM_CALL && is_in_block(search) &&
        term->symbol->procedure_kind < F_STATEMENT_FUNCTION &&
        (term->symbol->attributes & (F_PURE | F_SEPARATE)) == 0)
        search->found = term;
    return true;
}

void f_check_calls_in_blocks(FScope *scope, FStatement *loop) {
    Search search = {.loop = loop, .outside = scope, .visit = find_impure_call};
    search_statements(&search, f_scope_inside(scope, loop), loop->body);
    if (search.found != NULL)
        report_error(search.found->position, "'%s' is not pure, so 'do concurrent' cannot call it",
                     search.found->symbol->name);
}

void f_check_localities(FScope *scope, FStatement *loop) {
    FOR_EACH (locality, loop->localities)
        FOR_EACH (name, locality->names)
            check_name(scope, loop, locality->kind, *name);
    FOR_EACH (locality, loop->localities)
        if (locality->kind == F_DEFAULT_NONE)
            check_all_listed(scope, loop);
}
