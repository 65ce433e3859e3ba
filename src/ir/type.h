/* The IR's types. They describe memory as the host compiler lays it out, and know no source
 * language. Types are immutable and unique, so equal types are equal pointers; each record is its
 * own type. Enumerations are integers, references are pointers, and qualifiers belong to variables
 * and accesses.
 *
 * Arrays are flat: the element of an array, and the target of a pointer, is never an array. The
 * shape of a multi-dimensional array lives in the subscripts of each access (see IrSubscript), so
 * static, variable-length and Fortran arrays all look alike. */
#ifndef GANGWAY_IR_TYPE_H
#define GANGWAY_IR_TYPE_H

#include "support/diagnostic.h"

typedef enum {
    IR_TYPE_VOID,
    IR_TYPE_BOOL,
    IR_TYPE_INTEGER, /* 1, 2, 4, 8 or 16 bytes */
    IR_TYPE_REAL,    /* 4 or 8 bytes; 16 is the host's long double, which no GPU has */
    IR_TYPE_COMPLEX,
    IR_TYPE_POINTER,
    IR_TYPE_ARRAY,
    IR_TYPE_RECORD,
} IrTypeKind;

typedef struct IrType IrType;

typedef struct {
    const char *name; /* for messages; empty for an anonymous member or a base class */
    const IrType *type;
    int64_t offset;     /* bytes from the start of the record */
    uint8_t bit_offset; /* for a bit-field: its first bit after `offset`, 0 to 7 */
    uint8_t bit_width;  /* 0 unless a bit-field */
    /* A word of a Fortran descriptor is shown as inquiry(array,dimension), if it has these. */
    const char *inquiry;
    uint8_t dimension;
    bool is_allocatable; /* its target is neither a variable nor another allocatable's */
} IrField;

enum { IR_UNKNOWN_COUNT = -1 };

struct IrType {
    IrTypeKind kind;
    int64_t size; /* bytes; 0 for void, incomplete records and arrays of unknown count */
    int64_t alignment;
    bool is_signed;
    const IrType *element;    /* a pointer's target, an array's element, a complex number's part */
    int64_t count;            /* an array's elements in all dimensions, or IR_UNKNOWN_COUNT */
    const char *name;         /* a record's name in the source */
    uint32_t id;              /* tells records apart */
    const IrType *first_base; /* of a C++ class, if that is its only base and starts it */
    LIST(const IrField *) fields; /* placed by their offsets alone; those of a union overlap */
};

const IrType *ir_void(void);
const IrType *ir_bool(void);
const IrType *ir_integer_type(int64_t size, bool is_signed);
const IrType *ir_int32(void);
const IrType *ir_int64(void);
const IrType *ir_real_type(int64_t size);
const IrType *ir_complex_type(const IrType *part);

/* Both flatten an array that they are given. */
const IrType *ir_pointer_type(const IrType *target);
const IrType *ir_array_type(const IrType *element, int64_t count);

/* A record is made first and gets its fields afterwards, so that it can point at itself. A member
 * of a type that the IR lacks is left out, and its bytes are kept as padding. */
IrType *ir_record_type(const char *name, int64_t size, int64_t alignment);
const IrField *ir_add_field(IrType *record, IrField field);

bool ir_type_is_integral(const IrType *type);  /* integer or bool */
bool ir_type_is_aggregate(const IrType *type); /* array or record */

bool ir_type_is_descriptor(const IrType *type);  /* of a Fortran array */
bool ir_type_holds_pointers(const IrType *type); /* or is one */

/* An array's element; any other type is its own. */
const IrType *ir_type_element(const IrType *type);

const char *ir_type_text(const IrType *type);

#endif
