/* Code on a CUDA device. An image is loaded when one of its kernels is first needed; the kernel's
 * handle is then kept in its descriptor, so that a launch looks nothing up. */
#include "core/failure.h"
#include "core/settings.h"
#include "device/cuda_state.h"

#include <stdio.h>
#include <stdlib.h>

enum { HEAP_SHARE = 16, HEAP_LIMIT = 1 << 30, PRINTF_BUFFER_SIZE = 32 << 20 };
enum { PROCESSOR_THREADS = 1024 };

/* A kernel on one device. */
typedef struct LoadedKernel {
    const Device *device;
    CudaFunction *function;
    bool may_start_early;             /* see GW_WAIT_FOR_TURN */
    int64_t threads, resident_blocks; /* the last question and its answer */
    GangwayKernel *kernel;
    struct LoadedKernel *on_next_device, *next_in_image;
} LoadedKernel;

typedef struct LoadedImage {
    struct LoadedImage *next;
    const GangwayImage *choices; /* modules that the link joined have the same list */
    CudaModule *module;
    LoadedKernel *kernels;
} LoadedImage;

/* The link can copy a module's routines into the images of others, so a slot is sought in all. */
typedef struct SlotValue {
    struct SlotValue *next;
    const GangwayModule *module;
    const GangwayGlobal *global;
    Address value;
} SlotValue;

/* ---- Globals ---- */

static void fill_slot(Device *device, const LoadedImage *image, const SlotValue *slot) {
    Address address = 0;
    size_t size = 0;
    CudaResult result =
        gangway_cuda.get_global(&address, &size, image->module, slot->global->slot_name);
    if (result == CUDA_NOT_FOUND)
        return;
    if (result == CUDA_SUCCESS)
        result = gangway_cuda.upload(address, &slot->value, sizeof slot->value, CUDA_LEGACY_STREAM);
    if (result == CUDA_SUCCESS)
        result = gangway_cuda.finish_stream(CUDA_LEGACY_STREAM);
    cuda_check(device, result, "binding a global variable");
}

void cuda_bind(Device *device, const GangwayModule *module, const GangwayGlobal *global,
               Address value) {
    if (!global->slot_name)
        return;
    Card *card = cuda_enter(device);
    SlotValue *slot = card->slots;
    while (slot && slot->global != global)
        slot = slot->next;
    if (!slot) {
        slot = duplicate(&(SlotValue){card->slots, module, global, 0}, sizeof *slot);
        card->slots = slot;
    }
    slot->value = value;
    for (const LoadedImage *image = card->images; image; image = image->next)
        fill_slot(device, image, slot);
}

/* ---- Images ---- */

/* Higher is better, and 0 does not run. A cubin runs only within its own major generation. */
static uint64_t fitness(const GangwayImage *image, uint32_t capability) {
    if (image->architecture > capability)
        return 0;
    if (image->is_ptx)
        return image->architecture;
    return image->architecture / 10 == capability / 10 ? capability + image->architecture : 0;
}

static const GangwayImage *choose_image(const Device *device, const GangwayModule *module) {
    const uint32_t capability = device->description.capability;
    const GangwayImage *best = NULL;
    for (const GangwayImage *image = module->images; image && image->data; image++)
        if (fitness(image, capability) > (best ? fitness(best, capability) : 0))
            best = image;
    if (!best)
        fail_as(acc_error_wrong_device_type, device->caller,
                "%s has no code that GPU %d (%s) can run; build it with -gpu=cc%u", module->file,
                device->number, device->description.name, capability);
    return best;
}

static LoadedImage *load_image(Device *device, const GangwayModule *module) {
    Card *card = device->state;
    for (LoadedImage *image = card->images; image; image = image->next)
        if (image->choices == module->images)
            return image;
    LoadedImage *image =
        duplicate(&(LoadedImage){.next = card->images, .choices = module->images}, sizeof *image);
    cuda_check(device, gangway_cuda.load_module(&image->module, choose_image(device, module)->data),
               "loading the program's GPU code");
    card->images = image;
    for (const SlotValue *slot = card->slots; slot; slot = slot->next)
        if (slot->value)
            fill_slot(device, image, slot);
    return image;
}

static void free_image(LoadedImage *image) {
    while (image->kernels) {
        LoadedKernel *loaded = image->kernels;
        image->kernels = loaded->next_in_image;
        loaded->kernel->state = NULL;
        free(loaded);
    }
    /* It fails only in a context that is already lost, which the next wait reports. */
    (void)gangway_cuda.unload_module(image->module);
    free(image);
}

/* Modules that share an image are in one library, and go together. */
void cuda_unload(Device *device, const GangwayModule *module) {
    if (is_exiting())
        return;
    Card *card = cuda_enter(device);
    graphs_forget(&card->graphs);
    for (SlotValue **link = &card->slots; *link;) {
        SlotValue *slot = *link;
        if (slot->module == module) {
            *link = slot->next;
            free(slot);
        } else {
            link = &slot->next;
        }
    }
    LoadedImage **link = &card->images;
    while (*link && (*link)->choices != module->images)
        link = &(*link)->next;
    LoadedImage *image = *link;
    if (image) {
        *link = image->next;
        free_image(image);
    }
}

/* ---- Kernels ---- */

/* The driver's own heap and print buffer are small, and only programs that use them pay for larger
 * ones. It refuses once the program's own CUDA code has used them; they then stay as they are. */
