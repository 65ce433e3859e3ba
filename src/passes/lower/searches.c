/* Runs a search (see analysis/search.h) on the lanes of one warp, in the order of its iterations.
 *
 * Each loop is a stage, which takes 32 of its iterations at a time. Where the body comes to the
 * next loop, a lane only puts that loop's trip count, and the scalars that it needs, into a queue
 * in shared memory. The next stage deals the queued iterations to the lanes, however they are
 * divided among the entries. It waits for 32 entries, or for the end, so its lanes are nearly
 * always full.
 */
#include "analysis/cost.h"
#include "analysis/effects.h"
#include "analysis/search.h"
#include "ir/walk.h"
#include "passes/lower/lower.h"

#include <stdlib.h>

enum {
    QUEUE_LENGTH = 2 * IR_WARP_SIZE, /* 31 entries wait, and 32 more come */
    MOST_JOINED_TRIPS = 1 << 20,
};

/* One value of each entry of a queue. */
typedef struct {
    IrVariable *variable; /* that the next stage knows it as; null for the trips and first index */
    const IrExpression *sent;
    int64_t start; /* in the queue's room, in bytes */
} Column;

typedef struct {
    Column trips, first;
    LIST(Column) handed;
    const IrExpression *room;
    int64_t room_bytes;
    const IrExpression *head, *size;
    const IrExpression *done; /* iterations of the entry at the head */
} Queue;

typedef struct {
    SearchNest search;
    Lowering *lowering;
    IrStatement *setup; /* before the whole search */
    DealList deals;
} Spreader;

static const IrType *word_type(void) {
    return ir_integer_type(4, false);
}

static const IrExpression *word(int64_t value) {
    return ir_integer(word_type(), value);
}

static const IrExpression *lane(void) {
    return ir_convert(word_type(), thread_index(0));
}

const IrExpression *count_bits(const IrExpression *bits) {
    return ir_convert(word_type(), build_query("popcount", ir_int32(), IR_LIST(bits)));
}

const IrExpression *bits_below_lane(const IrExpression *bits) {
    return ir_binary(IR_BIT_AND, bits, build_query("lanes_below", word_type(), NO_ARGUMENTS));
}

static void grow(IrStatement *output, const IrExpression *place, const IrExpression *amount) {
    build_assign(output, place, ir_binary(IR_ADD, place, ir_convert(place->type, amount)));
}

static void warp_barrier(IrStatement *output) {
    build_call(output, "whole_warp_barrier", ir_void(), NO_ARGUMENTS);
}

/* ---- Counting. An unsigned type as wide as the index holds any loop's trips. ---- */

static const IrType *trips_type(const IrLoop *loop) {
    return ir_integer_type(loop->index->type->size, false);
}

static const IrExpression *trips_from(IrStatement *output, const IrLoop *loop,
                                      const IrExpression *first) {
    const IrType *type = trips_type(loop);
    const IrExpression *limit = build_value(output, "limit", loop->limit);
    const IrExpression *start = ir_convert(limit->type, first);
    const bool descends = loop->step->integer < 0;
    const bool is_strict = loop->comparison == IR_LESS || loop->comparison == IR_GREATER;
    const IrExpression *span = ir_binary(IR_SUBTRACT, ir_convert(type, descends ? start : limit),
                                         ir_convert(type, descends ? limit : start));
    const IrExpression *steps =
        ir_binary(IR_DIVIDE, ir_binary(IR_SUBTRACT, span, ir_integer(type, is_strict)),
                  ir_integer(type, llabs(loop->step->integer)));
    return ir_select(ir_binary(loop->comparison, start, limit),
                     ir_binary(IR_ADD, steps, ir_integer(type, 1)), ir_integer(type, 0));
}

/* In the unsigned type, since an index that is never used may be out of range. */
static const IrExpression *index_after(const IrLoop *loop, const IrExpression *first,
                                       const IrExpression *steps) {
    const IrType *type = trips_type(loop);
    return ir_binary(IR_ADD, ir_convert(type, first),
                     ir_binary(IR_MULTIPLY, ir_convert(type, steps), ir_convert(type, loop->step)));
}

