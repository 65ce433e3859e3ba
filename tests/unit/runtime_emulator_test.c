/* The emulated GPU: its order of threads, barriers, shuffles, faults and deferred work. */
#include "core/device.h"
#include "device/emulated_fault.h"
#include "device/emulated_grid.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

enum { CELL_COUNT = 1 << 16, STACK_SIZE = 1 << 20 };

static uint64_t cells[CELL_COUNT];
static size_t steps;

static uint32_t thread_number(void) {
    const GangwayEmulatedThread *at = &gangway_emulated;
    return (at->thread.z * at->block_size.y + at->thread.y) * at->block_size.x + at->thread.x;
}

static size_t cell_number(void) {
    const GangwayEmulatedThread *at = &gangway_emulated;
    const size_t block =
        (at->block.z * at->grid_size.y + at->block.y) * at->grid_size.x + at->block.x;
    return block * at->block_size.x * at->block_size.y * at->block_size.z + thread_number();
}

static const char *run(uint64_t seed, GangwayEmulatedEntry *entry, uint32_t flags,
                       GangwayShape shape) {
    memset(cells, 0, sizeof cells);
    steps = 0;
    return processor_run(processor_create(seed, STACK_SIZE),
                         &(GangwayKernel){.emulated = entry, .flags = flags}, &shape, NULL);
}

static const char *cooperate(GangwayEmulatedEntry *entry, uint32_t blocks, uint32_t threads) {
    return run(1, entry, GANGWAY_KERNEL_COOPERATES,
               (GangwayShape){.grid = {blocks, 1, 1}, .block = {threads, 1, 1}});
}

static void count_visit(const void *arguments) {
    (void)arguments;
    cells[cell_number()]++;
}

static void every_thread_runs_once(void **state) {
    (void)state;
    const GangwayShape shape = {.grid = {67, 3, 3}, .block = {7, 5, 2}};
    for (uint32_t flags = 0; flags <= GANGWAY_KERNEL_COOPERATES; flags++) {
        assert_null(run(5, count_visit, flags, shape));
        for (size_t i = 0; i < CELL_COUNT; i++)
            assert_int_equal(cells[i], i < (size_t)67 * 9 * 70);
    }
}

static void note_turn(const void *arguments) {
    (void)arguments;
    cells[steps++] = cell_number();
}

static void order_follows_from_the_seed(void **state) {
    (void)state;
    static uint64_t first[CELL_COUNT];
    const GangwayShape shape = {.grid = {9, 1, 1}, .block = {64, 1, 1}};
    assert_null(run(1, note_turn, 0, shape));
    memcpy(first, cells, sizeof cells);
    assert_null(run(1, note_turn, 0, shape));
    assert_memory_equal(first, cells, sizeof cells);
    assert_null(run(2, note_turn, 0, shape));
    assert_memory_not_equal(first, cells, sizeof cells);
}

static void reverse_first_fifty(const void *arguments) {
    (void)arguments;
    static uint64_t shared[50];
    if (thread_number() >= 50)
        return;
    shared[thread_number()] = cell_number();
    gangway_emulated_block_barrier();
    cells[cell_number()] = shared[49 - thread_number()];
}

static void barrier_ignores_ended_threads(void **state) {
    (void)state;
    assert_null(cooperate(reverse_first_fifty, 3, 100));
    for (size_t i = 0; i < 300; i++)
        assert_int_equal(cells[i], i % 100 < 50 ? i / 100 * 100 + 49 - i % 100 : 0);
}

static void sum_by_eights(const void *arguments) {
    (void)arguments;
    const uint32_t lane = thread_number() % 32;
    uint64_t total = cell_number();
    for (uint32_t distance = 4; distance > 0; distance /= 2)
        total += gangway_emulated_shuffle(0xffU << (lane & 24), total, lane ^ distance);
    cells[cell_number()] = total;
}

static void shuffles_keep_to_their_masks(void **state) {
    (void)state;
    assert_null(cooperate(sum_by_eights, 2, 72));
    for (size_t i = 0; i < 144; i++)
        assert_int_equal(cells[i], i / 8 * 64 + 28);
}

static void count_even_lanes(const void *arguments) {
    (void)arguments;
    if (thread_number() % 2)
        return;
    steps++;
    gangway_emulated_warp_barrier(UINT32_MAX);
    cells[cell_number()] = steps;
}

static void warp_barrier_ignores_ended_threads(void **state) {
    (void)state;
    assert_null(cooperate(count_even_lanes, 1, 32));
    for (size_t i = 0; i < 32; i += 2)
        assert_int_equal(cells[i], 16);
}

static void wait_apart(const void *arguments) {
    (void)arguments;
    if (thread_number() == 0)
        gangway_emulated_warp_barrier(UINT32_MAX);
    else
        gangway_emulated_block_barrier();
}

static void deadlock_is_a_fault(void **state) {
    (void)state;
    assert_non_null(strstr(cooperate(wait_apart, 1, 32), "deadlock"));
}

static void store_astray(const void *arguments) {
    (void)arguments;
    *(volatile int *)pointer_to(cells[0] + 8) = 1;
}

static void bad_access_is_a_fault(void **state) {
    (void)state;
    catch_kernel_faults();
    assert_non_null(strstr(cooperate(store_astray, 1, 32), "illegal memory access"));
}

static void work_waits_to_be_asked_for(void **state) {
    (void)state;
    const DeviceOperations *kind = &emulated_operations;
    Device *device = device_get(kind, 0);
    device_open(device, NULL);
    Stream *first = kind->create_stream(device, false);
    Stream *second = kind->create_stream(device, false);
    const Address memory = kind->allocate(device, MEMORY_DEVICE, sizeof(int));
    int sent = 1;
    int received = 0;
    const Transfer back = {memory, address_of(&received), sizeof received, 1, 0};

    kind->poison(device, second, memory, sizeof sent);
    assert_true(
        kind->upload(device, first, &(Transfer){memory, address_of(&sent), sizeof sent, 1, 0}));
    kind->download(device, second, &back);
    assert_int_equal(received, 0);
    assert_null(kind->finish(device, second));
    assert_int_equal(received, -1);

    sent = 2;
    kind->order(device, second, first);
    kind->download(device, second, &back);
    assert_false(kind->test(device, second));
    assert_true(kind->test(device, second));
    assert_int_equal(received, sent);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_thread_runs_once),
        cmocka_unit_test(order_follows_from_the_seed),
        cmocka_unit_test(barrier_ignores_ended_threads),
        cmocka_unit_test(shuffles_keep_to_their_masks),
        cmocka_unit_test(warp_barrier_ignores_ended_threads),
        cmocka_unit_test(deadlock_is_a_fault),
        cmocka_unit_test(bad_access_is_a_fault),
        cmocka_unit_test(work_waits_to_be_asked_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
