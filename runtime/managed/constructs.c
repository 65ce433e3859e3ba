/* Collects the roots of a compute construct, and stands in for the data clauses that name managed
 * memory. */
#include "core/failure.h"
#include "managed/claims.h"
#include "managed/groups.h"
#include "managed/loans.h"
#include "managed/managed.h"
#include "managed/plain.h"
#include "managed/strips.h"
#include "managed/twins.h"
#include "memory/hooks.h"

#include <stdlib.h>
#include <string.h>

static THREAD_LOCAL Roots roots;
static THREAD_LOCAL bool is_in_construct;
static pthread_key_t thread_exit;

static void free_roots(void *unused) {
    (void)unused;
    free(roots.items);
    roots = (Roots){0};
}

static void watch_thread_exits(void) {
    if (pthread_key_create(&thread_exit, free_roots) != 0)
        fail(NULL, "the process has no thread-specific key left");
}

__attribute__((cold)) static void grow_roots(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_thread_exits);
    pthread_setspecific(thread_exit, &roots);
    roots.items = make_room(roots.items, roots.count, &roots.capacity, sizeof(Root));
}

/* The launches in a loop of a kernels construct name the same scalars again and again. */
static inline void add_root(Root root) {
    for (size_t i = 0; i < roots.count; i++) {
        Root *other = &roots.items[i];
        if (other->address == root.address && other->base == root.base &&
            other->size == root.size) {
            other->use |= root.use;
            return;
        }
    }
    if (roots.count == roots.capacity)
        grow_roots();
    roots.items[roots.count++] = root;
}

void managed_begin_construct(GangwayRegion *region) {
    roots.count = 0;
    is_in_construct = true;
    loans_begin(region);
}

void managed_end_construct(GangwayRegion *region) {
    is_in_construct = false;
    if (!loans_are_open())
        return;
    device_lock(region_of(region)->device, region->source);
    loans_end(region_of(region));
    device_unlock(region_of(region)->device);
}

/* ---- Addresses ---- */

static Address from_mirror(Address address) {
    const Mirror *mirror = mirror_at(address);
    return mirror ? mirror_to_host(mirror, address) : address;
}

Address managed_host_address(Address address) {
    return loans_host_address(from_mirror(address));
}

/* A mapping comes first: the program asked for a separate copy. */
static Span *unmapped_span_at(const Device *device, Address host) {
    Span *span = managed_span_at(host);
    if (!span || present_holding(&device->table, host, 1))
        return NULL;
    plain_consider(span);
    return span;
}

size_t managed_bytes_after(Address address) {
    const Address host = from_mirror(address);
    const Span *span = managed_span_at(host);
    if (!span)
        return 0;
    const Address end = span->first + (span_block_index(span, host) + 1) * span->block_size;
    return host < end ? end - host : 0;
}

Address managed_slot_value(Device *device, GangwayRole role) {
    Mirror *mirror = mirror_of(device);
    return role == GANGWAY_HEAP_SHIFT ? mirror_shift(mirror, GANGWAY_HEAP_START)
                                      : windows_address(mirror);
}

/* ---- Clauses ---- */

/* A byte that is sure to lie in the object with these bytes. */
static Address anchor_in(Address base, Address start, Address end) {
    return start <= base && base < end ? base : start + (end - start) / 2;
}

static Address anchor_of(const Piece *piece) {
    return piece->element_size == 0 ? piece->base
                                    : anchor_in(piece->base, piece->start, piece->end);
}

/* Data that a construct can borrow is as good as present, and always up to date. */
static bool needs_no_mapping(const Device *device, const Piece *piece, Address anchor) {
    const GangwayAction action = piece->item->action;
    if (action != GANGWAY_PRESENT && action != GANGWAY_UPDATE_SELF &&
        action != GANGWAY_UPDATE_DEVICE)
        return false;
    const bool is_present =
        piece->element_size == 0
            ? present_through(&device->table, anchor) != NULL
            : present_overlapping(&device->table, piece->start, piece->end) != NULL;
    return !is_present && can_borrow(anchor);
}

bool managed_takes(Device *device, const Piece *piece) {
    GangwayData *item = piece->item;
    const Address given = anchor_of(piece);
    const Address anchor = from_mirror(given);
    Span *span = unmapped_span_at(device, anchor);
    if (!span)
        return needs_no_mapping(device, piece, anchor);
    if (has_flag(item, GANGWAY_DATA_ZEROES | GANGWAY_DATA_CAPTURES) ||
        (is_routine_global(span) && traits_of(item)->creates))
        return false;
    if (piece->is_row)
        return true;
    Mirror *mirror = mirror_of(device);
    const Address base = piece->base + (anchor - given);
    item->device_base = pointer_to(base + mirror_shift(mirror, anchor));
    if (item->action == GANGWAY_USE_DEVICE) {
        use_of(span, item->name);
        exposures_add(mirror, block_pages(span, anchor));
    } else if (is_in_construct) {
        const bool is_sure = piece->element_size != 0 && !has_flag(item, GANGWAY_DATA_UNSURE);
        add_root((Root){anchor, 0, base, is_sure, 0, item->name});
    }
    return true;
}

/* Whether managed_takes is all that entering the item would come to. */
static bool is_simple(const GangwayData *item) {
    return traits_of(item)->counts && !item->reach && item->element_size != 0 &&
           !has_flag(item, GANGWAY_DATA_ZEROES | GANGWAY_DATA_CAPTURES) &&
           (!item->pointer || has_flag(item, GANGWAY_DATA_IMPLICIT));
}

