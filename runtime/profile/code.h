/* Addresses in the program's code, in forms that mean something outside the process. */
#ifndef GANGWAY_PROFILE_CODE_H
#define GANGWAY_PROFILE_CODE_H

#include "core/public.h"

/* The ledger's form of code: for one address, and for the calls that this thread is in, through any
 * signal handler. They expect the ledger's lock, which guards their text, and use little stack. */
const char *describe_address(Address address);
const char *describe_calls(void);

/* The first walk of a stack loads a library, which a fault handler may not do. */
void prepare_to_describe_calls(void);

/* The name of the function at this address, or else the address. The caller frees it. */
char *name_function(Address address);

#endif
