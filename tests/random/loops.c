/* Opens and closes loops. A directive is written when its loop closes, since the body adds clauses.
 * A comment marks each loop that the compiler must judge, for the count of those that it spreads.
 */
#include "generator.h"

#include <string.h>

int64_t trips_from(int depth) {
    int64_t trips = 1;
    for (; depth < generator.depth; depth++)
        trips *= generator.largest[generator.loops[depth].size];
    return MAX(trips, 1);
}

bool fits(Size size) {
    return generator.depth < DEPTH_LIMIT && trips_from(0) * generator.largest[size] <= WORK_LIMIT;
}

Size any_size(void) {
    for (;;) {
        const Size size = WEIGHTED(10, 8, 6, 2, 1);
        if (fits(size))
            return size;
    }
}

bool is_independent_from(int depth) {
    for (; depth < generator.depth; depth++)
        if (generator.loops[depth].mode == INDEPENDENT)
            return true;
    return false;
}

/* In `parallel`, every gang would run a loop that is not spread over them. */
static bool must_take_gangs(void) {
    return generator.place == IN_PARALLEL && generator.depth == 0;
}

/* Inside sequential loops, `kernels` would launch a loop so often that the test took minutes. */
static bool would_launch_often(void) {
    bool is_sequential = false;
    for (const Loop *loop = generator.loops; loop < generator.loops + generator.depth; loop++)
        is_sequential |= loop->is_reckless || loop->mode == SEQUENTIAL;
    return generator.place == IN_KERNELS && is_sequential && trips_from(0) > 1200;
}

static Mode any_mode(bool may_be_independent) {
    if (generator.place == ON_HOST)
        return UNMARKED;
    if (must_take_gangs())
        return INDEPENDENT;
    if (generator.is_textbook) {
        const bool is_marked = generator.depth < 2 && may_be_independent && chance(25);
        return is_marked || (generator.is_combined && generator.depth == 0) ? INDEPENDENT
                                                                            : UNMARKED;
    }
    if (would_launch_often())
        return SEQUENTIAL;
    const int unmarked = generator.is_combined && generator.depth == 0 ? 0
                         : generator.place == IN_KERNELS               ? 70
                                                                       : 30;
    return (Mode)WEIGHTED(unmarked, 10, 7, !may_be_independent ? 0 : unmarked == 70 ? 18 : 50);
}

static void add_levels(Loop *loop) {
    unsigned levels = generator.is_textbook || chance(45)
                          ? 0
                          : (unsigned)ONE_OF(GANG, GANG, GANG | VECTOR, GANG | WORKER, WORKER,
                                             VECTOR, VECTOR, WORKER | VECTOR, 7);
    levels = (levels | (levels != 0 && must_take_gangs() ? GANG : 0)) & loop->free_levels;
    loop->free_levels &= levels & VECTOR ? 0 : levels & WORKER ? VECTOR : WORKER | VECTOR;
    g_string_append_printf(loop->clauses, "%s%s%s", levels & GANG ? " gang" : "",
                           levels & WORKER ? " worker" : "", levels & VECTOR ? " vector" : "");
}

static void start_directive(Loop *loop) {
    const bool is_judged_anyway = generator.place == IN_KERNELS;
    loop->clauses = g_string_new("loop");
    if (loop->mode == SEQUENTIAL) {
        g_string_append(loop->clauses, " seq");
        return;
    }
    if (loop->mode == AUTOMATIC && (!is_judged_anyway || chance(30)))
        g_string_append(loop->clauses, " auto");
    if (loop->mode == INDEPENDENT && (is_judged_anyway || chance(10)))
        g_string_append(loop->clauses, " independent");
    add_levels(loop);
}

/* Another loop's element, or a value that it loads, as a bound within this loop's size. */
static const char *ragged_bound(Loop *loop) {
    const Loop *outer = &generator.loops[below(generator.depth)];
    const Subscript loaded = chance(40) ? permuted(outer) : index_of(outer);
    const char *text = loaded.is_irregular ? loaded.text : plus(outer->number, -outer->origin);
    loop->is_irregular |= loaded.is_irregular || outer->number != outer->index;
    return outer->size == loop->size
               ? text
               : arena_format("%s(%s, %s)", either("MIN", "min"), text, size_text(loop->size));
}

