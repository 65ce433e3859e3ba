/* Which blocks a kernel can reach through pointers in memory. All calls expect the lock.
 *
 * A block that such a kernel may start from is marked, and so is each that a word in a marked block
 * points into. Spans whose marked blocks lead to one another form a group, which goes to a device
 * as a whole. A marked block is searched when it is marked and whenever a page of it is sent, so a
 * group with no page on the host is complete, and a launch need not walk it. */
#ifndef GANGWAY_MANAGED_GROUPS_H
#define GANGWAY_MANAGED_GROUPS_H

#include "managed/pages.h"
#include "managed/statics.h"

/* What a mirror was last given. It stands while the epoch does. */
typedef struct {
    const Mirror *mirror;
    uint64_t epoch;
    Access access;
} Grant;

/* The least ranges that hold some pointers to unmanaged memory. */
typedef struct {
    Range image, stack;
} Outside;

typedef struct {
    struct SpanUse *first, *last;
    size_t count;
    Outside outside;
    uint64_t round; /* of a claim: the last that walked it */
    Grant grant;
} Group;

typedef struct SpanUse {
    Span *span;
    const char *name;                  /* of a pointer that led to it */
    Grant grant;                       /* of a span with one block */
    uint64_t last_claim, quiet_claims; /* since the host last touched it; see strips.c */
    bool came_home_whole;              /* since a kernel last wrote it; see snapshots.c */
    Group *group;                      /* null while no block is marked */
    struct SpanUse *previous, *next;
    struct SpanUse *previous_use, *next_use; /* among all */
    uint64_t marks[];
} SpanUse;

SpanUse *use_of(Span *span, const char *name);
void use_end(Span *span);

/* For reports. */
const char *name_of_page(Address host);

/* The pages of the block at this address, and of all a span's blocks. */
Pages block_pages(const Span *span, Address address);
Pages span_pages(const Span *span);

/* A pointer just before a block is taken to lead to it too, as in arrays that count from 1.
 * Returns an address in that block, or 0. */
Address block_ahead(const Span *span, Address address);

/* Marks the block at this address. With `fellow`, the two end up in one group. */
SpanUse *groups_mark(Span *span, Address address, const SpanUse *fellow, const char *name);

/* Searches the marked blocks in pages that are being sent. */
void groups_inspect(Pages pages);

/* Searches the blocks that were marked since the last call. */
void groups_follow(void);

void groups_dissolve(void);

/* Widens the ranges to a pointer, and says whether it belongs in either. */
bool outside_add(Outside *outside, Address pointer);

/* Calls `found` for each word of the range that may point to managed or static data, or into this
 * thread's stack. */
void search_words(Range range, void (*found)(Address pointer, void *context), void *context);

#endif
