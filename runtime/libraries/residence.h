/* Where the arrays are that a program passes to a library, or names in an array statement. */
#ifndef GANGWAY_LIBRARIES_RESIDENCE_H
#define GANGWAY_LIBRARIES_RESIDENCE_H

#include "core/region.h"

typedef enum {
    RESIDES_ON_HOST,
    RESIDES_ON_BOTH,   /* a host address that is present */
    RESIDES_MANAGED,   /* with all its pages at home */
    RESIDES_AWAY,      /* managed, and the device has some of its pages */
    RESIDES_ON_DEVICE, /* a device address */
} Residence;

/* The calling thread's device if that is a GPU, else null. Starting a GPU takes a while, so unless
 * `starts` says so the answer is null until one is open. Needs no lock. */
Device *library_device(const GangwaySource *source, bool starts);

/* The rest expect the device's lock. */

Residence residence_of(Device *device, Address address, size_t size);

/* Host code is about to read these bytes. Warns, once in a run, if they are present and a kernel
 * may have changed the device's copy since the two last agreed. */
void warn_if_stale(Device *device, Address address, size_t size, const char *remedy);

/* Says once in a run for each obstacle that the device's caller does without the library. */
void warn_of_obstacle(Device *device, const char *consequence, const char *obstacle);

#endif
