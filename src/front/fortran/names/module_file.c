/* Opens a module file and indexes it. The descriptions of its symbols, which are nearly all of it,
 * are only skipped here. */
#define ZLIB_CONST
#include "front/fortran/names/module_file.h"

#include <zlib.h>

enum { OLDEST_VERSION = 15, NEWEST_VERSION = 16 };
enum { GZIP_WINDOW_BITS = MAX_WBITS + 16, CHUNK = 1 << 16, UNPACKED_LIMIT = 1 << 30 };
enum { DEFINED_OPERATOR = 25 }; /* has a number, but no place in the file's first list */

static const char heading[] = "GFORTRAN module version '";

const char *f_operator_name(int64_t number) {
    static const char *const spellings[] = {
        "+",  "-", "+",  "-", "*",  "/",  "**", "//", ".and.", ".or.", ".eqv.", ".neqv.", "==",
        "/=", ">", ">=", "<", "<=", "==", "/=", ">",  ">=",    "<",    "<=",    ".not.",
    };
    if (number >= 0 && number < (int64_t)COUNT_OF(spellings))
        return arena_format("operator(%s)", spellings[number]);
    return number == DEFINED_OPERATOR + 1 ? "assignment(=)" : NULL;
}

/* The next gzip member as a string, or null if it is not a whole one. */
static const char *unpack_member(z_stream *stream) {
    GString *text = g_string_new(NULL);
    int status = inflateReset(stream);
    while (status == Z_OK && text->len < UNPACKED_LIMIT) {
        g_string_set_size(text, stream->total_out + CHUNK);
        stream->next_out = (Bytef *)text->str + stream->total_out;
        stream->avail_out = CHUNK;
        status = inflate(stream, Z_NO_FLUSH);
    }
    g_string_truncate(text, stream->total_out);
    return g_string_free(text, status != Z_STREAM_END);
}

static const char *unpack(FModuleFile *file, const char *bytes, size_t size) {
    z_stream stream = {.next_in = (const Bytef *)bytes, .avail_in = (uInt)size};
    if (inflateInit2(&stream, GZIP_WINDOW_BITS) != Z_OK)
        internal_error(NO_POSITION, "zlib could not start");
    const char *text = unpack_member(&stream);
    if (text != NULL && stream.avail_in > 0) {
        file->supplement = unpack_member(&stream);
        text = file->supplement == NULL ? NULL : text;
    }
    inflateEnd(&stream);
    return text;
}

static void add_generic(FModuleFile *file, const char *name, const char *module, const FNode *list,
                        size_t first) {
    if (name == NULL || list->items.count <= first)
        return;
    FFileGeneric *generic = f_table_find(file->generics, name);
    if (generic == NULL) {
        generic = NEW(FFileGeneric);
        generic->module = module;
        f_table_set(&file->generics, name, generic);
    }
    for (size_t index = first; index < list->items.count; index++)
        LIST_APPEND(&generic->numbers, f_number_at(list, index));
}

static void index_generics(FModuleFile *file, FNodeReader *reader) {
    const FNode built_in = f_read_node(reader);
    for (size_t index = 0; index < built_in.items.count; index++)
        add_generic(file, f_operator_name((int64_t)index + (index >= DEFINED_OPERATOR)), file->name,
                    f_node_at(&built_in, index), 0);
    const FNode defined = f_read_node(reader);
    FOR_EACH (item, defined.items)
        add_generic(file, arena_format("operator(.%s.)", f_text_at(item, 0)), file->name, item, 2);
    const FNode named = f_read_node(reader);
    FOR_EACH (item, named.items)
        add_generic(file, f_text_at(item, 0), f_text_at(item, 1), item, 2);
}

static void *number_key(const char *digits) {
    return GSIZE_TO_POINTER(g_ascii_strtoull(digits, NULL, 10));
}

/* symbol: number name module label namespace "(" description ")" */
static void index_symbols(FModuleFile *file, FNodeReader *reader) {
    reader->is_damaged |= !f_accept_mark(reader, '(');
    while (f_list_goes_on(reader)) {
        FFileEntry *entry = NEW(FFileEntry);
        g_hash_table_insert(file->entries, number_key(f_read_node(reader).text), entry);
        entry->name = f_read_node(reader).text;
        entry->module = f_read_node(reader).text;
        entry->label = f_read_node(reader).text;
        f_read_node(reader);
        entry->description = reader->next;
        f_skip_list(reader);
        if (f_is_same_name(entry->module, file->name) && !f_table_find(file->own, entry->name))
            f_table_set(&file->own, entry->name, entry);
    }
}

