/* Guesses that the host is about to use the whole of a large block, as a loop does that has yet to
 * be ported. Such a loop may sweep along dozens of rows at once, and would take many faults on
 * each. Expects the lock. */
#ifndef GANGWAY_MANAGED_WHOLE_H
#define GANGWAY_MANAGED_WHOLE_H

#include "managed/pages.h"

/* The host's faults on a block since the last claim. */
typedef struct {
    uint64_t claim_count;
    struct Tally {
        size_t faults, swept_pages;
    } reads, writes;
} Visit;

/* Notes a fault for which this many pages of a sweep were opened. May open the rest of its block.
 */
void whole_note_fault(Page page, Access access, size_t swept_pages);

#endif
