/* Which routine and declare directives speak of a symbol. */
#include "front/fortran/names/modules.h"

/* The name that an argument of a clause starts with; a common block keeps its slashes. */
static const char *phrase_name(const Phrase *phrase) {
    char *name = arena_allocate(strlen(phrase->text) + 1);
    size_t length = 0;
    for (const char *next = phrase->text; *next != '\0' && *next != '('; next++)
        if (!g_ascii_isspace(*next))
            name[length++] = g_ascii_tolower(*next);
    return name;
}

static void add_routine(FScope *scope, const char *name, const FStatement *directive) {
    if (f_table_find(scope->routines, name) == NULL)
        f_table_set(&scope->routines, name, directive);
}

/* The directive of a generic name applies to the procedures that this scope gives it. */
static void add_specifics(FScope *scope, const FStatement *part, const FStatement *directive) {
    if ((part->kind == F_PROCEDURE || part->kind == F_GENERIC) && part->problem == NULL)
        FOR_EACH (entity, part->declaration->entities)
            add_routine(scope, entity->name, directive);
    FOR_EACH (inner, part->body)
        add_specifics(scope, *inner, directive);
    FOR_EACH (unit, part->units)
        add_routine(scope, (*unit)->name, directive);
}

/* A procedure that a use statement renames is also listed by the name that its module gives it. */
static void read_routine(FScope *scope, const FStatement *statement) {
    const Phrase *phrase = find_argument(find_clause(statement->directive, CLAUSE_ROUTINE_NAME), 0);
    const char *name = phrase != NULL ? phrase_name(phrase) : scope->unit->name;
    const FName *entry = f_find_name(scope, name);
    if (entry != NULL && entry->uses.count > 0)
        name = entry->uses.items[0].entity->other_name;
    add_routine(scope, name, statement);
    for (size_t index = 0; entry != NULL && index < entry->generics.count; index++)
        add_specifics(scope, entry->generics.items[index], statement);
}

static void read_declare(FScope *scope, const Directive *directive) {
    FOR_EACH (clause, directive->clauses)
        FOR_EACH (argument, clause->arguments)
            f_table_set(&scope->declares, phrase_name(&argument->phrase), clause);
}

static FScope *with_directives(FScope *scope) {
    if (scope->has_read_directives)
        return scope;
    scope->has_read_directives = true;
    f_index_names(scope);
    FOR_EACH (statement, scope->directives) {
        if ((*statement)->directive->kind == DIRECTIVE_ROUTINE)
            read_routine(scope, *statement);
        else
            read_declare(scope, (*statement)->directive);
    }
    return scope;
}

static const FStatement *routine_in(FScope *scope, const char *name) {
    return f_table_find(with_directives(scope)->routines, name);
}

static const FStatement *routine_of_unit(FProgram *program, FUnit *unit) {
    return unit == NULL ? NULL : routine_in(f_unit_scope(program, unit), unit->name);
}

/* In the scope, or in a procedure or interface body that it holds by this name. */
static const FStatement *routine_at_home(FScope *scope, const char *name) {
    const FName *entry = f_find_name(scope, name);
    const FStatement *found = routine_of_unit(scope->program, entry == NULL ? NULL : entry->unit);
    return found != NULL ? found : routine_in(scope, name);
}

bool f_has_routine_directive(FScope *host, FUnit *procedure) {
    return (procedure->has_directives && routine_of_unit(host->program, procedure) != NULL) ||
           routine_at_home(host, procedure->name) != NULL;
}

const FStatement *f_routine_directive(FScope *scope, FSymbol *procedure) {
    FProgram *program = scope->program;
    if (procedure->kind != F_ROUTINE)
        return NULL;
    const FStatement *found = routine_of_unit(program, ((FProcedure *)procedure)->unit);
    for (; found == NULL && scope != NULL; scope = scope->host)
        found = routine_in(scope, procedure->name);
    if (found == NULL && procedure->scope != NULL)
        found = routine_at_home(procedure->scope, procedure->name);
    if (found != NULL || procedure->module == NULL)
        return found;
    FScope *home = f_module_scope(program, procedure->module, procedure->position);
    return home == NULL ? NULL : routine_at_home(home, procedure->name);
}

const Clause *f_declare_clause(FProgram *program, const FSymbol *variable) {
    FScope *scope = variable->scope;
    if (scope == NULL && variable->module != NULL)
        scope = f_module_scope(program, variable->module, variable->position);
    if (scope == NULL || with_directives(scope)->declares == NULL)
        return NULL;
    const Clause *clause = f_table_find(scope->declares, variable->name);
    if (clause == NULL && variable->common != NULL)
        clause = f_table_find(scope->declares, arena_format("/%s/", variable->common));
    return clause;
}
