/* Registers and unloads modules, and keeps their slots pointing at the device's variables. */
#include "core/module.h"

#include "check/checker.h"
#include "core/failure.h"
#include "managed/managed.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct Registration {
    const GangwayModule *module;
    struct Registration *next;
} Registration;

/* What one slot holds on one device. A slot that has no binding holds null. */
typedef struct {
    Node node; /* keyed by the address of its GangwayGlobal */
    Address value;
} Binding;

atomic_uint_fast64_t modules_version = 1;

static pthread_mutex_t list_lock = PTHREAD_MUTEX_INITIALIZER;
static Registration *registrations;
static uint64_t generation;
static atomic_size_t global_count;

static void lock_list(void) {
    stop_if_failing();
    pthread_mutex_lock(&list_lock);
}

static void unlock_list(void) {
    pthread_mutex_unlock(&list_lock);
}

void gangway_register(GangwayModule *module) {
    if (module->version == 0 || module->version > GANGWAY_INTERFACE_VERSION)
        fail(NULL,
             "%s was compiled for version %" PRIu32 " of the runtime's interface, and this "
             "libgangway has version %d\n  use the libgangway of the compiler that built it",
             module->file, module->version, GANGWAY_INTERFACE_VERSION);
    Registration *registration = allocate(sizeof *registration);
    lock_list();
    if (!registrations)
        generation++;
    *registration = (Registration){module, registrations};
    registrations = registration;
    global_count += module->global_count;
    modules_version++;
    unlock_list();
}

ModuleSummary modules_summary(void) {
    lock_list();
    ModuleSummary summary = {UINT32_MAX, !registrations, generation};
    if (checker_is_on && !registrations) /* a checked program that only calls the routines */
        summary = (ModuleSummary){GANGWAY_TARGET_EMULATED | GANGWAY_TARGET_HOST, false, generation};
    for (const Registration *entry = registrations; entry; entry = entry->next)
        summary.targets &= entry->module->targets;
    unlock_list();
    return summary;
}

const char *module_lacking(GangwayTarget target) {
    lock_list();
    const Registration *entry = registrations;
    while (entry && (entry->module->targets & target))
        entry = entry->next;
    const char *file = entry ? entry->module->file : NULL;
    unlock_list();
    return file;
}

/* ---- Slots ---- */

static Binding *find_binding(const Device *device, const GangwayGlobal *global) {
    return OWNER_OF(tree_find(&device->bindings, address_of(global)), Binding, node);
}

static void bind_global(Device *device, const GangwayModule *module, const GangwayGlobal *global) {
    const Address value = global->address
                              ? present_translate(&device->table, address_of(*global->address))
                              : managed_slot_value(device, global->role);
    Binding *binding = find_binding(device, global);
    if (value == (binding ? binding->value : 0))
        return;
    if (!binding) {
        binding = allocate(sizeof *binding);
        tree_insert(&device->bindings, &binding->node, address_of(global), 0);
    }
    binding->value = value;
    queues_finish(device);
    device->operations->bind(device, module, global, value);
}

void modules_bind(Device *device) {
    device->bound_modules = modules_version;
    device->bound_table = device->table.version;
    if (global_count == 0)
        return;
    lock_list();
    for (const Registration *entry = registrations; entry; entry = entry->next) {
        const GangwayModule *module = entry->module;
        if (!(module->targets & device->operations->target))
            continue;
        for (uint32_t i = 0; i < module->global_count; i++)
            bind_global(device, module, &module->globals[i]);
    }
    unlock_list();
}

void modules_visit(void (*visit)(const GangwayModule *module, void *context), void *context) {
    lock_list();
    for (const Registration *entry = registrations; entry; entry = entry->next)
        visit(entry->module, context);
    unlock_list();
}

void modules_visit_variables(void (*visit)(const GangwayGlobal *global, void *context),
                             void *context) {
    lock_list();
    for (const Registration *entry = registrations; entry; entry = entry->next)
        for (uint32_t i = 0; i < entry->module->global_count; i++)
            if (entry->module->globals[i].address)
                visit(&entry->module->globals[i], context);
    unlock_list();
}

/* ---- Unloading ---- */

static void remove_registration(const GangwayModule *module) {
    lock_list();
    Registration **link = &registrations;
    while (*link && (*link)->module != module)
        link = &(*link)->next;
    Registration *registration = *link;
    if (registration) {
        *link = registration->next;
        global_count -= module->global_count;
        modules_version++;
    }
    unlock_list();
    free(registration);
}

static void forget_bindings(Device *device, const GangwayModule *module) {
    for (uint32_t i = 0; i < module->global_count; i++) {
        Binding *binding = find_binding(device, &module->globals[i]);
        if (binding)
            tree_remove(&device->bindings, &binding->node);
        free(binding);
    }
}

static void unload_from(Device *device, const GangwayModule *module) {
    device_lock(device, NULL);
    if (device->is_open)
        queues_finish(device);
    forget_bindings(device, module);
    if (device->state)
        device->operations->unload(device, module);
    device->last_directive = NULL;
    device_unlock(device);
}

void gangway_unregister(GangwayModule *module) {
    /* A failing program may hold any lock, and an exiting one may have lost its GPU driver. */
    if (is_failing())
        return;
    remove_registration(module);
    if (is_exiting())
        return;
    for (Device *device = device_first(); device; device = device->next)
        if (!device->shares_memory)
            unload_from(device, module);
}
