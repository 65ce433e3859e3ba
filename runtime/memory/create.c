/* Lays out the new data of one directive. Pieces that overlap become one mapping. Those that share
 * a base, rows of one item that touch, and neighbours in a common block keep their own counts but
 * lie in one block at their host distances, so that one device pointer reaches them all. */
#include "check/checker.h"
#include "core/failure.h"
#include "core/settings.h"
#include "memory/hoist.h"
#include "memory/lifetime.h"
#include "memory/unsure.h"

#include <stdlib.h>

enum { WIDEST_ALIGNMENT = 16, FEW_PIECES = 32 };

/* A new piece, and the end of the host range that must be in its block. */
typedef struct {
    Piece *piece;
    Address reach;
} Placement;

static int compare(Address first, Address second) {
    return (first > second) - (first < second);
}

static int compare_starts(const void *first, const void *second) {
    return compare(((const Placement *)first)->piece->start,
                   ((const Placement *)second)->piece->start);
}

static int compare_bases(const void *first, const void *second) {
    const int order =
        compare(((const Placement *)first)->piece->base, ((const Placement *)second)->piece->base);
    return order ? order : compare_starts(first, second);
}

static void order_placements(Placement *placements, size_t count) {
    if (count < 2)
        return;
    qsort(placements, count, sizeof *placements, compare_bases);
    for (size_t i = 0; i + 1 < count; i++) {
        const Piece *next = placements[i + 1].piece;
        if (placements[i].piece->base == next->base && placements[i].reach < next->end)
            placements[i].reach = next->end;
    }
    qsort(placements, count, sizeof *placements, compare_starts);
}

/* How many of these placements go in the first one's block, and where its host range ends. */
static size_t count_in_block(const Placement *placements, size_t count, Address *end) {
    *end = placements[0].reach;
    size_t taken = 1;
    for (; taken < count; taken++) {
        const Piece *piece = placements[taken].piece;
        const Piece *previous = placements[taken - 1].piece;
        const bool touches = piece->start == *end && piece->is_row && previous->is_row &&
                             piece->item == previous->item;
        const bool is_next_member = has_flag(piece->item, GANGWAY_DATA_COMMON) &&
                                    has_flag(previous->item, GANGWAY_DATA_COMMON) &&
                                    piece->start < *end + WIDEST_ALIGNMENT;
        if (piece->start >= *end && !touches && !is_next_member)
            break;
        *end = placements[taken].reach > *end ? placements[taken].reach : *end;
    }
    return taken;
}

/* Data starts at the start of its block, unless that would misalign some of it. The routines name
 * bytes of unknown type, and an unsure piece may have been cut anywhere. */
static size_t offset_in_block(const Placement *placements, size_t count) {
    const Address start = placements[0].piece->start;
    for (size_t i = 0; i < count; i++) {
        const Piece *piece = placements[i].piece;
        const size_t size = piece->item->name ? piece->element_size : sizeof(void *);
        const size_t alignment = smaller_size(size & -size, WIDEST_ALIGNMENT);
        const Address aligned = piece->rank > 0 ? piece->base : piece->start;
        if ((aligned - start) % alignment != 0 || (!piece->item->name && start % alignment != 0))
            return start % WIDEST_ALIGNMENT;
    }
    return 0;
}

/* Maps the first of these placements and those that overlap it, and says how many they are. */
static size_t add_mapping(Region *region, const Placement *placements, size_t count, Block *block,
                          Address displacement) {
    Device *device = region->device;
    const Piece *first = placements[0].piece;
    Address end = first->end;
    size_t taken = 1;
    for (; taken < count && placements[taken].piece->start < end; taken++)
        end = placements[taken].piece->end > end ? placements[taken].piece->end : end;
    const Mapping model = {.host = first->start,
                           .device = first->start + displacement,
                           .size = end - first->start,
                           .block = block,
                           .name = first->item->name,
                           .source = device->caller ? *device->caller : (GangwaySource){0},
                           .last_writer = region->queue};
    Mapping *mapping = present_add(&device->table, &model, first->base);
    block->users++;
    if (is_checked(device))
        check_mapped(device, mapping, first);
    for (size_t i = 0; i < taken; i++)
        placements[i].piece->mapping = mapping;
    report_data(EVENT_CREATE, region->queue, model.name, model.host, model.device, model.size);
    return taken;
}

