/* The pages of managed memory, and where each is current. All calls expect the lock.
 *
 *   level    current on         the host may     holds
 *   HOST     the host           read and write   any
 *   SHARED   it and one device  read             only for reading
 *   DEVICE   one device         do nothing       none
 *   VACANT   neither            do nothing       none
 *
 * A page is VACANT once it is freed on a device. A block that reuses it moves nothing either way.
 *
 * Pages are numbered by their place in a mirror: the heap's, a gap, then those of static data. */
#ifndef GANGWAY_MANAGED_PAGES_H
#define GANGWAY_MANAGED_PAGES_H

#include "managed/heap.h"

typedef struct Mirror Mirror;
typedef size_t Page;

typedef struct {
    Page first, end;
} Pages;

typedef enum { LEVEL_HOST, LEVEL_SHARED, LEVEL_DEVICE, LEVEL_VACANT } Level;

/* Changes whenever a device loses a page, or a kernel may reach more than before. */
extern uint64_t managed_epoch;

/* For each page, two bits for each of its last four stays on the host, the current one lowest. */
enum { HISTORY_READ = 1, HISTORY_WRITTEN = 2, HISTORY_BITS = 2, HISTORY_DEPTH = 4 };
extern uint8_t *page_history;

static inline uint8_t history_bit(Access access, unsigned age) {
    return (uint8_t)((access == ACCESS_WRITE ? HISTORY_WRITTEN : HISTORY_READ)
                     << age * HISTORY_BITS);
}

/* Sets up the records. Until then, nothing else here may be called. */
void pages_start(void);
bool pages_are_started(void);

Page page_count(void);
Page page_of(Address host);
Address page_address(Page page);
Level page_level(Page page);
bool page_is_shared_with(const Mirror *mirror, Page page);

/* The heap's pages that are in use, and static data's. */
enum { ZONE_COUNT = 2 };
Pages zone_pages(size_t zone);

/* The pages of a zone that a range touches. */
Pages pages_within(size_t zone, Address start, size_t size);

/* Whether the system is near its limit on stretches of memory with different guards. */
bool pages_are_fragmented(void);

/* ---- To the host ---- */

void pages_bring_home(Pages pages, Access access);

/* The same for a call of the program's, whose line a profile names. */
void pages_migrate(Pages pages, Access access);

/* The same for many ranges in one transfer: fetch them all, then open them all for the same
 * access. */
void pages_fetch(Pages pages, Access access);
void pages_open(Pages pages, Access access);

/* Gives the host, to write, those that are on this mirror. */
void pages_recall(const Mirror *mirror, Pages pages);
bool pages_are_on(const Mirror *mirror, Pages pages);

/* Their contents become undefined. */
void pages_discard(Pages pages);

/* The VACANT pages round one, within these bounds. */
Pages pages_vacant_round(Page page, Pages bounds);

void pages_hold(Pages pages, Access access);
void pages_release(Pages pages);

/* A page that is set aside stays the host's, and the calls below leave it alone. */
void pages_set_aside(Page page, bool is_aside);

/* Whether a fault has opened any of them in their current stay on the host. */
bool pages_were_touched(Pages pages);

/* ---- To a device ---- */

/* Whether a kernel can use them so, as they are. */
bool pages_are_in_place(const Mirror *mirror, Pages pages, Access access);

/* Makes them current on the mirror, once its mover has finished. Calls `inspect` on those that it
 * sends, which the host can read. Returns false if the device is full. */
bool pages_share(Mirror *mirror, Pages pages, Access access, void (*inspect)(Pages pages));

/* Takes from the host those that were just shared for writing. */
void pages_hand_over(const Mirror *mirror, Pages pages);

#endif
