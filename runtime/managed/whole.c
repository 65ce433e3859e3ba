/* A block is opened once its faults have cost a good part of what moving it would, and there is a
 * sign that the host wants it all: it did in a recent stay, or it has swept much of it in this one.
 *
 * A few evenly spread pages, the samples, stay closed, and the others get no mark in their history.
 * So the history shows what the host really touched, and a wrong guess does not confirm itself. */
#include "managed/whole.h"

#include "managed/claims.h"
#include "managed/groups.h"

enum {
    SMALLEST_BLOCK = 512, /* pages */
    SAMPLE_COUNT = 8,
    FEWEST_FAULTS = 8,
    PAGES_PER_FAULT = 256,           /* that move in the time of one */
    PAGES_PER_EXPECTED_FAULT = 1024, /* if the host used the whole block before */
    SWEPT_SHARE = 16,
};

/* The steps are uneven, so that the samples do not all fall in one column of an array. */
static Page sample_of(Pages block, size_t index) {
    const size_t step = (block.end - block.first) / SAMPLE_COUNT;
    return block.first + index * step + step / 2 + index * (index + 1) / 2;
}

static bool was_used_whole(Pages block, Access access) {
    for (unsigned age = 1; age < HISTORY_DEPTH; age++) {
        size_t touched = 0;
        for (size_t i = 0; i < SAMPLE_COUNT; i++)
            touched += (page_history[sample_of(block, i)] & history_bit(access, age)) != 0;
        if (2 * touched > SAMPLE_COUNT)
            return true;
    }
    return false;
}

static bool is_wanted_whole(Pages block, const struct Tally *tally, Access access) {
    const size_t size = block.end - block.first;
    if (tally->faults < FEWEST_FAULTS || tally->faults < size / PAGES_PER_EXPECTED_FAULT)
        return false;
    return (tally->faults >= size / PAGES_PER_FAULT && tally->swept_pages >= size / SWEPT_SHARE) ||
           was_used_whole(block, access);
}

static Pages between_samples(Pages block, size_t index) {
    return (Pages){index == 0 ? block.first : sample_of(block, index - 1) + 1,
                   index == SAMPLE_COUNT ? block.end : sample_of(block, index)};
}

static void open_block(Pages block, Access access) {
    for (size_t i = 0; i <= SAMPLE_COUNT; i++)
        pages_fetch(between_samples(block, i), access);
    for (size_t i = 0; i <= SAMPLE_COUNT; i++)
        pages_open(between_samples(block, i), access);
}

/* A block's first and last pages may be a neighbour's too. */
void whole_note_fault(Page page, Access access, size_t swept_pages) {
    const Span *span = managed_span_at(page_address(page));
    if (!span || !span->use || span->block_size < (size_t)SMALLEST_BLOCK * HEAP_PAGE)
        return;
    Visit *visit = &span->use->visit;
    if (visit->claim_count != claim_count)
        *visit = (Visit){.claim_count = claim_count};
    struct Tally *tally = access == ACCESS_WRITE ? &visit->writes : &visit->reads;
    tally->faults++;
    tally->swept_pages += swept_pages;
    const Pages pages = span_pages(span);
    const Pages block = {pages.first + 1, pages.end - 1};
    if (is_wanted_whole(block, tally, access)) {
        open_block(block, access);
        *tally = (struct Tally){0};
    }
}
