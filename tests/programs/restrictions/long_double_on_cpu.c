// flags: -acc=multicore,host
#include <stdio.h>

int main(void) {
    long double sum = 0;
#pragma acc parallel loop reduction(+:sum)
    for (int i = 0; i < 1000; i++)
        sum += 0x1p53L + i % 2;
    printf("%.0Lf\n", sum);
    return 0;
}
