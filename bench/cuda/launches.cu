// Many small kernels in CUDA, queued back to back with one wait at the end.
#include "device.cuh"

constexpr int threads = 256;

static __global__ void add(const double *__restrict__ x, double *__restrict__ y) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    y[i] += x[i];
}

void launches_solve(const Launches *launches, Stopwatch *watch) {
    const int blocks = whole_tiles(launches->n, threads);
    const DeviceArray<double> x(launches->x, launches->n), y(launches->y, launches->n);
    while (next_repetition(watch)) {
        for (int region = 0; region < launches->regions; region++)
            add<<<blocks, threads>>>(x.data, y.data);
        wait_for_device();
    }
    y.download(launches->y);
}
