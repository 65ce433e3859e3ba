// Set-up and check of the sparse product. The matrix is a 27-point stencil on a periodic cube with
// small integer entries, so that the reference is exact and never reads the stored matrix.
#include "problems.h"

#include <stdlib.h>

enum { ROW_LENGTH = 27 };

static const struct {
    int side;
    int products;
} cases[SIZE_COUNT] = {[SIZE_SMALL] = {100, 50}, [SIZE_FULL] = {200, 50}};

static int entry_column(int side, int row, int entry) {
    const int i = (row % side + entry % 3 - 1 + side) % side;
    const int j = (row / side % side + entry / 3 % 3 - 1 + side) % side;
    const int k = (row / side / side + entry / 9 - 1 + side) % side;
    return (k * side + j) * side + i;
}

static int entry_value(int row, int entry) {
    return 1 + (row + 7 * entry) % 31;
}

static int x_element(int row) {
    return 1 + row % 1021;
}

static bool check(const Sparse *matrix, int side) {
    int wrong = 0;
#pragma omp parallel for reduction(+ : wrong)
    for (int row = 0; row < matrix->rows; row++) {
        int sum = 0;
        for (int entry = 0; entry < ROW_LENGTH; entry++)
            sum += entry_value(row, entry) * x_element(entry_column(side, row, entry));
        wrong += matrix->y[row] != sum;
    }
    return expect_near("the number of wrong rows", wrong, 0, 0);
}

bool run_problem(const char *kernel, Size size, Stopwatch *watch) {
    (void)kernel;
    const int side = cases[size].side;
    const int rows = side * side * side;
    int *row_start = allocate((size_t)rows + 1, sizeof *row_start);
    int *column = allocate((size_t)rows * ROW_LENGTH, sizeof *column);
    double *value = allocate((size_t)rows * ROW_LENGTH, sizeof *value);
    double *x = allocate((size_t)rows, sizeof *x);
    double *y = allocate((size_t)rows, sizeof *y);
#pragma omp parallel for
    for (int row = 0; row < rows; row++) {
        row_start[row + 1] = (row + 1) * ROW_LENGTH;
        x[row] = x_element(row);
        for (int entry = 0; entry < ROW_LENGTH; entry++) {
            column[row * ROW_LENGTH + entry] = entry_column(side, row, entry);
            value[row * ROW_LENGTH + entry] = entry_value(row, entry);
        }
    }
    const Sparse matrix = {rows, cases[size].products, row_start, column, value, x, y};
    sparse_solve(&matrix, watch);
    const bool right = check(&matrix, side);
    free(row_start);
    free(column);
    free(value);
    free(x);
    free(y);
    return right;
}
