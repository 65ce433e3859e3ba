/* Tells where an array is, without moving it, and warns of what is slow or suspect. */
#include "libraries/residence.h"

#include "core/failure.h"
#include "core/selection.h"
#include "core/settings.h"
#include "managed/managed.h"
#include "managed/mirror.h"
#include "managed/statics.h"

#include <stdio.h>

enum { OBSTACLE_LIMIT = 8 };

static bool is_any_gpu_open(void) {
    for (const Device *device = device_first(); device; device = device->next)
        if (!device->shares_memory && device->is_open)
            return true;
    return false;
}

/* A missing GPU is an error only if the environment asks for it. */
Device *library_device(const GangwaySource *source, bool starts) {
    if (!starts && !is_any_gpu_open())
        return NULL;
    const DeviceOperations *kind = kind_of_type(acc_device_current);
    if (!kind->open || (!last_device() && kind_device_count(kind) == 0 &&
                        settings()->device_type == acc_device_default))
        return NULL;
    return current_device(source);
}

static Residence managed_residence(const Device *device, Address address, size_t size) {
    const Span *span = managed_span_at(address);
    if (!span || is_routine_global(span))
        return RESIDES_ON_HOST;
    const Mirror *mirror = device->mirror;
    return mirror && pages_are_started() &&
                   pages_are_on(mirror, pages_within(!is_heap_address(address), address, size))
               ? RESIDES_AWAY
               : RESIDES_MANAGED;
}

Residence residence_of(Device *device, Address address, size_t size) {
    if (present_overlapping(&device->table, address, address + size))
        return RESIDES_ON_BOTH;
    if (is_managed() && mirror_at(address))
        return RESIDES_ON_DEVICE;
    const Residence residence =
        is_managed() ? managed_residence(device, address, size) : RESIDES_ON_HOST;
    return residence == RESIDES_ON_HOST && is_device_address(device, address) ? RESIDES_ON_DEVICE
                                                                              : residence;
}

static void warn_at(const GangwaySource *source, const char *first, const char *second,
                    const char *third) {
    if (source->file)
        warn("%s:%d: this statement %s%s%s", source->file, source->line, first, second, third);
    else
        warn("%s %s%s%s", source->function, first, second, third);
}

void warn_if_stale(Device *device, Address address, size_t size, const char *remedy) {
    static atomic_flag has_warned = ATOMIC_FLAG_INIT;
    const Mapping *mapping = present_overlapping(&device->table, address, address + size);
    if (!mapping || mapping->written_at <= mapping->agreed_at ||
        atomic_flag_test_and_set(&has_warned))
        return;
    char text[256];
    (void)snprintf(text, sizeof text,
                   "reads the host's copy of %s, though the device may have changed its own",
                   mapping->name ? mapping->name : "an array");
    warn_at(device->caller, text, "\n  to use the device's copy, ", remedy);
}

void warn_of_obstacle(Device *device, const char *consequence, const char *obstacle) {
    static const char *_Atomic told[OBSTACLE_LIMIT];
    for (size_t i = 0; i < OBSTACLE_LIMIT; i++) {
        const char *known = NULL;
        if (atomic_compare_exchange_strong(&told[i], &known, obstacle))
            warn_at(device->caller, consequence, ": ", obstacle);
        if (!known || known == obstacle)
            return;
    }
}
