/* OpenACC directives as written, in any language. The parser checks all that needs no types, and
 * leaves each expression and variable as text for the language's front end. */
#ifndef GANGWAY_FRONT_DIRECTIVE_DIRECTIVE_H
#define GANGWAY_FRONT_DIRECTIVE_DIRECTIVE_H

#include "ir/unit.h"

#define NO_BREAK_SPACE "\xC2\xA0"
#define OPENMP_CLAUSE "__target" /* marks a compute construct that was OpenMP's */

enum { DIRECTIVE_NESTING_LIMIT = 256 }; /* of brackets within one clause */

typedef enum {
    DIRECTIVE_PARALLEL_LOOP,
    DIRECTIVE_KERNELS_LOOP,
    DIRECTIVE_SERIAL_LOOP,
    DIRECTIVE_PARALLEL,
    DIRECTIVE_KERNELS,
    DIRECTIVE_SERIAL,
    DIRECTIVE_LOOP,
    DIRECTIVE_DATA,
    DIRECTIVE_ENTER_DATA,
    DIRECTIVE_EXIT_DATA,
    DIRECTIVE_HOST_DATA,
    DIRECTIVE_UPDATE,
    DIRECTIVE_WAIT,
    DIRECTIVE_INIT,
    DIRECTIVE_SHUTDOWN,
    DIRECTIVE_SET,
    DIRECTIVE_DECLARE,
    DIRECTIVE_ROUTINE,
    DIRECTIVE_ATOMIC,
    DIRECTIVE_CACHE,
    DIRECTIVE_KIND_COUNT,
} DirectiveKind;

typedef enum {
    CLAUSE_ASYNC,
    CLAUSE_WAIT, /* also the argument of the wait directive */
    CLAUSE_NUM_GANGS,
    CLAUSE_NUM_WORKERS,
    CLAUSE_VECTOR_LENGTH,
    CLAUSE_DEVICE_TYPE,
    CLAUSE_IF,
    CLAUSE_SELF,
    CLAUSE_DEFAULT,
    CLAUSE_DATA, /* any clause with an IrDataAction */
    CLAUSE_PRIVATE,
    CLAUSE_FIRSTPRIVATE,
    CLAUSE_REDUCTION,
    CLAUSE_COLLAPSE,
    CLAUSE_GANG,
    CLAUSE_WORKER,
    CLAUSE_VECTOR,
    CLAUSE_SEQ,
    CLAUSE_AUTO,
    CLAUSE_INDEPENDENT,
    CLAUSE_TILE,
    CLAUSE_FINALIZE,
    CLAUSE_IF_PRESENT,
    CLAUSE_DEVICE_NUM,
    CLAUSE_DEFAULT_ASYNC,
    CLAUSE_BIND,
    CLAUSE_NOHOST,
    CLAUSE_READ,
    CLAUSE_WRITE,
    CLAUSE_UPDATE,
    CLAUSE_CAPTURE,
    CLAUSE_OPENMP,
    CLAUSE_CACHE,        /* the argument of the cache directive */
    CLAUSE_ROUTINE_NAME, /* the argument of the routine directive */
} ClauseKind;

/* A word before a colon. A modifier belongs to a clause, and a label to one argument. */
typedef enum {
    MODIFIER_READONLY = 1 << 0,
    MODIFIER_ZERO = 1 << 1,
    MODIFIER_ALWAYS = 1 << 2,
    MODIFIER_ALWAYS_IN = 1 << 3,
    MODIFIER_ALWAYS_OUT = 1 << 4,
    MODIFIER_CAPTURE = 1 << 5,
    MODIFIER_FORCE = 1 << 6,
    LABEL_NUM = 1 << 7,
    LABEL_DIM = 1 << 8,
    LABEL_STATIC = 1 << 9,
    LABEL_LENGTH = 1 << 10,
    LABEL_DEVNUM = 1 << 11,
    LABEL_QUEUES = 1 << 12,
} Keyword;
typedef uint32_t Keywords; /* a set of Keyword */

typedef enum {
    DEVICE_NVIDIA = 1 << 0,
    DEVICE_MULTICORE = 1 << 1,
    DEVICE_HOST = 1 << 2,
    DEVICE_DEFAULT = 1 << 3,
    DEVICE_FOREIGN = 1 << 4, /* one that Gangway has no target for */
    DEVICE_ANY = 1 << 5,     /* an asterisk */
} DeviceName;
typedef uint32_t DeviceNames; /* a set of DeviceName */

/* A piece of a directive's text, without the blanks round it. */
typedef struct {
    const char *text; /* null: absent */
    size_t offset;    /* in the directive's text */
    Position position;
} Phrase;

typedef struct {
    Phrase phrase;
    Keywords label; /* none or one */
} Argument;

typedef struct {
    ClauseKind kind;
    const char *name; /* as written */
    Position position;
    LIST(Argument) arguments;
    Keywords modifiers;
    bool lists_variables, lists_expressions; /* what the arguments are, if either */
    DeviceNames devices; /* of the device_type clause that it is or follows; none: no such clause */
    IrDataAction action;
    IrOperator operation; /* of a reduction */
    IrDefault default_sharing;
} Clause;

typedef enum {
    APPLIES_TO_NOTHING,
    APPLIES_TO_STATEMENT,
    APPLIES_TO_LOOP,
    APPLIES_TO_DECLARATIONS,
} Association;

typedef struct {
    const char *name;
    Association association;
    bool is_construct; /* it becomes an IrConstruct, of this kind */
    IrConstructKind construct;
} DirectiveForm;

typedef struct {
    DirectiveKind kind;
    const DirectiveForm *form;
    Position position;
    LIST(Clause) clauses;
} Directive;

typedef struct {
    const char *text;    /* what follows `acc`, on one line and without comments */
    bool is_fortran;     /* letter case does not matter, and the operators are Fortran's */
    bool ignores_blanks; /* within names, as fixed form does */
    bool strict;         /* warn of each departure from the specification */
    Position (*locate)(const void *context, size_t offset);
    const void *context;
} DirectiveSource;

/* Reports all errors, and returns null if there was one. */
const Directive *parse_directive(const DirectiveSource *source);

const DirectiveForm *directive_form(DirectiveKind kind);

/* Whether the word, in any letter case, is one of Fortran's reduction operators. */
bool find_fortran_reduction(const char *word, IrOperator *operation);

/* The clause of this kind that holds for a device (one DeviceName), or null. */
const Clause *clause_for_device(const Directive *directive, ClauseKind kind, DeviceName device);

/* Whether the clause holds for the device, and is not overridden by a more specific one. */
bool clause_applies(const Directive *directive, const Clause *clause, DeviceName device);

/* The first clause of this kind, or null. */
const Clause *find_clause(const Directive *directive, ClauseKind kind);

/* The first argument with this label (0: with none), or null. The clause may be null. */
const Phrase *find_argument(const Clause *clause, Keywords label);

bool directive_is_compute(const Directive *directive);

/* The device whose clauses shape a loop or routine, and the CPU whose clauses a construct takes. */
DeviceName leading_device(IrTargets targets);
DeviceName cpu_device(IrTargets targets);

/* The mode of a loop directive: seq or auto for any of the targets wins. */
IrLoopMode loop_mode(const Directive *directive, IrTargets targets);

/* The levels that a loop or routine directive names for the device. */
IrLevels directive_levels(const Directive *directive, DeviceName device);

#endif
