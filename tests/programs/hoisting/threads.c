// Each thread keeps its own data, and none is kept across the program's own synchronization.
// flags: -mp
// remark: it has OpenMP directives
#include <stdio.h>

enum { N = 64, THREADS = 3 };
static int shared[N], own[THREADS][N];

static void work(int *values) {
    for (int step = 0; step < 20; step++) {
#pragma acc parallel loop
        for (int i = 0; i < N; i++)
            values[i] += shared[i];
        values[step] += 1;
    }
}

int main(void) {
    for (int round = 0; round < 3; round++) {
#pragma acc parallel loop
        for (int i = 0; i < N; i++)
            shared[i] += i;
#pragma omp parallel for num_threads(THREADS)
        for (int thread = 0; thread < THREADS; thread++)
            work(own[thread]);
    }
    printf("%d %d %d\n", own[0][1], own[1][19], own[2][N - 1]);
    return 0;
}
