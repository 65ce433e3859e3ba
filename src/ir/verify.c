/* Checks the invariants that the IR's headers state: types, places and scopes. */
#include "ir/dump.h"
#include "ir/kernel.h"
#include "ir/walk.h"

typedef struct {
    const char *step;
    Position position;
} Verifier;

static void require(const Verifier *verifier, bool holds, const char *rule, const char *subject) {
    if (!holds) {
        internal_error(verifier->position, "after %s: %s, in '%s'", verifier->step, rule, subject);
    }
}

/* The rule that the node breaks, or null. */
static const char *expression_fault(const IrExpression *node) {
    const IrExpression *const *operands = node->operands.items;
    switch (node->kind) {
    case IR_VARIABLE:
        return node->type == node->variable->type ? NULL : "a use has not its variable's type";
    case IR_FIELD:
        return operands[0]->type->kind == IR_TYPE_RECORD ? NULL : "a field of no record";
    case IR_ADDRESS:
        return ir_is_place(operands[0]) ? NULL : "the address of no place";
    case IR_BINARY:
        if ((node->operation == IR_AND || node->operation == IR_OR) && node->type != ir_bool()) {
            return "logic on no bool";
        }
        return operands[0]->type == operands[1]->type || node->operation == IR_SHIFT_LEFT ||
                       node->operation == IR_SHIFT_RIGHT
                   ? NULL
                   : "operands of two types";
    case IR_SELECT:
        return operands[0]->type == ir_bool() && operands[1]->type == operands[2]->type
                   ? NULL
                   : "a selection of the wrong types";
    case IR_CONVERT:
        return ir_type_is_aggregate(node->type) || ir_type_is_aggregate(operands[0]->type)
                   ? "a conversion of an aggregate"
                   : NULL;
    case IR_INTRINSIC:
        return node->intrinsic->effect == IR_EFFECT_NONE ? NULL : "an expression with an effect";
    default:
        return NULL;
    }
}

static bool verify_expression(const IrExpression *expression, void *verifier) {
    const char *fault = expression_fault(expression);
    if (fault != NULL) {
        require(verifier, false, fault, ir_expression_text(expression));
    }
    return true;
}

static void verify_assignment(const Verifier *verifier, const IrStatement *statement) {
    const IrExpression *place = statement->assign.place;
    if (!ir_is_place(place) || place->type != statement->assign.value->type ||
        place->type->kind == IR_TYPE_ARRAY) {
        require(verifier, false, "an assignment to no place, or of another type",
                ir_expression_text(place));
    }
}

static bool verify_statement(IrStatement *statement, void *context) {
    Verifier *verifier = context;
    verifier->position = statement->position;
    const IrStatementList children = ir_children(statement);
    FOR_EACH (child, children) {
        require(verifier, statement->kind == IR_BLOCK || (*child)->kind == IR_BLOCK,
                "a body is no block", "statement");
    }
    if (statement->kind == IR_ASSIGN) {
        verify_assignment(verifier, statement);
    } else if (statement->kind == IR_IF) {
        require(verifier, statement->branch.condition->type == ir_bool(), "a condition is no bool",
                "if");
    } else if (statement->kind == IR_LOOP) {
        const IrLoop *loop = statement->loop;
        require(verifier, loop->first->type == loop->index->type,
                "a loop starts with a value of another type", loop->index->name);
    } else if (statement->kind == IR_LAUNCH) {
        ir_visit_statements(statement->launch->body, verify_statement, verifier);
    }
    const IrSlotList slots = ir_slots(statement);
    FOR_EACH (slot, slots) {
        ir_visit_expression(**slot, verify_expression, verifier);
    }
    return true;
}

static void verify_body(IrStatement *body, const char *step) {
    if (body == NULL) {
        return;
    }
    Verifier verifier = {step, body->position};
    const IrVariableList outsiders = ir_free_variables(body);
    FOR_EACH (variable, outsiders) {
        require(&verifier, (*variable)->storage != IR_STORAGE_LOCAL, "no block lists a local",
                (*variable)->name);
    }
    ir_visit_statements(body, verify_statement, &verifier);
}

void ir_verify(const IrUnit *unit, const char *step) {
    FOR_EACH (function, unit->functions) {
        verify_body((*function)->body, step);
    }
    FOR_EACH (construct, unit->constructs) {
        verify_body((*construct)->body, step);
    }
}
