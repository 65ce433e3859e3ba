/* Before a construct that loads pointers from memory, finds those that still hold host addresses on
 * the device. That is no error, since the kernel may never use them. So each is only replaced by an
 * address that faults on any device, and a fault is then reported by the pointer's path. */
#include "memory/unmapped.h"

#include "core/failure.h"
#include "managed/managed.h"
#include "memory/hoist.h"
#include "memory/hooks.h"
#include "memory/transfer.h"
#include "memory/walk.h"

#include <stdlib.h>
#include <string.h>

/* A search runs when attachments have changed, but costs no more than this many records at first,
 * and then this many for each run of its construct. */
enum { FIRST_CREDIT = 1 << 20, CREDIT_PER_RUN = 64 };
enum { TEXT_SIZE = 512, SHOWN_MEMBERS = 4 };

static const Address faulting_bits = (Address)0xdead << 48;

typedef struct Finding {
    Node node; /* keyed by the reach that was searched, or by a kernel */
    const struct Finding *of_kernel;
    GangwaySource source;
    Address root;
    uint64_t link_version, stamp;
    int64_t credit;
    const GangwayMember *members[SHOWN_MEMBERS];
    size_t member_count;
    bool is_deep, is_fortran;
    char paths[TEXT_SIZE];
} Finding;

typedef struct {
    Walk walk;
    Region *region;
    Finding *finding;
    Mapping *mapping;     /* whose bytes on the device these are, */
    unsigned char *bytes; /* with those that are to fault changed */
    Range changed;
} Search;

static Finding *finding_for(PresentTable *table, const void *key) {
    Finding *finding = OWNER_OF(tree_find(&table->findings, address_of(key)), Finding, node);
    if (!finding) {
        finding = duplicate(&(Finding){.credit = FIRST_CREDIT}, sizeof *finding);
        tree_insert(&table->findings, &finding->node, address_of(key), 0);
    }
    return finding;
}

static void name_link(Search *search, size_t number) {
    Finding *finding = search->finding;
    const GangwayMember *member = search->walk.links[number].member;
    for (size_t i = 0; i < finding->member_count; i++)
        if (finding->members[i] == member)
            return;
    if (finding->member_count == SHOWN_MEMBERS)
        return;
    if (finding->member_count > 0)
        (void)strncat(finding->paths, " or ", TEXT_SIZE - 1 - strlen(finding->paths));
    finding->members[finding->member_count++] = member;
    walk_path(&search->walk, number, finding->paths, TEXT_SIZE);
}

static void flush(Search *search) {
    const Mapping *mapping = search->mapping;
    if (search->changed.start < search->changed.end)
        upload_snapshot(search->region->queue, mapping_to_device(mapping, search->changed.start),
                        search->bytes + (search->changed.start - mapping->host),
                        range_size(search->changed), mapping->name);
    free(search->bytes);
    search->bytes = NULL;
    search->changed = (Range){0};
}

static unsigned char *device_bytes(Search *search, Mapping *mapping, Address slot) {
    if (search->mapping != mapping) {
        flush(search);
        search->mapping = mapping;
        search->bytes = allocate(mapping->size);
        download_now(search->region->queue, search->bytes, mapping->device, mapping->size,
                     mapping->name);
    }
    return search->bytes + (slot - mapping->host);
}

/* Work on another queue might change the bytes meanwhile. */
static bool may_change(const Region *region, const Mapping *mapping) {
    for (const Queue *queue = &region->device->queues.synchronous; queue; queue = queue->next)
        if (queue_is_busy(queue) && queue != region->queue)
            return false;
    return !mapping->is_exposed && !mapping->original;
}

/* As an attachment with no count, it never reaches the host, and a real attachment replaces it. */
static void make_faulting(Search *search, Mapping *parent, const Link *link, unsigned char *bytes) {
    const Attachment model = {.host_value = link->value,
                              .device_value = link->value | faulting_bits};
    const Range slot = {link->slot, link->slot + sizeof(Address)};
    if (parent->is_kept)
        hoist_host_reads(parent->host, parent->size);
    Attachment *attachment = duplicate(&model, sizeof model);
    tree_insert(&parent->attachments, &attachment->node, link->slot, 0);
    parent->has_faulting = true;
    memcpy(bytes, &model.device_value, sizeof(Address));
    search->changed = search->changed.end == 0 ? slot : range_hull(search->changed, slot);
}

