/* The data items that a compute construct needs and no clause gives. */
#ifndef GANGWAY_PASSES_DATA_IMPLICIT_H
#define GANGWAY_PASSES_DATA_IMPLICIT_H

#include "analysis/trace.h"

/* Sharing must have been decided. */
void add_implicit_items(const Region *region, IrConstruct *construct);

#endif
