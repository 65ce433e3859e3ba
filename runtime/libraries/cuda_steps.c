/* Steps on a real GPU: the calls of cuBLAS and cuSOLVER. The four precisions of a function differ
 * only in what its pointers point at, so they share a type, in which device pointers are addresses.
 */
#include "libraries/cuda_libraries.h"
#include "libraries/steps.h"

#include <stdio.h>

/* A step's function, or the one that sizes its workspace, and the handle to call it with. */
typedef struct {
    CudaEntry *entry;
    CudaHandle *handle;
} Callee;

typedef CudaStatus Sizer(Callee callee, const Step *step, int *count);
typedef CudaStatus Runner(Callee callee, const Step *step);

/* ---- cuBLAS ---- */

static CudaStatus gemm(Callee callee, const Step *step) {
    typedef CudaStatus Entry(CudaHandle *, int, int, int, int, int, const Factor *, Address, int,
                             Address, int, const Factor *, Address, int);
    return ((Entry *)callee.entry)(callee.handle, cuda_operation(step->letters[0]),
                                   cuda_operation(step->letters[1]), step->m, step->n, step->k,
                                   &step->alpha, step->a.address, step->a.leading, step->b.address,
                                   step->b.leading, &step->beta, step->c.address, step->c.leading);
}

static CudaStatus geam(Callee callee, const Step *step) {
    typedef CudaStatus Entry(CudaHandle *, int, int, int, int, const Factor *, Address, int,
                             const Factor *, Address, int, Address, int);
    const Factor one = make_factor(step->precision, 1, 0);
    const Factor zero = make_factor(step->precision, 0, 0);
    return ((Entry *)callee.entry)(callee.handle, cuda_operation(step->letters[0]),
                                   cuda_operation('N'), step->m, step->n, &one, step->a.address,
                                   step->a.leading, &zero, step->c.address, step->c.leading,
                                   step->c.address, step->c.leading);
}

/* ---- cuSOLVER ---- */

static CudaStatus size_by_shape(Callee callee, const Step *step, int *count) {
    typedef CudaStatus Entry(CudaHandle *, int, int, Address, int, int *);
    return ((Entry *)callee.entry)(callee.handle, step->m, step->n, step->a.address,
                                   step->a.leading, count);
}

static CudaStatus getrf(Callee callee, const Step *step) {
    typedef CudaStatus Entry(CudaHandle *, int, int, Address, int, Address, Address, Address);
    return ((Entry *)callee.entry)(callee.handle, step->m, step->n, step->a.address,
                                   step->a.leading, step->work, step->list, step->info);
}

static CudaStatus getrs(Callee callee, const Step *step) {
    typedef CudaStatus Entry(CudaHandle *, int, int, int, Address, int, Address, Address, int,
                             Address);
    return ((Entry *)callee.entry)(callee.handle, cuda_operation(step->letters[0]), step->n,
                                   step->k, step->a.address, step->a.leading, step->list,
                                   step->b.address, step->b.leading, step->info);
}

static CudaStatus size_potrf(Callee callee, const Step *step, int *count) {
    typedef CudaStatus Entry(CudaHandle *, int, int, Address, int, int *);
    return ((Entry *)callee.entry)(callee.handle, cuda_fill_mode(step->letters[0]), step->n,
                                   step->a.address, step->a.leading, count);
}

static CudaStatus potrf(Callee callee, const Step *step) {
    typedef CudaStatus Entry(CudaHandle *, int, int, Address, int, Address, int, Address);
    return ((Entry *)callee.entry)(callee.handle, cuda_fill_mode(step->letters[0]), step->n,
                                   step->a.address, step->a.leading, step->work, step->work_count,
                                   step->info);
}

static CudaStatus potrs(Callee callee, const Step *step) {
    typedef CudaStatus Entry(CudaHandle *, int, int, int, Address, int, Address, int, Address);
    return ((Entry *)callee.entry)(callee.handle, cuda_fill_mode(step->letters[0]), step->n,
                                   step->k, step->a.address, step->a.leading, step->b.address,
                                   step->b.leading, step->info);
}

static CudaStatus geqrf(Callee callee, const Step *step) {
    typedef CudaStatus Entry(CudaHandle *, int, int, Address, int, Address, Address, int, Address);
    return ((Entry *)callee.entry)(callee.handle, step->m, step->n, step->a.address,
                                   step->a.leading, step->list, step->work, step->work_count,
                                   step->info);
}

static CudaStatus size_ormqr(Callee callee, const Step *step, int *count) {
    typedef CudaStatus Entry(CudaHandle *, int, int, int, int, int, Address, int, Address, Address,
                             int, int *);
    return ((Entry *)callee.entry)(callee.handle, cuda_side(step->letters[0]),
                                   cuda_operation(step->letters[1]), step->m, step->n, step->k,
                                   step->a.address, step->a.leading, step->list, step->c.address,
                                   step->c.leading, count);
}

