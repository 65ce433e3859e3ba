/* Applies the specification's rules for variables with implicitly determined data attributes
 * (OpenACC 3.3, section 2.6.2), and finds the scalars that need no mapping. */
#include "passes/data/sharing.h"

#include "analysis/aliases.h"
#include "analysis/clauses.h"
#include "analysis/structure.h"
#include "ir/walk.h"

/* How the construct stores to one scalar. */
typedef struct {
    const IrVariable *variable;
    const IrStatement *sole_loop; /* the one unmarked loop that may be spread over the gangs */
    const IrReduction *reduction;
    bool reduces_all_gangs;  /* an outermost loop does, and may be spread over the gangs */
    bool reduces_each_gang;  /* an outermost loop does, which each gang runs by itself */
    bool has_plain_store;    /* outside a reduction */
    bool has_parallel_store; /* that several iterations of a parallel loop may make */
} Stores;

static bool note_reduction(IrStatement *statement, void *context) {
    Stores *stores = context;
    if (statement->kind == IR_LOOP && stores->reduction == NULL) {
        stores->reduction =
            find_reduction_item(statement->loop->clauses.reductions, stores->variable);
    }
    return stores->reduction == NULL;
}

const IrReduction *any_reduction(const IrConstruct *construct, const IrVariable *variable) {
    Stores stores = {variable, .reduction = find_reduction_item(construct->reductions, variable)};
    ir_visit_statements(construct->body, note_reduction, &stores);
    return stores.reduction;
}

static bool note_store(IrStatement *statement, void *context) {
    Stores *stores = context;
    const IrLoop *loop = statement->kind == IR_LOOP ? statement->loop : NULL;
    if (loop != NULL && find_reduction_item(loop->clauses.reductions, stores->variable) != NULL) {
        const IrLevels levels = loop->clauses.levels;
        const bool is_marked = loop->clauses.mode != IR_LOOP_UNMARKED;
        stores->reduces_all_gangs |= statement == stores->sole_loop ||
                                     (is_marked && (levels == 0 || (levels & IR_GANG) != 0));
        stores->reduces_each_gang |= is_marked;
        return false;
    }
    if (!ir_has_variable(ir_assigned_variables(statement), stores->variable)) {
        return statement->kind == IR_BLOCK;
    }
    if (loop != NULL && loop->is_parallel) {
        stores->has_plain_store = true;
        stores->has_parallel_store |= !ir_has_variable(loop->last_values, stores->variable);
        return false;
    }
    stores->has_plain_store |=
        ir_children(statement).count == 0 || (loop != NULL && loop->index == stores->variable);
    return true;
}

static IrSharing pointer_sharing(const IrConstruct *construct, const IrVariable *variable,
                                 VisibleClauses visible) {
    if (visible.is_device_pointer) {
        return IR_SHARING_DEVICE_POINTER;
    }
    if (visible.names_variable) {
        return IR_SHARING_MAPPED;
    }
    return construct->kind == IR_KERNELS &&
                   ir_has_variable(ir_assigned_variables(construct->body), variable)
               ? IR_SHARING_COPY
               : IR_SHARING_FIRSTPRIVATE;
}

/* An atomic update of a variable that nothing resets is meant to be seen afterwards. */
static void warn_of_lost_updates(const IrConstruct *construct, const IrVariable *variable) {
    const IrStatement *update = NULL;
    const IrStatementList atomics = statements_of_kind(construct->body, IR_ATOMIC);
    FOR_EACH (step, atomics) {
        if ((*step)->atomic.value != NULL && ir_place_variable((*step)->atomic.place) == variable) {
            update = *step;
        }
    }
    const IrStatementList assignments = statements_of_kind(construct->body, IR_ASSIGN);
    FOR_EACH (assignment, assignments) {
        update = ir_place_variable((*assignment)->assign.place) == variable ? NULL : update;
    }
    if (update != NULL) {
        report_warning(update->position,
                       "'%s' is in no data clause, so each gang updates a copy of its own, which "
                       "is then discarded; copy(%s) would share it",
                       variable->name, variable->name);
    }
}

