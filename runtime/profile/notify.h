/* NV_ACC_NOTIFY: a line on standard error for each event. */
#ifndef GANGWAY_PROFILE_NOTIFY_H
#define GANGWAY_PROFILE_NOTIFY_H

#include "profile/event.h"

/* Listens to the events that the environment selects, which may be none. */
void notify_start(void);

/* Its directive, as in "enter data". */
const char *region_name(const GangwayRegion *region);

#endif
