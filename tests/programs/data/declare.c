// declare at file scope and in functions.
#include "../parts/support.h"

static int scale, table[5] = {1, 2, 3, 4, 5}, linked[5] = {9, 8, 7, 6, 5}, scratch[N], *heap;
#pragma acc declare create(scale, heap) copyin(table) device_resident(scratch) link(linked)

#pragma acc routine seq
static int from_globals(int i) {
    return scale * table[i % 5] + heap[i];
}

#pragma acc routine seq
static int from_linked(int i) {
    return linked[i % 5];
}

static void needs_present(int *values) {
#pragma acc declare present(values[0:N])
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        values[i] += scratch[N - 1 - i];
}

static int in_function(int *values, int leave_early) {
    int local[N];
#pragma acc declare copy(values[0:N]) create(local)
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        local[i] = values[i] + 1;
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        values[i] = local[N - 1 - i];
    if (leave_early)
        return 1;
    needs_present(values);
    return 2;
}

int main(void) {
    static int out[N];
    heap = malloc(N * sizeof *heap);
    FILL_N(heap, N, 1);
    scale = 7;
#pragma acc update device(scale)
#pragma acc enter data copyin(heap[0:N])
#pragma acc parallel loop copyin(linked)
    for (int i = 0; i < N; i++)
        scratch[i] = from_globals(i) + from_linked(i);
#pragma acc exit data delete(heap[0:N])
    for (int early = 0; early < 2; early++) {
        const int exit_taken = in_function(out, early);
        SHOW(int, out, "left by return %d", exit_taken);
    }
#pragma acc serial present(table)
    table[2] = scratch[77];
#pragma acc update self(table)
    SHOW(int, table, "a global written on the device");
    free(heap);
    return 0;
}
