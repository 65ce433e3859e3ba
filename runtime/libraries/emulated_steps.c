/* Steps on the emulated GPU: each is a kernel of one thread, in which the host's LAPACK works on
 * the device's memory. A program with matmul may have no BLAS, so products have loops here. */
#include "core/failure.h"
#include "libraries/steps.h"

#include <complex.h>
#include <stdlib.h>
#include <string.h>

/* ---- Products and copies ---- */

static double complex factor_value(GangwayPrecision precision, Factor factor) {
    return real_size(precision) == sizeof(float) ? CMPLX(factor.singles[0], factor.singles[1])
                                                 : CMPLX(factor.doubles[0], factor.doubles[1]);
}

static void *place_of(const Step *step, Matrix matrix, size_t row, size_t column) {
    return pointer_to(matrix.address +
                      (row + column * (size_t)matrix.leading) * element_size(step->precision));
}

static double complex load(const Step *step, Matrix matrix, char letter, size_t row,
                           size_t column) {
    Factor element = {.doubles = {0, 0}};
    memcpy(&element,
           letter == 'N' ? place_of(step, matrix, row, column)
                         : place_of(step, matrix, column, row),
           element_size(step->precision));
    const double complex value = factor_value(step->precision, element);
    return letter == 'C' ? conj(value) : value;
}

static void store(const Step *step, size_t row, size_t column, double complex value) {
    const Factor element = make_factor(step->precision, creal(value), cimag(value));
    memcpy(place_of(step, step->c, row, column), &element, element_size(step->precision));
}

/* A real infinity must not meet an imaginary zero. */
static double complex times(const Step *step, double complex left, double complex right) {
    return is_complex(step->precision) ? left * right : creal(left) * creal(right);
}

/* The rows of op(a), or the columns of op(b), one after another. The caller frees them. */
static double complex *gather(const Step *step, bool is_left) {
    const size_t lines = (size_t)(is_left ? step->m : step->n);
    const size_t length = (size_t)step->k;
    double complex *values = allocate(lines * length * sizeof *values);
    for (size_t line = 0; line < lines; line++)
        for (size_t i = 0; i < length; i++)
            values[line * length + i] = is_left ? load(step, step->a, step->letters[0], line, i)
                                                : load(step, step->b, step->letters[1], i, line);
    return values;
}

static void gemm(Step *step) {
    const size_t length = is_zero(step->precision, step->alpha) ? 0 : (size_t)step->k;
    const double complex alpha = factor_value(step->precision, step->alpha);
    const double complex beta = factor_value(step->precision, step->beta);
    double complex *rows = gather(step, true);
    double complex *columns = gather(step, false);
    for (size_t column = 0; column < (size_t)step->n; column++) {
        for (size_t row = 0; row < (size_t)step->m; row++) {
            double complex sum = 0;
            for (size_t i = 0; i < length; i++)
                sum += times(step, rows[row * length + i], columns[column * length + i]);
            sum = times(step, alpha, sum);
            if (beta != 0)
                sum += times(step, beta, load(step, step->c, 'N', row, column));
            store(step, row, column, sum);
        }
    }
    free(rows);
    free(columns);
}

static void geam(Step *step) {
    for (size_t column = 0; column < (size_t)step->n; column++)
        for (size_t row = 0; row < (size_t)step->m; row++)
            store(step, row, column, load(step, step->a, step->letters[0], row, column));
}

/* ---- LAPACK ---- */

#define MATRIX(name) pointer_to(step->name.address), &step->name.leading
#define LIST pointer_to(step->list)
#define WORK pointer_to(step->work), &step->work_count
#define INFO pointer_to(step->info)
#define CALL(routine, ...) step->host[routine][step->precision]((void *const[]){__VA_ARGS__})

static void getrf(Step *step) {
    CALL(GANGWAY_GETRF, &step->m, &step->n, MATRIX(a), LIST, INFO);
}

static void getrs(Step *step) {
    CALL(GANGWAY_GETRS, step->letters, &step->n, &step->k, MATRIX(a), LIST, MATRIX(b), INFO);
}

static void potrf(Step *step) {
    CALL(GANGWAY_POTRF, step->letters, &step->n, MATRIX(a), INFO);
}

static void potrs(Step *step) {
    CALL(GANGWAY_POTRS, step->letters, &step->n, &step->k, MATRIX(a), MATRIX(b), INFO);
}

static void geqrf(Step *step) {
    CALL(GANGWAY_GEQRF, &step->m, &step->n, MATRIX(a), LIST, WORK, INFO);
}

static void ormqr(Step *step) {
    CALL(GANGWAY_ORMQR, step->letters, step->letters + 1, &step->m, &step->n, &step->k, MATRIX(a),
         LIST, MATRIX(c), WORK, INFO);
}

/* A real routine has no rwork, so its info comes sooner. */
static void gesvd(Step *step) {
    void *reals = allocate(5 * (size_t)step->n * sizeof(double));
    CALL(GANGWAY_GESVD, step->letters, step->letters + 1, &step->m, &step->n, MATRIX(a), LIST,
         MATRIX(b), MATRIX(c), WORK, is_complex(step->precision) ? reals : INFO, INFO);
    free(reals);
}

static void syevd(Step *step) {
    void *reals = allocate((size_t)step->work_count * sizeof(double));
    void *integers = allocate((size_t)step->work_count * sizeof(int32_t));
    if (is_complex(step->precision))
        CALL(GANGWAY_SYEVD, step->letters, step->letters + 1, &step->n, MATRIX(a), LIST, WORK,
             reals, &step->work_count, integers, &step->work_count, INFO);
    else
        CALL(GANGWAY_SYEVD, step->letters, step->letters + 1, &step->n, MATRIX(a), LIST, WORK,
             integers, &step->work_count, INFO);
    free(reals);
    free(integers);
}

/* ---- The table ---- */

static void (*const runners[STEP_KIND_COUNT])(Step *step) = {
    [STEP_GEMM] = gemm,   [STEP_GEAM] = geam,   [STEP_GETRF] = getrf, [STEP_GETRS] = getrs,
    [STEP_POTRF] = potrf, [STEP_POTRS] = potrs, [STEP_GEQRF] = geqrf, [STEP_ORMQR] = ormqr,
    [STEP_GESVD] = gesvd, [STEP_SYEVD] = syevd,
};

THREAD_LOCAL bool is_in_emulated_step;

static void run(const void *arguments) {
    Step step = *(const Step *)arguments;
    is_in_emulated_step = true;
    runners[step.kind](&step);
    is_in_emulated_step = false;
}

static const char *prepare(Device *device, Step *step) {
    (void)device;
    const int64_t side = step->m > step->n ? step->m : step->n;
    const int64_t count = step->kind == STEP_SYEVD   ? 2 * side * side + 6 * side + 3
                          : step->kind >= STEP_GEQRF ? 64 * side
                                                     : 0;
    step->work_count = (int32_t)count;
    return count > INT32_MAX ? "its workspace is too large" : NULL;
}

static void submit(Device *device, Stream *stream, GangwayKernel *kernel, const Step *step) {
    const GangwayShape shape = {.grid = {1, 1, 1}, .block = {1, 1, 1}};
    kernel->emulated = run;
    device->operations->launch(device, stream, kernel, &shape, step, sizeof *step);
}

const StepOperations emulated_steps = {prepare, submit};