static void write_header(Loop *loop, Range range) {
    const char *first = NULL;
    const char *end = size_text(loop->size);
    const bool is_ragged = range == ANY_RANGE && generator.depth > 0 && chance(20);
    if (is_ragged)
        *(chance(50) ? &first : &end) = ragged_bound(loop);
    loop->margin = range == WHOLE ? 0 : ONE_OF(0, 0, 0, 0, 1, 1, 2);
    const int stride =
        range == WHOLE || generator.is_textbook ? 1 : ONE_OF(1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 3);
    const int step = chance(generator.is_textbook ? 2 : 10) ? -stride : stride;
    const char *low = plus(first, loop->origin + loop->margin);
    const char *high = plus(end, loop->origin - loop->margin - 1);
    const char *mark = loop->mode > AUTOMATIC || generator.place != IN_KERNELS
                           ? ""
                           : either(" // judged", " ! judged");
    const char *index = loop->index;
    const bool is_plain = step > 0 && loop->margin == 0 && !is_ragged;
    const int kind = WEIGHTED(80, 10, is_plain ? 6 : 0, is_plain ? 6 : 0);
    const char *const c_types[] = {"int", "long", "size_t", "unsigned"};
    loop->number = kind == 0 ? index : converted((Value){index, INT64, 0}, INT32).text;
    if (generator.is_fortran) {
        declare(kind == 0 ? INT32 : INT64, index);
        line("do %s = %s, %s%s%s", index, step > 0 ? low : high, step > 0 ? high : low,
             step == 1 ? "" : arena_format(", %d", step), mark);
    } else if (step > 0) {
        const bool is_strict = loop->origin == 0 || chance(30);
        line("for (%s %s = %s; %s %s %s; %s%s) {%s", c_types[kind], index, low, index,
             is_strict ? "<" : "<=", is_strict ? plus(end, loop->origin - loop->margin) : high,
             index, step == 1 ? "++" : arena_format(" += %d", step), mark);
    } else {
        line("for (%s %s = %s; %s >= %s; %s -= %d) {%s", c_types[kind], index, high, index, low,
             index, -step, mark);
    }
}

/* A loop that is collapsed with an outer one has its mode, and no directive. */
static Loop *start_loop(Size size, Range range, Mode mode, bool is_collapsed) {
    Loop *loop = &generator.loops[generator.depth];
    *loop =
        (Loop){.index = new_name("i"),
               .size = size,
               .origin = chance(generator.is_fortran ? 75 : 10),
               .mode = mode,
               .is_irregular = generator.depth > 0 && loop[-1].is_irregular,
               .is_reckless = mode <= AUTOMATIC && chance(25),
               .free_levels = generator.depth > 0 ? loop[-1].free_levels : GANG | WORKER | VECTOR,
               .start = generator.text->len};
    if (mode != UNMARKED && !is_collapsed)
        start_directive(loop);
    write_header(loop, range);
    generator.indent++;
    generator.depth++;
    return loop;
}

Loop *open_loop(Size size, Range range, bool may_be_independent) {
    return start_loop(size, range, any_mode(may_be_independent), false);
}

void open_nest(int count, const Size *sizes, Range range) {
    const Mode mode = any_mode(true);
    const int joined = mode == UNMARKED || chance(50) ? 1 : between(MIN(count, 2), count);
    const Range joined_range = joined > 1 && range == ANY_RANGE ? RECTANGULAR : range;
    const Loop *outer = start_loop(sizes[0], joined_range, mode, false);
    if (joined > 1 && mode == INDEPENDENT && outer->free_levels == (WORKER | VECTOR) &&
        !generator.is_textbook && chance(25)) {
        const char *const shapes[] = {"*", "2", "4", "8", "5"};
        for (int axis = 0; axis < joined; axis++)
            g_string_append_printf(outer->clauses, "%s%s%s", axis == 0 ? " tile(" : ", ",
                                   shapes[below(COUNT_OF(shapes))], axis + 1 == joined ? ")" : "");
    } else if (joined > 1) {
        g_string_append_printf(outer->clauses, " collapse(%d)", joined);
    }
    for (int number = 1; number < count; number++)
        if (number < joined)
            start_loop(sizes[number], joined_range, mode, true);
        else
            open_loop(sizes[number], range, true);
}

void close_loops(int depth) {
    while (generator.depth > depth) {
        const Loop *loop = &generator.loops[--generator.depth];
        close_block("do");
        if (loop->clauses == NULL)
            continue;
        g_autofree char *clauses = g_string_free(loop->clauses, false);
        if (generator.is_combined && generator.depth == 0)
            generator.combined_clauses = arena_format("%s", clauses);
        else
            insert_directive(loop->start, clauses);
    }
    if (depth == 0)
        generator.reserved = 0;
}

void add_clause(int depth, const char *clause) {
    for (; depth < generator.depth; depth++) {
        GString *clauses = generator.loops[depth].clauses;
        if (clauses != NULL && strstr(clauses->str, clause) == NULL)
            g_string_append_printf(clauses, " %s", clause);
    }
}

bool make_private(const char *name) {
    for (int depth = generator.depth; depth-- > 0;)
        if (generator.loops[depth].clauses != NULL) {
            add_clause(depth, arena_format("private(%s)", name));
            return true;
        }
    return false;
}
