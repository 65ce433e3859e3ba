/* Lowering: from libclang's tree for one construct or routine to the IR.
 *
 * An expression's side effects become statements of the current block, and its value a pure
 * expression, which is a place wherever the source's is one. An array stands for a pointer to its
 * first element. What cannot be lowered is reported, and abandons the statement that it is in. */
#ifndef GANGWAY_FRONT_C_LOWER_H
#define GANGWAY_FRONT_C_LOWER_H

#include "front/c/state.h"
#include "ir/walk.h"

#include <setjmp.h>

enum { LOWERING_DEPTH_LIMIT = 2000 }; /* of nested expressions and calls */

/* The length of one variable-length array type, fixed when the type was declared. */
typedef struct {
    CXType type;
    const IrExpression *count;
} Extent;

/* A member that a private or reduction clause has turned into a variable. */
typedef struct {
    const IrExpression *member, *variable;
} MemberAlias;

typedef struct {
    size_t offset; /* of its definition */
    IrLabel *label;
} KnownLabel;

typedef struct {
    CXCursor declaration;
    const IrVariable *variable;
} Capture;

/* Where break, continue and case go. */
typedef struct {
    IrStatement *broken, *continued;
    const IrType *switch_type;
    uint32_t covered_loops; /* how many more levels the directive above collapses */
} Control;

typedef struct Lowering {
    CFront *front;
    Site *site; /* these two in a construct */
    IrConstruct *construct;
    IrFunction *function; /* in a routine */
    const struct Lowering *caller;
    CXCursor extent; /* the construct's marker, or the routine's definition */
    bool returns_reference;

    IrStatement *block;
    Control control;
    GHashTable *places; /* for each variable's declaration */
    LIST(KnownLabel) labels;
    LIST(Capture) captures;
    LIST(Extent) extents;
    LIST(MemberAlias) aliases;
    const IrExpression *self;          /* `this` */
    CXType self_class;                 /* what it points at */
    const IrExpression *range_element; /* while a range-for's variable is declared */

    jmp_buf *recovery;
    size_t depth;
    bool has_failed;
} Lowering;

/* A directive as it stands in the tree. */
typedef struct {
    Site *site;
    CXCursor cursor, operand_block, statement;
    CursorList operands; /* one for each of the site's */
} Marker;

/* ---- lower.c ---- */

Lowering *new_lowering(CFront *front, CXCursor extent);
Position here(const Lowering *lowering, CXCursor cursor);
const char *lowering_name(const Lowering *lowering); /* of its procedure */
bool is_inside(const Lowering *lowering, CXCursor cursor);
_Noreturn void refuse(Lowering *lowering, CXCursor cursor, const char *format, ...)
    PRINTF_LIKE(3, 4);
_Noreturn void refuse_at(Lowering *lowering, Position position, const char *format, ...)
    PRINTF_LIKE(3, 4);
_Noreturn void refuse_unreadable(Lowering *lowering, CXCursor cursor);
/* Refuses code that has errors, or that names a type or an enumerator that has. */
void require_readable(Lowering *lowering, CXCursor code);
_Noreturn void abandon(Lowering *lowering); /* the reason has been reported */

/* Runs a step that may be abandoned. */
typedef void Step(Lowering *lowering, const void *argument);
void attempt(Lowering *lowering, Step *step, const void *argument);

void emit(Lowering *lowering, IrStatement *statement);
const IrExpression *new_temporary(Lowering *lowering, const char *name, const IrType *type);
const IrExpression *keep(Lowering *lowering, const IrExpression *value); /* as it is now */

/* Makes a block current, and returns the one that was. */
IrStatement *enter_block(Lowering *lowering, IrStatement *block);
void splice_block(Lowering *lowering, const IrStatement *block); /* into the current one */

/* ---- type.c ---- */

