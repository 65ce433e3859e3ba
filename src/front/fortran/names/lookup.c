/* Finds what a name means: by a scope's own declarations, its use statements, then its hosts
 * (Fortran 2018, 19.5.1 and 14.2.2). */
#include "front/fortran/names/modules.h"

/* Constants that depend on each other deeper than this are worked out in their order instead. */
enum { CHAIN_LENGTH = 200 };

typedef struct {
    FName *name;
    Position position;
} Request;

typedef struct {
    FSymbol *symbol;
    const FStatement *unreadable; /* a use statement that might have given the name */
} Gathering;

static bool is_settled(const FSymbol *symbol) {
    return symbol != NULL && !f_can_merge(symbol);
}

static void gather(Gathering *gathering, const FName *name, const FStatement *use,
                   const char *remote_name, Position position) {
    if (is_settled(gathering->symbol))
        return;
    FProgram *program = name->scope->program;
    FModule *module = f_find_module(program, use->declaration->name);
    if (use->problem != NULL || module->problem != NULL)
        gathering->unreadable = use;
    else
        gathering->symbol = f_merged(name->scope, name->name, gathering->symbol,
                                     f_exported(program, module, remote_name, position));
}

static FSymbol *used_symbol(const FName *name, Position position) {
    FScope *scope = name->scope;
    Gathering gathering = {0};
    FOR_EACH (use, name->uses)
        gather(&gathering, name, use->statement, use->entity->other_name, position);
    FOR_EACH (use, scope->whole_uses) {
        if (scope->renamed == NULL ||
            !f_table_find(scope->renamed, f_entity_key((*use)->declaration->name, name->name)))
            gather(&gathering, name, *use, name->name, position);
    }
    const FStatement *use = gathering.unreadable;
    if (use != NULL && !is_settled(gathering.symbol)) {
        f_require_readable(use);
        f_refuse(use->position, "%s",
                 f_find_module(scope->program, use->declaration->name)->problem);
    }
    if (gathering.symbol == NULL && name->uses.count > 0 && strchr(name->name, '(') == NULL &&
        !f_is_intrinsic_name(name->name, true)) {
        const FMention *mention = &name->uses.items[0];
        f_refuse(mention->entity->position, "the module '%s' has no '%s'",
                 mention->statement->declaration->name, mention->entity->other_name);
    }
    return gathering.symbol;
}

static FSymbol *generic_symbol(const FName *name, Position position) {
    FScope *scope = name->scope;
    FGeneric *generic = f_new_generic(scope, name->name, name->position);
    generic->statements = name->generics;
    if (name->type_definition != NULL)
        generic->symbol.derived = f_define_type(name);
    return f_merged(scope, name->name, &generic->symbol, used_symbol(name, position));
}

/* An assignment to an element of an array from elsewhere looks the same. */
static bool is_statement_function(const FName *name, Position position) {
    if (name->function == NULL || f_has_declared_shape(name))
        return false;
    if (name->is_declared)
        return (name->attributes & ~(FAttributes)F_EXTERNAL) == 0 && name->unit == NULL;
    if (used_symbol(name, position) != NULL)
        return false;
    const FSymbol *outer = f_host_symbol(name->scope, name->name, position);
    return outer == NULL || (outer->shape.rank == 0 && !outer->has_interface) ||
           (outer->kind == F_ROUTINE && outer->procedure_kind == F_STATEMENT_FUNCTION);
}

static void declare_name(FName *name) {
    FScope *scope = name->scope;
    FOR_EACH (mention, name->declarations)
        f_require_readable(mention->statement);
    if (scope->statement != NULL && scope->statement->kind != F_BLOCK) {
        f_declare_construct_name(name);
    } else if (name->type_definition != NULL) {
        name->symbol = f_type_symbol(scope, f_define_type(name), name->position);
    } else if (name->attributes & F_INTRINSIC) {
        name->symbol = f_new_symbol(scope, name->name, name->position);
        name->symbol->kind = F_INTRINSIC_NAME;
    } else if (f_names_procedure(name)) {
        name->symbol = f_declared_procedure(name);
    } else {
        f_declare_object(name);
    }
}

