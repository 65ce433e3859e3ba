/* Tells the lists of a search from each other and from what it loads. Its subscripts come from
 * memory and have no known bounds, so whole objects are compared: by what they are declared as,
 * else by the host's test that two pointers lead into different blocks of device memory. As in
 * dependence.c, the rules on restrict and on types count only where there can be no test. */
#include "analysis/aliases.h"
#include "analysis/effects.h"
#include "analysis/origins.h"
#include "analysis/search.h"
#include "analysis/structure.h"
#include "ir/build.h"
#include "ir/walk.h"

#include <string.h>

/* One object that a place may lie in. With no variable, a loaded pointer leads to it. */
typedef struct {
    Origin origin;
    const IrField *owner; /* the allocatable member whose target it is, or null */
} Object;

typedef struct {
    const IrExpression *place;
    LIST(Object) objects;
} Reach;

typedef struct {
    const IrLaunch *launch;
    IrVariableList escaping;
    LIST(Reach) loads;
    IrExpressionList tests;
} Judge;

/* The host's variable that the object is, or null. */
static const IrVariable *variable_of(Object object) {
    const IrVariable *pointer = object.origin.is_target ? object.origin.variable : NULL;
    const IrVariable *original = pointer == NULL ? NULL : pointer->original;
    return original != NULL && original->sharing == IR_SHARING_MAPPED ? original : NULL;
}

static const IrField *loaded_owner(const IrExpression *part) {
    const bool leads_inward = part->kind == IR_ELEMENT || part->kind == IR_ADDRESS ||
                              part->kind == IR_TRANSLATE || part->kind == IR_CONVERT;
    const IrExpression *inner = part->operands.count == 0 ? NULL : part->operands.items[0];
    if (inner == NULL || (!leads_inward && part->kind != IR_FIELD && part->kind != IR_PART)) {
        return NULL;
    }
    const bool is_loaded = leads_inward && part->kind != IR_ADDRESS && ir_is_place(inner);
    return is_loaded ? owner_at(inner) : loaded_owner(inner);
}

static Reach reach_of(const Judge *judge, const IrExpression *place) {
    Reach reach = {.place = place};
    const Origins origins = place_origins(place, judge->launch->body);
    FOR_EACH (origin, origins.known) {
        const IrVariable *original = origin->is_target ? origin->variable->original : NULL;
        LIST_APPEND(&reach.objects, (Object){*origin, original == NULL ? NULL : original->owner});
    }
    if (origins.is_anywhere) {
        LIST_APPEND(&reach.objects, (Object){.owner = loaded_owner(place)});
    }
    return reach;
}

/* ---- Loads ---- */

static bool note_loads(const IrExpression *expression, void *context);

static void note_address_loads(Judge *judge, const IrExpression *place) {
    if (place->kind == IR_ELEMENT) {
        ir_visit_expression(place->operands.items[0], note_loads, judge);
        ir_visit_expression(ir_element_offset(place), note_loads, judge);
    } else if (place->kind != IR_VARIABLE) {
        note_address_loads(judge, place->operands.items[0]);
    }
}

static bool note_loads(const IrExpression *expression, void *context) {
    Judge *judge = context;
    if (expression->kind == IR_ADDRESS) {
        note_address_loads(judge, expression->operands.items[0]);
        return false;
    }
    if (!ir_is_place(expression)) {
        return true;
    }
    const IrVariable *variable = ir_place_variable(expression);
    if (variable == NULL || ir_type_is_aggregate(variable->type) ||
        variable->storage == IR_STORAGE_GLOBAL || ir_has_variable(judge->escaping, variable)) {
        LIST_APPEND(&judge->loads, reach_of(judge, expression));
    }
    note_address_loads(judge, expression);
    return false;
}

static bool note_statement(IrStatement *statement, void *context) {
    Judge *judge = context;
    const IrSlotList slots = ir_slots(statement);
    FOR_EACH (slot, slots) {
        if ((statement->kind == IR_ASSIGN && *slot == &statement->assign.place) ||
            (statement->kind == IR_CALL && *slot == &statement->call.result)) {
            note_address_loads(judge, **slot);
        } else {
            ir_visit_expression(**slot, note_loads, judge);
        }
    }
    return true;
}

/* ---- Pairs of objects ---- */

static bool is_restricted(Object object) {
    const IrVariable *pointer = object.origin.is_target ? object.origin.variable : NULL;
    return pointer != NULL && pointer->original != NULL && pointer->is_restrict;
}

/* Each rule is given one way round. A type may be declared twice, so members go by their names. */
static bool is_declared_apart(const Judge *judge, Object one, Object other) {
    const IrVariable *own = one.origin.is_target ? NULL : one.origin.variable;
    if (own != NULL && own->storage != IR_STORAGE_GLOBAL) {
        return other.origin.variable != NULL || !ir_has_variable(judge->escaping, own);
    }
    if (one.owner != NULL) {
        return other.owner != NULL
                   ? strcmp(one.owner->name, other.owner->name) != 0
                   : variable_of(other) != NULL && !is_floating_scalar(variable_of(other));
    }
    if (variable_of(one) != NULL && variable_of(other) != NULL) {
        return !may_share_bytes(variable_of(one), variable_of(other)) &&
               !may_float_together(variable_of(one), variable_of(other));
    }
    return is_restricted(one) && (is_restricted(other) || variable_of(other) != NULL);
}

