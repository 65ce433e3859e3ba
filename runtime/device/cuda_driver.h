/* The part of the CUDA driver's interface that the runtime uses. The driver is loaded when the
 * program runs, so that neither building nor starting a program needs it. */
#ifndef GANGWAY_DEVICE_CUDA_DRIVER_H
#define GANGWAY_DEVICE_CUDA_DRIVER_H

#include "device/operations.h"

typedef struct CudaContext CudaContext;
typedef struct CudaEvent CudaEvent;
typedef struct CudaFunction CudaFunction;
typedef struct CudaGraph CudaGraph;
typedef struct CudaGraphNode CudaGraphNode;
typedef struct CudaGraphProgram CudaGraphProgram;
typedef struct CudaModule CudaModule;

typedef enum {
    CUDA_SUCCESS = 0,
    CUDA_OUT_OF_MEMORY = 2,
    CUDA_NOT_INITIALIZED = 3,
    CUDA_DEINITIALIZED = 4,
    CUDA_STUB_LIBRARY = 34,
    CUDA_NO_DEVICE = 100,
    CUDA_INVALID_IMAGE = 200,
    CUDA_NO_BINARY_FOR_GPU = 209,
    CUDA_JIT_COMPILER_NOT_FOUND = 221,
    CUDA_UNSUPPORTED_PTX_VERSION = 222,
    CUDA_JIT_COMPILATION_DISABLED = 223,
    CUDA_NOT_FOUND = 500,
    CUDA_NOT_READY = 600,
    CUDA_ILLEGAL_ADDRESS = 700,
    CUDA_LAUNCH_TIMEOUT = 702,
    CUDA_CONTEXT_IS_DESTROYED = 709,
    CUDA_ASSERT = 710,
    CUDA_HARDWARE_STACK_ERROR = 714, /* from here to the next, all are faults in a kernel */
    CUDA_LAUNCH_FAILED = 719,
} CudaResult;

typedef enum {
    CUDA_MULTIPROCESSOR_COUNT = 16,
    CUDA_MEMORY_CLOCK_RATE = 36,
    CUDA_MEMORY_BUS_WIDTH = 37,
    CUDA_CAPABILITY_MAJOR = 75,
    CUDA_CAPABILITY_MINOR = 76,
    CUDA_SHARED_MEMORY = 81,
} CudaDeviceAttribute;

typedef enum {
    CUDA_POINTER_MEMORY_TYPE = 2,
    CUDA_POINTER_BUFFER_ID = 7,
    CUDA_POINTER_RANGE_START = 11,
    CUDA_POINTER_RANGE_SIZE = 12,
} CudaPointerAttribute;

typedef enum {
    CUDA_MEMORY_UNKNOWN = 0,
    CUDA_MEMORY_DEVICE = 2,
    CUDA_MEMORY_UNIFIED = 4,
} CudaMemoryType;

typedef enum { CUDA_LIMIT_STACK = 0, CUDA_LIMIT_PRINTF = 1, CUDA_LIMIT_HEAP = 2 } CudaLimit;

enum {
    CUDA_HOST_PORTABLE = 1,
    CUDA_HOST_DEVICE_MAP = 2,
    CUDA_STREAM_NON_BLOCKING = 1,
    CUDA_EVENT_DISABLE_TIMING = 2,
};

#define CUDA_LEGACY_STREAM ((Stream *)1)

typedef struct {
    size_t x, y;
    CudaMemoryType type;
    void *host;
    Address address;
    void *array;
    size_t pitch;
} CudaRows;

typedef struct {
    CudaRows source, destination;
    size_t width, height;
} CudaRowCopy;

enum { CUDA_ALLOCATION_PINNED = 1, CUDA_LOCATION_DEVICE = 1, CUDA_ACCESS_READ_WRITE = 3 };

typedef struct {
    int32_t type, number;
} CudaLocation;

typedef struct {
    int32_t type, handle_types;
    CudaLocation location;
    void *metadata;
    uint64_t flags;
} CudaAllocation;

typedef struct {
    CudaLocation location;
    int32_t flags;
} CudaAccess;

enum { CUDA_LAUNCH_MAY_START_EARLY = 6 }; /* programmatic stream serialization */

typedef struct {
    int kind;
    union {
        int flag;
        uint64_t room[8];
    } value;
} CudaLaunchAttribute;

typedef struct {
    unsigned grid[3], block[3], shared_bytes;
    Stream *stream;
    const CudaLaunchAttribute *attributes;
    unsigned attribute_count;
} CudaLaunch;

typedef struct {
    CudaFunction *function;
    unsigned grid[3], block[3], shared_bytes;
    void **parameters, **extra;
} CudaKernelNode;

