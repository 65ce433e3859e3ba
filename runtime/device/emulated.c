/* The emulated GPU: memory of its own, and streams that put their work off for as long as a real
 * GPU could, so that a missing wait gives a wrong answer every time. */
#include "check/checker.h"
#include "core/clock.h"
#include "core/device.h"
#include "core/failure.h"
#include "core/settings.h"
#include "device/emulated_failures.h"
#include "device/emulated_fault.h"
#include "device/emulated_grid.h"
#include "device/emulated_order.h"
#include "memory/unmapped.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    PAGE_SIZE = 4096,
    POISON = 0xff, /* a NaN of every width, and a pointer that faults */
    GUARD_SIZE = 64 << 10,
    STACK_SIZE = 1 << 20,
    BACKLOG_LIMIT = 4096,
    RESIDENT_THREADS = 8192,
    BLOCK_DEPTH_LIMIT = 64,
    GRID_HEIGHT_LIMIT = 65535,
    ARGUMENT_LIMIT = 32764,
};

typedef enum { WORK_COPY, WORK_DOWNLOAD, WORK_FILL, WORK_LAUNCH, WORK_WAIT } WorkKind;

struct Timer {
    Interval interval; /* zeros until its work is done */
};

typedef struct Work {
    struct Work *next;
    WorkKind kind;
    Timer *timer; /* or null */
    bool is_lost; /* the device broke before it */
    union {
        struct {
            Address destination, source;
            size_t width, height, pitch;
        } copy;
        struct {
            Address address;
            size_t size;
            uint8_t byte;
        } fill;
        struct {
            const GangwayKernel *kernel;
            GangwayShape shape;
            void *arguments; /* owned */
        } launch;
        struct {
            Stream *stream;
            uint64_t serial;
        } wait;
    };
} Work;

struct Stream {
    Stream *next;
    Work *first, *last;
    uint64_t submitted, completed;
    bool is_synchronous;
    Timer *timer; /* for the next work */
};

typedef struct Binding {
    struct Binding *next;
    const GangwayModule *module;
    void **slot;
    Address value;
} Binding;

typedef struct {
    Processor *processor;
    Stream *streams;
    Binding *bindings;
    size_t used_memory;
    Failures failures;
    bool has_lost_work;
} Emulator;

/* All emulated GPUs run the same code, with one slot for each global. They therefore take turns,
 * and each fills the slots with its own addresses. */
static pthread_mutex_t slots_lock = PTHREAD_MUTEX_INITIALIZER;
static const Emulator *slots_owner;

static int count(const char **reason) {
    (void)reason;
    return (int)settings()->emulated_devices;
}

static void describe(int number, Description *description) {
    (void)number;
    *description = (Description){.name = "Gangway emulated GPU",
                                 .driver = "Gangway",
                                 .vendor = "Gangway",
                                 .memory = settings()->emulated_memory,
                                 .capability = 90,
                                 .processors = 4,
                                 .shared_memory = 228 << 10};
}

static void open_emulator(Device *device) {
    Emulator *emulator = allocate_zeroed(1, sizeof *emulator);
    emulator->processor =
        processor_create(settings()->emulated_seed, STACK_SIZE + settings()->stack_size);
    device->state = emulator;
}

/* ---- Doing the work ---- */

static void run_kernel(Device *device, const Work *work) {
    const Emulator *emulator = device->state;
    const GangwayKernel *kernel = work->launch.kernel;
    catch_kernel_faults();
    pthread_mutex_lock(&slots_lock);
    if (slots_owner != emulator)
        for (const Binding *binding = emulator->bindings; binding; binding = binding->next)
            *binding->slot = pointer_to(binding->value);
    slots_owner = emulator;
    const char *fault =
        processor_run(emulator->processor, kernel, &work->launch.shape, work->launch.arguments);
    pthread_mutex_unlock(&slots_lock);
    if (fault)
        unmapped_explain(device, kernel, fault);
    if (fault)
        fail_as(acc_error_execution, &kernel->source,
                "the kernel launched here failed on %s %d: %s", device->operations->name,
                device->number, fault);
    free(work->launch.arguments);
}

static void advance(Device *device, Stream *stream, uint64_t serial);

