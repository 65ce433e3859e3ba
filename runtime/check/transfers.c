/* What transfers do to the cells, and the notes on those that are useless or destroy a value. */
#include "check/state.h"
#include "core/failure.h"

#include <inttypes.h>

/* The transfers of one variable by one directive in one direction. */
typedef struct Tally {
    Node node;
    struct Tally *next;
    const Site *site;
    const char *name;
    Direction direction;
    uint64_t count, idle_count;
} Tally;

static Tree tallies;
static Tally *first_tally, **last_tally = &first_tally;

static void count_transfer(const Site *site, const char *name, Direction direction, bool is_idle) {
    const uint64_t key = hash_text(address_of(site) + direction, name);
    Tally *tally = OWNER_OF(tree_find(&tallies, key), Tally, node);
    if (!tally) {
        const Tally model = {.site = site, .name = lasting_text(name), .direction = direction};
        *last_tally = tally = duplicate(&model, sizeof model);
        last_tally = &tally->next;
        tree_insert(&tallies, &tally->node, key, 0);
    }
    tally->count++;
    tally->idle_count += is_idle;
}

/* A transfer that is idle now and then, as at the first step, is still needed. */
void report_idle_transfers(void) {
    for (const Tally *tally = first_tally; tally; tally = tally->next) {
        if (2 * tally->idle_count <= tally->count)
            continue;
        const bool uploads = tally->direction == TO_DEVICE;
        print_note(site_text(tally->site).text,
                   "copying %s to the %s changed nothing (%" PRIu64 " of %" PRIu64
                   " transfers); %s",
                   tally->name ? tally->name : "the data", uploads ? "device" : "host",
                   tally->idle_count, tally->count,
                   uploads ? "the device had those values, so the update may be needless"
                           : "the host had those values, so copyin or no update may do");
    }
}

/* ---- Copies that make the two sides agree ---- */

static void note_loss(const Touch *touch, const Portion *portion, Direction direction) {
    const Area *area = touch->area;
    const Cell *cell = portion->cell;
    const bool uploads = direction == TO_DEVICE;
    const uint8_t kind = gangway_check_site_kinds[cell->writer];
    const uint8_t own = portion->mask & (uploads ? cell->newer & ~cell->undefined : ~cell->newer);
    if (kind != (uploads ? SITE_KERNEL : SITE_HOST) ||
        !(own & differences(area, portion, host_bytes(area), device_bytes(area))) ||
        (own & differences(area, portion, uploads ? host_bytes(area) : device_bytes(area),
                           area->snapshot)))
        return;
    report_overwritten(touch, portion->offset, uploads);
}

/* A value that was bad on the host is bad on the device too. */
static void agree_on_upload(const Touch *touch, const Portion *portion) {
    const Area *area = touch->area;
    Cell *cell = portion->cell;
    const uint8_t kind = gangway_check_site_kinds[cell->writer];
    const bool stays_bad =
        kind == SITE_DISCARD
            ? !differences(area, portion, host_bytes(area), area->snapshot)
            : kind == SITE_GARBAGE && poisoned(area, portion, host_bytes(area)) == portion->mask;
    if (stays_bad && (cell->undefined & ~cell->newer & portion->mask))
        return;
    cell->undefined &= (uint8_t)~portion->mask;
    cell->newer &= (uint8_t)~portion->mask;
    cell->writer = touch->site->id;
}

static void agree_on_download(const Touch *touch, const Portion *portion, SiteId garbage) {
    Cell *cell = portion->cell;
    const uint8_t undefined = cell->undefined & ~cell->newer & portion->mask;
    if (undefined && gangway_check_site_kinds[cell->writer] == SITE_DISCARD)
        return;
    const uint8_t bad = undefined && garbage
                            ? undefined & poisoned(touch->area, portion, device_bytes(touch->area))
                            : undefined;
    cell->undefined = (cell->undefined & ~portion->mask) | (bad == undefined ? bad : 0);
    cell->newer &= (uint8_t)~portion->mask;
    cell->writer = bad && garbage ? garbage : touch->site->id;
}

/* Settles the whole cells at the start of the range that have nothing to tell, and gives their
 * bytes.
 */
