/* Prints expressions, each in its own parentheses. */
#include "back/printer.h"

#include <inttypes.h>
#include <math.h>

/* The C library's suffix for a real or complex type. */
static const char *real_suffix(const IrType *type) {
    const int64_t size = type->kind == IR_TYPE_COMPLEX ? type->element->size : type->size;
    return size == 4 ? "f" : size == 8 ? "" : "l";
}

static void put_arguments(Printer *printer, IrExpressionList arguments) {
    FOR_EACH (argument, arguments) {
        put(printer, "%s", argument == arguments.items ? "" : ", ");
        put_value(printer, *argument);
    }
}

static void put_call(Printer *printer, const char *name, const char *suffix,
                     IrExpressionList arguments) {
    put(printer, "gw_%s%s(", name, suffix);
    put_arguments(printer, arguments);
    put(printer, ")");
}

static void put_integer(Printer *printer, const IrExpression *constant) {
    const IrType *type = constant->type;
    const int64_t value = constant->integer;
    if (type == ir_int32() && value >= 0) {
        put(printer, "%" PRId64, value);
    } else if (type == ir_int64() && value >= 0) {
        put(printer, "%" PRId64 "LL", value);
    } else if (value == INT64_MIN) {
        put(printer, "((%s)(-%" PRId64 "LL - 1))", type_name(printer, type), INT64_MAX);
    } else {
        put(printer, "((%s)%" PRId64 "LL)", type_name(printer, type), value);
    }
}

static void put_real(Printer *printer, const IrExpression *constant) {
    const long double value = constant->real;
    const char *sign = signbit(value) ? "-" : "";
    if (!isfinite(value)) {
        put(printer, "((%s)%s%s)", type_name(printer, constant->type), sign,
            isnan(value)              ? "GW_NAN"
            : printer->is_in_constant ? "GW_INFINITY"
                                      : "gw_infinity()");
    } else if (constant->type->size > 8) {
        put(printer, "(%LaL)", value);
    } else {
        put(printer, "(%a%s)", (double)value, real_suffix(constant->type));
    }
}

static void put_global_address(Printer *printer, const IrVariable *global) {
    const IrUnit *unit = printer->unit;
    size_t index = 0;
    while (unit->globals.items[index] != global) {
        index++;
    }
    if (printer->kind != TEXT_GPU) {
        put(printer, "gangway_globals_%s[%zu]", unit->id, index);
        return;
    }
    const char *message =
        arena_format("'%s' is not on the device; name it in a declare directive", global->name);
    put(printer, "gw_global(%s, %s, %s, %u)", slot_name(unit, index), quoted(message),
        quoted(printer->position.file == NULL ? unit->path : printer->position.file),
        printer->position.line);
}

/* The word of the inputs that holds this variable's address, or -1 if it is an object of the entry.
 */
static int64_t address_input(const Printer *printer, const IrVariable *variable) {
    const IrConstruct *construct = printer->construct;
    for (size_t index = 0;
         variable->storage == IR_STORAGE_CAPTURED && index < construct->inputs.count; index++) {
        const IrInput *input = &construct->inputs.items[index];
        if (input->variable == variable && input->handover != IR_HAND_VALUE) {
            return (int64_t)index;
        }
    }
    return -1;
}

static bool has_plain_name(const Printer *printer, const IrVariable *variable) {
    return variable->storage != IR_STORAGE_GLOBAL && variable->storage != IR_STORAGE_CONSTANT &&
           address_input(printer, variable) < 0;
}

void put_address(Printer *printer, const IrExpression *place) {
    put(printer, "((%s*)", type_name(printer, place->type));
    if (place->kind == IR_VARIABLE) {
        const IrVariable *variable = place->variable;
        if (variable->storage == IR_STORAGE_GLOBAL) {
            put_global_address(printer, variable);
        } else if (address_input(printer, variable) >= 0) {
            put(printer, "inputs[%" PRId64 "]", address_input(printer, variable));
        } else {
            put(printer, "&%s", variable_name(variable));
        }
    } else if (place->kind == IR_ELEMENT) {
        put(printer, "(");
        put_value(printer, place->operands.items[0]);
        put(printer, " + ");
        put_value(printer, ir_element_offset(place));
        put(printer, ")");
    } else {
        put(printer, "((char*)");
        put_address(printer, place->operands.items[0]);
        put(printer, " + %" PRId64 ")",
            place->kind == IR_FIELD ? place->field->offset : place->integer * place->type->size);
    }
    put(printer, ")");
}