static void perform(Device *device, const Work *work) {
    Emulator *emulator = device->state;
    emulator->has_lost_work |= work->is_lost;
    if (emulator->has_lost_work)
        return;
    switch (work->kind) {
    case WORK_COPY:
    case WORK_DOWNLOAD:
        if (work->kind == WORK_DOWNLOAD && device->is_abandoned)
            break;
        for (size_t row = 0; row < work->copy.height; row++)
            memmove(pointer_to(work->copy.destination + row * work->copy.pitch),
                    pointer_to(work->copy.source + row * work->copy.pitch), work->copy.width);
        break;
    case WORK_FILL:
        memset(pointer_to(work->fill.address), work->fill.byte, work->fill.size);
        break;
    case WORK_LAUNCH:
        run_kernel(device, work);
        break;
    case WORK_WAIT:
        advance(device, work->wait.stream, work->wait.serial);
        break;
    }
}

/* A wait names only work that was submitted before it, so this recursion has no cycles. */
static void advance(Device *device, Stream *stream, uint64_t serial) {
    while (stream->first && stream->completed < serial) {
        Work *work = stream->first;
        stream->first = work->next;
        const int64_t start = work->timer ? clock_now() : 0;
        perform(device, work);
        if (work->timer)
            work->timer->interval = (Interval){start, clock_now()};
        stream->completed++;
        free(work);
    }
}

static const char *finish(Device *device, Stream *stream) {
    const Emulator *emulator = device->state;
    advance(device, stream, stream->submitted);
    return emulator->has_lost_work ? broken_reason : NULL;
}

static void finish_all(Device *device) {
    const Emulator *emulator = device->state;
    for (Stream *stream = emulator->streams; stream; stream = stream->next)
        finish(device, stream);
}

/* Each test lets the stream take one step, so a program that polls sees it busy and then done. */
static bool test(Device *device, Stream *stream) {
    const Emulator *emulator = device->state;
    advance(device, stream, stream->completed + 1);
    if (emulator->has_lost_work)
        device_failed(device, "testing a queue", broken_reason);
    return !stream->first;
}

static void submit(Device *device, Stream *stream, const Work *work) {
    static const char *const names[] = {[WORK_COPY] = "a copy",
                                        [WORK_DOWNLOAD] = "a download",
                                        [WORK_FILL] = "filling memory",
                                        [WORK_LAUNCH] = "launching a kernel"};
    Emulator *emulator = device->state;
    const Outcome outcome = work->kind == WORK_WAIT
                                ? OUTCOME_DONE
                                : next_outcome(&emulator->failures, names[work->kind]);
    if (outcome == OUTCOME_REFUSED)
        device_failed(device, names[work->kind], "it was refused, as GANGWAY_EMULATE_REFUSE asks");
    Work *copy = duplicate(work, sizeof *work);
    copy->is_lost = outcome == OUTCOME_LOST;
    copy->timer = stream->timer;
    *(stream->first ? &stream->last->next : &stream->first) = copy;
    stream->last = copy;
    /* The checker judges the order of work by the program's waits, and wants it done at once. */
    if (++stream->submitted - stream->completed > (checker_is_on ? 0 : BACKLOG_LIMIT))
        advance(device, stream, stream->completed + 1);
}

/* ---- Memory ---- */

static size_t free_memory(Device *device) {
    const Emulator *emulator = device->state;
    return device->description.memory - emulator->used_memory;
}

static size_t guarded_size(size_t size) {
    return round_up(size, GUARD_SIZE) + 2 * (size_t)GUARD_SIZE;
}

/* The pool poisons each block as it hands it out, so pages that are never used cost nothing. */
static Address allocate_memory(Device *device, MemoryKind kind, size_t size) {
    Emulator *emulator = device->state;
    if (next_outcome(&emulator->failures, "an allocation") != OUTCOME_DONE ||
        (kind == MEMORY_DEVICE && size > free_memory(device)))
        return 0;
    char *start = mmap(NULL, guarded_size(size), PROT_NONE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED)
        return 0;
    if (mprotect(start + GUARD_SIZE, size, PROT_READ | PROT_WRITE) != 0) {
        munmap(start, guarded_size(size));
        return 0;
    }
    if (kind == MEMORY_DEVICE)
        emulator->used_memory += size;
    return address_of(start + GUARD_SIZE);
}

/* A real GPU also finishes its work before it frees memory. */
static void release_memory(Device *device, MemoryKind kind, Address address, size_t size) {
    Emulator *emulator = device->state;
    finish_all(device);
    munmap(pointer_to(address - GUARD_SIZE), guarded_size(size));
    if (kind == MEMORY_DEVICE)
        emulator->used_memory -= size;
}

static size_t foreign_bytes(Device *device, Address address) {
    (void)device;
    (void)address;
    return 0;
}

