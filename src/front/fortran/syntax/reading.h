/* One statement as it is read, before it has a place in the tree. */
#ifndef GANGWAY_FRONT_FORTRAN_SYNTAX_READING_H
#define GANGWAY_FRONT_FORTRAN_SYNTAX_READING_H

#include "front/fortran/syntax/cursor.h"

/* What a statement means depends on little: these places, and the kind of the construct. */
typedef enum {
    F_OUTSIDE_UNITS,
    F_AMONG_STATEMENTS,
    F_AMONG_PROCEDURES, /* after a unit's contains */
    F_AMONG_INTERFACES,
    F_AMONG_BINDINGS, /* after a type's contains */
} FSurroundings;

typedef enum {
    F_ROLE_PLAIN,
    F_ROLE_OPENING,
    F_ROLE_BRANCH, /* else if, a masked elsewhere, case, or a guard */
    F_ROLE_ELSE,   /* the statement has its construct's kind */
    F_ROLE_END,    /* the same */
    F_ROLE_ENUMERATORS,
    F_ROLE_CONTAINS,
    F_ROLE_HEADER,
    F_ROLE_UNIT_END,
} FRole;

typedef struct {
    FCursor cursor;
    FSurroundings surroundings;
    FStatementKind construct; /* the innermost open one; F_OTHER if there is none */
    FRole role;
    FStatement *statement;
    FUnit *unit;        /* of a header */
    uint32_t end_label; /* of a do statement, or 0 */
} FReading;

FReading f_read_statement(const FText *text, FSurroundings surroundings, FStatementKind construct);

/* Each returns whether the statement is one of its own, and otherwise changes nothing. */
bool f_read_header(FReading *reading);
bool f_read_declaration(FReading *reading);
bool f_read_construct_statement(FReading *reading);
bool f_read_action(FReading *reading);

/* Reads the rest of the text as the statement that an if, where or forall statement governs. */
void f_read_governed(FReading *reading);

/* How statements start. The reader goes on after the pattern. */
typedef struct {
    const char *pattern;
    FStatementKind kind;
    FRole role;
    void (*read)(FReading *reading); /* null: nothing follows */
} FOpening;

bool f_read_by_table(FReading *reading, const FOpening *table, size_t count);
void f_skip_rest(FReading *reading);

/* ---- Parts of declarations ---- */

FDeclaration *f_new_declaration(FReading *reading);
const FSyntax *f_read_binding_name(FCursor *cursor); /* after `bind`; null if it gives none */
const char *f_read_generic_name(FCursor *cursor);    /* or a plain one */
bool f_accept_attribute(FCursor *cursor, FDeclaration *declaration, FShapeSyntax *shape);
void f_read_attributes(FCursor *cursor, FDeclaration *declaration, FShapeSyntax *shape);
FEntity f_read_entity(FCursor *cursor, bool has_old_initializer);
void f_read_entities(FCursor *cursor, FDeclaration *declaration, FShapeSyntax shape);

#endif
