/* Takes places apart into objects and paths. */
#include "analysis/location.h"

#include "analysis/symbol.h"

static LocationList only(Location location) {
    LocationList list = {0};
    location.condition = ir_boolean(true);
    LIST_APPEND(&list, location);
    return list;
}

static void add_step(Location *location, const IrExpression *step) {
    location->path = ir_list(location->path.count, location->path.items);
    LIST_APPEND(&location->path, step);
}

/* Goes from the location of `start` to that of `element`, whose pointer is the address of start. */
static void step_from(Location *location, const IrExpression *start, const IrExpression *element) {
    const IrExpression *offset = ir_element_offset(element);
    if (location->is_wild) {
        return;
    }
    if (start->type->kind == IR_TYPE_ARRAY &&
        (start->kind == IR_VARIABLE || start->type->element == element->type)) {
        add_step(location, element);
    } else if (start->type == element->type && ir_is_integer(offset, 0)) {
        return;
    } else if (start->type == element->type && start->kind == IR_ELEMENT &&
               location->path.count > 0 &&
               location->path.items[location->path.count - 1]->kind == IR_ELEMENT) {
        const IrExpression *last = location->path.items[--location->path.count];
        add_step(location, ir_index(element->operands.items[0],
                                    ir_binary(IR_ADD, ir_element_offset(last), offset)));
    } else {
        location->is_wild = true;
    }
}

static LocationList locate_through(const IrExpression *pointer, const IrExpression *element);

static LocationList locate_either(const IrExpression *selection, const IrExpression *element) {
    LocationList both = {0};
    const IrExpression *condition = selection->operands.items[0];
    for (size_t side = 1; side <= 2; side++) {
        const LocationList some = locate_through(selection->operands.items[side], element);
        FOR_EACH (location, some) {
            location->condition = ir_binary(
                IR_AND, side == 1 ? condition : ir_unary(IR_NOT, condition), location->condition);
            LIST_APPEND(&both, *location);
        }
    }
    return both;
}

static LocationList locate_through(const IrExpression *pointer, const IrExpression *element) {
    const bool is_pointer = pointer->type->kind == IR_TYPE_POINTER;
    if (is_pointer && (pointer->kind == IR_CONVERT || pointer->kind == IR_TRANSLATE)) {
        return locate_through(pointer->operands.items[0], element);
    }
    if (is_pointer && pointer->kind == IR_SELECT) {
        return locate_either(pointer, element);
    }
    if (is_pointer && pointer->kind == IR_VARIABLE) {
        return only((Location){.base = {pointer->variable, true}, .path = IR_LIST(element)});
    }
    if (pointer->kind == IR_ADDRESS) {
        const LocationList locations = locate(pointer->operands.items[0]);
        FOR_EACH (location, locations) {
            step_from(location, pointer->operands.items[0], element);
        }
        return locations;
    }
    const bool is_harmless = pointer->kind == IR_STRING || ir_is_integer(pointer, 0);
    return is_harmless ? (LocationList){0} : only((Location){.is_wild = true});
}

LocationList locate(const IrExpression *closed_place) {
    if (closed_place->kind == IR_VARIABLE) {
        return only((Location){.base = {closed_place->variable, false}});
    }
    if (closed_place->kind == IR_ELEMENT) {
        return locate_through(closed_place->operands.items[0], closed_place);
    }
    const LocationList locations = locate(closed_place->operands.items[0]);
    FOR_EACH (location, locations) {
        if (closed_place->kind == IR_FIELD) {
            add_step(location, closed_place);
        }
    }
    return locations;
}

Origins location_origins(const Location *location) {
    Origins origins = {.is_anywhere = location->base.variable == NULL};
    if (origins.is_anywhere) {
        return origins;
    }
    const Symbol *symbol = find_symbol(location->base.variable);
    if (symbol != NULL) {
        return symbol->origins;
    }
    LIST_APPEND(&origins.known, location->base);
    return origins;
}

bool have_same_shape(const IrExpression *left, const IrExpression *right) {
    bool is_same = left->type == right->type && left->subscripts.count == right->subscripts.count;
    for (size_t i = 0; is_same && i < left->subscripts.count; i++) {
        is_same = ir_equal(left->subscripts.items[i].stride, right->subscripts.items[i].stride);
    }
    return is_same;
}

const IrExpression *subscript_distance(const IrSubscript *subscript) {
    const IrExpression *index = ir_convert(ir_int64(), subscript->index);
    return subscript->lower == NULL
               ? index
               : ir_binary(IR_SUBTRACT, index, ir_convert(ir_int64(), subscript->lower));
}
