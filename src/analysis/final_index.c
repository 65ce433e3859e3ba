/* Works out the value that a nest leaves in the index of an inner loop. It is the value from the
 * last iteration of each loop round that one, provided that every such iteration gets there: no
 * branch or jump is in the way, and the loops in between have the same bounds each time. */
#include "analysis/effects.h"
#include "analysis/scalars.h"
#include "ir/walk.h"

/* The index of a loop round the present statement, and its last value. */
typedef struct LastIndex {
    const struct LastIndex *outer;
    const IrVariable *index;
    const IrExpression *value;
} LastIndex;

typedef struct {
    const Region *region;
    IrVariable *variable;
    IrVariableList changing;
} FinalSearch;

static bool is_unchanging(const FinalSearch *search, const IrExpression *expression) {
    IrVariableList mentioned = {0};
    ir_add_mentioned(&mentioned, expression);
    FOR_EACH (variable, mentioned) {
        if (ir_has_variable(search->changing, *variable) ||
            lives_in_memory(search->region, *variable)) {
            return false;
        }
    }
    return !ir_loads(expression);
}

static bool counts_plainly(const IrLoop *loop) {
    const bool descends = loop->comparison == IR_GREATER || loop->comparison == IR_GREATER_EQUAL;
    return loop->step->kind == IR_INTEGER && loop->limit->type->kind == IR_TYPE_INTEGER &&
           (loop->comparison == IR_NOT_EQUAL || descends == (loop->step->integer < 0)) &&
           !jumps_out(loop->body) &&
           !ir_has_variable(ir_assigned_variables(loop->body), loop->index);
}

static bool add_finals(const FinalSearch *search, IrStatement *statement, const LastIndex *last,
                       IrStatement *output);

static bool add_last_iteration(const FinalSearch *search, const IrLoop *loop, const LastIndex *last,
                               IrStatement *output) {
    const IrExpression *trips = ir_trip_count(loop);
    IrStatement *branch =
        ir_append(output, ir_if(ir_binary(IR_GREATER, trips, ir_size(0)), output->position));
    const LastIndex inner = {last, loop->index,
                             ir_index_at(loop, ir_binary(IR_SUBTRACT, trips, ir_size(1)))};
    return add_finals(search, loop->body, &inner, branch->branch.then_body);
}

static bool add_loop_finals(const FinalSearch *search, const IrLoop *loop, const LastIndex *last,
                            IrStatement *output) {
    if (!counts_plainly(loop)) {
        return false;
    }
    const IrExpression *final = ir_index_at(loop, ir_trip_count(loop));
    if (loop->index != search->variable) {
        return is_unchanging(search, final) && add_last_iteration(search, loop, last, output);
    }
    const IrExpression *others = final;
    for (; last != NULL; last = last->outer) {
        others = ir_substitute(others, last->index, ir_integer(last->index->type, 0));
        final = ir_substitute(final, last->index, last->value);
    }
    ir_append(output, ir_assign(ir_use(search->variable), final, output->position));
    return is_unchanging(search, others);
}

static bool add_finals(const FinalSearch *search, IrStatement *statement, const LastIndex *last,
                       IrStatement *output) {
    if (!ir_has_variable(ir_assigned_variables(statement), search->variable)) {
        return true;
    }
    if (statement->kind == IR_LOOP) {
        return add_loop_finals(search, statement->loop, last, output);
    }
    if (statement->kind != IR_BLOCK) {
        return false;
    }
    FOR_EACH (child, statement->block.statements) {
        if (jumps_out(*child) || !add_finals(search, *child, last, output)) {
            return false;
        }
    }
    return true;
}

IrStatement *final_index_value(const Region *region, const IrLoop *loop, IrVariable *variable,
                               Position position) {
    FinalSearch search = {region, variable, ir_assigned_variables(loop->body)};
    ir_add_variable(&search.changing, loop->index);
    IrStatement *output = ir_block(position);
    return !ir_mentions(loop->first, variable) && !ir_contains(loop->body, IR_LABEL) &&
                   add_last_iteration(&search, loop, NULL, output)
               ? output
               : NULL;
}
