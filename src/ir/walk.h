/* Visiting, rewriting and copying the IR. */
#ifndef GANGWAY_IR_WALK_H
#define GANGWAY_IR_WALK_H

#include "ir/statement.h"

/* A visitor sees a node before its children, and returns whether to go on into them. */
typedef bool IrExpressionVisitor(const IrExpression *expression, void *context);
typedef bool IrStatementVisitor(IrStatement *statement, void *context);

/* A rewriter sees a node after its children, and returns it or its replacement. */
typedef const IrExpression *IrRewriter(const IrExpression *expression, void *context);

void ir_visit_expression(const IrExpression *expression, IrExpressionVisitor *visit, void *context);
void ir_visit_statements(IrStatement *statement, IrStatementVisitor *visit, void *context);

/* The statements directly inside this one. */
IrStatementList ir_children(const IrStatement *statement);

/* Where this statement keeps its own expressions, those of its loop clauses too; no null ones. */
typedef LIST(const IrExpression **) IrSlotList;
IrSlotList ir_slots(IrStatement *statement);

/* Where this statement names a variable outside its expressions: as a local, an index, in a clause.
 */
typedef LIST(IrVariable **) IrNameList;
IrNameList ir_names(IrStatement *statement);

/* Every expression of the statement and of all inside it. */
void ir_visit_all(IrStatement *statement, IrExpressionVisitor *visit, void *context);

const IrExpression *ir_rewrite(const IrExpression *expression, IrRewriter *rewrite, void *context);
void ir_rewrite_all(IrStatement *statement, IrRewriter *rewrite, void *context);

const IrExpression *ir_substitute(const IrExpression *expression, const IrVariable *variable,
                                  const IrExpression *replacement);
void ir_substitute_all(IrStatement *statement, const IrVariable *variable,
                       const IrExpression *replacement);

/* Also where a statement names the variable itself: as an index, in a clause, as a local. */
void ir_rename(IrStatement *statement, const IrVariable *variable, IrVariable *replacement);

/* A new local like this variable. */
IrVariable *ir_local_like(const IrVariable *variable);

/* A deep copy, with new locals and labels. */
IrStatement *ir_clone(const IrStatement *statement);

bool ir_has_variable(IrVariableList list, const IrVariable *variable);
void ir_add_variable(IrVariableList *list, IrVariable *variable); /* unless it is there */

bool ir_mentions(const IrExpression *expression, const IrVariable *variable);
bool ir_mentions_any(const IrExpression *expression, IrVariableList variables);
void ir_add_mentioned(IrVariableList *list, const IrExpression *expression);

/* The variables that the statement mentions but does not declare, in order of appearance. */
IrVariableList ir_free_variables(IrStatement *statement);

/* The variables in whose own storage (see ir_place_variable) the statement stores by name. */
IrVariableList ir_assigned_variables(IrStatement *statement);

/* The variables whose address, or a part's, is used for more than subscripting them. */
IrVariableList ir_escaping_variables(IrStatement *statement);

/* Whether evaluating it reads anything but scalar variables. */
bool ir_loads(const IrExpression *expression);

/* Whether it loads, or divides by an integer that may be 0 or -1. */
bool ir_may_trap(const IrExpression *expression);

/* Whether its first operand decides which of the others are evaluated. */
bool ir_is_conditional(const IrExpression *expression);

/* A small expression may be repeated. The count is exact only for those. */
bool ir_is_small(const IrExpression *expression);
size_t ir_node_count(const IrExpression *expression);

bool ir_contains(IrStatement *statement, IrStatementKind kind);

#endif
