/* The hooks of a kernel's accesses. Each goes by its view alone while it meets nothing suspicious.
 */
#include "check/views.h"

/* ---- The quick way ---- */

#define QUICK static inline __attribute__((always_inline))

QUICK Cell *cell_at(const View *view, Address address, unsigned shift) {
    return (Cell *)pointer_to(view->cells + (address >> shift) * sizeof(Cell));
}

QUICK bool load_quickly(const View *view, Address address, size_t size, unsigned shift) {
    Cell *cell = cell_at(view, address, shift);
    const uint8_t mask = mask_of(address, size, shift);
    const uint8_t newer = cell->newer & mask;
    const uint8_t undefined = cell->undefined & mask;
    const Address expected = newer ? view->snapshot + address : address;
    if (__builtin_expect(undefined, 0)
            ? (undefined & newer) != mask
            : memcmp(pointer_to(expected), pointer_to(view->host + address), size) != 0)
        return false;
    if ((cell->written_mask & mask) && is_unordered(cell->written, view->is_private))
        return false;
    stamp_load(cell, mask, view->id, view->is_private);
    return true;
}

QUICK bool store_quickly(const View *view, Address address, size_t size, unsigned shift) {
    Cell *cell = cell_at(view, address, shift);
    const uint8_t mask = mask_of(address, size, shift);
    if (((cell->written_mask & mask) && is_unordered(cell->written, view->is_private)) ||
        ((cell->read_mask & mask) && is_unordered(cell->read, view->is_private)))
        return false;
    memmove(pointer_to(view->snapshot + address), pointer_to(view->host + address), size);
    stamp_store(cell, mask);
    note_device_store(cell, mask, view->id);
    return true;
}

QUICK bool touch_cell(const View *view, Address address, size_t size, unsigned shift, bool stores) {
    return stores ? store_quickly(view, address, size, shift)
                  : load_quickly(view, address, size, shift);
}

/* Doing a cell twice does no harm, so the careful way may start over. */
QUICK bool touch_quickly(const View *view, Address address, size_t size, bool stores) {
    if (size == 8 && view->shift == 3 && address % 8 == 0)
        return touch_cell(view, address, 8, 3, stores);
    if (size == 4 && view->shift == 2 && address % 4 == 0)
        return touch_cell(view, address, 4, 2, stores);
    if (size == 1 && view->shift == 2)
        return touch_cell(view, address, 1, 2, stores);
    if (size == 2 && view->shift == 2 && address % 2 == 0)
        return touch_cell(view, address, 2, 2, stores);
    if ((size | address) % (1U << view->shift) != 0)
        return false;
    for (const Address end = address + size; address < end; address += 1U << view->shift)
        if (!(view->shift == 3 ? touch_cell(view, address, 8, 3, stores)
                               : touch_cell(view, address, 4, 2, stores)))
            return false;
    return true;
}

QUICK bool is_in_view(const View *view, const void *base, const void *address) {
    return address_of(address) - view->start < view->span &&
           ((address_of(base) ^ view->base) & view->base_mask) == 0;
}

/* ---- The careful way ---- */

void touch_area(const GangwayAccess *access, Touch touch, Address address) {
    touch.offset = device_offset(touch.area, address);
    touch.unit = access->size > 1 ? (size_t)access->size : touch.area->element_size;
    touch.unit = smaller_size(touch.unit ? touch.unit : sizeof(double), touch.size);
    if (access->flags & GANGWAY_ACCESS_LOADS)
        judge_load(&touch);
    if (access->flags & GANGWAY_ACCESS_STORES)
        judge_store(&touch);
}

/* An atomic step on what only atomic steps have touched in this kernel finds nothing new. */
static bool repeats_atomic_step(const GangwayAccess *access, const View *view, Address address) {
    const Cell *cell = cell_at(view, address, view->shift);
    const uint8_t mask = mask_of(address, (size_t)access->size, view->shift);
    return (access->flags & GANGWAY_ACCESS_ATOMIC) && cell->writer == view->id &&
           lies_in_one_cell(address, (size_t)access->size, view->shift) &&
           cell->written >= now.start && cell->written < now.iteration &&
           (cell->written_mask & mask) == mask && cell->reader == view->id &&
           is_unordered(cell->written, view->is_private);
}

