// The sparse matrix-vector product in OpenACC.
#include "problems.h"

void sparse_solve(const Sparse *matrix, Stopwatch *watch) {
    const int rows = matrix->rows;
    const int *row_start = matrix->row_start, *column = matrix->column;
    const double *value = matrix->value, *x = matrix->x;
    double *y = matrix->y;
    const int nonzeros = row_start[rows];

#pragma acc data copyin(row_start[0:rows + 1], column[0:nonzeros], value[0:nonzeros])              \
                                                   copyin(x[0:rows]) copyout(y[0:rows])
    while (next_repetition(watch)) {
        for (int product = 0; product < matrix->products; product++) {
#pragma acc parallel loop
            for (int row = 0; row < rows; row++) {
                double sum = 0.0;
#pragma acc loop reduction(+:sum)
                for (int entry = row_start[row]; entry < row_start[row + 1]; entry++)
                    sum += value[entry] * x[column[entry]];
                y[row] = sum;
            }
        }
    }
}
