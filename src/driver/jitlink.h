/* nvJitLink, which joins the GPU code of several units and inlines across them. */
#ifndef GANGWAY_DRIVER_JITLINK_H
#define GANGWAY_DRIVER_JITLINK_H

#include "driver/linkable.h"
#include "driver/nvrtc.h"

/* The one that goes with the NVRTC in use; null if either is missing. */
const CudaLibrary *open_jitlink(void);

/* Makes a cubin or PTX. Reports a failure, and then returns no bytes. */
Bytes join_gpu_code(LinkableList units, GpuForm form, uint32_t architecture,
                    const GpuOptions *options);

#endif
