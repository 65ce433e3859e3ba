/* Schedules a nest whose iterations all run one inner loop over data that they have in common, as
 * in a matrix product or an all-pairs sum. A block runs that loop in step, a stretch at a time, and
 * loads each common element once, into shared memory. Where the inner loop is light, a thread takes
 * a rectangle of iterations, so that each value in a register serves several.
 *
 * The iterations are independent, so none stores to an element that two of them surely read. */
#include "analysis/cost.h"
#include "analysis/effects.h"
#include "analysis/polynomial.h"
#include "ir/build.h"
#include "ir/dump.h"
#include "ir/walk.h"
#include "passes/schedule/schedule.h"

enum {
    ROW_THREADS = 512,
    SQUARE_SIDE = 16,
    SHORTEST_LOOP = 32,
    FEWEST_TILES = 16,
    FEWEST_ROW_TILES = 64,  /* with fewer, the lanes do better on the inner loop */
    MOST_STAGED_BYTES = 64, /* for one iteration of the inner loop */
    LIGHT_BODY = 12,
    MODERATE_BODY = 40,
    LIGHT_SURROUNDINGS = 60,
};

typedef struct {
    const Plan *plan;
    IrLoop *nest, *inner;
    const IrLoop *axes[2];   /* the second is null in a nest of one loop */
    NestAccessList accesses; /* of the inner loop, each once */
    const IrExpression *condition;
} Stager;

static bool moves_along(const NestAccess *access, const IrLoop *loop) {
    return loop != NULL && ir_mentions(access->closed, loop->index);
}

static bool is_common(const Stager *stager, const NestAccess *access) {
    return !moves_along(access, stager->axes[0]) ||
           (stager->axes[1] != NULL && !moves_along(access, stager->axes[1]));
}

static void require(Stager *stager, const IrExpression *condition) {
    stager->condition = ir_binary(IR_AND, stager->condition, condition);
}

/* The host's form of the address in an iteration of the inner loop, and the nest's first. */
static const IrExpression *address_in(const Stager *stager, const NestAccess *access,
                                      const IrExpression *iteration) {
    const IrExpression *address = ir_substitute(ir_address(access->closed), stager->inner->index,
                                                ir_index_at(stager->inner, iteration));
    const LoopList loops = nest_loops(stager->nest);
    FOR_EACH (loop, loops) {
        address = ir_substitute(address, (*loop)->index, (*loop)->first);
    }
    return host_form(address, stager->plan->launch);
}

static const IrExpression *bytes_after(const IrExpression *address) {
    return build_query("bytes_after", ir_int64(), IR_LIST(address));
}

static bool find_wrapping(const IrExpression *expression, void *may_wrap) {
    const IrType *type = expression->type;
    const bool narrows =
        expression->kind == IR_CONVERT && expression->operands.items[0]->type->size > type->size;
    const bool is_modular = expression->kind == IR_BINARY && !type->is_signed && type->size < 8;
    *(bool *)may_wrap |= type->kind == IR_TYPE_INTEGER && (narrows || is_modular);
    return true;
}

static bool find_division(const IrExpression *expression, void *is_found) {
    *(bool *)is_found |=
        expression->kind == IR_BINARY && expression->type->kind == IR_TYPE_INTEGER &&
        (expression->operation == IR_DIVIDE || expression->operation == IR_REMAINDER);
    return true;
}

/* A load that the loop may skip is staged only if all its elements are on the device, and their
 * addresses can be worked out whatever its condition says. */
static bool require_within_data(Stager *stager, const NestAccess *access) {
    const IrExpression *stride = stride_along(access, stager->inner);
    const IrExpression *first = address_in(stager, access, ir_size(0));
    const IrExpression *last =
        address_in(stager, access, size_difference(ir_trip_count(stager->inner), ir_size(1)));
    bool is_irregular = stride == NULL || stride->kind != IR_INTEGER || stride->integer <= 0;
    ir_visit_expression(access->closed, find_wrapping, &is_irregular);
    ir_visit_expression(access->closed, find_division, &is_irregular);
    const LoopList loops = nest_loops(stager->nest);
    FOR_EACH (loop, loops) {
        is_irregular |= moves_along(access, *loop);
    }
    if (is_irregular || first == NULL || last == NULL) {
        return false;
    }
    require(stager, size_is_less(ir_size(0), size_difference(last, first)));
    require(stager, size_is_less(size_difference(last, first), bytes_after(first)));
    return true;
}

