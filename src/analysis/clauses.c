/* Looks variables up in clauses. */
#include "analysis/clauses.h"

VisibleClauses visible_clauses(const IrConstruct *construct, const IrVariable *variable) {
    const IrHostObject *object = variable->object;
    VisibleClauses visible = {0};
    if (object == NULL) {
        return visible;
    }
    visible.is_device_pointer = object->is_device_pointer;
    visible.names_variable = object->is_declared && variable->type->kind != IR_TYPE_POINTER;
    for (; construct != NULL; construct = construct->enclosing) {
        FOR_EACH (item, construct->items) {
            if (item->object != object || item->is_implicit || item->action == IR_DATA_ATTACH) {
                continue;
            }
            if (item->is_member) {
                visible.names_member = true;
            } else if (item->action == IR_DATA_DEVICEPTR) {
                visible.is_device_pointer = true;
            } else if (item->is_target && variable->type->kind == IR_TYPE_POINTER) {
                visible.names_target = true;
            } else {
                visible.names_variable = true;
            }
        }
    }
    return visible;
}

const IrPrivate *find_private(IrPrivateList list, const IrVariable *variable) {
    FOR_EACH (item, list) {
        if (item->variable == variable) {
            return item;
        }
    }
    return NULL;
}

const IrReduction *find_reduction_item(IrReductionList list, const IrVariable *variable) {
    FOR_EACH (reduction, list) {
        if (reduction->item.variable == variable) {
            return reduction;
        }
    }
    return NULL;
}

bool is_asserted(const IrConstruct *construct, IrLoopMode mode) {
    return mode == IR_LOOP_INDEPENDENT ||
           (mode == IR_LOOP_DEFAULT && (construct == NULL || construct->kind != IR_KERNELS));
}
