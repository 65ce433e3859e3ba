/* The driver's reading of command lines, and its stored record of routines. */
#include "driver/compile.h"
#include "driver/linkable.h"
#include "driver/response_file.h"

#include <setjmp.h>
#include <string.h>

#include <cmocka.h>

static Options parse(const char *line) {
    Options options = {0};
    assert_true(parse_options(&options, split_words(line, " ")));
    return options;
}

static void assert_words(StringList words, const char *expected) {
    const char *text = "";
    FOR_EACH (word, words)
        text = arena_format("%s%s%s", text, word == words.items ? "" : " ", *word);
    assert_string_equal(text, expected);
}

static void separate_values_are_not_files(void **state) {
    (void)state;
    Options options = parse("-I a.c -include b.c -MF c.c -Xlinker d.c -o e.c --param f.c -l m g.c "
                            "-undef -u h.c -Wl,-z,now -fnew-flag -Wall -march=native");
    assert_words(words_with(&options, ROLE_INPUT), "g.c");
    assert_words(words_with(&options, ROLE_LANGUAGE), "-I a.c -include b.c -undef -fnew-flag");
    assert_words(words_with(&options, ROLE_LINK), "-Xlinker d.c -l m -u h.c -Wl,-z,now");
    assert_words(words_with(&options, ROLE_CODE), "--param f.c -march=native");
    assert_string_equal(options.output, "e.c");
}

static void settings_add_up(void **state) {
    (void)state;
    Options options =
        parse("-acc=gpu -gpu=cc80,nofma -acc=host,noautopar -gpu=cc90,maxregcount:64");
    assert_int_equal(options.named_targets, IR_TARGET_GPU | IR_TARGET_HOST);
    assert_int_equal(options.gpu.architectures.count, 2);
    assert_int_equal(options.gpu.architectures.items[1], 90);
    assert_int_equal(options.gpu.max_registers, 64);
    assert_true(options.gpu.no_fma);
    assert_false(options.passes.autopar);
}

static void vendor_options_become_gcc_options(void **state) {
    (void)state;
    Options options = parse("-ta=tesla:cc70,lineinfo,multicore -fast -Mnofma -mp -tp zen2 -Minfo");
    assert_true(options.openacc && options.adds_default_targets && options.shows_remarks);
    assert_true(options.gpu.line_info && options.gpu.no_fma);
    assert_int_equal(options.gpu.architectures.items[0], 70);
    assert_words(words_with(&options, ~(Roles)0), "-O3 -ffp-contract=off -fopenmp -march=znver2");
}

static void languages_follow_suffixes_and_x(void **state) {
    (void)state;
    Options options = parse("a.c b.cc c.o -xc d.o -x none e.o f.h");
    const Language expected[] = {LANGUAGE_C, LANGUAGE_CPLUSPLUS, LANGUAGE_OTHER,
                                 LANGUAGE_C, LANGUAGE_OTHER,     LANGUAGE_HEADER};
    assert_int_equal(count_inputs(&options), COUNT_OF(expected));
    size_t index = 0;
    FOR_EACH (argument, options.arguments) {
        if (argument->role == ROLE_INPUT && index < COUNT_OF(expected))
            assert_int_equal(argument->language, expected[index++]);
    }
}

static void response_files_keep_any_word(void **state) {
    (void)state;
    StringList words = {0};
    ADD(&words, "plain", "a b", "", "'\"\\", "two\nlines");
    const char *path = scratch_path("words");
    const char *text = response_file_text(words);
    assert_true(write_file(path, text, strlen(text)));
    StringList again = expand_response_files(split_words(arena_format("@%s", path), ""));
    assert_int_equal(again.count, words.count);
    for (size_t index = 0; index < words.count; index++)
        assert_string_equal(again.items[index], words.items[index]);
}

/* Objects that users keep hold these bytes: they must always be read this way. */
static const char first_format[] =
    "GANGWAY\000\001\000\000\000C\000\000\000id\000a.c\000\000"
    "\003\000\000\000f\000\002\000_Z1g\000g\000a.c\000\000\007\000\000\000"
    "\003\000\000\000\003\000\000\000\013\007\005\033Z\000\000\000\004\000\000\000\000\000\000\000"
    "K\000\000\000IR0\054\017\007\003\000\000\000\000\000";

static void the_first_format_is_read(void **state) {
    (void)state;
    LinkableList units = {0};
    assert_true(read_linkables(&units, (Bytes){first_format, sizeof first_format - 1}, "a.o"));
    assert_int_equal(units.count, 1);
    const Linkable *unit = units.items[0];
    assert_string_equal(unit->id, "id");
    assert_string_equal(unit->path, "a.c");
    assert_int_equal(unit->kinds, CODE_GPU | CODE_CPU);
    assert_words(unit->exports, "f");
    assert_string_equal(unit->imports.items[0].symbol, "_Z1g");
    assert_int_equal(unit->imports.items[0].call.line, 7);
    assert_true(imports_gpu_code(unit) && unit->gpu.no_fma);
    assert_int_equal(unit->gpu.architectures.items[0], 90);
    assert_int_equal(unit->code_architecture, 75);
    assert_memory_equal(unit->code.bytes, "IR", 2);
}

static void a_cut_record_is_refused(void **state) {
    (void)state;
    for (size_t size = 1; size + 8 < sizeof first_format - 1; size++) {
        LinkableList units = {0};
        assert_false(read_linkables(&units, (Bytes){first_format, size}, "a.o"));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(separate_values_are_not_files),
        cmocka_unit_test(settings_add_up),
        cmocka_unit_test(vendor_options_become_gcc_options),
        cmocka_unit_test(languages_follow_suffixes_and_x),
        cmocka_unit_test(response_files_keep_any_word),
        cmocka_unit_test(the_first_format_is_read),
        cmocka_unit_test(a_cut_record_is_refused),
    };
    return begin_work() ? cmocka_run_group_tests(tests, NULL, NULL) : 1;
}