static void set_index(IrStatement *output, const IrLoop *loop, const IrExpression *first,
                      const IrExpression *number) {
    build_assign(output, ir_use(loop->index), index_after(loop, first, number));
}

/* ---- Queues ---- */

void clear_first(IrStatement *stage, IrVariable *variable) {
    ir_insert(stage, 0,
              ir_assign(ir_use(variable), ir_constant(variable->type, 0), stage->position));
}

const IrExpression *stage_value(IrStatement *stage, const char *name, const IrType *type) {
    IrVariable *value = ir_temporary(stage, name, type);
    clear_first(stage, value);
    return ir_use(value);
}

static size_t count_assignments(IrStatement *code, const IrVariable *variable) {
    static const IrStatementKind kinds[] = {IR_ASSIGN, IR_CALL, IR_LOOP};
    size_t count = 0;
    for (size_t index = 0; index < COUNT_OF(kinds); index++) {
        const IrStatementList statements = statements_of_kind(code, kinds[index]);
        FOR_EACH (item, statements) {
            count += (*item)->kind == IR_LOOP
                         ? (*item)->loop->index == variable
                         : ir_has_variable(ir_assigned_variables(*item), variable);
        }
    }
    return count;
}

IrVariableList assigned_once(IrStatement *code, IrVariableList variables) {
    IrVariableList found = {0};
    FOR_EACH (variable, variables) {
        if (count_assignments(code, *variable) == 1) {
            LIST_APPEND(&found, *variable);
        }
    }
    return found;
}

static Column open_column(Queue *queue, IrStatement *stage, const IrType *type) {
    const int64_t start = queue->room_bytes;
    queue->room_bytes += QUEUE_LENGTH * type->size;
    return (Column){.sent = stage_value(stage, "sent", type), .start = start};
}

/* The warp's own part of the shared memory. */
static const IrExpression *take_room(const Spreader *spreader, int64_t bytes) {
    const IrType *byte = ir_integer_type(1, false);
    const int64_t warps = spreader->lowering->launch->block[1]->integer;
    const IrExpression *rooms =
        ir_convert(ir_pointer_type(byte), shared_array(spreader->lowering, byte, bytes * warps));
    const IrExpression *own = ir_index(rooms, size_product(thread_index(1), ir_size(bytes)));
    return build_call(spreader->setup, "settled_shared", rooms->type, IR_LIST(ir_address(own)));
}

/* A position is an entry's number in words of four bytes, which saves most columns a shift. */
static const IrExpression *position_after(const IrExpression *position, const IrExpression *count) {
    return ir_binary(IR_ADD, position, ir_binary(IR_MULTIPLY, count, word(4)));
}

/* The column's start comes last, so that it becomes part of the instruction. */
static const IrExpression *entry(const Queue *queue, const Column *column,
                                 const IrExpression *position) {
    const IrType *type = column->sent->type;
    const IrExpression *bytes = ir_binary(IR_BIT_AND, position, word(4 * QUEUE_LENGTH - 1));
    bytes = type->size < 4 ? ir_binary(IR_DIVIDE, bytes, word(4 / type->size))
                           : ir_binary(IR_MULTIPLY, bytes, word(type->size / 4));
    return ir_index(ir_convert(ir_pointer_type(type), ir_address(ir_index(queue->room, bytes))),
                    ir_size(column->start / type->size));
}

