/* The order in which the emulated GPU runs blocks and threads. It is shuffled, so that a program
 * that depends on an order goes wrong, and it follows from the seed alone, so that it always does.
 * Neighbours stay near each other in time, for the sake of the host's caches. */
#ifndef GANGWAY_DEVICE_EMULATED_ORDER_H
#define GANGWAY_DEVICE_EMULATED_ORDER_H

#include "core/public.h"

enum { WARP_SIZE = 32, BLOCK_THREAD_LIMIT = 1024 };

typedef struct {
    GangwayTriple index;
    uint32_t number; /* within the block */
} ThreadPlace;

/* Runs of consecutive blocks, visited at a stride that has no factor in common with their count. */
typedef struct {
    GangwayTriple grid, block;
    uint64_t blocks, run_length, runs, stride;
    uint64_t run, runs_left, left_in_run;
} BlockOrder;

/* Fills one place for each thread of the block, warp by warp. Advances the random state. */
void order_threads(uint64_t *random, GangwayTriple block_size, ThreadPlace *places);

BlockOrder order_blocks(uint64_t *random, GangwayTriple grid);

/* Sets order->block to the next block; false if there is none. */
bool next_block(BlockOrder *order);

#endif
