/* Compares one constant place with every store of a trace. Paths from one base are compared step by
 * step. Between two bases the types decide, and one rule of C: a pointer to a scalar member may not
 * be moved, so a store with a varying subscript never reaches such a member of another object.
 * Fortran's pointers are the exception, after `p => records%member`. */
#include "analysis/stability.h"

#include "analysis/aliases.h"
#include "ir/notation.h"

static bool overlap(const IrField *left, const IrField *right) {
    return left->type->size == 0 || right->type->size == 0 ||
           (left->offset < right->offset + right->type->size &&
            right->offset < left->offset + left->type->size);
}

static bool paths_part(IrExpressionList left, IrExpressionList right) {
    for (size_t i = 0; i < left.count && i < right.count; i++) {
        const IrExpression *one = left.items[i];
        const IrExpression *other = right.items[i];
        if (one->kind == IR_FIELD && other->kind == IR_FIELD && one->field != other->field) {
            return !overlap(one->field, other->field);
        }
        if (one->kind != other->kind || one->type != other->type) {
            return false;
        }
    }
    return false;
}

static bool crosses_union(IrExpressionList path) {
    FOR_EACH (step, path) {
        if ((*step)->kind != IR_FIELD) {
            continue;
        }
        FOR_EACH (sibling, (*step)->operands.items[0]->type->fields) {
            if (*sibling != (*step)->field && (*sibling)->bit_width == 0 &&
                (*sibling)->type->size > 0 && overlap(*sibling, (*step)->field)) {
                return true;
            }
        }
    }
    return false;
}

static bool are_distinct_objects(Origin left, Origin right) {
    const IrStorage storage = right.variable->storage;
    if (may_float_together(left.variable, right.variable)) {
        return false;
    }
    return (!right.is_target &&
            (!left.is_target || storage == IR_STORAGE_LOCAL || storage == IR_STORAGE_PARAMETER)) ||
           (right.is_target && right.variable->is_restrict && left.variable->is_restrict);
}

static bool has_field(IrExpressionList path) {
    FOR_EACH (step, path) {
        if ((*step)->kind == IR_FIELD) {
            return true;
        }
    }
    return false;
}

static bool is_descriptor_word(const IrExpression *place) {
    return place->kind == IR_FIELD && ir_type_is_descriptor(place->operands.items[0]->type);
}

static bool may_be_pointed_at(const IrVariable *variable) {
    return variable == NULL ||
           (variable->object != NULL ? variable->object->is_address_taken : !variable->is_restrict);
}

static bool may_step_over_members(const Location *kept, const Location *stored) {
    const IrVariable *pointer = stored->base.variable;
    return ir_notation()->is_fortran && !has_field(stored->path) &&
           may_be_pointed_at(kept->base.variable) && may_be_pointed_at(pointer) &&
           (pointer == NULL || pointer->owner == NULL);
}

static bool types_part(const Location *kept, const Location *stored) {
    const IrExpression *read = kept->path.items[kept->path.count - 1];
    if (stored->is_wild || stored->path.count == 0) {
        const IrVariable *base = stored->base.variable;
        return base != NULL &&
               !types_may_alias(stored->base.is_target ? base->type->element : base->type,
                                read->type);
    }
    const IrExpression *write = stored->path.items[stored->path.count - 1];
    if (!types_may_alias(write->type, read->type)) {
        return true;
    }
    if (ir_type_is_aggregate(write->type) || crosses_union(kept->path) ||
        crosses_union(stored->path)) {
        return false;
    }
    if (write->kind == IR_FIELD) {
        return read->kind == IR_FIELD ? write->field != read->field : has_field(kept->path);
    }
    return read->kind == IR_FIELD && !may_step_over_members(kept, stored) &&
           (has_field(stored->path) || variance_of(ir_element_offset(write)) != VARIANCE_FIXED);
}

/* No record lies in an array of numbers that are wider than characters. */
static bool holds_no_record(Origin origin) {
    const IrType *element = ir_type_element(origin.variable->type);
    return !origin.is_target && element->kind != IR_TYPE_RECORD && element->size > 1;
}

/* Only pointer assignments and stores of whole records change a descriptor. */
static bool spares_descriptors(const Location *stored) {
    if (stored->is_wild ||
        (stored->path.count == 0 && (stored->base.is_target || stored->base.variable == NULL))) {
        return false;
    }
    const IrExpression *write = stored->path.count == 0
                                    ? ir_use(stored->base.variable)
                                    : LIST_AT(stored->path, stored->path.count - 1);
    return !is_descriptor_word(write) && !ir_type_is_aggregate(write->type) &&
           write->type->kind != IR_TYPE_POINTER;
}

static bool spares(const Location *kept, const Access *store) {
    const Location *stored = &store->location;
    const IrHostObject *object = kept->base.variable->object;
    if (store->is_by_callee) {
        return object == NULL || !object->is_declared;
    }
    if (is_descriptor_word(LIST_AT(kept->path, kept->path.count - 1)) &&
        spares_descriptors(stored)) {
        return true;
    }
    const Origins origins = location_origins(stored);
    if (has_origin(&origins, kept->base)) {
        return !stored->is_wild && stored->base.variable == kept->base.variable &&
               paths_part(kept->path, stored->path);
    }
    bool is_distinct = !origins.is_anywhere;
    FOR_EACH (origin, origins.known) {
        if (may_share_bytes(kept->base.variable, origin->variable) &&
            origin->variable->object != object) {
            return false;
        }
        is_distinct &= are_distinct_objects(kept->base, *origin) ||
                       (holds_no_record(*origin) && has_field(kept->path));
    }
    return is_distinct || types_part(kept, stored);
}

bool is_never_stored(const Trace *trace, const IrExpression *place) {
    const LocationList locations = locate(place);
    if (locations.count != 1 || locations.items[0].is_wild || locations.items[0].path.count == 0) {
        return false;
    }
    FOR_EACH (access, trace->accesses) {
        if (access->is_write && !access->is_escape && !spares(&locations.items[0], access)) {
            return false;
        }
    }
    return true;
}