static CudaStatus ormqr(Callee callee, const Step *step) {
    typedef CudaStatus Entry(CudaHandle *, int, int, int, int, int, Address, int, Address, Address,
                             int, Address, int, Address);
    return ((Entry *)callee.entry)(callee.handle, cuda_side(step->letters[0]),
                                   cuda_operation(step->letters[1]), step->m, step->n, step->k,
                                   step->a.address, step->a.leading, step->list, step->c.address,
                                   step->c.leading, step->work, step->work_count, step->info);
}

static CudaStatus size_gesvd(Callee callee, const Step *step, int *count) {
    typedef CudaStatus Entry(CudaHandle *, int, int, int *);
    return ((Entry *)callee.entry)(callee.handle, step->m, step->n, count);
}

static CudaStatus gesvd(Callee callee, const Step *step) {
    typedef CudaStatus Entry(CudaHandle *, char, char, int, int, Address, int, Address, Address,
                             int, Address, int, Address, int, Address, Address);
    return ((Entry *)callee.entry)(callee.handle, step->letters[0], step->letters[1], step->m,
                                   step->n, step->a.address, step->a.leading, step->list,
                                   step->b.address, step->b.leading, step->c.address,
                                   step->c.leading, step->work, step->work_count, 0, step->info);
}

static CudaStatus size_syevd(Callee callee, const Step *step, int *count) {
    typedef CudaStatus Entry(CudaHandle *, int, int, int, Address, int, Address, int *);
    return ((Entry *)callee.entry)(callee.handle, step->letters[0] == 'V',
                                   cuda_fill_mode(step->letters[1]), step->n, step->a.address,
                                   step->a.leading, step->list, count);
}

static CudaStatus syevd(Callee callee, const Step *step) {
    typedef CudaStatus Entry(CudaHandle *, int, int, int, Address, int, Address, Address, int,
                             Address);
    return ((Entry *)callee.entry)(
        callee.handle, step->letters[0] == 'V', cuda_fill_mode(step->letters[1]), step->n,
        step->a.address, step->a.leading, step->list, step->work, step->work_count, step->info);
}

/* ---- The table ---- */

typedef struct {
    CudaLibrary library;
    const char *real_name, *complex_name; /* after the precision's letter */
    Sizer *size;                          /* null if it has no workspace */
    Runner *run;
} Function;

static const Function functions[STEP_KIND_COUNT] = {
    [STEP_GEMM] = {CUDA_BLAS, "gemm_v2", "gemm_v2", NULL, gemm},
    [STEP_GEAM] = {CUDA_BLAS, "geam", "geam", NULL, geam},
    [STEP_GETRF] = {CUDA_SOLVER, "getrf", "getrf", size_by_shape, getrf},
    [STEP_GETRS] = {CUDA_SOLVER, "getrs", "getrs", NULL, getrs},
    [STEP_POTRF] = {CUDA_SOLVER, "potrf", "potrf", size_potrf, potrf},
    [STEP_POTRS] = {CUDA_SOLVER, "potrs", "potrs", NULL, potrs},
    [STEP_GEQRF] = {CUDA_SOLVER, "geqrf", "geqrf", size_by_shape, geqrf},
    [STEP_ORMQR] = {CUDA_SOLVER, "ormqr", "unmqr", size_ormqr, ormqr},
    [STEP_GESVD] = {CUDA_SOLVER, "gesvd", "gesvd", size_gesvd, gesvd},
    [STEP_SYEVD] = {CUDA_SOLVER, "syevd", "heevd", size_syevd, syevd},
};

static Callee callee_of(Device *device, Stream *stream, const Step *step, const char *suffix) {
    const Function *function = &functions[step->kind];
    char stem[16];
    (void)snprintf(stem, sizeof stem, "%c%s", "SDCZ"[step->precision],
                   is_complex(step->precision) ? function->complex_name : function->real_name);
    return (Callee){cuda_library_entry(function->library, stem, suffix),
                    cuda_library_handle(device, function->library, stream)};
}

/* This also makes the handle, whose time is then no part of the step's. */
static const char *prepare(Device *device, Step *step) {
    const Function *function = &functions[step->kind];
    const char *obstacle = cuda_library_obstacle(function->library);
    if (obstacle)
        return obstacle;
    const Callee callee = callee_of(device, device->queues.synchronous.stream, step,
                                    function->size ? "_bufferSize" : "");
    if (function->size &&
        (function->size(callee, step, &step->work_count) != 0 || step->work_count < 0))
        return "its workspace is too large for cuSOLVER";
    return NULL;
}

static void submit(Device *device, Stream *stream, GangwayKernel *kernel, const Step *step) {
    const Function *function = &functions[step->kind];
    cuda_library_check(device, function->library,
                       function->run(callee_of(device, stream, step, ""), step), kernel->name);
}

const StepOperations cuda_steps = {prepare, submit};
