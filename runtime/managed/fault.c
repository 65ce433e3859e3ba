/* Opens a page that the host has touched, and those that it is likely to touch next.
 *
 * Each guess is no larger than what the host has already used of the same pattern, so little more
 * moves than is needed, in a number of faults that grows with the logarithm of the size. A pattern
 * is the set of pages from an earlier stay on the host, or else a sweep up or down. */
#include "device/emulated_grid.h"
#include "device/fiber.h"
#include "managed/events.h"
#include "managed/managed.h"
#include "managed/pages.h"
#include "managed/whole.h"
#include "profile/event.h"

enum {
    GUESS_LIMIT = 4096, /* pages */
    GAP_LIMIT = 1024,   /* between the pages of one pattern */
    SHORTEST_SWEEP = 4,
    STACK_SIZE = 4 << 20,
    NOW = HISTORY_READ | HISTORY_WRITTEN,
};

typedef struct {
    Page page;
    Pages zone;
    Access access;
    Address code;
} Fault;

static Pages guessed[GUESS_LIMIT];
static size_t guessed_count;

static uint8_t bits_for(Access access) {
    return access == ACCESS_WRITE ? NOW : HISTORY_READ;
}

static bool is_closed(Page page, Access access) {
    return page_level(page) > (access == ACCESS_WRITE ? LEVEL_HOST : LEVEL_SHARED);
}

static void guess(Page page, Access access) {
    if (!is_closed(page, access))
        return;
    page_history[page] |= bits_for(access);
    Pages *last = guessed_count ? &guessed[guessed_count - 1] : NULL;
    if (last && last->end == page)
        last->end++;
    else if (last && last->first == page + 1)
        last->first--;
    else
        guessed[guessed_count++] = (Pages){page, page + 1};
}

/* The next page of a pattern in a direction, or `page` if there is none. */
static Page next_in_pattern(const Fault *fault, Page page, Page step, uint8_t pattern) {
    Page next = page + step;
    for (size_t gap = 0;
         gap < GAP_LIMIT && next - fault->zone.first < fault->zone.end - fault->zone.first;
         gap++, next += step)
        if (page_history[next] & pattern)
            return next;
    return page;
}

/* Guesses along a pattern as many pages as the host has touched behind the fault. If it went on to
 * write all those, it is taken to write these. Returns the access that it guessed, if any. */
static Access follow_pattern(const Fault *fault, Page step, uint8_t pattern) {
    size_t used = 0;
    bool writes = true;
    for (Page page = fault->page, next = 0; used < GUESS_LIMIT; page = next, used++) {
        next = next_in_pattern(fault, page, -step, pattern);
        if (next == page || !(page_history[next] & history_bit(fault->access, 0)))
            break;
        writes &= (page_history[next] & HISTORY_WRITTEN) != 0;
    }
    const Access access = writes ? ACCESS_WRITE : fault->access;
    for (Page page = fault->page, next = 0; used > 0; page = next, used--) {
        next = next_in_pattern(fault, page, step, pattern);
        if (next == page)
            break;
        guess(next, access);
    }
    return guessed_count ? access : ACCESS_NONE;
}

static Access follow_sweep(const Fault *fault, Page step) {
    const size_t size = fault->zone.end - fault->zone.first;
    size_t used = 0;
    for (Page page = fault->page - step;
         used < 2 * (size_t)GUESS_LIMIT && page - fault->zone.first < size &&
         page_history[page] & history_bit(fault->access, 0);
         page -= step)
        used++;
    Page page = fault->page + step;
    for (used /= 2; used > 0 && page - fault->zone.first < size; used--, page += step)
        guess(page, fault->access);
    return guessed_count ? fault->access : ACCESS_NONE;
}

/* The bit that marks the pages of the latest earlier stay that used this one so; else 0. */
static uint8_t pattern_of(const Fault *fault) {
    for (unsigned age = 1; age < HISTORY_DEPTH; age++) {
        const uint8_t bit = history_bit(fault->access, age);
        if (page_history[fault->page] & bit)
            return bit;
    }
    return 0;
}

