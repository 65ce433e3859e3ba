/* Regions, queues, launches and device selection, through the interface that generated code uses.
 * The emulated GPU puts its work off until a wait, so missing order shows as a wrong value. */
#include "core/public.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

static int32_t shared_variable;
static void *const shared_address = &shared_variable;
static void *shared_slot;
static const GangwayGlobal globals[] = {
    {"shared_variable", &shared_address, "slot", &shared_slot, GANGWAY_VARIABLE}};
static GangwayModule module = {
    .version = GANGWAY_INTERFACE_VERSION,
    .targets = GANGWAY_TARGET_EMULATED | GANGWAY_TARGET_MULTICORE | GANGWAY_TARGET_HOST,
    .file = __FILE__,
    .globals = globals,
    .global_count = 1,
};
static const GangwaySource source = {__FILE__, "test", __LINE__, 0};
static const GangwayShape one_thread = {{1, 1, 1}, {1, 1, 1}, 0, 1, 1};

/* Each launch appends a decimal digit, so a number records their order. */
typedef struct {
    int64_t *number;
    int64_t digit;
} Appending;

static void append(const void *arguments) {
    const Appending *appending = arguments;
    *appending->number = *appending->number * 10 + appending->digit;
}

static void append_shared(const void *arguments) {
    const int32_t *value = shared_slot;
    append(&(Appending){((const Appending *)arguments)->number, value ? *value : 9});
}

static GangwayKernel append_kernel = {.module = &module, .name = "append", .emulated = append};
static GangwayKernel shared_kernel = {
    .module = &module, .name = "append_shared", .emulated = append_shared};

static int64_t trace;

static void launch(GangwayKernel *kernel, int64_t digit, uint32_t flags, int64_t async) {
    GangwayRegion region;
    gangway_begin(&region, &source, GANGWAY_COMPUTE, flags, async);
    gangway_launch(&region, kernel, &one_thread, &(Appending){&trace, digit}, sizeof(Appending));
    gangway_end(&region);
}

static int reset(void **state) {
    (void)state;
    acc_set_device_num(0, acc_device_emulated);
    acc_set_default_async(acc_async_default);
    acc_wait_all();
    trace = 0;
    return 0;
}

static void a_wait_covers_only_its_queue(void **state) {
    (void)state;
    launch(&append_kernel, 1, 0, 1);
    launch(&append_kernel, 2, 0, 2);
    assert_int_equal(trace, 0);
    acc_wait(2);
    assert_int_equal(trace, 2);
    acc_wait_all();
    assert_int_equal(trace, 21);
}

static void an_asynchronous_wait_orders_queues(void **state) {
    (void)state;
    launch(&append_kernel, 1, 0, 1);
    acc_wait_async(1, 2);
    launch(&append_kernel, 2, 0, 2);
    acc_wait_all_async(3);
    launch(&append_kernel, 3, 0, 3);
    assert_int_equal(trace, 0);
    acc_wait(3);
    assert_int_equal(trace, 123);
}

static void a_skipped_wait_keeps_the_order(void **state) {
    (void)state;
    launch(&append_kernel, 1, GANGWAY_REGION_SKIPS_WAIT, GANGWAY_ASYNC_SYNC);
    launch(&append_kernel, 2, 0, 5);
    assert_int_equal(trace, 0);
    acc_wait(5);
    assert_int_equal(trace, 12);
    launch(&append_kernel, 3, GANGWAY_REGION_SKIPS_WAIT, GANGWAY_ASYNC_SYNC);
    gangway_settle();
    assert_int_equal(trace, 123);
    launch(&append_kernel, 4, GANGWAY_REGION_SKIPS_WAIT, GANGWAY_ASYNC_SYNC);
    acc_set_device_num(1, acc_device_nvidia);
    assert_int_equal(trace, 1234);
}

static void the_default_queue_can_be_chosen(void **state) {
    (void)state;
    acc_set_default_async(7);
    acc_set_default_async(acc_async_noval);
    assert_int_equal(acc_get_default_async(), 7);
    launch(&append_kernel, 1, 0, GANGWAY_ASYNC_NOVAL);
    int queues[] = {acc_async_sync, 7};
    assert_int_equal(acc_wait_any(1, queues), -1);
    assert_int_equal(acc_wait_any(2, queues), 1);
    assert_int_equal(trace, 1);
    acc_set_default_async(acc_async_sync);
    launch(&append_kernel, 2, 0, GANGWAY_ASYNC_NOVAL);
    assert_int_equal(trace, 12);
}

static void append_to_result(int64_t *destination, int64_t digit, uint32_t flags, int64_t async) {
    GangwayRegion region;
    gangway_begin(&region, &source, GANGWAY_COMPUTE, flags, async);
    const Appending arguments = {gangway_result(&region, destination, sizeof *destination), digit};
    gangway_launch(&region, &append_kernel, &one_thread, &arguments, sizeof arguments);
    gangway_end(&region);
}

