/* The data environment, on the emulated GPU: counts, sections, attachment, peeking and errors. */
#include "core/public.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

enum { ROWS = 9, COLUMNS = 12, LENGTH = ROWS * COLUMNS };

typedef struct {
    int count;
    int *values;
} Vector;

static GangwayModule module = {
    .version = GANGWAY_INTERFACE_VERSION, .targets = GANGWAY_TARGET_EMULATED, .file = "program.c"};
static const GangwaySource source = {"program.c", "main", 17, 0};
static int numbers[LENGTH];

#define SECTION(verb, array, first, length)                                                        \
    ((GangwayData){.name = #array,                                                                 \
                   .action = GANGWAY_##verb,                                                       \
                   .base = (array),                                                                \
                   .element_size = sizeof *(array),                                                \
                   .ranges = &(const GangwayRange){first, length, sizeof *(array), 0},             \
                   .rank = 1})

static GangwayRegion *begin(GangwayRegion *region, GangwayConstruct construct) {
    gangway_begin(region, &source, construct, 0, GANGWAY_ASYNC_SYNC);
    return region;
}

static void directive(GangwayConstruct construct, GangwayData *items, size_t count) {
    GangwayRegion region;
    begin(&region, construct);
    if (construct == GANGWAY_ENTER_DATA)
        gangway_enter(&region, items, count);
    else if (construct == GANGWAY_EXIT_DATA)
        gangway_exit(&region, items, count);
    else
        gangway_update(&region, items, count);
    gangway_end(&region);
}

static void finish(GangwayRegion *region, GangwayData *items, size_t count) {
    gangway_exit(region, items, count);
    gangway_end(region);
}

static int device_value(int *host) {
    int value = 0;
    acc_memcpy_from_device(&value, acc_deviceptr(host), sizeof value);
    return value;
}

static void set_device_value(int *host, int value) {
    acc_memcpy_to_device(acc_deviceptr(host), &value, sizeof value);
}

static void *device_pointer(void *host) {
    void *value = NULL;
    acc_memcpy_from_device(&value, acc_deviceptr(host), sizeof value);
    return value;
}

static int number_the_array(void **state) {
    (void)state;
    for (int i = 0; i < LENGTH; i++)
        numbers[i] = i;
    return 0;
}

static int check_nothing_is_left(void **state) {
    (void)state;
    return acc_bytesalloc() != 0;
}

static void data_moves_when_both_counts_reach_zero(void **state) {
    (void)state;
    GangwayRegion region;
    GangwayData items[] = {SECTION(COPYOUT, numbers, 0, LENGTH),
                           SECTION(COPYIN, numbers, 0, LENGTH)};
    gangway_enter(begin(&region, GANGWAY_COMPUTE), items, 2);
    assert_int_equal(address_of(items[0].device_base) % 256, 0);
    assert_int_equal(device_value(&numbers[7]), 7);
    set_device_value(&numbers[7], -1);
    acc_create(numbers + 2, 8);
    acc_copyout(numbers, sizeof numbers);
    assert_int_equal(numbers[7], 7);
    finish(&region, items, 2);
    assert_int_equal(numbers[7], -1);

    acc_copyin(numbers, sizeof numbers);
    acc_copyin(numbers, sizeof numbers);
    set_device_value(&numbers[8], -2);
    acc_copyout_finalize_async(numbers, sizeof numbers, 3);
    acc_wait(3);
    assert_int_equal(numbers[8], -2);
    assert_false(acc_is_present(numbers, 1));
}

