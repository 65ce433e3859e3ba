/* Puts each site into the source. */
#include "front/fortran/host/array_statements.h"
#include "ir/walk.h"

#include <inttypes.h>

static StringList lines_of(const char *text) {
    StringList lines = {0};
    f_add_lines(&lines, text);
    return lines;
}

static void add_all(StringList *lines, StringList more) {
    FOR_EACH (line, more)
        LIST_APPEND(lines, *line);
}

/* Opens a block, and calls the entry in it. */
static StringList opening_of(const FSite *site) {
    StringList lines = lines_of("block");
    add_all(&lines, f_site_declarations(site));
    add_all(&lines, f_site_call(site));
    return lines;
}

static StringList whole_call(const FSite *site) {
    StringList lines = opening_of(site);
    LIST_APPEND(&lines, "end block");
    return lines;
}

static const FText *last_text(const FStatement *statement) {
    if (statement->end != NULL)
        return statement->end;
    const FStatement *last =
        statement->body.count == 0 ? NULL : statement->body.items[statement->body.count - 1];
    if (last != NULL && last->text == NULL && statement->body.count > 1)
        last = statement->body.items[statement->body.count - 2];
    return last == NULL || last->text == NULL ? statement->text : last_text(last);
}

/* ---- Compute constructs ---- */

typedef struct {
    bool is_unreadable; /* by gfortran 12 */
    bool prints;
} Survey;

static bool survey_statement(FStatement *statement, void *context) {
    Survey *survey = context;
    survey->is_unreadable |= statement->kind == F_FORALL && statement->type != NULL;
    survey->prints |= statement->kind == F_PRINT;
    return true;
}

/* gfortran has a buffer of its own, which goes out before a region prints. A function may run
 * inside an output statement, where a flush would wait for ever for the unit's lock. */
static bool may_flush(const FUnit *unit) {
    for (; unit != NULL; unit = unit->host)
        if (unit->kind == F_FUNCTION || (unit->attributes & F_PURE) != 0)
            return false;
    return true;
}

/* A label of an implied construct is its loop's, and must come first. */
static void insert_opening(FEditor *editor, const FStatement *statement, StringList lines) {
    if (statement->is_implied)
        f_surround(editor, statement, lines, (StringList){0});
    else
        f_insert_before(editor, statement->text, lines);
}

/* The region stays as dead code, so that gfortran checks it and counts its variables as used. */
static void place_compute(FEditor *editor, const FSite *site, bool routines_print) {
    const FStatement *statement = site->statement;
    const FText *last = last_text(statement);
    Survey survey = {.prints = routines_print};
    f_visit_statements(statement->body, survey_statement, &survey);
    const FStatement *loop = statement;
    while (loop->kind == F_DIRECTIVE && loop->body.count > 0 &&
           (loop == statement || statement->is_implied))
        loop = loop->body.items[0];
    const bool shares_end = loop->shares_end;
    if (survey.prints && may_flush(f_scope_unit(site->lowering.scope)))
        insert_opening(editor, statement,
                       lines_of("block\nintrinsic flush\ncall flush(6)\nend block"));
    insert_opening(editor, statement, whole_call(site));
    if (!survey.is_unreadable && !shares_end) {
        insert_opening(editor, statement, lines_of("if(.false.)then"));
        f_insert_after(editor, last, lines_of("end if"));
        return;
    }
    f_remove_texts(editor, statement->text, last);
    if (shares_end)
        f_surround(editor, &(FStatement){.text = loop->end}, lines_of("!"), (StringList){0});
}

static bool find_output(IrStatement *statement, void *context) {
    *(bool *)context |= statement->kind == IR_CALL && statement->call.intrinsic != NULL &&
                        g_str_equal(statement->call.intrinsic->name, "output_end");
    return true;
}

static bool any_routine_prints(const IrUnit *unit) {
    bool prints = false;
    FOR_EACH (function, unit->functions)
        if ((*function)->body != NULL)
            ir_visit_statements((*function)->body, find_output, &prints);
    return prints;
}

/* ---- Other directives ---- */

static void place_directive(FEditor *editor, const FSite *site) {
    const FStatement *statement = site->statement;
    const IrConstructKind kind = site->lowering.construct->kind;
    if (kind != IR_DATA && kind != IR_HOST_DATA) {
        f_insert_before(editor, statement->text, whole_call(site));
        return;
    }
    StringList opening = opening_of(site);
    if (kind == IR_HOST_DATA) {
        LIST_APPEND(&opening, "block");
        add_all(&opening, f_alias_declarations(site));
        add_all(&opening, f_alias_statements(site));
    }
    f_insert_before(editor, statement->text, opening);
    f_insert_after(editor, last_text(statement),
                   lines_of(arena_format("%s%s\nend block",
                                         kind == IR_DATA ? "" : "end associate\nend block\n",
                                         f_site_exit(site))));
}

