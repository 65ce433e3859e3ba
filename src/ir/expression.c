/* Makes and compares expressions. Operators, which fold constants, are in operation.c. */
#include "ir/expression.h"

#include <math.h>
#include <string.h>

IrVariable *ir_new_variable(const char *name, const IrType *type, IrStorage storage,
                            Position position) {
    static uint32_t variables;
    IrVariable *variable = NEW(IrVariable);
    *variable = (IrVariable){
        .name = name, .id = ++variables, .type = type, .storage = storage, .position = position};
    return variable;
}

IrExpressionList ir_list(size_t count, const IrExpression *const *items) {
    return (IrExpressionList){arena_copy(items, count * sizeof(const IrExpression *)), count,
                              count};
}

IrExpression *ir_expression(IrExpressionKind kind, const IrType *type, IrExpressionList operands) {
    IrExpression *expression = NEW(IrExpression);
    expression->kind = kind;
    expression->type = type;
    expression->operands = operands;
    return expression;
}

static IrExpression *leaf(IrExpressionKind kind, const IrType *type) {
    return ir_expression(kind, type, (IrExpressionList){0});
}

static int64_t fitted(const IrType *type, int64_t value) {
    if (type->kind == IR_TYPE_BOOL) {
        return value != 0;
    }
    if (type->size >= 8) {
        return value;
    }
    const uint64_t range = UINT64_C(1) << (type->size * 8);
    const uint64_t bits = (uint64_t)value & (range - 1);
    return (int64_t)(type->is_signed && bits >= range / 2 ? bits - range : bits);
}

/* Recent constants are used again, which saves much memory. */
const IrExpression *ir_integer(const IrType *type, int64_t value) {
    enum { REMEMBERED = 251 };
    static IrExpression *recent[REMEMBERED];
    value = fitted(type, value);
    IrExpression **slot = &recent[((uint64_t)value * 16 + (uint64_t)type->size) % REMEMBERED];
    if (*slot == NULL || (*slot)->type != type || (*slot)->integer != value) {
        *slot = leaf(IR_INTEGER, type);
        (*slot)->integer = value;
    }
    return *slot;
}

const IrExpression *ir_size(int64_t value) {
    return ir_integer(ir_int64(), value);
}

const IrExpression *ir_boolean(bool value) {
    return ir_integer(ir_bool(), value);
}

const IrExpression *ir_real(const IrType *type, long double value) {
    IrExpression *expression = leaf(IR_REAL, type);
    expression->real = type->size == 4 ? (float)value : type->size == 8 ? (double)value : value;
    return expression;
}

const IrExpression *ir_constant(const IrType *type, int64_t value) {
    if (type->kind == IR_TYPE_COMPLEX) {
        return ir_binary(IR_MAKE_COMPLEX, ir_constant(type->element, value),
                         ir_constant(type->element, 0));
    }
    return type->kind == IR_TYPE_REAL ? ir_real(type, (long double)value) : ir_integer(type, value);
}

const IrExpression *ir_string(const char *bytes, size_t length) {
    IrExpression *expression = leaf(IR_STRING, ir_pointer_type(ir_integer_type(1, true)));
    expression->string.bytes = arena_copy(bytes, length);
    expression->string.length = length;
    return expression;
}

const IrExpression *ir_use(IrVariable *variable) {
    IrExpression *expression = leaf(IR_VARIABLE, variable->type);
    expression->variable = variable;
    expression->is_volatile = variable->is_volatile;
    return expression;
}

const IrExpression *ir_element(const IrExpression *pointer, IrSubscriptList subscripts) {
    if (pointer->type->kind != IR_TYPE_POINTER) {
        internal_error(pointer->position, "an element of %s", ir_type_text(pointer->type));
    }
    if (subscripts.count == 0 && pointer->kind == IR_ADDRESS &&
        pointer->operands.items[0]->type->kind != IR_TYPE_ARRAY) {
        return pointer->operands.items[0];
    }
    IrExpression *expression = ir_expression(IR_ELEMENT, pointer->type->element, IR_LIST(pointer));
    expression->subscripts = subscripts;
    return expression;
}

const IrExpression *ir_index(const IrExpression *pointer, const IrExpression *index) {
    IrSubscriptList subscripts = {0};
    LIST_APPEND(&subscripts, (IrSubscript){.index = index, .stride = ir_size(1)});
    return ir_element(pointer, subscripts);
}

const IrExpression *ir_dereference(const IrExpression *pointer) {
    return ir_element(pointer, (IrSubscriptList){0});
}

const IrExpression *ir_field(const IrExpression *record, const IrField *field) {
    IrExpression *expression = ir_expression(IR_FIELD, field->type, IR_LIST(record));
    expression->field = field;
    expression->is_volatile = record->is_volatile;
    return expression;
}

const IrExpression *ir_part(const IrExpression *complex_value, bool is_imaginary) {
    if (complex_value->kind == IR_BINARY && complex_value->operation == IR_MAKE_COMPLEX) {
        return complex_value->operands.items[is_imaginary];
    }
    IrExpression *expression =
        ir_expression(IR_PART, complex_value->type->element, IR_LIST(complex_value));
    expression->integer = is_imaginary;
    return expression;
}

