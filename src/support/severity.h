/* Messages whose weight depends on what was asked for: departures from the specification, and the
 * faults of code that is only being tried. diagnostic.c prints them. */
#ifndef GANGWAY_SUPPORT_SEVERITY_H
#define GANGWAY_SUPPORT_SEVERITY_H

#include "support/diagnostic.h"

/* A warning, or an error once departures are refused. */
void report_departure(Position position, const char *format, ...) PRINTF_LIKE(2, 3);
void refuse_departures(void);

/* Between these two, messages are neither printed nor counted. The second gives the first error
 * with its line, or null if there was none. Trials do not nest. */
void begin_trial(void);
const char *end_trial(void);

#endif
