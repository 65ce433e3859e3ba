/* do concurrent in host code: as a compute construct under -stdpar, and in the forms that gfortran
 * cannot read. */
#ifndef GANGWAY_FRONT_FORTRAN_HOST_CONCURRENT_H
#define GANGWAY_FRONT_FORTRAN_HOST_CONCURRENT_H

#include "front/fortran/host/host.h"

/* localities.c. It refuses a loop whose lists break a rule; `scope` is the one round the loop. */
void f_check_localities(FScope *scope, FStatement *loop);

/* gfortran reports the impure calls of a loop, except those in its blocks, which this does. */
void f_check_calls_in_blocks(FScope *scope, FStatement *loop);

/* plain_loops.c: adds to the front's plain_loops those of the unit and of its procedures. */
void f_make_plain_loops(FFront *front, FUnit *unit);

/* stdpar.c. The first puts an implied kernels directive round each outermost loop of the unit that
 * a device can run. The second makes device code of a pure procedure that no supplement carries. */
void f_imply_regions(const FFront *front, FScope *scope);
void f_export_pure_procedure(const FFront *front, FUnit *procedure);

#endif
