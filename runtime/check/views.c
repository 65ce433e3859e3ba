/* Finds the area of a kernel's access and gives it a view, or reports that it has none. */
#include "check/views.h"

#include "core/failure.h"
#include "managed/managed.h"
#include "memory/unsure.h"

#include <link.h>
#include <stdlib.h>

enum { PAGE = 4096, ADDRESS_BITS = 48 };

static View *views;

void forget_views(void) {
    for (; views; views = views->next) {
        views->span = 0;
        views->is_listed = false;
    }
}

/* ---- Finding an access's area ---- */

static void set_view(GangwayAccess *access, Area *area, Address base, Range range) {
    View *view = view_of(access);
    const size_t size = (size_t)access->size;
    view->start = range.start;
    view->span = range.end - range.start >= size ? range.end - range.start - size + 1 : 0;
    view->base = base;
    view->base_mask = access->flags & GANGWAY_ACCESS_ANCHORED ? UINTPTR_MAX : 0;
    view->area = area;
    view->shift = area ? (uint8_t)area->shift : 0;
    view->whole_shift =
        size == 1U << view->shift && !(access->flags & GANGWAY_ACCESS_ATOMIC) ? view->shift : 0;
    if (area) {
        const Address first = address_of(device_bytes(area));
        view->cells = address_of(area->cells) - (first >> area->shift) * sizeof(Cell);
        view->host = has_two_sides(area) ? area->host - area->device : 0;
        view->snapshot = has_two_sides(area) ? address_of(area->snapshot) - first : 0;
        view->is_private = area->is_private;
    }
    if (!view->is_listed) {
        view->next = views;
        views = view;
    }
    view->is_listed = true;
}

static int merit(const Area *area, const Shape *shape) {
    return 2 * has_own_name(area, shape) + shape->is_of_store;
}

/* Messages about the host's side name elements as a kernel did: best as one that used the clause's
 * name, and then as one that stored. */
static void lend_shape(Area *area, const Shape *shape) {
    if (area->kind == AREA_LOCAL || area->kind == AREA_SCRATCH)
        return;
    if (!area->shape && (shape->rank > 0 || !area->name))
        area->shape = duplicate(shape, sizeof *shape);
    else if (area->shape && shape->rank > 0 && merit(area, shape) > merit(area, area->shape))
        *area->shape = *shape;
}

static bool is_based_at(const Area *area, Address base) {
    if (base - area->device <= area->size)
        return true;
    for (const Base *own = area->mapping ? &area->mapping->base : NULL; own; own = own->next)
        if (mapping_to_device(area->mapping, own->node.key) == base)
            return true;
    return false;
}

/* The base of a section a[5:n] lies before its area, and perhaps in another. */
static const Area *area_based_at(Address base) {
    enum { FARTHEST_SECTION = 64 };
    const Area *area = area_above(base);
    for (int i = 0; area && i < FARTHEST_SECTION; i++, area = area_above(area->device))
        if (is_based_at(area, base))
            return area;
    area = area_for(now.device, base);
    return area && area->kind != AREA_LOCAL && area->kind != AREA_SCRATCH ? area : NULL;
}

/* A managed block has no bases but its own bytes, and a pointer may lie just before one. */
static bool has_strayed(const Area *area, Address base) {
    if ((area->kind != AREA_MAPPED && area->kind != AREA_MANAGED) || is_based_at(area, base) ||
        (area->kind == AREA_MANAGED && area->device - base <= 2 * sizeof(double)))
        return false;
    const Area *own = area_based_at(base);
    return own && own->kind == area->kind &&
           (!own->mapping || own->mapping->block != area->mapping->block);
}

static int find_constants(struct dl_phdr_info *object, size_t size, void *context) {
    (void)size;
    Range *range = context;
    for (const ElfW(Phdr) *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum;
         part++) {
        const Address start = object->dlpi_addr + part->p_vaddr;
        if (((part->p_type == PT_LOAD && !(part->p_flags & PF_W)) ||
             part->p_type == PT_GNU_RELRO) &&
            range->start - start < part->p_memsz) {
            *range = (Range){start, start + part->p_memsz};
            return 1;
        }
    }
    return 0;
}

/* ---- Accesses that have no area ---- */

static bool can_read(Address start, size_t size) {
    static Address readable_page;
    static Stamp readable_since;
    if (readable_since == now.start && start - readable_page + size <= PAGE &&
        start >= readable_page)
        return true;
    if (start < PAGE || unsure_readable_until(now.device, start, start + size) != start + size)
        return false;
    readable_page = start / PAGE * PAGE;
    readable_since = now.start;
    return true;
}

/* The kernel goes on with the host's value where there is one, and its store is dropped. */
static void *stand_in(Address host, size_t size) {
    static struct {
        void *bytes;
        size_t size;
    } buffers[4];
    static size_t turn;
    __typeof__(*buffers) *buffer = &buffers[turn++ % COUNT_OF(buffers)];
    if (buffer->size < size) {
        free(buffer->bytes);
        *buffer = (__typeof__(*buffer)){allocate(size), size};
    }
    return host && can_read(host, size) ? memcpy(buffer->bytes, pointer_to(host), size)
                                        : memset(buffer->bytes, 0, size);
}

