/* Steps: the dense linear algebra that a GPU, real or emulated, does on its own memory. A step has
 * the meaning of the LAPACK routine that it is named after, valid arguments and no empty matrix.
 * All calls expect the device's lock. */
#ifndef GANGWAY_LIBRARIES_STEPS_H
#define GANGWAY_LIBRARIES_STEPS_H

#include "core/region.h"
#include "libraries/contract.h"

enum { PRECISION_COUNT = 4 };

typedef enum {
    STEP_GEMM,  /* c = alpha op(a) op(b) + beta c */
    STEP_GEAM,  /* c = op(a), which is m by n */
    STEP_GETRF, /* list: the pivots */
    STEP_GETRS, /* k right sides in b */
    STEP_POTRF,
    STEP_POTRS,
    STEP_GEQRF, /* list: tau */
    STEP_ORMQR,
    STEP_GESVD, /* list: the values; b: U; c: VT. m is at least n, and no job is O. */
    STEP_SYEVD, /* list: the values */
    STEP_KIND_COUNT,
} StepKind;

typedef struct {
    Address address;
    int32_t leading;
} Matrix;

/* The real and imaginary parts, in the step's precision. */
typedef union {
    float singles[2];
    double doubles[2];
} Factor;

typedef struct {
    StepKind kind;
    GangwayPrecision precision;
    char letters[2]; /* LAPACK's options, in upper case */
    int32_t m, n, k;
    Matrix a, b, c;
    Address list;
    Factor alpha, beta;
    Address info;               /* of an int32_t; not for the first two kinds */
    const GangwayHostRow *host; /* likewise */
    Address work;               /* these two are set by step_submit */
    int32_t work_count;
} Step;

/* How a kind of device does steps. */
typedef struct {
    /* Null, or why the device cannot do this step. Sets its work_count. */
    const char *(*prepare)(Device *device, Step *step);
    void (*submit)(Device *device, Stream *stream, GangwayKernel *kernel, const Step *step);
} StepOperations;

extern const StepOperations cuda_steps, emulated_steps;

/* Whether this thread is doing a step of the emulated GPU. The link wraps the calls between the
 * routines of a static LAPACK too, and those must go straight on. */
extern THREAD_LOCAL bool is_in_emulated_step;

static inline bool is_complex(GangwayPrecision precision) {
    return precision >= GANGWAY_COMPLEX_4;
}

static inline size_t real_size(GangwayPrecision precision) {
    return precision == GANGWAY_REAL_4 || precision == GANGWAY_COMPLEX_4 ? 4 : 8;
}

static inline size_t element_size(GangwayPrecision precision) {
    return real_size(precision) * (is_complex(precision) ? 2 : 1);
}

Factor make_factor(GangwayPrecision precision, double real, double imaginary);
bool is_zero(GangwayPrecision precision, Factor factor);

/* Gives the step to the region's queue. Returns null, or why it could not. */
const char *step_submit(GangwayRegion *region, Step step);

/* Round any other work of a library. Reports show it as a launch of the kernel, which must outlive
 * the program's use of the device, and has no module. The first returns the stream. */
Stream *begin_library_work(GangwayRegion *region, const GangwayKernel *kernel);
void end_library_work(GangwayRegion *region, const GangwayKernel *kernel);

#endif
