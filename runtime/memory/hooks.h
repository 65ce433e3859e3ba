/* What regions and launches ask of the data environment. Each call expects the device's lock, and
 * a device with memory of its own. */
#ifndef GANGWAY_MEMORY_HOOKS_H
#define GANGWAY_MEMORY_HOOKS_H

#include "core/region.h"

/* Makes present whatever gangway_declare has been given since the last call for this device. A
 * load and a compare if there is nothing. */
void declarations_apply(Device *device);
bool declarations_are_applied(const Device *device); /* needs no lock */

/* A kernel with these flags (a set of GangwayKernelFlag) is about to be launched. */
void data_note_launch(Device *device, uint32_t kernel_flags);

/* Copies host bytes, as they are now, to the device in the queue's order. */
void upload_snapshot(Queue *queue, Address device_address, const void *host, size_t size,
                     const char *name);

#endif
