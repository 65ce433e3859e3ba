// Several host threads run regions, reductions and data directives at once.
// flags: -pthread
#include "../parts/support.h"
#include <pthread.h>

enum { THREADS = 4, COUNT = 3001 };
static int shared[COUNT];
static long results[THREADS];

static void *work(void *result) {
    const int id = (int)((long *)result - results);
    int own[COUNT];
    long sum = 0;
    FILL(int, own, id);
    for (int round = 0; round < 10; round++) {
#pragma acc parallel loop copy(own) copyin(shared) reduction(+:sum)
        for (int i = 0; i < COUNT; i++)
            sum += own[i] += shared[i] + id;
    }
    *(long *)result = sum;
    return NULL;
}

int main(void) {
    pthread_t threads[THREADS];
    FILL(int, shared, 9);
#pragma acc data copyin(shared)
    {
        for (int t = 0; t < THREADS; t++)
            pthread_create(&threads[t], NULL, work, &results[t]);
        for (int t = 0; t < THREADS; t++)
            pthread_join(threads[t], NULL);
    }
    for (int t = 0; t < THREADS; t++)
        printf("thread %d: %ld\n", t, results[t]);
    return 0;
}
