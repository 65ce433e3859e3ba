// Private copies start from the original, where they should, and never change it.
#include "../parts/support.h"

static int out[N];

int main(void) {
    int implicit = 10, named = 20, hidden = 30, table[4] = {1, 2, 3, 4};
    struct { int a; double b[2]; } record = {5, {6, 7}};
    int *heap = malloc(300 * sizeof *heap);
    for (int i = 0; i < 300; i++)
        heap[i] = i;

#pragma acc parallel num_gangs(7) firstprivate(named, table, record, heap[100:200]) private(hidden)
    {
        implicit += 1;
        named += 2;
        hidden = 3;
        table[2] += 100;
        record.b[1] += 1000;
        heap[299] += 10000;
#pragma acc loop gang vector
        for (int i = 0; i < N; i++)
            out[i] = implicit + named + hidden + table[i % 4] + record.a + record.b[1] + heap[100 + i % 200];
    }
    printf("copies: %d %d %d\n", out[0], out[198], out[19999]);
    printf("originals: %d %d %d %d %g %d\n", implicit, named, hidden, table[2], record.b[1], heap[299]);

#pragma acc serial
    {
        implicit *= 2;
        out[0] = implicit;
    }
    printf("serial: %d %d\n", out[0], implicit);

#pragma acc kernels
    {
        implicit *= 3;
    }
    printf("kernels copies a scalar back: %d\n", implicit);

    int i = -5;
#pragma acc parallel loop private(hidden)
    for (i = 0; i < N; i++) {
        hidden = i;
        out[i] = hidden;
    }
    printf("index and private: %d %d %d\n", i, hidden, out[N - 1]);
    free(heap);
    return 0;
}