/* ---- Declare ---- */

typedef struct {
    FEditor *editor;
    StringList lines;
} Insertion;

static bool insert_before_return(FStatement *statement, void *context) {
    const Insertion *insertion = context;
    if (statement->kind == F_RETURN)
        f_surround(insertion->editor, statement, insertion->lines, (StringList){0});
    return true;
}

static void insert_at_returns(FEditor *editor, const FUnit *unit, StringList lines) {
    f_visit_statements(unit->statements, insert_before_return, &(Insertion){editor, lines});
    f_insert_at_end(editor, unit, lines);
}

/* Inside these constructs a name may mean another variable. */
static bool insert_before_plain_return(FStatement *statement, void *context) {
    return statement->kind != F_BLOCK && statement->kind != F_ASSOCIATE &&
           statement->kind != F_SELECT_TYPE && insert_before_return(statement, context);
}

static void place_abandonment(FEditor *editor, const FSymbol *variable) {
    const FUnit *unit = f_scope_unit(variable->scope);
    Insertion insertion = {editor, lines_of(f_abandonment(variable))};
    f_visit_statements(unit->statements, insert_before_plain_return, &insertion);
    f_insert_at_end(editor, unit, insertion.lines);
}

static const FText *end_of_declarations(FScope *scope) {
    const FUnit *unit = f_scope_unit(scope);
    FOR_EACH (item, unit->statements) {
        const FStatement *statement = *item;
        const bool runs = statement->kind == F_DIRECTIVE
                              ? statement->directive->kind != DIRECTIVE_DECLARE &&
                                    statement->directive->kind != DIRECTIVE_ROUTINE
                              : f_is_executable(statement) && !f_defines_function(scope, statement);
        if (runs && statement->text != NULL)
            return statement->text;
    }
    return unit->contains != NULL ? unit->contains : unit->end;
}

/* Declarations must come after these, and before any statement function. */
static void insert_declarations(FEditor *editor, const FSite *site, StringList lines) {
    const FText *last = site->statement->text;
    FOR_EACH (statement, f_scope_unit(site->lowering.scope)->statements)
        if ((*statement)->kind <= F_IMPLICIT && (*statement)->text->first_line > last->first_line)
            last = (*statement)->text;
    f_insert_after(editor, last, lines);
}

static void place_for_procedure(FEditor *editor, const FSite *site) {
    insert_declarations(editor, site, f_site_declarations(site));
    f_insert_before(editor, end_of_declarations(site->lowering.scope), f_site_call(site));
    insert_at_returns(editor, f_scope_unit(site->lowering.scope), lines_of(f_site_exit(site)));
}

static void place_once(FEditor *editor, const FSite *site) {
    StringList lines = lines_of("block\nlogical,save::gangway_is_declared=.false.\n"
                                "if(.not.gangway_is_declared)then\ngangway_is_declared=.true.");
    add_all(&lines, whole_call(site));
    f_add_lines(&lines, "end if\nend block");
    f_insert_before(editor, end_of_declarations(site->lowering.scope), lines);
}

static void place_reallocation(FEditor *editor, const FPlacedSite *placed) {
    StringList after = lines_of(f_after_reallocation(placed));
    add_all(&after, whole_call(placed->site));
    f_add_lines(&after, "end if\nend block");
    f_surround(editor, placed->site->statement, lines_of(f_before_reallocation(placed)), after);
}