const IrType *find_type(CFront *front, CXType type); /* null if the IR has none like it */
const IrType *object_type(Lowering *lowering, CXType type, CXCursor where);
const IrType *value_type(Lowering *lowering, CXCursor expression);
const IrType *passed_type(Lowering *lowering, CXType type, CXCursor where);
const IrExpression *select_field(Lowering *lowering, const IrExpression *record, CXCursor field,
                                 CXCursor where);

/* ---- extent.c ---- */

const IrExpression *array_extent(Lowering *lowering, CXType array, CXCursor where);
const IrExpression *flat_count(Lowering *lowering, CXType type, CXCursor where);
void declare_extents(Lowering *lowering, CXCursor declaration);
void capture_extents(Lowering *lowering, CXType type, const char *text, bool is_pointer);

/* ---- variable.c ---- */

IrHostObject *host_object(CFront *front, CXCursor declaration);
IrHostObject *this_object(CFront *front);
IrVariable *declare_variable(Lowering *lowering, CXCursor declaration, IrStorage storage);
const IrExpression *variable_place(Lowering *lowering, CXCursor declaration, CXCursor use);
const IrExpression *lower_this(Lowering *lowering, CXCursor use);
const IrExpression *capture_member(Lowering *lowering, const IrExpression *member, CXCursor use);
void lower_declaration(Lowering *lowering, CXCursor declaration);

/* An input that the host works out from this text, or that is the address of this variable. */
IrVariable *host_input(Lowering *lowering, HostWord word, const IrType *type, Position position);

size_t word_index(Site *site, HostWord word);

/* Lets the host take the address of a `register` variable. */
void keep_addressable(CFront *front, CXCursor declaration);

/* ---- constant.c ---- */

const IrExpression *evaluate_constant(Lowering *lowering, CXCursor cursor);         /* or null */
const IrExpression *constant_of_variable(Lowering *lowering, CXCursor declaration); /* or null */
const IrExpression *lower_literal(Lowering *lowering, CXCursor literal);
const IrExpression *lower_string(Lowering *lowering, CXCursor literal);
const IrExpression *convert(const IrType *type, const IrExpression *value);

/* ---- expression.c, place.c and operator.c ---- */

const IrExpression *lower_value(Lowering *lowering, CXCursor expression);
const IrExpression *lower_condition(Lowering *lowering, CXCursor expression);
void lower_effect(Lowering *lowering, CXCursor expression);

const IrExpression *lower_place(Lowering *lowering, CXCursor expression); /* else a copy */
const IrExpression *lower_address(Lowering *lowering, CXCursor expression);
const IrExpression *lower_lasting_address(Lowering *lowering, CXCursor expression);
const IrExpression *lower_subscript(Lowering *lowering, CXCursor expression);
const IrExpression *lower_member(Lowering *lowering, CXCursor expression);
const IrExpression *lower_object(Lowering *lowering, CXCursor member, CXCursor user);
const IrExpression *decay(const IrExpression *place);
const IrExpression *pointee(const IrExpression *pointer, CXType target);
bool is_lvalue(const Lowering *lowering, CXCursor expression);
bool casts_to_reference(const Lowering *lowering, CXCursor cast);

/* place = value, where the value may read the place. */
typedef struct {
    const IrExpression *place, *value;
    bool yields_old; /* as a postfix operator does */
} Update;

bool is_update(CXCursor expression);
Update lower_update(Lowering *lowering, CXCursor expression);
const IrExpression *lower_unary(Lowering *lowering, CXCursor expression);
const IrExpression *lower_binary(Lowering *lowering, CXCursor expression);
const IrExpression *lower_conditional(Lowering *lowering, CXCursor expression,
                                      const IrExpression *(*lower_arm)(Lowering *, CXCursor));
const IrExpression *arithmetic(IrOperator operation, const IrExpression *left,
                               const IrExpression *right);

/* ---- initializer.c ---- */

void initialize(Lowering *lowering, const IrExpression *place, CXType type, CXCursor value);
void zero_fill(Lowering *lowering, const IrExpression *place, Position position);
const IrExpression *constant_initializer(Lowering *lowering, CXCursor declaration); /* or null */

