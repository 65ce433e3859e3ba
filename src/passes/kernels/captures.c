/* Binds captured variables, so that kernels mention only scalars of the host's program.
 *
 * An object in device memory becomes a pointer. A scalar with the meaning of copy gets a shadow on
 * the host. If the host's program needs its value, or several kernels share it, the shadow is read
 * from the device's copy, if any, at the start and stored back at the end. Otherwise the kernel is
 * linked straight to that copy, and nothing has to wait. */
#include "analysis/effects.h"
#include "analysis/structure.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "passes/kernels/kernels.h"

typedef struct {
    IrVariable *original, *shadow;
} Direct;

typedef struct {
    IrConstruct *construct;
    IrStatement *program, *prologue, *epilogue;
    IrLaunchList launches;
    IrVariableList on_host; /* what the host's own statements mention */
    IrVariableList in_bounds, assigned, escaping, stored_into;
    bool stores_anywhere;
    IrVariableList copies; /* shadows that nothing outside a kernel sees change */
    LIST(Direct) direct;
} Binder;

static void rename_everywhere(const Binder *binder, const IrVariable *variable,
                              IrVariable *shadow) {
    ir_rename(binder->program, variable, shadow);
    FOR_EACH (statement, binder->launches) {
        const IrLaunch *launch = (*statement)->launch;
        ir_rename(launch->body, variable, shadow);
        FOR_EACH (reduction, launch->reductions) {
            IrPrivate *item = &reduction->item;
            item->variable = item->variable == variable ? shadow : item->variable;
            item->lower = ir_substitute(item->lower, variable, ir_use(shadow));
            item->length = ir_substitute(item->length, variable, ir_use(shadow));
        }
    }
}

static IrVariable *new_shadow(const Binder *binder, const IrVariable *variable) {
    IrVariable *shadow = ir_local_like(variable);
    shadow->is_volatile = false;
    LIST_APPEND(&binder->prologue->block.locals, shadow);
    rename_everywhere(binder, variable, shadow);
    return shadow;
}

/* Whether this item maps the variable, or what it points at. */
static bool maps(const IrDataItem *item, const IrVariable *variable, bool target) {
    const bool is_own =
        item->variable == variable ||
        (item->object != NULL && item->object == variable->object && !item->is_member);
    return is_own && item->is_target == target && item->action <= IR_DATA_NO_CREATE;
}

/* The device address of a host address, which is the variable's own or the one that it holds. */
static const IrExpression *device_address(const Binder *binder, const IrVariable *variable,
                                          const IrExpression *host, bool is_target) {
    const IrExpression *name = build_text(variable->name);
    const bool may_write = binder->stores_anywhere ||
                           ir_has_variable(binder->stored_into, variable) ||
                           ir_has_variable(binder->assigned, variable);
    const IrExpression *address =
        build_call(binder->prologue, "translate", host->type,
                   IR_LIST(name, host, ir_boolean(may_write), ir_boolean(variable->leads_on)));
    for (size_t index = 0; index < binder->construct->items.count; index++) {
        if (maps(&binder->construct->items.items[index], variable, is_target)) {
            return build_call(binder->prologue, "item_address", host->type,
                              IR_LIST(ir_size((int64_t)index), address));
        }
    }
    return address;
}

static void bind_mapped(const Binder *binder, IrVariable *variable) {
    const IrExpression *address = ir_address(ir_use(variable));
    IrVariable *pointer =
        ir_save(binder->prologue, variable->name, device_address(binder, variable, address, false))
            ->variable;
    pointer->original = variable;
    relocate_variable(binder->program, variable, pointer);
    FOR_EACH (statement, binder->launches) {
        relocate_reductions((*statement)->launch->reductions, variable, pointer);
        relocate_variable((*statement)->launch->body, variable, pointer);
    }
}

