/* The file that gfortran's preprocessor is given. */
#ifndef GANGWAY_DRIVER_FORTRAN_SOURCE_H
#define GANGWAY_DRIVER_FORTRAN_SOURCE_H

#include "driver/compile.h"

/* A copy of the source with each preprocessor directive moved to the first column; null if they
 * are all there. */
const char *unindented_source(const Compilation *compilation);

/* Makes the rule for make, if there is one, name the source instead of that copy. */
bool restore_source_name(const Compilation *compilation);

/* Refuses a file whose lines end in CR alone, which gfortran would read as one line. */
bool check_line_ends(const Compilation *compilation);

/* The line that gives the text after it this file's name. */
const char *line_marker(const char *path);

#endif
