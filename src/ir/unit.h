/* What a front end makes of one source file: its constructs, the routines that they call, and an
 * outline of the host code round them.
 *
 * The host's side of a construct is one call, `void ENTRY(int64_t *inputs)`, whose array holds a
 * word for each of the construct's inputs. A data or host_data construct makes a second call,
 * ENTRY_exit, with the same array, which has one more word for the entries' own use. All that
 * follows is printed by the back end. */
#ifndef GANGWAY_IR_UNIT_H
#define GANGWAY_IR_UNIT_H

#include "ir/statement.h"

typedef enum {
    IR_TARGET_GPU = 1,
    IR_TARGET_MULTICORE = 2,
    IR_TARGET_HOST = 4,
    IR_TARGET_EMULATED = 8,
} IrTarget;
typedef uint8_t IrTargets; /* a set of IrTarget */

typedef enum {
    IR_HAND_VALUE,   /* the word is an integer or an address that the host works out */
    IR_HAND_ADDRESS, /* the word is the address of the user's variable */
    IR_HAND_COPY,    /* the word is the address of the variable or of a copy of it */
    IR_HAND_NOTHING, /* nothing reads the word, so the host need not mention the variable */
} IrHandover;

/* A captured variable that the host supplies. A front end makes inputs of the first two kinds; the
 * passes weaken those of the second. A value has a 64-bit integer or a pointer type. A front end
 * hands over each clause argument that it does not lower this way, and each extent of a
 * variable-length array. */
typedef struct {
    IrVariable *variable;
    IrHandover handover;
    bool is_dead_after; /* no code outside the construct can read the value that it leaves */
} IrInput;

typedef enum {
    IR_DATA_COPY,
    IR_DATA_COPYIN,
    IR_DATA_COPYOUT,
    IR_DATA_CREATE,
    IR_DATA_PRESENT,
    IR_DATA_NO_CREATE,
    IR_DATA_DELETE,
    IR_DATA_DEVICEPTR,
    IR_DATA_ATTACH,
    IR_DATA_DETACH,
    IR_DATA_UPDATE_SELF,
    IR_DATA_UPDATE_DEVICE,
    IR_DATA_USE_DEVICE,
    IR_DATA_DEVICE_RESIDENT,
    IR_DATA_LINK,
} IrDataAction;

/* One dimension of a section, all in 64-bit integers. */
typedef struct {
    const IrExpression *first; /* counted from the dimension's first element */
    const IrExpression *length;
    const IrExpression *stride; /* in bytes */
    bool is_indirect; /* its elements are pointers, to which the next dimension applies (T **) */
} IrRange;

/* Where a type has pointers, and which of them device code follows: see GangwayLayout and
 * GangwayReach, whose constants these enumerations share. */
typedef struct IrLayout IrLayout;
typedef enum {
    IR_MEMBER_RECORD,
    IR_MEMBER_HEAP,
    IR_MEMBER_ALLOCATABLE,
    IR_MEMBER_POINTER
} IrMemberKind;
typedef enum { IR_ROOT_SCALAR, IR_ROOT_ARRAY, IR_ROOT_POINTER } IrRoot;
typedef LIST(uint64_t) IrKeyList;

typedef struct {
    const char *name;
    IrMemberKind kind;
    uint8_t rank;
    int64_t offset, count, target_size;
    const IrLayout *target;
    uint64_t key;
} IrMember;

struct IrLayout {
    const IrType *type;
    size_t number;
    LIST(IrMember) members;
};

typedef struct {
    const IrLayout *layout;
    IrKeyList keys;
    IrRoot root;
    bool takes_program_keys, has_extensions;
    size_t number; /* set by the printer */
} IrReach;

/* Records from which a construct follows pointers. */
typedef struct {
    const char *name;
    const IrExpression *address, *lower, *stride; /* as for gangway_check_reach */
    IrReach *reach;
} IrFollowedRoot;

/* One variable of a data clause. Its expressions are over the construct's inputs and host values,
 * and are evaluated on the host, where captured pointers hold their host values. */
