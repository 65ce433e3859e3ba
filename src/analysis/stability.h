/* Whether code can change a member that it reads. */
#ifndef GANGWAY_ANALYSIS_STABILITY_H
#define GANGWAY_ANALYSIS_STABILITY_H

#include "analysis/trace.h"

/* The place is a scalar, reached by a constant path from a variable that the scope leaves alone. */
bool is_never_stored(const Trace *trace, const IrExpression *place);

#endif
