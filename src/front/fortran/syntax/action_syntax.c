/* Executable statements other than assignments and constructs. Of those that no device can run,
 * only the names that they mention and the labels that they jump to are of interest. */
#include "front/fortran/syntax/reading.h"

#include <glib.h>
#include <string.h>

static void add_label(FReading *reading, const char *digits) {
    LIST_APPEND(&reading->statement->labels, (uint32_t)g_ascii_strtoull(digits, NULL, 10));
}

static void read_call(FReading *reading) {
    const FSyntax *call = f_read_primary(&reading->cursor);
    reading->statement->value = call;
    FOR_EACH (argument, call->operands)
        if ((*argument)->form == F_SYNTAX_STAR && (*argument)->spelling_length > 1)
            add_label(reading, (*argument)->spelling + 1);
}

static void read_target_name(FReading *reading) {
    reading->statement->name = f_accept_name(&reading->cursor);
}

static void read_label(FReading *reading) {
    uint32_t label = 0;
    if (!f_accept_number(&reading->cursor, &label))
        f_fail(&reading->cursor, "a label");
    LIST_APPEND(&reading->statement->labels, label);
}

static void read_labels(FReading *reading) {
    do
        read_label(reading);
    while (f_accept(&reading->cursor, ","));
    f_expect(&reading->cursor, ")");
}

/* "goto" ( label | "(" labels ")" [ "," ] expression | name [ [ "," ] "(" labels ")" ] ) */
static void read_goto(FReading *reading) {
    FCursor *cursor = &reading->cursor;
    if (f_accept(cursor, "(")) {
        read_labels(reading);
        f_accept(cursor, ",");
        reading->statement->value = f_read_expression(cursor);
    } else if (f_skip_name(cursor)) {
        reading->statement->kind = F_OTHER;
        reading->statement->name = "assigned goto";
        if (f_accept(cursor, ", (") || f_accept(cursor, "("))
            read_labels(reading);
    } else {
        read_label(reading);
    }
}

static void read_return(FReading *reading) {
    if (f_peek(&reading->cursor) == '\0')
        return;
    f_note_problem(&reading->cursor, "alternate returns are not supported");
    reading->statement->value = f_read_expression(&reading->cursor);
}

/* "stop" [ expression ] [ "," "quiet" "=" expression ] */
static void read_stop(FReading *reading) {
    FCursor *cursor = &reading->cursor;
    if (f_peek(cursor) != '\0' && f_peek(cursor) != ',')
        reading->statement->value = f_read_expression(cursor);
    if (f_accept(cursor, ",")) {
        f_note_problem(cursor, "'quiet' is not supported");
        LIST_APPEND(&reading->statement->operands, f_read_argument(cursor));
    }
}

static void read_error_stop(FReading *reading) {
    reading->statement->is_error = true;
    read_stop(reading);
}

static void read_items(FReading *reading) {
    f_accept(&reading->cursor, ",");
    while (f_peek(&reading->cursor) != '\0') {
        LIST_APPEND(&reading->statement->operands, f_read_expression(&reading->cursor));
        if (!f_accept(&reading->cursor, ","))
            return;
    }
}

static void read_print(FReading *reading) {
    reading->statement->value = f_read_argument(&reading->cursor);
    read_items(reading);
}

static bool has_keyword(const FSyntax *argument, const char *keyword) {
    return argument->keyword != NULL && strcmp(argument->keyword, keyword) == 0;
}

/* ( "(" specifiers ")" | unit or format ) [ "," ] [ items ] */
static void read_transfer(FReading *reading) {
    FStatement *statement = reading->statement;
    if (f_peek(&reading->cursor) == '(')
        statement->operands = f_read_arguments(&reading->cursor);
    else if (f_peek(&reading->cursor) != '\0')
        LIST_APPEND(&statement->operands, f_read_argument(&reading->cursor));
    FOR_EACH (specifier, statement->operands)
        if ((*specifier)->form == F_SYNTAX_INTEGER &&
            (has_keyword(*specifier, "err") || has_keyword(*specifier, "end") ||
             has_keyword(*specifier, "eor")))
            add_label(reading, (*specifier)->text);
    read_items(reading);
}

