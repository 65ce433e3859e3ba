/* Changes the levels of pages, with their guards and their contents. */
#include "managed/pages.h"

#include "core/failure.h"
#include "managed/mirror.h"
#include "managed/snapshots.h"
#include "managed/statics.h"
#include "managed/twins.h"
#include "managed/untouched.h"
#include "profile/event.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

/* Linux allows a process 65530 stretches by default. */
enum { LEVEL_BITS = 2, LEVEL_MASK = 3, BORDER_LIMIT = 40000 };
enum { HOLD_LIMIT = 0x7fff, SET_ASIDE = 0x8000 };

uint64_t managed_epoch = 1;
uint8_t *page_history;

static uint8_t *states; /* the mirror's number, then the level; 0 on the host */
static uint16_t *holds; /* a count, and SET_ASIDE */
static size_t held_ranges;
static ptrdiff_t borders; /* between pages of different levels */
static Page first_static_page;

static void *map_records(size_t size) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED)
        fail(NULL, "out of host memory: cannot keep track of managed memory");
    return memory;
}

void pages_start(void) {
    if (states)
        return;
    first_static_page = program_heap->capacity / HEAP_PAGE + CHUNK_PAGES;
    page_history = map_records(page_count());
    holds = map_records(page_count() * sizeof *holds);
    states = map_records(page_count());
}

bool pages_are_started(void) {
    return states != NULL;
}

/* ---- Numbers ---- */

Page page_count(void) {
    return round_up(zone_pages(1).end + 1, CHUNK_PAGES);
}

Page page_of(Address host) {
    return is_heap_address(host) ? (host - GANGWAY_HEAP_START) / HEAP_PAGE
                                 : first_static_page + (host - static_zone.start) / HEAP_PAGE;
}

Address page_address(Page page) {
    return page < first_static_page ? GANGWAY_HEAP_START + page * HEAP_PAGE
                                    : static_zone.start + (page - first_static_page) * HEAP_PAGE;
}

Level page_level(Page page) {
    return states[page] & LEVEL_MASK;
}

Pages zone_pages(size_t zone) {
    if (zone == 0)
        return (Pages){0, program_heap->used / HEAP_PAGE};
    return (Pages){first_static_page,
                   first_static_page + (static_zone.end - static_zone.start) / HEAP_PAGE};
}

Pages pages_within(size_t zone, Address start, size_t size) {
    const Range whole = zone == 0
                            ? (Range){GANGWAY_HEAP_START, GANGWAY_HEAP_START + program_heap->used}
                            : static_zone;
    const Range part = range_overlap(whole, (Range){start, start + smaller_size(size, ~start)});
    return part.start < part.end ? (Pages){page_of(part.start), page_of(part.end - 1) + 1}
                                 : (Pages){0};
}

bool pages_are_fragmented(void) {
    return borders > BORDER_LIMIT;
}

/* ---- States ---- */

static uint8_t state_on(const Mirror *mirror, Level level) {
    return (uint8_t)(mirror->number << LEVEL_BITS | level);
}

bool page_is_shared_with(const Mirror *mirror, Page page) {
    return states[page] == state_on(mirror, LEVEL_SHARED);
}

/* The first page whose state, under the mask, is not this one. */
static Page skip_states(Page page, Page end, uint8_t state, uint8_t mask) {
    const uint64_t bytes = UINT64_MAX / UINT8_MAX;
    for (uint64_t word = 0; page + sizeof word <= end; page += sizeof word) {
        memcpy(&word, states + page, sizeof word);
        if ((word ^ state * bytes) & mask * bytes)
            break;
    }
    while (page < end && ((states[page] ^ state) & mask) == 0)
        page++;
    return page;
}

/* The pages with one state from here on; empty at the end. */
static Pages run_from(Page page, Page end) {
    return (Pages){page, page < end ? skip_states(page, end, states[page], UINT8_MAX) : page};
}

#define FOR_RUNS(run, pages)                                                                       \
    for (Pages run = run_from((pages).first, (pages).end); run.first < run.end;                    \
         run = run_from(run.end, (pages).end))

static int borders_round(Pages run) {
    return (run.first > 0 && page_level(run.first - 1) != page_level(run.first)) +
           (page_level(run.end - 1) != page_level(run.end));
}

static void set_state(Pages run, uint8_t state) {
    borders -= borders_round(run);
    memset(states + run.first, state, run.end - run.first);
    borders += borders_round(run);
}

