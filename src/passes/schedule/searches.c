/* Schedules a nest whose iterations each run a search (see analysis/search.h). A thread for each
 * would wait for its warp's longest loop at every level, and scatter its loads and stores. Here a
 * warp takes the iteration, and its lanes take those of the search. */
#include "analysis/cost.h"
#include "analysis/dependence.h"
#include "analysis/effects.h"
#include "analysis/polynomial.h"
#include "analysis/scalars.h"
#include "analysis/search.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "passes/schedule/schedule.h"

enum {
    LIKELY_TRIPS = 8,  /* of a loop whose bounds are in memory */
    FEWEST_TRIPS = 24, /* of a whole search, to be worth a warp */
    MOST_LOOPS = 6,    /* their queues must fit in shared memory */
    MOST_HANDED_BYTES = 96,

    /* A search mostly waits for scattered loads, so it gains by more warps on a multiprocessor than
     * that holds blocks. */
    WARPS = 2, /* in a block; as GW_SEARCHING_WARPS in warp.h */
    FEW_OPERATIONS = 600,
};

typedef struct {
    Plan *plan;
    IrLoop *nest;
    Region region;
    const IrExpression *condition;
    IrStatementList others; /* parallel loops outside the searches */
    size_t searches;
    bool has_serial_work, tests_overlap;
} Finder;

/* ---- Bringing a loop into form. None of this changes what it does, but for the cells. ---- */

static bool find_increment(const IrExpression *expression, void *is_found) {
    *(bool *)is_found |= expression->kind == IR_BINARY && expression->operation == IR_ADD &&
                         expression->type->kind == IR_TYPE_INTEGER &&
                         (expression->operands.items[0]->kind == IR_INTEGER ||
                          expression->operands.items[1]->kind == IR_INTEGER);
    return false;
}

static bool may_count(IrStatement *loop) {
    bool is_found = false;
    ir_visit_all(loop->loop->body, find_increment, &is_found);
    return is_found;
}

/* The first part of `is_close && count < room` need not wait for the counter. */
static bool split_conjunction(IrStatement *statement, void *context) {
    (void)context;
    while (statement->kind == IR_IF && statement->branch.condition->kind == IR_BINARY &&
           statement->branch.condition->operation == IR_AND &&
           statement->branch.else_body->block.statements.count == 0) {
        const IrExpressionList parts = statement->branch.condition->operands;
        IrStatement *outer = ir_if(parts.items[0], statement->position);
        statement->branch.condition = parts.items[1];
        ir_append(outer->branch.then_body, arena_copy(statement, sizeof *statement));
        *statement = *outer;
    }
    return true;
}

/* Gives each iteration its own copy of the variables that carry nothing in or out. */
static void localize(const Finder *finder, IrStatement *statement) {
    IrLoop *loop = statement->loop;
    IrStatement *scope = nest_body(finder->nest);
    const IrVariableList assigned = ir_assigned_variables(loop->body);
    const IrVariableList scratch = scratch_arrays(&finder->region, statement);
    FOR_EACH (item, assigned) {
        IrVariable *variable = *item;
        if (variable == loop->index || declares(loop->body, variable) ||
            !declares(scope, variable) || ir_mentions(loop->limit, variable) ||
            ir_mentions(loop->step, variable) ||
            ir_has_variable(finder->region.memory_scalars, variable) ||
            (scalar_use(loop->body, variable).is_exposed && !ir_has_variable(scratch, variable)) ||
            is_live_after(&finder->region, statement, variable)) {
            continue;
        }
        IrVariable *own = ir_local_like(variable);
        ir_rename(loop->body, variable, own);
        LIST_APPEND(&loop->body->block.locals, own);
    }
}

static bool is_listed(IrExpressionList places, const IrExpression *place) {
    FOR_EACH (known, places) {
        if (ir_equal(*known, place)) {
            return true;
        }
    }
    return false;
}

/* A cell is a counter in memory, such as found[i]. The search counts in a scalar instead, which
 * `before` loads and `after` stores. The iteration has stored to a cell already, so it exists, and
 * no other iteration uses it. */
static IrExpressionList promote_cells(IrStatement *loop, IrExpressionList stored,
                                      IrStatement *before, IrStatement *after) {
    IrExpressionList cells = {0};
    ReplacementList replacements = {0};
    const IrStatementList assignments = statements_of_kind(loop, IR_ASSIGN);
    FOR_EACH (assignment, assignments) {
        const IrExpression *place = (*assignment)->assign.place;
        if (is_listed(stored, place) && !is_listed(cells, place)) {
            const IrExpression *counter = ir_save(before, "count", place);
            build_assign(after, place, counter);
            LIST_APPEND(&cells, place);
            LIST_APPEND(&replacements, (Replacement){place, counter});
        }
    }
    replace_places(loop, replacements);
    return cells;
}

