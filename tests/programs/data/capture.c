/* Captured data keeps its values whatever the host does. */
// devices: emulate nvidia
#include <stdio.h>

enum { LENGTH = 100000 };
static int values[LENGTH];

int main(void) {
    for (int i = 0; i < LENGTH; i++)
        values[i] = 3;
    long sum = 0;
#pragma acc data copyin(capture : values)
    {
        for (int i = 0; i < LENGTH; i++)
            values[i] = 0;
#pragma acc parallel loop reduction(+ : sum)
        for (int i = 0; i < LENGTH; i++)
            sum += values[i]++;
    }
    printf("%ld %d\n", sum, values[LENGTH - 1]);
    return 0;
}
