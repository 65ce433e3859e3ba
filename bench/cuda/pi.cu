// pi in CUDA, with both divisions kept. The index is a double, which is exact below 2^53 and saves
// a slow conversion for each term.
#include "reduction.cuh"

constexpr int threads = 256;
constexpr int blocks = 16384;

static __global__ void sum_terms(int64_t terms, volatile double *result) {
    const int stride = gridDim.x * blockDim.x;
    const int first = blockIdx.x * blockDim.x + threadIdx.x;
    const int count = static_cast<int>((terms - first + stride - 1) / stride);
    double i = first, sum = 0.0;
#pragma unroll 4
    for (int done = 0; done < count; done++, i += stride) {
        const double t = (i + 0.05) / static_cast<double>(terms);
        sum += 4.0 / (1.0 + t * t);
    }
    reduce_grid<Sum>(sum, result);
}

double pi_solve(int64_t terms, Stopwatch *watch) {
    ReductionResult result;
    double sum = 0.0;
    while (next_repetition(watch)) {
        sum_terms<<<blocks, threads>>>(terms, result.slot);
        sum = result.take();
    }
    return sum / static_cast<double>(terms);
}
