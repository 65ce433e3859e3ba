// A host-only loop of a million small allocations and frees. Prints its best time in seconds: with
// each block freed at once, and with all of them live before the first is freed.
#include "clock.h"

#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 1000000, REPETITIONS = 9 };

static char *volatile blocks[COUNT];

static double time_loop(int live) {
    const double start = seconds_now();
    for (int first = 0; first < COUNT; first += live) {
        for (int i = 0; i < live; i++) {
            blocks[i] = malloc(16 + (size_t)(first + i) % 15 * 16);
            blocks[i][0] = 1;
        }
        for (int i = 0; i < live; i++)
            free(blocks[i]);
    }
    return seconds_now() - start;
}

static double best_time(int live) {
    double best = time_loop(live);
    for (int i = 1; i < REPETITIONS; i++) {
        const double seconds = time_loop(live);
        best = seconds < best ? seconds : best;
    }
    return best;
}

int main(void) {
    printf("%.6f ", best_time(1));
    printf("%.6f\n", best_time(COUNT));
}
