/* Variables and expressions. Expressions have no side effects and never change once made, so they
 * may be shared. Every conversion is explicit: the operands of a binary operation have one type
 * (a shift count aside), and no arithmetic is done on types narrower than 32 bits. Signed
 * arithmetic does not overflow; unsigned arithmetic wraps.
 *
 * A place is an expression that names memory: a variable, an element, or a field or part of a
 * place. Used as an operand, it stands for the value stored there. */
#ifndef GANGWAY_IR_EXPRESSION_H
#define GANGWAY_IR_EXPRESSION_H

#include "ir/intrinsic.h"

typedef struct IrExpression IrExpression;
typedef LIST(const IrExpression *) IrExpressionList;

/* A variable of the host program. All the constructs and outlines that mention it share one. */
typedef struct {
    const char *name;
    bool is_static;           /* lives as long as the program */
    bool may_be_member;       /* of another variable: it is one, or a reference */
    bool is_dummy;            /* or part of one: in Fortran, the caller may know it by any name */
    bool is_declared;         /* named by a declare directive that is in force */
    bool is_device_pointer;   /* by declare deviceptr */
    bool is_never_pointed_at; /* its language lets no pointer from outside a construct lead to it */
    bool is_address_taken;    /* the host code shows that a pointer or a reference may lead to it */
    bool is_element;          /* or part of one, of an array */
    bool is_floating; /* it may lie in any target, or in any object whose address is taken */

    /* Other names may stand for its bytes: those of the objects whose ranges of the same `storage`
     * meet its own. That is null if it has none. An estimated range holds the true one. */
    const void *storage;
    int64_t start, end;
    bool is_estimated;
    const char *member; /* if it is, or is part of, a member of that name that is no record */
} IrHostObject;

typedef enum {
    IR_STORAGE_LOCAL,     /* listed by one block, and undefined each time that block is entered */
    IR_STORAGE_PARAMETER, /* of a function */
    IR_STORAGE_CAPTURED,  /* a host variable, as one construct sees it */
    IR_STORAGE_GLOBAL,    /* a static host variable, as the unit's routines see it */
    IR_STORAGE_CONSTANT,  /* static and never written, with its value in `initializer` */
} IrStorage;

/* What a captured variable means inside its construct; decided by a pass. */
typedef enum {
    IR_SHARING_UNDECIDED,
    IR_SHARING_FIRSTPRIVATE,   /* a copy of the host's value; a pointer is translated */
    IR_SHARING_DEVICE_POINTER, /* a copy of a pointer that already holds a device address */
    IR_SHARING_COPY,   /* a scalar with the meaning of copy, whose address is never taken and that
                        * no two threads store to: it needs no mapping, and may travel by value */
    IR_SHARING_MAPPED, /* an object in device memory, put there by a data item or before */
} IrSharing;

/* One dimension of an array as the user declared it, first as written; for remarks and sections. */
typedef struct {
    const IrExpression *lower;  /* null: 0 */
    const IrExpression *extent; /* null: unknown */
    const IrExpression *stride; /* in elements */
} IrDimension;

typedef struct IrVariable {
    const char *name; /* the source's, or a hint for a temporary; need not be unique */
    uint32_t id;
    const IrType *type;
    IrStorage storage;
    Position position;
    bool is_temporary; /* made by the compiler: never shown to the user */
    bool is_counter;   /* of an array statement: a subscript that has it is shown as a colon */
    bool is_constant;  /* the object (an array's elements) may not be written */
    bool is_restrict;  /* a pointer whose target is reached through it alone */
    bool is_output;    /* a pointer parameter whose whole target each call defines anew */
    bool is_logical;   /* an integer that only ever holds 0 or 1 */
    bool is_volatile;
    bool is_unshared; /* each iteration's copy of a scalar that the source lets them share */
    bool leads_on;    /* captured: a kernel may load pointers from it, or from its target */
    bool is_shared;   /* after lowering: a local in the shared memory of a GPU block */

    /* The elements of an array of unknown count, as a 64-bit integer; null if nobody knows. For a
     * local it is evaluated by the variable's IR_ALLOCATE statement. */
    const IrExpression *element_count;
    LIST(IrDimension) shape; /* of an array, or of what a pointer to arrays points at */
    bool is_described; /* captured: the shape has every extent, fastest first, with any strides */

    const IrField *owner; /* of a pointer that is only ever loaded from this allocatable member */
    /* Of a pointer of the host's program that never changes: the captured pointer that it is the
     * device's form of, or the mapped object that it points at. */
    struct IrVariable *original;

    IrHostObject *object; /* captured and global; null for a value that the host computes */
    IrSharing sharing;    /* captured */
    const IrExpression *initializer; /* constant */
} IrVariable;

typedef LIST(IrVariable *) IrVariableList;

typedef enum {
    IR_NEGATE,
    IR_NOT, /* of a bool */
    IR_COMPLEMENT,
    IR_ADD,
    IR_SUBTRACT,
    IR_MULTIPLY,
    IR_DIVIDE, /* integers: towards zero */
    IR_REMAINDER,
    IR_SHIFT_LEFT,
    IR_SHIFT_RIGHT,
    IR_BIT_AND,
    IR_BIT_OR,
    IR_BIT_XOR,
    IR_MINIMUM, /* reals: as fmin and fmax */
    IR_MAXIMUM,
    IR_AND, /* of bools; the right side is evaluated only if it matters */
    IR_OR,
    IR_EQUAL, /* comparisons give a bool, and also take pointers */
    IR_NOT_EQUAL,
    IR_LESS,
    IR_LESS_EQUAL,
    IR_GREATER,
    IR_GREATER_EQUAL,
    IR_MAKE_COMPLEX,
} IrOperator;

