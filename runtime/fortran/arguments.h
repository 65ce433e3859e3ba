/* The arguments of the Fortran routines, which arrive as the C descriptors of Fortran 2018. An
 * absent one is null. `routine` is the name to fail under. */
#ifndef GANGWAY_FORTRAN_ARGUMENTS_H
#define GANGWAY_FORTRAN_ARGUMENTS_H

#include "core/public.h"

#include <ISO_Fortran_binding.h>

typedef const CFI_cdesc_t *Argument;

typedef struct {
    void *address;
    size_t bytes;
} Extent;

/* These fail unless the argument is one integer, of any kind, whose value fits. */
int64_t wide_integer(const char *routine, Argument argument);
int small_integer(const char *routine, Argument argument);
size_t byte_count(const char *routine, Argument argument);

/* The same for one element of a vector of integers, counted from 0. */
int integer_element(const char *routine, Argument vector, int index);

/* The bytes from the start of the data; all of it if `bytes` is absent. Fails if it has gaps. */
Extent extent_of(const char *routine, Argument data, Argument bytes);

/* acc_async_sync if it is absent. */
int queue_or_sync(const char *routine, Argument queue);

#endif
