/* The units, constructs and directives that are open while the tree is built. */
#ifndef GANGWAY_FRONT_FORTRAN_SYNTAX_NESTING_H
#define GANGWAY_FRONT_FORTRAN_SYNTAX_NESTING_H

#include "front/fortran/syntax/reading.h"

typedef struct {
    FUnit *unit;
    FStatement *statement;    /* null for a unit */
    FStatement *owner;        /* of what comes next: the statement, or its latest branch */
    FStatementList *list;     /* that gets what comes next */
    FStatementKind construct; /* the innermost one of Fortran's; F_OTHER if there is none */
    bool is_after_contains;
    uint32_t end_label; /* of a do loop */

    /* A directive joins the tree when it is complete; a broken one leaves only its body. */
    DirectiveKind directive;
    bool is_broken;
    bool has_ended; /* too early, inside a construct */
} FLevel;

typedef struct {
    const FSource *source;
    FUnitList units;
    LIST(FLevel) levels;

    /* Directives that ended with the last statement, innermost first: each may yet have an end. */
    LIST(FLevel) just_ended;
    /* How many ends may lack a partner because of an error that has been reported. The last entry
     * counts directives whose very name is broken. */
    size_t excused_ends[DIRECTIVE_KIND_COUNT + 1];
} FNesting;

FLevel *f_innermost_level(const FNesting *nesting);
bool f_is_directive_level(const FLevel *level);
void f_append_statement(FNesting *nesting, FStatement *statement);
FLevel *f_open_level(FNesting *nesting, FStatement *statement);

void f_order_indices(const FNesting *nesting, FStatement *loop); /* of a whole do concurrent */

/* ---- Directives ---- */

void f_add_directive(FNesting *nesting, const FText *text);
void f_refuse_stray_directive(const FText *text); /* outside any unit */

/* Before and after each statement of Fortran's. */
void f_check_governed(FNesting *nesting, const FReading *reading);
void f_end_satisfied_directive(FNesting *nesting);

/* Reports that the innermost level, a directive's, is not closed before `next` (null: the end of
 * the file), and removes it. */
void f_abandon_directive(FNesting *nesting, const FText *next);

#endif
