/* The statements that start program units and procedures (Fortran 2018, 14 and 15.6.2). */
#include "front/fortran/syntax/reading.h"

static bool accept_prefix(FCursor *cursor, FUnit *unit, bool *is_impure) {
    static const struct {
        const char *word;
        FAttributes attributes;
    } prefixes[] = {
        {"pure", F_PURE},           {"elemental", F_ELEMENTAL | F_PURE},
        {"recursive", F_RECURSIVE}, {"non_recursive", 0},
        {"module", F_SEPARATE},
    };
    for (size_t index = 0; index < COUNT_OF(prefixes); index++) {
        if (f_accept_word(cursor, prefixes[index].word)) {
            unit->attributes |= prefixes[index].attributes;
            return true;
        }
    }
    if (f_accept_word(cursor, "impure")) {
        *is_impure = true;
        return true;
    }
    if (unit->type != NULL)
        return false;
    unit->type = f_accept_type(cursor, false);
    return unit->type != NULL;
}

static void read_dummies(FCursor *cursor, FUnit *unit) {
    if (!f_accept(cursor, "(") || f_accept(cursor, ")"))
        return;
    do
        LIST_APPEND(&unit->dummies, f_accept(cursor, "*") ? "*" : f_expect_name(cursor));
    while (f_accept(cursor, ","));
    f_expect(cursor, ")");
}

static void read_suffixes(FCursor *cursor, FUnit *unit) {
    for (;;) {
        if (f_accept(cursor, "result (")) {
            unit->result = f_expect_name(cursor);
            f_expect(cursor, ")");
        } else if (f_accept(cursor, "bind")) {
            unit->attributes |= F_BIND;
            unit->binding_name = f_read_binding_name(cursor);
        } else {
            return;
        }
    }
}

/* { prefix } ( "subroutine" | "function" ) name [ dummies ] { suffix }. A main program in fixed
 * form may start with `real functions(10)`, which declares an array. */
static bool read_procedure_header(FCursor *cursor, FUnit *unit, bool may_be_declaration) {
    bool is_impure = false;
    while (accept_prefix(cursor, unit, &is_impure))
        continue;
    if (is_impure)
        unit->attributes &= ~(FAttributes)F_PURE;
    if (f_accept_word(cursor, "function"))
        unit->kind = F_FUNCTION;
    else if (unit->type == NULL && f_accept(cursor, "subroutine"))
        unit->kind = F_SUBROUTINE;
    else
        return false;
    unit->name = f_expect_name(cursor);
    if (unit->kind == F_FUNCTION && f_peek(cursor) != '(')
        f_fail(cursor, "'('");
    read_dummies(cursor, unit);
    read_suffixes(cursor, unit);
    f_expect_end(cursor);
    return cursor->problem == NULL || unit->type == NULL || !may_be_declaration;
}

static bool read_outermost_header(FCursor *cursor, FUnit *unit) {
    if (f_accept(cursor, "program")) {
        unit->kind = F_PROGRAM;
    } else if (f_accept(cursor, "module")) {
        unit->kind = F_MODULE;
    } else if (f_accept(cursor, "block data")) {
        unit->kind = F_BLOCK_DATA;
    } else if (f_accept(cursor, "submodule (")) {
        unit->kind = F_SUBMODULE;
        unit->ancestor = f_expect_name(cursor);
        unit->parent = f_accept(cursor, ":") ? f_expect_name(cursor) : NULL;
        f_expect(cursor, ")");
    } else {
        return false;
    }
    const bool is_nameless = unit->kind == F_BLOCK_DATA && f_peek(cursor) == '\0';
    unit->name = is_nameless ? "" : f_expect_name(cursor);
    return true;
}

bool f_read_header(FReading *reading) {
    const FSurroundings surroundings = reading->surroundings;
    if (surroundings == F_AMONG_STATEMENTS || surroundings == F_AMONG_BINDINGS)
        return false;
    FCursor cursor = reading->cursor;
    FUnit unit = {.header = cursor.text};
    if (surroundings == F_AMONG_PROCEDURES && f_accept(&cursor, "module procedure")) {
        unit.kind = F_MODULE_PROCEDURE;
        unit.attributes = F_SEPARATE;
        unit.name = f_expect_name(&cursor);
    } else if (!(surroundings == F_OUTSIDE_UNITS && read_outermost_header(&cursor, &unit)) &&
               !read_procedure_header(&cursor, &unit, surroundings == F_OUTSIDE_UNITS)) {
        return false;
    }
    unit.position = reading->statement->position;
    reading->cursor = cursor;
    reading->unit = arena_copy(&unit, sizeof(unit));
    reading->role = F_ROLE_HEADER;
    return true;
}