static void bind_firstprivate(Binder *binder, IrVariable *variable) {
    const IrExpression *value = ir_use(variable);
    if (variable->type->kind == IR_TYPE_POINTER) {
        value = device_address(binder, variable, value, true);
    }
    IrVariable *shadow = new_shadow(binder, variable);
    build_assign(binder->prologue, ir_use(shadow), value);
    if (variable->type->kind == IR_TYPE_POINTER && !ir_has_variable(binder->assigned, variable) &&
        !ir_has_variable(binder->escaping, variable)) {
        shadow->original = variable;
    }
    if (binder->construct->kind != IR_KERNELS) {
        LIST_APPEND(&binder->copies, shadow);
    }
}

static bool can_link_directly(const Binder *binder, const IrVariable *variable) {
    if (ir_has_variable(binder->on_host, variable) || variable->type->kind == IR_TYPE_POINTER) {
        return false;
    }
    if (!ir_has_variable(binder->assigned, variable)) {
        /* The size of a launch may depend on any integer. */
        return variable->type->kind != IR_TYPE_INTEGER &&
               !ir_has_variable(binder->in_bounds, variable);
    }
    size_t users = 0;
    FOR_EACH (statement, binder->launches) {
        users += ir_has_variable(ir_launch_variables((*statement)->launch), variable);
    }
    return users == 1;
}

static void bind_copy(Binder *binder, IrVariable *variable) {
    const bool is_direct = can_link_directly(binder, variable);
    const bool is_written = ir_has_variable(binder->assigned, variable);
    const bool is_pointer = variable->type->kind == IR_TYPE_POINTER;
    const IrExpression *shadow = ir_use(new_shadow(binder, variable));
    if (is_direct) {
        build_assign(binder->prologue, shadow, ir_use(variable));
        LIST_APPEND(&binder->direct, (Direct){variable, shadow->variable});
        return;
    }
    const IrExpression *home = ir_address(ir_use(variable));
    const IrExpression *size = ir_size(variable->type->size);
    const bool is_bound = !is_written && ir_has_variable(binder->in_bounds, variable);
    build_call(binder->prologue, "peek", ir_void(),
               IR_LIST(ir_address(shadow), home, size, ir_boolean(is_bound)));
    if (is_pointer) {
        build_assign(binder->prologue, shadow, device_address(binder, variable, shadow, true));
        build_assign(binder->epilogue, shadow,
                     build_call(binder->epilogue, "translate_back", shadow->type, IR_LIST(shadow)));
    }
    if (is_written) {
        build_call(binder->epilogue, "poke", ir_void(), IR_LIST(home, ir_address(shadow), size));
    }
}

static IrVariableList launch_writes(const IrLaunch *launch) {
    IrVariableList written = ir_assigned_variables(launch->body);
    FOR_EACH (reduction, launch->reductions) {
        if (reduction->item.length == NULL) {
            ir_add_variable(&written, reduction->item.variable);
        }
    }
    return written;
}

static IrVariable *original_of(const Binder *binder, const IrVariable *shadow) {
    FOR_EACH (direct, binder->direct) {
        if (direct->shadow == shadow) {
            return direct->original;
        }
    }
    return NULL;
}

/* Appends the code that finds a variable's cell, and returns the cell. */
static IrVariable *find_cell(IrStatement *block, IrVariable *home, bool is_direct,
                             bool is_written) {
    const IrExpression *address = ir_address(ir_use(home));
    const IrExpression *size = ir_size(home->type->size);
    if (!is_direct) {
        return build_call(block, "result", address->type, IR_LIST(address, size))->variable;
    }
    const IrExpression *cell =
        build_call(block, "find", address->type, IR_LIST(address, size, ir_boolean(is_written)));
    if (is_written) {
        IrStatement *absent = build_if(block, ir_binary(IR_EQUAL, cell, ir_integer(cell->type, 0)));
        build_assign(absent, cell,
                     build_call(absent, "result", cell->type, IR_LIST(address, size)));
    }
    return cell->variable;
}

