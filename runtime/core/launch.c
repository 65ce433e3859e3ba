/* Starts kernels: on a GPU's queue, or as gangs on OpenMP's threads. */
#include "check/checker.h"
#include "check/comparison.h"
#include "core/failure.h"
#include "core/module.h"
#include "core/scratch.h"
#include "core/settings.h"
#include "managed/managed.h"
#include "memory/hooks.h"
#include "memory/unmapped.h"
#include "profile/event.h"

#include <omp.h>

static void emit_launch(EventKind kind, const Region *state, const GangwayKernel *kernel,
                        const GangwayShape *shape) {
    event_emit(&(Event){.kind = kind,
                        .source = &kernel->source,
                        .device = state->device,
                        .queue = state->queue ? state->queue->number : GANGWAY_ASYNC_SYNC,
                        .stream = state->queue ? state->queue->stream : NULL,
                        .kernel = kernel,
                        .shape = shape});
}

/* ---- On GPUs ---- */

int64_t gangway_resident_blocks(GangwayRegion *region, GangwayKernel *kernel, int64_t threads) {
    Device *device = region_of(region)->device;
    if (device->shares_memory)
        return region->cores;
    device_lock(device, &kernel->source);
    const int64_t blocks = device->operations->resident_blocks(device, kernel, threads);
    device_unlock(device);
    return blocks;
}

int64_t gangway_shared_memory(GangwayRegion *region) {
    return region_of(region)->device->description.shared_memory;
}

/* Nothing but a wait of the runtime's looks for the end of such a launch. */
static bool can_wait(const Region *state, const GangwayKernel *kernel) {
    return state->device->operations->launch_soon && kernel->flags & GANGWAY_KERNEL_IS_BRIEF &&
           state->queue->number == GANGWAY_ASYNC_SYNC && !state->has_results &&
           !state->touches_host;
}

static void submit_kernel(Region *state, GangwayKernel *kernel, const GangwayShape *shape,
                          const void *arguments, size_t size) {
    Device *device = state->device;
    if (!modules_are_bound(device))
        modules_bind(device);
    if (is_managed())
        managed_claim(state, kernel);
    data_note_launch(device, kernel->flags);
    unmapped_note_launch(state, kernel);
    const bool is_reported = event_is_wanted(EVENT_LAUNCH);
    if (is_reported)
        emit_launch(EVENT_LAUNCH, state, kernel, shape);
    if (kernel->flags & GANGWAY_KERNEL_PRINTS)
        state->touches_host = true;
    queue_note_kernel(state->queue, kernel);
    if (is_checked(device))
        check_launch(state->queue, kernel);
    const DeviceOperations *operations = device->operations;
    (!is_reported && can_wait(state, kernel) ? operations->launch_soon : operations->launch)(
        device, queue_submit(state->queue), kernel, shape, arguments, size);
    if (is_checked(device))
        check_launch_end();
    if (is_reported)
        emit_launch(EVENT_LAUNCH_END, state, kernel, shape);
    if (state->queue->signal_owner == state) {
        state->queue->signal_serial = state->queue->submitted;
        state->queue->signal_owner = NULL;
    }
    if (is_managed())
        managed_after_launch();
}

void gangway_launch(GangwayRegion *region, GangwayKernel *kernel, const GangwayShape *shape,
                    const void *arguments, size_t size) {
    Region *state = region_of(region);
    device_lock(state->device, &kernel->source);
    if (shape->grid[0] && shape->grid[1] && shape->grid[2])
        submit_kernel(state, kernel, shape, arguments, size);
    if (has_comparison)
        compare_results(state->queue);
    scratch_release(state);
    if (settings()->is_synchronous)
        queue_finish(state->queue);
    device_unlock(state->device);
}

/* ---- On CPUs ---- */

/* The first gang of a thread's share. */
static int64_t share_start(int64_t gangs, int64_t thread, int64_t threads) {
    const int64_t rest = gangs % threads;
    return thread * (gangs / threads) + (thread < rest ? thread : rest);
}

