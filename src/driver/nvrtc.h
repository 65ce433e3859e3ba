/* NVRTC, which compiles GPU text. It is opened at run time, so Gangway builds without CUDA. */
#ifndef GANGWAY_DRIVER_NVRTC_H
#define GANGWAY_DRIVER_NVRTC_H

#include "driver/installation.h"
#include "driver/options.h"
#include "driver/process.h"

typedef struct {
    CudaLibrary library;
    int major, minor;
    ArchitectureList architectures; /* that it and the kernels support, oldest first; not empty */
} Nvrtc;

/* Null if there is none. */
const Nvrtc *open_nvrtc(void);

/* Whether its version is this one or a later one. */
bool nvrtc_is_at_least(int major, int minor);

typedef enum { GPU_CUBIN, GPU_PTX, GPU_LTO_IR } GpuForm;

/* Reports a failure, and then returns no bytes. `subject` is the user's file. */
Bytes compile_gpu_text(const char *text, const char *subject, GpuForm form, uint32_t architecture,
                       const GpuOptions *options);

#endif
