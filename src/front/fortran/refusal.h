/* Giving up on one piece of Fortran. Most of a file is gfortran's business, so the front end
 * understands names and expressions only when a construct needs them, and only then may it fail. */
#ifndef GANGWAY_FRONT_FORTRAN_REFUSAL_H
#define GANGWAY_FRONT_FORTRAN_REFUSAL_H

#include "support/diagnostic.h"

typedef void FAction(void *context);

/* Both run the action, and return whether it came to its end. The second reports nothing. */
bool f_attempt(FAction *action, void *context);
bool f_attempt_quietly(FAction *action, void *context);

/* Runs the action quietly. Returns null if it came to its end, and else why it did not. */
const char *f_obstacle_to(FAction *action, void *context);

/* Reports an error, and leaves the innermost attempt. */
_Noreturn void f_refuse(Position position, const char *format, ...) PRINTF_LIKE(2, 3);

/* Leaves the innermost attempt, after an error that has been reported. */
_Noreturn void f_abandon(void);

#endif
