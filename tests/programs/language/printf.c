// printf and assert in regions. Only one thread prints at a time, so the order is fixed.
#include "../parts/support.h"
#include <assert.h>

int main(void) {
    const float half = 0.5f;
    const char letter = 'x';
    printf("before\n");
#pragma acc serial
    {
        printf("plain text, 100%%\n");
        printf("%d %5u %ld %llx %c %s\n", -1, 2u, 3L << 40, 255ull, letter, "text");
        printf("%.2f %8.3e %g\n", half, 12345.678, 1e-3);
    }
    printf("between\n");
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        assert(i < N && "in range");
        if (i == 12345)
            printf("iteration %d\n", i);
    }
#pragma acc parallel num_gangs(1) num_workers(2) vector_length(64)
    printf("once, whatever the number of lanes\n");
    printf("after\n");
    return 0;
}
