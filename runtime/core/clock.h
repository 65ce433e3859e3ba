/* The clock of all profiles. */
#ifndef GANGWAY_CORE_CLOCK_H
#define GANGWAY_CORE_CLOCK_H

#include <stdint.h>
#include <time.h>

static inline int64_t nanoseconds_of(clockid_t clock) {
    struct timespec time = {0};
    clock_gettime(clock, &time);
    return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

static inline int64_t clock_now(void) {
    return nanoseconds_of(CLOCK_MONOTONIC);
}

#endif
