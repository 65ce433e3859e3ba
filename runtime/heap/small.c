/* Refills and empties the threads' lists of small blocks. Whole lists pass between threads through
 * a stack for each class, linked by the second word of each list's first block. */
#include "heap/small.h"

enum { LIST_BYTES = 64 << 10, BLOCKS_IN_SPAN = 8 };

THREAD_LOCAL ThreadState this_thread;

static Address shared_lists[CLASS_COUNT];
static pthread_key_t thread_exit;

static void share_list(size_t size_class, Address list) {
    if (!list)
        return;
    pthread_mutex_lock(&heap_lock);
    store_link(list + sizeof(Address), shared_lists[size_class]);
    shared_lists[size_class] = list;
    pthread_mutex_unlock(&heap_lock);
}

static Address take_shared_list(size_t size_class) {
    pthread_mutex_lock(&heap_lock);
    const Address list = shared_lists[size_class];
    if (list)
        shared_lists[size_class] = load_link(list + sizeof(Address));
    pthread_mutex_unlock(&heap_lock);
    return list;
}

static void give_up_shelves(void *shelves) {
    this_thread.shelves = this_thread.own = NULL;
    for (size_t size_class = 1; size_class < CLASS_COUNT; size_class++) {
        Shelf *shelf = (Shelf *)shelves + size_class;
        for (; shelf->fresh < shelf->end; shelf->fresh += class_size(size_class))
            shelf_push(shelf, shelf->fresh);
        share_list(size_class, shelf->first);
        share_list(size_class, shelf->spare);
    }
    __libc_free(shelves);
}

static void watch_thread_exits(void) {
    if (pthread_key_create(&thread_exit, give_up_shelves) != 0)
        heap_failed("the process has no thread-specific key left");
}

static Shelf *own_shelf(size_t size_class) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!this_thread.own) {
        pthread_once(&once, watch_thread_exits);
        this_thread.own = __libc_calloc(CLASS_COUNT, sizeof(Shelf));
        if (!this_thread.own || pthread_setspecific(thread_exit, this_thread.own) != 0)
            heap_failed("there is no memory for the heap's records");
        this_thread.shelves = this_thread.is_diverted ? NULL : this_thread.own;
    }
    return &this_thread.own[size_class];
}

static ptrdiff_t list_length(size_t size_class) {
    return (ptrdiff_t)(LIST_BYTES / class_size(size_class) + 1);
}

static void add_span(Shelf *shelf, size_t size_class) {
    const size_t size = class_size(size_class);
    Span *span = span_allocate(SPAN_MARGIN + BLOCKS_IN_SPAN * size);
    if (!span)
        return;
    span->first = span->start + SPAN_MARGIN;
    span->block_size = size;
    span->block_count = (span->end - span->first) / size;
    span->size_class = (uint8_t)size_class;
    span_publish(span);
    shelf->fresh = span->first;
    shelf->end = span->first + span->block_count * size;
}

Address small_allocate(size_t size_class) {
    Shelf *shelf = own_shelf(size_class);
    if (!shelf->first && (shelf->spare || shelf->fresh == shelf->end)) {
        shelf->first = shelf->spare ? shelf->spare : take_shared_list(size_class);
        shelf->spare = 0;
        shelf->room = 0;
    }
    if (shelf->first)
        return shelf_pop(shelf);
    if (shelf->fresh == shelf->end)
        add_span(shelf, size_class);
    if (shelf->fresh == shelf->end)
        return 0;
    const Address block = shelf->fresh;
    shelf->fresh += class_size(size_class);
    return block;
}

void small_free(Address block, size_t size_class) {
    Shelf *shelf = own_shelf(size_class);
    if (block == shelf->first)
        heap_failed("free was given a block that is already free");
    if (shelf->room <= 0) {
        share_list(size_class, shelf->spare);
        shelf->spare = shelf->first;
        shelf->first = 0;
        shelf->room = list_length(size_class);
    }
    shelf_push(shelf, block);
}
