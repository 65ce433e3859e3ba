// Many small regions in OpenMP.
#include "problems.h"

void launches_solve(const Launches *launches, Stopwatch *watch) {
    const int n = launches->n;
    const int regions = launches->regions;
    const double *x = launches->x;
    double *y = launches->y;

    while (next_repetition(watch)) {
        for (int region = 0; region < regions; region++) {
#pragma omp parallel for
            for (int i = 0; i < n; i++)
                y[i] += x[i];
        }
    }
}
