// Under -gpu=managed, host code calls the array back in every step.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    double *field = calloc(4096, sizeof *field), total = 0;
    for (int step = 0; step < 6; step++) {
#pragma acc parallel loop
        for (int i = 0; i < 4096; i++)
            field[i] += 1;
        total += field[2000];
    }
    printf("%g\n", total);
    return fwrite(field, sizeof *field, 4096, fopen("field", "w")) != 4096;
}
