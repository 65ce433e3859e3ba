/* Device routines: those with a directive, and those inferred from a call. Each function is lowered
 * once, and listed in the unit when something needs its code. */
#include "front/c/lower.h"

#include <string.h>

static void read_directive(CFront *front, const Directive *directive, IrFunction *function) {
    const DeviceName device = leading_device(front->unit->targets);
    const Phrase *dimension =
        find_argument(clause_for_device(directive, CLAUSE_GANG, device), LABEL_DIM);
    function->has_directive = true;
    function->level = directive_levels(directive, device);
    guint64 number = 0;
    if (dimension != NULL &&
        !g_ascii_string_to_unsigned(dimension->text, 10, 1, IR_GANG_DIMENSIONS, &number, NULL))
        report_error(dimension->position, "'dim' in 'gang' must be 1, 2 or 3");
    function->gang_dimension = (uint8_t)number;
}

/* A lambda takes its closure as well, which a function that is bound to it or from it lacks. And
 * all the threads of the model's level make the call, which may be more than the target expects. */
static IrFunction *with_signature_of(CFront *front, IrFunction *target, const IrFunction *model) {
    const size_t count = MIN(target->parameters.count, model->parameters.count);
    const bool is_narrower =
        model->level != 0 && (target->level == 0 || target->level > model->level);
    if (target->parameters.count == model->parameters.count && !is_narrower)
        return target;
    IrFunction *adapter = ir_new_function(target->name, target->result_type, target->position);
    *adapter = (IrFunction){.name = target->name,
                            .id = adapter->id,
                            .position = target->position,
                            .result_type = target->result_type,
                            .body = ir_block(target->position),
                            .is_library = true,
                            .level = is_narrower ? model->level : target->level};
    IrCall call = {.function = target};
    if (target->parameters.count > count)
        LIST_APPEND(&call.arguments, ir_constant(target->parameters.items[0]->type, 0));
    FOR_EACH (parameter, model->parameters) {
        IrVariable *copy = ir_new_variable((*parameter)->name, (*parameter)->type,
                                           IR_STORAGE_PARAMETER, target->position);
        LIST_APPEND(&adapter->parameters, copy);
        if (adapter->parameters.count + count > model->parameters.count)
            LIST_APPEND(&call.arguments, ir_use(copy));
    }
    if (target->result_type != ir_void())
        call.result = ir_use(ir_temporary(adapter->body, "result", target->result_type));
    ir_append(adapter->body, ir_call(call, target->position));
    ir_append(adapter->body, ir_statement(IR_RETURN, target->position))->result = call.result;
    LIST_APPEND(&front->unit->functions, adapter);
    return adapter;
}

/* A name in quotes may be that of a routine in another file. */
static void bind_routine(Lowering *lowering, const Clause *clause) {
    const Phrase *phrase = &clause->arguments.items[0].phrase;
    const bool is_quoted = phrase->text[0] == '"';
    const char *name =
        is_quoted ? arena_string(phrase->text + 1, strlen(phrase->text) - 2) : phrase->text;
    const CXCursor target = function_named(lowering->front, name, lowering->extent);
    IrFunction *function = lowering->function;
    if (is_null(target) && !is_quoted)
        refuse_at(lowering, phrase->position, "'%s' in 'bind' is not a function", name);
    if (is_null(target)) {
        function->bound = ir_new_function(name, function->result_type, phrase->position);
        function->bound->symbol = name;
        function->bound->parameters = function->parameters;
        function->bound->level = function->level;
        function->bound->first_call = function->first_call;
        LIST_APPEND(&lowering->front->unit->functions, function->bound);
        return;
    }
    Routine *routine = find_routine(lowering->front, lowering->caller, target, phrase->position);
    if (routine->has_failed)
        abandon(lowering);
    if (routine->function == function)
        return;
    const size_t objects = has_object(lowering->extent) - has_object(target);
    if (routine->function->parameters.count + objects != function->parameters.count)
        refuse_at(lowering, phrase->position, "'%s' in 'bind' has other parameters than '%s'", name,
                  function->name);
    list_routine(lowering->front, routine);
    function->bound = with_signature_of(lowering->front, routine->function, function);
}

static void declare_parameters(Lowering *lowering, CXCursor declaration, bool has_body) {
    IrFunction *function = lowering->function;
    if (has_object(declaration)) {
        const CXType owner = type_of(clang_getCursorSemanticParent(declaration));
        IrVariable *self =
            ir_new_variable("this", ir_pointer_type(object_type(lowering, owner, declaration)),
                            IR_STORAGE_PARAMETER, function->position);
        LIST_APPEND(&function->parameters, self);
        lowering->self = ir_use(self);
        enter_member(lowering, declaration);
    }
    for (int index = 0; index < clang_Cursor_getNumArguments(declaration); index++) {
        const CXCursor parameter = clang_Cursor_getArgument(declaration, (unsigned)index);
        require_plain_destruction(lowering, type_of(parameter), parameter);
        LIST_APPEND(&function->parameters,
                    has_body ? declare_variable(lowering, parameter, IR_STORAGE_PARAMETER)
                             : ir_new_variable(name_of(parameter),
                                               passed_type(lowering, type_of(parameter), parameter),
                                               IR_STORAGE_PARAMETER, function->position));
    }
}

