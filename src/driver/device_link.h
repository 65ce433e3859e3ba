/* Finding the definition of each routine that a linked file calls across units, and joining the
 * GPU code of callers and callees. */
#ifndef GANGWAY_DRIVER_DEVICE_LINK_H
#define GANGWAY_DRIVER_DEVICE_LINK_H

#include "driver/link_files.h"
#include "driver/linkable.h"

typedef struct {
    LinkableList own;     /* the units that went into the output */
    LinkableList joined;  /* those that call across units, and all that they reach */
    StringList libraries; /* the arguments for the shared libraries that they call into */
    LIST(Import) missing;
} Resolution;

/* Reads the output of a link. Returns false if it reported an error; a missing routine is none. */
bool resolve_routines(Resolution *resolution, const char *output, LinkFileList files);

void report_missing_routines(const Resolution *resolution);

/* Writes the assembly to add to the link: finished GPU images for the callers, and the records of
 * what was taken from libraries, which a later link against the output may need. */
bool write_joined_code(const Resolution *resolution, const GpuOptions *options, const char *path);

#endif
