/* The entry points for data clauses and data directives. */
#include "check/checker.h"
#include "core/failure.h"
#include "managed/managed.h"
#include "memory/deep.h"
#include "memory/hooks.h"
#include "memory/lifetime.h"
#include "memory/transfer.h"

#include <stdlib.h>
#include <string.h>

/* Static data up to this size starts with the host's values even under `create`, and larger data
 * with zeros: programs count on the initial values that static variables have on a GPU. */
enum { INITIALIZED_LIMIT = 1 << 20 };

/* A copy of a directive's items, followed by their ranges. */
typedef struct Held {
    Device *device;
    uint64_t generation;
    GangwaySource source;
    struct Held *next;
    size_t count;
    GangwayData items[];
} Held;

static pthread_mutex_t declarations_lock = PTHREAD_MUTEX_INITIALIZER;
static Held *declarations;
static Held **declarations_end = &declarations;
static atomic_uint_fast64_t declaration_count;

static void keep_host_addresses(GangwayData *items, size_t count) {
    for (size_t i = 0; i < count; i++)
        items[i].device_base = items[i].base;
}

/* A CPU has no second copy of the data. Nobody can tell if a compute construct, which it runs at
 * once, copies the data back. */
static void refuse_captures(GangwayRegion *region, const GangwayData *items, size_t count) {
    const Region *own = region_of(region);
    for (size_t i = 0; i < count; i++) {
        const GangwayData *item = &items[i];
        if (!has_flag(item, GANGWAY_DATA_CAPTURES) || (own->flags & GANGWAY_REGION_ON_HOST))
            continue;
        if (own->construct != GANGWAY_COMPUTE || !traits_of(item)->copies_out ||
            has_flag(item, GANGWAY_DATA_ZEROES))
            fail(region->source,
                 "'capture' asks for a separate copy of %s, which is not supported on the %s\n"
                 "  run on a GPU, or remove the modifier",
                 item_name(item), own->device->operations->name);
    }
}

static void report_actions(const GangwayRegion *region, EventKind kind, const GangwayData *items,
                           size_t count) {
    if (event_is_wanted(kind))
        region_emit(region, kind, items, count);
}

void gangway_enter(GangwayRegion *region, GangwayData *items, size_t count) {
    Device *device = region_of(region)->device;
    if (device->shares_memory) {
        refuse_captures(region, items, count);
        keep_host_addresses(items, count);
        return;
    }
    if (is_managed() && !event_is_wanted(EVENT_ENTER | EVENT_ENTER_END) &&
        managed_takes_all(region_of(region), items, count))
        return;
    device_lock(device, region->source);
    report_actions(region, EVENT_ENTER, items, count);
    data_enter(region_of(region), items, count);
    report_actions(region, EVENT_ENTER_END, items, count);
    device_unlock(device);
}

/* Whether a construct's entry counted or attached anything. */
static bool has_holds(const GangwayData *items, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (items[i].state)
            return true;
    return false;
}

void gangway_exit(GangwayRegion *region, GangwayData *items, size_t count) {
    Device *device = region_of(region)->device;
    if (device->shares_memory)
        return;
    if (is_managed())
        managed_end_construct(region);
    if (region_of(region)->construct == GANGWAY_COMPUTE && !has_holds(items, count) &&
        !event_is_wanted(EVENT_EXIT | EVENT_EXIT_END))
        return;
    device_lock(device, region->source);
    report_actions(region, EVENT_EXIT, items, count);
    data_exit(region_of(region), items, count);
    report_actions(region, EVENT_EXIT_END, items, count);
    device_unlock(device);
}

void gangway_update(GangwayRegion *region, GangwayData *items, size_t count) {
    Device *device = region_of(region)->device;
    if (device->shares_memory)
        return;
    device_lock(device, region->source);
    PresentTable *table = &device->table;
    deep_wake(region_of(region), items, count);
    table->piece_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (items[i].reach)
            deep_add_pieces(region_of(region), items, count, &items[i]);
        else
            pieces_add(device, &items[i], true);
    }
    Mover mover = {.region = region_of(region)};
    for (size_t i = 0; i < table->piece_count; i++) {
        Piece *piece = &table->pieces[i];
        if (piece->holds_rows || piece->is_repeat)
            continue;
        if (!piece_locate(table, piece) && !(mover.region->flags & GANGWAY_REGION_IF_PRESENT)) {
            refuse_partly_present(device, piece);
            fail_absent(device, piece);
        }
        mover_add(&mover, piece,
                  piece->item->action == GANGWAY_UPDATE_DEVICE ? TO_DEVICE : TO_HOST);
    }
    mover_flush(&mover);
    device_unlock(device);
}

/* An array of which only a section is present still has a device address. */
static void use_device(Region *region, Piece *piece) {
    Device *device = region->device;
    PresentTable *table = &device->table;
    if (!piece_locate(table, piece))
        piece->mapping = present_overlapping(table, piece->start, piece->end);
    if (piece->mapping) {
        present_expose(table, piece->mapping);
        piece->item->device_base = pointer_to(mapping_to_device(piece->mapping, piece->base));
    } else if (!(region->flags & GANGWAY_REGION_IF_PRESENT) &&
               !is_device_address(device, piece->start)) {
        fail_absent(device, piece);
    }
}