static bool can_be_cell(const Finder *finder, const IrExpression *place) {
    return place->kind != IR_VARIABLE && place->type->kind == IR_TYPE_INTEGER &&
           !place->is_volatile && !ir_loads(ir_address(place)) &&
           !ir_mentions_any(ir_address(place), ir_assigned_variables(nest_body(finder->nest)));
}

/* ---- Whether it pays ---- */

/* The trips in the nest's middle iteration, if the host can tell. */
static const IrExpression *usual_trips(const Finder *finder, const IrLoop *loop) {
    const int64_t fixed = constant_trips(loop);
    const IrExpression *trips = fixed >= 0 ? ir_size(fixed) : ir_trip_count(loop);
    const LoopList outer = nest_loops(finder->nest);
    FOR_EACH (member, outer) {
        const IrExpression *half = size_quotient(ir_trip_count(*member), ir_size(2));
        trips = ir_substitute(trips, (*member)->index, ir_index_at(*member, half));
    }
    return host_form(trips, finder->plan->launch);
}

/* Where all iterations of the nest go through the same data in step, a thread for each is cheaper,
 * provided that they fill the GPU. */
static const IrExpression *pays(const Finder *finder, const SearchNest *search) {
    const IrLaunch *launch = finder->plan->launch;
    const IrExpression *runs = host_form(nest_trip_count(finder->nest), launch);
    IrStatement *innermost = LIST_AT(search->loops, search->loops.count - 1);
    const IrExpression *total = ir_size(1);
    bool is_regular = true;
    FOR_EACH (loop, search->loops) {
        const IrExpression *trips = usual_trips(finder, (*loop)->loop);
        is_regular &= trips != NULL;
        if (trips == NULL && search->loops.count == 1) {
            trips = length_from_data(launch, innermost, runs);
        }
        trips = trips == NULL ? ir_size(LIKELY_TRIPS) : size_least(trips, ir_size(FEWEST_TRIPS));
        total = size_product(total, trips);
    }
    const IrExpression *is_long = size_is_less(ir_size(FEWEST_TRIPS - 1), total);
    IrStatement *scope = nest_body(finder->nest);
    const LoopList outer = nest_loops(finder->nest);
    if (!is_regular || scatter_cost(innermost, scope, innermost->loop->index) <
                           scatter_cost(innermost, scope, outer.items[outer.count - 1]->index)) {
        return is_long;
    }
    return ir_binary(IR_AND, is_long, size_is_less(runs, ir_size(ENOUGH_ITERATIONS)));
}

/* ---- Taking a loop as a search ---- */

static bool is_open_search(const Finder *finder, const SearchNest *search) {
    bool is_open = search->loops.count <= MOST_LOOPS;
    int64_t handed = 0;
    FOR_EACH (statement, search->loops) {
        const IrLoop *loop = (*statement)->loop;
        is_open &= loop->clauses.mode != IR_LOOP_SEQ && loop->clauses.levels == 0 &&
                   !loop->is_parallel && loop->clauses.reductions.count == 0;
        const IrVariableList given = ir_free_variables(loop->body);
        FOR_EACH (variable, given) {
            handed += ir_has_variable(search->varying, *variable) &&
                              !ir_has_variable(search->late, *variable)
                          ? (*variable)->type->size
                          : 0;
        }
    }
    FOR_EACH (variable, search->varying) {
        is_open &= declares(nest_body(finder->nest), *variable) &&
                   !ir_has_variable(ir_escaping_variables(finder->region.body), *variable);
    }
    IrStatement *root = search->loops.items[0];
    return is_open && handed <= MOST_HANDED_BYTES &&
           !is_read_after(&finder->region, root, root->loop->index);
}

/* The host's condition for running it on the lanes, or null. */
static const IrExpression *condition_for(Finder *finder, const SearchNest *search,
                                         IrExpressionList cells) {
    const IrLaunch *launch = finder->plan->launch;
    const IrExpression *condition = pays(finder, search);
    FOR_EACH (pitch, search->pitches) {
        const IrExpression *known = host_form(*pitch, launch);
        if (known == NULL) {
            return NULL;
        }
        condition =
            ir_binary(IR_AND, condition, ir_unary(IR_NOT, size_is_equal(known, ir_size(0))));
    }
    if (ir_is_integer(condition, false)) {
        return NULL;
    }
    const IrExpression *are_apart = keep_lists_apart(search, cells, launch);
    if (are_apart == NULL) {
        remark(finder->plan->procedure, search->loops.items[0]->position,
               "The lanes cannot share this loop: a list that it appends to may overlap other data "
               "that it uses");
        return NULL;
    }
    finder->tests_overlap |= !ir_is_integer(are_apart, true);
    return ir_binary(IR_AND, condition, are_apart);
}

