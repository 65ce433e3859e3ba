/* resolve_data: settles sharing and implicit items, reports all data movement, and lets the host
 * hand over no more than each construct needs. */
#include "analysis/clauses.h"
#include "ir/walk.h"
#include "passes/data/implicit.h"
#include "passes/data/sharing.h"
#include "passes/passes.h"

static bool may_allocate(IrDataAction action) {
    return action == IR_DATA_COPY || action == IR_DATA_COPYIN || action == IR_DATA_COPYOUT ||
           action == IR_DATA_CREATE;
}

static void report_item(const IrUnit *unit, const IrConstruct *construct, const IrDataItem *item) {
    const bool is_unstructured =
        construct->kind == IR_ENTER_DATA || construct->kind == IR_EXIT_DATA;
    const char *prefix = item->is_implicit ? "implicit "
                         : is_unstructured ? arena_format("%s ", ir_construct_name(construct->kind))
                                           : "";
    const char *suffix =
        may_allocate(item->action) && !is_unstructured ? " [if not already present]" : "";
    if (unit->is_managed) {
        suffix = may_allocate(item->action) ? " [if not managed or already present]" : "";
    } else if (item->unknown_extent != NULL) {
        suffix = arena_format("\n%s\nremedy: unless it is on the device already, name a section of "
                              "%s in a data clause",
                              item->unknown_extent, item->name);
    }
    remark(construct->procedure != NULL ? construct->procedure : "", construct->position,
           "Generating %s%s(%s)%s", prefix, ir_data_action_name(item->action), item->text, suffix);
}

static void report_moved_scalars(const IrConstruct *construct) {
    const IrVariableList assigned = ir_assigned_variables(construct->body);
    FOR_EACH (input, construct->inputs) {
        const IrVariable *variable = input->variable;
        if (variable->sharing == IR_SHARING_COPY && ir_has_variable(assigned, variable) &&
            any_reduction(construct, variable) != NULL &&
            !visible_clauses(construct, variable).names_variable) {
            remark(construct->procedure, construct->position,
                   "Generating implicit copy(%s) [if not already present]", variable->name);
        }
    }
}

static IrVariable *captured_view(const IrConstruct *construct, const IrHostObject *object) {
    FOR_EACH (input, construct->inputs) {
        if (object != NULL && input->variable->object == object) {
            return input->variable;
        }
    }
    return NULL;
}

/* Whether the scalar of this item travels by value instead. */
static bool is_needless(const IrConstruct *construct, const IrDataItem *item) {
    const IrVariable *variable = captured_view(construct, item->object);
    size_t namings = 0;
    FOR_EACH (other, construct->items) {
        namings += other->object == item->object;
    }
    return variable != NULL && variable->sharing == IR_SHARING_COPY && namings == 1 &&
           item->action == IR_DATA_COPY && !item->is_member && !item->is_target && !item->zeroes &&
           !item->always_in && !item->always_out && !item->captures;
}

static void drop_needless_items(IrConstruct *construct) {
    __typeof__(construct->items) kept = {0};
    FOR_EACH (item, construct->items) {
        if (!is_needless(construct, item)) {
            LIST_APPEND(&kept, *item);
        }
    }
    construct->items = kept;
}

/* ---- Handovers ---- */

typedef struct {
    IrVariableList mentioned;
    IrVariableList addressed;
} Needs;

static bool note_need(const IrExpression *expression, void *context) {
    Needs *needs = context;
    if (expression->kind == IR_VARIABLE) {
        ir_add_variable(&needs->mentioned, expression->variable);
    } else if (expression->kind == IR_ADDRESS) {
        ir_add_variable(&needs->addressed, ir_place_variable(expression->operands.items[0]));
    }
    return true;
}

static void need(Needs *needs, IrExpressionList expressions) {
    FOR_EACH (expression, expressions) {
        ir_visit_expression(*expression, note_need, needs);
    }
}

static void need_private(Needs *needs, const IrPrivate *item) {
    need(needs, IR_LIST(ir_use(item->variable), item->lower, item->length));
}

static Needs needs_of(const IrConstruct *construct) {
    Needs needs = {0};
    if (construct->body != NULL) {
        needs.mentioned = ir_free_variables(construct->body);
    }
    FOR_EACH (item, construct->items) {
        need(&needs, IR_LIST(item->base, item->pointer, item->element_size));
        FOR_EACH (range, item->ranges) {
            need(&needs, IR_LIST(range->first, range->length, range->stride));
        }
    }
    FOR_EACH (value, construct->host_values) {
        need(&needs, IR_LIST(ir_address(value->place)));
    }
    FOR_EACH (item, construct->firstprivates) {
        need_private(&needs, item);
    }
    FOR_EACH (reduction, construct->reductions) {
        need_private(&needs, &reduction->item);
    }
    need(&needs, IR_LIST(construct->condition, construct->self, construct->async, construct->guard,
                         construct->device_number, construct->workers, construct->vector_length));
    need(&needs, construct->wait_queues);
    need(&needs, construct->device_types);
    need(&needs, construct->gangs);
    for (size_t i = 0; i < needs.mentioned.count; i++) {
        need(&needs, IR_LIST(needs.mentioned.items[i]->element_count));
    }
    return needs;
}

static void weaken_handovers(IrConstruct *construct) {
    const Needs needs = needs_of(construct);
    FOR_EACH (input, construct->inputs) {
        const IrVariable *variable = input->variable;
        if (input->handover != IR_HAND_ADDRESS) {
            continue;
        }
        if (!ir_has_variable(needs.mentioned, variable)) {
            input->handover = IR_HAND_NOTHING;
        } else if (!ir_type_is_aggregate(variable->type) && variable->sharing != IR_SHARING_COPY &&
                   variable->sharing != IR_SHARING_MAPPED &&
                   !ir_has_variable(needs.addressed, variable)) {
            input->handover = IR_HAND_COPY;
        }
    }
}

void resolve_data(IrUnit *unit, const PassOptions *options) {
    (void)options;
    FOR_EACH (item, unit->constructs) {
        IrConstruct *construct = *item;
        if (construct->body != NULL) {
            const Region region = construct_region(unit, construct);
            decide_sharing(&region, construct);
            add_implicit_items(&region, construct);
            report_moved_scalars(construct);
        }
        FOR_EACH (data, construct->items) {
            report_item(unit, construct, data);
        }
        if (construct->body != NULL) {
            drop_needless_items(construct);
        }
        if (construct->kind != IR_HOST_DATA) {
            weaken_handovers(construct);
        }
    }
}
