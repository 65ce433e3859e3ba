/* Works out which scalars of a region must be treated as memory. */
#include "analysis/trace.h"

#include "analysis/aliases.h"
#include "ir/walk.h"

static bool note_atomic(IrStatement *statement, void *scalars) {
    if (statement->kind == IR_ATOMIC && statement->atomic.place->kind == IR_VARIABLE) {
        ir_add_variable(scalars, statement->atomic.place->variable);
    }
    return true;
}

static Region region_of(const IrUnit *unit, IrStatement *body, const char *procedure) {
    Region region = {.unit = unit, .procedure = procedure, .body = body};
    region.memory_scalars = ir_escaping_variables(body);
    ir_visit_statements(body, note_atomic, &region.memory_scalars);
    return region;
}

Region routine_region(const IrUnit *unit, const IrFunction *function) {
    return region_of(unit, function->body, function->name);
}

typedef struct {
    IrVariableList changed; /* globals that the region or its callees assign or let escape */
    IrVariableList read;
    LIST(const IrFunction *) seen;
} GlobalSearch;

static void note_globals(IrStatement *body, GlobalSearch *search);

static bool note_callee(IrStatement *statement, void *context) {
    GlobalSearch *search = context;
    const IrFunction *callee = statement->kind == IR_CALL ? statement->call.function : NULL;
    if (callee == NULL || callee->body == NULL) {
        return true;
    }
    FOR_EACH (seen, search->seen) {
        if (*seen == callee) {
            return true;
        }
    }
    LIST_APPEND(&search->seen, callee);
    note_globals(callee->body, search);
    return true;
}

static void note_globals(IrStatement *body, GlobalSearch *search) {
    const Region region = region_of(NULL, body, NULL);
    const IrVariableList assigned = ir_assigned_variables(body);
    const IrVariableList mentioned = ir_free_variables(body);
    FOR_EACH (variable, mentioned) {
        if ((*variable)->storage == IR_STORAGE_GLOBAL) {
            const bool changes = ir_has_variable(assigned, *variable) ||
                                 ir_has_variable(region.memory_scalars, *variable);
            ir_add_variable(changes ? &search->changed : &search->read, *variable);
        }
    }
    ir_visit_statements(body, note_callee, search);
}

static bool has_view(IrVariableList list, const IrVariable *variable) {
    FOR_EACH (item, list) {
        if (may_share_bytes(*item, variable)) {
            return true;
        }
    }
    return false;
}

IrVariableList scalars_with_other_names(const IrConstruct *construct) {
    IrVariableList found = {0};
    GlobalSearch search = {0};
    note_globals(construct->body, &search);
    const IrVariableList assigned = ir_assigned_variables(construct->body);
    const IrVariableList aliased = aliased_scalars(construct);
    FOR_EACH (input, construct->inputs) {
        IrVariable *variable = input->variable;
        if (has_view(search.changed, variable) ||
            (has_view(search.read, variable) && ir_has_variable(assigned, variable)) ||
            ir_has_variable(aliased, variable)) {
            ir_add_variable(&found, variable);
        }
    }
    return found;
}

Region construct_region(const IrUnit *unit, const IrConstruct *construct) {
    Region region = region_of(unit, construct->body, construct->procedure);
    region.construct = construct;
    const IrVariableList others = scalars_with_other_names(construct);
    FOR_EACH (variable, others) {
        ir_add_variable(&region.memory_scalars, *variable);
    }
    return region;
}

bool lives_in_memory(const Region *region, const IrVariable *variable) {
    return ir_type_is_aggregate(variable->type) || variable->storage == IR_STORAGE_GLOBAL ||
           variable->storage == IR_STORAGE_CONSTANT ||
           ir_has_variable(region->memory_scalars, variable);
}

bool context_encloses(const Context *outer, const Context *inner) {
    while (inner != NULL && inner != outer) {
        inner = inner->outer;
    }
    return inner == outer;
}
