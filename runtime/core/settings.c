/* Reads the environment variables, each described once in a table. */
#include "core/settings.h"

#include "core/failure.h"
#include "mpi/contract.h"

#include <ctype.h>
#include <errno.h>
#include <gangway/start.h>
#include <inttypes.h>
#include <omp.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define LARGEST_SIZE (UINT64_C(1) << 46)

static Settings values = {.device_type = acc_device_default,
                          .pools_memory = 1,
                          .lapack_threshold = 4 << 20,
                          .emulated_devices = 1,
                          .emulated_memory = UINT64_C(16) << 30,
                          .emulated_seed = 1,
                          .mpi_awareness = AWARENESS_UNKNOWN};

typedef struct {
    const char *name;
    uint64_t *value;
    uint64_t lowest, highest;
    bool has_prefix; /* it follows any of the vendor prefixes */
    bool is_size;    /* it may end in K, M or G */
} Variable;

static const Variable variables[] = {
    {"ACC_DEVICE_NUM", &values.device_number, 0, INT32_MAX, false, false},
    {"ACC_NUM_CORES", &values.cores, 1, 4096, false, false},
    {"NOTIFY", &values.notify, 0, 31, true, false},
    {"TIME", &values.reports_time, 0, INT32_MAX, true, false},
    {"SYNCHRONOUS", &values.is_synchronous, 0, INT32_MAX, true, false},
    {"CUDA_HEAPSIZE", &values.heap_size, 1, LARGEST_SIZE, true, true},
    {"CUDA_STACKSIZE", &values.stack_size, 1, LARGEST_SIZE, true, true},
    {"POOL_ALLOC", &values.pools_memory, 0, INT32_MAX, true, false},
    {"POOL_SIZE", &values.pool_size, 1, LARGEST_SIZE, true, true},
    {"GANGWAY_CUDA_AWARE_MPI", &values.mpi_awareness, AWARENESS_OFF, AWARENESS_ON, false, false},
    {"GANGWAY_LAPACK_THRESHOLD", &values.lapack_threshold, 0, UINT64_MAX, false, true},
    {"GANGWAY_EMULATE_DEVICES", &values.emulated_devices, 1, DEVICE_LIMIT, false, false},
    {"GANGWAY_EMULATE_MEMORY", &values.emulated_memory, 1, LARGEST_SIZE, false, true},
    {"GANGWAY_EMULATE_SEED", &values.emulated_seed, 0, UINT64_MAX, false, false},
    {"GANGWAY_EMULATE_REFUSE", &values.refused_operation, 0, UINT64_MAX, false, false},
    {"GANGWAY_EMULATE_BREAK", &values.fatal_operation, 0, UINT64_MAX, false, false},
};

/* The last one that is set counts. */
static const char *const prefixes[] = {"PGI_ACC_", "NV_ACC_", "NVCOMPILER_ACC_"};

static const struct {
    const char *name;
    acc_device_t type;
} device_names[] = {
    {"default", acc_device_default},   {"nvidia", acc_device_nvidia},
    {"gpu", acc_device_nvidia},        {"tesla", acc_device_nvidia},
    {"not_host", acc_device_not_host}, {"multicore", acc_device_multicore},
    {"host", acc_device_host},         {"emulate", acc_device_emulated},
    {"emulated", acc_device_emulated},
};

/* The specification allows white space round a value (section 4). */
static const char *skip_space(const char *text) {
    while (isspace((unsigned char)*text))
        text++;
    return text;
}

static const char *read_text(const char *name) {
    const char *text = getenv(name);
    return text && *skip_space(text) ? skip_space(text) : NULL;
}

static bool parse_number(const char *text, bool is_size, uint64_t *number) {
    if (!isdigit((unsigned char)*text))
        return false;
    char *end = NULL;
    errno = 0;
    *number = strtoull(text, &end, strncasecmp(text, "0x", 2) == 0 ? 16 : 10);
    if (errno)
        return false;
    static const char units[] = "KMG";
    const char *unit = is_size && *end ? strchr(units, toupper((unsigned char)*end)) : NULL;
    if (unit) {
        if (__builtin_mul_overflow(*number, UINT64_C(1024) << (10 * (unit - units)), number))
            return false;
        end++;
    }
    if (is_size && toupper((unsigned char)*end) == 'B')
        end++;
    return !*skip_space(end);
}

static void read_variable(const char *prefix, const Variable *variable) {
    char name[64];
    (void)snprintf(name, sizeof name, "%s%s", prefix, variable->name);
    const char *text = read_text(name);
    if (!text)
        return;
    uint64_t number = 0;
    if (!parse_number(text, variable->is_size, &number) || number < variable->lowest ||
        number > variable->highest)
        fail(NULL, "%s is '%s'; it must be a whole number from %" PRIu64 " to %" PRIu64 "%s", name,
             text, variable->lowest, variable->highest,
             variable->is_size ? ", which may end in K, M or G" : "");
    *variable->value = number;
}

static void read_device_type(void) {
    const char *text = read_text("ACC_DEVICE_TYPE");
    if (!text)
        return;
    for (size_t i = 0; i < COUNT_OF(device_names); i++) {
        const size_t length = strlen(device_names[i].name);
        if (strncasecmp(text, device_names[i].name, length) == 0 && !*skip_space(text + length)) {
            values.device_type = device_names[i].type;
            values.device_type_name = device_names[i].name;
            return;
        }
    }
    fail(NULL, "ACC_DEVICE_TYPE is '%s'; it must be nvidia, gpu, multicore, host or emulate", text);
}

static void read_environment(void) {
    values.cores = (uint64_t)omp_get_max_threads();
    read_device_type();
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        if (!variables[i].has_prefix)
            read_variable("", &variables[i]);
        for (size_t j = 0; variables[i].has_prefix && j < COUNT_OF(prefixes); j++)
            read_variable(prefixes[j], &variables[i]);
    }
}

/* The environment is read later, and overrides these. */
void gangway_preset(unsigned presets) {
    values.reports_time |= (presets & GANGWAY_PRESET_TIME) != 0;
    values.zeroes_memory |= (presets & GANGWAY_PRESET_ZEROES) != 0;
}

const Settings *settings(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    stop_if_failing();
    pthread_once(&once, read_environment);
    return &values;
}
