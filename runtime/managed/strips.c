/* Decides which arrays get a strip, and keeps the two sides of each alike. */
#include "managed/strips.h"

#include "core/failure.h"
#include "device/host_copy.h"

#include <stdlib.h>
#include <string.h>

enum {
    FEWEST_RUNS = 128,
    MOST_CLAIMS_IN_STEP = 4, /* with more kernels between the host's visits, guards cost less */
    IDLE_LIMIT = 16,         /* claims with no sign of the host, after which guards decide again */
    SLICE_PAGES = 32,
};

typedef struct Strip {
    struct Strip *next;
    Mirror *mirror;
    SpanUse *use;
    Pages range;
    size_t count;
    Page *pages;
    unsigned char (*copies)[HEAP_PAGE];
    bool *is_changed;
    bool is_new;
    size_t idle;
    Access access; /* of the current claim */
} Strip;

static Strip *strips;

static bool was_touched(Page page, unsigned age) {
    return page_history[page] >> age * HISTORY_BITS & HISTORY_READ;
}

/* The pages that the host has touched since the last claim, if they are scattered and much as they
 * were the time before; else 0. */
static size_t count_recurring(Pages range) {
    size_t touched = 0;
    size_t repeated = 0;
    size_t runs = 0;
    for (Page page = range.first; page < range.end; page++) {
        if (!was_touched(page, 0))
            continue;
        touched++;
        repeated += was_touched(page, 1);
        runs += !was_touched(page - 1, 0);
    }
    return runs >= FEWEST_RUNS && 2 * repeated > touched ? touched : 0;
}

static Strip *make_strip(Mirror *mirror, SpanUse *use, Pages range, size_t count) {
    Strip *strip = allocate(sizeof *strip);
    *strip = (Strip){.next = strips,
                     .mirror = mirror,
                     .use = use,
                     .range = range,
                     .pages = allocate(count * sizeof(Page)),
                     .copies = allocate(count * HEAP_PAGE),
                     .is_changed = allocate(count * sizeof(bool)),
                     .is_new = true};
    strips = strip;
    for (Page page = range.first; page < range.end; page++) {
        if (was_touched(page, 0)) {
            strip->pages[strip->count++] = page;
            pages_set_aside(page, true);
        }
    }
    return strip;
}

void strips_end(Pages pages) {
    for (Strip **link = &strips; *link;) {
        Strip *strip = *link;
        if (strip->range.end <= pages.first || pages.end <= strip->range.first) {
            link = &strip->next;
            continue;
        }
        for (size_t i = 0; i < strip->count; i++)
            pages_set_aside(strip->pages[i], false);
        *link = strip->next;
        free(strip->pages);
        free((void *)strip->copies);
        free(strip->is_changed);
        free(strip);
    }
}

/* An array's first and last pages may be a neighbour's too. */
static Strip *consider(Mirror *mirror, SpanUse *use) {
    const Pages whole = span_pages(use->span);
    if (whole.end - whole.first < 2 * (size_t)FEWEST_RUNS || use->last_claim == mirror->claim)
        return NULL;
    const Pages range = {whole.first + 1, whole.end - 1};
    use->last_claim = mirror->claim;
    use->quiet_claims++;
    if (use->grant.epoch == managed_epoch || !pages_were_touched(range))
        return NULL;
    const size_t count = use->quiet_claims <= MOST_CLAIMS_IN_STEP ? count_recurring(range) : 0;
    use->quiet_claims = 0;
    return count ? make_strip(mirror, use, range, count) : NULL;
}

bool strips_claim(Mirror *mirror, SpanUse *use, Access access) {
    Strip *strip = strips;
    while (strip && strip->use != use)
        strip = strip->next;
    if (strip && (strip->mirror != mirror || strip->idle > IDLE_LIMIT || use->group)) {
        strips_end(strip->range);
        return false;
    }
    if (!strip && !use->group)
        strip = consider(mirror, use);
    if (strip && access > strip->access)
        strip->access = access;
    return strip != NULL;
}

/* ---- Round a launch ---- */

static void compare_slice(void *context, size_t slice) {
    const Strip *strip = context;
    const size_t end = smaller_size((slice + 1) * SLICE_PAGES, strip->count);
    for (size_t i = slice * SLICE_PAGES; i < end; i++) {
        const void *host = pointer_to(page_address(strip->pages[i]));
        strip->is_changed[i] = strip->is_new || memcmp(strip->copies[i], host, HEAP_PAGE) != 0;
        if (strip->is_changed[i])
            memcpy(strip->copies[i], host, HEAP_PAGE);
    }
}

void strips_send(Mirror *mirror) {
    for (Strip *strip = strips; strip; strip = strip->next) {
        if (strip->access == ACCESS_NONE)
            continue;
        host_share(compare_slice, strip, (strip->count + SLICE_PAGES - 1) / SLICE_PAGES);
        size_t changed = 0;
        for (size_t i = 0; i < strip->count; i++) {
            changed += strip->is_changed[i];
            if (strip->is_changed[i])
                mover_send(mirror, (Pages){strip->pages[i], strip->pages[i] + 1},
                           address_of(strip->copies[i]));
        }
        strip->is_new = false;
        strip->idle = 4 * changed >= strip->count ? 0 : strip->idle + 1;
    }
}

void strips_merge(void) {
    for (Strip *strip = strips; strip; strip = strip->next) {
        for (size_t i = 0; strip->access == ACCESS_WRITE && i < strip->count; i++)
            mover_merge(strip->mirror, strip->pages[i], strip->copies[i]);
        mover_finish(strip->mirror);
        strip->access = ACCESS_NONE;
    }
}