/* A statement such as `volatile x` declares its name if nothing else does. */
static bool is_declared_in_passing(const FName *name, Position position) {
    FType type = {0};
    return name->declarations.count > 0 && strchr(name->name, '(') == NULL &&
           f_host_symbol(name->scope, name->name, position) == NULL &&
           f_find_implicit_type(name->scope, name->name, position, &type);
}

static void resolve_from_source(FName *name, Position position) {
    if (name->generics.count > 0) {
        name->symbol = generic_symbol(name, position);
    } else if (is_statement_function(name, position)) {
        name->symbol = f_statement_function(name);
    } else if (name->is_declared) {
        declare_name(name);
    } else {
        name->symbol = f_inherited_argument(name->scope, name->name, position);
        if (name->symbol == NULL)
            name->symbol = used_symbol(name, position);
        if (name->symbol == NULL && is_declared_in_passing(name, position))
            declare_name(name);
    }
}

/* In a supplement, gfortran's part of the file comes first: it needs no other module's file. */
static bool resolve_from_file(FName *name, Position position) {
    FModuleFile *file = name->scope->file;
    name->symbol = file == NULL ? NULL : f_file_symbol(file, name->name, position);
    if (file != NULL && name->symbol == NULL && name->is_declared && name->generics.count == 0)
        name->symbol = f_file_entity(file, name->name, position);
    return name->symbol != NULL;
}

static void resolve_name(void *context) {
    const Request *request = context;
    FName *name = request->name;
    FScope *scope = name->scope;
    if (resolve_from_file(name, request->position))
        return;
    resolve_from_source(name, request->position);
    if (name->symbol == NULL)
        return;
    if (name->symbol->kind == F_GENERIC_NAME)
        name->symbol = f_merged(scope, name->name, name->symbol,
                                f_host_symbol(scope, name->name, request->position));
    else if (scope->file != NULL && name->is_declared && name->symbol->kind != F_TYPE_NAME)
        f_table_set(&scope->program->entities, f_entity_key(scope->unit->name, name->name),
                    name->symbol);
}

static void resolve_once(void *context) {
    Request *request = context;
    FName *name = request->name;
    f_work_once(name->scope->program, &name->progress, resolve_name, request, name->name,
                request->position);
}

static void prepare_constants(const FName *last) {
    FScope *scope = last->scope;
    while (scope->prepared_constants < scope->constants.count) {
        FName *next = scope->constants.items[scope->prepared_constants];
        if (next == last || next->progress == F_UNDER_WAY)
            return;
        scope->prepared_constants++;
        f_attempt_quietly(resolve_once, &(Request){next, next->position});
    }
}

FSymbol *f_own_symbol(FScope *scope, const char *name, Position position) {
    if (scope->index != NULL)
        return f_is_same_name(scope->index->name, name) ? scope->index : NULL;
    FName *entry = f_find_name(scope, name);
    if (entry == NULL && scope->whole_uses.count == 0 && scope->file == NULL &&
        scope->unit->kind != F_MODULE_PROCEDURE)
        return NULL;
    if (entry == NULL)
        entry = f_enter_name(scope, arena_format("%s", name), position);
    if (entry->progress == F_FINISHED)
        return entry->symbol;
    if (scope->program->depth == CHAIN_LENGTH && (entry->attributes & F_PARAMETER) != 0)
        prepare_constants(entry);
    resolve_once(&(Request){entry, position});
    return entry->symbol;
}

static bool sees_host(FScope *scope, const char *name) {
    const FUnit *unit = scope->unit;
    if (scope != unit->scope || !unit->is_interface_body || (unit->attributes & F_SEPARATE) != 0)
        return true;
    const FName *entry = f_find_name(scope, name);
    return scope->imports_all || (entry != NULL && entry->is_imported);
}

FSymbol *f_host_symbol(FScope *scope, const char *name, Position position) {
    if (scope->host != NULL)
        return sees_host(scope, name) ? f_lookup(scope->host, name, position) : NULL;
    if (scope->unit->kind != F_SUBMODULE)
        return NULL;
    return f_inherited(scope->program, f_parent_module(scope->program, scope->unit), name,
                       position);
}

FSymbol *f_lookup(FScope *scope, const char *name, Position position) {
    FSymbol *symbol = f_own_symbol(scope, name, position);
    return symbol != NULL ? symbol : f_host_symbol(scope, name, position);
}
