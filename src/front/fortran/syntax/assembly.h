/* What the readers of both source forms share: a statement that is put together, a character at a
 * time, from its lines. */
#ifndef GANGWAY_FRONT_FORTRAN_SYNTAX_ASSEMBLY_H
#define GANGWAY_FRONT_FORTRAN_SYNTAX_ASSEMBLY_H

#include "front/fortran/syntax/source.h"

#include <glib.h>

enum { F_SENTINEL_LENGTH = 5, F_FIXED_MARGIN = 6 };

typedef struct {
    FSource *source;
    GString *text;
    GArray *stretches;
    bool is_started; /* by a label, a character or a sentinel */
    bool is_directive, is_openmp;
    uint32_t label;
    uint32_t first_line, last_line;
    uint32_t next_column; /* in the last line: where a character would prolong the last stretch */
    char quote;           /* of the open character constant, or 0 */
    bool is_escaped;
    size_t hollerith_rest; /* characters that the open Hollerith constant still takes */
    size_t hollerith_end;  /* of the last one, in the text */
    size_t depth;          /* of parentheses */
} FAssembly;

/* Lines are indices into the source's, and columns count from 0. */
Position f_line_position(const FSource *source, uint32_t line, uint32_t column);
uint32_t f_skip_line_blanks(const FLine *line, uint32_t column);
bool f_line_has(const FLine *line, uint32_t column, const char *lower_case_text);

static inline bool f_is_blank(char letter) {
    return letter == ' ' || letter == '\t' || letter == '\f' || letter == '\r' || letter == '\v';
}

/* Whether the line has a directive that is to be read, whose sentinel has its `$` at the column. */
bool f_has_acc_sentinel(const FSource *source, const FLine *line, uint32_t column);
bool f_has_openmp_sentinel(const FSource *source, const FLine *line, uint32_t column);

void f_start_directive(FAssembly *assembly, uint32_t line);
bool f_is_in_constant(const FAssembly *assembly);

/* Takes the next character. Returns false, and takes nothing, if it starts a comment. */
bool f_assemble(FAssembly *assembly, char letter, uint32_t line, uint32_t column);

/* Adds the statement, if there is one, to the source. The second forgets it. */
void f_finish_statement(FAssembly *assembly);
void f_drop_statement(FAssembly *assembly);

/* How many characters belong to the `h` at `at`; 0 if it starts no Hollerith constant. No count
 * starts before `floor`. */
size_t f_hollerith_length(const char *text, size_t floor, size_t at);

void f_load_lines(FSource *source, const char *path, const char *text, size_t length);
void f_read_free_form(FAssembly *assembly);
void f_read_fixed_form(FAssembly *assembly);
void f_translate_offload(FSource *source);

/* Where a fixed-form line's statement starts, and where the columns that count end. */
uint32_t f_fixed_start(const FLine *line, bool *is_continuation);
uint32_t f_fixed_limit(const FLine *line, const FOptions *options);

/* Reports a line that is a directive except for no-break spaces before or after its sentinel. */
bool f_report_odd_spaces(FSource *source, uint32_t line);

/* Reports each statement that is past a limit, which leaves the source incomplete. */
void f_check_limits(FSource *source);

#endif
