/* Joins assembly files. All but the first are gcc's plain output for generated C, or the driver's,
 * so their local names can be found line by line and given a suffix that keeps them apart. */
#include "driver/assembly.h"

#include "driver/process.h"

#include <glib.h>
#include <string.h>

#define NAME "[.A-Za-z_][.\\w]*"

static GRegex *pattern(const char *text) {
    return g_regex_new(text, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
}

static void collect_names(GHashTable *names, const char *text, const char *expression, bool adds) {
    g_autoptr(GRegex) regex = pattern(expression);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        if (adds)
            g_hash_table_add(names, g_steal_pointer(&name));
        else
            g_hash_table_remove(names, name);
    }
}

typedef struct {
    GHashTable *locals;
    size_t part;
} Renaming;

static gboolean rename_local(const GMatchInfo *match, GString *result, gpointer context) {
    const Renaming *renaming = context;
    g_autofree char *word = g_match_info_fetch(match, 0);
    g_string_append(result, word);
    if (g_hash_table_contains(renaming->locals, word))
        g_string_append_printf(result, ".part%zu", renaming->part);
    return FALSE;
}

/* A weak name that an earlier part defines keeps that definition. This part's is given the suffix,
 * and nothing refers to it. */
static char *without_repeated_definitions(const char *text, size_t part, const char *earlier) {
    g_autoptr(GHashTable) weak = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    collect_names(weak, text, "^\\s+\\.weak\\s+(" NAME ")", true);
    GString *result = g_string_new(text);
    g_autofree const char **names = (const char **)g_hash_table_get_keys_as_array(weak, NULL);
    for (const char *const *name = names; *name != NULL; name++) {
        const char *label = arena_format("\n%s:", *name);
        if (strstr(earlier, label) == NULL)
            continue;
        g_string_replace(result, label, arena_format("\n%s.part%zu:", *name, part), 0);
        g_string_replace(result, arena_format("\t.size\t%s,", *name),
                         arena_format("\t.size\t%s.part%zu,", *name, part), 0);
    }
    return g_string_free(result, FALSE);
}

static void append_renamed(GString *joined, const char *text, size_t part) {
    g_autoptr(GHashTable) locals = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    collect_names(locals, text, "^(" NAME "):", true);
    collect_names(locals, text, "^\\s+\\.(?:local|set)\\s+(" NAME ")", true);
    collect_names(locals, text, "^\\s+\\.(?:globl|global|weak)\\s+(" NAME ")", false);
    /* A line of text data, a mnemonic, a register, or a name. Only the last can be a local. */
    g_autoptr(GRegex) word =
        pattern("^\\t\\.(?:string|ascii|file|ident)\\b.*|^\\t\\S+|[%@]\\w+|" NAME);
    Renaming renaming = {locals, part};
    g_autofree char *renamed =
        g_regex_replace_eval(word, text, -1, 0, 0, rename_local, &renaming, NULL);
    g_autofree char *single = without_repeated_definitions(renamed, part, joined->str);
    g_string_append(joined, single);
}

bool join_assembly(StringList files, const char *output) {
    g_autoptr(GString) joined = g_string_new("");
    for (size_t index = 0; index < files.count; index++) {
        const char *text = read_file(files.items[index]).bytes;
        if (text == NULL)
            return false;
        if (index == 0)
            g_string_append(joined, text);
        else
            append_renamed(joined, text, index);
    }
    if (strcmp(output, "-") == 0)
        return fwrite(joined->str, 1, joined->len, stdout) == joined->len;
    return write_file(output, joined->str, joined->len);
}
