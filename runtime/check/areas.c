/* The areas, by device and by host address, and the memory of their cells. */
#include "check/state.h"
#include "core/failure.h"
#include "core/settings.h"

#include <stdlib.h>

enum { WIDE_SHIFT = 3, NARROW_SHIFT = 2, SIZE_CLASSES = 4 * 64 };

static Tree by_device;
static Tree by_host[2 * DEVICE_LIMIT];
static size_t lists_in_use;

/* ---- Memory. Host threads read cells with no lock, so it is reused and never freed. ---- */

static void *idle[SIZE_CLASSES];

/* There are four classes for each power of two. */
static size_t size_class(size_t *size) {
    *size = round_up(*size + 1, 64);
    const unsigned power = 63 - (unsigned)__builtin_clzl(*size - 1);
    *size = round_up(*size, (size_t)1 << (power - 2));
    return 4 * (size_t)power + ((*size - 1) >> (power - 2) & 3);
}

/* The link to the next idle block lies before the block, where no late store can reach it. */
static void *take_memory(size_t size) {
    void **list = &idle[size_class(&size)];
    void **block = *list ? (void **)*list : (void **)allocate(sizeof(Cell) + size);
    *list = *list ? *block : NULL;
    return (char *)block + sizeof(Cell);
}

static void return_memory(void *memory, size_t size) {
    if (!memory)
        return;
    void **list = &idle[size_class(&size)];
    void **block = (void **)((char *)memory - sizeof(Cell));
    *block = *list;
    *list = (void *)block;
}

static size_t span_of(const Area *area) {
    return round_up(area->lead + area->size, 1U << WIDE_SHIFT);
}

static size_t cell_count(const Area *area) {
    return span_of(area) >> area->shift;
}

/* ---- Comparing bytes ---- */

static uint8_t differing_bytes(const uint8_t *left, const uint8_t *right, size_t size) {
    uint64_t words[2] = {0};
    if (size == sizeof *words) {
        memcpy(&words[0], left, sizeof *words);
        memcpy(&words[1], right, sizeof *words);
    } else {
        for (size_t i = 0; i < size; i++)
            words[0] |= (uint64_t)(left[i] ^ right[i]) << 8 * i;
    }
    const uint64_t low = UINT64_C(0x7f7f7f7f7f7f7f7f);
    const uint64_t word = words[0] ^ words[1];
    const uint64_t tops = (((word & low) + low) | word) & ~low;
    return (uint8_t)((tops >> 7) * UINT64_C(0x0102040810204080) >> 56);
}

uint8_t differences(const Area *area, const Portion *portion, const uint8_t *left,
                    const uint8_t *right) {
    return (uint8_t)(differing_bytes(left + portion->offset, right + portion->offset, portion->size)
                     << (portion->offset & ((1U << area->shift) - 1)));
}

uint8_t poisoned(const Area *area, const Portion *portion, const uint8_t *bytes) {
    static const uint64_t poison = UINT64_MAX;
    return portion->mask &
           (uint8_t) ~(
               differing_bytes(bytes + portion->offset, (const uint8_t *)&poison, portion->size)
               << (portion->offset & ((1U << area->shift) - 1)));
}

/* ---- Their lives ---- */

size_t host_list_count(void) {
    return lists_in_use;
}

size_t host_list_of(const Area *area) {
    return 2 * (size_t)area->owner->number + (area->kind == AREA_MANAGED);
}

Area *area_create(const Area *model) {
    Area *area = duplicate(model, sizeof *model);
    area->lead = area->device % (1U << WIDE_SHIFT);
    area->shift = area->element_size % (1U << WIDE_SHIFT) == 0 ? WIDE_SHIFT : NARROW_SHIFT;
    area->cells = take_memory(cell_count(area) * sizeof(Cell));
    const bool is_undefined = area->kind == AREA_MAPPED || area->kind == AREA_ALLOCATED;
    const Cell first = {.undefined = is_undefined ? mask_of(0, 1U << area->shift, area->shift) : 0};
    for (Cell *cell = area->cells, *end = cell + cell_count(area); cell < end; cell++)
        *cell = first;
    area->snapshot = area->kind == AREA_MAPPED ? take_memory(span_of(area)) : NULL;
    tree_insert(&by_device, &area->by_device, area->device, address_of(area));
    if (area->kind == AREA_ALLOCATED)
        change_version();
    return area;
}

void area_list_on_host(Area *area) {
    const size_t list = host_list_of(area);
    tree_insert(&by_host[list], &area->by_host, area->host, 0);
    lists_in_use = list < lists_in_use ? lists_in_use : list + 1;
    change_version();
}

void area_leave_device(Area *area) {
    forget_views();
    tree_remove(&by_device, &area->by_device);
    area->kind = AREA_LEFT;
    area->mapping = NULL;
    change_version();
}

void area_destroy(Area *area) {
    forget_views();
    if (area->kind != AREA_SCRATCH)
        change_version();
    if (area->kind != AREA_LEFT)
        tree_remove(&by_device, &area->by_device);
    if (area->host)
        tree_remove(&by_host[host_list_of(area)], &area->by_host);
    return_memory(area->cells, cell_count(area) * sizeof(Cell));
    return_memory(area->snapshot, span_of(area));
    free(area->shape);
    free(area);
}

static Cell half_of(Cell cell, unsigned half) {
    uint8_t *const masks[] = {&cell.written_mask, &cell.read_mask, &cell.undefined, &cell.newer};
    for (size_t i = 0; i < COUNT_OF(masks); i++)
        *masks[i] = *masks[i] >> 4 * half & 0xf;
    return cell;
}

void area_narrow(Area *area) {
    if (area->shift == NARROW_SHIFT)
        return;
    const size_t count = cell_count(area);
    Cell *cells = take_memory(2 * count * sizeof(Cell));
    for (size_t i = 0; i < 2 * count; i++)
        cells[i] = half_of(area->cells[i / 2], i % 2);
    forget_views();
    change_version();
    return_memory(area->cells, count * sizeof(Cell));
    area->cells = cells;
    area->shift = NARROW_SHIFT;
}

void forget_stamps(void) {
    for (Node *node = tree_ceiling(&by_device, 0); node; node = tree_next(&by_device, node)) {
        const Area *area = OWNER_OF(node, Area, by_device);
        for (size_t i = 0; i < cell_count(area); i++)
            area->cells[i].written = area->cells[i].read = 0;
    }
}

/* ---- Finding them ---- */

Area *area_below(Address address) {
    return OWNER_OF(tree_floor(&by_device, address), Area, by_device);
}

Area *area_above(Address address) {
    return OWNER_OF(tree_ceiling(&by_device, address + 1), Area, by_device);
}

Area *area_at_device(Address address) {
    Area *area = area_below(address);
    return area && address - area->device < area->size ? area : NULL;
}

Area *area_from_host(size_t list, Address address, Address *previous_end) {
    Area *area = OWNER_OF(tree_floor(&by_host[list], address), Area, by_host);
    if (area && address - area->host < area->size)
        return area;
    if (previous_end && area && area->host + area->size > *previous_end)
        *previous_end = area->host + area->size;
    return OWNER_OF(tree_ceiling(&by_host[list], address), Area, by_host);
}
