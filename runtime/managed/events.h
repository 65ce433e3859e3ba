/* What the program does to managed memory outside any construct: see HeapHooks. Each of these
 * takes the lock. */
#ifndef GANGWAY_MANAGED_EVENTS_H
#define GANGWAY_MANAGED_EVENTS_H

#include "heap/contract.h"

bool managed_mend(Address address, Access access, Address code);
void managed_retire(Span *span);
void managed_hold(Hold *hold);
void managed_release(Hold *hold);
void managed_before_fork(void);
void managed_after_fork(bool is_child);

/* Whether this thread has the lock, and so is inside the runtime. */
bool managed_is_locked(void);

#endif
