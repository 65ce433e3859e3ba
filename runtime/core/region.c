/* The beginning and end of a region, and the waits in between. A device's synchronous queue may
 * hold work whose wait was skipped, so every other queue is ordered after it before it is used. */
#include "core/region.h"

#include "check/checker.h"
#include "core/failure.h"
#include "core/scratch.h"
#include "core/selection.h"
#include "core/settings.h"
#include "managed/managed.h"
#include "memory/hoist.h"
#include "memory/hooks.h"
#include "profile/event.h"

#include <inttypes.h>

enum { INITIAL_DEFAULT_QUEUE = 0 };

static THREAD_LOCAL int64_t thread_default_queue = INITIAL_DEFAULT_QUEUE;

/* The one device on which this thread has skipped a wait, or null. */
static THREAD_LOCAL Device *unsettled;

/* The calls under way whose callers will settle. Forgetting them only costs a wait. */
static THREAD_LOCAL uint32_t deferrals;

/* ---- Queue numbers ---- */

static int64_t named_queue(const GangwaySource *caller, int64_t async) {
    if (async == GANGWAY_ASYNC_NOVAL)
        return thread_default_queue;
    if (async == GANGWAY_ASYNC_DEFAULT)
        return INITIAL_DEFAULT_QUEUE;
    if (async < 0 && async != GANGWAY_ASYNC_SYNC)
        fail_as(acc_error_invalid_async, caller,
                "%" PRId64 " is not a valid queue: use a number that is not negative, "
                "acc_async_noval, acc_async_default or acc_async_sync",
                async);
    return async;
}

int64_t queue_number_of(const GangwaySource *caller, int64_t async) {
    const int64_t number = named_queue(caller, async);
    return number != GANGWAY_ASYNC_SYNC && settings()->is_synchronous ? GANGWAY_ASYNC_SYNC : number;
}

int64_t default_queue(void) {
    return thread_default_queue;
}

void set_default_queue(const GangwaySource *caller, int64_t async) {
    thread_default_queue = named_queue(caller, async);
}

/* ---- Waiting ---- */

static bool is_asynchronous(const Region *state) {
    return state->queue && state->queue->number != GANGWAY_ASYNC_SYNC;
}

/* With no follower, the host waits. */
static void await_queue(Queue *follower, Queue *queue) {
    if (is_checked(queue->device))
        check_wait(follower, queue);
    if (follower)
        queue_order(follower, queue);
    else
        queue_wait(queue);
}

static void await_queues(const GangwaySource *caller, Device *device, Queue *follower,
                         const int64_t *queues, size_t count) {
    device_lock(device, caller);
    for (size_t i = 0; device->is_open && i < count; i++) {
        Queue *queue = queue_find(device, queue_number_of(caller, queues[i]));
        if (queue)
            await_queue(follower, queue);
    }
    if (device->is_open && count == 0)
        for (Queue *queue = &device->queues.synchronous; queue; queue = queue->next)
            await_queue(follower, queue);
    device_unlock(device);
}

void gangway_wait(GangwayRegion *region, int64_t device_number, const int64_t *queues,
                  size_t count) {
    Region *state = region_of(region);
    Device *device = state->flags & GANGWAY_REGION_ON_HOST ? last_device() : state->device;
    if (device_number != -1)
        device = numbered_device(region->source, device_number);
    if (!device || device->shares_memory) {
        for (size_t i = 0; i < count; i++)
            named_queue(region->source, queues[i]);
        return;
    }
    Queue *follower = device == state->device && is_asynchronous(state) ? state->queue : NULL;
    state->flags |= REGION_AWAITS_QUEUES;
    await_queues(region->source, device, follower, queues, count);
    state->flags &= ~(uint32_t)REGION_AWAITS_QUEUES;
}

static void await_one(const GangwaySource *caller, Device *device, int64_t queue) {
    await_queues(caller, device, NULL, &queue, 1);
}

void gangway_settle(void) {
    Device *device = unsettled;
    if (!device)
        return;
    deferrals = 0;
    unsettled = NULL;
    await_one(NULL, device, GANGWAY_ASYNC_SYNC);
}

void gangway_defer(void) {
    deferrals++;
}