const IrExpression *ir_address(const IrExpression *place) {
    if (place->kind == IR_ELEMENT && place->subscripts.count == 0) {
        return place->operands.items[0];
    }
    return ir_expression(IR_ADDRESS, ir_pointer_type(place->type), IR_LIST(place));
}

const IrExpression *ir_apply(const IrIntrinsic *intrinsic, const IrType *type,
                             IrExpressionList arguments) {
    IrExpression *expression = ir_expression(IR_INTRINSIC, type, arguments);
    expression->intrinsic = intrinsic;
    return expression;
}

const IrExpression *ir_translate(const IrExpression *pointer, bool to_device) {
    IrExpression *expression = ir_expression(IR_TRANSLATE, pointer->type, IR_LIST(pointer));
    expression->integer = to_device;
    return expression;
}

const IrExpression *ir_initializer(const IrType *type, IrExpressionList values) {
    return ir_expression(IR_INITIALIZER, type, values);
}

const IrExpression *ir_at(const IrExpression *expression, Position position) {
    IrExpression *copy = arena_copy(expression, sizeof *expression);
    copy->position = position;
    return copy;
}

const IrExpression *ir_volatile(const IrExpression *place) {
    IrExpression *copy = arena_copy(place, sizeof *place);
    copy->is_volatile = true;
    return copy;
}

bool ir_is_place(const IrExpression *expression) {
    if (expression->kind == IR_FIELD || expression->kind == IR_PART) {
        return ir_is_place(expression->operands.items[0]);
    }
    return expression->kind == IR_VARIABLE || expression->kind == IR_ELEMENT;
}

bool ir_is_integer(const IrExpression *expression, int64_t value) {
    return expression->kind == IR_INTEGER && expression->integer == value;
}

static bool equal_subscripts(IrSubscriptList left, IrSubscriptList right) {
    bool is_equal = left.count == right.count;
    for (size_t index = 0; is_equal && index < left.count; index++) {
        is_equal = ir_equal(left.items[index].index, right.items[index].index) &&
                   ir_equal(left.items[index].lower, right.items[index].lower) &&
                   ir_equal(left.items[index].stride, right.items[index].stride);
    }
    return is_equal;
}

static bool equal_details(const IrExpression *left, const IrExpression *right) {
    switch (left->kind) {
    case IR_INTEGER:
    case IR_PART:
    case IR_TRANSLATE:
        return left->integer == right->integer;
    case IR_REAL:
        return left->real == right->real && signbit(left->real) == signbit(right->real);
    case IR_STRING:
        return left->string.length == right->string.length &&
               memcmp(left->string.bytes, right->string.bytes, left->string.length) == 0;
    case IR_VARIABLE:
        return left->variable == right->variable;
    case IR_ELEMENT:
        return equal_subscripts(left->subscripts, right->subscripts);
    case IR_FIELD:
        return left->field == right->field;
    case IR_UNARY:
    case IR_BINARY:
        return left->operation == right->operation;
    case IR_INTRINSIC:
        return left->intrinsic == right->intrinsic;
    default:
        return true;
    }
}

bool ir_equal(const IrExpression *left, const IrExpression *right) {
    if (left == right || left == NULL || right == NULL) {
        return left == right;
    }
    bool is_equal = left->kind == right->kind && left->type == right->type &&
                    left->operands.count == right->operands.count && equal_details(left, right);
    for (size_t index = 0; is_equal && index < left->operands.count; index++) {
        is_equal = ir_equal(left->operands.items[index], right->operands.items[index]);
    }
    return is_equal;
}

static const IrExpression *offset_of(const IrExpression *element) {
    const IrExpression *offset = ir_size(0);
    FOR_EACH (subscript, element->subscripts) {
        const IrExpression *index = ir_convert(ir_int64(), subscript->index);
        if (subscript->lower != NULL) {
            index = ir_binary(IR_SUBTRACT, index, ir_convert(ir_int64(), subscript->lower));
        }
        offset = ir_binary(IR_ADD, offset, ir_binary(IR_MULTIPLY, index, subscript->stride));
    }
    return offset;
}

/* The analyses ask about the same few elements many times in a row. */
const IrExpression *ir_element_offset(const IrExpression *element) {
    enum { REMEMBERED = 1021 };
    static const IrExpression *elements[REMEMBERED];
    static const IrExpression *offsets[REMEMBERED];
    const size_t slot = (uintptr_t)element % REMEMBERED;
    if (elements[slot] != element) {
        offsets[slot] = offset_of(element);
        elements[slot] = element;
    }
    return offsets[slot];
}

IrVariable *ir_place_variable(const IrExpression *place) {
    switch (place->kind) {
    case IR_VARIABLE:
        return place->variable;
    case IR_FIELD:
    case IR_PART:
        return ir_place_variable(place->operands.items[0]);
    case IR_ELEMENT: {
        const IrExpression *base = place->operands.items[0];
        return base->kind == IR_ADDRESS ? ir_place_variable(base->operands.items[0]) : NULL;
    }
    default:
        return NULL;
    }
}
