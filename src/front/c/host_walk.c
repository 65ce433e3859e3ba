/* Walks the host's functions: makes a construct of each directive that is one, exports routines,
 * and refuses jumps into and out of constructs. */
#include "front/c/lower.h"

#include "support/severity.h"

#include <string.h>

/* Where the walk is. */
typedef struct {
    CFront *front;
    CXCursor function;
    IrConstruct *enclosing;
    const Site *structured; /* the innermost data or host_data construct */
    bool can_break, can_continue, can_have_case;
} Place;

static void walk(Place *place, CXCursor cursor);

static bool governs(const Site *site, size_t token) {
    return site->token < token && token < site->end;
}

static void check_goto(const Place *place, CXCursor statement) {
    const CFront *front = place->front;
    const size_t from = first_token(front, statement);
    const size_t to = first_token(front, clang_getCursorReferenced(statement));
    FOR_EACH (site, front->sites) {
        const Directive *directive = (*site)->directive;
        if (directive != NULL && directive->form->is_construct && (*site)->has_statement &&
            governs(*site, from) != governs(*site, to)) {
            report_error(position_of(front, statement), "'goto' cannot %s a '%s' construct",
                         governs(*site, from) ? "leave" : "enter", directive->form->name);
            return;
        }
    }
}

static void check_jump(const Place *place, CXCursor statement) {
    const enum CXCursorKind kind = kind_of(statement);
    const char *fault = NULL;
    if (kind == CXCursor_GotoStmt)
        check_goto(place, statement);
    else if (kind == CXCursor_ReturnStmt)
        fault = "'return' cannot leave";
    else if (kind == CXCursor_BreakStmt && !place->can_break)
        fault = "'break' cannot leave";
    else if (kind == CXCursor_ContinueStmt && !place->can_continue)
        fault = "'continue' cannot leave";
    else if ((kind == CXCursor_CaseStmt || kind == CXCursor_DefaultStmt) && !place->can_have_case)
        fault = "a 'switch' cannot jump into";
    if (fault != NULL && place->structured != NULL)
        report_error(position_of(place->front, statement), "%s a '%s' construct", fault,
                     place->structured->directive->form->name);
}

static void mark_inner_sites(const CFront *front, const Site *outer) {
    FOR_EACH (site, front->sites)
        if (governs(outer, (*site)->token))
            (*site)->was_seen = (*site)->was_lowered = (*site)->is_on_device = true;
}

static void walk_site(Place *place, CXCursor statement, Site *site) {
    const Directive *directive = site->directive;
    const CursorList parts = children_of(statement);
    SiteInstance instance = {0};
    site->was_seen = true;
    site->latest = NULL;
    if (directive->form->is_construct) {
        if (!spell_instance(place->front, site, statement, &instance))
            return; /* the template itself, or an instantiation that is known already */
        site->latest = instance.construct =
            lower_construct(place->front, statement, place->function, place->enclosing);
    }
    if (instance.construct != NULL)
        LIST_APPEND(&site->instances, instance);
    if (directive_is_compute(directive)) {
        mark_inner_sites(place->front, site);
        return;
    }
    Place inner = *place;
    if (instance.construct != NULL && instance.construct->kind == IR_DATA)
        inner.enclosing = instance.construct;
    if (directive->kind == DIRECTIVE_DECLARE)
        place->enclosing = inner.enclosing;
    if (directive->form->is_construct)
        inner = (Place){place->front, place->function, inner.enclosing, site, false, false, false};
    if (parts.count == 3)
        walk(&inner, parts.items[2]);
}

static bool has_compute_sites(const CFront *front) {
    FOR_EACH (site, front->sites)
        if ((*site)->directive != NULL && directive_is_compute((*site)->directive))
            return true;
    return false;
}

static void walk_function(CFront *front, CXCursor function) {
    const CXCursor body = function_body(function);
    if (is_null(body))
        return;
    if (routine_site(front, function) != NULL)
        export_routine(front, function);
    Place place = {.front = front, .function = function};
    if (has_sites(front, body))
        walk(&place, body);
    if (has_compute_sites(front) && view_start(front, body) != NOT_IN_VIEW)
        outline_procedure(front, function);
}

