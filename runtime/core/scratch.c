/* Memory for one launch: scratch, counters and results. A GPU's comes from its pools. A CPU's comes
 * from blocks that each host thread keeps, so that a repeated launch allocates nothing. */
#include "core/scratch.h"

#include "check/checker.h"
#include "core/failure.h"
#include "managed/managed.h"
#include "memory/hoist.h"
#include "memory/hooks.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 256, QUEUE_COUNTERS = 64, LARGEST_KEPT_BLOCK = 256 << 20 };

typedef struct HostBlock {
    struct HostBlock *next;
    size_t size;
    _Alignas(ALIGNMENT) unsigned char bytes[];
} HostBlock;

/* ---- On CPUs ---- */

static THREAD_LOCAL HostBlock *idle_blocks;
static pthread_key_t thread_exit;

static void free_idle_blocks(void *unused) {
    (void)unused;
    while (idle_blocks) {
        HostBlock *block = idle_blocks;
        idle_blocks = block->next;
        free(block);
    }
}

static void watch_thread_exits(void) {
    if (pthread_key_create(&thread_exit, free_idle_blocks) != 0)
        fail(NULL, "the process has no thread-specific key left");
}

static HostBlock *create_host_block(const GangwaySource *source, const char *name, size_t size) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_thread_exits);
    size = round_up(size, ALIGNMENT);
    HostBlock *block = aligned_alloc(ALIGNMENT, sizeof *block + size);
    if (!block || pthread_setspecific(thread_exit, &idle_blocks) != 0)
        fail(source, "out of host memory: cannot allocate %zu bytes for %s", size, name);
    block->size = size;
    return block;
}

static void *take_host_block(GangwayRegion *region, const char *name, size_t size) {
    HostBlock *block = idle_blocks;
    if (block)
        idle_blocks = block->next;
    if (!block || block->size < size) {
        free(block);
        block = create_host_block(region->source, name, size);
    }
    Region *state = region_of(region);
    block->next = state->host_scratch;
    state->host_scratch = block;
    return block->bytes;
}

/* The two lists are stacks, so the same requests meet the same blocks next time. */
void scratch_release_host(Region *state) {
    while (state->host_scratch) {
        HostBlock *block = state->host_scratch;
        state->host_scratch = block->next;
        if (block->size > LARGEST_KEPT_BLOCK) {
            free(block);
        } else {
            block->next = idle_blocks;
            idle_blocks = block;
        }
    }
}

/* ---- On GPUs ---- */

static Address take_device_block(Region *state, const char *name, size_t size) {
    Block *block = pool_allocate(&state->device->memory, size ? size : 1, state->queue, name);
    block->next = state->scratch;
    state->scratch = block;
    return block->address;
}

void scratch_release(Region *state) {
    while (state->scratch) {
        Block *block = state->scratch;
        state->scratch = block->next;
        pool_release(&state->device->memory, block, state->queue);
    }
    if (state->has_results)
        queue_claim_results(state->queue, state);
    state->has_results = false;
    state->counters_taken = 0;
}

/* A queue's launches run one after another and leave their counters zero, so they share them. */
static Address take_device_counter(Region *state) {
    Device *device = state->device;
    Queue *queue = state->queue;
    if (state->counters_taken == QUEUE_COUNTERS) {
        const Address counter = take_device_block(state, "a counter", sizeof(uint64_t));
        device->operations->zero(device, queue_submit(queue), counter, sizeof(uint64_t));
        return counter;
    }
    if (!queue->counters) {
        const size_t size = QUEUE_COUNTERS * sizeof(uint64_t);
        queue->counters = pool_allocate(&device->memory, size, queue, "counters");
        device->operations->zero(device, queue_submit(queue), queue->counters->address, size);
    }
    return queue->counters->address + sizeof(uint64_t) * state->counters_taken++;
}

/* ---- The interface ---- */

/* With no host bytes, the contents are undefined. */
static void *take_scratch(GangwayRegion *region, const char *name, const void *host, int64_t size) {
    if (size < 0)
        fail(region->source, "the size of %s is negative or too large: %" PRId64 " bytes", name,
             size);
    Region *state = region_of(region);
    Device *device = state->device;
    if (!state->queue) {
        void *bytes = take_host_block(region, name, (size_t)size);
        return host ? memcpy(bytes, host, (size_t)size) : bytes;
    }
    device_lock(device, region->source);
    const Address address = take_device_block(state, name, (size_t)size);
    if (host && is_managed())
        managed_note_copy(address_of(host), (size_t)size, GANGWAY_LEADS_ON);
    if (host)
        hoist_host_reads(address_of(host), (size_t)size);
    if (size > 0 && host)
        upload_snapshot(state->queue, address, host, (size_t)size, name);
    else if (size > 0 && device->operations->poison)
        device->operations->poison(device, queue_submit(state->queue), address, (size_t)size);
    device_unlock(device);
    return pointer_to(address);
}

