/* What the files of libgangway_heap share. */
#ifndef GANGWAY_HEAP_HEAP_H
#define GANGWAY_HEAP_HEAP_H

#include "heap/contract.h"
#include "heap/interpose.h"

#include <pthread.h>
#include <signal.h>

#pragma GCC visibility push(hidden)

/* ---- start.c ---- */

extern Heap heap;
extern const HeapHooks *_Atomic hooks; /* null until a mode is chosen */
extern atomic_bool is_managed;
extern bool records_sizes;

__attribute__((noreturn, cold)) void heap_failed(const char *message);

/* ---- spans.c ---- */

extern pthread_mutex_t heap_lock;
extern uint8_t *unit_classes; /* the size class of each unit's span */

void heap_reserve(void);

/* A span with room for these bytes, not yet live, or null. */
Span *span_allocate(size_t size);
void span_publish(Span *span);
void span_free(Span *span);

/* ---- malloc.c ---- */

bool find_request(Address address, Address *start, Address *end);

/* ---- callers.c ---- */

/* The program's own code, whose allocations need no closer look. Empty until it is known. */
extern Address program_start;
extern size_t program_size;

bool is_system_code(Address code);

/* ---- signals.c ---- */

void catch_faults(void);

/* ---- postponing.c ---- */

/* As sigaction, but the handler does not run while a thread has the runtime's lock. */
int set_postponed_action(int number, const struct sigaction *action, struct sigaction *previous);
void lock_against_signals(void);
void unlock_against_signals(void);
void forget_postponed_signals(void); /* in the child of a fork */

/* ---- Holds ---- */

static inline Hold hold_bytes(Address start, size_t size, Access access) {
    Hold hold = {.start = start, .size = size, .access = access};
    if (is_managed && start && size)
        hooks->hold(&hold);
    return hold;
}

static inline void release_bytes(Hold *hold) {
    if (hold->is_held)
        hooks->release(hold);
}

#pragma GCC visibility pop

/* The C library's own allocator. */
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void *__libc_memalign(size_t alignment, size_t size);
void __libc_free(void *block);

#endif
