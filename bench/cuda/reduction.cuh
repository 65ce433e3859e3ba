// A reduction of non-negative doubles over a grid, in one kernel: shuffles, an atomic for each
// block, and the last block writes the result to mapped memory, on which the host spins.
#pragma once

#include "device.cuh"

struct Sum {
    static __device__ double combine(double left, double right) {
        return left + right;
    }
    static __device__ void accumulate(double *total, double value) {
        atomicAdd(total, value);
    }
};

struct Maximum {
    static __device__ double combine(double left, double right) {
        return fmax(left, right);
    }
    // Non-negative doubles are ordered as their bits are.
    static __device__ void accumulate(double *total, double value) {
        atomicMax(reinterpret_cast<long long *>(total), __double_as_longlong(value));
    }
};

static __device__ double reduction_total;
static __device__ unsigned reduction_arrivals;

template <typename Operator> __device__ double reduce_warp(double value) {
    for (int distance = 16; distance > 0; distance /= 2)
        value = Operator::combine(value, __shfl_xor_sync(~0U, value, distance));
    return value;
}

// Every thread of a grid of one-dimensional blocks must call this, once.
template <typename Operator> __device__ void reduce_grid(double value, volatile double *result) {
    __shared__ double warp_values[32];
    value = reduce_warp<Operator>(value);
    if (threadIdx.x % 32 == 0)
        warp_values[threadIdx.x / 32] = value;
    __syncthreads();
    if (threadIdx.x >= 32)
        return;
    value = reduce_warp<Operator>(threadIdx.x < blockDim.x / 32 ? warp_values[threadIdx.x] : 0.0);
    if (threadIdx.x != 0)
        return;
    Operator::accumulate(&reduction_total, value);
    __threadfence();
    const unsigned last = gridDim.x * gridDim.y - 1;
    if (atomicInc(&reduction_arrivals, last) == last)
        *result = __longlong_as_double(
            atomicExch(reinterpret_cast<unsigned long long *>(&reduction_total), 0));
}

class ReductionResult {
  public:
    ReductionResult() {
        check(cudaHostAlloc(const_cast<double **>(&slot), sizeof *slot, cudaHostAllocMapped));
        *slot = pending;
    }
    ReductionResult(const ReductionResult &) = delete;
    ~ReductionResult() {
        check(cudaFreeHost(const_cast<double *>(slot)));
    }
    double take() {
        // A kernel that failed never writes, so a long wait is handed to the driver.
        for (int spins = 0; *slot == pending && spins < spin_limit; spins++) {
        }
        if (*slot == pending)
            wait_for_device();
        const double value = *slot;
        *slot = pending;
        return value;
    }

    volatile double *slot = nullptr;

  private:
    static constexpr double pending = -1.0;
    static constexpr int spin_limit = 1 << 28;
};
