/* The specification's tool interface: which callbacks are registered, and loading tools. */
#ifndef GANGWAY_PROFILE_CALLBACKS_H
#define GANGWAY_PROFILE_CALLBACKS_H

#include "core/public.h"

/* Calls acc_register_library in the program, and in each library of ACC_PROFLIB. */
void callbacks_load_tools(void);

/* Calls those that are registered and enabled for the event. */
void callbacks_run(acc_callback_info *general, acc_event_info *details, acc_api_info *api);

/* The event whose callback this thread is in, or acc_ev_none. */
acc_event_t running_callback(void);

#endif
