// pi in OpenMP.
#include "problems.h"

double pi_solve(int64_t terms, Stopwatch *watch) {
    double sum = 0.0;
    while (next_repetition(watch)) {
        sum = 0.0;
#pragma omp parallel for reduction(+:sum)
        for (int64_t i = 0; i < terms; i++) {
            const double t = ((double)i + 0.05) / (double)terms;
            sum += 4.0 / (1.0 + t * t);
        }
    }
    return sum / (double)terms;
}
