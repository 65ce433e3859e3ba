/* Where things are: Gangway's own files, which lie beside the running program wherever the tree
 * has been moved, the host compiler, and CUDA's libraries. */
#ifndef GANGWAY_DRIVER_INSTALLATION_H
#define GANGWAY_DRIVER_INSTALLATION_H

#include "driver/words.h"

/* Under the folder that holds bin/. */
const char *installed_path(const char *relative);

/* The headers and Fortran modules that the compiler adds to every search path. */
const char *header_folder(void);

const char *host_compiler(bool is_cplusplus);
const char *fortran_compiler(void);

/* The root of a CUDA toolkit with headers, or null. */
const char *cuda_toolkit(void);

typedef struct {
    void *handle; /* null if it was not found */
    int major;    /* the version in its file's name */
    const char *path;
} CudaLibrary;

/* Opens lib<name>.so.13 or .12; with a `major` other than 0, only that version. */
CudaLibrary open_cuda_library(const char *name, int major);

/* Stores a function's address in `*function`, and returns whether the library has it. */
bool find_function(void *library, const char *name, void *function);

/* Where a new copy of NVRTC goes: in the tree if this user may write there, else in their home. */
const char *folder_for_nvrtc(void);

/* One sentence for a user who has no NVRTC or nvJitLink. */
const char *how_to_get_nvrtc(void);

#endif
