/* The way back from a variable to a name that means it in a scope. */
#include "front/fortran/names/modules.h"

typedef struct {
    FScope *scope;
    const FSymbol *variable;
    Position position;
    const char *candidate;
    const char *found;
    GHashTable *visited; /* names of modules */
} Search;

static void test_candidate(void *context) {
    Search *search = context;
    if (f_lookup(search->scope, search->candidate, search->position) == search->variable)
        search->found = search->candidate;
}

static void try_name(Search *search, const char *name) {
    search->candidate = name;
    if (search->found == NULL)
        f_attempt_quietly(test_candidate, search);
}

static void try_renames(Search *search, FScope *scope);

static void try_module(Search *search, const FModule *module) {
    if (search->found != NULL || f_table_find(search->visited, module->name) != NULL)
        return;
    f_table_set(&search->visited, module->name, module);
    if (module->source != NULL) {
        try_renames(search, f_unit_scope(search->scope->program, module->source));
    } else if (module->file != NULL) {
        const StringList names = f_file_renames(module->file);
        FOR_EACH (name, names)
            try_name(search, *name);
    }
}

/* Any other name for a variable was given by a use statement, here or in some module. */
static void try_renames(Search *search, FScope *scope) {
    f_index_names(scope);
    FOR_EACH (use, scope->uses) {
        FOR_EACH (entity, (*use)->declaration->entities)
            if (!f_is_same_name(entity->name, entity->other_name))
                try_name(search, entity->name);
    }
    FOR_EACH (use, scope->uses)
        try_module(search, f_find_module(scope->program, (*use)->declaration->name));
    if (scope->host != NULL)
        try_renames(search, scope->host);
    else if (scope->unit->kind == F_SUBMODULE)
        try_module(search, f_parent_module(scope->program, scope->unit));
}

const char *f_local_name(FScope *scope, const FSymbol *variable, Position position) {
    Search search = {.scope = scope, .variable = variable, .position = position};
    try_name(&search, variable->name);
    if (search.found == NULL)
        try_renames(&search, scope);
    if (search.visited != NULL)
        g_hash_table_unref(search.visited);
    return search.found;
}