static void guard(Pages pages, Level level) {
    static const int protections[] = {PROT_READ | PROT_WRITE, PROT_READ, PROT_NONE, PROT_NONE};
    if (mprotect(pointer_to(page_address(pages.first)), (pages.end - pages.first) * HEAP_PAGE,
                 protections[level]) != 0)
        fail(NULL, "cannot guard managed memory: %s\n  the limit vm.max_map_count may be too low",
             strerror(errno));
}

/* ---- To the host ---- */

void pages_fetch(Pages pages, Access access) {
    FOR_RUNS (run, pages)
        if (page_level(run.first) == LEVEL_DEVICE)
            mover_fetch(mirror_numbered(states[run.first] >> LEVEL_BITS), run, access);
}

static void lower(Pages run, Level level) {
    Mirror *mirror = mirror_numbered(states[run.first] >> LEVEL_BITS);
    const bool was_on_device = page_level(run.first) == LEVEL_DEVICE;
    mover_finish(mirror);
    if (was_on_device)
        twins_watch_exposed(mirror, run);
    snapshots_forget(run);
    guard(run, level);
    set_state(run, level == LEVEL_HOST ? 0 : state_on(mirror, level));
    managed_epoch++;
}

void pages_open(Pages pages, Access access) {
    const Level level = access == ACCESS_WRITE ? LEVEL_HOST : LEVEL_SHARED;
    FOR_RUNS (run, pages)
        if (page_level(run.first) > level)
            lower(run, level);
}

void pages_bring_home(Pages pages, Access access) {
    pages_fetch(pages, access);
    pages_open(pages, access);
}

void pages_migrate(Pages pages, Access access) {
    event_fault(EVENT_FAULT);
    pages_bring_home(pages, access);
    event_fault(EVENT_FAULT_END);
}

static bool is_on(const Mirror *mirror, Page page) {
    return states[page] >> LEVEL_BITS == mirror->number;
}

void pages_recall(const Mirror *mirror, Pages pages) {
    FOR_RUNS (run, pages)
        if (is_on(mirror, run.first))
            pages_fetch(run, ACCESS_WRITE);
    FOR_RUNS (run, pages)
        if (is_on(mirror, run.first))
            lower(run, LEVEL_HOST);
}

bool pages_are_on(const Mirror *mirror, Pages pages) {
    FOR_RUNS (run, pages)
        if (is_on(mirror, run.first) && page_level(run.first) != LEVEL_VACANT)
            return true;
    return false;
}

/* Only the synchronous queue is sure to come before the next user of the device's memory. */
static bool may_stay_on_device(Page page) {
    const Mirror *mirror = mirror_numbered(states[page] >> LEVEL_BITS);
    if (page_level(page) != LEVEL_DEVICE || !mirror->device->is_open)
        return false;
    for (const Queue *queue = mirror->device->queues.synchronous.next; queue; queue = queue->next)
        if (queue_is_busy(queue))
            return false;
    return true;
}

void pages_discard(Pages pages) {
    const bool is_whole = run_from(pages.first, pages.end).end == pages.end;
    const uint8_t state =
        is_whole && may_stay_on_device(pages.first) ? states[pages.first] | LEVEL_VACANT : 0;
    twins_discard(pages);
    snapshots_forget(pages);
    if (state == 0 && (!is_whole || states[pages.first] != 0))
        guard(pages, LEVEL_HOST);
    FOR_RUNS (run, pages)
        set_state(run, state);
    memset(page_history + pages.first, 0, pages.end - pages.first);
    managed_epoch++;
}

Pages pages_vacant_round(Page page, Pages bounds) {
    Pages run = run_from(page, bounds.end);
    while (run.first > bounds.first && states[run.first - 1] == states[page])
        run.first--;
    return run;
}

void pages_hold(Pages pages, Access access) {
    pages_migrate(pages, access);
    /* A count that reaches its limit stays there. */
    for (Page page = pages.first; page < pages.end; page++)
        if ((holds[page] & HOLD_LIMIT) < HOLD_LIMIT)
            holds[page]++;
    held_ranges++;
}

void pages_release(Pages pages) {
    for (Page page = pages.first; page < pages.end; page++)
        if ((holds[page] & HOLD_LIMIT) > 0 && (holds[page] & HOLD_LIMIT) < HOLD_LIMIT)
            holds[page]--;
    held_ranges--;
}

