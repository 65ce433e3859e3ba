/* Catches the names in directives that no statement has, and which implicit typing or an implicit
 * interface would otherwise let pass. */
#include "front/fortran/host/host.h"

#include <string.h>

static gboolean is_in_word(void *word, void *unused, void *name) {
    (void)unused;
    return strstr(word, name) != NULL;
}

static GHashTable *words_of(const FSource *source) {
    GHashTable *words = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH (statement, source->statements) {
        for (const char *at = (*statement)->text; !(*statement)->is_directive && *at != '\0';) {
            const size_t length = strcspn(at, " \t()[],=+-*/:%<>.'\"");
            g_hash_table_add(words, g_ascii_strdown(at, (gssize)length));
            at += MAX(length, 1);
        }
    }
    return words;
}

/* Fixed form has no blanks, so a name counts even inside a word. Nearly every name is a whole word
 * somewhere, which spares the search. */
static bool is_in_statements(const FSource *source, const char *name) {
    static const FSource *indexed;
    static GHashTable *words;
    if (source != indexed) {
        g_clear_pointer(&words, g_hash_table_unref);
        words = words_of(indexed = source);
    }
    return g_hash_table_contains(words, name) ||
           g_hash_table_find(words, is_in_word, (void *)name) != NULL;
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
