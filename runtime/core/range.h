/* A stretch of addresses, from `start` up to `end`. */
#ifndef GANGWAY_CORE_RANGE_H
#define GANGWAY_CORE_RANGE_H

#include "core/public.h"

typedef struct {
    Address start, end;
} Range;

static inline size_t range_size(Range range) {
    return range.end - range.start;
}

static inline bool range_holds(Range range, Address address) {
    return address - range.start < range_size(range);
}

static inline bool ranges_meet(Range first, Range second) {
    return first.start < second.end && second.start < first.end;
}

/* Its end is not past its start if they do not meet. */
static inline Range range_overlap(Range first, Range second) {
    return (Range){first.start > second.start ? first.start : second.start,
                   first.end < second.end ? first.end : second.end};
}

static inline Range range_hull(Range first, Range second) {
    return (Range){first.start < second.start ? first.start : second.start,
                   first.end > second.end ? first.end : second.end};
}

#endif
