/* Standing between a program and a function of another shared library. Both libgangway_heap and
 * libgangway_mpi are built with this. */
#ifndef GANGWAY_HEAP_INTERPOSE_H
#define GANGWAY_HEAP_INTERPOSE_H

#include "core/public.h"

#define EXPORTED __attribute__((visibility("default")))
#pragma GCC visibility push(hidden)

/* The definition that this library's own hides; `*known` keeps it. */
typedef void Function(void);
Function *next_function(Function *_Atomic *known, const char *name);

#define NEXT(name)                                                                                 \
    __extension__({                                                                                \
        static Function *_Atomic known;                                                            \
        (__typeof__(&(name)))next_function(&known, #name);                                         \
    })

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

#endif
