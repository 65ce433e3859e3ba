/* Puts statements together from the characters that the reader of a source form picks, and knows
 * what depends on context: labels, constants, comments and semicolons. */
#include "front/fortran/syntax/assembly.h"

#include "front/directive/directive.h"

#include <string.h>

enum { LARGEST_LABEL = 99999, LONGEST_COUNT = 4 };

Position f_line_position(const FSource *source, uint32_t line, uint32_t column) {
    const FLine *found = &LIST_AT(source->lines, line);
    return (Position){found->file, found->number, column + 1};
}

uint32_t f_skip_line_blanks(const FLine *line, uint32_t column) {
    while (column < line->length && f_is_blank(line->text[column]))
        column++;
    return column;
}

bool f_line_has(const FLine *line, uint32_t column, const char *lower_case_text) {
    for (; *lower_case_text != '\0'; lower_case_text++, column++)
        if (column >= line->length || g_ascii_tolower(line->text[column]) != *lower_case_text)
            return false;
    return true;
}

bool f_report_odd_spaces(FSource *source, uint32_t line) {
    const FLine *text = &LIST_AT(source->lines, line);
    const uint32_t first = f_skip_line_blanks(text, 0);
    uint32_t column = first;
    while (f_line_has(text, column, NO_BREAK_SPACE))
        column = f_skip_line_blanks(text, column + 2);
    const bool has_mark =
        f_line_has(text, column, "!") || (source->options->is_fixed_form && column == 0 &&
                                          (f_line_has(text, 0, "c") || f_line_has(text, 0, "*")));
    if (!has_mark || source->options->ignores_acc || !f_line_has(text, column + 1, "$acc") ||
        (column == first && !f_line_has(text, column + F_SENTINEL_LENGTH, NO_BREAK_SPACE)))
        return false;
    report_error(f_line_position(source, line, column == first ? first + F_SENTINEL_LENGTH : first),
                 "this directive has a no-break space (U+00A0); type a plain one");
    source->has_directives = true;
    return true;
}

static bool is_format(const char *text) {
    if (g_ascii_strncasecmp(text, "format", strlen("format")) != 0)
        return false;
    text += strlen("format");
    return text[strspn(text, " \t")] == '(';
}

/* A count follows punctuation. After the star of `real*8 h` it is a size instead. */
size_t f_hollerith_length(const char *text, size_t floor, size_t at) {
    size_t start = at;
    while (start > floor && g_ascii_isdigit(text[start - 1]))
        start--;
    size_t before = start;
    while (before > 0 && f_is_blank(text[before - 1]))
        before--;
    if (start == at || before == 0 || at - start > LONGEST_COUNT)
        return 0;
    const char previous = text[before - 1];
    const bool is_count =
        previous == '*' ? strcspn(text, "/=(") < before : strchr("(,/=+-.:<>[", previous) != NULL;
    return is_count || is_format(text) ? g_ascii_strtoull(text + start, NULL, 10) : 0;
}

static void start(FAssembly *assembly, uint32_t line) {
    if (!assembly->is_started)
        assembly->first_line = assembly->last_line = line;
    assembly->is_started = true;
}

static void append(FAssembly *assembly, char letter, uint32_t line, uint32_t column) {
    start(assembly, line);
    if (assembly->text->len == 0 || line != assembly->last_line ||
        column != assembly->next_column) {
        const FStretch stretch = {(uint32_t)assembly->text->len,
                                  f_line_position(assembly->source, line, column)};
        g_array_append_val(assembly->stretches, stretch);
    }
    g_string_append_c(assembly->text, letter);
    assembly->last_line = line;
    assembly->next_column = column + 1;
}

bool f_has_acc_sentinel(const FSource *source, const FLine *line, uint32_t column) {
    return !source->options->ignores_acc && f_line_has(line, column, "$acc");
}

/* A do concurrent needs its atomics even if OpenMP is off, or it would race. */
bool f_has_openmp_sentinel(const FSource *source, const FLine *line, uint32_t column) {
    if (!f_line_has(line, column, "$omp"))
        return false;
    column = f_skip_line_blanks(line, column + F_SENTINEL_LENGTH - 1);
    if (f_line_has(line, column, "end"))
        column = f_skip_line_blanks(line, column + (uint32_t)strlen("end"));
    return source->options->offloads_openmp ||
           (source->options->stdpar && f_line_has(line, column, "atomic"));
}

void f_start_directive(FAssembly *assembly, uint32_t line) {
    const FLine *text = &LIST_AT(assembly->source->lines, line);
    start(assembly, line);
    assembly->is_openmp = f_line_has(text, f_skip_line_blanks(text, 0) + 1, "$omp");
    assembly->is_directive = true;
    assembly->source->has_directives = true;
}

