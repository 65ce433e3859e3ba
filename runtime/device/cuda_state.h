/* What the runtime keeps for an open CUDA device, and the operations that have their own files. */
#ifndef GANGWAY_DEVICE_CUDA_STATE_H
#define GANGWAY_DEVICE_CUDA_STATE_H

#include "core/device.h"
#include "device/cuda_graphs.h"

typedef struct {
    int handle;
    CudaContext *context;
    CudaEvent *ordering; /* a wait takes the event's state at once, so one serves for all */
    struct LoadedImage *images;
    struct SlotValue *slots;
    uint32_t provided_for; /* the kernel flags whose limits have been set */
    Graphs graphs;
    struct Staging *staging;
    CudaFunction *copying_kernel, *comparing_kernel;
    bool has_tried_page_kernels;
    CudaResult page_kernels_result;
    Timer *spare_timers;
    CudaEvent *origin; /* of the timers, and its time on the host's clock */
    int64_t origin_time;
} Card;

/* Makes the device's context current. The program's own CUDA calls may change the context at any
 * time, so it is asked for, which only reads a thread-local variable. An error here comes back from
 * the caller's next call as well. */
static inline Card *cuda_use_context(Device *device) {
    Card *card = device->state;
    CudaContext *current = NULL;
    if (gangway_cuda.get_context(&current) != CUDA_SUCCESS || current != card->context)
        (void)gangway_cuda.set_context(card->context);
    return card;
}

/* Comes before any call of the driver, which must follow the launches that are held. */
static inline Card *cuda_enter(Device *device) {
    Card *card = cuda_use_context(device);
    graphs_end_run(device, &card->graphs);
    return card;
}

bool cuda_upload(Device *device, Stream *stream, const Transfer *transfer);
void cuda_download(Device *device, Stream *stream, const Transfer *transfer);

Address cuda_reserve_range(Device *device, size_t size);
bool cuda_map_range(Device *device, Address address, size_t size);
void cuda_unmap_range(Device *device, Address address, size_t size);
void cuda_copy_pages(Device *device, Stream *stream, const PageCopy *copy);
void cuda_compare_pages(Device *device, Stream *stream, const PageComparison *comparison);
bool cuda_pin(Device *device, Address host, size_t size);
void cuda_unpin(Device *device, Address host);

int64_t cuda_resident_blocks(Device *device, GangwayKernel *kernel, int64_t threads);
void cuda_launch(Device *device, Stream *stream, GangwayKernel *kernel, const GangwayShape *shape,
                 const void *arguments, size_t size);
void cuda_launch_soon(Device *device, Stream *stream, GangwayKernel *kernel,
                      const GangwayShape *shape, const void *arguments, size_t size);
void cuda_bind(Device *device, const GangwayModule *module, const GangwayGlobal *global,
               Address value);
void cuda_unload(Device *device, const GangwayModule *module);

Timer *cuda_start_timer(Device *device, Stream *stream);
void cuda_stop_timer(Device *device, Stream *stream, Timer *timer);
bool cuda_read_timer(Device *device, Timer *timer, bool waits, Interval *interval);
uint64_t cuda_bandwidth(int number);

#endif
