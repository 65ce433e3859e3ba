/* Which work comes before which. Only the waits that the program asks for count: those that the
 * runtime adds for its own reasons are no promise. Synchronous work is over when it has been done,
 * and a wait by any host thread serves all. */
#include "check/state.h"
#include "core/failure.h"

#include <stdlib.h>

typedef struct {
    Timeline *timeline;
    uint64_t serial;
} Predecessor;

/* The work of one queue that the host has not waited for. Work is numbered from 1. */
struct Timeline {
    Timeline *next;
    const Device *device;
    int64_t number;
    uint64_t submitted, completed;
    uint64_t first_listed;
    Work *works; /* from `first_listed` to `submitted` */
    size_t work_capacity;
    Predecessor *predecessors;
    size_t predecessor_count, predecessor_capacity;
};

static Timeline *timelines;
static Work current;
static Promise *promises;
static size_t promise_count, promise_capacity;

static Timeline *timeline_of(const Queue *queue) {
    if (!queue || queue->number == GANGWAY_ASYNC_SYNC)
        return NULL;
    Timeline *timeline = timelines;
    while (timeline && (timeline->device != queue->device || timeline->number != queue->number))
        timeline = timeline->next;
    if (!timeline) {
        const Timeline model = {timelines, queue->device, queue->number, .first_listed = 1};
        timelines = timeline = duplicate(&model, sizeof model);
    }
    return timeline;
}

static Predecessor *find_predecessor(const Timeline *timeline, const Timeline *other) {
    for (size_t i = 0; timeline && i < timeline->predecessor_count; i++)
        if (timeline->predecessors[i].timeline == other)
            return &timeline->predecessors[i];
    return NULL;
}

/* How much of the other timeline comes before the current work. */
static uint64_t followed(const Timeline *other) {
    if (current.timeline && other == current.timeline)
        return other->submitted;
    const Predecessor *known = find_predecessor(current.timeline, other);
    return known && known->serial > other->completed ? known->serial : other->completed;
}

/* With no follower, the host follows. */
static void follow(Timeline *follower, Predecessor mark) {
    Timeline *other = mark.timeline;
    if (!follower) {
        other->completed = mark.serial > other->completed ? mark.serial : other->completed;
        if (other->completed == other->submitted)
            other->first_listed = other->submitted + 1;
        return;
    }
    Predecessor *known = find_predecessor(follower, other);
    if (!known) {
        follower->predecessors = make_room(follower->predecessors, follower->predecessor_count,
                                           &follower->predecessor_capacity, sizeof mark);
        follower->predecessors[follower->predecessor_count++] = mark;
    } else if (known->serial < mark.serial) {
        *known = mark;
    }
}

static void drop_promises(const Timeline *collected) {
    size_t kept = 0;
    for (size_t i = 0; i < promise_count; i++) {
        const Work *work = &promises[i].work;
        if (work->serial > work->timeline->completed &&
            !(work->timeline == collected && promises[i].is_result))
            promises[kept++] = promises[i];
        else
            free(promises[i].shape);
    }
    promise_count = kept;
}

void check_wait(const Queue *follower, const Queue *queue) {
    check_lock();
    Timeline *later = timeline_of(follower);
    Timeline *earlier = timeline_of(queue);
    if (earlier && earlier != later) {
        follow(later, (Predecessor){earlier, earlier->submitted});
        for (size_t i = 0; i < earlier->predecessor_count; i++)
            follow(later, earlier->predecessors[i]);
        drop_promises(NULL);
    }
    check_unlock();
}

void check_results_collected(Queue *queue) {
    check_lock();
    drop_promises(timeline_of(queue));
    check_unlock();
}

/* ---- The current work ---- */

static Work *work_numbered(const Timeline *timeline, uint64_t serial) {
    return &timeline->works[serial - timeline->first_listed];
}

/* The host's accesses are many, and leave no stamps, so they take no time. */
void begin_work(const Queue *queue, const Site *site, bool is_kernel) {
    const Stamp start = queue ? tick() : now.clock + 1;
    now.horizon = now.start = now.begin = now.iteration = start;
    current = (Work){timeline_of(queue), queue ? queue->number : GANGWAY_ASYNC_SYNC, .site = site,
                     .is_kernel = is_kernel};
    current.serial = current.timeline ? current.timeline->submitted + 1 : 0;
    for (const Timeline *other = timelines; other; other = other->next) {
        const uint64_t serial = followed(other) + 1;
        if (serial <= other->submitted && work_numbered(other, serial)->first < now.horizon)
            now.horizon = work_numbered(other, serial)->first;
    }
}

void end_work(void) {
    Timeline *timeline = current.timeline;
    current.first = now.start;
    current.last = now.clock;
    if (!timeline)
        return;
    timeline->works = make_room(timeline->works, current.serial - timeline->first_listed,
                                &timeline->work_capacity, sizeof current);
    *work_numbered(timeline, ++timeline->submitted) = current;
    change_version();
}

const Work *current_work(void) {
    return &current;
}

const Work *unordered_work(Stamp stamp) {
    for (const Timeline *other = timelines; other; other = other->next) {
        uint64_t low = followed(other) + 1;
        for (uint64_t high = other->submitted + 1; low < high;) {
            const uint64_t middle = low + (high - low) / 2;
            const Work *work = work_numbered(other, middle);
            if (stamp < work->first)
                high = middle;
            else if (stamp > work->last)
                low = middle + 1;
            else
                return work;
        }
    }
    return NULL;
}

bool has_unfinished_work(void) {
    return now.horizon < now.start;
}

/* No stamp is 1 after the clock has been set back. */
void forget_works(void) {
    for (const Timeline *timeline = timelines; timeline; timeline = timeline->next)
        for (uint64_t serial = timeline->first_listed; serial <= timeline->submitted; serial++)
            work_numbered(timeline, serial)->first = work_numbered(timeline, serial)->last = 1;
}

/* ---- Host memory that queued work uses ---- */

void promise_bytes(Promise promise, const Shape *shape) {
    if (!current.timeline)
        return;
    promise.work = current;
    promise.name = lasting_text(promise.name);
    size_t place = 0;
    while (place < promise_count &&
           (promises[place].start != promise.start || promises[place].end != promise.end ||
            promises[place].is_written != promise.is_written ||
            promises[place].work.timeline != current.timeline))
        place++;
    promises = make_room(promises, promise_count, &promise_capacity, sizeof promise);
    if (place < promise_count)
        free(promises[place].shape);
    promise.shape = shape ? duplicate(shape, sizeof *shape) : NULL;
    promises[place] = promise;
    promise_count += place == promise_count;
}

/* The first row that ends after the address, which lies before the last one's end. */
static Address row_from(const Promise *promise, Address address) {
    if (address < promise->start + promise->width)
        return promise->start;
    return promise->start +
           ((address - promise->start - promise->width) / promise->pitch + 1) * promise->pitch;
}

const Promise *conflicting_promise(Address start, Address end, bool stores, Address clear[2]) {
    for (const Promise *promise = promises; promise < promises + promise_count; promise++) {
        if ((!stores && !promise->is_written) ||
            promise->work.serial <= followed(promise->work.timeline))
            continue;
        const Address row = start < promise->end ? row_from(promise, start) : UINTPTR_MAX;
        if (row < end)
            return promise;
        const Address before = row == UINTPTR_MAX     ? promise->end
                               : row > promise->start ? row - promise->pitch + promise->width
                                                      : 0;
        clear[0] = before > clear[0] ? before : clear[0];
        clear[1] = smaller_size(row, clear[1]);
    }
    return NULL;
}
