/* The routines of the module cublas that take no handle. They have BLAS's own arguments, and no way
 * to report that there is no GPU, so they look at their arrays: cuBLAS gets those of a real GPU,
 * and the host's BLAS all others. */
#include "core/failure.h"
#include "libraries/arity.h"
#include "libraries/cuda_libraries.h"
#include "libraries/residence.h"
#include "libraries/steps.h"
#include "managed/managed.h"

#include <complex.h>
#include <ctype.h>
#include <dlfcn.h>
#include <string.h>

enum { WORD_LIMIT = 16 };

/* A signature has a letter for each argument: i for an integer, a for a scalar, r and w for an
 * array that is read or written, and t, u, s and d for the options trans, uplo, side and diag. */
typedef struct {
    GangwayKernel kernel; /* named as in cuBLAS */
    const char *signature;
    CudaEntry *_Atomic on_host;
} Routine;

static bool is_array(char letter) {
    return letter == 'r' || letter == 'w';
}

/* ---- On the host ---- */

static CudaEntry *host_entry(Routine *routine) {
    if (routine->on_host)
        return routine->on_host;
    char symbol[16] = "";
    for (size_t i = 0; routine->kernel.name[i]; i++)
        symbol[i] = (char)tolower(routine->kernel.name[i]);
    symbol[strlen(symbol)] = '_';
    const void *address = dlsym(RTLD_DEFAULT, symbol);
    void *library = address ? NULL : dlopen("libblas.so.3", RTLD_LAZY);
    address = library ? dlsym(library, symbol) : address;
    if (!address)
        fail(&routine->kernel.source,
             "its arrays are not on a GPU, and the host has no BLAS (libblas.so.3)\n"
             "  put the call in host_data, or install one, such as Debian's libblas3");
    CudaEntry *entry = NULL;
    memcpy((void *)&entry, (const void *)&address, sizeof entry);
    routine->on_host = entry;
    return entry;
}

/* ---- On the device ---- */

static bool belongs_on_device(Device *device, const Routine *routine, void *const *arguments) {
    size_t on_host = 0; /* the number of such an argument, from 1 */
    size_t managed_bytes = 0;
    bool is_on_device = false;
    for (size_t i = 0; routine->signature[i]; i++) {
        if (!is_array(routine->signature[i]) || !arguments[i])
            continue;
        const Residence residence = residence_of(device, address_of(arguments[i]), 1);
        is_on_device |= residence == RESIDES_ON_DEVICE;
        if (residence == RESIDES_ON_HOST || residence == RESIDES_ON_BOTH)
            on_host = i + 1;
        else if (residence != RESIDES_ON_DEVICE)
            managed_bytes += managed_bytes_after(address_of(arguments[i]));
        if (residence == RESIDES_ON_BOTH)
            warn_if_stale(device, address_of(arguments[i]), 1, "put the call in host_data");
    }
    if (is_on_device && on_host)
        fail(device->caller,
             "some of its arrays are on the device, but argument %zu is on the host\n"
             "  name all of them in use_device",
             on_host);
    return is_on_device || (!on_host && managed_bytes >= GANGWAY_SMALLEST_STATEMENT);
}

static void translate_managed(Device *device, const Routine *routine, void **arguments) {
    for (size_t i = 0; is_managed() && routine->signature[i]; i++) {
        const char letter = routine->signature[i];
        const Address address = is_array(letter)
                                    ? managed_translate(device, NULL, address_of(arguments[i]),
                                                        letter == 'w' ? GANGWAY_MAY_WRITE : 0)
                                    : 0;
        arguments[i] = address ? pointer_to(address) : arguments[i];
    }
}

static intptr_t word_of(char kind, const void *argument) {
    if (kind == 'i')
        return *(const int32_t *)argument;
    if (!strchr("tusd", kind))
        return (intptr_t)argument;
    const char letter = (char)toupper(*(const unsigned char *)argument);
    return kind == 't'   ? cuda_operation(letter)
           : kind == 'u' ? cuda_fill_mode(letter)
           : kind == 's' ? cuda_side(letter)
                         : cuda_diagonal(letter);
}