void gangway_use_device(GangwayRegion *region, GangwayData *items, size_t count) {
    Device *device = region_of(region)->device;
    keep_host_addresses(items, count);
    if (device->shares_memory)
        return;
    device_lock(device, region->source);
    deep_wake(region_of(region), items, count);
    device->table.piece_count = 0;
    for (size_t i = 0; i < count; i++)
        pieces_add(device, &items[i], false);
    for (size_t i = 0; i < device->table.piece_count; i++)
        use_device(region_of(region), &device->table.pieces[i]);
    if (is_managed())
        managed_expose_items(region_of(region));
    device_unlock(device);
}

/* ---- Data constructs ---- */

static Held *copy_items(const GangwayData *items, size_t count) {
    size_t range_count = 0;
    for (size_t i = 0; i < count; i++)
        range_count += (size_t)items[i].rank;
    Held *held =
        allocate(sizeof *held + count * sizeof *items + range_count * sizeof(GangwayRange));
    *held = (Held){.count = count};
    GangwayRange *ranges = (GangwayRange *)(held->items + count);
    for (size_t i = 0; i < count; i++) {
        held->items[i] = items[i];
        held->items[i].ranges = ranges;
        for (int64_t j = 0; j < items[i].rank; j++)
            *ranges++ = items[i].ranges[j];
    }
    return held;
}

void *gangway_hold(GangwayRegion *region, const GangwayData *items, size_t count) {
    Device *device = region_of(region)->device;
    if (device->shares_memory)
        refuse_captures(region, items, count);
    if (device->shares_memory || count == 0)
        return NULL;
    Held *held = copy_items(items, count);
    held->device = device;
    device_lock(device, region->source);
    held->generation = device->table.generation;
    data_enter(region_of(region), held->items, count);
    device_unlock(device);
    return held;
}

static void release_here(GangwayRegion *region, Held *held) {
    Device *device = held->device;
    device_lock(device, region->source);
    if (held->generation != device->table.generation)
        fail(region->source, "%s %d was shut down inside this data region",
             device->operations->name, device->number);
    data_exit(region_of(region), held->items, held->count);
    device_unlock(device);
}

void gangway_release(GangwayRegion *region, void *held) {
    Held *items = held;
    if (!items)
        return;
    const Region *own = region_of(region);
    if (items->device == own->device) {
        release_here(region, items);
    } else {
        GangwayRegion other;
        device_open(items->device, region->source);
        region_begin_on(&other, items->device, region->source, GANGWAY_DATA, GANGWAY_REGION_CLOSES,
                        own->queue ? own->queue->number : GANGWAY_ASYNC_SYNC);
        release_here(&other, items);
        gangway_end(&other);
        device_open(own->device, region->source);
    }
    free(items);
}

/* ---- Declarations ---- */

static void give_initial_value(GangwayData *item) {
    if (item->action != GANGWAY_CREATE && item->action != GANGWAY_DEVICE_RESIDENT)
        return;
    double size = (double)item->element_size;
    for (int64_t i = 0; i < item->rank; i++)
        size *= (double)item->ranges[i].length;
    if (size <= INITIALIZED_LIMIT && !has_flag(item, GANGWAY_DATA_ZEROES))
        item->action = GANGWAY_COPYIN;
    else
        item->flags |= GANGWAY_DATA_ZEROES;
}

/* Data that is created when the device is first used takes what the host has stored until then,
 * which would hide a missing update from the checker. Entering it again later does no harm. */
static void create_at_once(const GangwaySource *source, GangwayData *item) {
    Device *device = current_device(source);
    if (!is_checked(device))
        return;
    Region region = {
        .device = device, .queue = &device->queues.synchronous, .construct = GANGWAY_DATA};
    device_lock(device, source);
    data_enter(&region, item, 1);
    queue_finish(region.queue);
    device_unlock(device);
}

void gangway_declare(const GangwaySource *source, const GangwayData *items, size_t count) {
    Held *held = copy_items(items, count);
    held->source = *source;
    for (size_t i = 0; i < count; i++) {
        give_initial_value(&held->items[i]);
        if (checker_is_on && !is_managed() && items[i].action == GANGWAY_CREATE)
            create_at_once(&held->source, &held->items[i]);
    }
    pthread_mutex_lock(&declarations_lock);
    *declarations_end = held;
    declarations_end = &held->next;
    declaration_count++;
    pthread_mutex_unlock(&declarations_lock);
}

bool declarations_are_applied(const Device *device) {
    return device->declared == declaration_count;
}

/* A declaration is a data construct that never ends. */
void declarations_apply(Device *device) {
    if (declarations_are_applied(device))
        return;
    const GangwaySource *caller = device->caller;
    Region region = {
        .device = device, .queue = &device->queues.synchronous, .construct = GANGWAY_DATA};
    pthread_mutex_lock(&declarations_lock);
    uint_fast64_t number = 0;
    for (Held *held = declarations; held; held = held->next) {
        if (++number <= device->declared)
            continue;
        device->caller = &held->source;
        data_enter(&region, held->items, held->count);
    }
    pthread_mutex_unlock(&declarations_lock);
    device->caller = caller;
    queue_finish(region.queue);
    device->declared = number;
}
