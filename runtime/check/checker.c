/* The checker's start and end, its lock, and the frame round each kernel. */
#include "check/state.h"
#include "core/failure.h"

#include <stdlib.h>
#include <unistd.h>

bool checker_is_on;
bool has_unchecked_kernels;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static THREAD_LOCAL unsigned lock_depth;
static Tree checked_modules;
static bool has_checked_a_kernel;
static pid_t first_process;

void check_lock(void) {
    if (lock_depth++ == 0)
        pthread_mutex_lock(&lock);
}

void check_unlock(void) {
    if (lock_depth == 1)
        pthread_mutex_unlock(&lock);
    lock_depth--;
}

bool is_inside_runtime(void) {
    bool is_inside = lock_depth > 0 || is_failing();
    for (const Device *device = device_first(); device && !is_inside; device = device->next)
        is_inside = device_is_held(device);
    return is_inside;
}

/* ---- Kernels ---- */

void check_launch(Queue *queue, const GangwayKernel *kernel) {
    check_lock();
    Site *site = directive_site(&kernel->source);
    begin_work(queue, site, true);
    if (tree_find(&checked_modules, address_of(kernel->module))) {
        has_checked_a_kernel = true;
        now.device = queue->device;
        start_levels();
        return;
    }
    has_unchecked_kernels = true;
    if (is_new(FAULT_UNCHECKED, kernel->module->file, NULL))
        print_note(site_text(site).text,
                   "the kernels of %s are not checked: compile it with -acc=check",
                   kernel->module->file);
}

void check_launch_end(void) {
    forget_views();
    now.device = NULL;
    end_work();
    change_version(); /* a template that stores may have another caller next time */
    check_unlock();
}

/* ---- The start and the end ---- */

static void report_mappings(const PresentTable *table) {
    for (Node *node = tree_ceiling(&table->by_host, 0); node;
         node = tree_next(&table->by_host, node)) {
        const Mapping *mapping = OWNER_OF(node, Mapping, by_host);
        const Area *area = mapping->area;
        if (!area || mapping->structured > 0 || mapping->dynamic == 0)
            continue;
        const Text place = site_text(area->origin);
        if (is_new(FAULT_LEFT_MAPPED, place.text, area->name))
            print_note(place.text, "%s is still mapped at exit; add 'exit data delete(%s)'",
                       area_name(area), section_text(area).text);
    }
}

static void report_at_exit(void) {
    if (is_failing() || getpid() != first_process)
        return;
    bool has_used_another = false;
    for (Device *device = device_first(); device; device = device->next) {
        has_used_another |= !is_checked(device);
        device_lock(device, NULL);
        check_lock();
        report_mappings(&device->table);
        check_unlock();
        device_unlock(device);
    }
    check_lock();
    report_idle_transfers();
    if (has_used_another && !has_checked_a_kernel)
        print_note("gangway", "no kernel ran on the emulated GPU, so none was checked");
    check_unlock();
}

/* Not from libgangway_check's constructor: its handlers would run after all destructors, when
 * another exit would find the program's output unflushed. */
static void watch_exit(void) {
    first_process = getpid();
    fail_at_exit_on_faults();
    if (atexit(report_at_exit) != 0)
        fail(NULL, "out of host memory: cannot register an exit handler");
}

void check_opened(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_exit);
}

void gangway_attach_checker(LineFinder *find_line) {
    sites_start(find_line);
    pthread_atfork(check_lock, check_unlock, check_unlock);
    checker_is_on = true;
    change_version();
}

void gangway_use_checker(const GangwayModule *module) {
    if (!checker_is_on)
        fail(NULL,
             "%s was compiled with -acc=check, but the program lacks libgangway_check\n"
             "  link it with gwc, gwc++ or gwfortran",
             module->file);
    check_opened();
    check_lock();
    if (!tree_find(&checked_modules, address_of(module)))
        tree_insert(&checked_modules, allocate(sizeof(Node)), address_of(module), 0);
    check_unlock();
}
