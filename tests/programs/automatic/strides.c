// Linearized subscripts in the forms that programs use. Each loop is parallel, if need be under a
// run-time test, and the calls include strides for which that test must fail.
// no-remark: prevents parallelization
// remark: Generating implicit copyout(a[:
// remark: its subscripts stay apart, which is tested at run time
#include "../parts/support.h"

enum { SIZE = 30000 };
static int x[SIZE], y[SIZE];

static void dense(int rows, int columns, int *restrict a, const int *restrict b) {
#pragma acc kernels
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++)
            a[i * columns + j] = b[j * rows + i] + j;
}

static void padded(int rows, int columns, int pitch, int *a) {
#pragma acc kernels
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++)
            a[i * pitch + j] = (a[i * pitch + j] * 3 + i) % 1009;
}

static void edges(int n, int *a) {
#pragma acc kernels
    {
        for (int i = 0; i < n; i++) {
            a[i * n] = a[i * n + n - 2];
            a[i * n + n - 1] = a[i * n + 1];
        }
        for (int j = 0; j < n; j++) {
            a[j] = a[(n - 2) * n + j];
            a[(n - 1) * n + j] = a[n + j];
        }
    }
}

static void halo(int nx, int nz, int hs, int *out, const int *in) {
#pragma acc kernels
    for (int field = 0; field < 3; field++)
        for (int k = 0; k < nz; k++)
            for (int i = 0; i < nx; i++) {
                int at = field * (nz + 2 * hs) * (nx + 2 * hs) + (k + hs) * (nx + 2 * hs) + i + hs;
                out[at] = in[at - 1] + in[at + 1] + in[at - (nx + 2 * hs)] + in[at + nx + 2 * hs];
            }
}

static void planes(int nx, int ny, int nz, int plane, int *a) {
#pragma acc kernels
    for (int k = 0; k < nz; k++)
        for (int j = 0; j < ny; j++)
            for (int i = 0; i < nx; i++)
                a[k * plane + j * nx + i] = (a[k * plane + j * nx + i] * 3 + k) % 1009;
}

static void interleaved(int rows, int columns, int *a) {
#pragma acc kernels
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++)
            for (int c = 0; c < 3; c++)
                a[(i * columns + j) * 3 + c] += c + j;
}

static void spaced(int n, int step, int *a) {
#pragma acc kernels
    for (int i = 0; i < n; i++)
        a[i * step] = (a[i * step] * 3 + i) % 1009;
}

static void by_rows(int rows, int columns, int *a) {
#pragma acc kernels
    for (int i = 0; i < rows; i++) {
        int *row = a + i * columns;
        for (int j = columns - 1; j >= 0; j--)
            row[j] += i - j;
    }
}

static void unravelled(int rows, int columns, int *a) {
#pragma acc kernels
    for (int at = 0; at < rows * columns; at++) {
        const int i = at / columns, j = at % columns;
        a[i * columns + j] += i * j;
    }
}

static void blocked(int blocks, int size, int *a) {
#pragma acc kernels
    for (int block = 0; block < blocks; block++)
        for (int i = block * size; i < (block + 1) * size; i++)
            a[i] += block;
}

static void stepped(int first, int end, int step, int *a) {
#pragma acc kernels
    for (int i = first; i < end; i += step)
        a[i] += i;
}

static void with_unsigned(unsigned rows, unsigned columns, int *a, const int *b) {
#pragma acc kernels
    for (unsigned i = 1; i < rows - 1; i++)
        for (unsigned j = 1; j < columns - 1; j++)
            a[i * columns + j] = b[(i - 1) * columns + j] + b[i * columns + j + 1];
}

static void with_sizes(size_t rows, size_t columns, int *a, const int *b) {
#pragma acc kernels
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < columns; j++)
            if (i > 0 && j < columns - 1)
                a[i * columns + j] = b[(i - 1) * columns + j + 1];
}

static void triangle(int n, int *a) {
#pragma acc kernels
    for (int i = 0; i < n; i++)
        for (int j = 0; j < i; j++)
            a[i * n + j] = a[j * n + i] + 1;
}

static void periodic(int n, int *a, const int *b) {
#pragma acc kernels
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            const int up = i == 0 ? n - 1 : i - 1;
            a[i * n + j] = b[up * n + j] + b[i * n + (j + 1) % n] + b[i * n + (j + n - 1) % n];
        }
}

#define RUN(call)                                                                                  \
    do {                                                                                           \
        FILL(int, x, 1);                                                                           \
        FILL(int, y, 2);                                                                           \
        call;                                                                                      \
        SHOW(int, x, "%s", #call);                                                                 \
    } while (0)

int main(void) {
    RUN(dense(67, 131, x, y));
    RUN(dense(0, 131, x, y));
    RUN(dense(67, -1, x, y));
    RUN(padded(67, 131, 140, x));
    RUN(padded(67, 131, 131, x));
    RUN(padded(67, 131, 130, x));
    RUN(padded(67, 131, 0, x));
    RUN(padded(67, 131, -140, x + 20000));
    RUN(edges(131, x));
    RUN(edges(2, x));
    RUN(halo(67, 35, 2, x, y));
    RUN(halo(67, 35, 1, x, x));
    RUN(planes(33, 17, 9, 33 * 17, x));
    RUN(planes(33, 17, 9, 33 * 17 + 5, x));
    RUN(planes(33, 17, 9, 33 * 16, x));
    RUN(interleaved(67, 35, x));
    RUN(spaced(3000, 7, x));
    RUN(spaced(3000, 0, x));
    RUN(spaced(3000, -7, x + 25000));
    RUN(by_rows(67, 131, x));
    RUN(unravelled(67, 131, x));
    RUN(blocked(67, 131, x));
    RUN(stepped(5, 20000, 7, x));
    RUN(stepped(5, 5, 7, x));
    RUN(with_unsigned(67, 131, x, y));
    RUN(with_unsigned(67, 131, x, x));
    RUN(with_sizes(67, 131, x, y));
    RUN(with_sizes(67, 131, x, x));
    RUN(triangle(131, x));
    RUN(periodic(131, x, y));
    RUN(periodic(131, x, x));
    return 0;
}
