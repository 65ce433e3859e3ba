// The CUDA half of the example, as C sees it.
#ifndef CLAMP_H
#define CLAMP_H

#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

// Queues a kernel that keeps each value between -limit and limit. `values` is a device address.
cudaError_t clamp_on_stream(double *values, int count, double limit, cudaStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
