/* Works out once what a search would otherwise load or call for in every batch: its invariant
 * values, and the origins of arrays whose layout is in memory. The device's compiler cannot, as it
 * does not know that the stores spare them.
 *
 * A value is worked out the first time that a lane comes to it. So nothing is loaded that the
 * program would not load. If that is where a stage's lanes begin, the whole warp works it out,
 * and it can stay in a register that the lanes share. */
#include "analysis/cost.h"
#include "analysis/effects.h"
#include "ir/walk.h"
#include "passes/lower/lower.h"

enum { WORTH_KEEPING = 20, MOST_KEPT = 24 };

typedef struct {
    const IrExpression *value, *place;
} Kept;

typedef LIST(Kept) KeptList;

typedef struct {
    IrStatement *setup;
    IrVariableList varying, assigned_once;
    DealList deals;
    size_t count;
    KeptList known;     /* on the way to the statement in hand */
    IrStatement *first; /* stands at the start of a stretch that is sure to get to that statement */
    IrStatement *once;  /* the part of it that runs the first time, or null */
    bool is_sure;       /* the expression in hand is evaluated whenever its statement runs */
} Keeper;

static bool is_invariant(const Keeper *keeper, const IrExpression *expression) {
    return !ir_mentions_any(expression, keeper->varying);
}

static const IrExpression *keep(Keeper *keeper, const IrExpression *value) {
    FOR_EACH (kept, keeper->known) {
        if (ir_equal(kept->value, value)) {
            return kept->place;
        }
    }
    if (!keeper->is_sure || keeper->count == MOST_KEPT) {
        return value;
    }
    if (keeper->once == NULL) {
        const IrExpression *is_known =
            ir_save(keeper->setup, "is_known", ir_integer(ir_int32(), 0));
        keeper->once = build_if(keeper->first, ir_unary(IR_NOT, ir_convert(ir_bool(), is_known)));
        build_assign(keeper->once, is_known, ir_boolean(true));
    }
    const IrExpression *place = ir_save(keeper->setup, "kept", ir_constant(value->type, 0));
    build_assign(keeper->once, place, value);
    LIST_APPEND(&keeper->known, (Kept){value, place});
    keeper->count++;
    return place;
}

static const IrExpression *with_kept(Keeper *keeper, const IrExpression *expression);

/* Moves what is invariant from the subscript to the offset, and returns whether that was all. */
static bool take_invariant_part(const Keeper *keeper, IrSubscript *subscript,
                                const IrExpression **offset) {
    if (!is_invariant(keeper, subscript->stride) || !is_invariant(keeper, subscript->lower)) {
        return false;
    }
    if (subscript->lower != NULL) {
        *offset = size_difference(*offset, size_product(subscript->lower, subscript->stride));
        subscript->lower = NULL;
    }
    const IrExpression *part = size_product(subscript->index, subscript->stride);
    const bool takes_index = part->kind != IR_INTEGER && is_invariant(keeper, part);
    *offset = takes_index ? size_sum(*offset, part) : *offset;
    return takes_index;
}

/* It may lie outside the array, so it is worked out as an integer. One that needs no load is
 * worked out before the search. */
static const IrExpression *kept_origin(Keeper *keeper, const IrExpression *base,
                                       const IrExpression *offset) {
    const IrExpression *bytes = size_product(offset, ir_size(base->type->element->size));
    const IrExpression *origin = ir_convert(base->type, size_sum(base, bytes));
    return ir_may_trap(origin) || ir_mentions_any(origin, keeper->setup->block.locals)
               ? keep(keeper, origin)
               : build_call(keeper->setup, "settled_address", origin->type, IR_LIST(origin));
}

static const IrExpression *element_with_kept(Keeper *keeper, const IrExpression *element) {
    const IrExpression *base = element->operands.items[0];
    const bool has_origin =
        keeper->is_sure && is_invariant(keeper, base) &&
        (ir_loads(base) || (base->kind == IR_VARIABLE && element->subscripts.count > 1));
    const IrExpression *offset = ir_size(0);
    IrSubscriptList subscripts = {0};
    FOR_EACH (item, element->subscripts) {
        IrSubscript subscript = *item;
        if (has_origin && take_invariant_part(keeper, &subscript, &offset)) {
            continue;
        }
        subscript.index = with_kept(keeper, subscript.index);
        subscript.lower = with_kept(keeper, subscript.lower);
        subscript.stride = with_kept(keeper, subscript.stride);
        LIST_APPEND(&subscripts, subscript);
    }
    base = ir_is_integer(offset, 0) ? with_kept(keeper, base) : kept_origin(keeper, base, offset);
    return ir_at(ir_element(base, subscripts), element->position);
}

static const IrExpression *place_with_kept(Keeper *keeper, const IrExpression *place) {
    if (place->kind == IR_VARIABLE) {
        return place;
    }
    if (place->kind == IR_ELEMENT) {
        return element_with_kept(keeper, place);
    }
    IrExpression *copy = arena_copy(place, sizeof *place);
    copy->operands = IR_LIST(place_with_kept(keeper, place->operands.items[0]));
    return copy;
}

