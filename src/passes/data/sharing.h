/* What each captured variable means inside a compute construct. */
#ifndef GANGWAY_PASSES_DATA_SHARING_H
#define GANGWAY_PASSES_DATA_SHARING_H

#include "analysis/trace.h"

void decide_sharing(const Region *region, IrConstruct *construct);

/* The first reduction clause of the construct or of a loop in it that names the variable. */
const IrReduction *any_reduction(const IrConstruct *construct, const IrVariable *variable);

#endif
