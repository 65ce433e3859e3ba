// Asking for a device that does not exist is an error, not a quiet run on another.
// devices: emulate nvidia
// env: ACC_DEVICE_NUM=99
// fails: 99
#include <stdio.h>

int main(void) {
    int sum = 0;
#pragma acc parallel loop reduction(+:sum)
    for (int i = 0; i < 100; i++)
        sum += i;
    printf("not reached: %d\n", sum);
    return 0;
}