void *gangway_scratch(GangwayRegion *region, const char *name, int64_t size) {
    return take_scratch(region, name, NULL, size);
}

void *gangway_scratch_copy(GangwayRegion *region, const char *name, const void *host,
                           int64_t size) {
    if (!host && size > 0)
        fail(region->source, "%s is a null pointer, so its %" PRId64 " bytes cannot be copied",
             name, size);
    if (checker_is_on && size > 0)
        gangway_check_value(region, name, host, size, GANGWAY_FETCH_HOST);
    return take_scratch(region, name, host, size);
}

static void move_block(Block **from, Block **to) {
    Block *block = *from;
    *from = block->next;
    block->next = *to;
    *to = block;
}

static void move_host_block(HostBlock **from, HostBlock **to) {
    HostBlock *block = *from;
    *from = block->next;
    block->next = *to;
    *to = block;
}

/* A lasting block that is done with becomes scratch again, and is released as such. */
void scratch_end_lasting(Region *state, const void *only) {
    for (Block **link = &state->lasting; *link;) {
        if (!only || (*link)->address == address_of(only))
            move_block(link, &state->scratch);
        else
            link = &(*link)->next;
    }
    for (HostBlock **link = &state->host_lasting; *link;) {
        if (!only || (*link)->bytes == only)
            move_host_block(link, &state->host_scratch);
        else
            link = &(*link)->next;
    }
}

void *gangway_lasting(GangwayRegion *region, const char *name, void *earlier, int64_t size) {
    Region *state = region_of(region);
    if (earlier)
        scratch_end_lasting(state, earlier);
    void *memory = take_scratch(region, name, NULL, size);
    if (state->queue)
        move_block(&state->scratch, &state->lasting);
    else
        move_host_block(&state->host_scratch, &state->host_lasting);
    return memory;
}

uint64_t *gangway_wide_counter(GangwayRegion *region) {
    Region *state = region_of(region);
    if (!state->queue) {
        uint64_t *counter = take_host_block(region, "a counter", sizeof *counter);
        *counter = 0;
        return counter;
    }
    device_lock(state->device, region->source);
    const Address counter = take_device_counter(state);
    device_unlock(state->device);
    return pointer_to(counter);
}

uint32_t *gangway_counter(GangwayRegion *region) {
    return (uint32_t *)gangway_wide_counter(region);
}

void *gangway_result(GangwayRegion *region, void *destination, size_t size) {
    Region *state = region_of(region);
    if (!state->queue)
        return destination;
    state->has_results = true;
    state->touches_host = true;
    device_lock(state->device, region->source);
    hoist_host_writes(address_of(destination), size);
    if (is_checked(state->device))
        check_result(state->queue, address_of(destination), size);
    void *result = queue_result(state->queue, state, address_of(destination), size);
    device_unlock(state->device);
    return result;
}

bool gangway_result_start(GangwayRegion *region, const void *cell, void *value, size_t size) {
    const Region *state = region_of(region);
    device_lock(state->device, region->source);
    const bool is_fresh =
        state->queue && queue_has_fresh_result(state->queue, state, address_of(cell));
    device_unlock(state->device);
    if (is_fresh)
        memcpy(value, cell, size);
    else
        memset(value, 0, size);
    return is_fresh;
}

/* A queue has one word, which is lent again only when its last launch is known to be done. */
uint32_t *gangway_signal(GangwayRegion *region) {
    const Region *state = region_of(region);
    Queue *queue = state->queue;
    if (region->target != GANGWAY_TARGET_GPU || !state->has_results ||
        queue->number != GANGWAY_ASYNC_SYNC)
        return NULL;
    uint32_t *word = NULL;
    device_lock(state->device, region->source);
    if (!queue->signal)
        queue->signal = pool_allocate(&state->device->mapped, sizeof *word, NULL, "a signal");
    if (queue->completed >= queue->signal_serial) {
        word = pointer_to(queue->signal->address);
        *word = 0;
        queue->signal_serial = UINT64_MAX;
        queue->signal_owner = state;
    }
    device_unlock(state->device);
    return word;
}

void gangway_collect(GangwayRegion *region) {
    Region *state = region_of(region);
    if (!state->queue)
        return;
    device_lock(state->device, region->source);
    if (state->has_results)
        queue_claim_results(state->queue, state);
    state->has_results = false;
    queue_wait(state->queue);
    if (is_checked(state->device))
        check_results_collected(state->queue);
    device_unlock(state->device);
}
