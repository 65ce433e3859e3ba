/* Fortran's intrinsic procedures, each described once. A specific name (dsqrt, amax1, float, iabs)
 * resolves to the generic procedure, with a conversion where it needs one. */
#ifndef GANGWAY_FRONT_FORTRAN_TERMS_INTRINSICS_H
#define GANGWAY_FRONT_FORTRAN_TERMS_INTRINSICS_H

#include "support/memory.h"

typedef enum {
    F_CLASS_ELEMENTAL,
    F_CLASS_INQUIRY,
    F_CLASS_TRANSFORMATIONAL,
    F_CLASS_SUBROUTINE,
} FIntrinsicClass;

/* Arguments are in the standard's order, `kind` among them; that of sum and its kin is array, dim,
 * mask. Those of min, max, mod, modulo, sign, dim, atan2, hypot, merge (the first two), iand and
 * its kin, dot_product and matmul have been converted to one type. */
typedef struct {
    const char *name; /* the generic one */
    FIntrinsicClass class;
} FIntrinsic;

const FIntrinsic *f_find_intrinsic(const char *name);

#endif
