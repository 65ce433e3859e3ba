/* Pairs each scalar of a construct with the other variables, and with the pointers to one element,
 * that may stand for its bytes. A floating scalar may be any element. */
#include "analysis/aliases.h"

#include "analysis/clauses.h"
#include "analysis/origins.h"
#include "analysis/scalars.h"
#include "ir/build.h"
#include "ir/walk.h"

#include <string.h>

typedef struct {
    const IrConstruct *construct;
    IrVariableList used;
    IrVariableList stored;          /* by name, or through the pointer that they hold */
    IrVariableList dereferenced;    /* pointers, at offset 0: no other can lead to a scalar */
    IrVariableList stored_in_loops; /* by name */
    IrVariableList inferred;        /* that a parallel loop must take as private or reduced */
    IrExpressionList elements, stored_places;
    StringList members;
    bool uses_whole_records;
} Uses;

bool may_share_bytes(const IrVariable *left, const IrVariable *right) {
    const IrHostObject *one = left->object;
    const IrHostObject *other = right->object;
    return is_same_variable(left, right) ||
           (one != NULL && other != NULL && left->storage != IR_STORAGE_LOCAL &&
            right->storage != IR_STORAGE_LOCAL && one->storage != NULL &&
            one->storage == other->storage && one->start < other->end && other->start < one->end &&
            (one->member == NULL || other->member == NULL ||
             strcmp(one->member, other->member) == 0));
}

static bool floats_onto(const IrVariable *one, const IrVariable *other) {
    if (one->object == NULL || other->object == NULL || !one->object->is_floating ||
        (!other->object->is_address_taken && !other->object->is_floating))
        return false;
    return ir_type_is_aggregate(one->type) ? one->type == ir_type_element(other->type)
                                           : types_may_alias(one->type, other->type);
}

bool may_float_together(const IrVariable *left, const IrVariable *right) {
    return floats_onto(left, right) || floats_onto(right, left);
}

bool is_floating_scalar(const IrVariable *variable) {
    return variable->object != NULL && variable->object->is_floating &&
           !ir_type_is_aggregate(variable->type);
}

static bool note_dereference(const IrExpression *expression, void *context) {
    Uses *uses = context;
    if (expression->kind == IR_ELEMENT)
        LIST_APPEND(&uses->elements, expression);
    if (expression->kind == IR_ELEMENT && !ir_type_is_aggregate(expression->type) &&
        ir_is_integer(ir_element_offset(expression), 0)) {
        const Origins origins = place_origins(expression, uses->construct->body);
        FOR_EACH (origin, origins.known)
            if (origin->is_target)
                ir_add_variable(&uses->dereferenced, origin->variable);
    }
    return true;
}

static bool note_member(const IrExpression *expression, void *context) {
    if (expression->kind == IR_FIELD)
        LIST_APPEND(&((Uses *)context)->members, expression->field->name);
    return true;
}

static bool note_whole_record(IrStatement *statement, void *context) {
    ((Uses *)context)->uses_whole_records |=
        (statement->kind == IR_CALL && statement->call.function != NULL) ||
        (statement->kind == IR_ASSIGN && statement->assign.place->type->kind == IR_TYPE_RECORD);
    return true;
}

static bool note_stored_place(IrStatement *statement, void *context) {
    const IrExpression *place = statement->kind == IR_ASSIGN   ? statement->assign.place
                                : statement->kind == IR_ATOMIC ? statement->atomic.place
                                : statement->kind == IR_CALL   ? statement->call.result
                                                               : NULL;
    while (place != NULL && (place->kind == IR_FIELD || place->kind == IR_PART))
        place = place->operands.items[0];
    if (place != NULL && place->kind == IR_ELEMENT)
        LIST_APPEND(&((Uses *)context)->stored_places, place);
    return true;
}

static bool is_candidate(const IrVariable *variable) {
    return variable->object != NULL && !ir_type_is_aggregate(variable->type) &&
           variable->type->kind != IR_TYPE_POINTER &&
           (variable->object->storage != NULL || variable->object->is_address_taken ||
            variable->object->may_be_member);
}

static bool is_declared_reduction(const IrConstruct *construct, const IrLoop *loop,
                                  const IrVariable *variable) {
    const IrReduction *own = find_reduction_item(loop->clauses.reductions, variable);
    const IrReduction *whole = find_reduction_item(construct->reductions, variable);
    return (own != NULL && !own->is_implicit) || (whole != NULL && !whole->is_implicit);
}

static bool note_loop(IrStatement *statement, void *context) {
    Uses *uses = context;
    if (statement->kind != IR_LOOP)
        return true;
    const bool is_promised = uses->construct->kind != IR_SERIAL &&
                             is_asserted(uses->construct, statement->loop->clauses.mode);
    const IrVariableList assigned = ir_assigned_variables(statement->loop->body);
    FOR_EACH (variable, assigned) {
        ir_add_variable(&uses->stored_in_loops, *variable);
        if (is_promised && is_candidate(*variable) &&
            scalar_use(statement->loop->body, *variable).is_read &&
            !is_declared_reduction(uses->construct, statement->loop, *variable))
            ir_add_variable(&uses->inferred, *variable);
    }
    return !is_promised;
}

