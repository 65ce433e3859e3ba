// Without the pool, an allocation takes just its size from the device, and gives it back at once.
// devices: emulate
// env: NV_ACC_POOL_ALLOC=0
#include <openacc.h>
#include <stdio.h>

static size_t taken(void) {
    return acc_get_memory() - acc_get_free_memory();
}

int main(void) {
    void *memory = acc_malloc(1000);
    printf("%zu bytes, ", taken());
    acc_free(memory);
    printf("then %zu\n", taken());

    int values[101], sum = 0;
#pragma acc parallel loop copyout(values) reduction(+ : sum)
    for (int i = 0; i < 101; i++)
        sum += values[i] = i;
    printf("%d %d\n", values[100], sum);
    return 0;
}
