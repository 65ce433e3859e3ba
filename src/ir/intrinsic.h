/* Functions that every device supplies: mathematics, a few library routines, and the operations
 * of lowered kernels. Each is described once, in the table in intrinsic.c. */
#ifndef GANGWAY_IR_INTRINSIC_H
#define GANGWAY_IR_INTRINSIC_H

#include "ir/type.h"

typedef enum {
    IR_EFFECT_NONE,      /* the result depends on the arguments alone: may be an expression */
    IR_EFFECT_ARGUMENTS, /* also reads and writes through its pointer arguments: a statement */
    IR_EFFECT_WORLD,     /* output, allocation, stopping the program: a statement */
    IR_EFFECT_CHECK,     /* stops a program that is at fault: a statement, which any thread or the
                          * host may run, and which imposes no order */
} IrEffect;

typedef struct {
    const char *name; /* the C library's name; of a family, the name for double */
    IrEffect effect;
    bool is_family;   /* also for float (sinf) and long double (sinl), by first argument */
    uint8_t cost;     /* roughly, in additions */
    bool is_internal; /* not a name that a program can call */
    bool is_supplied; /* by our headers, as gw_NAME; else each device's library has it */
} IrIntrinsic;

/* The intrinsic that a program means by this C function (sin, sinf, cabs, abs, printf, memcpy,
 * __builtin_sqrt, acc_on_device, __assert_fail...), or null. The front end converts the arguments
 * to the parameter types and gives the result's type. Classifications (isnan, isinf, isfinite,
 * signbit and their __builtin_ forms) take any real type. */
const IrIntrinsic *ir_find_intrinsic(const char *name);

/* For the compiler's own calls: the entry must exist, and may be internal. */
const IrIntrinsic *ir_intrinsic(const char *name);

#endif
