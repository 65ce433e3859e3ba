/* The entry to a construct, and `enter data`: finds or makes each item's mapping, counts it, and
 * attaches pointers. Data that is present costs a few lookups and no allocation. */
#include "core/failure.h"
#include "managed/managed.h"
#include "memory/attach.h"
#include "memory/deep.h"
#include "memory/empty.h"
#include "memory/hoist.h"
#include "memory/lifetime.h"
#include "memory/unsure.h"

#include <string.h>

static CheckedRows *checked_slot(PresentTable *table, uint64_t digest) {
    return &table->checked_rows[digest % CHECKED_ROWS_COUNT];
}

/* A compute construct need not visit rows that an earlier one found in order: other references
 * keep them present, and no attachment or target has changed since. */
static bool may_skip_rows(const Region *region, const GangwayData *item) {
    return region->construct == GANGWAY_COMPUTE &&
           !has_flag(item, GANGWAY_DATA_ALWAYS_IN | GANGWAY_DATA_ALWAYS_OUT);
}

static bool needs_rows(Region *region, const GangwayData *item) {
    if (!item_has_rows(item))
        return false;
    if (is_managed())
        return true;
    Device *device = region->device;
    if (has_flag(item, GANGWAY_DATA_IMPLICIT) &&
        !present_through(&device->table, address_of(item->base)) &&
        is_device_address(device, address_of(item->base)))
        return false;
    if (!may_skip_rows(region, item))
        return true;
    const uint64_t digest = item_digest(item);
    const CheckedRows *checked = checked_slot(&device->table, digest);
    return checked->digest != digest || checked->link_version != device->table.link_version;
}

/* The one mapping that has part of a whole object. Several that lie apart on the device cannot be
 * reached through one pointer. */
static Mapping *part_of_object(const PresentTable *table, const Piece *piece) {
    Mapping *first = present_overlapping(table, piece->start, piece->end);
    for (const Mapping *other = first; other;
         other = present_overlapping(table, mapping_end(other), piece->end))
        if (other->device != mapping_to_device(first, other->host))
            return NULL;
    return first;
}

/* Gives the piece a mapping, or marks it new, or leaves it with neither if it needs none. */
static void resolve(Device *device, Piece *piece) {
    const PresentTable *table = &device->table;
    const GangwayData *item = piece->item;
    if (piece_locate(table, piece))
        return;
    if (has_flag(item, GANGWAY_DATA_IMPLICIT) && is_device_address(device, piece->start))
        return;
    if (is_unsure(piece) && piece->start < piece->end)
        unsure_locate(table, piece);
    else if (has_flag(item, GANGWAY_DATA_WHOLE_OBJECT) && !item->reach)
        piece->mapping = part_of_object(table, piece);
    if (piece->mapping)
        return;
    refuse_partly_present(device, piece);
    piece->is_new = traits_of(item)->creates && piece->start < piece->end;
}

/* Finds what another item of the same directive has made present. */
static void resolve_again(Device *device, Piece *piece) {
    const GangwayData *item = piece->item;
    resolve(device, piece);
    if (piece->mapping || item->action != GANGWAY_PRESENT)
        return;
    const bool is_lenient = has_flag(item, GANGWAY_DATA_IMPLICIT) || piece->element_size == 0;
    if (is_lenient && is_device_address(device, piece->start))
        return;
    /* A pointer to the end of an array still leads to it. */
    if (piece->element_size == 0 && !has_flag(item, GANGWAY_DATA_WHOLE_OBJECT) &&
        item->unknown_extent && present_through(&device->table, piece->base))
        return;
    /* A kernel that follows it after all must fault, and not reach the host's memory. */
    if (piece->element_size == 0 && empty_is_present(&device->table, piece->base)) {
        piece->item->device_base = NULL;
        return;
    }
    fail_absent(device, piece);
}

static void resolve_pieces(Region *region) {
    Device *device = region->device;
    const PresentTable *table = &device->table;
    bool has_new = false;
    bool has_absent = false;
    for (size_t i = 0; i < table->piece_count; i++) {
        Piece *piece = &table->pieces[i];
        resolve(device, piece);
        has_new |= piece->is_new;
        has_absent |= !piece->mapping && !piece->is_new;
    }
    if (has_new)
        create_mappings(region);
    for (size_t i = 0; has_absent && i < table->piece_count; i++)
        if (!table->pieces[i].mapping)
            resolve_again(device, &table->pieces[i]);
}

/* A kernel gets one device address for each host pointer. */
static void refuse_split_bases(Device *device, const GangwayData *items, size_t count) {
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < i; j++)
            if (items[i].base == items[j].base && items[i].device_base != items[j].device_base &&
                items[i].device_base != items[i].base && items[j].device_base != items[j].base)
                fail(device->caller,
                     "two sections of %s were made present separately, so one construct cannot "
                     "use both\n  map them in one directive, or as one section",
                     item_name(&items[i]));
}

