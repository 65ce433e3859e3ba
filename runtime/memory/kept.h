/* Kept data: a device's copy of a host range, which outlives the mappings that lie in it. It is in
 * no present table, so only speed tells of it. hoist.c decides what is kept, and this part moves
 * it. All calls expect the device's lock.
 *
 * The *true* value of a byte is the one that the host would hold if every construct copied. */
#ifndef GANGWAY_MEMORY_KEPT_H
#define GANGWAY_MEMORY_KEPT_H

#include "memory/piece.h"
#include "memory/runs.h"

enum { OWED_SHAPE_COUNT = 4 };

typedef struct Kept {
    Node node; /* keyed by the end of its range */
    Range range;
    Device *device;
    Block *block;
    Address displacement; /* from a host address to the device's */
    const char *name;     /* and source: of the latest construct, for reports */
    GangwaySource source;

    Runs valid; /* the device has their true values */
    Runs owed;  /* valid, and the host may not have them */

    /* Bytes of unsure sections, which may be another variable's. If they are owed, only those that
     * differ from `original` go home. */
    Runs guessed;
    unsigned char *original;

    uint64_t owed_shapes[OWED_SHAPE_COUNT]; /* digests of sections that are owed in full */
    size_t shape_count;
    size_t reach;     /* how far round a small read the next download goes */
    size_t loans;     /* pieces of open constructs that lie in it */
    uint64_t lent_at; /* the number of launches before the first of those */
} Kept;

/* Null if the device has no room. Nothing in it is valid. */
Kept *kept_create(Device *device, Range range);

/* Takes over the contents of one that lies within it, and that has nothing guessed. */
void kept_absorb(Kept *kept, Kept *part);

/* Whatever is still owed is lost. */
void kept_destroy(Kept *kept);

/* Gives the host the true values of a range. With `widens`, more may come along. */
void kept_bring_home(Kept *kept, Range range, bool widens);

/* The same, for a range that is about to change on one side. */
void kept_give_up(Kept *kept, Range range);

/* Gives the device the true values of a range, or of an unsure piece. */
void kept_upload(Kept *kept, Region *region, Range range);
void kept_upload_unsure(Kept *kept, Region *region, const Piece *piece);

/* Stands in for copying the piece out. */
void kept_owe(Kept *kept, const Piece *piece);

#endif
