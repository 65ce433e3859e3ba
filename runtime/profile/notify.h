/* NV_ACC_NOTIFY: a line on standard error for each event. */
#ifndef GANGWAY_PROFILE_NOTIFY_H
#define GANGWAY_PROFILE_NOTIFY_H

#include "profile/event.h"

/* A listener for the events that the environment selects, which may be none. */
Listener *notify_listener(void);

#endif
