/* Random blocks of statements. What a block defines is hidden again at its end. */
#include "generator.h"

enum { TERM_LIMIT = 8 }; /* statements that add into one reduction */

void store(Value place, Value value) {
    assign(place.text, converted(fitted(value, place.bound), place.type).text);
}

static bool any_store(void) {
    Value place = {0};
    if (!any_target(&place))
        return false;
    const Value value = any_value(place.type, between(1, 2));
    store(place, chance(25) ? sum_of(place, "+", value) : value);
    return true;
}

/* ---- Scalars ---- */

static Scalar *add_scalar(Value value, bool is_outer) {
    const Scalar scalar = {.value = value, .depth = generator.depth, .is_outer = is_outer};
    LIST_APPEND(&generator.scalars, (Scalar *)arena_copy(&scalar, sizeof scalar));
    return generator.scalars.items[generator.scalars.count - 1];
}

/* Where no loop makes it private, `kernels` and the host leave its last value. */
Scalar *new_scalar(Value first) {
    const Value value = {new_name("t"), first.type, MAX(first.bound, MEDIUM)};
    if (!generator.is_fortran && generator.depth > 0 && chance(50)) {
        assign(arena_format("%s %s", type_name(value.type), value.text), first.text);
        return add_scalar(value, false);
    }
    declare(value.type, value.text);
    assign(value.text, first.text);
    const bool is_shared = !make_private(value.text);
    return add_scalar(value, is_shared && generator.place != IN_SERIAL && chance(60));
}

static bool define_scalar(void) {
    new_scalar(any_value(any_type(), between(0, 2)));
    return true;
}

/* From one iteration to the next, unless it belongs to this one. */
static bool change_scalar(void) {
    for (size_t index = generator.scalars.count; index-- > 0;) {
        const Scalar *scalar = generator.scalars.items[index];
        if (scalar->is_hidden || scalar->depth < 0 || is_independent_from(scalar->depth) ||
            chance(30))
            continue;
        const Value value = any_value(scalar->value.type, 1);
        store(scalar->value, chance(50) ? sum_of(scalar->value, "+", value) : value);
        return true;
    }
    return false;
}

/* ---- Reductions ---- */

/* An outer one has its first value from the start of the program. */
Scalar *open_reduction(bool is_outer) {
    const Type type = any_type();
    Scalar *scalar = NULL;
    if (is_outer) {
        scalar = add_scalar((Value){new_name("r"), type, SMALL}, true);
        declare(type, scalar->value.text);
    } else {
        scalar = new_scalar(chance(70) ? constant(type, 0) : fitted(any_value(type, 0), MEDIUM));
    }
    scalar->reduction = (Reduction)WEIGHTED(70, 14, 10, type == INT32 || type == INT64 ? 8 : 0);
    scalar->is_open = scalar->is_hidden = true;
    return scalar;
}

void reduce(Scalar *scalar, Value term) {
    const char *const signs[REDUCTION_COUNT] = {"+", "max", "min", either("^", "ieor")};
    const Value value = scalar->value;
    const char *sign = signs[scalar->reduction];
    const int64_t count = scalar->reduction == SUM ? REPEAT_LIMIT * trips_from(scalar->depth) : 2;
    const int64_t room = (exact_bound(value.type) - MEDIUM) / TERM_LIMIT / count;
    if (scalar->terms++ >= TERM_LIMIT || room < 1)
        return;
    term = converted(fitted(term, room), value.type);
    add_clause(scalar->depth, arena_format("reduction(%s:%s)", sign, value.text));
    if (scalar->reduction == MAXIMUM || scalar->reduction == MINIMUM)
        assign(value.text, extreme_of(sign, value, term).text);
    else if (generator.is_fortran && scalar->reduction == EXCLUSIVE_OR)
        line("%s = ieor(%s, %s)", value.text, value.text, term.text);
    else if (generator.is_fortran || chance(30))
        assign(value.text, arena_format("%s %s %s", value.text, sign, term.text));
    else
        line("%s %s= %s;", value.text, sign, term.text);
    scalar->value.bound += count * term.bound;
    if (scalar->reduction == EXCLUSIVE_OR)
        scalar->value.bound = INT64_C(1) << g_bit_storage((gulong)MAX(value.bound, term.bound));
}

void close_reduction(Scalar *scalar) {
    scalar->is_open = scalar->is_hidden = false;
    if (scalar->is_outer)
        scalar->depth = -1;
}

static bool add_term(void) {
    for (size_t index = generator.scalars.count; index-- > 0;) {
        Scalar *scalar = generator.scalars.items[index];
        if (scalar->is_open && chance(70)) {
            reduce(scalar, any_value(scalar->value.type, 1));
            return true;
        }
    }
    return false;
}

/* Atomically, by a reduction on the array, or, where no loop forbids it, plainly. */
void add_to_histogram(void) {
    const int way = WEIGHTED(70, 15, is_independent_from(0) ? 0 : 30);
    const Size size = way == 1                            ? between(SIZE_FEW, SIZE_WARP)
                      : generator.depth > 0 && chance(20) ? generator.loops[0].size
                                                          : between(SIZE_FEW, SIZE_BINS);
    Array *bins = new_array(ROLE_SUM, LARGE, 1, &size);
    generator.reserved |= set_of(bins);
    const Subscript bin = bin_of(any_value(any_type(), 1), size);
    const char *place = element(bins, &bin, true).text;
    const Value term = converted(
        chance(50) ? constant(INT32, 1)
                   : fitted(any_value(bins->type, 1), LARGE / REPEAT_LIMIT / trips_from(0)),
        bins->type);
    const char *sign = way != 1 && chance(15) ? "-" : "+";
    if (way == 0 && generator.place != ON_HOST)
        directive(chance(50) ? "atomic" : "atomic update");
    if (way == 1)
        add_clause(0, arena_format("reduction(+:%s)", section_list(set_of(bins))));
    if (generator.is_fortran)
        assign(place, arena_format("%s %s %s", place, sign, term.text));
    else
        line("%s %s= %s;", place, sign, term.text);
}

