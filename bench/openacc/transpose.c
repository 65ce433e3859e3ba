// A transpose in OpenACC.
#include "problems.h"

void transpose_solve(const Transpose *transpose, Stopwatch *watch) {
    const int rows = transpose->rows, columns = transpose->columns;
    const double *in = transpose->in;
    double *out = transpose->out;

#pragma acc data copyin(in[0:rows * columns]) copyout(out[0:rows * columns])
    while (next_repetition(watch)) {
        for (int pass = 0; pass < transpose->passes; pass++) {
#pragma acc parallel loop collapse(2)
            for (int i = 0; i < rows; i++) {
                for (int j = 0; j < columns; j++)
                    out[j * rows + i] = in[i * columns + j];
            }
        }
    }
}
