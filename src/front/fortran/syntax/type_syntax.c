/* Type specifications (Fortran 2018, 7.3.2), and the sizes after a star that older programs use. */
#include "front/fortran/syntax/cursor.h"

#include <glib.h>
#include <string.h>

static const struct {
    const char *word;
    FTypeSyntax type;
} intrinsic_types[] = {
    {"integer", {.category = F_INTEGER}},
    {"real", {.category = F_REAL}},
    {"complex", {.category = F_COMPLEX}},
    {"logical", {.category = F_LOGICAL}},
    {"character", {.category = F_CHARACTER}},
    {"double precision", {.category = F_REAL, .is_double = true}},
    {"double complex", {.category = F_COMPLEX, .is_double = true}},
    {"byte", {.category = F_INTEGER, .star_size = 1}},
};

/* length: digits | "(" argument ")". The digits end at any letter: `character*8e1`. */
const FSyntax *f_read_star_length(FCursor *cursor) {
    if (f_accept(cursor, "(")) {
        const FSyntax *length = f_read_argument(cursor);
        f_expect(cursor, ")");
        return length;
    }
    const size_t start = cursor->at;
    uint32_t number = 0;
    if (!f_accept_number(cursor, &number))
        f_fail(cursor, "a length");
    FSyntax *length = f_new_syntax(cursor, F_SYNTAX_INTEGER, start);
    length->text = f_spelling(length);
    length->length = length->spelling_length;
    return length;
}

/* selector: "(" [ "len" "=" ] length [ "," [ "kind" "=" ] kind ] ")" | "(" [ "kind" "=" ] kind ")"
 */
static void read_selector(FCursor *cursor, FTypeSyntax *type) {
    const size_t after = f_after_group(cursor);
    f_expect(cursor, "(");
    bool is_length = type->category == F_CHARACTER;
    do {
        FSyntax *value = f_read_argument(cursor);
        if (value->keyword != NULL)
            is_length = strcmp(value->keyword, "len") == 0;
        value->keyword = NULL;
        *(is_length ? &type->length : &type->kind) = value;
        is_length = false;
    } while (f_accept(cursor, ","));
    f_expect(cursor, ")");
    cursor->at = after;
}

static bool sees_selector(FCursor *cursor, bool precedes_letters) {
    if (f_peek(cursor) != '(' || !precedes_letters)
        return f_peek(cursor) == '(';
    FCursor ahead = *cursor;
    ahead.at = f_after_group(cursor);
    return f_peek(&ahead) == '(';
}

/* Where a derived type may be named instead, the word must be whole. */
static FTypeSyntax *accept_intrinsic(FCursor *cursor, bool precedes_letters, bool is_whole) {
    for (size_t index = 0; index < COUNT_OF(intrinsic_types); index++) {
        FCursor ahead = *cursor;
        if (!f_accept(&ahead, intrinsic_types[index].word))
            continue;
        const char next = f_peek_at(&ahead, 0);
        if (is_whole &&
            (g_ascii_isalnum(next) || next == '_' || intrinsic_types[index].type.star_size != 0))
            continue;
        *cursor = ahead;
        FTypeSyntax *type = arena_copy(&intrinsic_types[index].type, sizeof(FTypeSyntax));
        if (sees_selector(cursor, precedes_letters))
            read_selector(cursor, type);
        else if (type->category == F_CHARACTER && f_accept(cursor, "*"))
            type->length = f_read_star_length(cursor);
        else if (f_accept(cursor, "*") && !f_accept_number(cursor, &type->star_size))
            f_fail(cursor, "a size");
        return type;
    }
    return NULL;
}

FTypeSyntax *f_read_type_name(FCursor *cursor) {
    FTypeSyntax *type = accept_intrinsic(cursor, false, true);
    if (type != NULL)
        return type;
    type = NEW(FTypeSyntax);
    type->category = f_accept(cursor, "*") ? F_TYPELESS : F_DERIVED;
    if (type->category == F_DERIVED)
        type->name = f_expect_name(cursor);
    type->is_parameterized = f_peek(cursor) == '(';
    if (type->is_parameterized)
        cursor->at = f_after_group(cursor);
    return type;
}

FTypeSyntax *f_accept_type(FCursor *cursor, bool precedes_letters) {
    const bool is_polymorphic = f_accept(cursor, "class (");
    if (!is_polymorphic && !f_accept(cursor, "type ("))
        return accept_intrinsic(cursor, precedes_letters, false);
    FTypeSyntax *type = f_read_type_name(cursor);
    type->is_polymorphic = is_polymorphic;
    f_expect(cursor, ")");
    return type;
}

FTypeSyntax *f_accept_type_prefix(FCursor *cursor) {
    FCursor ahead = *cursor;
    uint32_t size = 0;
    if (!f_skip_name(&ahead))
        return NULL;
    f_skip_name(&ahead);
    if (f_accept(&ahead, "*"))
        f_accept_number(&ahead, &size);
    if (f_peek(&ahead) == '(')
        ahead.at = f_after_group(&ahead);
    if (!f_sees(&ahead, "::"))
        return NULL;
    FTypeSyntax *type = f_read_type_name(cursor);
    f_expect(cursor, "::");
    return type;
}
