// devices: emulate nvidia
// env: PGI_ACC_TIME=1
// stderr: Accelerator Kernel Timing data
// stderr:   main  NVIDIA  devicenum=0
// stderr:     17: data region reached 1 times
// stderr:         17: data copyin transfers: 2
// stderr:         17: data copyout transfers: 1
// stderr:     19: compute region reached 3 times
// stderr:         19: kernel launched 3 times
// stderr:             grid: [4]  block: [32]
// stderr:              device time(us): total=
// stderr:     22: update directive reached 3 times
#include <stdio.h>

int main(void) {
    float a[128] = {0}, b[128] = {1};
#pragma acc data copy(a) copyin(b)
    for (int step = 0; step < 3; step++) {
#pragma acc parallel loop num_gangs(4) vector_length(32)
        for (int i = 0; i < 128; i++)
            a[i] += b[i];
#pragma acc update self(a[0:1])
        printf("%g\n", a[0]);
    }
    return 0;
}
