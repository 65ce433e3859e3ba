/* Statements of device code. Every kind that is not named here is refused. Each statement is
 * lowered into a block of its own, which holds its temporaries and is what `exit` leaves. */
#include "front/fortran/lower/flow.h"

#include <string.h>

enum { LONGEST_CHAIN = 16 };

IrStatement *f_switch_block(FLowering *lowering, IrStatement *block) {
    IrStatement *former = lowering->block;
    lowering->block = block;
    return former;
}

void f_append_contents(IrStatement *block, const IrStatement *from) {
    FOR_EACH (local, from->block.locals)
        LIST_APPEND(&block->block.locals, *local);
    FOR_EACH (statement, from->block.statements)
        ir_append(block, *statement);
}

static void lower_if(FLowering *lowering, FStatement *statement) {
    const IrExpression *condition =
        f_value(lowering, f_resolve_condition(lowering->scope, statement->value));
    f_open_target(lowering, statement);
    IrStatement *branch = f_emit(lowering, ir_if(condition, statement->position));
    /* What a constant rules out, such as output for debugging, need not be fit for a device. */
    const bool is_decided = condition->kind == IR_INTEGER && !lowering->jumps->has_gotos;
    if (!is_decided || condition->integer != 0)
        f_lower_statements(lowering, branch->branch.then_body, statement->body);
    if (!is_decided || condition->integer == 0)
        f_lower_statements(lowering, branch->branch.else_body, statement->else_body);
    if (is_decided)
        *branch = *(condition->integer != 0 ? branch->branch.then_body : branch->branch.else_body);
}

static void lower_block(FLowering *lowering, FStatement *statement) {
    lowering->scope = f_scope_inside(lowering->scope, statement);
    f_open_target(lowering, statement);
    FFrame *frame = f_open_frame(lowering, lowering->scope, (FPassedList){0}, statement->position);
    IrStatement *body = ir_block(statement->position);
    f_lower_in_frame(lowering, body, statement->body);
    ir_append(f_emit(lowering, frame->prologue), body);
}

static void lower_associate(FLowering *lowering, FStatement *statement) {
    FScope *scope = f_scope_inside(lowering->scope, statement);
    FBoundList copies = {0};
    FOR_EACH (association, statement->associations) {
        FSymbol *name = f_lookup(scope, association->name, statement->position);
        bool is_copy = false;
        FStorage storage = f_held_storage(lowering, name->selector, &is_copy);
        storage.is_allocated = storage.is_present = NULL;
        f_bind_in_statement(lowering, name, &storage);
        if (is_copy && f_root_symbol(name->selector) != NULL && storage.base != NULL)
            LIST_APPEND(&copies, (FBound){name, f_storage(lowering, name, statement->position)});
    }
    lowering->scope = scope;
    f_open_target(lowering, statement);
    IrStatement *body = ir_block(statement->position);
    f_lower_statements(lowering, body, statement->body);
    f_append_contents(lowering->block, body);
    FOR_EACH (copy, copies)
        if (f_may_change(body, ir_dereference(copy->storage->base), false))
            f_refuse(copy->symbol->selector->position,
                     "device code cannot assign to '%s', as its elements are not evenly spaced",
                     copy->symbol->name);
}

/* gfortran's own subroutines that end the program. */
static bool calls_abort(const FLowering *lowering, const FSyntax *call) {
    const FSyntax *name = call->form == F_SYNTAX_APPLY ? call->base : call;
    if (name->form != F_SYNTAX_NAME ||
        (strcmp(name->text, "abort") != 0 && strcmp(name->text, "exit") != 0))
        return false;
    const FSymbol *symbol = f_lookup(lowering->scope, name->text, name->position);
    return symbol == NULL || symbol->kind == F_INTRINSIC_NAME;
}

static void lower_call(FLowering *lowering, FStatement *statement) {
    if (calls_abort(lowering, statement->value)) {
        const FSyntaxList status = statement->value->operands;
        f_lower_stop(lowering, &(FStatement){.position = statement->position,
                                             .value = status.count > 0 ? status.items[0] : NULL,
                                             .is_error = true});
        return;
    }
    const FTerm *call = f_resolve_call(lowering->scope, statement->value);
    if (call->kind == F_TERM_INTRINSIC)
        f_lower_intrinsic_subroutine(lowering, call);
    else
        f_lower_call(lowering, call);
}

static bool defines_function(const FLowering *lowering, const FStatement *statement) {
    const FSyntax *target = statement->target;
    if (statement->owner != NULL || target->form != F_SYNTAX_APPLY ||
        target->base->form != F_SYNTAX_NAME)
        return false;
    const FSymbol *symbol = f_lookup(lowering->scope, target->base->text, target->position);
    return symbol != NULL && symbol->statement == statement;
}

static void lower_directive(FLowering *lowering, FStatement *statement) {
    const Directive *directive = statement->directive;
    if (statement->is_implied)
        f_lower_statements(lowering, lowering->block, statement->body);
    else if (directive->kind == DIRECTIVE_LOOP)
        f_lower_marked_loop(lowering, statement);
    else if (directive->kind == DIRECTIVE_ATOMIC)
        f_lower_atomic(lowering, statement);
    else if (directive->kind == DIRECTIVE_CACHE)
        f_lower_cache(lowering, statement);
    else if (directive->kind != DIRECTIVE_DECLARE && /* device code's own data is present */
             directive->kind != DIRECTIVE_ROUTINE)
        f_refuse(directive->position, "'%s' cannot be used inside %s", directive->form->name,
                 lowering->construct != NULL ? "a compute construct" : "a device routine");
}