static const Area *nearest_area(Address address) {
    const Area *below = area_below(address);
    const Area *above = area_above(address);
    const Area *area =
        !below || (above && above->device - address < address - below->device - below->size)
            ? above
            : below;
    if (!area || area->kind == AREA_LOCAL || area->kind == AREA_SCRATCH)
        return NULL;
    return address - (area->device - area->size - PAGE) < 3 * area->size + 2 * (size_t)PAGE ? area
                                                                                            : NULL;
}

static void *refuse(Site *site, Address base, Address address, size_t size) {
    const Area *own = area_based_at(base);
    own = own ? own : nearest_area(address);
    if (own) {
        const Address end = own->device + own->size;
        report_outside(site, base, address >= own->device && address < end ? end : address, own);
        return stand_in(has_two_sides(own) ? address - own->device + own->host : 0, size);
    }
    /* The runtime sets high bits in a pointer whose target is absent; see unmapped.c. */
    const Address host = address & (((Address)1 << ADDRESS_BITS) - 1);
    report_absent(site, base, address, can_read(host, 1));
    return stand_in(host, size);
}

/* Neighbouring areas of one variable serve as one. */
static bool is_covered(Address address, size_t size, Address base, bool is_anchored) {
    for (const Address end = address + size; address < end;) {
        const Area *area = area_for(now.device, address);
        if (!area || (is_anchored && has_strayed(area, base)))
            return false;
        address = area->device + area->size;
    }
    return true;
}

static void touch_areas(GangwayAccess *access, Touch touch, Address address, Range bounds) {
    for (const Address end = address + touch.size; address < end; address += touch.size) {
        Area *area = touch.area = area_for(now.device, address);
        if (access->size % 8 != 0 && end - address == (size_t)access->size)
            area_narrow(area);
        lend_shape(area, &touch.site->shape);
        const Address area_end = area->device + area->size;
        set_view(access, area, touch.base,
                 (Range){area->device > bounds.start ? area->device : bounds.start,
                         smaller_size(area_end, bounds.end)});
        touch.size = smaller_size(end, area_end) - address;
        touch_area(access, touch, address);
        touch.value = touch.value ? (const char *)touch.value + touch.size : NULL;
    }
}

void *gangway_check_access(GangwayAccess *access, const void *base, void *address, int64_t bytes,
                           const void *value, const int64_t *shape) {
    if (!now.device || bytes <= 0)
        return address;
    View *view = view_of(access);
    if (!view->site) {
        view->site = kernel_site(access);
        view->id = view->site->id;
    }
    const Touch touch = {
        .size = (size_t)bytes, .site = view->site, .base = address_of(base), .value = value};
    const Address start = address_of(address);
    shape_update(&view->site->shape, touch.base, shape);
    Range bounds = {0, UINTPTR_MAX};
    if (access->extent > 0) {
        bounds = (Range){touch.base, touch.base + (size_t)access->extent};
        if (start < bounds.start || start + touch.size > bounds.end) {
            report_beyond_private(view->site, touch.base, start, bounds);
            return stand_in(0, touch.size);
        }
        local_area_for(start);
    }
    if (is_covered(start, touch.size, touch.base, access->flags & GANGWAY_ACCESS_ANCHORED)) {
        touch_areas(access, touch, start, bounds);
        return address;
    }
    Range constants = {start, start};
    if ((access->flags & GANGWAY_ACCESS_STORES) || !dl_iterate_phdr(find_constants, &constants))
        return refuse(view->site, touch.base, start, touch.size);
    set_view(access, NULL, touch.base, constants);
    return address;
}

void gangway_check_birth(void *address, int64_t bytes, uint32_t life) {
    static Area *last;
    static Stamp last_since;
    if (!now.device || !address || bytes <= 0)
        return;
    if (life != GANGWAY_LIFE_SCALAR)
        memset(address, POISON_BYTE, (size_t)bytes);
    const Address end = address_of(address) + (size_t)bytes;
    for (Address start = address_of(address); start < end; start = last->device + last->size) {
        if (!last || last_since != now.start || start - last->device >= last->size)
            last = local_area_for(start);
        last_since = now.start;
        last->is_private = life != GANGWAY_LIFE_HEAP;
        const size_t size = smaller_size(end, last->device + last->size) - start;
        FOR_EACH_PORTION(portion, last, device_offset(last, start), size) {
            Cell *cell = portion.cell;
            const uint8_t others = (uint8_t)~portion.mask;
            cell->written_mask &= others;
            cell->read_mask &= others;
            cell->read = cell->read_mask ? cell->read : 0;
            cell->newer &= others;
            cell->undefined = life == GANGWAY_LIFE_SCALAR ? cell->undefined & others
                                                          : cell->undefined | portion.mask;
        }
    }
}
