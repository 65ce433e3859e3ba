// Private arrays whose size is known only at run time, at every level.
#include "../parts/support.h"

enum { COUNT = 1031, ROWS = 21 };
static int in[N], out[COUNT];

static void with_length(int length) {
    int scratch[length], *heap = malloc(length * sizeof *heap);
#pragma acc parallel loop gang vector private(scratch)
    for (int i = 0; i < COUNT; i++) {
        for (int k = 0; k < length; k++)
            scratch[k] = in[i + k];
        out[i] = scratch[in[i] % length] + sizeof scratch;
    }
    SHOW(int, out, "for each lane, %d", length);

#pragma acc parallel loop gang private(heap[0:length])
    for (int i = 0; i < ROWS; i++) {
#pragma acc loop vector
        for (int k = 0; k < length; k++)
            heap[k] = in[i * k];
        out[i] = heap[0] + heap[length - 1];
    }
    SHOW(int, out, "for each gang, %d", length);

#pragma acc parallel loop gang worker num_workers(4) private(scratch[0:length])
    for (int i = 0; i < ROWS; i++) {
#pragma acc loop vector
        for (int k = 0; k < length; k++)
            scratch[k] = i * k;
        out[i] += scratch[length / 2];
    }
    SHOW(int, out, "for each worker, %d", length);

#pragma acc parallel loop
    for (int i = 0; i < COUNT; i++) {
        int local[2][length];
        for (int k = 0; k < length; k++)
            local[0][k] = k, local[1][k] = i;
        const int *row = local[i % 2];
        out[i] = row[in[i] % length];
    }
    SHOW(int, out, "declared in the loop, %d", length);
    free(heap);
}

int main(void) {
    FILL(int, in, 1);
    with_length(1);
    with_length(33);
    with_length(257);
    return 0;
}
