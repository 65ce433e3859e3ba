/* The bodies of procedures. A module's or external one becomes a function, once for each file,
 * whether it has a routine directive or is only called. An internal procedure or a statement
 * function is expanded at each call, where it sees its host's variables as the caller does. */
#include "front/fortran/lower/flow.h"

#include <string.h>

/* Stops procedures that each call the next twice from doubling for ever. */
enum { EXPANSION_LIMIT = 100000, CALL_DEPTH_LIMIT = 256 };

static const IrExpression *result_place(FLowering *lowering, FSymbol *result) {
    const FStorage *storage = f_storage(lowering, result, result->position);
    return storage->place != NULL ? storage->place : ir_dereference(storage->base);
}

/* Lets the inliner put the result's value where it is used. */
static void release_result(const IrExpression *place) {
    if (place != NULL && place->kind == IR_VARIABLE)
        place->variable->is_temporary = true;
}

static FStatementList body_of(FScope *definition) {
    const FUnit *unit = f_scope_unit(definition);
    if (unit->problem != NULL)
        f_refuse(unit->position, "%s", unit->problem);
    return unit->statements;
}

/* ---- Expansion in place ---- */

static void expand_statement_function(FLowering *lowering, const FSymbol *function,
                                      const FSignature *signature, const IrExpression *result) {
    const FTerm *value =
        f_convert(function->type, f_resolve(lowering->scope, function->statement->value));
    if (result != NULL) {
        f_emit(lowering, ir_assign(result, f_stored_form(function->type, f_value(lowering, value)),
                                   value->position));
        return;
    }
    const FStorage source = f_materialize(lowering, value, NULL);
    f_copy_storage(lowering, f_storage(lowering, signature->result, value->position), &source);
}

static void expand_internal(FLowering *lowering, const FSignature *signature,
                            const IrExpression *result) {
    const FStatementList statements = body_of(lowering->scope);
    IrStatement *body = f_emit(lowering, ir_block(lowering->block->position));
    lowering->jumps->expansion = body;
    f_collect_labels(lowering, statements);
    f_lower_in_frame(lowering, body, statements);
    if (body->block.exit == NULL) {
        lowering->block->block.statements.count--;
        f_append_contents(lowering->block, body);
    }
    if (result != NULL) {
        const IrExpression *own = result_place(lowering, signature->result);
        f_emit(lowering, ir_assign(result, own, body->position));
        release_result(own);
    }
}

void f_expand_procedure(FLowering *lowering, FSymbol *procedure, FScope *definition,
                        const FSignature *signature, const IrExpression *result,
                        Position position) {
    static uint32_t expansions;
    FJumps *jumps = f_jumps(lowering);
    for (const FFrame *frame = jumps->frame; frame != NULL; frame = frame->outer)
        if (frame->expanded == procedure)
            f_refuse(position,
                     "in device code, the internal procedure '%s' cannot be recursive; "
                     "a module's procedure can",
                     procedure->name);
    if (++expansions > EXPANSION_LIMIT)
        f_refuse(position, "device code has more calls of internal procedures than the limit of %d",
                 EXPANSION_LIMIT);
    const FJumps outer = *jumps;
    FScope *const scope = lowering->scope;
    FFrame *frame = f_open_frame(lowering, definition, signature->passed, position);
    frame->expanded = procedure;
    lowering->scope = definition;
    jumps->covered_loops = 0;
    const FHolding holding = lowering->holding;
    lowering->holding = F_HOLD_NOTHING;
    IrStatement *body = ir_block(position);
    IrStatement *block = f_switch_block(lowering, body);
    if (procedure->procedure_kind == F_STATEMENT_FUNCTION)
        expand_statement_function(lowering, procedure, signature, result);
    else
        expand_internal(lowering, signature, result);
    f_append_contents(block, frame->prologue);
    f_append_contents(block, body);
    f_close_frame(lowering);
    *jumps = outer;
    lowering->holding = holding;
    lowering->block = block;
    lowering->scope = scope;
}

/* ---- Functions ---- */

/* What is known of a routine where it is first needed. */
typedef struct {
    FShared *shared;
    FScope *scope; /* from which its directive is looked for */
    FSymbol *procedure;
    const FTerm *call; /* or null */
    const IrFunction *caller;
    Position position;
    FRoutine *routine;
} Request;

static FRoutine *find_routine(Request request);

