/* Evaluates expressions symbolically, and records the accesses that they make. */
#include "analysis/tracer.h"
#include "ir/walk.h"

/* A larger value becomes a symbol, so that chains of assignments cannot grow exponentially. */
enum { LARGEST_VALUE = 160 };

Symbol *unknown_value(const Tracer *tracer, const char *name, const IrType *type) {
    return new_symbol(name, type, tracer->is_in_focus ? VARIANCE_VARYING : VARIANCE_SHARED);
}

Context *push_condition(Tracer *tracer, const IrExpression *closed_condition) {
    Context *context = NEW(Context);
    *context = (Context){.outer = tracer->context, .condition = closed_condition};
    tracer->context = context;
    return context;
}

const IrExpression *bound_value(const Binding *bindings, IrVariable *variable) {
    while (bindings != NULL && bindings->variable != variable) {
        bindings = bindings->older;
    }
    return bindings == NULL ? ir_use(variable) : bindings->value;
}

static const IrExpression *unknown_content(Tracer *tracer, IrVariable *variable) {
    Symbol *symbol = unknown_value(tracer, variable->name, variable->type);
    if (variable->type->kind == IR_TYPE_POINTER && tracer->callees.count > 0) {
        tracer->has_lost_pointer = true;
    } else if (variable->type->kind == IR_TYPE_POINTER) {
        symbol->origins = pointer_origins(ir_use(variable), tracer->scope);
    }
    return ir_use(symbol->variable);
}

static bool count_node(const IrExpression *expression, void *context) {
    (void)expression;
    size_t *count = context;
    return ++*count <= LARGEST_VALUE;
}

void bind_value(Tracer *tracer, IrVariable *variable, const IrExpression *closed_value) {
    size_t size = 0;
    ir_visit_expression(closed_value, count_node, &size);
    Binding *binding = NEW(Binding);
    *binding = (Binding){tracer->bindings, variable,
                         size > LARGEST_VALUE ? unknown_content(tracer, variable) : closed_value};
    tracer->bindings = binding;
}

void bind_unknown(Tracer *tracer, IrVariable *variable) {
    if (!lives_in_memory(&tracer->region, variable)) {
        bind_value(tracer, variable, unknown_content(tracer, variable));
    }
}

static bool is_private(const Tracer *tracer, const Location *location) {
    const Origins origins = location_origins(location);
    FOR_EACH (origin, origins.known) {
        if (origin->is_target || !ir_has_variable(tracer->privates, origin->variable)) {
            return false;
        }
    }
    return !origins.is_anywhere;
}

static void record_at(Tracer *tracer, LocationList locations, Access model) {
    const Context *context = tracer->context;
    const bool has_position = model.place != NULL && model.place->position.file != NULL;
    model.position = has_position ? model.place->position : tracer->position;
    model.is_in_focus = tracer->is_in_focus;
    FOR_EACH (location, locations) {
        if (!ir_is_integer(location->condition, 1)) {
            push_condition(tracer, location->condition);
        }
        model.location = *location;
        model.context = tracer->context;
        model.is_private = is_private(tracer, location);
        LIST_APPEND(&tracer->trace.accesses, model);
        tracer->context = context;
    }
}

void record_access(Tracer *tracer, const IrExpression *closed_place, Access model) {
    model.is_partial |= closed_place->kind == IR_PART;
    record_at(tracer, locate(closed_place), model);
}

void record_wild_access(Tracer *tracer, const IrExpression *closed_pointer, Access model) {
    const LocationList locations = locate(ir_dereference(closed_pointer));
    FOR_EACH (location, locations) {
        location->is_wild = true;
    }
    model.is_partial = true;
    record_at(tracer, locations, model);
}

void record_escape(Tracer *tracer, const IrExpression *closed_value) {
    if (closed_value->type->kind == IR_TYPE_POINTER) {
        record_wild_access(tracer, closed_value,
                           (Access){.place = closed_value, .is_write = true, .is_escape = true});
    }
}