static bool are_neighbours(const IrExpression *left, const IrExpression *right) {
    if (left->kind == IR_FIELD && right->kind == IR_FIELD) {
        return ir_equal(left->operands.items[0], right->operands.items[0]) &&
               (left->field->offset + left->type->size <= right->field->offset ||
                right->field->offset + right->type->size <= left->field->offset);
    }
    int64_t distance = 0;
    return left->kind == IR_ELEMENT && right->kind == IR_ELEMENT &&
           ir_equal(left->operands.items[0], right->operands.items[0]) &&
           polynomial_is_constant(
               polynomial_subtract(polynomial_of(ir_element_offset(left), NULL),
                                   polynomial_of(ir_element_offset(right), NULL)),
               &distance) &&
           distance != 0;
}

/* Makes sure that another access of the loop never reaches the element that this one stores. */
static bool require_apart(Stager *stager, const NestAccess *stored, const NestAccess *other) {
    if ((other->is_sure && !other->is_stored && is_common(stager, other)) ||
        are_neighbours(stored->closed, other->closed)) {
        return true;
    }
    const IrExpression *left = address_in(stager, stored, ir_size(0));
    const IrExpression *right = address_in(stager, other, ir_size(0));
    if (left == NULL || right == NULL || (!other->is_sure && !moves_along(other, stager->inner))) {
        return false;
    }
    require(stager, size_is_less(ir_size(0), size_least(bytes_after(left), bytes_after(right))));
    require(stager, ir_binary(IR_NOT_EQUAL, size_sum(left, bytes_after(left)),
                              size_sum(right, bytes_after(right))));
    return true;
}

/* Whether what moves with the inner loop can be staged, and what it stores can stay in a scalar. */
static bool can_serve(Stager *stager, const NestAccess *access) {
    if (moves_along(access, stager->inner)) {
        return !access->is_stored && is_common(stager, access) &&
               (access->is_sure || require_within_data(stager, access));
    }
    bool can = !access->is_stored || access->is_sure;
    FOR_EACH (other, stager->accesses) {
        can =
            can && (!access->is_stored || other == access || require_apart(stager, access, other));
    }
    return can;
}

static bool collect_accesses(Stager *stager, NestAccessList all) {
    FOR_EACH (access, all) {
        if (access->loop != stager->inner) {
            continue;
        }
        if (access->closed == NULL || access->is_addressed ||
            ir_type_is_aggregate(access->place->type)) {
            return false;
        }
        NestAccess *same = NULL;
        FOR_EACH (known, stager->accesses) {
            same = ir_equal(known->place, access->place) ? known : same;
        }
        if (same == NULL) {
            LIST_APPEND(&stager->accesses, *access);
        } else {
            same->is_sure |= access->is_sure && (access->is_stored || !same->is_stored);
            same->is_sure &= same->is_stored || !access->is_stored || access->is_sure;
            same->is_stored |= access->is_stored;
        }
    }
    return true;
}

static bool is_steady(const Stager *stager, IrStatement *statement) {
    const IrLoop *loop = statement->loop;
    IrStatement *body = nest_body(stager->nest);
    const IrLaunch *launch = stager->plan->launch;
    return ir_is_integer(loop->step, 1) &&
           (loop->comparison == IR_LESS || loop->comparison == IR_LESS_EQUAL) &&
           loop->index->type->size >= 4 && loop->limit->type->size <= loop->index->type->size &&
           !ir_may_start_past_limit(loop) && !is_short(loop, SHORTEST_LOOP - 1) &&
           host_form(loop->first, launch) != NULL && host_form(loop->limit, launch) != NULL &&
           declares(body, loop->index) && !jumps_out(statement) &&
           !ir_has_variable(ir_assigned_variables(loop->body), loop->index) &&
           !ir_has_variable(ir_escaping_variables(body), loop->index);
}

static bool find_nested_load(const IrExpression *expression, void *is_found) {
    *(bool *)is_found |= expression->kind == IR_ELEMENT && ir_loads(ir_address(expression));
    return true;
}

/* A store that waits in a scalar must not be missed by a load that is not among the accesses: one
 * in a routine, or in the address of something that is not common. */
static bool may_keep_scalars(const Stager *stager) {
    bool stores = false;
    bool has_hidden_loads = ir_contains(stager->inner->body, IR_CALL);
    FOR_EACH (access, stager->accesses) {
        stores |= access->is_stored;
        if (!access->is_sure || !is_common(stager, access)) {
            ir_visit_expression(access->closed, find_nested_load, &has_hidden_loads);
        }
    }
    return !stores || !has_hidden_loads;
}

/* Marks the loads to stage, and keeps in scalars what does not move with the loop. Returns the
 * loop's new statement. */
