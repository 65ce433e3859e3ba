/* NVIDIA's compilers take a preprocessor directive after blanks, as C does, and gfortran does not.
 */
#include "driver/fortran_source.h"

#include "driver/fortran_options.h"

#include <glib.h>
#include <string.h>

const char *line_marker(const char *path) {
    g_autoptr(GString) name = g_string_new(path);
    g_string_replace(name, "\\", "\\\\", 0);
    g_string_replace(name, "\"", "\\\"", 0);
    return arena_format("# 1 \"%s\"\n", name->str);
}

static const char *folder_of_copy(const Compilation *compilation) {
    static const Compilation *owner;
    static const char *folder;
    if (owner != compilation)
        folder = scratch_path("source");
    owner = compilation;
    return folder;
}

const char *unindented_source(const Compilation *compilation) {
    const char *path = compilation->input->text;
    g_autofree char *text = NULL;
    gsize size = 0;
    if (compilation->saved_input != NULL || !g_file_get_contents(path, &text, &size, NULL))
        return NULL;
    /* In fixed form, any character in the sixth column continues a line. */
    const char *pattern =
        arena_format("^%s[ \\t]+(?=#[ \\t]*(if|ifn?def|elif|else|endif|define|undef|include|"
                     "error|warning|pragma)\\b)",
                     is_fixed_form(compilation) ? "(?! {5}#)" : "");
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    if (!g_regex_match_full(regex, text, (gssize)size, 0, 0, NULL, NULL))
        return NULL;
    const gint start = g_str_has_prefix(text, "\xef\xbb\xbf") ? 3 : 0;
    g_autofree char *moved = g_regex_replace_literal(regex, text + start, -1, 0, "", 0, NULL);
    const char *whole = arena_format("%s%s", line_marker(path), moved);
    const char *folder = folder_of_copy(compilation);
    g_autofree char *name = g_path_get_basename(path);
    const char *copy = arena_format("%s/%s", folder, name);
    g_mkdir_with_parents(folder, 0700);
    return write_file(copy, whole, strlen(whole)) ? copy : NULL;
}

bool restore_source_name(const Compilation *compilation) {
    const char *file = dependency_file(compilation);
    if (file == NULL || !g_file_test(file, G_FILE_TEST_IS_REGULAR))
        return true;
    g_autofree char *own = g_path_get_dirname(compilation->input->text);
    g_autoptr(GString) folder = g_string_new(own);
    g_string_replace(folder, " ", "\\ ", 0);
    g_autoptr(GString) rule = g_string_new(read_file(file).bytes);
    return g_string_replace(rule, folder_of_copy(compilation), folder->str, 0) == 0 ||
           write_file(file, rule->str, rule->len);
}

bool check_line_ends(const Compilation *compilation) {
    const char *path = compilation->input->text;
    g_autofree char *text = NULL;
    if (is_preprocessed(compilation) || !g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
        !g_file_get_contents(path, &text, NULL, NULL))
        return true;
    const char *end = text + strcspn(text, "\r\n");
    const char *next = end + strspn(end, "\r");
    if (*end != '\r' || *next == '\0' || strchr(next, '\n') != NULL)
        return true;
    report_error((Position){path, 1, 1},
                 "the lines of this file end in CR alone; save it with LF or CRLF");
    return false;
}
