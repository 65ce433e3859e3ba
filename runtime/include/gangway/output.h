/* Fortran's print and stop in device code. A statement gathers its text in a line, which goes out
 * in one printf, so that threads do not mix theirs. A GPU's printf has none of Fortran's forms, so
 * the digits are worked out here, exactly.
 *
 * The compiler turns a format into edits of four bytes: a letter, a width, a count of digits
 * (GW_NO_DIGITS if there is none) and one of exponent digits. Beside Fortran's letters there are
 * 'S' for ES, 'Q' for as many bytes of text as its width, which follow it, '(' or '*' where the
 * format starts again, with or without a new line, and 0 at the end. */
#ifndef GANGWAY_OUTPUT_H
#define GANGWAY_OUTPUT_H

#ifdef __CUDACC__
#define GW_OUTPUT static __device__ __noinline__
#else
#define GW_OUTPUT static __attribute__((unused, cold))
#endif

enum { GW_NO_DIGITS = 255, GW_LINE_BYTES = 448, GW_FIELD_BYTES = 576, GW_DECIMAL_DIGITS = 776 };

/* In the 512 bytes that the compiler sets aside. */
typedef struct {
    const gw_u8 *next, *again; /* null in list-directed output */
    const char *file;
    int line, used, blanks; /* blanks count only if something follows them */
    bool follows_text;
    char text[GW_LINE_BYTES + 1];
} GwLine;

typedef struct {
    int length;
    char text[GW_FIELD_BYTES];
} GwField;

/* 0.DIGITS times ten to the power of `point`, with the last digit first. Zero has no digits. */
typedef struct {
    int count, point;
    bool is_negative;
    gw_u8 digits[GW_DECIMAL_DIGITS];
} GwDecimal;

/* ---- The line ---- */

GW_OUTPUT void gw_line_flush(GwLine *line) {
    line->text[line->used] = 0;
    gw_printf("%s", line->text);
    line->used = 0;
}

GW_OUTPUT void gw_line_put(GwLine *line, char character, gw_i64 count) {
    for (; count > 0; count--) {
        if (line->used == GW_LINE_BYTES)
            gw_line_flush(line);
        line->text[line->used++] = character == 0 ? ' ' : character;
    }
}

/* At the right of `width` columns, or of as many as it needs if that is 0. */
GW_OUTPUT void gw_line_text(GwLine *line, const char *text, gw_i64 length, int width) {
    gw_line_put(line, ' ', line->blanks);
    line->blanks = 0;
    if (width > 0 && length > width) {
        gw_line_put(line, '*', width);
        return;
    }
    gw_line_put(line, ' ', width - length);
    for (gw_i64 index = 0; index < length; index++)
        gw_line_put(line, text[index], 1);
}

GW_OUTPUT void gw_line_break(GwLine *line) {
    line->blanks = 0;
    gw_line_put(line, '\n', 1);
}

/* Carries out the edits up to the next one for an item. */
GW_OUTPUT const gw_u8 *gw_line_advance(GwLine *line, bool has_item) {
    for (;;) {
        const gw_u8 *edit = line->next;
        line->next += 4;
        if (edit[0] == 'Q') {
            gw_line_text(line, (const char *)line->next, edit[1], 0);
            line->next += edit[1];
        } else if (edit[0] == 'X') {
            line->blanks += edit[1];
        } else if (edit[0] == '/') {
            gw_line_break(line);
        } else if (edit[0] == '(' || edit[0] == '*') {
            line->again = edit;
        } else if (!has_item || (edit[0] != 0 && edit[0] != ':')) {
            return edit;
        } else if (edit[0] == 0) {
            if (line->again[0] == '(')
                gw_line_break(line);
            line->next = line->again;
        }
    }
}

/* The edit for the next item, which must have one of the letters; null if there is no format. */
GW_OUTPUT const gw_u8 *gw_line_edit(GwLine *line, const char *letters, bool is_text) {
    if (line->next == 0) {
        line->blanks = !is_text || !line->follows_text;
        line->follows_text = is_text;
        return 0;
    }
    const gw_u8 *edit = gw_line_advance(line, true);
    while (*letters != 0 && *letters != edit[0])
        letters++;
    if (*letters == 0)
        gw_fail("an item of this output does not fit its format", line->file, line->line, "");
    return edit;
}

/* ---- Numbers ---- */

GW_OUTPUT void gw_field_add(GwField *field, const char *text) {
    while (*text != 0)
        field->text[field->length++] = *text++;
}

GW_OUTPUT void gw_field_integer(GwField *field, gw_u64 value, int least_digits, unsigned base) {
    int count = 0;
    for (gw_u64 rest = value; rest != 0 || count < least_digits; rest /= base)
        count++;
    field->length += count;
    for (int place = 1; place <= count; place++, value /= base)
        field->text[field->length - place] = "0123456789ABCDEF"[value % base];
}

