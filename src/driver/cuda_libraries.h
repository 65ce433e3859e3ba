/* What -cudalib adds to a link: CUDA's libraries by name, and for nvlamath the wrappers round
 * LAPACK and the host's own. */
#ifndef GANGWAY_DRIVER_CUDA_LIBRARIES_H
#define GANGWAY_DRIVER_CUDA_LIBRARIES_H

#include "driver/link_files.h"

typedef struct {
    StringList first, last; /* before and after the user's own words */
    bool uses_runtime;
} LibraryWords;

/* Reports each library that is missing, with how to get it, and returns whether none is. */
bool find_cuda_libraries(const Options *options, LinkFileList files, LibraryWords *words);

#endif
