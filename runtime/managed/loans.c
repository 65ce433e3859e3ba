/* Makes and ends loans, and keeps each mirror's table of windows. */
#include "managed/loans.h"

#include "core/failure.h"
#include "managed/groups.h"
#include "managed/managed.h"
#include "managed/twins.h"
#include "memory/hoist.h"
#include "memory/hooks.h"
#include "memory/transfer.h"

#include <stdlib.h>
#include <string.h>

enum { WINDOW_LIMIT = 1024, LOAN_ALIGNMENT = 256 };

typedef struct Loan {
    struct Loan *next;
    Range range;
    Address device;
    Block *block;            /* null if it only watches a mapping */
    unsigned char *original; /* null for constants */
    bool is_written;
    const char *name;
} Loan;

/* As gangway/managed.h reads it. The first window that holds an address counts. */
typedef struct {
    uint64_t heap_capacity, count;
    struct Window {
        Address host, size, shift;
    } windows[WINDOW_LIMIT];
} Table;

typedef struct Windows {
    Address address;
    Table table;     /* as the device has it */
    Loan *constants; /* last until the device is shut down */
} Windows;

typedef struct {
    Range *items;
    size_t count, capacity;
} Ranges;

static THREAD_LOCAL Loan *own_loans;
static THREAD_LOCAL Address own_frame;

static struct {
    Region *region;
    uint32_t flags;
    Table mappings, loans;
    Ranges to_search;
    size_t searched;
} this_round;

static size_t size_of(Range range) {
    return range.end - range.start;
}

static Windows *windows_of(Mirror *mirror) {
    if (mirror->windows)
        return mirror->windows;
    Device *device = mirror->device;
    Address address = 0;
    while (!(address = device->operations->allocate(device, MEMORY_DEVICE, sizeof(Table))))
        if (!managed_make_room(device))
            device_failed(device, "setting up managed memory", "out of memory");
    mirror->windows = allocate_zeroed(1, sizeof(Windows));
    mirror->windows->address = address;
    mirror->windows->table.count = UINT64_MAX;
    return mirror->windows;
}

Address windows_address(Mirror *mirror) {
    return windows_of(mirror)->address;
}

/* ---- Loans ---- */

void loans_begin(const GangwayRegion *region) {
    own_frame = address_of(region);
}

bool loans_are_open(void) {
    return own_loans != NULL;
}

static Range live_stack(void) {
    const Range stack = thread_stack();
    return range_holds(stack, own_frame) ? (Range){own_frame, stack.end} : (Range){0};
}

bool can_borrow(Address host) {
    return range_holds(thread_stack(), host) || segment_at(host, &(bool){false}).end != 0;
}

static Loan *find_loan(Loan *loan, Address host) {
    while (loan && !(loan->block && range_holds(loan->range, host)))
        loan = loan->next;
    return loan;
}

static Loan *add_loan(Loan **list, Loan model) {
    model.next = *list;
    *list = duplicate(&model, sizeof model);
    return *list;
}

static Loan *make_loan(Region *region, const char *name, Range range, bool is_constant) {
    Device *device = region->device;
    const size_t offset = range.start % LOAN_ALIGNMENT;
    Block *block = pool_allocate(&device->memory, offset + size_of(range), region->queue, name);
    Loan *loan = add_loan(is_constant ? &windows_of(mirror_of(device))->constants : &own_loans,
                          (Loan){.range = range, block->address + offset, block, .name = name});
    hoist_host_writes(range.start, size_of(range));
    hoist_host_reads(range.start, size_of(range));
    queues_await_host(device, range.start, size_of(range), NULL);
    const void *bytes = pointer_to(range.start);
    if (!is_constant)
        bytes = loan->original = duplicate(bytes, size_of(range));
    upload_snapshot(region->queue, loan->device, bytes, size_of(range), name);
    if (is_constant)
        queue_finish(region->queue);
    return loan;
}

static Loan *loan_at(Region *region, const char *name, Address host, bool is_written) {
    Loan *loan = find_loan(own_loans, host);
    if (!loan)
        loan = find_loan(windows_of(mirror_of(region->device))->constants, host);
    if (!loan) {
        bool is_constant = false;
        const Range range =
            range_holds(live_stack(), host) ? live_stack() : segment_at(host, &is_constant);
        loan = range.end ? make_loan(region, name, range, is_constant) : NULL;
    }
    if (loan)
        loan->is_written |= is_written;
    return loan;
}

Address loans_borrow(Region *region, const char *name, Address host, bool is_written, Range *lent) {
    const Loan *loan = loan_at(region, name, host, is_written);
    if (!loan)
        return 0;
    *lent = loan->range;
    return loan->device + (host - loan->range.start);
}

Address loans_host_address(Address address) {
    for (const Loan *loan = own_loans; loan; loan = loan->next)
        if (address - loan->device <= size_of(loan->range))
            return loan->range.start + (address - loan->device);
    return address;
}

static void give_back(Queue *queue, const Loan *loan) {
    const size_t size = size_of(loan->range);
    unsigned char *now = allocate(size);
    download_now(queue, now, loan->device, size, loan->name);
    if (loan->block && memcmp(now, loan->original, size) != 0)
        hoist_host_writes(loan->range.start, size);
    merge_changes(pointer_to(loan->range.start), now, loan->original, size);
    free(now);
}

void loans_end(Region *region) {
    while (own_loans) {
        Loan *loan = own_loans;
        own_loans = loan->next;
        if (loan->is_written)
            give_back(region->queue, loan);
        if (loan->block)
            pool_release(&region->device->memory, loan->block, region->queue);
        free(loan->original);
        free(loan);
    }
}

