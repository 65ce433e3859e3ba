/* Options that hold for a whole program, such as -Ktrap= and -gpu=zeroinit. Build files give them
 * when compiling, when linking, or both, so either step adds a constructor that sets them. */
#ifndef GANGWAY_DRIVER_START_CODE_H
#define GANGWAY_DRIVER_START_CODE_H

#include "driver/options.h"

bool wants_start_code(const Options *options);

/* Adds the constructor to a finished object or assembly file. */
bool join_start_code(const Options *options, const char *output);

/* Adds it to the inputs of the link. */
bool add_start_input(Options *options);

#endif
