/* Deep copy: the pieces that an item with a reach stands for. All calls expect the device's lock.
 */
#ifndef GANGWAY_MEMORY_DEEP_H
#define GANGWAY_MEMORY_DEEP_H

#include "memory/piece.h"

/* Lists the pieces of one of a directive's items, which has a reach. */
void deep_add_pieces(Region *region, GangwayData *items, size_t count, GangwayData *item);

/* Once a directive's mappings exist: remembers the targets that its walks left out. */
void deep_note_dormant(Region *region);

/* Before a directive lists its pieces: maps the dormant targets that its items name. */
void deep_wake(Region *region, GangwayData *items, size_t count);

/* A mapping is about to go. The targets that woke for it go at deep_release, after the others. */
void deep_forget(PresentTable *table, Mapping *owner);
void deep_release(Region *region);
void deep_discard(PresentTable *table); /* instead, if their mappings are gone */

#endif
