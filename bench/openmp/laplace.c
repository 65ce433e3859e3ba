// Laplace in OpenMP.
#include "problems.h"

#include <math.h>

static double sweep(int n, double previous[n + 2][n + 2], double next[n + 2][n + 2]) {
#pragma omp parallel for
    for (int i = 1; i <= n; i++)
        for (int j = 1; j <= n; j++)
            next[i][j] = 0.25 * (previous[i + 1][j] + previous[i - 1][j] + previous[i][j + 1] +
                                 previous[i][j - 1]);

    double change = 0.0;
#pragma omp parallel for reduction(max:change)
    for (int i = 1; i <= n; i++) {
        for (int j = 1; j <= n; j++) {
            change = fmax(fabs(next[i][j] - previous[i][j]), change);
            previous[i][j] = next[i][j];
        }
    }
    return change;
}

void laplace_solve(Laplace *plate, Stopwatch *watch) {
    const int n = plate->n;
    double(*previous)[n + 2] = (double(*)[n + 2]) plate->previous;
    double(*next)[n + 2] = (double(*)[n + 2]) plate->next;

    while (next_repetition(watch)) {
        laplace_reset(plate);
        restart_repetition(watch);
        plate->sweeps = 0;
        do {
            plate->change = sweep(n, previous, next);
            plate->sweeps++;
        } while (plate->change > plate->tolerance && plate->sweeps < plate->max_sweeps);
    }
}