static IrSharing scalar_sharing(const Region *region, const IrVariable *variable,
                                VisibleClauses visible) {
    const IrConstruct *construct = region->construct;
    Stores stores = {
        variable, .sole_loop = construct->gangs.count == 0 ? ir_sole_loop(construct->body) : NULL};
    ir_visit_statements(construct->body, note_store, &stores);
    const bool is_reduced = find_reduction_item(construct->reductions, variable) != NULL;
    if (lives_in_memory(region, variable) &&
        ir_has_variable(aliased_scalars(construct), variable)) {
        return IR_SHARING_MAPPED;
    }
    if (construct->kind != IR_KERNELS && !visible.names_variable && !is_reduced &&
        !stores.reduces_all_gangs && (!stores.reduces_each_gang || stores.has_plain_store)) {
        warn_of_lost_updates(construct, variable);
        return IR_SHARING_FIRSTPRIVATE;
    }
    const bool is_contended = construct->kind == IR_PARALLEL ? stores.has_plain_store && !is_reduced
                                                             : stores.has_parallel_store;
    return is_contended || lives_in_memory(region, variable) ? IR_SHARING_MAPPED : IR_SHARING_COPY;
}

static IrSharing sharing_of(const Region *region, const IrInput *input, bool is_used) {
    const IrConstruct *construct = region->construct;
    const IrVariable *variable = input->variable;
    const VisibleClauses visible = visible_clauses(construct, variable);
    if (find_private(construct->firstprivates, variable) != NULL && !visible.is_device_pointer) {
        return IR_SHARING_FIRSTPRIVATE;
    }
    if (ir_type_is_aggregate(variable->type)) {
        return IR_SHARING_MAPPED;
    }
    if (input->handover == IR_HAND_VALUE || !is_used) {
        return visible.is_device_pointer ? IR_SHARING_DEVICE_POINTER : IR_SHARING_FIRSTPRIVATE;
    }
    return variable->type->kind == IR_TYPE_POINTER ? pointer_sharing(construct, variable, visible)
                                                   : scalar_sharing(region, variable, visible);
}

typedef struct {
    const IrVariable *variable;
    Position position;
} FirstUse;

static bool note_use(IrStatement *statement, void *context) {
    FirstUse *use = context;
    const IrSlotList slots = ir_slots(statement);
    FOR_EACH (slot, slots) {
        if (use->position.file == NULL && ir_mentions(**slot, use->variable)) {
            use->position = statement->position;
        }
    }
    return use->position.file == NULL;
}

static void require_clause(const IrConstruct *construct, const IrVariable *variable) {
    const VisibleClauses visible = visible_clauses(construct, variable);
    const IrReduction *reduction = any_reduction(construct, variable);
    if (variable->object == NULL || variable->object->is_declared || visible.names_variable ||
        visible.names_target || visible.names_member || visible.is_device_pointer ||
        find_private(construct->firstprivates, variable) != NULL ||
        (reduction != NULL && !reduction->is_implicit)) {
        return;
    }
    FirstUse use = {.variable = variable};
    ir_visit_statements(construct->body, note_use, &use);
    report_error(use.position.file != NULL ? use.position : construct->position,
                 "'%s' needs a data clause, since the construct has default(none)", variable->name);
}

void decide_sharing(const Region *region, IrConstruct *construct) {
    IrVariableList used = ir_free_variables(construct->body);
    FOR_EACH (reduction, construct->reductions) {
        ir_add_variable(&used, reduction->item.variable);
    }
    FOR_EACH (input, construct->inputs) {
        if (input->variable->sharing == IR_SHARING_UNDECIDED) {
            input->variable->sharing =
                sharing_of(region, input, ir_has_variable(used, input->variable));
        }
    }
    if (construct->default_sharing == IR_DEFAULT_NONE) {
        FOR_EACH (value, construct->host_values) {
            ir_add_mentioned(&used, value->place);
        }
        FOR_EACH (variable, used) {
            if ((*variable)->storage == IR_STORAGE_CAPTURED) {
                require_clause(construct, *variable);
            }
        }
    }
}
