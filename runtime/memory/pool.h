/* A device's memory, of one kind: freed blocks are kept for reuse, since the vendor's allocator is
 * slow and waits for the device. All calls expect the device's lock. */
#ifndef GANGWAY_MEMORY_POOL_H
#define GANGWAY_MEMORY_POOL_H

#include "core/queue.h"

struct Block {
    Address address;  /* aligned to 256 bytes */
    size_t size;      /* as requested */
    Block *next;      /* its holder's to use */
    size_t users;     /* likewise; 0 at first */
    bool is_programs; /* from acc_malloc, and not yet freed */

    Node node; /* keyed by address while in use, else by capacity */
    size_t capacity;
    Mark last_use;
    struct Slab *slab; /* that it was cut from, or null */
};

typedef struct {
    Device *device;
    MemoryKind kind;
    Tree used, idle;
    struct Slab *slabs; /* blocks are cut from the first */
    size_t held_bytes;  /* from the device */
    size_t used_bytes;  /* as requested */
    size_t busy_bytes;  /* the capacity of the blocks in use */
} Pool;

/* Memory that work on this queue may use from now on; with no queue, any work and the host may.
 * Fails, naming `purpose`, if the device is full. */
Block *pool_allocate(Pool *pool, size_t size, Queue *queue, const char *purpose);

/* The same, but null if the device is full. */
Block *pool_try_allocate(Pool *pool, size_t size, Queue *queue);

/* The work that is now on this queue may still use the block. With no queue, none does. */
void pool_release(Pool *pool, Block *block, Queue *queue);

/* The block in use that holds this address, or null. */
Block *pool_find(const Pool *pool, Address address);

/* The bytes that are held for reuse. */
size_t pool_idle_bytes(const Pool *pool);

/* Waits for the device, and gives back all that is held for reuse. */
void pool_trim(Pool *pool);

/* The same, for a device that is known to be idle. */
void pool_discard_idle(Pool *pool);

/* Frees everything, in use or not. The device must be idle. */
void pool_clear(Pool *pool);

#endif
