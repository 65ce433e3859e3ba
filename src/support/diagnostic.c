/* Prints messages in gcc's form, and keeps the remarks until a file is done. */
#include "support/diagnostic.h"

#include "support/severity.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

/* A longer source line is not quoted. */
enum { LONGEST_QUOTE = 400 };

enum { MOST_MESSAGES = 200 };

typedef struct {
    const char *procedure;
    size_t procedure_order;
    uint32_t line;
    size_t order;
    const char *text;
} Remark;

static size_t errors;
static bool departures_are_errors, is_in_trial;
static const char *trial_error;
static LIST(Remark) remarks;

/* Whether this text comes for the first time since the set was last emptied. */
static bool is_new(GHashTable **seen, char *text) {
    if (*seen == NULL) {
        *seen = g_hash_table_new(g_str_hash, g_str_equal);
    }
    return g_hash_table_add(*seen, text);
}

static const char *source_line(Position position) {
    char *contents = NULL;
    if (!g_file_test(position.file, G_FILE_TEST_IS_REGULAR) ||
        !g_file_get_contents(position.file, &contents, NULL, NULL)) {
        return NULL;
    }
    const char *line = g_str_has_prefix(contents, "\xEF\xBB\xBF") ? contents + 3 : contents;
    for (uint32_t number = 1; line != NULL && number < position.line; number++) {
        line = strchr(line, '\n');
        line = line == NULL ? NULL : line + 1;
    }
    const char *copy = line == NULL ? NULL : arena_string(line, strcspn(line, "\r\n"));
    g_free(contents);
    return copy;
}

static void quote_source(Position position) {
    const char *line = source_line(position);
    if (line == NULL || strlen(line) > LONGEST_QUOTE) {
        return;
    }
    GString *margin = g_string_new(NULL);
    for (size_t index = 0; index + 1 < position.column && line[index] != '\0'; index++) {
        const bool continues_character = ((unsigned char)line[index] & 0xC0U) == 0x80U;
        if (!continues_character) {
            g_string_append_c(margin, line[index] == '\t' ? '\t' : ' ');
        }
    }
    (void)fprintf(stderr, "%5u | %s\n      | %s^\n", position.line, line, margin->str);
    g_string_free(margin, TRUE);
}

PRINTF_LIKE(3, 0)
static void report(Position position, const char *severity, const char *format, va_list arguments) {
    static GHashTable *seen;
    if (is_in_trial) {
        return;
    }
    const char *program = g_get_prgname() == NULL ? "gangway" : g_get_prgname();
    const char *place =
        position.file == NULL
            ? program
            : arena_format("%s:%u:%u", position.file, position.line, MAX(position.column, 1));
    char *message =
        arena_format("%s: %s: %s\n", place, severity, arena_format_list(format, arguments));
    if (!is_new(&seen, message)) {
        return;
    }
    if (g_hash_table_size(seen) > MOST_MESSAGES && errors > MOST_MESSAGES &&
        position.file != NULL) {
        static bool is_told;
        if (!is_told) {
            (void)fprintf(stderr, "%s: note: further errors are not shown\n", program);
        }
        is_told = true;
        return;
    }
    (void)fputs(message, stderr);
    if (position.file != NULL) {
        quote_source(position);
    }
}

PRINTF_LIKE(2, 0)
static void count_error(Position position, const char *format, va_list arguments) {
    if (!is_in_trial) {
        errors++;
        report(position, "error", format, arguments);
    } else if (trial_error == NULL) {
        trial_error =
            arena_format("%s (line %u)", arena_format_list(format, arguments), position.line);
    }
}

void report_error(Position position, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    count_error(position, format, arguments);
    va_end(arguments);
}

void report_departure(Position position, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (departures_are_errors) {
        count_error(position, format, arguments);
    } else {
        report(position, "warning", format, arguments);
    }
    va_end(arguments);
}

void refuse_departures(void) {
    departures_are_errors = true;
}

void begin_trial(void) {
    is_in_trial = true;
    trial_error = NULL;
}

const char *end_trial(void) {
    is_in_trial = false;
    return trial_error;
}

void report_warning(Position position, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(position, "warning", format, arguments);
    va_end(arguments);
}

void report_note(Position position, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(position, "note", format, arguments);
    va_end(arguments);
}

size_t error_count(void) {
    return errors;
}

void internal_error(Position position, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    is_in_trial = false;
    report(position, "internal compiler error", format, arguments);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

/* Procedures are ordered by their first remark. */
static size_t procedure_order(const char *procedure) {
    for (size_t index = remarks.count; index-- > 0;) {
        if (strcmp(remarks.items[index].procedure, procedure) == 0) {
            return remarks.items[index].procedure_order;
        }
    }
    return remarks.count;
}

void remark(const char *procedure, Position position, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *name = procedure == NULL ? "(file scope)" : procedure;
    LIST_APPEND(&remarks, (Remark){name, procedure_order(name), position.line, remarks.count,
                                   arena_format_list(format, arguments)});
    va_end(arguments);
}

static int compare_remarks(const void *left_item, const void *right_item) {
    const Remark *left = left_item;
    const Remark *right = right_item;
    if (left->procedure_order != right->procedure_order) {
        return left->procedure_order < right->procedure_order ? -1 : 1;
    }
    if (left->line != right->line) {
        return left->line < right->line ? -1 : 1;
    }
    return left->order < right->order ? -1 : 1;
}

static void print_remark(FILE *stream, const Remark *item, const Remark *previous) {
    const bool starts_procedure =
        previous == NULL || previous->procedure_order != item->procedure_order;
    if (starts_procedure) {
        (void)fprintf(stream, "%s:\n", item->procedure);
    }
    char **lines = g_strsplit(item->text, "\n", -1);
    for (size_t index = 0; lines[index] != NULL; index++) {
        if (index == 0) {
            (void)fprintf(stream, "%7u, %s\n", item->line, lines[index]);
        } else {
            (void)fprintf(stream, "%9s%s\n", "", lines[index]);
        }
    }
    g_strfreev(lines);
}

void flush_remarks(FILE *stream) {
    if (stream != NULL && remarks.count > 0) {
        qsort(remarks.items, remarks.count, sizeof(Remark), compare_remarks);
        GHashTable *seen = NULL;
        const Remark *previous = NULL;
        FOR_EACH (item, remarks) {
            if (is_new(&seen, arena_format("%s:%u:%s", item->procedure, item->line, item->text))) {
                print_remark(stream, item, previous);
                previous = item;
            }
        }
        g_clear_pointer(&seen, g_hash_table_destroy);
    }
    remarks.count = 0;
}