static void link_scalars(const Binder *binder, IrStatement *statement) {
    IrLaunch *launch = statement->launch;
    const IrVariableList variables = ir_launch_variables(launch);
    const IrVariableList written = launch_writes(launch);
    IrStatement *block = ir_block(statement->position);
    bool awaits_results = false;
    FOR_EACH (variable, variables) {
        IrVariable *original = original_of(binder, *variable);
        const bool is_written = ir_has_variable(written, *variable) &&
                                (*variable)->storage == IR_STORAGE_LOCAL &&
                                !ir_has_variable(binder->copies, *variable);
        if (original == NULL && !is_written) {
            continue;
        }
        IrVariable *cell =
            find_cell(block, original == NULL ? *variable : original, original != NULL, is_written);
        LIST_APPEND(&launch->links, (IrLink){*variable, cell, is_written});
        awaits_results |= original == NULL;
    }
    ir_append(block, arena_copy(statement, sizeof *statement));
    if (awaits_results) {
        build_call(block, "collect", ir_void(), NO_ARGUMENTS);
    }
    *statement = *block;
}

static void add_all(IrVariableList *list, IrVariableList more) {
    FOR_EACH (variable, more) {
        ir_add_variable(list, *variable);
    }
}

static void survey_bounds(Binder *binder, IrStatement *code) {
    const IrStatementList loops = statements_of_kind(code, IR_LOOP);
    FOR_EACH (statement, loops) {
        ir_add_mentioned(&binder->in_bounds, (*statement)->loop->first);
        ir_add_mentioned(&binder->in_bounds, (*statement)->loop->limit);
        ir_add_mentioned(&binder->in_bounds, (*statement)->loop->step);
    }
}

static void survey(Binder *binder) {
    binder->on_host = ir_free_variables(binder->program);
    add_all(&binder->assigned, ir_assigned_variables(binder->program));
    add_all(&binder->escaping, ir_escaping_variables(binder->program));
    survey_bounds(binder, binder->program);
    FOR_EACH (statement, binder->launches) {
        IrLaunch *launch = (*statement)->launch;
        bool anywhere = false;
        const IrVariableList stored = stored_through(launch->body, &anywhere);
        FOR_EACH (variable, stored) {
            /* The host's program may have pointed it at anything. */
            anywhere |=
                (*variable)->storage == IR_STORAGE_LOCAL || (*variable)->sharing == IR_SHARING_COPY;
        }
        FOR_EACH (reduction, launch->reductions) {
            ir_add_variable(&binder->stored_into, reduction->item.variable);
        }
        launch->flags |= binder->construct->pointer_flags;
        launch->flags |= anywhere ? IR_KERNEL_WRITES_ANYWHERE : 0;
        binder->stores_anywhere |= anywhere;
        add_all(&binder->stored_into, stored);
        add_all(&binder->assigned, launch_writes(launch));
        add_all(&binder->escaping, ir_escaping_variables(launch->body));
        survey_bounds(binder, launch->body);
    }
}

static IrVariableList mentioned_anywhere(const Binder *binder) {
    IrVariableList all = ir_free_variables(binder->program);
    FOR_EACH (statement, binder->launches) {
        add_all(&all, ir_launch_variables((*statement)->launch));
    }
    return all;
}

void bind_captures(IrConstruct *construct, IrStatement *program, IrStatement *prologue) {
    Binder binder = {.construct = construct,
                     .program = program,
                     .prologue = prologue,
                     .epilogue = ir_block(construct->position),
                     .launches = ir_launches(program)};
    survey(&binder);
    const IrVariableList variables = mentioned_anywhere(&binder);
    /* Objects go first, as a reduction on one brings in the variables that hold its size. */
    FOR_EACH (variable, variables) {
        if ((*variable)->sharing == IR_SHARING_MAPPED) {
            bind_mapped(&binder, *variable);
        }
    }
    const IrVariableList scalars = mentioned_anywhere(&binder);
    FOR_EACH (variable, scalars) {
        if ((*variable)->sharing == IR_SHARING_COPY) {
            bind_copy(&binder, *variable);
        } else if ((*variable)->storage == IR_STORAGE_CAPTURED) {
            bind_firstprivate(&binder, *variable);
        }
    }
    FOR_EACH (statement, binder.launches) {
        link_scalars(&binder, *statement);
    }
    ir_append(prologue, program);
    ir_append(prologue, binder.epilogue);
}
