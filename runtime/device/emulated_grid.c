/* Runs a grid, block after block. Threads that cooperate are fibers, each of which runs until it
 * ends or waits and then hands over to one that is ready. The others are a loop on one fiber, so
 * that a fault can leave either kind in the same way. */
#include "device/emulated_grid.h"

#include "core/failure.h"
#include "device/emulated_order.h"
#include "device/fiber.h"

#include <string.h>
#include <sys/mman.h>

/* Stacks start at different offsets, or their tops would compete for the same cache sets. */
enum { STACK_STAGGER = 320, STACK_STAGGER_RANGE = 16384 };

enum { LARGEST_ROOM = 48 << 10 };

#define UNDEFINED_VALUE UINT64_MAX

typedef struct Thread {
    Fiber *fiber;
    GangwayTriple index;
    uint32_t number;
    uint32_t mask, source; /* of the warp operation that it waits in */
    uint64_t sent, received;
    char *stack;
} Thread;

typedef struct {
    uint32_t live, waiting; /* sets of lanes */
} Warp;

struct Processor {
    Thread *current; /* null in a kernel that does not cooperate */
    uint32_t thread_count, live_count, ready_count, barrier_count;
    GangwayEmulatedEntry *entry;
    const void *arguments;
    Fiber *caller;
    const char *fault;
    uint64_t random;
    size_t stack_size;
    char *room, *room_end; /* a fault lies past the end */
    BlockOrder blocks;
    GangwayTriple block_size; /* that `places` is for */
    Warp warps[BLOCK_THREAD_LIMIT / WARP_SIZE];
    Thread *ready[BLOCK_THREAD_LIMIT]; /* a stack, so that a warp runs on while it is in cache */
    Thread *at_barrier[BLOCK_THREAD_LIMIT];
    ThreadPlace places[BLOCK_THREAD_LIMIT];
    Thread threads[BLOCK_THREAD_LIMIT];
};

THREAD_LOCAL GangwayEmulatedThread gangway_emulated;
static THREAD_LOCAL Processor *running;

Processor *processor_create(uint64_t seed, size_t stack_size) {
    Processor *processor = allocate_zeroed(1, sizeof *processor);
    processor->random = seed;
    processor->stack_size = stack_size;
    return processor;
}

