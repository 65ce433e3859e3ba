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
    F_IF_REALLOCATED,   /* after a statement, if it has replaced the variable's allocation */
    F_IF_ALLOCATED,     /* the same, if the variable had none */
    F_INSTEAD,          /* of a call of the runtime */
    F_AT_RETURNS,       /* where a procedure's allocatables go */
    F_BESIDE_STATEMENT, /* an array statement, which runs if the site does not */
} FPlacement;

typedef struct FArrayStatement FArrayStatement;

typedef struct {
    FSite *site;
    FPlacement placement;
    const FSymbol *variable; /* that the placement speaks of, or null */
    const FArrayStatement *array_statement;
} FPlacedSite;

/* A place for calls of the runtime: before a statement or its test, or at the end of a unit. */
typedef struct {
    const IrOutline *node;
    const FStatement *statement;
    const FUnit *unit;
    bool is_test; /* of a do while */
} FCallPoint;

typedef struct {
    const FText *text;
    const char *replacement;
} FReplacement;

/* A do concurrent in a form that gfortran reads: its new statement, and the lines round it. */
typedef struct {
    const FStatement *loop;
    const char *header;
    StringList before, after;
} FPlainLoop;

struct FFront {
    const FSource *source;
    FUnitList units;
    FShared *shared;
    LIST(FPlacedSite) sites; /* an outer one before those in it */
    GHashTable *site_of;     /* from a directive's statement */
    LIST(const FSymbol *) entered_locals;
    FSymbolList carriers;   /* move_alloc has given them a declared variable's allocation */
    GHashTable *procedures; /* from a unit to its IrProcedure */
    bool reads_bounds;      /* of a callee, so calls are not followed */
    LIST(FCallPoint) call_points;
    LIST(FReplacement) replacements;
    LIST(FPlainLoop) plain_loops;            /* an outer one before those in it */
    FStatementList host_atomics, host_loops; /* directives outside any compute construct */
};

/* walk.c: makes the sites and routines of a unit, and of the procedures in it. */
void f_read_host_unit(FFront *front, FUnit *unit);

/* construct.c. Both return null after an error. */
FSite *f_lower_construct(FFront *front, FScope *scope, FStatement *statement, const FSite *outer);
typedef void FSiteFiller(FSite *site, void *context);
FSite *f_place_site(FFront *front, FSite *site, FPlacement placement, FSiteFiller *fill,
                    void *context);

/* copied_arguments.c, for a call statement. `outer` is the data construct round it, or null. */
void f_check_copied_arguments(FFront *front, FScope *scope, const FStatement *statement,
                              const FSite *outer);

/* declare.c. The first returns the site that encloses all of the unit's constructs, or null. */
const FSite *f_lower_declares(FFront *front, FScope *scope);
void f_follow_allocation(FFront *front, FScope *scope, FStatement *statement);
bool f_follows_allocation(const FFront *front, const FSymbol *variable);

/* reallocation.c, for assignments and calls. The texts leave a block and an if open for the site.
 */
void f_follow_reallocation(FFront *front, FScope *scope, FStatement *statement);
const char *f_before_reallocation(const FPlacedSite *placed);
const char *f_after_reallocation(const FPlacedSite *placed);
bool f_has_room(const FStatement *statement); /* for other statements round it */
bool f_is_in_workshare(const FSource *source, const FStatement *statement);

/* indices.c: `rest` has the statements that follow the compute construct. */
void f_check_indices(const FStatement *construct, FStatementList rest);

/* spelling.c */
void f_check_routine_name(FScope *scope, const Directive *directive);

/* attach_calls.c: makes a site of a call statement, if it calls acc_attach or its kin. */
void f_follow_call(FFront *front, FScope *scope, FStatement *statement);

/* locals.c. The second gives the lines that go before each return of the variable's procedure. */
void f_note_entered_locals(FFront *front, FScope *scope, const FStatement *statement);
const char *f_abandonment(const FSymbol *variable);
void f_note_local(FFront *front, FScope *scope, const FSyntax *designator);
const char *f_abandon_call(const char *intrinsics, const char *condition, const char *arguments);

/* outline.c */
void f_outline_procedures(FFront *front);
IrProcedure *f_procedure_of(FFront *front, const FUnit *unit);
size_t f_statement_order(const FStatement *statement);

/* accesses.c: these give a node the accesses and callees of a statement, of what the host evaluates
 * for a directive, or of the end of a procedure's variables. */
void f_add_host_accesses(FFront *front, FScope *scope, FStatement *statement, IrOutline *node);
void f_add_site_accesses(FFront *front, FScope *scope, const FSite *site, IrOutline *node);
void f_add_return_accesses(FFront *front, FScope *scope, IrOutline *node);

/* spans.c. Null stands for all memory. The spans are those of IrHostAccess, and of an argument. */
const IrHostSpan *f_exact_span(FScope *scope, const FTerm *designator, StringList loops);
const IrHostSpan *f_whole_span(FScope *scope, const FTerm *designator);
const IrHostSpan *f_passed_span(FScope *scope, const FTerm *actual, bool takes_strides);
StringList f_hoist_lines(IrHoistCallList calls);
bool f_clashes_with_spans(const char *text);      /* it has a name that those lines hide */
FAttributes f_link_attributes(const FTerm *part); /* of a symbol or a component; else none */
bool f_has_vector_subscript(const FTerm *designator);
bool f_is_simply_contiguous(const FTerm *term);

/* liveness.c: for the unit's compute constructs, which are the front's sites from `first` on. */
void f_find_dead_inputs(const FFront *front, FScope *scope, size_t first);

/* Whether the statement defines a statement function. */
bool f_defines_function(FScope *scope, const FStatement *statement);

#endif