/* An element's address is its base plus the sum of (index - lower) * stride elements. */
typedef struct {
    const IrExpression *index;  /* any integer type */
    const IrExpression *lower;  /* null: 0 */
    const IrExpression *stride; /* 64-bit */
    const IrExpression *extent; /* 64-bit; null unless declared for this dimension */
} IrSubscript;

typedef LIST(IrSubscript) IrSubscriptList;

typedef enum {
    IR_INTEGER, /* also a bool, and a pointer made from a number */
    IR_REAL,
    IR_STRING, /* a pointer to constant bytes */
    IR_VARIABLE,
    IR_ELEMENT, /* operands: a pointer. With no subscripts, what it points at */
    IR_FIELD,   /* operands: a record's place */
    IR_PART,    /* operands: a complex number; `integer` is 0 (real) or 1 (imaginary) */
    IR_ADDRESS, /* operands: a place. An array's address points at its first element.
                 * Pointer arithmetic is the address of an element. */
    IR_UNARY,
    IR_BINARY,
    IR_SELECT,      /* operands: a bool and two values, of which one is evaluated */
    IR_CONVERT,     /* between any two scalar types, as C does */
    IR_INTRINSIC,   /* with no effect */
    IR_TRANSLATE,   /* operands: a pointer. Its host form as a device address (`integer` 1) or
                     * the reverse (0), for memory modes that keep host pointers in memory */
    IR_INITIALIZER, /* a constant's whole value: a prefix of an array's elements, or a record's
                     * fields in order; a null operand is zero. Only in IrVariable.initializer */
} IrExpressionKind;

struct IrExpression {
    IrExpressionKind kind;
    const IrType *type;
    Position position; /* of places as the user wrote them; may be empty elsewhere */
    bool is_volatile;  /* a place */
    IrExpressionList operands;
    union {
        int64_t integer; /* the type's bits, extended by its sign */
        long double real;
        struct {
            const char *bytes;
            size_t length; /* with the final zero */
        } string;
        IrVariable *variable;
        IrSubscriptList subscripts;
        const IrField *field;
        IrOperator operation;
        const IrIntrinsic *intrinsic;
    };
};

IrVariable *ir_new_variable(const char *name, const IrType *type, IrStorage storage,
                            Position position);

/* A bare node, for the constructors below. */
IrExpression *ir_expression(IrExpressionKind kind, const IrType *type, IrExpressionList operands);

/* These fold integer and bool constants and identities such as x + 0, and nothing else. */
const IrExpression *ir_integer(const IrType *type, int64_t value);
const IrExpression *ir_size(int64_t value); /* a signed 64-bit constant */
const IrExpression *ir_boolean(bool value);
const IrExpression *ir_real(const IrType *type, long double value);
const IrExpression *ir_constant(const IrType *type, int64_t value); /* of any scalar type */
const IrExpression *ir_string(const char *bytes, size_t length);
const IrExpression *ir_use(IrVariable *variable);
const IrExpression *ir_element(const IrExpression *pointer, IrSubscriptList subscripts);
const IrExpression *ir_index(const IrExpression *pointer, const IrExpression *index);
const IrExpression *ir_dereference(const IrExpression *pointer); /* *&x gives x, unless an array */
const IrExpression *ir_field(const IrExpression *record, const IrField *field);
const IrExpression *ir_part(const IrExpression *complex_value, bool is_imaginary);
const IrExpression *ir_address(const IrExpression *place); /* &*p gives p */
const IrExpression *ir_unary(IrOperator operation, const IrExpression *operand);
const IrExpression *ir_binary(IrOperator operation, const IrExpression *left,
                              const IrExpression *right);
const IrExpression *ir_select(const IrExpression *condition, const IrExpression *if_true,
                              const IrExpression *if_false);
const IrExpression *ir_convert(const IrType *type, const IrExpression *value);
const IrExpression *ir_apply(const IrIntrinsic *intrinsic, const IrType *type,
                             IrExpressionList arguments);
const IrExpression *ir_translate(const IrExpression *pointer, bool to_device);
const IrExpression *ir_initializer(const IrType *type, IrExpressionList values);

/* A copy with a position, or marked volatile. */
const IrExpression *ir_at(const IrExpression *expression, Position position);
const IrExpression *ir_volatile(const IrExpression *place);

/* A list written in place: IR_LIST(a, b). */
IrExpressionList ir_list(size_t count, const IrExpression *const *items);
#define IR_LIST(...)                                                                               \
    ir_list(COUNT_OF(((const IrExpression *const[]){__VA_ARGS__})),                                \
            (const IrExpression *const[]){__VA_ARGS__})

bool ir_is_place(const IrExpression *expression);
bool ir_is_integer(const IrExpression *expression, int64_t value);
bool ir_equal(const IrExpression *left, const IrExpression *right); /* positions aside */

/* An element's distance from its base, in elements, as a 64-bit integer. */
const IrExpression *ir_element_offset(const IrExpression *element);

/* The variable whose own storage holds this place (x, s.a, a[i], s.a[i].b), or null if the place
 * is reached through a pointer's value. */
IrVariable *ir_place_variable(const IrExpression *place);

/* The operator as C writes it, or the name of a function. */
const char *ir_operator_text(IrOperator operation);

/* As a reduction clause spells it, in the language of the unit in hand. */
const char *ir_reduction_text(IrOperator operation);

#endif
