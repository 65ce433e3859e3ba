/* Generic names, which add up from every interface, module and host that gives one. */
#include "front/fortran/names/modules.h"

typedef struct {
    FGeneric *generic;
    Position position;
} Request;

FGeneric *f_new_generic(FScope *scope, const char *name, Position position) {
    FGeneric *generic = NEW(FGeneric);
    generic->symbol = *f_new_symbol(scope, name, position);
    generic->symbol.kind = F_GENERIC_NAME;
    return generic;
}

bool f_can_merge(const FSymbol *symbol) {
    return symbol->kind == F_GENERIC_NAME || symbol->kind == F_TYPE_NAME;
}

FSymbol *f_merged(FScope *scope, const char *name, FSymbol *first, FSymbol *second) {
    if (first == NULL || second == NULL)
        return first != NULL ? first : second;
    if (first == second || !f_can_merge(first) || !f_can_merge(second) ||
        (first->kind == F_TYPE_NAME && second->kind == F_TYPE_NAME))
        return first;
    FGeneric *generic = f_new_generic(scope, name, first->position);
    generic->symbol.name = first->name;
    generic->symbol.module = first->module;
    generic->symbol.derived = first->derived != NULL ? first->derived : second->derived;
    LIST_APPEND(&generic->parts, first);
    LIST_APPEND(&generic->parts, second);
    return &generic->symbol;
}

static void add_named(FSymbolList *specifics, FScope *scope, const FStatement *statement) {
    f_require_readable(statement);
    if (statement->kind != F_PROCEDURE && statement->kind != F_GENERIC)
        return;
    FOR_EACH (entity, statement->declaration->entities)
        LIST_APPEND(specifics, f_specific(scope, entity->name, entity->position));
}

static FSymbolList all_specifics(const FGeneric *generic, Position position) {
    FScope *scope = generic->symbol.scope;
    FSymbolList specifics = {0};
    FOR_EACH (statement, generic->statements) {
        add_named(&specifics, scope, *statement);
        FOR_EACH (inner, (*statement)->body)
            add_named(&specifics, scope, *inner);
        FOR_EACH (unit, (*statement)->units)
            LIST_APPEND(&specifics, f_specific(scope, (*unit)->name, (*unit)->position));
    }
    FOR_EACH (number, generic->numbers)
        LIST_APPEND(&specifics, f_numbered_symbol(generic->file, *number, position));
    FOR_EACH (part, generic->parts) {
        const FSymbolList more = f_complete_symbol(*part, position)->specifics;
        FOR_EACH (specific, more)
            LIST_APPEND(&specifics, *specific);
    }
    return specifics;
}

static void complete(void *context) {
    const Request *request = context;
    const FSymbolList specifics = all_specifics(request->generic, request->position);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH (specific, specifics)
        if ((*specific)->kind == F_ROUTINE && g_hash_table_add(seen, *specific))
            LIST_APPEND(&request->generic->symbol.specifics, *specific);
}

FSymbol *f_complete_symbol(FSymbol *symbol, Position position) {
    if (symbol->kind != F_GENERIC_NAME)
        return symbol;
    FGeneric *generic = (FGeneric *)symbol;
    FProgram *program =
        generic->file != NULL ? f_file_program(generic->file) : symbol->scope->program;
    f_work_once(program, &generic->progress, complete, &(Request){generic, position}, symbol->name,
                position);
    return symbol;
}
