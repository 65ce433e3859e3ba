/* Asks NVML, which comes with the GPU driver, about the cards. Unlike CUDA it need not set them
 * up first, which would slow every compilation. Each of its functions returns 0 on success. */
#include "driver/cards.h"

#include "driver/installation.h"

#include <dlfcn.h>

typedef struct {
    unsigned long long total, free, used;
} NvmlMemory;

typedef struct {
    int (*start)(void);
    int (*stop)(void);
    int (*cuda_version)(int *version);
    int (*count)(unsigned *count);
    int (*device)(unsigned index, void **device);
    int (*name)(void *device, char *name, unsigned size);
    int (*capability)(void *device, int *major, int *minor);
    int (*memory)(void *device, NvmlMemory *memory);
} Nvml;

static bool open_nvml(Nvml *nvml) {
    void *library = dlopen("libnvidia-ml.so.1", RTLD_LAZY);
    return library != NULL && find_function(library, "nvmlInit_v2", &nvml->start) &&
           find_function(library, "nvmlShutdown", &nvml->stop) &&
           find_function(library, "nvmlSystemGetCudaDriverVersion", &nvml->cuda_version) &&
           find_function(library, "nvmlDeviceGetCount_v2", &nvml->count) &&
           find_function(library, "nvmlDeviceGetHandleByIndex_v2", &nvml->device) &&
           find_function(library, "nvmlDeviceGetName", &nvml->name) &&
           find_function(library, "nvmlDeviceGetCudaComputeCapability", &nvml->capability) &&
           find_function(library, "nvmlDeviceGetMemoryInfo", &nvml->memory) && nvml->start() == 0;
}

Cards find_cards(void) {
    Cards found = {0};
    Nvml nvml = {0};
    if (!open_nvml(&nvml))
        return found;
    unsigned count = 0;
    if (nvml.cuda_version(&found.cuda_version) != 0 || nvml.count(&count) != 0)
        count = 0;
    for (unsigned index = 0; index < count; index++) {
        void *device = NULL;
        int major = 0;
        int minor = 0;
        if (nvml.device(index, &device) != 0 || nvml.capability(device, &major, &minor) != 0)
            continue;
        Card card = {.name = "NVIDIA GPU", .architecture = (uint32_t)(major * 10 + minor)};
        NvmlMemory memory = {0};
        nvml.name(device, card.name, sizeof card.name);
        if (nvml.memory(device, &memory) == 0)
            card.memory = memory.total;
        LIST_APPEND(&found.cards, card);
    }
    nvml.stop();
    return found;
}
