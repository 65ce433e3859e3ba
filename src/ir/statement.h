/* Statements and functions. Statements form a tree that passes change in place: to replace one,
 * assign to it. Only a block is ever the body of a statement or function. */
#ifndef GANGWAY_IR_STATEMENT_H
#define GANGWAY_IR_STATEMENT_H

#include "ir/expression.h"

typedef struct IrStatement IrStatement;
typedef struct IrFunction IrFunction;
typedef struct IrLaunch IrLaunch;
typedef LIST(IrStatement *) IrStatementList;

typedef enum { IR_GANG = 1, IR_WORKER = 2, IR_VECTOR = 4 } IrLevel;
typedef uint8_t IrLevels; /* a set of IrLevel */

enum { IR_GANG_DIMENSIONS = 3 };

typedef enum { IR_ON_GPU, IR_ON_CPU, IR_PROCESSORS } IrProcessor;

/* A variable in a private, firstprivate or reduction clause. With a length, it is a section of an
 * array or of a pointer's target, counted in flat elements as 64-bit integers; a single element is
 * a section of length 1. */
typedef struct {
    IrVariable *variable;
    const IrExpression *lower;
    const IrExpression *length;
    const char *text; /* as written */
    Position position;
} IrPrivate;

typedef struct {
    IrPrivate item;
    IrOperator operation;
    bool is_implicit;
} IrReduction;

typedef LIST(IrPrivate) IrPrivateList;
typedef LIST(IrReduction) IrReductionList;

typedef enum {
    IR_LOOP_UNMARKED, /* no directive */
    IR_LOOP_DEFAULT,  /* a directive with none of the next three */
    IR_LOOP_SEQ,
    IR_LOOP_AUTO,
    IR_LOOP_INDEPENDENT,
} IrLoopMode;

/* What a loop directive says. Those of a combined construct's clauses that a loop takes are here
 * (private and reduction too). Only the outermost loop of a collapsed or tiled nest has any. */
typedef struct {
    IrLoopMode mode;
    Position position;
    IrLevels levels;
    uint8_t gang_dimension;                              /* gang(dim:), or 0 */
    const IrExpression *gangs, *workers, *vector_length; /* gang(n) and its kin, or null */
    uint32_t collapse; /* the loops that the directive covers, by collapse or tile; at least 1 */
    bool forces_collapse;
    bool is_concurrent;    /* the loops of a do concurrent */
    bool has_scratch;      /* and `auto` only because all their iterations write one variable */
    bool is_static;        /* gang(static:): all such loops must give a gang the same iterations */
    IrExpressionList tile; /* innermost loop first; a null size is `*` */
    IrPrivateList privates;
    IrReductionList reductions;
} IrLoopClauses;

/* for (index = first; (limit's type)index COMPARISON limit; index += step), with C's meaning:
 * limit and step are evaluated in every iteration, and the body may change anything. Only a
 * directive or an analysis says that they stay fixed. */
typedef struct {
    IrVariable *index;         /* an integer */
    const IrExpression *first; /* of the index's type */
    IrOperator comparison;     /* any comparison but IR_EQUAL */
    const IrExpression *limit;
    const IrExpression *step; /* signed: negative to count down */
    IrStatement *body;
    IrLoopClauses clauses;

    /* Null, or a call of the intrinsic "product", whose arguments are the members of a
     * GangwayProduct that does just what this nest does. If the nest becomes a kernel of its own,
     * the host first offers that to the device's library. */
    const IrExpression *product;

    /* Decided by the passes, for each loop of a collapsed nest too. A parallel loop has a fixed
     * trip count, nothing jumps out of it, and its iterations may run in any order or at once,
     * given clauses.reductions (which the passes add to). Its private variables are locals of its
     * body, and its index is a local that nothing outside the loop mentions. */
    bool is_parallel;
    bool needs_guard;          /* parallel only if the nearest guard round it (its own too) holds */
    const IrExpression *guard; /* on a kernel's outermost loop; see IrConstruct.guard */
    IrVariableList last_values; /* scalars that every iteration assigns before any use, and whose
                                 * value from the last iteration is needed afterwards */

    /* The schedule, on the outermost loop of a nest of clauses.collapse loops. After lowering, a
     * loop with levels is one that a CPU may vectorize. */
    IrLevels levels; /* none if it runs sequentially */
    uint8_t batch;   /* iterations that one thread runs side by side; 0 or 1: one at a time */
    Position header_position; /* a nest's loops may change places */
    bool is_search;           /* it and loops inside it share the lanes: see analysis/search.h */
    bool is_generated;        /* not the user's: no remarks */
    bool is_unrolled;         /* the device compiler is to unroll it */
    bool stays_rolled;        /* the device compiler is not to unroll it */
} IrLoop;

/* The place that a jump goes to. */
typedef struct {
    const char *name;
    uint32_t id;
} IrLabel;

typedef enum {
    IR_BLOCK,
    IR_ASSIGN, /* the same type on both sides, never an array */
    IR_CALL,
    IR_IF,
    IR_LOOP,
    IR_REPEAT, /* runs its body until something leaves it */
    IR_SWITCH, /* jumps to the matching IR_CASE in its body, or past the body */
    IR_CASE,
    IR_LEAVE, /* goes to the end of the enclosing block that has this exit label: `continue`
               * leaves a loop's body, and `break` a block round the loop or switch */
    IR_LABEL,
    IR_GOTO,
    IR_RETURN,
    IR_ALLOCATE, /* gives a local array of unknown count its size */
    IR_ATOMIC,
    IR_CACHE,  /* a hint that changes no result */
    IR_LAUNCH, /* made by the passes; see kernel.h */
} IrStatementKind;