/* Whether the place, being inside a packed record, may lack this alignment. */
static bool is_unaligned(const IrExpression *place, int64_t alignment) {
    const IrExpression *whole = place->kind == IR_VARIABLE ? NULL : place->operands.items[0];
    if (place->kind == IR_ELEMENT) {
        return whole->kind == IR_ADDRESS && is_unaligned(whole->operands.items[0], alignment);
    }
    return whole != NULL && (is_unaligned(whole, alignment) ||
                             (place->kind == IR_FIELD && (whole->type->alignment < alignment ||
                                                          place->field->offset % alignment != 0)));
}

static bool is_bit_field(const IrExpression *place) {
    return place->kind == IR_FIELD && place->field->bit_width > 0;
}

static void put_place(Printer *printer, const IrExpression *place) {
    const IrType *type = place->type;
    const bool is_volatile =
        place->is_volatile && type->kind != IR_TYPE_COMPLEX && !ir_type_is_aggregate(type);
    if (place->kind == IR_VARIABLE && has_plain_name(printer, place->variable) && !is_volatile) {
        put(printer, "%s", variable_name(place->variable));
    } else if (is_unaligned(place, MAX(type->alignment, 1))) {
        put(printer, "((%s*)", unaligned_type_name(printer, type));
        put_address(printer, place);
        put(printer, ")->value");
    } else if (is_volatile) {
        put(printer, "(*(%s volatile*)", type_name(printer, type));
        put_address(printer, place);
        put(printer, ")");
    } else if (place->kind == IR_ELEMENT) {
        put_value(printer, place->operands.items[0]);
        put(printer, "[");
        put_value(printer, ir_element_offset(place));
        put(printer, "]");
    } else {
        put(printer, "(*");
        put_address(printer, place);
        put(printer, ")");
    }
}

void begin_store(Printer *printer, const IrExpression *place) {
    if (is_bit_field(place)) {
        put(printer, "gw_write_bits(");
        put_address(printer, place);
        put(printer, ", %u, %u, ", place->field->bit_offset, place->field->bit_width);
    } else {
        put_place(printer, place);
        put(printer, " = ");
    }
}

void end_store(Printer *printer, const IrExpression *place) {
    put(printer, "%s", is_bit_field(place) ? ")" : "");
}

static void put_bit_field(Printer *printer, const IrExpression *place) {
    put(printer, "((%s)gw_read_bits(", type_name(printer, place->type));
    put_address(printer, place);
    put(printer, ", %u, %u, %d))", place->field->bit_offset, place->field->bit_width,
        place->type->is_signed);
}

static const char *complex_operation(IrOperator operation) {
    static const char *const names[IR_MAKE_COMPLEX + 1] = {
        [IR_NEGATE] = "cnegate",     [IR_ADD] = "cadd",        [IR_SUBTRACT] = "csubtract",
        [IR_MULTIPLY] = "cmultiply", [IR_DIVIDE] = "cdivide",  [IR_EQUAL] = "cequal",
        [IR_NOT_EQUAL] = "cunequal", [IR_COMPLEMENT] = "conj",
    };
    return names[operation];
}

static void put_operation(Printer *printer, const IrExpression *expression) {
    const IrExpressionList operands = expression->operands;
    const IrType *type = operands.items[0]->type;
    const IrOperator operation = expression->operation;
    const char *symbol = ir_operator_text(operation);
    if (operation == IR_MAKE_COMPLEX || type->kind == IR_TYPE_COMPLEX) {
        printer->uses_complex = true;
        put_call(printer, operation == IR_MAKE_COMPLEX ? "cmake" : complex_operation(operation),
                 real_suffix(type), operands);
    } else if (operation == IR_MINIMUM || operation == IR_MAXIMUM) {
        const bool is_real = type->kind == IR_TYPE_REAL;
        put_call(printer, arena_format(is_real ? "f%s" : "%s_", symbol),
                 is_real ? real_suffix(type) : type_name(printer, type), operands);
    } else if (operands.count == 1) {
        put(printer, "(%s", symbol);
        put_value(printer, operands.items[0]);
        put(printer, ")");
    } else {
        put(printer, "(");
        put_value(printer, operands.items[0]);
        put(printer, " %s ", symbol);
        put_value(printer, operands.items[1]);
        put(printer, ")");
    }
}

