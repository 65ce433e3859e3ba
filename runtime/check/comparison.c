/* The CPU's run of a kernel. It is given the device's addresses, so pointers in memory need no
 * translation: each access is led to a copy of its block, which is fetched on first use. */
#include "check/comparison.h"

#include "check/reports.h"
#include "core/failure.h"
#include "core/module.h"
#include "core/scratch.h"

#include "memory/transfer.h"
#include "memory/unsure.h"

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

enum { PAGE = 4096, STORER_LIMIT = UINT16_MAX };

THREAD_LOCAL bool gangway_is_comparing;
THREAD_LOCAL bool has_comparison;

typedef struct {
    Node node;
    Copy copy;
} Fetched;

/* What one access last used. */
typedef struct __attribute__((may_alias)) {
    uint64_t run;
    Address start;
    size_t span;
    Address shift;     /* from the device's address to the copy's */
    uint16_t *storers; /* from `start`; null unless it stores to a copy */
    const Copy *copy;
    uint16_t number;
} View;

_Static_assert(sizeof(View) <= sizeof(((GangwayAccess *)0)->runtime), "a view has no room");

/* Threads take turns, from gangway_compare_next to the end of the comparison. */
static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
static struct {
    uint64_t number;
    GangwayRegion outside; /* the region as it was */
    const GangwayKernel *kernel;
    Tree copies;
    Storer *storers;
    size_t storer_count, storer_capacity;
    const char *obstacle;
    Address stack_top;
    jmp_buf escape;
} run;

static Tree compared_modules;
static bool has_device_heap, has_compared;

static void report_at_exit(void) {
    bool has_gpu = false;
    for (const Device *device = device_first(); device; device = device->next)
        has_gpu |= !device->shares_memory;
    if (device_first() && !has_gpu && !has_compared && !is_failing())
        print_note("gangway", "no kernel ran on a GPU, so -gpu=autocompare compared nothing; "
                              "-acc=emulate gives one on any machine");
}

void gangway_use_comparison(const GangwayModule *module) {
    pthread_mutex_lock(&turn);
    if (!compared_modules.root) {
        read_tolerances();
        fail_at_exit_on_faults();
        if (atexit(report_at_exit) != 0)
            fail(NULL, "out of host memory: cannot register an exit handler");
    }
    if (!tree_find(&compared_modules, address_of(module)))
        tree_insert(&compared_modules, allocate(sizeof(Node)), address_of(module), 0);
    pthread_mutex_unlock(&turn);
}

static void note_obstacle(const GangwaySource *source, const char *obstacle) {
    const Text place = text_of("%s:%d", source->file, source->line);
    if (is_new(UINT32_MAX, place.text, obstacle))
        print_note(place.text, "a kernel is not compared: %s", obstacle);
}

static void find_plain_module(const GangwayModule *module, void *found) {
    if (!tree_find(&compared_modules, address_of(module)))
        *(const GangwayModule **)found = module;
}

/* A routine with no hooks would use the device's addresses as they are. */
bool gangway_compare_next(GangwayRegion *region, const char *obstacle, bool calls_elsewhere) {
    Region *state = region_of(region);
    if (state->device->shares_memory)
        return false;
    pthread_mutex_lock(&turn);
    const GangwayModule *plain = NULL;
    if (calls_elsewhere)
        modules_visit(find_plain_module, (void *)&plain);
    const Text lacking = text_of("it calls routines, and %s was compiled without -gpu=autocompare",
                                 plain ? plain->file : "");
    obstacle = plain ? lacking.text : obstacle;
    if (obstacle) {
        note_obstacle(region->source, obstacle);
        pthread_mutex_unlock(&turn);
        return false;
    }
    has_comparison = true;
    run.outside = *region;
    region->target = GANGWAY_TARGET_MULTICORE;
    region->cores = 1;
    state->queue = NULL;
    return true;
}

/* ---- Copies ---- */

void gangway_compare_give_up(const char *reason, bool allocates) {
    has_device_heap |= allocates;
    run.obstacle = reason;
    longjmp(run.escape, 1);
}

static Region *outer_region(void) {
    return region_of(&run.outside);
}

static Copy *copy_at(Address address) {
    Fetched *fetched = OWNER_OF(tree_floor(&run.copies, address), Fetched, node);
    return fetched && address - fetched->copy.device < fetched->copy.size ? &fetched->copy : NULL;
}

static void read_device(Queue *queue, const Copy *copy, uint8_t *bytes) {
    Device *device = queue->device;
    const Transfer all = {copy->device, address_of(bytes), copy->size, 1, copy->size};
    if (copy->is_on_host) {
        memcpy(bytes, pointer_to(copy->device), copy->size);
        return;
    }
    device->operations->download(device, queue_submit(queue), &all);
    queue_finish(queue);
}

/* Null if the runtime did not allocate the memory. */
static Copy *fetch(Address address, const Shape *shape) {
    Device *device = outer_region()->device;
    const Block *block = pool_find(&device->memory, address);
    const bool is_on_host = !block;
    block = block ? block : pool_find(&device->mapped, address);
    if (!block)
        return NULL;
    const Mapping *mapping = present_at_device(&device->table, address);
    Fetched *fetched = allocate(sizeof *fetched);
    fetched->copy = (Copy){block->address,
                           block->size,
                           allocate(block->size),
                           .shape = *shape,
                           .name = mapping ? mapping->name : NULL,
                           .is_on_host = is_on_host};
    tree_insert(&run.copies, &fetched->node, block->address, 0);
    read_device(outer_region()->queue, &fetched->copy, fetched->copy.bytes);
    return &fetched->copy;
}

