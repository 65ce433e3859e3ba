/* Pages that the host and a device may both change, in different bytes. Such a page has a twin:
 * what the device had at first. The bytes that come to differ from it are merged into the host's.
 *
 * That happens to a page which a system call or MPI holds while a kernel needs it, and to one at
 * the edge of a block that host_data has given to another library. All calls expect the lock. */
#ifndef GANGWAY_MANAGED_TWINS_H
#define GANGWAY_MANAGED_TWINS_H

#include "managed/mirror.h"

/* A block that another library may be writing on the device. */
typedef struct {
    Mirror *mirror;
    Pages pages;
    const void *thread;
} Exposure;

extern Exposure *exposures;
extern size_t exposure_count;

void exposures_add(Mirror *mirror, Pages pages);

/* How many this thread has, and the end of those beyond that many. */
size_t exposures_depth(void);
void exposures_end(size_t depth);

/* Sends a copy of a page that stays the host's. Returns false if that was done already. */
bool twins_lend(Mirror *mirror, Page page, Access access);
bool twins_has(Page page);

/* These pages have just been fetched, and are still guarded. */
void twins_watch_exposed(Mirror *mirror, Pages pages);

/* Waits for the devices if they may have written, merges, and forgets all twins. */
void twins_settle(void);
void twins_discard(Pages pages);

/* Stores the bytes of `now` that differ from `original`. */
void merge_changes(unsigned char *host, const unsigned char *now, const unsigned char *original,
                   size_t size);

#endif
