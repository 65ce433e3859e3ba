/* Walks the host code of a unit. It finds the directives, and the few other statements that
 * matter, and resolves no name that they do not need. */
#include "front/fortran/host/array_statements.h"
#include "front/fortran/host/concurrent.h"

typedef struct {
    FFront *front;
    FScope *scope;
    const FSite *outer;
    bool has_compute;
} Walker;

static void walk_statements(Walker *walker, FStatementList statements);

/* ---- Jumps out of data constructs ---- */

typedef struct {
    const FStatement *region;
    GHashTable *labels;
} Region;

static bool note_label(FStatement *statement, void *context) {
    if (statement->label != 0)
        g_hash_table_add(((Region *)context)->labels, GUINT_TO_POINTER(statement->label));
    return true;
}

static bool leaves_by_name(const FStatement *jump, const FStatement *region) {
    for (const FStatement *owner = jump->owner; owner != NULL && owner != region;
         owner = owner->owner) {
        const bool is_loop =
            owner->kind == F_DO || owner->kind == F_DO_WHILE || owner->kind == F_CONCURRENT;
        if (jump->name == NULL ? is_loop : g_strcmp0(owner->name, jump->name) == 0)
            return false;
    }
    return true;
}

static bool check_jump(FStatement *statement, void *context) {
    const Region *region = context;
    const char *name = NULL;
    if (statement->kind == F_RETURN)
        name = "return";
    else if ((statement->kind == F_EXIT || statement->kind == F_CYCLE) &&
             leaves_by_name(statement, region->region))
        name = statement->kind == F_EXIT ? "exit" : "cycle";
    FOR_EACH (label, statement->labels)
        if (!g_hash_table_contains(region->labels, GUINT_TO_POINTER(*label)))
            name = statement->kind == F_OTHER ? statement->name : "goto";
    if (name != NULL) {
        report_error(statement->position, "'%s' cannot leave a '%s' construct", name,
                     region->region->directive->form->name);
        report_note(region->region->directive->position, "the construct starts here");
    }
    return statement->kind != F_DIRECTIVE || !directive_is_compute(statement->directive);
}

static void check_jumps(const FStatement *statement) {
    g_autoptr(GHashTable) labels = g_hash_table_new(NULL, NULL);
    Region region = {statement, labels};
    f_visit_statements(statement->body, note_label, &region);
    f_visit_statements(statement->body, check_jump, &region);
}

/* ---- Jumps into constructs ---- */

static bool note_governed_label(FStatement *statement, void *context) {
    const FStatement *construct = statement->label != 0 ? statement->owner : NULL;
    while (construct != NULL &&
           (construct->kind != F_DIRECTIVE || !construct->directive->form->is_construct))
        construct = construct->owner;
    if (construct != NULL)
        g_hash_table_insert(context, GUINT_TO_POINTER(statement->label), (gpointer)construct);
    return true;
}

static bool check_entry(FStatement *statement, void *context) {
    FOR_EACH (label, statement->labels) {
        const FStatement *construct = g_hash_table_lookup(context, GUINT_TO_POINTER(*label));
        const FStatement *owner = statement->owner;
        while (owner != NULL && owner != construct)
            owner = owner->owner;
        if (owner != construct)
            report_error(statement->position,
                         "this jump to %u enters the '%s' construct at line %u", *label,
                         construct->directive->form->name, construct->position.line);
    }
    return true;
}

static void check_entries(const FUnit *unit) {
    g_autoptr(GHashTable) constructs = g_hash_table_new(NULL, NULL);
    f_visit_statements(unit->statements, note_governed_label, constructs);
    f_visit_statements(unit->statements, check_entry, constructs);
}

/* ---- Statements ---- */

static void walk_construct(Walker *walker, FStatement *statement) {
    const FSite *site = f_lower_construct(walker->front, walker->scope, statement, walker->outer);
    if (directive_is_compute(statement->directive)) {
        walker->has_compute = true;
        return;
    }
    if (site != NULL)
        f_note_entered_locals(walker->front, walker->scope, statement);
    const FSite *outer = walker->outer;
    walker->outer = site != NULL ? site : outer;
    check_jumps(statement);
    walk_statements(walker, statement->body);
    walker->outer = outer;
}

