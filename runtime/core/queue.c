/* Activity queues. The host learns that work is done only by waiting or testing; it then also
 * knows that the queue's predecessors are done, and delivers the results of all of them. */
#include "core/queue.h"

#include "check/checker.h"
#include "core/device.h"
#include "core/failure.h"
#include "profile/event.h"

#include <stdlib.h>
#include <string.h>

/* Pending writes are searched linearly, so a program that never waits is made to. */
enum { PENDING_WRITE_LIMIT = 1024 };
enum { SIGNAL_SPINS = 1 << 20 }; /* about half a millisecond */

void queues_open(Device *device) {
    device->queues.synchronous = (Queue){.device = device,
                                         .number = GANGWAY_ASYNC_SYNC,
                                         .stream = device->operations->create_stream(device, true),
                                         .owns_stream = true};
}

static void close_queue(Queue *queue) {
    if (is_checked(queue->device))
        check_wait(NULL, queue);
    if (queue->owns_stream)
        queue->device->operations->destroy_stream(queue->device, queue->stream);
    free(queue->predecessors);
}

void queues_close(Device *device) {
    QueueSet *set = &device->queues;
    for (Queue *queue = set->synchronous.next, *next = NULL; queue; queue = next) {
        next = queue->next;
        close_queue(queue);
        free(queue);
    }
    close_queue(&set->synchronous);
    free(set->writes);
    *set = (QueueSet){0};
}

Queue *queue_find(Device *device, int64_t number) {
    if (number == GANGWAY_ASYNC_SYNC)
        return &device->queues.synchronous;
    return OWNER_OF(tree_find(&device->queues.by_number, (uintptr_t)number), Queue, node);
}

Queue *queue_get(Device *device, int64_t number) {
    if (number == GANGWAY_ASYNC_SYNC)
        return &device->queues.synchronous;
    Queue *queue = queue_find(device, number);
    if (queue)
        return queue;
    queue = allocate(sizeof *queue);
    *queue = (Queue){.next = device->queues.synchronous.next,
                     .device = device,
                     .number = number,
                     .stream = device->operations->create_stream(device, false),
                     .owns_stream = true};
    device->queues.synchronous.next = queue;
    tree_insert(&device->queues.by_number, &queue->node, (uintptr_t)number, 0);
    return queue;
}

/* ---- Order between queues ---- */

static Mark *find_predecessor(const Queue *queue, const Queue *other) {
    for (size_t i = 0; i < queue->predecessor_count; i++)
        if (queue->predecessors[i].queue == other)
            return &queue->predecessors[i];
    return NULL;
}

bool queue_follows(const Queue *queue, Mark mark) {
    if (!mark.queue || mark.queue == queue || mark.queue->completed >= mark.serial)
        return true;
    const Mark *known = find_predecessor(queue, mark.queue);
    return known && known->serial >= mark.serial;
}

static void add_predecessor(Queue *queue, Mark mark) {
    if (queue_follows(queue, mark))
        return;
    Mark *known = find_predecessor(queue, mark.queue);
    if (!known) {
        queue->predecessors = make_room(queue->predecessors, queue->predecessor_count,
                                        &queue->predecessor_capacity, sizeof(Mark));
        known = &queue->predecessors[queue->predecessor_count++];
    }
    *known = mark;
}

void queue_order(Queue *later, Queue *earlier) {
    if (later == earlier || (!earlier->is_exposed && queue_follows(later, queue_mark(earlier))))
        return;
    later->device->operations->order(later->device, queue_submit(later), earlier->stream);
    later->ordered_at = later->submitted;
    later->prints |= earlier->prints;
    add_predecessor(later, queue_mark(earlier));
    for (size_t i = 0; i < earlier->predecessor_count; i++)
        add_predecessor(later, earlier->predecessors[i]);
}

void queue_order_after_all(Queue *later) {
    for (Queue *queue = &later->device->queues.synchronous; queue; queue = queue->next)
        queue_order(later, queue);
}

