/* Finds the function, or the lambda, that each routine directive is about. Instantiations have the
 * place of their template, so functions are known by the place of their first declaration. */
#include "front/c/lower.h"

#include <string.h>

static bool is_routine_site(const Site *site) {
    return site->directive != NULL && site->directive->kind == DIRECTIVE_ROUTINE;
}

static const char *place_key(CXCursor function) {
    const CXCursor owner = clang_getCursorSemanticParent(function);
    const CXCursor subject = kind_of(function) != CXCursor_LambdaExpr && is_closure(owner)
                                 ? owner
                                 : clang_getCanonicalCursor(pattern_of(function));
    return arena_format("@%zu", file_offset(clang_getCursorLocation(subject)));
}

static const char *unqualified(const char *name) {
    const char *scope = strrchr(name, ':');
    return scope == NULL ? name : scope + 1;
}

static bool names(const Site *site, const char *name) {
    const Clause *clause = find_clause(site->directive, CLAUSE_ROUTINE_NAME);
    for (size_t index = 0; clause != NULL && index < clause->arguments.count; index++)
        if (strcmp(unqualified(clause->arguments.items[index].phrase.text), name) == 0)
            return true;
    return false;
}

static bool precedes(const CFront *front, const Site *site, CXCursor subject) {
    const Clause *clause = find_clause(site->directive, CLAUSE_ROUTINE_NAME);
    const size_t token = name_token(front, subject);
    if ((clause != NULL && clause->arguments.count > 0) || token <= site->token)
        return false;
    return token < find_token(&front->source, site->token + 1, "; {");
}

static void attach(CFront *front, Site *site, CXCursor function) {
    const char *key = place_key(function);
    const Site *earlier = g_hash_table_lookup(front->routine_sites, key);
    const DeviceName device = leading_device(front->unit->targets);
    site->was_seen = true;
    if (earlier != NULL &&
        directive_levels(earlier->directive, device) != directive_levels(site->directive, device)) {
        report_error(site->directive->position, "this 'routine' gives '%s' another level",
                     name_of(function));
        report_note(earlier->directive->position, "the earlier directive is here");
    }
    if (earlier == NULL || find_clause(site->directive, CLAUSE_BIND) != NULL)
        g_hash_table_insert(front->routine_sites, (char *)key, site);
}

static enum CXChildVisitResult match_declaration(CXCursor cursor, CXCursor parent, void *context) {
    (void)parent;
    CFront *front = context;
    const enum CXCursorKind kind = kind_of(cursor);
    const bool is_callable = is_function(cursor) || kind == CXCursor_FunctionTemplate;
    const bool is_library = view_start(front, cursor) == NOT_IN_VIEW;
    const CXCursor lambda = kind == CXCursor_VarDecl && !is_library
                                ? lambda_in(clang_Cursor_getVarDeclInitializer(cursor))
                                : clang_getNullCursor();
    if (is_callable || !is_null(lambda)) {
        const char *name = name_of(cursor);
        FOR_EACH (site, front->sites) {
            if (!is_routine_site(*site) || !(names(*site, name) || precedes(front, *site, cursor)))
                continue;
            (*site)->was_seen = true;
            if (!is_library)
                attach(front, *site, is_callable ? cursor : lambda);
        }
        if (!is_library)
            LIST_APPEND(&front->functions, cursor);
    }
    const bool has_members = kind == CXCursor_Namespace || kind == CXCursor_LinkageSpec ||
                             kind == CXCursor_UnexposedDecl;
    return has_members || !is_library ? CXChildVisit_Recurse : CXChildVisit_Continue;
}

void match_routine_sites(CFront *front) {
    bool has_sites = false;
    FOR_EACH (site, front->sites)
        has_sites |= is_routine_site(*site);
    if (has_sites)
        clang_visitChildren(clang_getTranslationUnitCursor(front->parsed), match_declaration,
                            front);
    FOR_EACH (site, front->sites) {
        if (!is_routine_site(*site) || (*site)->was_seen)
            continue;
        const Phrase *name = find_argument(find_clause((*site)->directive, CLAUSE_ROUTINE_NAME), 0);
        if (name != NULL)
            report_error(name->position, "'%s' in 'routine' is not a declared function",
                         name->text);
        else
            report_error((*site)->directive->position,
                         "'routine' without a name must be followed by a function");
        (*site)->was_seen = true;
    }
}

const Site *routine_site(const CFront *front, CXCursor function) {
    if (view_start(front, clang_getCanonicalCursor(function)) == NOT_IN_VIEW)
        return NULL;
    return g_hash_table_lookup(front->routine_sites, place_key(function));
}

static CXCursor call_operator(CXCursor variable) {
    const CursorList members = members_of(type_of(variable));
    FOR_EACH (member, members)
        if (kind_of(*member) == CXCursor_CXXMethod && strcmp(name_of(*member), "operator()") == 0)
            return *member;
    return clang_getNullCursor();
}

CXCursor function_named(const CFront *front, const char *name, CXCursor like) {
    CXCursor best = clang_getNullCursor();
    FOR_EACH (candidate, front->functions) {
        const bool is_named =
            strcmp(name_of(*candidate), unqualified(name)) == 0 ||
            (is_function(*candidate) &&
             strcmp(take_string(clang_Cursor_getMangling(*candidate)), name) == 0);
        const CXCursor function = is_variable(*candidate) ? call_operator(*candidate) : *candidate;
        if (is_named && is_function(function) &&
            (is_null(best) || same_type(type_of(function), type_of(like))))
            best = function;
    }
    return best;
}
