/* The heap's range of addresses, and the spans that are cut from it. The range is fixed, so that a
 * kernel can tell a pointer into it by its top bits. */
#include "heap/heap.h"

#include <sys/mman.h>
#include <sys/sysinfo.h>
#include <unistd.h>

enum {
    GROWTH = 32 << 20,
    DIRTY_LIMIT = 64 << 20, /* a free span keeps no more memory than this */
    BIN_COUNT = 64,
    RECORD_BATCH = 512,
};

static const size_t smallest_capacity = (size_t)64 << 30;

pthread_mutex_t heap_lock = PTHREAD_MUTEX_INITIALIZER;
uint8_t *unit_classes;

static size_t largest_request;
static Span *bins[BIN_COUNT]; /* free spans, by the logarithm of their size */
static Span *spare_records;

static void *map_zeros(size_t size) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED)
        heap_failed("there is no memory for the heap's records");
    return memory;
}

/* As with the C library, one request cannot exceed the machine's memory. */
static void reserve_range(void) {
    struct sysinfo machine;
    if (sysconf(_SC_PAGESIZE) != HEAP_PAGE || sysinfo(&machine) != 0)
        heap_failed("-gpu=managed, pinned and deepcopy need a system with pages of 4096 bytes");
    largest_request = (machine.totalram + machine.totalswap) * machine.mem_unit;
    const size_t capacity = smaller_size(round_up(2 * largest_request, smallest_capacity),
                                         (size_t)1 << GANGWAY_HEAP_BITS);
    void *start = pointer_to(GANGWAY_HEAP_START);
    if (mmap(start, capacity, PROT_NONE,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE, -1, 0) != start)
        heap_failed("cannot reserve the heap's addresses; is 'ulimit -v' set?");
    heap.spans = map_zeros(capacity / HEAP_UNIT * sizeof *heap.spans);
    unit_classes = map_zeros(capacity / HEAP_UNIT);
    heap.capacity = capacity;
}

void heap_reserve(void) {
    pthread_mutex_lock(&heap_lock);
    if (!heap.capacity)
        reserve_range();
    pthread_mutex_unlock(&heap_lock);
}

static size_t unit_of(Address address) {
    return (address - GANGWAY_HEAP_START) / HEAP_UNIT;
}

static void discard_record(Span *span) {
    span->start = span->end = 0;
    span->next = spare_records;
    spare_records = span;
}

static Span *new_record(Address start, Address end) {
    if (!spare_records) {
        Span *records = map_zeros(RECORD_BATCH * sizeof *records);
        for (size_t i = 0; i < RECORD_BATCH; i++)
            discard_record(&records[i]);
    }
    Span *span = spare_records;
    spare_records = span->next;
    span->start = start;
    span->end = end;
    span->dirty_bytes = 0;
    return span;
}

/* ---- Free spans. One that is in use, live or not, links to itself. ---- */

static size_t bin_for(size_t size) {
    return (size_t)(63 - __builtin_clzl(size));
}

static void list_span(Span *span) {
    Span **bin = &bins[bin_for(span->end - span->start)];
    span->previous = NULL;
    span->next = *bin;
    if (*bin)
        (*bin)->previous = span;
    *bin = span;
    heap.spans[unit_of(span->start)] = span;
    heap.spans[unit_of(span->end - 1)] = span;
}

static void unlist_span(const Span *span) {
    *(span->previous ? &span->previous->next : &bins[bin_for(span->end - span->start)]) =
        span->next;
    if (span->next)
        span->next->previous = span->previous;
}

static void absorb_neighbour(Span *span, Address address) {
    Span *other = address - GANGWAY_HEAP_START < heap.used ? heap.spans[unit_of(address)] : NULL;
    if (!other || other->next == other || (other->end != span->start && other->start != span->end))
        return;
    unlist_span(other);
    span->start = other->start < span->start ? other->start : span->start;
    span->end = other->end > span->end ? other->end : span->end;
    span->dirty_bytes += other->dirty_bytes;
    discard_record(other);
}

static void add_free_span(Span *span) {
    absorb_neighbour(span, span->start - 1);
    absorb_neighbour(span, span->end);
    if (span->dirty_bytes > DIRTY_LIMIT) {
        (void)madvise(pointer_to(span->start), span->end - span->start, MADV_DONTNEED);
        span->dirty_bytes = 0;
    }
    list_span(span);
}

static Span *find_free_span(size_t size) {
    for (size_t bin = bin_for(size); bin < BIN_COUNT; bin++)
        for (Span *span = bins[bin]; span; span = span->next)
            if (span->end - span->start >= size)
                return span;
    return NULL;
}

static bool grow(size_t size) {
    size = round_up(size, GROWTH);
    const Address start = GANGWAY_HEAP_START + heap.used;
    if (size > heap.capacity - heap.used ||
        mprotect(pointer_to(start), size, PROT_READ | PROT_WRITE) != 0)
        return false;
    heap.used += size;
    add_free_span(new_record(start, start + size));
    return true;
}

static void take_front(Span *span, size_t size) {
    unlist_span(span);
    if (span->start + size < span->end) {
        Span *rest = new_record(span->start + size, span->end);
        rest->dirty_bytes = smaller_size(span->dirty_bytes, rest->end - rest->start);
        list_span(rest);
        span->end = rest->start;
    }
    span->next = span;
    for (size_t unit = unit_of(span->start); unit < unit_of(span->end); unit++)
        heap.spans[unit] = span;
}

Span *span_allocate(size_t size) {
    pthread_mutex_lock(&heap_lock);
    if (!heap.capacity)
        reserve_range();
    Span *span = NULL;
    if (size <= largest_request) {
        size = round_up(size, HEAP_UNIT);
        span = find_free_span(size);
        if (!span && grow(size))
            span = find_free_span(size);
    }
    if (span)
        take_front(span, size);
    pthread_mutex_unlock(&heap_lock);
    return span;
}

/* Small spans are never freed, so a unit's class is written once. */
void span_publish(Span *span) {
    for (size_t unit = unit_of(span->start); span->size_class && unit < unit_of(span->end); unit++)
        unit_classes[unit] = span->size_class;
    span->is_live = true;
}

void span_free(Span *span) {
    if (hooks)
        hooks->retire(span);
    span->is_live = false;
    pthread_mutex_lock(&heap_lock);
    span->dirty_bytes = span->end - span->start;
    add_free_span(span);
    pthread_mutex_unlock(&heap_lock);
}
