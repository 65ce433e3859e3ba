/* The statements that open, divide and end constructs (Fortran 2018, 10.2.3, 10.2.4 and 11.1).
 * Whatever is wrong inside a statement's parentheses, reading goes on after them, since what comes
 * there decides whether a construct starts. */
#include "front/fortran/syntax/reading.h"

#include <glib.h>
#include <string.h>

/* For the readers of patterns that end in a parenthesis. */
static size_t after_parentheses(const FCursor *cursor) {
    const size_t closing = f_find_outside(cursor, ")");
    return MIN(closing + 1, cursor->end);
}

static void read_condition(FReading *reading) {
    const size_t after = after_parentheses(&reading->cursor);
    reading->statement->value = f_read_expression(&reading->cursor);
    f_expect(&reading->cursor, ")");
    reading->cursor.at = after;
}

static void skip_construct_name(FReading *reading) {
    f_skip_name(&reading->cursor);
}

static void read_arithmetic_if(FReading *reading) {
    reading->statement->kind = F_ARITHMETIC_IF;
    reading->role = F_ROLE_PLAIN;
    for (size_t index = 0; index < 3; index++) {
        uint32_t label = 0;
        if (index > 0)
            f_expect(&reading->cursor, ",");
        if (!f_accept_number(&reading->cursor, &label))
            f_fail(&reading->cursor, "a label");
        LIST_APPEND(&reading->statement->labels, label);
    }
}

/* "if" "(" expression ")" ( "then" | label "," label "," label | statement ) */
static void read_if(FReading *reading) {
    read_condition(reading);
    FCursor ahead = reading->cursor;
    if (f_accept(&ahead, "then") && f_peek(&ahead) == '\0')
        reading->cursor = ahead;
    else if (g_ascii_isdigit(f_peek(&reading->cursor)))
        read_arithmetic_if(reading);
    else
        f_read_governed(reading);
}

static void read_else_if(FReading *reading) {
    read_condition(reading);
    f_expect(&reading->cursor, "then");
    skip_construct_name(reading);
}

static void read_where(FReading *reading) {
    read_condition(reading);
    if (f_peek(&reading->cursor) != '\0')
        f_read_governed(reading);
}

static void read_masked_elsewhere(FReading *reading) {
    read_condition(reading);
    skip_construct_name(reading);
}

/* `elsewhere` may be `else` and the name of an if construct. */
static void read_else(FReading *reading) {
    if (reading->construct == F_WHERE && f_accept(&reading->cursor, "where"))
        reading->statement->kind = F_WHERE;
    skip_construct_name(reading);
}

/* control: name "=" first separator last [ separator step ] */
static void read_control(FReading *reading, const char *separator) {
    FCursor *cursor = &reading->cursor;
    FControl control = {.index = f_read_name(cursor)};
    f_expect(cursor, "=");
    control.first = f_read_expression(cursor);
    f_expect(cursor, separator);
    control.last = f_read_expression(cursor);
    control.step = f_accept(cursor, separator) ? f_read_expression(cursor) : NULL;
    LIST_APPEND(&reading->statement->controls, control);
}

/* [ type "::" ] control { "," control } [ "," mask ] ")" */
static void read_concurrent_header(FReading *reading) {
    FCursor *cursor = &reading->cursor;
    const size_t after = after_parentheses(cursor);
    reading->statement->type = f_accept_type_prefix(cursor);
    read_control(reading, ":");
    while (reading->statement->value == NULL && f_accept(cursor, ",")) {
        if (f_sees_keyword(cursor))
            read_control(reading, ":");
        else
            reading->statement->value = f_read_expression(cursor);
    }
    f_expect(cursor, ")");
    cursor->at = after;
}

static void read_forall(FReading *reading) {
    read_concurrent_header(reading);
    if (f_peek(&reading->cursor) != '\0')
        f_read_governed(reading);
}

