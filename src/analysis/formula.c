/* Turns isl sets and functions of fixed values back into expressions. */
#include "analysis/range.h"
#include "analysis/space.h"
#include "ir/walk.h"

#include <isl/ast.h>
#include <isl/ast_build.h>
#include <isl/id.h>
#include <isl/space.h>
#include <isl/val.h>

static const IrExpression *guard_division(const IrExpression *expression, void *context) {
    (void)context;
    if (expression->kind != IR_BINARY || expression->type->kind != IR_TYPE_INTEGER ||
        (expression->operation != IR_DIVIDE && expression->operation != IR_REMAINDER)) {
        return expression;
    }
    const IrExpression *divisor = expression->operands.items[1];
    const bool is_positive = divisor->kind == IR_BINARY && divisor->operation == IR_MAXIMUM &&
                             ir_is_integer(divisor->operands.items[1], 1);
    if (divisor->kind == IR_INTEGER || is_positive) {
        return expression;
    }
    const IrExpression *zero = ir_integer(divisor->type, 0);
    return ir_select(ir_binary(IR_EQUAL, divisor, zero), zero, expression);
}

const IrExpression *safe_expression(const IrExpression *expression) {
    return ir_rewrite(expression, guard_division, NULL);
}

static const IrExpression *floor_quotient(const IrExpression *dividend,
                                          const IrExpression *divisor) {
    const IrExpression *lowered =
        ir_binary(IR_SUBTRACT, dividend, ir_binary(IR_SUBTRACT, divisor, ir_size(1)));
    return ir_binary(
        IR_DIVIDE, ir_select(ir_binary(IR_LESS, dividend, ir_size(0)), lowered, dividend), divisor);
}

static const IrExpression *as_bool(const IrExpression *value) {
    return ir_convert(ir_bool(), value);
}

static const IrExpression *apply(enum isl_ast_expr_op_type operation, IrExpressionList operands) {
    static const struct {
        enum isl_ast_expr_op_type from;
        IrOperator to;
    } binaries[] = {
        {isl_ast_expr_op_and, IR_AND},
        {isl_ast_expr_op_and_then, IR_AND},
        {isl_ast_expr_op_or, IR_OR},
        {isl_ast_expr_op_or_else, IR_OR},
        {isl_ast_expr_op_max, IR_MAXIMUM},
        {isl_ast_expr_op_min, IR_MINIMUM},
        {isl_ast_expr_op_add, IR_ADD},
        {isl_ast_expr_op_sub, IR_SUBTRACT},
        {isl_ast_expr_op_mul, IR_MULTIPLY},
        {isl_ast_expr_op_div, IR_DIVIDE},
        {isl_ast_expr_op_pdiv_q, IR_DIVIDE},
        {isl_ast_expr_op_pdiv_r, IR_REMAINDER},
        {isl_ast_expr_op_zdiv_r, IR_REMAINDER},
        {isl_ast_expr_op_eq, IR_EQUAL},
        {isl_ast_expr_op_le, IR_LESS_EQUAL},
        {isl_ast_expr_op_lt, IR_LESS},
        {isl_ast_expr_op_ge, IR_GREATER_EQUAL},
        {isl_ast_expr_op_gt, IR_GREATER},
    };
    const IrExpression *const *items = operands.items;
    if (operation == isl_ast_expr_op_minus && operands.count == 1) {
        return ir_unary(IR_NEGATE, items[0]);
    }
    if (operation == isl_ast_expr_op_fdiv_q && operands.count == 2) {
        return floor_quotient(items[0], items[1]);
    }
    if ((operation == isl_ast_expr_op_cond || operation == isl_ast_expr_op_select) &&
        operands.count == 3) {
        return ir_select(as_bool(items[0]), items[1], items[2]);
    }
    for (size_t row = 0; row < COUNT_OF(binaries); row++) {
        if (binaries[row].from != operation) {
            continue;
        }
        const bool is_logical = binaries[row].to == IR_AND || binaries[row].to == IR_OR;
        const IrExpression *result = NULL;
        FOR_EACH (operand, operands) {
            const IrExpression *value = is_logical ? as_bool(*operand) : *operand;
            result = result == NULL ? value : ir_binary(binaries[row].to, result, value);
        }
        return result;
    }
    return NULL;
}

static const IrExpression *convert_tree(isl_ast_expr *tree);

static const IrExpression *convert_operation(isl_ast_expr *tree) {
    IrExpressionList operands = {0};
    for (isl_size i = 0; i < isl_ast_expr_op_get_n_arg(tree); i++) {
        const IrExpression *operand = convert_tree(isl_ast_expr_op_get_arg(tree, i));
        if (operand == NULL) {
            return NULL;
        }
        LIST_APPEND(&operands, operand);
    }
    return apply(isl_ast_expr_op_get_type(tree), operands);
}

static const IrExpression *convert_tree(isl_ast_expr *tree) {
    const IrExpression *result = NULL;
    const enum isl_ast_expr_type kind = isl_ast_expr_get_type(tree);
    if (kind == isl_ast_expr_op) {
        result = convert_operation(tree);
    } else if (kind == isl_ast_expr_id) {
        isl_id *id = isl_ast_expr_id_get_id(tree);
        const Atom *atom = isl_id_get_user(id);
        result = atom == NULL ? NULL : ir_convert(ir_int64(), atom->expression);
        isl_id_free(id);
    } else if (kind == isl_ast_expr_int) {
        isl_val *value = isl_ast_expr_int_get_val(tree);
        if (isl_val_is_int(value) == isl_bool_true && isl_val_cmp_si(value, INT64_MAX) <= 0 &&
            isl_val_cmp_si(value, -INT64_MAX) >= 0) {
            result = ir_size(isl_val_get_num_si(value));
        }
        isl_val_free(value);
    }
    isl_ast_expr_free(tree);
    return result;
}

static isl_ast_build *builder_for(isl_space *space, isl_set *given) {
    isl_set *context = isl_set_universe(isl_space_params(space));
    if (given != NULL) {
        context = isl_set_intersect(context, isl_set_copy(given));
    }
    return isl_ast_build_from_context(context);
}

const IrExpression *set_expression(isl_set *set, isl_set *given) {
    if (given != NULL) {
        set = isl_set_gist(set, isl_set_copy(given));
    }
    set = isl_set_coalesce(set);
    if (set == NULL) {
        return NULL;
    }
    isl_ast_build *builder = builder_for(isl_set_get_space(set), NULL);
    const IrExpression *result = convert_tree(isl_ast_build_expr_from_set(builder, set));
    isl_ast_build_free(builder);
    return result == NULL ? NULL : as_bool(result);
}

const IrExpression *function_expression(isl_pw_aff *function, isl_set *given) {
    function = isl_pw_aff_coalesce(function);
    if (isl_pw_aff_involves_nan(function) != isl_bool_false) {
        isl_pw_aff_free(function);
        return NULL;
    }
    isl_ast_build *builder = builder_for(isl_pw_aff_get_domain_space(function), given);
    const IrExpression *result = convert_tree(isl_ast_build_expr_from_pw_aff(builder, function));
    isl_ast_build_free(builder);
    return result;
}
