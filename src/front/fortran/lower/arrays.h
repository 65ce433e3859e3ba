/* What the files that lower expressions and arrays share.
 *
 * A scalar is an FStorage whose `place` may be any value, and for a logical a bool. An array
 * expression is an FArray, which is made in two steps. Preparing it emits whatever comes before the
 * loops: calls, reductions to scalars, temporaries. It then gives any element on demand, by
 * counters that run from 0 in each dimension. */
#ifndef GANGWAY_FRONT_FORTRAN_LOWER_ARRAYS_H
#define GANGWAY_FRONT_FORTRAN_LOWER_ARRAYS_H

#include "front/fortran/lower/lower.h"
#include "ir/build.h"

/* Up to this many elements are worked out in straight-line code, and so can stay in registers. */
enum { F_FEW_ELEMENTS = 9 };

typedef const IrExpression *const *FCounters;
typedef struct FArray FArray;
typedef struct FReference FReference;
typedef FStorage FElementMaker(FLowering *lowering, const FArray *array, FCounters counters);

struct FArray {
    FType type;
    uint8_t rank;
    Position position;
    const IrExpression *extents[F_RANK_LIMIT]; /* 64-bit; negative ones count as 0 */
    const IrExpression *length;                /* of a character */
    const IrExpression *is_present;            /* null unless it is an optional dummy */
    FElementMaker *element;
    FStorage scalar; /* all there is, at rank 0 */

    const FTerm *term;             /* or null */
    const FReference *reference;   /* of a designator or a temporary */
    LIST(const FArray *) operands; /* that an element may read; null where absent */
    const void *detail;            /* the maker's own */
    bool is_elemental;             /* reads its operands at its own counters */
    bool evaluates_term;           /* an element may read all that the term mentions */
    bool is_costly;                /* an element takes a loop or a call */
    bool is_ordered;               /* an element has effects */
};

/* ---- Blocks (lower.c) ---- */

/* Each makes a new block the current one, and returns the one to go back to. */
IrStatement *f_enter_block(FLowering *lowering, Position position);
IrStatement *f_enter_if(FLowering *lowering, const IrExpression *condition); /* null: true */

/* Whether it loads, or reads a scalar that may be an element of an array. */
bool f_reads_memory(const IrExpression *value);

/* The value, or a copy of it; see FHolding. */
const IrExpression *f_hold(FLowering *lowering, const IrExpression *value);

/* ---- Storage (storage.c, statics.c) ---- */

/* Dense axes, whose first stride is `unit`. Null `lowers` are all 1. */
const IrDimension *f_dense_axes(uint8_t rank, FCounters lowers, FCounters extents,
                                const IrExpression *unit);

/* An entity of constant bounds and length that occupies the place. */
FStorage f_fixed_storage(FType type, FShape shape, const IrExpression *place, Position position);
const IrType *f_fixed_type(FType type, FShape shape, Position position);
void f_describe_variable(IrVariable *variable, FStorage *storage);

const IrExpression *f_descriptor_field(const IrExpression *descriptor, size_t index);
const IrExpression *f_dimension_field(const IrExpression *descriptor, size_t dimension,
                                      size_t index);
const IrExpression *f_count_of(uint8_t rank, FCounters extents);

/* As f_temporary, for a caller that changes nothing that the extents mention while it lasts. */
FStorage f_brief_temporary(FLowering *lowering, FType type, uint8_t rank, FCounters extents,
                           const IrExpression *length);

const FStorage *f_constant_storage(FLowering *lowering, const FSymbol *symbol, Position position);
const FStorage *f_static_storage(FLowering *lowering, FSymbol *symbol, Position position);
const FStorage *f_folded_storage(FLowering *lowering, const FTerm *folded_array);

/* ---- Designators (designator.c) ---- */

/* One subscript of the part that has a rank: a scalar has only `first`. */
typedef struct {
    const IrExpression *first, *step, *extent;
    const FArray *vector;
    bool starts_at_lower, ends_at_upper;
} FSubscript;

/* A component, element, substring or complex part, with the values of its operands. */
typedef struct {
    const FTerm *term;
    IrExpressionList values;
} FStep;

struct FReference {
    FStorage storage;  /* the part that has a rank, before its subscripts; else the scalar itself */
    const FTerm *part; /* that part, or null for a temporary */
    FSubscript subscripts[F_RANK_LIMIT];
    LIST(FStep) steps; /* from each element */
    bool is_whole;     /* no subscripts were written, and there are no steps */
    Position position;
};