static void provide_room(Processor *processor, uint32_t size) {
    if (!processor->room_end) {
        char *start =
            mmap(NULL, 2 * (size_t)LARGEST_ROOM, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (start == MAP_FAILED || mprotect(start, LARGEST_ROOM, PROT_READ | PROT_WRITE) != 0)
            fail(NULL, "out of host memory for the emulated GPU's shared memory");
        processor->room_end = start + LARGEST_ROOM;
    }
    processor->room = memset(processor->room_end - size, UINT8_MAX, size);
}

void *gangway_emulated_room(void) {
    return running->room;
}

/* Goes back to processor_run, and abandons all the fibers. */
__attribute__((noreturn)) static void leave(Processor *processor, const char *fault) {
    Fiber *abandoned = NULL;
    processor->fault = fault;
    gangway_fiber_switch(&abandoned, processor->caller);
    __builtin_unreachable();
}

bool processor_is_running(void) {
    return running != NULL;
}

void processor_interrupt(const char *fault) {
    if (running)
        leave(running, fault);
}

/* ---- Handing over ---- */

static inline Thread *take_ready(Processor *processor) {
    if (processor->ready_count == 0)
        leave(processor, "deadlock: the threads of a block wait at different barriers");
    Thread *next = processor->ready[--processor->ready_count];
    processor->current = next;
    gangway_emulated.thread = next->index;
    return next;
}

static inline void hand_over(Processor *processor, Thread *self) {
    const Thread *next = take_ready(processor);
    if (next != self)
        gangway_fiber_switch(&self->fiber, next->fiber);
}

static inline Thread *cooperating_thread(Processor *processor) {
    if (!processor->current)
        leave(processor, "a barrier or shuffle in a kernel that was not compiled to have any");
    return processor->current;
}

/* ---- Barriers and shuffles. Threads that have ended take no part. ---- */

static void release_block_if_complete(Processor *processor) {
    if (processor->barrier_count != processor->live_count)
        return;
    memcpy(processor->ready, processor->at_barrier, processor->barrier_count * sizeof(Thread *));
    processor->ready_count = processor->barrier_count;
    processor->barrier_count = 0;
}

void gangway_emulated_block_barrier(void) {
    Processor *processor = running;
    Thread *self = cooperating_thread(processor);
    processor->at_barrier[processor->barrier_count++] = self;
    release_block_if_complete(processor);
    hand_over(processor, self);
}

static void release_lanes_if_complete(Processor *processor, size_t warp_number, uint32_t mask) {
    Warp *warp = &processor->warps[warp_number];
    Thread *lanes = &processor->threads[warp_number * WARP_SIZE];
    const uint32_t members = mask & warp->live;
    if (members & ~warp->waiting)
        return;
    for (uint32_t rest = members; rest; rest &= rest - 1)
        if (lanes[__builtin_ctz(rest)].mask != mask)
            return;
    warp->waiting &= ~members;
    for (uint32_t rest = members; rest; rest &= rest - 1) {
        Thread *lane = &lanes[__builtin_ctz(rest)];
        lane->received = members >> lane->source & 1 ? lanes[lane->source].sent : UNDEFINED_VALUE;
        processor->ready[processor->ready_count++] = lane;
    }
}

uint64_t gangway_emulated_shuffle(uint32_t mask, uint64_t value, uint32_t source) {
    Processor *processor = running;
    Thread *self = cooperating_thread(processor);
    const uint32_t lane = UINT32_C(1) << self->number % WARP_SIZE;
    if (!(mask & lane))
        leave(processor, "a thread is missing from the mask of its own warp barrier or shuffle");
    self->mask = mask;
    self->source = source % WARP_SIZE;
    self->sent = value;
    Warp *warp = &processor->warps[self->number / WARP_SIZE];
    warp->waiting |= lane;
    if (!(mask & warp->live & ~warp->waiting))
        release_lanes_if_complete(processor, self->number / WARP_SIZE, mask);
    hand_over(processor, self);
    return self->received;
}

void gangway_emulated_warp_barrier(uint32_t mask) {
    (void)gangway_emulated_shuffle(mask, 0, 0);
}

/* ---- Blocks ---- */

static void begin_block(Processor *processor) {
    if (!next_block(&processor->blocks))
        leave(processor, NULL);
    gangway_emulated.block = processor->blocks.block;
    const uint32_t count = processor->thread_count;
    for (uint32_t first = 0; first < count; first += WARP_SIZE) {
        const size_t lanes = smaller_size(WARP_SIZE, count - first);
        processor->warps[first / WARP_SIZE] = (Warp){UINT32_MAX >> (WARP_SIZE - lanes), 0};
    }
    for (uint32_t i = 0; i < count; i++)
        processor->ready[i] = &processor->threads[processor->places[i].number];
    processor->live_count = count;
    processor->ready_count = count;
    processor->barrier_count = 0;
}

static void end_thread(Processor *processor, const Thread *self) {
    if (--processor->live_count == 0) {
        begin_block(processor);
        return;
    }
    const size_t warp_number = self->number / WARP_SIZE;
    const Thread *lanes = &processor->threads[warp_number * WARP_SIZE];
    Warp *warp = &processor->warps[warp_number];
    warp->live &= ~(UINT32_C(1) << self->number % WARP_SIZE);
    for (uint32_t rest = warp->waiting; rest; rest &= (rest - 1) & warp->waiting)
        release_lanes_if_complete(processor, warp_number, lanes[__builtin_ctz(rest)].mask);
    release_block_if_complete(processor);
}

/* One fiber plays the same thread of every block. */
static void run_cooperating_thread(void) {
    Processor *processor = running;
    Thread *self = processor->current;
    for (;;) {
        processor->entry(processor->arguments);
        end_thread(processor, self);
        hand_over(processor, self);
    }
}

static Fiber *create_fiber(Processor *processor, uint32_t number, void (*entry)(void)) {
    Thread *thread = &processor->threads[number];
    if (!thread->stack)
        thread->stack = (char *)fiber_allocate_stack(processor->stack_size) -
                        number * STACK_STAGGER % STACK_STAGGER_RANGE;
    return fiber_create(thread->stack, entry);
}

static void run_independent_threads(void) {
    Processor *processor = running;
    GangwayEmulatedEntry *entry = processor->entry;
    const void *arguments = processor->arguments;
    const ThreadPlace *end = processor->places + processor->thread_count;
    while (next_block(&processor->blocks)) {
        gangway_emulated.block = processor->blocks.block;
        for (const ThreadPlace *place = processor->places; place < end; place++) {
            gangway_emulated.thread = place->index;
            entry(arguments);
        }
    }
    leave(processor, NULL);
}

static Fiber *first_cooperating_fiber(Processor *processor) {
    for (uint32_t i = 0; i < processor->thread_count; i++) {
        const ThreadPlace *place = &processor->places[i];
        Thread *thread = &processor->threads[place->number];
        thread->index = place->index;
        thread->number = place->number;
        thread->fiber = create_fiber(processor, place->number, run_cooperating_thread);
    }
    begin_block(processor);
    return take_ready(processor)->fiber;
}

const char *processor_run(Processor *processor, const GangwayKernel *kernel,
                          const GangwayShape *shape, const void *arguments) {
    const GangwayTriple grid = {shape->grid[0], shape->grid[1], shape->grid[2]};
    const GangwayTriple block = {shape->block[0], shape->block[1], shape->block[2]};
    if (memcmp(&block, &processor->block_size, sizeof block) != 0)
        order_threads(&processor->random, block, processor->places);
    if (shape->shared_bytes > 0)
        provide_room(processor, shape->shared_bytes);
    processor->block_size = block;
    processor->thread_count = block.x * block.y * block.z;
    processor->blocks = order_blocks(&processor->random, grid);
    processor->entry = kernel->emulated;
    processor->arguments = arguments;
    processor->current = NULL;
    gangway_emulated.grid_size = grid;
    gangway_emulated.block_size = block;
    Fiber *first = kernel->flags & GANGWAY_KERNEL_COOPERATES
                       ? first_cooperating_fiber(processor)
                       : create_fiber(processor, 0, run_independent_threads);
    running = processor;
    gangway_fiber_switch(&processor->caller, first);
    running = NULL;
    return processor->fault;
}
