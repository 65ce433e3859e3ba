/* Places: variables, elements, members, and whatever else C++ can bind a reference to. libclang
 * does not say which expressions are lvalues, so that is read from their shape. */
#include "front/c/lower.h"

#include <string.h>

const IrExpression *decay(const IrExpression *place) {
    return place->type->kind == IR_TYPE_ARRAY ? ir_address(place) : place;
}

const IrExpression *pointee(const IrExpression *pointer, CXType target) {
    if (is_array(target))
        return pointer;
    const IrExpression *place = ir_dereference(pointer);
    return clang_isVolatileQualifiedType(target) ? ir_volatile(place) : place;
}

static bool is_parameter_name(CXCursor expression) {
    const CXCursor declaration = named_declaration(expression);
    return is_variable(declaration) && is_pointer_variable(declaration);
}

/* Whether the array type of this expression gives its true extent. A last member of one element
 * may stand for a flexible one. */
static bool has_true_extent(CXCursor array) {
    const CXType type = type_of(array);
    if (!is_array(type) || type.kind == CXType_IncompleteArray)
        return false;
    if (kind_of(array) == CXCursor_MemberRefExpr)
        return clang_getArraySize(type) > 1;
    return kind_of(array) == CXCursor_ArraySubscriptExpr ||
           (kind_of(array) == CXCursor_DeclRefExpr && !is_parameter_name(array));
}

/* Gathers all the subscripts of a[i][j], and returns the pointer that they apply to. */
static const IrExpression *gather_subscripts(Lowering *lowering, CXCursor expression,
                                             IrSubscriptList *subscripts) {
    const CursorList operands = operands_of(expression);
    const bool is_reversed = !is_pointer_like(type_of(operands.items[0]));
    const CXCursor base = operands.items[is_reversed];
    const CXCursor array = strip(base);
    if (!is_pointer_like(type_of(base))) {
        value_type(lowering, base);
        refuse(lowering, expression, "this subscript is not supported in device code");
    }
    const IrExpression *pointer =
        kind_of(array) == CXCursor_ArraySubscriptExpr && is_array(type_of(array))
            ? gather_subscripts(lowering, array, subscripts)
            : lower_value(lowering, base);
    const IrExpression *index = lower_value(lowering, operands.items[!is_reversed]);
    const IrSubscript subscript = {
        .index = index->type->size < 4 ? convert(ir_int32(), index) : index,
        .stride = flat_count(lowering, type_of(expression), expression),
        .extent = has_true_extent(array) ? array_extent(lowering, type_of(array), array) : NULL};
    LIST_APPEND(subscripts, subscript);
    return pointer;
}

static const IrExpression *located(const Lowering *lowering, const IrExpression *place,
                                   CXCursor cursor) {
    place = ir_at(place, here(lowering, cursor));
    return clang_isVolatileQualifiedType(type_of(cursor)) && ir_is_place(place) &&
                   !is_array(type_of(cursor))
               ? ir_volatile(place)
               : place;
}

const IrExpression *lower_subscript(Lowering *lowering, CXCursor expression) {
    value_type(lowering, expression);
    IrSubscriptList subscripts = {0};
    const IrExpression *pointer = gather_subscripts(lowering, expression, &subscripts);
    const IrExpression *element = located(lowering, ir_element(pointer, subscripts), expression);
    return is_array(type_of(expression)) ? ir_address(element) : element;
}

/* The object of a member access or call; libclang shows no operand for an implicit `this`. */
const IrExpression *lower_object(Lowering *lowering, CXCursor member, CXCursor user) {
    const CXCursor operand = last_operand(member);
    if (is_null(operand)) {
        CXCursor owner = clang_getCursorSemanticParent(clang_getCursorReferenced(member));
        while (clang_Cursor_isAnonymousRecordDecl(owner))
            owner = clang_getCursorSemanticParent(owner);
        return convert_object(lowering, ir_dereference(lower_this(lowering, user)),
                              lowering->self_class, type_of(owner), user);
    }
    const CXType type = type_of(operand);
    if (!is_pointer_like(type))
        return lower_place(lowering, operand);
    object_type(lowering, target_of(type), operand);
    return pointee(lower_value(lowering, operand), target_of(type));
}

