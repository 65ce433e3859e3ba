/* Decides which data a thread keeps on its device between constructs, lends it to their mappings,
 * and brings it home when host code announces an access. */
#include "memory/hoist.h"

#include "core/failure.h"
#include "memory/transfer.h"

#include <stdlib.h>

enum {
    LARGEST_SCALAR = 32, /* host code announces no access to a plain scalar, so none is kept */
    RUN_LIMIT = 1 << 20, /* of one section */
    GROWTH_LIMIT = 4,    /* kept memory is at most this many times what a construct asks for */
    PIN_LIMIT = 128,
};

/* A piece that is not copied out: what a kernel stores there must not reach the host. */
typedef struct {
    const GangwayData *item;
    const Mapping *mapping;
    Kept *kept; /* null once the range has been given up */
    Range range;
} Loan;

typedef struct {
    int64_t owner;  /* the procedure that began keeping */
    Device *device; /* of all that is kept */
    Tree kept;      /* no two overlap */
    Loan *loans;    /* a stack */
    size_t loan_count, loan_capacity;
    Range pins[PIN_LIMIT];
    size_t pin_count;
} Keeper;

/* Null while the thread keeps nothing. */
static THREAD_LOCAL Keeper *keeper;

static const Range all_memory = {0, UINTPTR_MAX};

static Kept *first_kept(Range range) {
    Kept *kept = keeper && range.start < range.end
                     ? OWNER_OF(tree_ceiling(&keeper->kept, range.start + 1), Kept, node)
                     : NULL;
    return kept && kept->range.start < range.end ? kept : NULL;
}

/* Steps through the kept data that meets a range, as runs_next does. */
static Kept *next_kept(Range *rest) {
    Kept *kept = first_kept(*rest);
    if (kept)
        rest->start = kept->range.end;
    return kept;
}

static void forget(Kept *kept) {
    tree_remove(&keeper->kept, &kept->node);
    kept_destroy(kept);
}

static void evict(Kept *kept) {
    kept_bring_home(kept, kept->range, false);
    forget(kept);
}

static void give_up(Kept *kept, Range range) {
    kept_give_up(kept, range);
    if (kept->loans == 0 && runs_are_empty(&kept->valid))
        forget(kept);
}

/* ---- What the runtime itself does on the host ---- */

void hoist_host_reads(Address start, size_t size) {
    const Range range = {start, start + size};
    Range rest = range;
    for (Kept *kept; (kept = next_kept(&rest));)
        kept_bring_home(kept, range, true);
}

void hoist_host_writes(Address start, size_t size) {
    const Range range = {start, start + size};
    Range rest = range;
    for (Kept *kept; (kept = next_kept(&rest));)
        give_up(kept, range);
}

bool hoist_make_room(Device *device) {
    bool has_freed = false;
    Range rest = all_memory;
    for (Kept *kept; (kept = next_kept(&rest));) {
        if (kept->loans == 0 && kept->device == device) {
            evict(kept);
            has_freed = true;
        }
    }
    return has_freed;
}

/* ---- Constructs ---- */

bool hoist_may_keep(const Region *region, const Piece *piece) {
    const uint32_t modifiers = GANGWAY_DATA_ZEROES | GANGWAY_DATA_ALWAYS_IN |
                               GANGWAY_DATA_ALWAYS_OUT | GANGWAY_DATA_CAPTURES;
    if (!keeper || !(region->flags & GANGWAY_REGION_KEEPS) || piece->holds_rows ||
        piece->holds_pointers || piece->end - piece->start <= LARGEST_SCALAR ||
        has_flag(piece->item, modifiers))
        return false;
    for (size_t i = 0; i < keeper->pin_count; i++)
        if (ranges_meet(keeper->pins[i], (Range){piece->start, piece->end}))
            return false;
    return piece_run_count(piece) <= RUN_LIMIT;
}

/* New kept memory for the range, which takes over those that it meets if they are not too large. */
static Kept *grow(Device *device, Range range) {
    Range hull = range;
    Range rest = range;
    for (Kept *part; (part = next_kept(&rest));) {
        if (runs_are_empty(&part->guessed) &&
            range_size(range_hull(hull, part->range)) / GROWTH_LIMIT <= range_size(range))
            hull = range_hull(hull, part->range);
        else
            evict(part);
    }
    Kept *kept = kept_create(device, hull);
    if (!kept)
        return NULL;
    rest = hull;
    for (Kept *part; (part = next_kept(&rest));) {
        kept_absorb(kept, part);
        forget(part);
    }
    tree_insert(&keeper->kept, &kept->node, hull.end, 0);
    return kept;
}

Kept *hoist_borrow(Region *region, Range range) {
    keeper->device = region->device;
    Kept *first = first_kept(range);
    if (first && first->range.start <= range.start && range.end <= first->range.end)
        return first;
    Range rest = range;
    for (const Kept *other; (other = next_kept(&rest));)
        if (other->loans > 0)
            return NULL;
    return grow(region->device, range);
}

