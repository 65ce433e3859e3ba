/* Only device code calls `twice`. With the files that define it, this prints 1000000. */
#include <stdio.h>

#pragma acc routine seq
long twice(long value);

int main(void) {
    long sum = 0;
#pragma acc parallel loop reduction(+ : sum)
    for (int i = 0; i < 1000; i++)
        sum += twice(i);
    printf("%ld\n", sum);
    return 0;
}
