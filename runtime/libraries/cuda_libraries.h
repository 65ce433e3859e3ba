/* cuBLAS and cuSOLVER, which are opened when a program first needs them, and each GPU's handles. */
#ifndef GANGWAY_LIBRARIES_CUDA_LIBRARIES_H
#define GANGWAY_LIBRARIES_CUDA_LIBRARIES_H

#include "core/device.h"

typedef enum { CUDA_BLAS, CUDA_SOLVER, CUDA_LIBRARY_COUNT } CudaLibrary;
typedef struct CudaHandle CudaHandle;
typedef int CudaStatus; /* 0 is success */
typedef void CudaEntry(void);

/* Null, or why the library cannot be opened, and how to get it. */
const char *cuda_library_obstacle(CudaLibrary library);

/* The rest are for a library that has no obstacle. */

/* The function whose name is made of the library's prefix and these two parts. */
CudaEntry *cuda_library_entry(CudaLibrary library, const char *stem, const char *suffix);

/* These expect the device's lock, and make its context current. */
CudaHandle *cuda_library_handle(Device *device, CudaLibrary library, Stream *stream);
CudaHandle *cuda_programs_handle(Device *device); /* of cuBLAS; the program sets its stream */

void cuda_library_check(Device *device, CudaLibrary library, CudaStatus status, const char *name);

/* The values of cuBLAS's enumerations for LAPACK's letters, in upper case; -1 for a wrong one. */
int cuda_operation(char letter);
int cuda_fill_mode(char letter);
int cuda_side(char letter);
int cuda_diagonal(char letter);

#endif
