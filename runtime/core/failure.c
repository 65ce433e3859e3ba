/* Messages, the end of a failing program, and host allocation that cannot return null. */
#include "core/failure.h"

#include "profile/event.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MESSAGE_LIMIT = 4096 };

static atomic_uint failing_threads;
static THREAD_LOCAL bool this_thread_fails;

bool is_failing(void) {
    return failing_threads > 0;
}

void stop_if_failing(void) {
    if (this_thread_fails) {
        (void)fflush(NULL);
        _exit(EXIT_FAILURE);
    }
}

static void print_place(const GangwaySource *source) {
    if (source && source->file)
        (void)fprintf(stderr, "%s:%d: ", source->file, source->line);
    else
        (void)fprintf(stderr, "%s: ", source && source->function ? source->function : "gangway");
}

void fail_as(acc_error_t error, const GangwaySource *source, const char *format, ...) {
    stop_if_failing();
    char message[MESSAGE_LIMIT];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (event_is_wanted(EVENT_FAILURE))
        event_emit(&(Event){EVENT_FAILURE, source, .queue = GANGWAY_ASYNC_SYNC, .error = error,
                            .message = message});
    /* The first thread to fail speaks for the program and ends it. */
    if (failing_threads++ > 0)
        for (;;)
            pause();
    this_thread_fails = true;
    (void)fflush(stdout);
    print_place(source);
    (void)fprintf(stderr, "runtime error: %s\n", message);
    exit(EXIT_FAILURE);
}

void warn(const char *format, ...) {
    (void)fputs("gangway: warning: ", stderr);
    va_list arguments;
    va_start(arguments, format);
    (void)vfprintf(stderr, format, arguments);
    va_end(arguments);
    (void)fputc('\n', stderr);
}

void gangway_kernel_failed(const char *message, const char *file, uint32_t line,
                           const char *function) {
    const GangwaySource source = {file, function, (int32_t)line, 0};
    if (function && *function)
        fail_as(acc_error_execution, &source, "%s (in %s)", message, function);
    fail_as(acc_error_execution, &source, "%s", message);
}

static void *checked(void *memory, size_t size) {
    if (!memory)
        fail_as(acc_error_system, NULL, "out of host memory: cannot allocate %zu bytes", size);
    return memory;
}

void *allocate(size_t size) {
    return checked(malloc(size ? size : 1), size);
}

void *allocate_zeroed(size_t count, size_t size) {
    return checked(calloc(count ? count : 1, size), count * size);
}

void *duplicate(const void *bytes, size_t size) {
    void *copy = allocate(size);
    if (size)
        memcpy(copy, bytes, size);
    return copy;
}

void *make_room(void *array, size_t count, size_t *capacity, size_t element_size) {
    if (count < *capacity)
        return array;
    *capacity = 2 * count + 8;
    return checked(realloc(array, *capacity * element_size), *capacity * element_size);
}
