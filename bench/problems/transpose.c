// Set-up and check of the transpose. Each element holds its own position.
#include "problems.h"

#include <stdlib.h>

static const Transpose cases[SIZE_COUNT] = {
    [SIZE_SMALL] = {.rows = 2400, .columns = 3200, .passes = 10},
    [SIZE_FULL] = {.rows = 8000, .columns = 12000, .passes = 50},
};

static bool check(const Transpose *transpose) {
    int wrong = 0;
#pragma omp parallel for reduction(+ : wrong)
    for (int j = 0; j < transpose->columns; j++)
        for (int i = 0; i < transpose->rows; i++)
            wrong += transpose->out[j * transpose->rows + i] != 1.0 + i * transpose->columns + j;
    return expect_near("the number of wrong elements", wrong, 0, 0);
}

bool run_problem(const char *kernel, Size size, Stopwatch *watch) {
    (void)kernel;
    Transpose transpose = cases[size];
    const int elements = transpose.rows * transpose.columns;
    double *in = allocate((size_t)elements, sizeof *in);
#pragma omp parallel for
    for (int i = 0; i < elements; i++)
        in[i] = 1.0 + i;
    transpose.in = in;
    transpose.out = allocate((size_t)elements, sizeof *transpose.out);
    transpose_solve(&transpose, watch);
    const bool right = check(&transpose);
    free(in);
    free(transpose.out);
    return right;
}