static IrStatement *rewrite_loop(const Stager *stager, IrStatement *statement) {
    IrStatement *loop = arena_copy(statement, sizeof *statement);
    *statement = *ir_block(loop->position);
    ReplacementList replacements = {0};
    IrStatement *stores = ir_block(loop->position);
    FOR_EACH (access, stager->accesses) {
        const IrExpression *value =
            moves_along(access, stager->inner)
                ? build_query("staged", access->place->type, IR_LIST(access->closed))
            : access->is_sure ? ir_save(statement, "kept", access->closed)
                              : access->place;
        LIST_APPEND(&replacements, (Replacement){access->place, value});
        if (access->is_stored) {
            build_assign(stores, access->closed, value);
        }
    }
    replace_places(loop->loop->body, replacements);
    loop->loop->batch = 0;
    loop->loop->first = host_form(loop->loop->first, stager->plan->launch);
    loop->loop->limit = host_form(loop->loop->limit, stager->plan->launch);
    ir_append(statement, loop);
    ir_append(statement, stores);
    return loop;
}

/* ---- The rectangle of a thread ---- */

static const IrExpression *without_mark(const IrExpression *expression, void *context) {
    (void)context;
    return expression->kind == IR_INTRINSIC && expression->intrinsic == ir_intrinsic("staged")
               ? ir_use(ir_new_variable("staged", expression->type, IR_STORAGE_LOCAL, NO_POSITION))
               : expression;
}

static bool find_trap(const IrExpression *expression, void *may_trap) {
    *(bool *)may_trap |= ir_loads(expression);
    find_division(expression, may_trap);
    return !*(bool *)may_trap;
}

static bool find_complication(IrStatement *statement, void *is_found) {
    *(bool *)is_found |=
        statement->kind != IR_BLOCK && statement->kind != IR_ASSIGN && statement->kind != IR_IF;
    return true;
}

/* The iterations past the nest's end run the inner loop too, on values that mean nothing. */
static bool is_harmless(IrStatement *bare, IrStatement *nest_body) {
    bool may_harm = false;
    ir_visit_all(bare, find_trap, &may_harm);
    ir_visit_statements(bare, find_complication, &may_harm);
    const IrVariableList assigned = ir_assigned_variables(bare);
    FOR_EACH (variable, assigned) {
        may_harm |= !declares(bare, *variable) && !declares(nest_body, *variable);
    }
    return !may_harm;
}

/* Lowering may put such locals in memory, where a thread has room for one of each. */
static bool has_objects(IrStatement *body) {
    bool has = ir_escaping_variables(body).count > 0;
    const IrStatementList blocks = statements_of_kind(body, IR_BLOCK);
    FOR_EACH (block, blocks) {
        FOR_EACH (local, (*block)->block.locals) {
            has |= ir_type_is_aggregate((*local)->type);
        }
    }
    return has;
}

typedef struct {
    const IrLoop *inner;
    bool has_passed;
    IrVariableList mentioned;
} Opening;

static bool note_opening(IrStatement *statement, void *context) {
    Opening *opening = context;
    opening->has_passed |= statement->kind == IR_LOOP && statement->loop == opening->inner;
    const IrSlotList slots = ir_slots(statement);
    for (size_t index = 0; !opening->has_passed && index < slots.count; index++) {
        ir_add_mentioned(&opening->mentioned, *slots.items[index]);
    }
    return !opening->has_passed;
}

/* Whether an iteration may start on a reduction's variable before the inner loop, and so be in the
 * middle of that while its thread's other iterations do the same. */
static bool updates_early(const Stager *stager) {
    IrStatement *body = nest_body(stager->nest);
    Opening opening = {.inner = stager->inner};
    ir_visit_statements(body, note_opening, &opening);
    const IrVariableList assigned = ir_assigned_variables(body);
    bool does = false;
    FOR_EACH (variable, opening.mentioned) {
        does |= ir_has_variable(assigned, *variable) && !declares(body, *variable);
    }
    return does;
}

/* The bytes that an iteration carries through the loop, in registers. */
static int64_t carried_bytes(IrStatement *body) {
    int64_t bytes = 0;
    const IrVariableList variables = ir_free_variables(body);
    const IrVariableList assigned = ir_assigned_variables(body);
    FOR_EACH (variable, variables) {
        bytes += ir_has_variable(assigned, *variable) ? (*variable)->type->size : 0;
    }
    return bytes;
}

