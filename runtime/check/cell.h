/* What the checker knows of 4 or 8 neighbouring bytes. Each mask has a bit for each byte. */
#ifndef GANGWAY_CHECK_CELL_H
#define GANGWAY_CHECK_CELL_H

#include "core/public.h"

#include <string.h>

/* A reading of the checker's clock, which ticks at each piece of work, gang, loop and iteration. */
typedef uint32_t Stamp;

typedef uint16_t SiteId; /* 0 is unknown */
enum { SITE_LIMIT = 1 << 16 };

typedef enum {
    SITE_UNKNOWN,
    SITE_KERNEL,
    SITE_HOST,
    SITE_DIRECTIVE,
    SITE_DISCARD, /* a directive that dropped what a kernel wrote */
    SITE_GARBAGE, /* one that copied undefined bytes to the host */
} SiteKind;

/* A byte that is in neither of the last two masks should be equal on both sides. Of one that is in
 * both, nothing is claimed. When one side stores a byte, the area's snapshot takes the other side's
 * value, so a change that no hook saw shows as a difference from the snapshot. */
typedef struct {
    Stamp written, read; /* on the device. An unordered reader is never replaced. */
    SiteId writer, reader;
    uint8_t written_mask, read_mask;
    uint8_t undefined; /* on the device; after a discard or garbage, on the host too */
    uint8_t newer;     /* on the device */
} Cell;

static inline uint8_t mask_of(size_t offset, size_t size, unsigned shift) {
    return (uint8_t)(((1U << size) - 1) << (offset & ((1U << shift) - 1)));
}

static inline bool lies_in_one_cell(size_t offset, size_t size, unsigned shift) {
    return (offset & ((1U << shift) - 1)) + size <= 1U << shift;
}

/* Whether the host may read these bytes, as far as the cell alone tells. */
static inline bool is_plainly_current(const Cell *cell, uint8_t mask, const uint8_t *site_kinds) {
    const uint8_t claimed = (cell->undefined ^ cell->newer) & mask;
    return claimed == 0 || (!(claimed & cell->newer) && site_kinds[cell->writer] < SITE_DISCARD);
}

static inline void note_host_store(Cell *cell, uint8_t mask, SiteId site) {
    cell->undefined &= (uint8_t) ~(cell->newer & mask);
    cell->newer &= (uint8_t)~mask;
    cell->writer = site;
}

#endif
