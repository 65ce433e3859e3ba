/* The exit from a construct, and `exit data`. All the counts fall before anything is copied, so
 * the order of the clauses does not matter. */
#include "memory/attach.h"
#include "memory/deep.h"
#include "memory/empty.h"
#include "memory/hoist.h"
#include "memory/lifetime.h"
#include "memory/unsure.h"

#include <stdlib.h>

void delete_mapping(Region *region, Mapping *mapping) {
    Device *device = region->device;
    Block *block = mapping->block;
    /* A program may delete data without waiting for the queue that used it last. */
    Queue *user = queue_is_busy(region->queue) ? region->queue : mapping->last_user;
    report_data(EVENT_DELETE, region->queue, mapping->name, mapping->host, mapping->device,
                mapping->size);
    present_remove(&device->table, mapping);
    if (block && --block->users == 0)
        pool_release(&device->memory, block, user);
}

/* Lists the pieces that the construct's entry counted. */
static void recall_pieces(Device *device, GangwayData *item) {
    PresentTable *table = &device->table;
    const Address state = address_of(item->state);
    void *record = pointer_to(state & ~(Address)STATE_BITS);
    if (state & STATE_SAVED) {
        SavedPieces *saved = record;
        for (size_t i = 0; i < saved->count; i++)
            *pieces_append(table) = saved->pieces[i];
        free(saved);
    } else if (record) {
        pieces_add(device, item, false);
        Piece *piece = &table->pieces[table->piece_count - 1];
        piece->mapping = record;
        piece->is_attached = state & STATE_ATTACHED;
        if (piece->element_size == 0) {
            piece->start = piece->mapping->host;
            piece->end = mapping_end(piece->mapping);
        }
    }
}

static void find_pieces(Region *region, GangwayData *items, size_t count, GangwayData *item) {
    Device *device = region->device;
    const PresentTable *table = &device->table;
    const size_t first = table->piece_count;
    if (item->reach)
        deep_add_pieces(region, items, count, item);
    else
        pieces_add(device, item, true);
    for (size_t i = first; i < table->piece_count; i++) {
        Piece *piece = &table->pieces[i];
        piece->is_attached = piece->pointer != 0;
        if (!piece_locate(table, piece))
            refuse_partly_present(device, piece);
    }
}

static void lower_count(Region *region, const Piece *piece) {
    Mapping *mapping = piece->mapping;
    if (is_structured(region)) {
        mapping->structured--;
        if (!piece->is_row)
            present_drop_base(&region->device->table, mapping, piece->base);
    } else if (mapping->dynamic > 0) {
        mapping->dynamic = region->flags & GANGWAY_REGION_FINALIZES ? 0 : mapping->dynamic - 1;
    }
    mapping->is_leaving =
        mapping->structured == 0 && mapping->dynamic == 0 && !mapping->is_mapped_by_program;
}

static bool detaches(const Region *region, const GangwayData *item) {
    return item->action == GANGWAY_DETACH ||
           (item->action == GANGWAY_ATTACH && is_structured(region) && item->state);
}

static void detach_pointers(Region *region, const GangwayData *items, size_t count) {
    const PresentTable *table = &region->device->table;
    const bool finalizes = region->flags & GANGWAY_REGION_FINALIZES;
    PointerWriter writer;
    writer_start(&writer, region->queue);
    for (size_t i = 0; i < table->piece_count; i++)
        if (table->pieces[i].is_attached)
            detach_pointer(&writer, table->pieces[i].pointer, finalizes);
    for (size_t i = 0; i < count; i++)
        if (detaches(region, &items[i]))
            detach_pointer(&writer, address_of(items[i].pointer), finalizes);
    writer_flush(&writer);
}

static void copy_out(Region *region) {
    const PresentTable *table = &region->device->table;
    Mover mover = {.region = region};
    for (size_t i = 0; i < table->piece_count; i++) {
        const Piece *piece = &table->pieces[i];
        const GangwayData *item = piece->item;
        if (!piece->mapping || piece->kept || piece->is_repeat || piece->holds_rows ||
            !traits_of(item)->copies_out ||
            !(piece->mapping->is_leaving || has_flag(item, GANGWAY_DATA_ALWAYS_OUT)))
            continue;
        piece->mapping->is_copied_out |= piece->mapping->is_leaving;
        if (piece->mapping->is_leaving)
            queue_supply_missing_wait(region->queue, piece->mapping->computed);
        if (is_unsure(piece) && piece->mapping->original)
            unsure_copy_out(region->queue, piece);
        else
            mover_add(&mover, piece, TO_HOST);
    }
    mover_flush(&mover);
}

static void delete_leaving(Region *region) {
    const PresentTable *table = &region->device->table;
    /* Several pieces may have one mapping: only the first of them keeps it. */
    for (size_t i = 0; i < table->piece_count; i++) {
        Piece *piece = &table->pieces[i];
        if (piece->mapping && piece->mapping->is_leaving)
            piece->mapping->is_leaving = false;
        else
            piece->mapping = NULL;
    }
    for (size_t i = 0; i < table->piece_count; i++)
        if (table->pieces[i].mapping)
            delete_mapping(region, table->pieces[i].mapping);
}

void data_exit(Region *region, GangwayData *items, size_t count) {
    Device *device = region->device;
    PresentTable *table = &device->table;
    table->piece_count = 0;
    for (size_t i = 0; i < count; i++) {
        empty_exit(region, &items[i]);
        if (is_structured(region))
            recall_pieces(device, &items[i]);
        else if (traits_of(&items[i])->counts)
            find_pieces(region, items, count, &items[i]);
    }
    if (!is_structured(region))
        pieces_add_spanned(table);
    for (size_t i = 0; i < table->piece_count; i++)
        if (table->pieces[i].mapping)
            lower_count(region, &table->pieces[i]);
    detach_pointers(region, items, count);
    hoist_take_back(region, items, count);
    copy_out(region);
    delete_leaving(region);
    deep_release(region);
}