GW_OUTPUT void gw_decimal_multiply(GwDecimal *decimal, gw_u64 factor) {
    gw_u64 carry = 0;
    for (int index = 0; index < decimal->count || carry != 0; index++, carry /= 10) {
        if (index == decimal->count)
            decimal->digits[decimal->count++] = 0;
        carry += decimal->digits[index] * factor;
        decimal->digits[index] = (gw_u8)(carry % 10);
    }
}

/* A finite number is an integer times a power of two, and a half is five tenths. */
GW_OUTPUT void gw_decimal_set(GwDecimal *decimal, double value) {
    int exponent = 0;
    const double fraction = GW_LIBRARY(frexp)(GW_LIBRARY(fabs)(value), &exponent);
    gw_u64 integer = (gw_u64)(fraction * 9007199254740992.0);
    for (exponent -= 53; exponent < 0 && integer % 2 == 0; exponent++)
        integer /= 2;
    decimal->is_negative = gw_signbit(value) != 0;
    decimal->count = integer != 0;
    decimal->digits[0] = 1;
    gw_decimal_multiply(decimal, integer);
    for (int step = 0; step < (exponent < 0 ? -exponent : exponent); step++)
        gw_decimal_multiply(decimal, exponent < 0 ? 5 : 2);
    decimal->point = decimal->count + (exponent < 0 ? exponent : 0);
}

/* Counted from the first. */
GW_OUTPUT int gw_decimal_digit(const GwDecimal *decimal, int index) {
    return index >= 0 && index < decimal->count ? decimal->digits[decimal->count - 1 - index] : 0;
}

/* To the nearest, and a tie to the even digit. Digits past those kept are left as they are. */
GW_OUTPUT void gw_decimal_round(GwDecimal *decimal, int kept) {
    bool breaks_tie = gw_decimal_digit(decimal, kept - 1) % 2 != 0;
    for (int index = kept + 1; index < decimal->count; index++)
        breaks_tie |= gw_decimal_digit(decimal, index) != 0;
    if (gw_decimal_digit(decimal, kept) + breaks_tie <= 5)
        return;
    int index = decimal->count - kept;
    for (; index < decimal->count && decimal->digits[index] == 9; index++)
        decimal->digits[index] = 0;
    if (index == decimal->count) {
        decimal->digits[decimal->count++] = 0;
        decimal->point++;
    }
    decimal->digits[index]++;
}

/* `whole` digits before the point and `decimals` after it. The zero
 * before a fraction is written where there is room for it. */
GW_OUTPUT void gw_field_digits(GwField *field, const GwDecimal *decimal, int whole, int decimals,
                               int room) {
    gw_field_add(field, decimal->is_negative ? "-" : "");
    if (whole <= 0 && (decimals == 0 || decimal->is_negative + 2 + decimals <= room))
        gw_field_add(field, "0");
    for (int index = 0; index < whole; index++)
        field->text[field->length++] = (char)('0' + gw_decimal_digit(decimal, index));
    gw_field_add(field, ".");
    for (int index = whole; index < whole + decimals; index++)
        field->text[field->length++] = (char)('0' + gw_decimal_digit(decimal, index));
}

/* `whole` is 1 for the scientific form, else 0. With no exponent digits given there are two, or
 * three in place of the letter. */
GW_OUTPUT void gw_field_scaled(GwField *field, GwDecimal *decimal, const gw_u8 *edit, int whole,
                               int decimals) {
    gw_decimal_round(decimal, whole + decimals);
    const int exponent = decimal->count == 0 ? 0 : decimal->point - whole;
    const int size = exponent < 0 ? -exponent : exponent;
    const int digits = edit[3] != 0 ? edit[3] : 2;
    gw_field_digits(field, decimal, whole, decimals,
                    edit[1] == 0 ? GW_FIELD_BYTES : edit[1] - digits - 2);
    if (edit[3] != 0 || size < 100)
        gw_field_add(field, edit[0] == 'D' ? "D" : "E");
    gw_field_add(field, exponent < 0 ? "-" : "+");
    gw_field_integer(field, (gw_u64)size, digits, 10);
}

/* Where a G edit needs an exponent, it has `whole` digits before the point and `decimals` after. */
GW_OUTPUT void gw_field_real(GwField *field, double value, const gw_u8 *edit, int whole,
                             int decimals) {
    if (!gw_isfinite(value)) {
        gw_field_add(field, value < 0 ? "-" : "");
        gw_field_add(field, value != value               ? "NaN"
                            : edit[1] >= 8 + (value < 0) ? "Infinity"
                                                         : "Inf");
        return;
    }
    GwDecimal decimal;
    gw_decimal_set(&decimal, value);
    if (edit[0] == 'F') {
        gw_decimal_round(&decimal, decimal.point + edit[2]);
        gw_field_digits(field, &decimal, decimal.point, edit[2], edit[1]);
        return;
    }
    if (edit[0] == 'G') {
        gw_decimal_round(&decimal, edit[2]);
        const int point = decimal.count == 0 ? 1 : decimal.point;
        const int blanks = edit[1] == 0 ? 0 : edit[3] != 0 ? edit[3] + 2 : 4;
        if (point >= 0 && point <= edit[2]) {
            gw_field_digits(field, &decimal, point, edit[2] - point,
                            edit[1] == 0 ? GW_FIELD_BYTES : edit[1] - blanks);
            for (int count = 0; count < blanks; count++)
                gw_field_add(field, " ");
            return;
        }
        gw_decimal_set(&decimal, value);
    }
    gw_field_scaled(field, &decimal, edit, whole, decimals);
}