static void lower_body(FLowering *lowering, FStatement *unused) {
    (void)unused;
    const FStatementList statements = body_of(lowering->scope);
    f_collect_labels(lowering, statements);
    f_lower_in_frame(lowering, lowering->block, statements);
    if (lowering->jumps->result != NULL) {
        f_emit_return(lowering, lowering->function->position);
        release_result(result_place(lowering, lowering->jumps->result));
    }
}

static void define(const Request *request, FScope *definition) {
    FRoutine *routine = request->routine;
    IrFunction *function = routine->function;
    FLowering *lowering = NEW(FLowering);
    f_start_lowering(lowering, request->shared, definition, function->position);
    lowering->function = function;
    const FFrame *frame =
        f_open_frame(lowering, definition, routine->signature.passed, function->position);
    if (function->result_type != ir_void())
        lowering->jumps->result = routine->signature.result;
    f_attempt_step(lowering, lower_body, NULL);
    if (lowering->has_failed)
        f_abandon();
    f_append_contents(frame->prologue, lowering->block);
    function->body = frame->prologue;
}

static IrFunction *listed_like(FShared *shared, const IrFunction *model, const char *name) {
    IrFunction *function = ir_new_function(name, model->result_type, model->position);
    function->level = model->level;
    function->first_call = model->first_call;
    FOR_EACH (parameter, model->parameters)
        LIST_APPEND(&function->parameters, ir_new_variable((*parameter)->name, (*parameter)->type,
                                                           IR_STORAGE_PARAMETER, model->position));
    LIST_APPEND(&shared->unit->functions, function);
    return function;
}

/* All the threads of the model's level make the call, which may be more than the target expects. */
static IrFunction *at_level_of(FShared *shared, IrFunction *target, const IrFunction *model) {
    if (model->level == 0 || (target->level != 0 && target->level <= model->level))
        return target;
    IrFunction *adapter = listed_like(shared, model, target->name);
    adapter->is_library = true;
    adapter->body = ir_block(model->position);
    IrCall call = {.function = target};
    FOR_EACH (parameter, adapter->parameters)
        LIST_APPEND(&call.arguments, ir_use(*parameter));
    if (target->result_type != ir_void())
        call.result = ir_use(ir_temporary(adapter->body, "result", target->result_type));
    ir_append(adapter->body, ir_call(call, model->position));
    ir_append(adapter->body, ir_statement(IR_RETURN, model->position))->result = call.result;
    return adapter;
}

static bool have_same_types(const IrFunction *left, const IrFunction *right) {
    bool is_same = left->result_type == right->result_type &&
                   left->parameters.count == right->parameters.count;
    for (size_t index = 0; is_same && index < left->parameters.count; index++)
        is_same = left->parameters.items[index]->type == right->parameters.items[index]->type;
    return is_same;
}

/* A name in quotes is a procedure's if one has it, and else the linker's. */
static void bind_routine(const Request *request, const FStatement *site, const Phrase *phrase) {
    IrFunction *function = request->routine->function;
    FProgram *program = request->shared->program;
    const bool is_quoted = phrase->text[0] == '"' || phrase->text[0] == '\'';
    const char *written =
        is_quoted ? arena_string(phrase->text + 1, strlen(phrase->text) - 2) : phrase->text;
    g_autofree char *lowered = g_ascii_strdown(written, -1);
    const char *name = arena_format("%s", lowered);
    FScope *scope = f_unit_scope(program, site->unit);
    FSymbol *target = f_lookup(scope, name, phrase->position);
    if (target == NULL || target->kind != F_ROUTINE)
        target = f_external(scope, name, false, phrase->position);
    if (!target->has_interface && f_definition(program, target, phrase->position) == NULL) {
        function->bound = listed_like(request->shared, function, written);
        function->bound->symbol = is_quoted ? written : target->linker_name;
        return;
    }
    if (target->linker_name == NULL)
        f_refuse(phrase->position, "'%s' in 'bind' must be a module's or an external procedure",
                 written);
    const FRoutine *other = find_routine((Request){
        request->shared, scope, target, .caller = request->caller, .position = phrase->position});
    if (!have_same_types(function, other->function))
        f_refuse(phrase->position, "'%s' in 'bind' has another interface than '%s'", written,
                 function->name);
    if (other->function != function)
        function->bound = at_level_of(request->shared, other->function, function);
}

