/* The report as text. */
#include "gwprof/report.h"

/* A name's control characters must not steer the terminal. */
static void put_text(GString *output, const char *text) {
    for (; *text != '\0'; text = g_utf8_next_char(text)) {
        const gunichar letter = g_utf8_get_char(text);
        g_string_append_unichar(output, g_unichar_iscntrl(letter) ? '?' : letter);
    }
}

static void put_line(GString *output, const char *before, const char *text) {
    g_string_append(output, before);
    put_text(output, text);
    g_string_append_c(output, '\n');
}

static void put_table(GString *output, const Table *table, size_t line_limit) {
    const size_t shown = MIN(table->lines.count - 1, line_limit) + 1;
    const size_t columns = table->lines.items[0].count;
    int *widths = arena_allocate(columns * sizeof *widths);
    for (size_t line = 0; line < shown; line++)
        for (size_t column = 0; column < columns; column++)
            widths[column] =
                MAX(widths[column], (int)g_utf8_strlen(table->lines.items[line].items[column], -1));
    put_line(output, "\n", table->title);
    for (size_t line = 0; line < shown; line++) {
        for (size_t column = 0; column < columns; column++) {
            const char *cell = table->lines.items[line].items[column];
            const int padding = widths[column] - (int)g_utf8_strlen(cell, -1);
            const bool is_number = column < table->number_columns;
            g_string_append_printf(output, "  %*s", is_number ? padding : 0, "");
            put_text(output, cell);
            if (!is_number && column + 1 < columns)
                g_string_append_printf(output, "%*s", padding, "");
        }
        g_string_append_c(output, '\n');
    }
    if (shown < table->lines.count)
        g_string_append_printf(output, "  and %zu more, which --all shows\n",
                               table->lines.count - shown);
}

/* In one write, so that the reports of MPI ranks do not mix. */
void print_report(FILE *stream, const Report *report, size_t line_limit) {
    g_autoptr(GString) output = g_string_new("\n");
    FOR_EACH (line, report->summary)
        put_line(output, "", *line);
    FOR_EACH (table, report->tables)
        put_table(output, table, line_limit);
    put_line(output, "\n", "Advice");
    for (size_t index = 0; index < report->advice.count; index++)
        put_line(output, arena_format("  %zu. ", index + 1), report->advice.items[index]);
    if (report->advice.count == 0)
        put_line(output, "  ", "Nothing stands out.");
    fputs(output->str, stream);
}
