// A CUDA kernel, and the function that launches it. Nothing here knows of OpenACC.
#include "clamp.h"

static __global__ void clamp(double *values, int count, double limit) {
    const int index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index < count)
        values[index] = fmin(fmax(values[index], -limit), limit);
}

cudaError_t clamp_on_stream(double *values, int count, double limit, cudaStream_t stream) {
    const int threads = 256;
    clamp<<<(count + threads - 1) / threads, threads, 0, stream>>>(values, count, limit);
    return cudaGetLastError();
}