const IrExpression *lower_member(Lowering *lowering, CXCursor expression) {
    const CXCursor field = clang_getCursorReferenced(expression);
    const IrExpression *place =
        select_field(lowering, lower_object(lowering, expression, expression), field, expression);
    if (is_reference(type_of(field)))
        place = pointee(place, target_of(type_of(field)));
    FOR_EACH (alias, lowering->aliases)
        if (ir_equal(alias->member, place))
            return located(lowering, alias->variable, expression);
    return located(lowering, place, expression);
}

static bool is_explicit_cast(CXCursor expression) {
    const enum CXCursorKind kind = kind_of(expression);
    return kind == CXCursor_CStyleCastExpr || kind == CXCursor_CXXStaticCastExpr ||
           kind == CXCursor_CXXConstCastExpr || kind == CXCursor_CXXReinterpretCastExpr;
}

static bool is_lvalue_operator(const Lowering *lowering, CXCursor expression) {
    const bool is_cplusplus = lowering->front->options.is_cplusplus;
    switch (clang_getCursorUnaryOperatorKind(expression)) {
    case CXUnaryOperator_Deref:
        return true;
    case CXUnaryOperator_PreInc:
    case CXUnaryOperator_PreDec:
        return is_cplusplus;
    case CXUnaryOperator_Real:
    case CXUnaryOperator_Imag:
    case CXUnaryOperator_Extension:
        return is_lvalue(lowering, last_operand(expression));
    case CXUnaryOperator_Invalid:
        break;
    default:
        return false;
    }
    if (clang_getCursorBinaryOperatorKind(expression) == CXBinaryOperator_Comma)
        return is_cplusplus && is_lvalue(lowering, last_operand(expression));
    return is_cplusplus && is_update(expression);
}

/* An implicit node may or may not load its operand, so it counts as a value here. */
bool is_lvalue(const Lowering *lowering, CXCursor expression) {
    switch (kind_of(expression)) {
    case CXCursor_DeclRefExpr:
        return is_variable(clang_getCursorReferenced(expression));
    case CXCursor_MemberRefExpr:
        return kind_of(clang_getCursorReferenced(expression)) != CXCursor_EnumConstantDecl;
    case CXCursor_ArraySubscriptExpr:
    case CXCursor_CompoundLiteralExpr:
        return true;
    case CXCursor_ParenExpr:
        return is_lvalue(lowering, last_operand(expression));
    case CXCursor_UnaryOperator:
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator:
        return is_lvalue_operator(lowering, expression);
    case CXCursor_CallExpr:
        return is_reference(clang_getCanonicalType(
            clang_getCursorResultType(clang_getCursorReferenced(expression))));
    case CXCursor_ConditionalOperator: {
        const CursorList operands = operands_of(expression);
        const CXType type = type_of(expression);
        const bool adds_const = clang_isConstQualifiedType(type) != 0;
        return lowering->front->options.is_cplusplus &&
               is_lvalue(lowering, adds_const ? strip(operands.items[1]) : operands.items[1]) &&
               is_lvalue(lowering, adds_const ? strip(operands.items[2]) : operands.items[2]);
    }
    default:
        return casts_to_reference(lowering, expression);
    }
}

/* A cast to a value loads its operand first, through an implicit node. */
bool casts_to_reference(const Lowering *lowering, CXCursor cast) {
    if (!lowering->front->options.is_cplusplus || !is_explicit_cast(cast) ||
        type_of(cast).kind == CXType_Void)
        return false;
    const CXCursor operand = last_operand(cast);
    return is_lvalue(lowering, operand) ||
           (type_of(cast).kind == CXType_Record && is_implicit(operand) &&
            is_lvalue(lowering, strip(operand)));
}

