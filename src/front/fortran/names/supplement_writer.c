/* Chooses what a module's supplement holds, and writes it. The choice goes by the words of the
 * source, so it resolves nothing and may carry a procedure too many. */
#include "front/fortran/names/scope.h"
#include "front/fortran/names/supplement.h"

typedef struct {
    FScope *scope;
    GHashTable *leads;      /* StringList: from a generic name or a binding to what it may call */
    GHashTable *procedures; /* FUnit */
    GHashTable *seen;       /* words */
    StringList words;       /* the same, in order */
    StringList operators;
    GString *text;
    const char *file;
} Writer;

static size_t number_of(FProgram *program, const FSource *source, const FText *text) {
    if (program->statement_numbers == NULL) {
        program->statement_numbers = g_hash_table_new(NULL, NULL);
        for (size_t index = 0; index < source->statements.count; index++)
            g_hash_table_insert(program->statement_numbers, source->statements.items[index],
                                GSIZE_TO_POINTER(index));
    }
    return GPOINTER_TO_SIZE(g_hash_table_lookup(program->statement_numbers, text));
}

typedef LIST(FText *) TextList;

/* From the unit's heading to just before `stop`. */
static TextList texts_until(const Writer *writer, const FUnit *unit, const FText *stop) {
    const size_t first = number_of(writer->scope->program, unit->source, unit->header);
    const size_t after = number_of(writer->scope->program, unit->source, stop);
    return (TextList){unit->source->statements.items + first, MAX(after, first) - first, 0};
}

/* ---- The choice ---- */

static void add_lead(Writer *writer, const char *from, const char *to) {
    StringList *targets = f_table_find(writer->leads, from);
    if (targets == NULL) {
        targets = NEW(StringList);
        f_table_set(&writer->leads, from, targets);
        if (strchr(from, '(') != NULL)
            LIST_APPEND(&writer->operators, from);
    }
    LIST_APPEND(targets, to);
}

static bool find_leads(FStatement *statement, void *context) {
    const FDeclaration *declaration = statement->declaration;
    if (statement->kind != F_PROCEDURE && statement->kind != F_GENERIC)
        return true;
    const FStatement *owner = statement->owner;
    const char *generic = statement->kind == F_GENERIC                  ? declaration->name
                          : owner != NULL && owner->kind == F_INTERFACE ? owner->name
                                                                        : NULL;
    FOR_EACH (entity, declaration->entities) {
        if (generic != NULL)
            add_lead(context, generic, entity->name);
        else if (entity->other_name != NULL)
            add_lead(context, entity->name, entity->other_name);
    }
    return false;
}

static void add_word(Writer *writer, const char *word) {
    if (f_table_find(writer->seen, word) != NULL)
        return;
    f_table_set(&writer->seen, word, word);
    LIST_APPEND(&writer->words, word);
}

/* In fixed form, the name of a subroutine runs together with `call`. */
static void add_words(Writer *writer, TextList texts) {
    FOR_EACH (text, texts) {
        const StringList words = f_words(*text);
        FOR_EACH (word, words) {
            add_word(writer, *word);
            if ((*text)->is_fixed_form && g_str_has_prefix(*word, "call"))
                add_word(writer, *word + strlen("call"));
        }
    }
}

static void choose_bodies(Writer *writer) {
    FScope *scope = writer->scope;
    f_visit_statements(scope->unit->statements, find_leads, writer);
    FOR_EACH (each, scope->unit->procedures) {
        FUnit *unit = *each;
        if (unit->end == NULL)
            continue;
        f_table_set(&writer->procedures, unit->name, unit);
        if ((unit->attributes & (F_PURE | F_ELEMENTAL)) != 0 ||
            f_has_routine_directive(scope, unit))
            add_word(writer, unit->name);
    }
    if (writer->words.count > 0) {
        FOR_EACH (name, writer->operators)
            add_word(writer, *name);
    }
    for (size_t index = 0; index < writer->words.count; index++) {
        const FUnit *unit = f_table_find(writer->procedures, writer->words.items[index]);
        const StringList *targets = f_table_find(writer->leads, writer->words.items[index]);
        if (unit != NULL)
            add_words(writer, texts_until(writer, unit, unit->end));
        for (size_t place = 0; targets != NULL && place < targets->count; place++)
            add_word(writer, targets->items[place]);
    }
}

