/* A set of addresses, as runs that neither overlap nor touch. A zeroed set is empty. */
#ifndef GANGWAY_MEMORY_RUNS_H
#define GANGWAY_MEMORY_RUNS_H

#include "core/tree.h"

typedef struct {
    Address start, end;
} Run;

typedef struct {
    Tree tree;
} Runs;

void runs_add(Runs *runs, Run run);
void runs_remove(Runs *runs, Run run);
void runs_clear(Runs *runs);

static inline bool runs_are_empty(const Runs *runs) {
    return !runs->tree.root;
}

/* These step through a range. Each takes from the front of `rest` up to the end of the next stretch
 * that is in the set, or that is not, and is false if there is none. */
bool runs_next(const Runs *runs, Run *rest, Run *found);
bool runs_next_gap(const Runs *runs, Run *rest, Run *found);

static inline Run run_overlap(Run first, Run second) {
    return (Run){first.start > second.start ? first.start : second.start,
                 first.end < second.end ? first.end : second.end};
}

static inline Run run_hull(Run first, Run second) {
    return (Run){first.start < second.start ? first.start : second.start,
                 first.end > second.end ? first.end : second.end};
}

static inline bool runs_meet(Run first, Run second) {
    return first.start < second.end && second.start < first.end;
}

static inline size_t run_size(Run run) {
    return run.end - run.start;
}

#endif
