/* Signal handlers that stop the running emulated kernel. A signal from outside a kernel goes to
 * whatever would have had it. */
#include "device/emulated_fault.h"

#include "core/failure.h"
#include "device/emulated_grid.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

enum { HANDLER_STACK_SIZE = 256 << 10 };

static struct {
    const int number;
    const char *const fault;
    struct sigaction previous;
} signals[] = {
    {.number = SIGSEGV, .fault = "an illegal memory access was encountered"},
    {.number = SIGBUS, .fault = "an illegal or misaligned memory access was encountered"},
    {.number = SIGFPE, .fault = "an arithmetic exception, such as an integer division by zero"},
};

static pthread_key_t handler_stack;

static void pass_on(const struct sigaction *previous, int number, siginfo_t *details,
                    void *context) {
    if (previous->sa_handler == SIG_DFL || previous->sa_handler == SIG_IGN) {
        sigaction(number, previous, NULL);
        (void)raise(number);
    } else if (previous->sa_flags & SA_SIGINFO) {
        previous->sa_sigaction(number, details, context);
    } else {
        previous->sa_handler(number);
    }
}

static void handle(int number, siginfo_t *details, void *context) {
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        if (signals[i].number != number)
            continue;
        processor_interrupt(signals[i].fault);
        pass_on(&signals[i].previous, number, details, context);
    }
}

static void free_handler_stack(void *memory) {
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    free(memory);
}

/* The handler does not return to a kernel, so it must leave the signal unblocked. */
static void install_handlers(void) {
    const struct sigaction action = {.sa_sigaction = handle,
                                     .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    pthread_key_create(&handler_stack, free_handler_stack);
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaction(signals[i].number, &action, &signals[i].previous);
}

void catch_kernel_faults(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static THREAD_LOCAL bool is_prepared;
    if (is_prepared)
        return;
    is_prepared = true;
    pthread_once(&once, install_handlers);
    /* The handler needs a stack of its own for when the kernel has overflowed the fiber's. */
    stack_t stack;
    if (sigaltstack(NULL, &stack) == 0 && stack.ss_flags & SS_DISABLE) {
        stack = (stack_t){.ss_sp = allocate(HANDLER_STACK_SIZE), .ss_size = HANDLER_STACK_SIZE};
        sigaltstack(&stack, NULL);
        pthread_setspecific(handler_stack, stack.ss_sp);
    }
}
