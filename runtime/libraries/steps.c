/* Gives steps to a device, with their workspace, and in the same order as a kernel's launch. */
#include "libraries/steps.h"

#include "core/settings.h"
#include "managed/managed.h"
#include "memory/hooks.h"

#define KERNEL(text)                                                                               \
    { .source = {.function = (text)}, .name = (text) }
#define KERNELS(real, complex)                                                                     \
    { KERNEL("s" real), KERNEL("d" real), KERNEL("c" complex), KERNEL("z" complex) }

static GangwayKernel kernels[STEP_KIND_COUNT][PRECISION_COUNT] = {
    [STEP_GEMM] = KERNELS("gemm", "gemm"),    [STEP_GEAM] = KERNELS("geam", "geam"),
    [STEP_GETRF] = KERNELS("getrf", "getrf"), [STEP_GETRS] = KERNELS("getrs", "getrs"),
    [STEP_POTRF] = KERNELS("potrf", "potrf"), [STEP_POTRS] = KERNELS("potrs", "potrs"),
    [STEP_GEQRF] = KERNELS("geqrf", "geqrf"), [STEP_ORMQR] = KERNELS("ormqr", "unmqr"),
    [STEP_GESVD] = KERNELS("gesvd", "gesvd"), [STEP_SYEVD] = KERNELS("syevd", "heevd"),
};

Factor make_factor(GangwayPrecision precision, double real, double imaginary) {
    return real_size(precision) == sizeof(float)
               ? (Factor){.singles = {(float)real, (float)imaginary}}
               : (Factor){.doubles = {real, imaginary}};
}

bool is_zero(GangwayPrecision precision, Factor factor) {
    return real_size(precision) == sizeof(float) ? factor.singles[0] == 0 && factor.singles[1] == 0
                                                 : factor.doubles[0] == 0 && factor.doubles[1] == 0;
}

/* A library chooses its own grids, so the shape is empty. */
static void emit(EventKind kind, GangwayRegion *region, const GangwayKernel *kernel) {
    const Region *state = region_of(region);
    if (event_is_wanted(EVENT_LAUNCH))
        event_emit(&(Event){.kind = kind,
                            .source = region->source,
                            .device = state->device,
                            .queue = state->queue->number,
                            .stream = state->queue->stream,
                            .kernel = kernel,
                            .shape = &(GangwayShape){.shared_bytes = 0}});
}

Stream *begin_library_work(GangwayRegion *region, const GangwayKernel *kernel) {
    Region *state = region_of(region);
    if (is_managed())
        managed_claim(state, kernel);
    data_note_launch(state->device, kernel->flags);
    emit(EVENT_LAUNCH, region, kernel);
    queue_note_kernel(state->queue, kernel);
    return queue_submit(state->queue);
}

void end_library_work(GangwayRegion *region, const GangwayKernel *kernel) {
    emit(EVENT_LAUNCH_END, region, kernel);
    if (is_managed())
        managed_after_launch();
    if (settings()->is_synchronous)
        queue_finish(region_of(region)->queue);
}

/* The workspace comes before the claim of managed memory, since making room undoes claims. */
const char *step_submit(GangwayRegion *region, Step step) {
    Region *state = region_of(region);
    Device *device = state->device;
    const StepOperations *operations =
        device->operations == &cuda_operations ? &cuda_steps : &emulated_steps;
    const char *obstacle = operations->prepare(device, &step);
    if (obstacle)
        return obstacle;
    Block *work = NULL;
    if (step.work_count > 0) {
        work = pool_try_allocate(
            &device->memory, (size_t)step.work_count * element_size(step.precision), state->queue);
        if (!work)
            return "its workspace does not fit on the device";
        step.work = work->address;
    }
    GangwayKernel *kernel = &kernels[step.kind][step.precision];
    operations->submit(device, begin_library_work(region, kernel), kernel, &step);
    end_library_work(region, kernel);
    if (work)
        pool_release(&device->memory, work, state->queue);
    return NULL;
}
