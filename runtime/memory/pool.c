/* The pooled allocator. Small blocks are cut from slabs, and others have an allocation each. An
 * idle block is reused by a queue that is sure to come after its last use. */
#include "memory/pool.h"

#include "check/checker.h"
#include "core/device.h"
#include "core/failure.h"
#include "core/settings.h"
#include "managed/managed.h"
#include "memory/hoist.h"
#include "profile/event.h"

#include <stdlib.h>

enum { ALIGNMENT = 256, SMALL_LIMIT = 64 << 10, SLAB_SIZE = 2 << 20, CANDIDATE_LIMIT = 32 };

/* Under the checker, a pointer just outside a block lies in no other. */
enum { RED_ZONE = 256 };

typedef struct Slab {
    Address address;
    size_t cut;  /* bytes */
    size_t busy; /* blocks in use */
    struct Slab *next;
} Slab;

static Block *block_of(Node *node) {
    return OWNER_OF(node, Block, node);
}

/* A tool such as compute-sanitizer sees an overrun, or a use after release, only if each block is
 * an allocation of its own size and is never reused. */
static bool is_exact(const Pool *pool) {
    return pool->kind == MEMORY_DEVICE && !settings()->pools_memory;
}

static size_t small_limit(const Pool *pool) {
    return is_exact(pool) ? 0 : SMALL_LIMIT;
}

static bool is_ready(const Block *block, const Queue *queue) {
    const Mark mark = block->last_use;
    if (queue)
        return queue_follows(queue, mark);
    return !mark.queue || mark.queue->completed >= mark.serial;
}

static void report(EventKind kind, const Pool *pool, Address address, size_t size) {
    if (event_is_wanted(kind) && pool->kind == MEMORY_DEVICE && address)
        event_emit(&(Event){kind, pool->device->caller, pool->device, GANGWAY_ASYNC_SYNC,
                            .device_address = address, .bytes = size});
}

static Address obtain(Pool *pool, size_t size) {
    const Address address = pool->device->operations->allocate(pool->device, pool->kind, size);
    pool->held_bytes += address ? size : 0;
    report(EVENT_ALLOCATE, pool, address, size);
    return address;
}

static void give_back(Pool *pool, Address address, size_t size) {
    report(EVENT_FREE, pool, address, size);
    pool->device->operations->release(pool->device, pool->kind, address, size);
    pool->held_bytes -= size;
}

static void discard(Pool *pool, Tree *tree, Block *block) {
    if (tree == &pool->used && is_checked(pool->device))
        check_released(block);
    tree_remove(tree, &block->node);
    if (!block->slab)
        give_back(pool, block->address, block->capacity);
    free(block);
}

static Block *reuse(Pool *pool, size_t capacity, const Queue *queue) {
    Node *node = is_exact(pool) ? NULL : tree_ceiling(&pool->idle, capacity);
    for (int i = 0; i < CANDIDATE_LIMIT && node && node->key <= capacity + capacity / 4; i++) {
        if (is_ready(block_of(node), queue)) {
            tree_remove(&pool->idle, node);
            return block_of(node);
        }
        node = tree_next(&pool->idle, node);
    }
    return NULL;
}

static Slab *slab_with_room(Pool *pool, size_t capacity) {
    if (pool->slabs && pool->slabs->cut + capacity <= SLAB_SIZE)
        return pool->slabs;
    const Address address = obtain(pool, SLAB_SIZE);
    if (!address)
        return NULL;
    pool->slabs = duplicate(&(Slab){.address = address, .next = pool->slabs}, sizeof(Slab));
    return pool->slabs;
}

static Block *make_block(Pool *pool, size_t capacity) {
    Slab *slab = capacity <= small_limit(pool) ? slab_with_room(pool, capacity) : NULL;
    const Address address = slab ? slab->address + slab->cut : obtain(pool, capacity);
    if (!address)
        return NULL;
    if (slab)
        slab->cut += capacity;
    return duplicate(&(Block){.address = address, .capacity = capacity, .slab = slab},
                     sizeof(Block));
}

/* Small sizes come in few classes, since a slab's bytes are never cut a second time. An
 * atomic step on a byte takes its whole word. */
static size_t capacity_for(const Pool *pool, size_t size) {
    size_t unit = is_exact(pool) ? sizeof(uint32_t) : ALIGNMENT;
    while (size <= small_limit(pool) && unit * 8 < size)
        unit *= 2;
    return round_up(size ? size : 1, unit);
}

