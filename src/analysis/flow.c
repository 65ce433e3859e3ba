/* Follows one value of one variable forwards through the statements. The whole state is one bit:
 * whether the variable may still hold that value. A read while it is set finds the value. */
#include "analysis/clauses.h"
#include "analysis/range.h"
#include "analysis/scalars.h"
#include "ir/walk.h"

typedef struct {
    const IrVariable *variable;
    const IrStatement *source; /* the loop that makes the value; null if it is there at the start */
    bool comes_round;          /* from an earlier run of the region */
    const Region *region;      /* null unless loops are taken to be long */
    IrVariableList changing;
    LIST(const IrLabel *) left_with_value;
    bool enters_cases; /* with the value, in the nearest switch */
    bool has_default;
    ScalarUse use;
} Flow;

static bool pass(Flow *flow, IrStatement *statement, bool holds);

static void read_from(Flow *flow, const IrExpression *expression, bool holds, Position position) {
    if (expression == NULL || !ir_mentions(expression, flow->variable)) {
        return;
    }
    flow->use.is_read = true;
    if (holds && !flow->use.is_exposed) {
        flow->use.is_exposed = true;
        flow->use.exposed_read = position;
    }
}

static void note_write(Flow *flow, Position position) {
    if (flow->use.first_write.file == NULL) {
        flow->use.first_write = position;
    }
}

/* A store to a part of the variable keeps the rest, so it counts as a read. */
static bool write_to(Flow *flow, const IrExpression *place, bool holds, Position position) {
    if (place != NULL && ir_place_variable(place) == flow->variable) {
        note_write(flow, position);
    }
    if (place != NULL && place->kind == IR_VARIABLE) {
        return holds && place->variable != flow->variable;
    }
    read_from(flow, place, holds, position);
    return holds;
}

static bool pass_block(Flow *flow, IrBlock *block, bool holds) {
    const bool is_own = ir_has_variable(block->locals, flow->variable);
    holds &= !is_own;
    const size_t earlier = flow->left_with_value.count;
    FOR_EACH (child, block->statements) {
        holds = pass(flow, *child, holds);
    }
    for (size_t i = earlier; i < flow->left_with_value.count; i++) {
        holds |= flow->left_with_value.items[i] == block->exit;
    }
    return holds && !is_own;
}

static bool is_unchanging(const Flow *flow, const IrExpression *expression) {
    IrVariableList mentioned = {0};
    ir_add_mentioned(&mentioned, expression);
    FOR_EACH (variable, mentioned) {
        if (ir_has_variable(flow->changing, *variable) ||
            lives_in_memory(flow->region, *variable)) {
            return false;
        }
    }
    return !ir_loads(expression);
}

static bool runs_once(Flow *flow, const IrLoop *loop) {
    const IrExpression *starts =
        ir_binary(loop->comparison, ir_convert(loop->limit->type, loop->first), loop->limit);
    if (starts->kind == IR_INTEGER || flow->region == NULL || !is_unchanging(flow, starts)) {
        return ir_is_integer(starts, 1);
    }
    flow->use.assumption = ir_binary(IR_AND, flow->use.assumption, safe_expression(starts));
    return true;
}

static bool pass_loop(Flow *flow, IrStatement *statement, bool holds) {
    const IrLoop *loop = statement->loop;
    read_from(flow, loop->first, holds, statement->position);
    if (statement == flow->source) {
        return true;
    }
    holds = write_to(flow, ir_use(loop->index), holds, statement->position);
    bool ends_with_value = pass(flow, loop->body, holds);
    if (ends_with_value && !holds) {
        ends_with_value = pass(flow, loop->body, true);
    }
    const IrSlotList slots = ir_slots(statement);
    FOR_EACH (slot, slots) {
        if (*slot != &statement->loop->first) {
            read_from(flow, **slot, holds || ends_with_value, statement->position);
        }
    }
    if (loop->index == flow->variable ||
        find_reduction_item(loop->clauses.reductions, flow->variable)) {
        read_from(flow, ir_use((IrVariable *)flow->variable), holds || ends_with_value,
                  statement->position);
    }
    return ends_with_value || (holds && !runs_once(flow, loop));
}

static bool pass_switch(Flow *flow, IrStatement *statement, bool holds) {
    read_from(flow, statement->nested.value, holds, statement->position);
    const bool outer_enters = flow->enters_cases;
    const bool outer_default = flow->has_default;
    flow->enters_cases = holds;
    flow->has_default = false;
    const bool ends_with_value = pass(flow, statement->nested.body, false);
    holds = ends_with_value || (holds && !flow->has_default);
    flow->enters_cases = outer_enters;
    flow->has_default = outer_default;
    return holds;
}

