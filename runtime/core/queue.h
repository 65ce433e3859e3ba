/* Activity queues: a stream each, a count of the work given to it, and a record of the host memory
 * that this work has yet to write. All calls expect the device's lock. */
#ifndef GANGWAY_CORE_QUEUE_H
#define GANGWAY_CORE_QUEUE_H

#include "core/tree.h"
#include "device/operations.h"

typedef struct Block Block;
typedef struct Queue Queue;

enum { SUSPECT_LIMIT = 12 };

/* A point in a queue's work: everything up to this serial number. */
typedef struct {
    Queue *queue;
    uint64_t serial;
} Mark;

struct Queue {
    Node node; /* keyed by number, unless it is the synchronous queue */
    Queue *next;
    Device *device;
    int64_t number;
    Stream *stream;
    bool owns_stream;
    bool is_exposed; /* the program has the stream, and may have given it work of its own */
    bool prints;

    /* Work is numbered from 1. The host knows that all up to `completed` is done. */
    uint64_t submitted, completed;

    /* The unfinished work of other queues that this one follows, directly or not. */
    Mark *predecessors;
    size_t predecessor_count, predecessor_capacity;
    uint64_t ordered_at; /* the serial number of the last change to them */

    const GangwayKernel *suspects[SUSPECT_LIMIT]; /* distinct kernels not known to be done */
    size_t suspect_count;

    Block *counters; /* made on first use */

    Block *signal; /* a word of mapped memory, set by the launch with this serial number */
    uint64_t signal_serial;
    const void *signal_owner; /* the region that is about to make that launch */
};

/* Host memory that will change: by a download, or from a result when its launch is done. */
typedef struct {
    Address host;
    size_t size;
    Mark mark;
    Block *result;     /* null for a download */
    const void *owner; /* the region whose next launch makes the result; null once launched */
    bool is_inherited; /* from an earlier launch, which may not be done */
} PendingWrite;

typedef struct {
    Queue synchronous; /* heads the list of all */
    Tree by_number;
    PendingWrite *writes;
    size_t write_count, write_capacity;
} QueueSet;

void queues_open(Device *device);
void queues_close(Device *device);

/* The queue with this number, or the synchronous one. Only the first makes one that is missing. */
Queue *queue_get(Device *device, int64_t number);
Queue *queue_find(Device *device, int64_t number);

/* Counts one piece of work, and returns the stream to give it to. */
static inline Stream *queue_submit(Queue *queue) {
    queue->submitted++;
    return queue->stream;
}

static inline bool queue_is_busy(const Queue *queue) {
    return queue->submitted != queue->completed || queue->is_exposed;
}

static inline Mark queue_mark(Queue *queue) {
    return (Mark){queue, queue->submitted};
}

/* Whether work given to this queue now is sure to come after the mark, which may have no queue. */
bool queue_follows(const Queue *queue, Mark mark);

/* Makes later work on a queue follow all present work of another, or of all, on its device. */
void queue_order(Queue *later, Queue *earlier);
void queue_order_after_all(Queue *later);

/* Makes the synchronous queue follow the mark; does nothing for another queue. It costs a correct
 * program nothing where the mark ends work that the program had to wait for. */
void queue_supply_missing_wait(Queue *queue, Mark mark);

/* These wait, and deliver results. queue_wait lets other threads use the device meanwhile, so its
 * caller must keep no mapping across it. */
void queue_finish(Queue *queue);
void queue_wait(Queue *queue);
void queues_finish(Device *device);
bool queue_test(Queue *queue);

void queue_note_kernel(Queue *queue, const GangwayKernel *kernel);
size_t queues_suspects(Device *device, const GangwayKernel *suspects[SUSPECT_LIMIT]);

/* Records the download that was submitted last. */
void queue_note_download(Queue *queue, Address host, size_t size);

/* The pending result for this destination on the queue, or else a new one. */
void *queue_result(Queue *queue, const void *owner, Address host, size_t size);

/* Makes the owner's results due when the work submitted so far is done. */
bool queue_has_fresh_result(const Queue *queue, const void *owner, Address result);
void queue_claim_results(Queue *queue, const void *owner);

/* Waits until no queued work is left that writes these host bytes. Downloads on the queue
 * `writer`, which may be null, do not count: they precede whatever it is given next. */
void queues_await_host(Device *device, Address host, size_t size, const Queue *writer);

#endif
