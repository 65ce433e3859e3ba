// Set-up and check of the two Laplace kernels.
//
// The reference does no 2-D sweep. The steady state is proportional to i j, so the initial error
// is a product of two ramps, and a 2-D sweep is the mean of a 1-D sweep along each axis. After k
// sweeps the error is therefore a binomial mixture of products of ramps swept m and k - m times.
#include "problems.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    int n;
    int max_sweeps;
    double tolerance;
    int expected_sweeps;
} Case;

static const Case converging_cases[SIZE_COUNT] = {
    [SIZE_SMALL] = {400, 4000, 0.01, 3054},
    [SIZE_FULL] = {1000, 4000, 0.01, 3372},
};

static const Case large_cases[SIZE_COUNT] = {
    [SIZE_SMALL] = {4000, 20, 0.0, 20},
    [SIZE_FULL] = {8000, 200, 0.0, 200},
};

typedef struct {
    int n;
    int sweeps;
    double *ramps;   // Element i * (sweeps + 1) + m is cell i of the ramp after m 1-D sweeps.
    double *weights; // The binomial distribution of m.
} Reference;

static size_t cell_index(int n, int i, int j) {
    return (size_t)i * (size_t)(n + 2) + (size_t)j;
}

void laplace_reset(const Laplace *plate) {
    const int n = plate->n;
#pragma omp parallel for
    for (int i = 0; i <= n + 1; i++) {
        for (int j = 0; j <= n; j++)
            plate->previous[cell_index(n, i, j)] = i == n + 1 ? (100.0 / n) * j : 0.0;
        plate->previous[cell_index(n, i, n + 1)] = (100.0 / n) * i;
    }
}

static Reference make_reference(int n, int sweeps) {
    const size_t width = (size_t)sweeps + 1;
    double *ramps = allocate(((size_t)n + 2) * width, sizeof *ramps);
    double *weights = allocate(width, sizeof *weights);
    for (int m = 0; m <= sweeps; m++) {
        for (size_t i = 1; i <= (size_t)n; i++) {
            double *cell = &ramps[i * width + (size_t)m];
            *cell = m == 0 ? (double)i : 0.5 * (*(cell - width - 1) + *(cell + width - 1));
        }
        weights[m] = (double)expl(lgammal(sweeps + 1) - lgammal(m + 1) - lgammal(sweeps - m + 1) -
                                  sweeps * logl(2));
    }
    return (Reference){.n = n, .sweeps = sweeps, .ramps = ramps, .weights = weights};
}

static bool check_cell(const Laplace *plate, const Reference *reference, int i, int j) {
    const int n = reference->n;
    const int sweeps = reference->sweeps;
    const double *down = &reference->ramps[(size_t)i * ((size_t)sweeps + 1)];
    const double *across = &reference->ramps[(size_t)j * ((size_t)sweeps + 1)];
    double error = 0.0;
    for (int m = 0; m <= sweeps; m++)
        error += reference->weights[m] * down[m] * across[sweeps - m];
    const double expected = 100.0 / n / (n + 1) * ((double)i * j - error);
    return expect_near("a cell", plate->previous[cell_index(n, i, j)], expected, 1e-9);
}

// Checks the diagonal, and some whole rows and columns where the heat has reached.
static bool check_cells(const Laplace *plate) {
    const int n = plate->n;
    const Reference reference = make_reference(n, plate->sweeps);
    bool right = true;
    for (int i = 1; i <= n && right; i++) {
        right = check_cell(plate, &reference, i, i);
        for (int depth = 1; depth <= 64 && right; depth *= 4)
            right = check_cell(plate, &reference, i, n + 1 - depth) &&
                    check_cell(plate, &reference, n + 1 - depth, i);
    }
    free(reference.ramps);
    free(reference.weights);
    return right;
}

// The largest change never grows and falls about as 1 / sweeps, so one more sweep brackets it.
static bool check_change(const Laplace *plate) {
    const int n = plate->n;
    double following = 0.0;
#pragma omp parallel for reduction(max : following)
    for (int i = 1; i <= n; i++) {
        for (int j = 1; j <= n; j++) {
            const double *cell = &plate->previous[cell_index(n, i, j)];
            const double mean = 0.25 * (cell[n + 2] + cell[-n - 2] + cell[1] + cell[-1]);
            following = fmax(following, fabs(mean - *cell));
        }
    }
    const double margin = following / plate->sweeps;
    return expect_near("the last change", plate->change, following + margin, margin);
}

bool run_problem(const char *kernel, Size size, Stopwatch *watch) {
    const Case *chosen =
        &(strcmp(kernel, "laplace-large") == 0 ? large_cases : converging_cases)[size];
    const size_t cells = cell_index(chosen->n, chosen->n + 2, 0);
    Laplace plate = {.n = chosen->n,
                     .max_sweeps = chosen->max_sweeps,
                     .tolerance = chosen->tolerance,
                     .previous = allocate(cells, sizeof(double)),
                     .next = allocate(cells, sizeof(double))};
    laplace_solve(&plate, watch);
    const bool right =
        expect_near("the number of sweeps", plate.sweeps, chosen->expected_sweeps, 0) &&
        check_cells(&plate) && check_change(&plate);
    free(plate.previous);
    free(plate.next);
    return right;
}
