/* What the files that lower statements and calls share. */
#ifndef GANGWAY_FRONT_FORTRAN_LOWER_FLOW_H
#define GANGWAY_FRONT_FORTRAN_LOWER_FLOW_H

#include "front/fortran/lower/arrays.h"
#include "front/fortran/lower/passing.h"

typedef struct {
    const FSymbol *symbol;
    const FStorage *storage;
} FBound;
typedef LIST(FBound) FBoundList;

/* A procedure or block whose variables are declared on first use. */
typedef struct FFrame {
    struct FFrame *outer;
    FScope *scope;           /* null if it has only dummies */
    const FSymbol *expanded; /* the procedure that is expanded in place, or null */
    IrStatement *prologue;   /* has the declarations; its position is the call's */
    FPassedList passed;
    FBoundList hidden; /* what its symbols stood for before */
} FFrame;

/* A construct that is being lowered. */
typedef struct FTarget {
    const struct FTarget *outer;
    const FStatement *statement;
    IrStatement *exit, *cycle; /* the blocks that those statements leave; only a loop has both */
    const FSymbol *index;      /* of a do loop */
} FTarget;

/* Each statement leaves all this as it found it. */
struct FJumps {
    FFrame *frame;
    const FTarget *target;
    GHashTable *labels;
    bool has_gotos;         /* in the procedure or region */
    IrStatement *expansion; /* the block that `return` leaves, in an expanded procedure */
    FSymbol *result;        /* what `return` returns, in a routine */
    uint32_t covered_loops; /* how many more a collapse or tile clause takes in */
    FBoundList hidden;      /* by f_bind_in_statement */
};

/* ---- frame.c ---- */

FJumps *f_jumps(FLowering *lowering);
FFrame *f_open_frame(FLowering *lowering, FScope *scope, FPassedList passed, Position position);
void f_close_frame(FLowering *lowering);

/* Lowers the statements of the open frame into a block that follows its declarations. */
void f_lower_in_frame(FLowering *lowering, IrStatement *body, FStatementList statements);

/* The binding lasts until the end of the current statement. */
void f_bind_in_statement(FLowering *lowering, const FSymbol *symbol, const FStorage *storage);

/* A term for what is already worked out. */
const FTerm *f_stand_in(FLowering *lowering, FStorage storage, Position position);

FStorage f_variable_storage(FType type, IrVariable *variable);

/* ---- stability.c ---- */

/* Whether running the code may give the value another result. `is_aliased`: pointers may reach what
 * it reads. */
bool f_may_change(IrStatement *code, const IrExpression *value, bool is_aliased);

/* Whether the code may store through the pointer, which is a variable. */
bool f_may_store_through(IrStatement *code, const IrVariable *pointer);

/* Whether a variable or component anywhere in the term has one of the attributes. */
bool f_involves(const FTerm *term, FAttributes attributes);

/* As f_materialize, but a designator stays where it is, whatever is assigned afterwards. */
FStorage f_held_storage(FLowering *lowering, const FTerm *term, bool *is_copy);

/* The same value, whatever is assigned later. */
const IrExpression *f_frozen_value(FLowering *lowering, const IrExpression *value);

/* ---- statement.c, select.c ---- */

void f_append_contents(IrStatement *block, const IrStatement *from);  /* locals and statements */
IrStatement *f_switch_block(FLowering *lowering, IrStatement *block); /* returns the former */
void f_lower_statements(FLowering *lowering, IrStatement *block, FStatementList statements);

/* Reports a failure's chain of calls, and goes on. */
typedef void FStatementStep(FLowering *lowering, FStatement *statement);
void f_attempt_step(FLowering *lowering, FStatementStep *step, FStatement *statement);

void f_lower_select(FLowering *lowering, FStatement *statement);

/* ---- jump.c ---- */

/* Starts a procedure or region, which jumps cannot leave. */
void f_collect_labels(FLowering *lowering, FStatementList statements);
void f_place_label(FLowering *lowering, const FStatement *statement);
FTarget *f_open_target(FLowering *lowering, const FStatement *statement);
void f_lower_cycle_or_exit(FLowering *lowering, FStatement *statement);
void f_lower_goto(FLowering *lowering, FStatement *statement); /* and the arithmetic if */
void f_lower_return(FLowering *lowering, FStatement *statement);
void f_emit_return(FLowering *lowering, Position position);

/* ---- loop.c, concurrent.c ---- */

/* The first and last value and the step of a do loop, in the index's type. */
typedef struct {
    const FTerm *terms[3];
    const IrExpression *values[3];
} FRange;

FRange f_lower_range(FLowering *lowering, FType type, const FControl *control);
void f_set_range(IrLoop *loop, const FRange *range);
IrStatement *f_range_loop(IrVariable *index, const FRange *range, Position position);

/* Saves, in the current block, those bounds that the loop's body may change. */
void f_fix_range(FLowering *lowering, IrLoop *loop, FRange range);

void f_lower_loop(FLowering *lowering, FStatement *statement);
void f_lower_marked_loop(FLowering *lowering, FStatement *directive);
void f_lower_concurrent(FLowering *lowering, FStatement *statement, IrLoopClauses clauses);

/* scratch_outputs.c: the names that a do concurrent should have had in `local`. */
FSyntaxList f_scratch_outputs(FScope *inside, const FStatement *loop);

/* ---- clauses.c, atomic.c, output.c ---- */

IrPrivateList f_lower_privates(FLowering *lowering, const FStatement *site, ClauseKind kind);
IrReductionList f_lower_reductions(FLowering *lowering, const FStatement *site);
IrReduction f_lower_reduce_item(FLowering *lowering, const FSyntax *variable, IrOperator operation);
IrLoopClauses f_lower_loop_clauses(FLowering *lowering, const FStatement *site);
void f_lower_cache(FLowering *lowering, const FStatement *site);
void f_lower_atomic(FLowering *lowering, const FStatement *site);
void f_lower_print(FLowering *lowering, FStatement *statement);
void f_lower_stop(FLowering *lowering, FStatement *statement);

#endif
