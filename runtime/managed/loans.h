/* Unmanaged memory that a kernel reaches with no clause: the stack, and static data that is not
 * zeroed or not the executable's. It cannot be guarded, and nobody knows where its objects end. So
 * a construct borrows a copy of the whole stretch, and gives back the bytes that it changed.
 *
 * A kernel finds these copies, and the mappings that pointers in memory lead to, in a table of
 * windows. All calls expect the lock. */
#ifndef GANGWAY_MANAGED_LOANS_H
#define GANGWAY_MANAGED_LOANS_H

#include "core/region.h"
#include "managed/mirror.h"
#include "managed/statics.h"

/* ---- For this thread's construct ---- */

/* The stack's live part lies above the region. These two need no lock. */
void loans_begin(const GangwayRegion *region);
bool loans_are_open(void);

void loans_end(Region *region);

bool can_borrow(Address host);

/* Returns the device's address, and sets `lent` to the stretch; 0 if it cannot be borrowed. */
Address loans_borrow(Region *region, const char *name, Address host, bool is_written, Range *lent);

/* The host's address for one in a loan; any other comes back as it is. */
Address loans_host_address(Address address);

/* ---- For a round of a claim ---- */

void loans_begin_round(Region *region, uint32_t kernel_flags);

/* The kernel may load pointers into this range, or from it, or store pointers into it. */
void loans_reach(Range pointers);
void loans_search(Range bytes);
void loans_show(Range bytes);

/* Searches one stretch that waits for it, and says whether there was any. */
bool loans_search_next(void (*found)(Address pointer, void *context), void *context);

/* Gives the device the last round's windows. */
void loans_publish(Mirror *mirror);

/* ---- For a mirror ---- */

Address windows_address(Mirror *mirror);
void loans_forget_constants(Mirror *mirror);

#endif
