// `present` on data that is not on the device names the variable and the line.
// devices: emulate nvidia
// fails: pressure
// stderr: run_absent.c:10
#include <stdio.h>

int main(void) {
    static double pressure[100];
    printf("output before the error is kept\n");
#pragma acc parallel loop present(pressure)
    for (int i = 0; i < 100; i++)
        pressure[i] = i;
    printf("not reached\n");
    return 0;
}
