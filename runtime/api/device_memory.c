/* The routines that deal in device addresses: allocation, mapping by hand, lookup and copying. */
#include "check/checker.h"
#include "core/failure.h"
#include "core/settings.h"
#include "managed/managed.h"
#include "memory/hooks.h"
#include "memory/lifetime.h"
#include "memory/transfer.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ROUTINE (&(const GangwaySource){.function = __func__})

/* The current device, locked and with its declarations present; null if it shares memory. */
static Device *lock_current(const GangwaySource *routine) {
    Device *device = current_device(routine);
    if (device->shares_memory)
        return NULL;
    device_lock(device, routine);
    declarations_apply(device);
    return device;
}

/* ---- Allocation ---- */

void *acc_malloc(size_t bytes) {
    if (bytes == 0)
        return NULL;
    const GangwaySource *routine = ROUTINE;
    Device *device = lock_current(routine);
    if (!device)
        return settings()->zeroes_memory ? calloc(1, bytes) : malloc(bytes);
    Block *block = pool_try_allocate(&device->memory, bytes, NULL);
    if (block) {
        block->users = 1;
        block->is_programs = true;
        Queue *queue = &device->queues.synchronous;
        if (settings()->zeroes_memory) {
            device->operations->zero(device, queue_submit(queue), block->address, bytes);
            queue_finish(queue);
        } else if (device->operations->poison) {
            device->operations->poison(device, queue_submit(queue), block->address, bytes);
            queue_finish(queue);
        }
        report_data(EVENT_CREATE, queue, NULL, 0, block->address, bytes);
    }
    device_unlock(device);
    return block ? pointer_to(block->address) : NULL;
}

/* Any queue may be using the memory. Memory that is still mapped goes when it is unmapped. */
void acc_free(void *data_dev) {
    if (!data_dev)
        return;
    const GangwaySource *routine = ROUTINE;
    Device *device = lock_current(routine);
    if (!device) {
        free(data_dev);
        return;
    }
    Block *block = pool_find(&device->memory, address_of(data_dev));
    if (!block || !block->is_programs || block->address != address_of(data_dev))
        fail_as(acc_error_invalid_argument, routine,
                "%p did not come from acc_malloc on %s %d, or was already freed", data_dev,
                device->operations->name, device->number);
    queues_finish(device);
    report_data(EVENT_DELETE, &device->queues.synchronous, NULL, 0, block->address, block->size);
    block->is_programs = false;
    if (--block->users == 0)
        pool_release(&device->memory, block, NULL);
    device_unlock(device);
}

/* The block that has these device bytes, or null if they are another library's. */
static Block *checked_block(Device *device, const void *address, size_t bytes) {
    Block *block = pool_find(&device->memory, address_of(address));
    const size_t room = block ? block->address + block->size - address_of(address) : SIZE_MAX;
    if (bytes > room)
        fail_as(acc_error_invalid_argument, device->caller,
                "%zu bytes are asked for at device address %p, where there are %zu", bytes, address,
                room);
    return block;
}

static void refuse_null(const GangwaySource *routine, const void *first, const void *second) {
    if (!first || !second)
        fail_as(acc_error_invalid_null_pointer, routine, "an address is null");
}

/* ---- Mapping by hand ---- */

void acc_map_data(void *data_arg, void *data_dev, size_t bytes) {
    const GangwaySource *routine = ROUTINE;
    Device *device = bytes ? lock_current(routine) : NULL;
    if (!device)
        return;
    refuse_null(routine, data_arg, data_dev);
    const Address host = address_of(data_arg);
    if (present_overlapping(&device->table, host, host + bytes))
        fail_as(acc_error_present, routine, "some of the %zu bytes at %p are already present",
                bytes, data_arg);
    const Mapping model = {.host = host,
                           .device = address_of(data_dev),
                           .size = bytes,
                           .block = checked_block(device, data_dev, bytes),
                           .source = *routine,
                           .is_mapped_by_program = true};
    if (model.block)
        model.block->users++;
    Mapping *mapping = present_add(&device->table, &model, host);
    present_expose(&device->table, mapping);
    if (is_checked(device))
        check_mapped(device, mapping, NULL);
    device_unlock(device);
}