/* Under -gpu=zeroinit, whatever a clause or routine does not fill. */
static bool starts_as_zeros(const Piece *piece) {
    return has_flag(piece->item, GANGWAY_DATA_ZEROES) ||
           (settings()->zeroes_memory && !traits_of(piece->item)->copies_in &&
            !has_flag(piece->item, GANGWAY_DATA_IMPLICIT));
}

/* Puts the placements of one block into kept memory, if they all may stay on the device. */
static bool borrow_block(Region *region, const Placement *placements, size_t count, Address end) {
    for (size_t i = 0; i < count; i++)
        if (!hoist_may_keep(region, placements[i].piece) || starts_as_zeros(placements[i].piece))
            return false;
    Kept *kept = hoist_borrow(region, (Range){placements[0].piece->start, end});
    if (!kept)
        return false;
    for (size_t done = 0; done < count;)
        done +=
            add_mapping(region, placements + done, count - done, kept->block, kept->displacement);
    Range pending = {0};
    for (size_t i = 0; i < count; i++) {
        Piece *piece = placements[i].piece;
        const Range range = {piece->start, piece->end};
        hoist_lend(kept, piece);
        if (is_unsure(piece)) {
            kept_upload_unsure(kept, region, piece);
        } else if (traits_of(piece->item)->copies_in && range.start <= pending.end) {
            pending = range_hull(pending, range);
        } else if (traits_of(piece->item)->copies_in) {
            kept_upload(kept, region, pending);
            pending = range;
        }
    }
    kept_upload(kept, region, pending);
    return true;
}

static size_t add_block(Region *region, const Placement *placements, size_t count) {
    Device *device = region->device;
    const Piece *first = placements[0].piece;
    Address end = 0;
    count = count_in_block(placements, count, &end);
    if (borrow_block(region, placements, count, end))
        return count;
    for (size_t i = 0; i < count; i++)
        hoist_host_writes(placements[i].piece->start,
                          placements[i].piece->end - placements[i].piece->start);
    const size_t offset = offset_in_block(placements, count);
    Block *block = pool_allocate(&device->memory, offset + (end - first->start), region->queue,
                                 item_name(first->item));
    if (device->operations->poison)
        device->operations->poison(device, queue_submit(region->queue), block->address,
                                   block->size);
    const Address displacement = block->address + offset - first->start;
    for (size_t done = 0; done < count;)
        done += add_mapping(region, placements + done, count - done, block, displacement);
    return count;
}

/* Where pieces overlap, the host's values win over zeros. A new mapping takes the whole span of a
 * section in one transfer. Row pointers are copied whatever the clause, since some may be null. */
static void fill(Region *region, const Placement *placements, size_t count) {
    Device *device = region->device;
    for (size_t i = 0; i < count; i++) {
        const Piece *piece = placements[i].piece;
        if (!starts_as_zeros(piece) || piece->holds_rows || piece->holds_pointers)
            continue;
        device->operations->zero(device, queue_submit(region->queue),
                                 mapping_to_device(piece->mapping, piece->start),
                                 piece->end - piece->start);
        piece->mapping->currency.is_blank = false;
        piece->mapping->currency.is_device_newer = true;
    }
    Mover mover = {.region = region};
    for (size_t i = 0; i < count; i++) {
        const Piece *piece = placements[i].piece;
        if (piece->kept || piece->is_repeat)
            continue;
        if (is_unsure(piece))
            unsure_copy_in(&mover, piece);
        else if (traits_of(piece->item)->copies_in || piece->holds_rows || piece->holds_pointers)
            mover_add_range(&mover, piece->mapping, piece->start, piece->end - piece->start,
                            TO_DEVICE, piece->item->name);
    }
    mover_flush(&mover);
}

void create_mappings(Region *region) {
    const PresentTable *table = &region->device->table;
    Placement few[FEW_PIECES];
    Placement *placements =
        table->piece_count <= FEW_PIECES ? few : allocate(table->piece_count * sizeof *placements);
    size_t count = 0;
    for (size_t i = 0; i < table->piece_count; i++)
        if (table->pieces[i].is_new)
            placements[count++] = (Placement){&table->pieces[i], table->pieces[i].end};
    order_placements(placements, count);
    for (size_t done = 0; done < count;)
        done += add_block(region, placements + done, count - done);
    fill(region, placements, count);
    for (size_t i = 0; i < count; i++)
        placements[i].piece->mapping->filled = queue_mark(region->queue);
    if (placements != few)
        free(placements);
}
