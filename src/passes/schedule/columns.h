/* The parts of the schedule for columns: nests whose iterations each go through work arrays of
 * their own, in sequential loops. See columns.c. */
#ifndef GANGWAY_PASSES_SCHEDULE_COLUMNS_H
#define GANGWAY_PASSES_SCHEDULE_COLUMNS_H

#include "passes/schedule/schedule.h"

/* ---- steady_loops.c ---- */

/* The statements of a block, looking through the blocks in it that nothing leaves. */
IrStatementList steps_of(IrStatement *block);

/* Whether it is a loop whose signed index takes constant steps between bounds that stay fixed. */
bool is_steady_loop(IrStatement *statement);

/* If the integer is the loop's index times a constant, plus a rest that does not mention it, sets
 * that constant and returns the rest. Otherwise returns null. */
const IrExpression *split_offset(const IrExpression *value, const IrLoop *loop, int64_t *slope);

/* Those that it assigns or declares. */
IrVariableList changing_variables(IrStatement *body);

bool mentions_any(const IrExpression *expression, IrVariableList variables);
bool has_effects(IrStatement *statement);

/* Puts for the integer temporaries of a loop's body their values in terms of what the body does not
 * assign. With `takes_all`, also for other scalars and for loads; the body then has no effects. */
void forward_temporaries(IrStatement *body, bool takes_all);

/* The mentions of a local array's elements. */
IrExpressionList elements_of(IrStatement *statement, const IrVariable *array);

/* ---- recompute.c ---- */

/* Does away with an array of the body if it can, by working out each element where it is read. */
bool recompute_work_array(IrStatement *body, IrVariable *array);

/* ---- lookahead.c ---- */

/* Makes an innermost loop load what it steps through a few iterations early. Returns false if it
 * would still wait for such a load. */
bool look_ahead(IrStatement *statement);

#endif
