/* Which constructs skip their wait, and where the host settles. An outline is written as text:
 *
 *   k  a compute construct    s  a plain statement    o  an observer
 *   x  an observer before which no call can be put
 *   (...) a loop    <...> a loop whose header observes    [...] a branch    {...} a sequence
 *
 * The result is the same text, with K for a construct that skips, and ! before each settle. */
#include "passes/passes.h"

#include <glib.h>
#include <setjmp.h>
#include <string.h>

#include <cmocka.h>

static const char closers[] = ")>]}";
static const char openers[] = "(<[{";

static IrOutline *read_outline(IrUnit *unit, const char **text) {
    char letter = *(*text)++;
    IrOutline *node = NEW(IrOutline);
    node->position.column = (uint32_t)letter;
    node->touches_everything = strchr("ox<", letter) != NULL;
    node->accepts_call = letter != 'x';
    if (letter == 'k') {
        node->kind = IR_OUTLINE_CONSTRUCT;
        node->construct = ir_new_construct(unit, IR_PARALLEL, "f", NO_POSITION);
    } else if (strchr(openers, letter) != NULL) {
        node->kind = letter == '[' ? IR_OUTLINE_BRANCH : IR_OUTLINE_LOOP;
        if (letter == '{')
            node->kind = IR_OUTLINE_SEQUENCE;
        while (strchr(closers, **text) == NULL)
            LIST_APPEND(&node->children, read_outline(unit, text));
        ++*text;
    }
    return node;
}

static void write_outline(GString *text, const IrOutline *node) {
    char letter = (char)node->position.column;
    if (node->settles_first)
        g_string_append_c(text, '!');
    if (node->construct != NULL && node->construct->skips_wait)
        letter = 'K';
    g_string_append_c(text, letter);
    FOR_EACH (child, node->children)
        write_outline(text, *child);
    const char *opener = strchr(openers, letter);
    if (opener != NULL)
        g_string_append_c(text, closers[opener - openers]);
}

static void check(const char *outline, const char *expected) {
    IrUnit *unit = ir_new_unit("id", "a.c", IR_TARGET_GPU);
    IrOutline *body = read_outline(unit, &outline);
    IrProcedure procedure = {"f", .body = body};
    LIST_APPEND(&unit->procedures, &procedure);
    skip_waits(unit, &(PassOptions){0});
    g_autoptr(GString) text = g_string_new("");
    write_outline(text, body);
    assert_string_equal(text->str, expected);
}

static void settles_before_each_first_observer(void **state) {
    (void)state;
    check("{o(ksk)soo}", "{o(KsK)s!oo}");
    check("{(o{k[o]})o}", "{(!o{K[!o]})!o}");
    check("{(k)[o]o}", "{(K)[!o]!o}");
    check("{[{(k)o}]o}", "{[{(K)!o}]!o}");
    check("{(k)(x)x}", "{(K)!(x)x}");
}

static void waits_where_no_call_can_be_put(void **state) {
    (void)state;
    check("{<k>o}", "{<k>o}");
    check("{(xk)o}", "{(xk)o}");
    check("{(k)[o]x}", "{(k)[o]x}");
    check("{(k)<k>o}", "{(K)!<k>o}");
}

static void the_last_launch_waits(void **state) {
    (void)state;
    check("{ko}", "{ko}");
    check("{ksko}", "{Ksk!o}");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(settles_before_each_first_observer),
        cmocka_unit_test(waits_where_no_call_can_be_put),
        cmocka_unit_test(the_last_launch_waits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