/* The one symbol for an expression whose value is the same each time that it is evaluated. */
static const IrExpression *name_value(Tracer *tracer, const IrExpression *expression) {
    FOR_EACH (named, tracer->named_values) {
        if (ir_equal(named->expression, expression)) {
            return named->symbol;
        }
    }
    const IrExpression *symbol =
        ir_use(new_symbol("value", expression->type, VARIANCE_SHARED)->variable);
    LIST_APPEND(&tracer->named_values, (NamedValue){expression, symbol});
    return symbol;
}

/* An integer or pointer that the focus loads from one address is taken to stay the same. The
 * dependence test makes that true: it allows no store there at all. */
static bool can_be_stable(const Tracer *tracer, const IrExpression *closed_place) {
    const IrType *type = closed_place->type;
    if (!tracer->is_in_focus || !(ir_type_is_integral(type) || type->kind == IR_TYPE_POINTER) ||
        variance_of(closed_place) == VARIANCE_VARYING) {
        return false;
    }
    const LocationList locations = locate(closed_place);
    FOR_EACH (location, locations) {
        if (is_private(tracer, location)) {
            return false;
        }
    }
    return true;
}

static const IrExpression *load(Tracer *tracer, const IrExpression *place) {
    const IrExpression *closed = close_place(tracer, place);
    const bool is_stable = can_be_stable(tracer, closed);
    record_access(tracer, closed, (Access){.place = place, .must_be_stable = is_stable});
    if (is_stable) {
        const IrExpression *value = name_value(tracer, closed);
        value->variable->owner = owner_at(place);
        return value;
    }
    Symbol *loaded = unknown_value(tracer, "load", place->type);
    loaded->variable->owner = owner_at(place);
    if (place->type->kind == IR_TYPE_POINTER && closed->kind == IR_ELEMENT) {
        const LocationList sources = locate(closed);
        if (sources.count == 1 && sources.items[0].path.count == 1) {
            loaded->table = sources.items[0].base.variable;
        }
    }
    return ir_use(loaded->variable);
}

static const IrExpression *close_optional(Tracer *tracer, const IrExpression *expression) {
    return expression == NULL ? NULL : close_value(tracer, expression);
}

const IrExpression *close_place(Tracer *tracer, const IrExpression *place) {
    if (place->kind == IR_VARIABLE) {
        return place;
    }
    const IrExpression *operand = place->operands.items[0];
    if (place->kind == IR_FIELD) {
        return ir_field(close_place(tracer, operand), place->field);
    }
    if (place->kind == IR_PART) {
        return ir_part(close_place(tracer, operand), place->integer != 0);
    }
    const IrExpression *pointer = close_value(tracer, operand);
    IrSubscriptList subscripts = {0};
    FOR_EACH (subscript, place->subscripts) {
        LIST_APPEND(&subscripts, (IrSubscript){close_value(tracer, subscript->index),
                                               close_optional(tracer, subscript->lower),
                                               close_value(tracer, subscript->stride),
                                               close_optional(tracer, subscript->extent)});
    }
    return ir_element(pointer, subscripts);
}

static const IrExpression *close_under(Tracer *tracer, const IrExpression *condition,
                                       const IrExpression *expression) {
    const Context *context = tracer->context;
    push_condition(tracer, condition);
    const IrExpression *closed = close_value(tracer, expression);
    tracer->context = context;
    return closed;
}

