/* Literal constants (Fortran 2018, 7.4 and 7.7), with gfortran's older spellings. */
#include "front/fortran/syntax/cursor.h"

#include "front/fortran/syntax/assembly.h"

#include <string.h>

static void skip_digits(FCursor *cursor) {
    while (g_ascii_isdigit(f_peek_at(cursor, 0)))
        cursor->at++;
}

static const char *lower_text(const FCursor *cursor, size_t start) {
    char *text = arena_string(cursor->text->text + start, cursor->at - start);
    for (char *letter = text; *letter != '\0'; letter++)
        *letter = g_ascii_tolower(*letter);
    return text;
}

static FSyntax *new_literal(FCursor *cursor, FSyntaxForm form, size_t start, const char *text) {
    FSyntax *literal = f_new_syntax(cursor, form, start);
    literal->text = text;
    literal->length = (uint32_t)strlen(text);
    return literal;
}

/* kind: digits | name */
static const FSyntax *read_kind(FCursor *cursor) {
    const size_t start = cursor->at;
    skip_digits(cursor);
    return cursor->at == start
               ? f_read_name(cursor)
               : new_literal(cursor, F_SYNTAX_INTEGER, start, lower_text(cursor, start));
}

static FSyntax *with_kind(FCursor *cursor, FSyntaxForm form, size_t start, const char *text) {
    const FSyntax *kind = NULL;
    if (f_peek_at(cursor, 0) == '_') {
        cursor->at++;
        kind = read_kind(cursor);
    }
    FSyntax *literal = new_literal(cursor, form, start, text);
    literal->kind = kind;
    return literal;
}

/* The point in `1.eq.2` belongs to the operator. */
static bool sees_decimal_point(const FCursor *cursor) {
    size_t distance = 1;
    while (g_ascii_isalpha(f_peek_at(cursor, distance)))
        distance++;
    return f_peek_at(cursor, 0) == '.' && (distance == 1 || f_peek_at(cursor, distance) != '.');
}

static bool skip_exponent(FCursor *cursor) {
    const char letter = f_peek_at(cursor, 0);
    const size_t digit = f_peek_at(cursor, 1) == '+' || f_peek_at(cursor, 1) == '-' ? 2 : 1;
    if ((letter != 'e' && letter != 'd' && letter != 'q') ||
        !g_ascii_isdigit(f_peek_at(cursor, digit)))
        return false;
    cursor->at += digit;
    skip_digits(cursor);
    return true;
}

static FSyntax *read_hollerith(FCursor *cursor, size_t start) {
    f_note_problem(cursor, "Hollerith constants are not supported");
    const size_t count = g_ascii_strtoull(cursor->text->text + start, NULL, 10);
    const size_t first = cursor->at + 1;
    cursor->at = first + MIN(count, cursor->end - first);
    return new_literal(cursor, F_SYNTAX_STRING, start,
                       arena_string(cursor->text->text + first, cursor->at - first));
}

/* number: [ digits ] [ "." [ digits ] ] [ exponent ] [ "_" kind ] */
static FSyntax *read_number(FCursor *cursor) {
    const size_t start = cursor->at;
    skip_digits(cursor);
    if (f_peek_at(cursor, 0) == 'h')
        return read_hollerith(cursor, start);
    const bool has_point = sees_decimal_point(cursor);
    if (has_point) {
        cursor->at++;
        skip_digits(cursor);
    }
    const bool is_real = skip_exponent(cursor) || has_point;
    return with_kind(cursor, is_real ? F_SYNTAX_REAL : F_SYNTAX_INTEGER, start,
                     lower_text(cursor, start));
}

/* After a backslash. gfortran keeps the backslash of an escape that it does not know. */
static char read_escape(FCursor *cursor) {
    static const char letters[] = "abfnrtv0\\";
    static const char meanings[] = "\a\b\f\n\r\t\v\0\\";
    const char letter = cursor->text->text[cursor->at];
    const char *found = letter == '\0' ? NULL : strchr(letters, letter);
    if (g_ascii_tolower(letter) == 'u' || letter == 'x')
        f_note_problem(cursor, "escapes by character code are not supported");
    if (found == NULL)
        return '\\';
    cursor->at++;
    return meanings[found - letters];
}

static FSyntax *read_string(FCursor *cursor, size_t start) {
    const char *text = cursor->text->text;
    const char quote = text[cursor->at++];
    GString *value = g_string_new(NULL);
    while (cursor->at < cursor->end &&
           (text[cursor->at] != quote || f_peek_at(cursor, 1) == quote)) {
        const char letter = text[cursor->at];
        cursor->at += letter == quote ? 2 : 1;
        g_string_append_c(value, letter == '\\' && cursor->text->has_escapes ? read_escape(cursor)
                                                                             : letter);
    }
    if (cursor->at < cursor->end)
        cursor->at++;
    else
        f_fail(cursor, "a closing quotation mark");
    FSyntax *string = f_new_syntax(cursor, F_SYNTAX_STRING, start);
    string->text = arena_string(value->str, value->len);
    string->length = (uint32_t)value->len;
    g_string_free(value, TRUE);
    return string;
}

static bool is_radix(char letter) {
    return letter == 'b' || letter == 'o' || letter == 'z' || letter == 'x';
}

static FSyntax *new_boz(FCursor *cursor, size_t start, char radix, const FSyntax *digits) {
    char *lower = g_ascii_strdown(digits->text, -1);
    const char *text = arena_format("%c%s", radix == 'x' ? 'z' : radix, lower);
    g_free(lower);
    return new_literal(cursor, F_SYNTAX_BOZ, start, text);
}

/* quoted: [ kind "_" ] string | radix string | string radix, where the quote is `distance` away */
static FSyntax *read_quoted(FCursor *cursor, size_t distance) {
    const size_t start = cursor->at;
    const char first = f_peek_at(cursor, 0);
    if (distance == 1 && is_radix(first)) {
        cursor->at++;
        return new_boz(cursor, start, first, read_string(cursor, start));
    }
    if (distance > 0 && f_peek_at(cursor, distance - 1) != '_')
        return NULL;
    FCursor prefix = *cursor;
    prefix.end = start + distance - 1;
    const FSyntax *kind = distance == 0 ? NULL : read_kind(&prefix);
    cursor->at += distance;
    FSyntax *string = read_string(cursor, start);
    string->kind = kind;
    const char radix = f_peek_at(cursor, 0);
    if (!is_radix(radix) || g_ascii_isalnum(f_peek_at(cursor, 1)))
        return string;
    cursor->at++;
    return new_boz(cursor, start, radix, string);
}

FSyntax *f_read_literal(FCursor *cursor) {
    const char first = f_peek(cursor);
    const size_t start = cursor->at;
    size_t distance = 0;
    while (g_ascii_isalnum(f_peek_at(cursor, distance)) || f_peek_at(cursor, distance) == '_')
        distance++;
    const char next = f_peek_at(cursor, distance);
    FSyntax *quoted = next == '\'' || next == '"' ? read_quoted(cursor, distance) : NULL;
    if (quoted != NULL)
        return quoted;
    if (g_ascii_isdigit(first) || (first == '.' && g_ascii_isdigit(f_peek_at(cursor, 1))))
        return read_number(cursor);
    if (f_accept(cursor, ".true."))
        return with_kind(cursor, F_SYNTAX_LOGICAL, start, "true");
    if (f_accept(cursor, ".false."))
        return with_kind(cursor, F_SYNTAX_LOGICAL, start, "false");
    return NULL;
}
