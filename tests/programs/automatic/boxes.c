// Inferred sections: nothing outside them is touched, and copyout is chosen only where the old
// contents cannot matter.
// remark: Generating implicit copyout(whole[2:n-2])
// remark: Generating implicit copy(even[
// remark: Generating implicit copy(early[
// remark: Generating implicit copy(diagonal[
// remark: Generating implicit copyout(product[:n][:n])
// remark: Generating implicit copyin(left[:n][:n])
// remark: the compiler finds no bounds for table[keys[i]]
#include "../parts/support.h"

enum { SIDE = 53 };
static int x[N], y[N], z[N];

static void guarded(int n, int *whole, const int *in, int *absent) {
#pragma acc kernels
    for (int i = 2; i < n; i++) {
        whole[i] = i + 1 < n ? in[i + 1] : in[i - 2];
        if (absent != NULL)
            absent[i] = 1;
    }
}

static void holes(int n, int *restrict even, int *restrict early) {
#pragma acc kernels
    {
        for (int i = 0; i < n; i += 2)
            even[i] = i;
        for (int i = 0; i < n; i++) {
            even[0] += early[n - 1 - i] % 2;
            early[i] = i;
        }
    }
}

static void square(int n, int product[n][n], const int left[n][n], int diagonal[n][n]) {
#pragma acc kernels
    for (int i = 0; i < n; i++) {
        diagonal[i][i] = 0;
        for (int j = 0; j < n; j++) {
            product[i][j] = 0;
            for (int k = 0; k < n; k++)
                product[i][j] += left[i][k] * left[k][j];
        }
    }
}

static void sometimes(int n, int rounds, int *out, int *other) {
#pragma acc kernels
    {
        for (int round = 0; round < rounds; round++)
            for (int i = 0; i < n; i++)
                out[i] = round;
        for (int i = 0; i < n; i++)
            other[i] = out[i];
    }
}

static void swapping(int n, int steps, int *now, int *next) {
    int *spare;
#pragma acc kernels
    for (int step = 0; step < steps; step++) {
        for (int i = 1; i < n - 1; i++)
            next[i] = (now[i - 1] + now[i + 1]) % 1009;
        spare = now;
        now = next;
        next = spare;
    }
    printf("%d\n", now == x);
}

static void gather(int n, double *out, const int *table, const int *keys) {
#pragma acc kernels
    for (int i = 0; i < n; i++)
        out[i] = table[keys[i]];
}

int main(void) {
    static double gathered[N];
    FILL(int, x, 1);
    FILL(int, y, 2);
    FILL(int, z, 3);
    guarded(N, x, y, NULL);
    guarded(1, NULL, NULL, NULL);
    guarded(1000, x + 5, y, z);
    holes(1001, x + 2000, y);
    SHOW(int, x, "guarded");
    SHOW(int, y, "holes");
    square(SIDE, (int(*)[SIDE])x, (const int(*)[SIDE])y, (int(*)[SIDE])z);
    SHOW(int, x, "product");
    SHOW(int, z, "diagonal");
    sometimes(N, 0, x, y);
    SHOW(int, y, "no rounds");
    sometimes(500, 2, x, y);
    swapping(N, 5, x, y);
    SHOW(int, x, "swapped");
    SHOW(int, y, "swapped");
    FILL(int, z, 4);
#pragma acc data copyin(x)
    gather(N, gathered, x, z);
    SHOW(double, gathered, "gathered");
    return 0;
}
