/* A device's memory, of one kind: freed blocks are kept for reuse, since the vendor's allocator is
 * slow and waits for the device. All calls expect the device's lock. */
#ifndef GANGWAY_MEMORY_POOL_H
#define GANGWAY_MEMORY_POOL_H

#include "core/queue.h"

struct Block {
    Address address; /* aligned to 256 bytes */
    size_t size;     /* as requested */
    Block *next;     /* its holder's to use */
};

typedef struct {
    Device *device;
    MemoryKind kind;
} Pool;

/* Memory that work on this queue may use from now on; with no queue, any work and the host may.
 * Fails, naming `purpose`, if the device is full. */
Block *pool_allocate(Pool *pool, size_t size, Queue *queue, const char *purpose);

/* The work that is now on this queue may still use the block. With no queue, none does. */
void pool_release(Pool *pool, Block *block, Queue *queue);

/* The block in use that holds this address, or null. */
Block *pool_find(const Pool *pool, Address address);

/* The bytes that are held for reuse. */
size_t pool_idle_bytes(const Pool *pool);

/* Frees everything, in use or not. The device must be idle. */
void pool_clear(Pool *pool);

#endif
