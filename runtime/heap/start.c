/* Joins the heap to the runtime, in the modes that the program was built for. */
#include "heap/small.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

static void divert(bool diverts) {
    this_thread.is_diverted = diverts;
    this_thread.shelves = diverts ? NULL : this_thread.own;
}

static void lock(void) {
    lock_against_signals();
    divert(true);
}

static void unlock(void) {
    divert(false);
    unlock_against_signals();
}

Heap heap = {.lock = lock, .unlock = unlock, .block_at = find_request};
const HeapHooks *_Atomic hooks;
atomic_bool is_managed;
bool records_sizes;

void heap_failed(const char *message) {
    (void)fprintf(stderr, "gangway: runtime error: %s\n", message);
    abort();
}

/* A thread that has the heap's lock may meet a guard, so that lock comes first. */
static void before_fork(void) {
    pthread_mutex_lock(&heap_lock);
    hooks->before_fork();
}

static void after_fork_in_parent(void) {
    hooks->after_fork(false);
    pthread_mutex_unlock(&heap_lock);
}

static void after_fork_in_child(void) {
    forget_postponed_signals();
    hooks->after_fork(true);
    pthread_mutex_unlock(&heap_lock);
}

static bool replaces_malloc(void) {
    Dl_info own;
    Dl_info found;
    return dladdr(&heap, &own) && dladdr(dlsym(RTLD_DEFAULT, "malloc_usable_size"), &found) &&
           (own.dli_fbase == found.dli_fbase);
}

/* Constructors call this, so the loader's lock is held. Pinning only makes a program faster. */
static void start(HeapMode mode, Address statics) {
    if (mode != HEAP_PINNED && !replaces_malloc()) {
        (void)fputs("gangway: runtime error: code that was built with -gpu=managed or deepcopy "
                    "needs Gangway's malloc, and this program has another\n"
                    "  link the program with the same option, or name libgangway_heap.so in "
                    "LD_PRELOAD\n",
                    stderr);
        exit(EXIT_FAILURE);
    }
    heap_reserve();
    const bool is_first = !hooks;
    hooks = gangway_attach_heap(&heap, mode, statics);
    if (is_first && pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child) != 0)
        heap_failed("there is no memory for the heap's records");
    if (mode == HEAP_MANAGED && !is_managed) {
        /* Large pages make guards cheap. A system that has none refuses, which does no harm. */
        (void)madvise(pointer_to(GANGWAY_HEAP_START), heap.capacity, MADV_HUGEPAGE);
        catch_faults();
        is_managed = true;
    }
}

void gangway_use_managed_memory(void) {
    start(HEAP_MANAGED, 0);
}

void gangway_manage_statics(void *first) {
    start(HEAP_MANAGED, address_of(first));
}

void gangway_use_pinned_memory(void) {
    start(HEAP_PINNED, 0);
}

void gangway_use_heap_blocks(void) {
    start(HEAP_BLOCKS, 0);
    records_sizes = true;
}