/* Our name, the driver's symbol, and the parameters. */
#define CUDA_ENTRY_POINTS(ENTRY)                                                                   \
    ENTRY(initialize, cuInit, (unsigned))                                                          \
    ENTRY(version, cuDriverGetVersion, (int *))                                                    \
    ENTRY(error_text, cuGetErrorString, (CudaResult, const char **))                               \
    ENTRY(device_count, cuDeviceGetCount, (int *))                                                 \
    ENTRY(get_device, cuDeviceGet, (int *, int))                                                   \
    ENTRY(device_name, cuDeviceGetName, (char *, int, int))                                        \
    ENTRY(device_memory, cuDeviceTotalMem_v2, (size_t *, int))                                     \
    ENTRY(device_attribute, cuDeviceGetAttribute, (int *, CudaDeviceAttribute, int))               \
    ENTRY(retain_context, cuDevicePrimaryCtxRetain, (CudaContext **, int))                         \
    ENTRY(get_context, cuCtxGetCurrent, (CudaContext **))                                          \
    ENTRY(set_context, cuCtxSetCurrent, (CudaContext *))                                           \
    ENTRY(set_limit, cuCtxSetLimit, (CudaLimit, size_t))                                           \
    ENTRY(memory_left, cuMemGetInfo_v2, (size_t *, size_t *))                                      \
    ENTRY(allocate, cuMemAlloc_v2, (Address *, size_t))                                            \
    ENTRY(release, cuMemFree_v2, (Address))                                                        \
    ENTRY(allocate_host, cuMemHostAlloc, (void **, size_t, unsigned))                              \
    ENTRY(release_host, cuMemFreeHost, (void *))                                                   \
    ENTRY(pin, cuMemHostRegister_v2, (void *, size_t, unsigned))                                   \
    ENTRY(unpin, cuMemHostUnregister, (void *))                                                    \
    ENTRY(reserve_range, cuMemAddressReserve, (Address *, size_t, size_t, Address, uint64_t))      \
    ENTRY(create_memory, cuMemCreate, (uint64_t *, size_t, const CudaAllocation *, uint64_t))      \
    ENTRY(release_memory, cuMemRelease, (uint64_t))                                                \
    ENTRY(map_memory, cuMemMap, (Address, size_t, size_t, uint64_t, uint64_t))                     \
    ENTRY(unmap_memory, cuMemUnmap, (Address, size_t))                                             \
    ENTRY(set_access, cuMemSetAccess, (Address, size_t, const CudaAccess *, size_t))               \
    ENTRY(pointer_attributes, cuPointerGetAttributes,                                              \
          (unsigned, CudaPointerAttribute *, void **, Address))                                    \
    ENTRY(upload, cuMemcpyHtoDAsync_v2, (Address, const void *, size_t, Stream *))                 \
    ENTRY(download, cuMemcpyDtoHAsync_v2, (void *, Address, size_t, Stream *))                     \
    ENTRY(copy, cuMemcpyAsync, (Address, Address, size_t, Stream *))                               \
    ENTRY(copy_rows, cuMemcpy2DAsync_v2, (const CudaRowCopy *, Stream *))                          \
    ENTRY(fill, cuMemsetD8Async, (Address, unsigned char, size_t, Stream *))                       \
    ENTRY(create_stream, cuStreamCreate, (Stream **, unsigned))                                    \
    ENTRY(destroy_stream, cuStreamDestroy_v2, (Stream *))                                          \
    ENTRY(test_stream, cuStreamQuery, (Stream *))                                                  \
    ENTRY(finish_stream, cuStreamSynchronize, (Stream *))                                          \
    ENTRY(follow_event, cuStreamWaitEvent, (Stream *, CudaEvent *, unsigned))                      \
    ENTRY(create_event, cuEventCreate, (CudaEvent **, unsigned))                                   \
    ENTRY(record_event, cuEventRecord, (CudaEvent *, Stream *))                                    \
    ENTRY(test_event, cuEventQuery, (CudaEvent *))                                                 \
    ENTRY(finish_event, cuEventSynchronize, (CudaEvent *))                                         \
    ENTRY(time_between, cuEventElapsedTime, (float *, CudaEvent *, CudaEvent *))                   \
    ENTRY(call_host, cuLaunchHostFunc, (Stream *, void (*)(void *), void *))                       \
    ENTRY(load_module, cuModuleLoadData, (CudaModule **, const void *))                            \
    ENTRY(unload_module, cuModuleUnload, (CudaModule *))                                           \
    ENTRY(get_function, cuModuleGetFunction, (CudaFunction **, CudaModule *, const char *))        \
    ENTRY(get_global, cuModuleGetGlobal_v2, (Address *, size_t *, CudaModule *, const char *))     \
    ENTRY(occupancy, cuOccupancyMaxActiveBlocksPerMultiprocessor,                                  \
          (int *, CudaFunction *, int, size_t))                                                    \
    ENTRY(create_graph, cuGraphCreate, (CudaGraph **, unsigned))                                   \
    ENTRY(destroy_graph, cuGraphDestroy, (CudaGraph *))                                            \
    ENTRY(add_kernel, cuGraphAddKernelNode,                                                        \
          (CudaGraphNode **, CudaGraph *, CudaGraphNode *const *, size_t, const CudaKernelNode *)) \
    ENTRY(finish_graph, cuGraphInstantiateWithFlags, (CudaGraphProgram **, CudaGraph *, uint64_t)) \
    ENTRY(launch_graph, cuGraphLaunch, (CudaGraphProgram *, Stream *))                             \
    ENTRY(destroy_graph_program, cuGraphExecDestroy, (CudaGraphProgram *))                         \
    ENTRY(launch_with, cuLaunchKernelEx, (const CudaLaunch *, CudaFunction *, void **, void **))   \
    ENTRY(launch, cuLaunchKernel,                                                                  \
          (CudaFunction *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,   \
           Stream *, void **, void **))

typedef struct {
#define CUDA_DECLARE_ENTRY(name, symbol, parameters) CudaResult(*name) parameters;
    CUDA_ENTRY_POINTS(CUDA_DECLARE_ENTRY)
#undef CUDA_DECLARE_ENTRY
} CudaDriver;

extern CudaDriver gangway_cuda __attribute__((visibility("hidden")));

/* Loads and starts the driver on the first call. Returns null, or why it cannot be used. */
const char *cuda_start(void);

const char *cuda_error_text(CudaResult result);

/* A kernel's fault can come back from any later call; it is reported at the kernel's line. */
__attribute__((noreturn, cold)) void cuda_failed(Device *device, CudaResult result,
                                                 const char *operation);

static inline void cuda_check(Device *device, CudaResult result, const char *operation) {
    if (result != CUDA_SUCCESS)
        cuda_failed(device, result, operation);
}

#endif