static void provide_for(Device *device, const GangwayKernel *kernel) {
    Card *card = device->state;
    const uint32_t needs = kernel->flags & ~card->provided_for;
    card->provided_for |= needs;
    if (needs & GANGWAY_KERNEL_ALLOCATES && !settings()->heap_size)
        (void)gangway_cuda.set_limit(
            CUDA_LIMIT_HEAP, smaller_size(device->description.memory / HEAP_SHARE, HEAP_LIMIT));
    if (needs & GANGWAY_KERNEL_PRINTS)
        (void)gangway_cuda.set_limit(CUDA_LIMIT_PRINTF, PRINTF_BUFFER_SIZE);
}

static bool waits_for_its_turn(const LoadedImage *image, const GangwayKernel *kernel) {
    char *name = NULL;
    Address address = 0;
    size_t size = 0;
    if (asprintf(&name, "%s_waits", kernel->name) < 0)
        fail(&kernel->source, "out of host memory");
    const bool waits =
        gangway_cuda.get_global(&address, &size, image->module, name) == CUDA_SUCCESS;
    free(name);
    return waits;
}

/* Each device has its own lock, so several may add themselves to a kernel at once. */
__attribute__((cold)) static LoadedKernel *load_kernel(Device *device, GangwayKernel *kernel) {
    cuda_enter(device);
    provide_for(device, kernel);
    LoadedImage *image = load_image(device, kernel->module);
    LoadedKernel *loaded = allocate(sizeof *loaded);
    *loaded = (LoadedKernel){.device = device, .kernel = kernel, .next_in_image = image->kernels};
    image->kernels = loaded;
    cuda_check(device, gangway_cuda.get_function(&loaded->function, image->module, kernel->name),
               "loading a kernel");
    loaded->may_start_early = waits_for_its_turn(image, kernel);
    void *first = __atomic_load_n(&kernel->state, __ATOMIC_ACQUIRE);
    do
        loaded->on_next_device = first;
    while (!__atomic_compare_exchange_n(&kernel->state, &first, loaded, false, __ATOMIC_ACQ_REL,
                                        __ATOMIC_ACQUIRE));
    return loaded;
}

static inline LoadedKernel *find_kernel(Device *device, GangwayKernel *kernel) {
    cuda_use_context(device);
    LoadedKernel *loaded = __atomic_load_n(&kernel->state, __ATOMIC_ACQUIRE);
    while (loaded && loaded->device != device)
        loaded = loaded->on_next_device;
    return loaded ? loaded : load_kernel(device, kernel);
}

int64_t cuda_resident_blocks(Device *device, GangwayKernel *kernel, int64_t threads) {
    LoadedKernel *loaded = find_kernel(device, kernel);
    if (loaded->resident_blocks == 0 || loaded->threads != threads) {
        int blocks = 0;
        cuda_check(device, gangway_cuda.occupancy(&blocks, loaded->function, (int)threads, 0),
                   "sizing a launch");
        loaded->threads = threads;
        loaded->resident_blocks =
            (int64_t)(blocks > 0 ? blocks : 1) * device->description.processors;
    }
    return loaded->resident_blocks;
}

/* A kernel that starts early holds its multiprocessors while it waits, which would keep out the
 * work of other queues. So only those of the synchronous queue do. */
static void start_kernel(Device *device, Stream *stream, const LoadedKernel *loaded,
                         const GangwayShape *shape, const void *arguments) {
    static const CudaLaunchAttribute early = {CUDA_LAUNCH_MAY_START_EARLY, {.flag = 1}};
    const CudaLaunch launch = {{shape->grid[0], shape->grid[1], shape->grid[2]},
                               {shape->block[0], shape->block[1], shape->block[2]},
                               shape->shared_bytes,
                               stream,
                               &early,
                               loaded->may_start_early && stream == CUDA_LEGACY_STREAM};
    void *parameters[] = {(void *)arguments};
    cuda_check(device, gangway_cuda.launch_with(&launch, loaded->function, parameters, NULL),
               "launching a kernel");
}

void cuda_launch(Device *device, Stream *stream, GangwayKernel *kernel, const GangwayShape *shape,
                 const void *arguments, size_t size) {
    (void)size;
    const LoadedKernel *loaded = find_kernel(device, kernel);
    Card *card = device->state;
    graphs_end_run(device, &card->graphs);
    start_kernel(device, stream, loaded, shape, arguments);
}

/* A kernel with more threads than the card holds at once outlasts its launch. Graphs go to the
 * default stream, which acc_set_cuda_stream may have replaced. */
void cuda_launch_soon(Device *device, Stream *stream, GangwayKernel *kernel,
                      const GangwayShape *shape, const void *arguments, size_t size) {
    const uint64_t blocks = (uint64_t)shape->grid[0] * shape->grid[1] * shape->grid[2];
    const uint32_t threads = shape->block[0] * shape->block[1] * shape->block[2];
    if (stream != CUDA_LEGACY_STREAM ||
        blocks > (uint64_t)device->description.processors * PROCESSOR_THREADS / threads) {
        cuda_launch(device, stream, kernel, shape, arguments, size);
        return;
    }
    const LoadedKernel *loaded = find_kernel(device, kernel);
    Card *card = device->state;
    if (!graphs_take_launch(device, &card->graphs, loaded->function, shape, arguments, size))
        start_kernel(device, stream, loaded, shape, arguments);
}
