// Long runs of small regions, which a GPU takes as graphs. The steps do not commute, so one that is
// lost, repeated or out of order changes the result.
#include <stdio.h>

enum { N = 100 };
static unsigned a[N];

static void run(unsigned steps, unsigned odd_step, unsigned factor) {
    for (unsigned step = 0; step < steps; step++) {
        const unsigned term = step == odd_step ? 11 : 1 + step % 3;
#pragma acc parallel loop present(a)
        for (int i = 0; i < N; i++)
            a[i] = a[i] * factor + term;
#pragma acc parallel loop present(a)
        for (int i = 0; i < N; i++)
            a[i] ^= a[i] >> 7;
    }
#pragma acc update self(a)
    printf("%u\n", a[N - 1]);
}

int main(void) {
#pragma acc data copy(a)
    {
        run(500, 500, 3);
        run(401, 400, 3);
        run(700, 333, 3);
        run(300, 100, 5);
    }
}