bool f_is_in_constant(const FAssembly *assembly) {
    return assembly->quote != '\0' || assembly->hollerith_rest > 0;
}

static void follow_constant(FAssembly *assembly, char letter) {
    if (assembly->hollerith_rest > 0) {
        assembly->hollerith_rest--;
        assembly->hollerith_end = assembly->text->len;
    } else if (assembly->is_escaped) {
        assembly->is_escaped = false;
    } else if (letter == assembly->quote) {
        assembly->quote = '\0';
    } else {
        assembly->is_escaped = letter == '\\' && assembly->source->options->backslash_escapes;
    }
}

static void follow_code(FAssembly *assembly, char letter) {
    if (letter == '\'' || letter == '"')
        assembly->quote = letter;
    else if (letter == '(')
        assembly->depth++;
    else if (letter == ')' && assembly->depth > 0)
        assembly->depth--;
    else if ((letter == 'h' || letter == 'H') && !assembly->is_directive)
        assembly->hollerith_rest = f_hollerith_length(assembly->text->str, assembly->hollerith_end,
                                                      assembly->text->len - 1);
}

static bool keeps_blanks(const FAssembly *assembly) {
    if (assembly->source->options->is_fixed_form)
        return assembly->is_directive && assembly->depth == 0;
    return assembly->is_directive || assembly->text->len > 0;
}

bool f_assemble(FAssembly *assembly, char letter, uint32_t line, uint32_t column) {
    if (f_is_in_constant(assembly)) {
        append(assembly, letter, line, column);
        follow_constant(assembly, letter);
    } else if (letter == '!') {
        return false;
    } else if (f_is_blank(letter)) {
        if (keeps_blanks(assembly))
            append(assembly, ' ', line, column);
    } else if (letter == ';' && !assembly->is_directive) {
        if (assembly->is_started)
            assembly->last_line = line;
        f_finish_statement(assembly);
    } else if (assembly->text->len == 0 && !assembly->is_directive && g_ascii_isdigit(letter)) {
        start(assembly, line);
        if (assembly->label <= LARGEST_LABEL)
            assembly->label = assembly->label * 10 + (uint32_t)(letter - '0');
    } else {
        append(assembly, letter, line, column);
        follow_code(assembly, letter);
    }
    return true;
}

void f_drop_statement(FAssembly *assembly) {
    *assembly = (FAssembly){.source = assembly->source,
                            .text = g_string_truncate(assembly->text, 0),
                            .stretches = g_array_set_size(assembly->stretches, 0)};
}

void f_finish_statement(FAssembly *assembly) {
    if (!assembly->is_started)
        return;
    if (assembly->text->len == 0)
        append(assembly, ' ', assembly->last_line, assembly->is_directive ? F_SENTINEL_LENGTH : 0);
    size_t length = assembly->text->len;
    while (length > assembly->hollerith_end && assembly->text->str[length - 1] == ' ')
        length--;
    const size_t count = assembly->stretches->len;
    FText *text = NEW(FText);
    *text = (FText){
        .text = arena_string(assembly->text->str, length),
        .stretches = {arena_copy(assembly->stretches->data, count * sizeof(FStretch)), count,
                      count},
        .label = assembly->label,
        .is_directive = assembly->is_directive,
        .is_openmp = assembly->is_openmp,
        .is_fixed_form = assembly->source->options->is_fixed_form,
        .has_escapes = assembly->source->options->backslash_escapes,
        .first_line = assembly->first_line,
        .last_line = assembly->last_line,
    };
    LIST_APPEND(&assembly->source->statements, text);
    f_drop_statement(assembly);
}

FSource *f_read_source(const char *path, const char *text, size_t length, const FOptions *options) {
    FSource *source = NEW(FSource);
    source->options = options;
    f_load_lines(source, path, text, length);
    FAssembly assembly = {.source = source,
                          .text = g_string_new(NULL),
                          .stretches = g_array_new(FALSE, FALSE, sizeof(FStretch))};
    if (options->is_fixed_form)
        f_read_fixed_form(&assembly);
    else
        f_read_free_form(&assembly);
    if (source->has_directives && (options->offloads_openmp || options->stdpar))
        f_translate_offload(source);
    g_string_free(assembly.text, TRUE);
    g_array_free(assembly.stretches, TRUE);
    f_check_limits(source);
    return source;
}

Position f_text_position(const FText *text, size_t offset) {
    size_t low = 0;
    size_t high = text->stretches.count;
    while (high - low > 1) {
        const size_t middle = low + (high - low) / 2;
        if (text->stretches.items[middle].offset <= offset)
            low = middle;
        else
            high = middle;
    }
    const FStretch *stretch = &LIST_AT(text->stretches, low);
    Position position = stretch->position;
    position.column += (uint32_t)offset - stretch->offset;
    return position;
}
