/* Calls: of the compiler's built-in functions, of intrinsics, and of routines. */
#include "front/c/lower.h"

#include <math.h>
#include <string.h>

enum { EXPANDED_SIZE_LIMIT = 64 }; /* nodes of an expression that may be repeated */

CursorList arguments_of(CXCursor call) {
    CursorList arguments = {0};
    for (int index = 0; index < clang_Cursor_getNumArguments(call); index++)
        LIST_APPEND(&arguments, clang_Cursor_getArgument(call, (unsigned)index));
    return arguments;
}

bool has_object(CXCursor function) {
    return is_function(function) && kind_of(function) != CXCursor_FunctionDecl &&
           !clang_CXXMethod_isStatic(function);
}

static const IrExpression *lower_builtin(Lowering *lowering, CXCursor call, const char *name) {
    const CursorList arguments = arguments_of(call);
    const IrType *type = value_type(lowering, call);
    if (is_any(name, " expect expect_with_probability assume_aligned launder "))
        return convert(type, lower_value(lowering, LIST_AT(arguments, 0)));
    if (is_any(name, " inf inff infl huge_val huge_valf huge_vall "))
        return ir_real(type, INFINITY);
    if (is_any(name, " nan nanf nanl nans nansf nansl "))
        return ir_real(type, NAN);
    if (is_any(name, " constant_p is_constant_evaluated "))
        return ir_integer(type, 0);
    if (is_any(name, " prefetch unreachable assume "))
        return ir_size(0);
    if (strcmp(name, "addressof") == 0)
        return lower_address(lowering, LIST_AT(arguments, 0));
    if (strcmp(name, "complex") != 0)
        return NULL;
    const IrExpression *real = lower_value(lowering, LIST_AT(arguments, 0));
    return ir_binary(IR_MAKE_COMPLEX, real, lower_value(lowering, LIST_AT(arguments, 1)));
}

static const IrIntrinsic *intrinsic_for(CXCursor callee) {
    const CXCursor definition = clang_getCursorDefinition(callee);
    const char *name = name_of(callee);
    if (kind_of(callee) != CXCursor_FunctionDecl ||
        (!is_null(definition) && !is_null(function_body(definition))))
        return NULL;
    const char *symbol = take_string(clang_Cursor_getMangling(callee));
    if (g_str_has_prefix(symbol, "_Z") && !g_str_has_prefix(name, "__builtin_"))
        return NULL;
    return ir_find_intrinsic(strcmp(name, "__builtin_trap") == 0 ? "abort" : name);
}

static const IrExpression *emit_call(Lowering *lowering, IrCall call, const IrType *type,
                                     Position position) {
    call.result = type == ir_void() ? NULL : new_temporary(lowering, "result", type);
    emit(lowering, ir_call(call, position));
    return call.result != NULL ? call.result : ir_size(0);
}

static const IrExpression *call_intrinsic(Lowering *lowering, CXCursor call,
                                          const IrIntrinsic *intrinsic, bool is_used) {
    const CursorList written = arguments_of(call);
    IrExpressionList arguments = {0};
    FOR_EACH (argument, written) {
        const IrExpression *value = lower_value(lowering, *argument);
        if (ir_type_is_aggregate(value->type))
            refuse(lowering, *argument, "'%s' cannot take this argument", intrinsic->name);
        LIST_APPEND(&arguments, value);
    }
    const IrType *type = value_type(lowering, call);
    if (intrinsic->effect == IR_EFFECT_NONE)
        return ir_apply(intrinsic, type, arguments);
    return emit_call(lowering, (IrCall){.intrinsic = intrinsic, .arguments = arguments},
                     is_used ? type : ir_void(), here(lowering, call));
}

static const IrExpression *lower_argument(Lowering *lowering, CXCursor call, CXCursor callee,
                                          CursorList arguments, size_t index) {
    const CXCursor parameter = clang_Cursor_getArgument(callee, (unsigned)index);
    const CXType type = type_of(parameter);
    const CXCursor argument =
        index < arguments.count && !is_default_argument(arguments.items[index])
            ? arguments.items[index]
            : clang_Cursor_getVarDeclInitializer(parameter);
    if (is_null(argument))
        refuse(lowering, call, "this call of '%s' lacks an argument", name_of(callee));
    if (!is_reference(type))
        return lower_value(lowering, argument);
    if (!is_arithmetic(target_of(type)) || same_type(target_of(type), type_of(argument)))
        return lower_address(lowering, argument);
    return ir_address(ir_save(
        lowering->block, "value",
        convert(object_type(lowering, target_of(type), call), lower_value(lowering, argument))));
}

typedef struct {
    IrVariableList parameters;
    IrExpressionList arguments;
} Binding;

static const IrExpression *bind_parameter(const IrExpression *expression, void *context) {
    const Binding *binding = context;
    if (expression->kind == IR_ELEMENT && expression->subscripts.count == 0 &&
        expression->operands.items[0]->kind == IR_ADDRESS && !expression->is_volatile)
        return ir_dereference(expression->operands.items[0]);
    for (size_t index = 0; index < binding->parameters.count; index++)
        if (expression->kind == IR_VARIABLE &&
            expression->variable == binding->parameters.items[index])
            return binding->arguments.items[index];
    return expression;
}

static bool count_node(const IrExpression *expression, void *context) {
    (void)expression;
    return ++*(size_t *)context < EXPANDED_SIZE_LIMIT;
}