static Uses uses_of(const IrConstruct *construct) {
    Uses uses = {.construct = construct,
                 .used = ir_free_variables(construct->body),
                 .stored = ir_assigned_variables(construct->body)};
    const Origins origins = stored_origins(construct->body, construct->body);
    FOR_EACH (origin, origins.known)
        ir_add_variable(&uses.stored, origin->variable);
    ir_visit_all(construct->body, note_dereference, &uses);
    ir_visit_all(construct->body, note_member, &uses);
    ir_visit_statements(construct->body, note_whole_record, &uses);
    ir_visit_statements(construct->body, note_stored_place, &uses);
    ir_visit_statements(construct->body, note_loop, &uses);
    return uses;
}

static bool has_own_copy(const IrConstruct *construct, const IrVariable *variable) {
    return find_private(construct->firstprivates, variable) != NULL ||
           find_private(construct->privates, variable) != NULL;
}

/* `other` is a pointer, or a reference whose variable is not known. */
static bool may_lead_to(const Uses *uses, const IrVariable *other, const IrVariable *scalar) {
    if (!scalar->object->is_address_taken || scalar->type->kind == IR_TYPE_POINTER)
        return false;
    if (ir_has_variable(uses->dereferenced, other))
        return !other->is_restrict && types_may_alias(other->type->element, scalar->type);
    return other->object->may_be_member && other->object->storage == NULL &&
           other->type == scalar->type;
}

/* A record that holds the scalar matters only if that member of it is used. */
static bool overlaps_in_use(const Uses *uses, const IrVariable *scalar, const IrVariable *other) {
    const char *member = scalar->object->member;
    bool is_used = member == NULL || other->object->member != NULL || uses->uses_whole_records;
    FOR_EACH (name, uses->members)
        is_used = is_used || strcmp(*name, member) == 0;
    return is_used && may_share_bytes(scalar, other);
}

/* Nothing is inferred for a scalar in memory, so the iterations would race for it. */
static bool heeds_doubts(const Uses *uses, const IrVariable *scalar) {
    return !ir_has_variable(uses->inferred, scalar) &&
           (uses->construct->kind == IR_KERNELS ||
            visible_clauses(uses->construct, scalar).names_variable);
}

/* To doubt one that a loop assigns would make each reduction into a reference sequential. */
static bool may_float(const Uses *uses, const IrVariable *scalar) {
    return scalar->object->is_floating && !ir_has_variable(uses->stored_in_loops, scalar);
}

static bool floats_with(const Uses *uses, const IrVariable *scalar, const IrVariable *other) {
    return may_float_together(scalar, other) && !ir_has_variable(uses->stored_in_loops, scalar) &&
           (ir_type_is_aggregate(other->type) || !ir_has_variable(uses->stored_in_loops, other));
}

static bool are_aliases(const Uses *uses, const IrVariable *scalar, const IrVariable *other) {
    const IrConstruct *construct = uses->construct;
    if (scalar == other || other->object == NULL || has_own_copy(construct, other) ||
        !(ir_has_variable(uses->stored, scalar) || ir_has_variable(uses->stored, other)))
        return false;
    const bool overlaps = overlaps_in_use(uses, scalar, other);
    if (overlaps && !scalar->object->is_estimated && !other->object->is_estimated)
        return true;
    return (overlaps || floats_with(uses, scalar, other) || may_lead_to(uses, other, scalar) ||
            may_lead_to(uses, scalar, other)) &&
           heeds_doubts(uses, scalar);
}

/* Pointers that are the program's variables are left to may_lead_to, unless the scalar floats. */
static bool may_be_element(const Uses *uses, const IrVariable *scalar,
                           const IrExpression *element) {
    const bool floats = may_float(uses, scalar);
    if (!types_may_alias(element->type, scalar->type) ||
        (!floats && (!scalar->object->is_address_taken || element->type != scalar->type ||
                     !ir_is_integer(ir_element_offset(element), 0) ||
                     owner_at(element->operands.items[0]) != NULL)))
        return false;
    const Origins origins = place_origins(element, uses->construct->body);
    bool may = origins.is_anywhere;
    FOR_EACH (origin, origins.known)
        may |= origin->is_target && !origin->variable->is_restrict &&
               (floats || (origin->variable->object == NULL && origin->variable->owner == NULL));
    return may;
}

static bool is_reached_as_element(const Uses *uses, const IrVariable *scalar) {
    const IrExpressionList elements =
        ir_has_variable(uses->stored, scalar) ? uses->elements : uses->stored_places;
    FOR_EACH (element, elements)
        if (may_be_element(uses, scalar, *element))
            return heeds_doubts(uses, scalar);
    return false;
}

IrVariableList aliased_scalars(const IrConstruct *construct) {
    IrVariableList candidates = {0};
    FOR_EACH (input, construct->inputs)
        if (is_candidate(input->variable) && !has_own_copy(construct, input->variable))
            LIST_APPEND(&candidates, input->variable);
    if (candidates.count == 0)
        return candidates;
    const Uses uses = uses_of(construct);
    IrVariableList aliased = {0};
    FOR_EACH (scalar, candidates) {
        bool is_aliased = is_reached_as_element(&uses, *scalar);
        FOR_EACH (other, uses.used)
            is_aliased = is_aliased || are_aliases(&uses, *scalar, *other);
        if (is_aliased && ir_has_variable(uses.used, *scalar))
            ir_add_variable(&aliased, *scalar);
    }
    return aliased;
}
