/* Literals and constants. libclang evaluates in double precision and ignores side effects, so it is
 * asked only about leaves and about what is known to be pure. */
#include "front/c/lower.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Works out arithmetic on long double constants, such as a user-defined literal makes. */
static const IrExpression *fold_long_double(const IrExpression *value) {
    if (value->type->kind != IR_TYPE_REAL || value->type->size <= 8 || value->kind != IR_BINARY)
        return value;
    const IrExpression *left = fold_long_double(value->operands.items[0]);
    const IrExpression *right = fold_long_double(value->operands.items[1]);
    if (left->kind != IR_REAL || right->kind != IR_REAL)
        return value;
    switch (value->operation) {
    case IR_ADD:
        return ir_real(value->type, left->real + right->real);
    case IR_SUBTRACT:
        return ir_real(value->type, left->real - right->real);
    case IR_MULTIPLY:
        return ir_real(value->type, left->real * right->real);
    case IR_DIVIDE:
        return ir_real(value->type, left->real / right->real);
    default:
        return value;
    }
}

/* Folding here keeps the long double literals of <float.h> away from a GPU. */
const IrExpression *convert(const IrType *type, const IrExpression *value) {
    value = fold_long_double(value);
    if (type->kind == IR_TYPE_REAL && value->kind == IR_REAL)
        return ir_real(type, value->real);
    if (type->kind == IR_TYPE_REAL && value->kind == IR_INTEGER && value->type->size <= 8)
        return ir_real(type, value->type->is_signed ? (long double)value->integer
                                                    : (long double)(uint64_t)value->integer);
    return ir_convert(type, value);
}

const IrExpression *evaluate_constant(Lowering *lowering, CXCursor cursor) {
    const CXType written = type_of(cursor);
    const IrType *type = written.kind == CXType_Record ? NULL : find_type(lowering->front, written);
    int64_t integer = 0;
    double real = 0;
    if (type == NULL)
        return NULL;
    if (ir_type_is_integral(type) && type->size <= 8 && evaluate_integer(cursor, &integer))
        return ir_integer(type, integer);
    if (type->kind == IR_TYPE_REAL && evaluate_real(cursor, &real) &&
        (type->size <= 8 || real == 0))
        return ir_real(type, real);
    return NULL;
}

const IrExpression *constant_of_variable(Lowering *lowering, CXCursor declaration) {
    const CXType type = type_of(declaration);
    if (kind_of(declaration) == CXCursor_ParmDecl || !is_variable(declaration) ||
        !clang_isConstQualifiedType(type) || clang_isVolatileQualifiedType(type))
        return NULL;
    return evaluate_constant(lowering, initialized_declaration(declaration));
}

static const IrExpression *lower_real_literal(Lowering *lowering, CXCursor literal,
                                              const IrType *type) {
    const char *text = cursor_text(lowering->front, literal);
    double value = 0;
    if (type->size > 8 && text != NULL && strchr(text, '\'') == NULL)
        return ir_real(type, strtold(text, NULL));
    if (!evaluate_real(literal, &value))
        refuse(lowering, literal, "this constant is not supported in device code");
    return ir_real(type, value);
}

const IrExpression *lower_literal(Lowering *lowering, CXCursor literal) {
    const IrType *type = value_type(lowering, literal);
    if (kind_of(literal) == CXCursor_ImaginaryLiteral)
        return ir_binary(IR_MAKE_COMPLEX, ir_real(type->element, 0),
                         lower_literal(lowering, last_operand(literal)));
    if (type->kind == IR_TYPE_REAL)
        return lower_real_literal(lowering, literal, type);
    if (kind_of(literal) == CXCursor_CXXNullPtrLiteralExpr ||
        kind_of(literal) == CXCursor_GNUNullExpr)
        return ir_integer(type, 0);
    const IrExpression *value = evaluate_constant(lowering, literal);
    if (value == NULL)
        refuse(lowering, literal, "this constant is not supported in device code");
    return value;
}

/* libclang spells a string with simple and three-digit octal escapes only. */
const IrExpression *lower_string(Lowering *lowering, CXCursor literal) {
    static const char escapes[] = "a\ab\bf\fn\nr\rt\tv\v";
    const char *at = strchr(name_of(literal), '"');
    if (at == NULL || clang_Type_getSizeOf(target_of(type_of(literal))) != 1)
        refuse(lowering, literal, "wide strings are not supported in device code");
    char *bytes = arena_allocate(strlen(at) + 1);
    size_t length = 0;
    for (at++; *at != '"' && *at != '\0'; at++) {
        if (*at != '\\') {
            bytes[length++] = *at;
        } else if (g_ascii_isdigit(*++at)) {
            bytes[length++] = (char)strtol(arena_string(at, 3), NULL, 8);
            at += 2;
        } else {
            const char *escape = g_ascii_isalpha(*at) ? strchr(escapes, *at) : NULL;
            bytes[length++] = *(escape != NULL ? escape + 1 : at);
        }
    }
    return ir_string(bytes, length + 1);
}
