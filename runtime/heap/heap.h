/* What the files of libgangway_heap share. */
#ifndef GANGWAY_HEAP_HEAP_H
#define GANGWAY_HEAP_HEAP_H

#include "heap/contract.h"

#include <pthread.h>
#include <signal.h>

#define EXPORTED __attribute__((visibility("default")))
#pragma GCC visibility push(hidden)

/* ---- start.c ---- */

extern Heap heap;
extern const HeapHooks *_Atomic hooks; /* null until a mode is chosen */
extern atomic_bool is_managed;
extern bool records_sizes;

__attribute__((noreturn, cold)) void heap_failed(const char *message);

/* The definition that this library's own hides; `*known` keeps it. */
typedef void Function(void);
Function *next_function(Function *_Atomic *known, const char *name);

#define NEXT(name)                                                                                 \
    __extension__({                                                                                \
        static Function *_Atomic known;                                                            \
        (__typeof__(&(name)))next_function(&known, #name);                                         \
    })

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

/* As sigaction, but the handler does not run between the two calls of postpone_signals. */
int set_postponed_action(int number, const struct sigaction *action, struct sigaction *previous);
void postpone_signals(bool postpones);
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

/* Calls that take only integers and pointers can all be passed on alike, on both processors that
 * Gangway runs on. Words past a function's last parameter are read, and ignored. */
enum { WORD_COUNT = 14 };

#define WORD_PARAMETERS                                                                            \
    Address w0, Address w1, Address w2, Address w3, Address w4, Address w5, Address w6,            \
        Address w7, Address w8, Address w9, Address w10, Address w11, Address w12, Address w13
#define WORD_LIST                                                                                  \
    { w0, w1, w2, w3, w4, w5, w6, w7, w8, w9, w10, w11, w12, w13 }

static inline intptr_t call_with_words(Function *function, const Address w[WORD_COUNT]) {
    return ((intptr_t(*)(WORD_PARAMETERS))function)(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7],
                                                    w[8], w[9], w[10], w[11], w[12], w[13]);
}

/* Defines a symbol that gives its words, the hidden definition and `details` to `handler`. */
#define INTERPOSE(symbol, handler, details)                                                        \
    EXPORTED intptr_t interposed_##symbol(WORD_PARAMETERS) __asm__(#symbol);                       \
    intptr_t interposed_##symbol(WORD_PARAMETERS) {                                                \
        static Function *_Atomic known;                                                            \
        return handler(next_function(&known, #symbol), (Address[])WORD_LIST, details);             \
    }

#pragma GCC visibility pop

/* The C library's own allocator. */
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void *__libc_memalign(size_t alignment, size_t size);
void __libc_free(void *block);

#endif
