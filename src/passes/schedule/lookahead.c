/* Makes a sequential loop load early. It runs in stretches of a few iterations, and each stretch
 * first asks for what the next will read. A kernel with few threads needs that to use the memory's
 * bandwidth.
 *
 * A load moves only if no earlier iteration can store to its place: the loop has no effects, or is
 * parallel. It keeps the conditions that it stood under, so nothing is read that would not be.
 *
 * Most stretches are whole, and away from the ends at which such conditions change. Those get a
 * second version with no tests. */
#include "analysis/cost.h"
#include "analysis/polynomial.h"
#include "analysis/range.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "passes/schedule/columns.h"

enum { LONGEST_STRETCH = 8, LOADS_IN_FLIGHT = 24, LARGEST_STRETCH = 1500 /* operations */ };

typedef enum { ANY_STRETCH, USUAL_STRETCH, STRETCH_KINDS } StretchKind;

/* In the first two, the loop's index stands for its value at the start of the stretch. */
typedef struct {
    const IrExpression *place, *is_wanted[STRETCH_KINDS];
    const IrExpression *now, *next;
} EarlyLoad;

typedef struct {
    const IrLoop *loop;
    IrStatement *scope;
    int64_t length;
    const IrExpression *left;  /* the iterations from the start of the stretch on */
    const IrExpression *usual; /* what a usual stretch takes for granted of each iteration */
    LIST(EarlyLoad) loads;

    /* The iteration in hand. */
    StretchKind kind;
    int64_t turn;
    IrVariableList changing;
    bool has_stored;
} Stretch;

static const IrExpression *count_constant(int64_t value) {
    return ir_integer(ir_int32(), value);
}

static const IrExpression *index_after(const IrLoop *loop, const IrExpression *index,
                                       int64_t turns) {
    return ir_binary(IR_ADD, index, ir_integer(index->type, turns * loop->step->integer));
}

static bool is_closed(const Stretch *stretch, const IrExpression *expression) {
    return !ir_loads(expression) && !mentions_any(expression, stretch->changing);
}

static bool steps_through_memory(const IrLoop *loop, const IrExpression *expression) {
    return ir_is_place(expression) && ir_place_variable(expression) == NULL &&
           ir_mentions(expression, loop->index);
}

static bool has_closed_address(const Stretch *stretch, const IrExpression *place) {
    if (place->kind != IR_ELEMENT) {
        return has_closed_address(stretch, place->operands.items[0]);
    }
    return is_closed(stretch, place->operands.items[0]) &&
           is_closed(stretch, ir_element_offset(place));
}

static bool is_same_place(const IrExpression *left, const IrExpression *right) {
    if (left->kind != IR_ELEMENT || right->kind != IR_ELEMENT) {
        return ir_equal(left, right);
    }
    return ir_equal(left->operands.items[0], right->operands.items[0]) &&
           polynomial_equal(polynomial_of(ir_element_offset(left), NULL),
                            polynomial_of(ir_element_offset(right), NULL));
}

static const IrExpression *has_turn(const Stretch *stretch) {
    return stretch->kind == USUAL_STRETCH
               ? ir_boolean(true)
               : ir_binary(IR_LESS, count_constant(stretch->turn), stretch->left);
}

static EarlyLoad *find_load(Stretch *stretch, const IrExpression *place) {
    FOR_EACH (load, stretch->loads) {
        if (is_same_place(load->place, place)) {
            return load;
        }
    }
    LIST_APPEND(&stretch->loads,
                (EarlyLoad){place,
                            {ir_boolean(false), ir_boolean(false)},
                            ir_use(ir_temporary(stretch->scope, "now", place->type)),
                            ir_use(ir_temporary(stretch->scope, "next", place->type))});
    return &LIST_AT(stretch->loads, stretch->loads.count - 1);
}

static const IrExpression *take_load(Stretch *stretch, const IrExpression *place,
                                     const IrExpression *condition) {
    IrVariable *index = stretch->loop->index;
    const IrExpression *here = index_after(stretch->loop, ir_use(index), stretch->turn);
    condition = ir_binary(IR_AND, has_turn(stretch), ir_substitute(condition, index, here));
    EarlyLoad *load = find_load(stretch, ir_substitute(place, index, here));
    const IrExpression **is_wanted = &load->is_wanted[stretch->kind];
    if (!ir_equal(*is_wanted, condition)) {
        *is_wanted = ir_binary(IR_OR, *is_wanted, condition);
    }
    return load->now;
}

static const IrExpression *under(const IrExpression *condition, const IrExpression *test,
                                 bool holds) {
    return ir_binary(IR_AND, condition, holds ? test : ir_unary(IR_NOT, test));
}

