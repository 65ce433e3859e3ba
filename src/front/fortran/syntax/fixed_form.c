/* Fixed source form (Fortran 2018, 6.3.3; OpenACC 3.3, 2.1): a label or sentinel in columns 1 to 5,
 * a continuation mark in column 6, and the statement up to the line length. A tab in the first six
 * columns leads to column 7, or to column 6 if a digit other than 0 follows it. */
#include "front/fortran/syntax/assembly.h"

#include <string.h>

typedef enum { COMMENT_LINE, CODE_LINE, DIRECTIVE_LINE } LineKind;

uint32_t f_fixed_start(const FLine *line, bool *is_continuation) {
    const char *tab = memchr(line->text, '\t', MIN(line->length, F_FIXED_MARGIN));
    if (tab == NULL) {
        const char mark =
            (char)(line->length < F_FIXED_MARGIN ? ' ' : line->text[F_FIXED_MARGIN - 1]);
        *is_continuation = !f_is_blank(mark) && mark != '0';
        return F_FIXED_MARGIN;
    }
    const uint32_t next = (uint32_t)(tab - line->text) + 1;
    *is_continuation = next < line->length && tab[1] >= '1' && tab[1] <= '9';
    return *is_continuation ? next + 1 : next;
}

uint32_t f_fixed_limit(const FLine *line, const FOptions *options) {
    bool is_continuation = false;
    const uint32_t start = f_fixed_start(line, &is_continuation);
    return options->line_length < F_FIXED_MARGIN ? line->length
                                                 : start + options->line_length - F_FIXED_MARGIN;
}

/* After `c$`, the rest of the label field holds only a label. */
static bool is_conditional(const FLine *line) {
    if (!f_line_has(line, 1, "$"))
        return false;
    for (uint32_t column = 2; column < MIN(line->length, F_FIXED_MARGIN - 1); column++) {
        if (line->text[column] == '\t')
            break;
        if (line->text[column] != ' ' && !g_ascii_isdigit(line->text[column]))
            return false;
    }
    return true;
}

/* Finds the column where the label field starts, after what marks a conditional line. */
static LineKind classify(FSource *source, uint32_t index, uint32_t *column) {
    FLine line = LIST_AT(source->lines, index);
    line.length = MIN(line.length, f_fixed_limit(&line, source->options));
    if (line.length == 0 || f_report_odd_spaces(source, index))
        return COMMENT_LINE;
    const char mark = g_ascii_tolower(line.text[0]);
    *column = 0;
    if (mark == 'c' || mark == '*' || mark == '!') {
        if (f_has_acc_sentinel(source, &line, 1) || f_has_openmp_sentinel(source, &line, 1))
            return DIRECTIVE_LINE;
        if (!source->options->has_openmp || !is_conditional(&line))
            return COMMENT_LINE;
        *column = 2;
    } else if (mark == 'd' && source->options->takes_d_lines) {
        *column = 1;
    } else if (mark == 'd' || mark == '#') {
        return COMMENT_LINE;
    }
    const uint32_t first = f_skip_line_blanks(&line, *column);
    bool is_continuation = false;
    const bool is_mark = f_fixed_start(&line, &is_continuation) == first + 1 && is_continuation;
    if (f_line_has(&line, first, "!$acc") && !is_mark && !source->options->ignores_acc)
        report_warning(f_line_position(source, index, first),
                       "this line is a comment, not a directive: in fixed form '!$acc' starts in "
                       "column 1");
    return first == line.length || (line.text[first] == '!' && !is_mark) ? COMMENT_LINE : CODE_LINE;
}

/* Sequence numbers, comments and the ampersand of a file in both forms are meant to be cut off. */
static void check_cut(const FSource *source, uint32_t index, uint32_t limit) {
    const FLine *line = &LIST_AT(source->lines, index);
    const uint32_t first = f_skip_line_blanks(line, limit);
    const size_t length = first < line->length ? line->length - first : 0;
    char *rest = arena_string(line->text + MIN(first, line->length), length);
    rest[strcspn(rest, "!&")] = '\0';
    if (rest[0] != '\0' && (strpbrk(rest, "0123456789") == NULL || strpbrk(rest, "(,)") != NULL))
        report_error(f_line_position(source, index, first),
                     "this directive goes past column %u, where fixed form ends a line; continue "
                     "it, or use -ffixed-line-length-none",
                     source->options->line_length);
}

/* A short line counts as filled with blanks, which matters only within a constant. */
static void read_statement_field(FAssembly *assembly, uint32_t index, uint32_t column) {
    const FLine *line = &LIST_AT(assembly->source->lines, index);
    const uint32_t limit = f_fixed_limit(line, assembly->source->options);
    for (; column < MIN(limit, line->length); column++)
        if (!f_assemble(assembly, line->text[column], index, column))
            break;
    if (assembly->is_directive && column == limit)
        check_cut(assembly->source, index, limit);
    for (; column < limit && f_is_in_constant(assembly); column++)
        f_assemble(assembly, ' ', index, column);
    if (assembly->is_directive && column < limit)
        f_assemble(assembly, ' ', index, column);
    if (assembly->is_started)
        assembly->last_line = index;
}

static bool continues_statement(const FSource *source, uint32_t index) {
    bool is_continuation = false;
    f_fixed_start(&LIST_AT(source->lines, index), &is_continuation);
    return is_continuation;
}

static void read_line(FAssembly *assembly, uint32_t index, LineKind kind, uint32_t column) {
    FSource *source = assembly->source;
    const FLine *line = &LIST_AT(source->lines, index);
    bool is_continuation = false;
    const uint32_t start = f_fixed_start(line, &is_continuation);
    if (!is_continuation) {
        f_finish_statement(assembly);
        if (kind == DIRECTIVE_LINE)
            f_start_directive(assembly, index);
        for (; kind == CODE_LINE && column < MIN(start - 1, line->length); column++)
            f_assemble(assembly, line->text[column], index, column);
    } else if (kind == DIRECTIVE_LINE && !assembly->is_directive) {
        report_error(f_line_position(source, index, start - 1),
                     "column 6 marks this line as a continuation, but no directive precedes it");
        source->has_directives = true;
        return;
    }
    read_statement_field(assembly, index, start);
}

void f_read_fixed_form(FAssembly *assembly) {
    FSource *source = assembly->source;
    for (uint32_t index = 0; index < source->lines.count; index++) {
        uint32_t column = 0;
        const LineKind kind = classify(source, index, &column);
        if (kind == CODE_LINE && assembly->is_directive && continues_statement(source, index)) {
            report_error(f_line_position(source, assembly->first_line, 0),
                         "a directive cannot stand between the lines of a continued statement, "
                         "and its own continuation lines start with '!$acc'");
            f_drop_statement(assembly);
        } else if (kind != COMMENT_LINE) {
            read_line(assembly, index, kind, column);
        }
    }
    f_finish_statement(assembly);
}
