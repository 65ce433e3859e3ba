/* The host code of a file: where its constructs stand, and what else is put into it. */
#ifndef GANGWAY_FRONT_FORTRAN_HOST_HOST_H
#define GANGWAY_FRONT_FORTRAN_HOST_HOST_H

#include "front/fortran/host/site.h"

typedef enum {
    F_AT_DIRECTIVE,     /* round the directive and what it governs */
    F_FOR_PROCEDURE,    /* declare: from the first executable statement to each return */
    F_ONCE,             /* declare of a procedure's static data: when it first runs */
    F_BEFORE_MAIN,      /* declare in a module */
    F_BEFORE_STATEMENT, /* a deallocate */
    F_AFTER_STATEMENT,  /* an allocate */
    F_INSTEAD,          /* of a call of the runtime */
    F_AT_RETURNS,       /* where a procedure's allocatables go */
} FPlacement;

typedef struct {
    FSite *site;
    FPlacement placement;
} FPlacedSite;

/* A place for a call of gangway_settle: before a statement, or at the end of a unit. */
typedef struct {
    const IrOutline *node;
    const FStatement *statement;
    const FUnit *unit;
} FCallPoint;

typedef struct {
    const FText *text;
    const char *replacement;
} FReplacement;

struct FFront {
    const FSource *source;
    FUnitList units;
    FShared *shared;
    LIST(FPlacedSite) sites; /* an outer one before those in it */
    GHashTable *site_of;     /* from a directive's statement */
    LIST(const FSymbol *) entered_locals;
    LIST(FCallPoint) call_points;
    LIST(FReplacement) replacements;
    FStatementList host_atomics, host_loops; /* directives outside any compute construct */
};

/* walk.c: makes the sites and routines of a unit, and of the procedures in it. */
void f_read_host_unit(FFront *front, FUnit *unit);

/* construct.c. Both return null after an error. */
FSite *f_lower_construct(FFront *front, FScope *scope, FStatement *statement, const FSite *outer);
typedef void FSiteFiller(FSite *site, void *context);
FSite *f_place_site(FFront *front, FSite *site, FPlacement placement, FSiteFiller *fill,
                    void *context);

/* declare.c. The first returns the site that encloses all of the unit's constructs, or null. */
const FSite *f_lower_declares(FFront *front, FScope *scope);
void f_follow_allocation(FFront *front, FScope *scope, FStatement *statement);

/* attach_calls.c: makes a site of a call statement, if it calls acc_attach or its kin. */
void f_follow_call(FFront *front, FScope *scope, FStatement *statement);

/* locals.c. The second gives the lines that go before each return of the variable's procedure. */
void f_note_entered_locals(FFront *front, FScope *scope, const FStatement *statement);
const char *f_abandonment(const FSymbol *variable);

/* outline.c */
void f_outline_procedure(FFront *front, FScope *scope);

/* liveness.c: for the unit's compute constructs, which are the front's sites from `first` on. */
void f_find_dead_inputs(const FFront *front, FScope *scope, size_t first);

/* Whether the statement defines a statement function. */
bool f_defines_function(FScope *scope, const FStatement *statement);

#endif
