/* The shape of a kernel: where its parallelism is, and what the host can know of it. */
#include "analysis/structure.h"

#include "analysis/effects.h"
#include "ir/build.h"
#include "ir/walk.h"

/* How many assignments host_form follows, one behind another. */
enum { DEEPEST_DEFINITION = 8 };

LoopList nest_loops(IrLoop *outermost) {
    LoopList loops = {0};
    LIST_APPEND(&loops, outermost);
    while (loops.count < outermost->clauses.collapse) {
        const IrStatement *inner = ir_sole_loop(loops.items[loops.count - 1]->body);
        if (inner == NULL) {
            break;
        }
        LIST_APPEND(&loops, inner->loop);
    }
    return loops;
}

IrStatement *nest_body(IrLoop *outermost) {
    const LoopList loops = nest_loops(outermost);
    return loops.items[loops.count - 1]->body;
}

const IrExpression *nest_trip_count(IrLoop *outermost) {
    const LoopList loops = nest_loops(outermost);
    const IrExpression *count = ir_size(1);
    FOR_EACH (loop, loops) {
        count = size_product(count, ir_trip_count(*loop));
    }
    return count;
}

static bool collect_parallel_loop(IrStatement *statement, void *context) {
    IrStatementList *loops = context;
    const bool is_parallel = statement->kind == IR_LOOP && statement->loop->is_parallel;
    if (is_parallel) {
        LIST_APPEND(loops, statement);
    }
    return !is_parallel;
}

IrStatementList outermost_parallel_loops(IrStatement *statement) {
    IrStatementList loops = {0};
    ir_visit_statements(statement, collect_parallel_loop, &loops);
    return loops;
}

typedef struct {
    IrStatementKind kind;
    IrStatementList found;
} KindSearch;

static bool collect_kind(IrStatement *statement, void *context) {
    KindSearch *search = context;
    if (statement->kind == search->kind) {
        LIST_APPEND(&search->found, statement);
    }
    return true;
}

IrStatementList statements_of_kind(IrStatement *statement, IrStatementKind kind) {
    KindSearch search = {.kind = kind};
    ir_visit_statements(statement, collect_kind, &search);
    return search.found;
}

IrLevels routine_levels(const IrFunction *function) {
    if (function == NULL || function->level == 0) {
        return 0;
    }
    return (IrLevels)((IR_GANG | IR_WORKER | IR_VECTOR) & ~(function->level - 1));
}

IrLevels called_levels(IrStatement *statement) {
    IrLevels levels = 0;
    const IrStatementList calls = statements_of_kind(statement, IR_CALL);
    FOR_EACH (call, calls) {
        levels |= routine_levels((*call)->call.function);
    }
    return levels;
}

IrLevels requested_levels(IrStatement *statement) {
    IrLevels levels = called_levels(statement);
    const IrStatementList loops = statements_of_kind(statement, IR_LOOP);
    FOR_EACH (loop, loops) {
        levels |= (*loop)->loop->is_parallel ? (*loop)->loop->clauses.levels : 0;
    }
    return levels;
}

IrLevels scheduled_levels(IrStatement *statement) {
    IrLevels levels = called_levels(statement);
    const IrStatementList loops = statements_of_kind(statement, IR_LOOP);
    FOR_EACH (loop, loops) {
        levels |= (*loop)->loop->levels;
    }
    return levels;
}

static size_t jumps_to(IrStatementList gotos, const IrLabel *label) {
    size_t count = 0;
    FOR_EACH (jump, gotos) {
        count += (*jump)->label == label;
    }
    return count;
}

static bool find_loose_case(IrStatement *statement, void *is_found) {
    *(bool *)is_found |= statement->kind == IR_CASE;
    return statement->kind != IR_SWITCH;
}

bool is_self_contained(IrStatement *statement, IrStatementList gotos) {
    bool is_entered = false;
    ir_visit_statements(statement, find_loose_case, &is_entered);
    if (gotos.count > 0) {
        const IrStatementList labels = statements_of_kind(statement, IR_LABEL);
        const IrStatementList own_gotos = statements_of_kind(statement, IR_GOTO);
        FOR_EACH (label, labels) {
            is_entered |= jumps_to(own_gotos, (*label)->label) != jumps_to(gotos, (*label)->label);
        }
    }
    return !is_entered && !jumps_out(statement) && !ir_contains(statement, IR_RETURN);
}

/* Below an address, only the way to the place is evaluated. */
static bool host_can_locate(const IrExpression *place) {
    switch (place->kind) {
    case IR_VARIABLE:
        return place->variable->sharing == IR_SHARING_MAPPED;
    case IR_ELEMENT:
        return host_can_evaluate(place->operands.items[0]) &&
               host_can_evaluate(ir_element_offset(place));
    default:
        return host_can_locate(place->operands.items[0]);
    }
}

