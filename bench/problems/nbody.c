// Set-up and check of the n-body kernel. The reference is a sample of bodies in double precision.
#include "problems.h"

#include <math.h>
#include <stdlib.h>

enum { SAMPLE_STRIDE = 127 };

static const int body_counts[SIZE_COUNT] = {[SIZE_SMALL] = 12288, [SIZE_FULL] = 131072};

static float next_uniform(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (float)(*state >> 40U) / (float)(1 << 24);
}

static bool body_is_right(const Bodies *bodies, int i) {
    double ax = 0.0, ay = 0.0, az = 0.0, magnitudes = 0.0;
    for (int j = 0; j < bodies->n; j++) {
        const double dx = (double)bodies->x[j] - bodies->x[i];
        const double dy = (double)bodies->y[j] - bodies->y[i];
        const double dz = (double)bodies->z[j] - bodies->z[i];
        const double square = dx * dx + dy * dy + dz * dz + bodies->softening;
        const double pull = bodies->mass[j] / (square * sqrt(square));
        ax += pull * dx;
        ay += pull * dy;
        az += pull * dz;
        magnitudes += pull * (fabs(dx) + fabs(dy) + fabs(dz));
    }
    const double error =
        fabs(bodies->ax[i] - ax) + fabs(bodies->ay[i] - ay) + fabs(bodies->az[i] - az);
    return error <= 5e-5 * magnitudes;
}

static bool check(const Bodies *bodies) {
    int wrong = 0;
#pragma omp parallel for reduction(+ : wrong)
    for (int i = bodies->n - 1; i >= 0; i -= SAMPLE_STRIDE)
        wrong += !body_is_right(bodies, i);
    return expect_near("the number of wrong bodies", wrong, 0, 0);
}

bool run_problem(const char *kernel, Size size, Stopwatch *watch) {
    (void)kernel;
    const size_t n = (size_t)body_counts[size];
    float *inputs = allocate(4 * n, sizeof *inputs);
    float *outputs = allocate(3 * n, sizeof *outputs);
    uint64_t state = 1;
    for (size_t i = 0; i < 4 * n; i++)
        inputs[i] = next_uniform(&state);
    const Bodies bodies = {.n = body_counts[size],
                           .passes = 3,
                           .softening = 1e-4F,
                           .x = inputs,
                           .y = inputs + n,
                           .z = inputs + 2 * n,
                           .mass = inputs + 3 * n,
                           .ax = outputs,
                           .ay = outputs + n,
                           .az = outputs + 2 * n};
    nbody_solve(&bodies, watch);
    const bool right = check(&bodies);
    free(inputs);
    free(outputs);
    return right;
}
