/* Giving loops and blocks variables of their own. */
#ifndef GANGWAY_PASSES_LOOPS_LOCALS_H
#define GANGWAY_PASSES_LOOPS_LOCALS_H

#include "ir/statement.h"

/* Replaces the variable, throughout the block, by a new local of the block, which is returned. */
IrVariable *localize_in(IrStatement *block, IrVariable *variable);

/* Turns the statement into a block with a new index for the loop, and returns the loop. */
IrStatement *localize_index(IrStatement *loop);

/* Takes out the locals that nothing mentions any more. */
void drop_unused_locals(IrStatement *statement);

#endif
