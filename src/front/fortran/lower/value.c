/* Scalar expressions: constants, operators and conversions, and the copying of one scalar. */
#include "front/fortran/lower/arrays.h"
#include "front/fortran/lower/elemental.h"

FStorage f_scalar_of(FType type, const IrExpression *value) {
    return (FStorage){.type = type, .place = value, .is_contiguous = true};
}

const IrExpression *f_stored_form(FType type, const IrExpression *value) {
    return type.category == F_LOGICAL ? ir_convert(ir_integer_type(type.kind, true), value) : value;
}

const IrExpression *f_loaded_form(FType type, const IrExpression *place) {
    return type.category == F_LOGICAL ? ir_convert(ir_bool(), place) : place;
}

const IrExpression *f_scalar_value(const FStorage *scalar) {
    return f_loaded_form(scalar->type, scalar->place);
}

const IrExpression *f_widened(const IrExpression *value) {
    const bool is_narrow = ir_type_is_integral(value->type) && value->type->size < 4;
    return is_narrow ? ir_convert(ir_int32(), value) : value;
}

const IrExpression *f_arithmetic(IrOperator operation, const IrExpression *left,
                                 const IrExpression *right) {
    const IrExpression *result = ir_binary(operation, f_widened(left), f_widened(right));
    return result->type == ir_bool() ? result : ir_convert(left->type, result);
}

const IrExpression *f_constant_expression(const FTerm *constant) {
    if (constant->type.category == F_LOGICAL) {
        return ir_boolean(constant->integer != 0);
    }
    if (constant->type.category == F_TYPELESS) {
        return ir_size(constant->integer);
    }
    const IrType *type = f_ir_type(constant->type, constant->position);
    if (type->kind == IR_TYPE_COMPLEX) {
        return ir_binary(IR_MAKE_COMPLEX, ir_real(type->element, constant->real),
                         ir_real(type->element, constant->imaginary));
    }
    return type->kind == IR_TYPE_REAL ? ir_real(type, constant->real)
                                      : ir_integer(type, constant->integer);
}

void f_assign_scalar(FLowering *lowering, const FStorage *target, const FStorage *value) {
    if (target->type.category == F_CHARACTER) {
        f_copy_characters(lowering, target, value);
        return;
    }
    const IrExpression *place = target->place;
    const Position position =
        place->position.file != NULL ? place->position : lowering->block->position;
    if (!ir_is_place(place)) {
        f_refuse(position, "this is not a variable, and cannot be given a value");
    }
    f_emit(lowering, ir_assign(place, ir_convert(place->type, value->place), position));
}

FStorage f_scalar_copy(FLowering *lowering, const FStorage *scalar) {
    const FStorage copy = f_temporary(lowering, scalar->type, 0, NULL, scalar->length);
    f_assign_scalar(lowering, &copy, scalar);
    return copy;
}

FStorage f_in_memory(FLowering *lowering, const FStorage *scalar) {
    const IrExpression *place = scalar->place;
    return place == NULL || (ir_is_place(place) && place->type != ir_bool())
               ? *scalar
               : f_scalar_copy(lowering, scalar);
}

/* ---- Operations ---- */

static const IrOperator ir_operators[] = {
    [F_ADD] = IR_ADD,           [F_SUBTRACT] = IR_SUBTRACT,
    [F_MULTIPLY] = IR_MULTIPLY, [F_DIVIDE] = IR_DIVIDE,
    [F_EQUAL] = IR_EQUAL,       [F_NOT_EQUAL] = IR_NOT_EQUAL,
    [F_LESS] = IR_LESS,         [F_LESS_EQUAL] = IR_LESS_EQUAL,
    [F_GREATER] = IR_GREATER,   [F_GREATER_EQUAL] = IR_GREATER_EQUAL,
    [F_AND] = IR_AND,           [F_OR] = IR_OR,
    [F_EQUIVALENT] = IR_EQUAL,  [F_NOT_EQUIVALENT] = IR_NOT_EQUAL,
};

static const IrExpression *binary_value(FLowering *lowering, const FTerm *term,
                                        const FStorage *left, const FStorage *right) {
    const IrOperator operation = ir_operators[term->operation];
    if (left->type.category == F_CHARACTER) {
        return ir_binary(operation, f_character_order(lowering, left, right),
                         ir_integer(ir_int32(), 0));
    }
    if (term->operation == F_POWER) {
        return f_power_value(lowering, term->type, left->place, right->place);
    }
    if (operation == IR_AND || operation == IR_OR) {
        return ir_binary(operation, f_scalar_value(left), f_scalar_value(right));
    }
    return f_arithmetic(operation, f_scalar_value(left), f_scalar_value(right));
}

