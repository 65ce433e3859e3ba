// Set-up and check of the column physics. The result must satisfy the implicit equations: each
// level has gained what flowed in through its two interfaces.
#include "problems.h"

#include <math.h>
#include <stdlib.h>

static const Columns cases[SIZE_COUNT] = {
    [SIZE_SMALL] = {.columns = 96000, .levels = 48, .passes = 5},
    [SIZE_FULL] = {.columns = 2000000, .levels = 48, .passes = 30},
};

// The heat that goes up through the interface below a level.
static double upward_flux(const Columns *air, int level, int column) {
    if (level == 0 || level == air->levels)
        return 0.0;
    const int cell = level * air->columns + column, below = cell - air->columns;
    const double lapse = air->temperature[cell] - air->temperature[below];
    return air->shear[cell] / (1.0 + lapse * lapse) * (air->mixed[below] - air->mixed[cell]);
}

static bool check(const Columns *air) {
    int wrong = 0;
#pragma omp parallel for reduction(+ : wrong)
    for (int level = 0; level < air->levels; level++)
        for (int column = 0; column < air->columns; column++) {
            const int cell = level * air->columns + column;
            const double gain =
                upward_flux(air, level, column) - upward_flux(air, level + 1, column);
            wrong += !(fabs(air->mixed[cell] - air->temperature[cell] - gain) <= 1e-10);
        }
    return expect_near("the number of wrong cells", wrong, 0, 0);
}

bool run_problem(const char *kernel, Size size, Stopwatch *watch) {
    (void)kernel;
    Columns air = cases[size];
    const int cells = air.columns * air.levels;
    double *shear = allocate((size_t)cells, sizeof *shear);
    double *temperature = allocate((size_t)cells, sizeof *temperature);
#pragma omp parallel for
    for (int cell = 0; cell < cells; cell++) {
        const int level = cell / air.columns;
        shear[cell] = 0.5 + 4.0 * scattered(2 * (uint64_t)cell);
        temperature[cell] = 290.0 - level + 2.0 * scattered(2 * (uint64_t)cell + 1);
    }
    air.shear = shear;
    air.temperature = temperature;
    air.mixed = allocate((size_t)cells, sizeof *air.mixed);
    columns_solve(&air, watch);
    const bool right = check(&air);
    free(shear);
    free(temperature);
    free(air.mixed);
    return right;
}
