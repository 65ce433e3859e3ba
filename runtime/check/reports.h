/* Printing faults and notes, for the checker and for -gpu=autocompare. The callers take turns. */
#ifndef GANGWAY_CHECK_REPORTS_H
#define GANGWAY_CHECK_REPORTS_H

#include "core/public.h"

/* Whether this is the first time that it is asked about the key, or about these three. */
bool is_new_key(uint64_t key);
bool is_new(uint32_t kind, const char *place, const char *name);

__attribute__((format(printf, 2, 3))) void print_fault(const char *place, const char *format, ...);
__attribute__((format(printf, 2, 3))) void print_note(const char *place, const char *format, ...);

/* From then on, a process that has printed a fault ends with status 1. Exit handlers that are
 * registered later run first. */
void fail_at_exit_on_faults(void);

#endif
