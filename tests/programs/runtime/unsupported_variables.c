/* A request for a report that the runtime cannot make gets a warning. */
// env: NV_ACC_TIME=1 ACC_PROFLIB=libtool.so
// stderr: warning: NV_ACC_TIME is not supported
// stderr: warning: ACC_PROFLIB is not supported
#include <stdio.h>

int main(void) {
    long sum = 0;
#pragma acc parallel loop reduction(+ : sum)
    for (int i = 0; i < 100000; i++)
        sum += i;
    printf("%ld\n", sum);
    return 0;
}
