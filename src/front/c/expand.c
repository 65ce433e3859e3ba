/* Expands macros in the directives that gcc does not know, such as set, init and shutdown. A second
 * run of the preprocessor sees only the macro definitions and those directives, as plain lines. */
#include "front/c/source.h"

#include <string.h>

static const char line_tag[] = "__gangway_directive";

/* A directive with no parentheses is either complete or a macro. */
static bool needs_expansion(const char *line) {
    static const char *const known[] = {"parallel", "kernels", "serial",    "loop",   "data",
                                        "enter",    "exit",    "host_data", "update", "wait",
                                        "atomic",   "cache",   "declare",   "routine"};
    const char *name = directive_text(line);
    if (name == NULL)
        return false;
    name += strspn(name, " \t");
    for (size_t index = 0; index < COUNT_OF(known); index++) {
        const size_t length = strlen(known[index]);
        if (strncmp(name, known[index], length) == 0 && !is_word_character(name[length]))
            return false;
    }
    long depth = 0;
    for (const char *at = name; *at != '\n' && *at != '\0'; at++)
        depth += (*at == '(') - (*at == ')');
    return depth == 0;
}

static const char *next_line(const char *line) {
    line += strcspn(line, "\n");
    return line + (*line == '\n');
}

static GString *second_input(const char *text) {
    GString *input = g_string_new("");
    for (const char *line = text; *line != '\0'; line = next_line(line)) {
        const bool defines = strncmp(line, "#define ", strlen("#define ")) == 0 ||
                             strncmp(line, "#undef ", strlen("#undef ")) == 0;
        const char *start = needs_expansion(line) ? directive_text(line) : line;
        if (start != line)
            g_string_append(input, line_tag);
        if (start != line || defines)
            g_string_append_len(input, start, next_line(line) - start);
    }
    return input;
}

static char *preprocess(const GString *input, const CFrontOptions *options) {
    const char *path = arena_format("%s/directives.c", options->scratch_directory);
    const char *arguments[] = {
        options->compiler.items[0],          "-E", "-P", "-w", "-undef", "-nostdinc", "-x",
        options->is_cplusplus ? "c++" : "c", path, NULL};
    g_autoptr(GError) error = NULL;
    g_autofree char *messages = NULL;
    char *output = NULL;
    int status = 0;
    if (g_file_set_contents_full(path, input->str, (gssize)input->len, G_FILE_SET_CONTENTS_NONE,
                                 0600, &error) &&
        g_spawn_sync(NULL, (char **)arguments, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &output,
                     &messages, &status, &error) &&
        g_spawn_check_wait_status(status, &error))
        return output;
    report_error(NO_POSITION, "cannot expand the macros in directives: %s\n%s", error->message,
                 messages != NULL ? messages : "");
    g_free(output);
    return NULL;
}

const char *expand_directives(const char *text, size_t *length, const CFrontOptions *options) {
    const char *line = text;
    while (*line != '\0' && !needs_expansion(line))
        line = next_line(line);
    if (*line == '\0')
        return text;
    g_autoptr(GString) input = second_input(text);
    g_autofree char *output = preprocess(input, options);
    g_autoptr(GString) result = g_string_new_len(text, line - text);
    for (const char *expanded = output; *line != '\0'; line = next_line(line)) {
        if (expanded != NULL && needs_expansion(line) &&
            (expanded = strstr(expanded, line_tag)) != NULL) {
            expanded += strlen(line_tag);
            g_string_append_printf(result, "#pragma acc%.*s\n", (int)strcspn(expanded, "\n"),
                                   expanded);
        } else {
            g_string_append_len(result, line, next_line(line) - line);
        }
    }
    *length = result->len;
    return arena_string(result->str, result->len);
}