/* Replaces the loop by statements that get its entry ready. */
static Queue open_queue(const Spreader *spreader, IrStatement *stage, IrStatement *statement) {
    const IrLoop *loop = statement->loop;
    Queue queue = {.head = ir_save(spreader->setup, "head", word(0)),
                   .size = ir_save(spreader->setup, "size", word(0)),
                   .done = ir_save(spreader->setup, "done", ir_integer(trips_type(loop), 0))};
    queue.trips = open_column(&queue, stage, trips_type(loop));
    queue.first = open_column(&queue, stage, loop->index->type);
    *statement = *ir_block(statement->position);
    build_assign(statement, queue.first.sent, loop->first);
    build_assign(statement, queue.trips.sent, trips_from(statement, loop, queue.first.sent));
    const IrVariableList given = ir_free_variables(loop->body);
    FOR_EACH (variable, given) {
        if (*variable != loop->index && ir_has_variable(spreader->search.varying, *variable) &&
            !ir_has_variable(spreader->search.late, *variable)) {
            Column column = open_column(&queue, stage, (*variable)->type);
            column.variable = *variable;
            build_assign(statement, column.sent, ir_use(*variable));
            LIST_APPEND(&queue.handed, column);
        }
    }
    queue.room = take_room(spreader, queue.room_bytes);
    return queue;
}

/* A loop with no iterations gets no entry. */
static void push(IrStatement *output, const Queue *queue) {
    const IrExpression *has_entry =
        ir_binary(IR_NOT_EQUAL, queue->trips.sent, ir_integer(queue->trips.sent->type, 0));
    const IrExpression *senders = build_call(output, "vote", word_type(), IR_LIST(has_entry));
    warp_barrier(output);
    IrStatement *sending = build_if(output, has_entry);
    const IrExpression *tail = position_after(queue->head, queue->size);
    const IrExpression *number =
        ir_save(sending, "entry", position_after(tail, count_bits(bits_below_lane(senders))));
    build_assign(sending, entry(queue, &queue->trips, number), queue->trips.sent);
    build_assign(sending, entry(queue, &queue->first, number), queue->first.sent);
    FOR_EACH (column, queue->handed) {
        build_assign(sending, entry(queue, column, number), column->sent);
    }
    warp_barrier(output);
    grow(output, queue->size, count_bits(senders));
}

/* Each lane looks at one entry, and cuts its trips down to what can matter, so that their sum
 * cannot overflow. Sets `origin` to the index that lane 0 would have if the entry's loop reached
 * back to it. Returns a bit for each lane that gets the last iteration of an entry. */
static const IrExpression *find_ends(IrStatement *output, const Queue *queue, const IrLoop *loop,
                                     const IrExpression *origin) {
    const IrType *type = queue->done->type;
    const IrExpression *beyond = ir_integer(type, IR_WARP_SIZE + 1);
    const IrExpression *own = position_after(queue->head, lane());
    const IrExpression *done =
        ir_save(output, "done",
                ir_select(ir_binary(IR_EQUAL, lane(), word(0)), queue->done, ir_integer(type, 0)));
    const IrExpression *left = ir_binary(IR_SUBTRACT, entry(queue, &queue->trips, own), done);
    const IrExpression *share = ir_save(output, "share", ir_binary(IR_MINIMUM, left, beyond));
    const IrExpression *counted = ir_select(ir_binary(IR_LESS, lane(), queue->size), share, beyond);
    const IrExpression *end =
        build_call(output, "running_sum", word_type(), IR_LIST(ir_convert(word_type(), counted)));
    const IrExpression *start = ir_binary(IR_SUBTRACT, ir_convert(type, end), share);
    build_assign(
        output, origin,
        index_after(loop, entry(queue, &queue->first, own), ir_binary(IR_SUBTRACT, done, start)));
    const IrExpression *bit =
        build_query("lane_bit", word_type(), IR_LIST(ir_binary(IR_SUBTRACT, end, word(1))));
    return build_call(output, "merge_bits", word_type(), IR_LIST(bit));
}

/* The lanes after the last end have begun an entry, or gone on with the one at the head. */
static void advance(IrStatement *output, const Queue *queue, const IrExpression *ends) {
    const IrType *type = queue->done->type;
    build_assign(output, queue->done,
                 ir_select(ir_binary(IR_EQUAL, ends, word(0)), queue->done, ir_integer(type, 0)));
    grow(output, queue->done, build_query("leading_zeros", word_type(), IR_LIST(ends)));
    build_assign(output, queue->head, position_after(queue->head, count_bits(ends)));
    grow(output, queue->size, ir_unary(IR_NEGATE, count_bits(ends)));
}

