/* Parts of the host's memory whose bounds are known without a system call. */
#ifndef GANGWAY_CORE_HOST_MEMORY_H
#define GANGWAY_CORE_HOST_MEMORY_H

#include "core/range.h"

/* Empty if the system does not say. */
Range thread_stack(void);

/* Whether it is in the calling thread's frames, the executable or the heap that follows it. Other
 * host memory can only be told from a GPU's by asking the driver. */
bool is_plainly_on_host(Address address);

#endif