/* Knows a < b ? a : b and its kin for what they are. */
static const IrExpression *selection(const IrExpression *condition, const IrExpression *if_true,
                                     const IrExpression *if_false) {
    if (condition->kind == IR_BINARY && condition->operation >= IR_LESS &&
        condition->operation <= IR_GREATER_EQUAL && if_true->type->kind == IR_TYPE_INTEGER) {
        const IrExpression *const *sides = condition->operands.items;
        const bool is_less = condition->operation <= IR_LESS_EQUAL;
        if (ir_equal(sides[0], if_true) && ir_equal(sides[1], if_false)) {
            return ir_binary(is_less ? IR_MINIMUM : IR_MAXIMUM, if_true, if_false);
        }
        if (ir_equal(sides[1], if_true) && ir_equal(sides[0], if_false)) {
            return ir_binary(is_less ? IR_MAXIMUM : IR_MINIMUM, if_true, if_false);
        }
    }
    return ir_select(condition, if_true, if_false);
}

static const IrExpression *close_binary(Tracer *tracer, const IrExpression *expression) {
    const IrExpression *left = close_value(tracer, expression->operands.items[0]);
    const IrExpression *right = expression->operands.items[1];
    if (expression->operation == IR_AND) {
        right = close_under(tracer, left, right);
    } else if (expression->operation == IR_OR) {
        right = close_under(tracer, ir_unary(IR_NOT, left), right);
    } else {
        right = close_value(tracer, right);
    }
    return ir_binary(expression->operation, left, right);
}

static bool is_absolute_value(const IrExpression *expression) {
    return expression->kind == IR_INTRINSIC && expression->type->kind == IR_TYPE_INTEGER &&
           (expression->intrinsic == ir_intrinsic("abs") ||
            expression->intrinsic == ir_intrinsic("labs") ||
            expression->intrinsic == ir_intrinsic("llabs"));
}

/* The result is never fixed: the host's library may not round as the device's does. */
static const IrExpression *close_opaque(Tracer *tracer, const IrExpression *expression) {
    IrExpression *closed = arena_copy(expression, sizeof *expression);
    closed->operands = (IrExpressionList){0};
    FOR_EACH (operand, expression->operands) {
        LIST_APPEND(&closed->operands, close_value(tracer, *operand));
    }
    if (is_absolute_value(expression)) {
        const IrExpression *value = LIST_AT(closed->operands, 0);
        return ir_binary(IR_MAXIMUM, value, ir_unary(IR_NEGATE, value));
    }
    return variance_of(closed) == VARIANCE_VARYING
               ? ir_use(unknown_value(tracer, "value", closed->type)->variable)
               : name_value(tracer, closed);
}

const IrExpression *close_value(Tracer *tracer, const IrExpression *expression) {
    const IrExpression *const *operands = expression->operands.items;
    if (ir_is_place(expression)) {
        IrVariable *variable = ir_place_variable(expression);
        if (variable == NULL || lives_in_memory(&tracer->region, variable)) {
            return load(tracer, expression);
        }
    }
    switch (expression->kind) {
    case IR_INTEGER:
    case IR_REAL:
    case IR_STRING:
        return expression;
    case IR_VARIABLE:
        return ir_has_variable(tracer->untracked, expression->variable)
                   ? unknown_content(tracer, expression->variable)
                   : bound_value(tracer->bindings, expression->variable);
    case IR_ADDRESS:
        return ir_address(close_place(tracer, operands[0]));
    case IR_UNARY:
        return ir_unary(expression->operation, close_value(tracer, operands[0]));
    case IR_BINARY:
        return close_binary(tracer, expression);
    case IR_SELECT: {
        const IrExpression *condition = close_value(tracer, operands[0]);
        const IrExpression *if_true = close_under(tracer, condition, operands[1]);
        return selection(condition, if_true,
                         close_under(tracer, ir_unary(IR_NOT, condition), operands[2]));
    }
    case IR_CONVERT: {
        const IrExpression *value = close_value(tracer, operands[0]);
        if (expression->type->kind == IR_TYPE_INTEGER) {
            record_escape(tracer, value);
        }
        return ir_convert(expression->type, value);
    }
    case IR_TRANSLATE:
        return close_value(tracer, operands[0]);
    default:
        return close_opaque(tracer, expression);
    }
}