typedef struct {
    IrDataAction action;
    bool zeroes, always_in, always_out, captures; /* modifiers */
    const char *text;                             /* as written, or as inferred: "a[:n]" */
    const char *name;                             /* without the section: "a", "s->a" */
    Position position;
    IrHostObject *object; /* the variable that it starts with, if any */
    bool is_member;       /* a part of that variable or something reached from it: s.a, p->a[:n] */
    bool is_target;       /* what a pointer points at, and not the pointer itself */
    bool is_in_common;    /* a member of a common block, which others may divide differently */
    const IrExpression *base;    /* the address of the object, or of its element 0 */
    const IrExpression *pointer; /* the address of the pointer to attach or detach, or null */
    int64_t descriptor_size;     /* bytes after that pointer that describe its target */
    const IrExpression *element_size;
    const IrType *element_type; /* if it is a record or a pointer; else it may be null */
    bool is_polymorphic;        /* so an element may be larger than that type */
    LIST(IrRange)
    ranges; /* slowest first; none: one element. A bare pointer in present,
             * no_create or use_device is its target, with an element_size of 0. */

    /* Set by the passes. */
    IrReach *reach; /* makes it stand for the targets of the item before it */
    bool is_implicit;
    bool is_unwritten; /* rows that the construct only reads, though it may write other rows */
    bool is_unsure;    /* a bounding box that a guarded access may have stretched past the object */
    const char *unknown_extent; /* why no section could be inferred; the data must be present */
    IrVariable *variable;       /* the captured variable whose footprint this is */
} IrDataItem;

/* A load from memory that a construct never changes (s.n, p->a), made once on the host when the
 * construct begins, in order. The variable is captured and firstprivate, but is no input. The load
 * gives what device code would see there, with pointers in their host form. */
typedef struct {
    IrVariable *variable;
    const IrExpression *place; /* over inputs and earlier host values */
    bool is_bound;             /* used in loop bounds only */
} IrHostValue;

typedef enum {
    IR_PARALLEL,
    IR_KERNELS,
    IR_SERIAL,
    IR_DATA, /* also declare in a function, which lasts until the function returns */
    IR_ENTER_DATA,
    IR_EXIT_DATA,
    IR_UPDATE,
    IR_HOST_DATA, /* replaces each item's `base`, which is an input, by its device address */
    IR_DECLARE,   /* for static variables; called once, before main */
    IR_WAIT,
    IR_INIT,
    IR_SHUTDOWN,
    IR_SET,
} IrConstructKind;

typedef enum { IR_DEFAULT_UNSET, IR_DEFAULT_NONE, IR_DEFAULT_PRESENT } IrDefault;

typedef struct IrConstruct {
    IrConstructKind kind;
    Position position;
    const char *procedure; /* the enclosing one, for messages */
    const char *entry;     /* the symbol that the host calls */
    bool is_combined;
    bool is_for_gpu;               /* the host calls it only while the device is a GPU */
    bool is_implied;               /* a kernels construct that stands for a do concurrent */
    struct IrConstruct *enclosing; /* the nearest data construct round it, in the same procedure */
    LIST(IrInput) inputs;

    /* Clauses. Expressions are 64-bit integers over the inputs, or null where absent. */
    LIST(IrDataItem) items;
    IrPrivateList privates, firstprivates;
    IrReductionList reductions; /* those of a combined construct are on its loop instead */
    IrDefault default_sharing;
    const IrExpression *condition, *self;
    const IrExpression *async; /* a bare async is acc_async_noval; also set's default_async */
    bool waits;                /* with no queues: for all */
    IrExpressionList wait_queues;
    const IrExpression *device_number; /* wait's devnum; device_num */
    IrExpressionList device_types;     /* of init, shutdown and set: values of acc_device_t */
    IrExpressionList gangs;            /* one for each dimension given */
    const IrExpression *workers, *vector_length;
    bool finalizes, if_present;

    IrStatement *body; /* of a compute construct. Once kernels are formed, it is the host's
                        * program: scalar statements, control flow and launches. */

    /* Set by the passes. */
    LIST(IrHostValue) host_values;
    LIST(IrFollowedRoot) roots;
    IrStatementList checks; /* that the host runs after those loads, before any data move */
    IrVariableList owned;   /* captured variables that the entry itself declares */
    /* A bool that the host evaluates just before a kernel starts; null: true. It reads scalar
     * variables and takes addresses, which are device addresses by then, but loads nothing from
     * memory. A parallel construct has its guard here, and a kernels construct one for each nest
     * (IrLoop.guard). */
    const IrExpression *guard;
    uint16_t pointer_flags; /* a set of IrKernelFlag, for all its kernels */
    bool skips_wait;        /* the outline has a wait wherever the host could tell */
    bool keeps_data;        /* its data may stay on the device: see passes/hoist.c */
    bool announces_inputs;  /* a scalar that it reads on the host may lie in such data */
} IrConstruct;

typedef enum {
    IR_OUTLINE_STATEMENT, /* no children */
    IR_OUTLINE_SEQUENCE,
    IR_OUTLINE_BRANCH,    /* if and switch; the node's own effects are those of the condition */
    IR_OUTLINE_LOOP,      /* the node's own effects are those of the header */
    IR_OUTLINE_JUMP,      /* break and continue */
    IR_OUTLINE_CONSTRUCT, /* a data construct has its body as a child */
} IrOutlineKind;

/* Some host memory, in the host's language. A null span stands for all memory. */
typedef struct {
    StringList guards; /* conditions and loops round it, the outermost first */
    const char *address, *size;
} IrHostSpan;

