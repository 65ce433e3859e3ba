/* Runs the innermost body of a search on the lanes of a warp, with the counters as they would be if
 * the lanes took turns.
 *
 * A lane first does all that needs no counter, and notes which late statements it comes to. It then
 * rehearses what those do to the counters, the warp sums the gains of the lanes before each, and
 * the late statements run. A gain may depend on a counter, as under `if (count < room)`. The
 * rehearsal is then repeated until no lane's counters change; each round settles at least one more
 * lane. */
#include "analysis/effects.h"
#include "analysis/search.h"
#include "ir/walk.h"
#include "passes/lower/lower.h"

typedef struct {
    const SearchNest *search;
    IrStatement *stage;
    IrStatement *rehearsal, *late;
    IrVariableList steady; /* still have their values when the late statements run */
} Splitter;

/* A counter as one lane has it. */
typedef struct {
    const IrExpression *common; /* before the batch */
    const IrExpression *start;  /* before the lane's iteration */
    const IrExpression *own, *total;
    bool gains_one;
} Tally;

typedef LIST(Tally) TallyList;

/* Replaces the statement by a note that the lane came to it, and of the values that it reads. */
static void put_off(const Splitter *splitter, IrStatement *statement) {
    const SearchNest *search = splitter->search;
    IrStatement *late = arena_copy(statement, sizeof *statement);
    *statement = *ir_block(late->position);
    const IrExpression *flag = stage_value(splitter->stage, "is_reached", ir_int32());
    const IrExpression *is_reached = ir_convert(ir_bool(), flag);
    build_assign(statement, flag, ir_boolean(true));
    const IrVariableList read = ir_free_variables(late);
    FOR_EACH (item, read) {
        IrVariable *variable = *item;
        if (ir_has_variable(search->varying, variable) &&
            !ir_has_variable(search->late, variable) && !ir_type_is_aggregate(variable->type)) {
            if (ir_has_variable(splitter->steady, variable)) {
                clear_first(splitter->stage, variable);
                continue;
            }
            IrVariable *copy =
                stage_value(splitter->stage, variable->name, variable->type)->variable;
            build_assign(statement, ir_use(copy), ir_use(variable));
            ir_rename(late, variable, copy);
        }
    }
    IrStatement *counting = counting_part(search, late);
    if (ir_contains(counting, IR_ASSIGN)) {
        ir_append(build_if(splitter->rehearsal, is_reached), counting);
    }
    ir_append(build_if(splitter->late, is_reached), late);
}

static bool is_all_late(const SearchNest *search, IrStatement *statement) {
    if (statement->kind != IR_BLOCK || statement->block.exit != NULL) {
        return is_late(search, statement);
    }
    bool is_all = true;
    FOR_EACH (child, statement->block.statements) {
        is_all &= is_all_late(search, *child);
    }
    return is_all;
}

/* Neighbouring late statements share a note. The locals of a block become the stage's. */
static void split_block(const Splitter *splitter, IrStatement *block) {
    const IrStatementList statements = block->block.statements;
    FOR_EACH (local, block->block.locals) {
        LIST_APPEND(&splitter->stage->block.locals, *local);
    }
    block->block.locals = (IrVariableList){0};
    block->block.statements = (IrStatementList){0};
    IrStatement *waiting = NULL;
    FOR_EACH (statement, statements) {
        if (is_all_late(splitter->search, *statement)) {
            waiting =
                waiting == NULL ? ir_append(block, ir_block((*statement)->position)) : waiting;
            ir_append(waiting, *statement);
            continue;
        }
        if (waiting != NULL) {
            put_off(splitter, waiting);
            waiting = NULL;
        }
        ir_append(block, *statement);
        if ((*statement)->kind == IR_BLOCK) {
            split_block(splitter, *statement);
        } else if ((*statement)->kind == IR_IF) {
            split_block(splitter, (*statement)->branch.then_body);
            split_block(splitter, (*statement)->branch.else_body);
        }
    }
    if (waiting != NULL) {
        put_off(splitter, waiting);
    }
}

