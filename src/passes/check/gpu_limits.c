/* What a GPU cannot do. NVRTC would read a long double as a double without a word, so every value
 * of that type is refused; a constant that is converted at once, such as DBL_MAX, is not one. */
#include "ir/dump.h"
#include "ir/notation.h"
#include "ir/walk.h"
#include "passes/check/check.h"

enum { WIDEST_ATOMIC = 8, LONGEST_CHAIN = 16 };

static bool is_long_double(const IrType *type) {
    if (type->kind == IR_TYPE_COMPLEX || type->kind == IR_TYPE_ARRAY)
        return is_long_double(type->element);
    return type->kind == IR_TYPE_REAL && type->size > 8;
}

static const IrExpression *narrow_constant(const IrExpression *expression, void *context) {
    (void)context;
    if (expression->kind != IR_CONVERT && expression->kind != IR_UNARY)
        return expression;
    const IrExpression *operand = expression->operands.items[0];
    if (operand->kind != IR_REAL || !is_long_double(operand->type) ||
        expression->type->kind != IR_TYPE_REAL)
        return expression;
    return ir_real(expression->type, expression->kind == IR_UNARY ? -operand->real : operand->real);
}

/* Prefers something with a name that the user knows. */
static bool find_long_double(const IrExpression *expression, void *context) {
    const IrExpression **found = context;
    const IrVariable *variable = ir_place_variable(expression);
    bool is_named = ir_is_place(expression) && (variable == NULL || !variable->is_temporary);
    if (is_long_double(expression->type) && (*found == NULL || (is_named && !ir_is_place(*found))))
        *found = expression;
    return true;
}

static void explain_calls(const IrFunction *function) {
    for (int step = 0; function != NULL && step < LONGEST_CHAIN; step++) {
        if (function->first_call.file != NULL)
            report_note(function->first_call, "'%s' is called from here", function->name);
        function = function->first_caller;
    }
}

typedef struct {
    const Scope *scope;
    bool has_long_double; /* one message stands for all in a construct or routine */
} Search;

static void refuse_long_double(Search *search, const char *what, Position position) {
    if (search->has_long_double)
        return;
    search->has_long_double = true;
    report_error(position,
                 "%s is a '%s', which a GPU does not have; use '%s', or build with -acc=multicore",
                 what, ir_notation()->long_double, ir_notation()->double_name);
    explain_calls(search->scope->function);
}

static void check_reduced(Search *search, IrReductionList reductions) {
    FOR_EACH (reduction, reductions) {
        if (is_long_double(reduction->item.variable->type))
            refuse_long_double(search, arena_format("'%s'", reduction->item.text),
                               reduction->item.position);
    }
}

static bool check_statement(IrStatement *statement, void *context) {
    Search *search = context;
    const IrExpression *found = NULL;
    IrSlotList slots = ir_slots(statement);
    FOR_EACH (slot, slots)
        ir_visit_expression(**slot, find_long_double, &found);
    if (found != NULL) {
        refuse_long_double(search, arena_format("'%s'", ir_expression_text(found)),
                           found->position.file != NULL ? found->position : statement->position);
    } else if (statement->kind == IR_ATOMIC &&
               statement->atomic.place->type->size > WIDEST_ATOMIC) {
        report_error(statement->position,
                     "'%s' is too wide for 'atomic' on a GPU, which takes at most %d bytes",
                     ir_expression_text(statement->atomic.place), WIDEST_ATOMIC);
        explain_calls(search->scope->function);
    }
    return true;
}

static bool check_loop_clauses(IrStatement *statement, void *context) {
    if (statement->kind == IR_LOOP)
        check_reduced(context, statement->loop->clauses.reductions);
    return true;
}

void check_for_gpu(const Scope *scope) {
    Search search = {.scope = scope};
    ir_rewrite_all(scope->body, narrow_constant, NULL);
    ir_visit_statements(scope->body, check_statement, &search);
    ir_visit_statements(scope->body, check_loop_clauses, &search);
    if (scope->construct != NULL)
        check_reduced(&search, scope->construct->reductions);
}