/* name: string ambiguity number */
static void index_visible_names(FModuleFile *file, FNodeReader *reader) {
    reader->is_damaged |= !f_accept_mark(reader, '(');
    while (f_list_goes_on(reader)) {
        const char *name = f_read_node(reader).text;
        f_read_node(reader);
        FFileEntry *entry =
            g_hash_table_lookup(file->entries, number_key(f_read_node(reader).text));
        f_table_set(&file->visible, name, entry);
        if (entry != NULL && !f_is_same_name(name, entry->name))
            LIST_APPEND(&file->renames, name);
    }
}

/* Returns the problem, or null. */
static const char *index_file(FModuleFile *file, const char *text) {
    if (text == NULL || !g_str_has_prefix(text, heading))
        return arena_format("'%s' is damaged, or is not a module file of gfortran", file->path);
    const int64_t version = g_ascii_strtoll(text + strlen(heading), NULL, 10);
    if (version < OLDEST_VERSION || version > NEWEST_VERSION)
        return arena_format("the module file '%s' has gfortran's format version %d, and only "
                            "versions %d and %d are supported",
                            file->path, (int)version, OLDEST_VERSION, NEWEST_VERSION);
    FNodeReader reader = {.next = strchrnul(text, '\n')};
    index_generics(file, &reader);
    file->commons = f_read_node(&reader);
    file->equivalences = f_read_node(&reader);
    f_skip_list(&reader);
    index_symbols(file, &reader);
    index_visible_names(file, &reader);
    return reader.is_damaged ? arena_format("the module file '%s' is damaged", file->path) : NULL;
}

void f_open_module_file(FProgram *program, FModule *module, const char *path) {
    g_autofree char *bytes = NULL;
    g_autoptr(GError) error = NULL;
    size_t size = 0;
    if (!g_file_get_contents(path, &bytes, &size, &error)) {
        module->problem = arena_format("%s", error->message);
        return;
    }
    FModuleFile *file = NEW(FModuleFile);
    file->program = program;
    file->path = path;
    file->name = module->name;
    file->entries = g_hash_table_new(NULL, NULL);
    module->problem = index_file(file, unpack(file, bytes, size));
    if (module->problem == NULL)
        module->file = file;
}

void f_refuse_damage(const FModuleFile *file, Position position) {
    f_refuse(position, "the module file '%s' is damaged", file->path);
}

FFileEntry *f_file_entry(const FModuleFile *file, int64_t number, Position position) {
    FFileEntry *entry = g_hash_table_lookup(file->entries, GSIZE_TO_POINTER((size_t)number));
    if (entry == NULL)
        f_refuse_damage(file, position);
    return entry;
}

const FNode *f_entry_node(const FModuleFile *file, FFileEntry *entry, Position position) {
    if (entry->node == NULL) {
        FNodeReader reader = {.next = entry->description};
        const FNode node = f_read_node(&reader);
        if (reader.is_damaged)
            f_refuse_damage(file, position);
        entry->node = arena_copy(&node, sizeof node);
    }
    return entry->node;
}

/* description: attributes components [ their access ] type namespace next-in-common dummies
 *              [ value ] shape result [ Cray pointer ] bindings ... */
FDescription f_describe(const FNode *node) {
    FDescription found = {.attributes = f_node_at(node, 0), .components = f_node_at(node, 1)};
    size_t next = found.components->items.count > 0 ? 3 : 2;
    found.type = f_node_at(node, next);
    found.next_in_common = f_number_at(node, next + 2);
    found.dummies = f_node_at(node, next + 3);
    next += 4;
    if (f_is_same_name(f_text_at(found.attributes, 0), "PARAMETER"))
        found.value = f_node_at(node, next++);
    found.shape = f_node_at(node, next);
    found.result = f_number_at(node, next + 1);
    found.bindings = f_node_at(node, next + 2);
    return found;
}

StringList f_file_renames(FModuleFile *file) {
    return file->renames;
}

FProgram *f_file_program(const FModuleFile *file) {
    return file->program;
}
