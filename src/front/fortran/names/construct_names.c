/* The names that a construct or statement makes for itself: associate names, indices, and the
 * dummies of statement functions (Fortran 2018, 19.4). */
#include "front/fortran/names/scope.h"

bool f_find_outer_type(FScope *outer, const char *name, Position position, FType *type) {
    const FSymbol *symbol = f_lookup(outer, name, position);
    if (symbol == NULL || (symbol->kind != F_VARIABLE && symbol->kind != F_CONSTANT))
        return f_find_implicit_type(outer, name, position, type);
    *type = symbol->type;
    return true;
}

static FType index_type(FScope *outer, const char *name, Position position) {
    FType type = {0};
    return f_find_outer_type(outer, name, position, &type) && type.category == F_INTEGER
               ? type
               : f_default_type(f_scope_options(outer), F_INTEGER);
}

FScope *f_index_scope(FScope *outer, const char *name, Position position) {
    FScope *scope = f_new_scope(outer, NULL);
    scope->index = f_new_symbol(scope, name, position);
    scope->index->type = index_type(outer, name, position);
    return scope;
}

/* What an associate name keeps of its selector's attributes (11.1.3.3). */
static FAttributes selector_attributes(const FTerm *selector) {
    FAttributes found = 0;
    const FSymbol *root = f_root_symbol(selector);
    for (const FTerm *part = selector; root != NULL && part != NULL; part = part->base)
        found |= part->component != NULL ? part->component->attributes : root->attributes;
    return (found & (F_TARGET | F_VOLATILE)) | ((found & F_POINTER) != 0 ? F_TARGET : 0);
}

static void associate(FSymbol *symbol, const FName *name) {
    FScope *outer = name->scope->host;
    const FStatement *statement = name->scope->statement;
    const FTerm *selector = f_resolve(outer, name->selector);
    if (selector->kind == F_TERM_SYMBOL && selector->symbol->shape.kind == F_ASSUMED_RANK)
        f_refuse(selector->position,
                 "'%s' is of assumed rank, which is not supported in OpenACC constructs",
                 selector->symbol->name);
    symbol->selector = selector;
    symbol->attributes = selector_attributes(selector);
    symbol->type = statement->type != NULL
                       ? f_resolve_type(outer, statement->type, statement->position)
                       : selector->type;
    if (selector->rank > 0)
        symbol->shape =
            (FShape){F_SELECTED, selector->rank, arena_allocate(selector->rank * sizeof(FBounds))};
}

void f_declare_construct_name(FName *name) {
    FScope *outer = name->scope->host;
    const FStatement *statement = name->scope->statement;
    FSymbol *symbol = f_new_symbol(name->scope, name->name, name->position);
    f_require_readable(statement);
    symbol->attributes = name->attributes;
    if (name->selector != NULL)
        associate(symbol, name);
    else if (name->is_index && statement->type != NULL)
        symbol->type = f_resolve_type(outer, statement->type, name->position);
    else if (name->is_index)
        symbol->type = index_type(outer, name->name, name->position);
    else if (!f_find_outer_type(outer, name->name, name->position, &symbol->type))
        symbol->type = f_implicit_type(outer, name->name, name->position);
    name->symbol = symbol;
}
