/* How data comes to a device and leaves it. All calls expect the device's lock, and a device with
 * memory of its own. */
#ifndef GANGWAY_MEMORY_LIFETIME_H
#define GANGWAY_MEMORY_LIFETIME_H

#include "memory/piece.h"

/* From the entry to a construct until its exit, an item's state is null if nothing is to be
 * undone. Otherwise it is an address, with these in its low bits. */
enum {
    STATE_ATTACHED = 1, /* its pointer was attached */
    STATE_SAVED = 2,    /* the address is of SavedPieces, and not of the item's one mapping */
    STATE_BITS = 3,
};

/* The pieces of an indirect item, since the host's row pointers may change meanwhile, or of an
 * unsure one, which may have been cut, or of one in kept memory. */
typedef struct {
    size_t count;
    Piece pieces[];
} SavedPieces;

/* As gangway_enter and gangway_exit. */
void data_enter(Region *region, GangwayData *items, size_t count);
void data_exit(Region *region, GangwayData *items, size_t count);

/* Makes mappings for the listed pieces that are marked new, and gives them their contents. */
void create_mappings(Region *region);

/* Ends a mapping, and frees its block if it is the last in it. */
void delete_mapping(Region *region, Mapping *mapping);

#endif
