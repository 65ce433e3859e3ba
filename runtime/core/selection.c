/* Chooses devices: from what the program was built for, what the machine has, the environment, and
 * each thread's own calls. A thread starts with the choice that the main thread has at the time. */
#include "core/selection.h"

#include "core/failure.h"
#include "core/module.h"
#include "core/settings.h"
#include "profile/event.h"

#include <inttypes.h>
#include <unistd.h>

/* In order of preference. */
static const DeviceOperations *const kinds[] = {&cuda_operations, &emulated_operations,
                                                &multicore_operations, &host_operations};

typedef struct {
    const DeviceOperations *kind; /* null: the program's default */
    int gpu_number;               /* negative: the default. A CPU kind has one device. */
} Choice;

static THREAD_LOCAL struct {
    Device *device;           /* the choice as a device, or null if that must be worked out */
    uint64_t modules_version; /* at which it was; zero if it must be checked and activated again */
    bool has_choice;
    Choice choice;
} thread;

static pthread_mutex_t shared_lock = PTHREAD_MUTEX_INITIALIZER;
static Choice main_choice = {NULL, -1};

/* The default stays once it is chosen, since data may live there: a library that is loaded later
 * and was not built for it is an error. */
static const DeviceOperations *default_choice;
static uint64_t default_generation;

static void lock_shared(void) {
    stop_if_failing();
    pthread_mutex_lock(&shared_lock);
}

static bool is_gpu(const DeviceOperations *kind) {
    return kind->open != NULL;
}

/* ---- Kinds ---- */

int kind_device_count(const DeviceOperations *kind) {
    const char *reason = NULL;
    return kind && !module_lacking(kind->target) ? kind->count(&reason) : 0;
}

/* The best of these targets that can run; else the best that was built, or the best of all, so that
 * the error is about that one. Nothing but its name chooses the emulated GPU for a program that
 * has no compiled regions. */
static const DeviceOperations *best_kind(uint32_t targets) {
    const ModuleSummary modules = modules_summary();
    if (modules.is_empty)
        targets &= ~(uint32_t)GANGWAY_TARGET_EMULATED;
    if (targets & modules.targets)
        targets &= modules.targets;
    const DeviceOperations *first = NULL;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (!(kinds[i]->target & targets))
            continue;
        if (kind_device_count(kinds[i]) > 0)
            return kinds[i];
        first = first ? first : kinds[i];
    }
    return first;
}

static const DeviceOperations *kind_from_environment(void) {
    switch (settings()->device_type) {
    case acc_device_nvidia:
        return &cuda_operations;
    case acc_device_emulated:
        return &emulated_operations;
    case acc_device_multicore:
        return &multicore_operations;
    case acc_device_host:
        return &host_operations;
    case acc_device_not_host:
        return best_kind(GANGWAY_TARGET_GPU | GANGWAY_TARGET_EMULATED);
    default:
        return best_kind(UINT32_MAX);
    }
}

static const DeviceOperations *default_kind(void) {
    const uint64_t generation = modules_summary().generation;
    lock_shared();
    if (!default_choice || default_generation != generation) {
        default_choice = kind_from_environment();
        default_generation = generation;
    }
    const DeviceOperations *kind = default_choice;
    pthread_mutex_unlock(&shared_lock);
    return kind;
}

static Choice *thread_choice(void) {
    if (!thread.has_choice) {
        lock_shared();
        thread.choice = main_choice;
        pthread_mutex_unlock(&shared_lock);
        thread.has_choice = true;
    }
    return &thread.choice;
}

static bool thread_device_is_valid(void) {
    return thread.modules_version == modules_version;
}

static const DeviceOperations *current_kind(void) {
    if (thread_device_is_valid())
        return thread.device->operations;
    const DeviceOperations *kind = thread_choice()->kind;
    return kind ? kind : default_kind();
}

/* acc_device_nvidia and acc_device_host each stand for two kinds. The one in use comes first, so
 * that setting the type that acc_get_device_type gave changes nothing. */
static const DeviceOperations *kind_among(bool wants_gpu) {
    if (is_gpu(current_kind()) == wants_gpu)
        return current_kind();
    if (is_gpu(default_kind()) == wants_gpu)
        return default_kind();
    if (wants_gpu)
        return best_kind(GANGWAY_TARGET_GPU | GANGWAY_TARGET_EMULATED);
    return kind_device_count(&host_operations) > 0
               ? &host_operations
               : best_kind(GANGWAY_TARGET_MULTICORE | GANGWAY_TARGET_HOST);
}

const DeviceOperations *kind_of_type(acc_device_t type) {
    switch (type) {
    case acc_device_default:
        return default_kind();
    case acc_device_current:
        return current_kind();
    case acc_device_nvidia:
    case acc_device_not_host:
        return kind_among(true);
    case acc_device_host:
        return kind_among(false);
    case acc_device_multicore:
        return &multicore_operations;
    case acc_device_emulated:
        return &emulated_operations;
    default:
        return NULL;
    }
}