static void mark_search(Finder *finder, const SearchNest *search) {
    IrStatement *root = search->loops.items[0];
    FOR_EACH (statement, search->loops) {
        (*statement)->loop->is_generated = *statement != root;
    }
    root->loop->levels = IR_VECTOR;
    root->loop->is_search = true;
    FOR_EACH (counter, search->counters) {
        LIST_APPEND(&root->loop->clauses.reductions,
                    (IrReduction){{.variable = counter->variable}, IR_ADD, true});
    }
    const uint32_t last = LIST_AT(search->loops, search->loops.count - 1)->position.line;
    LIST_APPEND(
        &finder->plan->notes,
        arena_format("The lanes share the %s, and append to its lists in order",
                     last == root->position.line
                         ? arena_format("loop at line %u", last)
                         : arena_format("nest at lines %u to %u", root->position.line, last)));
    finder->searches++;
}

static bool take_search(Finder *finder, IrStatement *statement, IrExpressionList stored) {
    const IrStatement original = *statement;
    IrStatement *after = ir_block(original.position);
    *statement = *ir_block(original.position);
    IrStatement *root = ir_clone(&original);
    const IrExpressionList cells = promote_cells(root, stored, statement, after);
    ir_append(statement, root);
    ir_append(statement, after);
    ir_visit_statements(root, split_conjunction, NULL);
    const IrStatementList loops = statements_of_kind(root, IR_LOOP);
    for (size_t index = loops.count; index-- > 0;) {
        localize(finder, loops.items[index]);
    }
    SearchNest search;
    const IrExpression *condition =
        describe_search(root, &search) && is_open_search(finder, &search)
            ? condition_for(finder, &search, cells)
            : NULL;
    if (condition == NULL) {
        *statement = original;
        return false;
    }
    finder->condition = ir_binary(IR_AND, finder->condition, condition);
    mark_search(finder, &search);
    return true;
}

/* `stored` has the possible cells that the iteration is sure to have stored to by now. */
static void find_searches(Finder *finder, IrStatement *statement, IrExpressionList *stored) {
    const IrLoop *loop = statement->kind == IR_LOOP ? statement->loop : NULL;
    if (statement->kind == IR_ASSIGN && can_be_cell(finder, statement->assign.place)) {
        LIST_APPEND(stored, statement->assign.place);
    }
    if (loop != NULL && loop->is_parallel && !ir_contains(loop->body, IR_LOOP)) {
        if (!is_short(loop, SHORT_GPU_LOOP)) {
            LIST_APPEND(&finder->others, statement);
        }
        return;
    }
    if (loop != NULL && !loop->is_parallel && may_count(statement) &&
        take_search(finder, statement, *stored)) {
        return;
    }
    if (statement->kind == IR_SWITCH) {
        finder->has_serial_work |= ir_contains(statement, IR_LOOP);
        return;
    }
    const size_t earlier = finder->searches;
    const bool is_straight = statement->kind == IR_BLOCK && statement->block.exit == NULL;
    const IrStatementList children = ir_children(statement);
    IrExpressionList inside = *stored;
    FOR_EACH (child, children) {
        inside.count = statement->kind == IR_BLOCK ? inside.count : stored->count;
        find_searches(finder, *child, is_straight ? stored : &inside);
    }
    const bool is_long =
        statement->kind == IR_REPEAT || (loop != NULL && !is_short(loop, SHORT_GPU_LOOP));
    finder->has_serial_work |= is_long && finder->searches == earlier;
}

const IrExpression *spread_searches(Plan *plan, IrLoop *nest, IrStatement *host) {
    (void)host;
    IrLaunch *launch = plan->launch;
    IrStatement *body = nest_body(nest);
    if ((nest->clauses.levels & IR_VECTOR) != 0 || writes_gang_state(plan, nest)) {
        return NULL;
    }
    Finder finder = {.plan = plan,
                     .nest = nest,
                     .region = {.body = plan->body,
                                .procedure = plan->procedure,
                                .memory_scalars = ir_escaping_variables(plan->body)},
                     .condition = ir_boolean(true)};
    find_searches(&finder, body, &(IrExpressionList){0});
    /* One lane would do such work while the others wait. */
    if (finder.searches == 0 || finder.has_serial_work) {
        return NULL;
    }
    FOR_EACH (loop, finder.others) {
        Plan inner = {.body = *loop, .launch = launch, .procedure = plan->procedure};
        (*loop)->loop->batch = 0;
        assign_gpu_levels(&inner, IR_VECTOR);
    }
    if (finder.tests_overlap) {
        LIST_APPEND(&plan->notes, "A test at run time finds that the lists overlap no other data");
    }
    nest->levels = IR_GANG | IR_WORKER;
    launch->is_tiled = false;
    launch->splits = true;
    launch->most_threads = (int64_t)WARPS * IR_WARP_SIZE;
    launch->fewest_blocks =
        operation_count(body) <= FEW_OPERATIONS ? ROOMY_THREADS / launch->most_threads : 0;
    launch->lanes = ir_size(IR_WARP_SIZE);
    launch->workers = ir_size(WARPS);
    return finder.condition;
}
