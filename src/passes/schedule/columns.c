/* Schedules a nest whose iterations have work arrays, as the columns of a weather model do. In a
 * thread's local memory they would spill to the card's, which costs more than the real data does.
 *
 * So arrays are done away with where they can be, and the others go to shared memory. A block is
 * one warp, and a row of its memory holds one element of each array for each thread. Few such
 * blocks fit on the card, so their loops must load ahead. */
#include "passes/schedule/columns.h"
#include "analysis/cost.h"
#include "analysis/effects.h"
#include "ir/build.h"
#include "ir/walk.h"

enum {
    FEWEST_COLUMNS = 32768, /* the arrays of fewer stay in the caches */
    FEWEST_WARPS = 6,       /* on a multiprocessor */
    BLOCK_OVERHEAD = 1 << 10,
    MOST_BLOCK_BYTES = 40 << 10, /* GW_OWN_ROOM */
    SMALL_ARRAY = 128,           /* bytes */
    MOST_OPERATIONS = 20,        /* for each access; more need more threads than would fit */
};

/* The subscripts in loops that are written out are constants, and registers can hold the array. */
static bool needs_memory(IrStatement *body, const IrVariable *array) {
    if (array->type->count == IR_UNKNOWN_COUNT) {
        return true;
    }
    const IrStatementList loops = statements_of_kind(body, IR_LOOP);
    bool is_in_long_loop = false;
    FOR_EACH (loop, loops) {
        is_in_long_loop |=
            !is_short((*loop)->loop, LONGEST_BATCH) && elements_of(*loop, array).count > 0;
    }
    return is_in_long_loop && array->type->size > SMALL_ARRAY;
}

static IrVariableList work_arrays(IrStatement *body) {
    const IrVariableList subscripted = subscripted_arrays(body);
    IrVariableList arrays = {0};
    int64_t accesses = 0;
    FOR_EACH (array, subscripted) {
        if (!ir_type_is_aggregate((*array)->type->element) && !(*array)->is_volatile &&
            needs_memory(body, *array)) {
            LIST_APPEND(&arrays, *array);
            accesses += (int64_t)elements_of(body, *array).count;
        }
    }
    return operation_count(body) <= MOST_OPERATIONS * accesses ? arrays : (IrVariableList){0};
}

/* ---- How much of an array is used ---- */

typedef struct {
    const IrLaunch *launch;
    const IrVariable *array;
    const IrLoop *loop;       /* the nearest steady one, or null */
    const IrExpression *last; /* the host's bound on the offsets so far; null if it has none */
} Usage;

/* An offset that is linear in the index is greatest at one end of the loop. */
static const IrExpression *greatest_offset(const Usage *usage, const IrExpression *element) {
    const IrExpression *offset = ir_element_offset(element);
    const IrLoop *loop = usage->loop;
    if (loop == NULL || !ir_mentions(offset, loop->index)) {
        return host_form(offset, usage->launch);
    }
    int64_t slope = 0;
    const IrExpression *rest = split_offset(offset, loop, &slope);
    const IrExpression *last = ir_index_at(loop, size_difference(ir_trip_count(loop), ir_size(1)));
    const IrExpression *end = (slope > 0) == (loop->step->integer > 0) ? last : loop->first;
    return rest == NULL
               ? NULL
               : host_form(size_sum(rest, size_product(end, ir_size(slope))), usage->launch);
}

static bool note_offset(const IrExpression *expression, void *context) {
    Usage *usage = context;
    if (usage->last != NULL && expression->kind == IR_ELEMENT &&
        ir_place_variable(expression) == usage->array) {
        const IrExpression *offset = greatest_offset(usage, expression);
        usage->last = offset == NULL ? NULL : size_greatest(usage->last, offset);
    }
    return true;
}

static void note_offsets(Usage *usage, IrStatement *statement) {
    const IrSlotList slots = ir_slots(statement);
    FOR_EACH (slot, slots) {
        ir_visit_expression(**slot, note_offset, usage);
    }
    const IrLoop *outer = usage->loop;
    usage->loop = is_steady_loop(statement) ? statement->loop : outer;
    const IrStatementList children = ir_children(statement);
    FOR_EACH (child, children) {
        note_offsets(usage, *child);
    }
    usage->loop = outer;
}

/* Arrays are often declared for the largest problem. Null if the host cannot tell. */
static const IrExpression *elements_in_use(const IrLaunch *launch, IrStatement *body,
                                           const IrVariable *array) {
    const IrExpression *declared = array->type->count == IR_UNKNOWN_COUNT
                                       ? host_form(array->element_count, launch)
                                       : ir_size(array->type->count);
    Usage usage = {launch, array, .last = ir_size(0)};
    note_offsets(&usage, body);
    return declared == NULL || usage.last == NULL
               ? declared
               : size_least(declared, size_sum(usage.last, ir_size(1)));
}

/* ---- Moving the arrays ---- */

typedef struct {
    const IrVariable *array;
    const IrExpression *first;
    int64_t pitch; /* in elements */
} Placement;

