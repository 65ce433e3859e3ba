/* Unites the ranges of accesses into a box, and decides whether its old contents matter. */
#include "analysis/footprint.h"

#include "ir/walk.h"

/* The element that the access selects in its object, or null. A trailing array member of unknown
 * size lies beyond its element. */
static const IrExpression *first_element(const Access *access) {
    const Location *location = &access->location;
    if (location->is_wild || location->path.count == 0 ||
        location->path.items[0]->kind != IR_ELEMENT || location_origins(location).is_moved) {
        return NULL;
    }
    const IrExpression *element = location->path.items[0];
    FOR_EACH (step, location->path) {
        const IrType *type = (*step)->type;
        const bool is_last_member = (*step)->kind == IR_FIELD &&
                                    (*step)->field->offset + type->size + 8 > element->type->size;
        if (type->kind == IR_TYPE_ARRAY &&
            (type->count <= 0 || (type->count == 1 && is_last_member))) {
            return NULL;
        }
    }
    return element;
}

static bool has_fixed_shape(const IrExpression *element) {
    bool is_fixed = element->subscripts.count > 0;
    FOR_EACH (subscript, element->subscripts) {
        is_fixed &= variance_of(subscript->stride) == VARIANCE_FIXED;
    }
    return is_fixed;
}

static const IrExpression *subscript_of(const Access *access, size_t side, bool is_flat) {
    const IrExpression *element = first_element(access);
    return is_flat ? ir_element_offset(element)
                   : subscript_distance(&element->subscripts.items[side]);
}

static bool share_a_symbol(const IrExpression *left, const IrExpression *right) {
    IrVariableList mentioned = {0};
    ir_add_mentioned(&mentioned, left);
    FOR_EACH (variable, mentioned) {
        if (find_symbol(*variable) != NULL && ir_mentions(right, *variable)) {
            return true;
        }
    }
    return false;
}

static bool fills_box(const Footprint *box, const Access *write, bool is_flat) {
    if (!write->is_write || write->is_partial || write->location.path.count != 1 ||
        find_symbol(write->location.base.variable) != NULL) {
        return false;
    }
    for (size_t side = 0; side < box->sides.count; side++) {
        const IrExpression *subscript = subscript_of(write, side, is_flat);
        const Range *whole = &box->sides.items[side].range;
        WrapList wraps = {0};
        Range own;
        if (!find_range(subscript_polynomial(subscript, &wraps), write->context, &own) ||
            !own.is_dense || !polynomial_equal(own.low, whole->low) ||
            !polynomial_equal(own.high, whole->high) ||
            !ir_equal(own.condition, whole->condition)) {
            return false;
        }
        for (size_t earlier = 0; earlier < side; earlier++) {
            if (share_a_symbol(subscript, subscript_of(write, earlier, is_flat))) {
                return false;
            }
        }
    }
    return true;
}

/* Whether the read, which stands later in the text, runs after the write has filled the box, or
 * reads the element that it has just written. */
static bool follows(const Access *write, const Access *read) {
    if (context_encloses(write->context, read->context) &&
        ir_equal(ir_element_offset(first_element(write)), ir_element_offset(first_element(read)))) {
        return true;
    }
    for (const Context *context = write->context; context != NULL; context = context->outer) {
        if (context->is_loop && context_encloses(context, read->context) &&
            ir_mentions(ir_element_offset(first_element(write)), context->counter)) {
            return false;
        }
    }
    return true;
}

static bool is_overwritten(const Footprint *box, AccessSet accesses, bool is_flat) {
    const Access *filler = NULL;
    FOR_EACH (access, accesses) {
        if (!(*access)->is_write && (filler == NULL || !follows(filler, *access))) {
            return false;
        }
        if (filler == NULL && fills_box(box, *access, is_flat)) {
            filler = *access;
        }
    }
    return filler != NULL;
}

static void add_side(Footprint *box, AccessSet accesses, size_t side, bool is_flat) {
    RangeList ranges = {0};
    FOR_EACH (access, accesses) {
        WrapList wraps = {0};
        const Polynomial subscript =
            subscript_polynomial(subscript_of(*access, side, is_flat), &wraps);
        Range range;
        if (!find_range(subscript, (*access)->context, &range)) {
            box->unbounded = *access;
            return;
        }
        range.is_tight &= find_symbol((*access)->location.base.variable) == NULL;
        /* A subscript that may wrap round can reach any part of an array whose size is known. */
        range.is_tight &= wraps.count == 0 || (*access)->location.base.is_target;
        LIST_APPEND(&ranges, range);
    }
    BoxSide added = {unite_ranges(ranges), ir_size(1), NULL};
    if (!is_flat) {
        const IrSubscript *model = &first_element(accesses.items[0])->subscripts.items[side];
        added.stride = model->stride;
        added.extent = variance_of(model->extent) == VARIANCE_FIXED ? model->extent : NULL;
    }
    box->is_tight &= added.range.is_tight;
    LIST_APPEND(&box->sides, added);
}

Footprint find_footprint(AccessSet accesses, bool is_flat) {
    const IrExpression *model = first_element(accesses.items[0]);
    FOR_EACH (access, accesses) {
        const IrExpression *element = first_element(*access);
        if (model == NULL || element == NULL || element->type->size != model->type->size) {
            return (Footprint){.unbounded = *access};
        }
        is_flat |= !have_same_shape(model, element) || !has_fixed_shape(element);
    }
    Footprint box = {.element = model->type, .is_tight = true};
    const size_t rank = is_flat ? 1 : model->subscripts.count;
    for (size_t side = 0; side < rank && box.unbounded == NULL; side++) {
        add_side(&box, accesses, side, is_flat);
    }
    box.is_overwritten = box.unbounded == NULL && is_overwritten(&box, accesses, is_flat);
    return box;
}