static void run_share(GangwayCpuEntry *entry, const void *arguments, int64_t gangs, int64_t thread,
                      int64_t threads) {
    const int64_t end = share_start(gangs, thread + 1, threads);
    for (int64_t gang = share_start(gangs, thread, threads); gang < end; gang++)
        entry(arguments, gang, gangs);
}

/* The gangs of a thread's share that nobody has started, in a cache line of their own. */
typedef struct {
    _Alignas(64) atomic_int_fast64_t next;
    int64_t end;
} Share;

/* A thread starts with its own share, whose data it is likely to have in its cache. Then it helps
 * with the others. */
static void run_with_help(GangwayCpuEntry *entry, const void *arguments, int64_t gangs,
                          int threads) {
    Share shares[threads];
    for (int thread = 0; thread < threads; thread++) {
        atomic_init(&shares[thread].next, share_start(gangs, thread, threads));
        shares[thread].end = share_start(gangs, thread + 1, threads);
    }
#pragma omp parallel num_threads(threads)
    for (int turn = 0; turn < threads; turn++) {
        Share *share = &shares[(omp_get_thread_num() + turn) % threads];
        while (atomic_load_explicit(&share->next, memory_order_relaxed) < share->end) {
            const int64_t gang = atomic_fetch_add_explicit(&share->next, 1, memory_order_relaxed);
            if (gang < share->end)
                entry(arguments, gang, gangs);
        }
    }
}

static atomic_bool has_lost_threads;

static void lose_threads(void) {
    has_lost_threads = true;
}

static void watch_for_forks(void) {
    (void)pthread_atfork(NULL, NULL, lose_threads);
}

/* In a forked child, libgomp would wait for ever for the threads that its parent had. */
static bool can_start_threads(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static atomic_flag has_warned = ATOMIC_FLAG_INIT;
    pthread_once(&once, watch_for_forks);
    if (has_lost_threads && !atomic_flag_test_and_set(&has_warned))
        warn("this process was forked after a multicore region, so its regions run on one thread");
    return !has_lost_threads;
}

/* Inside the program's own parallel region, the cores are taken unless it allows nesting. The team
 * has its full size even for few gangs, since libgomp ends the threads that a team leaves out. */
static int team_size(const GangwayRegion *region, int64_t gangs) {
    if (gangs <= 1 || region->cores == 1 || omp_get_active_level() >= omp_get_max_active_levels())
        return 1;
    return can_start_threads() ? region->cores : 1;
}

static void emit_cpu_launch(EventKind kind, const Region *state, const GangwayKernel *kernel,
                            int64_t gangs, int threads) {
    const GangwayShape shape = {.grid = {gangs > UINT32_MAX ? UINT32_MAX : (uint32_t)gangs, 1, 1},
                                .block = {(uint32_t)(gangs < threads ? gangs : threads), 1, 1},
                                .workers = 1,
                                .vector_length = 1};
    emit_launch(kind, state, kernel, &shape);
}

void gangway_launch_cpu(GangwayRegion *region, GangwayKernel *kernel, GangwayCpuEntry *entry,
                        int64_t gangs, const void *arguments) {
    Region *state = region_of(region);
    if (has_comparison) {
        compare_run_on_cpu(region, kernel, entry, gangs, arguments);
        return;
    }
    const int threads = team_size(region, gangs);
    const bool is_reported = event_is_wanted(EVENT_LAUNCH) && gangs > 0;
    if (is_reported)
        emit_cpu_launch(EVENT_LAUNCH, state, kernel, gangs, threads);
    if (threads == 1) {
        for (int64_t gang = 0; gang < gangs; gang++)
            entry(arguments, gang, gangs);
    } else if (kernel->flags & GANGWAY_KERNEL_IS_UNEVEN && gangs > threads) {
        run_with_help(entry, arguments, gangs, threads);
    } else {
#pragma omp parallel num_threads(threads)
        run_share(entry, arguments, gangs, omp_get_thread_num(), omp_get_num_threads());
    }
    if (is_reported)
        emit_cpu_launch(EVENT_LAUNCH_END, state, kernel, gangs, threads);
    if (state->host_scratch)
        scratch_release_host(state);
}
