/* Decides what kind a statement is. Whatever has the shape of an assignment is one, whichever
 * keyword it seems to start with; every other statement is known by its first words. */
#include "front/fortran/syntax/reading.h"

#include <string.h>

bool f_read_by_table(FReading *reading, const FOpening *table, size_t count) {
    const char first = f_peek(&reading->cursor);
    for (const FOpening *row = table; row < table + count; row++) {
        if (row->pattern[0] == first && f_accept(&reading->cursor, row->pattern)) {
            reading->statement->kind = row->kind;
            reading->role = row->role;
            if (row->read != NULL)
                row->read(reading);
            return true;
        }
    }
    return false;
}

void f_skip_rest(FReading *reading) {
    reading->cursor.at = reading->cursor.end;
}

/* name { group | ( "%" | "." ) name } "=", and no comma after it, which `DO10I=1,5` has. */
static bool sees_assignment(FCursor cursor) {
    if (!f_skip_name(&cursor))
        return false;
    for (;;) {
        const char next = f_peek(&cursor);
        if (next == '(' || next == '[')
            cursor.at = f_after_group(&cursor);
        else if (!f_accept(&cursor, "%") && !f_accept(&cursor, "."))
            return next == '=' && f_find_outside(&cursor, ",") == cursor.end;
        else if (!f_skip_name(&cursor))
            return false;
    }
}

static void read_assignment(FReading *reading) {
    FStatement *statement = reading->statement;
    statement->target = f_read_primary(&reading->cursor);
    statement->kind = f_accept(&reading->cursor, "=>") ? F_POINTER_ASSIGN : F_ASSIGN;
    if (statement->kind == F_ASSIGN)
        f_expect(&reading->cursor, "=");
    statement->value = f_read_expression(&reading->cursor);
}

static const char *accept_construct_name(FCursor *cursor) {
    FCursor ahead = *cursor;
    if (!f_skip_name(&ahead) || !f_accept(&ahead, ":") || f_peek(&ahead) == ':')
        return NULL;
    const char *name = f_accept_name(cursor);
    *cursor = ahead;
    return name;
}

static void read_by_keyword(FReading *reading) {
    reading->statement->name = accept_construct_name(&reading->cursor);
    if (f_read_header(reading) || f_read_construct_statement(reading) || f_read_action(reading) ||
        f_read_declaration(reading))
        return;
    reading->statement->name = "unknown";
    f_fail(&reading->cursor, "a statement");
}

static void read_from_cursor(FReading *reading) {
    FStatement *statement = NEW(FStatement);
    statement->kind = F_OTHER;
    statement->text = reading->cursor.text;
    statement->position = f_cursor_position(&reading->cursor);
    statement->offset = (uint32_t)reading->cursor.at;
    reading->statement = statement;
    if (f_peek(&reading->cursor) == '\0' && statement->offset == 0)
        statement->kind = F_CONTINUE; /* a label alone */
    else if (sees_assignment(reading->cursor))
        read_assignment(reading);
    else
        read_by_keyword(reading);
    f_expect_end(&reading->cursor);
    statement->problem = reading->cursor.problem;
    if (reading->unit != NULL)
        reading->unit->problem = statement->problem;
}

void f_read_governed(FReading *reading) {
    reading->role = F_ROLE_PLAIN;
    reading->statement->end = reading->cursor.text;
    if (!f_descend(&reading->cursor))
        return;
    FReading inner = {
        .cursor = reading->cursor, .surroundings = F_AMONG_STATEMENTS, .construct = F_OTHER};
    inner.cursor.problem = NULL;
    read_from_cursor(&inner);
    if (inner.role == F_ROLE_PLAIN && f_is_executable(inner.statement)) {
        inner.statement->owner = reading->statement;
        LIST_APPEND(&reading->statement->body, inner.statement);
        reading->cursor.at = inner.cursor.at;
    } else {
        f_fail(&reading->cursor, "an action statement");
    }
    reading->cursor.depth--;
}

FReading f_read_statement(const FText *text, FSurroundings surroundings, FStatementKind construct) {
    FReading reading = {.cursor = {.text = text, .end = strlen(text->text)},
                        .surroundings = surroundings,
                        .construct = construct};
    read_from_cursor(&reading);
    reading.statement->label = text->label;
    return reading;
}
