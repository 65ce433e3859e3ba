// Prints the microseconds for a launch that can reach one block through a table of pointers, and
// for the same launch where the table leads to 100,000 blocks that the host leaves alone.
#include "clock.h"

#include <stdio.h>
#include <stdlib.h>

enum { LAUNCHES = 2000, REPETITIONS = 3, MANY = 100000 };

static void touch(long **table, int which) {
#pragma acc serial
    table[which][0] += 1;
}

static double time_launches(int count) {
    long **table = malloc((size_t)count * sizeof *table);
    for (int i = 0; i < count; i++)
        table[i] = calloc(8, sizeof(long));
    touch(table, 0);
    double best = 1e9;
    for (int repetition = 0; repetition < REPETITIONS; repetition++) {
        const double start = seconds_now();
        for (int i = 0; i < LAUNCHES; i++)
            touch(table, i * 47 % count);
        const double seconds = (seconds_now() - start) / LAUNCHES;
        best = seconds < best ? seconds : best;
    }
    long total = 0;
    for (int i = 0; i < count; i++)
        total += table[i][0];
    if (total != 1 + REPETITIONS * LAUNCHES)
        exit(EXIT_FAILURE);
    return best * 1e6;
}

int main(void) {
    printf("%.2f ", time_launches(1));
    printf("%.2f\n", time_launches(MANY));
}