static const IrExpression *take_loads(Stretch *stretch, const IrExpression *value,
                                      const IrExpression *condition) {
    if (steps_through_memory(stretch->loop, value) && !value->is_volatile &&
        !ir_type_is_aggregate(value->type) && has_closed_address(stretch, value)) {
        return take_load(stretch, value, condition);
    }
    if (ir_is_place(value) || value->kind == IR_ADDRESS || value->operands.count == 0) {
        return value;
    }
    IrExpression *copy = arena_copy(value, sizeof *value);
    copy->operands = ir_list(value->operands.count, value->operands.items);
    const IrExpression *test = value->operands.items[0];
    for (size_t index = 0; index < copy->operands.count; index++) {
        const IrExpression **operand = &copy->operands.items[index];
        if (index == 0 || !ir_is_conditional(value)) {
            *operand = take_loads(stretch, *operand, condition);
        } else if (is_closed(stretch, test)) {
            const bool holds = value->kind == IR_SELECT ? index == 1 : value->operation == IR_AND;
            *operand = take_loads(stretch, *operand, under(condition, test, holds));
        }
    }
    return copy;
}

static void take_all_loads(Stretch *stretch, IrStatement *block, const IrExpression *condition) {
    const IrStatementList steps = steps_of(block);
    for (size_t index = 0; index < steps.count && !stretch->has_stored; index++) {
        IrStatement *step = steps.items[index];
        if (step->kind == IR_ASSIGN) {
            step->assign.value = take_loads(stretch, step->assign.value, condition);
        } else if (step->kind == IR_IF) {
            const IrExpression *test = step->branch.condition;
            step->branch.condition = take_loads(stretch, test, condition);
            if (is_closed(stretch, test)) {
                take_all_loads(stretch, step->branch.then_body, under(condition, test, true));
                take_all_loads(stretch, step->branch.else_body, under(condition, test, false));
            }
        }
        stretch->has_stored |= has_effects(step) || ir_contains(step, IR_LEAVE);
    }
}

/* Whether it holds between any two iterations in which it does, and cannot trap. */
static bool is_range_test(const Stretch *stretch, const IrExpression *test) {
    if (test->kind != IR_BINARY) {
        return false;
    }
    const IrExpression *left = test->operands.items[0];
    const IrExpression *right = test->operands.items[1];
    if (test->operation == IR_AND) {
        return is_range_test(stretch, left) && is_range_test(stretch, right);
    }
    int64_t slope = 0;
    return test->operation >= IR_LESS && test->operation <= IR_GREATER_EQUAL &&
           left->type->kind == IR_TYPE_INTEGER && left->type->is_signed &&
           is_closed(stretch, test) && ir_equal(safe_expression(test), test) &&
           split_offset(ir_binary(IR_SUBTRACT, left, right), stretch->loop, &slope) != NULL &&
           slope != 0;
}

static const IrExpression *assume_in_range(const IrExpression *value, void *context) {
    Stretch *stretch = context;
    if (value->kind != IR_SELECT || !is_range_test(stretch, value->operands.items[0]) ||
        !ir_loads(value->operands.items[1]) || ir_loads(value->operands.items[2])) {
        return value;
    }
    stretch->usual = ir_binary(IR_AND, stretch->usual, value->operands.items[0]);
    return value->operands.items[1];
}

static IrStatement *usual_body(Stretch *stretch) {
    IrStatement *body = ir_clone(stretch->loop->body);
    stretch->changing = changing_variables(body);
    stretch->usual = ir_boolean(true);
    ir_rewrite_all(body, assume_in_range, stretch);
    return body;
}

/* Appends a choice between the two versions of a stretch. */
static void choose_kind(const Stretch *stretch, IrStatement *output, const IrExpression *start,
                        const IrExpression *left, IrStatement *versions[STRETCH_KINDS]) {
    const IrLoop *loop = stretch->loop;
    const IrExpression *last = index_after(loop, start, stretch->length - 1);
    const IrExpression *is_usual =
        ir_binary(IR_AND, ir_binary(IR_LESS_EQUAL, count_constant(stretch->length), left),
                  ir_binary(IR_AND, ir_substitute(stretch->usual, loop->index, start),
                            ir_substitute(stretch->usual, loop->index, last)));
    IrStatement *choice = ir_append(output, ir_if(is_usual, output->position));
    versions[USUAL_STRETCH] = choice->branch.then_body;
    versions[ANY_STRETCH] = choice->branch.else_body;
}

