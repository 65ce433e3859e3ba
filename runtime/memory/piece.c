/* Turns data items into pieces, finds their mappings, and reports those that have none. */
#include "memory/piece.h"

#include "core/failure.h"
#include "core/host_memory.h"
#include "managed/managed.h"
#include "memory/hoist.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

const ActionTraits action_traits[GANGWAY_LINK + 1] = {
    [GANGWAY_COPY] = {.counts = true, .creates = true, .copies_in = true, .copies_out = true},
    [GANGWAY_COPYIN] = {.counts = true, .creates = true, .copies_in = true},
    [GANGWAY_COPYOUT] = {.counts = true, .creates = true, .copies_out = true},
    [GANGWAY_CREATE] = {.counts = true, .creates = true},
    [GANGWAY_DEVICE_RESIDENT] = {.counts = true, .creates = true},
    [GANGWAY_PRESENT] = {.counts = true},
    [GANGWAY_NO_CREATE] = {.counts = true},
    [GANGWAY_DELETE] = {.counts = true},
};

Piece *pieces_append(PresentTable *table) {
    if (table->piece_count == table->piece_capacity)
        table->pieces =
            make_room(table->pieces, table->piece_count, &table->piece_capacity, sizeof(Piece));
    return &table->pieces[table->piece_count++];
}

/* The number of ranges up to and including the first indirect one; 0 if there is none. */
static int64_t pointer_rank(const GangwayRange *ranges, int64_t rank) {
    for (int64_t i = 0; i < rank; i++)
        if (ranges[i].is_indirect)
            return i + 1;
    return 0;
}

bool item_has_rows(const GangwayData *item) {
    return pointer_rank(item->ranges, item->rank) != 0;
}

bool item_is_empty(const GangwayData *item) {
    for (int64_t i = 0; i < item->rank; i++)
        if (item->ranges[i].length <= 0)
            return true;
    return !item->base;
}

/* Returns false if the bounds overflow. */
static inline bool measure_ranges(Address base, const GangwayRange *ranges, int64_t rank,
                                  size_t element_size, Address *start, Address *end) {
    int64_t low = 0;
    int64_t high = (int64_t)element_size;
    bool overflows = high < 0;
    for (int64_t i = 0; i < rank; i++) {
        const GangwayRange *range = &ranges[i];
        int64_t first = 0;
        int64_t reach = 0;
        overflows |= __builtin_mul_overflow(range->first, range->stride, &first);
        overflows |= __builtin_mul_overflow(range->length - 1, range->stride, &reach);
        overflows |= __builtin_add_overflow(low, first, &low);
        overflows |= __builtin_add_overflow(high, first, &high);
        overflows |= reach < 0 ? __builtin_add_overflow(low, reach, &low)
                               : __builtin_add_overflow(high, reach, &high);
    }
    *start = base + (Address)low;
    *end = base + (Address)high;
    return !overflows && *start <= *end;
}

static void measure(Device *device, Piece *piece) {
    if (!measure_ranges(piece->base, piece->ranges, piece->rank, piece->element_size, &piece->start,
                        &piece->end))
        fail_as(acc_error_invalid_data_section, device->caller,
                "the bounds of %s lie outside the address space", item_name(piece->item));
}

bool item_measure(const GangwayData *item, Address *start, Address *end) {
    bool is_one_piece = item->base && item->rank <= RANK_LIMIT;
    for (int64_t i = 0; i < item->rank; i++)
        is_one_piece &= item->ranges[i].length > 0 && !item->ranges[i].is_indirect;
    return is_one_piece && measure_ranges(address_of(item->base), item->ranges, item->rank,
                                          (size_t)item->element_size, start, end);
}

static Address load_pointer(Address address) {
    Address value = 0;
    hoist_host_reads(address, sizeof value);
    memcpy(&value, pointer_to(address), sizeof value);
    return value;
}

static Address element_at(Address base, const GangwayRange *range, int64_t index) {
    return base + (Address)(range->first + index) * (Address)range->stride;
}

/* Lists the piece that starts at this range of the item, unless it is managed and needs none. */
static bool add_piece(Device *device, GangwayData *item, Address base, Address pointer,
                      int64_t level) {
    const GangwayRange *ranges = level ? item->ranges + level : item->ranges;
    const int64_t pointers = pointer_rank(ranges, item->rank - level);
    Piece *piece = pieces_append(&device->table);
    *piece = (Piece){.item = item,
                     .base = base,
                     .pointer = pointer,
                     .ranges = ranges,
                     .rank = pointers ? pointers : item->rank - level,
                     .element_size = pointers ? sizeof(void *) : (size_t)item->element_size,
                     .is_row = level > 0,
                     .descriptor_size = (size_t)item->descriptor_size,
                     .holds_rows = pointers != 0};
    measure(device, piece);
    const bool is_taken = is_managed() && managed_takes(device, piece);
    device->table.piece_count -= is_taken;
    return !is_taken;
}

static void add_rows(Device *device, GangwayData *item, Address base, int64_t level) {
    const GangwayRange *range = &item->ranges[level];
    const bool goes_on = pointer_rank(range + 1, item->rank - level - 1) != 0;
    for (int64_t i = 0; i < range->length; i++) {
        const Address element = element_at(base, range, i);
        const Address next = range->is_indirect ? load_pointer(element) : element;
        if (next && range->is_indirect && !add_piece(device, item, next, element, level + 1))
            continue;
        if (next && goes_on)
            add_rows(device, item, next, level + 1);
    }
}

void pieces_add(Device *device, GangwayData *item, bool with_rows) {
    if (item_is_empty(item))
        return;
    if (item->rank > RANK_LIMIT)
        fail(device->caller, "%s has more than %d dimensions", item_name(item), RANK_LIMIT);
    if (add_piece(device, item, address_of(item->base), address_of(item->pointer), 0) &&
        with_rows && item_has_rows(item))
        add_rows(device, item, address_of(item->base), 0);
}

