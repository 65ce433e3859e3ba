/* Deep copy. The targets that regions follow from a record are pieces of the directive, like rows,
 * and are counted, attached and copied with it.
 *
 * A region may also get a target by another name, as a procedure gets a%u. So the other targets
 * are remembered as dormant, for as long as the record is present. One that a directive names
 * wakes: it is mapped then, and stays until the record leaves. */
#include "memory/deep.h"

#include "core/failure.h"
#include "managed/managed.h"
#include "memory/attach.h"
#include "memory/lifetime.h"
#include "memory/transfer.h"
#include "memory/walk.h"

#include <stdlib.h>
#include <string.h>

typedef struct Dormant {
    Node node; /* keyed by the start of its range */
    Range range;
    Address slot, value;
    size_t descriptor_size;
    Address anchor; /* a byte of the record, present or about to be, that it hangs from */
    GangwayReach reach;
    const char *name;
    bool is_awake, copies_out;
    struct Dormant *next;
} Dormant;

typedef struct {
    Walk walk;
    Region *region;
    GangwayData *items, *item;
    size_t count;
    Runs covered; /* bytes that an earlier piece copies */
    Runs reached;
} Copier;

static bool is_update(const Region *region) {
    return region->construct == GANGWAY_UPDATE;
}

static bool is_entry(const Region *region) {
    return is_structured(region) || region->construct == GANGWAY_ENTER_DATA;
}

/* ---- Pieces ---- */

/* The program may have mapped a section of the target itself, which then serves. */
static Range clip(const PresentTable *table, Range range, Address value) {
    const Mapping *own = present_through(table, value);
    if (own && ranges_meet(range, (Range){own->host, mapping_end(own)}))
        return range_overlap(range, (Range){own->host, mapping_end(own)});
    for (const Mapping *below; (below = present_overlapping(table, range.start, value));)
        range.start = mapping_end(below);
    const Mapping *above = present_overlapping(table, value, range.end);
    return (Range){range.start, above ? above->host : range.end};
}

static Piece *add_target(Copier *copier, Range range, Address value, bool holds_pointers) {
    Piece *piece = pieces_append(&copier->region->device->table);
    *piece = (Piece){.item = copier->item,
                     .base = value,
                     .start = range.start,
                     .end = range.end,
                     .element_size = range_size(range),
                     .is_row = true,
                     .holds_pointers = holds_pointers,
                     .is_repeat = !runs_next_gap(&copier->covered, &(Range){range.start, range.end},
                                                 &(Range){0})};
    runs_add(&copier->covered, range);
    runs_add(&copier->reached, range);
    return piece;
}

/* A clause that names a component has the last word on it. */
static bool is_named(const Copier *copier, const Link *link) {
    for (size_t i = 0; i < copier->count; i++) {
        const GangwayData *other = &copier->items[i];
        if (address_of((void *)other->pointer) == link->slot &&
            !has_flag(other, GANGWAY_DATA_IMPLICIT))
            return true;
    }
    return false;
}

static void add_dormant(Copier *copier, size_t number, Range range) {
    PresentTable *table = &copier->region->device->table;
    const Link *links = copier->walk.links;
    const Link *link = &links[number];
    const Dormant model = {.range = range,
                           .slot = link->slot,
                           .value = link->value,
                           .descriptor_size = link_descriptor_size(link),
                           .anchor = links[link->anchor].slot,
                           .reach = {.layout = link->member->target, .takes_program_keys = true},
                           .name = link->member->name,
                           .next = table->new_dormant};
    table->new_dormant = duplicate(&model, sizeof model);
}

/* The host has pointed an attached pointer elsewhere. */
static void repoint(Copier *copier, size_t number) {
    Region *region = copier->region;
    const Link *link = &copier->walk.links[number];
    Mapping *target = present_through(&region->device->table, link->value);
    if (!target) {
        char path[256] = "";
        walk_path(&copier->walk, number, path, sizeof path);
        fail_as(acc_error_not_present, region->device->caller,
                "%s has moved to memory that is not present since it was mapped\n"
                "  take it off the device before it moves, and map it again afterwards",
                path);
    }
    PointerWriter writer;
    writer_start(&writer, region->queue);
    attach_pointer(&writer, link->slot, link->value, target, link_descriptor_size(link));
    writer_flush(&writer);
}

static void take_link(Copier *copier, size_t number) {
    Region *region = copier->region;
    const PresentTable *table = &region->device->table;
    const Link link = copier->walk.links[number];
    Range range;
    if (is_named(copier, &link) || !walk_measure(&copier->walk, &link, &range))
        return;
    const Attachment *attachment = is_update(region) ? attachment_in(table, link.slot) : NULL;
    if (attachment && attachment->host_value != link.value &&
        copier->item->action == GANGWAY_UPDATE_DEVICE)
        repoint(copier, number);
    const Range part = clip(table, range, link.value);
    const bool is_present = present_holding(table, part.start, 1) != NULL;
    if (is_entry(region) && !link.is_followed) {
        add_dormant(copier, number, range);
    } else if (part.start < part.end && (is_present || is_entry(region))) {
        Piece *piece = add_target(copier, part, link.value, link.member->target != NULL);
        piece->pointer = link.slot;
        piece->descriptor_size = link_descriptor_size(&link);
    }
    walk_target(&copier->walk, number, range);
}

