/* The arithmetic under managed memory: size classes, merging, and copies past the caches. */
#include "device/host_copy.h"
#include "heap/small.h"
#include "managed/twins.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static void classes_are_the_smallest_that_are_longer(void **state) {
    (void)state;
    for (size_t size = 0; size < SMALL_LIMIT; size++) {
        const size_t size_class = class_for(size);
        assert_in_range(size_class, 1, CLASS_COUNT - 1);
        assert_true(class_size(size_class) > size);
        assert_true(size_class == 1 || class_size(size_class - 1) <= size);
    }
}

static void classes_keep_alignments(void **state) {
    (void)state;
    for (size_t alignment = 16; alignment <= SPAN_MARGIN; alignment *= 2)
        for (size_t size = 0; size < SMALL_LIMIT; size += 7)
            assert_int_equal(class_size(class_for(size | (alignment - 1))) % alignment, 0);
}

static void merging_keeps_both_sides_changes(void **state) {
    (void)state;
    enum { SIZE = 100 };
    for (size_t offset = 0; offset < 8; offset++) {
        _Alignas(8) unsigned char host[SIZE + 8] = {0};
        unsigned char now[SIZE] = {0};
        const unsigned char original[SIZE] = {0};
        for (size_t i = 0; i < SIZE; i++) {
            now[i] = i % 3 == 0;
            host[offset + i] = i % 21 == 1 ? 2 : 0;
        }
        merge_changes(host + offset, now, original, SIZE);
        for (size_t i = 0; i < SIZE; i++)
            assert_int_equal(host[offset + i], i % 21 == 1 ? 2 : i % 3 == 0);
        assert_int_equal(host[offset + SIZE], 0);
    }
}

static void copies_past_the_caches_are_exact(void **state) {
    (void)state;
    unsigned char source[300];
    for (size_t i = 0; i < sizeof source; i++)
        source[i] = (unsigned char)(1 + i % 250);
    for (size_t offset = 1; offset < 70; offset += 3) {
        for (size_t size = 0; size < 220; size += 11) {
            unsigned char destination[300] = {0};
            copy_past_caches(address_of(destination + offset), address_of(source + 5), size);
            assert_int_equal(memcmp(destination + offset, source + 5, size), 0);
            assert_int_equal(destination[offset - 1] | destination[offset + size], 0);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(classes_are_the_smallest_that_are_longer),
        cmocka_unit_test(classes_keep_alignments),
        cmocka_unit_test(merging_keeps_both_sides_changes),
        cmocka_unit_test(copies_past_the_caches_are_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