typedef struct {
    IrVariableList locals;
    IrStatementList statements;
    IrLabel *exit; /* null unless something leaves it */
} IrBlock;

typedef struct {
    const IrExpression *result; /* a place of the result's type, or null */
    IrFunction *function;       /* one of these two */
    const IrIntrinsic *intrinsic;
    IrExpressionList arguments;
} IrCall;

/* In one indivisible step: old = place; place = value. A read has no value, and a write no `old`.
 * The value reads no memory but `old` and variables that the place cannot be. A capture is a plain
 * assignment afterwards, of `old` or of the value. */
typedef struct {
    const IrExpression *place;
    IrVariable *old; /* a local of the place's type */
    const IrExpression *value;
} IrAtomic;

/* A section named by a cache directive: its first element, and a length for each subscript. */
typedef struct {
    const IrExpression *first;
    IrExpressionList lengths;
    bool is_read_only;
} IrCache;

struct IrStatement {
    IrStatementKind kind;
    Position position;
    union {
        IrBlock block;
        struct {
            const IrExpression *place, *value;
            bool is_speculative; /* copies what the source may never read, so it is not checked */
            bool
                is_echo; /* repeats a store to an iteration's own copy, so two of them never race */
        } assign;
        IrCall call;
        struct {
            const IrExpression *condition;      /* a bool */
            IrStatement *then_body, *else_body; /* an absent else is an empty block */
        } branch;
        IrLoop *loop;
        struct {
            const IrExpression *value; /* of a switch */
            IrStatement *body;
        } nested; /* IR_REPEAT, IR_SWITCH */
        struct {
            const IrExpression *low, *high; /* constants of the switch's type; null: default */
        } choice;                           /* IR_CASE */
        IrLabel *label;                     /* IR_LEAVE, IR_LABEL, IR_GOTO */
        const IrExpression *result;         /* IR_RETURN; may be null */
        IrVariable *allocated;
        IrAtomic atomic;
        IrCache cache;
        IrLaunch *launch;
    };
};

struct IrFunction {
    const char *name;   /* for messages */
    const char *symbol; /* the linker's name for the host version; null if it has no linkage */
    uint32_t id;
    Position position;
    const IrType *result_type;
    IrVariableList parameters;
    IrStatement *body;  /* null: defined in another unit */
    bool has_directive; /* else the routine was inferred from a call */
    bool is_exported;   /* other units may call this definition */
    bool is_weak;       /* several units may define it, as with an inline function */
    bool is_library;    /* from a system header: no remarks */
    IrLevels level;     /* routine gang, worker or vector; none for seq */
    uint8_t gang_dimension;
    IrFunction *bound;                    /* what a GPU calls instead, by the bind clause */
    IrStatement *versions[IR_PROCESSORS]; /* the body as scheduled, then as lowered */
    Position first_call;
    const IrFunction *first_caller; /* null if a construct; for the chain of calls in errors */
};

IrLabel *ir_new_label(const char *name);
IrFunction *ir_new_function(const char *name, const IrType *result_type, Position position);

IrStatement *ir_statement(IrStatementKind kind, Position position); /* otherwise zeroed */
IrStatement *ir_block(Position position);
IrStatement *ir_assign(const IrExpression *place, const IrExpression *value, Position position);
IrStatement *ir_call(IrCall call, Position position);
IrStatement *ir_if(const IrExpression *condition, Position position); /* with two empty bodies */
IrStatement *ir_leave(IrStatement *block, Position position); /* labels the block if needed */

/* An unmarked loop with an empty body. */
IrStatement *ir_loop(IrVariable *index, const IrExpression *first, IrOperator comparison,
                     const IrExpression *limit, const IrExpression *step, Position position);

IrStatement *ir_append(IrStatement *block, IrStatement *statement); /* returns the statement */
void ir_insert(IrStatement *block, size_t index, IrStatement *statement);
IrVariable *ir_temporary(IrStatement *block, const char *name, const IrType *type);

/* Appends an assignment of the value to a new temporary, and returns the temporary. */
const IrExpression *ir_save(IrStatement *block, const char *name, const IrExpression *value);

/* Turns the statement into a block that holds what it was, which is returned. */
IrStatement *ir_wrap(IrStatement *statement);

/* Whether the index may start negative, and so be huge in a comparison with an unsigned limit. */
bool ir_may_start_past_limit(const IrLoop *loop);

/* The iterations of a loop whose bounds stay fixed, as a 64-bit integer, never negative. */
const IrExpression *ir_trip_count(const IrLoop *loop);

/* The index in the iteration with this number, counted from 0. */
const IrExpression *ir_index_at(const IrLoop *loop, const IrExpression *iteration);

/* The same for code that runs, where the distance from the first index may not fit its type. */
const IrExpression *ir_far_index_at(const IrLoop *loop, const IrExpression *iteration);

bool ir_is_check(const IrStatement *statement); /* a call with IR_EFFECT_CHECK */

/* The loop that is all of this block, looking through nested blocks, or null. */
IrStatement *ir_sole_loop(const IrStatement *block);

#endif
