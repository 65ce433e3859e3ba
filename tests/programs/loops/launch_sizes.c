// num_gangs, num_workers and vector_length: constant, computed, odd, tiny and larger than the loop.
#include "../parts/support.h"

enum { ROWS = 23, COLUMNS = 5, DEPTH = 71 };
static int a[N], cube[ROWS][COLUMNS][DEPTH];

static void computed(int gangs, int workers, int lanes) {
    long sum = 0;
#pragma acc parallel num_gangs(gangs) num_workers(workers) vector_length(lanes) reduction(+:sum)
#pragma acc loop gang reduction(+:sum)
    for (int i = 0; i < ROWS; i++)
#pragma acc loop worker reduction(+:sum)
        for (int j = 0; j < COLUMNS; j++)
#pragma acc loop vector reduction(+:sum)
            for (int k = 0; k < DEPTH; k++)
                sum += cube[i][j][k] += i + j * k;
    SHOW(int, cube, "%d gangs, %d workers, %d lanes, sum %ld", gangs, workers, lanes, sum);
}

int main(void) {
    computed(1, 1, 1);
    computed(3, 2, 32);
    computed(7, 3, 20);
    computed(50, 4, 64);
    computed(2, 1, 100);
    computed(2, 1, 1024);
    computed(2, 32, 32);
#pragma acc parallel loop num_gangs(3) vector_length(48)
    for (int i = 0; i < N; i++)
        a[i] += i;
    SHOW(int, a, "few threads");
#pragma acc parallel loop gang num_gangs(70000) vector_length(1)
    for (int i = 0; i < N; i++)
        a[i] += 2;
    SHOW(int, a, "more gangs than iterations");
#pragma acc kernels num_gangs(4) num_workers(2) vector_length(64)
    for (int i = 0; i < N; i++)
        a[i] *= 3;
    SHOW(int, a, "on kernels");
    int evaluations = 0;
#pragma acc parallel loop num_gangs(++evaluations)
    for (int i = 0; i < N; i++)
        a[i]--;
    SHOW(int, a, "evaluated at most once: %d", evaluations <= 1);
    return 0;
}