static void drop_copies(void) {
    while (run.copies.root) {
        Fetched *fetched = OWNER_OF(run.copies.root, Fetched, node);
        tree_remove(&run.copies, &fetched->node);
        free(fetched->copy.bytes);
        free(fetched->copy.storers);
        free(fetched);
    }
}

/* ---- Accesses ---- */

void *gangway_compare_cached(GangwayAccess *access, void *address) {
    const View *view = (const View *)access->runtime;
    const size_t offset = address_of(address) - view->start;
    if (view->run != run.number || offset >= view->span)
        return NULL;
    if (view->storers)
        view->storers[offset] = view->number;
    return pointer_to(address_of(address) + view->shift);
}

/* The run's stack, its scratch memory and constants are used where they are. */
static void *use_in_place(View *view, Address address, size_t size) {
    Device *device = outer_region()->device;
    const Address frame = address_of(__builtin_frame_address(0));
    *view = (View){run.number, frame, run.stack_top - frame, .shift = 0};
    if (address - frame < view->span)
        return pointer_to(address);
    if (device->operations->foreign_bytes(device, address) > 0)
        gangway_compare_give_up("it uses memory that another library allocated", false);
    if (address < PAGE || unsure_readable_until(device, address, address + size) != address + size)
        gangway_compare_give_up("it uses memory that is not present; -acc=check says which", false);
    *view = (View){run.number, address / PAGE * PAGE, PAGE, .shift = 0};
    return pointer_to(address);
}

static uint16_t storer_number(const View *view, const Copy *copy, Storer storer) {
    if (view->run == run.number && view->copy == copy)
        return view->number;
    if (run.storer_count == STORER_LIMIT)
        return view->run == run.number && view->number ? view->number : STORER_LIMIT;
    run.storers = make_room(run.storers, run.storer_count, &run.storer_capacity, sizeof storer);
    run.storers[run.storer_count++] = storer;
    return (uint16_t)run.storer_count;
}

void *gangway_compare_access(GangwayAccess *access, const void *base, void *address, int64_t bytes,
                             const int64_t *shape) {
    View *view = (View *)access->runtime;
    const Address start = address_of(address);
    const Shape seen = shape_of_access(access, address_of(base), shape);
    if (bytes <= 0)
        return address;
    Copy *copy = copy_at(start);
    copy = copy ? copy : fetch(start, &seen);
    if (!copy)
        return use_in_place(view, start, (size_t)bytes);
    const size_t offset = start - copy->device;
    if ((size_t)bytes > copy->size - offset || (size_t)access->size > copy->size)
        gangway_compare_give_up("it goes outside its data; -acc=check says where", false);
    const bool stores = access->flags & GANGWAY_ACCESS_STORES;
    if (stores && !copy->storers)
        copy->storers = allocate_zeroed(copy->size, sizeof *copy->storers);
    const uint16_t number = stores ? storer_number(view, copy, (Storer){access, seen}) : 0;
    *view = (View){run.number,
                   copy->device,
                   copy->size - (size_t)access->size + 1,
                   address_of(copy->bytes) - copy->device,
                   stores ? copy->storers : NULL,
                   copy,
                   number};
    for (size_t done = 0; stores && done + (size_t)access->size <= (size_t)bytes;
         done += (size_t)access->size)
        copy->storers[offset + done] = number;
    return copy->bytes + offset;
}

void *gangway_compare_global(void *host) {
    const Mapping *mapping = present_holding(&outer_region()->device->table, address_of(host), 1);
    if (!mapping)
        gangway_compare_give_up("it uses a static variable that is not on the device", false);
    return pointer_to(mapping_to_device(mapping, address_of(host)));
}

/* ---- The two runs ---- */

static void run_gangs(GangwayCpuEntry *entry, int64_t gangs, const void *arguments) {
    run.stack_top = address_of(__builtin_frame_address(0));
    if (setjmp(run.escape) != 0)
        return;
    if (has_device_heap && (run.kernel->flags & GANGWAY_KERNEL_LOADS_POINTERS))
        gangway_compare_give_up("it may follow pointers to the device's heap", false);
    for (int64_t gang = 0; gang < gangs; gang++)
        entry(arguments, gang, gangs);
}

void compare_run_on_cpu(GangwayRegion *region, const GangwayKernel *kernel, GangwayCpuEntry *entry,
                        int64_t gangs, const void *arguments) {
    Device *device = outer_region()->device;
    device_lock(device, region->source);
    queues_finish(device);
    run.number++;
    run.kernel = kernel;
    run.storer_count = 0;
    run.obstacle = NULL;
    gangway_is_comparing = true;
    run_gangs(entry, gangs, arguments);
    gangway_is_comparing = false;
    device_unlock(device);
    scratch_release_host(region_of(region));
    *region = run.outside;
    if (run.obstacle) {
        note_obstacle(&kernel->source, run.obstacle);
        drop_copies();
    }
}

void compare_results(Queue *queue) {
    queue_finish(queue);
    for (Node *node = tree_ceiling(&run.copies, 0); node; node = tree_next(&run.copies, node)) {
        const Copy *copy = &OWNER_OF(node, Fetched, node)->copy;
        uint8_t *on_gpu = allocate(copy->size);
        read_device(queue, copy, on_gpu);
        if (memcmp(on_gpu, copy->bytes, copy->size) != 0)
            report_difference(run.kernel, copy, on_gpu, run.storers);
        free(on_gpu);
    }
    drop_copies();
    has_compared = true;
    has_comparison = false;
    pthread_mutex_unlock(&turn);
}
