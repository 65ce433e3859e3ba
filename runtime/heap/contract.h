/* What libgangway and libgangway_heap know of each other. The second replaces malloc, so only
 * programs that ask for it are linked with it. The two always come from one build. */
#ifndef GANGWAY_HEAP_CONTRACT_H
#define GANGWAY_HEAP_CONTRACT_H

#include "core/public.h"
#include "gangway/heap_range.h"

#include <stdatomic.h>

enum { HEAP_UNIT = 64 << 10, HEAP_PAGE = 4096 };

/* Whole units of the heap, with one large block or many small ones of one size. A block is longer
 * than what was asked for, so that a pointer to the end of the request still lies in it. Records
 * are reused, and never unmapped. */
typedef struct Span {
    Address start, end;
    Address first; /* the first block */
    size_t block_size, block_count;
    atomic_bool is_live;
    struct SpanUse *use; /* this and the next two are libgangway's */
    struct Device *pinned_for;
    _Atomic uint64_t plain_at;

    uint8_t size_class;           /* 0 for a large block */
    size_t requested;             /* of a large block */
    size_t dirty_bytes;           /* while it is free: a bound on the memory that it still takes */
    struct Span *previous, *next; /* while it is free */
} Span;

typedef struct {
    size_t capacity;      /* from GANGWAY_HEAP_START */
    _Atomic size_t used;  /* no span lies further in */
    Span *_Atomic *spans; /* by unit; stale for a unit that is free */

    /* The lock of managed memory. Between these calls the program's signal handlers wait, and the
     * thread's allocations are the C library's, so that it never waits for the heap's own lock. */
    void (*lock)(void);
    void (*unlock)(void);

    /* The request that the live block at an address serves; needs gangway_use_heap_blocks. */
    bool (*block_at)(Address address, Address *start, Address *end);
} Heap;

static inline bool is_heap_address(Address address) {
    return GANGWAY_IS_IN_HEAP(address);
}

static inline Span *heap_span_at(const Heap *heap, Address address) {
    const size_t offset = address - GANGWAY_HEAP_START;
    if (offset >= heap->used)
        return NULL;
    Span *span = heap->spans[offset / HEAP_UNIT];
    return span && span->is_live && span->start <= address && address < span->end ? span : NULL;
}

/* The margins of a span count as part of its nearest block. */
static inline size_t span_block_index(const Span *span, Address address) {
    if (span->block_count == 1 || address < span->first)
        return 0;
    return smaller_size((address - span->first) / span->block_size, span->block_count - 1);
}

typedef enum { HEAP_MANAGED = 1, HEAP_PINNED = 2, HEAP_BLOCKS = 4 } HeapMode;
typedef enum { ACCESS_NONE, ACCESS_READ, ACCESS_WRITE } Access;

/* Bytes that something outside the program's own code is using: the system, or a network card. */
typedef struct {
    Address start; /* becomes the host's address, if it was a device's */
    size_t size;   /* SIZE_MAX: the whole block */
    Address first; /* of the bytes that are held */
    Access access;
    bool is_held;
    struct Mirror *mirror; /* that the address was in, or null */
} Hold;

typedef struct {
    /* Ends the life of a large block's span. */
    void (*retire)(Span *span);

    /* Returns whether the fault was on a guarded page, which is now open. `code` is the faulting
     * instruction, or 0. */
    bool (*mend)(Address address, Access access, Address code);

    void (*hold)(Hold *hold);
    void (*release)(Hold *hold);

    void (*before_fork)(void);
    void (*after_fork)(bool is_child);
} HeapHooks;

/* `statics` is where the program's own zeroed static data starts, or 0. */
__attribute__((visibility("default"))) const HeapHooks *
gangway_attach_heap(const Heap *heap, HeapMode mode, Address statics);

/* Called by the object that the link adds to a program. */
__attribute__((visibility("default"))) void gangway_manage_statics(void *first);

#endif
