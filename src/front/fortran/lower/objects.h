/* The host's variables, as all the constructs and routines of a file know them. */
#ifndef GANGWAY_FRONT_FORTRAN_LOWER_OBJECTS_H
#define GANGWAY_FRONT_FORTRAN_LOWER_OBJECTS_H

#include "front/fortran/lower/lower.h"

/* The descriptor of an allocatable or pointer is an object apart from its data. Variables that the
 * linker has in one place, such as those of a common block in two procedures, are one object. */
IrHostObject *f_host_object(FShared *shared, const FSymbol *variable, bool is_descriptor);

bool f_lives_forever(const FSymbol *variable);

/* A dummy of intent(in), whose actual argument may lie in memory that cannot be written. The
 * targets of a derived type's pointers may change all the same. */
bool f_is_read_only(const FSymbol *variable);

#endif