/* Deals out the next 32 iterations. Returns the block for the lanes that get one. */
static IrStatement *pop(Spreader *spreader, IrStatement *output, const Queue *queue,
                        const IrLoop *loop, bool may_be_empty) {
    const IrExpression *has_any =
        may_be_empty ? ir_save(output, "has_any", ir_binary(IR_NOT_EQUAL, queue->size, word(0)))
                     : ir_boolean(true);
    const IrExpression *origin = ir_use(ir_temporary(output, "origin", trips_type(loop)));
    const IrExpression *ends = find_ends(output, queue, loop, origin);
    const IrExpression *rank = ir_save(output, "rank", count_bits(bits_below_lane(ends)));
    const IrExpression *own = ir_save(output, "entry", position_after(queue->head, rank));
    const IrExpression *is_busy = ir_save(output, "is_busy", ir_binary(IR_LESS, rank, queue->size));
    build_call(output, "take_from_lane", ir_void(), IR_LIST(origin, rank));
    advance(output, queue, ends);
    IrStatement *busy = build_if(output, is_busy);
    LIST_APPEND(&spreader->deals, (Deal){busy, has_any});
    set_index(busy, loop, origin, lane());
    FOR_EACH (column, queue->handed) {
        build_assign(busy, ir_use(column->variable), entry(queue, column, own));
    }
    return busy;
}

/* ---- Stages ---- */

/* A stage has its own copies of the variables, so that none of them outlives a batch. */
static void declare_copies(const Spreader *spreader, IrStatement *stage) {
    const IrVariableList used = ir_free_variables(stage);
    FOR_EACH (variable, used) {
        bool is_private = ir_has_variable(spreader->search.varying, *variable);
        FOR_EACH (counter, spreader->search.counters) {
            is_private &= counter->variable != *variable;
        }
        if (is_private) {
            IrVariable *copy = ir_local_like(*variable);
            ir_rename(stage, *variable, copy);
            LIST_APPEND(&stage->block.locals, copy);
        }
    }
}

/* Completes a stage whose lanes have their iterations in `busy`. `next` is the place in the nest of
 * the first loop that is still in the body. Returns the loop that runs the next stage, or null. */
static IrStatement *finish_stage(Spreader *spreader, IrStatement *stage, IrStatement *busy,
                                 IrStatement *body, size_t next, const IrExpression *is_last) {
    const SearchNest *search = &spreader->search;
    ir_append(busy, body);
    if (next == search->loops.count) {
        append_in_order(stage, search, body);
        declare_copies(spreader, stage);
        return NULL;
    }
    const IrLoop *loop = search->loops.items[next]->loop;
    const Queue queue = open_queue(spreader, stage, search->loops.items[next]);
    push(stage, &queue);
    declare_copies(spreader, stage);

    /* At the end, a stage that has another after it must run once more even if it has no work. */
    const bool is_innermost = next + 1 == search->loops.count;
    const IrExpression *fewest =
        ir_save(stage, "fewest", ir_select(is_last, word(is_innermost), word(IR_WARP_SIZE)));
    IrStatement *draining = ir_append(stage, ir_block(stage->position));
    IrStatement *inner = ir_block(loop->body->position);
    ir_append(draining, ir_statement(IR_REPEAT, stage->position))->nested.body = inner;
    ir_append(build_if(inner, ir_binary(IR_LESS, queue.size, fewest)),
              ir_leave(draining, stage->position));
    IrStatement *taken = pop(spreader, inner, &queue, loop, !is_innermost);
    const IrExpression *is_drained =
        ir_binary(IR_EQUAL, ir_binary(IR_BIT_OR, queue.size, fewest), word(0));
    finish_stage(spreader, inner, taken, loop->body, next + 1, is_drained);
    if (!is_innermost) {
        ir_append(build_if(inner, is_drained), ir_leave(draining, stage->position));
    }
    return draining;
}

