// A section that overlaps a mapping without lying inside it: the message gives both.
// devices: emulate nvidia
// fails: wider
// stderr: density
// stderr: run_partly_present.c:12
#include <stdio.h>

int main(void) {
    static double density[100];
    double *wider = density;
#pragma acc enter data copyin(density[0:50])
#pragma acc parallel loop copy(wider[25:50])
    for (int i = 25; i < 75; i++)
        wider[i] = i;
    printf("not reached\n");
    return 0;
}
