/* Where statements and constructs. If no element depends on another, the whole construct is one
 * nest of loops with branches inside. Otherwise each mask is stored, and each assignment runs to
 * its end before the next begins. */
#include "front/fortran/lower/arrays.h"

typedef struct Prepared Prepared;
typedef LIST(Prepared) PreparedList;

struct Prepared {
    const FAssignment *assignment;
    const FArray *target, *value;
    PreparedList body, else_body;
};

typedef LIST(const FArray *) ArrayList;

typedef struct {
    FLowering *lowering;
    FTermList target_terms, terms;
    ArrayList targets, arrays;
    bool is_regular; /* all have the mask's rank, and no call has effects */
} Fusion;

static void collect_terms(Fusion *fusion, const FAssignment *assignment, uint8_t rank) {
    const FTerm *shaped = assignment->target != NULL ? assignment->target : assignment->value;
    fusion->is_regular &= shaped->rank == rank && assignment->call == NULL;
    LIST_APPEND(&fusion->terms, assignment->value);
    if (assignment->target != NULL) {
        LIST_APPEND(&fusion->terms, assignment->target);
        LIST_APPEND(&fusion->target_terms, assignment->target);
    }
    FOR_EACH (inner, assignment->body) {
        collect_terms(fusion, inner, rank);
    }
    FOR_EACH (inner, assignment->else_body) {
        collect_terms(fusion, inner, rank);
    }
}

static Prepared prepare(Fusion *fusion, const FAssignment *assignment) {
    Prepared prepared = {assignment, .target = f_prepare(fusion->lowering, assignment->target)};
    prepared.value = f_prepare(fusion->lowering, assignment->value);
    fusion->is_regular &= !prepared.value->is_ordered;
    LIST_APPEND(&fusion->arrays, prepared.value);
    if (prepared.target != NULL) {
        LIST_APPEND(&fusion->arrays, prepared.target);
        LIST_APPEND(&fusion->targets, prepared.target);
    }
    FOR_EACH (inner, assignment->body) {
        LIST_APPEND(&prepared.body, prepare(fusion, inner));
    }
    FOR_EACH (inner, assignment->else_body) {
        LIST_APPEND(&prepared.else_body, prepare(fusion, inner));
    }
    return prepared;
}

static void emit_element(FLowering *lowering, const Prepared *prepared, FCounters counters) {
    const FStorage value = f_element(lowering, prepared->value, counters);
    if (prepared->target != NULL) {
        const FStorage place = f_element(lowering, prepared->target, counters);
        f_assign_element(lowering, prepared->assignment, &place, &value);
        return;
    }
    IrStatement *outer = lowering->block;
    const IrStatement *choice =
        f_emit(lowering, ir_if(f_scalar_value(&value), prepared->assignment->position));
    lowering->block = choice->branch.then_body;
    FOR_EACH (inner, prepared->body) {
        emit_element(lowering, inner, counters);
    }
    lowering->block = choice->branch.else_body;
    FOR_EACH (inner, prepared->else_body) {
        emit_element(lowering, inner, counters);
    }
    lowering->block = outer;
}

/* Emits into the current block, which is of no use unless this returns true. */
static bool fuse(FLowering *lowering, const FAssignment *where) {
    Fusion fusion = {lowering, .is_regular = true};
    collect_terms(&fusion, where, where->value->rank);
    FOR_EACH (target, fusion.target_terms) {
        FOR_EACH (term, fusion.terms) {
            fusion.is_regular &= !f_reads_beside_elements(lowering, *term, *target);
        }
    }
    if (!fusion.is_regular) {
        return false;
    }
    const Prepared prepared = prepare(&fusion, where);
    const IrExpression *extents[F_RANK_LIMIT] = {0};
    FOR_EACH (array, fusion.arrays) {
        f_conform(extents, *array);
        FOR_EACH (target, fusion.targets) {
            fusion.is_regular &= *array == *target || !f_conflicts(lowering, *target, *array);
        }
    }
    if (!fusion.is_regular) {
        return false;
    }
    F_FOR_ELEMENTS (nest, lowering, where->value->rank, extents, F_ANY_ORDER, where->position) {
        emit_element(lowering, &prepared, nest.counters);
    }
    return true;
}

