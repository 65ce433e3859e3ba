/* hoist_invariant_loads: gives a name to each member that a construct reads by a constant path and
 * cannot change, if it is a pointer or an integer that a bound or a subscript needs. The later
 * passes then treat s->a[i] as they treat a[i]. */
#include "analysis/clauses.h"
#include "analysis/stability.h"
#include "ir/dump.h"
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

static bool is_steady_pointer(const Hoister *hoister, const IrVariable *pointer) {
    const IrConstruct *construct = hoister->construct;
    return pointer->storage == IR_STORAGE_CAPTURED &&
           !ir_has_variable(hoister->assigned, pointer) &&
           !lives_in_memory(&hoister->region, pointer) &&
           !visible_clauses(construct, pointer).is_device_pointer;
}

/* The captured variable that a constant path starts with, or null. */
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
    if (place->kind != IR_ELEMENT || ir_element_offset(place)->kind != IR_INTEGER) {
        return NULL;
    }
    const IrExpression *pointer = place->operands.items[0];
    if (pointer->kind == IR_CONVERT && pointer->operands.items[0]->type->kind == IR_TYPE_POINTER) {
        pointer = pointer->operands.items[0];
    }
    if (pointer->kind == IR_ADDRESS) {
        return path_root(hoister, pointer->operands.items[0]);
    }
    return pointer->kind == IR_VARIABLE && is_steady_pointer(hoister, pointer->variable)
               ? pointer->variable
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
            statement->kind == IR_ALLOCATE) {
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

static void hoist(IrConstruct *construct, const Candidate *candidate) {
    const IrExpression *place = candidate->place;
    IrVariable *variable = ir_new_variable(ir_expression_text(place), place->type,
                                           IR_STORAGE_CAPTURED, construct->position);
    variable->sharing = IR_SHARING_FIRSTPRIVATE;
    IrHostValue value = {variable, place, candidate->is_bound_only};
    LIST_APPEND(&construct->host_values, value);
    ir_rewrite_all(construct->body, use_host_value, &value);
}

/* Returns whether it hoisted a pointer, behind which there may be more. */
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
    bool has_pointer = false;
    FOR_EACH (candidate, hoister.candidates) {
        if (can_hoist(&hoister, candidate)) {
            hoist(construct, candidate);
            has_pointer |= candidate->place->type->kind == IR_TYPE_POINTER;
        }
    }
    return has_pointer;
}

void hoist_invariant_loads(IrUnit *unit, const PassOptions *options) {
    (void)options;
    FOR_EACH (construct, unit->constructs) {
        while ((*construct)->body != NULL && hoist_once(unit, *construct)) {
        }
    }
}
