/* The indivisible step of an atomic construct, in any language. */
#ifndef GANGWAY_FRONT_DIRECTIVE_ATOMIC_STEP_H
#define GANGWAY_FRONT_DIRECTIVE_ATOMIC_STEP_H

#include "ir/statement.h"

/* Appends the step, after statements that evaluate all of its value that does not depend on the
 * old one. Returns it as it was appended. */
IrAtomic append_atomic_step(IrStatement *block, IrAtomic atomic, Position position);

#endif