bool is_small(const IrExpression *expression) {
    size_t size = 0;
    ir_visit_expression(expression, count_node, &size);
    return size < EXPANDED_SIZE_LIMIT;
}

/* Null if the routine is not one expression, or if repeating its arguments would make too much. */
static const IrExpression *expand_call(const Routine *routine, IrExpressionList arguments) {
    if (routine->result == NULL)
        return NULL;
    Binding binding = {routine->function->parameters, arguments};
    const IrExpression *value = ir_rewrite(routine->result, bind_parameter, &binding);
    if (value->kind == IR_CONVERT)
        value = convert(value->type, value->operands.items[0]);
    return is_small(value) ? value : NULL;
}

const IrExpression *call_with_values(Lowering *lowering, CXCursor call, CXCursor callee,
                                     IrExpressionList arguments) {
    const Position position = here(lowering, call);
    Routine *routine = find_routine(lowering->front, lowering, callee, position);
    if (routine->has_failed)
        abandon(lowering);
    IrFunction *function = routine->function;
    if (function->parameters.count != arguments.count)
        refuse(lowering, call, "'%s' needs a prototype that has all of its parameters",
               function->name);
    for (size_t index = 0; index < arguments.count; index++) {
        const IrType *type = function->parameters.items[index]->type;
        if (!ir_type_is_aggregate(type))
            arguments.items[index] = convert(type, arguments.items[index]);
        else if (!ir_is_place(arguments.items[index]))
            arguments.items[index] = keep(lowering, arguments.items[index]);
    }
    const IrExpression *result = expand_call(routine, arguments);
    if (result == NULL) {
        list_routine(lowering->front, routine);
        result = emit_call(lowering, (IrCall){.function = function, .arguments = arguments},
                           function->result_type, position);
    }
    const CXType type = clang_getCanonicalType(clang_getCursorResultType(callee));
    return is_reference(type) ? decay(ir_at(pointee(result, target_of(type)), position)) : result;
}

const IrExpression *call_routine(Lowering *lowering, CXCursor call, CXCursor callee,
                                 const IrExpression *object, CursorList written) {
    IrExpressionList arguments = {0};
    const size_t count = kind_of(callee) == CXCursor_Constructor
                             ? MAX((size_t)clang_Cursor_getNumArguments(callee), written.count)
                             : written.count;
    if (object != NULL)
        LIST_APPEND(&arguments, ir_address(object));
    for (size_t index = 0; index < count; index++)
        LIST_APPEND(&arguments, lower_argument(lowering, call, callee, written, index));
    return call_with_values(lowering, call, callee, arguments);
}

/* An operator that is a member has its object as the first argument. */
const IrExpression *take_object(Lowering *lowering, CXCursor call, CXCursor callee,
                                CursorList *arguments) {
    if (!has_object(callee))
        return NULL;
    if (arguments->count == (size_t)clang_Cursor_getNumArguments(callee))
        return lower_object(lowering, strip(operands_of(call).items[0]), call);
    const CXCursor object = arguments->items[0];
    *arguments = (CursorList){arguments->items + 1, arguments->count - 1, 0};
    return lower_place(lowering, object);
}

/* Also through a template's parameter, which stands for a function's address. */
static CXCursor named_function(CXCursor expression) {
    const CXCursor bare = strip(expression);
    const enum CXUnaryOperatorKind kind = clang_getCursorUnaryOperatorKind(bare);
    if (kind == CXUnaryOperator_AddrOf || kind == CXUnaryOperator_Deref ||
        (kind_of(bare) == CXCursor_DeclRefExpr && !is_function(named_declaration(bare)) &&
         !is_variable(named_declaration(bare)) && !is_null(last_operand(bare))))
        return named_function(last_operand(bare));
    return named_declaration(bare);
}

const IrExpression *lower_call(Lowering *lowering, CXCursor call, bool is_used) {
    if (is_construction(call))
        return lower_construction(lowering, call);
    if (reads_range_element(lowering, call))
        return lowering->range_element;
    CXCursor callee = clang_getCursorReferenced(call);
    if (!is_function(callee) && operands_of(call).count > 0)
        callee = named_function(operands_of(call).items[0]);
    if (!is_function(callee)) {
        value_type(lowering, call);
        refuse(lowering, call, "calls through pointers are not supported in device code");
    }
    const char *name = name_of(callee);
    const IrExpression *value = g_str_has_prefix(name, "__builtin_")
                                    ? lower_builtin(lowering, call, name + strlen("__builtin_"))
                                    : lower_library_call(lowering, call, callee, is_used);
    if (value != NULL)
        return value;
    if (intrinsic_for(callee) != NULL)
        return call_intrinsic(lowering, call, intrinsic_for(callee), is_used);
    if (has_object(callee))
        return lower_member_call(lowering, call, callee);
    return call_routine(lowering, call, callee, NULL, arguments_of(call));
}

bool is_harmless_call(CXCursor call) {
    const CXCursor callee = clang_getCursorReferenced(call);
    const IrIntrinsic *intrinsic = intrinsic_for(callee);
    if (intrinsic == NULL && kind_of(callee) == CXCursor_FunctionDecl && is_in_std(callee))
        intrinsic = ir_find_intrinsic(name_of(callee));
    return intrinsic != NULL && intrinsic->effect == IR_EFFECT_NONE;
}
