/* Makes programs, scopes and symbols, and holds the small tools that all of names/ uses. */
#include "front/fortran/names/scope.h"

#include <string.h>

enum { DEPENDENCE_LIMIT = 1000 };

void *f_table_find(GHashTable *table, const char *key) {
    return table == NULL ? NULL : g_hash_table_lookup(table, key);
}

void f_table_set(GHashTable **table, const char *key, const void *value) {
    if (*table == NULL)
        *table = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_insert(*table, (void *)key, (void *)value);
}

bool f_is_same_name(const char *left, const char *right) {
    return g_strcmp0(left, right) == 0;
}

void f_work_once(FProgram *program, FProgress *progress, FAction *action, void *context,
                 const char *name, Position position) {
    if (*progress == F_FINISHED)
        return;
    if (*progress == F_UNDER_WAY)
        f_refuse(position, "the declaration of '%s' depends on itself", name);
    if (program->depth >= DEPENDENCE_LIMIT)
        f_refuse(position, "declarations depend on each other deeper than the limit of %d",
                 DEPENDENCE_LIMIT);
    *progress = F_UNDER_WAY;
    program->depth++;
    const bool has_ended = f_attempt(action, context);
    program->depth--;
    *progress = has_ended ? F_FINISHED : F_UNTOUCHED;
    if (!has_ended)
        f_abandon();
}

enum { FOLDING_ALLOWANCE = 20000 };

FProgram *f_new_program(FUnitList units, const FOptions *options) {
    FProgram *program = NEW(FProgram);
    program->units = units;
    program->options = options;
    return program;
}

void f_set_outlining(FProgram *program, bool is_on) {
    program->is_outlining = is_on;
}

bool f_spend_folding_steps(const FScope *scope, size_t steps) {
    FProgram *program = scope->program;
    if (program->is_outlining || program->folding_steps + steps > FOLDING_ALLOWANCE)
        return false;
    program->folding_steps += steps;
    return true;
}

FScope *f_unit_scope(FProgram *program, FUnit *unit) {
    if (unit->scope == NULL) {
        unit->scope = NEW(FScope);
        unit->scope->program = program;
        unit->scope->unit = unit;
        unit->scope->host = unit->host == NULL ? NULL : f_unit_scope(program, unit->host);
    }
    return unit->scope;
}

FScope *f_new_scope(FScope *outer, FStatement *statement) {
    FScope *scope = NEW(FScope);
    scope->program = outer->program;
    scope->unit = outer->unit;
    scope->statement = statement;
    scope->host = outer;
    return scope;
}

/* A statement function gets its scope when its name is looked up. */
FScope *f_scope_inside(FScope *outer, FStatement *statement) {
    const FStatementKind kind = statement->kind;
    if (statement->scope == NULL && (kind == F_BLOCK || kind == F_ASSOCIATE || kind == F_GUARD ||
                                     kind == F_FORALL || kind == F_CONCURRENT))
        statement->scope = f_new_scope(outer, statement);
    return statement->scope != NULL ? statement->scope : outer;
}

const FOptions *f_scope_options(const FScope *scope) {
    return scope->unit->source->options;
}

FUnit *f_scope_unit(const FScope *scope) {
    return scope->unit;
}

FStatement *f_scope_statement(const FScope *scope) {
    return scope->statement;
}

FScope *f_scope_host(const FScope *scope) {
    return scope->host;
}

FProgram *f_scope_program(const FScope *scope) {
    return scope->program;
}

bool f_is_module_scope(const FScope *scope) {
    return scope->host == NULL &&
           (scope->unit->kind == F_MODULE || scope->unit->kind == F_SUBMODULE);
}

const char *f_module_name(const FUnit *unit) {
    return unit->kind == F_SUBMODULE ? arena_format("%s.%s", unit->ancestor, unit->name)
                                     : unit->name;
}

void f_require_readable(const FStatement *statement) {
    if (statement->problem != NULL)
        f_refuse(statement->position, "%s", statement->problem);
}

FSymbol *f_new_symbol(FScope *scope, const char *name, Position position) {
    FSymbol *symbol = NEW(FSymbol);
    symbol->name = name;
    symbol->position = position;
    symbol->scope = scope;
    symbol->type.category = F_TYPELESS;
    if (scope != NULL && f_is_module_scope(scope))
        symbol->module = f_module_name(scope->unit);
    return symbol;
}

const char *f_entity_key(const char *module, const char *name) {
    return arena_format("%s %s", module == NULL ? "" : module, name);
}

const char *f_module_linker_name(const char *module, const char *name) {
    return arena_format("__%s_MOD_%s", module, name);
}

const char *f_external_linker_name(const FOptions *options, const char *name) {
    return arena_format("%s%s", name, options->external_suffix);
}

const char *f_bound_linker_name(FScope *scope, const FSyntax *label, const char *name) {
    if (label == NULL)
        return name;
    const FTerm *value = f_constant_value(f_resolve(scope, label));
    if (value == NULL || value->kind != F_TERM_CONSTANT || value->type.category != F_CHARACTER)
        f_refuse(label->position, "the name in 'bind' must be a character constant");
    const char *text = g_strstrip(arena_string(value->string, value->length));
    return text[0] == '\0' ? NULL : text;
}

static bool is_name_letter(char letter) {
    return g_ascii_isalnum(letter) || letter == '_' || letter == '$';
}

StringList f_words(const FText *text) {
    StringList words = {0};
    for (const char *next = text->text; *next != '\0';) {
        const char *start = next++;
        if (*start == '\'' || *start == '"') {
            next = strchrnul(next, *start);
            next += *next != '\0';
        } else if (g_ascii_isalpha(*start)) {
            while (is_name_letter(*next))
                next++;
            char *word = arena_string(start, (size_t)(next - start));
            for (char *letter = word; *letter != '\0'; letter++)
                *letter = g_ascii_tolower(*letter);
            LIST_APPEND(&words, word);
        }
    }
    return words;
}
