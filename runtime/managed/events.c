/* The lock of managed memory, and what the program does to that memory outside any construct. */
#include "managed/events.h"

#include "core/failure.h"
#include "managed/claims.h"
#include "managed/groups.h"
#include "managed/loans.h"
#include "managed/managed.h"
#include "managed/snapshots.h"
#include "managed/strips.h"
#include "managed/twins.h"
#include "managed/whole.h"

static THREAD_LOCAL size_t depth;

void managed_lock(void) {
    if (depth == 0)
        program_heap->lock();
    depth++;
}

void managed_unlock(void) {
    if (--depth == 0)
        program_heap->unlock();
}

bool managed_is_locked(void) {
    return depth > 0;
}

void managed_retire(Span *span) {
    managed_lock();
    span->is_live = false;
    span->plain_at = 0;
    if (span->use) {
        const Pages pages = span_pages(span);
        whole_end_visits();
        snapshots_end(pages);
        strips_end(pages);
        pages_discard(pages);
        use_end(span);
        const bool has_devices = !is_forked && !is_exiting() && !is_failing();
        for (size_t number = 1; has_devices && mirror_numbered(number); number++)
            mirror_trim(mirror_numbered(number));
    }
    managed_unlock();
}

bool managed_open(Address host, size_t size, Access access) {
    bool is_in_zone = false;
    pages_start();
    for (size_t zone = 0; zone < ZONE_COUNT; zone++) {
        const Pages pages = pages_within(zone, host, size);
        pages_migrate(pages, access);
        is_in_zone |= pages.end != 0;
    }
    return is_in_zone;
}

/* ---- Holds ---- */

static bool may_be_managed(const Hold *hold) {
    const size_t size = hold->size == SIZE_MAX ? 1 : hold->size;
    return pages_within(0, hold->start, size).end || pages_within(1, hold->start, size).end;
}

static void widen_to_block(Hold *hold) {
    const Span *span = managed_span_at(hold->start);
    hold->size = 0;
    if (span) {
        hold->first = span->first + span_block_index(span, hold->start) * span->block_size;
        hold->size = span->block_size;
    }
}

void managed_hold(Hold *hold) {
    if (managed_is_locked())
        return;
    hold->mirror = mirror_at(hold->start);
    if (hold->mirror)
        hold->start = mirror_to_host(hold->mirror, hold->start);
    if (!may_be_managed(hold))
        return;
    managed_lock();
    pages_start();
    hold->first = hold->start;
    if (hold->size == SIZE_MAX)
        widen_to_block(hold);
    for (size_t zone = 0; zone < ZONE_COUNT; zone++)
        pages_hold(pages_within(zone, hold->first, hold->size), hold->access);
    hold->is_held = true;
    managed_unlock();
}

/* What arrived for an address on the device must be there when the call returns. */
void managed_release(Hold *hold) {
    managed_lock();
    for (size_t zone = 0; zone < ZONE_COUNT; zone++)
        pages_release(pages_within(zone, hold->first, hold->size));
    if (hold->mirror && exposures_depth() > 0)
        claim_for_program(hold->mirror, (Pages){0});
    managed_unlock();
}

/* ---- Opening and leaving a device ---- */

/* A first comparison makes the driver compile the kernels that move pages. */
void managed_prepare(Device *device) {
    Mirror *mirror = mirror_of(device);
    const Address page = mirror->mover.batches[1].buffer;
    mover_compare(mirror, page, page, 1);
}

static void open_everything(Access access) {
    if (!pages_are_started())
        return;
    twins_settle();
    for (size_t zone = 0; zone < ZONE_COUNT; zone++)
        pages_bring_home(zone_pages(zone), access);
}

/* A child cannot use its parent's GPU, so it must find everything on the host. */
void managed_before_fork(void) {
    managed_lock();
    open_everything(ACCESS_READ);
}

void managed_after_fork(bool is_child) {
    if (is_child)
        open_everything(ACCESS_WRITE);
    managed_unlock();
}

void managed_leave(Device *device) {
    Mirror *mirror = device->mirror;
    if (!mirror)
        return;
    twins_settle();
    for (size_t zone = 0; zone < ZONE_COUNT; zone++)
        pages_recall(mirror, zone_pages(zone));
    if (is_exiting())
        return;
    loans_forget_constants(mirror);
    mirror_evict_all(mirror);
}

bool managed_make_room(Device *device) {
    Mirror *mirror = device->mirror;
    return mirror && claim_make_room(mirror);
}
