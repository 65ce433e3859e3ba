/* Proves that the iterations of a search store to different elements.
 *
 * The body is cut into runs of statements. A run that finds a counter at s, and is sure to add g to
 * it, claims the values from s up to s + g; no other run of any iteration starts among them. One
 * subscript of each store in the run must be pitch * s + rest, where the nest changes neither pitch
 * nor rest. A later run meets that store only if its own rest is less by g pitches or more. */
#include "analysis/effects.h"
#include "analysis/location.h"
#include "analysis/polynomial.h"
#include "analysis/search.h"
#include "analysis/structure.h"
#include "ir/walk.h"

enum { LARGEST_GAIN = 1 << 16 }; /* so that the gains of a warp fit 32 bits */

typedef struct {
    SearchCounter *counter;
    IrVariable *start; /* stands for s */
    int64_t gain;
} Claim;

typedef struct {
    const IrVariable *variable;
    const IrExpression *value; /* null: unknown */
    Claim *claim;              /* of a counter */
} Binding;

typedef LIST(Binding) BindingList; /* a later one hides an earlier */

typedef struct {
    const IrExpression *element;
    size_t dimension;
    const Claim *claim;
    Term pitch;
    Polynomial rest;
} Slot;

typedef struct {
    SearchNest *search;
    IrVariableList unknown; /* what may differ between iterations: the starts, and `varying` */
    IrVariableList inner_indices;
    LIST(Claim *) claims;
    LIST(Slot) slots;
    bool has_failed;
} Walk;

static const Binding *binding_of(const BindingList *bindings, const IrVariable *variable) {
    for (size_t index = bindings->count; index-- > 0;) {
        if (bindings->items[index].variable == variable) {
            return &bindings->items[index];
        }
    }
    return NULL;
}

static const IrExpression *close_variable(const IrExpression *expression, void *bindings) {
    const Binding *binding =
        expression->kind == IR_VARIABLE ? binding_of(bindings, expression->variable) : NULL;
    return binding == NULL || binding->value == NULL ? expression : binding->value;
}

/* Forgets what the code assigns, and starts a run for each counter among that. */
static void restart(Walk *walk, BindingList *bindings, IrStatement *code, bool only_counters) {
    const IrVariableList assigned = ir_assigned_variables(code);
    for (size_t index = 0; !only_counters && index < assigned.count; index++) {
        LIST_APPEND(bindings, (Binding){.variable = assigned.items[index]});
    }
    FOR_EACH (counter, walk->search->counters) {
        if (ir_has_variable(assigned, counter->variable)) {
            Claim *claim = NEW(Claim);
            *claim = (Claim){counter, ir_local_like(counter->variable), 0};
            LIST_APPEND(&walk->claims, claim);
            LIST_APPEND(&walk->unknown, claim->start);
            LIST_APPEND(bindings, (Binding){counter->variable, ir_use(claim->start), claim});
        }
    }
}

/* Arithmetic in 32 bits or more wraps only after more hits than a list could hold. */
static Polynomial wide_polynomial(Walk *walk, const IrExpression *expression) {
    WrapList wraps = {0};
    const Polynomial polynomial = polynomial_of(expression, &wraps);
    FOR_EACH (wrap, wraps) {
        walk->has_failed |= wrap->type->size < 4;
    }
    return polynomial;
}

static void bind(Walk *walk, BindingList *bindings, const IrStatement *assignment) {
    const IrVariable *variable = assignment->assign.place->variable;
    const IrExpression *value = ir_rewrite(assignment->assign.value, close_variable, bindings);
    const Binding *old = binding_of(bindings, variable);
    Claim *claim = old == NULL ? NULL : old->claim;
    if (claim != NULL) {
        const Polynomial growth = polynomial_subtract(wide_polynomial(walk, value),
                                                      polynomial_atom(ir_use(claim->start)));
        int64_t gain = 0;
        walk->has_failed |=
            !polynomial_is_constant(growth, &gain) || gain <= claim->gain || gain > LARGEST_GAIN;
        claim->gain = gain;
    }
    const bool can_subscript =
        variable->type->kind == IR_TYPE_INTEGER || variable->type->kind == IR_TYPE_POINTER;
    LIST_APPEND(bindings, (Binding){variable, can_subscript ? value : NULL, claim});
}

/* ---- Stores ---- */

/* The element of an array that the nest leaves where it is, in which the place lies; or null. */
static const IrExpression *listed_element(const Walk *walk, const IrExpression *place) {
    if (place->kind == IR_FIELD || place->kind == IR_PART) {
        return listed_element(walk, place->operands.items[0]);
    }
    if (place->kind != IR_ELEMENT) {
        return NULL;
    }
    const IrExpression *base = place->operands.items[0];
    if (!ir_mentions_any(base, walk->unknown)) {
        return place;
    }
    const bool stays_inside =
        base->kind == IR_ADDRESS && (base->operands.items[0]->type->kind == IR_TYPE_ARRAY ||
                                     ir_is_integer(ir_element_offset(place), 0));
    return stays_inside ? listed_element(walk, base->operands.items[0]) : NULL;
}

static bool is_fixed(const Walk *walk, Polynomial polynomial) {
    return !ir_mentions_any(polynomial_expression(polynomial), walk->unknown);
}

