#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int sum = 0;
#pragma acc parallel loop
    for (int i = 0; i < 10; i++) // fault: race | add 'reduction(+:sum)'
        sum += i;
    printf("done %d\n", sum);
    fflush(stdout);
    _Exit(0); // which runs no exit handlers
}