static size_t agree_plainly(const Touch *touch, size_t offset, Direction direction) {
    const Area *area = touch->area;
    const SiteKind losing = direction == TO_DEVICE ? SITE_KERNEL : SITE_HOST;
    const SiteId site = touch->site->id;
    Cell *const first = &area->cells[offset >> area->shift];
    const Cell *const end = &area->cells[(touch->offset + touch->size) >> area->shift];
    Cell *cell = first;
    if (offset % (1U << area->shift) != 0)
        return 0;
    for (; cell < end; cell++) {
        const uint8_t kind = gangway_check_site_kinds[cell->writer];
        if (kind == losing || kind >= SITE_DISCARD || (direction == TO_HOST && cell->undefined))
            break;
        cell->undefined = cell->newer = 0;
        cell->writer = site;
    }
    return (size_t)(cell - first) << area->shift;
}

/* `is_done` says that the bytes have been copied already. */
static void agree(const Touch *touch, Direction direction, bool is_done) {
    Area *area = touch->area;
    if (has_unfinished_work() || current_work()->timeline)
        judge_order(touch, direction == TO_DEVICE);
    const SiteId garbage = is_done ? 0 : derived_site(SITE_GARBAGE, touch->site, NULL)->id;
    const SiteKind losing = direction == TO_DEVICE ? SITE_KERNEL : SITE_HOST;
    area->is_orphan = false;
    const size_t end = touch->offset + touch->size;
    for (size_t offset = touch->offset;
         (offset += agree_plainly(touch, offset, direction)) < end;) {
        const Portion portion = portion_at(area, offset, end);
        offset += portion.size;
        if (!is_done && !area->is_captured &&
            gangway_check_site_kinds[portion.cell->writer] == losing)
            note_loss(touch, &portion, direction);
        if (direction == TO_DEVICE)
            agree_on_upload(touch, &portion);
        else
            agree_on_download(touch, &portion, garbage);
    }
}

/* ---- Any other ---- */

static void touch_bytes(const Touch *touch, bool stores) {
    if (stores)
        judge_store(touch);
    else
        judge_load(touch);
}

/* The part of the range that lies in its first area, or in none. */
static Touch first_touch(Device *device, Site *site, Address address, size_t size) {
    Area *area = area_for(device, address);
    if (!area) {
        const Area *next = area_above(address);
        return (Touch){.size = next ? smaller_size(size, next->device - address) : size};
    }
    size = smaller_size(size, area->device + area->size - address);
    return (Touch){area, device_offset(area, address), size,
                   smaller_size(size, area->element_size ? area->element_size : sizeof(double)),
                   .site = site};
}

/* Copying undefined bytes is not yet using them. */
static void copy_row(Device *device, Site *site, Address address, Address host, size_t size,
                     Direction direction) {
    for (size_t done = 0; done < size;) {
        Touch touch = first_touch(device, site, address + done, size - done);
        const Area *area = touch.area;
        if (area && area->kind == AREA_MAPPED && area->host - area->device == host - address) {
            agree(&touch, direction, false);
        } else if (area) {
            touch.unit = SIZE_MAX;
            touch_bytes(&touch, direction == TO_DEVICE);
            judge_host(host + done, touch.size, direction == TO_DEVICE ? HOST_LOADS : HOST_STORES,
                       0);
        }
        done += touch.size;
    }
}

static void promise_transfer(const Transfer *transfer, Direction direction, const char *name) {
    const Area *area = area_at_device(transfer->device);
    const Address end = transfer->host + (transfer->height - 1) * transfer->pitch + transfer->width;
    promise_bytes((Promise){transfer->host, end, transfer->width, transfer->pitch,
                            .name = name   ? name
                                    : area ? area_name(area)
                                           : "the buffer",
                            .is_written = direction == TO_HOST,
                            .displacement = transfer->device - transfer->host},
                  area ? area->shape : NULL);
}

void check_transfer(Queue *queue, const Transfer *transfer, Direction direction, const char *name) {
    check_lock();
    Site *site = directive_site(queue->device->caller);
    begin_work(queue, site, false);
    bool is_idle = true;
    for (size_t row = 0; row < transfer->height; row++) {
        const Address device = transfer->device + row * transfer->pitch;
        const Address host = transfer->host + row * transfer->pitch;
        const Cell *first = NULL;
        const Area *area = area_at_device(device);
        if (area)
            first = &area->cells[device_offset(area, device) >> area->shift];
        is_idle = is_idle && first && !(first->undefined & ~first->newer) &&
                  memcmp(pointer_to(device), pointer_to(host), transfer->width) == 0;
        judge_promises(host, transfer->width, direction == TO_HOST);
        copy_row(queue->device, site, device, host, transfer->width, direction);
    }
    count_transfer(site, name, direction, is_idle);
    promise_transfer(transfer, direction, name);
    end_work();
    check_unlock();
}

