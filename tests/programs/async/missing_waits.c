/* The two waits that the runtime supplies when a program leaves them out. */
#include <stdio.h>

enum { LENGTH = 100000 };
static int values[LENGTH];

static long total(void) {
    long sum = 0;
    for (int i = 0; i < LENGTH; i++)
        sum += values[i];
    return sum;
}

int main(void) {
    for (int i = 0; i < LENGTH; i++)
        values[i] = 1;
#pragma acc data copy(values) async(1)
    {
#pragma acc parallel loop
        for (int i = 0; i < LENGTH; i++)
            values[i] += 2;
    }
#pragma acc wait(1)
    printf("after an asynchronous upload: %ld\n", total());

#pragma acc data copy(values)
    {
#pragma acc parallel loop async(2)
        for (int i = 0; i < LENGTH; i++)
            values[i] *= 5;
    }
    printf("after an asynchronous kernel: %ld\n", total());
    return 0;
}
