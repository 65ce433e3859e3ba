// Column physics in CUDA, built for one number of levels so that no work array is in local memory.
// A thread loads its whole column first. The temperature, in shared memory, is overwritten by the
// solution, and the shear, in registers, by the upper diagonal.
#include "device.cuh"

constexpr int threads = 64;
constexpr int levels = 48;

static __global__ void __launch_bounds__(threads)
    mix(int columns, const double *__restrict__ shear, const double *__restrict__ temperature,
        double *__restrict__ mixed) {
    __shared__ double values[levels][threads];
    const int lane = threadIdx.x, i = blockIdx.x * threads + lane;
    double upper[levels];
#pragma unroll
    for (int k = 0; k < levels; k++)
        values[k][lane] = temperature[k * columns + i];
#pragma unroll
    for (int k = 0; k < levels - 1; k++)
        upper[k] = shear[(k + 1) * columns + i];
    // Keeps the loads above from sinking to their uses.
    __syncthreads();

    double below = 0.0, value = 0.0;
#pragma unroll
    for (int k = 0; k < levels; k++) {
        const double here = values[k][lane];
        double above = 0.0;
        if (k < levels - 1) {
            const double lapse = values[k + 1][lane] - here;
            above = upper[k] / (1.0 + lapse * lapse);
        }
        if (k == 0) {
            upper[k] = above / (1.0 + above);
            value = here / (1.0 + above);
        } else {
            const double pivot = 1.0 / (1.0 + above + below * (1.0 - upper[k - 1]));
            upper[k] = above * pivot;
            value = (here + below * value) * pivot;
        }
        values[k][lane] = value;
        below = above;
    }

    mixed[(levels - 1) * columns + i] = value;
#pragma unroll
    for (int k = levels - 2; k >= 0; k--) {
        value = values[k][lane] + upper[k] * value;
        mixed[k * columns + i] = value;
    }
}

void columns_solve(const Columns *air, Stopwatch *watch) {
    require(air->levels == levels, "the kernel is built for another number of levels");
    const size_t cells = static_cast<size_t>(air->columns) * levels;
    const DeviceArray<double> shear(air->shear, cells), temperature(air->temperature, cells);
    const DeviceArray<double> mixed(cells);
    const int blocks = whole_tiles(air->columns, threads);
    while (next_repetition(watch)) {
        for (int pass = 0; pass < air->passes; pass++)
            mix<<<blocks, threads>>>(air->columns, shear.data, temperature.data, mixed.data);
        wait_for_device();
    }
    mixed.download(air->mixed);
}