static void check_link(Search *search, size_t number) {
    Device *device = search->region->device;
    const Link link = search->walk.links[number];
    Mapping *parent = present_holding(&device->table, link.slot, sizeof(Address));
    const Attachment *attachment =
        parent ? first_attachment(parent, link.slot, link.slot + sizeof(Address)) : NULL;
    if (attachment && attachment->count > 0) {
        const Mapping *target = present_through(&device->table, link.value);
        Range range;
        if (target && attachment->host_value == link.value &&
            (link.member->kind == GANGWAY_MEMBER_HEAP ||
             walk_measure(&search->walk, &link, &range)))
            walk_target(&search->walk, number, (Range){target->host, mapping_end(target)});
        return;
    }
    if (attachment) {
        name_link(search, number);
        return;
    }
    if (!parent || is_device_address(device, link.value) ||
        !walk_can_read(&search->walk, link.value) ||
        (device->operations->reaches_host && device->operations->reaches_host(device, link.value)))
        return;
    unsigned char *bytes = device_bytes(search, parent, link.slot);
    Address seen = 0;
    memcpy(&seen, bytes, sizeof seen);
    if (seen == 0 || is_device_address(device, seen) || is_device_address(device, seen - 1))
        return;
    name_link(search, number);
    if (seen == link.value && may_change(search->region, parent))
        make_faulting(search, parent, &link, bytes);
}

static void search_from(Region *region, Finding *finding, const Mapping *mapping, Walk walk) {
    const Address root = walk.root;
    const GangwayReach *reach = walk.reach;
    const size_t size = (size_t)reach->layout->size;
    Search search = {walk, region, .finding = finding};
    Range range = {root, root + size};
    if (reach->root != GANGWAY_ROOT_SCALAR)
        range = (Range){root >= mapping->host ? mapping->host + (root - mapping->host) % size
                                              : root + round_up(mapping->host - root, size),
                        mapping_end(mapping)};
    range.end = range.start + smaller_size(range_size(range), FIRST_CREDIT * size);
    finding->member_count = 0;
    finding->paths[0] = '\0';
    if (range.start < range.end && walk_can_read(&search.walk, range.start) &&
        walk_can_read(&search.walk, range.end - 1))
        walk_records(&search.walk, reach->layout, range, NO_LINK);
    for (size_t i = 0; i < search.walk.count && search.walk.records <= FIRST_CREDIT; i++)
        check_link(&search, i);
    flush(&search);
    finding->credit -= (int64_t)(search.walk.records + search.walk.count);
    walk_end(&search.walk);
}

void gangway_check_reach(GangwayRegion *region, const char *name, const void *root, int64_t lower,
                         int64_t stride, const GangwayReach *reach) {
    Region *own = region_of(region);
    Device *device = own->device;
    if (device->shares_memory || !root || is_managed())
        return;
    device_lock(device, region->source);
    PresentTable *table = &device->table;
    const Mapping *mapping = present_through(table, address_of(root));
    Finding *finding = finding_for(table, reach);
    finding->credit += CREDIT_PER_RUN;
    if (mapping && finding->credit > 0 &&
        (finding->root != address_of(root) || finding->link_version != table->link_version ||
         finding->stamp != mapping->stamp)) {
        finding->root = address_of(root);
        finding->source = *region->source;
        finding->is_deep = reach->is_deep;
        finding->is_fortran = reach->is_fortran;
        search_from(own, finding, mapping,
                    (Walk){device, reach, name, finding->root, lower, .stride = stride});
        finding->link_version = table->link_version;
        finding->stamp = mapping->stamp;
    }
    if (mapping && finding->member_count > 0 && !own->finding)
        own->finding = finding;
    device_unlock(device);
}

void unmapped_note_launch(const Region *region, const GangwayKernel *kernel) {
    PresentTable *table = &region->device->table;
    if (region->finding || tree_find(&table->findings, address_of(kernel)))
        finding_for(table, kernel)->of_kernel = region->finding;
}

void unmapped_explain(Device *device, const GangwayKernel *kernel, const char *fault) {
    const Finding *own =
        OWNER_OF(tree_find(&device->table.findings, address_of(kernel)), Finding, node);
    const Finding *finding = own ? own->of_kernel : NULL;
    if (!finding || finding->member_count == 0 ||
        !(strstr(fault, "illegal") || strstr(fault, "address")))
        return;
    fail_as(
        acc_error_not_present, &finding->source,
        "the region follows %s, which is not present on %s %d\n  %s", finding->paths,
        device->operations->name, device->number,
        !finding->is_deep
            ? "name it in a data clause after its parent, or compile with -gpu=deepcopy"
        : finding->is_fortran
            ? "name it in a data clause: deep copy takes what a variable has when it is mapped"
            : "name it in a data clause: deep copy takes the heap blocks that a variable points "
              "into when it is mapped");
}

void unmapped_restore(PresentTable *table, Mapping *mapping, Address start, Address end) {
    for (Attachment *attachment = first_attachment(mapping, start, end), *next = NULL; attachment;
         attachment = next) {
        next = next_attachment(mapping, attachment, end);
        if (attachment->count == 0) {
            tree_remove(&mapping->attachments, &attachment->node);
            free(attachment);
            table->link_version++;
        }
    }
}
