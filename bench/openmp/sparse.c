// The sparse matrix-vector product in OpenMP.
#include "problems.h"

void sparse_solve(const Sparse *matrix, Stopwatch *watch) {
    const int rows = matrix->rows;
    const int *row_start = matrix->row_start, *column = matrix->column;
    const double *value = matrix->value, *x = matrix->x;
    double *y = matrix->y;

    while (next_repetition(watch)) {
        for (int product = 0; product < matrix->products; product++) {
#pragma omp parallel for
            for (int row = 0; row < rows; row++) {
                double sum = 0.0;
                for (int entry = row_start[row]; entry < row_start[row + 1]; entry++)
                    sum += value[entry] * x[column[entry]];
                y[row] = sum;
            }
        }
    }
}
