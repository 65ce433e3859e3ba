/* Reading one statement. Fortran reserves no word and fixed form has no blanks, so there are no
 * tokens: the parsers ask for what they expect at a place in the text. A copy of a cursor looks
 * ahead.
 *
 * A failure keeps its first problem and moves the cursor to the end, where every loop stops and
 * every reader returns a placeholder. A parser may then go on from a place of its choice. */
#ifndef GANGWAY_FRONT_FORTRAN_SYNTAX_CURSOR_H
#define GANGWAY_FRONT_FORTRAN_SYNTAX_CURSOR_H

#include "front/fortran/syntax/tree.h"

typedef struct {
    const FText *text;
    size_t at, end;
    size_t depth;
    bool is_in_initializer;
    const char *problem;
    size_t problem_offset;
} FCursor;

/* These skip blanks first. Letters come in lower case, and the end is 0. */
char f_peek(FCursor *cursor);
char f_peek_at(const FCursor *cursor, size_t distance); /* skips nothing */
Position f_cursor_position(FCursor *cursor);

/* A blank in a pattern stands for any number of blanks. A name may follow at once, as it does in
 * fixed form; where that would be ambiguous, f_accept_word asks free form for a gap. */
bool f_accept(FCursor *cursor, const char *pattern);
bool f_accept_word(FCursor *cursor, const char *pattern);
bool f_sees(const FCursor *cursor, const char *pattern);
void f_expect(FCursor *cursor, const char *pattern);
void f_expect_end(FCursor *cursor);

bool f_sees_name(FCursor *cursor);
bool f_skip_name(FCursor *cursor);
const char *f_accept_name(FCursor *cursor); /* or null */
const char *f_expect_name(FCursor *cursor); /* or "" */
bool f_accept_number(FCursor *cursor, uint32_t *number);
bool f_sees_keyword(const FCursor *cursor); /* a name and `=` */

/* The offset after the bracket that closes the one at the cursor, and that of the next of `stops`
 * outside brackets and constants; the end if there is none. */
size_t f_after_group(FCursor *cursor);
size_t f_find_outside(const FCursor *cursor, const char *stops);

void f_fail(FCursor *cursor, const char *expected);
void f_note_problem(FCursor *cursor, const char *problem); /* and reading goes on */

/* Whether there is room for one more level of nesting; if so, the caller lowers `depth` again. */
bool f_descend(FCursor *cursor);

/* ---- Expressions ---- */

FSyntax *f_new_syntax(FCursor *cursor, FSyntaxForm form, size_t start); /* ends at the cursor */
FSyntax *f_read_literal(FCursor *cursor);                               /* or null */
FSyntax *f_read_name(FCursor *cursor);
FSyntax *f_read_primary(FCursor *cursor);
FSyntax *f_read_expression(FCursor *cursor);
FSyntax *f_read_argument(FCursor *cursor);     /* also a star or a range, and with a keyword */
FSyntaxList f_read_arguments(FCursor *cursor); /* with their parentheses */
FSyntaxList f_read_values(FCursor *cursor);    /* as in data: after a slash, and with the next */

/* The operator at the cursor as a generic interface names it, or null. */
const char *f_accept_operator(FCursor *cursor, FOperator *operation);

/* ---- Types ---- */

/* Null if none is there. In an implicit statement the last parentheses hold letters. */
FTypeSyntax *f_accept_type(FCursor *cursor, bool precedes_letters);
FTypeSyntax *f_read_type_name(FCursor *cursor);     /* a derived type is named without `type` */
FTypeSyntax *f_accept_type_prefix(FCursor *cursor); /* the same before `::`, or null */
const FSyntax *f_read_star_length(FCursor *cursor); /* after the star */

#endif
