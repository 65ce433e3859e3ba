/* CUDA Fortran in a file with an ordinary suffix, where gfortran would only see wrong syntax. */
#ifndef GANGWAY_DRIVER_CUDA_FORTRAN_H
#define GANGWAY_DRIVER_CUDA_FORTRAN_H

#include "driver/compile.h"

/* After a failure, names it as the cause. After a success under -cuda, warns of its lines that
 * passed as comments. */
void report_cuda_fortran(const Compilation *compilation, bool was_compiled);

#endif