static void sections_of_one_base_share_an_address_but_not_a_count(void **state) {
    (void)state;
    GangwayData items[] = {SECTION(COPYIN, numbers, 50, 10), SECTION(COPYIN, numbers, 5, 10)};
    directive(GANGWAY_ENTER_DATA, items, 2);
    assert_ptr_equal(items[0].device_base, items[1].device_base);
    GangwayRegion region;
    void *device = gangway_translate(begin(&region, GANGWAY_COMPUTE), "numbers", numbers, 0);
    assert_ptr_equal(device, items[0].device_base);
    assert_ptr_equal(gangway_translate_back(&region, device), numbers);
    gangway_end(&region);
    set_device_value(&numbers[5], -1);
    directive(GANGWAY_EXIT_DATA, &SECTION(COPYOUT, numbers, 5, 10), 1);
    assert_int_equal(numbers[5], -1);
    assert_int_equal(device_value(&numbers[55]), 55);
    acc_delete(numbers + 50, 10 * sizeof(int));
}

static void a_base_leads_to_the_section_of_the_innermost_construct(void **state) {
    (void)state;
    GangwayData low = SECTION(COPYIN, numbers, 0, 10);
    GangwayData high = SECTION(COPYIN, numbers, 50, 10);
    directive(GANGWAY_ENTER_DATA, &low, 1);
    directive(GANGWAY_ENTER_DATA, &high, 1);
    GangwayRegion region;
    void *outer = gangway_hold(begin(&region, GANGWAY_DATA), &low, 1);
    void *inner = gangway_hold(&region, &high, 1);
    assert_ptr_equal(gangway_translate(&region, "numbers", numbers, 0), high.device_base);
    gangway_release(&region, inner);
    assert_ptr_equal(gangway_translate(&region, "numbers", numbers, 0), low.device_base);
    gangway_release(&region, outer);
    gangway_end(&region);
    acc_delete(numbers, sizeof(int));
    acc_delete(numbers + 50, sizeof(int));
}

static void a_rectangle_updates_only_its_own_bytes(void **state) {
    (void)state;
    acc_copyin(numbers, sizeof numbers);
    memset(numbers, 0, sizeof numbers);
    const GangwayRange ranges[] = {{2, 3, COLUMNS * sizeof(int), 0}, {4, 5, sizeof(int), 0}};
    GangwayData item = SECTION(UPDATE_SELF, numbers, 0, 0);
    item.ranges = ranges;
    item.rank = 2;
    directive(GANGWAY_UPDATE, &item, 1);
    for (int i = 0; i < LENGTH; i++) {
        const bool is_inside =
            i >= 2 * COLUMNS && i < 5 * COLUMNS && i % COLUMNS >= 4 && i % COLUMNS < 9;
        assert_int_equal(numbers[i], is_inside ? i : 0);
    }
    acc_delete(numbers, sizeof numbers);
}

static void check_attached_vectors(int count) {
    Vector vectors[ROWS];
    const size_t size = (size_t)count * sizeof *vectors;
    for (int i = 0; i < count; i++)
        vectors[i] = (Vector){i, numbers + i};
    acc_copyin(vectors, size);
    int *device = acc_copyin(numbers, sizeof numbers);
    for (int i = 0; i < count; i++)
        acc_attach((void **)&vectors[i].values);
    acc_attach((void **)&vectors[0].values);
    vectors[count - 1].count = 40;
    acc_update_device(vectors, size);
    assert_int_equal(device_value(&vectors[count - 1].count), 40);
    set_device_value(&vectors[0].count, 50);
    acc_update_self(vectors, size);
    assert_int_equal(vectors[0].count, 50);
    acc_detach((void **)&vectors[0].values);
    for (int i = 0; i < count; i++) {
        assert_ptr_equal(vectors[i].values, numbers + i);
        assert_ptr_equal(device_pointer(&vectors[i].values), device + i);
    }
    acc_detach((void **)&vectors[0].values);
    assert_ptr_equal(device_pointer(&vectors[0].values), numbers);
    acc_copyout(vectors, size);
    assert_ptr_equal(vectors[count - 1].values, numbers + count - 1);
    acc_delete(numbers, sizeof numbers);
}

static void transfers_leave_attached_pointers_alone(void **state) {
    (void)state;
    check_attached_vectors(2);
    check_attached_vectors(ROWS);
}

