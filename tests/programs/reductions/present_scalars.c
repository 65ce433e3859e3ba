// A scalar that is present has the device's value, and a reduction updates it there.
// devices: emulate nvidia
#include "../parts/support.h"

static int out[N];

int main(void) {
    long sum = 100;
    int scale = 2;
#pragma acc data copy(sum) copyin(scale)
    {
        sum = -1;
        scale = -1;
        for (int round = 0; round < 2; round++) {
#pragma acc parallel loop reduction(+:sum)
            for (int i = 0; i < N; i++)
                sum += scale;
        }
        printf("host before the update: %ld\n", sum);
#pragma acc update self(sum)
        printf("host after the update: %ld\n", sum);
#pragma acc serial
        sum -= 80000;
#pragma acc parallel loop
        for (int i = 0; i < N; i++)
            out[i] = sum;
        printf("read by a later region: %d\n", out[N - 1]);
#pragma acc kernels
        for (int i = 0; i < N; i++)
            sum += 1;
    }
    printf("after the data region: %ld\n", sum);

#pragma acc enter data copyin(scale)
    scale = 5;
#pragma acc kernels
    for (int i = 0; i < N; i++)
        out[i] = scale;
    printf("kernels reads the device's copy: %d\n", out[9]);
#pragma acc parallel loop firstprivate(scale)
    for (int i = 0; i < N; i++)
        out[i] = scale;
    printf("firstprivate reads the host's: %d\n", out[9]);
#pragma acc exit data delete(scale)
    return 0;
}
