/* Host copies of device buffers, for an MPI library that cannot use device addresses. They move on
 * the synchronous queue, so they overlap with the kernels on all others. */
#include "check/checker.h"
#include "core/failure.h"
#include "core/selection.h"
#include "core/settings.h"
#include "managed/events.h"
#include "managed/managed.h"
#include "memory/transfer.h"
#include "mpi/contract.h"

#include <stdlib.h>

/* A larger range is mostly gaps, as a face of a big array is, or else takes long to send anyway. */
enum { PINNED_LIMIT = 64 << 20 };

struct Stage {
    GangwaySource source;
    Device *device;
    uint64_t generation; /* of the present table: a shutdown takes the pools along */
    Block *pinned;       /* holds the copy, or is null */
    Address start, copy;
    Transfer *rows;
    size_t row_count, row_capacity;
    bool is_watch, is_result; /* it has no copy, and only tells the checker of its runs */
};

static bool has_own_memory(const Device *device) {
    return !device->shares_memory && device->is_open && !device_is_held(device);
}

static bool is_needed(void) {
    for (const Device *device = device_first(); device; device = device->next)
        if (has_own_memory(device))
            return true;
    return is_managed();
}

static Awareness awareness(void) {
    return (Awareness)settings()->mpi_awareness;
}

static void hold(Hold *bytes) {
    if (is_managed() && bytes->start && bytes->size)
        managed_hold(bytes);
}

static void release(Hold *bytes) {
    if (bytes->is_held)
        managed_release(bytes);
}

/* Only this thread's device is asked about other libraries' memory, since asking activates it. */
static size_t bytes_after(Device *device, Address address) {
    const Block *block = pool_find(&device->memory, address);
    if (block)
        return block->address + block->size - address;
    return device == last_device() ? device->operations->foreign_bytes(device, address) : 0;
}

/* The device that has this address, or null; `*room` is the rest of its allocation. */
static Device *find_owner(const GangwaySource *source, Address address, size_t *room) {
    for (Device *device = device_first(); device; device = device->next) {
        if (!has_own_memory(device))
            continue;
        device_lock(device, source);
        *room = bytes_after(device, address);
        device_unlock(device);
        if (*room)
            return device;
    }
    return NULL;
}

static bool is_on_device(const char *call, Address address) {
    size_t room = 0;
    return find_owner(&(GangwaySource){.function = call}, address, &room) != NULL;
}

/* Messages of ever-changing sizes must not fill the pool with blocks that fit no later one. */
static size_t pinned_size(size_t size) {
    size_t rounded = HEAP_PAGE;
    while (rounded < size)
        rounded *= 2;
    return rounded;
}

static Stage *open_stage(const char *call, Address start, size_t size, Address *copy) {
    Stage *stage = duplicate(&(Stage){.source.function = call, .start = start}, sizeof *stage);
    size_t room = 0;
    Device *device = find_owner(&stage->source, start, &room);
    if (!device || size > room)
        fail_as(acc_error_invalid_argument, &stage->source,
                "a buffer of %zu bytes at %p is partly in device memory, but not within one "
                "allocation\n  check its count and datatype against the data that is present",
                size, pointer_to(start));
    device_lock(device, &stage->source);
    stage->device = device;
    stage->generation = device->table.generation;
    if (size <= PINNED_LIMIT)
        stage->pinned = pool_try_allocate(&device->mapped, pinned_size(size), NULL);
    device_unlock(device);
    stage->copy = stage->pinned ? stage->pinned->address : address_of(allocate(size));
    *copy = stage->copy;
    return stage;
}

static Stage *open_watch(const char *call, Address start, bool is_result) {
    if (!checker_is_on)
        return NULL;
    size_t room = 0;
    const Stage model = {.device = find_owner(&(GangwaySource){.function = call}, start, &room),
                         .is_watch = true,
                         .is_result = is_result};
    return duplicate(&model, sizeof model);
}

/* Whether the run could be made part of the transfer, by widening it or as its next row. */
static bool extend(Transfer *rows, Address start, size_t size) {
    if (rows->height == 1 && start == rows->device + rows->width) {
        rows->width += size;
        rows->pitch = rows->width;
        return true;
    }
    if (size != rows->width || start < rows->device + rows->width)
        return false;
    if (rows->height == 1)
        rows->pitch = start - rows->device;
    if (start != rows->device + rows->height * rows->pitch)
        return false;
    rows->height++;
    return true;
}

static void add_run(Stage *stage, Address start, size_t size) {
    if (stage->is_watch) {
        check_buffer(stage->device, start, size, stage->is_result);
        return;
    }
    if (stage->row_count > 0 && extend(&stage->rows[stage->row_count - 1], start, size))
        return;
    stage->rows = make_room(stage->rows, stage->row_count, &stage->row_capacity, sizeof(Transfer));
    stage->rows[stage->row_count++] =
        (Transfer){start, stage->copy + (start - stage->start), size, 1, size};
}

static bool is_alive(const Stage *stage) {
    return stage->device->is_open && stage->generation == stage->device->table.generation;
}

static void move(Stage *stage, Direction direction) {
    Device *device = stage->device;
    device_lock(device, &stage->source);
    if (!is_alive(stage))
        fail(&stage->source, "the device that had its buffer was shut down");
    Queue *queue = &device->queues.synchronous;
    for (size_t i = 0; i < stage->row_count; i++)
        submit_transfer(queue, &stage->rows[i], direction, "MPI buffer");
    queue_wait(queue);
    device_unlock(device);
}

static void download(Stage *stage) {
    move(stage, TO_HOST);
}

static void upload(Stage *stage) {
    move(stage, TO_DEVICE);
}

static void close_stage(Stage *stage) {
    device_lock(stage->device, &stage->source);
    if (!stage->pinned)
        free(pointer_to(stage->copy));
    else if (is_alive(stage))
        pool_release(&stage->device->mapped, stage->pinned, NULL);
    device_unlock(stage->device);
    free(stage->rows);
    free(stage);
}

static void refuse(const char *call, Address address) {
    static const char reason[] = "this call takes a GPU's memory only if MPI is CUDA-aware\n"
                                 "  give it the host's copy, between update directives";
    static atomic_bool has_warned;
    const GangwaySource source = {.function = call};
    size_t room = 0;
    const Device *device = find_owner(&source, address, &room);
    if (!device || device->operations != &emulated_operations)
        fail(&source, "%s", reason);
    if (!atomic_exchange(&has_warned, true))
        warn("%s: %s", call, reason);
}

__attribute__((noreturn)) static void fail_call(const char *call, const char *message) {
    fail(&(GangwaySource){.function = call}, "%s", message);
}

const MpiServices gangway_mpi_services = {
    .is_needed = is_needed,
    .awareness = awareness,
    .hold = hold,
    .release = release,
    .is_on_device = is_on_device,
    .open_stage = open_stage,
    .open_watch = open_watch,
    .add_run = add_run,
    .download = download,
    .upload = upload,
    .close_stage = close_stage,
    .refuse = refuse,
    .fail = fail_call,
};
