/* The statements of a specification part. */
#include "front/fortran/syntax/reading.h"

#include <glib.h>

static void read_generic_names(FCursor *cursor, FDeclaration *declaration) {
    if (f_peek(cursor) == '\0')
        return;
    do {
        FEntity entity = {.position = f_cursor_position(cursor)};
        entity.name = f_read_generic_name(cursor);
        LIST_APPEND(&declaration->entities, entity);
    } while (f_accept(cursor, ","));
}

/* "use" [ [ "," nature ] "::" ] name [ "," "only" ":" ] [ name [ "=>" name ] { "," ... } ] */
static void read_use(FReading *reading) {
    FCursor *cursor = &reading->cursor;
    FDeclaration *declaration = f_new_declaration(reading);
    declaration->is_intrinsic = f_accept(cursor, ", intrinsic");
    f_accept(cursor, ", non_intrinsic");
    f_accept(cursor, "::");
    declaration->name = f_expect_name(cursor);
    declaration->is_only = f_accept(cursor, ", only :");
    if (declaration->is_only ? f_peek(cursor) == '\0' : !f_accept(cursor, ","))
        return;
    do {
        FEntity entity = {.position = f_cursor_position(cursor)};
        entity.name = f_read_generic_name(cursor);
        entity.other_name = f_accept(cursor, "=>") ? f_read_generic_name(cursor) : entity.name;
        LIST_APPEND(&declaration->entities, entity);
    } while (f_accept(cursor, ","));
}

/* "import" [ "," ( "all" | "none" | "only" ":" ) | "::" ] names */
static void read_import(FReading *reading) {
    FCursor *cursor = &reading->cursor;
    FDeclaration *declaration = f_new_declaration(reading);
    declaration->is_only = f_accept(cursor, ", only :") || f_accept(cursor, ", none");
    if (!f_accept(cursor, ", all"))
        f_accept(cursor, "::");
    read_generic_names(cursor, declaration);
}

static uint32_t read_letter(FCursor *cursor) {
    const char letter = f_peek(cursor);
    if (!g_ascii_isalpha(letter)) {
        f_fail(cursor, "a letter");
        return 0;
    }
    cursor->at++;
    return (uint32_t)(letter - 'a');
}

/* rule: type "(" letter [ "-" letter ] { "," ... } ")" */
static FImplicitRule read_rule(FCursor *cursor) {
    FImplicitRule rule = {.type = f_accept_type(cursor, true)};
    if (rule.type == NULL)
        f_fail(cursor, "a type");
    f_expect(cursor, "(");
    do {
        const uint32_t first = read_letter(cursor);
        const uint32_t last = f_accept(cursor, "-") ? read_letter(cursor) : first;
        for (uint32_t letter = first; letter <= last; letter++)
            rule.letters |= 1U << letter;
    } while (f_accept(cursor, ","));
    f_expect(cursor, ")");
    return rule;
}

/* `implicit none (external)` says nothing about types. */
static void read_implicit(FReading *reading) {
    FCursor *cursor = &reading->cursor;
    FDeclaration *declaration = f_new_declaration(reading);
    if (f_accept(cursor, "none ( external )")) {
        reading->statement->kind = F_INERT;
        reading->statement->declaration = NULL;
    } else if (f_accept(cursor, "none")) {
        if (f_peek(cursor) == '(')
            cursor->at = f_after_group(cursor);
    } else {
        do {
            const FImplicitRule rule = read_rule(cursor);
            if (rule.type != NULL)
                LIST_APPEND(&declaration->rules, rule);
        } while (f_accept(cursor, ","));
    }
}

static void read_parameters(FReading *reading) {
    FDeclaration *declaration = f_new_declaration(reading);
    declaration->attributes = F_PARAMETER;
    f_read_entities(&reading->cursor, declaration, (FShapeSyntax){0});
    f_expect(&reading->cursor, ")");
}

/* pairs: "(" pointer "," pointee ")" { "," pairs }. The pointer's own type goes unstated, so it is
 * marked as its pointee is. */
static void read_cray_pointers(FReading *reading) {
    FCursor *cursor = &reading->cursor;
    FDeclaration *declaration = f_new_declaration(reading);
    declaration->attributes = F_EQUIVALENCED;
    do {
        f_read_entities(cursor, declaration, (FShapeSyntax){0});
        f_expect(cursor, ")");
    } while (f_accept(cursor, ", ("));
}

