// Routines and declared data defined in another file.
// sources: parts/library.c
#include "../parts/support.h"
#include "parts/library.h"

static int out[N], rows[33][LIBRARY_WIDTH];

// The other file has a different function of this name.
static int helper(int x) {
    return x + 1;
}

int main(void) {
    for (int round = 1; round <= 2; round++) {
        set_offset(100 * round);
#pragma acc parallel loop
        for (int i = 0; i < N; i++)
            out[i] = look_up(helper(i)) + weights[i % 4] + offset;
        SHOW(int, out, "sequential routine, round %d", round);
    }
#pragma acc parallel loop gang copyout(rows)
    for (int i = 0; i < 33; i++)
        fill_row(rows[i], i);
    SHOW(int, rows, "vector routine");
    return 0;
}
