/* Takes snapshots, and compares them on the device. */
#include "managed/snapshots.h"

#include "core/failure.h"

#include <stdlib.h>
#include <string.h>

enum {
    FREE_SHARE = 8,    /* a snapshot takes at most this part of the device's free memory */
    CHANGED_SHARE = 4, /* with more changes than this part, one long transfer is faster */
};

typedef struct Snapshot {
    struct Snapshot *next;
    Mirror *mirror;
    const SpanUse *use;
    Pages range;
    Address copy;
    bool is_on_host[]; /* for each page: the host has the same bytes as the copy */
} Snapshot;

static Snapshot *snapshots;

static size_t count_of(Pages pages) {
    return pages.end - pages.first;
}

static Snapshot *snapshot_of(const SpanUse *use) {
    Snapshot *snapshot = snapshots;
    while (snapshot && snapshot->use != use)
        snapshot = snapshot->next;
    return snapshot;
}

static Address original_of(const Snapshot *snapshot) {
    return snapshot->mirror->base + snapshot->range.first * HEAP_PAGE;
}

/* ---- Beginning and end ---- */

static Snapshot *create(Mirror *mirror, const SpanUse *use, Pages range) {
    Device *device = mirror->device;
    const size_t size = count_of(range) * HEAP_PAGE;
    if (count_of(range) > COMPARED_PAGES_LIMIT ||
        size > device->operations->free_memory(device) / FREE_SHARE)
        return NULL;
    const Address copy = device->operations->allocate(device, MEMORY_DEVICE, size);
    if (!copy)
        return NULL;
    Snapshot *snapshot = allocate(sizeof *snapshot + count_of(range) * sizeof(bool));
    *snapshot = (Snapshot){snapshots, mirror, use, range, copy};
    snapshots = snapshot;
    return snapshot;
}

static void destroy(Snapshot **link) {
    Snapshot *snapshot = *link;
    Device *device = snapshot->mirror->device;
    if (!is_forked && !is_exiting() && !is_failing())
        device->operations->release(device, MEMORY_DEVICE, snapshot->copy,
                                    count_of(snapshot->range) * HEAP_PAGE);
    *link = snapshot->next;
    free(snapshot);
}

void snapshots_end(Pages pages) {
    for (Snapshot **link = &snapshots; *link;) {
        if ((*link)->range.first < pages.end && pages.first < (*link)->range.end)
            destroy(link);
        else
            link = &(*link)->next;
    }
}

bool snapshots_make_room(const Mirror *mirror) {
    bool has_freed = false;
    for (Snapshot **link = &snapshots; *link;) {
        has_freed |= (*link)->mirror == mirror;
        if ((*link)->mirror == mirror)
            destroy(link);
        else
            link = &(*link)->next;
    }
    return has_freed;
}

/* ---- Use ---- */

void snapshot_consider(Mirror *mirror, SpanUse *use) {
    if (!use->came_home_whole)
        return;
    use->came_home_whole = false;
    const Pages range = span_pages(use->span);
    Snapshot *snapshot = snapshot_of(use);
    if (!snapshot)
        snapshot = create(mirror, use, range);
    if (!snapshot || snapshot->mirror != mirror)
        return;
    for (Page page = range.first; page < range.end; page++)
        snapshot->is_on_host[page - range.first] = page_is_shared_with(mirror, page);
    mover_duplicate(mirror, snapshot->copy, original_of(snapshot), count_of(range));
}

void snapshots_forget(Pages pages) {
    for (Snapshot *snapshot = snapshots; snapshot; snapshot = snapshot->next) {
        const Pages range = snapshot->range;
        const Page first = pages.first > range.first ? pages.first : range.first;
        const Page end = smaller_size(pages.end, range.end);
        if (first < end)
            memset(snapshot->is_on_host + (first - range.first), false, end - first);
    }
}

/* A page that differs is forgotten, so that those which are left are the same on both sides. */
void snapshot_compare(const SpanUse *use) {
    Snapshot *snapshot = snapshot_of(use);
    const size_t count = snapshot ? count_of(snapshot->range) : 0;
    if (!snapshot || !memchr(snapshot->is_on_host, true, count))
        return;
    const uint8_t *differs =
        mover_compare(snapshot->mirror, snapshot->copy, original_of(snapshot), count);
    size_t changed = 0;
    for (size_t i = 0; i < count; i++) {
        snapshot->is_on_host[i] = snapshot->is_on_host[i] && !differs[i];
        changed += !snapshot->is_on_host[i];
    }
    if (changed > count / CHANGED_SHARE)
        snapshots_forget(snapshot->range);
}

void snapshot_fetch_changes(const SpanUse *use, Pages pages, Access access) {
    const Snapshot *snapshot = snapshot_of(use);
    for (Pages run = {.end = pages.first}; run.end < pages.end;) {
        run = (Pages){run.end, snapshot ? run.end + 1 : pages.end};
        const bool is_unchanged =
            snapshot && snapshot->is_on_host[run.first - snapshot->range.first];
        while (snapshot && run.end < pages.end &&
               snapshot->is_on_host[run.end - snapshot->range.first] == is_unchanged)
            run.end++;
        if (!is_unchanged)
            pages_fetch(run, access);
    }
}
