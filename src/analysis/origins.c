/* Follows pointers back through copies and arithmetic to the variables that they came from. */
#include "analysis/origins.h"

#include "analysis/effects.h"
#include "ir/walk.h"

typedef struct {
    IrStatement *scope;
    Origins origins;
    IrVariableList followed;
    const IrVariable *current; /* whose assignments are being looked for */
} OriginSearch;

bool is_same_variable(const IrVariable *left, const IrVariable *right) {
    return left == right ||
           (left->object != NULL && left->object == right->object &&
            left->storage != IR_STORAGE_LOCAL && right->storage != IR_STORAGE_LOCAL);
}

const IrField *owner_at(const IrExpression *place) {
    if (place->kind != IR_FIELD || place->type->kind != IR_TYPE_POINTER) {
        return NULL;
    }
    const IrExpression *record = place->operands.items[0];
    const bool is_descriptor = place->field->name[0] == '\0' && record->kind == IR_FIELD;
    const IrField *member = is_descriptor ? record->field : place->field;
    return member->is_allocatable ? member : NULL;
}

bool has_origin(const Origins *origins, Origin origin) {
    FOR_EACH (known, origins->known) {
        if (is_same_variable(known->variable, origin.variable) &&
            known->is_target == origin.is_target) {
            return true;
        }
    }
    return false;
}

static void add_origin(Origins *origins, Origin origin) {
    if (!has_origin(origins, origin)) {
        LIST_APPEND(&origins->known, origin);
    }
}

static void follow_pointer(const IrExpression *pointer, OriginSearch *search);

static void follow_place(const IrExpression *place, OriginSearch *search) {
    if (place->kind == IR_VARIABLE) {
        add_origin(&search->origins, (Origin){place->variable, false});
        return;
    }
    search->origins.is_moved = true;
    if (place->kind == IR_ELEMENT) {
        follow_pointer(place->operands.items[0], search);
    } else {
        follow_place(place->operands.items[0], search);
    }
}

static bool is_variable(const IrExpression *place, const IrVariable *variable) {
    return place != NULL && place->kind == IR_VARIABLE && place->variable == variable;
}

static bool follow_assignment(IrStatement *statement, void *context) {
    OriginSearch *search = context;
    const IrVariable *variable = search->current;
    if (statement->kind == IR_ASSIGN && is_variable(statement->assign.place, variable)) {
        follow_pointer(statement->assign.value, search);
        search->current = variable;
    } else if (statement->kind == IR_CALL) {
        search->origins.is_anywhere |= is_variable(statement->call.result, variable);
    } else if (statement->kind == IR_ATOMIC) {
        search->origins.is_anywhere |=
            statement->atomic.old == variable || is_variable(statement->atomic.place, variable);
    }
    return true;
}

static void follow_variable(IrVariable *variable, OriginSearch *search) {
    if (ir_has_variable(search->followed, variable)) {
        return;
    }
    LIST_APPEND(&search->followed, variable);
    if (!declares(search->scope, variable)) {
        add_origin(&search->origins, (Origin){variable, true});
    }
    search->origins.is_anywhere |= ir_has_variable(ir_escaping_variables(search->scope), variable);
    search->current = variable;
    ir_visit_statements(search->scope, follow_assignment, search);
}

static void follow_pointer(const IrExpression *pointer, OriginSearch *search) {
    switch (pointer->kind) {
    case IR_STRING:
        break;
    case IR_INTEGER:
        search->origins.is_anywhere |= pointer->integer != 0;
        break;
    case IR_VARIABLE:
        if (pointer->type->kind == IR_TYPE_POINTER) {
            follow_variable(pointer->variable, search);
        } else {
            search->origins.is_anywhere = true;
        }
        break;
    case IR_ADDRESS:
        follow_place(pointer->operands.items[0], search);
        break;
    case IR_CONVERT:
    case IR_TRANSLATE:
        follow_pointer(pointer->operands.items[0], search);
        break;
    case IR_SELECT:
        follow_pointer(pointer->operands.items[1], search);
        follow_pointer(pointer->operands.items[2], search);
        break;
    default:
        search->origins.is_anywhere = true;
    }
}

