/* hoist_invariant_loads: gives a name to each member that a construct reads by a fixed path and
 * cannot change, if it is a pointer or an integer that a bound or a subscript needs. The later
 * passes then treat s->a[i] as they treat a[i]. */
#include "analysis/clauses.h"
#include "analysis/range.h"
#include "analysis/stability.h"
#include "ir/build.h"
#include "ir/dump.h"
#include "ir/notation.h"
#include "ir/walk.h"
#include "passes/passes.h"

typedef struct {
    const IrExpression *place;
    bool is_needed;
    bool is_bound_only;
    bool is_addressed;
} Candidate;

typedef enum { USE_OTHER, USE_SUBSCRIPT, USE_BOUND } Use;

typedef struct {
    IrConstruct *construct;
    Region region;
    Trace trace;
    IrVariableList assigned;
    IrVariableList index_variables; /* that bounds and subscripts depend on */
    LIST(Candidate) candidates;
    Use use;
} Hoister;

static bool is_steady(const Hoister *hoister, const IrVariable *variable) {
    const IrConstruct *construct = hoister->construct;
    return variable->storage == IR_STORAGE_CAPTURED &&
           !ir_has_variable(hoister->assigned, variable) &&
           !lives_in_memory(&hoister->region, variable) &&
           !visible_clauses(construct, variable).is_device_pointer;
}

static bool is_steady_integer(const Hoister *hoister, const IrExpression *value) {
    IrVariableList variables = {0};
    ir_add_mentioned(&variables, value);
    FOR_EACH (variable, variables) {
        if (!is_steady(hoister, *variable) || (*variable)->is_volatile) {
            return false;
        }
    }
    return value == NULL || (!ir_loads(value) && ir_equal(safe_expression(value), value));
}

/* The code may guard such an access, so the host needs extents to keep its own load in bounds. */
static bool has_steady_subscripts(const Hoister *hoister, const IrExpression *element) {
    if (ir_element_offset(element)->kind == IR_INTEGER) {
        return true;
    }
    FOR_EACH (subscript, element->subscripts) {
        if (subscript->extent == NULL || !is_steady_integer(hoister, subscript->extent)) {
            return false;
        }
    }
    return element->type->kind == IR_TYPE_RECORD &&
           is_steady_integer(hoister, ir_element_offset(element));
}

/* The captured variable that a fixed path starts with, or null. */
static const IrVariable *path_root(const Hoister *hoister, const IrExpression *place) {
    if (place->is_volatile) {
        return NULL;
    }
    if (place->kind == IR_VARIABLE) {
        const bool is_object =
            place->variable->storage == IR_STORAGE_CAPTURED && ir_type_is_aggregate(place->type);
        return is_object ? place->variable : NULL;
    }
    if (place->kind == IR_FIELD) {
        return place->field->bit_width == 0 ? path_root(hoister, place->operands.items[0]) : NULL;
    }
    if (place->kind != IR_ELEMENT || !has_steady_subscripts(hoister, place)) {
        return NULL;
    }
    const IrExpression *pointer = place->operands.items[0];
    if (pointer->kind == IR_CONVERT && pointer->operands.items[0]->type->kind == IR_TYPE_POINTER) {
        pointer = pointer->operands.items[0];
    }
    if (pointer->kind == IR_ADDRESS) {
        return path_root(hoister, pointer->operands.items[0]);
    }
    return pointer->kind == IR_VARIABLE && is_steady(hoister, pointer->variable) ? pointer->variable
                                                                                 : NULL;
}

/* A row pointer such as a[0] is left to be treated with the other rows. */
static Candidate *candidate_for(Hoister *hoister, const IrExpression *place) {
    const IrTypeKind kind = place->type->kind;
    const bool is_fit = (kind == IR_TYPE_POINTER && place->kind == IR_FIELD) ||
                        (kind == IR_TYPE_INTEGER && place->type->size <= 8);
    if (!is_fit || path_root(hoister, place) == NULL) {
        return NULL;
    }
    FOR_EACH (candidate, hoister->candidates) {
        if (ir_equal(candidate->place, place)) {
            return candidate;
        }
    }
    LIST_APPEND(&hoister->candidates, (Candidate){.place = place, .is_bound_only = true});
    return &hoister->candidates.items[hoister->candidates.count - 1];
}

static bool note_expression(const IrExpression *expression, void *context);

static void note_as(Hoister *hoister, Use use, const IrExpression *expression) {
    const Use outer = hoister->use;
    hoister->use = use;
    ir_visit_expression(expression, note_expression, hoister);
    hoister->use = outer;
}