static void lower_routine(Lowering *lowering, const void *argument) {
    const Site *site = argument;
    const CXCursor declaration = lowering->extent;
    const CXCursor body = function_body(declaration);
    const CXType result = clang_getCanonicalType(clang_getCursorResultType(declaration));
    IrFunction *function = lowering->function;
    const Clause *bind =
        site == NULL ? NULL : clause_for_device(site->directive, CLAUSE_BIND, DEVICE_NVIDIA);
    require_readable(lowering, declaration);
    if (function->is_library && is_null(body) && site == NULL)
        refuse(lowering, declaration, "it has no device version");
    if (clang_Cursor_isVariadic(declaration) && clang_Cursor_getNumArguments(declaration) > 0)
        refuse(lowering, declaration,
               "a device routine cannot take a variable number of arguments");
    function->result_type = passed_type(lowering, result, declaration);
    lowering->returns_reference = is_reference(result);
    declare_parameters(lowering, declaration, !is_null(body));
    if (bind != NULL)
        bind_routine(lowering, bind);
    if (is_null(body))
        return;
    function->body = lowering->block;
    if (kind_of(declaration) == CXCursor_Constructor)
        lower_member_initializers(lowering, declaration);
    lower_into(lowering, function->body, body);
}

static bool takes_own_address(const IrExpression *expression, void *context) {
    const IrVariable *variable =
        expression->kind == IR_ADDRESS ? ir_place_variable(expression->operands.items[0]) : NULL;
    *(bool *)context |=
        (variable != NULL && variable->storage == IR_STORAGE_PARAMETER) ||
        (expression->kind == IR_VARIABLE && expression->variable->storage == IR_STORAGE_GLOBAL);
    return true;
}

/* The value of a body that is one return, where it means the same at a call. */
static const IrExpression *sole_result(const IrFunction *function) {
    const IrStatement *body = function->body;
    if (body == NULL || function->bound != NULL || function->level != 0 ||
        body->block.statements.count != 1 || body->block.locals.count > 0 ||
        body->block.statements.items[0]->kind != IR_RETURN)
        return NULL;
    const IrExpression *result = body->block.statements.items[0]->result;
    bool needs_frame = false;
    ir_visit_expression(result, takes_own_address, &needs_frame);
    return needs_frame ? NULL : result;
}

Routine *find_routine(CFront *front, const Lowering *caller, CXCursor function, Position call) {
    Routine *routine = cursor_map_find(front->routines, function);
    if (routine != NULL)
        return routine;
    const CXCursor definition = clang_getCursorDefinition(function);
    const CXCursor declaration = is_null(definition) ? function : definition;
    const Site *site = routine_site(front, function);
    Lowering *lowering = new_lowering(front, declaration);
    routine = NEW(Routine);
    routine->function = lowering->function =
        ir_new_function(name_of(declaration), ir_void(), position_of(front, declaration));
    cursor_map_put(front->routines, function, routine);
    lowering->caller = caller;
    lowering->depth = caller != NULL ? caller->depth + 1 : 0;
    lowering->function->first_call = call;
    lowering->function->first_caller = caller != NULL ? caller->function : NULL;
    lowering->function->is_library = view_start(front, declaration) == NOT_IN_VIEW ||
                                     g_str_has_prefix(name_of(declaration), "__builtin_");
    if (clang_getCursorLinkage(declaration) == CXLinkage_External)
        lowering->function->symbol = take_string(clang_Cursor_getMangling(declaration));
    if (site != NULL)
        read_directive(front, site->directive, lowering->function);
    attempt(lowering, lower_routine, site);
    routine->has_failed = lowering->has_failed;
    if (routine->has_failed)
        lowering->function->body = NULL;
    routine->result = sole_result(lowering->function);
    return routine;
}

void list_routine(CFront *front, Routine *routine) {
    if (!routine->is_listed && !routine->has_failed)
        LIST_APPEND(&front->unit->functions, routine->function);
    routine->is_listed = true;
}

/* Whoever calls an inline function or a template in C++ has its definition. */
void export_routine(CFront *front, CXCursor definition) {
    const bool is_inline = clang_Cursor_isFunctionInlined(definition) != 0;
    if (clang_getCursorLinkage(definition) != CXLinkage_External ||
        (is_inline && front->options.is_cplusplus))
        return;
    Routine *routine = find_routine(front, NULL, definition, position_of(front, definition));
    routine->function->is_exported = routine->function->body != NULL;
    routine->function->is_weak =
        is_inline || !clang_equalCursors(pattern_of(definition), definition);
    list_routine(front, routine);
}
