/* Host variables that one construct reaches by more than one name. */
#ifndef GANGWAY_ANALYSIS_ALIASES_H
#define GANGWAY_ANALYSIS_ALIASES_H

#include "ir/unit.h"

/* Whether two variables are one, or stand for host variables that may overlap by declaration. */
bool may_share_bytes(const IrVariable *left, const IrVariable *right);

/* Whether one of two objects that are declared apart may yet lie in the other. */
bool may_float_together(const IrVariable *left, const IrVariable *right);

/* Whether it is a scalar that may lie in what an allocatable member owns. */
bool is_floating_scalar(const IrVariable *variable);

/* The scalars that the construct also reaches by another name or through a pointer, and stores to
 * in either way. They must stay in memory. One that is firstprivate by the specification's rules
 * counts only if the other name is sure to be its own. */
IrVariableList aliased_scalars(const IrConstruct *construct);

#endif
