// Real dependences stay sequential, and the remark names the variable.
// remark: Loop carried dependence of flow prevents parallelization
// remark: Loop carried dependence of anti prevents parallelization
#include "../parts/support.h"

enum { COUNT = 5003, SIDE = 71 };
static int flow[COUNT], anti[COUNT], a[COUNT], keys[COUNT], bins[100], square[SIDE][SIDE];

static void shifted(int distance) {
#pragma acc kernels
    for (int i = 1000; i < 3000; i++)
        a[i + distance] = a[i] % 1000 + 1;
    SHOW(int, a, "distance %d", distance);
}

int main(void) {
    FILL(int, flow, 1);
    FILL(int, anti, 2);
    FILL(int, a, 3);
    FILL(int, keys, 4);
    FILL(int, square, 5);
#pragma acc kernels
    for (int i = 1; i < COUNT; i++)
        flow[i] += flow[i - 1];
    SHOW(int, flow, "read after write");
#pragma acc kernels
    for (int i = 0; i < COUNT - 1; i++)
        anti[i] = anti[i + 1];
    SHOW(int, anti, "write after read");
#pragma acc kernels
    for (int i = 0; i < COUNT; i++)
        a[i / 2] = i;
    SHOW(int, a, "write after write");
#pragma acc kernels
    for (int i = 0; i < COUNT; i++)
        a[i] += a[2500];
    SHOW(int, a, "one element in the middle");
#pragma acc kernels
    for (int i = 0; i < COUNT; i++)
        a[(unsigned char)i] -= i;
    SHOW(int, a, "a subscript that wraps");
#pragma acc kernels
    for (int i = 0; i < COUNT; i++)
        bins[keys[i]] += i;
    SHOW(int, bins, "histogram");
    shifted(0);
    shifted(1);
    shifted(-700);
    shifted(1999);
    shifted(2000);

    int before = 9, seen = 0, i;
#pragma acc kernels
    for (i = 0; i < COUNT; i++) {
        if (keys[i] > 80)
            seen = keys[i];
        a[i] = before + seen;
        before = keys[i];
    }
    SHOW(int, a, "scalars from earlier iterations");
#pragma acc kernels
    for (i = 0; i < COUNT; i++) {
        if (i > 300 && keys[i] == 7)
            break;
        a[i] = 0;
    }
    SHOW(int, a, "early exit at %d", i);
#pragma acc kernels
    for (i = 0; i < COUNT; i++) {
        a[i] += 1;
        i += keys[i] % 3;
    }
    SHOW(int, a, "the body moves the index");
    int limit = COUNT;
#pragma acc kernels
    for (i = 0; i < limit; i++)
        limit -= keys[i] % 2;
    printf("the body moves the bound: %d\n", limit);

#pragma acc kernels
    for (i = 1; i < SIDE - 1; i++)
        for (int j = 1; j < SIDE - 1; j++)
            square[i][j] = (square[i - 1][j] + square[i][j - 1] + square[i + 1][j] + square[i][j + 1]) / 4;
    SHOW(int, square, "Gauss-Seidel");
#pragma acc kernels
    for (i = 0; i < 70; i++)
        for (int j = 0; j <= 70; j++)
            a[i * 70 + j] = 2 * a[i * 70 + j] + i;
    SHOW(int, a, "rows that overlap by one");
    return 0;
}
