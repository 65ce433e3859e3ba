/* Runs the program that is to be profiled. */
#ifndef GANGWAY_GWPROF_RUN_H
#define GANGWAY_GWPROF_RUN_H

#include "gwprof/profile.h"

typedef struct {
    bool has_started;
    int status; /* as a shell would give it */
    int signal; /* that ended it, or 0 */
} Outcome;

/* Adds every process of the command that uses libgangway. Signals that would end gwprof meanwhile
 * go to the program instead. */
Outcome run_profiled(Profile *profile, char **command);

#endif
