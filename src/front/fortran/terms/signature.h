/* The arguments of an intrinsic, as its row describes them. */
#ifndef GANGWAY_FRONT_FORTRAN_TERMS_SIGNATURE_H
#define GANGWAY_FRONT_FORTRAN_TERMS_SIGNATURE_H

#include "front/fortran/terms/resolver.h"

/* The operands in the row's order, checked, and converted where the row says so. `name` is the one
 * that the program used. */
FTermList f_intrinsic_operands(const FIntrinsic *intrinsic, const char *name, FActualList actuals,
                               Position position);

#endif
