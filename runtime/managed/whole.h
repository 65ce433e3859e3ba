/* Guesses that the host is about to use the whole of a large block, as a loop does that has yet to
 * be ported. Such a loop may sweep along dozens of rows at once, and would take many faults on
 * each. All calls expect the lock. */
#ifndef GANGWAY_MANAGED_WHOLE_H
#define GANGWAY_MANAGED_WHOLE_H

#include "managed/pages.h"

/* Both may open the page's block. `code` is the instruction that met the guard, or 0. */
void whole_before_fault(Page page, Address code);
void whole_after_fault(Page page, Access access, size_t swept_pages);

/* Learns from what the host has done since the last call. Comes before a claim, or a block's end.
 */
void whole_end_visits(void);

#endif