void queue_supply_missing_wait(Queue *queue, Mark mark) {
    if (queue->number == GANGWAY_ASYNC_SYNC && !queue_follows(queue, mark) &&
        !mark.queue->is_exposed)
        queue_order(queue, mark.queue);
}

/* ---- Waiting ---- */

static void deliver_writes(Device *device) {
    QueueSet *set = &device->queues;
    size_t kept = 0;
    for (size_t i = 0; i < set->write_count; i++) {
        const PendingWrite *write = &set->writes[i];
        if (write->owner || write->mark.queue->completed < write->mark.serial) {
            set->writes[kept++] = *write;
        } else if (write->result) {
            if (!device->is_abandoned)
                memcpy(pointer_to(write->host), pointer_to(write->result->address), write->size);
            pool_release(&device->mapped, write->result, NULL);
        }
    }
    set->write_count = kept;
}

static void reach(Mark mark) {
    Queue *queue = mark.queue;
    if (queue->completed < mark.serial)
        queue->completed = mark.serial;
    if (queue->completed == queue->submitted) {
        queue->suspect_count = 0;
        queue->prints = false;
    }
}

static void complete(Mark mark) {
    Queue *queue = mark.queue;
    reach(mark);
    for (size_t i = 0; i < queue->predecessor_count; i++)
        reach(queue->predecessors[i]);
    queue->predecessor_count = 0;
    deliver_writes(queue->device);
}

/* A kernel that is long, or has failed, is left to the driver. */
static bool is_signalled(const Block *signal) {
    const uint32_t *word = pointer_to(signal->address);
    for (int spin = 0; spin < SIGNAL_SPINS; spin++)
        if (__atomic_load_n(word, __ATOMIC_ACQUIRE))
            return true;
    return false;
}

static Mark block_on(Queue *queue, bool may_unlock) {
    Device *device = queue->device;
    const GangwaySource *caller = device->caller;
    const Mark mark = queue_mark(queue);
    Stream *stream = queue->stream;
    const Block *signal =
        queue->signal_serial == mark.serial && !queue->prints && !queue->is_exposed ? queue->signal
                                                                                    : NULL;
    if (may_unlock)
        device_unlock(device);
    const char *fault =
        signal && is_signalled(signal) ? NULL : device->operations->finish(device, stream);
    if (may_unlock)
        device_lock(device, caller);
    if (fault)
        device_faulted(device, fault);
    return mark;
}

static void emit_wait(const Queue *queue, EventKind kind) {
    Device *device = queue->device;
    event_emit(&(Event){kind, device->caller, device, queue->number, .stream = queue->stream});
}

static void finish(Queue *queue, bool may_unlock) {
    Device *device = queue->device;
    if (!queue_is_busy(queue)) {
        deliver_writes(device);
        return;
    }
    const bool is_reported = event_is_wanted(EVENT_WAIT);
    if (is_reported)
        emit_wait(queue, EVENT_WAIT);
    /* Predecessors that another thread adds during the wait are not covered by it. */
    Mark mark = block_on(queue, may_unlock);
    if (queue->ordered_at > mark.serial)
        mark = block_on(queue, false);
    complete(mark);
    if (is_reported)
        emit_wait(queue, EVENT_WAIT_END);
}

void queue_finish(Queue *queue) {
    finish(queue, false);
}

void queue_wait(Queue *queue) {
    finish(queue, queue->device->operations->waits_unlocked);
}

void queues_finish(Device *device) {
    for (Queue *queue = &device->queues.synchronous; queue; queue = queue->next)
        queue_finish(queue);
}

bool queue_test(Queue *queue) {
    if (queue_is_busy(queue) && !queue->device->operations->test(queue->device, queue->stream))
        return false;
    /* Only a wait flushes what kernels print. */
    if (queue->prints)
        queue_finish(queue);
    if (is_checked(queue->device))
        check_wait(NULL, queue);
    complete(queue_mark(queue));
    return true;
}

/* ---- Kernels that may be behind a fault ---- */