static IrOperator read_reduction_operator(FCursor *cursor) {
    const size_t start = cursor->at;
    const size_t colon = f_find_outside(cursor, ":)");
    char *word = g_strstrip(arena_string(cursor->text->text + start, colon - start));
    IrOperator operation = IR_ADD;
    if (strcmp(word, "-") != 0 && find_fortran_reduction(word, &operation))
        cursor->at = colon;
    else
        f_fail(cursor, "a reduction operator");
    f_expect(cursor, ":");
    return operation;
}

/* locality: ( "local" | "local_init" | "shared" ) "(" names ")" | "default" "(" "none" ")"
 *         | "reduce" "(" operator ":" names ")" */
static bool accept_locality(FCursor *cursor, FLocality *locality) {
    static const char *const patterns[] = {
        [F_LOCAL] = "local (",   [F_LOCAL_INIT] = "local_init (",       [F_SHARED] = "shared (",
        [F_REDUCE] = "reduce (", [F_DEFAULT_NONE] = "default ( none )",
    };
    size_t kind = 0;
    while (kind < COUNT_OF(patterns) && !f_accept(cursor, patterns[kind]))
        kind++;
    *locality = (FLocality){.kind = (FLocalityKind)kind};
    if (kind >= F_DEFAULT_NONE)
        return kind == F_DEFAULT_NONE;
    if (kind == F_REDUCE)
        locality->operation = read_reduction_operator(cursor);
    do
        LIST_APPEND(&locality->names, f_read_name(cursor));
    while (f_accept(cursor, ","));
    f_expect(cursor, ")");
    return true;
}

/* "do" [ label ] [ "," ] [ control | "while" condition | "concurrent" header { locality } ] */
static void read_do(FReading *reading) {
    FCursor *cursor = &reading->cursor;
    f_accept_number(cursor, &reading->end_label);
    f_accept(cursor, ",");
    if (f_peek(cursor) == '\0') {
        reading->statement->kind = F_DO_WHILE;
    } else if (f_accept(cursor, "while (")) {
        reading->statement->kind = F_DO_WHILE;
        read_condition(reading);
    } else if (f_accept(cursor, "concurrent (")) {
        reading->statement->kind = F_CONCURRENT;
        reading->statement->header_start = (uint32_t)cursor->at;
        read_concurrent_header(reading);
        FLocality locality = {0};
        while (accept_locality(cursor, &locality))
            LIST_APPEND(&reading->statement->localities, locality);
    } else {
        read_control(reading, ",");
    }
}

static void read_case(FReading *reading) {
    if (!f_accept(&reading->cursor, "default"))
        reading->statement->operands = f_read_arguments(&reading->cursor);
    skip_construct_name(reading);
}

/* associations: [ name "=>" ] expression { "," associations } ")" */
static void read_associations(FReading *reading) {
    FCursor *cursor = &reading->cursor;
    do {
        FCursor ahead = *cursor;
        FAssociation association = {.name = f_accept_name(&ahead)};
        const bool is_named = association.name != NULL && f_accept(&ahead, "=>");
        if (is_named)
            *cursor = ahead;
        association.selector = f_read_expression(cursor);
        if (!is_named && association.selector->form != F_SYNTAX_NAME)
            association.name = NULL;
        if (association.name == NULL && reading->statement->kind == F_ASSOCIATE)
            f_fail(cursor, "a name and '=>'");
        else
            LIST_APPEND(&reading->statement->associations, association);
    } while (f_accept(cursor, ","));
    f_expect(cursor, ")");
}

static void read_type_guard(FReading *reading) {
    reading->statement->type = f_read_type_name(&reading->cursor);
    f_expect(&reading->cursor, ")");
    skip_construct_name(reading);
}

static void read_class_guard(FReading *reading) {
    FTypeSyntax *type = f_read_type_name(&reading->cursor);
    type->is_polymorphic = true;
    reading->statement->type = type;
    f_expect(&reading->cursor, ")");
    skip_construct_name(reading);
}

static void read_rank_guard(FReading *reading) {
    reading->statement->value = f_read_argument(&reading->cursor);
    f_expect(&reading->cursor, ")");
    skip_construct_name(reading);
}

static void read_image_construct(FReading *reading) {
    f_note_problem(&reading->cursor, "coarrays are not supported");
    f_skip_rest(reading);
}

