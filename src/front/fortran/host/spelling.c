/* Catches the names in directives that no statement has, and which implicit typing or an implicit
 * interface would otherwise let pass. */
#include "front/fortran/host/host.h"

#include <string.h>

/* Fixed form has no blanks, so a name counts even inside a word. */
static bool is_in_statements(const FSource *source, const char *name) {
    static GString *text;
    if (text == NULL) {
        text = g_string_new("");
        FOR_EACH (statement, source->statements)
            if (!(*statement)->is_directive)
                g_string_append_printf(text, "%s\n", (*statement)->text);
        g_string_ascii_down(text);
    }
    return strstr(text->str, name) != NULL;
}

void f_check_spelling(const FSite *site, const FSymbol *variable, const char *clause,
                      Position position) {
    const FUnit *unit = site->statement->unit;
    if (!variable->is_implicit || unit == NULL || is_in_statements(unit->source, variable->name))
        return;
    if (unit->kind == F_MODULE || unit->kind == F_SUBMODULE)
        f_refuse(position, "'%s' is not declared", variable->name);
    report_warning(position, "'%s' in '%s' is in no statement; is it misspelt?", variable->name,
                   clause);
}

typedef struct {
    FScope *scope;
    const Phrase *phrase;
} Naming;

static void check_routine_name(void *context) {
    const Naming *naming = context;
    const Position position = naming->phrase->position;
    g_autofree char *lower = g_ascii_strdown(naming->phrase->text, -1);
    const char *name = arena_format("%s", g_strstrip(lower));
    FSymbol *symbol = f_lookup(naming->scope, name, position);
    if (symbol == NULL) {
        if (!is_in_statements(f_scope_unit(naming->scope)->source, name))
            report_error(position, "'%s' in 'routine' is not declared, defined or called", name);
    } else if (symbol->kind == F_CONSTANT || symbol->kind == F_TYPE_NAME ||
               (symbol->kind == F_VARIABLE && symbol->shape.rank > 0 &&
                (symbol->attributes & F_RESULT) == 0)) {
        report_error(position, "'%s' in 'routine' is not a procedure", name);
    }
}

void f_check_routine_name(FScope *scope, const Directive *directive) {
    const Phrase *phrase = find_argument(find_clause(directive, CLAUSE_ROUTINE_NAME), 0);
    if (phrase != NULL)
        f_attempt(check_routine_name, &(Naming){scope, phrase});
}