static int required_count(const GangwaySource *caller, const DeviceOperations *kind) {
    events_start();
    const char *file = module_lacking(kind->target);
    if (file)
        fail_as(acc_error_wrong_device_type, caller,
                "cannot run on the %s: %s was not compiled for it\n  compile every file with "
                "%s, or choose another device with ACC_DEVICE_TYPE",
                kind->name, file, kind->option);
    const char *reason = "none was found";
    const int count = kind->count(&reason);
    if (count == 0)
        fail_as(acc_error_device_type_unavailable, caller,
                "no %s is available: %s\n  to run on CPU cores, compile with "
                "-acc=gpu,multicore,host and ask for no GPU in ACC_DEVICE_TYPE or in the program",
                kind->name, reason);
    return count;
}

const DeviceOperations *required_kind(const GangwaySource *caller, acc_device_t type) {
    const DeviceOperations *kind = kind_of_type(type);
    if (!kind)
        fail_as(acc_error_device_type_unavailable, caller,
                "device type %d is not supported; the types are nvidia, multicore and host",
                (int)type);
    required_count(caller, kind);
    return kind;
}

/* ---- Devices ---- */

Device *required_device(const GangwaySource *caller, const DeviceOperations *kind, int64_t number) {
    const int count = required_count(caller, kind);
    if (number < 0 || number >= count)
        fail_as(acc_error_device_unavailable, caller,
                "there is no %s number %" PRId64 "%s; the numbers are 0 to %d", kind->name, number,
                number > 0 && (uint64_t)number == settings()->device_number ? " (ACC_DEVICE_NUM)"
                                                                            : "",
                count - 1);
    return device_get(kind, (int)number);
}

int selected_number(const DeviceOperations *kind) {
    if (!is_gpu(kind))
        return 0;
    const int number = thread_choice()->gpu_number;
    return number < 0 ? (int)settings()->device_number : number;
}

static void change_choice(Choice choice) {
    if (choice.kind == thread.choice.kind && choice.gpu_number == thread.choice.gpu_number)
        return;
    /* Nothing on the next device would be ordered after work whose wait was skipped. */
    gangway_settle();
    thread.choice = choice;
    thread.device = NULL;
    thread.modules_version = 0;
    if (gettid() == getpid()) {
        lock_shared();
        main_choice = choice;
        pthread_mutex_unlock(&shared_lock);
    }
}

void select_kind(const DeviceOperations *kind) {
    change_choice((Choice){kind, thread_choice()->gpu_number});
}

/* MPI programs choose a device by their rank, and count on sharing when there are too few. */
static int64_t wrapped_number(const GangwaySource *caller, const DeviceOperations *kind,
                              int64_t number) {
    static atomic_flag has_warned = ATOMIC_FLAG_INIT;
    const int count = required_count(caller, kind);
    if (number >= count && is_gpu(kind) && !atomic_flag_test_and_set(&has_warned))
        warn("there is no %s number %" PRId64 "; using number %" PRId64, kind->name, number,
             number % count);
    return number % count;
}

void select_number(const GangwaySource *caller, const DeviceOperations *kind, int64_t number) {
    if (number >= 0)
        number = wrapped_number(caller, kind ? kind : current_kind(), number);
    if (!kind || is_gpu(kind))
        change_choice((Choice){thread_choice()->kind, number < 0 ? -1 : (int)number});
}

static __attribute__((noinline)) Device *find_current_device(const GangwaySource *caller) {
    const uint64_t version = modules_version;
    const DeviceOperations *kind = current_kind();
    Device *device = required_device(caller, kind, selected_number(kind));
    device_open(device, caller);
    thread.device = device;
    thread.modules_version = version;
    return device;
}

Device *current_device(const GangwaySource *caller) {
    if (thread_device_is_valid() && thread.device->is_open)
        return thread.device;
    return find_current_device(caller);
}

Device *opened_device(const GangwaySource *caller, Device *device) {
    if (device->is_open)
        return device;
    device_open(device, caller);
    /* Opening made it the one that the vendor's libraries use on this thread. */
    thread.modules_version = 0;
    return device;
}

Device *numbered_device(const GangwaySource *caller, int64_t number) {
    if (thread_device_is_valid() && thread.device->number == number)
        return current_device(caller);
    return opened_device(caller, required_device(caller, current_kind(), number));
}

Device *last_device(void) {
    return thread.device;
}

Device *host_device(void) {
    events_start();
    return device_get(&host_operations, 0);
}

int gangway_on_gpu(void) {
    return is_gpu(current_kind());
}