/* The pool frees their memory. */
void loans_forget_constants(Mirror *mirror) {
    while (mirror->windows && mirror->windows->constants) {
        Loan *loan = mirror->windows->constants;
        mirror->windows->constants = loan->next;
        free(loan);
    }
}

/* ---- Rounds ---- */

void loans_begin_round(Region *region, uint32_t kernel_flags) {
    this_round.region = region;
    this_round.flags = kernel_flags;
    this_round.mappings.count = this_round.loans.count = 0;
    this_round.to_search.count = this_round.searched = 0;
}

static void add_window(Table *table, Range range, Address device) {
    for (size_t i = 0; i < table->count; i++)
        if (table->windows[i].host == range.start)
            return;
    if (this_round.mappings.count + this_round.loans.count + 1 == WINDOW_LIMIT)
        fail(this_round.region->device->caller,
             "pointers in memory lead to more than %d pieces of data that are not managed",
             WINDOW_LIMIT);
    table->windows[table->count++] =
        (struct Window){range.start, size_of(range), device - range.start};
}

void loans_search(Range bytes) {
    Ranges *list = &this_round.to_search;
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].start == bytes.start && list->items[i].end == bytes.end)
            return;
    list->items = make_room(list->items, list->count, &list->capacity, sizeof bytes);
    list->items[list->count++] = bytes;
}

bool loans_search_next(void (*found)(Address pointer, void *context), void *context) {
    if (this_round.searched == this_round.to_search.count)
        return false;
    const Range bytes = this_round.to_search.items[this_round.searched++];
    hoist_host_reads(bytes.start, size_of(bytes));
    managed_open(bytes.start, size_of(bytes), ACCESS_READ);
    search_words(bytes, found, context);
    return true;
}

void loans_show(Range bytes) {
    const Mapping *mapping =
        present_holding(&this_round.region->device->table, bytes.start, size_of(bytes));
    const Loan *loan = find_loan(own_loans, bytes.start);
    if (mapping)
        add_window(&this_round.mappings, (Range){mapping->host, mapping_end(mapping)},
                   mapping->device);
    else if (loan)
        add_window(&this_round.loans, loan->range, loan->device);
}

/* The compiler sees no store to an object that a kernel writes through a pointer in memory, so the
 * construct may only have copied it in. */
static void watch_mapping(const Mapping *mapping) {
    const GangwaySource *construct = ((const GangwayRegion *)pointer_to(own_frame))->source;
    if (mapping->source.line != construct->line || mapping->source.file != construct->file)
        return;
    for (const Loan *loan = own_loans; loan; loan = loan->next)
        if (loan->device == mapping->device)
            return;
    const Loan *loan = add_loan(&own_loans, (Loan){.range = {mapping->host, mapping_end(mapping)},
                                                   .device = mapping->device,
                                                   .original = allocate(mapping->size),
                                                   .is_written = true,
                                                   .name = mapping->name});
    download_now(this_round.region->queue, loan->original, loan->device, mapping->size, loan->name);
}

static void reach_mapping(Mapping *mapping, bool is_written) {
    const Range range = {mapping->host, mapping_end(mapping)};
    mapping->is_reachable = true;
    add_window(&this_round.mappings, range, mapping->device);
    if (is_written)
        watch_mapping(mapping);
    if (this_round.flags & GANGWAY_KERNEL_FOLLOWS_CHAINS)
        loans_search(range);
}

/* Returns where the loan ends, or else the page. */
static Address reach_loan(Address host, bool is_written) {
    const Loan *loan = loan_at(this_round.region, "(unmanaged)", host, is_written);
    if (!loan)
        return round_up(host + 1, HEAP_PAGE);
    add_window(&this_round.loans, loan->range, loan->device);
    if (loan->original && this_round.flags & GANGWAY_KERNEL_FOLLOWS_CHAINS)
        loans_search(loan->range);
    return loan->range.end;
}

/* A pointer to the end of a mapping counts as leading to it. */
void loans_reach(Range pointers) {
    if (!range_holds(program_image, pointers.start))
        pointers = range_overlap(pointers, live_stack());
    if (pointers.start >= pointers.end)
        return;
    const PresentTable *table = &this_round.region->device->table;
    const bool is_written = this_round.flags & GANGWAY_KERNEL_WRITES_ANYWHERE;
    for (Mapping *mapping = present_overlapping(table, pointers.start - 1, pointers.end); mapping;
         mapping = present_overlapping(table, mapping_end(mapping), pointers.end))
        reach_mapping(mapping, is_written);
    if (present_holding(table, pointers.start, size_of(pointers)))
        return;
    if (range_holds(static_zone, pointers.end - 1))
        hoist_host_writes(static_zone.start, size_of(static_zone));
    for (Address host = pointers.start; host < pointers.end && !range_holds(static_zone, host);)
        host = reach_loan(host, is_written);
}

void loans_publish(Mirror *mirror) {
    Table *table = &this_round.mappings;
    for (size_t i = 0; i < this_round.loans.count; i++)
        table->windows[table->count++] = this_round.loans.windows[i];
    if (static_zone.end)
        table->windows[table->count++] = (struct Window){static_zone.start, size_of(static_zone),
                                                         mirror_shift(mirror, static_zone.start)};
    table->heap_capacity = program_heap->capacity;
    Windows *windows = windows_of(mirror);
    const size_t size = offsetof(Table, windows) + table->count * sizeof(struct Window);
    if (memcmp(&windows->table, table, size) == 0)
        return;
    memcpy(&windows->table, table, size);
    mirror_drain(mirror);
    upload_snapshot(this_round.region->queue, windows->address, &windows->table, size, "(windows)");
    queue_finish(this_round.region->queue);
}
