/* Seeded orders of a block's threads and of a grid's blocks. */
#include "device/emulated_order.h"

enum { FEWEST_RUNS = 64 };

/* A linear congruential generator, of which only the high bits are good. */
static uint64_t random_below(uint64_t *random, uint64_t limit) {
    *random = *random * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (*random >> 32) * limit >> 32;
}

static void shuffle(uint64_t *random, uint32_t *numbers, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t other = random_below(random, i + 1);
        numbers[i] = i;
        numbers[i] = numbers[other];
        numbers[other] = i;
    }
}

static GangwayTriple triple_at(uint64_t number, GangwayTriple size) {
    return (GangwayTriple){(uint32_t)(number % size.x), (uint32_t)(number / size.x % size.y),
                           (uint32_t)(number / size.x / size.y)};
}

void order_threads(uint64_t *random, GangwayTriple block_size, ThreadPlace *places) {
    const uint32_t threads = block_size.x * block_size.y * block_size.z;
    const uint32_t warp_count = (threads + WARP_SIZE - 1) / WARP_SIZE;
    uint32_t warps[BLOCK_THREAD_LIMIT / WARP_SIZE] = {0};
    shuffle(random, warps, warp_count);
    for (uint32_t warp = 0; warp < warp_count; warp++) {
        const uint32_t first = warps[warp] * WARP_SIZE;
        const uint32_t lane_count = (uint32_t)smaller_size(WARP_SIZE, threads - first);
        uint32_t lanes[WARP_SIZE] = {0};
        shuffle(random, lanes, lane_count);
        for (uint32_t lane = 0; lane < lane_count; lane++) {
            const uint32_t number = first + lanes[lane];
            *places++ = (ThreadPlace){triple_at(number, block_size), number};
        }
    }
}

static uint64_t common_divisor(uint64_t first, uint64_t second) {
    return second == 0 ? first : common_divisor(second, first % second);
}

BlockOrder order_blocks(uint64_t *random, GangwayTriple grid) {
    BlockOrder order = {.grid = grid, .blocks = (uint64_t)grid.x * grid.y * grid.z};
    order.run_length = order.blocks < FEWEST_RUNS ? 1 : order.blocks / FEWEST_RUNS;
    order.runs = (order.blocks + order.run_length - 1) / order.run_length;
    order.runs_left = order.runs;
    order.run = random_below(random, order.runs);
    order.stride = 1 + random_below(random, order.runs);
    while (common_divisor(order.stride, order.runs) != 1)
        order.stride++;
    return order;
}

/* A run goes backward: the opposite of the order that a sequential program has. */
bool next_block(BlockOrder *order) {
    if (order->left_in_run == 0) {
        if (order->runs_left == 0)
            return false;
        order->runs_left--;
        order->run = (order->run + order->stride) % order->runs;
        order->left_in_run =
            smaller_size(order->run_length, order->blocks - order->run * order->run_length);
    } else if (order->block.x > 0) {
        order->left_in_run--;
        order->block.x--;
        return true;
    }
    order->left_in_run--;
    order->block = triple_at(order->run * order->run_length + order->left_in_run, order->grid);
    return true;
}