/* A loop over the elements of an array, whose body is made the current block. */
const IrExpression *enter_element_loop(Lowering *lowering, const IrExpression *array,
                                       Position position);

/* ---- call.c and routine.c ---- */

typedef struct {
    IrFunction *function;
    const IrExpression *result; /* if its body is one pure expression over its parameters */
    bool has_failed, is_listed;
} Routine;

const IrExpression *lower_call(Lowering *lowering, CXCursor call, bool is_used);
CursorList arguments_of(CXCursor call);
const IrExpression *call_routine(Lowering *lowering, CXCursor call, CXCursor callee,
                                 const IrExpression *object, CursorList written);
const IrExpression *call_with_values(Lowering *lowering, CXCursor call, CXCursor callee,
                                     IrExpressionList arguments);
const IrExpression *take_object(Lowering *lowering, CXCursor call, CXCursor callee,
                                CursorList *arguments);
bool is_small(const IrExpression *expression); /* enough to be repeated */
bool is_harmless_call(CXCursor call);          /* it touches nothing */
bool has_object(CXCursor function);            /* it takes `this` */
Routine *find_routine(CFront *front, const Lowering *caller, CXCursor function, Position call);
void list_routine(CFront *front, Routine *routine);
void export_routine(CFront *front, CXCursor definition);

/* ---- C++: probes, bases, classes, construction, bindings, lambdas, the library, ranges ---- */

typedef struct {
    CXCursor expression; /* a null cursor if it is pending or has errors */
    bool is_pending;     /* then the file will be lowered again */
} Answer;

/* The question may use `Class`, which is the subject, and `object`, a pointer to one. */
Answer ask_about(CFront *front, CXType subject, const char *expression);

/* These abandon the statement while the answer is pending. */
CXCursor await_answer(Lowering *lowering, CXType subject, const char *expression);
CXCursor await_callee(Lowering *lowering, CXType subject, const char *expression);

CXType base_type(Lowering *lowering, CXType derived, CXCursor base, CXCursor where);

/* Leaves alone what is not the object's value: padding that a derived class may use, and the
 * pointer to its virtual functions. */
void assign_object(Lowering *lowering, const IrExpression *place, const IrExpression *value,
                   CXType type, CXCursor where);

/* The part of an object that is of a base class, or the whole object round such a part. */
const IrExpression *convert_object(Lowering *lowering, const IrExpression *place, CXType from,
                                   CXType to, CXCursor where);
const IrExpression *convert_pointer(Lowering *lowering, const IrExpression *pointer, CXType from,
                                    CXType to, CXCursor where);
const IrExpression *lower_member_call(Lowering *lowering, CXCursor call, CXCursor callee);
bool is_user_provided(CXCursor member);
bool has_constructors(CXType type);
bool needs_construction(CXType type); /* `T x;` does something */
bool base_needs_construction(CXCursor base);
bool is_empty_class(CXType type);
bool is_polymorphic(CXType type);
bool has_virtual_named(CXType type, const char *name, int depth);
bool holds_polymorphic(CXType type); /* it is, or a member is */
CursorList members_of(CXType record);
CursorList bases_of(CXType record);
void require_plain_copy(Lowering *lowering, CXType type, CXCursor where);
void require_plain_destruction(Lowering *lowering, CXType type, CXCursor where);
CXCursor default_member_value(CXCursor field); /* or a null cursor */

bool is_construction(CXCursor expression);
void construct(Lowering *lowering, const IrExpression *place, CXCursor construction, bool zeroes);
void construct_by_default(Lowering *lowering, const IrExpression *place, CXType type,
                          CXCursor where);
void construct_from_list(Lowering *lowering, const IrExpression *place, CXType type, CXCursor item);
const IrExpression *lower_construction(Lowering *lowering, CXCursor construction);
void initialize_member(Lowering *lowering, const IrExpression *object, CXCursor field,
                       CXCursor where); /* by default */
void lower_member_initializers(Lowering *lowering, CXCursor constructor);

