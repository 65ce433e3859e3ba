/* The second half of a compilation: from a translated unit to one object. */
#ifndef GANGWAY_DRIVER_PARTS_H
#define GANGWAY_DRIVER_PARTS_H

#include "driver/compile.h"

/* `companion` is C that goes after the launch text. */
bool build_parts(const Compilation *compilation, const IrUnit *unit, Bytes host_text,
                 const char *companion);

/* For -###: shows the commands for a unit that has every part that its targets allow. */
bool show_parts(const Compilation *compilation);

#endif
