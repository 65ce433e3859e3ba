/* Free source form (Fortran 2018, 6.3.2; OpenACC 3.3, 2.1): a line that ends in an ampersand goes
 * on in the next one that is no comment, after that line's own ampersand if it has one. */
#include "front/fortran/syntax/assembly.h"

typedef enum { COMMENT_LINE, CODE_LINE, DIRECTIVE_LINE } LineKind;

typedef struct {
    FAssembly *assembly;
    bool is_continued;
    Position ampersand; /* that continues it */
} Reader;

static bool ends_word(const FLine *line, uint32_t column) {
    return column >= line->length || f_is_blank(line->text[column]) || line->text[column] == '&';
}

/* Finds the column after the sentinel, if there is one. */
static LineKind classify(const Reader *reader, uint32_t index, uint32_t *column) {
    FSource *source = reader->assembly->source;
    const FLine *line = &LIST_AT(source->lines, index);
    *column = f_skip_line_blanks(line, 0);
    if (*column == line->length || line->text[0] == '#' || f_report_odd_spaces(source, index))
        return COMMENT_LINE;
    if (line->text[*column] != '!')
        return CODE_LINE;
    if (f_has_openmp_sentinel(source, line, *column + 1) &&
        (ends_word(line, *column + F_SENTINEL_LENGTH) || reader->assembly->is_openmp)) {
        *column += F_SENTINEL_LENGTH;
        return DIRECTIVE_LINE;
    }
    if (f_has_acc_sentinel(source, line, *column + 1)) {
        *column += F_SENTINEL_LENGTH;
        if (ends_word(line, *column) || reader->assembly->is_directive)
            return DIRECTIVE_LINE;
        report_warning(f_line_position(source, index, *column),
                       "this line is a comment, not a directive: no blank follows '!$acc'");
    } else if (source->options->has_openmp && f_line_has(line, *column, "!$") &&
               ends_word(line, *column + 2)) {
        *column = f_skip_line_blanks(line, *column + 2);
        return *column == line->length || line->text[*column] == '!' ? COMMENT_LINE : CODE_LINE;
    }
    return COMMENT_LINE;
}

static bool is_last_on_line(const FAssembly *assembly, const FLine *line, uint32_t column) {
    const uint32_t next = f_skip_line_blanks(line, column + 1);
    return next == line->length || (line->text[next] == '!' && !f_is_in_constant(assembly));
}

/* A directive has no limit on its length: cutting one short would lose clauses unnoticed. */
static void read_line(Reader *reader, uint32_t index, uint32_t column) {
    FAssembly *assembly = reader->assembly;
    FLine line = LIST_AT(assembly->source->lines, index);
    if (assembly->source->options->line_length != 0 && !assembly->is_directive)
        line.length = MIN(line.length, assembly->source->options->line_length);
    const uint32_t first = f_skip_line_blanks(&line, column);
    if (reader->is_continued && f_line_has(&line, first, "&")) {
        const bool is_alone = assembly->is_directive && is_last_on_line(assembly, &line, first);
        column = is_alone ? first : first + 1;
    } else if (f_is_in_constant(assembly)) {
        column = first;
    } else if (reader->is_continued) {
        f_assemble(assembly, ' ', index, first == 0 ? 0 : first - 1);
        column = first;
    }
    reader->is_continued = false;
    for (; column < line.length && !reader->is_continued; column++) {
        if (line.text[column] == '&' && is_last_on_line(assembly, &line, column)) {
            reader->is_continued = true;
            reader->ampersand = f_line_position(assembly->source, index, column);
        } else if (!f_assemble(assembly, line.text[column], index, column)) {
            break;
        }
    }
    if (assembly->is_started)
        assembly->last_line = index;
    if (!reader->is_continued)
        f_finish_statement(assembly);
}

/* The directive is kept, so that its end directive still has a partner. */
static void end_dangling_directive(Reader *reader) {
    report_error(reader->ampersand, "this directive ends in '&', but no '!$%s' line continues it",
                 reader->assembly->is_openmp ? "omp" : "acc");
    f_finish_statement(reader->assembly);
    reader->is_continued = false;
}

static void read_directive_line(Reader *reader, uint32_t index, uint32_t column) {
    FAssembly *assembly = reader->assembly;
    const FLine *line = &LIST_AT(assembly->source->lines, index);
    const uint32_t first = f_skip_line_blanks(line, column);
    assembly->source->has_directives = true;
    if (reader->is_continued && !assembly->is_directive && assembly->is_started) {
        report_error(f_line_position(assembly->source, index, column - F_SENTINEL_LENGTH),
                     "a directive cannot stand between the lines of a continued statement");
    } else if (!assembly->is_directive && f_line_has(line, first, "&") &&
               !is_last_on_line(assembly, line, first)) {
        report_error(f_line_position(assembly->source, index, first),
                     "this line continues a directive, but no directive ending in '&' precedes it");
    } else {
        reader->is_continued = assembly->is_directive;
        f_start_directive(assembly, index);
        read_line(reader, index, column);
    }
}

void f_read_free_form(FAssembly *assembly) {
    Reader reader = {.assembly = assembly};
    for (uint32_t index = 0; index < assembly->source->lines.count; index++) {
        uint32_t column = 0;
        const LineKind kind = classify(&reader, index, &column);
        if (kind == DIRECTIVE_LINE) {
            read_directive_line(&reader, index, column);
        } else if (kind == CODE_LINE) {
            if (assembly->is_directive)
                end_dangling_directive(&reader);
            read_line(&reader, index, column);
        }
    }
    if (assembly->is_directive)
        end_dangling_directive(&reader);
    f_finish_statement(assembly);
}
