/* malloc and its kin. Blocks that the program and its libraries ask for come from the heap. Those
 * of the system's libraries stay the C library's, since their pages must never be guarded. */
#include "heap/small.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define CALLER address_of(__builtin_return_address(0))

/* Large arrays start at different offsets, or they would compete for the same cache sets. */
enum { STAGGER = HEAP_PAGE + SPAN_MARGIN, STAGGER_COUNT = 7 };

static inline bool is_program_code(Address caller) {
    return caller - program_start < program_size;
}

static bool is_for_system(Address caller) {
    return this_thread.is_diverted || (!is_program_code(caller) && is_system_code(caller));
}

static size_t class_at(Address block) {
    return unit_classes[(block - GANGWAY_HEAP_START) / HEAP_UNIT];
}

/* ---- Exact sizes. A small block's last bytes say how many are unused; 0 if it is free. ---- */

static void record_unused(Address block, size_t size_class, size_t unused) {
    uint8_t *last = pointer_to(block + class_size(size_class) - 1);
    last[0] = (uint8_t)(unused < 128 ? unused : 128 + unused % 128);
    if (unused >= 128)
        last[-1] = (uint8_t)(unused / 128);
}

static size_t recorded_unused(Address end) {
    const uint8_t *last = pointer_to(end - 1);
    return last[0] < 128 ? last[0] : (size_t)last[-1] * 128 + last[0] % 128;
}

bool find_request(Address address, Address *start, Address *end) {
    const Span *span = heap_span_at(&heap, address);
    if (!span)
        return false;
    *start = span->first + span_block_index(span, address) * span->block_size;
    const size_t unused = span->size_class ? recorded_unused(*start + span->block_size)
                                           : span->block_size - span->requested;
    *end = *start + span->block_size - unused;
    return unused > 0 && unused <= span->block_size && *start <= address && address <= *end;
}

/* ---- Allocating and freeing ---- */

static Address allocate_large(size_t size, size_t room, size_t alignment) {
    if (room > PTRDIFF_MAX / 2 || alignment > PTRDIFF_MAX / 2)
        return 0;
    Span *span = span_allocate((size_t)STAGGER_COUNT * STAGGER + alignment + room + 1);
    if (!span)
        return 0;
    const size_t turn = span->start / HEAP_UNIT % STAGGER_COUNT;
    span->first = round_up(span->start + (turn + 1) * STAGGER, alignment);
    span->block_size = room + 1;
    span->block_count = 1;
    span->size_class = 0;
    span->requested = size;
    span_publish(span);
    return span->first;
}

/* A large block gets `room` bytes, of which the request takes `size`. */
static void *allocate_in_heap(size_t size, size_t room, size_t alignment) {
    Address block = 0;
    if (size < SMALL_LIMIT && alignment <= SPAN_MARGIN) {
        const size_t size_class = class_for(size | (alignment - 1));
        block = small_allocate(size_class);
        if (block && records_sizes)
            record_unused(block, size_class, class_size(size_class) - size);
    } else {
        block = allocate_large(size, room, alignment);
    }
    if (!block)
        errno = ENOMEM;
    return pointer_to(block);
}

__attribute__((noinline)) static void *allocate_slowly(size_t size, Address caller) {
    return is_for_system(caller) ? __libc_malloc(size) : allocate_in_heap(size, size, 1);
}

__attribute__((always_inline)) static inline void *allocate_for(size_t size, Address caller) {
    Shelf *shelves = this_thread.shelves;
    if (shelves && size < SMALL_LIMIT && is_program_code(caller) && !records_sizes) {
        Shelf *shelf = &shelves[class_for(size)];
        if (shelf->first)
            return pointer_to(shelf_pop(shelf));
    }
    return allocate_slowly(size, caller);
}

static Span *large_span_of(Address block) {
    Span *span = heap_span_at(&heap, block);
    if (!span || span->first != block)
        heap_failed("free or realloc was given a pointer that is not a live block");
    return span;
}

__attribute__((noinline)) static void free_slowly(Address block, size_t size_class) {
    const int error = errno;
    if (size_class && records_sizes)
        record_unused(block, size_class, 0);
    if (size_class)
        small_free(block, size_class);
    else
        span_free(large_span_of(block));
    errno = error;
}

__attribute__((always_inline)) static inline void free_block(void *pointer) {
    const Address block = address_of(pointer);
    if (!is_heap_address(block)) {
        __libc_free(pointer);
        return;
    }
    const size_t size_class = class_at(block);
    Shelf *shelves = this_thread.shelves;
    /* Class 0 has no room. */
    if (shelves && shelves[size_class].room > 0 && shelves[size_class].first != block &&
        !records_sizes)
        shelf_push(&shelves[size_class], block);
    else
        free_slowly(block, size_class);
}

EXPORTED void *malloc(size_t size) {
    return allocate_for(size, CALLER);
}

EXPORTED void free(void *ptr) {
    free_block(ptr);
}

/* Whole pages of a large block are given back, which makes them zero at no cost. They may still be
 * guarded from their last use, and a hold opens them. */
