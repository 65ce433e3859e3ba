/* Questions about the sequential loops in a column, and a simpler form for their bodies. No
 * variable of the kernel has its address taken, so only its name can change one. */
#include "analysis/effects.h"
#include "analysis/polynomial.h"
#include "ir/walk.h"
#include "passes/schedule/columns.h"

static void add_steps(IrStatementList *steps, IrStatement *block) {
    FOR_EACH (item, block->block.statements) {
        if ((*item)->kind == IR_BLOCK && (*item)->block.exit == NULL) {
            add_steps(steps, *item);
        } else {
            LIST_APPEND(steps, *item);
        }
    }
}

IrStatementList steps_of(IrStatement *block) {
    IrStatementList steps = {0};
    add_steps(&steps, block);
    return steps;
}

bool mentions_any(const IrExpression *expression, IrVariableList variables) {
    FOR_EACH (variable, variables) {
        if (ir_mentions(expression, *variable)) {
            return true;
        }
    }
    return false;
}

IrVariableList changing_variables(IrStatement *body) {
    IrVariableList changing = ir_assigned_variables(body);
    const IrStatementList blocks = statements_of_kind(body, IR_BLOCK);
    FOR_EACH (block, blocks) {
        FOR_EACH (local, (*block)->block.locals) {
            ir_add_variable(&changing, *local);
        }
    }
    return changing;
}

bool has_effects(IrStatement *statement) {
    const Effects effects = statement_effects(statement);
    return effects.writes_memory || effects.has_atomics || effects.touches_world;
}

bool is_steady_loop(IrStatement *statement) {
    if (statement->kind != IR_LOOP) {
        return false;
    }
    const IrLoop *loop = statement->loop;
    const IrType *type = loop->index->type;
    IrVariableList changing = ir_assigned_variables(loop->body);
    if (loop->step->kind != IR_INTEGER || type->size < 4 || type->size > 8 || !type->is_signed ||
        loop->limit->type != type || ir_has_variable(changing, loop->index)) {
        return false;
    }
    LIST_APPEND(&changing, loop->index);
    const bool descends = loop->comparison == IR_GREATER || loop->comparison == IR_GREATER_EQUAL;
    return loop->comparison != IR_NOT_EQUAL && loop->clauses.collapse <= 1 &&
           (descends ? loop->step->integer < 0 : loop->step->integer > 0) &&
           !mentions_any(ir_trip_count(loop), changing) && !ir_loads(ir_trip_count(loop)) &&
           !jumps_out(loop->body);
}

const IrExpression *split_offset(const IrExpression *value, const IrLoop *loop, int64_t *slope) {
    Polynomial rest = {0};
    const Polynomial factor = polynomial_divide(polynomial_of(value, NULL),
                                                polynomial_of(ir_use(loop->index), NULL), &rest);
    const IrExpression *start = polynomial_expression(rest);
    return polynomial_is_constant(factor, slope) && !ir_mentions(start, loop->index) ? start : NULL;
}

static bool can_forward(const IrStatement *step, IrVariableList changing, bool takes_all) {
    if (step->kind != IR_ASSIGN || step->assign.place->kind != IR_VARIABLE) {
        return false;
    }
    const IrVariable *variable = step->assign.place->variable;
    const IrExpression *value = step->assign.value;
    const bool is_wanted = takes_all ? !ir_type_is_aggregate(variable->type)
                                     : variable->type->kind == IR_TYPE_INTEGER && !ir_loads(value);
    return is_wanted && variable->storage == IR_STORAGE_LOCAL && !variable->is_volatile &&
           !mentions_any(value, changing) && ir_is_small(value);
}

void forward_temporaries(IrStatement *body, bool takes_all) {
    const IrVariableList changing = changing_variables(body);
    const IrStatementList steps = steps_of(body);
    for (size_t index = 0; index < steps.count; index++) {
        const IrStatement *step = steps.items[index];
        if (!can_forward(step, changing, takes_all)) {
            continue;
        }
        const IrVariable *variable = step->assign.place->variable;
        for (size_t later = index + 1; later < steps.count; later++) {
            IrStatement *user = steps.items[later];
            if (!ir_has_variable(ir_assigned_variables(user), variable)) {
                ir_substitute_all(user, variable, step->assign.value);
                continue;
            }
            if (user->kind == IR_ASSIGN) {
                user->assign.value =
                    ir_substitute(user->assign.value, variable, step->assign.value);
            }
            break;
        }
    }
}

typedef struct {
    const IrVariable *array;
    IrExpressionList elements;
} Search;

static bool find_element(const IrExpression *expression, void *context) {
    Search *search = context;
    if (expression->kind == IR_ELEMENT && ir_place_variable(expression) == search->array) {
        LIST_APPEND(&search->elements, expression);
    }
    return true;
}

IrExpressionList elements_of(IrStatement *statement, const IrVariable *array) {
    Search search = {.array = array};
    ir_visit_all(statement, find_element, &search);
    return search.elements;
}