/* ---- One statement after another ---- */

enum { OUTSIDE, CHOSEN, PASSED_OVER }; /* the state of an element under one mask */

static FStorage state_element(FLowering *lowering, const FArray *array, FCounters counters) {
    const IrExpression *state = f_element_value(lowering, LIST_AT(array->operands, 0), counters);
    return f_scalar_of(array->type, size_is_equal(state, array->detail));
}

static const FArray *in_state(const FArray *states, FType logical, int64_t state) {
    FArray *mask = NEW(FArray);
    *mask = (FArray){.type = logical,
                     .rank = states->rank,
                     .position = states->position,
                     .element = state_element,
                     .detail = ir_size(state)};
    f_conform(mask->extents, states);
    f_add_operand(mask, states);
    return mask;
}

static const FArray *store_states(FLowering *lowering, const FArray *mask, const FArray *control) {
    const FStorage storage = f_temporary(lowering, (FType){.category = F_INTEGER, .kind = 1},
                                         mask->rank, mask->extents, NULL);
    const FArray *states = f_storage_array(lowering, &storage);
    F_FOR_ELEMENTS (nest, lowering, mask->rank, mask->extents,
                    mask->is_ordered ? F_IN_ORDER : F_ANY_ORDER, mask->position) {
        const IrExpression *state = f_element(lowering, states, nest.counters).place;
        IrStatement *outer = lowering->block;
        if (control != NULL) {
            build_assign(outer, state, ir_size(OUTSIDE));
            f_enter_if(lowering, f_element_value(lowering, control, nest.counters));
        }
        const IrExpression *holds = f_element_value(lowering, mask, nest.counters);
        build_assign(lowering->block, state,
                     ir_select(holds, ir_size(CHOSEN), ir_size(PASSED_OVER)));
        lowering->block = outer;
    }
    return states;
}

static void lower_in_steps(FLowering *lowering, const FAssignment *assignment,
                           const FArray *control) {
    if (assignment->kind != F_WHERE) {
        f_assign(lowering, assignment, control);
        return;
    }
    if (control != NULL && control->rank != assignment->value->rank) {
        f_refuse(assignment->position,
                 "this mask does not conform with that of the where round it");
    }
    const FArray *mask = f_prepare(lowering, assignment->value);
    const FArray *states = store_states(lowering, mask, control);
    FOR_EACH (inner, assignment->body) {
        lower_in_steps(lowering, inner, in_state(states, mask->type, CHOSEN));
    }
    FOR_EACH (inner, assignment->else_body) {
        lower_in_steps(lowering, inner, in_state(states, mask->type, PASSED_OVER));
    }
}

static void lower_statement(FLowering *lowering, const FTerm *mask, const FAssignment *assignment) {
    const FHolding holding = lowering->holding;
    if (f_reads_beside_elements(lowering, mask, assignment->target)) {
        lowering->holding = F_HOLD_LOADS;
    }
    const FArray *prepared = f_prepare(lowering, mask);
    lowering->holding = holding;
    f_assign(lowering, assignment, prepared);
}

void f_lower_where(FLowering *lowering, const FAssignment *where) {
    IrStatement *outer = f_enter_block(lowering, where->position);
    if (where->body.count == 1 && where->else_body.count == 0 &&
        where->body.items[0].kind == F_ASSIGN) {
        lower_statement(lowering, where->value, &where->body.items[0]);
    } else if (!fuse(lowering, where)) {
        *lowering->block = *ir_block(where->position);
        lower_in_steps(lowering, where, NULL);
    }
    lowering->block = outer;
}