/* Outer loops of constant lengths, as over 3 x 3 x 3 cells, need no queues between them. Returns
 * how many loops the first stage covers, and their iterations in all unless that is one loop. */
static size_t count_joined(const SearchNest *search, int64_t *total) {
    size_t count = 0;
    *total = 1;
    for (; count < search->loops.count; count++) {
        const int64_t trips = constant_trips(search->loops.items[count]->loop);
        if (trips <= 0 || trips > MOST_JOINED_TRIPS / *total) {
            break;
        }
        *total *= trips;
    }
    /* The innermost body is split into two parts, which must not have other code round them. */
    if (count == search->loops.count && count > 1) {
        *total /= constant_trips(search->loops.items[--count]->loop);
    }
    return count;
}

/* Replaces each joined loop but the first by the iteration that belongs to `number`, and returns
 * the number of the first one's. */
static const IrExpression *join_loops(const SearchNest *search, size_t count,
                                      const IrExpression *number) {
    while (count-- > 1) {
        IrStatement *statement = search->loops.items[count];
        const IrLoop *loop = statement->loop;
        const IrExpression *trips = ir_integer(number->type, constant_trips(loop));
        *statement = *ir_block(statement->position);
        set_index(statement, loop, loop->first, ir_binary(IR_REMAINDER, number, trips));
        ir_append(statement, loop->body);
        number = ir_binary(IR_DIVIDE, number, trips);
    }
    return number;
}

static void spread(Spreader *spreader, IrStatement *output) {
    const SearchNest *search = &spreader->search;
    const IrLoop *loop = search->loops.items[0]->loop;
    const IrType *type = trips_type(loop);
    int64_t total = 0;
    const size_t joined = count_joined(search, &total);
    const IrExpression *first = build_value(output, "first", loop->first);
    const IrExpression *trips = build_value(
        output, "trips", joined > 0 ? ir_integer(type, total) : trips_from(output, loop, first));

    /* The loop counts what is left, which cannot wrap. */
    IrLoop *batches = build_loop(output, trips, trips, trips)->loop;
    const IrExpression *left = ir_use(batches->index);
    const IrExpression *full = ir_integer(type, IR_WARP_SIZE);
    batches->comparison = IR_GREATER;
    batches->limit = ir_integer(type, 0);
    batches->step = ir_unary(IR_NEGATE, ir_convert(ir_int32(), ir_binary(IR_MINIMUM, left, full)));
    batches->stays_rolled = true;

    const IrExpression *place = ir_convert(type, lane());
    IrStatement *busy = build_if(batches->body, ir_binary(IR_LESS, place, left));
    LIST_APPEND(&spreader->deals, (Deal){busy, ir_boolean(true)});
    const IrExpression *number =
        ir_save(busy, "number", ir_binary(IR_ADD, ir_binary(IR_SUBTRACT, trips, left), place));
    set_index(busy, loop, first, join_loops(search, joined, number));
    IrStatement *inner =
        finish_stage(spreader, batches->body, busy, loop->body, joined > 0 ? joined : 1,
                     ir_binary(IR_LESS_EQUAL, left, full));
    keep_invariants(spreader->setup, inner == NULL ? batches->body : inner,
                    ir_assigned_variables(output), spreader->deals);
}

void lower_search(Lowering *lowering, IrStatement *output, IrStatement *statement, Group group) {
    IrStatement *block = ir_block(statement->position);
    Spreader spreader = {.lowering = lowering, .setup = block};
    statement->loop->clauses.reductions.count = 0;
    if (!describe_search(statement, &spreader.search)) {
        internal_error(statement->position, "a search has lost its form");
    }
    IrStatement *work = ir_block(statement->position);
    spread(&spreader, work);
    ir_append(block, work);
    synchronize(lowering, output, group);
    lower_for_device(lowering, output, block, ONE_THREAD);
    lowering->has_touched_memory = true;
    synchronize(lowering, output, group);
}
