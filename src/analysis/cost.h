/* Estimates that guide the schedule. None of them affects a result. */
#ifndef GANGWAY_ANALYSIS_COST_H
#define GANGWAY_ANALYSIS_COST_H

#include "ir/statement.h"

/* The array elements that the statement reads or writes, once for each mention. */
IrExpressionList memory_accesses(IrStatement *statement);
void add_memory_accesses(IrExpressionList *accesses, const IrExpression *expression);

enum { CALL_COST = 100 }; /* also of an atomic step */

/* Roughly the operations in one pass through the statement, with each loop's body taken once. */
int64_t operation_count(IrStatement *statement);
int64_t expression_cost(const IrExpression *expression);

/* How badly memory is used if neighbouring lanes take neighbouring values of the index: the
 * accesses that then neither share an element nor step through memory, weighted by loop depth.
 * The scope holds the statement, and the temporaries that its subscripts use. */
int64_t scatter_cost(IrStatement *statement, IrStatement *scope, const IrVariable *index);

/* Whether some address depends on a value that is loaded in the statement. */
bool has_indirect_access(IrStatement *statement, const IrVariable *index);

/* As address_stride, for one of memory_accesses. An array whose strides are all unknown is a
 * Fortran one, and nearly always has its first subscript step from one element to the next. */
const IrExpression *likely_stride(const IrExpression *access, const IrVariable *index,
                                  IrStatement *scope);

/* Whether it is an element of a Fortran array that may have any strides, and the same element if
 * the first of those is 1. */
bool has_unknown_strides(const IrExpression *element);
const IrExpression *with_unit_stride(const IrExpression *element);

#endif
