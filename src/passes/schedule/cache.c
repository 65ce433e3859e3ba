/* Puts the sections that cache directives name into a block's shared memory.
 *
 * Where a gang runs the directive as one, its lanes copy the section into a local array, and the
 * reads after the directive go there. Where each lane runs it, the loop is first cut into strips,
 * and a gang copies what all the iterations of a strip name. A read outside the copy goes to the
 * array itself, so a directive that names too little changes no result. */
#include "analysis/cost.h"
#include "analysis/effects.h"
#include "analysis/origins.h"
#include "analysis/polynomial.h"
#include "ir/build.h"
#include "ir/dump.h"
#include "ir/walk.h"
#include "passes/schedule/schedule.h"

enum { STRIP_LENGTH = IR_USUAL_THREADS, CACHE_BYTES = 20 << 10 };

/* One dimension of the copy. It has room for `room` elements, and holds `count` from `first`. */
typedef struct {
    const IrExpression *first, *count;
    int64_t room;
} Side;

typedef struct {
    const IrExpression *section; /* its first element */
    LIST(Side) sides;
    int64_t elements;
    const IrExpression *copy;
} Window;

typedef struct {
    const Plan *plan;
    IrStatement *host; /* runs before the launch */
    int64_t bytes;
    bool has_vector_length;
} Cacher;

/* The loops round a statement, innermost first. */
typedef struct Nesting {
    IrStatement *loop;
    const struct Nesting *outer;
} Nesting;

/* ---- Whether a copy stays true ---- */

typedef struct {
    const IrExpression *section;
    bool may_have_changed, is_stale;
} Freshness;

static bool is_element_of(const IrExpression *expression, const IrExpression *section) {
    bool is_same = expression->kind == IR_ELEMENT && !expression->is_volatile &&
                   expression->subscripts.count == section->subscripts.count &&
                   ir_equal(expression->operands.items[0], section->operands.items[0]);
    for (size_t index = 0; is_same && index < section->subscripts.count; index++) {
        is_same = ir_equal(expression->subscripts.items[index].stride,
                           section->subscripts.items[index].stride) &&
                  expression->subscripts.items[index].lower == NULL;
    }
    return is_same;
}

static bool note_read(const IrExpression *expression, void *context) {
    Freshness *freshness = context;
    freshness->is_stale |=
        freshness->may_have_changed && is_element_of(expression, freshness->section);
    return true;
}

static void follow_stores(Freshness *freshness, IrStatement *statement, bool trusts_others) {
    const IrSlotList slots = ir_slots(statement);
    FOR_EACH (slot, slots) {
        ir_visit_expression(**slot, note_read, freshness);
    }
    freshness->is_stale |=
        statement->kind == IR_ATOMIC && is_element_of(statement->atomic.place, freshness->section);
    const IrStatementList children = ir_children(statement);
    const bool repeats = statement->kind == IR_REPEAT ||
                         (statement->kind == IR_LOOP && !statement->loop->is_parallel);
    for (int round = 0; round <= repeats; round++) {
        FOR_EACH (child, children) {
            follow_stores(freshness, *child, trusts_others);
        }
    }
    const IrExpression *place = statement->kind == IR_ASSIGN ? statement->assign.place : NULL;
    if (!trusts_others && children.count == 0 && statement_effects(statement).writes_memory) {
        freshness->may_have_changed |=
            place == NULL || types_may_alias(place->type, freshness->section->type);
    }
}

static bool find_address(const IrExpression *expression, void *context) {
    Freshness *freshness = context;
    freshness->is_stale |= expression->kind == IR_ADDRESS &&
                           ir_mentions(expression, freshness->section->operands.items[0]->variable);
    return true;
}

/* Why the section cannot be copied for the code in `scope`, or null. */
static const char *obstacle(const Cacher *cacher, const IrCache *cache, IrStatement *scope) {
    const IrExpression *base = cache->first->operands.items[0];
    if (base->kind == IR_ADDRESS && ir_place_variable(base->operands.items[0]) != NULL) {
        return "it is private, and so is in registers or shared memory already";
    }
    if (base->kind != IR_VARIABLE || host_form(base, cacher->plan->launch) == NULL ||
        ir_type_is_aggregate(cache->first->type)) {
        return "it is no array of scalars that the construct starts with";
    }
    FOR_EACH (length, cache->lengths) {
        if ((*length)->kind != IR_INTEGER || (*length)->integer <= 0 ||
            (*length)->integer > CACHE_BYTES) {
            return "its length is not a small constant";
        }
    }
    bool is_anywhere = false;
    Freshness freshness = {.section = cache->first};
    follow_stores(&freshness, scope, cache->is_read_only);
    ir_visit_all(scope, find_address, &freshness);
    if (ir_has_variable(stored_through(scope, &is_anywhere), base->variable)) {
        return "the loop writes to it";
    }
    return freshness.is_stale || ir_contains(scope, IR_GOTO)
               ? "a store may change it before it is read; 'readonly:' says that none does"
               : NULL;
}

