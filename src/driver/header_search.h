/* Where libclang looks for system headers. */
#ifndef GANGWAY_DRIVER_HEADER_SEARCH_H
#define GANGWAY_DRIVER_HEADER_SEARCH_H

#include "driver/words.h"

/* All the folders, in order, for a host compiler with the user's options. */
StringList libclang_search_path(StringList compiler, bool is_cplusplus);

#endif
