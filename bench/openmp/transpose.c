// A transpose in OpenMP.
#include "problems.h"

void transpose_solve(const Transpose *transpose, Stopwatch *watch) {
    const int rows = transpose->rows, columns = transpose->columns;
    const double *in = transpose->in;
    double *out = transpose->out;

    while (next_repetition(watch)) {
        for (int pass = 0; pass < transpose->passes; pass++) {
#pragma omp parallel for
            for (int i = 0; i < rows; i++) {
                for (int j = 0; j < columns; j++)
                    out[j * rows + i] = in[i * columns + j];
            }
        }
    }
}
