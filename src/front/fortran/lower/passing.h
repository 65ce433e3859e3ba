/* Procedures in device code, and how arguments reach them. passing.c has the convention. */
#ifndef GANGWAY_FRONT_FORTRAN_LOWER_PASSING_H
#define GANGWAY_FRONT_FORTRAN_LOWER_PASSING_H

#include "front/fortran/lower/lower.h"

typedef enum {
    F_PASS_VALUE,
    F_PASS_ADDRESS,
    F_PASS_SHAPE,  /* and extents */
    F_PASS_BOUNDS, /* and lower bounds */
    F_PASS_DESCRIPTOR,
} FPassingMode;

/* One dummy, and the words that stand for it: arguments in a call, parameters in a routine. */
typedef struct {
    FSymbol *dummy;
    FPassingMode mode;
    bool has_strides, has_length;
    const IrExpression *word, *length;
    IrDimension *axes;
} FPassed;
typedef LIST(FPassed) FPassedList;

/* A result that the caller has no value for, but makes room for, comes first in `passed`. */
typedef struct {
    FPassedList passed;
    size_t first_dummy;
    FSymbol *result; /* null for a subroutine */
} FSignature;

/* With no words yet. The symbols are those of `definition`, unless that is null. */
FSignature f_signature(FSymbol *procedure, FScope *definition, Position position);

/* The same for a procedure with no interface, from the arguments of a call. */
FSignature f_implied_signature(const FTerm *call);

const IrType *f_returned_type(const FSignature *signature);
IrVariableList f_make_parameters(FSignature *signature); /* which become its words */
IrExpressionList f_arguments(const FSignature *signature);

/* Whether the dummy cannot take an actual argument whose elements lie apart. */
bool f_needs_contiguity(const FPassed *passed);

/* Fills in the words, for a null argument those of an absent one. */
void f_send(FLowering *lowering, FPassed *passed, const FStorage *argument);

/* Binds the dummy to what its words stand for. */
const FStorage *f_receive(FLowering *lowering, const FPassed *passed);

/* ---- routine.c ---- */

typedef struct {
    IrFunction *function; /* has no body until all of that is lowered */
    FSignature signature;
    bool has_failed;
} FRoutine;

/* The routine that a call goes to, which is lowered on first use. */
const FRoutine *f_called_routine(FLowering *caller, const FTerm *call);

/* Appends the body of an internal procedure or statement function. The result is the place for a
 * value that a routine would return, or null. */
void f_expand_procedure(FLowering *lowering, FSymbol *procedure, FScope *definition,
                        const FSignature *signature, const IrExpression *result, Position position);

#endif