static bool any_histogram(void) {
    if (generator.depth == 0)
        return false;
    add_to_histogram();
    return true;
}

/* ---- Control ---- */

static bool inner_loop(void) {
    if (generator.depth >= 4 || !fits(SIZE_FEW) || generator.depth == 0)
        return false;
    const int depth = generator.depth;
    Scalar *scalar = chance(50) ? open_reduction(false) : NULL;
    open_loop(any_size(), ANY_RANGE, true);
    if (scalar != NULL)
        reduce(scalar, any_value(scalar->value.type, 1));
    if (scalar == NULL || chance(30))
        any_block();
    close_loops(depth);
    Value place = {0};
    if (scalar == NULL)
        return true;
    close_reduction(scalar);
    if (any_target(&place))
        store(place, scalar->value);
    return true;
}

/* It is filled, and then serves as any other array. */
static bool scratch_array(void) {
    if (generator.depth == 0 || generator.depth >= 4 || !fits(SIZE_FEW))
        return false;
    const int depth = generator.depth;
    const Size size = chance(50) ? SIZE_FEW : any_size();
    Array *array = new_array(ROLE_SCRATCH, MEDIUM, 1, &size);
    array->depth = depth;
    const int lower = array->axes[0].lower;
    declare(array->type,
            generator.is_fortran
                ? arena_format("%s(%d:%s)", array->name, lower, plus(size_text(size), lower - 1))
                : arena_format("%s[%s + 1]", array->name, size_text(size)));
    make_private(array->name);
    generator.hidden |= set_of(array);
    const Subscript index = index_of(open_loop(size, WHOLE, true));
    store(element(array, &index, true), any_value(array->type, 1));
    close_loops(depth);
    generator.hidden &= ~set_of(array);
    return true;
}

static bool edge_guard(void) {
    if (generator.depth == 0)
        return false;
    Loop *loop = &generator.loops[below(generator.depth)];
    const bool is_low = chance(50);
    int *guarded = is_low ? &loop->guarded_below : &loop->guarded_above;
    const int before = *guarded;
    *guarded = between(1, 2);
    const int reach = *guarded + loop->margin;
    open_if(is_low ? arena_format("%s >= %d", loop->number, loop->origin + reach)
                   : arena_format("%s < %s", loop->number,
                                  plus(size_text(loop->size), loop->origin - reach)));
    any_block();
    *guarded = before;
    close_block("if");
    return true;
}

static bool branch(void) {
    open_if(any_condition());
    any_block();
    if (chance(35)) {
        open_else();
        any_block();
    }
    close_block("if");
    return true;
}

static bool jump(void) {
    if (generator.depth == 0)
        return false;
    const bool leaves = generator.loops[generator.depth - 1].mode == UNMARKED && chance(40);
    line("if (%s) %s", any_condition(),
         leaves ? either("break;", "exit") : either("continue;", "cycle"));
    return true;
}

static const struct {
    int weight;
    bool (*write)(void); /* false if it cannot be done here */
} statement_kinds[] = {
    {30, any_store},  {14, define_scalar}, {6, change_scalar}, {10, add_term}, {4, any_histogram},
    {16, inner_loop}, {5, scratch_array},  {6, edge_guard},    {8, branch},    {3, jump},
};

void any_block(void) {
    int weights[COUNT_OF(statement_kinds)];
    for (size_t kind = 0; kind < COUNT_OF(weights); kind++)
        weights[kind] = statement_kinds[kind].weight;
    const size_t first_scalar = generator.scalars.count;
    const int first_array = generator.array_count;
    for (int count = WEIGHTED(25, 35, 25, 15); count > 0 && generator.budget > 0 && has_room();)
        if (generator.budget--, statement_kinds[weighted(weights, COUNT_OF(weights))].write())
            count--;
    if (!any_store())
        add_term();
    for (size_t index = first_scalar; index < generator.scalars.count; index++)
        generator.scalars.items[index]->is_hidden = true;
    for (int number = first_array; number < generator.array_count; number++)
        if (generator.arrays[number].role == ROLE_SCRATCH)
            generator.hidden |= set_of(&generator.arrays[number]);
}

void any_nest(void) {
    Scalar *result = chance(30) ? open_reduction(true) : NULL;
    Size sizes[RANK_LIMIT] = {0};
    int count = 0;
    int64_t trips = 1;
    for (const int wanted = 1 + WEIGHTED(45, 42, 13); count < wanted; count++) {
        sizes[count] = any_size();
        trips *= generator.largest[sizes[count]];
        if (trips > WORK_LIMIT)
            break;
    }
    open_nest(count, sizes, ANY_RANGE);
    if (result != NULL)
        reduce(result, any_value(result->value.type, 1));
    any_block();
    close_loops(0);
    if (result != NULL)
        close_reduction(result);
}