static void put_conversion(Printer *printer, const IrType *type, const IrExpression *value) {
    const bool from_complex = value->type->kind == IR_TYPE_COMPLEX;
    if (type->kind == IR_TYPE_COMPLEX) {
        const IrExpression *real = from_complex ? ir_part(value, false) : value;
        const IrExpression *imaginary =
            from_complex ? ir_part(value, true) : ir_constant(type->element, 0);
        put_value(printer, ir_binary(IR_MAKE_COMPLEX, ir_convert(type->element, real),
                                     ir_convert(type->element, imaginary)));
    } else if (from_complex) {
        put_value(printer, type == ir_bool()
                               ? ir_binary(IR_NOT_EQUAL, value, ir_constant(value->type, 0))
                               : ir_convert(type, ir_part(value, false)));
    } else {
        const bool crosses =
            (type->kind == IR_TYPE_POINTER) != (value->type->kind == IR_TYPE_POINTER);
        put(printer, "((%s)%s", type_name(printer, type), crosses ? "(gw_i64)" : "");
        put_value(printer, value);
        put(printer, ")");
    }
}

/* A family's member is chosen by its first real or complex argument, or else by its result. */
static const char *family_suffix(const IrType *result, IrExpressionList arguments) {
    FOR_EACH (argument, arguments) {
        if ((*argument)->type->kind == IR_TYPE_REAL || (*argument)->type->kind == IR_TYPE_COMPLEX) {
            return real_suffix((*argument)->type);
        }
    }
    return result == NULL ? "" : real_suffix(result);
}

void put_intrinsic(Printer *printer, const IrIntrinsic *intrinsic, const IrType *result,
                   IrExpressionList arguments) {
    const char *suffix = intrinsic->is_family ? family_suffix(result, arguments) : "";
    if (result != NULL && result->kind != IR_TYPE_COMPLEX) {
        put(printer, "(%s)", type_name(printer, result));
    }
    printer->uses_complex |=
        arguments.count > 0 && arguments.items[0]->type->kind == IR_TYPE_COMPLEX;
    printer->uses_output |= g_str_has_prefix(intrinsic->name, "output_");
    if (intrinsic->is_supplied) {
        put_call(printer, intrinsic->name, suffix, arguments);
        return;
    }
    put(printer, "GW_LIBRARY(%s%s)(", intrinsic->name, suffix);
    put_arguments(printer, arguments);
    put(printer, ")");
}

/* Only a GPU has a second form for pointers. */
static void put_translation(Printer *printer, const IrExpression *expression) {
    const IrUnit *unit = printer->unit;
    if (printer->kind != TEXT_GPU) {
        put_value(printer, expression->operands.items[0]);
        return;
    }
    put(printer, "((%s)gw_to_%s(", type_name(printer, expression->type),
        expression->integer != 0 ? "device" : "host");
    put_value(printer, expression->operands.items[0]);
    put(printer, ", %s, %s))", slot_name(unit, unit->globals.count),
        slot_name(unit, unit->globals.count + 1));
}

void put_value(Printer *printer, const IrExpression *expression) {
    const IrExpression *const *operands = expression->operands.items;
    switch (expression->kind) {
    case IR_INTEGER:
        put_integer(printer, expression);
        break;
    case IR_REAL:
        put_real(printer, expression);
        break;
    case IR_STRING:
        put(printer, "((gw_i8*)%s)",
            quoted_bytes(expression->string.bytes, MAX(expression->string.length, 1) - 1));
        break;
    case IR_PART:
        if (!ir_is_place(expression)) {
            put_call(printer, expression->integer == 0 ? "creal" : "cimag",
                     real_suffix(expression->type), expression->operands);
            break;
        }
        /* fall through */
    case IR_VARIABLE:
    case IR_ELEMENT:
    case IR_FIELD:
        (is_bit_field(expression) ? put_bit_field : put_place)(printer, expression);
        break;
    case IR_ADDRESS:
        put_address(printer, operands[0]);
        break;
    case IR_UNARY:
    case IR_BINARY:
        put_operation(printer, expression);
        break;
    case IR_SELECT:
        put(printer, "(");
        put_value(printer, operands[0]);
        put(printer, " ? ");
        put_value(printer, operands[1]);
        /* C++ would choose between two addresses, and so keep a plain variable in memory. */
        put(printer,
            operands[2]->is_volatile && operands[2]->type->kind == IR_TYPE_REAL ? " : +" : " : ");
        put_value(printer, operands[2]);
        put(printer, ")");
        break;
    case IR_CONVERT:
        put_conversion(printer, expression->type, operands[0]);
        break;
    case IR_INTRINSIC:
        put(printer, "(");
        put_intrinsic(printer, expression->intrinsic, expression->type, expression->operands);
        put(printer, ")");
        break;
    case IR_TRANSLATE:
        put_translation(printer, expression);
        break;
    case IR_INITIALIZER:
        internal_error(printer->position, "an expression was not lowered");
    }
}
