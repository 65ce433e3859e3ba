/* Loads the CUDA driver, and reports its errors. */
#include "device/cuda_driver.h"

#include "core/device.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

CudaDriver gangway_cuda;

static char obstacle[512];

static const struct {
    const char *symbol;
    size_t offset;
} entry_points[] = {
#define DESCRIBE_ENTRY(name, symbol, parameters) {#symbol, offsetof(CudaDriver, name)},
    CUDA_ENTRY_POINTS(DESCRIBE_ENTRY)
#undef DESCRIBE_ENTRY
};

static void start(void) {
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        (void)snprintf(obstacle, sizeof obstacle, "the NVIDIA driver cannot be loaded (%s)",
                       dlerror());
        return;
    }
    for (size_t i = 0; i < COUNT_OF(entry_points); i++) {
        const void *entry = dlsym(library, entry_points[i].symbol);
        if (!entry) {
            (void)snprintf(obstacle, sizeof obstacle, "the NVIDIA driver is too old: it has no %s",
                           entry_points[i].symbol);
            return;
        }
        memcpy((char *)&gangway_cuda + entry_points[i].offset, &entry, sizeof entry);
    }
    const CudaResult result = gangway_cuda.initialize(0);
    if (result != CUDA_SUCCESS)
        (void)snprintf(obstacle, sizeof obstacle, "the NVIDIA driver did not start: %s",
                       cuda_error_text(result));
}

const char *cuda_start(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
    return obstacle[0] ? obstacle : NULL;
}

const char *cuda_error_text(CudaResult result) {
    static THREAD_LOCAL char numbered[24];
    const char *text = NULL;
    if (gangway_cuda.error_text(result, &text) == CUDA_SUCCESS && text)
        return text;
    (void)snprintf(numbered, sizeof numbered, "CUDA error %d", (int)result);
    return numbered;
}

static bool is_kernel_fault(CudaResult result) {
    return result == CUDA_ILLEGAL_ADDRESS || result == CUDA_LAUNCH_TIMEOUT ||
           result == CUDA_ASSERT ||
           (result >= CUDA_HARDWARE_STACK_ERROR && result <= CUDA_LAUNCH_FAILED);
}

void cuda_failed(Device *device, CudaResult result, const char *operation) {
    if (is_kernel_fault(result))
        device_faulted(device, cuda_error_text(result));
    device_failed(device, operation, cuda_error_text(result));
}
