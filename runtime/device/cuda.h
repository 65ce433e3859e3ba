/* What the CUDA routines of openacc.h need of an open CUDA device. Its Stream is a CUstream. */
#ifndef GANGWAY_DEVICE_CUDA_H
#define GANGWAY_DEVICE_CUDA_H

#include "device/operations.h"

void *cuda_context_of(Device *device); /* a CUcontext */
int cuda_device_of(Device *device);    /* a CUdevice */

#endif
