/* The files of the modules that one Fortran source defines. gfortran writes them, and each then
 * gets its supplement as a second gzip member. */
#ifndef GANGWAY_DRIVER_MODULE_FILES_H
#define GANGWAY_DRIVER_MODULE_FILES_H

#include "driver/process.h"
#include "front/fortran/front.h"

#include <time.h>

typedef struct {
    const char *path;
    const char *supplement;
    Bytes earlier; /* what the file held before the compilation */
    struct timespec modified;
} ModuleFile;

typedef LIST(ModuleFile) ModuleFileList;

/* Before gfortran runs. A null folder is the current one. */
ModuleFileList note_module_files(FModuleOutputList outputs, const char *folder);

/* After it has succeeded. A file that ends up as it was keeps its time, so make rebuilds nothing.
 */
bool complete_module_files(ModuleFileList files);

/* After it has failed: removes the files that it left without their supplements. */
void discard_module_files(ModuleFileList files);

#endif
