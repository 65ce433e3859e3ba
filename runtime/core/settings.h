/* What the environment asks of the runtime. */
#ifndef GANGWAY_CORE_SETTINGS_H
#define GANGWAY_CORE_SETTINGS_H

#include "core/public.h"

enum { DEVICE_LIMIT = 64 }; /* of one kind */

typedef struct {
    acc_device_t device_type;     /* acc_device_default if none was named */
    const char *device_type_name; /* its spelling in messages, or null */
    uint64_t device_number;
    uint64_t cores;
    uint64_t notify, reports_time;
    uint64_t is_synchronous, pools_memory;
    bool zeroes_memory;
    uint64_t heap_size, stack_size, pool_size; /* 0: the runtime chooses */
    uint64_t lapack_threshold;                 /* multiplications */
    uint64_t emulated_devices, emulated_memory, emulated_seed;
    uint64_t refused_operation, fatal_operation; /* of an emulated GPU, from 1; 0: none */
    uint64_t mpi_awareness;                      /* an Awareness */
} Settings;

/* Reads the environment on the first call, and fails on a bad value. */
const Settings *settings(void);

#endif