static bool follows_claim(Walk *walk, Slot *slot, const Claim *claim) {
    const IrSubscript *subscript = &slot->element->subscripts.items[slot->dimension];
    const Polynomial pitch = polynomial_divide(wide_polynomial(walk, subscript_distance(subscript)),
                                               polynomial_atom(ir_use(claim->start)), &slot->rest);
    if (pitch.count != 1 || !is_fixed(walk, pitch) || !is_fixed(walk, slot->rest)) {
        return false;
    }
    slot->claim = claim;
    slot->pitch = pitch.items[0];
    return true;
}

/* Besides the one that follows a counter, a subscript may only vary with a loop in the body. */
static void place_subscript(Walk *walk, Slot *slot, size_t dimension) {
    const IrSubscript *subscript = &slot->element->subscripts.items[dimension];
    walk->has_failed |= ir_mentions_any(subscript->stride, walk->unknown);
    FOR_EACH (claim, walk->claims) {
        if (slot->claim == NULL && ir_mentions(subscript->index, (*claim)->start)) {
            slot->dimension = dimension;
            walk->has_failed |= !follows_claim(walk, slot, *claim);
            return;
        }
    }
    FOR_EACH (variable, walk->unknown) {
        walk->has_failed |= ir_mentions(subscript_distance(subscript), *variable) &&
                            !ir_has_variable(walk->inner_indices, *variable);
    }
}

static void note_store(Walk *walk, BindingList *bindings, const IrExpression *place) {
    Slot slot = {.element = listed_element(walk, ir_rewrite(place, close_variable, bindings))};
    for (size_t index = 0; slot.element != NULL && index < slot.element->subscripts.count;
         index++) {
        place_subscript(walk, &slot, index);
    }
    if (slot.claim == NULL || (place->kind == IR_FIELD && place->field->bit_width > 0)) {
        walk->has_failed = true;
        return;
    }
    LIST_APPEND(&walk->slots, slot);
    LIST_APPEND(&walk->search->stores, (SearchStore){place, slot.element->operands.items[0]});
    FOR_EACH (factor, slot.pitch.factors) {
        LIST_APPEND(&walk->search->pitches, (*factor)->expression);
    }
}

static bool is_spared_by_later(const Slot *slot, const Slot *later) {
    if (slot->claim->counter != later->claim->counter || slot->dimension != later->dimension ||
        !have_same_shape(slot->element, later->element) ||
        !polynomial_equal(polynomial_term(slot->pitch), polynomial_term(later->pitch))) {
        return false;
    }
    const int64_t scale = slot->pitch.coefficient;
    const Term unit = {1, slot->pitch.factors};
    Polynomial remainder = {0};
    const Polynomial units = polynomial_divide(polynomial_subtract(slot->rest, later->rest),
                                               polynomial_term(unit), &remainder);
    int64_t lead = 0;
    return remainder.count == 0 && polynomial_is_constant(units, &lead) && slot->claim->gain > 0 &&
           lead / scale < slot->claim->gain;
}

/* ---- Statements ---- */

static void flatten(IrStatement *block, IrStatementList *statements) {
    FOR_EACH (child, block->block.statements) {
        if ((*child)->kind == IR_BLOCK && (*child)->block.exit == NULL) {
            flatten(*child, statements);
        } else {
            LIST_APPEND(statements, *child);
        }
    }
}

static void walk_block(Walk *walk, BindingList bindings, IrStatement *block);

static void walk_statement(Walk *walk, BindingList *bindings, IrStatement *statement) {
    const IrExpression *stored = stored_place(walk->search, statement);
    if (stored != NULL) {
        note_store(walk, bindings, stored);
        return;
    }
    if (statement->kind == IR_ASSIGN && statement->assign.place->kind == IR_VARIABLE) {
        bind(walk, bindings, statement);
        return;
    }
    if (statement->kind == IR_BLOCK) {
        walk_block(walk, *bindings, statement);
    } else if (statement->kind == IR_SWITCH || statement->kind == IR_REPEAT) {
        walk->has_failed |= is_late(walk->search, statement);
    } else {
        if (statement->kind == IR_LOOP) {
            restart(walk, bindings, statement, false);
            LIST_APPEND(&walk->inner_indices, statement->loop->index);
        }
        const IrStatementList children = ir_children(statement);
        FOR_EACH (child, children) {
            walk_block(walk, *bindings, *child);
        }
    }
    restart(walk, bindings, statement, false);
}

/* The block appends to its own view of the bindings, past the end of the caller's. */
static void walk_block(Walk *walk, BindingList bindings, IrStatement *block) {
    IrStatement *rest = ir_block(block->position);
    IrStatementList *statements = &rest->block.statements;
    flatten(block, statements);
    restart(walk, &bindings, rest, true);
    while (statements->count > 0) {
        IrStatement *statement = *statements->items++;
        statements->count--;
        walk_statement(walk, &bindings, statement);
        if (jumps_out(statement)) {
            restart(walk, &bindings, rest, true);
        }
    }
}

bool claim_slots(SearchNest *search) {
    Walk walk = {.search = search};
    FOR_EACH (variable, search->varying) {
        LIST_APPEND(&walk.unknown, *variable);
    }
    walk_block(&walk, (BindingList){0}, search_body(search));
    FOR_EACH (claim, walk.claims) {
        (*claim)->counter->most_gain += (*claim)->gain;
        walk.has_failed |= (*claim)->counter->most_gain > LARGEST_GAIN;
    }
    FOR_EACH (slot, walk.slots) {
        FOR_EACH (later, walk.slots) {
            walk.has_failed |=
                ir_equal(slot->element->operands.items[0], later->element->operands.items[0]) &&
                !is_spared_by_later(slot, later);
        }
    }
    return !walk.has_failed && walk.slots.count > 0;
}
