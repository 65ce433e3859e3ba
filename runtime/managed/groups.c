/* Marks blocks, searches them for pointers, and joins their spans in groups. */
#include "managed/groups.h"

#include "core/failure.h"
#include "managed/twins.h"

#include <stdlib.h>
#include <string.h>

enum { MARK_BITS = 64, LEAD = 16 };

typedef struct {
    SpanUse *use;
    size_t block;
} Unsearched;

static SpanUse *all_uses;
static Unsearched *unsearched;
static size_t unsearched_count, unsearched_capacity;

/* ---- Spans ---- */

static size_t mark_bytes(const Span *span) {
    return (span->block_count / MARK_BITS + 1) * sizeof(uint64_t);
}

SpanUse *use_of(Span *span, const char *name) {
    if (!span->use) {
        span->use = allocate_zeroed(1, sizeof(SpanUse) + mark_bytes(span));
        span->use->span = span;
        span->use->next_use = all_uses;
        if (all_uses)
            all_uses->previous_use = span->use;
        all_uses = span->use;
    }
    if (!span->use->name)
        span->use->name = name;
    return span->use;
}

static void leave_group(SpanUse *use) {
    Group *group = use->group;
    if (!group)
        return;
    *(use->previous ? &use->previous->next : &group->first) = use->next;
    *(use->next ? &use->next->previous : &group->last) = use->previous;
    use->group = NULL;
    if (--group->count == 0)
        free(group);
}

void use_end(Span *span) {
    SpanUse *use = span->use;
    leave_group(use);
    *(use->previous_use ? &use->previous_use->next_use : &all_uses) = use->next_use;
    if (use->next_use)
        use->next_use->previous_use = use->previous_use;
    span->use = NULL;
    free(use);
}

const char *name_of_page(Address host) {
    const Address ends[] = {host + HEAP_PAGE - 1, host};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        const Span *span = managed_span_at(ends[i]);
        if (span && span->use && span->use->name)
            return span->use->name;
    }
    return "(managed)";
}

static Range block_range(const Span *span, size_t block) {
    const Address start = span->first + block * span->block_size;
    return (Range){start, start + span->block_size};
}

static Pages pages_round(Range range) {
    return (Pages){page_of(range.start), page_of(range.end - 1) + 1};
}

Pages block_pages(const Span *span, Address address) {
    return pages_round(block_range(span, span_block_index(span, address)));
}

Pages span_pages(const Span *span) {
    return pages_round((Range){span->first, block_range(span, span->block_count - 1).end});
}

Address block_ahead(const Span *span, Address address) {
    const Range block = block_range(span, span_block_index(span, address));
    return address > block.start && address + LEAD >= block.end ? address + LEAD : 0;
}

/* ---- Groups ---- */

static void widen(Range *range, Range more) {
    if (!range->end || (more.end && more.start < range->start))
        range->start = more.start;
    if (more.end > range->end)
        range->end = more.end;
}

bool outside_add(Outside *outside, Address pointer) {
    const bool is_in_image = range_holds(program_image, pointer);
    if (!is_in_image && !range_holds(thread_stack(), pointer))
        return false;
    widen(is_in_image ? &outside->image : &outside->stack, (Range){pointer, pointer + 1});
    return true;
}

static void append(Group *group, SpanUse *use) {
    use->group = group;
    use->previous = group->last;
    use->next = NULL;
    *(group->last ? &group->last->next : &group->first) = use;
    group->last = use;
    group->count++;
    managed_epoch++;
}

/* Each keeps its order, so a walk along either goes on in the joined group. */
static void join(Group *first, Group *second) {
    Group *kept = first->count >= second->count ? first : second;
    Group *ended = kept == first ? second : first;
    for (SpanUse *use = ended->first, *next = NULL; use; use = next) {
        next = use->next;
        append(kept, use);
    }
    widen(&kept->outside.image, ended->outside.image);
    widen(&kept->outside.stack, ended->outside.stack);
    free(ended);
}

SpanUse *groups_mark(Span *span, Address address, const SpanUse *fellow, const char *name) {
    SpanUse *use = use_of(span, name);
    if (!use->group)
        append(fellow ? fellow->group : allocate_zeroed(1, sizeof(Group)), use);
    else if (fellow && fellow->group != use->group)
        join(fellow->group, use->group);
    const size_t block = span_block_index(span, address);
    const uint64_t bit = UINT64_C(1) << block % MARK_BITS;
    if (!(use->marks[block / MARK_BITS] & bit)) {
        use->marks[block / MARK_BITS] |= bit;
        unsearched =
            make_room(unsearched, unsearched_count, &unsearched_capacity, sizeof *unsearched);
        unsearched[unsearched_count++] = (Unsearched){use, block};
    }
    return use;
}

void groups_dissolve(void) {
    for (SpanUse *use = all_uses; use; use = use->next_use) {
        leave_group(use);
        memset(use->marks, 0, mark_bytes(use->span));
    }
    unsearched_count = 0;
    managed_epoch++;
}

/* ---- Searching ---- */

void search_words(Range range, void (*found)(Address pointer, void *context), void *context) {
    const Range stack = thread_stack();
    const Range image = program_image;
    for (Address place = round_up(range.start, sizeof place); place + sizeof place <= range.end;
         place += sizeof place) {
        Address word = 0;
        memcpy(&word, pointer_to(place), sizeof word);
        if (is_heap_address(word) || range_holds(image, word) || range_holds(stack, word))
            found(word, context);
    }
}

static void follow_pointer(Address pointer, void *context) {
    const SpanUse *source = context;
    Span *span = managed_span_at(pointer);
    const Outside before = source->group->outside;
    if ((!span || is_routine_global(span)) && outside_add(&source->group->outside, pointer) &&
        memcmp(&before, &source->group->outside, sizeof before) != 0)
        managed_epoch++;
    if (!span)
        return;
    groups_mark(span, pointer, source, source->name);
    const Address ahead = block_ahead(span, pointer);
    span = ahead ? managed_span_at(ahead) : NULL;
    if (span)
        groups_mark(span, ahead, source, source->name);
}

static Range bytes_of(Pages pages) {
    const Address start = page_address(pages.first);
    return (Range){start, start + (pages.end - pages.first) * HEAP_PAGE};
}

/* Several static variables may share a page. */
void groups_inspect(Pages pages) {
    const Range bytes = bytes_of(pages);
    const Span *span = NULL;
    for (Address at = bytes.start; at < bytes.end && (span = managed_span_at(at)); at = span->end) {
        SpanUse *use = span->use;
        if (!use || !use->group)
            continue;
        const size_t last = span_block_index(span, bytes.end - 1);
        for (size_t block = span_block_index(span, at); block <= last; block++)
            if (use->marks[block / MARK_BITS] >> block % MARK_BITS & 1)
                search_words(range_overlap(bytes, block_range(span, block)), follow_pointer, use);
    }
}

/* A page that has yet to be sent is searched then. */
static void search_block(Unsearched item) {
    const Range block = block_range(item.use->span, item.block);
    const Pages pages = pages_round(block);
    pages_bring_home(pages, ACCESS_READ);
    for (Page page = pages.first; page < pages.end; page++)
        if (page_level(page) != LEVEL_HOST || twins_has(page))
            search_words(range_overlap(block, bytes_of((Pages){page, page + 1})), follow_pointer,
                         item.use);
}

void groups_follow(void) {
    while (unsearched_count > 0)
        search_block(unsearched[--unsearched_count]);
}
