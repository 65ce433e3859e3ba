/* The IR as text, and the check of its invariants. */
#ifndef GANGWAY_IR_DUMP_H
#define GANGWAY_IR_DUMP_H

#include "ir/unit.h"

/* As the programmer would write it, with source names and no conversions: for messages. */
const char *ir_expression_text(const IrExpression *expression);

void ir_dump_unit(FILE *stream, const IrUnit *unit);

/* A broken invariant is an internal error that names the step before. */
void ir_verify(const IrUnit *unit, const char *step);

#endif