static Tally open_tally(const Splitter *splitter, const SearchCounter *counter) {
    IrStatement *stage = splitter->stage;
    IrVariable *own = ir_temporary(stage, counter->variable->name, counter->variable->type);
    ir_rename(splitter->rehearsal, counter->variable, own);
    ir_rename(splitter->late, counter->variable, own);
    const IrExpression *common = ir_use(counter->variable);
    return (Tally){.common = common,
                   .start = ir_save(stage, "start", common),
                   .own = ir_use(own),
                   .total = ir_use(ir_temporary(stage, "total", ir_integer_type(4, false))),
                   .gains_one = counter->most_gain == 1};
}

/* Sets the gain of the whole warp, and returns that of the lanes before this one. */
static const IrExpression *sum_gains(IrStatement *output, const Tally *tally) {
    const IrType *word = tally->total->type;
    const IrExpression *gain = ir_convert(word, ir_binary(IR_SUBTRACT, tally->own, tally->start));
    if (tally->gains_one) {
        const IrExpression *gainers = build_call(
            output, "vote", word, IR_LIST(ir_binary(IR_NOT_EQUAL, gain, ir_integer(word, 0))));
        build_assign(output, tally->total, count_bits(gainers));
        return count_bits(bits_below_lane(gainers));
    }
    const IrExpression *sum = build_call(output, "running_sum", word, IR_LIST(gain));
    build_assign(output, tally->total, build_call(output, "last_lane", word, IR_LIST(sum)));
    return ir_binary(IR_SUBTRACT, sum, gain);
}

static void start_tallies(IrStatement *output, TallyList tallies) {
    FOR_EACH (tally, tallies) {
        build_assign(output, tally->own, tally->start);
    }
}

/* Returns whether the lane's counters were not what it took them to be. */
static const IrExpression *rehearse(IrStatement *output, IrStatement *rehearsal,
                                    TallyList tallies) {
    start_tallies(output, tallies);
    ir_append(output, rehearsal);
    const IrExpression *was_wrong = ir_boolean(false);
    FOR_EACH (tally, tallies) {
        const IrExpression *earlier = ir_convert(tally->common->type, sum_gains(output, tally));
        const IrExpression *start =
            ir_save(output, "start", ir_binary(IR_ADD, tally->common, earlier));
        was_wrong =
            ir_save(output, "was_wrong",
                    ir_binary(IR_OR, was_wrong, ir_binary(IR_NOT_EQUAL, start, tally->start)));
        build_assign(output, tally->start, start);
    }
    return was_wrong;
}

/* A counter grows by constants, so only a condition can make its gain depend on anything. */
static bool gains_depend_on_counters(const Splitter *splitter) {
    return statements_of_kind(splitter->rehearsal, IR_IF).count >
           splitter->rehearsal->block.statements.count;
}

void append_in_order(IrStatement *stage, const SearchNest *search, IrStatement *body) {
    const Splitter splitter = {search, stage, ir_block(body->position), ir_block(body->position),
                               assigned_once(stage, search->varying)};
    split_block(&splitter, body);
    TallyList tallies = {0};
    FOR_EACH (counter, search->counters) {
        LIST_APPEND(&tallies, open_tally(&splitter, counter));
    }
    if (gains_depend_on_counters(&splitter)) {
        IrStatement *rounds = ir_append(stage, ir_block(body->position));
        IrStatement *round = ir_block(body->position);
        ir_append(rounds, ir_statement(IR_REPEAT, body->position))->nested.body = round;
        const IrExpression *wrong =
            build_call(round, "vote", ir_integer_type(4, false),
                       IR_LIST(rehearse(round, splitter.rehearsal, tallies)));
        ir_append(build_if(round, ir_binary(IR_EQUAL, wrong, ir_integer(wrong->type, 0))),
                  ir_leave(rounds, body->position));
    } else {
        rehearse(stage, splitter.rehearsal, tallies);
    }
    start_tallies(stage, tallies);
    ir_append(stage, splitter.late);
    FOR_EACH (tally, tallies) {
        build_assign(
            stage, tally->common,
            ir_binary(IR_ADD, tally->common, ir_convert(tally->common->type, tally->total)));
    }
}
