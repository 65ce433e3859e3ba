/* Turns the body of each compute construct into the host's program that launches its kernels. */
#include "analysis/structure.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "passes/kernels/kernels.h"
#include "passes/passes.h"

typedef struct {
    LIST(const IrFunction *) visited;
    IrVariableList globals;
} Reach;

static void reach_globals(Reach *reach, IrStatement *body) {
    const IrVariableList variables = ir_free_variables(body);
    FOR_EACH (variable, variables) {
        if ((*variable)->storage == IR_STORAGE_GLOBAL) {
            ir_add_variable(&reach->globals, *variable);
        }
    }
    const IrStatementList calls = statements_of_kind(body, IR_CALL);
    FOR_EACH (call, calls) {
        const IrFunction *callee = (*call)->call.function;
        bool is_new = callee != NULL && callee->body != NULL;
        FOR_EACH (function, reach->visited) {
            is_new = is_new && *function != callee;
        }
        if (is_new) {
            LIST_APPEND(&reach->visited, callee);
            reach_globals(reach, callee->body);
        }
    }
}

static bool has_item(const IrConstruct *construct, const IrHostObject *object) {
    for (; construct != NULL; construct = construct->enclosing) {
        FOR_EACH (item, construct->items) {
            if (item->object == object && !item->is_target) {
                return true;
            }
        }
    }
    return false;
}

static bool is_assigned(const Reach *reach, IrStatement *body, const IrVariable *variable) {
    bool is_found = ir_has_variable(ir_assigned_variables(body), variable);
    FOR_EACH (function, reach->visited) {
        is_found = is_found || ir_has_variable(ir_assigned_variables((*function)->body), variable);
    }
    return is_found;
}

/* The construct has its own copy of a scalar, and a routine does not see that one. */
static void warn_of_two_copies(const IrConstruct *construct, const Reach *reach,
                               const IrVariable *global) {
    FOR_EACH (input, construct->inputs) {
        const IrVariable *own = input->variable;
        if (own->object == global->object && own->sharing == IR_SHARING_FIRSTPRIVATE &&
            own->type == global->type && own->type->kind != IR_TYPE_POINTER &&
            (is_assigned(reach, construct->body, own) ||
             is_assigned(reach, construct->body, global))) {
            report_warning(construct->position,
                           "'%s' is firstprivate here, so the construct and the routines that it "
                           "calls do not see each other's assignments; pass it as an argument, or "
                           "add 'copy(%s)'",
                           own->name, own->name);
        }
    }
}

/* Host code does not announce that it changes one of Fortran's, so it must not be hoisted. */
static bool is_descriptor(const IrType *type) {
    if (type->kind != IR_TYPE_RECORD || type->fields.count == 0) {
        return false;
    }
    const IrField *first = type->fields.items[0];
    return first->type->kind == IR_TYPE_POINTER && first->name != NULL && first->name[0] == '\0';
}

/* A static variable that a routine uses is copied like one that the construct itself uses, unless
 * a clause or a declare directive sees to it. */
static void copy_routine_globals(IrConstruct *construct) {
    Reach reach = {0};
    reach_globals(&reach, construct->body);
    FOR_EACH (item, reach.globals) {
        IrVariable *global = *item;
        warn_of_two_copies(construct, &reach, global);
        if (global->object->is_declared || global->type->size == 0 ||
            has_item(construct, global->object)) {
            continue;
        }
        /* A do concurrent calls only pure procedures. */
        const IrDataAction action =
            global->is_constant || construct->is_implied ? IR_DATA_COPYIN : IR_DATA_COPY;
        LIST_APPEND(&construct->items, (IrDataItem){.action = action,
                                                    .always_in = is_descriptor(global->type),
                                                    .text = global->name,
                                                    .name = global->name,
                                                    .object = global->object,
                                                    .base = ir_address(ir_use(global)),
                                                    .element_size = ir_size(global->type->size),
                                                    .is_implicit = true});
        remark(construct->procedure, construct->position,
               "Generating implicit %s(%s) [if not already present]", ir_data_action_name(action),
               global->name);
    }
}

void form_kernels(IrUnit *unit, const PassOptions *options) {
    FOR_EACH (item, unit->constructs) {
        IrConstruct *construct = *item;
        if (options->ignores_async && construct->kind != IR_SET) {
            construct->async = NULL;
        }
        if (!ir_is_compute(construct)) {
            continue;
        }
        IrStatement *whole = ir_block(construct->position);
        copy_routine_globals(construct);
        copy_firstprivates(construct, whole);
        bind_captures(construct, split_construct(construct), whole);
        construct->body = whole;
    }
}