static void read_directive(const Request *request, const FStatement *site) {
    IrFunction *function = request->routine->function;
    const Directive *directive = site->directive;
    const DeviceName device = leading_device(request->shared->unit->targets);
    const Phrase *dimension =
        find_argument(clause_for_device(directive, CLAUSE_GANG, device), LABEL_DIM);
    function->has_directive = true;
    function->level = directive_levels(directive, device);
    int64_t number = 0;
    if (dimension != NULL) {
        FScope *scope = f_unit_scope(request->shared->program, site->unit);
        if (!f_integer_value(f_resolve(scope, f_parse_phrase(site->text, dimension)), &number) ||
            number < 1 || number > IR_GANG_DIMENSIONS)
            f_refuse(dimension->position, "'dim' in 'gang' must be 1, 2 or 3");
    }
    function->gang_dimension = (uint8_t)number;
    const Clause *bind = clause_for_device(directive, CLAUSE_BIND, DEVICE_NVIDIA);
    if (bind != NULL)
        bind_routine(request, site, &bind->arguments.items[0].phrase);
}

static void check_depth(const Request *request) {
    int depth = 0;
    for (const IrFunction *caller = request->caller; caller != NULL; caller = caller->first_caller)
        depth++;
    if (depth > CALL_DEPTH_LIMIT)
        f_refuse(request->position, "calls in device code nest deeper than the limit of %d",
                 CALL_DEPTH_LIMIT);
}

static void make_routine(void *context) {
    const Request *request = context;
    FProgram *program = request->shared->program;
    FRoutine *routine = request->routine;
    IrFunction *function = routine->function;
    check_depth(request);
    FScope *definition = f_definition(program, request->procedure, request->position);
    FSymbol *model = request->procedure;
    if (definition != NULL) {
        model = f_unit_symbol(program, f_scope_unit(definition));
        function->position = f_scope_unit(definition)->position;
    }
    routine->signature = definition != NULL || model->has_interface
                             ? f_signature(model, definition, request->position)
                             : f_implied_signature(request->call);
    function->result_type = f_returned_type(&routine->signature);
    function->parameters = f_make_parameters(&routine->signature);
    const FStatement *site = definition == NULL ? NULL : f_routine_directive(definition, model);
    if (site == NULL)
        site = f_routine_directive(request->scope, request->procedure);
    if (site != NULL)
        read_directive(request, site);
    if (definition != NULL)
        define(request, definition);
}

/* The name of a submodule's procedure has a dot, which no name in device code can have. */
static const char *device_symbol(const FSymbol *procedure) {
    g_autoptr(GString) symbol = g_string_new(procedure->linker_name);
    g_string_replace(symbol, ".", "_SUB_", 0);
    return arena_string(symbol->str, symbol->len);
}

static FRoutine *find_routine(Request request) {
    const FSymbol *procedure = request.procedure;
    gpointer key = (gpointer)g_intern_string(procedure->linker_name);
    request.routine = g_hash_table_lookup(request.shared->functions, key);
    if (request.routine == NULL) {
        IrFunction *function = ir_new_function(procedure->name, ir_void(), request.position);
        function->symbol = device_symbol(procedure);
        function->first_call = request.call != NULL ? request.position : NO_POSITION;
        function->first_caller = request.caller;
        request.routine = NEW(FRoutine);
        request.routine->function = function;
        g_hash_table_insert(request.shared->functions, key, request.routine);
        request.routine->has_failed = !f_attempt(make_routine, &request);
        if (!request.routine->has_failed)
            LIST_APPEND(&request.shared->unit->functions, function);
    }
    if (request.routine->has_failed)
        f_abandon();
    return request.routine;
}

const FRoutine *f_called_routine(FLowering *caller, const FTerm *call) {
    return find_routine((Request){caller->shared, caller->scope, call->symbol, call,
                                  caller->function, call->position, NULL});
}

void f_export_routine(FShared *shared, FUnit *procedure) {
    FSymbol *symbol = f_unit_symbol(shared->program, procedure);
    if (symbol->procedure_kind == F_INTERNAL_PROCEDURE)
        return;
    const FRoutine *routine = find_routine((Request){
        shared, f_unit_scope(shared->program, procedure), symbol, .position = procedure->position});
    routine->function->is_exported = routine->function->body != NULL;
}