static bool pass_simple(Flow *flow, IrStatement *statement, bool holds) {
    const IrExpression *const *target = statement->kind == IR_ASSIGN ? &statement->assign.place
                                        : statement->kind == IR_CALL ? &statement->call.result
                                                                     : NULL;
    if (statement->kind == IR_ATOMIC && statement->atomic.old == flow->variable) {
        holds = false;
    }
    const IrSlotList slots = ir_slots(statement);
    FOR_EACH (slot, slots) {
        if (*slot != target) {
            read_from(flow, **slot, holds, statement->position);
        }
    }
    return target == NULL ? holds : write_to(flow, *target, holds, statement->position);
}

static bool pass(Flow *flow, IrStatement *statement, bool holds) {
    switch (statement->kind) {
    case IR_BLOCK:
        return pass_block(flow, &statement->block, holds);
    case IR_IF: {
        read_from(flow, statement->branch.condition, holds, statement->position);
        const bool after_then = pass(flow, statement->branch.then_body, holds);
        return pass(flow, statement->branch.else_body, holds) || after_then;
    }
    case IR_LOOP:
        return pass_loop(flow, statement, holds);
    case IR_REPEAT:
        if (pass(flow, statement->nested.body, holds) && !holds) {
            pass(flow, statement->nested.body, true);
        }
        return false;
    case IR_SWITCH:
        return pass_switch(flow, statement, holds);
    case IR_CASE:
        flow->has_default |= statement->choice.low == NULL;
        return holds || flow->enters_cases;
    case IR_LEAVE:
    case IR_GOTO:
        if (holds) {
            LIST_APPEND(&flow->left_with_value, statement->label);
        }
        return false;
    case IR_LABEL:
        FOR_EACH (label, flow->left_with_value) {
            holds |= *label == statement->label;
        }
        return holds;
    default:
        return pass_simple(flow, statement, holds) && statement->kind != IR_RETURN;
    }
}

static bool count_label(IrStatement *statement, void *count) {
    *(size_t *)count += statement->kind == IR_LABEL;
    return true;
}

/* A jump backwards is seen by the next round, so there is one more for each label. */
static ScalarUse follow(Flow *flow, IrStatement *statement) {
    size_t rounds = 1;
    ir_visit_statements(statement, count_label, &rounds);
    flow->use.assumption = ir_boolean(true);
    while (rounds-- > 0) {
        flow->use.is_certain = !pass(flow, statement, flow->source == NULL || flow->comes_round);
    }
    return flow->use;
}

ScalarUse scalar_use(IrStatement *statement, const IrVariable *variable) {
    return follow(&(Flow){.variable = variable}, statement);
}

ScalarUse scalar_use_in_long_loops(const Region *region, IrStatement *scope, IrStatement *statement,
                                   const IrVariable *variable) {
    Flow flow = {.variable = variable, .region = region, .changing = ir_assigned_variables(scope)};
    return follow(&flow, statement);
}

static bool outlives_region(const Region *region, const IrVariable *variable) {
    const IrConstruct *construct = region->construct;
    if (construct == NULL || variable->storage != IR_STORAGE_CAPTURED) {
        return variable->storage == IR_STORAGE_GLOBAL;
    }
    if (find_private(construct->firstprivates, variable) != NULL) {
        return false;
    }
    if (visible_clauses(construct, variable).names_variable ||
        find_reduction_item(construct->reductions, variable) != NULL) {
        return true;
    }
    FOR_EACH (input, construct->inputs) {
        if (input->variable == variable &&
            (construct->kind == IR_KERNELS || ir_type_is_aggregate(variable->type))) {
            return !input->is_dead_after || (!ir_type_is_aggregate(variable->type) &&
                                             scalar_use(region->body, variable).is_exposed);
        }
    }
    return false;
}

bool is_read_after(const Region *region, const IrStatement *loop, const IrVariable *variable) {
    return follow(&(Flow){.variable = variable, .source = loop}, region->body).is_exposed;
}

static bool is_mentioned_outside(IrStatement *statement, const IrStatement *loop,
                                 const IrVariable *variable) {
    if (statement == loop) {
        return false;
    }
    bool is_mentioned = false;
    const IrSlotList slots = ir_slots(statement);
    const IrStatementList children = ir_children(statement);
    FOR_EACH (slot, slots) {
        is_mentioned |= ir_mentions(**slot, variable);
    }
    FOR_EACH (child, children) {
        is_mentioned = is_mentioned || is_mentioned_outside(*child, loop, variable);
    }
    return is_mentioned;
}

/* An array is asked about only if each iteration of the loop writes what it reads of it. */
bool is_live_after(const Region *region, const IrStatement *loop, const IrVariable *variable) {
    if (variable->type->kind == IR_TYPE_ARRAY &&
        !is_mentioned_outside(region->body, loop, variable)) {
        return outlives_region(region, variable);
    }
    const bool is_kept =
        variable->storage == IR_STORAGE_CAPTURED && ir_type_is_aggregate(variable->type);
    const ScalarUse use =
        follow(&(Flow){.variable = variable, .source = loop, .comes_round = is_kept}, region->body);
    return use.is_exposed || (!use.is_certain && outlives_region(region, variable));
}