#define AS_WORD_TYPE(index) intptr_t
#define AS_WORD(index) words[index]

/* cuBLAS takes only integers and pointers here. On x86-64 each has a word of its own, and a
 * function ignores those after its last, so one type serves for all. */
static void call_cublas(GangwayRegion *region, const Routine *routine, void *const *arguments,
                        void *result) {
    typedef CudaStatus Entry(CudaHandle *, EACH_16(AS_WORD_TYPE));
    Device *device = region_of(region)->device;
    const char *obstacle = cuda_library_obstacle(CUDA_BLAS);
    if (obstacle)
        fail(region->source, "%s", obstacle);
    intptr_t words[WORD_LIMIT] = {0};
    size_t count = 0;
    for (; routine->signature[count]; count++)
        words[count] = word_of(routine->signature[count], arguments[count]);
    words[count] = (intptr_t)result;
    Entry *entry = (Entry *)cuda_library_entry(CUDA_BLAS, routine->kernel.name, "_v2");
    CudaHandle *handle = cuda_programs_handle(device);
    begin_library_work(region, &routine->kernel);
    cuda_library_check(device, CUDA_BLAS, entry(handle, EACH_16(AS_WORD)), routine->kernel.name);
    end_library_work(region, &routine->kernel);
}

/* Returns whether the call is done. The emulated GPU's memory is open to the host's BLAS, once all
 * its work is finished; its managed memory simply comes home. That device is then left locked in
 * `held`, so that the checker does not take BLAS for the program's own host code. */
static bool try_on_device(const Routine *routine, void **arguments, void *result, Device **held) {
    const GangwaySource *source = &routine->kernel.source;
    Device *device = library_device(source, is_managed());
    if (!device)
        return false;
    GangwayRegion region;
    region_begin_on(&region, device, source, GANGWAY_COMPUTE, 0, GANGWAY_ASYNC_SYNC);
    device_lock(device, source);
    const bool belongs = belongs_on_device(device, routine, arguments);
    const bool is_real = device->operations == &cuda_operations;
    if (belongs && is_real) {
        translate_managed(device, routine, arguments);
        call_cublas(&region, routine, arguments, result);
    }
    device_unlock(device);
    gangway_end(&region);
    if (belongs && !is_real) {
        device_lock(device, source);
        queues_finish(device);
        *held = device;
    }
    return belongs && is_real;
}

static void release(Device *held) {
    if (held)
        device_unlock(held);
}

/* ---- The routines ---- */

#pragma GCC visibility push(default)

