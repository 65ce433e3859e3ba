// Filling and printing arrays, for the test programs. All of it runs on the host.
//
// Arrays hold whole numbers, even the floating ones, so that results do not depend on the order of
// a sum or on fused multiply-adds. Many test lines thus compare exact checksums.
#ifndef TEST_SUPPORT_H
#define TEST_SUPPORT_H

#include <stdio.h>
#include <stdlib.h>

// A prime, so that no block or vector length divides it.
enum { N = 20011 };

// Runs the next statement with `n` at each edge of a warp and a block, and at N.
#define FOR_EACH_TRIP_COUNT(n) for (int n = 0; n >= 0; n = next_trip_count(n))

static inline int next_trip_count(int n) {
    static const int counts[] = {1, 31, 33, 257, N};
    for (size_t i = 0; i < sizeof counts / sizeof counts[0]; i++)
        if (counts[i] > n)
            return counts[i];
    return -1;
}

// An irregular number from 0 to 99.
static inline int pattern(size_t index, unsigned seed) {
    const unsigned mixed = ((unsigned)index + 7919u * seed) * 2654435761u;
    return (int)((mixed ^ mixed >> 15) % 100u);
}

#define FILL_N(pointer, count, seed)                                                               \
    do {                                                                                           \
        for (size_t at_ = 0; at_ < (size_t)(count); at_++)                                         \
            (pointer)[at_] = pattern(at_, seed);                                                   \
    } while (0)

// Prints a label, given as for printf, and a checksum that depends on the order of the elements.
#define SHOW_N(pointer, count, ...)                                                                \
    do {                                                                                           \
        unsigned long long hash_ = 0;                                                              \
        for (size_t at_ = 0; at_ < (size_t)(count); at_++)                                         \
            hash_ = hash_ * 1000003u + (unsigned long long)(long long)(pointer)[at_];              \
        printf(__VA_ARGS__);                                                                       \
        printf(": %016llx\n", hash_);                                                              \
    } while (0)

// The same for a whole array of any rank whose elements are of `type`.
#define FILL(type, array, seed) FILL_N((type *)(array), sizeof(array) / (sizeof(type)), seed)
#define SHOW(type, array, ...) SHOW_N((type *)(array), sizeof(array) / (sizeof(type)), __VA_ARGS__)

#endif