static IrStatement *all_turns(Stretch *stretch, const IrExpression *start) {
    const IrLoop *loop = stretch->loop;
    const IrStatement *bodies[] = {
        [ANY_STRETCH] = loop->body, [USUAL_STRETCH] = usual_body(stretch)};
    IrStatement *output = ir_block(loop->body->position);
    IrStatement *versions[STRETCH_KINDS];
    choose_kind(stretch, output, start, stretch->left, versions);
    for (StretchKind kind = ANY_STRETCH; kind < STRETCH_KINDS; kind++) {
        for (int64_t turn = 0; turn < stretch->length; turn++) {
            IrStatement *body = ir_clone(bodies[kind]);
            stretch->kind = kind;
            stretch->turn = turn;
            stretch->changing = changing_variables(body);
            stretch->has_stored = false;
            take_all_loads(stretch, body, ir_boolean(true));
            ir_substitute_all(body, loop->index, index_after(loop, start, turn));
            ir_append(build_if(versions[kind], has_turn(stretch)), body);
        }
    }
    return output;
}

static void fetch(const Stretch *stretch, IrStatement *output, const IrExpression *start,
                  const IrExpression *left) {
    const IrVariable *index = stretch->loop->index;
    IrStatement *versions[STRETCH_KINDS];
    choose_kind(stretch, build_if(output, ir_binary(IR_LESS, count_constant(0), left)), start, left,
                versions);
    for (StretchKind kind = ANY_STRETCH; kind < STRETCH_KINDS; kind++) {
        FOR_EACH (load, stretch->loads) {
            const IrExpression *is_wanted = ir_substitute(
                ir_substitute(load->is_wanted[kind], index, start), stretch->left->variable, left);
            build_assign(build_if(versions[kind], is_wanted), load->next,
                         ir_substitute(load->place, index, start));
        }
    }
}

static const IrExpression *count_left(const IrExpression *trips, int64_t most) {
    return ir_convert(ir_int32(), size_least(trips, ir_size(most)));
}

static IrStatement *in_stretches(const IrStatement *statement, int64_t length) {
    const IrLoop *loop = statement->loop;
    IrStatement *output = ir_block(statement->position);
    Stretch stretch = {loop, output, length,
                       .left = ir_use(ir_temporary(output, "left", ir_int32()))};
    const IrExpression *start = ir_save(output, "start", loop->first);
    IrStatement *turns = all_turns(&stretch, start);
    const IrExpression *trips = ir_save(output, "trips", ir_trip_count(loop));
    FOR_EACH (load, stretch.loads) {
        build_assign(output, load->next, ir_constant(load->next->type, 0));
    }
    fetch(&stretch, output, start, count_left(trips, length));

    IrLoop *counting = build_loop(output, ir_size(0), trips, ir_size(length))->loop;
    counting->is_generated = loop->is_generated;
    counting->stays_rolled = true;
    const IrExpression *done = ir_use(counting->index);
    build_assign(counting->body, stretch.left,
                 count_left(size_difference(trips, done), 2 * length));
    FOR_EACH (load, stretch.loads) {
        build_assign(counting->body, load->now, load->next);
    }
    fetch(&stretch, counting->body, index_after(loop, start, length),
          ir_binary(IR_SUBTRACT, stretch.left, count_constant(length)));
    ir_append(counting->body, turns);
    build_assign(counting->body, start, index_after(loop, start, length));
    build_assign(output, ir_use(loop->index), ir_far_index_at(loop, trips));
    return output;
}

typedef struct {
    const IrLoop *loop;
    int64_t count;
} Tally;

static bool count_load(const IrExpression *expression, void *context) {
    Tally *tally = context;
    const bool is_one = steps_through_memory(tally->loop, expression);
    tally->count += is_one;
    return !is_one;
}

static int64_t count_loads(const IrLoop *loop, IrStatement *body) {
    Tally tally = {loop, 0};
    ir_visit_all(body, count_load, &tally);
    const IrStatementList stores = statements_of_kind(body, IR_ASSIGN);
    FOR_EACH (store, stores) {
        tally.count -= steps_through_memory(loop, (*store)->assign.place);
    }
    return tally.count;
}

bool look_ahead(IrStatement *statement) {
    const IrLoop *loop = statement->loop;
    forward_temporaries(loop->body, false);
    if (count_loads(loop, loop->body) == 0 || loop->batch > 1) {
        return true;
    }
    if (!is_steady_loop(statement) || (!loop->is_parallel && has_effects(loop->body))) {
        return false;
    }
    IrStatement *trial = ir_clone(loop->body);
    Stretch one = {loop, ir_block(statement->position), .kind = USUAL_STRETCH,
                   .changing = changing_variables(trial)};
    take_all_loads(&one, trial, ir_boolean(true));
    if (count_loads(loop, trial) > 0) {
        return false;
    }
    int64_t length = LONGEST_STRETCH;
    while (length > 1 && (length * (int64_t)one.loads.count > LOADS_IN_FLIGHT ||
                          length * operation_count(loop->body) > LARGEST_STRETCH)) {
        length /= 2;
    }
    *statement = *in_stretches(statement, length);
    return true;
}
