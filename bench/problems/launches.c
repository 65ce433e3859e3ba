// Set-up and check of the launches kernel. The result counts the regions that ran.
#include "problems.h"

enum { LENGTH = 1024 };

static const int region_counts[SIZE_COUNT] = {[SIZE_SMALL] = 200000, [SIZE_FULL] = 20000};

bool run_problem(const char *kernel, Size size, Stopwatch *watch) {
    (void)kernel;
    static double x[LENGTH], y[LENGTH];
    for (int i = 0; i < LENGTH; i++)
        x[i] = i + 1;
    const Launches launches = {.n = LENGTH, .regions = region_counts[size], .x = x, .y = y};
    launches_solve(&launches, watch);
    const double regions = (double)launches.regions * repetitions_run(watch);
    for (int i = 0; i < LENGTH; i++)
        if (!expect_near("an element", y[i], regions * (i + 1), 0))
            return false;
    return true;
}
