/* An assumed-shape array or a Fortran pointer may have any stride, but nearly always its first one
 * is 1. A kernel that knows so does far less to find its elements. */
#include "analysis/cost.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "passes/schedule/schedule.h"

typedef struct {
    const IrLaunch *launch;
    IrExpressionList assumed, unknown;
    const IrExpression *condition;
} Assumption;

static bool is_listed(IrExpressionList list, const IrExpression *stride) {
    FOR_EACH (item, list) {
        if (ir_equal(*item, stride)) {
            return true;
        }
    }
    return false;
}

static bool assume(Assumption *assumption, const IrExpression *stride) {
    if (is_listed(assumption->assumed, stride) || is_listed(assumption->unknown, stride)) {
        return is_listed(assumption->assumed, stride);
    }
    const IrExpression *known = host_form(stride, assumption->launch);
    LIST_APPEND(known == NULL ? &assumption->unknown : &assumption->assumed, stride);
    if (known != NULL) {
        assumption->condition =
            ir_binary(IR_AND, assumption->condition, size_is_equal(known, ir_size(1)));
    }
    return known != NULL;
}

static const IrExpression *assume_in(const IrExpression *element, void *context) {
    if (element->kind != IR_ELEMENT || !has_unknown_strides(element) ||
        !assume(context, element->subscripts.items[0].stride)) {
        return element;
    }
    const IrExpression *simpler = ir_at(with_unit_stride(element), element->position);
    return element->is_volatile ? ir_volatile(simpler) : simpler;
}

const IrExpression *assume_unit_strides(IrLaunch *launch) {
    const IrLaunch original = *launch;
    Assumption assumption = {.launch = &original, .condition = ir_boolean(true)};
    ir_rewrite_all(launch->body, assume_in, &assumption);
    return assumption.condition;
}
