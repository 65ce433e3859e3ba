// A gang's private scalar keeps that gang's value from one gang loop to the next.
// devices: emulate nvidia multicore
#include <stdio.h>

int main(void) {
    int kept = 5, seen[8];
#pragma acc parallel private(kept) copyout(seen) num_gangs(8) vector_length(32)
    {
#pragma acc loop gang(static : 1)
        for (int i = 0; i < 8; i++)
            kept = 2 * i;
#pragma acc loop gang(static : 1)
        for (int i = 0; i < 8; i++)
            seen[i] = kept;
    }
    for (int i = 0; i < 8; i++)
        printf("%d%c", seen[i], i == 7 ? '\n' : ' ');
}
