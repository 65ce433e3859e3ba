/* -Mprof=func and -Minstrument: the hooks that the host compiler calls round each function. */
#ifndef GANGWAY_PROFILE_FUNCTIONS_H
#define GANGWAY_PROFILE_FUNCTIONS_H

/* Between these the thread is in the runtime, and its function's own time stands still. */
void functions_pause(void);
void functions_resume(void);

#endif