__attribute__((noinline)) static void *touch_carefully(GangwayAccess *access, const void *base,
                                                       void *address, const void *value) {
    const View *view = view_of(access);
    if (!view->area ||
        (access->size <= 8 && repeats_atomic_step(access, view, address_of(address))))
        return address;
    touch_area(access,
               (Touch){view->area, .size = (size_t)access->size, .site = view->site,
                       .base = address_of(base), .value = value},
               address_of(address));
    return address;
}

__attribute__((noinline)) static void *load(GangwayAccess *access, const void *base,
                                            void *address) {
    const View *view = view_of(access);
    return view->shift && touch_quickly(view, address_of(address), (size_t)access->size, false)
               ? address
               : touch_carefully(access, base, address, NULL);
}

__attribute__((noinline)) static void *store(GangwayAccess *access, const void *base, void *address,
                                             const void *value) {
    return !(access->flags & GANGWAY_ACCESS_LOADS) &&
                   touch_quickly(view_of(access), address_of(address), (size_t)access->size, true)
               ? address
               : touch_carefully(access, base, address, value);
}

/* ---- The commonest case: a whole cell, and stamps that are plainly old or plainly this loop's. It
 * calls nothing, and so saves no registers. ---- */

QUICK bool is_recent(Stamp stamp) {
    return stamp - now.horizon < now.iteration - now.horizon;
}

/* The processor finds strides by instruction, and here one instruction serves all accesses. */
QUICK void prefetch(View *view, Address address, unsigned shift) {
    enum { STEPS_AHEAD = 6 };
    const Address ahead = address + STEPS_AHEAD * (address - view->previous);
    view->previous = address;
    __builtin_prefetch(cell_at(view, ahead, shift));
    __builtin_prefetch(pointer_to(ahead));
    __builtin_prefetch(pointer_to(view->host + ahead));
}

QUICK bool load_whole(View *view, Address address, unsigned shift) {
    prefetch(view, address, shift);
    Cell *cell = cell_at(view, address, shift);
    const Address expected = cell->newer ? view->snapshot + address : address;
    if (address % (1U << shift) != 0 || cell->undefined || is_recent(cell->written) ||
        memcmp(pointer_to(expected), pointer_to(view->host + address), 1U << shift) != 0)
        return false;
    if (cell->read >= now.begin)
        return cell->read_mask == mask_of(0, 1U << shift, shift);
    if (cell->read >= now.horizon)
        return false;
    cell->read = now.clock;
    cell->reader = view->id;
    cell->read_mask = mask_of(0, 1U << shift, shift);
    return true;
}

QUICK bool store_whole(const View *view, Address address, unsigned shift) {
    Cell *cell = cell_at(view, address, shift);
    if (address % (1U << shift) != 0 || is_recent(cell->written) || is_recent(cell->read))
        return false;
    memmove(pointer_to(view->snapshot + address), pointer_to(view->host + address), 1U << shift);
    cell->written = now.clock;
    cell->writer = view->id;
    cell->written_mask = cell->newer = mask_of(0, 1U << shift, shift);
    cell->undefined = 0;
    return true;
}

void *gangway_check_load(GangwayAccess *access, const void *base, void *address) {
    View *view = view_of(access);
    if (!is_in_view(view, base, address))
        return NULL;
    if (view->whole_shift == 3 ? load_whole(view, address_of(address), 3)
                               : view->whole_shift == 2 && load_whole(view, address_of(address), 2))
        return address;
    return load(access, base, address);
}

void *gangway_check_store(GangwayAccess *access, const void *base, void *address,
                          const void *value) {
    const View *view = view_of(access);
    if (!is_in_view(view, base, address))
        return NULL;
    if (view->whole_shift == 3
            ? store_whole(view, address_of(address), 3)
            : view->whole_shift == 2 && store_whole(view, address_of(address), 2))
        return address;
    return store(access, base, address, value);
}
