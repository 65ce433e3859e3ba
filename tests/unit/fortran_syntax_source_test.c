/* From a file's bytes to its statements. These are written with a bar after each, a label in front,
 * and @ before a directive. */
#include "front/fortran/syntax/source.h"

#include <glib.h>
#include <glib/gstdio.h>
#include <setjmp.h>
#include <string.h>

#include <cmocka.h>

static const FOptions free_form = {0};
static const FOptions fixed_form = {.is_fixed_form = true, .line_length = 72};

static const char *outline(const FSource *source) {
    const char *text = "";
    FOR_EACH (statement, source->statements) {
        const char *label =
            (*statement)->label == 0 ? "" : arena_format("%u ", (*statement)->label);
        text = arena_format("%s%s%s%s|", text, label, (*statement)->is_directive ? "@" : "",
                            (*statement)->text + strspn((*statement)->text, " "));
    }
    return text;
}

static const FSource *read_text(const FOptions *options, const char *text) {
    return f_read_source("test.f", text, strlen(text), options);
}

static void check(const FOptions *options, const char *text, const char *expected) {
    const size_t errors = error_count();
    assert_string_equal(outline(read_text(options, text)), expected);
    assert_int_equal(error_count(), errors);
}

static void check_position(Position position, const char *file, uint32_t line, uint32_t column) {
    assert_string_equal(position.file, file);
    assert_int_equal(position.line, line);
    assert_int_equal(position.column, column);
}

static void free_statements(void **state) {
    (void)state;
    check(&free_form, "a = 1; 10 b = ';!' ! c; d\n;;", "a = 1|10 b = ';!'|");
    check(&free_form, "a = b &  ! one\n\n ! two\n + c&\n  &d", "a = b  + cd|");
    check(&free_form, "s = 'it''s ! &\n  & so&\n   on'", "s = 'it''s !  soon'|");
    check(&free_form, "1 format(3h'!;,i2) ! c\ncharacter*4 h ! c",
          "1 format(3h'!;,i2)|character*4 h|");
    check(&(FOptions){.backslash_escapes = true}, "s = 'a\\'!' ! c", "s = 'a\\'!'|");
    check(&(FOptions){.line_length = 5}, "a = 12\n!$acc wait(12)", "a = 1|@wait(12)|");
}

static void free_directives(void **state) {
    (void)state;
    check(&free_form, "\t!$ACC data & ! c\n\n! d\n!$omp x\n!$acc copy(a&\n!$acc&b) ! e\n",
          "@data  copy(ab)|");
    check(&free_form, "!$acc loop &\n!$acc &\n!$acc  & gang", "@loop  gang|");
    check(&free_form, "! $acc a\n!!$acc b\n!GCC$ ivdep\nx = 1 !$acc c\n!$ y = 2", "x = 1|");
    check(&(FOptions){.has_openmp = true}, "!$ y = &\n!$& 2\n!$omp barrier", "y =  2|");
}

static void fixed_statements(void **state) {
    (void)state;
    check(&fixed_form, "c a\n* b\nD     x = 1\n 1 0  do 20 i\n  ! c\n     !  = 1, 2\n     0y = 2",
          "10 do20i=1,2|y=2|");
    check(&fixed_form, "10\ta = 1\n\t1 + 2\n\tb = 3", "10 a=1+2|b=3|");
    check(&fixed_form, arena_format("%-72sSEQ00010\n", "      a = 1"), "a=1|");
    check(&fixed_form, "      s = 'a\n     &b'", arena_format("s='%-61sb'|", "a"));
    check(&fixed_form, "      call f(4h a'!, 2)\n      real*8 h x\n      data k/2*2h; /",
          "callf(4h a'!,2)|real*8hx|datak/2*2h; /|");
    check(&(FOptions){.is_fixed_form = true, .has_openmp = true, .takes_d_lines = true},
          "c$ 10 a = 1\n!$   & + 2\nc$omp barrier\nd     b = 3", "10 a=1+2|b=3|");
}

