/* A device's mirror of managed memory: one range of addresses, which gets memory as kernels need
 * it, and the transfers to and from it. All calls expect the lock. */
#ifndef GANGWAY_MANAGED_MIRROR_H
#define GANGWAY_MANAGED_MIRROR_H

#include "core/device.h"
#include "managed/backstage.h"
#include "managed/pages.h"

enum { CHUNK_PAGES = RANGE_UNIT / HEAP_PAGE, BATCH_PAGES = 2048, MIRROR_LIMIT = 63 };

/* The host's side of a page on its way. */
typedef struct {
    Address address;
    unsigned char *twin; /* null unless the page is to be merged */
    bool is_guarded;
} HostPage;

/* Pages on their way, through a pinned buffer. */
typedef struct {
    Stream *stream;
    Address buffer;
    Address *device; /* in mapped memory */
    HostPage host[BATCH_PAGES];
    size_t count;
    bool is_in_flight;
} Batch;

/* The host fills or empties one batch while the device works on the other. */
typedef struct {
    Batch batches[2];
    size_t current;
    bool is_busy, is_sending;
    int memory_file; /* while it fetches */
    Backstage backstage;
    int64_t reported_until; /* on the clock of profiles */
} PageMover;

struct Mirror {
    Device *device;
    size_t number; /* from 1 */
    Address base, heap_shift, static_shift;
    struct Extent **extents; /* by chunk */
    struct Extent *all_extents;
    size_t mapped_bytes;
    uint64_t claim; /* counts them; memory that the current one uses is never evicted */
    PageMover mover;
    struct Windows *windows;
};

/* Made on first use. */
Mirror *mirror_of(Device *device);

/* These two need no lock, and give null if there is none. */
Mirror *mirror_numbered(size_t number);
Mirror *mirror_at(Address address);

/* What to add to an address in or near the zone of `anchor` to get the mirror's. */
static inline Address mirror_shift(const Mirror *mirror, Address anchor) {
    return is_heap_address(anchor) ? mirror->heap_shift : mirror->static_shift;
}

Address mirror_to_host(const Mirror *mirror, Address address);

/* Gives the pages memory, for the current claim. Returns false if the device is full. */
bool mirror_provide(Mirror *mirror, Pages pages);

/* Frees the memory that was used longest ago, unless the current claim uses all. */
bool mirror_evict(Mirror *mirror);
void mirror_evict_all(Mirror *mirror);

/* Frees memory that holds nothing, if the mirror is large. */
void mirror_trim(Mirror *mirror);

/* ---- mover.c. A transfer first waits for all the device's work. ---- */

void mover_start(Mirror *mirror);

/* The source must stay readable until the mover has finished. */
void mover_send(Mirror *mirror, Pages pages, Address source);

/* Writes to guarded pages. Once the mover has finished, they may be open for this access. */
void mover_fetch(Mirror *mirror, Pages pages, Access access);
void mover_fetch_to(Mirror *mirror, Page page, Address destination);

/* Merges the device's changes to an open page into it, and brings its twin up to date. */
void mover_merge(Mirror *mirror, Page page, unsigned char *twin);

/* Fills the device's pages with zeros, and waits. */
void mover_clear(Mirror *mirror, Pages pages);

/* These two work on `count` pages within the device, and wait. The second gives a byte for each,
 * which is 0 if the two are equal there, and 1 if not or if the device cannot tell. They last until
 * the mover is next used. */
enum { COMPARED_PAGES_LIMIT = BATCH_PAGES * HEAP_PAGE };
void mover_duplicate(Mirror *mirror, Address destination, Address source, size_t count);
const uint8_t *mover_compare(Mirror *mirror, Address first, Address second, size_t count);

void mover_finish(Mirror *mirror);

/* Waits without delivering results, since that may be what met a guard. */
void mirror_drain(const Mirror *mirror);

#endif
