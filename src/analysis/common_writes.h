/* Stores that all iterations of a nest may make to one place. */
#ifndef GANGWAY_ANALYSIS_COMMON_WRITES_H
#define GANGWAY_ANALYSIS_COMMON_WRITES_H

#include "ir/statement.h"

/* The variables and pointers from outside the body in which it, or a callee, assigns an element or
 * a member that does not depend on the indices. A private clause in the body takes its variables
 * out. */
IrVariableList commonly_written(IrStatement *body, IrVariableList indices);

#endif
