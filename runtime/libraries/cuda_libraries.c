/* Finds cuBLAS and cuSOLVER for the driver's version of CUDA, and keeps their handles. */
#include "libraries/cuda_libraries.h"

#include "core/failure.h"
#include "core/settings.h"
#include "device/cuda_state.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NEWEST_CUDA = 13, OLDEST_CUDA = 12 };

typedef struct {
    const char *title, *name, *prefix;
    const char *suffix; /* of the functions for handles */
    int lag;            /* of its file's version behind CUDA's */
    bool is_tried;
    void *file;
    char obstacle[512];
    CudaHandle *handles[DEVICE_LIMIT];
} Library;

static Library libraries[CUDA_LIBRARY_COUNT] = {
    [CUDA_BLAS] = {"cuBLAS", "cublas", "cublas", "_v2", .lag = 0},
    [CUDA_SOLVER] = {"cuSOLVER", "cusolver", "cusolverDn", "", .lag = 1},
};
static pthread_mutex_t opening_lock = PTHREAD_MUTEX_INITIALIZER;

/* ---- Opening ---- */

static void *open_under(const char *root, const Library *library, const char *file) {
    char own_folder[32];
    (void)snprintf(own_folder, sizeof own_folder, "nvidia/%s/lib", library->name);
    /* The layouts of the toolkit, of conda, and of NVIDIA's Python packages. */
    const char *const folders[] = {"lib64", "lib", ".", own_folder, "nvidia/cu13/lib"};
    void *opened = NULL;
    for (size_t i = 0; root && *root && !opened && i < COUNT_OF(folders); i++) {
        char path[PATH_MAX];
        if (snprintf(path, sizeof path, "%s/%s/%s", root, folders[i], file) < PATH_MAX)
            opened = dlopen(path, RTLD_LAZY);
    }
    return opened;
}

static void *open_version(const Library *library, int version) {
    char file[32];
    (void)snprintf(file, sizeof file, "lib%s.so.%d", library->name, version - library->lag);
    const char *chosen = getenv("GANGWAY_CUDA_HOME");
    if (chosen && *chosen)
        return open_under(chosen, library, file);
    const char *const roots[] = {getenv("CUDA_HOME"), getenv("CUDA_PATH"), getenv("CONDA_PREFIX"),
                                 "/usr/local/cuda", "/opt/cuda"};
    void *opened = dlopen(file, RTLD_LAZY);
    for (size_t i = 0; !opened && i < COUNT_OF(roots); i++)
        opened = open_under(roots[i], library, file);
    return opened;
}

static void open_library(Library *library) {
    int driver = 0;
    (void)gangway_cuda.version(&driver);
    const int newest = driver / 1000 >= NEWEST_CUDA ? NEWEST_CUDA : OLDEST_CUDA;
    for (int version = newest; !library->file && version >= OLDEST_CUDA; version--)
        library->file = open_version(library, version);
    if (!library->file)
        (void)snprintf(library->obstacle, sizeof library->obstacle,
                       "%s (lib%s.so.%d) was not found\n  install the CUDA %d toolkit, or run "
                       "'pip install --target FOLDER nvidia-%s-cu12'; then name its folder in "
                       "GANGWAY_CUDA_HOME",
                       library->title, library->name, newest - library->lag, newest, library->name);
    library->is_tried = true;
}

const char *cuda_library_obstacle(CudaLibrary library) {
    Library *own = &libraries[library];
    pthread_mutex_lock(&opening_lock);
    if (!own->is_tried)
        open_library(own);
    pthread_mutex_unlock(&opening_lock);
    return own->file ? NULL : own->obstacle;
}

CudaEntry *cuda_library_entry(CudaLibrary library, const char *stem, const char *suffix) {
    const Library *own = &libraries[library];
    char name[64];
    (void)snprintf(name, sizeof name, "%s%s%s", own->prefix, stem, suffix);
    const void *address = dlsym(own->file, name);
    if (!address)
        fail(NULL, "this version of %s has no %s", own->title, name);
    CudaEntry *entry = NULL;
    memcpy((void *)&entry, (const void *)&address, sizeof entry);
    return entry;
}

/* ---- Handles ---- */

/* A kernel's fault makes every later call fail, so that is looked for first. */
void cuda_library_check(Device *device, CudaLibrary library, CudaStatus status, const char *name) {
    if (status == 0)
        return;
    queues_finish(device);
    char reason[96];
    (void)snprintf(reason, sizeof reason, "%s returned status %d, with %zu bytes of memory free",
                   libraries[library].title, status, device->operations->free_memory(device));
    device_failed(device, name, reason);
}

static CudaHandle *handle_in(CudaHandle **slot, Device *device, CudaLibrary library) {
    typedef CudaStatus Create(CudaHandle **);
    cuda_enter(device);
    if (*slot)
        return *slot;
    pool_trim(&device->memory);
    Create *create = (Create *)cuda_library_entry(library, "Create", libraries[library].suffix);
    cuda_library_check(device, library, create(slot), "starting a library");
    return *slot;
}

CudaHandle *cuda_library_handle(Device *device, CudaLibrary library, Stream *stream) {
    typedef CudaStatus SetStream(CudaHandle *, Stream *);
    Library *own = &libraries[library];
    CudaHandle *handle = handle_in(&own->handles[device->number], device, library);
    SetStream *set_stream = (SetStream *)cuda_library_entry(library, "SetStream", own->suffix);
    cuda_library_check(device, library, set_stream(handle, stream), "choosing a stream");
    return handle;
}

CudaHandle *cuda_programs_handle(Device *device) {
    static CudaHandle *handles[DEVICE_LIMIT];
    return handle_in(&handles[device->number], device, CUDA_BLAS);
}

/* ---- Enumerations ---- */

static int place_among(const char *letters, char letter) {
    const char *found = letter ? strchr(letters, letter) : NULL;
    return found ? (int)(found - letters) : -1;
}

int cuda_operation(char letter) {
    return place_among("NTC", letter);
}

int cuda_fill_mode(char letter) {
    return place_among("LU", letter);
}

int cuda_side(char letter) {
    return place_among("LR", letter);
}

int cuda_diagonal(char letter) {
    return place_among("NU", letter);
}
