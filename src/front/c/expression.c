/* Expressions, by kind. Every kind that is not named here is refused. */
#include "front/c/lower.h"

#include <string.h>

static bool is_class_pointer(CXType type) {
    return type.kind == CXType_Pointer && target_of(type).kind == CXType_Record;
}

static const IrExpression *lower_cast(Lowering *lowering, CXCursor cast) {
    const CXCursor operand = last_operand(cast);
    const CXType from = type_of(operand);
    const CXType to = type_of(cast);
    if (to.kind == CXType_Void) {
        lower_effect(lowering, operand);
        return ir_size(0);
    }
    if (casts_to_reference(lowering, cast))
        return decay(lower_place(lowering, cast));
    if (kind_of(cast) == CXCursor_CStyleCastExpr)
        declare_extents(lowering, cast);
    const IrExpression *value = lower_value(lowering, operand);
    const IrType *type = value_type(lowering, cast);
    if (value->type == type)
        return value;
    if (lowering->front->options.is_cplusplus && kind_of(cast) != CXCursor_CXXReinterpretCastExpr) {
        if (from.kind == CXType_Record && to.kind == CXType_Record)
            return convert_object(lowering, value, from, to, cast);
        if (is_array(from) && is_std_class(to, "initializer_list"))
            return make_initializer_list(lowering, type, value, clang_getArraySize(from));
        if (is_class_pointer(from) && is_class_pointer(to))
            return convert_pointer(lowering, value, target_of(from), target_of(to), cast);
    }
    if (ir_type_is_aggregate(type) || ir_type_is_aggregate(value->type))
        refuse(lowering, cast, "a conversion from '%s' to '%s' is not supported in device code",
               type_text(from), type_text(to));
    return convert(type, value);
}

static const IrExpression *require_constant(Lowering *lowering, CXCursor expression) {
    const IrExpression *value = evaluate_constant(lowering, expression);
    if (value == NULL) {
        value_type(lowering, expression);
        const char *text = cursor_text(lowering->front, expression);
        refuse(lowering, expression, "'%.60s' is not supported in device code",
               text != NULL ? text : take_string(clang_getCursorKindSpelling(kind_of(expression))));
    }
    return value;
}

static const IrExpression *lower_name(Lowering *lowering, CXCursor name) {
    const CXCursor declaration = clang_getCursorReferenced(name);
    if (!is_variable(declaration))
        return require_constant(lowering, name);
    const IrExpression *constant = constant_of_variable(lowering, declaration);
    return constant != NULL ? constant : decay(lower_place(lowering, name));
}

/* a ?: b has its first operand three times. */
static bool is_short_conditional(CursorList operands) {
    return operands.count == 4 && clang_equalRanges(clang_getCursorExtent(operands.items[0]),
                                                    clang_getCursorExtent(operands.items[1]));
}

static const IrExpression *lower_short_conditional(Lowering *lowering, CXCursor expression,
                                                   CursorList operands) {
    const IrType *type = value_type(lowering, expression);
    const IrExpression *first = keep(lowering, lower_value(lowering, operands.items[0]));
    const IrExpression *result = ir_save(lowering->block, "value", convert(type, first));
    IrStatement *branch =
        ir_if(ir_unary(IR_NOT, convert(ir_bool(), first)), here(lowering, expression));
    emit(lowering, branch);
    IrStatement *outer = enter_block(lowering, branch->branch.then_body);
    const IrExpression *second = convert(type, lower_value(lowering, operands.items[3]));
    emit(lowering, ir_assign(result, second, branch->position));
    enter_block(lowering, outer);
    return result;
}

/* `T()` for a type that has no constructor. */
static bool is_empty_construction(const Lowering *lowering, CXCursor expression) {
    const char *text = cursor_text(lowering->front, expression);
    return is_null(last_operand(expression)) && type_of(expression).kind == CXType_Pointer &&
           (has_child(expression, CXCursor_TypeRef) ||
            (text != NULL && g_str_has_suffix(text, "()")));
}

/* C++20 reads a != b as !(a == b), and a < b as (a <=> b) < 0, in a node of its own. */
static bool is_rewritten_comparison(CXCursor expression, CursorList operands) {
    return operands.count == 1 && type_of(expression).kind == CXType_Bool &&
           type_of(operands.items[0]).kind == CXType_Bool;
}

static const IrExpression *lower_unexposed(Lowering *lowering, CXCursor expression) {
    if (type_of(expression).kind == CXType_Dependent)
        refuse_unreadable(lowering, expression);
    if (is_implicit(expression))
        return lower_cast(lowering, expression);
    const CXCursor chosen = chosen_operand(expression);
    if (!is_null(chosen))
        return lower_value(lowering, chosen);
    const CursorList operands = operands_of(expression);
    if (is_short_conditional(operands))
        return lower_short_conditional(lowering, expression, operands);
    if (lowering->front->options.is_cplusplus && is_rewritten_comparison(expression, operands))
        return lower_value(lowering, operands.items[0]);
    if (is_empty_construction(lowering, expression))
        return ir_integer(value_type(lowering, expression), 0);
    if (!is_pure(expression))
        refuse(lowering, expression, "this kind of expression is not supported in device code");
    return require_constant(lowering, expression);
}

static const IrExpression *lower_sizeof(Lowering *lowering, CXCursor expression) {
    const CXCursor operand = last_operand(expression);
    if (evaluate_constant(lowering, expression) != NULL || is_null(operand) ||
        !is_array(type_of(operand)))
        return require_constant(lowering, expression);
    const IrExpression *first = lower_value(lowering, operand); /* captures the extents */
    const IrExpression *count = flat_count(lowering, type_of(operand), expression);
    return convert(value_type(lowering, expression),
                   ir_binary(IR_MULTIPLY, count, ir_size(first->type->element->size)));
}

