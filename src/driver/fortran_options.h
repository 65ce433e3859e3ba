/* What a command line says about one Fortran file, for the front end and for gfortran. */
#ifndef GANGWAY_DRIVER_FORTRAN_OPTIONS_H
#define GANGWAY_DRIVER_FORTRAN_OPTIONS_H

#include "driver/compile.h"
#include "front/fortran/front.h"

bool is_fixed_form(const Compilation *compilation);
bool is_preprocessed(const Compilation *compilation);

const FOptions *fortran_front_options(const Compilation *compilation);

/* Reports the options of gfortran's that regions and routines would not follow. */
void check_options_for_regions(const Options *options);

/* gfortran with the file's source form and the user's options of these roles, besides those for the
 * language and the code. It writes modules to the folder, or here if that is null. */
StringList fortran_command(const Compilation *compilation, Roles roles, const char *modules);

/* gfortran with the front end's host text as its input, and as yet no output. */
StringList fortran_host_command(const Compilation *compilation, const char *path);

#endif