static const IrExpression *unary_value(const FTerm *term, const IrExpression *value) {
    if (term->operation == F_NOT) {
        return ir_unary(IR_NOT, value);
    }
    return term->operation == F_NEGATE
               ? ir_convert(value->type, ir_unary(IR_NEGATE, f_widened(value)))
               : value;
}

static const IrExpression *converted_value(const FTerm *term, const IrExpression *value) {
    if (term->type.category == F_LOGICAL) {
        return ir_convert(ir_bool(), value);
    }
    const IrType *type = f_ir_type(term->type, term->position);
    if (value->type->kind == IR_TYPE_COMPLEX && type->kind != IR_TYPE_COMPLEX) {
        value = ir_part(value, false);
    } else if (value->type->kind != IR_TYPE_COMPLEX && type->kind == IR_TYPE_COMPLEX) {
        return ir_binary(IR_MAKE_COMPLEX, ir_convert(type->element, value),
                         ir_real(type->element, 0));
    }
    return ir_convert(type, value);
}

static FStorage merged(FLowering *lowering, const FTerm *call, const FStorage *const *operands) {
    const IrExpression *mask = f_scalar_value(operands[2]);
    if (call->type.category != F_CHARACTER && call->type.category != F_DERIVED) {
        return f_scalar_of(
            call->type, ir_select(mask, f_scalar_value(operands[0]), f_scalar_value(operands[1])));
    }
    const FStorage result = f_temporary(lowering, call->type, 0, NULL, operands[0]->length);
    IrStatement *outer = lowering->block;
    const IrStatement *choice = f_emit(lowering, ir_if(mask, call->position));
    lowering->block = choice->branch.then_body;
    f_assign_scalar(lowering, &result, operands[0]);
    lowering->block = choice->branch.else_body;
    f_assign_scalar(lowering, &result, operands[1]);
    lowering->block = outer;
    return result;
}

static FStorage intrinsic_result(FLowering *lowering, const FTerm *call,
                                 const FStorage *const *operands) {
    if (f_is_intrinsic_call(call, "merge")) {
        return merged(lowering, call, operands);
    }
    if (call->type.category == F_CHARACTER ||
        (operands[0] != NULL && operands[0]->type.category == F_CHARACTER)) {
        return f_operate_on_characters(lowering, call, operands);
    }
    const bool chooses = f_is_intrinsic_call(call, "min") || f_is_intrinsic_call(call, "max");
    IrExpressionList arguments = {0};
    for (size_t index = 0; index < call->operands.count; index++) {
        const FStorage *operand = operands[index];
        const IrExpression *value = operand == NULL ? NULL : f_scalar_value(operand);
        if (chooses && index >= 2 && operand != NULL && operand->is_present != NULL) {
            value = ir_select(operand->is_present, value, LIST_AT(arguments, 0));
        }
        LIST_APPEND(&arguments, value);
    }
    return f_scalar_of(call->type, f_elemental_value(lowering, call, arguments));
}

/* An operand that is no designator has a value only, which the callee must not see change. */
static FStorage elemental_result(FLowering *lowering, const FTerm *call,
                                 const FStorage *const *operands) {
    const FStorage **arguments = arena_allocate(call->operands.count * sizeof *arguments);
    for (size_t index = 0; index < call->operands.count; index++) {
        if (operands[index] != NULL) {
            const FStorage argument = f_in_memory(lowering, operands[index]);
            arguments[index] = arena_copy(&argument, sizeof argument);
        }
    }
    return f_call_on_elements(lowering, call, arguments);
}

bool f_is_elemental_operation(const FTerm *term) {
    switch (term->kind) {
    case F_TERM_UNARY:
    case F_TERM_BINARY:
    case F_TERM_PARENTHESES:
    case F_TERM_CONVERT:
        return true;
    case F_TERM_INTRINSIC:
        return term->intrinsic->class == F_CLASS_ELEMENTAL;
    case F_TERM_CALL:
        return term->rank > 0 && (term->symbol->attributes & F_ELEMENTAL) != 0;
    default:
        return false;
    }
}

