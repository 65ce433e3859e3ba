/* Keeps the ranges that are open. One that ends twice, or never began, is ignored. */
#include "profile/ranges.h"

#include "core/clock.h"
#include "core/failure.h"
#include "core/tree.h"
#include "profile/event.h"
#include "profile/ledger.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    Tally *tally;
    int64_t start;
    const char *domain;
} Range;

typedef struct {
    Node node; /* keyed by its id */
    Range range;
    nvtxRangeId_t other_id;
} StartedRange;

static THREAD_LOCAL Range *pushed;
static THREAD_LOCAL size_t pushed_count, pushed_capacity;
static THREAD_LOCAL char *wide_name;

/* Under the ledger's lock. */
static Tree started;
static nvtxRangeId_t last_id;

/* Only a letter that the locale lacks makes the conversion fail. */
const char *name_of_wide(const wchar_t *text) {
    if (!ledger || !text)
        return NULL;
    if (!wide_name)
        wide_name = allocate(RANGE_NAME_SIZE);
    return snprintf(wide_name, RANGE_NAME_SIZE, "%ls", text) < 0 ? NULL : wide_name;
}

const char *name_of_attributes(const nvtxEventAttributes_t *attributes) {
    if (!attributes || attributes->messageType == NVTX_MESSAGE_UNKNOWN)
        return NULL;
    return attributes->messageType == NVTX_MESSAGE_TYPE_UNICODE
               ? name_of_wide(attributes->message.unicode)
               : attributes->message.ascii;
}

/* The name may be in managed memory that a device has, and its migration needs the lock. */
static void lock_to_read(const char *name) {
    for (const volatile char *letter = name; letter && *letter;)
        letter++;
    ledger_lock();
}

const char *lasting_name(const char *name) {
    if (!ledger)
        return NULL;
    lock_to_read(name);
    const char *copy = ledger->text + ledger_text(name);
    ledger_unlock();
    return copy;
}

static Tally *tally_named(const char *name) {
    return ledger_tally(
        &(TallyKey){.kind = TALLY_RANGE, .thread = thread_number(), .name = ledger_text(name)});
}

static Range open_range(const char *domain, const char *name) {
    const Range range = {tally_named(name), clock_now(), domain};
    tally_open(range.tally, range.start);
    return range;
}

static void close_range(const Range *range) {
    const int64_t now = clock_now();
    tally_close(range->tally, now);
    ledger_add_span(range->tally, SPAN_ON_THREAD, range->tally->key.thread, range->start, now, 0);
}

void range_mark(const char *name) {
    if (!ledger)
        return;
    lock_to_read(name);
    const int64_t now = clock_now();
    Tally *tally = tally_named(name);
    tally->count++;
    ledger_add_span(tally, SPAN_ON_THREAD, thread_number(), now, now, 0);
    ledger_unlock();
}

int range_push(const char *domain, const char *name) {
    if (!ledger)
        return NVTX_NO_PUSH_POP_TRACKING;
    pushed = make_room(pushed, pushed_count, &pushed_capacity, sizeof *pushed);
    lock_to_read(name);
    pushed[pushed_count] = open_range(domain, name);
    ledger_unlock();
    return (int)pushed_count++;
}

int range_pop(const char *domain) {
    if (!ledger)
        return NVTX_NO_PUSH_POP_TRACKING;
    size_t end = pushed_count;
    while (end > 0 && pushed[end - 1].domain != domain)
        end--;
    if (end == 0)
        return -1;
    ledger_lock();
    close_range(&pushed[end - 1]);
    ledger_unlock();
    memmove(pushed + end - 1, pushed + end, (pushed_count - end) * sizeof *pushed);
    pushed_count--;
    return (int)end - 1;
}

nvtxRangeId_t range_start(const char *name, nvtxRangeId_t other_id) {
    if (!ledger)
        return other_id;
    StartedRange *range = allocate(sizeof *range);
    lock_to_read(name);
    *range = (StartedRange){.range = open_range(NULL, name), .other_id = other_id};
    const nvtxRangeId_t id = ++last_id;
    tree_insert(&started, &range->node, id, 0);
    ledger_unlock();
    return id;
}

nvtxRangeId_t range_end(nvtxRangeId_t id) {
    if (!ledger)
        return id;
    ledger_lock();
    StartedRange *range = OWNER_OF(tree_find(&started, id), StartedRange, node);
    if (range) {
        close_range(&range->range);
        tree_remove(&started, &range->node);
    }
    ledger_unlock();
    const nvtxRangeId_t other_id = range ? range->other_id : 0;
    free(range);
    return other_id;
}
