/* Plain spans: those of which no device has a separate copy, and which no routine names. Their
 * addresses on a device follow from the host's alone, so a construct gets them without the lock.
 * Nearly all spans are plain; a mark records that one was found to be. */
#ifndef GANGWAY_MANAGED_PLAIN_H
#define GANGWAY_MANAGED_PLAIN_H

#include "core/module.h"
#include "managed/heap.h"
#include "managed/statics.h"

/* Counts the mappings that were ever made of managed memory. */
extern atomic_uint_fast64_t managed_mappings_made;

/* Both counts only grow, and either may end any span's being plain. Never 0. */
static inline uint64_t plain_stamp(void) {
    return managed_mappings_made + modules_version;
}

/* These two need no lock. */

static inline bool is_plain(const Span *span) {
    return span->plain_at == plain_stamp();
}

static inline Span *plain_span_at(Address address) {
    Span *span = managed_span_at(address);
    return span && is_plain(span) ? span : NULL;
}

/* Marks the span, if it is plain. */
void plain_consider(Span *span);

/* These bytes, managed or not, now have a mapping. */
void plain_note_mapping(Address host, size_t size);

#endif
