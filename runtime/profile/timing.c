/* Keeps each device's running timers in the order of their work, and enters them when they stop. */
#include "profile/timing.h"

#include "core/device.h"
#include "core/failure.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Timer *timer;
    Tally *tally;
    int64_t queue;
    uint64_t bytes;
    Interval interval;
} Work;

struct TimedWork {
    Work *items;
    size_t first, count, capacity; /* those before the first have been entered */
};

/* Loading a kernel takes milliseconds, which are not part of its time. Any question loads it. */
Timer *timing_start(const Event *event) {
    Device *device = event->device;
    if (event->kernel && event->kernel->module) /* a library's has none */
        device->operations->resident_blocks(device, (GangwayKernel *)event->kernel,
                                            (int64_t)event->shape->block[0] *
                                                event->shape->block[1] * event->shape->block[2]);
    return device->operations->start_timer(device, event->stream);
}

void timing_stop(const Event *event, Timer *timer, Tally *tally, uint64_t bytes) {
    Device *device = event->device;
    device->operations->stop_timer(device, event->stream, timer);
    if (!device->timed_work)
        device->timed_work = allocate_zeroed(1, sizeof *device->timed_work);
    struct TimedWork *list = device->timed_work;
    list->items = make_room(list->items, list->count, &list->capacity, sizeof(Work));
    list->items[list->count++] = (Work){timer, tally, event->queue, bytes, {0, 0}};
    timing_collect(device, false);
}

void timing_note_work(Tally *tally, Interval interval) {
    LedgerDevice *device = &ledger->devices[tally->key.device];
    tally_add_time(tally, interval.end - interval.start);
    if (device->last_end == 0) {
        device->first_start = device->last_end = interval.start;
    } else if (interval.start > device->last_end) {
        Tally *idle = ledger_tally(&(TallyKey){.kind = TALLY_IDLE,
                                               .device = tally->key.device,
                                               .parent = device->last_work,
                                               .next = tally_number(tally)});
        idle->count++;
        tally_add_time(idle, interval.start - device->last_end);
        device->last_end = interval.start;
    }
    if (interval.end > device->last_end) {
        device->busy += interval.end - device->last_end;
        device->last_end = interval.end;
        device->last_work = tally_number(tally);
    }
}

static int compare_starts(const void *left, const void *right) {
    const int64_t first = ((const Work *)left)->interval.start;
    const int64_t second = ((const Work *)right)->interval.start;
    return (first > second) - (first < second);
}

static void enter(Work *items, size_t count) {
    qsort(items, count, sizeof *items, compare_starts);
    ledger_lock();
    for (const Work *work = items; work < items + count; work++) {
        if (work->interval.end == 0)
            continue;
        timing_note_work(work->tally, work->interval);
        ledger_add_span(work->tally, SPAN_ON_QUEUE, work->queue, work->interval.start,
                        work->interval.end, work->bytes);
    }
    ledger_unlock();
}

void timing_collect(Device *device, bool is_drained) {
    struct TimedWork *list = device->timed_work;
    if (!list)
        return;
    size_t end = list->first;
    while (end < list->count &&
           device->operations->read_timer(device, list->items[end].timer, is_drained,
                                          &list->items[end].interval))
        end++;
    if (end > list->first)
        enter(list->items + list->first, end - list->first);
    list->first = end;
    if (2 * end >= list->count) {
        list->count -= end;
        list->first = 0;
        memmove(list->items, list->items + end, list->count * sizeof(Work));
    }
}

void timing_enter_finished(const Event *event, Tally *tally) {
    timing_collect(event->device, false);
    enter(&(Work){NULL, tally, event->queue, event->bytes, event->interval}, 1);
}
