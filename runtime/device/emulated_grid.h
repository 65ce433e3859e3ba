/* The emulated GPU's processor, which runs one grid at a time on the calling thread. */
#ifndef GANGWAY_DEVICE_EMULATED_GRID_H
#define GANGWAY_DEVICE_EMULATED_GRID_H

#include "core/public.h"

typedef struct Processor Processor;

Processor *processor_create(uint64_t seed, size_t stack_size);

/* Returns null, or the fault that stopped the kernel. The shape must be within the limits. */
const char *processor_run(Processor *processor, const GangwayKernel *kernel,
                          const GangwayShape *shape, const void *arguments);

bool processor_is_running(void); /* on this thread */

/* From a signal handler: stops the kernel that this thread is running, or returns if it has none.
 */
void processor_interrupt(const char *fault);

#endif
