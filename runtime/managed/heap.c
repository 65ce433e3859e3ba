/* Takes on the heap when a program is loaded, and pins its blocks. */
#include "managed/heap.h"

#include "core/failure.h"
#include "managed/events.h"
#include "managed/managed.h"
#include "managed/statics.h"
#include "memory/transfer.h"

#include <sys/mman.h>

enum { SMALLEST_PINNED_COPY = 64 << 10, SMALLEST_LARGE_PAGED = 8 << 20 };

const Heap *program_heap;
uint32_t heap_modes;

bool is_forked;

bool heap_block_at(Address address, Address *start, Address *end) {
    return (heap_modes & HEAP_BLOCKS) && program_heap->block_at(address, start, end);
}

/* A block that the system will not lock is still copied, through buffers. */
void pin_block(Queue *queue, Address host, size_t size, const char *name) {
    if ((heap_modes & (HEAP_PINNED | HEAP_MANAGED)) != HEAP_PINNED || size < SMALLEST_PINNED_COPY)
        return;
    Device *device = queue->device;
    Span *span = heap_span_at(program_heap, host);
    if (!span || !__atomic_compare_exchange_n(&span->pinned_for, &(Device *){NULL}, device, false,
                                              __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
        return;
    /* Locking fills in every page, and large ones are quicker. Until then, a block that is used
     * sparsely is better without them. */
    if (span->end - span->start >= SMALLEST_LARGE_PAGED)
        (void)madvise(pointer_to(span->start), span->end - span->start, MADV_HUGEPAGE);
    if (device->operations->pin(device, span->start, span->end - span->start))
        report_data(EVENT_PIN, queue, name, span->start, 0, span->end - span->start);
}

static void unpin_block(Span *span) {
    Device *device = __atomic_exchange_n(&span->pinned_for, NULL, __ATOMIC_ACQ_REL);
    if (!device || is_forked || is_exiting() || is_failing())
        return;
    device_lock(device, NULL);
    if (device->is_open)
        queues_finish(device);
    device->operations->unpin(device, span->start);
    device_unlock(device);
}

static void retire(Span *span) {
    unpin_block(span);
    if (is_managed())
        managed_retire(span);
}

static void before_fork(void) {
    if (is_managed())
        managed_before_fork();
}

static void after_fork(bool is_child) {
    is_forked |= is_child;
    if (is_managed())
        managed_after_fork(is_child);
}

const HeapHooks *gangway_attach_heap(const Heap *heap, HeapMode mode, Address statics) {
    static const HeapHooks hooks = {retire,          managed_mend, managed_hold,
                                    managed_release, before_fork,  after_fork};
    program_heap = heap;
    if (statics)
        statics_start_at(statics);
    heap_modes |= mode;
    return &hooks;
}
