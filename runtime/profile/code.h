/* Addresses in the program's code, in forms that mean something outside the process. */
#ifndef GANGWAY_PROFILE_CODE_H
#define GANGWAY_PROFILE_CODE_H

#include "core/public.h"

enum { CODE_TEXT_SIZE = 4096 };

/* These write the ledger's form of code: for one address, and for an instruction that this thread
 * has stopped at, with the calls that led there. */
void describe_address(Address address, char text[CODE_TEXT_SIZE]);
void describe_calls(Address instruction, char text[CODE_TEXT_SIZE]);

/* The first walk of a stack loads a library, which a fault handler may not do. */
void prepare_to_describe_calls(void);

/* The name of the function at this address, or else the address. The caller frees it. */
char *name_function(Address address);

#endif