bool f_is_designator(const FTerm *term);
const FReference *f_reference(FLowering *lowering, const FTerm *term); /* of a designator */
FStorage f_scalar_designator(FLowering *lowering, const FTerm *term);
FArray *f_reference_array(const FReference *reference);
const FArray *f_storage_array(FLowering *lowering, const FStorage *storage);
FStorage f_component_storage(const FStorage *record, const FComponent *component,
                             Position position);

/* Returns whether strides can describe the reference. */
bool f_section_storage(const FReference *reference, FStorage *section);

/* ---- Scalars (value.c, character.c, structure.c) ---- */

FStorage f_scalar(FLowering *lowering, const FTerm *term);
FStorage f_scalar_of(FType type, const IrExpression *value);
const IrExpression *f_scalar_value(const FStorage *scalar);
const IrExpression *f_constant_expression(const FTerm *constant);
const IrExpression *f_widened(const IrExpression *value); /* an integer, to 32 bits at least */
const IrExpression *f_arithmetic(IrOperator operation, const IrExpression *left,
                                 const IrExpression *right);
void f_assign_scalar(FLowering *lowering, const FStorage *target, const FStorage *value);
FStorage f_scalar_copy(FLowering *lowering, const FStorage *scalar);
FStorage f_in_memory(FLowering *lowering, const FStorage *scalar); /* itself, or a copy */

/* An operator, conversion, elemental intrinsic or elemental call, on one scalar for each operand.
 */
bool f_is_elemental_operation(const FTerm *term);
FStorage f_operate(FLowering *lowering, const FTerm *term, const FStorage *const *operands);

FStorage f_character_constant(const FTerm *constant);
void f_copy_characters(FLowering *lowering, const FStorage *target, const FStorage *source);
FStorage f_operate_on_characters(FLowering *lowering, const FTerm *term,
                                 const FStorage *const *operands);

/* Negative, zero or positive, as a 32-bit integer. */
const IrExpression *f_character_order(FLowering *lowering, const FStorage *left,
                                      const FStorage *right);

FStorage f_structure_value(FLowering *lowering, const FTerm *constructor);
void f_give_defaults(FLowering *lowering, const FStorage *storage, Position position);

/* ---- Loops over elements (nest.c) ---- */

typedef enum {
    F_ANY_ORDER,
    F_IN_ORDER,
    F_IN_ORDER_ROLLED, /* the body is emitted exactly once */
} FOrder;

typedef struct {
    FLowering *lowering;
    uint8_t rank;
    FCounters extents;
    FOrder order;
    Position position;
    IrReductionList reductions;

    const IrExpression *counters[F_RANK_LIMIT];
    IrStatement *outer;
    uint32_t outer_depth;
    int64_t passes;
} FNest;

bool f_next_elements(FNest *nest);

/* The body emits the code of one element, by nest.counters, and must not be left early. The
 * arguments are the first members of FNest. */
#define F_FOR_ELEMENTS(nest, ...)                                                                  \
    for (FNest nest = {__VA_ARGS__, .passes = 0}; f_next_elements(&nest);)

/* Appends a loop over a new index, and makes its body the current block. */
void f_enter_loop(FLowering *lowering, IrStatement *loop, FOrder order, IrReductionList reductions);

bool f_has_few_elements(uint8_t rank, FCounters extents);

/* Whether loops here are likely to be kernels of their own. */
bool f_is_at_kernel_level(const FLowering *lowering);

/* The number of an element in array element order, from 0, and back. */
const IrExpression *f_element_number(uint8_t rank, FCounters extents, FCounters counters);
void f_split_number(uint8_t rank, FCounters extents, const IrExpression *number,
                    const IrExpression **counters);

/* ---- Array expressions (scalarizer.c, constructor.c) ---- */

const FArray *f_prepare(FLowering *lowering, const FTerm *term); /* null for a null term */
FStorage f_element(FLowering *lowering, const FArray *array, FCounters counters);
const IrExpression *f_element_value(FLowering *lowering, const FArray *array, FCounters counters);

FArray *f_new_array(const FTerm *term, FElementMaker *element);
void f_add_operand(FArray *array, const FArray *operand);
FArray *f_scalar_array(FStorage scalar);

/* Improves the extents by those of a conforming array, where they are missing or it knows better.
 */
void f_conform(const IrExpression **extents, const FArray *array);

