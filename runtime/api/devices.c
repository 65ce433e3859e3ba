/* The routines that count, choose, describe, start and stop devices. */
#include "core/selection.h"

static void control(const char *routine, GangwayControl action, acc_device_t type,
                    const int64_t *number) {
    const int64_t wide_type = type;
    gangway_control(&(GangwaySource){.function = routine}, action, &wide_type, number, NULL);
}

int acc_get_num_devices(acc_device_t dev_type) {
    return kind_device_count(kind_of_type(dev_type));
}

void acc_set_device_type(acc_device_t dev_type) {
    control(__func__, GANGWAY_SET, dev_type, NULL);
}

void acc_set_device(acc_device_t dev_type) {
    control(__func__, GANGWAY_SET, dev_type, NULL);
}

acc_device_t acc_get_device_type(void) {
    const DeviceOperations *kind = kind_of_type(acc_device_current);
    return kind_device_count(kind) > 0 ? kind->type : acc_device_none;
}

acc_device_t acc_get_device(void) {
    return acc_get_device_type();
}

void acc_set_device_num(int dev_num, acc_device_t dev_type) {
    control(__func__, GANGWAY_SET, dev_type, &(int64_t){dev_num});
}

int acc_get_device_num(acc_device_t dev_type) {
    const DeviceOperations *kind = kind_of_type(dev_type);
    return kind_device_count(kind) > 0 ? selected_number(kind) : -1;
}

void acc_init(acc_device_t dev_type) {
    control(__func__, GANGWAY_INIT, dev_type, NULL);
}

void acc_init_device(int dev_num, acc_device_t dev_type) {
    control(__func__, GANGWAY_INIT, dev_type, &(int64_t){dev_num});
}

void acc_shutdown(acc_device_t dev_type) {
    control(__func__, GANGWAY_SHUTDOWN, dev_type, NULL);
}

void acc_shutdown_device(int dev_num, acc_device_t dev_type) {
    control(__func__, GANGWAY_SHUTDOWN, dev_type, &(int64_t){dev_num});
}

/* Regions and routines have the compiler's version; only host code reaches this one. */
int acc_on_device(acc_device_t dev_type) {
    return dev_type == acc_device_host;
}

/* ---- Properties ---- */

/* Null if there is no such device. */
static Device *described_device(int number, acc_device_t type) {
    const DeviceOperations *kind = kind_of_type(type);
    if (type == acc_device_current)
        number = selected_number(kind);
    if (number < 0 || number >= kind_device_count(kind))
        return NULL;
    return required_device(NULL, kind, number);
}

/* What the pool keeps for reuse is free to the program. */
static size_t unused_bytes(Device *device) {
    return device->operations->free_memory(device) + pool_idle_bytes(&device->memory);
}

/* A CPU has no memory of its own. */
static size_t free_memory(Device *device) {
    static const GangwaySource source = {.function = "acc_get_property"};
    if (device->shares_memory)
        return 0;
    if (device_is_held(device))
        return device->is_open ? unused_bytes(device) : 0;
    device_lock(opened_device(&source, device), &source);
    const size_t bytes = unused_bytes(device);
    device_unlock(device);
    return bytes;
}

size_t acc_get_property(int dev_num, acc_device_t dev_type, acc_device_property_t property) {
    Device *device = described_device(dev_num, dev_type);
    if (!device)
        return 0;
    switch (property) {
    case acc_property_memory:
        return device->description.memory;
    case acc_property_free_memory:
        return free_memory(device);
    case acc_property_shared_memory_support:
        return device->shares_memory;
    case acc_property_compute_capability:
        return device->description.capability;
    case acc_property_processors:
        return device->description.processors;
    default:
        return 0;
    }
}

const char *acc_get_property_string(int dev_num, acc_device_t dev_type,
                                    acc_device_property_t property) {
    const Device *device = described_device(dev_num, dev_type);
    if (!device)
        return NULL;
    switch (property) {
    case acc_property_name:
        return device->description.name;
    case acc_property_vendor:
        return device->description.vendor;
    case acc_property_driver:
        return device->description.driver;
    default:
        return NULL;
    }
}

size_t acc_get_memory(void) {
    return acc_get_property(0, acc_device_current, acc_property_memory);
}

size_t acc_get_free_memory(void) {
    return acc_get_property(0, acc_device_current, acc_property_free_memory);
}
