/* The life of a device: naming, opening, shutting down, the program's exit, and its faults. */
#include "core/device.h"

#include "check/checker.h"
#include "core/failure.h"
#include "managed/managed.h"
#include "memory/unmapped.h"
#include "profile/callbacks.h"
#include "profile/event.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static pthread_mutex_t list_lock = PTHREAD_MUTEX_INITIALIZER;
static Device *_Atomic devices;
static atomic_bool exit_has_begun;
static _Atomic pid_t opening_process;
static THREAD_LOCAL const Device *held_device;

Device *device_first(void) {
    return devices;
}

static Device *create_device(const DeviceOperations *operations, int number) {
    Device *device = allocate_zeroed(1, sizeof *device);
    device->operations = operations;
    device->number = number;
    device->shares_memory = !operations->open;
    device->is_open = device->shares_memory;
    operations->describe(number, &device->description);
    pthread_mutex_init(&device->lock, NULL);
    device->memory = (Pool){.device = device, .kind = MEMORY_DEVICE};
    device->mapped = (Pool){.device = device, .kind = MEMORY_MAPPED_HOST};
    device->next = devices;
    devices = device;
    return device;
}

static Device *find_device(const DeviceOperations *operations, int number) {
    Device *device = devices;
    while (device && (device->operations != operations || device->number != number))
        device = device->next;
    return device;
}

Device *device_get(const DeviceOperations *operations, int number) {
    Device *device = find_device(operations, number);
    if (device)
        return device;
    stop_if_failing();
    pthread_mutex_lock(&list_lock);
    device = find_device(operations, number);
    if (!device)
        device = create_device(operations, number);
    pthread_mutex_unlock(&list_lock);
    return device;
}

void device_lock(Device *device, const GangwaySource *caller) {
    stop_if_failing();
    if (held_device == device && running_callback() != acc_ev_none)
        fail(caller, "a profiling callback may not give work to the device that it is told of");
    const bool takes_managed_lock = is_managed();
    if (takes_managed_lock)
        managed_lock(); /* one for all devices */
    else
        pthread_mutex_lock(&device->lock);
    device->has_managed_lock = takes_managed_lock;
    device->caller = caller;
    if (caller && caller->file)
        device->last_directive = caller;
    held_device = device;
}

bool device_is_held(const Device *device) {
    return held_device == device;
}

static void emit(EventKind kind, Device *device) {
    if (event_is_wanted(kind))
        event_emit(&(Event){kind, device->caller, device, .queue = GANGWAY_ASYNC_SYNC});
}

void device_unlock(Device *device) {
    const bool has_managed_lock = device->has_managed_lock;
    device->caller = NULL;
    held_device = NULL;
    if (has_managed_lock)
        managed_unlock();
    else
        pthread_mutex_unlock(&device->lock);
}

bool is_exiting(void) {
    return exit_has_begun;
}

/* Work that nobody waited for still prints and still reports its faults. Its results are dropped,
 * since their destinations may be gone. A forked child has no part in its parent's work. */
static void finish_at_exit(void) {
    exit_has_begun = true;
    if (is_failing() || getpid() != opening_process)
        return;
    for (Device *device = devices; device; device = device->next) {
        if (device->shares_memory || !device->is_open)
            continue;
        device_lock(device, NULL);
        device->is_abandoned = true;
        queues_finish(device);
        emit(EVENT_DRAINED, device);
        device->is_abandoned = false;
        if (is_managed()) /* later exit handlers may read it, when the driver is gone */
            managed_leave(device);
        device_unlock(device);
    }
}

void device_open(Device *device, const GangwaySource *caller) {
    device_lock(device, caller);
    if (!device->is_open) {
        emit(EVENT_OPEN, device);
        if (!device->state) {
            device->operations->open(device);
            opening_process = getpid();
            if (is_checked(device))
                check_opened();
            /* Registered after the driver's own handlers, so that it runs before them. */
            if (atexit(finish_at_exit) != 0)
                device_failed(device, "registering an exit handler", "out of memory");
        }
        queues_open(device);
        device->is_open = true;
        emit(EVENT_OPEN_END, device);
    }
    if (device->operations->activate)
        device->operations->activate(device);
    device_unlock(device);
}

/* After an error the process ends, which releases all that a callback could ask to. */
void device_shut_down(Device *device, const GangwaySource *caller) {
    if (device->shares_memory || running_callback() == acc_ev_error)
        return;
    device_lock(device, caller);
    if (device->is_open) {
        emit(EVENT_SHUT_DOWN, device);
        queues_finish(device);
        if (is_managed())
            managed_leave(device);
        present_clear(&device->table);
        queues_close(device);
        pool_clear(&device->memory);
        pool_clear(&device->mapped);
        device->declared = 0;
        device->bound_modules = 0;
        device->is_open = false;
        emit(EVENT_SHUT_DOWN_END, device);
    }
    device_unlock(device);
}

void device_failed(Device *device, const char *operation, const char *reason) {
    if (!device->caller && device->last_directive) /* as when managed memory comes home */
        fail_as(acc_error_system, device->last_directive,
                "%s failed on %s %d, some time after this directive: %s", operation,
                device->operations->name, device->number, reason);
    fail_as(device->is_open ? acc_error_system : acc_error_device_init, device->caller,
            "%s failed on %s %d: %s", operation, device->operations->name, device->number, reason);
}

void device_faulted(Device *device, const char *reason) {
    const GangwayKernel *suspects[SUSPECT_LIMIT];
    const size_t count = queues_suspects(device, suspects);
    if (count == 0)
        device_failed(device, "a transfer, or work that no region launched,", reason);
    for (size_t i = 0; i < count; i++)
        unmapped_explain(device, suspects[i], reason);
    if (count == 1)
        fail_as(acc_error_execution, &suspects[0]->source,
                "the kernel launched here failed on %s %d: %s", device->operations->name,
                device->number, reason);
    char others[2048] = "";
    for (size_t i = 1; i < count; i++) {
        const size_t used = strlen(others);
        (void)snprintf(others + used, sizeof others - used, "\n  or the one at %s:%d",
                       suspects[i]->source.file, suspects[i]->source.line);
    }
    fail_as(acc_error_execution, &suspects[0]->source,
            "a kernel failed on %s %d: %s\n  it was the one launched here%s\n"
            "  run with NV_ACC_SYNCHRONOUS=1 to find out which",
            device->operations->name, device->number, reason, others);
}