static void walk(Place *place, CXCursor cursor) {
    const enum CXCursorKind kind = kind_of(cursor);
    Site *site = site_of(place->front, cursor);
    if (site != NULL) {
        walk_site(place, cursor, site);
        return;
    }
    if (is_function(cursor)) {
        if (!is_in_template(cursor))
            walk_function(place->front, cursor);
        return;
    }
    const bool is_unseen = clang_isExpression(kind) && !has_sites(place->front, cursor);
    if (is_unseen || is_template(cursor) || view_start(place->front, cursor) == NOT_IN_VIEW)
        return;
    check_jump(place, cursor);
    Place inner = *place;
    const bool is_loop = kind == CXCursor_ForStmt || kind == CXCursor_WhileStmt ||
                         kind == CXCursor_DoStmt || kind == CXCursor_CXXForRangeStmt;
    inner.can_continue |= is_loop;
    inner.can_break |= is_loop || kind == CXCursor_SwitchStmt;
    inner.can_have_case |= kind == CXCursor_SwitchStmt;
    if (kind == CXCursor_LambdaExpr) /* its variables may be copies, and outlive the construct */
        inner = (Place){.front = place->front,
                        .function = is_null(place->function) ? cursor : place->function};
    const CursorList children = children_of(cursor);
    FOR_EACH (child, children)
        walk(&inner, *child);
}

/* libclang drops statements that it cannot read, and their markers with them. */
static void report_unseen(const CFront *front, const Site *site) {
    const Directive *directive = site->directive;
    const ParseError *cause = NULL;
    FOR_EACH (error, front->errors)
        if (cause == NULL || (clang_File_isEqual(error->file, front->view_file) &&
                              view_to_source(&front->view, error->offset) <=
                                  token_at(&front->source, site->end)->offset))
            cause = error;
    report_error(directive->position, "the code round this '%s' directive cannot be read",
                 directive->form->name);
    if (cause != NULL)
        report_note(cause->position, "%s", cause->message);
}

/* For -acc=routineseq, once all that the file needs for itself has been lowered. */
static enum CXChildVisitResult offer_function(CXCursor cursor, CXCursor parent, void *context) {
    (void)parent;
    CFront *front = context;
    if (view_start(front, cursor) == NOT_IN_VIEW || is_template(cursor))
        return CXChildVisit_Continue;
    if (!is_function(cursor))
        return CXChildVisit_Recurse;
    if (is_null(function_body(cursor)) || is_in_template(cursor) ||
        routine_site(front, cursor) != NULL || strcmp(name_of(cursor), "main") == 0)
        return CXChildVisit_Continue;
    begin_trial();
    export_routine(front, cursor);
    const char *fault = end_trial();
    if (fault != NULL)
        remark(name_of(cursor), position_of(front, cursor), "No device version for other files: %s",
               fault);
    return CXChildVisit_Continue;
}

void read_host_code(CFront *front, CursorList instantiations) {
    Place place = {.front = front, .function = clang_getNullCursor()};
    const CursorList declarations = children_of(clang_getTranslationUnitCursor(front->parsed));
    FOR_EACH (declaration, declarations)
        walk(&place, *declaration);
    FOR_EACH (function, instantiations)
        walk_function(front, *function);
    if (front->options.exports_all)
        clang_visitChildren(clang_getTranslationUnitCursor(front->parsed), offer_function, front);
    FOR_EACH (item, front->sites) {
        const Site *site = *item;
        if (site->directive == NULL || site->key != NULL)
            continue;
        if (!site->was_seen)
            report_unseen(front, site);
        else if (site->directive->kind == DIRECTIVE_LOOP && !site->was_lowered &&
                 error_count() == 0)
            report_warning(site->directive->position,
                           "this 'loop' runs sequentially on the host: no compute construct in "
                           "this file contains or calls it");
    }
}