/* Its locals join the current block, so that its value can outlive its braces. */
static const IrExpression *lower_statement_expression(Lowering *lowering, CXCursor expression) {
    const CursorList statements = children_of(children_of(expression).items[0]);
    const bool has_value = type_of(expression).kind != CXType_Void;
    for (size_t index = 0; index + has_value < statements.count; index++)
        lower_statement(lowering, statements.items[index]);
    if (!has_value)
        return ir_size(0);
    return keep(lowering, lower_value(lowering, statements.items[statements.count - 1]));
}

static const IrExpression *lower_braces(Lowering *lowering, CXCursor braces, CXCursor list) {
    const CXType type = type_of(braces);
    require_plain_destruction(lowering, type, braces);
    const IrExpression *object =
        new_temporary(lowering, "literal", object_type(lowering, type, braces));
    initialize(lowering, object, type, list);
    return decay(object);
}

static const char *unsupported_feature(enum CXCursorKind kind) {
    switch (kind) {
    case CXCursor_CXXThrowExpr:
        return "exceptions are";
    case CXCursor_CXXNewExpr:
    case CXCursor_CXXDeleteExpr:
        return "'new' and 'delete' are";
    case CXCursor_CXXTypeidExpr:
    case CXCursor_CXXDynamicCastExpr:
        return "run-time type information is";
    case CXCursor_AddrLabelExpr:
        return "the address of a label is";
    default:
        return arena_format("this kind of expression (%s) is",
                            take_string(clang_getCursorKindSpelling(kind)));
    }
}

static const IrExpression *lower_by_kind(Lowering *lowering, CXCursor expression) {
    switch (kind_of(expression)) {
    case CXCursor_ParenExpr:
        return lower_value(lowering, last_operand(expression));
    case CXCursor_UnexposedExpr:
        return lower_unexposed(lowering, expression);
    case CXCursor_DeclRefExpr:
        return lower_name(lowering, expression);
    case CXCursor_MemberRefExpr:
        return kind_of(clang_getCursorReferenced(expression)) == CXCursor_FieldDecl
                   ? decay(lower_member(lowering, expression))
                   : lower_name(lowering, expression);
    case CXCursor_ArraySubscriptExpr:
        return lower_subscript(lowering, expression);
    case CXCursor_UnaryOperator:
        return lower_unary(lowering, expression);
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator:
        return lower_binary(lowering, expression);
    case CXCursor_ConditionalOperator:
        return lower_conditional(lowering, expression, lower_value);
    case CXCursor_CallExpr:
        return lower_call(lowering, expression, true);
    case CXCursor_CStyleCastExpr:
    case CXCursor_CXXStaticCastExpr:
    case CXCursor_CXXConstCastExpr:
    case CXCursor_CXXReinterpretCastExpr:
    case CXCursor_CXXFunctionalCastExpr:
        return lower_cast(lowering, expression);
    case CXCursor_IntegerLiteral:
    case CXCursor_FloatingLiteral:
    case CXCursor_ImaginaryLiteral:
    case CXCursor_CharacterLiteral:
    case CXCursor_CXXBoolLiteralExpr:
    case CXCursor_CXXNullPtrLiteralExpr:
    case CXCursor_GNUNullExpr:
    case CXCursor_SizeOfPackExpr:
    case CXCursor_ConceptSpecializationExpr:
    case CXCursor_RequiresExpr:
        return lower_literal(lowering, expression);
    case CXCursor_StringLiteral:
        return convert(value_type(lowering, expression), lower_string(lowering, expression));
    case CXCursor_UnaryExpr:
        return lower_sizeof(lowering, expression);
    case CXCursor_StmtExpr:
        return lower_statement_expression(lowering, expression);
    case CXCursor_CompoundLiteralExpr:
        return lower_braces(lowering, expression, last_operand(expression));
    case CXCursor_InitListExpr:
        return lower_braces(lowering, expression, expression);
    case CXCursor_CXXThisExpr:
        return lower_this(lowering, expression);
    case CXCursor_LambdaExpr:
        return lower_lambda(lowering, expression);
    default:
        refuse(lowering, expression, "%s not supported in device code",
               unsupported_feature(kind_of(expression)));
    }
}

const IrExpression *lower_value(Lowering *lowering, CXCursor expression) {
    if (++lowering->depth > LOWERING_DEPTH_LIMIT)
        refuse(lowering, expression, "expressions and calls nest deeper than the limit of %d",
               LOWERING_DEPTH_LIMIT);
    const IrExpression *value = lower_by_kind(lowering, expression);
    lowering->depth--;
    return value;
}

const IrExpression *lower_condition(Lowering *lowering, CXCursor expression) {
    return convert(ir_bool(), lower_value(lowering, expression));
}

void lower_effect(Lowering *lowering, CXCursor expression) {
    const CXCursor bare = strip(expression);
    if (is_update(bare)) {
        const Update update = lower_update(lowering, bare);
        emit(lowering, ir_assign(update.place, update.value, here(lowering, bare)));
    } else if (kind_of(bare) == CXCursor_CallExpr) {
        lower_call(lowering, bare, false);
    } else if (clang_getCursorBinaryOperatorKind(bare) == CXBinaryOperator_Comma) {
        const CursorList operands = operands_of(bare);
        FOR_EACH (operand, operands)
            lower_effect(lowering, *operand);
    } else if (kind_of(bare) != CXCursor_DeclRefExpr) {
        lower_value(lowering, bare);
    }
}
