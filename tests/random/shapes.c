/* Nests of the shapes that schedules look for, with odd ranges, guards and extra terms. Where the
 * compiler must judge the loops, some work in place, and so are not what they seem. */
#include "generator.h"

static bool maybe_guard(void) {
    const bool is_guarded = chance(25);
    if (is_guarded)
        open_if(any_condition());
    return is_guarded;
}

static void end_guard(bool is_guarded) {
    if (is_guarded)
        close_block("if");
}

static Value adorned(Value value) {
    switch (WEIGHTED(60, 20, 20)) {
    case 0:
        return value;
    case 1:
        return product_of(value, constant(value.type, between(2, 3)));
    default:
        return sum_of(value, "+", any_value(value.type, 1));
    }
}

/* Sizes whose nest is within the limit of work. */
static void choose_sizes(int count, Size *sizes) {
    for (int64_t trips = WORK_LIMIT + 1; trips > WORK_LIMIT;) {
        trips = 1;
        for (int number = 0; number < count; number++) {
            sizes[number] = WEIGHTED(10, 10, 6, 0, 1);
            trips *= generator.largest[sizes[number]];
        }
    }
}

static const Array *array_along(int64_t bound, int rank, const Loop *const *loops) {
    Size sizes[RANK_LIMIT] = {0};
    assert(rank <= RANK_LIMIT);
    for (int axis = 0; axis < rank; axis++)
        sizes[axis] = loops[axis]->size;
    return array_over(bound, rank, sizes);
}

static Value at_loops(const Array *array, int rank, const Loop *const *loops, bool is_written) {
    Subscript subscripts[RANK_LIMIT] = {0};
    assert(rank == array->rank && rank <= RANK_LIMIT);
    for (int axis = 0; axis < rank; axis++)
        subscripts[axis] =
            chance(88) ? index_of(loops[axis]) : shifted(loops[axis], &array->axes[axis], false);
    return element(array, subscripts, is_written);
}

static bool works_in_place(void) {
    return !is_independent_from(0) && chance(20);
}

/* An element of some matrix over two loops, either way round. */
static Value matrix_element(const Loop *row, const Loop *column, const Array *other) {
    const bool is_turned = chance(30);
    const Loop *loops[] = {is_turned ? column : row, is_turned ? row : column};
    const bool is_other = other != NULL && other->axes[0].size == loops[0]->size &&
                          other->axes[1].size == loops[1]->size && works_in_place();
    return at_loops(is_other ? other : array_along(SMALL, 2, loops), 2, loops, false);
}

static void transpose(void) {
    Size sizes[RANK_LIMIT] = {0};
    const int rank = chance(85) ? 2 : 3;
    choose_sizes(rank, sizes);
    open_nest(rank, sizes, chance(85) ? RECTANGULAR : ANY_RANGE);
    const Loop *loop = generator.loops;
    const Loop *orders[2][RANK_LIMIT] = {{loop, loop + 1, loop + 2},
                                         {loop + rank - 1, loop, loop + 1}};
    const int side = below(2);
    const Array *target = array_along(MEDIUM, rank, orders[side]);
    const bool is_square = rank == 2 && sizes[0] == sizes[1];
    const Array *source =
        is_square && works_in_place() ? target : array_along(SMALL, rank, orders[!side]);
    const bool is_guarded = maybe_guard();
    const Value place = at_loops(target, rank, orders[side], true);
    const Value value = adorned(at_loops(source, rank, orders[!side], false));
    store(place, chance(15) ? sum_of(place, "+", value) : value);
    end_guard(is_guarded);
    close_loops(0);
}

static void product_in_scalar(const Size *sizes) {
    open_nest(2, sizes, chance(90) ? RECTANGULAR : ANY_RANGE);
    const Loop *loops[] = {generator.loops, generator.loops + 1};
    const Array *target = array_along(LARGE, 2, loops);
    const bool is_guarded = maybe_guard();
    Scalar *sum = open_reduction(false);
    const Loop *inner = open_loop(sizes[2], chance(85) ? RECTANGULAR : ANY_RANGE, true);
    const bool is_term_guarded = chance(50) && maybe_guard();
    const Value left = matrix_element(loops[0], inner, target);
    reduce(sum, product_of(left, matrix_element(inner, loops[1], target)));
    end_guard(is_term_guarded);
    close_loops(2);
    const Value place = at_loops(target, 2, loops, true);
    store(place, chance(25) ? sum_of(sum->value, "+", fitted(place, MEDIUM)) : adorned(sum->value));
    sum->is_open = false;
    end_guard(is_guarded);
    close_loops(0);
}

/* In the order i, j, k or i, k, j. */
static void product_in_element(const Size *sizes) {
    const bool is_sum_inside = chance(65);
    open_nest(is_sum_inside ? 2 : 1, sizes, RECTANGULAR);
    const Array *target = new_array(ROLE_SUM, LARGE, 2, sizes);
    generator.reserved |= set_of(target);
    const Loop *row = generator.loops;
    if (is_sum_inside && chance(50))
        store(element(target, (Subscript[]){index_of(row), index_of(row + 1)}, true),
              constant(INT32, 0));
    const Loop *inner = open_loop(sizes[2], RECTANGULAR, false);
    const Loop *column = is_sum_inside ? row + 1 : open_loop(sizes[1], RECTANGULAR, true);
    const Value place = element(target, (Subscript[]){index_of(row), index_of(column)}, true);
    const Value left = matrix_element(row, inner, NULL);
    const Value term = fitted(product_of(left, matrix_element(inner, column, NULL)),
                              LARGE / REPEAT_LIMIT / MAX(generator.largest[sizes[2]], 1));
    assign(place.text, arena_format("%s + %s", place.text, converted(term, place.type).text));
    close_loops(0);
}

