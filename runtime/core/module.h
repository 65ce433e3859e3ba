/* The object files that are loaded, and the pointers through which their routines reach static
 * variables. The list has a lock of its own, which is taken after a device's. */
#ifndef GANGWAY_CORE_MODULE_H
#define GANGWAY_CORE_MODULE_H

#include "core/device.h"

/* Changes whenever a module comes or goes. Never zero. */
extern atomic_uint_fast64_t modules_version;

typedef struct {
    uint32_t targets; /* the set of GangwayTarget that all were built for */
    bool is_empty;
    uint64_t generation; /* changes when a module joins an empty list */
} ModuleSummary;

ModuleSummary modules_summary(void);

/* The source file of a module that was not built for the target, or null. */
const char *module_lacking(GangwayTarget target);

/* Points each module's slots at the device's copies of its variables. Expects the device's lock,
 * and waits for the device if any slot must change. */
void modules_bind(Device *device);

/* Visits the static variables that routines use, with the list's lock held. */
void modules_visit_variables(void (*visit)(const GangwayGlobal *global, void *context),
                             void *context);

static inline bool modules_are_bound(const Device *device) {
    return device->bound_table == device->table.version && device->bound_modules == modules_version;
}

void modules_visit(void (*visit)(const GangwayModule *module, void *context), void *context);

#endif