static uint64_t mix(uint64_t digest, uint64_t word) {
    digest = (digest ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return digest ^ (digest >> 29);
}

uint64_t words_digest(Address start, size_t size) {
    uint64_t digest = 1;
    for (size_t done = 0; done + sizeof(Address) <= size; done += sizeof(Address))
        digest = mix(digest, load_pointer(start + done));
    return digest;
}

static uint64_t mix_rows(uint64_t digest, Address base, const GangwayRange *range, int64_t rank) {
    const bool goes_on = pointer_rank(range + 1, rank - 1) != 0;
    for (int64_t i = 0; i < range->length; i++) {
        const Address element = element_at(base, range, i);
        const Address next = range->is_indirect ? load_pointer(element) : element;
        digest = mix(digest, next);
        if (next && goes_on)
            digest = mix_rows(digest, next, range + 1, rank - 1);
    }
    return digest;
}

uint64_t item_digest(const GangwayData *item) {
    uint64_t digest = mix(mix(1, address_of(item->base)), (uint64_t)item->element_size);
    for (int64_t i = 0; i < item->rank; i++) {
        const GangwayRange *range = &item->ranges[i];
        digest = mix(mix(digest, (uint64_t)range->first), (uint64_t)range->length);
        digest = mix(mix(digest, (uint64_t)range->stride), (uint64_t)range->is_indirect);
    }
    if (item_is_empty(item))
        return digest;
    return mix_rows(digest, address_of(item->base), item->ranges, item->rank);
}

uint64_t piece_digest(const Piece *piece) {
    uint64_t digest = mix(mix(1, piece->start), piece->element_size);
    for (int64_t i = 0; i < piece->rank; i++)
        digest =
            mix(mix(digest, (uint64_t)piece->ranges[i].length), (uint64_t)piece->ranges[i].stride);
    return digest;
}

bool piece_locate(const PresentTable *table, Piece *piece) {
    if (piece->element_size == 0) {
        piece->mapping = present_through(table, piece->base);
        /* An object that merely follows a mapping is absent. */
        if (piece->mapping && mapping_end(piece->mapping) == piece->base)
            piece->mapping = NULL;
        if (!piece->mapping)
            return false;
        piece->start = piece->mapping->host;
        piece->end = mapping_end(piece->mapping);
        return true;
    }
    Mapping *first = present_holding(table, piece->start, 1);
    if (first && piece->end > mapping_end(first)) {
        const Mapping *last = present_holding(table, piece->end - 1, 1);
        if (!last || !last->block || last->block != first->block ||
            last->device != mapping_to_device(first, last->host))
            first = NULL;
    }
    piece->mapping = first;
    return first != NULL;
}

void pieces_add_spanned(PresentTable *table) {
    for (size_t i = 0; i < table->piece_count; i++) {
        Piece rest = table->pieces[i];
        if (!rest.mapping || !has_flag(rest.item, GANGWAY_DATA_COMMON) ||
            rest.end <= mapping_end(rest.mapping))
            continue;
        rest.mapping = present_overlapping(table, mapping_end(rest.mapping), rest.end);
        rest.is_row = rest.holds_rows = true;
        *pieces_append(table) = rest;
    }
}

bool is_device_address(Device *device, Address address) {
    const DeviceOperations *operations = device->operations;
    return pool_find(&device->memory, address) ||
           (operations->foreign_bytes && !is_plainly_on_host(address) &&
            operations->foreign_bytes(device, address));
}

void fail_absent(Device *device, const Piece *piece) {
    const GangwayData *item = piece->item;
    const char *name = item_name(item);
    if (item->unknown_extent)
        fail_as(acc_error_not_present, device->caller,
                "%s is not present on %s %d, and its extent is unknown: %s\n"
                "  name its section in a data clause, such as copy(%s[0:length])",
                name, device->operations->name, device->number, item->unknown_extent, name);
    const char *remedy =
        "\n  map it first, with 'enter data copyin' or a data construct round this";
    if (piece->element_size == 0)
        fail_as(acc_error_not_present, device->caller,
                "%s is not present on %s %d\n  it is at host address %#" PRIxPTR "%s", name,
                device->operations->name, device->number, piece->base, remedy);
    fail_as(acc_error_not_present, device->caller,
            "%s%s is not present on %s %d\n  wanted: host %#" PRIxPTR " to %#" PRIxPTR
            " (%zu bytes)%s",
            piece->is_row ? "a row of " : "", name, device->operations->name, device->number,
            piece->start, piece->end, (size_t)(piece->end - piece->start), remedy);
}

void refuse_partly_present(Device *device, const Piece *piece) {
    const Mapping *other = present_overlapping(&device->table, piece->start, piece->end);
    if (!other)
        return;
    const GangwaySource *source = &other->source;
    const char *routine = source->function ? source->function : "the program";
    char line[16] = "";
    if (source->file)
        (void)snprintf(line, sizeof line, ":%d", source->line);
    fail_as(acc_error_partly_present, device->caller,
            "%s%s is only partially present on %s %d\n"
            "  wanted:  host %#" PRIxPTR " to %#" PRIxPTR " (%zu bytes)\n"
            "  present: host %#" PRIxPTR " to %#" PRIxPTR " (%zu bytes), %s, mapped by %s%s",
            piece->is_row ? "a row of " : "", item_name(piece->item), device->operations->name,
            device->number, piece->start, piece->end, (size_t)(piece->end - piece->start),
            other->host, mapping_end(other), other->size,
            other->name ? other->name : "unnamed data", source->file ? source->file : routine,
            line);
}