static void matrix_product(void) {
    Size sizes[3] = {0};
    choose_sizes(3, sizes);
    if (generator.is_textbook && generator.largest[0] < 1000) {
        sizes[0] = below(2);
        sizes[1] = below(2);
        sizes[2] = 2;
    }
    (chance(60) ? product_in_scalar : product_in_element)(sizes);
}

/* Every outer iteration reads the same elements in its inner loop, as all pairs of bodies do. */
static void all_pairs(void) {
    Size sizes[2] = {0};
    choose_sizes(2, sizes);
    if (generator.is_textbook) {
        sizes[0] = 0;
        sizes[1] = between(1, 2);
    }
    const Loop *outer = open_loop(sizes[0], RECTANGULAR, true);
    const Array *targets[] = {array_along(LARGE, 1, &outer), array_along(LARGE, 1, &outer)};
    const bool is_guarded = maybe_guard();
    Scalar *own = new_scalar(at_loops(array_along(SMALL, 1, &outer), 1, &outer, false));
    const int count = between(1, 2);
    Scalar *sums[2] = {0};
    for (int number = 0; number < count; number++)
        sums[number] = open_reduction(false);
    const Loop *inner = open_loop(sizes[1], chance(80) ? RECTANGULAR : ANY_RANGE, chance(40));
    const bool is_term_guarded = maybe_guard();
    for (int number = 0; number < count; number++) {
        const bool reads_target = sizes[0] == sizes[1] && works_in_place();
        const Value other =
            at_loops(reads_target ? targets[0] : array_along(SMALL, 1, &inner), 1, &inner, false);
        reduce(sums[number], adorned(product_of(sum_of(other, "-", own->value), other)));
    }
    end_guard(is_term_guarded);
    close_loops(1);
    for (int number = 0; number < count; number++) {
        store(at_loops(targets[number], 1, &outer, true), sums[number]->value);
        sums[number]->is_open = false;
    }
    own->is_hidden = true;
    end_guard(is_guarded);
    close_loops(0);
}

static void stencil(void) {
    Size sizes[RANK_LIMIT] = {0};
    const int rank = 1 + WEIGHTED(20, 50, 30);
    choose_sizes(rank, sizes);
    Scalar *residual = chance(25) ? open_reduction(true) : NULL;
    open_nest(rank, sizes, RECTANGULAR);
    const Loop *loops[] = {generator.loops, generator.loops + 1, generator.loops + 2};
    const Array *target = array_along(LARGE, rank, loops);
    const Array *source = works_in_place() ? target : array_along(MEDIUM, rank, loops);
    const bool is_guarded = maybe_guard();
    const bool is_box = chance(30);
    Value sum = at_loops(source, rank, loops, false);
    for (int points = between(2, 8); points > 0; points--) {
        Subscript subscripts[RANK_LIMIT] = {0};
        for (int axis = 0; axis < rank; axis++)
            subscripts[axis] = is_box || axis == points % rank
                                   ? shifted(loops[axis], &source->axes[axis], false)
                                   : index_of(loops[axis]);
        sum = sum_of(sum, chance(80) ? "+" : "-", element(source, subscripts, false));
    }
    const Value place = at_loops(target, rank, loops, true);
    store(place, adorned(sum));
    if (residual != NULL)
        reduce(residual, sum_of(place, "-", at_loops(source, rank, loops, false)));
    end_guard(is_guarded);
    close_loops(0);
    if (residual != NULL)
        close_reduction(residual);
}

static void histogram(void) {
    Size sizes[2] = {0};
    const int rank = between(1, 2);
    choose_sizes(rank, sizes);
    open_nest(rank, sizes, RECTANGULAR);
    const bool is_guarded = maybe_guard();
    for (int count = 1 + chance(20); count > 0 && has_room(); count--)
        add_to_histogram();
    end_guard(is_guarded);
    close_loops(0);
}

static void append(const Array *list, Scalar *count) {
    const bool counts_first = chance(50);
    const char *next = plus(count->value.text, 1);
    const bool is_guarded = maybe_guard();
    open_if(arena_format("%s < %s", count->value.text, size_text(list->axes[1].size)));
    if (counts_first)
        assign(count->value.text, next);
    const Subscript slot = {count->value.text, counts_first ? -1 : 0, true};
    store(element(list, (Subscript[]){index_of(generator.loops), slot}, true),
          any_value(list->type, 1));
    if (!counts_first)
        assign(count->value.text, next);
    close_block("if");
    end_guard(is_guarded);
}

/* Each outer iteration appends to its own list, until that is full. */
static void search(void) {
    Size sizes[3] = {0};
    const int depth = between(2, 3);
    choose_sizes(depth, sizes);
    const Loop *outer = open_loop(sizes[0], RECTANGULAR, true);
    const Array *list = array_over(MEDIUM, 2, sizes);
    const Array *lengths = array_along(LARGE, 1, &outer);
    Scalar *count = new_scalar(constant(INT32, 0));
    count->value.bound = MAX(count->value.bound, generator.largest[sizes[1]]);
    count->is_hidden = chance(85);
    for (int level = 1; level < depth; level++)
        open_loop(sizes[level], ANY_RANGE, false);
    open_if(any_condition());
    for (int appends = 1 + chance(25); appends > 0; appends--)
        append(list, count);
    close_block("if");
    close_loops(1);
    store(at_loops(lengths, 1, &outer, true), count->value);
    count->is_hidden = true;
    close_loops(0);
}

void any_shape(void) {
    static void (*const shapes[])(void) = {transpose, matrix_product, all_pairs,
                                           stencil,   histogram,      search};
    shapes[below(COUNT_OF(shapes))]();
}
