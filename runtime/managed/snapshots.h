/* A kernel that may write a block takes all of it from the host, though it may change only a halo.
 * If the host is likely to want the block back whole, the device first keeps a snapshot of it. The
 * pages that still equal the snapshot then need not move. All calls expect the lock. */
#ifndef GANGWAY_MANAGED_SNAPSHOTS_H
#define GANGWAY_MANAGED_SNAPSHOTS_H

#include "managed/groups.h"
#include "managed/mirror.h"

/* The block is current on the mirror, and about to be handed over. Takes one if that may pay, and
 * the device has memory to spare. */
void snapshot_consider(Mirror *mirror, SpanUse *use);

/* These two go together, with no launch between. The second is pages_fetch, but for pages that the
 * first has found unchanged. The block need not have a snapshot. */
void snapshot_compare(const SpanUse *use);
void snapshot_fetch_changes(const SpanUse *use, Pages pages, Access access);

/* The host's bytes in these pages may change. */
void snapshots_forget(Pages pages);

/* Frees those with a page in this range. */
void snapshots_end(Pages pages);

/* Frees all of the mirror's, and says whether it had any. */
bool snapshots_make_room(const Mirror *mirror);

#endif
