/* -Mprof=func and -Minstrument: the hooks that the host compiler calls round each function. */
#ifndef GANGWAY_PROFILE_FUNCTIONS_H
#define GANGWAY_PROFILE_FUNCTIONS_H

#include <stdint.h>

/* Between these the thread is in the runtime, and its function's own time stands still. */
void functions_pause(int64_t now);
void functions_resume(int64_t now);

#endif