/* `end block data` may end a block whose name starts so. */
static void read_end_block(FReading *reading) {
    if (reading->construct != F_BLOCK && f_sees(&reading->cursor, "data"))
        reading->role = F_ROLE_UNIT_END;
    f_skip_rest(reading);
}

/* A pattern comes before any that begins it. */
static const FOpening openings[] = {
    {"if (", F_IF, F_ROLE_OPENING, read_if},
    {"else if (", F_IF, F_ROLE_BRANCH, read_else_if},
    {"else where (", F_WHERE, F_ROLE_BRANCH, read_masked_elsewhere},
    {"else", F_IF, F_ROLE_ELSE, read_else},
    {"do", F_DO, F_ROLE_OPENING, read_do},
    {"where (", F_WHERE, F_ROLE_OPENING, read_where},
    {"forall (", F_FORALL, F_ROLE_OPENING, read_forall},
    {"select case (", F_SELECT, F_ROLE_OPENING, read_condition},
    {"select type (", F_SELECT_TYPE, F_ROLE_OPENING, read_associations},
    {"select rank (", F_SELECT_TYPE, F_ROLE_OPENING, read_associations},
    {"case", F_CASE, F_ROLE_BRANCH, read_case},
    {"associate (", F_ASSOCIATE, F_ROLE_OPENING, read_associations},
    {"block", F_BLOCK, F_ROLE_OPENING, NULL},
    {"critical", F_BLOCK, F_ROLE_OPENING, read_image_construct},
    {"change team (", F_BLOCK, F_ROLE_OPENING, read_image_construct},
};

static const FOpening guards[] = {
    {"type is (", F_GUARD, F_ROLE_BRANCH, read_type_guard},
    {"class is (", F_GUARD, F_ROLE_BRANCH, read_class_guard},
    {"class default", F_GUARD, F_ROLE_BRANCH, skip_construct_name},
    {"rank (", F_GUARD, F_ROLE_BRANCH, read_rank_guard},
    {"rank default", F_GUARD, F_ROLE_BRANCH, skip_construct_name},
};

static const FOpening endings[] = {
    {"end do", F_DO, F_ROLE_END, f_skip_rest},
    {"end if", F_IF, F_ROLE_END, f_skip_rest},
    {"end where", F_WHERE, F_ROLE_END, f_skip_rest},
    {"end forall", F_FORALL, F_ROLE_END, f_skip_rest},
    {"end select", F_SELECT, F_ROLE_END, f_skip_rest},
    {"end associate", F_ASSOCIATE, F_ROLE_END, f_skip_rest},
    {"end block", F_BLOCK, F_ROLE_END, read_end_block},
    {"end critical", F_BLOCK, F_ROLE_END, f_skip_rest},
    {"end team", F_BLOCK, F_ROLE_END, f_skip_rest},
    {"end type", F_TYPE, F_ROLE_END, f_skip_rest},
    {"end structure", F_TYPE, F_ROLE_END, f_skip_rest},
    {"end union", F_TYPE, F_ROLE_END, f_skip_rest},
    {"end map", F_TYPE, F_ROLE_END, f_skip_rest},
    {"end interface", F_INTERFACE, F_ROLE_END, f_skip_rest},
    {"end enum", F_ENUM, F_ROLE_END, f_skip_rest},
    {"end", F_INERT, F_ROLE_UNIT_END, f_skip_rest},
};

bool f_read_construct_statement(FReading *reading) {
    if (f_sees(&reading->cursor, "end"))
        return !f_sees(&reading->cursor, "end file") &&
               f_read_by_table(reading, endings, COUNT_OF(endings));
    if (reading->construct == F_SELECT_TYPE && f_read_by_table(reading, guards, COUNT_OF(guards)))
        return true;
    const bool is_type = (f_sees(&reading->cursor, "double precision") ||
                          f_sees(&reading->cursor, "double complex")) &&
                         !f_sees_keyword(&reading->cursor);
    return !is_type && f_read_by_table(reading, openings, COUNT_OF(openings));
}
