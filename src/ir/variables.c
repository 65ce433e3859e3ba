/* Finds the variables that code mentions, assigns or lets escape. */
#include "ir/walk.h"

bool ir_has_variable(IrVariableList list, const IrVariable *variable) {
    FOR_EACH (item, list) {
        if (*item == variable) {
            return true;
        }
    }
    return false;
}

void ir_add_variable(IrVariableList *list, IrVariable *variable) {
    if (variable != NULL && !ir_has_variable(*list, variable)) {
        LIST_APPEND(list, variable);
    }
}

static bool add_mention(const IrExpression *expression, void *list) {
    if (expression->kind == IR_VARIABLE) {
        ir_add_variable(list, expression->variable);
    }
    return true;
}

void ir_add_mentioned(IrVariableList *list, const IrExpression *expression) {
    ir_visit_expression(expression, add_mention, list);
}

typedef struct {
    const IrVariable *variable;
    bool is_found;
} MentionSearch;

static bool find_mention(const IrExpression *expression, void *context) {
    MentionSearch *search = context;
    search->is_found |= expression->kind == IR_VARIABLE && expression->variable == search->variable;
    return !search->is_found;
}

bool ir_mentions(const IrExpression *expression, const IrVariable *variable) {
    MentionSearch search = {variable, false};
    ir_visit_expression(expression, find_mention, &search);
    return search.is_found;
}

bool ir_mentions_any(const IrExpression *expression, IrVariableList variables) {
    IrVariableList mentioned = {0};
    ir_add_mentioned(&mentioned, expression);
    FOR_EACH (variable, mentioned) {
        if (ir_has_variable(variables, *variable)) {
            return true;
        }
    }
    return false;
}

typedef struct {
    IrVariableList mentioned, declared;
} Mentions;

static bool collect_mentions(IrStatement *statement, void *context) {
    Mentions *mentions = context;
    if (statement->kind == IR_BLOCK) {
        FOR_EACH (local, statement->block.locals) {
            ir_add_variable(&mentions->declared, *local);
        }
        return true;
    }
    const IrNameList names = ir_names(statement);
    FOR_EACH (name, names) {
        ir_add_variable(&mentions->mentioned, **name);
    }
    const IrSlotList slots = ir_slots(statement);
    FOR_EACH (slot, slots) {
        ir_add_mentioned(&mentions->mentioned, **slot);
    }
    return true;
}

IrVariableList ir_free_variables(IrStatement *statement) {
    Mentions mentions = {0};
    ir_visit_statements(statement, collect_mentions, &mentions);
    IrVariableList result = {0};
    FOR_EACH (variable, mentions.mentioned) {
        if (!ir_has_variable(mentions.declared, *variable)) {
            LIST_APPEND(&result, *variable);
        }
    }
    return result;
}

static bool collect_assigned(IrStatement *statement, void *list) {
    if (statement->kind == IR_ASSIGN) {
        ir_add_variable(list, ir_place_variable(statement->assign.place));
    } else if (statement->kind == IR_CALL && statement->call.result != NULL) {
        ir_add_variable(list, ir_place_variable(statement->call.result));
    } else if (statement->kind == IR_LOOP) {
        ir_add_variable(list, statement->loop->index);
    } else if (statement->kind == IR_ATOMIC) {
        ir_add_variable(list, statement->atomic.old);
        if (statement->atomic.value != NULL) {
            ir_add_variable(list, ir_place_variable(statement->atomic.place));
        }
    }
    return true;
}

IrVariableList ir_assigned_variables(IrStatement *statement) {
    IrVariableList list = {0};
    ir_visit_statements(statement, collect_assigned, &list);
    return list;
}

static bool collect_escaping(const IrExpression *expression, void *list) {
    if (expression->kind == IR_ADDRESS) {
        ir_add_variable(list, ir_place_variable(expression->operands.items[0]));
    }
    if (expression->kind != IR_ELEMENT || expression->operands.items[0]->kind != IR_ADDRESS) {
        return true;
    }
    /* Subscripting an array takes its address for no longer than the access. */
    const IrExpression *array = expression->operands.items[0]->operands.items[0];
    if (array->type->kind != IR_TYPE_ARRAY && array->kind != IR_ELEMENT) {
        return true;
    }
    ir_visit_expression(array, collect_escaping, list);
    FOR_EACH (subscript, expression->subscripts) {
        ir_visit_expression(subscript->index, collect_escaping, list);
    }
    return false;
}

IrVariableList ir_escaping_variables(IrStatement *statement) {
    IrVariableList list = {0};
    ir_visit_all(statement, collect_escaping, &list);
    return list;
}

/* Whether working out where the place is reads memory. */
static bool address_loads(const IrExpression *place) {
    if (place->kind == IR_FIELD || place->kind == IR_PART) {
        return address_loads(place->operands.items[0]);
    }
    return place->kind == IR_ELEMENT &&
           (ir_loads(place->operands.items[0]) || ir_loads(ir_element_offset(place)));
}

bool ir_loads(const IrExpression *expression) {
    if (expression->kind == IR_ADDRESS) {
        return address_loads(expression->operands.items[0]);
    }
    if (expression->kind == IR_ELEMENT || expression->kind == IR_FIELD ||
        (expression->kind == IR_VARIABLE && ir_type_is_aggregate(expression->type))) {
        return true;
    }
    FOR_EACH (operand, expression->operands) {
        if (*operand != NULL && ir_loads(*operand)) {
            return true;
        }
    }
    return false;
}

static bool find_risky_division(const IrExpression *expression, void *is_found) {
    if (expression->kind == IR_BINARY && expression->type->kind == IR_TYPE_INTEGER &&
        (expression->operation == IR_DIVIDE || expression->operation == IR_REMAINDER)) {
        const IrExpression *divisor = expression->operands.items[1];
        *(bool *)is_found |= divisor->kind != IR_INTEGER || divisor->integer <= 0;
    }
    return true;
}

bool ir_may_trap(const IrExpression *expression) {
    bool may = ir_loads(expression);
    ir_visit_expression(expression, find_risky_division, &may);
    return may;
}
