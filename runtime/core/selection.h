/* Which device each host thread uses. A kind of device is its table of operations. region.h
 * declares current_device and numbered_device. None of these calls expects a lock. */
#ifndef GANGWAY_CORE_SELECTION_H
#define GANGWAY_CORE_SELECTION_H

#include "core/region.h"

/* The kind that a device type means now, which may have no devices; null if Gangway has none. */
const DeviceOperations *kind_of_type(acc_device_t type);

/* Zero unless the program was built for the kind, which may be null. */
int kind_device_count(const DeviceOperations *kind);

/* As kind_of_type, but fails with the reason and the remedy if there is no such device. */
const DeviceOperations *required_kind(const GangwaySource *caller, acc_device_t type);

/* The device, which need not be open. Fails if there is none. */
Device *required_device(const GangwaySource *caller, const DeviceOperations *kind, int64_t number);

/* The number that the calling thread uses among the devices of this kind. */
int selected_number(const DeviceOperations *kind);

void select_kind(const DeviceOperations *kind);

/* A negative number restores the default. With no kind, the number serves for all. */
void select_number(const GangwaySource *caller, const DeviceOperations *kind, int64_t number);

/* Opens a device, and leaves the calling thread's choice as it is. */
Device *opened_device(const GangwaySource *caller, Device *device);

/* The device that the calling thread last used, unless it has since chosen another; or null. */
Device *last_device(void);

/* Runs regions whose `if` or `self` clause keeps them on the calling thread. */
Device *host_device(void);

#endif