FStorage f_operate(FLowering *lowering, const FTerm *term, const FStorage *const *operands) {
    if (term->kind == F_TERM_CALL) {
        return elemental_result(lowering, term, operands);
    }
    if (term->kind == F_TERM_INTRINSIC) {
        return intrinsic_result(lowering, term, operands);
    }
    if (term->type.category == F_CHARACTER) {
        return f_operate_on_characters(lowering, term, operands);
    }
    if (term->kind == F_TERM_BINARY) {
        return f_scalar_of(term->type, binary_value(lowering, term, operands[0], operands[1]));
    }
    if (operands[0]->place == NULL) {
        f_refuse(term->position, "a character cannot be converted to %s in device code",
                 f_type_text(term->type));
    }
    const IrExpression *first = f_scalar_value(operands[0]);
    switch (term->kind) {
    case F_TERM_UNARY:
        return f_scalar_of(term->type, unary_value(term, first));
    case F_TERM_CONVERT:
        return f_scalar_of(term->type, converted_value(term, first));
    default:
        return f_scalar_of(term->type, first);
    }
}

/* Programs count on `i <= n .and. f(a(i))` leaving the right side alone, as gfortran does. */
static const IrExpression *short_circuit(FLowering *lowering, const FTerm *term) {
    const IrOperator operation = ir_operators[term->operation];
    const IrExpression *left = f_value(lowering, term->operands.items[0]);
    IrStatement *outer = lowering->block;
    IrStatement *needed = ir_block(term->position);
    lowering->block = needed;
    const IrExpression *right = f_value(lowering, term->operands.items[1]);
    lowering->block = outer;
    if (needed->block.statements.count == 0 && needed->block.locals.count == 0) {
        return ir_binary(operation, left, right);
    }
    const IrExpression *result = ir_save(outer, "condition", left);
    build_assign(needed, result, right);
    ir_append(build_if(outer, operation == IR_AND ? result : ir_unary(IR_NOT, result)), needed);
    return result;
}

static FStorage operation_result(FLowering *lowering, const FTerm *term) {
    if (term->kind == F_TERM_BINARY && (term->operation == F_AND || term->operation == F_OR)) {
        return f_scalar_of(term->type, short_circuit(lowering, term));
    }
    const FStorage **operands = arena_allocate((term->operands.count + 1) * sizeof *operands);
    for (size_t index = 0; index < term->operands.count; index++) {
        if (term->operands.items[index] != NULL) {
            const FStorage operand = f_scalar(lowering, term->operands.items[index]);
            operands[index] = arena_copy(&operand, sizeof operand);
        }
    }
    return f_operate(lowering, term, operands);
}

FStorage f_scalar(FLowering *lowering, const FTerm *term) {
    if (term->rank > 0) {
        f_refuse(term->position, "'%s' is an array, where a scalar is needed", f_term_text(term));
    }
    if (f_is_designator(term)) {
        return f_scalar_designator(lowering, term);
    }
    if (f_is_elemental_operation(term)) {
        return operation_result(lowering, term);
    }
    switch (term->kind) {
    case F_TERM_CONSTANT:
        return term->type.category == F_CHARACTER
                   ? f_character_constant(term)
                   : f_scalar_of(term->type, f_constant_expression(term));
    case F_TERM_INTRINSIC:
        return f_array_intrinsic(lowering, term)->scalar;
    case F_TERM_CALL:
        return f_lower_call(lowering, term);
    case F_TERM_STRUCTURE:
        return f_structure_value(lowering, term);
    default:
        f_refuse(term->position, "'%s' has no value", f_term_text(term));
    }
}

const IrExpression *f_value(FLowering *lowering, const FTerm *term) {
    const FStorage scalar = f_scalar(lowering, term);
    if (scalar.place == NULL) {
        f_refuse(term->position, "'%s' is of type %s, which is not supported here",
                 f_term_text(term), f_type_text(term->type));
    }
    return f_scalar_value(&scalar);
}

const IrExpression *f_size_value(FLowering *lowering, const FTerm *term) {
    return ir_convert(ir_int64(), f_value(lowering, term));
}

const IrExpression *f_place(FLowering *lowering, const FTerm *term) {
    const IrExpression *place = f_is_designator(term) ? f_scalar(lowering, term).place : NULL;
    if (place == NULL || !ir_is_place(place)) {
        f_refuse(term->position, "'%s' is not a scalar variable of a type that is supported here",
                 f_term_text(term));
    }
    return place;
}
