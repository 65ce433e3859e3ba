/* Implicit typing (Fortran 2018, 8.7), and the variables that no statement declares. */
#include "front/fortran/names/scope.h"

/* A declaration that could not be read may be the one that gives the name its type. */
static void require_readable_declarations(FScope *scope, const char *name) {
    for (; scope != NULL; scope = scope->host) {
        f_index_names(scope);
        FOR_EACH (statement, scope->unreadable) {
            const StringList words = f_words((*statement)->text);
            FOR_EACH (word, words)
                if (f_is_same_name(*word, name) ||
                    ((*statement)->text->is_fixed_form && g_str_has_suffix(*word, name)))
                    f_require_readable(*statement);
        }
    }
}

bool f_find_implicit_type(FScope *scope, const char *name, Position position, FType *type) {
    const uint32_t letter = g_ascii_islower(name[0]) ? 1U << (name[0] - 'a') : 0;
    for (FScope *level = scope; level != NULL; level = level->host) {
        f_index_names(level);
        FOR_EACH (statement, level->implicit_rules) {
            f_require_readable(*statement);
            if ((*statement)->declaration->rules.count == 0)
                return false;
            FOR_EACH (rule, (*statement)->declaration->rules) {
                if (rule->letters & letter) {
                    *type = f_resolve_type(level, rule->type, position);
                    return true;
                }
            }
        }
        if (level == level->unit->scope && level->unit->is_interface_body)
            break;
    }
    const FOptions *options = f_scope_options(scope);
    *type = f_default_type(options, name[0] >= 'i' && name[0] <= 'n' ? F_INTEGER : F_REAL);
    return !options->implicit_none;
}

FType f_implicit_type(FScope *scope, const char *name, Position position) {
    FType type = {0};
    require_readable_declarations(scope, name);
    if (!f_find_implicit_type(scope, name, position, &type))
        f_refuse(position, "'%s' is not declared", name);
    return type;
}

static bool note_name(const FSyntax *syntax, void *context) {
    FScope *scope = context;
    if (syntax->form == F_SYNTAX_NAME || syntax->form == F_SYNTAX_IMPLIED_DO)
        f_table_set(&scope->mentions, syntax->text, scope);
    return true;
}

/* Statements that are left to gfortran, such as read, have only their text. */
static bool note_statement(FStatement *statement, void *context) {
    FScope *scope = context;
    const FSyntaxList expressions = f_expressions(statement);
    FOR_EACH (expression, expressions)
        f_visit_syntax(*expression, note_name, scope);
    if (statement->kind == F_OTHER && statement->text != NULL) {
        const StringList words = f_words(statement->text);
        FOR_EACH (word, words)
            f_table_set(&scope->mentions, *word, scope);
    }
    return true;
}

static bool has_variable(FScope *scope, const char *name, Position position) {
    FType type = {0};
    if (!f_find_implicit_type(scope, name, position, &type))
        return false;
    if (!scope->has_read_mentions)
        f_visit_statements(scope->unit->statements, note_statement, scope);
    scope->has_read_mentions = true;
    return f_table_find(scope->mentions, name) != NULL;
}

FSymbol *f_variable(FScope *scope, const char *name, Position position) {
    FSymbol *symbol = f_lookup(scope, name, position);
    if (symbol != NULL)
        return symbol;
    require_readable_declarations(scope, name);
    FScope *home = scope->unit->scope;
    for (FScope *level = home; level->host != NULL && !level->unit->is_interface_body;) {
        level = level->host;
        if (has_variable(level, name, position))
            home = level;
    }
    symbol = f_new_symbol(home, arena_format("%s", name), position);
    symbol->type = f_implicit_type(home, name, position);
    symbol->is_implicit = true;
    if (home->saves_all)
        symbol->attributes = F_SAVE;
    if (symbol->module != NULL)
        symbol->linker_name = f_module_linker_name(symbol->module, name);
    FName *entry = f_enter_name(home, symbol->name, position);
    entry->symbol = symbol;
    entry->progress = F_FINISHED;
    return symbol;
}