static bool note_expression(const IrExpression *expression, void *context) {
    Hoister *hoister = context;
    const bool is_address = expression->kind == IR_ADDRESS;
    Candidate *candidate =
        candidate_for(hoister, is_address ? expression->operands.items[0] : expression);
    if (candidate != NULL) {
        candidate->is_addressed |= is_address;
        candidate->is_needed |=
            hoister->use != USE_OTHER || expression->type->kind == IR_TYPE_POINTER;
        candidate->is_bound_only &=
            hoister->use == USE_BOUND && expression->type->kind != IR_TYPE_POINTER;
    }
    if (expression->kind == IR_VARIABLE && hoister->use != USE_OTHER) {
        ir_add_variable(&hoister->index_variables, expression->variable);
    }
    if (expression->kind != IR_ELEMENT) {
        return true;
    }
    note_as(hoister, USE_OTHER, expression->operands.items[0]);
    note_as(hoister, USE_SUBSCRIPT, ir_element_offset(expression));
    FOR_EACH (subscript, expression->subscripts) {
        if (expression->type->kind == IR_TYPE_RECORD || ir_notation()->is_fortran) {
            note_as(hoister, USE_SUBSCRIPT, subscript->extent);
        }
    }
    return false;
}

static bool mentions_index(const Hoister *hoister, const IrExpression *expression) {
    FOR_EACH (variable, hoister->index_variables) {
        if (ir_has_variable(hoister->assigned, *variable) && !ir_loads(ir_use(*variable)) &&
            ir_mentions(expression, *variable)) {
            return true;
        }
    }
    return false;
}

/* A condition on an index limits subscripts as a bound does. */
static bool note_statement(IrStatement *statement, void *context) {
    Hoister *hoister = context;
    const IrSlotList slots = ir_slots(statement);
    FOR_EACH (slot, slots) {
        Use use = statement->kind == IR_LOOP ? USE_BOUND : USE_OTHER;
        if ((statement->kind == IR_ASSIGN && *slot == &statement->assign.value &&
             statement->assign.place->kind == IR_VARIABLE &&
             ir_has_variable(hoister->index_variables, statement->assign.place->variable)) ||
            (statement->kind == IR_IF && mentions_index(hoister, **slot)) ||
            statement->kind == IR_ALLOCATE || ir_is_check(statement)) {
            use = USE_SUBSCRIPT;
        }
        note_as(hoister, use, **slot);
    }
    return true;
}

static bool reduces(IrStatement *statement, void *context) {
    if (statement->kind == IR_LOOP) {
        FOR_EACH (reduction, statement->loop->clauses.reductions) {
            ir_add_variable(context, reduction->item.variable);
        }
    }
    return true;
}

/* The host's own value is the right one for a firstprivate, whatever the device holds. */
static bool can_hoist(const Hoister *hoister, const Candidate *candidate) {
    const IrConstruct *construct = hoister->construct;
    const IrVariable *root = path_root(hoister, candidate->place);
    IrVariableList reduced = {0};
    ir_visit_statements(construct->body, reduces, &reduced);
    return candidate->is_needed && !candidate->is_addressed && !ir_has_variable(reduced, root) &&
           find_reduction_item(construct->reductions, root) == NULL &&
           (find_private(construct->firstprivates, root) == NULL ||
            candidate->place->type->kind == IR_TYPE_POINTER) &&
           is_never_stored(&hoister->trace, candidate->place);
}

static const IrExpression *use_host_value(const IrExpression *expression, void *context) {
    const IrHostValue *value = context;
    return ir_equal(expression, value->place) ? ir_at(ir_use(value->variable), expression->position)
                                              : expression;
}

static IrVariable *add_host_value(IrConstruct *construct, const char *name, IrHostValue value) {
    value.variable =
        ir_new_variable(name, value.place->type, IR_STORAGE_CAPTURED, construct->position);
    value.variable->sharing = IR_SHARING_FIRSTPRIVATE;
    value.variable->owner = owner_at(value.place);
    LIST_APPEND(&construct->host_values, value);
    return value.variable;
}

/* Device code may see the device's copy of a user's scalar. */
static const IrExpression *as_device_sees(const IrExpression *expression, void *context) {
    IrConstruct *construct = context;
    IrVariable *variable = expression->kind == IR_VARIABLE ? expression->variable : NULL;
    if (variable == NULL || variable->object == NULL ||
        find_private(construct->firstprivates, variable) != NULL ||
        (construct->kind != IR_KERNELS && !variable->object->is_declared &&
         !visible_clauses(construct, variable).names_variable)) {
        return expression;
    }
    FOR_EACH (value, construct->host_values) {
        if (ir_equal(value->place, expression)) {
            return ir_use(value->variable);
        }
    }
    return ir_use(add_host_value(construct, variable->name, (IrHostValue){.place = expression}));
}

