// Hoisted data makes way when the device is full.
// devices: emulate
// env: GANGWAY_EMULATE_MEMORY=8M
#include <stdio.h>

enum { PARTS = 6, N = 1 << 18 };
static double parts[PARTS][N];

int main(void) {
    for (int step = 0; step < 2 * PARTS; step++) {
        double *part = parts[step % PARTS];
#pragma acc parallel loop copy(part[0:N])
        for (int i = 0; i < N; i += 4096)
            part[i] += step;
    }
    for (int index = 0; index < PARTS; index++)
        printf("%g\n", parts[index][4096]);
    return 0;
}