void gangway_end_deferral(void) {
    if (deferrals > 0)
        deferrals--;
    else
        gangway_settle();
}

/* ---- Beginning and end ---- */

void region_emit(const GangwayRegion *region, EventKind kind, const GangwayData *items,
                 size_t count) {
    const Region *state = region_of_const(region);
    event_emit(&(Event){.kind = kind,
                        .source = region->source,
                        .device = state->device,
                        .queue = state->queue ? state->queue->number : GANGWAY_ASYNC_SYNC,
                        .stream = state->queue ? state->queue->stream : NULL,
                        .region = region,
                        .items = items,
                        .item_count = count});
}

static Queue *prepare_queue(Device *device, const GangwaySource *source, GangwayConstruct construct,
                            int64_t number) {
    Queue *queue = &device->queues.synchronous;
    if (number == GANGWAY_ASYNC_SYNC && construct == GANGWAY_COMPUTE &&
        declarations_are_applied(device))
        return queue;
    device_lock(device, source);
    declarations_apply(device);
    if (number != GANGWAY_ASYNC_SYNC) {
        queue = queue_get(device, number);
        queue_order(queue, &device->queues.synchronous);
    }
    device_unlock(device);
    return queue;
}

void region_begin_on(GangwayRegion *region, Device *device, const GangwaySource *source,
                     GangwayConstruct construct, uint32_t flags, int64_t async) {
    const int64_t number = queue_number_of(source, async);
    const GangwayTarget target = device->operations->target;
    region->source = source;
    region->target = target;
    region->cores = target == GANGWAY_TARGET_MULTICORE ? (int32_t)settings()->cores : 1;
    Region *state = region_of(region);
    if (is_checked(device)) /* kept data would hide the transfers that the program asks for */
        flags &= ~(uint32_t)GANGWAY_REGION_KEEPS;
    *state = (Region){.device = device, .construct = construct, .flags = flags};
    if (!device->shares_memory) {
        if (unsettled != device)
            gangway_settle();
        state->queue = prepare_queue(device, source, construct, number);
        if (is_managed() && construct == GANGWAY_COMPUTE)
            managed_begin_construct(region);
    }
    if (event_is_wanted(EVENT_REGION_BEGIN))
        region_emit(region, EVENT_REGION_BEGIN, NULL, 0);
}

/* A region that stays on the host runs at once, so the work ahead of it on its queue must be done:
 * that work may be bringing its data back. */
static void catch_up_on_host(const GangwaySource *source, int64_t async) {
    Device *device = last_device();
    if (async != GANGWAY_ASYNC_SYNC && device && !device->shares_memory)
        await_one(source, device, async);
    gangway_settle();
    hoist_leave_device();
}

void gangway_begin(GangwayRegion *region, const GangwaySource *source, GangwayConstruct construct,
                   uint32_t flags, int64_t async) {
    const bool is_on_host = flags & GANGWAY_REGION_ON_HOST;
    if (is_on_host)
        catch_up_on_host(source, async);
    Device *device = is_on_host ? host_device() : current_device(source);
    region_begin_on(region, device, source, construct, flags, async);
}

/* Results and scratch memory are left over if a launch that was prepared did not happen. */
static void end_on_queue(GangwayRegion *region) {
    Region *state = region_of(region);
    if (is_managed())
        managed_end_construct(region);
    const bool is_synchronous = !is_asynchronous(state);
    const bool waits =
        is_synchronous && (!(state->flags & GANGWAY_REGION_SKIPS_WAIT) || state->touches_host);
    if (waits || state->scratch || state->has_results) {
        device_lock(state->device, region->source);
        scratch_release(state);
        if (waits)
            queue_wait(state->queue);
        device_unlock(state->device);
    }
    if (is_synchronous)
        unsettled = waits ? NULL : state->device;
}

void gangway_end(GangwayRegion *region) {
    Region *state = region_of(region);
    if (state->lasting || state->host_lasting)
        scratch_end_lasting(state, NULL);
    if (state->queue)
        end_on_queue(region);
    else if (state->host_scratch)
        scratch_release_host(state);
    if (event_is_wanted(EVENT_REGION_END))
        region_emit(region, EVENT_REGION_END, NULL, 0);
}
