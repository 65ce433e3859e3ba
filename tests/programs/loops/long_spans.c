// An index may go further from its first value than its type can count.
// flags: -O2
#include <stdio.h>

static long rows[2000][3], line[20000];

int main(void) {
    int sum = 0, last = 0;
#pragma acc parallel loop reduction(+:sum)
    for (int i = -2000000000; i < 2000000000; i += 1000000)
        sum += i > 1000000000;
#pragma acc kernels
    for (int i = 2000000000; i > -2000000000; i -= 200000) {
        line[(2000000000L - i) / 200000] = i;
        last = i;
    }
#pragma acc parallel loop collapse(2)
    for (int i = -2000000000; i < 2000000000; i += 2000000)
        for (int j = 0; j < 3; j++)
            rows[(i + 2000000000L) / 2000000][j] += i;
    printf("%d %d %ld %ld\n", sum, last, line[19999], rows[1999][2]);
}
