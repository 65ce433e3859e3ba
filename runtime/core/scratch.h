/* The end of what a region set aside for one launch: scratch memory, counters and results. */
#ifndef GANGWAY_CORE_SCRATCH_H
#define GANGWAY_CORE_SCRATCH_H

#include "core/region.h"

/* On a GPU, once the launch is queued; its results become due. Expects the device's lock. */
void scratch_release(Region *state);

/* On a device that shares the host's memory, once the launch is done. */
void scratch_release_host(Region *state);

/* Makes scratch of the lasting block at this address; with a null one, of all. */
void scratch_end_lasting(Region *state, const void *only);

#endif