static Address reserve_range(Device *device, size_t size) {
    void *start = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED)
        device_failed(device, "reserving addresses for managed memory", "out of memory");
    return address_of(start);
}

static bool map_range(Device *device, Address address, size_t size) {
    Emulator *emulator = device->state;
    if (next_outcome(&emulator->failures, "an allocation") != OUTCOME_DONE ||
        size > free_memory(device) ||
        mprotect(pointer_to(address), size, PROT_READ | PROT_WRITE) != 0)
        return false;
    memset(pointer_to(address), POISON, size);
    emulator->used_memory += size;
    return true;
}

static void unmap_range(Device *device, Address address, size_t size) {
    Emulator *emulator = device->state;
    if (madvise(pointer_to(address), size, MADV_DONTNEED) != 0 ||
        mprotect(pointer_to(address), size, PROT_NONE) != 0)
        device_failed(device, "freeing memory", "the system refused");
    emulator->used_memory -= size;
}

/* Its transfers read and write any host memory in stream order, as they would pinned memory. */
static bool pin(Device *device, Address host, size_t size) {
    (void)device;
    (void)host;
    (void)size;
    return true;
}

static void unpin(Device *device, Address host) {
    (void)device;
    (void)host;
}

/* ---- Streams ---- */

static Stream *create_stream(Device *device, bool is_synchronous) {
    Emulator *emulator = device->state;
    const Stream stream = {.next = emulator->streams, .is_synchronous = is_synchronous};
    emulator->streams = duplicate(&stream, sizeof stream);
    return emulator->streams;
}

static void destroy_stream(Device *device, Stream *stream) {
    Emulator *emulator = device->state;
    finish_all(device);
    for (Stream **link = &emulator->streams; *link; link = &(*link)->next) {
        if (*link == stream) {
            *link = stream->next;
            break;
        }
    }
    free(stream);
}

static void order(Device *device, Stream *later, Stream *earlier) {
    if (earlier->first)
        submit(device, later, &(Work){.kind = WORK_WAIT, .wait = {earlier, earlier->submitted}});
}

static void submit_rows(Device *device, Stream *stream, WorkKind kind, Address destination,
                        Address source, const Transfer *rows) {
    submit(device, stream,
           &(Work){.kind = kind,
                   .copy = {destination, source, rows->width, rows->height, rows->pitch}});
}

static bool upload(Device *device, Stream *stream, const Transfer *transfer) {
    submit_rows(device, stream, WORK_COPY, transfer->device, transfer->host, transfer);
    if (stream->is_synchronous && finish(device, stream) != NULL)
        device_failed(device, "an upload", broken_reason);
    return !stream->is_synchronous;
}

static void download(Device *device, Stream *stream, const Transfer *transfer) {
    submit_rows(device, stream, WORK_DOWNLOAD, transfer->host, transfer->device, transfer);
}

static void copy(Device *device, Stream *stream, Address destination, Address source, size_t size) {
    submit_rows(device, stream, WORK_COPY, destination, source,
                &(Transfer){.width = size, .height = 1});
}

static void copy_pages(Device *device, Stream *stream, const PageCopy *pages) {
    const Address *list = pointer_to(pages->list);
    for (size_t i = 0; i < pages->count; i++) {
        const Address buffer = pages->buffer + i * PAGE_SIZE;
        copy(device, stream, pages->is_upload ? list[i] : buffer,
             pages->is_upload ? buffer : list[i], PAGE_SIZE);
    }
}

static void compare_pages(Device *device, Stream *stream, const PageComparison *pages) {
    (void)stream;
    finish_all(device);
    uint8_t *differs = pointer_to(pages->differs);
    for (size_t i = 0; i < pages->count; i++)
        differs[i] = memcmp(pointer_to(pages->first + i * PAGE_SIZE),
                            pointer_to(pages->second + i * PAGE_SIZE), PAGE_SIZE) != 0;
}

static void zero(Device *device, Stream *stream, Address address, size_t size) {
    if (checker_is_on)
        check_overwritten(address, size);
    submit(device, stream, &(Work){.kind = WORK_FILL, .fill = {address, size, 0}});
}

static void poison(Device *device, Stream *stream, Address address, size_t size) {
    submit(device, stream, &(Work){.kind = WORK_FILL, .fill = {address, size, POISON}});
}

/* ---- Kernels ---- */