/* An index that is out of bounds, or follows a null pointer, becomes one that does no harm. */
static const IrExpression *within_bounds(const IrExpression *element, void *construct) {
    if (element->kind != IR_ELEMENT || ir_element_offset(element)->kind == IR_INTEGER) {
        return element;
    }
    const IrExpression *base = element->operands.items[0];
    const IrExpression *offset = ir_size(0);
    FOR_EACH (subscript, element->subscripts) {
        const IrExpression *steps = subscript->lower == NULL
                                        ? subscript->index
                                        : size_difference(subscript->index, subscript->lower);
        steps = size_least(steps, size_difference(subscript->extent, ir_size(1)));
        offset =
            size_sum(offset, size_product(size_greatest(steps, ir_size(0)), subscript->stride));
    }
    return ir_index(base, ir_select(ir_binary(IR_EQUAL, base, ir_integer(base->type, 0)),
                                    ir_size(0), ir_rewrite(offset, as_device_sees, construct)));
}

static void hoist(IrConstruct *construct, const Candidate *candidate) {
    const IrExpression *place = candidate->place;
    const IrHostValue load = {.place = ir_rewrite(place, within_bounds, construct),
                              .is_bound = candidate->is_bound_only};
    IrHostValue use = {add_host_value(construct, ir_expression_text(place), load), place, false};
    ir_rewrite_all(construct->body, use_host_value, &use);
}

/* Returns whether it hoisted anything, behind which there may be more. */
static bool hoist_once(const IrUnit *unit, IrConstruct *construct) {
    Hoister hoister = {construct, construct_region(unit, construct),
                       .assigned = ir_assigned_variables(construct->body)};
    for (size_t known = SIZE_MAX; known != hoister.index_variables.count;) {
        known = hoister.index_variables.count;
        hoister.candidates.count = 0;
        ir_visit_statements(construct->body, note_statement, &hoister);
    }
    if (hoister.candidates.count == 0) {
        return false;
    }
    hoister.trace = trace_scope(&hoister.region, construct->body, NULL);
    bool has_hoisted = false;
    FOR_EACH (candidate, hoister.candidates) {
        if (can_hoist(&hoister, candidate)) {
            hoist(construct, candidate);
            has_hoisted = true;
        }
    }
    return has_hoisted;
}

static bool is_known_on_entry(const IrExpression *value) {
    IrVariableList variables = {0};
    ir_add_mentioned(&variables, value);
    FOR_EACH (variable, variables) {
        if ((*variable)->storage != IR_STORAGE_CAPTURED) {
            return false;
        }
    }
    return value != NULL && !ir_loads(value);
}

/* The subscripts of a Fortran component carry its descriptor, by which all of it can be copied.
 * Those of characters leave out the length, and an unallocated one has any bounds. */
static bool describe_member(const IrExpression *element, void *context) {
    IrVariable *member = context;
    if (element->kind != IR_ELEMENT || member->is_described || element->subscripts.count == 0 ||
        !ir_equal(element->operands.items[0], ir_use(member)) ||
        (element->type->size == 1 && !ir_is_integer(element->subscripts.items[0].stride, 1))) {
        return true;
    }
    FOR_EACH (subscript, element->subscripts) {
        if (!is_known_on_entry(subscript->extent) || !is_known_on_entry(subscript->stride)) {
            return true;
        }
    }
    const IrExpression *is_null = ir_binary(IR_EQUAL, ir_use(member), ir_integer(member->type, 0));
    FOR_EACH (subscript, element->subscripts) {
        LIST_APPEND(&member->shape, (IrDimension){subscript->lower,
                                                  ir_select(is_null, ir_size(0), subscript->extent),
                                                  subscript->stride});
    }
    member->is_described = true;
    return true;
}

/* A check that is sure to be reached goes first, since inferred sections rely on what it tests. */
static void hoist_checks(const Hoister *hoister, IrStatement *block) {
    IrStatementList kept = {0};
    FOR_EACH (item, block->block.statements) {
        IrStatement *statement = *item;
        if (statement->kind == IR_BLOCK) {
            hoist_checks(hoister, statement);
        }
        if (ir_is_check(statement) &&
            is_steady_integer(hoister, LIST_AT(statement->call.arguments, 0))) {
            ir_rewrite_all(statement, as_device_sees, hoister->construct);
            LIST_APPEND(&hoister->construct->checks, statement);
        } else {
            LIST_APPEND(&kept, statement);
        }
    }
    block->block.statements = kept;
}

static void use_descriptors(const IrUnit *unit, IrConstruct *construct) {
    FOR_EACH (value, construct->host_values) {
        if (value->variable->type->kind == IR_TYPE_POINTER) {
            ir_visit_all(construct->body, describe_member, value->variable);
        }
    }
    if (!ir_contains(construct->body, IR_GOTO) && !ir_contains(construct->body, IR_LEAVE)) {
        hoist_checks(&(Hoister){construct, construct_region(unit, construct),
                                .assigned = ir_assigned_variables(construct->body)},
                     construct->body);
    }
}

void hoist_invariant_loads(IrUnit *unit, const PassOptions *options) {
    (void)options;
    FOR_EACH (construct, unit->constructs) {
        while ((*construct)->body != NULL && hoist_once(unit, *construct)) {
        }
        if ((*construct)->body != NULL && ir_notation()->is_fortran) {
            use_descriptors(unit, *construct);
        }
    }
}
