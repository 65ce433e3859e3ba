/* What generated host code asks about present data: its device addresses, and its values. */
#include "check/checker.h"
#include "managed/managed.h"
#include "memory/currency.h"
#include "memory/hoist.h"
#include "memory/hooks.h"
#include "memory/transfer.h"

#include <string.h>

enum { FIRST_PAGE_END = 4096 };

void data_note_launch(Device *device, uint32_t kernel_flags) {
    PresentTable *table = &device->table;
    table->launches++;
    if (kernel_flags & GANGWAY_KERNEL_WRITES_ANYWHERE)
        table->wild_launch = table->launches;
    if ((kernel_flags & GANGWAY_KERNEL_WRITES_ANYWHERE) && !is_in_statement)
        table->stray_launch = table->launches;
    hoist_before_writes(device);
}

static void note_use(Region *region, Mapping *mapping, uint32_t use) {
    mapping->last_user = region->queue;
    mapping->currency.has_unread_result = false;
    queue_supply_missing_wait(region->queue, mapping->filled);
    if (use & GANGWAY_MAY_WRITE) {
        const Currency before = mapping->currency;
        present_note_write(&region->device->table, mapping, region->queue);
        if (is_in_statement)
            mapping->currency = before;
        mapping->computed = (Mark){region->queue, region->queue->submitted + 1};
    }
}

static Address translate(Region *region, const char *name, Address address, uint32_t use) {
    Device *device = region->device;
    Address moved = is_managed() ? managed_translate(device, name, address, use) : 0;
    if (moved)
        return moved;
    Mapping *mapping = present_through(&device->table, address);
    if (mapping)
        address = mapping_to_device(mapping, address);
    else
        mapping = present_at_device(&device->table, address);
    if (mapping) {
        note_use(region, mapping, use);
        if (is_managed())
            managed_note_copy(mapping->host, mapping->size, use);
        return address;
    }
    moved = is_managed() ? managed_borrow(region, name, address, use) : 0;
    if (!moved && (use & GANGWAY_MUST_EXIST) && !is_device_address(device, address))
        fail_absent(device, &(Piece){.item = &(GangwayData){.name = name}, .base = address});
    return moved ? moved : address;
}

void *gangway_translate(GangwayRegion *region, const char *name, const void *host, uint32_t use) {
    Device *device = region_of(region)->device;
    if (device->shares_memory || !host)
        return pointer_to(address_of(host));
    Address address =
        is_managed() ? managed_translate_plain(device, name, address_of(host), use) : 0;
    if (address)
        return pointer_to(address);
    device_lock(device, region->source);
    address = translate(region_of(region), name, address_of(host), use);
    device_unlock(device);
    return pointer_to(address);
}

static bool has_device_base(const Mapping *mapping, Address address) {
    for (const Base *base = &mapping->base; base; base = base->next)
        if (mapping_to_device(mapping, base->node.key) == address)
            return true;
    return false;
}

/* The base of a section a[5:n] lies before its mapping, and the end of an array after it. */
static Address translate_back(const PresentTable *table, Address address) {
    if (is_managed() && managed_host_address(address) != address)
        return managed_host_address(address);
    const Mapping *mapping = present_at_device(table, address);
    if (!mapping) {
        mapping = OWNER_OF(tree_ceiling(&table->by_device, address), Mapping, by_device);
        if (!mapping || !has_device_base(mapping, address))
            mapping = present_at_device(table, address - 1);
    }
    return mapping ? mapping_to_host(mapping, address) : address;
}

void *gangway_translate_back(GangwayRegion *region, const void *device) {
    Device *owner = region_of(region)->device;
    if (owner->shares_memory || !device)
        return pointer_to(address_of(device));
    device_lock(owner, region->source);
    const Address host = translate_back(&owner->table, address_of(device));
    device_unlock(owner);
    return pointer_to(host);
}

static bool has_pending_result(const Queue *queue, Address host, size_t size) {
    const QueueSet *set = &queue->device->queues;
    for (size_t i = 0; i < set->write_count; i++) {
        const PendingWrite *write = &set->writes[i];
        if (write->result && write->mark.queue == queue && write->host == host &&
            write->size == size)
            return true;
    }
    return false;
}