static const IrExpression *lower_reference_cast(Lowering *lowering, CXCursor cast) {
    const CXCursor operand = last_operand(cast);
    const CXType from = type_of(operand);
    const CXType to = type_of(cast);
    if (from.kind == CXType_Record && to.kind == CXType_Record &&
        kind_of(cast) != CXCursor_CXXReinterpretCastExpr)
        return convert_object(lowering, lower_place(lowering, operand), from, to, cast);
    const IrType *pointer = ir_pointer_type(object_type(lowering, to, cast));
    return pointee(convert(pointer, lower_address(lowering, operand)), to);
}

static const IrExpression *lower_lvalue(Lowering *lowering, CXCursor expression) {
    const CXCursor declaration = clang_getCursorReferenced(expression);
    const enum CXCursorKind kind = kind_of(expression);
    if (kind == CXCursor_MemberRefExpr && kind_of(declaration) == CXCursor_FieldDecl)
        return lower_member(lowering, expression);
    if ((kind == CXCursor_DeclRefExpr || kind == CXCursor_MemberRefExpr) &&
        is_variable(declaration))
        return located(lowering, variable_place(lowering, declaration, expression), expression);
    if (kind == CXCursor_ConditionalOperator)
        return pointee(lower_conditional(lowering, expression, lower_address), type_of(expression));
    if (is_explicit_cast(expression))
        return lower_reference_cast(lowering, expression);
    if (is_update(expression)) {
        const Update update = lower_update(lowering, expression);
        emit(lowering, ir_assign(update.place, update.value, here(lowering, expression)));
        return update.place;
    }
    if (clang_getCursorBinaryOperatorKind(expression) == CXBinaryOperator_Comma) {
        lower_effect(lowering, operands_of(expression).items[0]);
        return lower_place(lowering, last_operand(expression));
    }
    return lower_value(lowering, expression);
}

/* A constant that a lambda does not capture still needs a place when a reference is bound to it. */
static bool is_unbound_constant(Lowering *lowering, CXCursor expression) {
    const CXCursor declaration = named_declaration(expression);
    return lowering->construct == NULL && kind_of(declaration) == CXCursor_VarDecl &&
           cursor_map_find(lowering->places, declaration) == NULL &&
           constant_of_variable(lowering, declaration) != NULL;
}

const IrExpression *lower_place(Lowering *lowering, CXCursor expression) {
    const CXType type = type_of(expression);
    const CXCursor chosen = chosen_operand(expression);
    if (!is_null(chosen))
        return lower_place(lowering, chosen);
    if (kind_of(expression) == CXCursor_ParenExpr || is_implicit(expression)) {
        const CXCursor operand = last_operand(expression);
        const CXType inner = type_of(operand);
        if (same_type(inner, type) || (is_array(inner) && is_array(type)))
            return lower_place(lowering, operand);
        if (inner.kind == CXType_Record && type.kind == CXType_Record)
            return convert_object(lowering, lower_place(lowering, operand), inner, type,
                                  expression);
    }
    const bool names_object =
        is_lvalue(lowering, expression) && !is_unbound_constant(lowering, expression);
    const IrExpression *value =
        names_object ? lower_lvalue(lowering, expression) : lower_value(lowering, expression);
    if (is_array(type) || (names_object && ir_is_place(value)))
        return value;
    return value->kind == IR_VARIABLE && value->variable->is_temporary
               ? value
               : ir_save(lowering->block, "value", value);
}

/* For a reference that outlives the expression, where a copy of the value would not do. */
const IrExpression *lower_lasting_address(Lowering *lowering, CXCursor expression) {
    const CXCursor bare = strip(expression);
    const IrExpression *place =
        kind_of(bare) == CXCursor_CallExpr && same_type(type_of(bare), type_of(expression))
            ? lower_extreme_place(lowering, bare)
            : NULL;
    return place != NULL ? ir_address(place) : lower_address(lowering, expression);
}

const IrExpression *lower_address(Lowering *lowering, CXCursor expression) {
    const IrExpression *place = lower_place(lowering, expression);
    const bool is_row = is_array(type_of(expression)) && place->type->kind == IR_TYPE_POINTER &&
                        !is_parameter_name(expression);
    if (place->kind == IR_FIELD && place->field->bit_width != 0)
        place = ir_save(lowering->block, "value", place);
    return is_row ? place : ir_address(place);
}
