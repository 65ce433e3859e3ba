/* Parses a module's supplement back into a unit, with a scope like that of any module's source. */
#include "front/fortran/names/module_file.h"
#include "front/fortran/names/supplement.h"

typedef struct {
    const FModuleFile *file;
    Position position;
    char *rest; /* of the line */
    const char *user_file;
    FOptions *options;
    FSource *source;
    GHashTable *bodies;
    StringList intrinsics;
} Reader;

static _Noreturn void refuse_damage(const Reader *reader) {
    f_refuse(reader->position, "the module file '%s' is damaged; compile its source again",
             reader->file->path);
}

static uint32_t take_number(Reader *reader) {
    const char *field = strsep(&reader->rest, " ");
    guint64 number = 0;
    if (field == NULL || !g_ascii_string_to_unsigned(field, 10, 0, UINT32_MAX, &number, NULL))
        refuse_damage(reader);
    return (uint32_t)number;
}

static const char *take_last_field(const Reader *reader) {
    if (reader->rest == NULL)
        refuse_damage(reader);
    g_autofree char *field = g_strcompress(reader->rest);
    return arena_format("%s", field);
}

static void read_options(Reader *reader) {
    FOptions *options = reader->options;
    uint8_t *const kinds[] = {&options->integer_kind,   &options->real_kind,
                              &options->double_kind,    &options->kind_for_real4,
                              &options->kind_for_real8, &options->kind_for_integer4};
    for (size_t index = 0; index < COUNT_OF(kinds); index++) {
        const uint32_t kind = take_number(reader);
        const bool is_whole = index == 0 || index + 1 == COUNT_OF(kinds);
        if (!f_is_kind(is_whole ? F_INTEGER : F_REAL, kind) && (kind != 0 || index < 3))
            refuse_damage(reader);
        *kinds[index] = (uint8_t)kind;
    }
    options->implicit_none = take_number(reader) != 0;
    options->external_suffix = take_last_field(reader);
}

static void read_statement(Reader *reader) {
    FText *text = NEW(FText);
    const uint32_t flags = take_number(reader);
    text->is_directive = (flags & F_FLAG_DIRECTIVE) != 0;
    text->is_fixed_form = (flags & F_FLAG_FIXED_FORM) != 0;
    text->has_escapes = (flags & F_FLAG_ESCAPES) != 0;
    text->label = take_number(reader);
    for (uint32_t count = take_number(reader); count > 0; count--) {
        FStretch stretch = {.offset = take_number(reader), .position.file = reader->user_file};
        stretch.position.line = take_number(reader);
        stretch.position.column = take_number(reader);
        LIST_APPEND(&text->stretches, stretch);
    }
    if (text->stretches.count == 0)
        refuse_damage(reader);
    text->text = take_last_field(reader);
    text->first_line = text->last_line = (uint32_t)reader->source->statements.count;
    reader->source->has_directives |= text->is_directive;
    LIST_APPEND(&reader->source->statements, text);
}

static void read_record(Reader *reader, char *line) {
    reader->rest = line;
    const char *word = strsep(&reader->rest, " ");
    if (f_is_same_name(word, "statement"))
        read_statement(reader);
    else if (f_is_same_name(word, "file"))
        reader->user_file = take_last_field(reader);
    else if (f_is_same_name(word, "options"))
        read_options(reader);
    else if (f_is_same_name(word, "body"))
        f_table_set(&reader->bodies, take_last_field(reader), reader);
    else if (f_is_same_name(word, "intrinsic"))
        LIST_APPEND(&reader->intrinsics, take_last_field(reader));
    else
        refuse_damage(reader);
}

static void read_heading(Reader *reader, char *line) {
    if (!g_str_has_prefix(line, F_SUPPLEMENT_HEADING))
        refuse_damage(reader);
    reader->rest = line + strlen(F_SUPPLEMENT_HEADING);
    const uint32_t version = take_number(reader);
    if (version > F_SUPPLEMENT_VERSION)
        f_refuse(reader->position,
                 "the module file '%s' is from a newer Gangway: its format is %u, and this one "
                 "reads up to %d; compile its source again",
                 reader->file->path, version, F_SUPPLEMENT_VERSION);
}

void f_read_supplement(FProgram *program, FModule *module, Position position) {
    if (module->file->supplement == NULL)
        return;
    Reader reader = {module->file, position, .options = NEW(FOptions), .source = NEW(FSource)};
    *reader.options = *program->options;
    reader.options->strict = false;
    reader.source->options = reader.options;
    char *text = arena_format("%s", module->file->supplement);
    read_heading(&reader, strsep(&text, "\n"));
    while (text != NULL && text[0] != '\0')
        read_record(&reader, strsep(&text, "\n"));
    const FUnitList units = f_parse_source(reader.source);
    if (units.count != 1 || units.items[0]->kind != F_MODULE)
        refuse_damage(&reader);
    module->supplement = f_unit_scope(program, units.items[0]);
    module->supplement->file = module->file;
    FOR_EACH (procedure, units.items[0]->procedures)
        if (f_table_find(reader.bodies, (*procedure)->name) != NULL)
            f_table_set(&module->bodies, (*procedure)->name, *procedure);
    FOR_EACH (name, reader.intrinsics)
        f_enter_name(module->supplement, *name, position)->progress = F_FINISHED;
}