/* ---- What generated code calls ---- */

GW_OUTPUT void gw_output_start(void *room, const void *format, const void *file, int number) {
    GwLine *line = (GwLine *)room;
    line->next = line->again = (const gw_u8 *)format;
    line->file = (const char *)file;
    line->line = number;
    line->used = line->blanks = 0;
    line->follows_text = false;
}

GW_OUTPUT void gw_output_integer(void *room, gw_i64 value, int kind) {
    GwLine *line = (GwLine *)room;
    const gw_u8 *edit = gw_line_edit(line, "IGZOB", false);
    const int letter = edit == 0 ? 'I' : edit[0];
    const unsigned base = letter == 'Z' ? 16 : letter == 'O' ? 8 : letter == 'B' ? 2 : 10;
    const gw_u64 bits = (gw_u64)value & ~0ULL >> (64 - 8 * kind);
    const int listed = kind == 1 ? 4 : kind == 2 ? 6 : kind == 4 ? 11 : 20;
    GwField field;
    field.length = 0;
    gw_field_add(&field, value < 0 && base == 10 ? "-" : "");
    gw_field_integer(&field,
                     base != 10  ? bits
                     : value < 0 ? 0 - (gw_u64)value
                                 : (gw_u64)value,
                     edit == 0 || letter == 'G' || edit[2] == GW_NO_DIGITS ? 1 : edit[2], base);
    gw_line_text(line, field.text, field.length, edit == 0 ? listed : edit[1]);
}

GW_OUTPUT void gw_output_logical(void *room, bool value) {
    GwLine *line = (GwLine *)room;
    const gw_u8 *edit = gw_line_edit(line, "LG", false);
    gw_line_text(line, value ? "T" : "F", 1, edit == 0 ? 1 : edit[1]);
}

GW_OUTPUT void gw_output_real(void *room, double value, int kind) {
    GwLine *line = (GwLine *)room;
    const gw_u8 *given = gw_line_edit(line, "FEDSG", false);
    gw_u8 edit[4] = {'G', (gw_u8)(kind == 4 ? 16 : 25), (gw_u8)(kind == 4 ? 9 : 17),
                     (gw_u8)(kind == 4 ? 2 : 3)};
    for (int index = 0; given != 0 && index < 4; index++)
        edit[index] = given[index] == GW_NO_DIGITS ? edit[index] : given[index];
    GwField field;
    field.length = 0;
    gw_field_real(&field, value, edit, given == 0 || edit[0] == 'S', edit[2] - (given == 0));
    gw_line_text(line, field.text, field.length, edit[1]);
}

GW_OUTPUT void gw_output_complex(void *room, double real, double imaginary, int kind) {
    GwLine *line = (GwLine *)room;
    if (line->next != 0) {
        gw_output_real(room, real, kind);
        gw_output_real(room, imaginary, kind);
        return;
    }
    const gw_u8 edit[4] = {'G', 0, (gw_u8)(kind == 4 ? 9 : 17), (gw_u8)(kind == 4 ? 2 : 3)};
    GwField field;
    field.length = 0;
    gw_field_add(&field, "(");
    gw_field_real(&field, real, edit, 1, edit[2]);
    gw_field_add(&field, ",");
    gw_field_real(&field, imaginary, edit, 1, edit[2]);
    gw_field_add(&field, ")");
    gw_line_edit(line, "", false);
    gw_line_text(line, field.text, field.length, kind == 4 ? 35 : 53);
}

GW_OUTPUT void gw_output_text(void *room, const void *text, gw_i64 length) {
    GwLine *line = (GwLine *)room;
    const gw_u8 *edit = gw_line_edit(line, "AG", true);
    const int width = edit == 0 ? 0 : edit[1];
    gw_line_text(line, (const char *)text, width > 0 && length > width ? width : length, width);
}

GW_OUTPUT void gw_output_end(void *room) {
    GwLine *line = (GwLine *)room;
    if (line->next != 0)
        gw_line_advance(line, false);
    gw_line_break(line);
    gw_line_flush(line);
}

/* The line is the message. */
GW_OUTPUT void gw_output_stop(void *room) {
    GwLine *line = (GwLine *)room;
    gw_line_advance(line, false);
    line->text[line->used] = 0;
    gw_fail(line->text, line->file, line->line, "");
}

#endif