static void clear(Address start, size_t size) {
    const Address inside = round_up(start, HEAP_PAGE);
    const Address end = (start + size) / HEAP_PAGE * HEAP_PAGE;
    Hold hold = hold_bytes(start, size < SMALL_LIMIT ? 0 : size, ACCESS_WRITE);
    release_bytes(&hold);
    if (size < SMALL_LIMIT || madvise(pointer_to(inside), end - inside, MADV_DONTNEED) != 0) {
        memset(pointer_to(start), 0, size);
        return;
    }
    memset(pointer_to(start), 0, inside - start);
    memset(pointer_to(end), 0, start + size - end);
}

EXPORTED void *calloc(size_t nmemb, size_t size) {
    size_t bytes = 0;
    if (__builtin_mul_overflow(nmemb, size, &bytes) || is_for_system(CALLER))
        return __libc_calloc(nmemb, size);
    void *block = allocate_in_heap(bytes, bytes, 1);
    if (block)
        clear(address_of(block), bytes);
    return block;
}

static size_t usable_size(Address block) {
    const size_t size_class = class_at(block);
    if (size_class == 0)
        return large_span_of(block)->requested;
    const size_t size = class_size(size_class);
    return size - (records_sizes ? smaller_size(recorded_unused(block + size), size) : 1);
}

static bool resize_in_place(Address block, size_t size) {
    const size_t size_class = class_at(block);
    const size_t room = size_class ? class_size(size_class) : large_span_of(block)->block_size;
    if (size >= room || size < room / 2 || (size_class && records_sizes))
        return false;
    if (!size_class)
        large_span_of(block)->requested = size;
    return true;
}

/* A large block that grows by little gets room to grow on, so that it is not copied every time. */
static void *reallocate(void *old, size_t size, Address caller) {
    if (!old)
        return allocate_for(size, caller);
    if (!is_heap_address(address_of(old)))
        return __libc_realloc(old, size);
    if (size > 0 && resize_in_place(address_of(old), size))
        return old;
    const size_t kept = usable_size(address_of(old));
    const size_t room = size > kept && size < kept + kept / 4 ? kept + kept / 4 : size;
    void *block = size ? allocate_in_heap(size, room, 1) : NULL;
    if (block)
        memcpy(block, old, smaller_size(size, kept));
    if (block || size == 0)
        free_block(old);
    return block;
}

EXPORTED void *realloc(void *ptr, size_t size) {
    return reallocate(ptr, size, CALLER);
}

EXPORTED void *reallocarray(void *ptr, size_t nmemb, size_t size) {
    size_t bytes = 0;
    if (!__builtin_mul_overflow(nmemb, size, &bytes))
        return reallocate(ptr, bytes, CALLER);
    errno = ENOMEM;
    return NULL;
}

EXPORTED size_t malloc_usable_size(void *ptr) {
    return is_heap_address(address_of(ptr)) ? usable_size(address_of(ptr))
                                            : NEXT(malloc_usable_size)(ptr);
}

/* ---- Aligned blocks. As in the C library, an alignment is rounded up to a power of two. ---- */

static void *allocate_aligned(size_t alignment, size_t size, Address caller) {
    if (alignment > PTRDIFF_MAX || is_for_system(caller))
        return __libc_memalign(alignment, size);
    size_t power = 1;
    while (power < alignment)
        power *= 2;
    return allocate_in_heap(size, size, power);
}

EXPORTED void *memalign(size_t alignment, size_t size) {
    return allocate_aligned(alignment, size, CALLER);
}

EXPORTED void *aligned_alloc(size_t alignment, size_t size) {
    return allocate_aligned(alignment, size, CALLER);
}

EXPORTED void *valloc(size_t size) {
    return allocate_aligned(HEAP_PAGE, size, CALLER);
}

EXPORTED void *pvalloc(size_t size) {
    return allocate_aligned(HEAP_PAGE, size > PTRDIFF_MAX ? size : round_up(size, HEAP_PAGE),
                            CALLER);
}

EXPORTED int posix_memalign(void **memptr, size_t alignment, size_t size) {
    if (alignment < sizeof(void *) || (alignment & (alignment - 1)) != 0)
        return EINVAL;
    void *block = allocate_aligned(alignment, size, CALLER);
    if (!block)
        return ENOMEM;
    *memptr = block;
    return 0;
}

/* ---- Functions that would otherwise hide who the caller is ---- */

static char *copy_text(const char *text, size_t length, Address caller) {
    char *copy = allocate_for(length + 1, caller);
    if (copy) {
        memcpy(copy, text, length);
        copy[length] = '\0';
    }
    return copy;
}

EXPORTED char *strdup(const char *s) {
    return copy_text(s, strlen(s), CALLER);
}

EXPORTED char *strndup(const char *string, size_t n) {
    return copy_text(string, strnlen(string, n), CALLER);
}

/* C++'s operator new. The library's own deals with a lack of memory. */
EXPORTED void *_Znwm(size_t size);

void *_Znwm(size_t size) {
    void *block = allocate_for(size, CALLER);
    return block ? block : NEXT(_Znwm)(size);
}
