/* How much memory a kernel moves, for gwprof's bandwidth. It affects no result. */
#ifndef GANGWAY_ANALYSIS_TRAFFIC_H
#define GANGWAY_ANALYSIS_TRAFFIC_H

#include "ir/kernel.h"

/* The bytes that one launch must read and write even if caches keep all that it uses again: each
 * array once for reading and once for writing. A double that the host can evaluate before the
 * launch; null if only the data can tell. */
const IrExpression *kernel_traffic(const IrLaunch *launch);

#endif