static size_t add_suspect(const GangwayKernel **suspects, size_t count,
                          const GangwayKernel *kernel) {
    for (size_t i = 0; i < count; i++)
        if (suspects[i] == kernel)
            return count;
    /* A fault surfaces soon after it happens, so the oldest is the one to forget. */
    if (count == SUSPECT_LIMIT) {
        for (size_t i = 1; i < count; i++)
            suspects[i - 1] = suspects[i];
        count--;
    }
    suspects[count] = kernel;
    return count + 1;
}

void queue_note_kernel(Queue *queue, const GangwayKernel *kernel) {
    queue->suspect_count = add_suspect(queue->suspects, queue->suspect_count, kernel);
    if (kernel->flags & GANGWAY_KERNEL_PRINTS)
        queue->prints = true;
}

size_t queues_suspects(Device *device, const GangwayKernel *suspects[SUSPECT_LIMIT]) {
    size_t count = 0;
    for (const Queue *queue = &device->queues.synchronous; queue; queue = queue->next)
        for (size_t i = 0; i < queue->suspect_count; i++)
            count = add_suspect(suspects, count, queue->suspects[i]);
    return count;
}

/* ---- Pending writes to host memory ---- */

static PendingWrite *find_write(const Queue *queue, Address host, size_t size, bool is_result) {
    QueueSet *set = &queue->device->queues;
    for (size_t i = 0; i < set->write_count; i++) {
        PendingWrite *write = &set->writes[i];
        if (write->mark.queue == queue && write->host == host && write->size == size &&
            (write->result != NULL) == is_result)
            return write;
    }
    return NULL;
}

static void add_write(Device *device, PendingWrite write) {
    QueueSet *set = &device->queues;
    set->writes = make_room(set->writes, set->write_count, &set->write_capacity, sizeof write);
    set->writes[set->write_count++] = write;
    if (set->write_count >= PENDING_WRITE_LIMIT)
        queue_finish(set->writes[0].mark.queue);
}

void queue_note_download(Queue *queue, Address host, size_t size) {
    PendingWrite *write = find_write(queue, host, size, false);
    if (write)
        write->mark = queue_mark(queue);
    else
        add_write(queue->device, (PendingWrite){host, size, queue_mark(queue), .result = NULL});
}

void *queue_result(Queue *queue, const void *owner, Address host, size_t size) {
    PendingWrite *write = find_write(queue, host, size, true);
    if (write) {
        write->owner = owner;
        write->is_inherited = true;
        return pointer_to(write->result->address);
    }
    Device *device = queue->device;
    queues_await_host(device, host, size, NULL);
    Block *block = pool_allocate(&device->mapped, size, NULL, "a result");
    memcpy(pointer_to(block->address), pointer_to(host), size);
    add_write(device, (PendingWrite){host, size, queue_mark(queue), block, .owner = owner});
    return pointer_to(block->address);
}

bool queue_has_fresh_result(const Queue *queue, const void *owner, Address result) {
    const QueueSet *set = &queue->device->queues;
    for (size_t i = 0; i < set->write_count; i++)
        if (set->writes[i].owner == owner && set->writes[i].result->address == result)
            return !set->writes[i].is_inherited;
    return false;
}

void queue_claim_results(Queue *queue, const void *owner) {
    QueueSet *set = &queue->device->queues;
    for (size_t i = 0; i < set->write_count; i++) {
        if (set->writes[i].owner == owner) {
            set->writes[i].owner = NULL;
            set->writes[i].mark = queue_mark(queue);
        }
    }
}

static Queue *find_writer(const QueueSet *set, Address host, size_t size, const Queue *writer) {
    for (size_t i = 0; i < set->write_count; i++) {
        const PendingWrite *write = &set->writes[i];
        if (write->host < host + size && host < write->host + write->size && !write->owner &&
            (write->result || write->mark.queue != writer))
            return write->mark.queue;
    }
    return NULL;
}

void queues_await_host(Device *device, Address host, size_t size, const Queue *writer) {
    for (Queue *queue = NULL; (queue = find_writer(&device->queues, host, size, writer));)
        queue_finish(queue);
}
