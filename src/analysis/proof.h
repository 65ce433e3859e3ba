/* Dependences that a loop surely has, for warning of a promise that it does not keep. */
#ifndef GANGWAY_ANALYSIS_PROOF_H
#define GANGWAY_ANALYSIS_PROOF_H

#include "analysis/dependence.h"

/* A write, and a read of the same element in another iteration of any long run of the loop; else
 * DEPENDENCE_NONE. */
Dependence prove_dependence(const DependenceQuestion *question);

/* Whether a loop's body, which assigns the scalar, reads it first, other than as a reduction. */
bool carries_scalar(const Region *region, IrStatement *body, const IrVariable *variable);

#endif