/* ---- Copying and reading ---- */

static Window open_window(const IrCache *cache) {
    Window window = {.section = cache->first, .elements = 1};
    for (size_t index = 0; index < cache->lengths.count; index++) {
        const IrExpression *length = cache->lengths.items[index];
        LIST_APPEND(&window.sides,
                    (Side){cache->first->subscripts.items[index].index, length, length->integer});
    }
    return window;
}

static bool take_room(Cacher *cacher, Window *window) {
    FOR_EACH (side, window->sides) {
        window->elements =
            side->room * (window->elements > CACHE_BYTES ? CACHE_BYTES : window->elements);
    }
    const int64_t bytes = cacher->bytes + window->elements * window->section->type->size;
    cacher->bytes = bytes <= CACHE_BYTES ? bytes : cacher->bytes;
    return bytes <= CACHE_BYTES;
}

static void take_lanes(const Cacher *cacher, IrLoop *loop) {
    loop->is_parallel = true;
    loop->clauses.mode = IR_LOOP_INDEPENDENT;
    loop->clauses.levels = IR_VECTOR;
    loop->clauses.gangs = loop->clauses.workers = NULL;
    if (!cacher->has_vector_length) {
        loop->clauses.vector_length = ir_size(STRIP_LENGTH);
    }
}

static const IrExpression *is_below(const IrExpression *value, const IrExpression *bound) {
    const IrType *type = ir_integer_type(8, false);
    return ir_binary(IR_LESS, ir_convert(type, value), ir_convert(type, bound));
}

/* A section may reach past the data on the device, where the loop's own tests keep it from reading
 * there. Such a window is left empty. */
static void fill_window(const Cacher *cacher, IrStatement *block, Window *window) {
    const IrExpression *base = window->section->operands.items[0];
    const IrType *type = window->section->type;
    const IrExpression *bytes = ir_save(
        cacher->host, "bytes",
        build_query("bytes_after", ir_int64(), IR_LIST(host_form(base, cacher->plan->launch))));
    const IrExpression *last = ir_size(0);
    window->copy = ir_address(
        ir_use(ir_temporary(block, base->variable->name, ir_array_type(type, window->elements))));
    FOR_EACH (side, window->sides) {
        const IrExpression *first = ir_save(block, "first", size_greatest(side->first, ir_size(0)));
        side->count = ir_save(
            block, "count",
            size_greatest(size_difference(size_sum(side->first, side->count), first), ir_size(0)));
        side->first = first;
        last = size_sum(
            last,
            size_product(size_sum(first, size_difference(side->count, ir_size(1))),
                         window->section->subscripts.items[side - window->sides.items].stride));
    }
    build_assign(build_if(block, size_is_less(bytes, size_product(size_sum(last, ir_size(1)),
                                                                  ir_size(type->size)))),
                 window->sides.items[0].count, ir_size(0));
    IrLoop *loop = build_loop(ir_append(block, ir_block(block->position)), ir_size(0),
                              ir_size(window->elements), ir_size(1))
                       ->loop;
    take_lanes(cacher, loop);
    loop->is_generated = true;
    IrSubscriptList subscripts = {0};
    const IrExpression *is_held = ir_boolean(true);
    int64_t stride = window->elements;
    FOR_EACH (side, window->sides) {
        stride /= side->room;
        const IrExpression *place = ir_binary(
            IR_REMAINDER, size_quotient(ir_use(loop->index), ir_size(stride)), ir_size(side->room));
        IrSubscript subscript = window->section->subscripts.items[subscripts.count];
        subscript.index = size_sum(side->first, place);
        LIST_APPEND(&subscripts, subscript);
        is_held = ir_binary(IR_AND, is_held, size_is_less(place, side->count));
    }
    build_assign(build_if(loop->body, is_held), ir_index(window->copy, ir_use(loop->index)),
                 ir_element(base, subscripts));
}

static const IrExpression *read_window(const IrExpression *expression, void *context) {
    const Window *window = context;
    if (!is_element_of(expression, window->section)) {
        return expression;
    }
    const IrExpression *is_held = ir_boolean(true);
    const IrExpression *offset = ir_size(0);
    FOR_EACH (side, window->sides) {
        const IrExpression *place = size_difference(
            expression->subscripts.items[side - window->sides.items].index, side->first);
        is_held = ir_binary(IR_AND, is_held, is_below(place, side->count));
        offset = size_sum(size_product(offset, ir_size(side->room)), place);
    }
    return ir_select(is_held, ir_index(window->copy, offset), expression);
}

/* ---- Strips ---- */

