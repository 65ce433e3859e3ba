// NV_ACC_NOTIFY reports launches and transfers, with their variables and sizes.
// devices: emulate nvidia
// env: NV_ACC_NOTIFY=3
// stderr: launch CUDA kernel
// stderr: upload CUDA data
// stderr: download CUDA data
// stderr: function=main
// stderr: variable=source
// stderr: bytes=80044
// stderr: bytes=160088
// stderr: num_gangs=5
// stderr: vector_length=64
#include "../parts/support.h"

static int source[N];
static double target[N];

int main(void) {
    FILL(int, source, 4);
#pragma acc parallel loop gang vector num_gangs(5) vector_length(64) copyin(source) copyout(target)
    for (int i = 0; i < N; i++)
        target[i] = source[i];
    SHOW(double, target, "result");
    return 0;
}
