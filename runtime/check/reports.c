/* Prints each fault once, and sees to the exit status. */
#include "check/reports.h"

#include "check/contract.h"
#include "check/names.h"
#include "core/failure.h"
#include "core/tree.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static Tree seen;
static atomic_uint fault_count;
static pid_t faulting_process;

bool is_new_key(uint64_t key) {
    if (tree_find(&seen, key))
        return false;
    tree_insert(&seen, allocate(sizeof(Node)), key, 0);
    return true;
}

bool is_new(uint32_t kind, const char *place, const char *name) {
    return is_new_key(hash_text(hash_text(kind, place), name));
}

/* In one write, so that ranks do not mix their lines. It takes no lock of the C library, which a
 * thread that waits for the checker may hold. */
__attribute__((format(printf, 3, 0))) static void print(const char *place, const char *kind,
                                                        const char *format, va_list arguments) {
    char text[4096];
    (void)vsnprintf(text, sizeof text, format, arguments);
    (void)dprintf(STDERR_FILENO, "%s: %s: %s\n", place, kind, text);
}

void print_fault(const char *place, const char *format, ...) {
    if (faulting_process != getpid())
        fault_count = 0;
    faulting_process = getpid();
    fault_count++;
    va_list arguments;
    va_start(arguments, format);
    print(place, "fault", format, arguments);
    va_end(arguments);
}

void print_note(const char *place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print(place, "note", format, arguments);
    va_end(arguments);
}

int gangway_check_exit_status(int status) {
    if (fault_count == 0 || faulting_process != getpid())
        return status;
    (void)dprintf(STDERR_FILENO, "gangway: %u fault%s found\n", fault_count,
                  fault_count == 1 ? " was" : "s were");
    return EXIT_FAILURE;
}

/* The C library lets an exit handler call exit, and then runs the rest with the new status. */
static void end_program(void) {
    if (gangway_check_exit_status(EXIT_SUCCESS) != EXIT_SUCCESS)
        exit(EXIT_FAILURE); /* NOLINT(cert-env32-c) */
}

static void register_handler(void) {
    if (atexit(end_program) != 0)
        fail(NULL, "out of host memory: cannot register an exit handler");
}

void fail_at_exit_on_faults(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, register_handler);
}