static void fixed_directives(void **state) {
    (void)state;
    check(&fixed_form, "C$ACC data\nc x\n*$acc+copy(a b,\n!$acc1 c) ! d\nc$acc0wait\n!$acc\twait",
          "@data copy(ab,c)|@wait|@wait|");
    check(&fixed_form, arena_format("%-72s&\n%-72sJACOBI.7", "!$acc loop", "!$acc&gang"),
          arena_format("@%-66sgang|", "loop"));
}

static void saved_files(void **state) {
    (void)state;
    check(&free_form, "\xEF\xBB\xBF!$acc loop &\r\n!$acc gang\r\n\f\n! \xE9\xFF\nend",
          "@loop  gang|end|");
    static const char wide[] = "\xFF\xFE"
                               "e\0n\0d\0\r\0\n\0";
    assert_string_equal(outline(f_read_source("test.f", wide, sizeof(wide) - 1, &free_form)),
                        "end|");
}

static void positions(void **state) {
    (void)state;
    const FSource *source = read_text(&free_form, "a = &\n# 12 \"x\\\\y.h\" 1\n   b; c = 1\n");
    assert_int_equal(source->lines.count, 2);
    assert_int_equal(source->statements.count, 2);
    const FText *first = LIST_AT(source->statements, 0);
    check_position(f_text_position(first, 2), "test.f", 1, 3);
    check_position(f_text_position(first, strlen(first->text) - 1), "x\\y.h", 12, 4);
    assert_int_equal(first->last_line, LIST_AT(source->statements, 1)->first_line);
    source = read_text(&fixed_form, "      a =  b");
    check_position(f_text_position(LIST_AT(source->statements, 0), 2), "test.f", 1, 12);
}

static void include_lines(void **state) {
    (void)state;
    char *directory = g_dir_make_tmp(NULL, NULL);
    const char *path = arena_format("%s/part.h", directory);
    FOptions options = {0};
    LIST_APPEND(&options.include_directories, directory);
    assert_true(g_file_set_contents(path, "\nb = 2", -1, NULL));
    const FSource *source = read_text(&options, "a = 1\n INCLUDE 'part.h' ! c\ninclude = 'x'");
    assert_string_equal(outline(source), "a = 1|b = 2|include = 'x'|");
    check_position(f_text_position(LIST_AT(source->statements, 1), 0), path, 2, 1);
    check_position(f_text_position(LIST_AT(source->statements, 2), 0), "test.f", 3, 1);
    assert_false(source->is_incomplete);
    assert_true(read_text(&options, "include 'absent.h'")->is_incomplete);
    assert_true(g_file_set_contents(path, "include \"part.h\"", -1, NULL));
    assert_true(read_text(&options, "include 'part.h'")->is_incomplete);
    g_remove(path);
    g_rmdir(directory);
    g_free(directory);
}

static void broken_lines(void **state) {
    (void)state;
    const struct {
        const FOptions *options;
        const char *text;
    } cases[] = {
        {&free_form, "!$acc loop &"},
        {&free_form, "!$acc loop &\ngang"},
        {&free_form, "!$acc loop\n!$acc& gang"},
        {&free_form, "a = &\n!$acc wait\n1"},
        {&free_form, "!$acc\xC2\xA0wait"},
        {&free_form, " \xC2\xA0 !$acc wait"},
        {&fixed_form, "c$acc\xC2\xA0wait"},
        {&fixed_form, "c$accwait"},
        {&fixed_form, "      a =\nc$acc wait\n     & 1"},
        {&fixed_form, arena_format("%-72sprivate(t1)", "c$acc loop")},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        const size_t errors = error_count();
        assert_true(read_text(cases[index].options, cases[index].text)->has_directives);
        assert_int_equal(error_count(), errors + 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(free_statements),  cmocka_unit_test(free_directives),
        cmocka_unit_test(fixed_statements), cmocka_unit_test(fixed_directives),
        cmocka_unit_test(saved_files),      cmocka_unit_test(positions),
        cmocka_unit_test(include_lines),    cmocka_unit_test(broken_lines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