void bind_names(Lowering *lowering, CXCursor decomposition);

void note_lambda(CFront *front, CXCursor lambda);
const IrExpression *lower_lambda(Lowering *lowering, CXCursor lambda);
CXType enclosing_class(CXCursor function);                /* round its lambdas, if it is one */
void enter_member(Lowering *lowering, CXCursor function); /* binds `this` and any captures */
void fix_closure_layout(CFront *front, CXCursor closure);

/* The meaning of a call of the standard library, where the IR has a plainer one; else null. */
const IrExpression *lower_library_call(Lowering *lowering, CXCursor call, CXCursor callee,
                                       bool is_used);
/* The argument that std::min or std::max refers to; null for any other call. */
const IrExpression *lower_extreme_place(Lowering *lowering, CXCursor call);
bool is_plain_vector(CXType type);
bool is_plain_iterator(CXType type); /* a pointer in a class */
bool is_sequence(CXType type);
CXType sequence_element(CXType type);

/* The first element and the length of a std::vector or std::array; null for any other type. */
const IrExpression *sequence_data(const IrExpression *object, CXType type);
const IrExpression *sequence_length(const IrExpression *object, CXType type);

const IrExpression *elements_between(const IrExpression *first, const IrExpression *end);
const IrExpression *make_initializer_list(Lowering *lowering, const IrType *type,
                                          const IrExpression *first, int64_t count);

/* The address of the first element that a range-for steps through, or for a range of integers the
 * first of them; and whether an expression reads the current element. */
const IrExpression *lower_range(Lowering *lowering, CXCursor range, const IrExpression **length);
bool reads_range_element(const Lowering *lowering, CXCursor expression);

/* ---- statement.c, loop.c, atomic.c ---- */

void lower_statement(Lowering *lowering, CXCursor statement);
void lower_into(Lowering *lowering, IrStatement *block, CXCursor statement);
void leave_unless(Lowering *lowering, const IrExpression *condition, IrStatement *block);
IrStatement *open_scope(Lowering *lowering, CXCursor statement); /* a new current block */
IrStatement *open_repeat(Lowering *lowering, Position position); /* its body becomes current */

/* libclang does not show the statement that may start the parentheses of a switch or range-for. */
void refuse_hidden_start(Lowering *lowering, CXCursor statement, CXCursor first_part);

/* `break` leaves the scope, and `continue` the block. */
void lower_loop_body(Lowering *lowering, IrStatement *scope, IrStatement *block, CXCursor body);
void lower_for(Lowering *lowering, CXCursor statement, const Marker *marker);
void lower_range_for(Lowering *lowering, CXCursor statement, const Marker *marker);
void lower_marked_loop(Lowering *lowering, const Marker *marker);
void lower_atomic(Lowering *lowering, const Marker *marker);

/* ---- clauses.c, items.c and construct.c ---- */

Marker read_marker(Lowering *lowering, CXCursor statement);
CXCursor operand_for(const Marker *marker, const Phrase *phrase);
CXCursor integer_operand(Lowering *lowering, const Marker *marker, const Phrase *phrase,
                         const char *clause);
void lower_construct_clauses(Lowering *lowering, const Marker *marker);
IrLoopClauses lower_loop_clauses(Lowering *lowering, const Marker *marker);
IrPrivateList lower_privates(Lowering *lowering, const Marker *marker, ClauseKind kind);
IrReductionList lower_reductions(Lowering *lowering, const Marker *marker);
void lower_cache(Lowering *lowering, const Marker *marker);

const IrExpression *host_value(Lowering *lowering, const char *text, const IrType *type,
                               bool is_guarded);
const IrExpression *host_integer(Lowering *lowering, const Marker *marker, const Phrase *phrase,
                                 const Clause *clause);
void lower_data_items(Lowering *lowering, const Marker *marker);

/* Null if it has errors. */
IrConstruct *lower_construct(CFront *front, CXCursor statement, CXCursor function,
                             IrConstruct *enclosing);

#endif