/* The compiler infers copyin only for what no kernel of the construct writes. */
static bool may_discard_stores(const GangwayData *item) {
    return !traits_of(item)->copies_out &&
           !has_flag(item, GANGWAY_DATA_IMPLICIT | GANGWAY_DATA_UNWRITTEN);
}

void hoist_lend(Kept *kept, Piece *piece) {
    if (kept->loans++ == 0)
        kept->lent_at = kept->device->table.launches;
    kept->name = piece->item->name;
    kept->source = piece->mapping->source;
    piece->kept = kept;
    piece->mapping->is_kept = true;
    if (!may_discard_stores(piece->item))
        return;
    keeper->loans =
        make_room(keeper->loans, keeper->loan_count, &keeper->loan_capacity, sizeof(Loan));
    keeper->loans[keeper->loan_count++] =
        (Loan){piece->item, piece->mapping, kept, {piece->start, piece->end}};
}

static bool is_written(const Kept *kept, const Mapping *mapping) {
    return present_last_write(&kept->device->table, mapping) > kept->lent_at;
}

void hoist_before_writes(Device *device) {
    for (size_t i = 0; keeper && keeper->device == device && i < keeper->loan_count; i++) {
        Loan *loan = &keeper->loans[i];
        if (loan->kept && is_written(loan->kept, loan->mapping)) {
            kept_give_up(loan->kept, loan->range);
            loan->kept = NULL;
        }
    }
}

void hoist_take_back(Region *region, const GangwayData *items, size_t count) {
    if (!keeper)
        return;
    while (keeper->loan_count > 0 &&
           address_of(keeper->loans[keeper->loan_count - 1].item) - address_of(items) <
               count * sizeof *items)
        keeper->loan_count--;
    const PresentTable *table = &region->device->table;
    for (size_t i = 0; i < table->piece_count; i++) {
        Piece *piece = &table->pieces[i];
        Kept *kept = piece->kept;
        if (!kept)
            continue;
        if (!piece->mapping->is_leaving) { /* another thread has it now */
            piece->mapping->is_kept = false;
            kept_give_up(kept, (Range){piece->start, piece->end});
        } else if (piece->mapping->attachments.root) { /* some pointers are not the host's */
            kept_give_up(kept, (Range){piece->start, piece->end});
            piece->kept = NULL;
        } else if (traits_of(piece->item)->copies_out && is_written(kept, piece->mapping)) {
            kept_owe(kept, piece);
        }
        kept->loans--;
    }
}

/* ---- What host code announces ---- */

static void host_uses(Range range, bool writes) {
    Range rest = range;
    for (Kept *kept; (kept = next_kept(&rest));) {
        if (!writes && !runs_meet(&kept->owed, range))
            continue;
        Device *device = kept->device;
        const GangwaySource source = kept->source;
        device_lock(device, &source);
        kept_bring_home(kept, range_overlap(range, kept->range), !writes);
        if (writes)
            give_up(kept, range);
        device->caller = NULL;
        device_unlock(device);
    }
}

void hoist_leave_device(void) {
    host_uses(all_memory, true);
}

static void stop_keeping(void) {
    hoist_leave_device();
    free(keeper->loans);
    free(keeper);
    keeper = NULL;
}

static void pin(Range range) {
    for (size_t i = 0; i < keeper->pin_count; i++)
        if (keeper->pins[i].start <= range.start && range.end <= keeper->pins[i].end)
            return;
    if (keeper->pin_count == PIN_LIMIT)
        stop_keeping();
    else
        keeper->pins[keeper->pin_count++] = range;
}

static void keep(int64_t procedure) {
    if (!keeper)
        keeper = duplicate(&(Keeper){.owner = procedure}, sizeof *keeper);
    if (keeper->owner == procedure)
        keeper->pin_count = 0;
}

void gangway_hoist(int64_t action, int64_t address, int64_t size) {
    if (action == GANGWAY_HOIST_KEEP)
        keep(address);
    if (!keeper || action == GANGWAY_HOIST_KEEP)
        return;
    if ((action == GANGWAY_HOIST_READS || action == GANGWAY_HOIST_WRITES) && !keeper->kept.root)
        return;
    const Range range =
        size < 0 ? all_memory : (Range){(Address)address, (Address)(address + size)};
    const bool pins = action & GANGWAY_HOIST_PINS;
    action &= ~(int64_t)GANGWAY_HOIST_PINS;
    if (action == GANGWAY_HOIST_HOME || (action == GANGWAY_HOIST_END && keeper->owner == address) ||
        (size < 0 && (pins || action == GANGWAY_HOIST_PASSES))) {
        stop_keeping();
    } else if (action == GANGWAY_HOIST_READS || action == GANGWAY_HOIST_WRITES) {
        host_uses(range, action == GANGWAY_HOIST_WRITES);
        if (pins)
            pin(range);
    }
}

int64_t gangway_address_of(const void *array) {
    return (int64_t)address_of(array);
}
