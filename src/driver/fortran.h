/* Compiling one Fortran file, with or without OpenACC, in any mode. */
#ifndef GANGWAY_DRIVER_FORTRAN_H
#define GANGWAY_DRIVER_FORTRAN_H

#include "driver/compile.h"

bool compile_fortran(const Compilation *compilation);

/* Records the remarks of -Minfo=intensity. */
void remark_on_fortran_file(const Compilation *compilation);

#endif
