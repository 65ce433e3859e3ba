/* Reads what the processes of a run have left in its folder. */
#ifndef GANGWAY_GWPROF_LEDGERS_H
#define GANGWAY_GWPROF_LEDGERS_H

#include "gwprof/profile.h"

/* Adds a process for each ledger, and removes the files. `end` is when the run was over, on the
 * ledgers' clock: whatever a process left open, it had open until then. */
void read_ledgers(Profile *profile, const char *folder, int64_t end);

#endif
