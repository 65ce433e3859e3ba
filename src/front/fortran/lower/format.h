/* The formats of output in device code. */
#ifndef GANGWAY_FRONT_FORTRAN_LOWER_FORMAT_H
#define GANGWAY_FRONT_FORTRAN_LOWER_FORMAT_H

#include "ir/expression.h"

/* The edits that gangway/output.h describes, as a string. Refuses what they cannot express. */
const IrExpression *f_compile_format(const char *text, bool has_items, Position position);

#endif
