/* Where a call of LAPACK runs: on the GPU if its arrays are there or it is worth moving them, and
 * else in the host's library, which also answers queries and reports bad arguments. */
#include "core/module.h"
#include "core/settings.h"
#include "libraries/call.h"

#include <string.h>

enum {
    OPERATIONS_FOR_A_TRIP = 16, /* of one element to the device and back */
    SMALLEST_AWAY = 32 << 10,   /* managed bytes that are worth leaving on the device */
};

#define SOURCES(real, complex)                                                                     \
    {                                                                                              \
        {.function = "s" real}, {.function = "d" real}, {.function = "c" complex}, {               \
            .function = "z" complex                                                                \
        }                                                                                          \
    }

static const GangwaySource sources[][PRECISION_COUNT] = {
    [GANGWAY_GEMM] = SOURCES("gemm", "gemm"),    [GANGWAY_GETRF] = SOURCES("getrf", "getrf"),
    [GANGWAY_GETRS] = SOURCES("getrs", "getrs"), [GANGWAY_GESV] = SOURCES("gesv", "gesv"),
    [GANGWAY_POTRF] = SOURCES("potrf", "potrf"), [GANGWAY_POTRS] = SOURCES("potrs", "potrs"),
    [GANGWAY_POSV] = SOURCES("posv", "posv"),    [GANGWAY_GEQRF] = SOURCES("geqrf", "geqrf"),
    [GANGWAY_ORMQR] = SOURCES("ormqr", "unmqr"), [GANGWAY_GESVD] = SOURCES("gesvd", "gesvd"),
    [GANGWAY_SYEVD] = SOURCES("syevd", "heevd"),
};

/* ---- The choice ---- */

static double elements_of(const Operand *operand) {
    return operand->name ? (double)operand->rows * operand->columns : 0;
}

static bool is_worth_moving(const Call *call) {
    double elements = 0;
    for (size_t role = 0; role < OPERAND_WORK; role++)
        elements += elements_of(&call->operands[role]);
    const double threshold = (double)settings()->lapack_threshold;
    return !call->is_for_host && call->operations >= threshold &&
           (threshold == 0 || call->operations >= OPERATIONS_FOR_A_TRIP * elements);
}

static bool has_device_operand(const Call *call) {
    for (size_t role = 0; role < OPERAND_COUNT; role++)
        if (call->operands[role].residence == RESIDES_ON_DEVICE)
            return true;
    return false;
}

/* Whether more of its managed elements are on the device than at home. */
static bool is_mostly_away(const Call *call) {
    double away = 0;
    double home = 0;
    for (size_t role = 0; role < OPERAND_WORK; role++) {
        const Operand *operand = &call->operands[role];
        *(operand->residence == RESIDES_AWAY ? &away : &home) +=
            elements_of(operand) * (double)operand->element_size;
    }
    return away >= SMALLEST_AWAY && away >= home;
}

/* ---- The two routes ---- */

static void call_host(const Call *call) {
    call->step.host[call->routine][call->step.precision](call->arguments);
}

/* Returns whether the call is done. */
static bool run_on_device(Call *call, Device *device, int32_t *info) {
    device_lock(device, call->region.source);
    const bool is_done = call_stage(call) && call_solve(call, info);
    if (is_done)
        call_unstage(call);
    if (call->obstacle)
        warn_of_obstacle(device, "runs on the host", call->obstacle);
    queue_wait(region_of(&call->region)->queue);
    call_release(call);
    device_unlock(device);
    return is_done;
}

/* LAPACK leaves the best size in the first element of each workspace, as it does for a query. */
static void report_results(Call *call, int32_t info) {
    int32_t query = -1;
    void *given = call->arguments[call->size_argument];
    if (call->size_argument) {
        call->arguments[call->size_argument] = &query;
        call_host(call);
        call->arguments[call->size_argument] = given;
    }
    if (call->operands[OPERAND_INFO].name)
        *(int32_t *)call->arguments[call->operands[OPERAND_INFO].argument] = info;
}

/* The host's routine runs without the lock, since it may call routines that come back here. */
static void finish_on_host(Call *call, Device *device, bool is_done, int32_t info) {
    device_lock(device, call->region.source);
    call_borrow(call, is_done);
    device_unlock(device);
    if (is_done)
        report_results(call, info);
    else
        call_host(call);
    device_lock(device, call->region.source);
    call_give_back(call, is_done);
    call_finish_errand(call, device);
    device_unlock(device);
}

static void run_with_device(Call *call, Device *device, const GangwaySource *source) {
    int32_t info = 0;
    region_begin_on(&call->region, device, source, GANGWAY_COMPUTE, 0, GANGWAY_ASYNC_SYNC);
    const bool is_done = !call->is_for_host && run_on_device(call, device, &info);
    gangway_end(&call->region);
    finish_on_host(call, device, is_done, info);
}

void gangway_lapack(GangwayRoutine routine, GangwayPrecision precision, const GangwayHostRow *host,
                    void *const *arguments, bool takes_present) {
    if (is_in_emulated_step) {
        host[routine][precision](arguments);
        return;
    }
    const GangwaySource *source = &sources[routine][precision];
    Call call = {.routine = routine, .step = {.precision = precision, .host = host}};
    memcpy((void *)call.arguments, (const void *)arguments, sizeof call.arguments);
    call_read_arguments(&call);
    const bool is_large = is_worth_moving(&call);
    Device *device = library_device(source, is_large);
    if (device) {
        device_lock(device, source);
        call_locate(&call, device, takes_present);
        device_unlock(device);
    }
    if (device &&
        (is_large || has_device_operand(&call) || (!call.is_for_host && is_mostly_away(&call))))
        run_with_device(&call, device, source);
    else
        call_host(&call);
}

bool gangway_register_if_first(GangwayModule *module) {
    const bool is_first = modules_summary().is_empty;
    if (is_first)
        gangway_register(module);
    return is_first;
}
