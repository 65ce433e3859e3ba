/* Lowers the Fortran of regions and routines to the IR. Any function here may refuse.
 *
 * A logical value is a bool, and a logical in memory an integer. The bounds of arrays are 64-bit.
 */
#ifndef GANGWAY_FRONT_FORTRAN_LOWER_LOWER_H
#define GANGWAY_FRONT_FORTRAN_LOWER_LOWER_H

#include "front/fortran/terms/term.h"

#include <glib.h>

/* A variable, or a part of one, in memory. The element with subscripts s is at `base`, plus the sum
 * of (s - lower) * stride over the axes, in units of the base's target (bytes, for characters). The
 * extents of an empty array may be negative. */
typedef struct {
    FType type;
    uint8_t rank;
    const IrExpression *place;  /* of a scalar that is not a character */
    const IrExpression *base;   /* of all else: a pointer to f_ir_type(type) */
    const IrDimension *axes;    /* no member is null, but the last extent of an assumed size */
    const IrExpression *length; /* of a character, in bytes */
    bool is_contiguous;         /* surely */

    const IrExpression *is_present;   /* a bool; null unless optional */
    const IrExpression *is_allocated; /* or associated: a bool; null unless it may not be */
    /* The place of its descriptor, or of a scalar's pointer, if device code can change that. */
    const IrExpression *descriptor;
    IrVariable *variable; /* that is, or points at, all of it and no more; else null */
} FStorage;

/* What all the lowerings of one file share. */
typedef struct {
    FProgram *program;
    IrUnit *unit;
    const FOptions *options;
    GHashTable *functions; /* call.c's */
    GHashTable *constants; /* from a symbol to its storage */
    GHashTable *globals;   /* the same */
    /* For each of unit->globals, where the linker has it. */
    FSymbolList global_symbols;
} FShared;

typedef struct FLowering FLowering;
typedef struct FJumps FJumps; /* the constructs and labels that statements may go to */

/* The host's side of a compute construct. */
typedef struct {
    /* The storage of a host variable. One that a private, firstprivate or reduction clause names
     * anywhere in the construct is contiguous, and has a `variable` that is no pointer. */
    const FStorage *(*capture)(FLowering *lowering, FSymbol *symbol, Position position);
    /* A 64-bit integer that the host works out, for a clause of the construct itself. */
    const IrExpression *(*integer)(FLowering *lowering, const FTerm *term);
} FHostSide;

/* Which subscripts, bounds and scalar operands are copied where they are met, and not left as
 * expressions for each use to evaluate. */
typedef enum { F_HOLD_NOTHING, F_HOLD_LOADS, F_HOLD_ALL } FHolding;

/* One construct or routine. */
struct FLowering {
    FShared *shared;
    FScope *scope;
    IrStatement *block;   /* where statements go */
    GHashTable *bindings; /* from a symbol to its storage, for all but what the host side has */
    FJumps *jumps;
    bool has_failed;     /* a statement was refused; the others go on, to report their errors */
    uint32_t loop_depth; /* the loops round the current block */
    FHolding holding;

    IrFunction *function; /* or */
    IrConstruct *construct;
    const FStatement *site; /* the construct's directive */
    const FHostSide *host;
};

FShared *f_new_shared(FProgram *program, IrUnit *unit, const FOptions *options);
void f_start_lowering(FLowering *lowering, FShared *shared, FScope *scope, Position position);
IrStatement *f_emit(FLowering *lowering, IrStatement *statement); /* returns it */

/* ---- Storage (storage.c and its neighbours) ---- */

/* What is bound to the symbol; else a constant, a host variable of a construct, or a static
 * variable of a routine, whose storage is made on first use. */
const FStorage *f_storage(FLowering *lowering, FSymbol *symbol, Position position);

/* Returns what was bound before, or null; a null storage unbinds. */
const FStorage *f_bind(FLowering *lowering, const FSymbol *symbol, const FStorage *storage);

/* Declares a variable of explicit shape in the current block, with its default initialization, and
 * binds it. An array's bounds are evaluated here. */
const FStorage *f_declare_local(FLowering *lowering, FSymbol *symbol);

/* Evaluates the bounds and length of an explicit-shape, assumed-size or scalar entity whose data
 * start at `pointer`. `length` serves where the declaration has none. */
FStorage f_storage_at(FLowering *lowering, const FSymbol *symbol, const IrExpression *pointer,
                      const IrExpression *length);

/* An allocatable or pointer, by the place of its descriptor or bare pointer. */
FStorage f_described_storage(FType type, uint8_t rank, FAttributes attributes,
                             const IrExpression *descriptor);

/* ---- Expressions and arrays. Statements that they need go to the current block. ---- */

const IrExpression *f_value(FLowering *lowering, const FTerm *term); /* a scalar; no character */
const IrExpression *f_size_value(FLowering *lowering, const FTerm *term); /* as a 64-bit integer */
const IrExpression *f_place(FLowering *lowering, const FTerm *term);      /* a scalar designator */
const IrExpression *f_stored_form(FType type, const IrExpression *value); /* a bool as an integer */
const IrExpression *f_loaded_form(FType type, const IrExpression *place); /* and back */

/* Any term in memory: a designator's own, with the bounds that lbound gives, if strides can
 * describe it; else a new temporary with its value, and then *is_copy is set, unless that is null.
 */
FStorage f_materialize(FLowering *lowering, const FTerm *term, bool *is_copy);

/* An undefined, contiguous temporary with these extents and lower bounds of 1. */
FStorage f_temporary(FLowering *lowering, FType type, uint8_t rank,
                     const IrExpression *const *extents, const IrExpression *length);

const IrExpression *f_element_count(const FStorage *storage);
const IrExpression *f_is_contiguous(const FStorage *storage); /* a bool */
void f_copy_storage(FLowering *lowering, const FStorage *target, const FStorage *source);
void f_store_back(FLowering *lowering, const FTerm *designator, const FStorage *source);

/* Runs the visitor once, inside loops over all elements of these terms, which conform or are
 * scalars. It gets the storage of each term's element; null for a null term. For elemental calls
 * and output, so the loops keep their order, and no temporary guards against overlap. */
typedef void FElementVisitor(FLowering *lowering, const FStorage *const *elements, void *context);
void f_for_each_element(FLowering *lowering, FTermList terms, FElementVisitor *visit,
                        void *context);

/* F_ASSIGN (a defined one too), F_POINTER_ASSIGN, F_NULLIFY, F_WHERE and F_FORALL. */
void f_lower_assignment(FLowering *lowering, FStatement *statement);
void f_lower_intrinsic_subroutine(FLowering *lowering, const FTerm *call);

/* ---- Calls (call.c and its neighbours) ---- */

/* An F_TERM_CALL, but not an elemental one on arrays. Returns the storage of a function's result.
 */
FStorage f_lower_call(FLowering *lowering, const FTerm *term);

/* One element's worth of an elemental call, on the storage of scalar arguments (null: absent). */
FStorage f_call_on_elements(FLowering *lowering, const FTerm *term,
                            const FStorage *const *arguments);

/* The storage of a local or dummy of a routine, block or expanded procedure, which is made on first
 * use; null for any other symbol. */
const FStorage *f_frame_storage(FLowering *lowering, FSymbol *symbol);

/* Makes device code of a procedure that has a routine directive, for other files to call. */
void f_export_routine(FShared *shared, FUnit *procedure);

/* ---- Statements (statement.c and its neighbours) ---- */

/* The body of a compute construct, whose `site` is set: its private, firstprivate and reduction
 * clauses, the loop clauses of a combined one, and its statements. */
void f_lower_region(FLowering *lowering);

#endif
