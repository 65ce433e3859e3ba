/* Moves to the host what a GPU thread would otherwise work out for each array that it touches: the
 * strides, the address of the element whose subscripts are all zero, and the distances between
 * the points of a stencil. Those points then share one address, a(i,j) for a(i+1,j-1). */
#include "analysis/range.h"
#include "ir/walk.h"
#include "passes/lower/lower.h"

enum { MOST_DISTANCES = 96 }; /* a kernel's arguments have 4 KB */

typedef struct {
    const IrExpression *expression, *value;
} Known;

typedef LIST(Known) KnownList;

typedef struct {
    const Lowering *lowering;
    bool shares_addresses;
    KnownList known;
    KnownList *origins;
} Mover;

static const IrExpression *from_host(const Mover *mover, KnownList *list, const char *name,
                                     const IrExpression *value) {
    if (value->kind == IR_INTEGER || value->kind == IR_VARIABLE) {
        return value;
    }
    FOR_EACH (known, *list) {
        if (ir_equal(known->expression, value)) {
            return known->value;
        }
    }
    const IrExpression *saved = ir_save(mover->lowering->host, name, safe_expression(value));
    LIST_APPEND(list, (Known){value, saved});
    return saved;
}

static bool has_host_layout(const Lowering *lowering, const IrExpression *element) {
    const IrExpression *base = element->operands.items[0];
    bool is_worthwhile = element->subscripts.count > 1;
    FOR_EACH (subscript, element->subscripts) {
        is_worthwhile |= subscript->lower != NULL;
        if (!host_knows(lowering, subscript->stride) ||
            (subscript->lower != NULL && !host_knows(lowering, subscript->lower))) {
            return false;
        }
    }
    return is_worthwhile && base->kind == IR_VARIABLE && host_knows(lowering, base);
}

/* The origin may lie outside the array, so it is worked out as an integer. */
static const IrExpression *origin_of(const IrExpression *element) {
    const IrExpression *base = element->operands.items[0];
    const IrExpression *offset = ir_size(0);
    FOR_EACH (subscript, element->subscripts) {
        if (subscript->lower != NULL) {
            offset = size_sum(offset, size_product(subscript->lower, subscript->stride));
        }
    }
    const IrExpression *bytes = size_product(offset, ir_size(base->type->element->size));
    return ir_convert(base->type, size_difference(base, bytes));
}

/* Takes the constants out of a sum that cannot wrap, and adds them to `shift`. */
static const IrExpression *without_constants(const IrExpression *index, int64_t *shift) {
    const IrExpression *const *operands = index->operands.items;
    if (!index->type->is_signed || index->type->size < 4) {
        return index;
    }
    if (index->kind == IR_INTEGER && index->integer == (int32_t)index->integer) {
        *shift += index->integer;
        return ir_size(0);
    }
    if (index->kind == IR_CONVERT && operands[0]->type->kind == IR_TYPE_INTEGER &&
        operands[0]->type->is_signed && operands[0]->type->size <= index->type->size) {
        return without_constants(operands[0], shift);
    }
    const bool adds = index->kind == IR_BINARY && index->operation == IR_ADD;
    const bool subtracts = index->kind == IR_BINARY && index->operation == IR_SUBTRACT;
    if ((adds || subtracts) && operands[1]->kind == IR_INTEGER &&
        operands[1]->integer == (int32_t)operands[1]->integer) {
        *shift += adds ? operands[1]->integer : -operands[1]->integer;
        return without_constants(operands[0], shift);
    }
    return index;
}

static const IrExpression *move_layout(const IrExpression *element, void *context) {
    Mover *mover = context;
    if (element->kind != IR_ELEMENT || !has_host_layout(mover->lowering, element)) {
        return element;
    }
    IrSubscriptList subscripts = {0};
    const IrExpression *distance = ir_size(0);
    int64_t steps = 0;
    FOR_EACH (subscript, element->subscripts) {
        int64_t shift = 0;
        const IrExpression *stride = from_host(mover, &mover->known, "stride", subscript->stride);
        const IrExpression *index = mover->shares_addresses
                                        ? without_constants(subscript->index, &shift)
                                        : subscript->index;
        LIST_APPEND(&subscripts, (IrSubscript){.index = index, .stride = stride});
        if (stride->kind == IR_INTEGER) {
            steps += shift * stride->integer;
        } else {
            distance = size_sum(distance, size_product(stride, ir_size(shift)));
        }
    }
    const IrExpression *base = element->operands.items[0];
    const IrExpression *origin =
        from_host(mover, mover->origins, base->variable->name, origin_of(element));
    const IrExpression *address = ir_address(ir_element(origin, subscripts));
    if (!ir_is_integer(distance, 0)) {
        distance = size_product(distance, ir_size(base->type->element->size));
        distance = mover->known.count < MOST_DISTANCES
                       ? from_host(mover, &mover->known, "distance", distance)
                       : distance;
        const IrType *bytes = ir_pointer_type(ir_integer_type(1, false));
        address =
            ir_convert(base->type, ir_address(ir_index(ir_convert(bytes, address), distance)));
    }
    const IrExpression *moved = ir_at(ir_index(address, ir_size(steps)), element->position);
    return element->is_volatile ? ir_volatile(moved) : moved;
}

static bool move_store(IrStatement *statement, void *mover) {
    if (statement->kind == IR_ASSIGN) {
        statement->assign.place = move_layout(statement->assign.place, mover);
    }
    return true;
}

/* Shared addresses take a few more registers. A kernel that combines its gangs has only as many
 * blocks as fit on the card at once, and would lose more by that than it gained.
 *
 * The stores of a long batch get origins of their own. The device's compiler would otherwise keep
 * each load's address in two registers until the store to the same element. */
void move_layouts_to_host(const Lowering *lowering, bool combines_gangs) {
    KnownList of_stores = {0};
    Mover mover = {
        .lowering = lowering, .shares_addresses = !combines_gangs, .origins = &of_stores};
    if (lowering->has_long_batch) {
        ir_visit_statements(lowering->launch->body, move_store, &mover);
    }
    mover.origins = &mover.known;
    ir_rewrite_all(lowering->launch->body, move_layout, &mover);
}