static void rows_are_mapped_and_follow_the_host(void **state) {
    (void)state;
    int *rows[ROWS];
    for (ptrdiff_t i = 0; i < ROWS; i++)
        rows[i] = numbers + (ROWS - 1 - i) * COLUMNS;
    const GangwayRange ranges[] = {{0, ROWS, sizeof *rows, 1}, {0, COLUMNS, sizeof(int), 0}};
    GangwayData item = {"rows",           GANGWAY_COPY, .base = rows, .element_size = sizeof(int),
                        .ranges = ranges, .rank = 2};
    GangwayRegion region;
    void *held = gangway_hold(begin(&region, GANGWAY_DATA), &item, 1);
    for (int round = 0; round < 4; round++) {
        int *first = rows[0];
        rows[0] = rows[round / 2];
        rows[round / 2] = first;
        GangwayRegion inner;
        gangway_enter(begin(&inner, GANGWAY_COMPUTE), &item, 1);
        for (int i = 0; i < ROWS; i++)
            assert_ptr_equal(device_pointer(&rows[i]), acc_deviceptr(rows[i]));
        finish(&inner, &item, 1);
    }
    assert_int_equal(device_value(&rows[3][4]), rows[3][4]);
    set_device_value(&rows[3][4], -1);
    gangway_release(&region, held);
    gangway_end(&region);
    assert_ptr_equal(rows[ROWS - 1], numbers);
    assert_int_equal(rows[3][4], -1);
}

static void an_unsure_section_spares_its_neighbours(void **state) {
    (void)state;
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    int *values = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_int_equal(mprotect((char *)values + page, page, PROT_NONE), 0);
    values[3] = 3;
    GangwayData item = SECTION(COPY, values, 0, (int64_t)(page / sizeof(int) + 10));
    item.flags = GANGWAY_DATA_IMPLICIT | GANGWAY_DATA_UNSURE;
    GangwayRegion region;
    gangway_enter(begin(&region, GANGWAY_COMPUTE), &item, 1);
    assert_int_equal(device_value(&values[3]), 3);
    set_device_value(&values[4], 44);
    values[5] = 55;
    finish(&region, &item, 1);
    assert_int_equal(values[4], 44);
    assert_int_equal(values[5], 55);
    munmap(values, 2 * page);
}

static void store_nine(const void *arguments) {
    **(int *const *)arguments = 9;
}

static int peeked(GangwayRegion *region, const int *address, bool is_bound) {
    int value = -1;
    gangway_peek(region, &value, address, sizeof value, is_bound);
    return value;
}

static void a_bound_is_the_hosts_until_the_device_writes_it(void **state) {
    (void)state;
    static GangwayKernel kernel = {
        &module, {"program.c", "main", 20, 0}, "store_nine", store_nine, 0, NULL};
    Vector vector = {1, numbers};
    GangwayData items[] = {SECTION(COPYIN, &vector, 0, 1), SECTION(COPYIN, numbers, 0, LENGTH)};
    items[1].pointer = (void **)&vector.values;
    GangwayRegion region;
    gangway_enter(begin(&region, GANGWAY_COMPUTE), items, 2);
    vector.count = 2;
    assert_int_equal(peeked(&region, &vector.count, true), 2);
    assert_int_equal(peeked(&region, &vector.count, false), 1);
    assert_int_equal(peeked(&region, NULL, false), 0);

    void *device = gangway_translate(&region, "vector", &vector, GANGWAY_MAY_WRITE);
    assert_int_equal(peeked(&region, &vector.count, false), 1);
    const GangwayShape shape = {.grid = {1, 1, 1}, .block = {1, 1, 1}};
    gangway_launch(&region, &kernel, &shape, &device, sizeof device);
    assert_int_equal(peeked(&region, &vector.count, true), 9);
    assert_int_equal(peeked(&region, device, true), 9);
    int *values = NULL;
    gangway_peek(&region, &values, &vector.values, sizeof values, false);
    assert_ptr_equal(values, numbers);

    gangway_poke(&region, &vector.count, &(int){5}, sizeof(int));
    assert_int_equal(peeked(&region, &vector.count, true), 5);
    assert_int_equal(vector.count, 2);
    finish(&region, items, 2);
}

