/* Areas begin and end with the memory that they stand for. A mapping's area outlives it if the host
 * is left with values that it must not read. */
#include "check/state.h"
#include "core/failure.h"
#include "managed/managed.h"
#include "managed/statics.h"

#include <inttypes.h>
#include <strings.h>

enum { LOCAL_AREA_SIZE = 64 << 10 };

static Area *first_overlapping(Address start, Address end) {
    Area *area = area_at_device(start);
    area = area ? area : area_above(start);
    return area && area->device < end ? area : NULL;
}

/* Two mappings may share device memory, through acc_map_data. */
static void destroy_unmapped(Address start, Address end) {
    for (Area *area; start < end && (area = first_overlapping(start, end));) {
        start = area->device + area->size;
        if (area->kind != AREA_MAPPED)
            area_destroy(area);
    }
}

static bool is_left_behind(SiteId writer) {
    return gangway_check_site_kinds[writer] >= SITE_DISCARD;
}

/* The host's bad values stay bad in a new mapping. */
static void inherit(const Area *area, const Area *left) {
    const Address start = area->host > left->host ? area->host : left->host;
    const size_t size = smaller_size(area->host + area->size, left->host + left->size) - start;
    const size_t offset = host_offset(area, start);
    memcpy(area->snapshot + offset, left->snapshot + host_offset(left, start), size);
    FOR_EACH_PORTION(portion, area, offset, size) {
        const size_t there = portion.offset - offset + host_offset(left, start);
        const Cell *cell = &left->cells[there >> left->shift];
        if (cell->undefined && is_left_behind(cell->writer))
            portion.cell->writer = cell->writer;
    }
}

/* Until a kernel shows its own. Fortran's lower bounds are not known here. */
static Shape *shape_of_clause(const Area *area, const Piece *piece) {
    if (!area->name || !piece || (piece->is_row && !area->is_row) || piece->element_size == 0 ||
        piece->rank == 0 || piece->rank > SHAPE_RANK_LIMIT || is_in_fortran(area->origin))
        return NULL;
    Shape shape = {.name = area->name,
                   .base = mapping_to_device(area->mapping, piece->base),
                   .element_size = (int64_t)piece->element_size,
                   .rank = (int)piece->rank,
                   .is_of_store = area->is_row /* so that it stays */};
    for (int i = 0; i < shape.rank; i++)
        shape.dimensions[i].stride = piece->ranges[i].stride / shape.element_size;
    return duplicate(&shape, sizeof shape);
}

void check_mapped(Device *device, Mapping *mapping, const Piece *piece) {
    check_lock();
    Area model = {.kind = AREA_MAPPED,
                  .device = mapping->device,
                  .host = mapping->host,
                  .size = mapping->size,
                  .element_size = piece && mapping->name ? piece->element_size : 0,
                  .owner = device,
                  .mapping = mapping,
                  .origin = directive_site(device->caller)};
    /* Managed memory is mapped only on request, and its host pages may be guarded during a kernel.
     */
    model.is_captured = (piece && has_flag(piece->item, GANGWAY_DATA_CAPTURES)) ||
                        (is_managed() && managed_span_at(mapping->host));
    model.is_row =
        piece && piece->is_row && !piece->item->reach && piece->item->rank == 2 && piece->rank == 1;
    if (model.is_row)
        model.row = (int64_t)((piece->pointer - address_of(piece->item->base)) / sizeof(void *));
    model.name = lasting_text(mapping->name);
    destroy_unmapped(model.device, model.device + model.size);
    Area *area = area_create(&model);
    area->shape = shape_of_clause(area, piece);
    for (Area *left; (left = area_from_host(host_list_of(area), area->host, NULL)) &&
                     left->host < area->host + area->size;) {
        inherit(area, left);
        area_destroy(left);
    }
    area_list_on_host(area);
    mapping->area = area;
    check_unlock();
}

static bool has_claims(const Area *area) {
    const Cell *end = &area->cells[((area->lead + area->size - 1) >> area->shift) + 1];
    for (const Cell *cell = area->cells; cell < end; cell++)
        if ((cell->newer & ~cell->undefined) || (cell->undefined && is_left_behind(cell->writer)))
            return true;
    return false;
}

/* Keeps in `undefined` just the bytes that the host must not read, and says whether there are any.
 */
static bool keep_losses(const Area *area, const Site *directive) {
    bool has_losses = false;
    const Site *discard = NULL;
    if (!has_claims(area))
        return false;
    FOR_EACH_PORTION(portion, area, area->lead, area->size) {
        Cell *cell = portion.cell;
        uint8_t lost = cell->newer & ~cell->undefined & portion.mask;
        if (lost && (differences(area, &portion, host_bytes(area), area->snapshot) & lost))
            lost = 0;
        if (lost && (differences(area, &portion, host_bytes(area), device_bytes(area)) & lost)) {
            if (!discard || discard->writer->id != cell->writer)
                discard = derived_site(SITE_DISCARD, directive, site_numbered(cell->writer));
            cell->writer = discard->id;
        } else {
            lost = is_left_behind(cell->writer) ? cell->undefined & ~cell->newer : 0;
        }
        cell->undefined = lost;
        cell->newer = 0;
        has_losses |= lost != 0;
    }
    return has_losses;
}

