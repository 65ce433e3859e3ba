/* Shorthand for passes that write code. Arithmetic is on signed 64-bit integers, to which the
 * operands are converted. */
#ifndef GANGWAY_IR_BUILD_H
#define GANGWAY_IR_BUILD_H

#include "ir/statement.h"

const IrExpression *size_sum(const IrExpression *left, const IrExpression *right);
const IrExpression *size_difference(const IrExpression *left, const IrExpression *right);
const IrExpression *size_product(const IrExpression *left, const IrExpression *right);
const IrExpression *size_quotient(const IrExpression *left, const IrExpression *right);
const IrExpression *size_quotient_up(const IrExpression *left, const IrExpression *right);
const IrExpression *size_least(const IrExpression *left, const IrExpression *right);
const IrExpression *size_greatest(const IrExpression *left, const IrExpression *right);
const IrExpression *size_within(const IrExpression *value, int64_t least, int64_t greatest);
const IrExpression *size_is_less(const IrExpression *left, const IrExpression *right);
const IrExpression *size_is_equal(const IrExpression *left, const IrExpression *right);

/* The least power of two that is no less than the value. */
const IrExpression *size_power_of_two(const IrExpression *value);

#define NO_ARGUMENTS ((IrExpressionList){0})

/* An internal intrinsic with no effect. */
const IrExpression *build_query(const char *name, const IrType *type, IrExpressionList arguments);

/* Appends a call of an internal intrinsic, and returns its result; null for a void type. */
const IrExpression *build_call(IrStatement *block, const char *name, const IrType *type,
                               IrExpressionList arguments);

void build_assign(IrStatement *block, const IrExpression *place, const IrExpression *value);

/* As ir_save, but a constant is returned as it is. */
const IrExpression *build_value(IrStatement *block, const char *name, const IrExpression *value);

/* Appends an if, and returns the body that runs when the condition holds. */
IrStatement *build_if(IrStatement *block, const IrExpression *condition);

/* Appends a loop with a new index of the type of `first`, which runs while it is below `end`. */
IrStatement *build_loop(IrStatement *block, const IrExpression *first, const IrExpression *end,
                        const IrExpression *step);

/* Declares an array of `count` elements in the block, and returns its address. */
const IrExpression *build_array(IrStatement *block, const IrVariable *like, const IrType *element,
                                const IrExpression *count);

const IrExpression *build_text(const char *text);

/* Replaces a variable by what a pointer points at; an array, by the elements that start there. A
 * reduction on the variable becomes one on a section of the pointer. */
void relocate_variable(IrStatement *statement, const IrVariable *variable, IrVariable *pointer);
void relocate_reductions(IrReductionList reductions, const IrVariable *variable,
                         IrVariable *pointer);

#endif