void check_agreed(Queue *queue, const Mapping *mapping, Address host, size_t size,
                  Direction direction) {
    check_lock();
    Site *site = directive_site(queue->device->caller);
    begin_work(queue, site, false);
    Area *area = mapping->area;
    agree(&(Touch){area, host_offset(area, host), size, .site = site}, direction, true);
    if (direction == TO_HOST && current_work()->timeline)
        promise_transfer(&(Transfer){mapping_to_device(mapping, host), host, size, 1, size},
                         direction, mapping->name);
    end_work();
    check_unlock();
}

static void touch_range(Device *device, Touch model, Address address, bool stores) {
    for (size_t done = 0; done < model.size;) {
        Touch touch = first_touch(device, model.site, address + done, model.size - done);
        touch.name = model.name;
        touch.unit = model.unit ? model.unit : touch.unit;
        if (touch.area)
            touch_bytes(&touch, stores);
        done += touch.size;
    }
}

void check_device_bytes(Queue *queue, Address address, size_t size, bool stores) {
    check_lock();
    Site *site = directive_site(queue->device->caller);
    begin_work(queue, site, false);
    touch_range(queue->device, (Touch){.size = size, .unit = SIZE_MAX, .site = site}, address,
                stores);
    end_work();
    check_unlock();
}

void check_overwritten(Address address, size_t size) {
    check_lock();
    for (const Area *area; size > 0 && (area = area_at_device(address));) {
        const size_t part = smaller_size(size, area->device + area->size - address);
        FOR_EACH_PORTION(portion, area, device_offset(area, address), part) {
            portion.cell->undefined |= portion.mask;
            portion.cell->newer |= portion.mask;
        }
        address += part;
        size -= part;
    }
    check_unlock();
}

void check_result(Queue *queue, Address host, size_t size) {
    check_lock();
    begin_work(queue, directive_site(queue->device->caller), true);
    judge_host(host, size, HOST_MAY_STORE, 0);
    promise_bytes((Promise){host, host + size, size, size, .name = result_name(host),
                            .is_written = true, .is_result = true},
                  NULL);
    end_work();
    check_unlock();
}

/* ---- Values that a construct's entry fetches, and MPI's buffers ---- */

enum { NAMED_RESULTS = 61 };

static THREAD_LOCAL struct {
    Address host;
    const char *name;
} result_names[NAMED_RESULTS];

const char *result_name(Address host) {
    const size_t place = host % NAMED_RESULTS;
    return result_names[place].host == host ? result_names[place].name : "a construct's result";
}

void gangway_check_value(GangwayRegion *region, const char *name, const void *address, int64_t size,
                         uint32_t fetch) {
    const Region *state = region_of(region);
    Device *device = state->device;
    const Address host = address_of(address);
    if (!is_checked(device))
        return;
    if (fetch == GANGWAY_FETCH_NOTHING) {
        result_names[host % NAMED_RESULTS].host = host;
        result_names[host % NAMED_RESULTS].name = name;
    }
    device_lock(device, region->source);
    check_lock();
    Site *site = directive_site(region->source);
    const Mapping *mapping = present_holding(&device->table, host, (size_t)size);
    begin_work(fetch == GANGWAY_FETCH_HOST ? NULL : state->queue, site, true);
    if (mapping && fetch == GANGWAY_FETCH_DEVICE)
        touch_range(device,
                    (Touch){.size = (size_t)size, .unit = (size_t)size, .site = site, .name = name},
                    mapping_to_device(mapping, host), false);
    else if (fetch != GANGWAY_FETCH_NOTHING)
        judge_host(host, (size_t)size, HOST_LOADS, 0);
    else if (!mapping)
        judge_promises(host, (size_t)size, false);
    end_work();
    check_unlock();
    device_unlock(device);
}

void check_buffer(Device *device, Address start, size_t size, bool is_result) {
    if (device)
        device_lock(device, NULL);
    check_lock();
    begin_work(NULL, NULL, false);
    if (device)
        touch_range(device, (Touch){.size = size, .site = host_site(program_caller(0))}, start,
                    is_result);
    else
        judge_host(start, size, is_result ? HOST_MAY_STORE : HOST_LOADS,
                   address_of(__builtin_return_address(0)));
    check_unlock();
    if (device)
        device_unlock(device);
}
