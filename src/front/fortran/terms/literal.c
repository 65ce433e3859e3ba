/* Literal constants and their kinds. */
#include "front/fortran/terms/resolver.h"

#include <glib.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

uint8_t f_checked_kind(FCategory category, const FTerm *kind) {
    int64_t value = 0;
    if (!f_integer_value(kind, &value))
        f_refuse(kind->position, "the kind '%s' is not an integer constant", f_term_text(kind));
    const bool is_real = category == F_REAL || category == F_COMPLEX;
    const bool exists = value > 0 && value <= 16 &&
                        (is_real                   ? f_real_model((uint8_t)value) != NULL
                         : category == F_CHARACTER ? value == 1
                                                   : (value & (value - 1)) == 0);
    if (!exists)
        f_refuse(kind->position, "kind %" PRId64 " is not supported for this type", value);
    return (uint8_t)value;
}

static uint8_t promoted(const FOptions *options, FCategory category, uint8_t kind) {
    const uint8_t other = category == F_INTEGER && kind == 4 ? options->kind_for_integer4
                          : category == F_REAL && kind == 4  ? options->kind_for_real4
                          : category == F_REAL && kind == 8  ? options->kind_for_real8
                                                             : 0;
    return other != 0 ? other : kind;
}

static FType literal_type(FScope *scope, const FSyntax *syntax, FCategory category) {
    const FOptions *options = f_scope_options(scope);
    if (syntax->kind == NULL)
        return f_default_type(options, category);
    const uint8_t kind = f_checked_kind(category, f_resolve(scope, syntax->kind));
    return f_plain_type(category, promoted(options, category, kind));
}

static uint64_t digits_value(const FSyntax *syntax, const char *digits, unsigned base) {
    guint64 value = 0;
    if (!g_ascii_string_to_unsigned(digits, base, 0, UINT64_MAX, &value, NULL))
        f_refuse(syntax->position, "'%s' is not a number of at most 64 bits", f_spelling(syntax));
    return value;
}

static const FTerm *integer_literal(FScope *scope, const FSyntax *syntax) {
    const FTerm *value =
        f_checked_integer(literal_type(scope, syntax, F_INTEGER),
                          digits_value(syntax, syntax->text, 10), syntax->position);
    if (value == NULL)
        f_refuse(syntax->position, "'%s' is not a number of at most 64 bits", f_spelling(syntax));
    return value;
}

static const FTerm *real_literal(FScope *scope, const FSyntax *syntax) {
    const FOptions *options = f_scope_options(scope);
    FType type = literal_type(scope, syntax, F_REAL);
    char *text = arena_format("%s", syntax->text);
    char *letter = strpbrk(text, "dq");
    if (letter != NULL) {
        type.kind = *letter == 'd' ? promoted(options, F_REAL, options->double_kind) : 16;
        *letter = 'e';
    }
    const long double value = type.kind == 4   ? strtof(text, NULL)
                              : type.kind == 8 ? strtod(text, NULL)
                                               : strtold(text, NULL);
    if (isinf(value))
        report_warning(syntax->position, "this constant overflows %s", f_type_text(type));
    return f_number_constant(type, value, 0);
}

static const FTerm *complex_literal(FScope *scope, const FSyntax *syntax) {
    const FTerm *parts[2] = {0};
    for (size_t index = 0; index < 2; index++) {
        const FTerm *part = f_resolve(scope, LIST_AT(syntax->operands, index));
        if (part->kind != F_TERM_CONSTANT || part->type.category > F_REAL)
            f_refuse(part->position, "a part of a complex constant must be a constant; use cmplx");
        parts[index] = part;
    }
    FType type = f_common_type(parts[0]->type, parts[1]->type);
    if (type.category == F_INTEGER)
        type = f_default_type(f_scope_options(scope), F_REAL);
    return f_number_constant(f_plain_type(F_COMPLEX, type.kind), f_convert(type, parts[0])->real,
                             f_convert(type, parts[1])->real);
}

static const FTerm *bits_literal(const FSyntax *syntax) {
    const unsigned base = syntax->text[0] == 'b' ? 2 : syntax->text[0] == 'o' ? 8 : 16;
    return f_whole_constant(f_plain_type(F_TYPELESS, 8),
                            (int64_t)digits_value(syntax, syntax->text + 1, base));
}

const FTerm *f_resolve_literal(FScope *scope, const FSyntax *syntax) {
    switch (syntax->form) {
    case F_SYNTAX_INTEGER:
        return integer_literal(scope, syntax);
    case F_SYNTAX_REAL:
        return real_literal(scope, syntax);
    case F_SYNTAX_COMPLEX:
        return complex_literal(scope, syntax);
    case F_SYNTAX_BOZ:
        return bits_literal(syntax);
    case F_SYNTAX_LOGICAL:
        return f_whole_constant(literal_type(scope, syntax, F_LOGICAL), syntax->text[0] == 't');
    default:
        literal_type(scope, syntax, F_CHARACTER);
        return f_string_constant(syntax->text, syntax->length);
    }
}
