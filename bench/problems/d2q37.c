// Set-up and check of the lattice Boltzmann kernels. The flow repeats every PERIOD columns, so the
// reference is a narrow lattice, which is stepped here by scattering, with no halo.
#include "../../examples/d2q37/lattice.h"
#include "problems.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { PERIOD = 15 };

static const struct {
    int nx, ny, steps, propagations;
} cases[SIZE_COUNT] = {[SIZE_SMALL] = {240, 512, 4, 20}, [SIZE_FULL] = {1920, 2048, 20, 50}};

typedef double Row[PERIOD][Q];

static void relax(const Boltzmann *flow, double f[Q]) {
    double density = 0.0, ux = 0.0, uy = 0.0, temperature = 0.0;
    for (int p = 0; p < Q; p++)
        density += f[p];
    for (int p = 0; p < Q; p++) {
        ux += f[p] * SPACING * ex[p] / density;
        uy += f[p] * SPACING * ey[p] / density;
    }
    for (int p = 0; p < Q; p++) {
        const double vx = SPACING * ex[p] - ux, vy = SPACING * ey[p] - uy;
        temperature += f[p] * (vx * vx + vy * vy) / (2.0 * density);
    }
    uy -= flow->tau * flow->gravity;
    temperature += flow->tau * (1.0 - flow->tau) * flow->gravity * flow->gravity / 2.0;
    for (int p = 0; p < Q; p++) {
        const double target =
            equilibrium(weight[p], SPACING * ex[p], SPACING * ey[p], density, ux, uy, temperature);
        f[p] += (target - f[p]) / flow->tau;
    }
}

static void step_reference(const Boltzmann *flow, int ny, Row *rows, Row *moved) {
#pragma omp parallel for
    for (int y = 0; y < ny; y++)
        for (int x = 0; x < PERIOD; x++)
            for (int p = 0; p < Q; p++) {
                const int to = y + ey[p];
                const int row = to < 0 ? -1 - to : to >= ny ? 2 * ny - 1 - to : to;
                const int arrives_as = row == to ? p : p - 2 * ey[p];
                moved[row][(x + ex[p] + PERIOD) % PERIOD][arrives_as] = rows[y][x][p];
            }
#pragma omp parallel for
    for (int y = 0; y < ny; y++)
        for (int x = 0; x < PERIOD; x++)
            relax(flow, memcpy(rows[y][x], moved[y][x], sizeof rows[y][x]));
}

static void fill(const Boltzmann *flow, int ny, Row *rows) {
    double(*f)[flow->width][flow->height] = (void *)flow->now;
    for (int y = 0; y < ny; y++)
        for (int x = 0; x < PERIOD; x++)
            for (int p = 0; p < Q; p++)
                rows[y][x][p] =
                    weight[p] * (1.0 + 0.1 * scattered((uint64_t)((y * PERIOD + x) * Q + p)));
#pragma omp parallel for collapse(2)
    for (int p = 0; p < Q; p++)
        for (int x = 0; x < flow->width; x++)
            for (int y = 0; y < ny; y++)
                f[p][x][HALO + y] = rows[y][(x + PERIOD - HALO) % PERIOD][p];
}

static bool check(const Boltzmann *flow, Row *rows) {
    double(*now)[flow->width][flow->height] = (void *)flow->now;
    double(*next)[flow->width][flow->height] = (void *)flow->next;
    int wrong = 0;
#pragma omp parallel for collapse(2) reduction(+ : wrong)
    for (int p = 0; p < Q; p++)
        for (int x = HALO; x < flow->width - HALO; x++)
            for (int y = HALO; y < flow->height - HALO; y++) {
                const double expected = rows[y - HALO][(x - HALO) % PERIOD][p];
                wrong += flow->only_propagates ? next[p][x][y] != now[p][x - ex[p]][y - ey[p]]
                                               : !(fabs(now[p][x][y] - expected) <= 1e-12);
            }
    return expect_near("the number of wrong populations", wrong, 0, 0);
}

bool run_problem(const char *kernel, Size size, Stopwatch *watch) {
    const int ny = cases[size].ny;
    const bool only_propagates = strcmp(kernel, "d2q37-propagate") == 0;
    Boltzmann flow = {.width = cases[size].nx + 2 * HALO,
                      .height = ny + 2 * HALO,
                      .steps = only_propagates ? cases[size].propagations : cases[size].steps,
                      .only_propagates = only_propagates,
                      .tau = 0.8,
                      .gravity = 1e-4};
    const size_t populations = Q * (size_t)flow.width * (size_t)flow.height;
    Row *rows = allocate(2 * (size_t)ny, sizeof *rows);
    flow.now = allocate(populations, sizeof *flow.now);
    flow.next = allocate(populations, sizeof *flow.next);
    fill(&flow, ny, rows);
    d2q37_solve(&flow, watch);
    for (int step = 0; !only_propagates && step < flow.steps * repetitions_run(watch); step++)
        step_reference(&flow, ny, rows, rows + ny);
    const bool right = check(&flow, rows);
    free(rows);
    free(flow.now);
    free(flow.next);
    return right;
}