static void memory_is_reused_and_mapped_by_hand(void **state) {
    (void)state;
    assert_null(acc_malloc((size_t)1 << 50));
    void *first = acc_malloc(sizeof numbers);
    acc_free(first);
    int *device = acc_malloc(sizeof numbers);
    assert_ptr_equal(device, first);
    acc_map_data(numbers, device, sizeof numbers);
    acc_update_device(numbers, sizeof numbers);
    acc_delete_finalize(numbers, sizeof numbers);
    assert_ptr_equal(acc_hostptr(device + 6), numbers + 6);
    assert_int_equal(device_value(&numbers[6]), 6);
    acc_unmap_data(numbers);
    acc_free(device);
    acc_clear_freelists();
}

static void assert_refused(GangwayData *item, const char *expected) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    const pid_t child = fork();
    if (child == 0) {
        dup2(ends[1], STDERR_FILENO);
        GangwayRegion region;
        gangway_enter(begin(&region, GANGWAY_COMPUTE), item, 1);
        _exit(0);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    close(ends[1]);
    char message[1024] = "";
    assert_true(read(ends[0], message, sizeof message - 1) > 0);
    close(ends[0]);
    assert_int_equal(WEXITSTATUS(status), 1);
    assert_non_null(strstr(message, "program.c:17"));
    assert_non_null(strstr(message, expected));
}

static void errors_name_the_variable_and_the_line(void **state) {
    (void)state;
    assert_refused(&SECTION(PRESENT, numbers, 0, 10), "numbers is not present");
    assert_refused(&SECTION(CREATE, numbers, 0, INT64_C(1) << 42), "numbers needs");
    assert_refused(&SECTION(CREATE, numbers, 0, INT64_MAX), "the bounds of numbers");
    assert_refused(&(GangwayData){"numbers", GANGWAY_PRESENT, GANGWAY_DATA_IMPLICIT, numbers,
                                  .unknown_extent = "no bounds"},
                   "its extent is unknown: no bounds");
    acc_create(numbers, 40);
    assert_refused(&SECTION(COPY, numbers, 5, 20), "numbers is only partially present");
    assert_refused(&SECTION(COPY, numbers, 5, 20),
                   "(40 bytes), unnamed data, mapped by acc_create");
    acc_delete(numbers, 40);
}

static void declarations_outlive_a_shutdown(void **state) {
    (void)state;
    static int table[3] = {4, 5, 6};
    gangway_declare(&source, &SECTION(CREATE, table, 0, 3), 1);
    assert_int_equal(device_value(&table[1]), 5);
    acc_delete_finalize(table, sizeof table);
    acc_create(numbers, sizeof numbers);
    acc_shutdown(acc_device_nvidia);
    assert_false(acc_is_present(numbers, sizeof numbers));
    assert_int_equal(device_value(&table[2]), 6);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, number_the_array, check_nothing_is_left)

int main(void) {
    gangway_register(&module);
    const struct CMUnitTest tests[] = {
        TEST(data_moves_when_both_counts_reach_zero),
        TEST(sections_of_one_base_share_an_address_but_not_a_count),
        TEST(a_base_leads_to_the_section_of_the_innermost_construct),
        TEST(a_rectangle_updates_only_its_own_bytes),
        TEST(transfers_leave_attached_pointers_alone),
        TEST(rows_are_mapped_and_follow_the_host),
        TEST(an_unsure_section_spares_its_neighbours),
        TEST(a_bound_is_the_hosts_until_the_device_writes_it),
        TEST(memory_is_reused_and_mapped_by_hand),
        TEST(errors_name_the_variable_and_the_line),
        cmocka_unit_test(declarations_outlive_a_shutdown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
