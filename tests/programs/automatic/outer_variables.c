// Indices, temporaries and scratch arrays that are declared before the construct, as in older C.
// no-remark: of i prevents parallelization
// no-remark: of j prevents parallelization
// no-remark: of k prevents parallelization
// no-remark: of s prevents parallelization
// no-remark: of sum prevents parallelization
// no-remark: of last prevents parallelization
// no-remark: of gap prevents parallelization
// no-remark: of window prevents parallelization
// no-remark: of a prevents parallelization
// no-remark: of b prevents parallelization
// no-remark: of c prevents parallelization
// remark: Generating implicit reduction(max:largest)
// remark: Generating implicit reduction(+:total)
#include "../parts/support.h"

#include <math.h>

enum { SIDE = 61 };
static double a[SIDE][SIDE], b[SIDE][SIDE], c[SIDE][SIDE];

static void product(int n, int depth) {
    int i, j, k;
    double sum;
    for (i = 0; i < n; i++)
        c[i][0] = -1;
#pragma acc kernels
    for (i = 0; i < n; i++)
        for (j = 0; j < n; j++) {
            sum = 0;
            for (k = 0; k < depth; k++)
                sum += a[i][k] * b[k][j];
            c[i][j] = sum;
        }
    SHOW(double, c, "product %d %d", n, depth);
}

static void indices_survive(int n, int m) {
    int i = -1, j = -2, k = -3;
    double last = -4;
#pragma acc kernels
    for (i = n - 1; i >= 0; i -= 2)
        for (j = 0; j < m; j++) {
            last = a[i][j];
            for (k = j; k <= i + 3; k += 3)
                last += k;
            c[i][j] = last;
        }
    SHOW(double, c, "left %d %d %d %g", i, j, k, last);
}

static void conditional_temporaries(int n) {
    int i, j;
    double gap, largest = 0, total = 0;
#pragma acc kernels
    for (i = 0; i < n; i++)
        for (j = i + 1; j < n; j++)
            if (a[i][j] > 20) {
                gap = fabs(a[i][j] - b[j][i]);
                total += gap;
                if (gap > largest)
                    largest = gap;
            }
    for (i = 0; i < 2; i++) {
        gap = largest + i;
        printf("%g %g\n", gap, total);
    }
}

static void scratch(int n) {
    double window[3];
    int i, j, s;
#pragma acc kernels
    for (i = 0; i < n; i++)
        for (j = 1; j < n - 1; j++) {
            for (s = 0; s < 3; s++)
                window[s] = a[i][j + s - 1];
            c[i][j] = window[0] - 2 * window[1] + window[2];
        }
    SHOW(double, c, "scratch");
}

static void marked(int n) {
    int i, j, where = -1;
    double t, whole;
#pragma acc parallel loop copy(where)
    for (i = 0; i < n; i++) {
        for (j = 0; j < n; j++) {
            if (a[i][j] > 50)
                t = b[i][j];
            c[i][j] = a[i][j] > 50 ? t : modf(a[i][j] / 2, &whole) * 2 + whole;
            if (i == 40 && j == 7) {
                where = i + j;
                c[i][j] = where;
            }
        }
    }
    SHOW(double, c, "marked %d", where);
}

int main(void) {
    FILL(double, a, 1);
    FILL(double, b, 2);
    product(SIDE, SIDE);
    product(SIDE, 0);
    indices_survive(SIDE, 50);
    indices_survive(SIDE - 1, 0);
    indices_survive(0, 50);
    conditional_temporaries(SIDE);
    scratch(SIDE);
    marked(SIDE);
    return 0;
}
