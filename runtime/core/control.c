/* The init, shutdown and set directives, which the matching API routines also go through. */
#include "core/selection.h"
#include "managed/managed.h"

static THREAD_LOCAL bool initializes;

bool is_initializing(void) {
    return initializes;
}

static acc_device_t type_of(const int64_t *device_type) {
    return device_type ? (acc_device_t)*device_type : acc_device_none;
}

static void choose(const GangwaySource *source, acc_device_t type, const int64_t *number) {
    const DeviceOperations *kind = type == acc_device_none ? NULL : required_kind(source, type);
    if (number)
        select_number(source, kind, *number);
    if (kind)
        select_kind(kind);
}

static void shut_down(const GangwaySource *source, acc_device_t type, const int64_t *number) {
    const DeviceOperations *kind = type == acc_device_none ? NULL : required_kind(source, type);
    if (number) {
        kind = kind ? kind : required_kind(source, acc_device_current);
        device_shut_down(required_device(source, kind, *number), source);
        return;
    }
    for (Device *device = device_first(); device; device = device->next)
        if (!kind || device->operations == kind)
            device_shut_down(device, source);
}

static void prepare(const GangwaySource *source, Device *device) {
    if (!is_managed() || device->shares_memory)
        return;
    device_lock(device, source);
    managed_prepare(device);
    device_unlock(device);
}

void gangway_control(const GangwaySource *source, GangwayControl control,
                     const int64_t *device_type, const int64_t *device_number,
                     const int64_t *default_async) {
    if (control == GANGWAY_SHUTDOWN) {
        shut_down(source, type_of(device_type), device_number);
        return;
    }
    choose(source, type_of(device_type), device_number);
    if (default_async)
        set_default_queue(source, *default_async);
    /* Only the chosen device is opened, so that the ranks of an MPI job leave each other's GPUs
     * alone. One that is chosen by number opens at once, for the CUDA libraries called next. */
    initializes = true;
    if (control == GANGWAY_INIT)
        prepare(source, current_device(source));
    else if (device_number)
        current_device(source);
    initializes = false;
}

int64_t gangway_address(const void *variable) {
    return (int64_t)(intptr_t)variable;
}