/* Shared memory has 32-bit addresses. */
static const IrExpression *place_element(const IrExpression *element, void *context) {
    const Placement *placement = context;
    if (element->kind != IR_ELEMENT || ir_place_variable(element) != placement->array) {
        return element;
    }
    const IrType *narrow = ir_int32();
    const IrExpression *offset = ir_integer(narrow, 0);
    FOR_EACH (subscript, element->subscripts) {
        const IrExpression *index = ir_convert(narrow, subscript->index);
        if (subscript->lower != NULL) {
            index = ir_binary(IR_SUBTRACT, index, ir_convert(narrow, subscript->lower));
        }
        const IrExpression *stride = size_product(subscript->stride, ir_size(placement->pitch));
        offset =
            ir_binary(IR_ADD, offset, ir_binary(IR_MULTIPLY, index, ir_convert(narrow, stride)));
    }
    return ir_index(placement->first, offset);
}

static bool drop_array(IrStatement *statement, void *array) {
    if (statement->kind == IR_ALLOCATE && statement->allocated == array) {
        *statement = *ir_block(statement->position);
    } else if (statement->kind == IR_BLOCK) {
        IrVariableList kept = {0};
        FOR_EACH (local, statement->block.locals) {
            if (*local != array) {
                LIST_APPEND(&kept, *local);
            }
        }
        statement->block.locals = kept;
    }
    return true;
}

static int64_t row_bytes(IrVariableList arrays) {
    int64_t bytes = 0;
    FOR_EACH (array, arrays) {
        bytes += IR_WARP_SIZE * (*array)->type->element->size;
    }
    return bytes;
}

static void move_to_shared_memory(Plan *plan, IrStatement *body, IrVariableList arrays) {
    int64_t start = 0;
    FOR_EACH (array, arrays) {
        const IrType *element = (*array)->type->element;
        const IrExpression *first = build_query("own_room", ir_pointer_type(element),
                                                IR_LIST(ir_size(start), ir_size(element->size)));
        ir_rewrite_all(body, place_element,
                       &(Placement){*array, first, row_bytes(arrays) / element->size});
        ir_visit_statements(body, drop_array, *array);
        start += IR_WARP_SIZE * element->size;
        LIST_APPEND(&plan->notes,
                    arena_format("The private array %s is kept in shared memory", (*array)->name));
    }
}

static bool look_ahead_everywhere(IrStatement *body) {
    const IrStatementList loops = statements_of_kind(body, IR_LOOP);
    FOR_EACH (loop, loops) {
        if (!ir_contains((*loop)->loop->body, IR_LOOP) && !look_ahead(*loop)) {
            return false;
        }
    }
    return true;
}

static IrVariableList recompute_arrays(Plan *plan, IrStatement *body, IrVariableList arrays) {
    IrVariableList left = {0};
    FOR_EACH (array, arrays) {
        if (!recompute_work_array(body, *array)) {
            LIST_APPEND(&left, *array);
            continue;
        }
        ir_visit_statements(body, drop_array, *array);
        LIST_APPEND(
            &plan->notes,
            arena_format("The loops that fill and read %s are fused, and it needs no memory",
                         (*array)->name));
    }
    return left;
}

static const IrExpression *has_room(const IrExpression *bytes) {
    const IrExpression *needed =
        size_product(size_sum(bytes, ir_size(BLOCK_OVERHEAD)), ir_size(FEWEST_WARPS));
    const IrExpression *room = build_query("shared_memory", ir_int64(), NO_ARGUMENTS);
    return ir_binary(IR_AND, size_is_less(bytes, ir_size(MOST_BLOCK_BYTES + 1)),
                     size_is_less(needed, room));
}

const IrExpression *keep_columns_on_chip(Plan *plan, IrLoop *nest, IrStatement *host) {
    IrLaunch *launch = plan->launch;
    IrStatement *body = nest_body(nest);
    IrVariableList arrays = work_arrays(body);
    if (arrays.count == 0 || ir_escaping_variables(launch->body).count > 0) {
        return NULL;
    }
    const IrExpression *has_columns =
        size_is_less(ir_size(FEWEST_COLUMNS - 1), host_form(nest_trip_count(nest), launch));
    arrays = recompute_arrays(plan, body, arrays);
    if (arrays.count == 0) {
        return has_columns;
    }
    const IrExpression *rows = ir_size(1);
    FOR_EACH (array, arrays) {
        const IrExpression *count = elements_in_use(launch, body, *array);
        if (count == NULL) {
            return NULL;
        }
        rows = size_greatest(rows, count);
    }
    if (!look_ahead_everywhere(body)) {
        return NULL;
    }
    move_to_shared_memory(plan, body, arrays);
    launch->most_threads = IR_WARP_SIZE;
    launch->lanes = ir_size(IR_WARP_SIZE);
    launch->own_room = ir_save(host, "room", size_product(rows, ir_size(row_bytes(arrays))));
    return ir_binary(IR_AND, has_columns, has_room(launch->own_room));
}
