/* What a statement or function may do besides computing with its own variables. */
#ifndef GANGWAY_ANALYSIS_EFFECTS_H
#define GANGWAY_ANALYSIS_EFFECTS_H

#include "ir/statement.h"

/* Memory is what pointers reach, globals, and captured arrays and records. Locals, parameters and
 * captured scalars are not memory where they are used by name. */
typedef struct {
    bool reads_memory;
    bool writes_memory;
    bool has_atomics;
    bool touches_world; /* output, allocation, stopping the program, volatile accesses */
} Effects;

/* Both follow calls. A function with no body has every effect. */
Effects function_effects(const IrFunction *function);
Effects statement_effects(IrStatement *statement);

/* The variables declared outside the statement that it may store through: pointers (into their
 * targets), arrays and records (into their storage), and scalars (by an atomic or through their
 * address; plain assignments to scalars are left out). Follows pointer copies and calls. Sets
 * `anywhere` to whether it may also store to places that it cannot name. */
IrVariableList stored_through(IrStatement *statement, bool *anywhere);

/* Whether a jump inside the statement may go to a place outside it. */
bool jumps_out(IrStatement *statement);

/* Whether a block inside the statement, or the statement itself, lists this local. */
bool declares(IrStatement *statement, const IrVariable *variable);

#endif
