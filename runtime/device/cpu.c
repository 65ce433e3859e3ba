/* The two kinds of device that are the host's own processor: all its cores, or the calling thread.
 */
#include "core/settings.h"
#include "device/operations.h"

#include <unistd.h>

static int count_one(const char **reason) {
    (void)reason;
    return 1;
}

static size_t physical_memory(void) {
    return (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
}

static void describe_multicore(int number, Description *description) {
    (void)number;
    *description = (Description){.name = "multicore CPU",
                                 .driver = "Gangway",
                                 .vendor = "Gangway",
                                 .memory = physical_memory(),
                                 .processors = (uint32_t)settings()->cores};
}

static void describe_host(int number, Description *description) {
    (void)number;
    *description = (Description){.name = "host CPU",
                                 .driver = "Gangway",
                                 .vendor = "Gangway",
                                 .memory = physical_memory(),
                                 .processors = 1};
}

const DeviceOperations multicore_operations = {
    .target = GANGWAY_TARGET_MULTICORE,
    .name = "multicore CPU",
    .option = "-acc=multicore",
    .type = acc_device_host,
    .count = count_one,
    .describe = describe_multicore,
};

const DeviceOperations host_operations = {
    .target = GANGWAY_TARGET_HOST,
    .name = "host",
    .option = "-acc=host",
    .type = acc_device_host,
    .count = count_one,
    .describe = describe_host,
};
