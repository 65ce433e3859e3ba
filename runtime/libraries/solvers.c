/* Each LAPACK routine as steps on the device. The iterative ones work on a copy of their matrix, so
 * that the host can take over where they fail. */
#include "core/failure.h"
#include "libraries/call.h"
#include "memory/transfer.h"

#include <float.h>

static Matrix matrix_of(const Call *call, OperandRole role) {
    return (Matrix){call->operands[role].device, call->operands[role].leading};
}

static Matrix new_matrix(Call *call, int32_t rows, int32_t columns) {
    const size_t size = (size_t)rows * (size_t)columns * element_size(call->step.precision);
    return (Matrix){call->obstacle || size == 0 ? 0 : call_allocate(call, size), rows};
}

/* Returns the step's info. Once there is an obstacle, nothing more is done. */
static int32_t take_step(Call *call, StepKind kind, Step step) {
    int32_t info = 0;
    step.kind = kind;
    if (!call->obstacle)
        call->obstacle = step_submit(&call->region, step);
    if (!call->obstacle && kind > STEP_GEAM)
        download_now(region_of(&call->region)->queue, &info, step.info, sizeof info, "info");
    return info;
}

/* `rows` and `columns` are the destination's. */
static void copy(Call *call, Matrix destination, Matrix source, bool is_adjoint, int32_t rows,
                 int32_t columns) {
    const GangwayPrecision precision = call->step.precision;
    const char adjoint = is_complex(precision) ? 'C' : 'T';
    take_step(call, STEP_GEAM,
              (Step){.precision = precision,
                     .letters = {(char)(is_adjoint ? adjoint : 'N')},
                     .m = rows,
                     .n = columns,
                     .a = source,
                     .c = destination});
}

static int32_t factor_and_solve(Call *call, StepKind factor, StepKind solve) {
    const int32_t info = take_step(call, factor, call->step);
    return info != 0 ? info : take_step(call, solve, call->step);
}

/* LAPACK scales a matrix that is close to underflow. cuSOLVER does not, and then takes entries up
 * to 6 n^2 times the smallest normal number for zeros. */
static void check_scale(Call *call, const Step *step) {
    const bool is_single = real_size(step->precision) == sizeof(float);
    const double limit =
        6.0 * step->n * step->n * (is_single ? FLT_MIN / FLT_EPSILON : DBL_MIN / DBL_EPSILON);
    Factor first = {.doubles = {0, 0}};
    if (!call->obstacle)
        download_now(region_of(&call->region)->queue, &first, step->list,
                     real_size(step->precision), "s");
    const double largest = is_single ? first.singles[0] : first.doubles[0];
    if (largest > 0 && largest < limit)
        call->obstacle = "its matrix is too close to underflow for cuSOLVER";
}

/* A step needs a tall matrix. A wide one is the adjoint of that, with U and VT exchanged. */
static int32_t gesvd(Call *call) {
    const Step *given = &call->step;
    const bool is_wide = given->m < given->n;
    const int32_t rows = is_wide ? given->n : given->m;
    const int32_t count = is_wide ? given->m : given->n;
    const char long_job = given->letters[is_wide];
    const int32_t long_count = long_job == 'A' ? rows : count;
    Step step = *given;
    step.letters[0] = (char)(long_job == 'O' ? 'S' : long_job);
    step.letters[1] = (char)(given->letters[!is_wide] == 'N' ? 'N' : 'A');
    step.m = rows;
    step.n = count;
    step.a = new_matrix(call, rows, count);
    step.b = new_matrix(call, rows, step.letters[0] == 'N' ? 0 : long_count);
    step.c = new_matrix(call, count, step.letters[1] == 'N' ? 0 : count);
    copy(call, step.a, given->a, is_wide, rows, count);
    const int32_t info = take_step(call, STEP_GESVD, step);
    check_scale(call, &step);
    if (info == 0 && given->letters[0] != 'N')
        copy(call, given->letters[0] == 'O' ? given->a : given->b, is_wide ? step.c : step.b,
             is_wide, given->m, is_wide ? count : long_count);
    if (info == 0 && given->letters[1] != 'N')
        copy(call, given->letters[1] == 'O' ? given->a : given->c, is_wide ? step.b : step.c,
             is_wide, is_wide ? long_count : count, given->n);
    return info;
}

static int32_t syevd(Call *call) {
    Step step = call->step;
    step.a = new_matrix(call, step.n, step.n);
    copy(call, step.a, call->step.a, false, step.n, step.n);
    const int32_t info = take_step(call, STEP_SYEVD, step);
    if (info == 0 && step.letters[0] == 'V')
        copy(call, call->step.a, step.a, false, step.n, step.n);
    return info;
}

static int32_t solve(Call *call) {
    static const StepKind single_steps[] = {
        [GANGWAY_GEMM] = STEP_GEMM,   [GANGWAY_GETRF] = STEP_GETRF, [GANGWAY_GETRS] = STEP_GETRS,
        [GANGWAY_POTRF] = STEP_POTRF, [GANGWAY_POTRS] = STEP_POTRS, [GANGWAY_GEQRF] = STEP_GEQRF,
        [GANGWAY_ORMQR] = STEP_ORMQR,
    };
    switch (call->routine) {
    case GANGWAY_GESV:
        return factor_and_solve(call, STEP_GETRF, STEP_GETRS);
    case GANGWAY_POSV:
        return factor_and_solve(call, STEP_POTRF, STEP_POTRS);
    case GANGWAY_GESVD:
        return gesvd(call);
    case GANGWAY_SYEVD:
        return syevd(call);
    default:
        return take_step(call, single_steps[call->routine], call->step);
    }
}

bool call_solve(Call *call, int32_t *info) {
    Step *step = &call->step;
    step->a = matrix_of(call, OPERAND_A);
    step->b = matrix_of(call, OPERAND_B);
    step->c = matrix_of(call, OPERAND_C);
    step->list = call->operands[OPERAND_LIST].device;
    if (call->routine != GANGWAY_GEMM)
        step->info = call_allocate(call, sizeof *info);
    *info = solve(call);
    if (*info < 0)
        fail(call->region.source, "the device's library refused argument %d", -*info);
    return !call->obstacle && (*info == 0 || call->routine < GANGWAY_GESVD);
}
