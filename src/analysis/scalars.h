/* How values flow through variables that code uses by name alone. */
#ifndef GANGWAY_ANALYSIS_SCALARS_H
#define GANGWAY_ANALYSIS_SCALARS_H

#include "analysis/trace.h"

typedef struct {
    bool is_read;
    bool is_exposed; /* the value from before the statement may be read */
    bool is_certain; /* that value cannot survive to the statement's end */
    Position exposed_read, first_write;
    const IrExpression *assumption; /* under which the above holds */
} ScalarUse;

ScalarUse scalar_use(IrStatement *statement, const IrVariable *variable);

/* The same, taking loops to run at least once if they depend on nothing that `scope` changes. */
ScalarUse scalar_use_in_long_loops(const Region *region, IrStatement *scope, IrStatement *statement,
                                   const IrVariable *variable);

/* Whether the value that a loop leaves in the variable may be read outside its body: later in the
 * region, or after it too. */
bool is_read_after(const Region *region, const IrStatement *loop, const IrVariable *variable);
bool is_live_after(const Region *region, const IrStatement *loop, const IrVariable *variable);

/* Whether the statement uses the variable only to accumulate into it, with one operator. */
bool find_reduction(const Region *region, IrStatement *statement, const IrVariable *variable,
                    IrOperator *operation);

/* The same for a truth value that the statement may also set to one constant. */
bool find_flag(const Region *region, IrStatement *statement, const IrVariable *variable,
               IrOperator *operation);

/* A block that gives the variable the value that the loop leaves in it, without running the loop;
 * null unless the loop assigns it only as the index of inner loops with simple bounds. The block
 * belongs just after the loop. */
IrStatement *final_index_value(const Region *region, const IrLoop *loop, IrVariable *variable,
                               Position position);

#endif