Block *pool_try_allocate(Pool *pool, size_t size, Queue *queue) {
    if (size > PTRDIFF_MAX)
        return NULL;
    const size_t capacity = capacity_for(pool, size + (is_checked(pool->device) ? RED_ZONE : 0));
    Block *block = reuse(pool, capacity, queue);
    if (!block)
        block = make_block(pool, capacity);
    if (!block) {
        pool_trim(pool);
        block = reuse(pool, capacity, queue);
    }
    if (!block)
        block = make_block(pool, capacity);
    while (!block && is_managed() && pool->kind == MEMORY_DEVICE && managed_make_room(pool->device))
        block = make_block(pool, capacity);
    if (!block && pool->kind == MEMORY_DEVICE && hoist_make_room(pool->device))
        return pool_try_allocate(pool, size, queue);
    if (!block)
        return NULL;
    block->size = size;
    block->next = NULL;
    block->users = 0;
    block->is_programs = false;
    if (block->slab)
        block->slab->busy++;
    pool->used_bytes += size;
    pool->busy_bytes += block->capacity;
    tree_insert(&pool->used, &block->node, block->address, 0);
    return block;
}

Block *pool_allocate(Pool *pool, size_t size, Queue *queue, const char *purpose) {
    Block *block = pool_try_allocate(pool, size, queue);
    if (block)
        return block;
    Device *device = pool->device;
    if (pool->kind == MEMORY_MAPPED_HOST)
        fail_as(acc_error_out_of_memory, device->caller,
                "out of page-locked host memory: %s needs %zu bytes", purpose, size);
    fail_as(acc_error_out_of_memory, device->caller,
            "out of memory on %s %d: %s needs %zu bytes\n"
            "  the device has %zu bytes, of which %zu are free and this program's data takes %zu",
            device->operations->name, device->number, purpose, size, device->description.memory,
            device->operations->free_memory(device), pool->used_bytes);
}

/* Other libraries in the process cannot make the pool give memory back, so it keeps only a part. */
static size_t idle_limit(const Pool *pool) {
    if (is_exact(pool))
        return 0;
    return settings()->pool_size ? settings()->pool_size : pool->device->description.memory / 4;
}

static void limit_idle_bytes(Pool *pool) {
    const size_t limit = idle_limit(pool);
    if (pool_idle_bytes(pool) <= limit)
        return;
    Node *node = tree_ceiling(&pool->idle, small_limit(pool) + 1);
    while (node && pool_idle_bytes(pool) > limit) {
        Block *block = block_of(node);
        node = tree_next(&pool->idle, node);
        if (is_ready(block, NULL))
            discard(pool, &pool->idle, block);
    }
}

void pool_release(Pool *pool, Block *block, Queue *queue) {
    if (is_checked(pool->device))
        check_released(block);
    tree_remove(&pool->used, &block->node);
    block->last_use = queue ? queue_mark(queue) : (Mark){0};
    if (block->slab)
        block->slab->busy--;
    pool->used_bytes -= block->size;
    pool->busy_bytes -= block->capacity;
    tree_insert(&pool->idle, &block->node, block->capacity, block->address);
    if (!block->slab)
        limit_idle_bytes(pool);
}

Block *pool_find(const Pool *pool, Address address) {
    Block *block = block_of(tree_floor(&pool->used, address));
    return block && address - block->address < block->size ? block : NULL;
}

size_t pool_idle_bytes(const Pool *pool) {
    return pool->held_bytes - pool->busy_bytes;
}

void pool_discard_idle(Pool *pool) {
    for (Node *node = tree_ceiling(&pool->idle, 0); node;) {
        Block *block = block_of(node);
        node = tree_next(&pool->idle, node);
        if (!block->slab || block->slab->busy == 0)
            discard(pool, &pool->idle, block);
    }
    for (Slab **link = &pool->slabs; *link;) {
        Slab *slab = *link;
        if (slab->busy) {
            link = &slab->next;
            continue;
        }
        *link = slab->next;
        give_back(pool, slab->address, SLAB_SIZE);
        free(slab);
    }
}

void pool_trim(Pool *pool) {
    queues_finish(pool->device);
    pool_discard_idle(pool);
}

void pool_clear(Pool *pool) {
    for (Slab *slab = pool->slabs; slab; slab = slab->next)
        slab->busy = 0;
    while (pool->used.root)
        discard(pool, &pool->used, block_of(pool->used.root));
    pool_discard_idle(pool);
    pool->used_bytes = 0;
    pool->busy_bytes = 0;
}
