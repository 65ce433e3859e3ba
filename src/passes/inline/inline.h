/* The parts of inline_calls. */
#ifndef GANGWAY_PASSES_INLINE_INLINE_H
#define GANGWAY_PASSES_INLINE_INLINE_H

#include "ir/statement.h"

/* A block that does what the call does: it assigns the arguments to temporaries, runs a copy of
 * the callee's body, and assigns the result. It has no exit label. */
IrStatement *expand_call(const IrStatement *call);

/* Appends the statement; of a block that nothing leaves, its locals and statements instead. */
void append_flat(IrStatement *block, IrStatement *statement);

/* Replaces temporaries by their values wherever that changes nothing. `aliased` are scalars that
 * a store to memory may change, though the body does not take their addresses. */
void fold_temporaries(IrStatement *body, IrVariableList aliased);

/* Decides what it can of the tests for absent Fortran arguments. Returns whether it changed any. */
bool decide_presence(IrStatement *body);

/* For the calls that remain in the body of a construct. */
void expose_closure_pointers(IrStatement *body);

#endif