static bool is_specifier(const FSyntax *argument, const char *keyword) {
    return argument->keyword == NULL || has_keyword(argument, keyword);
}

/* With just a unit and a format, it is as good as a print statement. */
static void read_write(FReading *reading) {
    FStatement *statement = reading->statement;
    FCursor ahead = reading->cursor;
    const FSyntaxList specifiers = f_read_arguments(&ahead);
    const size_t unit = specifiers.count == 2 && has_keyword(specifiers.items[1], "unit") ? 1 : 0;
    if (specifiers.count != 2 || !is_specifier(specifiers.items[unit], "unit") ||
        !is_specifier(specifiers.items[1 - unit], "fmt")) {
        statement->kind = F_OTHER;
        statement->name = "write";
        read_transfer(reading);
        return;
    }
    reading->cursor = ahead;
    if (specifiers.items[unit]->form != F_SYNTAX_STAR)
        statement->target = specifiers.items[unit];
    statement->value = specifiers.items[1 - unit];
    read_items(reading);
}

/* [ type "::" ] arguments ")" */
static void read_objects(FReading *reading) {
    FCursor *cursor = &reading->cursor;
    reading->statement->type = f_accept_type_prefix(cursor);
    do
        LIST_APPEND(&reading->statement->operands, f_read_argument(cursor));
    while (f_accept(cursor, ","));
    f_expect(cursor, ")");
}

static const FOpening openings[] = {
    {"call", F_CALL, F_ROLE_PLAIN, read_call},
    {"cycle", F_CYCLE, F_ROLE_PLAIN, read_target_name},
    {"exit", F_EXIT, F_ROLE_PLAIN, read_target_name},
    {"go to", F_GOTO, F_ROLE_PLAIN, read_goto},
    {"continue", F_CONTINUE, F_ROLE_PLAIN, NULL},
    {"return", F_RETURN, F_ROLE_PLAIN, read_return},
    {"stop", F_STOP, F_ROLE_PLAIN, read_stop},
    {"error stop", F_STOP, F_ROLE_PLAIN, read_error_stop},
    {"print", F_PRINT, F_ROLE_PLAIN, read_print},
    {"write", F_PRINT, F_ROLE_PLAIN, read_write},
    {"allocate (", F_ALLOCATE, F_ROLE_PLAIN, read_objects},
    {"deallocate (", F_DEALLOCATE, F_ROLE_PLAIN, read_objects},
    {"nullify (", F_NULLIFY, F_ROLE_PLAIN, read_objects},
};

/* All have the form of an input or output statement. */
static const char *const host_statements[] = {
    "read",       "open",       "close",     "inquire",     "rewind",      "backspace", "end file",
    "flush",      "wait",       "pause",     "sync all",    "sync images", "sync team", "lock",
    "event post", "event wait", "form team", "sync memory", "fail image",  "unlock",
};

bool f_read_action(FReading *reading) {
    if (f_read_by_table(reading, openings, COUNT_OF(openings)))
        return true;
    for (size_t index = 0; index < COUNT_OF(host_statements); index++) {
        if (f_accept(&reading->cursor, host_statements[index])) {
            reading->statement->name = host_statements[index];
            read_transfer(reading);
            return true;
        }
    }
    FCursor ahead = reading->cursor;
    uint32_t label = 0;
    if (!f_accept(&ahead, "assign") || !f_accept_number(&ahead, &label))
        return false;
    reading->cursor = ahead;
    reading->statement->name = "assign";
    f_expect(&reading->cursor, "to");
    LIST_APPEND(&reading->statement->operands, f_read_name(&reading->cursor));
    return true;
}