/* "procedure" [ "(" [ name | type ] ")" ] attributes name [ "=>" target ] { "," ... } */
static void read_procedure(FReading *reading) {
    FCursor *cursor = &reading->cursor;
    FDeclaration *declaration = f_new_declaration(reading);
    if (f_accept(cursor, "(") && !f_accept(cursor, ")")) {
        FCursor ahead = *cursor;
        const FTypeSyntax *type = f_accept_type(&ahead, false);
        if (type != NULL && f_peek(&ahead) == ')') {
            declaration->type = type;
            *cursor = ahead;
        } else {
            declaration->name = f_expect_name(cursor);
        }
        f_expect(cursor, ")");
    }
    FShapeSyntax shape = {0};
    f_read_attributes(cursor, declaration, &shape);
    f_read_entities(cursor, declaration, shape);
    if (reading->surroundings != F_AMONG_BINDINGS || declaration->name != NULL)
        return;
    FOR_EACH (entity, declaration->entities) {
        const FSyntax *target = entity->initializer;
        entity->other_name =
            target != NULL && target->form == F_SYNTAX_NAME ? target->text : entity->name;
        entity->initializer = NULL;
    }
}

/* "generic" attributes generic-name "=>" names */
static void read_generic(FReading *reading) {
    FDeclaration *declaration = f_new_declaration(reading);
    FShapeSyntax shape = {0};
    f_read_attributes(&reading->cursor, declaration, &shape);
    declaration->name = f_read_generic_name(&reading->cursor);
    f_expect(&reading->cursor, "=>");
    read_generic_names(&reading->cursor, declaration);
}

/* [ "::" ] entities */
static void read_plain_list(FReading *reading) {
    f_accept(&reading->cursor, "::");
    f_read_entities(&reading->cursor, f_new_declaration(reading), (FShapeSyntax){0});
}

/* "/" [ name ] "/", or `current` if that is not there */
static const char *read_group_name(FCursor *cursor, const char *current) {
    if (!f_accept(cursor, "/"))
        return current;
    const char *name = f_accept_name(cursor);
    f_expect(cursor, "/");
    return name == NULL ? "" : name;
}

static void read_common(FReading *reading) {
    FCursor *cursor = &reading->cursor;
    FDeclaration *declaration = f_new_declaration(reading);
    const char *block = "";
    do {
        block = read_group_name(cursor, block);
        FEntity entity = f_read_entity(cursor, false);
        entity.common = block;
        LIST_APPEND(&declaration->entities, entity);
    } while (f_accept(cursor, ",") || f_peek(cursor) == '/');
}

static void read_namelist(FReading *reading) {
    FCursor *cursor = &reading->cursor;
    do {
        read_group_name(cursor, "");
        LIST_APPEND(&reading->statement->operands, f_read_name(cursor));
    } while (f_accept(cursor, ",") || f_peek(cursor) == '/');
}

/* "type" attributes name [ "(" parameters ")" ] */
static void read_type_definition(FReading *reading) {
    FCursor *cursor = &reading->cursor;
    FDeclaration *declaration = f_new_declaration(reading);
    FShapeSyntax shape = {0};
    f_read_attributes(cursor, declaration, &shape);
    declaration->name = reading->statement->name = f_expect_name(cursor);
    if (f_peek(cursor) == '(') {
        f_note_problem(cursor, "parameterized derived types are not supported");
        cursor->at = f_after_group(cursor);
    }
    if (declaration->name[0] == '\0' || f_peek(cursor) == ',') { /* DEC's word for print */
        *reading->statement = (FStatement){.kind = F_OTHER,
                                           .position = reading->statement->position,
                                           .text = reading->statement->text,
                                           .label = reading->statement->label,
                                           .name = "type"};
        reading->role = F_ROLE_PLAIN;
    }
}

/* DEC's structures, unions and maps hide their fields as a type does. */
static void read_structure(FReading *reading) {
    FCursor *cursor = &reading->cursor;
    f_new_declaration(reading)->name = reading->statement->name = read_group_name(cursor, "");
    f_note_problem(cursor, "DEC structures are not supported");
    cursor->at = cursor->end;
}

static void read_record(FReading *reading) {
    FCursor *cursor = &reading->cursor;
    f_note_problem(cursor, "DEC structures are not supported");
    f_expect_name(cursor);
    f_expect(cursor, "/");
    read_plain_list(reading);
}

static void read_interface(FReading *reading) {
    FDeclaration *declaration = f_new_declaration(reading);
    if (f_peek(&reading->cursor) != '\0')
        declaration->name = reading->statement->name = f_read_generic_name(&reading->cursor);
}

