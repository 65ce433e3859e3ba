/* Words, names and brackets at a place in a statement. */
#include "front/fortran/syntax/cursor.h"

#include "front/fortran/syntax/assembly.h"

#include <string.h>

enum { LONGEST_EXCERPT = 20 };

char f_peek_at(const FCursor *cursor, size_t distance) {
    if (cursor->at + distance >= cursor->end)
        return '\0';
    const char letter = cursor->text->text[cursor->at + distance];
    return (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

char f_peek(FCursor *cursor) {
    while (cursor->at < cursor->end && cursor->text->text[cursor->at] == ' ')
        cursor->at++;
    return f_peek_at(cursor, 0);
}

Position f_cursor_position(FCursor *cursor) {
    f_peek(cursor);
    return f_text_position(cursor->text, cursor->at);
}

static bool is_name_letter(char letter) {
    return g_ascii_isalnum(letter) || letter == '_' || letter == '$';
}

bool f_accept(FCursor *cursor, const char *pattern) {
    if (f_peek(cursor) != *pattern)
        return false;
    size_t length = 0;
    for (; *pattern != '\0'; pattern++) {
        while ((*pattern == ' ' || cursor->text->is_fixed_form) && f_peek_at(cursor, length) == ' ')
            length++;
        if (*pattern != ' ' && f_peek_at(cursor, length++) != *pattern)
            return false;
    }
    cursor->at += length;
    return true;
}

bool f_accept_word(FCursor *cursor, const char *pattern) {
    FCursor ahead = *cursor;
    if (!f_accept(&ahead, pattern) ||
        (!cursor->text->is_fixed_form && is_name_letter(f_peek_at(&ahead, 0))))
        return false;
    *cursor = ahead;
    return true;
}

bool f_sees(const FCursor *cursor, const char *pattern) {
    FCursor ahead = *cursor;
    return f_accept(&ahead, pattern);
}

void f_note_problem(FCursor *cursor, const char *problem) {
    if (cursor->problem != NULL)
        return;
    cursor->problem = problem;
    cursor->problem_offset = cursor->at;
}

void f_fail(FCursor *cursor, const char *expected) {
    if (cursor->problem == NULL && f_peek(cursor) == '\0') {
        f_note_problem(cursor, arena_format("expected %s, but nothing follows", expected));
    } else if (cursor->problem == NULL) {
        char *excerpt = g_utf8_make_valid(cursor->text->text + cursor->at,
                                          (gssize)MIN(cursor->end - cursor->at, LONGEST_EXCERPT));
        f_note_problem(cursor, arena_format("expected %s, but found '%s'", expected, excerpt));
        g_free(excerpt);
    }
    cursor->at = cursor->end;
}

void f_expect(FCursor *cursor, const char *pattern) {
    if (!f_accept(cursor, pattern))
        f_fail(cursor, cursor->problem == NULL ? arena_format("'%s'", pattern) : "");
}

void f_expect_end(FCursor *cursor) {
    if (f_peek(cursor) != '\0')
        f_fail(cursor, "the end of the statement");
}

bool f_descend(FCursor *cursor) {
    if (cursor->depth <= F_NESTING_LIMIT) {
        cursor->depth++;
        return true;
    }
    f_note_problem(
        cursor, arena_format("this expression nests deeper than the limit of %d", F_NESTING_LIMIT));
    cursor->at = cursor->end;
    return false;
}

/* A leading underscore takes an option of gfortran's, which also checks it. */
bool f_sees_name(FCursor *cursor) {
    return g_ascii_isalpha(f_peek(cursor)) || f_peek(cursor) == '_';
}

bool f_skip_name(FCursor *cursor) {
    if (!f_sees_name(cursor))
        return false;
    while (is_name_letter(f_peek_at(cursor, 0)))
        cursor->at++;
    return true;
}

const char *f_accept_name(FCursor *cursor) {
    f_peek(cursor);
    const FCursor start = *cursor;
    if (!f_skip_name(cursor))
        return NULL;
    char *name = arena_allocate(cursor->at - start.at + 1);
    for (size_t index = 0; start.at + index < cursor->at; index++)
        name[index] = f_peek_at(&start, index);
    return name;
}

const char *f_expect_name(FCursor *cursor) {
    const char *name = f_accept_name(cursor);
    if (name == NULL)
        f_fail(cursor, "a name");
    return name == NULL ? "" : name;
}

bool f_accept_number(FCursor *cursor, uint32_t *number) {
    if (!g_ascii_isdigit(f_peek(cursor)))
        return false;
    uint64_t value = 0;
    for (; g_ascii_isdigit(f_peek_at(cursor, 0)); cursor->at++)
        value = MIN(value * 10 + (uint64_t)(f_peek_at(cursor, 0) - '0'), UINT32_MAX);
    *number = (uint32_t)value;
    return true;
}

bool f_sees_keyword(const FCursor *cursor) {
    FCursor ahead = *cursor;
    return f_skip_name(&ahead) && f_accept(&ahead, "=") && f_peek_at(&ahead, 0) != '=' &&
           f_peek_at(&ahead, 0) != '>';
}

static size_t closing_quote(const FCursor *cursor, size_t opening) {
    const char *text = cursor->text->text;
    size_t at = opening + 1;
    while (at < cursor->end && text[at] != text[opening])
        at += text[at] == '\\' && cursor->text->has_escapes ? 2 : 1;
    return at;
}

size_t f_find_outside(const FCursor *cursor, const char *stops) {
    const char *text = cursor->text->text;
    size_t depth = 0;
    size_t floor = cursor->at;
    for (size_t at = cursor->at; at < cursor->end; at++) {
        const char letter = text[at];
        if (letter == 'h' || letter == 'H') {
            at += f_hollerith_length(text, floor, at);
            floor = at + 1;
        } else if (g_ascii_isalnum(letter)) {
            continue;
        } else if (depth == 0 && strchr(stops, letter) != NULL) {
            return at;
        } else if (letter == '\'' || letter == '"') {
            at = closing_quote(cursor, at);
        } else if (letter == '(' || letter == '[') {
            depth++;
        } else if ((letter == ')' || letter == ']') && depth > 0) {
            depth--;
        }
    }
    return cursor->end;
}

size_t f_after_group(FCursor *cursor) {
    f_peek(cursor);
    FCursor inside = *cursor;
    inside.at++;
    const size_t closing = f_find_outside(&inside, ")]");
    return MIN(closing + 1, cursor->end);
}