static void walk_run(Address start, Address end, void *context) {
    Copier *copier = context;
    const GangwayData *item = copier->item;
    const GangwayLayout *layout = item->reach->layout;
    const size_t step = item->reach->has_extensions ? (size_t)item->element_size : end - start;
    for (Address first = start; first < end; first += step) {
        Range records = {first,
                         first + (item->reach->has_extensions ? (size_t)layout->size : step)};
        if (has_flag(item, GANGWAY_DATA_UNSURE) && !(walk_can_read(&copier->walk, records.start) &&
                                                     walk_can_read(&copier->walk, records.end - 1)))
            records.end = records.start;
        walk_records(&copier->walk, layout, records, NO_LINK);
    }
    /* The item before this one copies the records themselves. */
    if (item > copier->items &&
        (item[-1].action == item->action || item[-1].action == GANGWAY_COPY))
        runs_add(&copier->covered, (Range){start, end});
}

/* A pointer with no section stands for its mapping, or else for its block of the heap. */
static void start_at_pointer(Copier *copier) {
    const PresentTable *table = &copier->region->device->table;
    const GangwayLayout *layout = copier->item->reach->layout;
    const Address base = address_of(copier->item->base);
    const Mapping *mapping = present_through(table, base);
    Range range = mapping ? (Range){mapping->host, mapping_end(mapping)} : (Range){0};
    if (is_entry(copier->region)) {
        if (mapping || !heap_block_at(base, &range.start, &range.end) || range.start == range.end)
            return;
        add_target(copier, clip(table, range, base), base, layout != NULL);
    }
    if (layout && base >= range.start && base < range.end)
        walk_records(&copier->walk, layout,
                     (Range){range.start + (base - range.start) % (size_t)layout->size, range.end},
                     NO_LINK);
}

/* Records that are present already have their targets, unless the directive counts on its own. */
static void start_at_section(Copier *copier) {
    Device *device = copier->region->device;
    PresentTable *table = &device->table;
    const size_t first = table->piece_count;
    pieces_add(device, copier->item, true);
    const size_t end = table->piece_count;
    table->piece_count = first;
    if (first == end || is_device_address(device, table->pieces[first].start) ||
        (is_structured(copier->region) &&
         present_overlapping(table, table->pieces[first].start, table->pieces[first].end)))
        return;
    for (size_t i = first; i < end; i++)
        if (!table->pieces[i].holds_rows)
            piece_visit_runs(&table->pieces[i], walk_run, copier);
}

/* What the host has since pointed elsewhere, or freed, leaves without a copy. */
static void add_abandoned(Copier *copier, const Mapping *parent) {
    const PresentTable *table = &copier->region->device->table;
    for (const Attachment *attachment = first_attachment(parent, parent->host, mapping_end(parent));
         attachment; attachment = next_attachment(parent, attachment, mapping_end(parent))) {
        const Mapping *target =
            attachment->is_deep ? present_through(table, attachment->host_value) : NULL;
        if (target && !runs_meet(&copier->reached, (Range){target->host, mapping_end(target)}))
            add_target(copier, (Range){target->host, mapping_end(target)}, attachment->host_value,
                       false)
                ->is_repeat = true;
    }
}

static void add_all_abandoned(Copier *copier, size_t first) {
    const PresentTable *table = &copier->region->device->table;
    const Mapping *root = present_through(table, address_of(copier->item->base));
    if (!root || root->dynamic != 1 || root->size > (size_t)copier->item->reach->layout->size)
        return;
    add_abandoned(copier, root);
    for (size_t i = first; i < table->piece_count; i++) {
        const Piece piece = table->pieces[i];
        const Mapping *mapping = present_holding(table, piece.start, 1);
        if (mapping != root && mapping->dynamic == 1 && mapping->size == piece.end - piece.start)
            add_abandoned(copier, mapping);
    }
}

void deep_add_pieces(Region *region, GangwayData *items, size_t count, GangwayData *item) {
    const PresentTable *table = &region->device->table;
    const size_t first = table->piece_count;
    if (is_managed()) /* by another file's options */
        return;
    Copier copier = {.walk = {.device = region->device,
                              .reach = item->reach,
                              .name = item_name(item),
                              .root = address_of(item->base),
                              .lists_all = region->construct != GANGWAY_COMPUTE &&
                                           region->construct != GANGWAY_EXIT_DATA},
                     .region = region,
                     .items = items,
                     .count = count,
                     .item = item};
    for (size_t i = 0; i < first; i++)
        if (table->pieces[i].item->reach && table->pieces[i].item->action == item->action)
            runs_add(&copier.covered, (Range){table->pieces[i].start, table->pieces[i].end});
    if (item->element_size == 0)
        start_at_pointer(&copier);
    else
        start_at_section(&copier);
    for (size_t i = 0; i < copier.walk.count; i++)
        take_link(&copier, i);
    if (region->construct == GANGWAY_EXIT_DATA)
        add_all_abandoned(&copier, first);
    runs_clear(&copier.covered);
    runs_clear(&copier.reached);
    walk_end(&copier.walk);
}

