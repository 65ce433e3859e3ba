/* The name under which programs written for PGI's compilers include the OpenACC routines. */
#ifndef GANGWAY_ACCEL_H
#define GANGWAY_ACCEL_H

#include "openacc.h"

#endif