static void lower_assignment(FLowering *lowering, FStatement *statement) {
    if (statement->kind != F_ASSIGN || !defines_function(lowering, statement))
        f_lower_assignment(lowering, statement);
}

/* A kind with neither is a declaration, or `continue`. */
static const struct {
    FStatementStep *lower;
    const char *refused;
} kinds[F_OTHER + 1] = {
    [F_ASSIGN] = {lower_assignment, NULL},
    [F_POINTER_ASSIGN] = {lower_assignment, NULL},
    [F_NULLIFY] = {lower_assignment, NULL},
    [F_WHERE] = {lower_assignment, NULL},
    [F_FORALL] = {lower_assignment, NULL},
    [F_CALL] = {lower_call, NULL},
    [F_IF] = {lower_if, NULL},
    [F_DO] = {f_lower_loop, NULL},
    [F_DO_WHILE] = {f_lower_loop, NULL},
    [F_CONCURRENT] = {f_lower_loop, NULL},
    [F_SELECT] = {f_lower_select, NULL},
    [F_BLOCK] = {lower_block, NULL},
    [F_ASSOCIATE] = {lower_associate, NULL},
    [F_CYCLE] = {f_lower_cycle_or_exit, NULL},
    [F_EXIT] = {f_lower_cycle_or_exit, NULL},
    [F_GOTO] = {f_lower_goto, NULL},
    [F_ARITHMETIC_IF] = {f_lower_goto, NULL},
    [F_RETURN] = {f_lower_return, NULL},
    [F_STOP] = {f_lower_stop, NULL},
    [F_PRINT] = {f_lower_print, NULL},
    [F_DIRECTIVE] = {lower_directive, NULL},
    [F_ENTRY] = {NULL, "entry"},
    [F_CASE] = {NULL, "case"},
    [F_SELECT_TYPE] = {NULL, "select type"},
    [F_GUARD] = {NULL, "type is"},
    [F_ALLOCATE] = {NULL, "allocate"},
    [F_DEALLOCATE] = {NULL, "deallocate"},
};

static void lower_by_kind(FLowering *lowering, FStatement *statement) {
    const char *refused =
        statement->kind == F_OTHER ? statement->name : kinds[statement->kind].refused;
    if (statement->problem != NULL)
        f_refuse(statement->position, "%s", statement->problem);
    if (refused != NULL || statement->kind == F_OTHER)
        f_refuse(statement->position, "'%s' is not supported in device code",
                 refused != NULL ? refused : statement->text->text);
    if (kinds[statement->kind].lower != NULL)
        kinds[statement->kind].lower(lowering, statement);
}

static void explain_calls(const FLowering *lowering, const FFrame *frame) {
    for (; frame != NULL; frame = frame->outer)
        if (frame->expanded != NULL)
            report_note(frame->prologue->position, "'%s' is called here", frame->expanded->name);
    const IrFunction *function = lowering->function;
    for (int step = 0; function != NULL && step < LONGEST_CHAIN; step++) {
        const IrFunction *caller = function->first_caller;
        if (function->first_call.file != NULL)
            report_note(function->first_call, "'%s' is called here, from %s", function->name,
                        caller != NULL ? arena_format("'%s'", caller->name)
                                       : "a compute construct");
        function = caller;
    }
}

typedef struct {
    FLowering *lowering;
    FStatementStep *step;
    FStatement *statement;
} Attempt;

static void run_attempt(void *context) {
    const Attempt *attempt = context;
    attempt->step(attempt->lowering, attempt->statement);
}

void f_attempt_step(FLowering *lowering, FStatementStep *step, FStatement *statement) {
    FJumps *jumps = f_jumps(lowering);
    const FJumps before = *jumps;
    IrStatement *const block = lowering->block;
    FScope *const scope = lowering->scope;
    const FHolding holding = lowering->holding;
    const uint32_t depth = lowering->loop_depth;
    const size_t errors = error_count();
    jumps->hidden = (FBoundList){0};
    if (!f_attempt(run_attempt, &(Attempt){lowering, step, statement})) {
        lowering->has_failed = true;
        if (error_count() > errors)
            explain_calls(lowering, jumps->frame);
    }
    for (size_t index = jumps->hidden.count; index-- > 0;)
        f_bind(lowering, jumps->hidden.items[index].symbol, jumps->hidden.items[index].storage);
    while (jumps->frame != before.frame)
        f_close_frame(lowering);
    *jumps = before;
    lowering->holding = holding;
    lowering->loop_depth = depth;
    lowering->block = block;
    lowering->scope = scope;
}

void f_lower_statements(FLowering *lowering, IrStatement *block, FStatementList statements) {
    IrStatement *outer = lowering->block;
    FOR_EACH (item, statements) {
        lowering->block = block;
        f_place_label(lowering, *item);
        IrStatement *own = lowering->block = ir_block((*item)->position);
        f_attempt_step(lowering, lower_by_kind, *item);
        if (own->block.locals.count > 0 || own->block.exit != NULL)
            ir_append(block, own);
        else
            f_append_contents(block, own);
    }
    lowering->block = outer;
}
