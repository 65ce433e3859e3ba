/* Prints 499500 times SCALE. */
#include <stdio.h>

#ifndef SCALE
#define SCALE 1
#endif

int main(void) {
    long sum = 0;
#pragma acc parallel loop reduction(+ : sum)
    for (int i = 0; i < 1000; i++)
        sum += i * SCALE;
    printf("%ld\n", sum);
    return 0;
}
