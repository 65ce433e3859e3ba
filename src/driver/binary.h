/* Reading objects, archives, libraries and programs. A file that is none of these has no symbols
 * and no sections. */
#ifndef GANGWAY_DRIVER_BINARY_H
#define GANGWAY_DRIVER_BINARY_H

#include "driver/process.h"

/* Whether anything in the file calls the runtime, or might: an archive that only names its
 * members, an object in gcc's intermediate form, or assembly. */
bool may_call_runtime(const char *path);

/* Whether an object, or a member of an archive, needs a symbol that starts with one of these. */
bool needs_symbol(const char *path, StringList prefixes);

/* What follows the prefix, for each symbol with that prefix that the object defines. */
StringList symbols_after(const char *object, const char *prefix);

bool is_shared_library(const char *path);
bool defines_symbol(const char *object, const char *symbol);
bool exports_symbol(const char *library, const char *symbol);

/* No bytes if there is no such section. */
Bytes read_section(const char *path, const char *name);

#endif
