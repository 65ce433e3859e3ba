// A histogram in CUDA. Each block counts into shared memory, from 16-byte loads issued ahead of
// their use, and adds its counts to the result once.
#include "device.cuh"

constexpr int threads = 512;
constexpr int loads = 4;
constexpr int rounds = 8;
constexpr int most_bins = 1024;

static __global__ void count(int bins, const float4 *__restrict__ samples, int *counts) {
    __shared__ int own[most_bins];
    for (int bin = threadIdx.x; bin < bins; bin += threads)
        own[bin] = 0;
    __syncthreads();
    const float scale = static_cast<float>(bins);
    samples += blockIdx.x * rounds * loads * threads + threadIdx.x;
    for (int round = 0; round < rounds; round++) {
        float4 four[loads];
#pragma unroll
        for (int load = 0; load < loads; load++)
            four[load] = samples[(round * loads + load) * threads];
#pragma unroll
        for (int load = 0; load < loads; load++) {
            atomicAdd(&own[static_cast<int>(four[load].x * scale)], 1);
            atomicAdd(&own[static_cast<int>(four[load].y * scale)], 1);
            atomicAdd(&own[static_cast<int>(four[load].z * scale)], 1);
            atomicAdd(&own[static_cast<int>(four[load].w * scale)], 1);
        }
    }
    __syncthreads();
    for (int bin = threadIdx.x; bin < bins; bin += threads)
        atomicAdd(&counts[bin], own[bin]);
}

void histogram_solve(const Histogram *histogram, Stopwatch *watch) {
    const int bins = histogram->bins;
    require(bins <= most_bins, "the bins must fit in shared memory");
    const int blocks = whole_tiles(histogram->n, 4 * rounds * loads * threads);
    const DeviceArray<float> samples(histogram->samples, histogram->n);
    const DeviceArray<int> counts(bins);
    const float4 *fours = reinterpret_cast<const float4 *>(samples.data);
    while (next_repetition(watch)) {
        for (int pass = 0; pass < histogram->passes; pass++) {
            check(cudaMemsetAsync(counts.data, 0, bins * sizeof(int)));
            count<<<blocks, threads>>>(bins, fours, counts.data);
        }
        wait_for_device();
    }
    counts.download(histogram->counts);
}
