/* A generator of valid OpenACC programs, which writes C or Fortran as it makes its choices.
 *
 * Three rules make the serial result the only right one:
 * - Every value is a whole number with a known bound, and is cut by a remainder before it could
 *   be rounded or overflow. So sums are exact in any order.
 * - Every subscript is built from loops over the size of its axis, and stays within the axis.
 * - A loop that is declared independent keeps a *claim* on each array that it touches, and an
 *   access that would race with an earlier one is not made. Loops that the compiler must judge
 *   keep claims too, so that most are parallel, but a *reckless* one breaks some. */
#ifndef GANGWAY_TESTS_RANDOM_GENERATOR_H
#define GANGWAY_TESTS_RANDOM_GENERATOR_H

#include "harness.h"
#include "support/memory.h"

#include <glib.h>

enum {
    RANK_LIMIT = 3,
    DEPTH_LIMIT = 6,
    ARRAY_LIMIT = 64,
    QUEUE_COUNT = 3,
    REPEAT_LIMIT = 3,    /* of a host loop */
    WORK_LIMIT = 400000, /* iterations of a nest, and elements of an array */
    SMALL = 15,          /* the bounds of arrays' values */
    MEDIUM = 1000,
    LARGE = 1 << 22,
};

/* The sizes of loops and axes. The first RUN_TIME_SIZES change with the trial. */
typedef enum { SIZE_FEW = RUN_TIME_SIZES, SIZE_WARP, SIZE_BINS, SIZE_COUNT } FixedSize;
typedef int Size;

typedef struct {
    const char *text;
    Type type;
    int64_t bound; /* of its magnitude */
} Value;

typedef struct {
    const char *text;  /* or null */
    int offset;        /* their sum counts from the first element after the halo */
    bool is_irregular; /* no section can be inferred from it */
} Subscript;

typedef struct {
    Size size;
    int scale, halo; /* it has size * scale elements, and a halo at each end */
    int lower;       /* its declared lower bound */
} Axis;

typedef enum {
    FORM_PLAIN,   /* a flat pointer; an explicit shape */
    FORM_SHAPED,  /* a pointer to arrays; an assumed shape */
    FORM_POINTER, /* row pointers; a pointer */
    FORM_MEMBER,  /* a pointer in a structure or derived type */
    FORM_OWN,     /* a copy of the buffer, in an automatic array; in an allocatable */
    FORM_STRIDED, /* every second element of the buffer */
} Form;

typedef enum {
    ROLE_DATA,
    ROLE_PERMUTATION, /* of its size, and never written */
    ROLE_SUM,         /* one statement adds into it */
    ROLE_SCRATCH,     /* private to a loop's iteration */
    ROLE_VIEW,        /* a pointer into one of two arrays, as the key decides */
} Role;

typedef uint64_t ArraySet;

typedef struct {
    int number, buffer;
    const char *name, *text;
    Role role;
    Form form;
    Type type;
    int64_t bound;
    int rank;
    Axis axes[RANK_LIMIT]; /* the slowest first */
    int depth;             /* the loops round it, of which it knows nothing */
    ArraySet storage;      /* itself, or what a view may point into */
    bool is_target;        /* of a view */
} Array;

typedef struct {
    enum { UNCLAIMED, SHARED, OWNED } kind;
    int axis; /* on which an owned array has this subscript, which no other iteration has */
    Subscript subscript;
} Claim;

typedef enum { UNMARKED, AUTOMATIC, SEQUENTIAL, INDEPENDENT } Mode;
typedef enum { GANG = 1, WORKER = 2, VECTOR = 4 } Level;

typedef struct {
    const char *index;
    const char *number; /* the index as a default integer */
    Size size;
    int origin;                       /* the index of element 0 */
    int margin;                       /* the elements at each end that it leaves out */
    int guarded_below, guarded_above; /* and those that an enclosing test does */
    Mode mode;
    bool is_reckless;
    bool is_irregular; /* it or an outer loop loads or converts a bound: no section is inferred */
    unsigned free_levels; /* for the loops inside */
    GString *clauses;     /* null if it has no directive */
    size_t start;         /* in the text */
    Claim claims[ARRAY_LIMIT];
} Loop;

typedef enum { SUM, MAXIMUM, MINIMUM, EXCLUSIVE_OR, REDUCTION_COUNT } Reduction;

typedef struct {
    Value value;
    int depth;      /* the loops round its first assignment; -1: it may no longer change */
    bool is_outer;  /* the host sets it and reads it */
    bool is_hidden; /* out of scope, or not to be read yet */
    bool is_open;   /* it is being reduced */
    Reduction reduction;
    int terms;
} Scalar;

typedef enum { ON_HOST, IN_PARALLEL, IN_KERNELS, IN_SERIAL } Place;