Origins pointer_origins(const IrExpression *pointer, IrStatement *scope) {
    OriginSearch search = {.scope = scope};
    follow_pointer(pointer, &search);
    return search.origins;
}

Origins place_origins(const IrExpression *place, IrStatement *scope) {
    OriginSearch search = {.scope = scope};
    follow_place(place, &search);
    return search.origins;
}

enum { DEEPEST_CALL = 6 };

typedef struct {
    OriginSearch search;
    int depth;
} StoreSearch;

static bool follow_stores(IrStatement *statement, void *context);

static void follow_store(const IrExpression *place, OriginSearch *search) {
    if (place->kind != IR_VARIABLE || ir_type_is_aggregate(place->type) ||
        place->variable->storage == IR_STORAGE_GLOBAL) {
        follow_place(place, search);
    }
}

static void follow_callee(const IrFunction *function, const IrCall *call, StoreSearch *caller) {
    OriginSearch *search = &caller->search;
    if (!function_effects(function).writes_memory) {
        return;
    }
    if (function->body == NULL || caller->depth == DEEPEST_CALL) {
        search->origins.is_anywhere = true;
        FOR_EACH (argument, call->arguments) {
            if ((*argument)->type->kind == IR_TYPE_POINTER) {
                follow_pointer(*argument, search);
            }
        }
        return;
    }
    StoreSearch callee = {.search.scope = function->body, .depth = caller->depth + 1};
    ir_visit_statements(function->body, follow_stores, &callee);
    search->origins.is_anywhere |= callee.search.origins.is_anywhere;
    FOR_EACH (origin, callee.search.origins.known) {
        if (origin->variable->storage == IR_STORAGE_GLOBAL) {
            add_origin(&search->origins, *origin);
        }
    }
    for (size_t i = 0; i < function->parameters.count && i < call->arguments.count; i++) {
        if (has_origin(&callee.search.origins, (Origin){function->parameters.items[i], true})) {
            follow_pointer(call->arguments.items[i], search);
        }
    }
}

static void follow_call(const IrCall *call, StoreSearch *stores) {
    if (call->result != NULL) {
        follow_store(call->result, &stores->search);
    }
    if (call->function != NULL) {
        follow_callee(call->function, call, stores);
        if (call->function->bound != NULL) {
            follow_callee(call->function->bound, call, stores);
        }
    } else if (call->intrinsic->effect == IR_EFFECT_ARGUMENTS) {
        FOR_EACH (argument, call->arguments) {
            if ((*argument)->type->kind == IR_TYPE_POINTER) {
                follow_pointer(*argument, &stores->search);
            }
        }
    }
}

static bool follow_stores(IrStatement *statement, void *context) {
    StoreSearch *stores = context;
    if (statement->kind == IR_ASSIGN) {
        follow_store(statement->assign.place, &stores->search);
    } else if (statement->kind == IR_ATOMIC && statement->atomic.value != NULL) {
        follow_place(statement->atomic.place, &stores->search);
    } else if (statement->kind == IR_CALL) {
        follow_call(&statement->call, stores);
    } else if (statement->kind == IR_LAUNCH) {
        stores->search.origins.is_anywhere = true;
    }
    return true;
}

Origins stored_origins(IrStatement *statement, IrStatement *scope) {
    StoreSearch stores = {.search.scope = scope};
    ir_visit_statements(statement, follow_stores, &stores);
    return stores.search.origins;
}

static const IrType *smallest_part(const IrType *type) {
    type = ir_type_element(type);
    return type->kind == IR_TYPE_COMPLEX ? type->element : type;
}

/* C17 6.5, paragraph 7. Signedness and the targets of pointers are not told apart. */
bool types_may_alias(const IrType *left, const IrType *right) {
    left = smallest_part(left);
    right = smallest_part(right);
    if (left->size <= 1 || right->size <= 1 || left == right) {
        return true;
    }
    if (left->kind != IR_TYPE_RECORD && right->kind != IR_TYPE_RECORD) {
        return left->kind == right->kind && left->size == right->size;
    }
    const IrType *record = left->kind == IR_TYPE_RECORD ? left : right;
    FOR_EACH (field, record->fields) {
        if (types_may_alias((*field)->type, record == left ? right : left)) {
            return true;
        }
    }
    return record->fields.count == 0;
}