static void read_enum(FReading *reading) {
    f_new_declaration(reading);
    f_expect(&reading->cursor, ", bind ( c )");
}

static void add_constructor(FReading *reading, size_t start, FSyntaxList operands) {
    FSyntax *constructor = f_new_syntax(&reading->cursor, F_SYNTAX_CONSTRUCTOR, start);
    constructor->operands = operands;
    LIST_APPEND(&reading->statement->operands, constructor);
}

static void read_equivalence(FReading *reading) {
    do {
        const size_t start = reading->cursor.at;
        add_constructor(reading, start, f_read_arguments(&reading->cursor));
    } while (f_accept(&reading->cursor, ","));
}

/* sets: objects "/" values "/" [ [ "," ] sets ] */
static void read_data(FReading *reading) {
    FCursor *cursor = &reading->cursor;
    do {
        size_t start = cursor->at;
        FSyntaxList objects = {0};
        do
            LIST_APPEND(&objects, f_read_primary(cursor));
        while (f_accept(cursor, ","));
        add_constructor(reading, start, objects);
        start = cursor->at;
        f_expect(cursor, "/");
        add_constructor(reading, start, f_read_values(cursor));
        f_accept(cursor, ",");
    } while (f_peek(cursor) != '\0');
}

static void read_entry(FReading *reading) {
    reading->statement->name = f_expect_name(&reading->cursor);
    if (f_peek(&reading->cursor) == '(')
        reading->statement->operands = f_read_arguments(&reading->cursor);
    f_skip_rest(reading);
}

/* A pattern comes before any that begins it. */
static const FOpening openings[] = {
    {"use", F_USE, F_ROLE_PLAIN, read_use},
    {"import", F_IMPORT, F_ROLE_PLAIN, read_import},
    {"implicit", F_IMPLICIT, F_ROLE_PLAIN, read_implicit},
    {"parameter (", F_DECLARE, F_ROLE_PLAIN, read_parameters},
    {"pointer (", F_DECLARE, F_ROLE_PLAIN, read_cray_pointers},
    {"procedure", F_PROCEDURE, F_ROLE_PLAIN, read_procedure},
    {"module procedure", F_PROCEDURE, F_ROLE_PLAIN, read_procedure},
    {"generic", F_GENERIC, F_ROLE_PLAIN, read_generic},
    {"final", F_FINAL, F_ROLE_PLAIN, read_plain_list},
    {"common", F_COMMON, F_ROLE_PLAIN, read_common},
    {"type", F_TYPE, F_ROLE_OPENING, read_type_definition},
    {"structure", F_TYPE, F_ROLE_OPENING, read_structure},
    {"union", F_TYPE, F_ROLE_OPENING, read_structure},
    {"map", F_TYPE, F_ROLE_OPENING, read_structure},
    {"record /", F_DECLARE, F_ROLE_PLAIN, read_record},
    {"interface", F_INTERFACE, F_ROLE_OPENING, read_interface},
    {"abstract interface", F_INTERFACE, F_ROLE_OPENING, read_interface},
    {"enumerator", F_ENUM, F_ROLE_ENUMERATORS, read_plain_list},
    {"enum", F_ENUM, F_ROLE_OPENING, read_enum},
    {"equivalence", F_EQUIVALENCE, F_ROLE_PLAIN, read_equivalence},
    {"data", F_DATA, F_ROLE_PLAIN, read_data},
    {"format", F_INERT, F_ROLE_PLAIN, f_skip_rest},
    {"namelist", F_INERT, F_ROLE_PLAIN, read_namelist},
    {"sequence", F_INERT, F_ROLE_PLAIN, NULL},
    {"entry", F_ENTRY, F_ROLE_PLAIN, read_entry},
    {"contains", F_INERT, F_ROLE_CONTAINS, NULL},
};

/* type attributes entities | attribute [ "::" ] [ entities ] */
bool f_read_declaration(FReading *reading) {
    FCursor *cursor = &reading->cursor;
    FDeclaration found = {.type = f_accept_type(cursor, false)};
    FShapeSyntax shape = {0};
    if (found.type != NULL)
        f_read_attributes(cursor, &found, &shape);
    else if (f_read_by_table(reading, openings, COUNT_OF(openings)))
        return true;
    else if (!f_accept_attribute(cursor, &found, &shape))
        return false;
    reading->statement->kind = F_DECLARE;
    FDeclaration *declaration = f_new_declaration(reading);
    *declaration = found;
    if (f_accept(cursor, "::") || f_peek(cursor) != '\0' || found.type != NULL)
        f_read_entities(cursor, declaration, shape);
    return true;
}
