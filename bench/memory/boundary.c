// A half-ported stencil: the sweep is a region with no data clauses, and the loop that wraps all
// four edges round is still on the host. Prints the seconds for a step, a checksum, and the
// seconds for the six steps that came before the timed ones.
// "start" and "stop" on standard error bracket the timed steps.
#include "clock.h"

#include <stdio.h>
#include <stdlib.h>

enum { WARM_UP = 6 };

static void wrap_edges(int n, double grid[n + 2][n + 2]) {
    for (int j = 1; j <= n; j++) {
        grid[0][j] = grid[n][j];
        grid[n + 1][j] = grid[1][j];
    }
    for (int i = 1; i <= n; i++) {
        grid[i][0] = grid[i][n];
        grid[i][n + 1] = grid[i][1];
    }
}

static void sweep(int n, double previous[n + 2][n + 2], double next[n + 2][n + 2]) {
#pragma acc parallel loop collapse(2)
    for (int i = 1; i <= n; i++)
        for (int j = 1; j <= n; j++)
            next[i][j] = 0.25 * (previous[i + 1][j] + previous[i - 1][j] + previous[i][j + 1] +
                                 previous[i][j - 1]);
}

int main(int argc, char **argv) {
    const int n = argc == 3 ? atoi(argv[1]) : 0;
    const int steps = argc == 3 ? atoi(argv[2]) : 0;
    const size_t size = (size_t)(n + 2) * (size_t)(n + 2) * sizeof(double);
    double(*grids[2])[n + 2] = {calloc(1, size), calloc(1, size)};
    if (n < 1 || steps < 1 || !grids[0] || !grids[1])
        return EXIT_FAILURE;
    for (int i = 1; i <= n; i++)
        for (int j = 1; j <= n; j++)
            grids[0][i][j] = (i * 7 + j * 13) % 64;

#pragma acc init
    const double begun = seconds_now();
    double start = 0;
    for (int step = -WARM_UP; step < steps; step++) {
        if (step == 0) {
            fputs("start\n", stderr);
            start = seconds_now();
        }
        wrap_edges(n, grids[step & 1]);
        sweep(n, grids[step & 1], grids[~step & 1]);
    }
    const double seconds = (seconds_now() - start) / steps;
    fputs("stop\n", stderr);

    double checksum = 0;
    for (int i = 1; i <= n; i++)
        for (int j = 1; j <= n; j++)
            checksum += grids[steps & 1][i][j] * ((i + 3 * j) % 5);
    printf("%.6f %.12g %.6f\n", seconds, checksum, start - begun);
    free(grids[0]);
    free(grids[1]);
}
