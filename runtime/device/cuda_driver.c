/* Loads the CUDA driver, and reports its errors. */
#include "device/cuda_driver.h"

#include "core/device.h"
#include "core/failure.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

CudaDriver gangway_cuda;

static char obstacle[512];
static pid_t starting_process;

static const struct {
    const char *symbol;
    size_t offset;
} entry_points[] = {
#define DESCRIBE_ENTRY(name, symbol, parameters) {#symbol, offsetof(CudaDriver, name)},
    CUDA_ENTRY_POINTS(DESCRIBE_ENTRY)
#undef DESCRIBE_ENTRY
};

/* A driver that is there and does not work gets a warning, since the program may go on with CPUs.
 */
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
            warn("%s", obstacle);
            return;
        }
        memcpy((char *)&gangway_cuda + entry_points[i].offset, &entry, sizeof entry);
    }
    starting_process = getpid();
    const CudaResult result = gangway_cuda.initialize(0);
    if (result != CUDA_SUCCESS)
        (void)snprintf(obstacle, sizeof obstacle, "the NVIDIA driver did not start: %s",
                       cuda_error_text(result));
    if (result != CUDA_SUCCESS && result != CUDA_NO_DEVICE && result != CUDA_STUB_LIBRARY)
        warn("%s", obstacle);
}

const char *cuda_start(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
    return obstacle[0] ? obstacle : NULL;
}

static const char *remedy_for(CudaResult result) {
    switch (result) {
    case CUDA_NOT_INITIALIZED:
        return getpid() == starting_process
                   ? ""
                   : "\n  a process cannot use the GPU if its parent did before the fork";
    case CUDA_CONTEXT_IS_DESTROYED:
        return "\n  the program has reset the device, as cudaDeviceReset does";
    case CUDA_INVALID_IMAGE:
    case CUDA_NO_BINARY_FOR_GPU:
    case CUDA_UNSUPPORTED_PTX_VERSION:
        return "\n  the driver may be older than the NVRTC that built the program: update it, or "
               "build with -gpu=ccnative and an NVRTC of the driver's major version (see gwinfo)";
    case CUDA_JIT_COMPILER_NOT_FOUND:
    case CUDA_JIT_COMPILATION_DISABLED:
        return "\n  build for this card, with -gpu=ccNN";
    default:
        return "";
    }
}

const char *cuda_error_text(CudaResult result) {
    const char *text = NULL;
    const bool is_known = gangway_cuda.error_text(result, &text) == CUDA_SUCCESS && text;
    char *whole = NULL; /* the program is about to end, or to give up the GPU */
    const int length = is_known ? asprintf(&whole, "%s%s", text, remedy_for(result))
                                : asprintf(&whole, "CUDA error %d", (int)result);
    return length >= 0 ? whole : "a CUDA error";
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