/* ---- Dormant targets ---- */

static Dormant *dormant_at(const PresentTable *table, Address address) {
    Dormant *dormant = OWNER_OF(tree_floor(&table->dormant, address), Dormant, node);
    return dormant && address < dormant->range.end ? dormant : NULL;
}

void deep_note_dormant(Region *region) {
    PresentTable *table = &region->device->table;
    while (table->new_dormant) {
        Dormant *dormant = table->new_dormant;
        table->new_dormant = dormant->next;
        Mapping *owner = present_holding(table, dormant->anchor, 1);
        if (!owner || tree_find(&table->dormant, dormant->range.start)) {
            free(dormant);
            continue;
        }
        dormant->next = owner->dormant;
        owner->dormant = dormant;
        tree_insert(&table->dormant, &dormant->node, dormant->range.start, 0);
    }
}

/* Enters or exits a target, and what regions follow from it. */
static void move_dormant(Region *region, const Dormant *dormant, GangwayAction action) {
    Region own = {.device = region->device,
                  .queue = region->queue,
                  .construct = action == GANGWAY_COPYIN ? GANGWAY_ENTER_DATA : GANGWAY_EXIT_DATA};
    const GangwayRange range = {(int64_t)(dormant->range.start - dormant->value),
                                (int64_t)range_size(dormant->range), 1, false};
    GangwayData items[2] = {{.name = dormant->name,
                             .action = action,
                             .base = pointer_to(dormant->value),
                             .pointer = (void **)pointer_to(dormant->slot),
                             .element_size = 1,
                             .ranges = &range,
                             .rank = 1,
                             .descriptor_size = (int64_t)dormant->descriptor_size}};
    items[1] = items[0];
    items[1].pointer = NULL;
    items[1].reach = &dormant->reach;
    const size_t count = dormant->reach.layout && range.first == 0 ? 2 : 1;
    (action == GANGWAY_COPYIN ? data_enter : data_exit)(&own, items, count);
    region->touches_host |= own.touches_host;
}

static bool is_current(const Dormant *dormant) {
    Address value = 0;
    if (dormant->slot != dormant->anchor)
        return true; /* the record that holds the slot may be gone */
    memcpy(&value, pointer_to(dormant->slot), sizeof value);
    return value == dormant->value;
}

/* An enter data directive that maps a target by name takes charge of it. */
static bool wakes(const Region *region, const GangwayData *item) {
    return item->action != GANGWAY_DEVICEPTR && !item->reach &&
           (region->construct != GANGWAY_ENTER_DATA || !traits_of(item)->creates);
}

void deep_wake(Region *region, GangwayData *items, size_t count) {
    PresentTable *table = &region->device->table;
    for (size_t i = 0; table->dormant.root && i < count; i++) {
        table->piece_count = 0;
        if (wakes(region, &items[i]))
            pieces_add(region->device, &items[i], false);
        if (table->piece_count == 0)
            continue;
        const Piece piece = table->pieces[0];
        Dormant *dormant = dormant_at(table, piece.start + (piece.end - piece.start) / 2);
        if (!dormant || dormant->is_awake || !is_current(dormant) ||
            present_overlapping(table, dormant->range.start, dormant->range.end))
            continue;
        dormant->is_awake = true;
        move_dormant(region, dormant, GANGWAY_COPYIN);
    }
}

void deep_forget(PresentTable *table, Mapping *owner) {
    while (owner->dormant) {
        Dormant *dormant = owner->dormant;
        owner->dormant = dormant->next;
        tree_remove(&table->dormant, &dormant->node);
        dormant->copies_out = owner->is_copied_out;
        dormant->next = table->old_dormant;
        if (dormant->is_awake)
            table->old_dormant = dormant;
        else
            free(dormant);
    }
}

void deep_release(Region *region) {
    PresentTable *table = &region->device->table;
    Dormant *list = table->old_dormant;
    table->old_dormant = NULL;
    for (Dormant *next = NULL; list; list = next) {
        next = list->next;
        move_dormant(region, list, list->copies_out ? GANGWAY_COPYOUT : GANGWAY_DELETE);
        free(list);
    }
}

void deep_discard(PresentTable *table) {
    for (Dormant *next = NULL; table->old_dormant; table->old_dormant = next) {
        next = table->old_dormant->next;
        free(table->old_dormant);
    }
}
