/* Messages, and the one way in which the runtime ends a program: a message and exit status 1. */
#ifndef GANGWAY_CORE_FAILURE_H
#define GANGWAY_CORE_FAILURE_H

#include "core/public.h"

/* A source with no file stands for the API routine that its function names. It may be null.
 * `error` is what the program's error callbacks are told. */
__attribute__((noreturn, cold, format(printf, 3, 4))) void
fail_as(acc_error_t error, const GangwaySource *source, const char *format, ...);
#define fail(...) fail_as(acc_error_other, __VA_ARGS__)
__attribute__((cold, format(printf, 1, 2))) void warn(const char *format, ...);

/* Failing runs the exit handlers, so that the program's output is flushed, with any locks still
 * held. Whatever those handlers can reach calls this before it takes a lock. */
void stop_if_failing(void);
bool is_failing(void);

/* Host memory that the caller frees. These fail instead of returning null. */
void *allocate(size_t size);
void *allocate_zeroed(size_t count, size_t size);
void *duplicate(const void *bytes, size_t size);

/* The array, moved if need be so that it has room for one element after the first `count`. */
void *make_room(void *array, size_t count, size_t *capacity, size_t element_size);

#endif
