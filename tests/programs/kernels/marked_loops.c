// `independent`, `seq` and `auto` inside `kernels`, and host code between regions.
#include "../parts/support.h"

static int a[N], b[N], order[N];

static int peek(void) {
    return a[N - 1];
}

int main(void) {
    FILL(int, a, 1);
    for (int i = 0; i < N; i++)
        order[i] = i * 7919 % N;
#pragma acc kernels
    {
#pragma acc loop independent
        for (int i = 0; i < N; i++)
            b[order[i]] = a[i];
#pragma acc loop seq
        for (int i = 1; i < N; i++)
            b[i] += b[i - 1];
#pragma acc loop auto
        for (int i = 0; i < N; i++)
            a[i] = b[i] % 100;
#pragma acc loop
        for (int i = 1; i < N; i++)
            a[i] ^= a[i - 1];
    }
    SHOW(int, a, "a plain loop directive promises nothing");

    // Whatever stays on the device between these regions, the host must see each change.
    int *alias = &a[5];
    long seen = 0;
    for (int step = 0; step < 9; step++) {
#pragma acc kernels
        for (int i = 0; i < N; i++)
            a[i] += step;
        if (step == 2)
            seen += peek();
        if (step == 4)
            *alias = -1000;
        if (step == 5)
            continue;
#pragma acc kernels
        for (int i = 0; i < N; i++)
            b[i] = a[i] + a[5];
        seen += b[step];
        if (step == 7)
            break;
    }
    SHOW(int, b, "host accesses between regions, %ld", seen);
    return 0;
}