bool host_can_evaluate(const IrExpression *expression) {
    switch (expression->kind) {
    case IR_ADDRESS:
        return host_can_locate(expression->operands.items[0]);
    case IR_VARIABLE: {
        const IrVariable *variable = expression->variable;
        return !ir_type_is_aggregate(variable->type) && variable->sharing != IR_SHARING_MAPPED &&
               variable->storage != IR_STORAGE_GLOBAL && variable->storage != IR_STORAGE_CONSTANT;
    }
    case IR_ELEMENT:
    case IR_FIELD:
    case IR_STRING:
        return false;
    case IR_INTRINSIC:
        if (expression->intrinsic == ir_intrinsic("acc_on_device")) {
            return false;
        }
        break;
    default:
        break;
    }
    FOR_EACH (operand, expression->operands) {
        if (!host_can_evaluate(*operand)) {
            return false;
        }
    }
    return true;
}

typedef struct {
    const IrLaunch *launch;
    IrVariableList assigned, escaping;
    int depth;
    bool has_failed;
} HostForm;

/* The value of the variable's one assignment, if nothing else gives it any. */
static const IrExpression *sole_definition(IrStatement *body, const IrVariable *variable) {
    const IrExpression *value = NULL;
    const IrStatementKind kinds[] = {IR_ASSIGN, IR_CALL, IR_ATOMIC, IR_LOOP};
    for (size_t index = 0; index < COUNT_OF(kinds); index++) {
        const IrStatementList statements = statements_of_kind(body, kinds[index]);
        FOR_EACH (item, statements) {
            const bool assigns = (*item)->kind == IR_LOOP
                                     ? (*item)->loop->index == variable
                                     : ir_has_variable(ir_assigned_variables(*item), variable);
            if (!assigns) {
                continue;
            }
            if (value != NULL || (*item)->kind != IR_ASSIGN ||
                (*item)->assign.place->kind != IR_VARIABLE) {
                return NULL;
            }
            value = (*item)->assign.value;
        }
    }
    return value;
}

static const IrExpression *without_trap(const IrExpression *division) {
    const IrExpression *divisor = division->operands.items[1];
    const IrExpression *is_zero = ir_binary(IR_EQUAL, divisor, ir_constant(divisor->type, 0));
    return ir_binary(division->operation, division->operands.items[0],
                     ir_select(is_zero, ir_constant(divisor->type, 1), divisor));
}

static const IrExpression *to_host_form(const IrExpression *expression, void *context) {
    HostForm *form = context;
    if (expression->kind == IR_BINARY && expression->type->kind == IR_TYPE_INTEGER &&
        (expression->operation == IR_DIVIDE || expression->operation == IR_REMAINDER)) {
        return without_trap(expression);
    }
    if (expression->kind != IR_VARIABLE || form->has_failed) {
        return expression;
    }
    const IrVariable *variable = expression->variable;
    const bool is_fixed = !ir_has_variable(form->escaping, variable);
    if (!declares(form->launch->body, variable)) {
        form->has_failed = !is_fixed || ir_has_variable(form->assigned, variable) ||
                           ir_find_link(form->launch, variable) != NULL;
        return expression;
    }
    const IrExpression *value = sole_definition(form->launch->body, variable);
    if (!is_fixed || value == NULL || form->depth == DEEPEST_DEFINITION) {
        form->has_failed = true;
        return expression;
    }
    form->depth++;
    value = ir_rewrite(value, to_host_form, form);
    form->depth--;
    return value;
}

const IrExpression *host_form(const IrExpression *expression, const IrLaunch *launch) {
    if (expression == NULL || expression->kind == IR_INTEGER) {
        return expression;
    }
    HostForm form = {.launch = launch,
                     .assigned = ir_assigned_variables(launch->body),
                     .escaping = ir_escaping_variables(launch->body)};
    const IrExpression *result = ir_rewrite(expression, to_host_form, &form);
    return !form.has_failed && host_can_evaluate(result) ? result : NULL;
}

/* As in (a + 1)[k], which counts on the elements being neighbours. */
static bool note_moved_start(const IrExpression *expression, void *arrays) {
    const IrExpression *base =
        expression->kind == IR_ELEMENT ? expression->operands.items[0] : NULL;
    if (base != NULL && base->kind == IR_ADDRESS && base->operands.items[0]->kind == IR_ELEMENT) {
        ir_add_variable(arrays, ir_place_variable(expression));
    }
    return true;
}

IrVariableList subscripted_arrays(IrStatement *code) {
    IrVariableList used_whole = ir_escaping_variables(code);
    ir_visit_all(code, note_moved_start, &used_whole);
    const IrStatementList loops = statements_of_kind(code, IR_LOOP);
    FOR_EACH (loop, loops) {
        FOR_EACH (reduction, (*loop)->loop->clauses.reductions) {
            ir_add_variable(&used_whole, reduction->item.variable);
        }
    }
    IrVariableList arrays = {0};
    const IrStatementList blocks = statements_of_kind(code, IR_BLOCK);
    FOR_EACH (block, blocks) {
        FOR_EACH (local, (*block)->block.locals) {
            if ((*local)->type->kind == IR_TYPE_ARRAY && !ir_has_variable(used_whole, *local)) {
                LIST_APPEND(&arrays, *local);
            }
        }
    }
    return arrays;
}