/* Odd, so that a thread which strides over the grid does not stay within a few cache sets. */
static int64_t resident_blocks(Device *device, GangwayKernel *kernel, int64_t threads) {
    (void)device;
    (void)kernel;
    return RESIDENT_THREADS / (threads < WARP_SIZE ? WARP_SIZE : threads) | 1;
}

static bool is_within(uint64_t value, uint64_t limit) {
    return value >= 1 && value <= limit;
}

static bool is_valid_shape(const GangwayShape *shape) {
    const uint32_t *grid = shape->grid;
    const uint32_t *block = shape->block;
    return is_within(grid[0], INT32_MAX) && is_within(grid[1], GRID_HEIGHT_LIMIT) &&
           is_within(grid[2], GRID_HEIGHT_LIMIT) && is_within(block[2], BLOCK_DEPTH_LIMIT) &&
           is_within((uint64_t)block[0] * block[1], BLOCK_THREAD_LIMIT / block[2]);
}

static void launch(Device *device, Stream *stream, GangwayKernel *kernel, const GangwayShape *shape,
                   const void *arguments, size_t size) {
    if (!kernel->emulated)
        device_failed(device, "launching a kernel", "it was not built with -acc=emulate");
    if (size > ARGUMENT_LIMIT)
        device_failed(device, "launching a kernel", "its arguments are too large");
    if (!is_valid_shape(shape)) {
        char reason[160];
        (void)snprintf(reason, sizeof reason,
                       "a GPU cannot run %ux%ux%u blocks of %ux%ux%u threads", shape->grid[0],
                       shape->grid[1], shape->grid[2], shape->block[0], shape->block[1],
                       shape->block[2]);
        device_failed(device, "launching a kernel", reason);
    }
    submit(device, stream,
           &(Work){.kind = WORK_LAUNCH, .launch = {kernel, *shape, duplicate(arguments, size)}});
}

/* ---- Timers ---- */

static Timer *start_timer(Device *device, Stream *stream) {
    (void)device;
    stream->timer = allocate_zeroed(1, sizeof(Timer));
    return stream->timer;
}

static void stop_timer(Device *device, Stream *stream, Timer *timer) {
    (void)device;
    (void)timer;
    stream->timer = NULL;
}

static bool read_timer(Device *device, Timer *timer, bool waits, Interval *interval) {
    (void)device;
    (void)waits;
    *interval = timer->interval;
    if (interval->end == 0)
        return false;
    free(timer);
    return true;
}

/* ---- Globals ---- */

static void bind_global(Device *device, const GangwayModule *module, const GangwayGlobal *global,
                        Address value) {
    Emulator *emulator = device->state;
    if (!global->emulated_slot)
        return;
    pthread_mutex_lock(&slots_lock);
    Binding *binding = emulator->bindings;
    while (binding && (binding->module != module || binding->slot != global->emulated_slot))
        binding = binding->next;
    if (!binding) {
        binding = allocate(sizeof *binding);
        *binding = (Binding){emulator->bindings, module, global->emulated_slot, 0};
        emulator->bindings = binding;
    }
    binding->value = value;
    slots_owner = NULL;
    pthread_mutex_unlock(&slots_lock);
}

static void unload(Device *device, const GangwayModule *module) {
    Emulator *emulator = device->state;
    for (Binding **link = &emulator->bindings; *link;) {
        Binding *binding = *link;
        if (binding->module == module) {
            *link = binding->next;
            free(binding);
        } else {
            link = &binding->next;
        }
    }
}

const DeviceOperations emulated_operations = {
    .target = GANGWAY_TARGET_EMULATED,
    .name = "emulated GPU",
    .option = "-acc=emulate",
    .type = acc_device_nvidia,
    .count = count,
    .describe = describe,
    .open = open_emulator,
    .free_memory = free_memory,
    .allocate = allocate_memory,
    .release = release_memory,
    .foreign_bytes = foreign_bytes,
    .reserve_range = reserve_range,
    .map_range = map_range,
    .unmap_range = unmap_range,
    .pin = pin,
    .unpin = unpin,
    .create_stream = create_stream,
    .destroy_stream = destroy_stream,
    .order = order,
    .test = test,
    .finish = finish,
    .upload = upload,
    .download = download,
    .copy = copy,
    .copy_pages = copy_pages,
    .compare_pages = compare_pages,
    .zero = zero,
    .poison = poison,
    .resident_blocks = resident_blocks,
    .launch = launch,
    .start_timer = start_timer,
    .stop_timer = stop_timer,
    .read_timer = read_timer,
    .bind = bind_global,
    .unload = unload,
};
