/* Unary, binary and conditional operators. libclang has made the conversions of most operands
 * explicit, but hides the type in which a compound assignment computes. */
#include "front/c/lower.h"

typedef struct {
    enum CXBinaryOperatorKind plain, compound;
    IrOperator operation;
} OperatorForm;

#define WITH_ASSIGNMENT(name, operation)                                                           \
    { CXBinaryOperator_##name, CXBinaryOperator_##name##Assign, operation }
#define COMPARISON(name, operation)                                                                \
    { CXBinaryOperator_##name, CXBinaryOperator_##name, operation }

static const OperatorForm operator_forms[] = {
    WITH_ASSIGNMENT(Mul, IR_MULTIPLY),
    WITH_ASSIGNMENT(Div, IR_DIVIDE),
    WITH_ASSIGNMENT(Rem, IR_REMAINDER),
    WITH_ASSIGNMENT(Add, IR_ADD),
    WITH_ASSIGNMENT(Sub, IR_SUBTRACT),
    WITH_ASSIGNMENT(Shl, IR_SHIFT_LEFT),
    WITH_ASSIGNMENT(Shr, IR_SHIFT_RIGHT),
    WITH_ASSIGNMENT(And, IR_BIT_AND),
    WITH_ASSIGNMENT(Xor, IR_BIT_XOR),
    WITH_ASSIGNMENT(Or, IR_BIT_OR),
    COMPARISON(LT, IR_LESS),
    COMPARISON(GT, IR_GREATER),
    COMPARISON(LE, IR_LESS_EQUAL),
    COMPARISON(GE, IR_GREATER_EQUAL),
    COMPARISON(EQ, IR_EQUAL),
    COMPARISON(NE, IR_NOT_EQUAL),
};

static IrOperator operation_of(Lowering *lowering, CXCursor expression) {
    const enum CXBinaryOperatorKind kind = clang_getCursorBinaryOperatorKind(expression);
    for (size_t index = 0; index < COUNT_OF(operator_forms); index++)
        if (operator_forms[index].plain == kind || operator_forms[index].compound == kind)
            return operator_forms[index].operation;
    refuse(lowering, expression, "the operator '%s' is not supported in device code",
           take_string(clang_getBinaryOperatorKindSpelling(kind)));
}

static const IrExpression *promoted(const IrExpression *value) {
    const bool is_narrow_field =
        value->kind == IR_FIELD && value->field->bit_width != 0 && value->field->bit_width < 32;
    return ir_type_is_integral(value->type) && (value->type->size < 4 || is_narrow_field)
               ? convert(ir_int32(), value)
               : value;
}

/* C's usual arithmetic conversions, of promoted types. */
static const IrType *common_type(const IrType *left, const IrType *right) {
    if (left->kind == IR_TYPE_COMPLEX || right->kind == IR_TYPE_COMPLEX)
        return ir_complex_type(
            common_type(left->kind == IR_TYPE_COMPLEX ? left->element : left,
                        right->kind == IR_TYPE_COMPLEX ? right->element : right));
    if (left->kind != right->kind)
        return left->kind > right->kind ? left : right; /* pointers over reals over integers */
    if (left->size != right->size)
        return left->size > right->size ? left : right;
    return left->is_signed ? right : left;
}

/* A real operand scales the parts of a complex one, with no products by zero. */
static const IrExpression *scale_complex(IrOperator operation, const IrExpression *number,
                                         const IrExpression *factor) {
    return ir_binary(IR_MAKE_COMPLEX, ir_binary(operation, ir_part(number, false), factor),
                     ir_binary(operation, ir_part(number, true), factor));
}

const IrExpression *arithmetic(IrOperator operation, const IrExpression *left,
                               const IrExpression *right) {
    left = promoted(left);
    right = promoted(right);
    if (operation == IR_SHIFT_LEFT || operation == IR_SHIFT_RIGHT)
        return ir_binary(operation, left, right);
    const IrType *type = common_type(left->type, right->type);
    if (operation == IR_DIVIDE && type->kind == IR_TYPE_COMPLEX &&
        right->type->kind != IR_TYPE_COMPLEX && ir_is_place(left))
        return scale_complex(operation, convert(type, left), convert(type->element, right));
    return ir_binary(operation, convert(type, left), convert(type, right));
}

static const IrExpression *offset_pointer(Lowering *lowering, const IrExpression *pointer,
                                          CXCursor typed, const IrExpression *distance) {
    const CXType target = target_of(type_of(typed));
    object_type(lowering, target, typed);
    const IrType *stepped =
        target.kind == CXType_Void ? ir_pointer_type(ir_integer_type(1, true)) : pointer->type;
    IrSubscriptList subscripts = {0};
    LIST_APPEND(&subscripts,
                (IrSubscript){.index = distance, .stride = flat_count(lowering, target, typed)});
    const IrExpression *element = ir_element(convert(stepped, pointer), subscripts);
    return convert(pointer->type, ir_address(ir_at(element, here(lowering, typed))));
}

static const IrExpression *pointer_difference(Lowering *lowering, const IrExpression *left,
                                              const IrExpression *right, CXCursor typed) {
    const IrExpression *bytes =
        ir_binary(IR_SUBTRACT, convert(ir_int64(), left), convert(ir_int64(), right));
    const IrExpression *size =
        ir_binary(IR_MULTIPLY, flat_count(lowering, target_of(type_of(typed)), typed),
                  ir_size(MAX(left->type->element->size, 1)));
    return ir_binary(IR_DIVIDE, bytes, size);
}

/* `typed` is an expression of the type of the pointer operand, if there is one. */
static const IrExpression *operate(Lowering *lowering, IrOperator operation,
                                   const IrExpression *left, const IrExpression *right,
                                   CXCursor typed) {
    const bool is_left_pointer = left->type->kind == IR_TYPE_POINTER;
    const bool is_right_pointer = right->type->kind == IR_TYPE_POINTER;
    if ((operation != IR_ADD && operation != IR_SUBTRACT) || !(is_left_pointer || is_right_pointer))
        return arithmetic(operation, left, right);
    if (is_left_pointer && is_right_pointer)
        return pointer_difference(lowering, left, right, typed);
    const IrExpression *distance = promoted(is_left_pointer ? right : left);
    if (operation == IR_SUBTRACT)
        distance = ir_unary(IR_NEGATE, convert(ir_int64(), distance));
    return offset_pointer(lowering, is_left_pointer ? left : right, typed, distance);
}

bool is_update(CXCursor expression) {
    const enum CXUnaryOperatorKind unary = clang_getCursorUnaryOperatorKind(expression);
    return kind_of(expression) == CXCursor_CompoundAssignOperator ||
           (kind_of(expression) == CXCursor_BinaryOperator &&
            clang_getCursorBinaryOperatorKind(expression) == CXBinaryOperator_Assign) ||
           (unary >= CXUnaryOperator_PostInc && unary <= CXUnaryOperator_PreDec);
}

/* The right side comes first, as C++17 requires, and is kept if the left side has effects. */
Update lower_update(Lowering *lowering, CXCursor expression) {
    const CursorList operands = operands_of(expression);
    const enum CXUnaryOperatorKind unary = clang_getCursorUnaryOperatorKind(expression);
    const IrExpression *value =
        operands.count == 2 ? lower_value(lowering, operands.items[1]) : ir_integer(ir_int32(), 1);
    IrStatement *outer = enter_block(lowering, ir_block(lowering->block->position));
    const IrExpression *place = lower_place(lowering, operands.items[0]);
    const IrStatement *effects = enter_block(lowering, outer);
    if (effects->block.statements.count > 0)
        value = keep(lowering, value);
    splice_block(lowering, effects);
    if (!ir_is_place(place) || place->type->kind == IR_TYPE_ARRAY)
        refuse(lowering, expression, "this assignment is not supported in device code");
    if (unary != CXUnaryOperator_Invalid) {
        const bool adds = unary == CXUnaryOperator_PostInc || unary == CXUnaryOperator_PreInc;
        value = operate(lowering, adds ? IR_ADD : IR_SUBTRACT, place, value, operands.items[0]);
    } else if (kind_of(expression) == CXCursor_CompoundAssignOperator) {
        value =
            operate(lowering, operation_of(lowering, expression), place, value, operands.items[0]);
    }
    return (Update){place, convert(place->type, value),
                    unary == CXUnaryOperator_PostInc || unary == CXUnaryOperator_PostDec};
}

static const IrExpression *lower_used_update(Lowering *lowering, CXCursor expression) {
    const Update update = lower_update(lowering, expression);
    const IrExpression *place = update.place;
    const Position position = here(lowering, expression);
    const bool is_truncated = place->kind == IR_FIELD && place->field->bit_width != 0;
    if (update.yields_old || is_truncated) {
        const IrExpression *old = update.yields_old ? ir_save(lowering->block, "old", place) : NULL;
        emit(lowering, ir_assign(place, update.value, position));
        return old != NULL ? old : keep(lowering, place);
    }
    const IrExpression *value = keep(lowering, update.value);
    emit(lowering, ir_assign(place, value, position));
    return value;
}

static const IrExpression *lower_part(Lowering *lowering, CXCursor operand, bool is_imaginary) {
    const IrExpression *number = lower_value(lowering, operand);
    if (number->type->kind == IR_TYPE_COMPLEX)
        return ir_part(number, is_imaginary);
    return is_imaginary ? ir_constant(number->type, 0) : number;
}

static const IrExpression *negate(const IrExpression *value) {
    return value->kind == IR_REAL ? ir_real(value->type, -value->real) : ir_unary(IR_NEGATE, value);
}

/* A counted loop needs to see the comparison in !(a == b). */
static const IrExpression *invert(const IrExpression *condition) {
    return condition->kind == IR_BINARY && condition->operation == IR_EQUAL
               ? ir_binary(IR_NOT_EQUAL, condition->operands.items[0], condition->operands.items[1])
               : ir_unary(IR_NOT, condition);
}

static const IrExpression *lower_dereference(Lowering *lowering, CXCursor expression) {
    const CXCursor operand = last_operand(expression);
    if (reads_range_element(lowering, expression))
        return lowering->range_element;
    value_type(lowering, expression);
    return ir_at(pointee(lower_value(lowering, operand), type_of(expression)),
                 here(lowering, expression));
}

const IrExpression *lower_unary(Lowering *lowering, CXCursor expression) {
    const CXCursor operand = last_operand(expression);
    const enum CXUnaryOperatorKind kind = clang_getCursorUnaryOperatorKind(expression);
    if (is_update(expression))
        return lower_used_update(lowering, expression);
    const IrExpression *value = NULL;
    switch (kind) {
    case CXUnaryOperator_AddrOf:
        value_type(lowering, expression);
        return lower_lasting_address(lowering, operand);
    case CXUnaryOperator_Deref:
        return lower_dereference(lowering, expression);
    case CXUnaryOperator_Plus:
    case CXUnaryOperator_Extension:
        return lower_value(lowering, operand);
    case CXUnaryOperator_Minus:
        return negate(lower_value(lowering, operand));
    case CXUnaryOperator_Not:
        value = lower_value(lowering, operand);
        return value->type->kind == IR_TYPE_COMPLEX
                   ? ir_apply(ir_intrinsic("conj"), value->type, IR_LIST(value))
                   : ir_unary(IR_COMPLEMENT, value);
    case CXUnaryOperator_LNot:
        return convert(value_type(lowering, expression),
                       invert(lower_condition(lowering, operand)));
    case CXUnaryOperator_Real:
    case CXUnaryOperator_Imag:
        return lower_part(lowering, operand, kind == CXUnaryOperator_Imag);
    default:
        refuse(lowering, expression, "this operator is not supported in device code");
    }
}

static const IrExpression *lower_logical(Lowering *lowering, CursorList operands, bool is_and) {
    const IrExpression *left = lower_condition(lowering, operands.items[0]);
    if (left->kind == IR_INTEGER && (left->integer != 0) != is_and)
        return left;
    const Position position = here(lowering, operands.items[1]);
    IrStatement *outer = enter_block(lowering, ir_block(position));
    const IrExpression *right = lower_condition(lowering, operands.items[1]);
    IrStatement *effects = enter_block(lowering, outer);
    if (effects->block.statements.count == 0 && effects->block.locals.count == 0)
        return ir_binary(is_and ? IR_AND : IR_OR, left, right);
    const IrExpression *result = ir_save(lowering->block, "holds", left);
    IrStatement *branch = ir_if(is_and ? result : ir_unary(IR_NOT, result), position);
    ir_append(effects, ir_assign(result, right, position));
    branch->branch.then_body = effects;
    emit(lowering, branch);
    return result;
}

/* libstdc++ holds an ordering as -1, 0 or 1, and as 2 where there is none. */
static const IrExpression *lower_three_way(Lowering *lowering, const IrType *type,
                                           CursorList operands) {
    const IrExpression *left = keep(lowering, lower_value(lowering, operands.items[0]));
    const IrExpression *right = keep(lowering, lower_value(lowering, operands.items[1]));
    const IrExpression *ordering = new_temporary(lowering, "ordering", type);
    const IrExpression *place = ir_field(ordering, type->fields.items[0]);
    const IrExpression *value = ir_integer(place->type, 2);
    static const IrOperator tests[] = {IR_LESS, IR_EQUAL, IR_GREATER};
    for (size_t index = 0; index < COUNT_OF(tests); index++)
        value = ir_select(arithmetic(tests[index], left, right),
                          ir_integer(place->type, (int64_t)index - 1), value);
    emit(lowering, ir_assign(place, value, lowering->block->position));
    return ordering;
}

const IrExpression *lower_binary(Lowering *lowering, CXCursor expression) {
    if (is_update(expression))
        return lower_used_update(lowering, expression);
    const CursorList operands = operands_of(expression);
    const enum CXBinaryOperatorKind kind = clang_getCursorBinaryOperatorKind(expression);
    if (kind == CXBinaryOperator_Comma) {
        lower_effect(lowering, operands.items[0]);
        return lower_value(lowering, operands.items[1]);
    }
    const IrType *type = value_type(lowering, expression);
    if (kind == CXBinaryOperator_LAnd || kind == CXBinaryOperator_LOr)
        return convert(type, lower_logical(lowering, operands, kind == CXBinaryOperator_LAnd));
    if (kind == CXBinaryOperator_Cmp)
        return lower_three_way(lowering, type, operands);
    const IrOperator operation = operation_of(lowering, expression);
    const IrExpression *left = lower_value(lowering, operands.items[0]);
    const IrExpression *right = lower_value(lowering, operands.items[1]);
    const CXCursor typed = operands.items[left->type->kind != IR_TYPE_POINTER];
    return convert(type, operate(lowering, operation, left, right, typed));
}

const IrExpression *lower_conditional(Lowering *lowering, CXCursor expression,
                                      const IrExpression *(*lower_arm)(Lowering *, CXCursor)) {
    const CursorList operands = operands_of(expression);
    const IrExpression *condition = lower_condition(lowering, operands.items[0]);
    if (condition->kind == IR_INTEGER)
        return lower_arm(lowering, operands.items[condition->integer != 0 ? 1 : 2]);
    IrStatement *branch = ir_if(condition, here(lowering, expression));
    IrStatement *arms[] = {branch->branch.then_body, branch->branch.else_body};
    const IrExpression *values[2];
    size_t effects = 0;
    for (size_t arm = 0; arm < 2; arm++) {
        IrStatement *outer = enter_block(lowering, arms[arm]);
        values[arm] = lower_arm(lowering, operands.items[arm + 1]);
        enter_block(lowering, outer);
        effects += arms[arm]->block.statements.count;
        /* An arm's value may point at its temporaries. */
        FOR_EACH (local, arms[arm]->block.locals)
            if ((*local)->element_count == NULL)
                LIST_APPEND(&lowering->block->block.locals, *local);
            else
                refuse(lowering, expression, "an array of variable length cannot be declared here");
        arms[arm]->block.locals.count = 0;
    }
    if (type_of(expression).kind == CXType_Void) {
        emit(lowering, branch);
        return ir_size(0);
    }
    values[1] = convert(values[0]->type, values[1]);
    if (effects == 0 && values[0]->type->kind != IR_TYPE_RECORD)
        return ir_select(condition, values[0], values[1]);
    const IrExpression *result = new_temporary(lowering, "value", values[0]->type);
    for (size_t arm = 0; arm < 2; arm++)
        ir_append(arms[arm], ir_assign(result, values[arm], branch->position));
    emit(lowering, branch);
    return result;
}