static const IrExpression *with_kept(Keeper *keeper, const IrExpression *expression) {
    if (expression == NULL || expression->operands.count == 0) {
        return expression;
    }
    if (!ir_type_is_aggregate(expression->type) && is_invariant(keeper, expression)) {
        const bool is_costly = ir_loads(expression) || expression_cost(expression) >= WORTH_KEEPING;
        return is_costly ? keep(keeper, expression) : expression;
    }
    if (ir_is_place(expression)) {
        return place_with_kept(keeper, expression);
    }
    IrExpression *copy = arena_copy(expression, sizeof *expression);
    copy->operands = (IrExpressionList){0};
    const bool was_sure = keeper->is_sure;
    FOR_EACH (operand, expression->operands) {
        LIST_APPEND(&copy->operands, expression->kind == IR_ADDRESS
                                         ? place_with_kept(keeper, *operand)
                                         : with_kept(keeper, *operand));
        keeper->is_sure &= !ir_is_conditional(expression);
    }
    keeper->is_sure = was_sure;
    return copy;
}

static const IrExpression *see_through_copy(const IrExpression *expression, void *context) {
    const Keeper *keeper = context;
    FOR_EACH (kept, keeper->known) {
        if (expression->kind == IR_VARIABLE && ir_equal(kept->value, expression)) {
            return kept->place;
        }
    }
    return expression;
}

/* A copy of an invariant, such as a parameter of an inlined function, is invariant from there on.
 */
static void keep_in_own_expressions(Keeper *keeper, IrStatement *statement) {
    if (statement->kind != IR_ASSIGN && statement->kind != IR_IF) {
        return;
    }
    const IrExpression **value =
        statement->kind == IR_IF ? &statement->branch.condition : &statement->assign.value;
    *value = with_kept(keeper, ir_rewrite(*value, see_through_copy, keeper));
    if (statement->kind == IR_IF) {
        return;
    }
    const IrExpression *place = statement->assign.place;
    statement->assign.place = place_with_kept(keeper, place);
    if (place->kind == IR_VARIABLE && ir_has_variable(keeper->assigned_once, place->variable) &&
        is_invariant(keeper, *value) && !ir_loads(*value)) {
        LIST_APPEND(&keeper->known, (Kept){place, *value});
    }
}

static void start_stretch(Keeper *keeper, IrStatement *block) {
    keeper->first = ir_append(block, ir_block(block->position));
    keeper->once = NULL;
}

/* If the body is a deal's, its stretch starts before the `if`, which is the block's last statement.
 */
static bool start_before_deal(Keeper *keeper, IrStatement *block, const IrStatement *body) {
    FOR_EACH (deal, keeper->deals) {
        if (deal->busy == body) {
            IrStatement *before = ir_block(block->position);
            ir_insert(block, block->block.statements.count - 1, before);
            start_stretch(keeper, build_if(before, deal->has_any));
            return true;
        }
    }
    return false;
}

static void keep_in_block(Keeper *keeper, IrStatement *block, bool starts_stretch) {
    const IrStatementList statements = block->block.statements;
    block->block.statements = (IrStatementList){0};
    if (starts_stretch) {
        start_stretch(keeper, block);
    }
    FOR_EACH (item, statements) {
        IrStatement *statement = ir_append(block, *item);
        if (statement->kind == IR_BLOCK && statement->block.exit == NULL) {
            keep_in_block(keeper, statement, false);
            continue;
        }
        keep_in_own_expressions(keeper, statement);
        const IrStatementList bodies = statement->kind == IR_BLOCK ? (IrStatementList){item, 1, 0}
                                       : statement->kind == IR_SWITCH ? (IrStatementList){0}
                                                                      : ir_children(statement);
        FOR_EACH (body, bodies) {
            Keeper inner = *keeper;
            /* Iterations that run side by side have no first one. */
            inner.is_sure &= statement->kind != IR_LOOP || statement->loop->batch <= 1;
            keep_in_block(&inner, *body, !start_before_deal(&inner, block, *body));
            keeper->count = inner.count;
        }
        if (statement->kind != IR_ASSIGN &&
            (jumps_out(statement) || ir_contains(statement, IR_CALL))) {
            start_stretch(keeper, block);
        }
    }
}

void keep_invariants(IrStatement *setup, IrStatement *code, IrVariableList varying,
                     DealList deals) {
    const IrStatementList blocks = statements_of_kind(code, IR_BLOCK);
    FOR_EACH (block, blocks) {
        FOR_EACH (local, (*block)->block.locals) {
            ir_add_variable(&varying, *local);
        }
    }
    Keeper keeper = {.setup = setup,
                     .varying = varying,
                     .assigned_once = assigned_once(code, varying),
                     .deals = deals,
                     .is_sure = true};
    keep_in_block(&keeper, code, true);
}