void acc_unmap_data(void *data_arg) {
    const GangwaySource *routine = ROUTINE;
    Device *device = data_arg ? lock_current(routine) : NULL;
    if (!device)
        return;
    Mapping *mapping = present_holding(&device->table, address_of(data_arg), 1);
    if (!mapping || !mapping->is_mapped_by_program || mapping->host != address_of(data_arg))
        fail_as(acc_error_invalid_argument, routine, "%p was not mapped by acc_map_data", data_arg);
    if (mapping->structured > 0)
        fail_as(acc_error_invalid_argument, routine, "a construct is still using the data at %p",
                data_arg);
    delete_mapping(&(Region){.device = device, .queue = &device->queues.synchronous}, mapping);
    device_unlock(device);
}

/* ---- Lookup ---- */

void *acc_deviceptr(void *data_arg) {
    /* The caller may give the address to another library, which knows nothing of skipped waits. */
    gangway_settle();
    const GangwaySource *routine = ROUTINE;
    Device *device = lock_current(routine);
    if (!device)
        return data_arg;
    Mapping *mapping = present_holding(&device->table, address_of(data_arg), 1);
    Address address = mapping ? mapping_to_device(mapping, address_of(data_arg)) : 0;
    if (mapping)
        present_expose(&device->table, mapping);
    else if (is_managed())
        address = managed_expose(device, address_of(data_arg));
    device_unlock(device);
    return pointer_to(address);
}

void *acc_hostptr(void *data_dev) {
    const GangwaySource *routine = ROUTINE;
    Device *device = lock_current(routine);
    if (!device)
        return data_dev;
    const Mapping *mapping = present_at_device(&device->table, address_of(data_dev));
    Address host = mapping ? mapping_to_host(mapping, address_of(data_dev)) : 0;
    if (!mapping && is_managed() && managed_bytes_after(address_of(data_dev)))
        host = managed_host_address(address_of(data_dev));
    device_unlock(device);
    return pointer_to(host);
}

int acc_is_present(void *data_arg, size_t bytes) {
    const GangwaySource *routine = ROUTINE;
    Device *device = lock_current(routine);
    if (!device)
        return 1;
    const Address end = address_of(data_arg) + (bytes ? bytes : 1);
    Address host = address_of(data_arg);
    const Mapping *first = present_holding(&device->table, host, 1);
    const Mapping *mapping = first;
    while (mapping && mapping->block == first->block && mapping_end(mapping) < end)
        mapping = present_holding(&device->table, mapping_end(mapping), 1);
    const bool is_present = mapping && host < end && mapping->block == first->block &&
                            mapping->device == mapping_to_device(first, mapping->host);
    const bool is_managed_data = !first && is_managed() && managed_bytes_after(host) >= end - host;
    device_unlock(device);
    return is_present || is_managed_data;
}

/* ---- Copying ---- */

static void note_stores(Region *region, Address address, size_t bytes) {
    PresentTable *table = &region->device->table;
    Mapping *mapping = present_at_device(table, address);
    if (!mapping)
        mapping = OWNER_OF(tree_ceiling(&table->by_device, address), Mapping, by_device);
    while (mapping && mapping->device < address + bytes) {
        present_note_change(table, mapping, region->queue);
        present_note_write(table, mapping, region->queue);
        mapping = OWNER_OF(tree_next(&table->by_device, &mapping->by_device), Mapping, by_device);
    }
}

typedef enum { HOST_TO_DEVICE, DEVICE_TO_HOST, WITHIN_DEVICE } Route;

/* Managed memory has one value, which the host can copy. Returns its address there, or else null.
 */
static void *managed_side(const Device *device, const void *pointer) {
    const Address address = address_of(pointer);
    return managed_bytes_after(address) && !present_holding(&device->table, address, 1)
               ? pointer_to(managed_host_address(address))
               : NULL;
}

