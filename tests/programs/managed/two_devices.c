// Managed memory follows its kernels from one device to another, and to the host.
// flags: -gpu=managed -acc=emulate,multicore
// devices: emulate
// env: GANGWAY_EMULATE_DEVICES=2
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int **rows = malloc(2 * sizeof *rows);
    rows[0] = calloc(5000, sizeof(int));
    rows[1] = calloc(5000, sizeof(int));
    for (int step = 0; step < 6; step++) {
        acc_set_device_num(step % 2, acc_device_nvidia);
#pragma acc parallel loop if(step != 4)
        for (int i = 0; i < 10000; i++)
            rows[i % 2][i / 2] += step;
    }
    printf("%d %d\n", rows[0][0], rows[1][4999]);
}
