/* Messages to the user: located errors, warnings and notes, each with the source line and a caret,
 * and the remarks that -Minfo shows. An error does not stop the compiler, so that one run reports
 * all the errors of a file. */
#ifndef GANGWAY_SUPPORT_DIAGNOSTIC_H
#define GANGWAY_SUPPORT_DIAGNOSTIC_H

#include "support/memory.h"

#include <stdio.h>

/* A place in a file as the user saved it. Lines and columns (bytes) count from 1. With no file,
 * the message is headed by the program's name. */
typedef struct {
    const char *file;
    uint32_t line;
    uint32_t column;
} Position;

#define NO_POSITION ((Position){0})

/* A message that repeats an earlier one, place and text, is printed once. */
void report_error(Position position, const char *format, ...) PRINTF_LIKE(2, 3);
void report_warning(Position position, const char *format, ...) PRINTF_LIKE(2, 3);
void report_note(Position position, const char *format, ...) PRINTF_LIKE(2, 3);

/* Errors reported since the process began. */
size_t error_count(void);

/* For a bug in the compiler, never for bad input. Leaves through exit(), with status 1. */
_Noreturn void internal_error(Position position, const char *format, ...) PRINTF_LIKE(2, 3);

/* Records a decision about a line of `procedure`. The text may hold several lines. */
void remark(const char *procedure, Position position, const char *format, ...) PRINTF_LIKE(3, 4);

/* Prints the remarks by procedure and line, unless `stream` is null, and forgets them. */
void flush_remarks(FILE *stream);

#endif
