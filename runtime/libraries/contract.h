/* What the object that -cudalib=nvlamath links into a program knows of the runtime. Programs keep
 * that object, so this only grows, as gangway/interface.h does. */
#ifndef GANGWAY_LIBRARIES_CONTRACT_H
#define GANGWAY_LIBRARIES_CONTRACT_H

#include "core/public.h"

#pragma GCC visibility push(default)
#include "gangway/libraries.h"
#pragma GCC visibility pop

typedef enum {
    GANGWAY_GEMM,
    GANGWAY_GETRF,
    GANGWAY_GETRS,
    GANGWAY_GESV,
    GANGWAY_POTRF,
    GANGWAY_POTRS,
    GANGWAY_POSV,
    GANGWAY_GEQRF,
    GANGWAY_ORMQR, /* also unmqr */
    GANGWAY_GESVD,
    GANGWAY_SYEVD, /* also heevd */
} GangwayRoutine;

/* Calls a routine of the host's LAPACK. Fortran passes every argument by its address. */
typedef void GangwayHostRoutine(void *const *arguments);
typedef GangwayHostRoutine *const GangwayHostRow[4]; /* by GangwayPrecision */

#pragma GCC visibility push(default)

/* `host` has a row for each GangwayRoutine, and there are 18 arguments, the last of them null. With
 * `takes_present`, a host address that is present stands for the device's copy. */
void gangway_lapack(GangwayRoutine routine, GangwayPrecision precision, const GangwayHostRow *host,
                    void *const *arguments, bool takes_present);

/* Registers the module if there is no other, so that a program with no regions has the targets
 * that its link named. Returns whether it did. */
bool gangway_register_if_first(GangwayModule *module);

#pragma GCC visibility pop

#endif
