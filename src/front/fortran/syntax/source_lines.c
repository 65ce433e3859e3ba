/* Splits a file into lines, obeys the preprocessor's line markers, and expands include lines. */
#include "front/fortran/syntax/assembly.h"

#include <string.h>

typedef struct Inclusion {
    const char *path;
    const struct Inclusion *outer; /* null for the file that is compiled */
} Inclusion;

static void load(FSource *source, const Inclusion *file, const char *text);

/* gfortran drops zero bytes and these marks, and so reads UTF-16 as long as it spells ASCII. */
static void skip_byte_order_mark(FLine *line) {
    static const char *const marks[] = {"\xEF\xBB\xBF", "\xFF\xFE", "\xFE\xFF"};
    for (size_t index = 0; index < COUNT_OF(marks); index++) {
        if (f_line_has(line, 0, marks[index])) {
            line->text += strlen(marks[index]);
            line->length -= (uint32_t)strlen(marks[index]);
        }
    }
}

static const char *without_zeros(const char *bytes, size_t length) {
    char *text = arena_allocate(length + 1);
    for (size_t index = 0, kept = 0; index < length; index++)
        if (bytes[index] != '\0')
            text[kept++] = bytes[index];
    return text;
}

/* marker: "#" number [ string ] { flag }. It describes the line after it. */
static bool obey_marker(const FLine *line, FLine *next) {
    if (!f_line_has(line, 0, "#"))
        return false;
    uint32_t column = f_skip_line_blanks(line, 1);
    if (column == line->length || !g_ascii_isdigit(line->text[column]))
        return false;
    char *rest = NULL;
    const char *copy = arena_string(line->text + column, line->length - column);
    next->number = (uint32_t)g_ascii_strtoull(copy, &rest, 10);
    char *opening = strchr(rest, '"');
    char *closing = strrchr(rest, '"');
    if (opening != closing) {
        char *kept = opening + 1;
        for (const char *letter = kept; letter < closing; letter++) {
            letter += *letter == '\\';
            *kept++ = *letter;
        }
        *kept = '\0';
        next->file = opening + 1;
    }
    return true;
}

/* The column after the word `include` at the start of the line, or 0. */
static uint32_t after_include(const FLine *line, const FOptions *options) {
    uint32_t column = f_skip_line_blanks(line, 0);
    const bool is_conditional =
        f_line_has(line, column, "!$ ") || f_line_has(line, column, "!$\t") ||
        (options->is_fixed_form && (f_line_has(line, 0, "c$ ") || f_line_has(line, 0, "*$ ")));
    if (is_conditional && options->has_openmp)
        column = f_skip_line_blanks(line, column + 2);
    for (const char *letter = "include"; *letter != '\0'; letter++) {
        if (column == line->length || g_ascii_tolower(line->text[column]) != *letter)
            return 0;
        column = options->is_fixed_form ? f_skip_line_blanks(line, column + 1) : column + 1;
    }
    return f_skip_line_blanks(line, column);
}

/* include line: "include" string [ comment ] */
static const char *included_name(FLine line, const FOptions *options) {
    if (options->is_fixed_form)
        line.length = MIN(line.length, f_fixed_limit(&line, options));
    const uint32_t opening = after_include(&line, options);
    if (opening == 0 || !(f_line_has(&line, opening, "'") || f_line_has(&line, opening, "\"")))
        return NULL;
    const char *name = line.text + opening + 1;
    const char *closing = memchr(name, line.text[opening], line.length - opening - 1);
    if (closing == NULL)
        return NULL;
    const uint32_t rest = f_skip_line_blanks(&line, (uint32_t)(closing - line.text) + 1);
    return rest == line.length || line.text[rest] == '!'
               ? arena_string(name, (size_t)(closing - name))
               : NULL;
}

static const char *path_in(const char *directory, const char *name) {
    if (g_path_is_absolute(name) || strcmp(directory, ".") == 0)
        return name;
    return arena_format("%s%s%s", directory, g_str_has_suffix(directory, "/") ? "" : "/", name);
}

/* gfortran looks beside the file that it compiles, also for a nested include line. */
static const char *find_included(const FSource *source, const Inclusion *file, const char *name) {
    while (file->outer != NULL)
        file = file->outer;
    char *home = g_path_get_dirname(file->path);
    const char *path = path_in(home, name);
    g_free(home);
    FOR_EACH (directory, source->options->include_directories)
        if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
            path = path_in(*directory, name);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) ? path : NULL;
}

static bool is_being_read(const Inclusion *file, const char *path) {
    for (; file != NULL; file = file->outer)
        if (strcmp(file->path, path) == 0)
            return true;
    return false;
}

/* An include line that cannot be expanded stays, for gfortran to report. */
static bool expand_include(FSource *source, const Inclusion *file, const FLine *line) {
    const char *name = included_name(*line, source->options);
    if (name == NULL)
        return false;
    const char *path = find_included(source, file, name);
    char *contents = NULL;
    size_t length = 0;
    if (path == NULL || is_being_read(file, path) ||
        !g_file_get_contents(path, &contents, &length, NULL)) {
        source->is_incomplete = true;
        return false;
    }
    const char *text = without_zeros(contents, length);
    g_free(contents);
    load(source, &(Inclusion){path, file}, text);
    return true;
}

/* NVIDIA's sentinel for a line that is code only under OpenACC. In fixed form it fills the label's
 * columns. */
static void uncover_conditional(FSource *source, FLine *line) {
    const bool is_fixed = source->options->is_fixed_form;
    const uint32_t column = is_fixed ? 0 : f_skip_line_blanks(line, 0);
    const uint32_t end = column + F_SENTINEL_LENGTH;
    const bool has_sentinel =
        f_line_has(line, column, "!@acc") ||
        (is_fixed && (f_line_has(line, 0, "c@acc") || f_line_has(line, 0, "*@acc")));
    if (!has_sentinel || source->options->ignores_acc ||
        !(is_fixed || end == line->length || f_is_blank(line->text[end]) || line->text[end] == '&'))
        return;
    char *text = arena_string(line->text, line->length);
    memset(text + column, ' ', F_SENTINEL_LENGTH);
    line->text = text;
    source->has_conditional_lines = true;
}

static void load(FSource *source, const Inclusion *file, const char *text) {
    const char *end = text + strlen(text);
    FLine next = {.file = file->path, .number = 1};
    while (text < end) {
        const char *newline = memchr(text, '\n', (size_t)(end - text));
        FLine line = {next.file, next.number++, text,
                      (uint32_t)((newline == NULL ? end : newline) - text)};
        text = newline == NULL ? end : newline + 1;
        skip_byte_order_mark(&line);
        while (line.length > 0 && line.text[line.length - 1] == '\r')
            line.length--;
        uncover_conditional(source, &line);
        if (!obey_marker(&line, &next) && !expand_include(source, file, &line))
            LIST_APPEND(&source->lines, line);
    }
}

void f_load_lines(FSource *source, const char *path, const char *text, size_t length) {
    load(source, &(Inclusion){path, NULL}, without_zeros(text, length));
}
