/* The end of a Fortran procedure's local variable that `enter data` has left on a device. Its
 * memory will be another variable's, which must not be taken to be present. */
#include "core/failure.h"
#include "memory/lifetime.h"

#include <dlfcn.h>

/* An option or the variable's size can make gfortran keep it from call to call. */
static bool is_static(Address address) {
    Dl_info object;
    return dladdr(pointer_to(address), &object) != 0;
}

static void abandon_on(Device *device, Address start, Address end) {
    for (Mapping *mapping; (mapping = present_overlapping(&device->table, start, end)) != NULL;) {
        start = mapping_end(mapping);
        if (mapping->dynamic > 0 && mapping->structured == 0 && !mapping->is_mapped_by_program &&
            !is_static(mapping->host)) {
            Region region = {.device = device,
                             .queue = queue_get(device, GANGWAY_ASYNC_SYNC),
                             .construct = GANGWAY_EXIT_DATA};
            queues_finish(device);
            delete_mapping(&region, mapping);
        }
        if (start >= end)
            return;
    }
}

void gangway_abandon(int64_t address, int64_t bytes) {
    static const GangwaySource source = {.function = "the return from a procedure"};
    for (Device *device = device_first(); device && bytes > 0; device = device->next) {
        if (device->shares_memory || !device->is_open)
            continue;
        device_lock(device, &source);
        abandon_on(device, (Address)address, (Address)(address + bytes));
        device_unlock(device);
    }
}