/* The values of GangwayHoistAction. */
typedef enum {
    IR_HOIST_KEEP,
    IR_HOIST_END,
    IR_HOIST_HOME,
    IR_HOIST_READS,
    IR_HOIST_WRITES,
    IR_HOIST_PASSES,
} IrHoistAction;
enum { IR_HOIST_PINS = 8 };

/* An access that may reach an array or a record, or the end of one's life, which is a write. */
typedef struct {
    IrHoistAction action;    /* one of the last three */
    const IrHostSpan *exact; /* can be worked out just before the statement */
    const IrHostSpan *whole; /* the variable, wherever it is in scope */
    size_t declared_at;      /* of that variable, as IrOutline.order; 0 before all statements */
    bool is_automatic;       /* it ends with its scope; or the caller announces the access */
} IrHostAccess;

/* A call of gangway_hoist. */
typedef struct {
    int64_t action;
    const IrHostSpan *span;
} IrHoistCall;

typedef LIST(IrHoistCall) IrHoistCallList;
typedef struct IrProcedure IrProcedure;

/* A host statement, as far as the passes care. */
typedef struct IrOutline {
    IrOutlineKind kind;
    Position position;
    LIST(struct IrOutline *) children;
    IrConstruct *construct;

    /* A call that is not understood, anything volatile, a return or goto, or whatever else was
     * not fully understood: it may read and write everything, and see the device. */
    bool touches_everything;
    bool touches_memory; /* goes through a pointer */
    bool only_calls;     /* but for the call of its one callee, it would not touch everything */

    /* The same in more detail, for hoisting. */
    const char *obstacle;        /* why it may do more than the following say: "the call of f" */
    LIST(IrHostAccess) accesses; /* an address is loaded before it is used */
    LIST(IrProcedure *) callees;
    LIST(struct IrOutline *) header; /* statements for a loop's test and step */
    size_t order;                    /* grows with the place in the source */
    bool returns, prints;
    bool is_sealed; /* it has an obstacle, and no data may be kept anywhere inside it */
    IrHoistCallList hoist_calls; /* set by a pass: to be made just before it */

    bool accepts_call;         /* the front end can put a call just before it */
    bool header_accepts_call;  /* and, in a loop, before each test and each step */
    bool settles_first;        /* set by a pass: call gangway_settle() just before it */
    const char *deferral_call; /* likewise: null, or a function of the runtime to call after that */
} IrOutline;

/* A host procedure of a file with compute constructs. The last child of its body stands for the
 * return at its end. */
struct IrProcedure {
    const char *name;
    IrOutline *body;      /* null if the front end cannot outline it */
    bool uses_threads;    /* so its outline does not tell what runs when */
    const char *obstacle; /* why no calls of gangway_hoist can be put into it: "it is pure" */
    bool is_replaceable;  /* the link may take another file's copy of it */
};

typedef struct {
    const char *id;   /* letters and digits that tell this unit's symbols from any other's */
    const char *path; /* the source file */
    IrTargets targets;
    LIST(IrLayout *) layouts;
    IrKeyList followed;                        /* by any of its device code */
    bool is_managed, is_pinned, copies_deeply; /* by -gpu= */
    bool is_checked, is_compared, is_strict;   /* see passes/watch/watch.h */
    bool translates;                           /* has an IR_TRANSLATE */
    LIST(IrConstruct *) constructs;
    uint32_t construct_serial; /* the number in the newest entry */
    LIST(IrFunction *) functions;
    LIST(IrProcedure *) procedures;
    IrStatementList launches; /* after lowering */
    IrVariableList constants;
    /* The host text defines `void *const gangway_globals_ID[]` with their addresses, in order. */
    IrVariableList globals;
} IrUnit;

IrUnit *ir_new_unit(const char *id, const char *path, IrTargets targets);

/* Adds a construct to the unit, and names its entry. */
IrConstruct *ir_new_construct(IrUnit *unit, IrConstructKind kind, const char *procedure,
                              Position position);

/* Adds an input, and returns its captured variable. */
IrVariable *ir_add_input(IrConstruct *construct, const char *name, const IrType *type,
                         IrHandover handover, Position position);

/* Whether the unit is built for a device with this processor, and whether a construct can run on
 * it: one that may stay on the host needs CPU code whatever the targets. */
bool ir_targets(const IrUnit *unit, IrProcessor processor);
bool ir_construct_runs_on(const IrUnit *unit, const IrConstruct *construct, IrProcessor processor);

bool ir_is_compute(const IrConstruct *construct);
bool ir_has_exit(const IrConstruct *construct);       /* makes a second call */
const char *ir_construct_name(IrConstructKind kind);  /* "enter data" */
const char *ir_data_action_name(IrDataAction action); /* "copyin", "update self" */

#endif
