/* Names the component when a kernel follows a pointer that has no target on the device. All calls
 * expect the device's lock. */
#ifndef GANGWAY_MEMORY_UNMAPPED_H
#define GANGWAY_MEMORY_UNMAPPED_H

#include "core/region.h"

/* The region is about to launch this kernel. */
void unmapped_note_launch(const Region *region, const GangwayKernel *kernel);

/* For a kernel that faulted: ends the program if such a pointer was within its reach. */
void unmapped_explain(Device *device, const GangwayKernel *kernel, const char *fault);

/* The host is about to upload a range: its values replace those that were made to fault. */
void unmapped_restore(PresentTable *table, Mapping *mapping, Address start, Address end);

#endif