/* Widens each side that moves with the loop's index to all the iterations of a strip. */
static bool widen(Window *window, const IrLoop *loop, const IrExpression *start,
                  const IrExpression *count) {
    const IrVariableList assigned = ir_assigned_variables(loop->body);
    FOR_EACH (side, window->sides) {
        const bool moves = ir_mentions(side->first, loop->index);
        const IrExpression *rest =
            moves ? polynomial_expression(polynomial_subtract(
                        polynomial_of(side->first, NULL), polynomial_of(ir_use(loop->index), NULL)))
                  : side->first;
        IrVariableList mentioned = {0};
        ir_add_mentioned(&mentioned, rest);
        FOR_EACH (variable, mentioned) {
            if (*variable == loop->index || ir_has_variable(assigned, *variable) ||
                declares(loop->body, *variable) || ir_loads(rest)) {
                return false;
            }
        }
        if (moves) {
            *side = (Side){size_sum(rest, start), size_sum(count, ir_size(side->room - 1)),
                           side->room + STRIP_LENGTH - 1};
        }
    }
    return true;
}

/* The loop whose directive covers this one: itself, unless that has a collapse clause. */
static IrLoop *directed_loop(const Nesting *nesting) {
    IrLoop *directed = nesting->loop->loop;
    uint32_t depth = 1;
    for (const Nesting *level = nesting; level != NULL; level = level->outer, depth++) {
        directed = level->loop->loop->clauses.collapse >= depth ? level->loop->loop : directed;
    }
    return directed;
}

static bool has_lanes_outside(const Nesting *nesting, const IrLoop *except) {
    bool has_lanes = false;
    for (; nesting != NULL; nesting = nesting->outer) {
        const IrLoop *loop = nesting->loop->loop;
        has_lanes |= loop != except && (loop->clauses.levels & IR_VECTOR) != 0;
    }
    return has_lanes;
}

static bool can_strip(const Cacher *cacher, const Nesting *nesting) {
    IrLoop *loop = nesting->loop->loop;
    IrLoop *directed = directed_loop(nesting);
    return loop->is_parallel && directed->is_parallel && ir_is_integer(loop->step, 1) &&
           loop->last_values.count + directed->last_values.count == 0 &&
           directed->clauses.tile.count == 0 && !has_lanes_outside(nesting, directed) &&
           requested_levels(loop->body) == 0 && !writes_gang_state(cacher->plan, directed);
}

/* Makes the statement a loop over strips, and returns the block that runs before each strip. The
 * strip's iterations are `count` from the index `start`. */
static IrStatement *cut_into_strips(const Cacher *cacher, const Nesting *nesting,
                                    const IrExpression *start, const IrExpression *count) {
    IrLoop *directed = directed_loop(nesting);
    IrLoop *strips = nesting->loop->loop;
    const IrLoop whole = *strips;
    const Position position = nesting->loop->position;
    IrVariable *index = ir_local_like(whole.index);
    ir_rename(whole.body, whole.index, index);
    strips->body = ir_block(position);
    strips->first = ir_integer(whole.index->type, 0);
    strips->comparison = IR_LESS;
    strips->limit = size_quotient_up(ir_trip_count(&whole), ir_size(STRIP_LENGTH));
    strips->is_parallel =
        directed != strips || whole.clauses.levels == 0 || (whole.clauses.levels & IR_GANG) != 0;
    directed->clauses.levels &= IR_GANG;

    IrStatement *setup = strips->body;
    const IrExpression *done = size_product(ir_use(strips->index), ir_size(STRIP_LENGTH));
    LIST_APPEND(&setup->block.locals, start->variable);
    LIST_APPEND(&setup->block.locals, count->variable);
    build_assign(setup, start, size_sum(whole.first, done));
    build_assign(setup, count,
                 size_least(size_difference(ir_trip_count(&whole), done), ir_size(STRIP_LENGTH)));
    IrStatement *filling = ir_append(setup, ir_block(position));
    IrStatement *scope = ir_append(setup, ir_block(position));
    LIST_APPEND(&scope->block.locals, index);
    IrLoop *lanes = ir_append(scope, ir_loop(index, ir_convert(index->type, start), IR_LESS,
                                             size_sum(start, count), ir_size(1), position))
                        ->loop;
    lanes->body = whole.body;
    lanes->header_position = position;
    FOR_EACH (reduction, directed->clauses.reductions) {
        LIST_APPEND(&lanes->clauses.reductions, *reduction);
    }
    lanes->clauses.vector_length = directed->clauses.vector_length;
    take_lanes(cacher, lanes);
    return filling;
}

/* ---- Directives ---- */

