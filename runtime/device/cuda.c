/* NVIDIA GPUs: finding and opening them, their memory and their streams. The runtime works in the
 * primary context, which it shares with the CUDA runtime and libraries. */
#include "device/cuda.h"

#include "core/failure.h"
#include "core/settings.h"
#include "device/cuda_state.h"

#include <stdio.h>

void *cuda_context_of(Device *device) {
    const Card *card = device->state;
    return card->context;
}

int cuda_device_of(Device *device) {
    const Card *card = device->state;
    return card->handle;
}

static int count(const char **reason) {
    const char *obstacle = cuda_start();
    int found = 0;
    if (!obstacle && (gangway_cuda.device_count(&found) != CUDA_SUCCESS || found == 0))
        obstacle = "the NVIDIA driver finds no GPU";
    if (obstacle && reason)
        *reason = obstacle;
    return found < DEVICE_LIMIT ? found : DEVICE_LIMIT;
}

static void check_query(int number, CudaResult result) {
    if (result != CUDA_SUCCESS)
        fail(NULL, "cannot read the properties of GPU %d: %s", number, cuda_error_text(result));
}

static void describe(int number, Description *description) {
    int handle = 0;
    int version = 0;
    int major = 0;
    int minor = 0;
    int processors = 0;
    int shared_memory = 0;
    *description = (Description){.vendor = "NVIDIA"};
    check_query(number, gangway_cuda.get_device(&handle, number));
    check_query(number, gangway_cuda.version(&version));
    check_query(number,
                gangway_cuda.device_name(description->name, sizeof description->name - 1, handle));
    check_query(number, gangway_cuda.device_memory(&description->memory, handle));
    check_query(number, gangway_cuda.device_attribute(&major, CUDA_CAPABILITY_MAJOR, handle));
    check_query(number, gangway_cuda.device_attribute(&minor, CUDA_CAPABILITY_MINOR, handle));
    check_query(number,
                gangway_cuda.device_attribute(&processors, CUDA_MULTIPROCESSOR_COUNT, handle));
    check_query(number, gangway_cuda.device_attribute(&shared_memory, CUDA_SHARED_MEMORY, handle));
    description->shared_memory = (uint32_t)shared_memory;
    description->capability = (uint32_t)(10 * major + minor);
    description->processors = (uint32_t)processors;
    (void)snprintf(description->driver, sizeof description->driver, "CUDA %d.%d", version / 1000,
                   version % 1000 / 10);
}

static void open_card(Device *device) {
    Card *card = allocate_zeroed(1, sizeof *card);
    pthread_mutex_init(&card->graphs.lock, NULL);
    cuda_check(device, gangway_cuda.get_device(&card->handle, device->number), "opening");
    cuda_check(device, gangway_cuda.retain_context(&card->context, card->handle), "opening");
    cuda_check(device, gangway_cuda.set_context(card->context), "opening");
    cuda_check(device, gangway_cuda.create_event(&card->ordering, CUDA_EVENT_DISABLE_TIMING),
               "opening");
    if (settings()->stack_size)
        cuda_check(device, gangway_cuda.set_limit(CUDA_LIMIT_STACK, settings()->stack_size),
                   "setting NV_ACC_CUDA_STACKSIZE");
    if (settings()->heap_size)
        cuda_check(device, gangway_cuda.set_limit(CUDA_LIMIT_HEAP, settings()->heap_size),
                   "setting NV_ACC_CUDA_HEAPSIZE");
    device->state = card;
}

static void activate(Device *device) {
    cuda_use_context(device);
}

/* A program's destructors can run after the driver's own, which leave nothing to free or await.
 * Nor does the cudaDeviceReset that many programs end with. */
static CudaResult unless_ended(CudaResult result) {
    const bool is_reset = result == CUDA_CONTEXT_IS_DESTROYED && is_exiting();
    return result == CUDA_DEINITIALIZED || is_reset ? CUDA_SUCCESS : result;
}

/* ---- Memory ---- */

static size_t free_memory(Device *device) {
    size_t available = 0;
    size_t total = 0;
    cuda_enter(device);
    cuda_check(device, gangway_cuda.memory_left(&available, &total), "measuring free memory");
    return available;
}

/* Host and device share one address space, so mapped memory has the same address on both. */
static Address allocate_memory(Device *device, MemoryKind kind, size_t size) {
    Address address = 0;
    void *host = NULL;
    cuda_enter(device);
    const CudaResult result =
        kind == MEMORY_DEVICE
            ? gangway_cuda.allocate(&address, size)
            : gangway_cuda.allocate_host(&host, size, CUDA_HOST_PORTABLE | CUDA_HOST_DEVICE_MAP);
    if (result == CUDA_OUT_OF_MEMORY)
        return 0;
    cuda_check(device, result, "allocating memory");
    return kind == MEMORY_DEVICE ? address : address_of(host);
}

