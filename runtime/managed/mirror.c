/* Reserves a mirror's addresses, backs them with extents of plain device memory, and evicts. */
#include "managed/mirror.h"

#include "core/failure.h"
#include "managed/snapshots.h"
#include "managed/statics.h"
#include "managed/strips.h"
#include "memory/transfer.h"

#include <stdlib.h>

enum { EXTENT_CHUNKS = 32 };

/* One allocation. */
typedef struct Extent {
    struct Extent *next;
    size_t first, end; /* chunks */
    uint64_t claim;    /* the last that is known to have used it */
} Extent;

static Mirror *_Atomic mirrors[MIRROR_LIMIT + 1];

Mirror *mirror_numbered(size_t number) {
    return number <= MIRROR_LIMIT ? mirrors[number] : NULL;
}

Mirror *mirror_at(Address address) {
    size_t number = 1;
    while (mirror_numbered(number) && address - mirrors[number]->base >= page_count() * HEAP_PAGE)
        number++;
    return mirror_numbered(number);
}

Mirror *mirror_of(Device *device) {
    if (device->mirror)
        return device->mirror;
    size_t number = 1;
    while (mirror_numbered(number))
        number++;
    if (number > MIRROR_LIMIT)
        fail(device->caller, "managed memory can be used on at most %d devices", MIRROR_LIMIT);
    pages_start();
    Mirror *mirror = allocate_zeroed(1, sizeof *mirror);
    mirror->device = device;
    mirror->number = number;
    mirror->base = device->operations->reserve_range(device, page_count() * HEAP_PAGE);
    mirror->heap_shift = mirror->base - GANGWAY_HEAP_START;
    mirror->static_shift = mirror->base + zone_pages(1).first * HEAP_PAGE - static_zone.start;
    mirror->extents = (Extent **)allocate_zeroed(page_count() / CHUNK_PAGES, sizeof(Extent *));
    mover_start(mirror);
    mirrors[number] = mirror;
    device->mirror = mirror;
    return mirror;
}

Address mirror_to_host(const Mirror *mirror, Address address) {
    const size_t offset = address - mirror->base;
    return page_address(offset / HEAP_PAGE) + offset % HEAP_PAGE;
}

/* ---- Extents ---- */

static Pages pages_of(const Extent *extent) {
    return (Pages){extent->first * CHUNK_PAGES, extent->end * CHUNK_PAGES};
}

static size_t size_of(const Extent *extent) {
    return (extent->end - extent->first) * RANGE_UNIT;
}

static Address address_on(const Mirror *mirror, const Extent *extent) {
    return mirror->base + extent->first * RANGE_UNIT;
}

static void enter_extent(Mirror *mirror, const Extent *extent, Extent *value, EventKind kind) {
    for (size_t chunk = extent->first; chunk < extent->end; chunk++)
        mirror->extents[chunk] = value;
    report_data(kind, &mirror->device->queues.synchronous, "(managed)",
                page_address(pages_of(extent).first), address_on(mirror, extent), size_of(extent));
}

static void remove_extent(Mirror *mirror, Extent **link) {
    Extent *extent = *link;
    mover_finish(mirror);
    mirror_drain(mirror);
    snapshots_end(pages_of(extent));
    strips_end(pages_of(extent));
    pages_recall(mirror, pages_of(extent));
    mirror->device->operations->unmap_range(mirror->device, address_on(mirror, extent),
                                            size_of(extent));
    enter_extent(mirror, extent, NULL, EVENT_DELETE);
    mirror->mapped_bytes -= size_of(extent);
    managed_epoch++;
    *link = extent->next;
    free(extent);
}

static bool remove_empty_extents(Mirror *mirror) {
    const size_t before = mirror->mapped_bytes;
    for (Extent **link = &mirror->all_extents; *link;) {
        if ((*link)->claim != mirror->claim && !pages_are_on(mirror, pages_of(*link)))
            remove_extent(mirror, link);
        else
            link = &(*link)->next;
    }
    return mirror->mapped_bytes < before;
}

void mirror_trim(Mirror *mirror) {
    if (mirror->mapped_bytes > mirror->device->description.memory / 4)
        remove_empty_extents(mirror);
}

bool mirror_evict(Mirror *mirror) {
    if (snapshots_make_room(mirror) || remove_empty_extents(mirror))
        return true;
    Extent **oldest = NULL;
    for (Extent **link = &mirror->all_extents; *link; link = &(*link)->next)
        if ((*link)->claim < (oldest ? (*oldest)->claim : mirror->claim))
            oldest = link;
    if (oldest)
        remove_extent(mirror, oldest);
    return oldest != NULL;
}

void mirror_evict_all(Mirror *mirror) {
    while (mirror->all_extents)
        remove_extent(mirror, &mirror->all_extents);
}

/* What the pool holds for reuse goes before any data does. */
static bool add_extent(Mirror *mirror, size_t first, size_t end) {
    Device *device = mirror->device;
    const Extent model = {.first = first, .end = end, .claim = mirror->claim};
    for (bool is_trimmed = false;
         !device->operations->map_range(device, address_on(mirror, &model), size_of(&model));
         is_trimmed = true) {
        if (!is_trimmed) {
            mirror_drain(mirror);
            pool_discard_idle(&device->memory);
        } else if (!mirror_evict(mirror)) {
            return false;
        }
    }
    Extent *extent = duplicate(&model, sizeof model);
    extent->next = mirror->all_extents;
    mirror->all_extents = extent;
    mirror->mapped_bytes += size_of(extent);
    enter_extent(mirror, extent, extent, EVENT_CREATE);
    return true;
}

bool mirror_provide(Mirror *mirror, Pages pages) {
    const size_t first = pages.first / CHUNK_PAGES;
    const size_t end = (pages.end + CHUNK_PAGES - 1) / CHUNK_PAGES;
    for (size_t chunk = first; chunk < end; chunk++)
        if (mirror->extents[chunk])
            mirror->extents[chunk]->claim = mirror->claim;
    for (size_t chunk = first; chunk < end; chunk++) {
        size_t next = chunk;
        while (next < end && next - chunk < EXTENT_CHUNKS && !mirror->extents[next])
            next++;
        if (next > chunk && !add_extent(mirror, chunk, next))
            return false;
    }
    return true;
}
