/* What the rest of the runtime asks of managed memory: the heap and the program's zeroed static
 * data under -gpu=managed. Such memory never enters the present table. Each device has a mirror of
 * it, and a launch brings up to date the part that its kernel can reach.
 *
 * One lock covers all of it, and is taken along with any device's. The runtime may thus meet a
 * guarded page on the thread that has a device's lock, but not in a transfer. Unless noted, the
 * calls below expect the lock, and is_managed(). */
#ifndef GANGWAY_MANAGED_MANAGED_H
#define GANGWAY_MANAGED_MANAGED_H

#include "managed/heap.h"
#include "memory/piece.h"

static inline bool is_managed(void) {
    return __builtin_expect((heap_modes & HEAP_MANAGED) != 0, 0);
}

/* A thread may take it again. */
void managed_lock(void);
void managed_unlock(void);

/* ---- Compute constructs. A thread is in one at a time. ---- */

/* These two need no lock. The second may be called early, and again. */
void managed_begin_construct(GangwayRegion *region);
void managed_end_construct(GangwayRegion *region);

/* Whether the piece needs no mapping. If so, sets its item's device address. */
bool managed_takes(Device *device, const Piece *piece);

/* Needs no lock. Whether the construct's entry is done, as all its items are in plain spans. If
 * not, what it did does no harm. */
bool managed_takes_all(const Region *region, GangwayData *items, size_t count);

/* Gives present structures the pointers that these items would attach. */
void managed_attach(Region *region, const GangwayData *items, size_t count);

/* As gangway_translate, for a pointer to managed memory; else 0. */
Address managed_translate(Device *device, const char *name, Address host, uint32_t use);

/* The same with no lock, for one that an item has named or that leads to a plain span. */
Address managed_translate_plain(const Device *device, const char *name, Address host, uint32_t use);

/* The same, for a pointer that leads to no mapping either, but to static data or the stack. */
Address managed_borrow(Region *region, const char *name, Address host, uint32_t use);

/* As gangway_find, for a scalar in managed memory; else 0. */
Address managed_find(Device *device, Address host, size_t size, uint32_t use);

/* The construct's kernels get a copy of these bytes, which are not managed. */
void managed_note_copy(Address host, size_t size, uint32_t use);

/* Round each launch. */
void managed_claim(Region *region, const GangwayKernel *kernel);
void managed_after_launch(void);

/* ---- Addresses ---- */

/* The host's address for one in a mirror or a loan; any other comes back as it is. */
Address managed_host_address(Address address);

/* The bytes from this address, the host's or a mirror's, to the end of its block; else 0. */
size_t managed_bytes_after(Address address);

/* Puts the block at this address, the host's or the mirror's, on the device for the program's own
 * use, and returns the device's address; 0 if it is not managed. */
Address managed_expose(Device *device, Address address);

/* The same for the items that managed_takes has seen, until gangway_end_host_data. */
void managed_expose_items(Region *region);

/* What a slot for one of the roles that are not variables holds. */
Address managed_slot_value(Device *device, GangwayRole role);

/* ---- The rest ---- */

/* Opens the guarded pages of a range. Returns whether it could have any: if so, a transfer must be
 * over before the lock is given up. */
bool managed_open(Address host, size_t size, Access access);

/* Gives up some of the device's memory, and says whether it could. */
bool managed_make_room(Device *device);

/* Sets up what the first launch would, for the init directive. */
void managed_prepare(Device *device);

/* Brings everything home from the device. */
void managed_leave(Device *device);

#endif
