// Set-up and check of the 3-D heat kernel. The field is a product of sine waves, an eigenvector of
// the stencil, so every cell decays by a known factor at each step.
#include "problems.h"

#include <math.h>
#include <stdlib.h>

static const Heat cases[SIZE_COUNT] = {
    [SIZE_SMALL] = {.nx = 256, .ny = 256, .nz = 256, .steps = 50, .rate = 0.1},
    [SIZE_FULL] = {.nx = 512, .ny = 512, .nz = 512, .steps = 50, .rate = 0.1},
};

typedef struct {
    double *values;
    double eigenvalue; // Of the second difference.
} Wave;

static Wave make_wave(int cells, int half_periods) {
    const double angle = acos(-1.0) * half_periods / (cells - 1);
    const Wave wave = {allocate((size_t)cells, sizeof(double)), 2.0 * cos(angle) - 2.0};
    for (int i = 1; i < cells - 1; i++)
        wave.values[i] = sin(angle * i);
    return wave;
}

static void fill(const Heat *heat, const Wave waves[3]) {
#pragma omp parallel for
    for (int k = 0; k < heat->nz; k++)
        for (int j = 0; j < heat->ny; j++)
            for (int i = 0; i < heat->nx; i++) {
                const int cell = (k * heat->ny + j) * heat->nx + i;
                heat->field[cell] = waves[0].values[i] * waves[1].values[j] * waves[2].values[k];
                heat->spare[cell] = 0.0;
            }
}

static bool check(const Heat *heat, const Wave waves[3], int steps) {
    const double eigenvalue = waves[0].eigenvalue + waves[1].eigenvalue + waves[2].eigenvalue;
    const double decay = pow(1.0 + heat->rate * eigenvalue, steps);
    int wrong = 0;
#pragma omp parallel for reduction(+ : wrong)
    for (int k = 0; k < heat->nz; k++)
        for (int j = 0; j < heat->ny; j++)
            for (int i = 0; i < heat->nx; i++) {
                const double first = waves[0].values[i] * waves[1].values[j] * waves[2].values[k];
                const double last = heat->field[(k * heat->ny + j) * heat->nx + i];
                wrong += !(fabs(last - decay * first) <= 1e-11);
            }
    return expect_near("the number of wrong cells", wrong, 0, 0);
}

bool run_problem(const char *kernel, Size size, Stopwatch *watch) {
    (void)kernel;
    Heat heat = cases[size];
    const size_t cells = (size_t)heat.nx * (size_t)heat.ny * (size_t)heat.nz;
    const Wave waves[3] = {make_wave(heat.nx, 3), make_wave(heat.ny, 5), make_wave(heat.nz, 7)};
    heat.field = allocate(cells, sizeof *heat.field);
    heat.spare = allocate(cells, sizeof *heat.spare);
    fill(&heat, waves);
    heat_solve(&heat, watch);
    const bool right = check(&heat, waves, heat.steps * repetitions_run(watch));
    for (int axis = 0; axis < 3; axis++)
        free(waves[axis].values);
    free(heat.field);
    free(heat.spare);
    return right;
}