void *gangway_find(GangwayRegion *region, const void *host, size_t size, uint32_t use) {
    Region *own = region_of(region);
    Device *device = own->device;
    const Address address = address_of(host);
    if (device->shares_memory)
        return pointer_to(address);
    device_lock(device, region->source);
    Mapping *mapping = present_holding(&device->table, address, size);
    const Address found = mapping        ? mapping_to_device(mapping, address)
                          : is_managed() ? managed_find(device, address, size, use)
                                         : 0;
    const bool is_pending = !found && has_pending_result(own->queue, address, size);
    if (mapping)
        note_use(own, mapping, use);
    else if (!is_pending)
        queues_await_host(device, address, size, NULL); /* the caller now reads the host's value */
    device_unlock(device);
    return is_pending ? gangway_result(region, pointer_to(address), size) : pointer_to(found);
}

int64_t gangway_bytes_after(GangwayRegion *region, const void *device) {
    Device *owner = region_of(region)->device;
    if (owner->shares_memory)
        return 0;
    const Address address = address_of(device);
    device_lock(owner, region->source);
    const Mapping *mapping = present_at_device(&owner->table, address);
    const Block *block = mapping ? mapping->block : pool_find(&owner->memory, address);
    size_t bytes = 0;
    if (mapping && (!block || mapping->is_mapped_by_program))
        bytes = mapping->device + mapping->size - address;
    else if (block)
        bytes = block->address + block->size - address;
    else if (is_managed() && managed_host_address(address) != address)
        bytes = managed_bytes_after(address);
    else if (owner->operations->foreign_bytes)
        bytes = owner->operations->foreign_bytes(owner, address);
    device_unlock(owner);
    return (int64_t)bytes;
}

/* The base of a section may lie outside its mapping, even in another. All that it says for sure is
 * how far that mapping was moved. Any other pointer lies in its object. */
static bool is_mapped(const void *device, const void *host) {
    if (device == host || !is_managed())
        return device != host;
    managed_lock();
    const bool is_mirrored = managed_host_address(address_of(device)) == address_of(host);
    managed_unlock();
    return !is_mirrored;
}

static Address end_of_object(GangwayRegion *region, const void *device) {
    const int64_t bytes = gangway_bytes_after(region, device);
    return bytes == 0 ? 0 : address_of(device) + (Address)bytes;
}

static bool is_outside_mappings(GangwayRegion *region, const void *device) {
    Device *owner = region_of(region)->device;
    device_lock(owner, region->source);
    const bool is_outside = !present_at_device(&owner->table, address_of(device));
    device_unlock(owner);
    return is_outside && end_of_object(region, device) != 0;
}

bool gangway_are_apart(GangwayRegion *region, const void *one, const void *one_on_host,
                       const void *other, const void *other_on_host) {
    if (!one || !other)
        return true;
    const bool is_one_mapped = is_mapped(one, one_on_host);
    const bool is_other_mapped = is_mapped(other, other_on_host);
    if (is_one_mapped && is_other_mapped)
        return address_of(one) - address_of(one_on_host) !=
               address_of(other) - address_of(other_on_host);
    if (is_one_mapped || is_other_mapped)
        return is_outside_mappings(region, is_one_mapped ? other : one);
    const Address one_end = end_of_object(region, one);
    const Address other_end = end_of_object(region, other);
    /* Only the managed heap leaves room for a pointer to the end of an object. */
    const bool may_be_end = (one == one_on_host && address_of(one) == other_end) ||
                            (other == other_on_host && address_of(other) == one_end);
    return one_end != 0 && other_end != 0 && one_end != other_end && !may_be_end;
}

/* ---- Values ---- */

/* Whether no work that has been queued can still change the mapping. */
static bool is_settled(Device *device, const Mapping *mapping) {
    if (mapping->is_exposed || (mapping->last_writer && queue_is_busy(mapping->last_writer)))
        return false;
    if (present_last_write(&device->table, mapping) == 0)
        return true;
    for (const Queue *queue = &device->queues.synchronous; queue; queue = queue->next)
        if (queue_is_busy(queue))
            return false;
    return true;
}

/* The device's bytes for the line of the mapping that starts at this host address. */
static const unsigned char *read_line(Queue *queue, const Mapping *mapping, Address start) {
    PresentTable *table = &queue->device->table;
    PeekedLine *line = &table->lines[start / sizeof(void *) % PEEK_LINE_COUNT];
    if (line->host == start && line->stamp == mapping->stamp && !mapping->is_exposed &&
        line->launches >= present_last_write(table, mapping))
        return line->bytes;
    download_now(queue, line->bytes, mapping_to_device(mapping, start),
                 smaller_size(PEEK_LINE_SIZE, mapping_end(mapping) - start), mapping->name);
    line->host = start;
    line->stamp = is_settled(queue->device, mapping) ? mapping->stamp : 0;
    line->launches = table->launches;
    return line->bytes;
}