/* ---- The text ---- */

static void write_last_field(Writer *writer, const char *field) {
    g_autofree char *escaped = g_strescape(field, "\"");
    g_string_append_printf(writer->text, " %s\n", escaped);
}

static void write_statement(Writer *writer, const FText *text) {
    const char *file = f_text_position(text, 0).file;
    if (!f_is_same_name(file, writer->file)) {
        g_string_append(writer->text, "file");
        write_last_field(writer, file);
        writer->file = file;
    }
    g_string_append_printf(writer->text, "statement %d %u %zu",
                           (text->is_directive ? F_FLAG_DIRECTIVE : 0) |
                               (text->is_fixed_form ? F_FLAG_FIXED_FORM : 0) |
                               (text->has_escapes ? F_FLAG_ESCAPES : 0),
                           text->label, text->stretches.count);
    FOR_EACH (stretch, text->stretches)
        g_string_append_printf(writer->text, " %u %u %u", stretch->offset, stretch->position.line,
                               stretch->position.column);
    write_last_field(writer, text->text);
}

static void write_until(Writer *writer, const FUnit *unit, const FText *stop) {
    const TextList texts = texts_until(writer, unit, stop);
    FOR_EACH (text, texts)
        write_statement(writer, *text);
}

static const FText *end_of_specification(const FUnit *unit) {
    FOR_EACH (statement, unit->statements)
        if (((*statement)->kind == F_DIRECTIVE || f_is_executable(*statement)) &&
            (*statement)->text != NULL && unit->kind != F_MODULE &&
            ((*statement)->kind != F_DIRECTIVE ||
             (*statement)->directive->kind != DIRECTIVE_DECLARE))
            return (*statement)->text;
    return unit->contains != NULL ? unit->contains : unit->end;
}

static void write_procedure(Writer *writer, const FUnit *unit) {
    const bool is_whole = f_table_find(writer->seen, unit->name) != NULL;
    if (unit->end == NULL || (!is_whole && f_is_public(writer->scope, unit->name)))
        return;
    if (is_whole)
        g_string_append_printf(writer->text, "body %s\n", unit->name);
    write_until(writer, unit, is_whole ? unit->end : end_of_specification(unit));
    write_statement(writer, unit->end);
}

typedef struct {
    Writer *writer;
    const char *name;
} Question;

static void write_if_unhidden(void *context) {
    const Question *question = context;
    if (f_lookup(question->writer->scope, question->name, NO_POSITION) == NULL)
        g_string_append_printf(question->writer->text, "intrinsic %s\n", question->name);
}

static void write_module(Writer *writer) {
    const FUnit *module = writer->scope->unit;
    const FOptions *options = f_scope_options(writer->scope);
    g_string_append_printf(writer->text, F_SUPPLEMENT_HEADING "%d\noptions %d %d %d %d %d %d %d",
                           F_SUPPLEMENT_VERSION, options->integer_kind, options->real_kind,
                           options->double_kind, options->kind_for_real4, options->kind_for_real8,
                           options->kind_for_integer4, options->implicit_none);
    write_last_field(writer, options->external_suffix);
    write_until(writer, module, end_of_specification(module));
    if (module->contains != NULL)
        write_statement(writer, module->contains);
    FOR_EACH (procedure, module->procedures)
        write_procedure(writer, *procedure);
    write_statement(writer, module->end);
    if (writer->scope->whole_uses.count == 0)
        return;
    add_words(writer, texts_until(writer, module, end_of_specification(module)));
    FOR_EACH (word, writer->words)
        if (f_find_intrinsic(*word) != NULL)
            f_attempt_quietly(write_if_unhidden, &(Question){writer, *word});
}

static bool has_specification_directives(const FUnit *module) {
    FOR_EACH (statement, module->statements)
        FOR_EACH (body, (*statement)->units)
            if ((*body)->has_directives)
                return true;
    return module->has_directives;
}

const char *f_supplement(FProgram *program, FUnit *module) {
    if (module->end == NULL)
        return NULL;
    Writer writer = {.scope = f_unit_scope(program, module)};
    f_index_names(writer.scope);
    choose_bodies(&writer);
    if (writer.words.count == 0 && !has_specification_directives(module))
        return NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    writer.text = text;
    write_module(&writer);
    return arena_string(text->str, text->len);
}