static void place_site(FEditor *editor, const FPlacedSite *placed, bool routines_print) {
    const FSite *site = placed->site;
    if (placed->placement == F_AT_DIRECTIVE && site->statement->text->waits_for_tasks)
        f_insert_before(editor, site->statement->text, lines_of("!$omp taskwait"));
    switch (placed->placement) {
    case F_AT_DIRECTIVE:
        if (ir_is_compute(site->lowering.construct))
            place_compute(editor, site, routines_print);
        else
            place_directive(editor, site);
        break;
    case F_FOR_PROCEDURE:
        place_for_procedure(editor, site);
        break;
    case F_ONCE:
        place_once(editor, site);
        break;
    case F_BEFORE_MAIN:
        break;
    case F_BEFORE_STATEMENT:
        f_surround(editor, site->statement, whole_call(site), (StringList){0});
        break;
    case F_AFTER_STATEMENT:
        f_surround(editor, site->statement, (StringList){0}, whole_call(site));
        break;
    case F_IF_REALLOCATED:
    case F_IF_ALLOCATED:
        place_reallocation(editor, placed);
        break;
    case F_INSTEAD:
        f_surround(editor, site->statement, whole_call(site), (StringList){0});
        f_surround(editor, site->statement, lines_of("if(.false.)then"), lines_of("end if"));
        break;
    case F_BESIDE_STATEMENT:
        f_place_array_statement(editor, placed);
        break;
    case F_AT_RETURNS:
        insert_at_returns(editor, f_scope_unit(site->lowering.scope), whole_call(site));
        break;
    }
}

/* ---- The whole text ---- */

/* The test of a do while moves into its body, where calls can come before it. */
static void place_before_test(FEditor *editor, const FStatement *loop, StringList lines) {
    const FSyntax *test = loop->value;
    const char *text = loop->text->text;
    f_replace_text(editor, loop->text,
                   arena_format("%.*s.true.%s", (int)(test->spelling - text), text,
                                test->spelling + test->spelling_length));
    LIST_APPEND(&lines, arena_format("if(.not.(%s))exit", f_spelling(test)));
    f_insert_after(editor, loop->text, lines);
}

static StringList runtime_call(const char *name) {
    return lines_of(arena_format("block\ninterface\nsubroutine %s() bind(c)\n"
                                 "end subroutine\nend interface\ncall %s()\nend block",
                                 name, name));
}

static void place_calls(FEditor *editor, const FCallPoint *point) {
    StringList lines = {0};
    if (point->node->settles_first)
        lines = runtime_call("gangway_settle");
    if (point->node->deferral_call != NULL)
        add_all(&lines, runtime_call(point->node->deferral_call));
    if (point->node->hoist_calls.count > 0)
        add_all(&lines, f_hoist_lines(point->node->hoist_calls));
    if (lines.count == 0)
        return;
    if (point->statement == NULL)
        f_insert_at_end(editor, point->unit, lines);
    else if (point->is_test)
        place_before_test(editor, point->statement, lines);
    else if (point->statement->offset != 0)
        f_surround(editor, point->statement, lines, (StringList){0});
    else
        f_insert_before(editor, point->statement->text, lines);
}

/* OpenMP has the same atomic statements, for the threads that a host program may have. */
static void place_atomic(FEditor *editor, const FStatement *statement) {
    const char *form = "update";
    FOR_EACH (clause, statement->directive->clauses)
        if (clause->kind != CLAUSE_IF && find_clause(statement->directive, CLAUSE_CAPTURE) == NULL)
            form = clause->name;
    const bool captures = find_clause(statement->directive, CLAUSE_CAPTURE) != NULL;
    f_insert_after(editor, statement->text,
                   lines_of(arena_format("!$omp atomic %s", captures ? "capture" : form)));
    if (captures)
        f_insert_after(editor, last_text(statement), lines_of("!$omp end atomic"));
}

static void place_plain_loop(FEditor *editor, const FPlainLoop *plain) {
    if (f_is_removed(editor, plain->loop->text))
        return;
    f_surround(editor, plain->loop, plain->before, (StringList){0});
    f_replace_text(editor, plain->loop->text, plain->header);
    f_insert_after(editor, plain->loop->end, plain->after);
}

const char *print_fortran_host_text(const FFront *front, size_t *length) {
    FEditor *editor = f_new_editor(front->source);
    const bool routines_print = any_routine_prints(front->shared->unit);
    /* A procedure starts with no work of its own pending, so no settle comes before a declare's
     * call. */
    FOR_EACH (point, front->call_points)
        place_calls(editor, point);
    FOR_EACH (placed, front->sites)
        place_site(editor, placed, routines_print);
    FOR_EACH (variable, front->entered_locals)
        place_abandonment(editor, *variable);
    FOR_EACH (replacement, front->replacements)
        f_replace_text(editor, replacement->text, replacement->replacement);
    FOR_EACH (plain, front->plain_loops)
        place_plain_loop(editor, plain);
    for (size_t index = 0; front->shared->options->has_openmp && index < front->host_atomics.count;
         index++)
        place_atomic(editor, front->host_atomics.items[index]);
    return f_edited_text(editor, length);
}
