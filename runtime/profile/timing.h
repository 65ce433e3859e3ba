/* The time that devices spend on kernels and transfers, and idle between them. A GPU's timers are
 * read later, while it has other work, so that timing makes the host wait for nothing. */
#ifndef GANGWAY_PROFILE_TIMING_H
#define GANGWAY_PROFILE_TIMING_H

#include "profile/event.h"
#include "profile/ledger.h"

/* These four expect the device's lock, and not the ledger's. The events are a pair. */
Timer *timing_start(const Event *event);
void timing_stop(const Event *event, Timer *timer, Tally *tally, uint64_t bytes);

/* Enters a transfer that came with its interval, after the work that it followed. */
void timing_enter_finished(const Event *event, Tally *tally);

/* Enters the work that is known to be done; with `is_drained`, all of it is. */
void timing_collect(Device *device, bool is_drained);

/* Enters one piece of work. Expects the ledger's lock. */
void timing_note_work(Tally *tally, Interval interval);

#endif
