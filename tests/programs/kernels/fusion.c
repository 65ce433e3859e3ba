// Neighbouring nests run as one only where that gives the serial result.
// remark: 20, Fused with the loop at line 18, where a run-time test allows it
// remark: 22, Fused with the loop at line 18
// remark: 36, Fused with the loop at line 33
// no-remark: 39, Fused
// no-remark: 44, Fused
// no-remark: 47, Fused
// no-remark: 49, Fused
#include <stdio.h>

enum { N = 70 };
static int line[4 * N], a[N][N], b[N][N], c[N][N];

static long chain(int n, int *x, int *y, const int *z) {
    long sum = 0;
#pragma acc kernels present(line)
    {
        for (int i = 0; i < n; i++)
            x[i] = z[i] + i;
        for (int i = 0; i < n; i++)
            y[i] = 2 * z[i] + x[i];
        for (int i = 0; i < n; i++)
            sum += y[i] * (i + 1);
    }
    return sum;
}

static long grids(int n) {
    long sum = 0, check = 0;
    int i, j;
#pragma acc kernels
    {
        for (i = 1; i < n; i++)
            for (j = 1; j < n; j++)
                a[i][j] = i - 3 * j;
        for (i = 1; i < n; i++)
            for (j = 1; j < n; j++)
                b[i][j] = a[i][j] * a[i][j];
        for (i = 1; i < n; i++) // reads a neighbour
            for (j = 1; j < n; j++) {
                c[i][j] = b[i][j - 1];
                sum += c[i][j];
            }
        for (i = 1; i < n; i++) // needs the whole sum
            for (j = 1; j < n; j++)
                c[i][j] += (int)(sum % 100);
        for (i = 0; i < n; i++) // has other bounds
            check += c[i][i];
        for (i = 0; i < n; i++) // overwrites what the last one reads
            c[n - 1 - i][n - 1 - i] = 0;
    }
    return check + i + j;
}

int main(void) {
    const int starts[][3] = {{0, N, 2 * N}, {0, 1, 2 * N}, {1, N, 0}, {N, 0, 1}};
    for (int run = 0; run < 4; run++) {
        for (int i = 0; i < 4 * N; i++)
            line[i] = i % 7;
#pragma acc data copy(line)
        printf("%ld\n", chain(N, line + starts[run][0], line + starts[run][1], line + starts[run][2]));
    }
    printf("%ld\n", grids(N));
}
