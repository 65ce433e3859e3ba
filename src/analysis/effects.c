/* Collects the effects of statements, and of every function that they can reach. */
#include "analysis/effects.h"

#include "analysis/origins.h"
#include "ir/walk.h"

typedef struct {
    Effects effects;
    LIST(const IrFunction *) seen;
} EffectSearch;

static const Effects every_effect = {true, true, true, true};

static bool is_memory(const IrExpression *place) {
    const IrVariable *variable = ir_place_variable(place);
    return variable == NULL || variable->storage == IR_STORAGE_GLOBAL ||
           (variable->storage == IR_STORAGE_CAPTURED && ir_type_is_aggregate(variable->type));
}

static bool note_reads(const IrExpression *expression, void *context);

/* What is read to find out where a place is. */
static void note_address_reads(const IrExpression *place, EffectSearch *search) {
    if (place->kind == IR_ELEMENT) {
        ir_visit_expression(place->operands.items[0], note_reads, search);
        FOR_EACH (subscript, place->subscripts) {
            ir_visit_expression(subscript->index, note_reads, search);
            ir_visit_expression(subscript->lower, note_reads, search);
            ir_visit_expression(subscript->stride, note_reads, search);
        }
    } else if (place->kind != IR_VARIABLE) {
        note_address_reads(place->operands.items[0], search);
    }
}

static bool is_volatile(const IrExpression *place) {
    return place->is_volatile || (place->kind == IR_VARIABLE && place->variable->is_volatile);
}

static bool note_reads(const IrExpression *expression, void *context) {
    EffectSearch *search = context;
    if (expression->kind == IR_ADDRESS) {
        note_address_reads(expression->operands.items[0], search);
        return false;
    }
    if (!ir_is_place(expression)) {
        return true;
    }
    search->effects.reads_memory |= is_memory(expression);
    search->effects.touches_world |= is_volatile(expression);
    note_address_reads(expression, search);
    return false;
}

static void note_store(const IrExpression *place, EffectSearch *search) {
    search->effects.writes_memory |= is_memory(place);
    search->effects.touches_world |= is_volatile(place);
    note_address_reads(place, search);
}

static bool note_statement(IrStatement *statement, void *context);

static void note_function(const IrFunction *function, EffectSearch *search) {
    FOR_EACH (seen, search->seen) {
        if (*seen == function) {
            return;
        }
    }
    LIST_APPEND(&search->seen, function);
    if (function->bound != NULL) {
        note_function(function->bound, search);
    }
    if (function->body == NULL) {
        search->effects = every_effect;
    } else {
        ir_visit_statements(function->body, note_statement, search);
    }
}

static void note_call(const IrCall *call, EffectSearch *search) {
    FOR_EACH (argument, call->arguments) {
        ir_visit_expression(*argument, note_reads, search);
    }
    if (call->result != NULL) {
        note_store(call->result, search);
    }
    if (call->function != NULL) {
        note_function(call->function, search);
    } else if (call->intrinsic->effect != IR_EFFECT_NONE &&
               call->intrinsic->effect != IR_EFFECT_CHECK) {
        search->effects.reads_memory = true;
        search->effects.writes_memory |= call->intrinsic->effect == IR_EFFECT_ARGUMENTS;
        search->effects.touches_world |= call->intrinsic->effect == IR_EFFECT_WORLD;
    }
}

static bool note_statement(IrStatement *statement, void *context) {
    EffectSearch *search = context;
    if (statement->kind == IR_ASSIGN) {
        note_store(statement->assign.place, search);
        ir_visit_expression(statement->assign.value, note_reads, search);
    } else if (statement->kind == IR_CALL) {
        note_call(&statement->call, search);
    } else if (statement->kind == IR_LAUNCH) {
        search->effects = every_effect;
    } else if (statement->kind != IR_CACHE) {
        const IrSlotList slots = ir_slots(statement);
        FOR_EACH (slot, slots) {
            ir_visit_expression(**slot, note_reads, search);
        }
    }
    if (statement->kind == IR_ATOMIC) {
        search->effects.has_atomics = true;
        if (statement->atomic.value != NULL) {
            note_store(statement->atomic.place, search);
        }
    }
    return true;
}

Effects function_effects(const IrFunction *function) {
    EffectSearch search = {0};
    note_function(function, &search);
    return search.effects;
}

Effects statement_effects(IrStatement *statement) {
    EffectSearch search = {0};
    ir_visit_statements(statement, note_statement, &search);
    return search.effects;
}

IrVariableList stored_through(IrStatement *statement, bool *anywhere) {
    const Origins origins = stored_origins(statement, statement);
    IrVariableList variables = {0};
    FOR_EACH (origin, origins.known) {
        if (!declares(statement, origin->variable)) {
            ir_add_variable(&variables, origin->variable);
        }
    }
    *anywhere = origins.is_anywhere;
    return variables;
}

typedef struct {
    LIST(const IrLabel *) defined, used;
    bool returns;
} JumpSearch;

static bool note_jump(IrStatement *statement, void *context) {
    JumpSearch *search = context;
    if (statement->kind == IR_BLOCK && statement->block.exit != NULL) {
        LIST_APPEND(&search->defined, statement->block.exit);
    } else if (statement->kind == IR_LABEL) {
        LIST_APPEND(&search->defined, statement->label);
    } else if (statement->kind == IR_LEAVE || statement->kind == IR_GOTO) {
        LIST_APPEND(&search->used, statement->label);
    }
    search->returns |= statement->kind == IR_RETURN;
    return true;
}

bool jumps_out(IrStatement *statement) {
    JumpSearch search = {0};
    ir_visit_statements(statement, note_jump, &search);
    FOR_EACH (used, search.used) {
        bool is_inside = false;
        FOR_EACH (defined, search.defined) {
            is_inside |= *defined == *used;
        }
        if (!is_inside) {
            return true;
        }
    }
    return search.returns;
}

typedef struct {
    const IrVariable *variable;
    bool is_found;
} DeclarationSearch;

static bool note_declaration(IrStatement *statement, void *context) {
    DeclarationSearch *search = context;
    search->is_found |=
        statement->kind == IR_BLOCK && ir_has_variable(statement->block.locals, search->variable);
    return !search->is_found;
}

bool declares(IrStatement *statement, const IrVariable *variable) {
    DeclarationSearch search = {.variable = variable};
    if (variable->storage == IR_STORAGE_LOCAL) {
        ir_visit_statements(statement, note_declaration, &search);
    }
    return search.is_found;
}
