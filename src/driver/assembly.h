/* For -S: the assembly files of a unit's parts, as one file. */
#ifndef GANGWAY_DRIVER_ASSEMBLY_H
#define GANGWAY_DRIVER_ASSEMBLY_H

#include "driver/words.h"

/* The first file is the host's, and the only one with debugging information. An output of "-" is
 * standard output. */
bool join_assembly(StringList files, const char *output);

#endif