static bool takes_plain(const Mirror *mirror, GangwayData *item) {
    Address start = 0;
    Address end = 0;
    if (!is_simple(item) || !item_measure(item, &start, &end))
        return false;
    const Address base = address_of(item->base);
    const Address anchor = anchor_in(base, start, end);
    if (!plain_span_at(anchor))
        return false;
    item->device_base = pointer_to(base + mirror_shift(mirror, anchor));
    item->state = NULL;
    add_root((Root){anchor, 0, base, !has_flag(item, GANGWAY_DATA_UNSURE), 0, item->name});
    return true;
}

bool managed_takes_all(const Region *region, GangwayData *items, size_t count) {
    const Mirror *mirror = region->device->mirror;
    if (!mirror || !is_in_construct || region->construct != GANGWAY_COMPUTE)
        return false;
    for (size_t i = 0; i < count; i++)
        if (!takes_plain(mirror, &items[i]))
            return false;
    return true;
}

void managed_attach(Region *region, const GangwayData *items, size_t count) {
    PresentTable *table = &region->device->table;
    for (size_t i = 0; i < count; i++) {
        const Address pointer = address_of(items[i].pointer);
        const size_t size = sizeof pointer + (size_t)items[i].descriptor_size;
        Mapping *parent = pointer ? present_holding(table, pointer, sizeof pointer) : NULL;
        if (!parent ||
            (region->construct == GANGWAY_COMPUTE && has_flag(&items[i], GANGWAY_DATA_IMPLICIT)) ||
            !unmapped_span_at(region->device, address_of(*items[i].pointer)))
            continue;
        present_note_change(table, parent, region->queue);
        upload_snapshot(region->queue, mapping_to_device(parent, pointer), pointer_to(pointer),
                        smaller_size(size, mapping_end(parent) - pointer), parent->name);
    }
}

/* ---- Roots ---- */

/* Adds a use to the roots that a pointer is known by. Returns an address in one, or 0. */
static inline Address use_roots(Address host, uint32_t use, bool *is_sure) {
    Address anchor = 0;
    for (size_t i = 0; i < roots.count; i++) {
        Root *root = &roots.items[i];
        if (root->size == 0 && root->base == host) {
            root->use |= use;
            anchor = root->address;
            *is_sure |= root->is_sure;
        }
    }
    return anchor;
}

Address managed_translate_plain(const Device *device, const char *name, Address host,
                                uint32_t use) {
    const Mirror *mirror = device->mirror;
    bool is_sure = false;
    const Address anchor = use_roots(host, use, &is_sure);
    if (!mirror || (!is_sure && !plain_span_at(host)))
        return 0;
    if (!is_sure)
        add_root((Root){host, 0, host, false, use, name});
    return host + mirror_shift(mirror, anchor ? anchor : host);
}

Address managed_translate(Device *device, const char *name, Address host, uint32_t use) {
    host = from_mirror(host);
    bool is_sure = false;
    Address anchor = use_roots(host, use, &is_sure);
    if (!is_sure && unmapped_span_at(device, host)) {
        add_root((Root){host, 0, host, false, use, name});
        anchor = anchor ? anchor : host;
    }
    return anchor ? host + mirror_shift(mirror_of(device), anchor) : 0;
}

Address managed_borrow(Region *region, const char *name, Address host, uint32_t use) {
    Range lent = {0};
    const Address address = loans_borrow(region, name, host, use & GANGWAY_MAY_WRITE, &lent);
    if (address)
        managed_note_copy(lent.start, lent.end - lent.start, use);
    return address;
}

/* A static scalar of its own travels by value, which costs no fault. */
Address managed_find(Device *device, Address host, size_t size, uint32_t use) {
    const Span *span = unmapped_span_at(device, host);
    if (!span || (!is_heap_address(host) && (span->requested <= size || is_routine_global(span))))
        return 0;
    add_root((Root){host, 0, host, true, use, NULL});
    return host + mirror_shift(mirror_of(device), host);
}

void managed_note_copy(Address host, size_t size, uint32_t use) {
    if (is_in_construct && size > 0)
        add_root((Root){.address = host, .size = size, .use = use});
}

void managed_claim(Region *region, const GangwayKernel *kernel) {
    const uint32_t pointers = GANGWAY_KERNEL_LOADS_POINTERS | GANGWAY_KERNEL_STORES_POINTERS;
    if (kernel->flags & pointers && !(kernel->flags & GANGWAY_KERNEL_TRANSLATES))
        fail(&kernel->source,
             "this construct may follow pointers in memory, and the program has managed memory, "
             "but %s was compiled without it\n  compile every file with -gpu=managed",
             kernel->module->file);
    claim_for_kernel(region, &roots, kernel->flags);
}

void managed_after_launch(void) {
    strips_merge();
    twins_settle();
}

/* ---- Addresses for the program's own calls ---- */

Address managed_expose(Device *device, Address address) {
    const Address host = from_mirror(address);
    Span *span = unmapped_span_at(device, host);
    if (!span)
        return 0;
    Mirror *mirror = mirror_of(device);
    use_of(span, NULL);
    claim_for_program(mirror, block_pages(span, host));
    return host + mirror_shift(mirror, host);
}

void managed_expose_items(Region *region) {
    if (exposures_depth() > 0)
        claim_for_program(mirror_of(region->device), (Pages){0});
}

int64_t gangway_begin_host_data(void) {
    return (int64_t)exposures_depth();
}

void gangway_end_host_data(int64_t begun) {
    if (exposures_depth() <= (size_t)begun)
        return;
    managed_lock();
    exposures_end((size_t)begun);
    twins_settle();
    if (exposures_depth() > 0)
        claim_for_program(exposures[exposure_count - 1].mirror, (Pages){0});
    managed_unlock();
}