/* Returns whether some base now leads to another mapping than before. */
static bool count_pieces(Region *region) {
    PresentTable *table = &region->device->table;
    const bool structured = is_structured(region);
    Mover mover = {.region = region};
    bool has_rivals = false;
    for (size_t i = 0; i < table->piece_count; i++) {
        const Piece *piece = &table->pieces[i];
        Mapping *mapping = piece->mapping;
        if (!mapping)
            continue;
        ++*(structured ? &mapping->structured : &mapping->dynamic);
        mapping->last_user = region->queue;
        if (!mapping->is_kept && !piece->is_new) /* another thread may have made it */
            hoist_host_writes(mapping->host, mapping->size);
        if (!piece->is_row) {
            piece->item->device_base = pointer_to(mapping_to_device(mapping, piece->base));
            has_rivals |= present_choose_base(table, mapping, piece->base, structured);
        }
        if (has_flag(piece->item, GANGWAY_DATA_ALWAYS_IN) && traits_of(piece->item)->copies_in &&
            !piece->is_new && !piece->holds_rows && !piece->is_repeat)
            mover_add(&mover, piece, TO_DEVICE);
    }
    mover_flush(&mover);
    return has_rivals;
}

static void attach_clause(PointerWriter *writer, Region *region, GangwayData *item) {
    if (!item->pointer)
        return;
    Address value = 0;
    hoist_host_reads(address_of(item->pointer), sizeof value);
    memcpy(&value, (const void *)item->pointer, sizeof value);
    Mapping *target = value ? present_through(&region->device->table, value) : NULL;
    if (target &&
        attach_pointer(writer, address_of(item->pointer), value, target,
                       (size_t)item->descriptor_size) &&
        is_structured(region))
        item->state = pointer_to(STATE_ATTACHED);
}

static void attach_pointers(Region *region, GangwayData *items, size_t count) {
    const PresentTable *table = &region->device->table;
    PointerWriter writer;
    writer_start(&writer, region->queue);
    for (size_t i = 0; i < table->piece_count; i++) {
        Piece *piece = &table->pieces[i];
        if (piece->mapping && piece->pointer)
            piece->is_attached = attach_pointer(&writer, piece->pointer, piece->base,
                                                piece->mapping, piece->descriptor_size);
        if (piece->is_attached && piece->item->reach)
            attachment_in(table, piece->pointer)->is_deep = true;
    }
    for (size_t i = 0; i < count; i++)
        if (items[i].action == GANGWAY_ATTACH)
            attach_clause(&writer, region, &items[i]);
    writer_flush(&writer);
}

/* If the rows rest on this construct alone, its exit changes the version. */
static void note_checked_rows(Region *region, const Piece *pieces, size_t count) {
    if (!may_skip_rows(region, pieces->item))
        return;
    for (size_t i = 1; i < count; i++)
        if (!pieces[i].is_attached)
            return;
    PresentTable *table = &region->device->table;
    const uint64_t digest = item_digest(pieces->item);
    *checked_slot(table, digest) = (CheckedRows){digest, table->link_version};
}

static void save_states(Region *region) {
    const PresentTable *table = &region->device->table;
    for (size_t first = 0, count = 0; first < table->piece_count; first += count) {
        const Piece *piece = &table->pieces[first];
        count = 1;
        while (first + count < table->piece_count && piece[count].is_row &&
               piece[count].item == piece->item)
            count++;
        if (count == 1 && !piece->is_row && !piece->kept && !(piece->is_new && is_unsure(piece))) {
            piece->item->state =
                pointer_to(address_of(piece->mapping) | (piece->is_attached ? STATE_ATTACHED : 0));
            continue;
        }
        SavedPieces *saved = allocate(sizeof *saved + count * sizeof *piece);
        saved->count = count;
        memcpy(saved->pieces, piece, count * sizeof *piece);
        piece->item->state = pointer_to(address_of(saved) | STATE_SAVED);
        if (count > 1 && !piece->is_row)
            note_checked_rows(region, piece, count);
    }
}

void data_enter(Region *region, GangwayData *items, size_t count) {
    Device *device = region->device;
    deep_wake(region, items, count);
    device->table.piece_count = 0;
    for (size_t i = 0; i < count; i++) {
        items[i].device_base = items[i].base;
        items[i].state = NULL;
        empty_enter(region, &items[i]);
        if (items[i].reach)
            deep_add_pieces(region, items, count, &items[i]);
        else if (traits_of(&items[i])->counts)
            pieces_add(device, &items[i], needs_rows(region, &items[i]));
    }
    resolve_pieces(region);
    if (!is_structured(region))
        pieces_add_spanned(&device->table);
    if (count_pieces(region) && region->construct == GANGWAY_COMPUTE)
        refuse_split_bases(device, items, count);
    attach_pointers(region, items, count);
    deep_note_dormant(region);
    if (is_managed())
        managed_attach(region, items, count);
    if (is_structured(region))
        save_states(region);
}
