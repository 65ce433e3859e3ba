/* The heap of a program that is linked with libgangway_heap, as the runtime sees it. */
#ifndef GANGWAY_MANAGED_HEAP_H
#define GANGWAY_MANAGED_HEAP_H

#include "core/queue.h"
#include "heap/contract.h"

extern const Heap *program_heap; /* or null */
extern uint32_t heap_modes;      /* a set of HeapMode */
extern bool is_forked;           /* a child cannot call its parent's driver */

/* The live block from malloc or new that holds the address or ends at it, as it was asked for.
 * False if there is none, or if the program has not called gangway_use_heap_blocks. */
bool heap_block_at(Address address, Address *start, Address *end);

/* Under -gpu=pinned, page-locks the block that a transfer is about to use, until it is freed.
 * Expects the device's lock. */
void pin_block(Queue *queue, Address host, size_t size, const char *name);

#endif