static Access guess_pages(const Fault *fault) {
    const uint8_t pattern = pattern_of(fault);
    const Page steps[] = {1, (Page)-1};
    Access access = ACCESS_NONE;
    guessed_count = 0;
    for (size_t i = 0; pattern && !access && i < COUNT_OF(steps); i++)
        access = follow_pattern(fault, steps[i], pattern);
    for (size_t i = 0; !access && i < COUNT_OF(steps); i++)
        access = follow_sweep(fault, steps[i]);
    return access;
}

/* The size of the guess, if it is one stretch and longer than the rows of a face. */
static size_t swept_pages(void) {
    const size_t size = guessed_count == 1 ? guessed[0].end - guessed[0].first : 0;
    return size >= SHORTEST_SWEEP ? size : 0;
}

static void open_pages(const Fault *fault) {
    if (page_level(fault->page) == LEVEL_VACANT) {
        pages_open(pages_vacant_round(fault->page, fault->zone), ACCESS_WRITE);
        return;
    }
    if (pages_are_fragmented()) {
        const Page first = fault->page - (fault->page - fault->zone.first) % GUESS_LIMIT;
        pages_bring_home((Pages){first, smaller_size(first + GUESS_LIMIT, fault->zone.end)},
                         ACCESS_WRITE);
        return;
    }
    whole_before_fault(fault->page, fault->code);
    const Pages own = {fault->page, fault->page + 1};
    const Access access = guess_pages(fault);
    page_history[fault->page] |= bits_for(fault->access);
    pages_fetch(own, fault->access);
    for (size_t i = 0; i < guessed_count; i++)
        pages_fetch(guessed[i], access);
    pages_open(own, fault->access);
    for (size_t i = 0; i < guessed_count; i++)
        pages_open(guessed[i], access);
    whole_after_fault(fault->page, fault->access, swept_pages());
}

/* ---- The handler. The program's stack for signals is too small for a GPU's driver. ---- */

static const Fault *current;
static Fiber *interrupted;

static void run_current(void) {
    Fiber *finished = NULL;
    open_pages(current);
    gangway_fiber_switch(&finished, interrupted);
}

static void open_on_own_stack(const Fault *fault) {
    static void *stack;
    if (!stack)
        stack = fiber_allocate_stack(STACK_SIZE);
    current = fault;
    gangway_fiber_switch(&interrupted, fiber_create(stack, run_current));
    current = NULL;
}

/* Another thread may have opened the page meanwhile. A fault that comes again, with no page having
 * changed hands, is the program's own. */
static bool is_worth_retrying(Address address) {
    static THREAD_LOCAL Address last_address;
    static THREAD_LOCAL uint64_t last_epoch;
    const bool is_new = address != last_address || managed_epoch != last_epoch;
    last_address = address;
    last_epoch = managed_epoch;
    return is_new;
}

static bool mend(Address address, Fault fault) {
    fault.page = page_of(address);
    if (fault.access == ACCESS_NONE)
        fault.access = page_level(fault.page) >= LEVEL_DEVICE ? ACCESS_READ : ACCESS_WRITE;
    if (!is_closed(fault.page, fault.access))
        return is_worth_retrying(address);
    event_fault(EVENT_FAULT);
    open_on_own_stack(&fault);
    event_fault(EVENT_FAULT_END);
    return true;
}

bool managed_mend(Address address, Access access, Address code) {
    if (!pages_are_started() || processor_is_running())
        return false;
    const size_t zone = !is_heap_address(address);
    if (pages_within(zone, address, 1).end == 0)
        return false;
    managed_lock();
    const bool is_mended =
        !current &&
        mend(address, (Fault){.zone = zone_pages(zone), .access = access, .code = code});
    managed_unlock();
    return is_mended;
}
