// Reads and writes of one array that never meet in different iterations.
// remark: Loop is parallelizable
// no-remark: prevents parallelization
#include "../parts/support.h"

enum { SIDE = 131 };
static int a[N], square[SIDE][SIDE], order[N], b[N];
static struct { int key, value; } pairs[N];

int main(void) {
    FILL(int, a, 1);
    FILL(int, square, 2);
    FILL(int, order, 3);
#pragma acc kernels
    for (int i = 0; i < N / 2; i++)
        a[2 * i] += a[2 * i + 1] + a[2 * (N / 2 - 1 - i) + 1];
    SHOW(int, a, "even from odd");
#pragma acc kernels
    for (int i = 1; i < N - 1; i += 2)
        a[i] = a[i - 1] - a[i + 1];
    SHOW(int, a, "step of two");
#pragma acc kernels
    for (int i = 0; i < N / 2; i++) {
        const int held = a[i];
        a[i] = a[N - 1 - i];
        a[N - 1 - i] = held;
    }
    SHOW(int, a, "reversal");
#pragma acc kernels
    for (int i = 0; i < SIDE; i++)
        for (int j = 0; j < i; j++)
            square[i][j] += square[j][i];
    SHOW(int, square, "one triangle from the other");
#pragma acc kernels
    for (int i = 1; i < SIDE; i++)
        for (int j = 0; j < SIDE; j++)
            square[i][j] -= square[0][j];
    SHOW(int, square, "a fixed row");
#pragma acc kernels
    for (int i = 0; i < N; i++)
        b[i] = a[order[i]];
    SHOW(int, b, "gather");
#pragma acc kernels
    for (int i = 0; i < N; i++)
        pairs[i].key = b[i];
#pragma acc kernels
    for (int i = 1; i < N; i++)
        pairs[i].value = pairs[i - 1].key;
    SHOW(int, pairs, "different members");
    return 0;
}
