/* Hoisting: what the data environment tells and asks the calling thread's kept data (see
 * gangway_hoist). These expect the device's lock unless noted, and cost little if nothing is kept.
 */
#ifndef GANGWAY_MEMORY_HOIST_H
#define GANGWAY_MEMORY_HOIST_H

#include "memory/kept.h"

/* Whether the region may leave this new piece's data on the device. */
bool hoist_may_keep(const Region *region, const Piece *piece);

/* Kept memory for a range of such pieces, or null. The caller gives it to each with hoist_lend. */
Kept *hoist_borrow(Region *region, Range range);
void hoist_lend(Kept *kept, Piece *piece);

/* At a construct's exit, once its pointers are detached: takes back what its pieces borrowed. */
void hoist_take_back(Region *region, const GangwayData *items, size_t count);

/* A kernel is about to run, or the runtime to store to the device. */
void hoist_before_writes(Device *device);

/* The runtime is about to read these host bytes, or to change them or map them elsewhere. */
void hoist_host_reads(Address start, size_t size);
void hoist_host_writes(Address start, size_t size);

/* Frees all that no open construct uses. False if there was nothing. */
bool hoist_make_room(Device *device);

/* A region is about to run on the host. Takes the lock. */
void hoist_leave_device(void);

#endif