static void walk_directive(Walker *walker, FStatement *statement) {
    const Directive *directive = statement->directive;
    if (directive->kind == DIRECTIVE_DECLARE || directive->kind == DIRECTIVE_ROUTINE) {
        if (directive->kind == DIRECTIVE_ROUTINE)
            f_check_routine_name(walker->scope, directive);
        else if (statement->owner != NULL)
            report_error(directive->position,
                         "'declare' must be among the declarations of a program unit");
    } else if (directive->form->is_construct) {
        walk_construct(walker, statement);
    } else {
        if (directive->kind == DIRECTIVE_ATOMIC && !statement->text->is_openmp)
            LIST_APPEND(&walker->front->host_atomics, statement);
        else if (directive->kind == DIRECTIVE_LOOP)
            LIST_APPEND(&walker->front->host_loops, statement);
        walk_statements(walker, statement->body);
    }
}

static void walk_statement(Walker *walker, FStatement *statement) {
    if (statement->kind == F_DIRECTIVE) {
        walk_directive(walker, statement);
        return;
    }
    if (!f_is_executable(statement) && statement->kind != F_CASE && statement->kind != F_GUARD)
        return;
    if (statement->kind == F_ALLOCATE || statement->kind == F_DEALLOCATE)
        f_follow_allocation(walker->front, walker->scope, statement);
    if (statement->kind == F_ASSIGN || statement->kind == F_CALL)
        f_follow_reallocation(walker->front, walker->scope, statement);
    if (statement->kind == F_ASSIGN)
        f_offload_statement(walker->front, walker->scope, statement, walker->outer);
    if (statement->kind == F_CALL) {
        f_follow_call(walker->front, walker->scope, statement);
        f_check_copied_arguments(walker->front, walker->scope, statement, walker->outer);
        f_note_entered_locals(walker->front, walker->scope, statement);
    }
    const FText *text = statement->offset == 0 ? statement->text : NULL;
    const char *aliased = text == NULL ? NULL : f_with_aliases(walker->outer, text->text);
    if (text != NULL && aliased != text->text)
        LIST_APPEND(&walker->front->replacements, (FReplacement){text, aliased});
    FScope *scope = walker->scope;
    if (statement->body.count > 0)
        walker->scope = f_scope_inside(scope, statement);
    walk_statements(walker, statement->body);
    walker->scope = scope;
    walk_statements(walker, statement->else_body);
}

static void walk_statements(Walker *walker, FStatementList statements) {
    FOR_EACH (statement, statements) {
        walk_statement(walker, *statement);
        const size_t next = (size_t)(statement - statements.items) + 1;
        if ((*statement)->kind == F_DIRECTIVE && directive_is_compute((*statement)->directive))
            f_check_indices(*statement, (FStatementList){.items = statement + 1,
                                                         .count = statements.count - next});
    }
}

/* ---- Units ---- */

typedef struct {
    FFront *front;
    FUnit *unit;
    const FStatement *routine;
} Reading;

static void find_routine_directive(void *context) {
    Reading *reading = context;
    FProgram *program = reading->front->shared->program;
    reading->routine = f_routine_directive(f_unit_scope(program, reading->unit),
                                           f_unit_symbol(program, reading->unit));
}

static void read_unit(void *context) {
    Reading *reading = context;
    FFront *front = reading->front;
    FUnit *unit = reading->unit;
    FScope *scope = f_unit_scope(front->shared->program, unit);
    const size_t first = front->sites.count;
    Walker walker = {front, scope, f_lower_declares(front, scope), false};
    if (front->source->options->stdpar)
        f_imply_regions(front, scope);
    check_entries(unit);
    walk_statements(&walker, unit->statements);
    if (walker.has_compute)
        f_find_dead_inputs(front, scope, first);
    if (unit->kind < F_SUBROUTINE || unit->kind > F_MODULE_PROCEDURE)
        return;
    /* A procedure whose heading cannot be read matters only if it has directives. */
    if (unit->has_directives)
        find_routine_directive(reading);
    else if (front->source->has_directives)
        f_attempt_quietly(find_routine_directive, reading);
    if (reading->routine != NULL)
        f_export_routine(front->shared, unit);
    else if (front->source->options->stdpar)
        f_export_pure_procedure(front, unit);
}

void f_read_host_unit(FFront *front, FUnit *unit) {
    if (unit->end != NULL)
        f_attempt(read_unit, &(Reading){front, unit, NULL});
    else if (unit->has_directives)
        report_error(unit->position, "'%s' has no end statement", unit->name);
    FOR_EACH (procedure, unit->procedures)
        f_read_host_unit(front, *procedure);
}