static IrStaging choose_staging(const Stager *stager) {
    int64_t bytes[2] = {0};
    FOR_EACH (access, stager->accesses) {
        for (size_t axis = 0; axis < 2 && moves_along(access, stager->inner); axis++) {
            bytes[axis] += moves_along(access, stager->axes[axis]) ? access->place->type->size : 0;
        }
    }
    if (bytes[0] + bytes[1] == 0 && stager->axes[1] == NULL) {
        return (IrStaging){IR_STAGES_LOOPS, {ROW_THREADS, 1}, {1, 1}};
    }
    IrStaging staging = {IR_STAGES_LOOPS, {SQUARE_SIDE, SQUARE_SIDE}, {1, 1}};
    IrStatement *body = nest_body(stager->nest);
    IrStatement *bare = ir_clone(stager->inner->body);
    ir_rewrite_all(bare, without_mark, NULL);
    const int64_t operations = operation_count(bare);
    const int64_t carried = carried_bytes(bare);
    if (!is_harmless(bare, body) || statements_of_kind(body, IR_LOOP).count > 1 ||
        has_objects(body) || updates_early(stager) ||
        operation_count(body) - operation_count(stager->inner->body) > LIGHT_SURROUNDINGS) {
        return staging;
    }
    const bool is_lean = operations <= LIGHT_BODY && carried <= 8 && bytes[0] + bytes[1] <= 16;
    const int64_t side =
        operations <= MODERATE_BODY && carried <= 16 && bytes[0] + bytes[1] <= 32 ? 4 : 2;
    staging.strands[0] = staging.strands[1] = is_lean ? 8 : side;
    return staging;
}

/* ---- The whole ---- */

static void require_work(Stager *stager, IrStaging staging) {
    int64_t tile = 1;
    for (size_t axis = 0; axis < 2 && stager->axes[axis] != NULL; axis++) {
        const int64_t span = staging.threads[axis] * staging.strands[axis];
        require(stager, has_trips(stager->plan, stager->axes[axis], span / 2));
        tile *= span;
    }
    const int64_t tiles = stager->axes[1] == NULL ? FEWEST_ROW_TILES : FEWEST_TILES;
    require(stager, size_is_less(ir_size(tile * tiles - 1),
                                 host_form(nest_trip_count(stager->nest), stager->plan->launch)));
}

static const char *staged_names(const Stager *stager, int64_t *bytes) {
    const char *names = "";
    FOR_EACH (access, stager->accesses) {
        if (moves_along(access, stager->inner)) {
            names = arena_format("%s%s%s", names, *bytes == 0 ? "" : ", ",
                                 ir_expression_text(access->place));
            *bytes += access->place->type->size;
        }
    }
    return names;
}

static const IrExpression *stage_loop(Plan *plan, IrLoop *nest, IrStatement *statement,
                                      NestAccessList accesses) {
    const LoopList loops = nest_loops(nest);
    Stager stager = {.plan = plan, .nest = nest, .inner = statement->loop};
    bool can = is_steady(&stager, statement) && collect_accesses(&stager, accesses);
    for (size_t axis = 0; axis < 2 && axis < loops.count; axis++) {
        stager.axes[axis] = loops.items[loops.count - 1 - axis];
        can &= ir_is_integer(stager.axes[axis]->step, 1);
    }
    if (!can) {
        return NULL;
    }
    stager.condition = has_trips(plan, stager.inner, SHORTEST_LOOP);
    const IrExpression *is_long = stager.condition;
    FOR_EACH (access, stager.accesses) {
        can = can && can_serve(&stager, access);
    }
    int64_t bytes = 0;
    const char *names = staged_names(&stager, &bytes);
    if (!can || bytes == 0 || bytes > MOST_STAGED_BYTES) {
        return NULL;
    }
    const IrStatement *loop = rewrite_loop(&stager, statement);
    const Effects effects = statement_effects(loop->loop->body);
    if (effects.writes_memory || effects.has_atomics || effects.touches_world ||
        !may_keep_scalars(&stager)) {
        return NULL;
    }
    const IrExpression *is_safe = stager.condition;
    const IrStaging staging = choose_staging(&stager);
    stager.condition = is_long;
    require_work(&stager, staging);
    shape_for_staging(plan->launch, staging);
    LIST_APPEND(&plan->notes,
                arena_format("The threads of a block run the loop at line %u in step, and share %s "
                             "through shared memory",
                             loop->position.line, names));
    return ir_binary(IR_AND, stager.condition, is_safe);
}

/* The first loop at the body's top level that reads memory. */
const IrExpression *stage_inner_loop(Plan *plan, IrLoop *nest, IrStatement *host) {
    (void)host;
    const NestAccessList accesses = nest_accesses(plan->launch, nest);
    const IrStatementList loops = statements_of_kind(nest_body(nest), IR_LOOP);
    FOR_EACH (access, accesses) {
        FOR_EACH (statement, loops) {
            if ((*statement)->loop == access->loop && !is_short(access->loop, SHORTEST_LOOP - 1)) {
                return stage_loop(plan, nest, *statement, accesses);
            }
        }
    }
    return NULL;
}
