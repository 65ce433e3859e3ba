/* The arrays and records that a do concurrent should have had in `local`: those that each iteration
 * has a procedure fill, through a dummy with intent(out), and those that only the loop uses, and
 * whose same elements all iterations assign. */
#include "front/fortran/lower/flow.h"

#include <glib.h>
#include <string.h>

typedef struct {
    const FStatement *loop;
    FScope *outside, *scope;
    const FStatement *statement;
    bool may_have_skipped; /* a mask or a jump may keep an iteration from the statement */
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

/* ---- Variables that only the loop uses ---- */

static bool count_outside(FStatement *statement, void *context) {
    Search *search = context;
    if (statement->text == NULL || statement->kind == F_DECLARE || statement->kind == F_DEALLOCATE)
        return true;
    bool only_allocates = statement->kind == F_ALLOCATE && statement->problem == NULL;
    FOR_EACH (operand, statement->operands)
        only_allocates = only_allocates && g_strcmp0((*operand)->keyword, "source") != 0;
    g_autofree char *name = g_regex_escape_string(search->name, -1);
    const char *pattern = statement->text->is_fixed_form ? name : arena_format("\\b%s\\b", name);
    search->mentions += !only_allocates && g_regex_match_simple(pattern, statement->text->text,
                                                                G_REGEX_CASELESS | G_REGEX_RAW, 0);
    return statement != search->loop;
}

/* Whether no value can come into the loop, or leave it, in the variable. */
static bool is_confined(Search *search, const FSymbol *variable) {
    const FAttributes outliving = F_DUMMY | F_RESULT | F_IN_COMMON | F_EQUIVALENCED | F_TARGET |
                                  F_POINTER | F_VOLATILE | F_SAVE;
    if (variable->scope == NULL || variable->module != NULL || variable->value != NULL ||
        variable->linker_name != NULL || (variable->attributes & outliving) != 0)
        return false;
    const FUnit *unit = f_scope_unit(variable->scope);
    search->mentions = 0;
    f_visit_statements(unit->statements, count_outside, search);
    FOR_EACH (procedure, unit->procedures)
        f_visit_statements((*procedure)->statements, count_outside, search);
    return search->mentions == 0;
}

static bool is_candidate(Search *search, const FTerm *term) {
    if (term->kind != F_TERM_SYMBOL || term->syntax == NULL ||
        term->syntax->form != F_SYNTAX_NAME || term->symbol->kind != F_VARIABLE ||
        term->symbol->shape.kind == F_ASSUMED_SIZE || term->type.is_polymorphic ||
        (term->symbol->attributes & F_POINTER) != 0)
        return false;
    search->name = term->syntax->text;
    bool is_listed = is_among(search->found, search->name);
    FOR_EACH (locality, search->loop->localities)
        is_listed |= is_among(locality->names, search->name);
    return !is_listed && f_lookup(search->outside, search->name, term->position) == term->symbol;
}

/* ---- Assignments ---- */

typedef struct {
    const char *array;
    FSyntaxList varying; /* the names that may differ between iterations */
    bool varies;
} Stores;

static bool add_name(const FSyntax *syntax, void *names) {
    if (syntax->form == F_SYNTAX_NAME)
        LIST_APPEND((FSyntaxList *)names, syntax);
    return true;
}

static const FSyntax *root_of(const FSyntax *syntax) {
    while (syntax->form == F_SYNTAX_APPLY || syntax->form == F_SYNTAX_MEMBER)
        syntax = syntax->base;
    return syntax;
}

static bool has_varying(const Stores *stores, const FSyntax *syntax) {
    FSyntaxList names = {0};
    f_visit_syntax(syntax, add_name, &names);
    FOR_EACH (name, names)
        if (strcmp((*name)->text, stores->array) != 0 && is_among(stores->varying, (*name)->text))
            return true;
    return false;
}

static bool note_store(FStatement *statement, void *context) {
    Stores *stores = context;
    stores->varies |= statement->problem != NULL || statement->associations.count > 0;
    if (stores->varies)
        return false;
    FOR_EACH (control, statement->controls)
        if (statement->kind == F_CONCURRENT || has_varying(stores, control->first))
            LIST_APPEND(&stores->varying, control->index);
    if (statement->kind == F_CALL)
        f_visit_syntax(statement->value, add_name, &stores->varying);
    if (statement->kind == F_ASSIGN && root_of(statement->target)->form == F_SYNTAX_NAME) {
        const FSyntax *root = root_of(statement->target);
        stores->varies |=
            strcmp(root->text, stores->array) == 0 && has_varying(stores, statement->target);
        LIST_APPEND(&stores->varying, root);
    }
    return true;
}

/* An array of records may hold default values, which a local one would lack. */
static bool is_plain_aggregate(const FTerm *term) {
    if (term->type.category != F_DERIVED)
        return term->rank > 0;
    return term->rank == 0 && !ir_type_holds_pointers(f_ir_type(term->type, term->position));
}

static void search_assignment(void *context) {
    Search *search = context;
    const FTerm *array = f_resolve(search->scope, root_of(search->statement->target));
    if (!is_plain_aggregate(array) || !is_candidate(search, array))
        return;
    Stores stores = {.array = search->name};
    const FStatementList body = search->loop->body;
    for (const FStatement *loop = search->loop; loop != NULL; loop = loop->owner)
        FOR_EACH (control, loop->controls)
            LIST_APPEND(&stores.varying, control->index);
    f_visit_statements(body, note_store, &stores);
    if (!stores.varies && is_confined(search, array->symbol))
        LIST_APPEND(&search->found, array->syntax);
}

/* ---- Calls ---- */

static bool is_made_by_all(const Search *search) {
    const FStatement *owner = search->statement->owner;
    while (owner->kind == F_BLOCK || owner->kind == F_ASSOCIATE)
        owner = owner->owner;
    return owner == search->loop && !search->may_have_skipped;
}

/* If just one iteration makes the call, its result outlives the loop; if none does, all see the
 * value from before. */
static void note_output(Search *search, const FTerm *actual) {
    if ((actual->rank == 0 && actual->type.category < F_CHARACTER) || !is_candidate(search, actual))
        return;
    search->mentions = 0;
    f_visit_statements(search->loop->body, count_in_statement, search);
    if ((search->mentions > 1 && is_made_by_all(search)) || is_confined(search, actual->symbol))
        LIST_APPEND(&search->found, actual->syntax);
}

static void search_call(void *context) {
    Search *search = context;
    const FTerm *call = f_resolve_call(search->scope, search->statement->value);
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
        search->statement = statement;
        if (statement->kind == F_CALL && statement->problem == NULL)
            f_attempt_quietly(search_call, search);
        if (statement->kind == F_ASSIGN && statement->problem == NULL)
            f_attempt_quietly(search_assignment, search);
        search->may_have_skipped |=
            statement->kind == F_CYCLE || statement->kind == F_EXIT || statement->labels.count > 0;
        if (statement->kind != F_CONCURRENT)
            search_statements(search, f_scope_inside(scope, statement), statement->body);
        search_statements(search, scope, statement->else_body);
    }
}

FSyntaxList f_scratch_outputs(FScope *inside, const FStatement *loop) {
    Search search = {
        .loop = loop, .outside = f_scope_host(inside), .may_have_skipped = loop->value != NULL};
    search_statements(&search, inside, loop->body);
    return search.found;
}
