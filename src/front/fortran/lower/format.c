/* Reads a format (Fortran 2018, 13.3), and writes out its repetitions. */
#include "front/fortran/lower/format.h"

#include "front/fortran/refusal.h"

#include <glib.h>
#include <string.h>

enum { NO_DIGITS = 255, LARGEST_FIELD = 250, LARGEST_FORMAT = 16 << 10, DEEPEST_GROUP = 32 };

typedef struct {
    const char *next;
    Position position;
    LIST(char) bytes;
    size_t restart;   /* of the edit that marks where the format starts again */
    size_t last_item; /* the end of the last edit that takes an item */
    bool is_scaled;   /* by 1P */
} Reader;

static _Noreturn void refuse_rest(const Reader *reader, const char *rest) {
    f_refuse(reader->position,
             "device code cannot use this format from '%.12s' on; it takes text, groups, and the "
             "edits I, B, O, Z, F, E, ES, D, G, L, A, X, / and :",
             rest);
}

static char peek(Reader *reader) {
    while (g_ascii_isspace(*reader->next))
        reader->next++;
    return g_ascii_toupper(*reader->next);
}

static bool take(Reader *reader, char character) {
    const bool is_there = peek(reader) == character;
    reader->next += is_there;
    return is_there;
}

static int read_number(Reader *reader, int absent, int greatest) {
    int number = g_ascii_isdigit(peek(reader)) ? 0 : absent;
    while (g_ascii_isdigit(peek(reader))) {
        number = 10 * number + *reader->next++ - '0';
        if (number > greatest)
            f_refuse(reader->position, "a number in this format is past the limit of %d", greatest);
    }
    return number;
}

static void add_byte(Reader *reader, int byte) {
    if (reader->bytes.count == LARGEST_FORMAT)
        f_refuse(reader->position, "this format has more edits than the limit of %d",
                 LARGEST_FORMAT / 4);
    LIST_APPEND(&reader->bytes, (char)byte);
}

static void add_edit(Reader *reader, char letter, int width, int digits, int exponent) {
    add_byte(reader, letter);
    add_byte(reader, width);
    add_byte(reader, digits);
    add_byte(reader, exponent);
}

static void read_text(Reader *reader) {
    const char *start = reader->next;
    const char quote = *reader->next++;
    size_t header = 0;
    for (size_t count = 0; *reader->next != quote || *++reader->next == quote; count++) {
        if (*reader->next == '\0')
            refuse_rest(reader, start);
        if (count % INT8_MAX == 0) {
            header = reader->bytes.count;
            add_edit(reader, 'Q', 0, 0, 0);
        }
        add_byte(reader, *reader->next++);
        LIST_AT(reader->bytes, header + 1)++;
    }
}

static void read_data_edit(Reader *reader) {
    const char *start = reader->next;
    char letter = peek(reader);
    if (letter == '\0' || strchr("IBOZFEDGLA", letter) == NULL)
        refuse_rest(reader, start);
    reader->next++;
    if (letter == 'E' && (take(reader, 'S') || reader->is_scaled))
        letter = 'S';
    const int width = read_number(reader, letter == 'A' ? 0 : -1, LARGEST_FIELD);
    const int digits = take(reader, '.') ? read_number(reader, -1, LARGEST_FIELD) : NO_DIGITS;
    const bool has_exponent = strchr("ESG", letter) != NULL && take(reader, 'E');
    const int exponent = has_exponent ? read_number(reader, -1, 9) : 0;
    if (width < 0 || digits < 0 || exponent < 0 ||
        (digits == NO_DIGITS && strchr("FEDS", letter) != NULL) ||
        (reader->is_scaled && strchr("FDG", letter) != NULL))
        refuse_rest(reader, start);
    add_edit(reader, letter, width, digits, exponent);
    reader->last_item = reader->bytes.count;
}

static void read_group(Reader *reader, int depth);

static void read_item(Reader *reader, int depth) {
    const char *text = reader->next;
    const bool is_unlimited = take(reader, '*');
    const int count = read_number(reader, 1, LARGEST_FORMAT);
    if (peek(reader) == '(' && depth == 1) {
        reader->restart = reader->bytes.count;
        add_edit(reader, is_unlimited ? '*' : '(', 0, 0, 0);
    }
    const size_t start = reader->bytes.count;
    if (peek(reader) == '(') {
        read_group(reader, depth + 1);
    } else if (peek(reader) == '\'' || peek(reader) == '"') {
        read_text(reader);
    } else if (peek(reader) == 'X' || peek(reader) == '/' || peek(reader) == ':') {
        add_edit(reader, g_ascii_toupper(*reader->next++), 1, 0, 0);
    } else if (take(reader, 'P')) {
        if (count > 1)
            refuse_rest(reader, text);
        reader->is_scaled = count == 1;
    } else {
        read_data_edit(reader);
    }
    const size_t length = reader->bytes.count - start;
    for (size_t index = 0; count > 1 && index < length * (size_t)(count - 1); index++)
        add_byte(reader, LIST_AT(reader->bytes, start + index));
}

static void read_group(Reader *reader, int depth) {
    if (depth > DEEPEST_GROUP || !take(reader, '('))
        refuse_rest(reader, reader->next);
    while (!take(reader, ')'))
        if (!take(reader, ','))
            read_item(reader, depth);
}

const IrExpression *f_compile_format(const char *text, bool has_items, Position position) {
    Reader reader = {.next = text, .position = position};
    add_edit(&reader, '(', 0, 0, 0);
    read_group(&reader, 1);
    /* Items that are left over then meet an edit that fits none. */
    if (reader.last_item <= reader.restart)
        add_edit(&reader, '?', 0, 0, 0);
    if (has_items && reader.last_item == 0)
        f_refuse(position, "this format has no edit for an item");
    add_edit(&reader, '\0', 0, 0, 0);
    return ir_string(reader.bytes.items, reader.bytes.count);
}