/* The array in a new temporary; the second only if its elements are costly. */
const FArray *f_evaluated(FLowering *lowering, const FArray *array);
const FArray *f_cheapened(FLowering *lowering, const FArray *array);
FStorage f_array_storage(FLowering *lowering, const FArray *array, bool *is_copy);

/* Where the mask holds, if there is one. Nothing guards against overlap. */
void f_copy_elements(FLowering *lowering, const FArray *target, const FArray *source,
                     const FArray *mask);

const FArray *f_list_array(const FTerm *term, IrExpressionList values);
const FArray *f_constructor_array(FLowering *lowering, const FTerm *term);

/* ---- Intrinsics that are not elemental: array_intrinsics.c has their table ---- */

typedef const FArray *FArrayIntrinsic(FLowering *lowering, const FTerm *call);
FArrayIntrinsic f_array_intrinsic;
FArrayIntrinsic f_lower_reducer, f_lower_location, f_lower_product;
FArrayIntrinsic f_lower_size, f_lower_bounds, f_lower_allocated, f_lower_associated,
    f_lower_present, f_lower_is_contiguous, f_lower_len, f_lower_storage_size;
FArrayIntrinsic f_lower_transpose, f_lower_spread, f_lower_reshape, f_lower_shift, f_lower_transfer,
    f_lower_trim;
FArrayIntrinsic f_lower_pack, f_lower_unpack;

/* matmul or dot_product, of operands that are prepared. */
const FArray *f_product_of(FLowering *lowering, const FTerm *call, const FArray *left,
                           const FArray *right);

bool f_is_reduction(const FTerm *call); /* one that f_lower_reducer takes */
const IrExpression *f_element_bytes(const FArray *array, Position position);
const FTerm *f_argument(const FTerm *call, size_t index); /* null if absent */
bool f_is_intrinsic_call(const FTerm *term, const char *name);
uint8_t f_dimension_argument(const FTerm *call, size_t index, uint8_t rank); /* from 0 */

/* ---- Overlap (overlap.c) ---- */

bool f_same_term(const FTerm *left, const FTerm *right);
bool f_may_alias(const FTerm *left, const FTerm *right); /* two designators */

/* Whether evaluating any part of the term may read the target, which is a designator. */
bool f_may_read(const FLowering *lowering, const FTerm *term, const FTerm *target);
bool f_procedure_may_read(const FLowering *lowering, FSymbol *procedure, const FTerm *target);

/* The same for the parts that are no elemental operands: scalars, subscripts, and the arguments of
 * other functions. */
bool f_reads_beside_elements(const FLowering *lowering, const FTerm *term, const FTerm *target);

/* Whether one element of the array may read another element of the target. */
bool f_conflicts(const FLowering *lowering, const FArray *target, const FArray *array);

/* A bool that holds only if none does; a constant, unless the arrays' addresses can tell. */
const IrExpression *f_is_free_of_conflict(const FLowering *lowering, const FArray *target,
                                          const FArray *array);

/* ---- Assignments (assignment.c, pointers.c, where.c, forall.c) ---- */

typedef struct FAssignment FAssignment;
typedef LIST(FAssignment) FAssignmentList;

/* A statement with its terms resolved. */
struct FAssignment {
    FStatementKind kind; /* F_ASSIGN, F_POINTER_ASSIGN or F_WHERE */
    Position position;
    const FTerm *target; /* null in a where */
    const FTerm *value;  /* or the mask */
    const FTerm *call;   /* of a defined assignment */
    FAssignmentList body, else_body;
    /* If there are any: where an allocatable target has the wrong shape, the right one is stored in
     * these places instead, and nothing is assigned. */
    IrExpressionList wanted_shape;
    bool has_right_shape; /* as has been checked */
};

FAssignment f_resolve_assignment(FScope *scope, const FStatement *statement);
void f_assign(FLowering *lowering, const FAssignment *assignment, const FArray *mask);
void f_require_shape(FLowering *lowering, const FAssignment *assignment, const FStorage *target,
                     const FArray *value);
void f_assign_element(FLowering *lowering, const FAssignment *assignment, const FStorage *target,
                      const FStorage *value);
void f_assign_pointer(FLowering *lowering, const FTerm *pointer, const FTerm *target);
void f_point_at(FLowering *lowering, const FStorage *pointer, const FTerm *target); /* null: none */
void f_lower_where(FLowering *lowering, const FAssignment *where);
void f_lower_forall(FLowering *lowering, FStatement *statement);

#endif
