/* A stored profile: a Chrome trace, whose member "gangway" has the version and the totals. */
#ifndef GANGWAY_GWPROF_TRACE_H
#define GANGWAY_GWPROF_TRACE_H

#include "gwprof/profile.h"

void write_trace(FILE *stream, const Profile *profile);

/* Adds the file's processes. Reports why if it cannot, and returns false. */
bool read_trace(Profile *profile, const char *path);

#endif
