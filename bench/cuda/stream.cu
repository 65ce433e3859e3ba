// Triad and dot product in CUDA: two kernels a pass, with 16-byte loads issued ahead of their use.
#include "reduction.cuh"

constexpr int threads = 1024;
constexpr int dot_pairs = 32;

static __global__ void triad(double scale, double2 *__restrict__ a, const double2 *__restrict__ b,
                             const double2 *__restrict__ c) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    const double2 left = b[i], right = c[i];
    a[i] = {left.x + scale * right.x, left.y + scale * right.y};
}

static __global__ void dot(const double2 *__restrict__ a, const double2 *__restrict__ b,
                           volatile double *result) {
    const int first = blockIdx.x * blockDim.x * dot_pairs + threadIdx.x;
    double sum = 0.0;
#pragma unroll
    for (int pair = 0; pair < dot_pairs; pair++) {
        const double2 left = a[first + pair * blockDim.x], right = b[first + pair * blockDim.x];
        sum += left.x * right.x + left.y * right.y;
    }
    reduce_grid<Sum>(sum, result);
}

double stream_solve(const Stream *stream, Stopwatch *watch) {
    const int n = stream->n;
    const int triad_blocks = whole_tiles(n, 2 * threads);
    const int dot_blocks = whole_tiles(n, 2 * dot_pairs * threads);
    const DeviceArray<double> a(n), b(stream->b, n), c(stream->c, n);
    ReductionResult result;
    double total = 0.0;
    while (next_repetition(watch)) {
        total = 0.0;
        for (int pass = 1; pass <= stream->passes; pass++) {
            triad<<<triad_blocks, threads>>>(pass, a.pairs(), b.pairs(), c.pairs());
            dot<<<dot_blocks, threads>>>(a.pairs(), b.pairs(), result.slot);
            total += result.take();
        }
    }
    a.download(stream->a);
    return total;
}
