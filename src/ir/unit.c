/* Makes units and constructs, and names their kinds. */
#include "ir/unit.h"

IrUnit *ir_new_unit(const char *id, const char *path, IrTargets targets) {
    IrUnit *unit = NEW(IrUnit);
    *unit = (IrUnit){.id = id, .path = path, .targets = targets};
    return unit;
}

IrConstruct *ir_new_construct(IrUnit *unit, IrConstructKind kind, const char *procedure,
                              Position position) {
    IrConstruct *construct = NEW(IrConstruct);
    *construct =
        (IrConstruct){.kind = kind,
                      .position = position,
                      .procedure = procedure,
                      .entry = arena_format("gangway_%s_%u", unit->id, ++unit->construct_serial)};
    LIST_APPEND(&unit->constructs, construct);
    return construct;
}

IrVariable *ir_add_input(IrConstruct *construct, const char *name, const IrType *type,
                         IrHandover handover, Position position) {
    IrVariable *variable = ir_new_variable(name, type, IR_STORAGE_CAPTURED, position);
    LIST_APPEND(&construct->inputs, (IrInput){variable, .handover = handover});
    return variable;
}

bool ir_targets(const IrUnit *unit, IrProcessor processor) {
    const int targets = processor == IR_ON_GPU ? IR_TARGET_GPU | IR_TARGET_EMULATED
                                               : IR_TARGET_MULTICORE | IR_TARGET_HOST;
    return (unit->targets & targets) != 0;
}

bool ir_construct_runs_on(const IrUnit *unit, const IrConstruct *construct, IrProcessor processor) {
    if (construct->is_for_gpu) {
        return processor == IR_ON_GPU;
    }
    const bool may_stay = construct->condition != NULL || construct->self != NULL;
    return ir_targets(unit, processor) || (processor == IR_ON_CPU && may_stay);
}

bool ir_is_compute(const IrConstruct *construct) {
    return construct->kind == IR_PARALLEL || construct->kind == IR_KERNELS ||
           construct->kind == IR_SERIAL;
}

const char *ir_construct_name(IrConstructKind kind) {
    static const char *const names[] = {
        [IR_PARALLEL] = "parallel",
        [IR_KERNELS] = "kernels",
        [IR_SERIAL] = "serial",
        [IR_DATA] = "data",
        [IR_ENTER_DATA] = "enter data",
        [IR_EXIT_DATA] = "exit data",
        [IR_UPDATE] = "update",
        [IR_HOST_DATA] = "host_data",
        [IR_DECLARE] = "declare",
        [IR_WAIT] = "wait",
        [IR_INIT] = "init",
        [IR_SHUTDOWN] = "shutdown",
        [IR_SET] = "set",
    };
    return names[kind];
}

const char *ir_data_action_name(IrDataAction action) {
    static const char *const names[] = {
        [IR_DATA_COPY] = "copy",
        [IR_DATA_COPYIN] = "copyin",
        [IR_DATA_COPYOUT] = "copyout",
        [IR_DATA_CREATE] = "create",
        [IR_DATA_PRESENT] = "present",
        [IR_DATA_NO_CREATE] = "no_create",
        [IR_DATA_DELETE] = "delete",
        [IR_DATA_DEVICEPTR] = "deviceptr",
        [IR_DATA_ATTACH] = "attach",
        [IR_DATA_DETACH] = "detach",
        [IR_DATA_UPDATE_SELF] = "update self",
        [IR_DATA_UPDATE_DEVICE] = "update device",
        [IR_DATA_USE_DEVICE] = "use_device",
        [IR_DATA_DEVICE_RESIDENT] = "device_resident",
        [IR_DATA_LINK] = "link",
    };
    return names[action];
}

bool ir_has_exit(const IrConstruct *construct) {
    return construct->kind == IR_DATA || construct->kind == IR_HOST_DATA;
}
