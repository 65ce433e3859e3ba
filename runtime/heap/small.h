/* Small blocks: size classes, and each thread's lists of free ones. */
#ifndef GANGWAY_HEAP_SMALL_H
#define GANGWAY_HEAP_SMALL_H

#include "heap/heap.h"

#pragma GCC visibility push(hidden)

/* Classes count from 1. Blocks whose size is a multiple of an alignment up to SPAN_MARGIN have it.
 */
enum { SMALL_LIMIT = 128 << 10, CLASS_COUNT = 89, SPAN_MARGIN = 256 };

typedef struct {
    Address first;      /* of a list of free blocks */
    ptrdiff_t room;     /* how many more that list takes */
    Address spare;      /* a full list */
    Address fresh, end; /* blocks that were never used */
} Shelf;

typedef struct {
    Shelf *shelves; /* by class; null until the thread needs them, and while it is diverted */
    Shelf *own;
    bool is_diverted;
} ThreadState;

extern THREAD_LOCAL ThreadState this_thread;

/* The class of the smallest blocks that are longer than this: eight for each doubling. */
static inline size_t class_for(size_t size) {
    const size_t shift = (size_t)(60 - __builtin_clzl(size | 128));
    return (shift - 4) * 8 + (size >> shift) + 1;
}

static inline size_t class_size(size_t size_class) {
    const size_t index = size_class - 1;
    return index < 8 ? size_class * 16 : (index % 8 + 9) << (index / 8 + 3);
}

/* Links are inverted, so that the search for the blocks that a kernel reaches ignores them. */
static inline Address load_link(Address place) {
    return ~*(const Address *)pointer_to(place);
}

static inline void store_link(Address place, Address target) {
    *(Address *)pointer_to(place) = ~target;
}

static inline Address shelf_pop(Shelf *shelf) {
    const Address block = shelf->first;
    shelf->first = load_link(block);
    shelf->room++;
    return block;
}

static inline void shelf_push(Shelf *shelf, Address block) {
    store_link(block, shelf->first);
    shelf->first = block;
    shelf->room--;
}

/* These do all that the two above cannot. */
Address small_allocate(size_t size_class);
void small_free(Address block, size_t size_class);

#pragma GCC visibility pop

#endif