static void report(const Cacher *cacher, IrStatement *directive, const Window *window,
                   const char *reason) {
    const char *name = ir_expression_text(directive->cache.first->operands.items[0]);
    const char *shape = "";
    FOR_EACH (side, window->sides) {
        shape = arena_format("%s[%ld]", shape, (long)side->room);
    }
    remark(cacher->plan->procedure, directive->position, "%s",
           reason != NULL ? arena_format("No copy of %s is made in shared memory: %s", name, reason)
                          : arena_format("Cached references to size %s block of %s", shape, name));
    *directive = *ir_block(directive->position);
}

/* The copy outlasts the block that fills it. */
static void use_window(const Cacher *cacher, Window *window, IrStatement *owner,
                       IrStatement *filling, IrStatement *scope) {
    fill_window(cacher, filling, window);
    FOR_EACH (local, filling->block.locals) {
        LIST_APPEND(&owner->block.locals, *local);
    }
    filling->block.locals.count = 0;
    ir_rewrite_all(scope, read_window, window);
}

static void cache_for_gang(Cacher *cacher, IrStatement *block, size_t place) {
    IrStatement *directive = block->block.statements.items[place];
    IrStatement *rest = ir_block(directive->position);
    for (size_t index = place + 1; index < block->block.statements.count; index++) {
        ir_append(rest, block->block.statements.items[index]);
    }
    const char *reason = obstacle(cacher, &directive->cache, rest);
    Window window = reason == NULL ? open_window(&directive->cache) : (Window){0};
    if (reason == NULL && !take_room(cacher, &window)) {
        reason = "it is too large";
    }
    report(cacher, directive, &window, reason);
    if (reason == NULL) {
        use_window(cacher, &window, block, directive, rest);
    }
}

static void cache_for_lanes(Cacher *cacher, const Nesting *nesting) {
    IrLoop *loop = nesting->loop->loop;
    IrStatement *body = loop->body;
    const IrStatementList directives = statements_of_kind(body, IR_CACHE);
    const IrExpression *start = ir_use(ir_temporary(ir_block(NO_POSITION), "start", ir_int64()));
    const IrExpression *count = ir_use(ir_temporary(ir_block(NO_POSITION), "count", ir_int64()));
    const bool is_strippable = can_strip(cacher, nesting);
    LIST(Window) windows = {0};
    FOR_EACH (directive, directives) {
        const char *reason = obstacle(cacher, &(*directive)->cache, body);
        Window window = reason == NULL ? open_window(&(*directive)->cache) : (Window){0};
        if (reason == NULL && (!is_strippable || !widen(&window, loop, start, count))) {
            reason = "the lanes of a gang do not name neighbouring sections";
        } else if (reason == NULL && !take_room(cacher, &window)) {
            reason = "it is too large";
        }
        report(cacher, *directive, &window, reason);
        if (reason == NULL) {
            LIST_APPEND(&windows, window);
        }
    }
    IrStatement *filling =
        windows.count > 0 ? cut_into_strips(cacher, nesting, start, count) : NULL;
    FOR_EACH (window, windows) {
        use_window(cacher, window, loop->body, filling, body);
    }
}

static bool is_run_by_lanes(const Nesting *nesting) {
    const IrLoop *loop = nesting->loop->loop;
    bool has_long_loop = requested_levels(loop->body) != 0;
    const IrStatementList inner = outermost_parallel_loops(loop->body);
    FOR_EACH (statement, inner) {
        has_long_loop |= !is_short((*statement)->loop, IR_WARP_SIZE / 2);
    }
    const LoopList covered = nest_loops(directed_loop(nesting));
    return loop->is_parallel && loop == covered.items[covered.count - 1] &&
           ((directed_loop(nesting)->clauses.levels & IR_VECTOR) != 0 || !has_long_loop);
}

static void cache_in(Cacher *cacher, IrStatement *statement, const Nesting *outer) {
    const Nesting here = {statement, outer};
    if (statement->kind == IR_LOOP && is_run_by_lanes(&here)) {
        cache_for_lanes(cacher, &here);
        return;
    }
    const IrStatementList children = ir_children(statement);
    for (size_t index = 0; index < children.count; index++) {
        if (children.items[index]->kind != IR_CACHE) {
            cache_in(cacher, children.items[index], statement->kind == IR_LOOP ? &here : outer);
        } else if (!has_lanes_outside(outer, NULL) &&
                   outermost_parallel_loops(statement).count > 0) {
            cache_for_gang(cacher, statement, index);
        }
    }
}

void apply_caches(const Plan *plan, IrStatement *host) {
    if (!ir_contains(plan->body, IR_CACHE) || plan->launch->is_fallback) {
        return;
    }
    Cacher cacher = {plan, host,
                     .has_vector_length = plan->launch->construct->vector_length != NULL};
    const IrStatementList loops = statements_of_kind(plan->body, IR_LOOP);
    FOR_EACH (loop, loops) {
        cacher.has_vector_length |= (*loop)->loop->clauses.vector_length != NULL;
    }
    cache_in(&cacher, plan->body, NULL);
}