static void release_memory(Device *device, MemoryKind kind, Address address, size_t size) {
    (void)size;
    cuda_enter(device);
    const CudaResult result = kind == MEMORY_DEVICE
                                  ? gangway_cuda.release(address)
                                  : gangway_cuda.release_host(pointer_to(address));
    cuda_check(device, unless_ended(result), "freeing memory");
}

static size_t foreign_bytes(Device *device, Address address) {
    CudaMemoryType type = CUDA_MEMORY_UNKNOWN;
    Address start = 0;
    size_t size = 0;
    CudaPointerAttribute asked[] = {CUDA_POINTER_MEMORY_TYPE, CUDA_POINTER_RANGE_START,
                                    CUDA_POINTER_RANGE_SIZE};
    void *answers[] = {&type, &start, &size};
    cuda_enter(device);
    if (gangway_cuda.pointer_attributes(COUNT_OF(asked), asked, answers, address) != CUDA_SUCCESS ||
        type != CUDA_MEMORY_DEVICE || address - start >= size)
        return 0;
    return start + size - address;
}

static bool reaches_host(Device *device, Address address) {
    CudaMemoryType type = CUDA_MEMORY_UNKNOWN;
    CudaPointerAttribute asked[] = {CUDA_POINTER_MEMORY_TYPE};
    void *answers[] = {&type};
    cuda_enter(device);
    return gangway_cuda.pointer_attributes(COUNT_OF(asked), asked, answers, address) ==
               CUDA_SUCCESS &&
           type != CUDA_MEMORY_UNKNOWN;
}

static void copy(Device *device, Stream *stream, Address destination, Address source, size_t size) {
    cuda_enter(device);
    cuda_check(device, gangway_cuda.copy(destination, source, size, stream),
               "copying within the device");
}

static void zero(Device *device, Stream *stream, Address address, size_t size) {
    cuda_enter(device);
    cuda_check(device, gangway_cuda.fill(address, 0, size, stream), "zeroing memory");
}

/* ---- Streams ---- */

/* Synchronous work is on the default stream, where the program's own CUDA calls also go. */
static Stream *create_stream(Device *device, bool is_synchronous) {
    if (is_synchronous)
        return CUDA_LEGACY_STREAM;
    Stream *stream = NULL;
    cuda_enter(device);
    cuda_check(device, gangway_cuda.create_stream(&stream, CUDA_STREAM_NON_BLOCKING),
               "creating a queue");
    return stream;
}

static void destroy_stream(Device *device, Stream *stream) {
    if (stream == CUDA_LEGACY_STREAM)
        return;
    cuda_enter(device);
    cuda_check(device, unless_ended(gangway_cuda.destroy_stream(stream)), "destroying a queue");
}

static void order(Device *device, Stream *later, Stream *earlier) {
    const Card *card = cuda_enter(device);
    cuda_check(device, unless_ended(gangway_cuda.record_event(card->ordering, earlier)),
               "ordering queues");
    cuda_check(device, unless_ended(gangway_cuda.follow_event(later, card->ordering, 0)),
               "ordering queues");
}

static bool test(Device *device, Stream *stream) {
    cuda_enter(device);
    const CudaResult result = unless_ended(gangway_cuda.test_stream(stream));
    if (result == CUDA_NOT_READY)
        return false;
    cuda_check(device, result, "testing a queue");
    return true;
}

/* The driver also writes out here what kernels have printed. */
static const char *finish(Device *device, Stream *stream) {
    cuda_enter(device);
    const CudaResult result = unless_ended(gangway_cuda.finish_stream(stream));
    return result == CUDA_SUCCESS ? NULL : cuda_error_text(result);
}

const DeviceOperations cuda_operations = {
    .target = GANGWAY_TARGET_GPU,
    .name = "GPU",
    .option = "-acc=gpu",
    .type = acc_device_nvidia,
    .waits_unlocked = true,
    .count = count,
    .describe = describe,
    .open = open_card,
    .activate = activate,
    .free_memory = free_memory,
    .allocate = allocate_memory,
    .release = release_memory,
    .foreign_bytes = foreign_bytes,
    .reaches_host = reaches_host,
    .reserve_range = cuda_reserve_range,
    .map_range = cuda_map_range,
    .unmap_range = cuda_unmap_range,
    .pin = cuda_pin,
    .unpin = cuda_unpin,
    .create_stream = create_stream,
    .destroy_stream = destroy_stream,
    .order = order,
    .test = test,
    .finish = finish,
    .upload = cuda_upload,
    .download = cuda_download,
    .copy = copy,
    .copy_pages = cuda_copy_pages,
    .compare_pages = cuda_compare_pages,
    .zero = zero,
    .resident_blocks = cuda_resident_blocks,
    .launch = cuda_launch,
    .launch_soon = cuda_launch_soon,
    .start_timer = cuda_start_timer,
    .stop_timer = cuda_stop_timer,
    .read_timer = cuda_read_timer,
    .bandwidth = cuda_bandwidth,
    .bind = cuda_bind,
    .unload = cuda_unload,
};
