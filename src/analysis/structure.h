/* The shape of a kernel: where its parallelism is, and what the host can know of it. */
#ifndef GANGWAY_ANALYSIS_STRUCTURE_H
#define GANGWAY_ANALYSIS_STRUCTURE_H

#include "ir/kernel.h"

typedef LIST(IrLoop *) LoopList;

/* The loops that this loop's collapse count covers, outermost first. */
LoopList nest_loops(IrLoop *outermost);
IrStatement *nest_body(IrLoop *outermost);
const IrExpression *nest_trip_count(IrLoop *outermost);

/* The parallel loops in the statement, itself included, that no other there encloses. */
IrStatementList outermost_parallel_loops(IrStatement *statement);

/* The level of a called routine, with all below it. */
IrLevels routine_levels(const IrFunction *function);

/* The levels that the routines called in the statement use; and with them, those that its loops
 * are given by their clauses, or by the schedule. */
IrLevels called_levels(IrStatement *statement);
IrLevels requested_levels(IrStatement *statement);
IrLevels scheduled_levels(IrStatement *statement);

IrStatementList statements_of_kind(IrStatement *statement, IrStatementKind kind);

/* The local arrays of the code that are only ever used one element at a time. */
IrVariableList subscripted_arrays(IrStatement *code);

/* Whether control enters only at its start and leaves only at its end. `gotos` are all those of
 * the body that it stands in. */
bool is_self_contained(IrStatement *statement, IrStatementList gotos);

/* Whether the host can evaluate it: it reads only scalar variables that are not in device memory,
 * and takes no address that only a device has. */
bool host_can_evaluate(const IrExpression *expression);

/* An expression in a kernel as one that the host can evaluate before the launch, and that cannot
 * trap; null if there is none. Sees through locals that are assigned once. */
const IrExpression *host_form(const IrExpression *expression, const IrLaunch *launch);

#endif
