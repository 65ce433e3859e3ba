/* Strips: scattered pages of an array, such as those of its first and last columns, that the host
 * uses between one kernel and the next. Changing so many guards costs more than moving the pages.
 * So they stay open, each with a copy of what the device has: those that differ from it are sent
 * before a kernel, and all are merged after one that may write them. All calls expect the lock. */
#ifndef GANGWAY_MANAGED_STRIPS_H
#define GANGWAY_MANAGED_STRIPS_H

#include "managed/groups.h"
#include "managed/mirror.h"

/* The current claim needs this array for a kernel. Makes, keeps or ends its strip, and says whether
 * it has one. */
bool strips_claim(Mirror *mirror, SpanUse *use, Access access);

/* Those with a page in this range become ordinary pages of the host. */
void strips_end(Pages pages);

/* For the strips of the current claim, round its launch. */
void strips_send(Mirror *mirror);
void strips_merge(void);

#endif
