/* Simplifies fmax and fmin of a double and a constant, in finished GPU code. A GPU has no
 * instruction for those, and spends half of the six that it uses on the case of two NaNs. */
#include "ir/walk.h"
#include "passes/lower/lower.h"

#include <math.h>

/* Against minus zero, a comparison would give the other zero than CUDA's functions do. */
static bool is_plain_bound(const IrExpression *bound) {
    return bound->kind == IR_REAL && !isnan(bound->real) &&
           (bound->real != 0 || !signbit(bound->real));
}

static bool is_extreme(const IrExpression *value, IrOperator operation, const char *function) {
    return value->type == ir_real_type(8) &&
           ((value->kind == IR_BINARY && value->operation == operation) ||
            (value->kind == IR_INTRINSIC && value->intrinsic == ir_intrinsic(function)));
}

static const IrExpression *simplify_clamp(const IrExpression *call, void *context) {
    (void)context;
    const char *name = is_extreme(call, IR_MAXIMUM, "fmax")   ? "at_least"
                       : is_extreme(call, IR_MINIMUM, "fmin") ? "at_most"
                                                              : NULL;
    for (size_t side = 0; name != NULL && side < 2; side++) {
        const IrExpression *bound = call->operands.items[side];
        if (is_plain_bound(bound)) {
            return build_query(name, call->type, IR_LIST(call->operands.items[1 - side], bound));
        }
    }
    return call;
}

void simplify_clamps(IrStatement *code) {
    ir_rewrite_all(code, simplify_clamp, NULL);
}