/* What a stretch of the program does to data. */
typedef struct {
    ArraySet used, written, irregular;
} Effects;

typedef struct {
    bool is_fortran;
    GRand *random;
    Type usual_type;
    int32_t largest[SIZE_COUNT];
    bool has_constant_sizes;
    bool is_textbook; /* large nests of known shapes, whose schedule is left to the compiler */

    GString *text, *declarations;
    int indent, names;
    Array arrays[ARRAY_LIMIT];
    int array_count, buffer_count;
    ArraySet hidden;   /* from the choice of arrays */
    ArraySet reserved; /* the same, until the nest ends */
    LIST(Scalar *) scalars;
    Loop loops[DEPTH_LIMIT];
    int depth;
    int budget; /* statements that the construct may still get */

    Place place;
    bool is_combined;
    const char *combined_clauses;
    Effects effects;
} Generator;

extern Generator generator;

/* ---- Choices (choices.c) ---- */

int below(int count);
int between(int low, int high);
bool chance(int percent);
int weighted(const int *weights, size_t count);
#define WEIGHTED(...) weighted((const int[]){__VA_ARGS__}, sizeof(int[]){__VA_ARGS__} / sizeof(int))
#define ONE_OF(...)                                                                                \
    ((const int[]){__VA_ARGS__})[below((int)(sizeof(int[]){__VA_ARGS__} / sizeof(int)))]
Type any_type(void);

/* ---- Text (spelling.c) ---- */

const char *either(const char *in_c, const char *in_fortran);
const char *type_name(Type type);
const char *new_name(const char *stem);
const char *plus(const char *text, int offset); /* the text may be null */
const char *size_text(Size size);
void line(const char *format, ...) PRINTF_LIKE(1, 2);
void assign(const char *place, const char *value);
void declare(Type type, const char *name);
void insert_directive(size_t start, const char *text);
void directive(const char *text);
void open_if(const char *condition);
void open_else(void);
void close_block(const char *keyword);

/* ---- Values (values.c) ---- */

int64_t exact_bound(Type type);
Value constant(Type type, int64_t number);
Value fitted(Value value, int64_t bound);
Value converted(Value value, Type type);
Value sum_of(Value left, const char *sign, Value right);
Value product_of(Value left, Value right);
Value extreme_of(const char *name, Value left, Value right);
Value any_value(Type type, int depth);
Subscript bin_of(Value value, Size size);
const char *any_condition(void);
const char *index_condition(void);

/* ---- Arrays (arrays.c) and their accesses (accesses.c) ---- */

ArraySet set_of(const Array *array);
bool has_room(void); /* for the arrays of one more statement */
Array *new_array(Role role, int64_t bound, int rank, const Size *sizes);
Array *array_over(int64_t bound, int rank, const Size *sizes); /* perhaps an old one */
void add_view(Size size);
const char *extent_text(const Axis *axis);
int64_t element_count(const Array *array, const int32_t *sizes);
const char *section_list(ArraySet arrays);
Value element(const Array *array, const Subscript *subscripts, bool is_written);

Subscript index_of(const Loop *loop);
Subscript shifted(const Loop *loop, const Axis *axis, bool trusts_guards);
Subscript permuted(const Loop *loop);
bool any_read(Value *value);
bool any_target(Value *place);

/* ---- Loops (loops.c) ---- */

typedef enum {
    ANY_RANGE,
    RECTANGULAR, /* its bounds do not depend on other loops */
    WHOLE,       /* every element */
} Range;

int64_t trips_from(int depth); /* at most, of the open loops from that one inwards */
bool fits(Size size);
Size any_size(void);                 /* that fits; there must be one */
bool is_independent_from(int depth); /* whether any open loop from that one inwards is */
Loop *open_loop(Size size, Range range, bool may_be_independent);
void open_nest(int count, const Size *sizes, Range range);
void close_loops(int depth);
void add_clause(int depth, const char *clause); /* to the directives from that loop inwards */
bool make_private(const char *name);            /* false if no open loop has a directive */

/* ---- Statements (statements.c), whole nests (shapes.c), and the host's part (regions.c) ---- */

void store(Value place, Value value);
Scalar *new_scalar(Value first);
Scalar *open_reduction(bool is_outer);
void reduce(Scalar *scalar, Value term);
void close_reduction(Scalar *scalar);
void add_to_histogram(void);
void any_block(void);
void any_nest(void);
void any_shape(void);
void any_phases(void);

/* ---- Files (program.c) ---- */

void write_preamble(GString *source, GString *table, bool is_fortran);
void write_program(GString *source, GString *table, GString *entries, uint32_t seed,
                   bool is_fortran);

#endif