#define AS_ELEMENT(index) arguments[index]
#define DESCRIBE(title, letters, count)                                                            \
    static Routine routine = {{.source = {.function = "cublas" #title}, .name = #title},           \
                              .signature = (letters)};                                             \
    Device *held = NULL;                                                                           \
    void *arguments[] = {EACH_##count(AS_ARGUMENT)}

#define SUBROUTINE(title, letters, count, options)                                                 \
    void gangway_cublas_##title(EACH_##count(AS_PARAMETER));                                       \
    void gangway_cublas_##title(EACH_##count(AS_PARAMETER)) {                                      \
        typedef void Entry(EACH_##count(AS_PARAMETER) LENGTH_TYPES_##options);                     \
        DESCRIBE(title, letters, count);                                                           \
        if (!try_on_device(&routine, arguments, NULL, &held))                                      \
            ((Entry *)host_entry(&routine))(EACH_##count(AS_ELEMENT) LENGTHS_##options);           \
        release(held);                                                                             \
    }

#define FUNCTION(title, type, letters, count)                                                      \
    type gangway_cublas_##title(EACH_##count(AS_PARAMETER));                                       \
    type gangway_cublas_##title(EACH_##count(AS_PARAMETER)) {                                      \
        typedef type Entry(EACH_##count(AS_PARAMETER));                                            \
        DESCRIBE(title, letters, count);                                                           \
        type result = 0;                                                                           \
        if (!try_on_device(&routine, arguments, &result, &held))                                   \
            result = ((Entry *)host_entry(&routine))(EACH_##count(AS_ELEMENT));                    \
        release(held);                                                                             \
        return result;                                                                             \
    }

#define REAL(stem, ...) SUBROUTINE(S##stem, __VA_ARGS__) SUBROUTINE(D##stem, __VA_ARGS__)
#define COMPLEX(stem, ...) SUBROUTINE(C##stem, __VA_ARGS__) SUBROUTINE(Z##stem, __VA_ARGS__)
#define ALL(stem, ...) REAL(stem, __VA_ARGS__) COMPLEX(stem, __VA_ARGS__)

/* NOLINTBEGIN(readability-function-size): BLAS fixes the parameters */
/* clang-format off */
ALL(axpy, "iariwi", 6, 0)
ALL(copy, "iriwi", 5, 0)
ALL(swap, "iwiwi", 5, 0)
ALL(scal, "iawi", 4, 0)
SUBROUTINE(Csscal, "iawi", 4, 0)
SUBROUTINE(Zdscal, "iawi", 4, 0)
FUNCTION(Sdot, float, "iriri", 5)
FUNCTION(Ddot, double, "iriri", 5)
FUNCTION(Cdotc, float complex, "iriri", 5)
FUNCTION(Cdotu, float complex, "iriri", 5)
FUNCTION(Zdotc, double complex, "iriri", 5)
FUNCTION(Zdotu, double complex, "iriri", 5)
FUNCTION(Snrm2, float, "iri", 3)
FUNCTION(Dnrm2, double, "iri", 3)
FUNCTION(Scnrm2, float, "iri", 3)
FUNCTION(Dznrm2, double, "iri", 3)
FUNCTION(Sasum, float, "iri", 3)
FUNCTION(Dasum, double, "iri", 3)
FUNCTION(Scasum, float, "iri", 3)
FUNCTION(Dzasum, double, "iri", 3)
FUNCTION(Isamax, int32_t, "iri", 3)
FUNCTION(Idamax, int32_t, "iri", 3)
FUNCTION(Icamax, int32_t, "iri", 3)
FUNCTION(Izamax, int32_t, "iri", 3)
ALL(gemv, "tiiaririawi", 11, 1)
REAL(ger, "iiaririwi", 9, 0)
COMPLEX(geru, "iiaririwi", 9, 0)
COMPLEX(gerc, "iiaririwi", 9, 0)
REAL(symv, "uiaririawi", 10, 1)
COMPLEX(hemv, "uiaririawi", 10, 1)
ALL(trsv, "utdiriwi", 8, 3)
ALL(gemm, "ttiiiaririawi", 13, 2)
ALL(symm, "suiiaririawi", 12, 2)
COMPLEX(hemm, "suiiaririawi", 12, 2)
ALL(syrk, "utiiariawi", 10, 2)
COMPLEX(herk, "utiiariawi", 10, 2)
ALL(trsm, "sutdiiariwi", 11, 4)

CudaHandle *gangway_cublas_handle(void);
int32_t gangway_cublas_succeed(void);
/* clang-format on */
/* NOLINTEND(readability-function-size) */

#pragma GCC visibility pop

/* cublasGetHandle: the one that the routines above use, or null if there is no real GPU. */
CudaHandle *gangway_cublas_handle(void) {
    static const GangwaySource source = {.function = "cublasGetHandle"};
    Device *device = library_device(&source, true);
    if (!device || device->operations != &cuda_operations)
        return NULL;
    const char *obstacle = cuda_library_obstacle(CUDA_BLAS);
    if (obstacle)
        fail(&source, "%s", obstacle);
    device_lock(device, &source);
    CudaHandle *handle = cuda_programs_handle(device);
    device_unlock(device);
    return handle;
}

/* cublasInit and cublasShutdown: the handle is made on first use, and lasts. */
int32_t gangway_cublas_succeed(void) {
    return 0;
}
