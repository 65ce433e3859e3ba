// default(present) copies nothing, so an absent array is an error.
// devices: emulate nvidia
// fails: energy
// stderr: run_default_present.c:9
#include <stdio.h>

int main(void) {
    static int energy[100];
#pragma acc kernels default(present)
    for (int i = 0; i < 100; i++)
        energy[i] = i;
    printf("not reached: %d\n", energy[0]);
    return 0;
}
