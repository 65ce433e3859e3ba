/* select case, as a chain of tests, which the analyses understand and the device compilers turn
 * into a table where that pays. */
#include "front/fortran/lower/flow.h"

static const IrExpression *compare(FLowering *lowering, FOperator operation, const FTerm *selector,
                                   const FSyntax *bound) {
    if (bound == NULL)
        return ir_boolean(true);
    const FTerm *value = f_resolve(lowering->scope, bound);
    if (value->rank > 0 || value->type.category != selector->type.category ||
        f_constant_value(value) == NULL)
        f_refuse(bound->position, "the case '%s' must be a constant of the selector's type",
                 f_spelling(bound));
    const bool is_logical = selector->type.category == F_LOGICAL;
    return f_value(lowering, f_binary_term(is_logical ? F_EQUIVALENT : operation, selector, value,
                                           bound->position));
}

static const IrExpression *matches(FLowering *lowering, const FTerm *selector,
                                   const FStatement *choice) {
    const IrExpression *any = ir_boolean(false);
    FOR_EACH (item, choice->operands) {
        const IrExpression *test = NULL;
        if ((*item)->form == F_SYNTAX_RANGE) {
            const FSyntax *const *bounds = (*item)->operands.items;
            test = compare(lowering, F_GREATER_EQUAL, selector, bounds[0]);
            test = ir_binary(IR_AND, test, compare(lowering, F_LESS_EQUAL, selector, bounds[1]));
        } else {
            test = compare(lowering, F_EQUAL, selector, *item);
        }
        any = ir_binary(IR_OR, any, test);
    }
    return any;
}

void f_lower_select(FLowering *lowering, FStatement *statement) {
    const FTerm *value = f_resolve(lowering->scope, statement->value);
    const FCategory category = value->type.category;
    if (value->rank > 0 ||
        (category != F_INTEGER && category != F_LOGICAL && category != F_CHARACTER))
        f_refuse(value->position, "the selector must be an integer, logical or character scalar");
    /* All the tests that run come before the one body that does. */
    const FTerm *selector =
        f_stand_in(lowering, f_materialize(lowering, value, NULL), value->position);
    f_open_target(lowering, statement);
    const FStatement *otherwise = NULL;
    FOR_EACH (item, statement->body) {
        const FStatement *choice = *item;
        if (choice->problem != NULL || choice->kind != F_CASE)
            f_refuse(choice->position, "%s",
                     choice->problem != NULL ? choice->problem : "expected 'case'");
        if (choice->operands.count == 0) {
            otherwise = choice;
            continue;
        }
        const IrExpression *test = matches(lowering, selector, choice);
        IrStatement *branch = f_emit(lowering, ir_if(test, choice->position));
        f_lower_statements(lowering, branch->branch.then_body, choice->body);
        lowering->block = branch->branch.else_body;
    }
    if (otherwise != NULL)
        f_lower_statements(lowering, lowering->block, otherwise->body);
}