void pages_set_aside(Page page, bool is_aside) {
    pages_bring_home((Pages){page, page + 1}, ACCESS_WRITE);
    holds[page] = (uint16_t)((holds[page] & HOLD_LIMIT) | (is_aside ? SET_ASIDE : 0));
    held_ranges = is_aside ? held_ranges + 1 : held_ranges - 1;
    managed_epoch++;
}

bool pages_were_touched(Pages pages) {
    const uint64_t now = UINT64_MAX / UINT8_MAX * (HISTORY_READ | HISTORY_WRITTEN);
    uint64_t touches = 0;
    Page page = pages.first;
    for (uint64_t word = 0; page + sizeof word <= pages.end; page += sizeof word) {
        memcpy(&word, page_history + page, sizeof word);
        touches |= word;
    }
    for (; page < pages.end; page++)
        touches |= page_history[page];
    return (touches & now) != 0;
}

/* ---- To a device ---- */

/* The pages from here on that are all held, or all not. */
static Pages alike_in_holds(Page page, Page end) {
    Page next = held_ranges ? page + 1 : end;
    while (next < end && !holds[next] == !holds[page])
        next++;
    return (Pages){page, next};
}

/* A stay on the host ends when a kernel wants any page that it touched. */
static void end_stay(Pages pages) {
    if (pages_were_touched(pages))
        for (Page page = pages.first; page < pages.end; page++)
            page_history[page] = (uint8_t)(page_history[page] << HISTORY_BITS);
}

/* A held page cannot be guarded, so the device works on a copy. */
static void lend(Mirror *mirror, Pages pages, Access access, void (*inspect)(Pages pages)) {
    for (Page page = pages.first; page < pages.end; page++) {
        const Pages one = {page, page + 1};
        if (holds[page] & SET_ASIDE || (access == ACCESS_READ && is_on(mirror, page)))
            continue;
        pages_open(one, ACCESS_WRITE);
        if (twins_lend(mirror, page, access))
            inspect(one);
    }
}

static void send_contents(Mirror *mirror, Pages pages, void (*inspect)(Pages pages)) {
    while (pages.first < pages.end) {
        const Pages zeros = first_untouched(pages);
        const Pages used = {pages.first, zeros.first};
        if (used.first < used.end) {
            mover_send(mirror, used, page_address(used.first));
            inspect(used);
        }
        if (zeros.first < zeros.end)
            mover_clear(mirror, zeros);
        pages.first = zeros.end;
    }
}

static void send(Mirror *mirror, Pages pages, void (*inspect)(Pages pages)) {
    FOR_RUNS (run, pages) {
        if (is_on(mirror, run.first))
            continue;
        pages_bring_home(run, ACCESS_WRITE);
        guard(run, LEVEL_SHARED);
        set_state(run, state_on(mirror, LEVEL_SHARED));
        send_contents(mirror, run, inspect);
    }
}

bool pages_are_in_place(const Mirror *mirror, Pages pages, Access access) {
    const uint8_t mask = access == ACCESS_WRITE ? UINT8_MAX : (uint8_t)~LEVEL_MASK;
    return skip_states(pages.first, pages.end, state_on(mirror, LEVEL_DEVICE), mask) == pages.end;
}

bool pages_share(Mirror *mirror, Pages pages, Access access, void (*inspect)(Pages pages)) {
    if (!mirror_provide(mirror, pages))
        return false;
    if (pages_are_in_place(mirror, pages, access))
        return true;
    end_stay(pages);
    for (Pages part = {.end = pages.first}; part.end < pages.end;) {
        part = alike_in_holds(part.end, pages.end);
        if (holds[part.first])
            lend(mirror, part, access, inspect);
        else
            send(mirror, part, inspect);
    }
    return true;
}

/* One change of guard serves for all the pages between the first and the last that need it. */
static void take_from_host(const Mirror *mirror, Pages pages) {
    Pages changed = {0};
    FOR_RUNS (run, pages) {
        if (page_level(run.first) < LEVEL_DEVICE)
            changed = (Pages){changed.end ? changed.first : run.first, run.end};
        if (page_level(run.first) != LEVEL_DEVICE)
            set_state(run, state_on(mirror, LEVEL_DEVICE));
    }
    if (changed.end)
        guard(changed, LEVEL_DEVICE);
}

void pages_hand_over(const Mirror *mirror, Pages pages) {
    for (Pages part = {.end = pages.first}; part.end < pages.end;) {
        part = alike_in_holds(part.end, pages.end);
        if (!holds[part.first])
            take_from_host(mirror, part);
    }
}