static void results_arrive_with_the_wait(void **state) {
    (void)state;
    int64_t number = 1;
    append_to_result(&number, 2, 0, 1);
    append_to_result(&number, 3, 0, 1);
    assert_int_equal(number, 1);
    acc_wait(1);
    assert_int_equal(number, 123);
    append_to_result(&number, 4, GANGWAY_REGION_SKIPS_WAIT, GANGWAY_ASYNC_SYNC);
    assert_int_equal(number, 1234);
}

static void a_region_on_the_host_follows_its_queue(void **state) {
    (void)state;
    launch(&append_kernel, 1, 0, 4);
    GangwayRegion region;
    gangway_begin(&region, &source, GANGWAY_COMPUTE, GANGWAY_REGION_ON_HOST, 4);
    assert_int_equal(region.target, GANGWAY_TARGET_HOST);
    assert_int_equal(trace, 1);
    gangway_end(&region);
}

static void slots_follow_the_present_table(void **state) {
    (void)state;
    launch(&shared_kernel, 0, 0, 1);
    shared_variable = 4;
    acc_copyin(&shared_variable, sizeof shared_variable);
    shared_variable = 5;
    launch(&shared_kernel, 0, 0, GANGWAY_ASYNC_SYNC);
    acc_delete(&shared_variable, sizeof shared_variable);
    launch(&shared_kernel, 0, 0, GANGWAY_ASYNC_SYNC);
    acc_copyin(&shared_variable, sizeof shared_variable);
    launch(&shared_kernel, 0, 0, GANGWAY_ASYNC_SYNC);
    acc_shutdown(acc_device_nvidia);
    launch(&shared_kernel, 0, 0, GANGWAY_ASYNC_SYNC);
    assert_int_equal(trace, 94959);
}

static void count_visit(const void *arguments, int64_t gang, int64_t gangs) {
    int64_t *const *visits = arguments;
    (*visits)[gang] += gangs;
}

static void cpu_cores_run_each_gang_once(void **state) {
    (void)state;
    acc_set_device_type(acc_device_multicore);
    for (int64_t gangs = 0; gangs < 8; gangs++) {
        GangwayRegion region;
        gangway_begin(&region, &source, GANGWAY_COMPUTE, 0, GANGWAY_ASYNC_SYNC);
        assert_int_equal(region.cores, 3);
        int64_t visits[8] = {0};
        int64_t *const arguments = visits;
        const int64_t *copy = gangway_scratch_copy(&region, "gangs", &gangs, sizeof gangs);
        assert_int_equal(*gangway_counter(&region), 0);
        assert_int_equal(address_of(copy) % 256, 0);
        assert_int_equal(*copy, gangs);
        gangway_launch_cpu(&region, &append_kernel, count_visit, gangs, &arguments);
        gangway_end(&region);
        for (int64_t gang = 0; gang < 8; gang++)
            assert_int_equal(visits[gang], gang < gangs ? gangs : 0);
    }
}

static void *choose_first_device(void *inherited) {
    *(int *)inherited = acc_get_device_num(acc_device_nvidia);
    acc_set_device_num(0, acc_device_nvidia);
    return NULL;
}

static void each_thread_has_its_own_device(void **state) {
    (void)state;
    acc_set_device_num(1, acc_device_nvidia);
    int inherited = -1;
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, choose_first_device, &inherited), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    assert_int_equal(inherited, 1);
    assert_int_equal(acc_get_device_num(acc_device_nvidia), 1);
}

static void only_what_all_modules_have_is_offered(void **state) {
    (void)state;
    GangwayModule library = {
        .version = GANGWAY_INTERFACE_VERSION, .targets = GANGWAY_TARGET_HOST, .file = "library.c"};
    gangway_register(&library);
    assert_int_equal(acc_get_num_devices(acc_device_nvidia), 0);
    assert_int_equal(acc_get_num_devices(acc_device_host), 1);
    gangway_unregister(&library);
    assert_int_equal(acc_get_num_devices(acc_device_nvidia), 2);
    assert_int_equal(acc_get_device_num(acc_device_radeon), -1);
}

int main(void) {
    clearenv();
    setenv("GANGWAY_EMULATE_DEVICES", "2", 1);
    setenv("ACC_NUM_CORES", "3", 1);
    gangway_register(&module);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_wait_covers_only_its_queue, reset),
        cmocka_unit_test_setup(an_asynchronous_wait_orders_queues, reset),
        cmocka_unit_test_setup(a_skipped_wait_keeps_the_order, reset),
        cmocka_unit_test_setup(the_default_queue_can_be_chosen, reset),
        cmocka_unit_test_setup(results_arrive_with_the_wait, reset),
        cmocka_unit_test_setup(a_region_on_the_host_follows_its_queue, reset),
        cmocka_unit_test_setup(slots_follow_the_present_table, reset),
        cmocka_unit_test_setup(cpu_cores_run_each_gang_once, reset),
        cmocka_unit_test_setup(each_thread_has_its_own_device, reset),
        cmocka_unit_test_setup(only_what_all_modules_have_is_offered, reset),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
