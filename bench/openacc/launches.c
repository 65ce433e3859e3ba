// Many small regions in OpenACC.
#include "problems.h"

void launches_solve(const Launches *launches, Stopwatch *watch) {
    const int n = launches->n;
    const int regions = launches->regions;
    const double *x = launches->x;
    double *y = launches->y;

#pragma acc data copyin(x[0:n]) copy(y[0:n])
    while (next_repetition(watch)) {
        for (int region = 0; region < regions; region++) {
#pragma acc parallel loop
            for (int i = 0; i < n; i++)
                y[i] += x[i];
        }
    }
}
