/* A block is opened at its first fault if the same instruction began a visit before in which the
 * host used all of such a block. Otherwise it is opened once the host has swept a part of it, with
 * faults that cost about as much as moving the rest.
 *
 * A few pages, the samples, stay closed, and the others get no mark in their history. So the
 * samples show what the host really did, and a wrong guess does not confirm itself. */
#include "managed/whole.h"

#include "managed/groups.h"
#include "managed/snapshots.h"

enum {
    SMALLEST_BLOCK = 512, /* pages */
    SAMPLE_RUNS = 3,      /* each splits a large page, whose guards then cost more */
    SAMPLE_PAGES = 3,     /* in a row, which a loop along a column seldom touches */
    FEWEST_FAULTS = 8,
    PAGES_PER_FAULT = 256, /* that move in the time of one */
    SWEPT_SHARE = 16,
    VISIT_LIMIT = 64,
    HABIT_BITS = 8,
};

typedef struct {
    size_t faults, swept_pages;
} Tally;

/* The host's use of a block between two claims. */
typedef struct {
    SpanUse *use;
    Pages block; /* without its first and last pages, which may be a neighbour's too */
    Address code;
    Tally reads, writes;
} Visit;

/* What the host did to the whole of a block of this size, when a visit began at this instruction.
 */
typedef struct {
    Address code;
    size_t size;
    Access access;
} Habit;

static Visit visits[VISIT_LIMIT];
static size_t visit_count;

static size_t size_of(const Visit *visit) {
    return visit->block.end - visit->block.first;
}

static Habit *habit_of(const Visit *visit) {
    static Habit habits[1 << HABIT_BITS];
    return &habits[hash_to_bits(visit->code + visit->use->span->block_size, HABIT_BITS)];
}

/* ---- Samples ---- */

static Pages sample_of(const Visit *visit, size_t index) {
    const Page first = visit->block.first + (2 * index + 1) * size_of(visit) / SAMPLE_RUNS / 2;
    return (Pages){first, first + SAMPLE_PAGES};
}

static Pages between_samples(const Visit *visit, size_t index) {
    return (Pages){index == 0 ? visit->block.first : sample_of(visit, index - 1).end,
                   index == SAMPLE_RUNS ? visit->block.end : sample_of(visit, index).first};
}

static bool has_used_samples(const Visit *visit, Access access) {
    size_t used = 0;
    for (size_t i = 0; i < SAMPLE_RUNS; i++) {
        const Pages sample = sample_of(visit, i);
        uint8_t marks = history_bit(access, 0);
        for (Page page = sample.first; page < sample.end; page++)
            marks &= page_history[page];
        used += marks != 0;
    }
    return 2 * used > SAMPLE_RUNS;
}

/* ---- Visits ---- */

static void open_block(const Visit *visit, Access access) {
    snapshot_compare(visit->use);
    for (size_t i = 0; i <= SAMPLE_RUNS; i++)
        snapshot_fetch_changes(visit->use, between_samples(visit, i), access);
    for (size_t i = 0; i <= SAMPLE_RUNS; i++)
        pages_open(between_samples(visit, i), access);
}

static Visit *visit_at(Page page) {
    for (size_t i = 0; i < visit_count; i++)
        if (page - visits[i].block.first < size_of(&visits[i]))
            return &visits[i];
    return NULL;
}

void whole_before_fault(Page page, Address code) {
    const Span *span = managed_span_at(page_address(page));
    if (!span || !span->use || span->block_size < (size_t)SMALLEST_BLOCK * HEAP_PAGE ||
        visit_count == VISIT_LIMIT || visit_at(page))
        return;
    const Pages pages = span_pages(span);
    const Visit visit = {span->use, {pages.first + 1, pages.end - 1}, .code = code};
    if (page - visit.block.first >= size_of(&visit))
        return;
    visits[visit_count++] = visit;
    const Habit *habit = habit_of(&visit);
    if (code && habit->code == code && habit->size == span->block_size && habit->access)
        open_block(&visit, habit->access);
}

void whole_after_fault(Page page, Access access, size_t swept_pages) {
    Visit *visit = visit_at(page);
    if (!visit)
        return;
    Tally *tally = access == ACCESS_WRITE ? &visit->writes : &visit->reads;
    tally->faults++;
    tally->swept_pages += swept_pages;
    if (tally->faults >= FEWEST_FAULTS && tally->faults >= size_of(visit) / PAGES_PER_FAULT &&
        tally->swept_pages >= size_of(visit) / SWEPT_SHARE) {
        open_block(visit, access);
        *tally = (Tally){0};
    }
}

void whole_end_visits(void) {
    for (; visit_count > 0; visit_count--) {
        const Visit *visit = &visits[visit_count - 1];
        const Access access = has_used_samples(visit, ACCESS_WRITE)  ? ACCESS_WRITE
                              : has_used_samples(visit, ACCESS_READ) ? ACCESS_READ
                                                                     : ACCESS_NONE;
        *habit_of(visit) = (Habit){visit->code, visit->use->span->block_size, access};
        visit->use->came_home_whole |= access != ACCESS_NONE;
    }
}