/* Returns whether anything is left to do, by the route that it sets. */
static bool copy_managed(Region *region, Route *route, void **to, const void **from, size_t bytes) {
    void *managed_to = managed_side(region->device, *to);
    const void *managed_from = managed_side(region->device, *from);
    const bool to_host = managed_to || *route == DEVICE_TO_HOST;
    const bool from_host = managed_from || *route == HOST_TO_DEVICE;
    *to = managed_to ? managed_to : *to;
    *from = managed_from ? managed_from : *from;
    *route = to_host ? DEVICE_TO_HOST : from_host ? HOST_TO_DEVICE : WITHIN_DEVICE;
    if (!to_host || !from_host)
        return true;
    queue_finish(region->queue);
    memmove(*to, *from, bytes);
    return false;
}

static void copy_locked(Region *region, Route route, void *to, const void *from, size_t bytes) {
    Device *device = region->device;
    if (is_managed() && !copy_managed(region, &route, &to, &from, bytes))
        return;
    if (route != HOST_TO_DEVICE)
        checked_block(device, from, bytes);
    if (route != DEVICE_TO_HOST) {
        checked_block(device, to, bytes);
        note_stores(region, address_of(to), bytes);
    }
    if (route == WITHIN_DEVICE) {
        if (is_checked(device)) {
            check_device_bytes(region->queue, address_of(from), bytes, false);
            check_device_bytes(region->queue, address_of(to), bytes, true);
        }
        device->operations->copy(device, queue_submit(region->queue), address_of(to),
                                 address_of(from), bytes);
        return;
    }
    const bool uploads = route == HOST_TO_DEVICE;
    const Transfer transfer = {.device = address_of(uploads ? to : from),
                               .host = address_of(uploads ? from : to),
                               .width = bytes,
                               .height = 1,
                               .pitch = bytes};
    transfer_bytes(region, &transfer, uploads ? TO_DEVICE : TO_HOST, NULL);
}

static void copy(const GangwaySource *routine, Route route, void *to, const void *from,
                 size_t bytes, int async) {
    if (bytes == 0 || to == from)
        return;
    refuse_null(routine, to, from);
    GangwayRegion region;
    gangway_begin(&region, routine, GANGWAY_UPDATE, 0, async);
    Device *device = region_of(&region)->device;
    if (device->shares_memory) {
        memmove(to, from, bytes);
    } else {
        device_lock(device, routine);
        copy_locked(region_of(&region), route, to, from, bytes);
        if (is_managed())
            managed_expose_items(region_of(&region));
        device_unlock(device);
    }
    gangway_end(&region);
}

void acc_memcpy_to_device(void *data_dev_dest, void *data_host_src, size_t bytes) {
    copy(ROUTINE, HOST_TO_DEVICE, data_dev_dest, data_host_src, bytes, GANGWAY_ASYNC_SYNC);
}

void acc_memcpy_to_device_async(void *data_dev_dest, void *data_host_src, size_t bytes,
                                int async_arg) {
    copy(ROUTINE, HOST_TO_DEVICE, data_dev_dest, data_host_src, bytes, async_arg);
}

void acc_memcpy_from_device(void *data_host_dest, void *data_dev_src, size_t bytes) {
    copy(ROUTINE, DEVICE_TO_HOST, data_host_dest, data_dev_src, bytes, GANGWAY_ASYNC_SYNC);
}

void acc_memcpy_from_device_async(void *data_host_dest, void *data_dev_src, size_t bytes,
                                  int async_arg) {
    copy(ROUTINE, DEVICE_TO_HOST, data_host_dest, data_dev_src, bytes, async_arg);
}

void acc_memcpy_device(void *data_dev_dest, void *data_dev_src, size_t bytes) {
    copy(ROUTINE, WITHIN_DEVICE, data_dev_dest, data_dev_src, bytes, GANGWAY_ASYNC_SYNC);
}

void acc_memcpy_device_async(void *data_dev_dest, void *data_dev_src, size_t bytes, int async_arg) {
    copy(ROUTINE, WITHIN_DEVICE, data_dev_dest, data_dev_src, bytes, async_arg);
}

