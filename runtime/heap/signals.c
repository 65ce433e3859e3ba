/* The handler that opens guarded pages. It stays in place whatever the program does: the action
 * that the program sets for SIGSEGV is kept here, and gets every other fault. */
#include "heap/heap.h"

#include <errno.h>
#include <signal.h>
#include <ucontext.h>

static atomic_bool is_catching;
static struct sigaction program_action;

/* For a debugger, which is told to pass SIGSEGV on, to stop at. */
EXPORTED __attribute__((noinline)) void gangway_segmentation_fault(void *address);

void gangway_segmentation_fault(void *address) {
    __asm__ volatile("" : : "r"(address));
}

/* Where the processor does not say, a write meets its page a second time. */
static Access access_of(const ucontext_t *context) {
#ifdef __x86_64__
    return context->uc_mcontext.gregs[REG_ERR] & 2 ? ACCESS_WRITE : ACCESS_READ;
#else
    (void)context;
    return ACCESS_NONE;
#endif
}

static Address code_of(const ucontext_t *context) {
#ifdef __x86_64__
    return (Address)context->uc_mcontext.gregs[REG_RIP];
#else
    (void)context;
    return 0;
#endif
}

/* With the default action, a true fault happens again and ends the program where it arose. */
static void pass_on(int number, siginfo_t *details, ucontext_t *context) {
    const struct sigaction action = program_action;
    const bool was_sent = details->si_code <= 0;
    gangway_segmentation_fault(details->si_addr);
    if (action.sa_handler == SIG_IGN && was_sent)
        return;
    if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN) {
        NEXT(sigaction)(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
        if (was_sent)
            (void)raise(number);
        return;
    }
    if ((unsigned)action.sa_flags & SA_RESETHAND)
        program_action = (struct sigaction){.sa_handler = SIG_DFL};
    sigset_t mask;
    sigorset(&mask, &context->uc_sigmask, &action.sa_mask);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    if (action.sa_flags & SA_SIGINFO)
        action.sa_sigaction(number, details, context);
    else
        action.sa_handler(number);
}

static void handle(int number, siginfo_t *details, void *context) {
    const int error = errno;
    const bool is_mended =
        details->si_code == SEGV_ACCERR &&
        hooks->mend(address_of(details->si_addr), access_of(context), code_of(context));
    errno = error;
    if (!is_mended)
        pass_on(number, details, context);
}

/* The handler may run an emulated kernel, whose own faults must get through. */
void catch_faults(void) {
    struct sigaction action = {.sa_sigaction = handle,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART};
    sigfillset(&action.sa_mask);
    sigdelset(&action.sa_mask, SIGSEGV);
    sigdelset(&action.sa_mask, SIGBUS);
    sigdelset(&action.sa_mask, SIGFPE);
    NEXT(sigaction)(SIGSEGV, &action, &program_action);
    is_catching = true;
}

/* ---- What the program calls. SIGSEGV is never blocked, as a guard would then end it. ---- */

static const sigset_t *without_faults(const sigset_t *set, sigset_t *copy) {
    if (!set || !is_catching)
        return set;
    *copy = *set;
    sigdelset(copy, SIGSEGV);
    return copy;
}

EXPORTED int sigaction(int sig, const struct sigaction *act, struct sigaction *oact) {
    struct sigaction wanted = act ? *act : (struct sigaction){0};
    without_faults(&wanted.sa_mask, &wanted.sa_mask);
    if (!is_catching)
        return NEXT(sigaction)(sig, act, oact);
    if (sig != SIGSEGV)
        return set_postponed_action(sig, act ? &wanted : NULL, oact);
    if (oact)
        *oact = program_action;
    if (act)
        program_action = wanted;
    return 0;
}

static sighandler_t set_handler(int number, sighandler_t handler, unsigned flags) {
    const struct sigaction action = {.sa_handler = handler, .sa_flags = (int)flags};
    struct sigaction previous;
    return sigaction(number, &action, &previous) == 0 ? previous.sa_handler : SIG_ERR;
}

EXPORTED sighandler_t signal(int sig, sighandler_t handler) {
    return is_catching ? set_handler(sig, handler, SA_RESTART) : NEXT(signal)(sig, handler);
}

/* What `signal` means under -std=c17. */
EXPORTED sighandler_t __sysv_signal(int sig, sighandler_t handler) {
    return is_catching ? set_handler(sig, handler, SA_RESETHAND | SA_NODEFER)
                       : NEXT(__sysv_signal)(sig, handler);
}

EXPORTED int sigprocmask(int how, const sigset_t *set, sigset_t *oset) {
    sigset_t copy;
    return NEXT(sigprocmask)(how, how == SIG_UNBLOCK ? set : without_faults(set, &copy), oset);
}

EXPORTED int pthread_sigmask(int how, const sigset_t *newmask, sigset_t *oldmask) {
    sigset_t copy;
    return NEXT(pthread_sigmask)(how, how == SIG_UNBLOCK ? newmask : without_faults(newmask, &copy),
                                 oldmask);
}