void check_unmapped(Mapping *mapping) {
    check_lock();
    Area *area = mapping->area;
    if (has_two_sides(area) && keep_losses(area, directive_site(area->owner->caller))) {
        area_leave_device(area);
        mark_stack(area);
    } else {
        area_destroy(area);
    }
    check_unlock();
}

void check_released(const Block *block) {
    check_lock();
    destroy_unmapped(block->address, block->address + block->size);
    check_unlock();
}

/* ---- Areas that are made when they are first used ---- */

/* Of the part of the range round the address that no other area has. */
static Area *fill_gap(Area model, Address address) {
    const Area *below = area_below(address);
    const Area *above = area_above(address);
    const Address end = smaller_size(model.device + model.size, above ? above->device : SIZE_MAX);
    if (below && below->device + below->size > model.device)
        model.device = below->device + below->size;
    model.size = end - model.device;
    return area_create(&model);
}

static Area *managed_area_for(Device *device, Address address) {
    const Address host = managed_host_address(address);
    const Span *span = host != address ? managed_span_at(host) : NULL;
    if (!span || host < span->first || managed_bytes_after(address) == 0)
        return NULL;
    const Address start = span->first + span_block_index(span, host) * span->block_size;
    const Area model = {.kind = AREA_MANAGED,
                        .device = start + (address - host),
                        .host = start,
                        .size = span->block_size,
                        .owner = device};
    destroy_unmapped(model.device, model.device + model.size);
    Area *area = area_create(&model);
    area_list_on_host(area);
    return area;
}

/* The heap may have given a managed area's bytes to another block. */
static bool is_outdated(const Area *area) {
    return area->kind == AREA_MANAGED && managed_bytes_after(area->device) != area->size;
}

Area *area_for(Device *device, Address address) {
    Area *area = area_at_device(address);
    if (area && !is_outdated(area))
        return area;
    const Block *block = pool_find(&device->memory, address);
    if (!block)
        block = pool_find(&device->mapped, address);
    if (!block)
        return is_managed() ? managed_area_for(device, address) : NULL;
    if (block->users > 0 && !block->is_programs)
        return NULL;
    return fill_gap((Area){.kind = block->is_programs ? AREA_ALLOCATED : AREA_SCRATCH,
                           .device = block->address,
                           .size = block->size,
                           .owner = device},
                    address);
}

Area *local_area_for(Address address) {
    Area *area = area_for(now.device, address);
    return area ? area
                : fill_gap((Area){.kind = AREA_LOCAL,
                                  .device = address / LOCAL_AREA_SIZE * LOCAL_AREA_SIZE,
                                  .size = LOCAL_AREA_SIZE,
                                  .element_size = sizeof(float),
                                  .owner = now.device},
                           address);
}

/* ---- Their names ---- */

const char *area_name(const Area *area) {
    return area->name ? area->name : area->shape ? area->shape->name : "the data";
}

bool has_own_name(const Area *area, const Shape *shape) {
    if (!area->name)
        return true;
    const size_t length = strlen(area->name);
    const int order = shape->is_fortran ? strncasecmp(shape->name, area->name, length)
                                        : strncmp(shape->name, area->name, length);
    return order == 0 && strchr("[(.%-", shape->name[length]);
}

static Text place_text(const Area *area, size_t offset) {
    if (area->size <= area->element_size && area->size <= 2 * sizeof(double))
        return text_of("%s", area_name(area));
    if (area->element_size > 0 && area->size > area->element_size)
        return text_of("mapped element %zu of %s", (offset - area->lead) / area->element_size + 1,
                       area_name(area));
    return text_of("byte %zu of %s", offset - area->lead, area_name(area));
}

Text element_text(const Area *area, size_t offset) {
    if (area->is_row && area->shape) {
        const Text name = text_of("%s[%" PRId64 "]", area->name, area->row);
        Shape shape = *area->shape;
        shape.name = name.text;
        return shape_element(&shape, area->device - area->lead + offset, false);
    }
    if (!area->shape || area->shape->rank == 0)
        return place_text(area, offset);
    const Text element = shape_element(area->shape, area->device - area->lead + offset, false);
    return has_own_name(area, area->shape)
               ? element
               : text_of("%s (%s in a kernel)", place_text(area, offset).text, element.text);
}

/* A row, or an array inside a record, is not what the clause named. */
Text section_text(const Area *area) {
    const Shape *shape = area->shape;
    if (area->is_row && shape)
        return shape_section(shape, text_of("%s[%" PRId64 ":1]", area->name, area->row).text,
                             area->device, area->device + area->size);
    if (!shape || shape->origin != 0 || strchr(shape->name, '[') || !has_own_name(area, shape))
        return text_of("%s", area_name(area));
    return shape_section(shape, area_name(area), area->device, area->device + area->size);
}
