/* The routines that share a GPU's handles with CUDA code and libraries. A queue whose stream the
 * program holds may have work that the runtime never saw, so its waits always ask the driver. */
#include "core/region.h"
#include "device/cuda.h"

/* Null unless the current device is a real GPU. What the program does with a handle is ordered
 * after nothing here, so work whose wait was skipped is finished first. */
static Device *current_gpu(const GangwaySource *source) {
    Device *device = current_device(source);
    gangway_settle();
    return device->operations == &cuda_operations ? device : NULL;
}

/* A pointer to the CUdevice, whose own value is zero for the first GPU. */
void *acc_get_current_cuda_device(void) {
    static THREAD_LOCAL int handle;
    Device *device = current_gpu(&(GangwaySource){.function = __func__});
    if (!device)
        return NULL;
    handle = cuda_device_of(device);
    return &handle;
}

void *acc_get_current_cuda_context(void) {
    Device *device = current_gpu(&(GangwaySource){.function = __func__});
    return device ? cuda_context_of(device) : NULL;
}

void *acc_get_cuda_stream(int async_arg) {
    const GangwaySource source = {.function = __func__};
    const int64_t number = queue_number_of(&source, async_arg);
    Device *device = current_gpu(&source);
    if (!device)
        return NULL;
    device_lock(device, &source);
    Queue *queue = queue_get(device, number);
    queue->is_exposed = true;
    void *stream = queue->stream;
    device_unlock(device);
    return stream;
}

void acc_set_cuda_stream(int async_arg, void *stream) {
    const GangwaySource source = {.function = __func__};
    const int64_t number = queue_number_of(&source, async_arg);
    Device *device = current_gpu(&source);
    if (!device)
        return;
    device_lock(device, &source);
    Queue *queue = queue_get(device, number);
    if (queue->stream != stream) {
        /* The program may have destroyed a stream of its own, once it had waited for the queue. A
         * stream of ours that it holds must stay usable. */
        if (queue->owns_stream || queue->submitted != queue->completed)
            queue_finish(queue);
        if (queue->owns_stream && !queue->is_exposed)
            device->operations->destroy_stream(device, queue->stream);
        queue->stream = stream;
        queue->owns_stream = false;
    }
    queue->is_exposed = true;
    device_unlock(device);
}
