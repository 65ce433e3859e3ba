/* A set of addresses, as runs that neither overlap nor touch. A zeroed set is empty. */
#ifndef GANGWAY_MEMORY_RUNS_H
#define GANGWAY_MEMORY_RUNS_H

#include "core/range.h"
#include "core/tree.h"

typedef struct {
    Tree tree;
} Runs;

void runs_add(Runs *runs, Range run);
void runs_remove(Runs *runs, Range run);
void runs_clear(Runs *runs);

static inline bool runs_are_empty(const Runs *runs) {
    return !runs->tree.root;
}

/* These step through a range. Each takes from the front of `rest` up to the end of the next stretch
 * that is in the set, or that is not, and is false if there is none. */
bool runs_next(const Runs *runs, Range *rest, Range *found);
bool runs_next_gap(const Runs *runs, Range *rest, Range *found);

static inline bool runs_meet(const Runs *runs, Range range) {
    return runs_next(runs, &range, &(Range){0});
}

#endif
