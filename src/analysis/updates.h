/* The form of an atomic update. */
#ifndef GANGWAY_ANALYSIS_UPDATES_H
#define GANGWAY_ANALYSIS_UPDATES_H

#include "ir/statement.h"

/* What the update combines with the old value, by `operation`; null if it has another form. */
const IrExpression *atomic_operand(const IrAtomic *atomic, IrOperator *operation);

#endif
