// pi in OpenACC, under bare `kernels`. GCC runs those on one thread, so it gets PARALLEL_LOOP.
#include "problems.h"

double pi_solve(int64_t terms, Stopwatch *watch) {
    double sum = 0.0;
    while (next_repetition(watch)) {
        sum = 0.0;
#ifdef PARALLEL_LOOP
#pragma acc parallel loop reduction(+:sum)
#else
#pragma acc kernels
#endif
        for (int64_t i = 0; i < terms; i++) {
            const double t = ((double)i + 0.05) / (double)terms;
            sum += 4.0 / (1.0 + t * t);
        }
    }
    return sum / (double)terms;
}