/* Copies between a buffer and the counterpart of host data on a numbered device, and waits. */
static void copy_counterpart(const GangwaySource *routine, int number, void *host, void *buffer,
                             size_t bytes, Direction direction, int async) {
    Device *device = numbered_device(routine, number);
    if (device->shares_memory) {
        memcpy(direction == TO_HOST ? buffer : host, direction == TO_HOST ? host : buffer, bytes);
        return;
    }
    GangwayRegion region;
    region_begin_on(&region, device, routine, GANGWAY_UPDATE, 0, async);
    Queue *queue = region_of(&region)->queue;
    device_lock(device, routine);
    if (is_managed() && managed_side(device, host)) {
        memcpy(direction == TO_HOST ? buffer : host, direction == TO_HOST ? host : buffer, bytes);
        device_unlock(device);
        gangway_end(&region);
        return;
    }
    Piece piece = {.item = &(GangwayData){0},
                   .start = address_of(host),
                   .end = address_of(host) + bytes,
                   .element_size = bytes};
    if (!piece_locate(&device->table, &piece)) {
        refuse_partly_present(device, &piece);
        fail_absent(device, &piece);
    }
    const Address address = mapping_to_device(piece.mapping, piece.start);
    if (direction == TO_HOST) {
        download_now(queue, buffer, address, bytes, piece.mapping->name);
    } else {
        note_stores(region_of(&region), address, bytes);
        upload_snapshot(queue, address, buffer, bytes, piece.mapping->name);
    }
    if (is_checked(device))
        check_device_bytes(queue, address, bytes, direction == TO_DEVICE);
    device_unlock(device);
    gangway_end(&region);
}

/* The bytes go through the host, after the work that is on the source's queue. */
static void copy_between_devices(const GangwaySource *routine, void *to, void *from, size_t bytes,
                                 int to_number, int from_number, int async) {
    if (bytes == 0)
        return;
    refuse_null(routine, to, from);
    void *buffer = allocate(bytes);
    copy_counterpart(routine, from_number, from, buffer, bytes, TO_HOST, async);
    copy_counterpart(routine, to_number, to, buffer, bytes, TO_DEVICE, GANGWAY_ASYNC_SYNC);
    free(buffer);
}

void acc_memcpy_d2d(void *data_arg_dest, void *data_arg_src, size_t bytes, int dev_num_dest,
                    int dev_num_src) {
    copy_between_devices(ROUTINE, data_arg_dest, data_arg_src, bytes, dev_num_dest, dev_num_src,
                         GANGWAY_ASYNC_SYNC);
}

void acc_memcpy_d2d_async(void *data_arg_dest, void *data_arg_src, size_t bytes, int dev_num_dest,
                          int dev_num_src, int async_arg_src) {
    copy_between_devices(ROUTINE, data_arg_dest, data_arg_src, bytes, dev_num_dest, dev_num_src,
                         async_arg_src);
}

/* ---- Extensions ---- */

void acc_present_dump(void) {
    const GangwaySource *routine = ROUTINE;
    Device *device = lock_current(routine);
    if (!device) {
        (void)fputs("Present table: the current device shares the host's memory\n", stderr);
        return;
    }
    (void)fprintf(stderr, "Present table of %s %d\n", device->operations->name, device->number);
    for (const Mapping *mapping = present_overlapping(&device->table, 0, UINTPTR_MAX); mapping;
         mapping = present_overlapping(&device->table, mapping_end(mapping), UINTPTR_MAX))
        (void)fprintf(stderr,
                      "host:%#" PRIxPTR " device:%#" PRIxPTR " size:%zu presentcount:%" PRIu64
                      "+%" PRIu64 " line:%d name:%s\n",
                      mapping->host, mapping->device, mapping->size, mapping->structured,
                      mapping->dynamic, mapping->source.line, mapping->name ? mapping->name : "-");
    device_unlock(device);
}

size_t acc_bytesalloc(void) {
    const GangwaySource *routine = ROUTINE;
    Device *device = lock_current(routine);
    if (!device)
        return 0;
    const size_t bytes = device->memory.used_bytes;
    device_unlock(device);
    return bytes;
}

void acc_clear_freelists(void) {
    const GangwaySource *routine = ROUTINE;
    Device *device = lock_current(routine);
    if (!device)
        return;
    pool_trim(&device->memory);
    device_unlock(device);
}