static void read_mapping(Queue *queue, const Mapping *mapping, void *value, Address host,
                         size_t size) {
    for (size_t done = 0; done < size;) {
        const size_t offset = (host + done - mapping->host) % PEEK_LINE_SIZE;
        const size_t step = smaller_size(PEEK_LINE_SIZE - offset, size - done);
        memcpy((char *)value + done, read_line(queue, mapping, host + done - offset) + offset,
               step);
        done += step;
    }
}

/* A kernel may have moved an attached pointer. */
static void restore_pointers(const PresentTable *table, const Mapping *mapping, void *value,
                             Address host, size_t size) {
    for (const Attachment *attachment = first_attachment(mapping, host, host + size); attachment;
         attachment = next_attachment(mapping, attachment, host + size)) {
        const Address pointer = attachment->node.key;
        if (pointer < host || pointer + sizeof(Address) > host + size)
            continue;
        Address seen = 0;
        memcpy(&seen, (char *)value + (pointer - host), sizeof seen);
        overlay_pointer(value, host, size, pointer,
                        seen == attachment->device_value ? attachment->host_value
                                                         : translate_back(table, seen));
    }
}

static void peek_mapping(Queue *queue, const Mapping *mapping, void *value, Address host,
                         size_t size) {
    const PresentTable *table = &queue->device->table;
    const Attachment *attachment = first_attachment(mapping, host, host + size);
    if (attachment && attachment->node.key == host && size == sizeof(Address) &&
        present_last_write(table, mapping) == 0) {
        memcpy(value, &attachment->host_value, size);
        return;
    }
    read_mapping(queue, mapping, value, host, size);
    restore_pointers(table, mapping, value, host, size);
}

static void peek(Region *region, void *value, Address address, size_t size, bool is_bound) {
    Device *device = region->device;
    const PresentTable *table = &device->table;
    address = is_managed() ? managed_host_address(address) : address;
    const Mapping *mapping = present_holding(table, address, size);
    if (mapping && (!is_bound || present_last_write(table, mapping) > mapping->agreed_at)) {
        peek_mapping(region->queue, mapping, value, address, size);
    } else if (mapping || (is_managed() && is_heap_address(address)) ||
               !is_device_address(device, address)) {
        queues_await_host(device, address, size, NULL);
        hoist_host_reads(address, size);
        memcpy(value, pointer_to(address), size);
    } else {
        download_now(region->queue, value, address, size, NULL);
    }
}

void gangway_peek(GangwayRegion *region, void *value, const void *address, size_t size,
                  bool is_bound) {
    Device *device = region_of(region)->device;
    if (address_of(address) < FIRST_PAGE_END) {
        memset(value, 0, size);
    } else if (device->shares_memory) {
        memmove(value, address, size);
    } else {
        device_lock(device, region->source);
        peek(region_of(region), value, address_of(address), size, is_bound);
        device_unlock(device);
    }
}

/* A pointer that is attached keeps a device address. */
static void poke_mapping(Queue *queue, Mapping *mapping, Address host, const void *value,
                         size_t size) {
    PresentTable *table = &queue->device->table;
    Attachment *attachment = first_attachment(mapping, host, host + size);
    if (attachment && attachment->node.key == host && size == sizeof(Address)) {
        memcpy(&attachment->host_value, value, size);
        const Mapping *target = present_through(table, attachment->host_value);
        attachment->device_value =
            target ? mapping_to_device(target, attachment->host_value) : attachment->host_value;
        table->link_version++;
        value = &attachment->device_value;
    }
    present_note_change(table, mapping, queue);
    present_note_write(table, mapping, queue);
    hoist_before_writes(queue->device);
    upload_snapshot(queue, mapping_to_device(mapping, host), value, size, mapping->name);
    if (mapping->area && !attachment)
        check_device_bytes(queue, mapping_to_device(mapping, host), size, true);
}

void gangway_poke(GangwayRegion *region, void *host, const void *value, size_t size) {
    Device *device = region_of(region)->device;
    if (device->shares_memory) {
        memmove(host, value, size);
        return;
    }
    device_lock(device, region->source);
    Mapping *mapping = present_holding(&device->table, address_of(host), size);
    if (mapping) {
        poke_mapping(region_of(region)->queue, mapping, address_of(host), value, size);
    } else {
        queues_await_host(device, address_of(host), size, NULL);
        hoist_host_writes(address_of(host), size);
        if (is_checked(device))
            check_result(region_of(region)->queue, address_of(host), size);
        memmove(host, value, size);
    }
    device_unlock(device);
}
