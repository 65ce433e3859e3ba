// An inner loop that adds into one element sums in a scalar, unless it also reads that element.
// remark: c[i*n+j] is summed in a scalar, as a reduction
// remark: y[i] is summed in a scalar, as a reduction
// remark: rows[i][1] is summed in a scalar, where
#include "../parts/support.h"

enum { SIDE = 70 };
static long a[SIDE * SIDE], b[SIDE * SIDE], c[SIDE * SIDE];

static void product(int n) {
    int i, j, k;
#pragma acc kernels
    for (i = 0; i < n; i++)
        for (j = 0; j < n; j++)
            for (k = 0; k < n; k++)
                c[i * n + j] += a[i * n + k] * b[k * n + j];
    SHOW(long, c, "product of %d", n);
}

// Each iteration keeps to its own row, which may hold its sum.
static void row_sums(int n, int stride, long *y, const long *matrix) {
#pragma acc parallel loop
    for (int row = 0; row < n; row++) {
        const int i = row * stride;
        for (int k = 0; k <= row % 40; k++)
            y[i] -= matrix[row * n + k];
    }
}

static void through_pointers(long **rows) {
#pragma acc parallel loop copy(rows[0:SIDE][0:SIDE])
    for (int i = 0; i < SIDE; i++)
#pragma acc loop seq
        for (int k = i % 3; k < 20; k++)
            rows[i][1] += rows[i][k];
}

int main(void) {
    FILL(long, a, 1);
    FILL(long, b, 2);
    product(0);
    product(SIDE);
#pragma acc data copy(a, b)
    {
        row_sums(SIDE, 1, b, a);
        row_sums(SIDE, SIDE, a + 5, a);
    }
    SHOW(long, b, "sums apart");
    SHOW(long, a, "sums within their rows");
    long *rows[SIDE];
    for (int i = 0; i < SIDE; i++)
        rows[i] = c + i * SIDE;
    through_pointers(rows);
    SHOW(long, c, "through pointers");
    return 0;
}
