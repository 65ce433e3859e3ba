// Subscripts with run-time strides, direct and through temporaries.
// remark: Loop is parallelizable
// no-remark: prevents parallelization
#include "../parts/support.h"

static double first[N], second[N];

static void box(int nx, int ny, int nz, const double *in, double *out) {
#pragma acc kernels
    for (int k = 1; k < nz - 1; k++)
        for (int j = 1; j < ny - 1; j++)
            for (int i = 1; i < nx - 1; i++)
                out[(k * ny + j) * nx + i] = in[(k * ny + j) * nx + i - 1] + in[(k * ny + j + 1) * nx + i] +
                                             in[(k - 1) * nx * ny + j * nx + i];
    SHOW(double, second, "direct, %d x %d x %d", nx, ny, nz);
}

static void with_halo(int nx, int nz, int halo, double *state) {
    int index, row;
#pragma acc kernels
    for (int field = 0; field < 3; field++)
        for (int k = 0; k < nz; k++) {
            row = field * (nz + 2 * halo) * (nx + 2 * halo) + (k + halo) * (nx + 2 * halo);
            for (int i = 0; i < nx; i++) {
                index = row + i + halo;
                state[index] = 2 * state[index] + field;
            }
        }
    SHOW(double, first, "temporaries, halo %d", halo);
}

// When the leading dimension is shorter than a row, the rows overlap and the order matters.
static void leading_dimension(int rows, int columns, int leading, double *matrix) {
#pragma acc kernels
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++)
            matrix[i * leading + j] = i - matrix[i * leading + j];
    SHOW(double, first, "%d x %d, leading dimension %d", rows, columns, leading);
}

static void column_major(size_t rows, size_t columns, double *matrix) {
#pragma acc kernels
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < columns; j++)
            *(matrix + i + j * rows) += i;
    SHOW(double, first, "column-major, %zu x %zu", rows, columns);
}

int main(void) {
    FILL(double, first, 1);
    FILL(double, second, 2);
    box(33, 19, 31, first, second);
    box(3, 3, 257, first, second);
    box(2, 50, 50, first, second);
    with_halo(67, 45, 2, first);
    with_halo(31, 1, 0, first);
    leading_dimension(131, 100, 150, first);
    leading_dimension(131, 100, 100, first);
    leading_dimension(131, 100, 99, first);
    leading_dimension(131, 100, 0, first);
    leading_dimension(131, 100, -100, first + 15000);
    column_major(257, 33, first);
    column_major(0, 33, first);
    return 0;
}
