/* matmul for a GPU's library. A product is an ordinary nest, whose outermost loop also says what it
 * computes: see IrLoop.product. The analyses and the CPU see only the nest. */
#ifndef GANGWAY_FRONT_FORTRAN_LOWER_PRODUCTS_H
#define GANGWAY_FRONT_FORTRAN_LOWER_PRODUCTS_H

#include "front/fortran/lower/arrays.h"

/* Whether the scope can see the module cutensorEx. */
bool f_uses_cutensor(FScope *scope, Position position);

/* A variable or component, whole or cut by triplets, and not a part of each element of another. */
bool f_is_strided(const FTerm *term);

FArrayIntrinsic f_lower_matmul;

/* Lowers an assignment of a scaled product, plus or minus anything else, as one call of gemm.
 * Returns false, having done nothing, for any other. */
bool f_assign_product(FLowering *lowering, const FAssignment *assignment);

#endif
