/* Sections that the compiler inferred and that may reach past the user's object. All calls expect
 * the device's lock. */
#ifndef GANGWAY_MEMORY_UNSURE_H
#define GANGWAY_MEMORY_UNSURE_H

#include "memory/transfer.h"

/* For a piece that no mapping holds: gives it the mapping of its own object, if there is one, or
 * else cuts off the ends that reach into the mappings of its neighbours. */
void unsure_locate(const PresentTable *table, Piece *piece);

/* Copies in the pages that can be read, to a new mapping. */
void unsure_copy_in(Mover *mover, const Piece *piece);

/* Copies out the bytes that differ from the mapping's original. Waits for the queue. */
void unsure_copy_out(Queue *queue, const Piece *piece);

/* The first address in the range that cannot be read, or its end; and the page after an address. */
Address unsure_readable_until(Device *device, Address start, Address end);
Address unsure_next_page(Address address);

/* Stores to the host those bytes of `now` that differ from `original`. */
void unsure_store_changes(unsigned char *host, const unsigned char *now,
                          const unsigned char *original, size_t size);

#endif
