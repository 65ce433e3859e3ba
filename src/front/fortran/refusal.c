/* The stack of attempts that a refusal unwinds. */
#include "front/fortran/refusal.h"

#include <setjmp.h>

typedef struct Attempt {
    jmp_buf exit;
    bool is_quiet;
    struct Attempt *outer;
} Attempt;

static Attempt *innermost;
static const char *last_refusal;

static bool run(FAction *action, void *context, bool is_quiet) {
    Attempt *const attempt = NEW(Attempt);
    attempt->is_quiet = is_quiet;
    attempt->outer = innermost;
    innermost = attempt;
    if (setjmp(attempt->exit) != 0) {
        innermost = attempt->outer;
        return false;
    }
    action(context);
    innermost = attempt->outer;
    return true;
}

bool f_attempt(FAction *action, void *context) {
    return run(action, context, innermost != NULL && innermost->is_quiet);
}

bool f_attempt_quietly(FAction *action, void *context) {
    return run(action, context, true);
}

const char *f_obstacle_to(FAction *action, void *context) {
    last_refusal = "the compiler cannot read it";
    return f_attempt_quietly(action, context) ? NULL : last_refusal;
}

void f_refuse(Position position, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_format_list(format, arguments);
    va_end(arguments);
    last_refusal = text;
    if (innermost == NULL || !innermost->is_quiet)
        report_error(position, "%s", text);
    f_abandon();
}

void f_abandon(void) {
    if (innermost == NULL)
        internal_error(NO_POSITION, "a Fortran construct was refused outside any attempt");
    longjmp(innermost->exit, 1);
}
