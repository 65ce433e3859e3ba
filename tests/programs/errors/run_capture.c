/* A CPU accepts `capture` only where a separate copy would make no difference. */
// devices: multicore host
// fails: run_capture.c:15: runtime error: 'capture' asks for a separate copy of values
#include <stdio.h>

enum { LENGTH = 100000 };
static int values[LENGTH];

int main(void) {
#pragma acc parallel loop copy(capture : values)
    for (int i = 0; i < LENGTH; i++)
        values[i] += i;
    printf("%d\n", values[LENGTH - 1]);

#pragma acc data copyin(capture : values)
    values[0] = 1;
    return 0;
}