/* What the host's pointer was before it was translated; null if nobody knows. */
static const IrExpression *host_pointer(const Judge *judge, Object object) {
    IrVariable *pointer = object.origin.is_target ? object.origin.variable : NULL;
    if (pointer == NULL || pointer->original == NULL ||
        ir_find_link(judge->launch, pointer) != NULL) {
        return NULL;
    }
    const IrExpression *original = ir_use(pointer->original);
    return variable_of(object) != NULL ? ir_address(original) : original;
}

static bool add_test(Judge *judge, Object one, Object other) {
    if (host_pointer(judge, one) == NULL || host_pointer(judge, other) == NULL) {
        return false;
    }
    if (one.origin.variable->id > other.origin.variable->id) {
        return add_test(judge, other, one);
    }
    const IrExpression *test =
        build_query("are_apart", ir_bool(),
                    IR_LIST(ir_use(one.origin.variable), host_pointer(judge, one),
                            ir_use(other.origin.variable), host_pointer(judge, other)));
    FOR_EACH (known, judge->tests) {
        if (ir_equal(*known, test)) {
            return true;
        }
    }
    LIST_APPEND(&judge->tests, test);
    return true;
}

static bool are_apart(Judge *judge, Object one, Object other) {
    if (one.origin.variable != NULL && one.origin.variable == other.origin.variable &&
        one.origin.is_target == other.origin.is_target) {
        return false;
    }
    return is_declared_apart(judge, one, other) || is_declared_apart(judge, other, one) ||
           add_test(judge, one, other) || is_restricted(one) || is_restricted(other);
}

/* ---- Pairs of places ---- */

/* The place that this one is a member or an element of, or null. */
static const IrExpression *whole_of(const IrExpression *place) {
    const IrExpression *inner = place->kind == IR_VARIABLE ? NULL : place->operands.items[0];
    if (place->kind != IR_ELEMENT) {
        return inner;
    }
    return inner->kind == IR_ADDRESS && inner->operands.items[0]->type->kind == IR_TYPE_ARRAY
               ? inner->operands.items[0]
               : NULL;
}

static bool precedes(const IrField *field, const IrField *other) {
    return field->bit_width == 0 && field->type->size > 0 &&
           field->offset + field->type->size <= other->offset;
}

/* Two records of one type are the same or share no byte. */
static bool are_different_members(const IrExpression *left, const IrExpression *right) {
    for (const IrExpression *one = left; one != NULL; one = whole_of(one)) {
        for (const IrExpression *other = right; other != NULL; other = whole_of(other)) {
            if (one->kind == IR_FIELD && other->kind == IR_FIELD &&
                whole_of(one)->type == whole_of(other)->type &&
                (precedes(one->field, other->field) || precedes(other->field, one->field))) {
                return true;
            }
        }
    }
    return false;
}

/* A member may be one of a union, which can be read as another type than it was written as. */
static bool differ_in_type(const IrExpression *left, const IrExpression *right) {
    return !types_may_alias(left->type, right->type) &&
           (whole_of(left) == NULL || whole_of(right) == NULL);
}

static bool spares(Judge *judge, const Reach *store, const Reach *access) {
    if (are_different_members(store->place, access->place)) {
        return true;
    }
    FOR_EACH (one, store->objects) {
        FOR_EACH (other, access->objects) {
            if (!are_apart(judge, *one, *other) && !differ_in_type(store->place, access->place)) {
                return false;
            }
        }
    }
    return true;
}

const IrExpression *keep_lists_apart(const SearchNest *search, IrExpressionList cells,
                                     const IrLaunch *launch) {
    Judge judge = {.launch = launch, .escaping = ir_escaping_variables(launch->body)};
    ir_visit_statements(search->loops.items[0], note_statement, &judge);
    LIST(SearchStore) stores = {0};
    FOR_EACH (store, search->stores) {
        LIST_APPEND(&stores, *store);
    }
    FOR_EACH (cell, cells) {
        LIST_APPEND(&stores, (SearchStore){*cell, NULL});
    }
    FOR_EACH (store, stores) {
        const Reach reach = reach_of(&judge, store->place);
        FOR_EACH (load, judge.loads) {
            if (!spares(&judge, &reach, load)) {
                return NULL;
            }
        }
        for (const SearchStore *earlier = stores.items; earlier < store; earlier++) {
            const Reach other = reach_of(&judge, earlier->place);
            const bool is_same = store->array != NULL && ir_equal(store->array, earlier->array);
            if (!is_same && !spares(&judge, &reach, &other)) {
                return NULL;
            }
        }
    }
    const IrExpression *condition = ir_boolean(true);
    FOR_EACH (test, judge.tests) {
        condition = ir_binary(IR_AND, condition, *test);
    }
    return condition;
}
