// Size and check of the pi kernel.
#include "problems.h"

#include <math.h>

static const int64_t term_counts[SIZE_COUNT] = {
    [SIZE_SMALL] = 1000000000, [SIZE_FULL] = 9223372036};

bool run_problem(const char *kernel, Size size, Stopwatch *watch) {
    (void)kernel;
    const int64_t terms = term_counts[size];
    // By Euler-Maclaurin the mean exceeds pi by 0.9 / terms. A lost term moves it by 2 / terms.
    const double step = 1.0 / (double)terms;
    return expect_near("pi", pi_solve(terms, watch), acos(-1.0) + 0.9 * step, 0.5 * step);
}
