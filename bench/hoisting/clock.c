// The clock of the hoisting benchmarks. A call into another file brings all hoisted data home, so
// the times include those last copies.
#include <time.h>

double seconds_now(void);

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
