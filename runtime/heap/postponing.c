/* Makes the program's signal handlers wait for the runtime. A handler may touch a guarded page, as
 * when its flag lies beside a static array, and no page can be opened in the middle of a transfer
 * or of an emulated kernel. So a signal that comes then is noted, and sent again afterwards. */
#include "heap/heap.h"

#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

static struct sigaction program_actions[NSIG];
static siginfo_t noted[NSIG];
static _Atomic uint64_t postponed; /* a bit for each signal, as in `resent` */
static pthread_mutex_t runtime_lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool is_locked;
static THREAD_LOCAL volatile bool is_busy; /* has the lock, or waits for it */
static THREAD_LOCAL _Atomic uint64_t resent;

static uint64_t bit_of(int number) {
    return UINT64_C(1) << (number - 1);
}

/* The others report on the instruction that is running. */
static bool can_wait(int number) {
    return number > 0 && number < NSIG && number != SIGSEGV && number != SIGBUS &&
           number != SIGFPE && number != SIGILL && number != SIGTRAP && number != SIGSYS &&
           number != SIGABRT;
}

/* A thread that is not busy itself may be working for one that is, so only a signal that was sent
 * to it in particular gets through. A second request to stop does not wait for a hung kernel. */
static bool postpone(int number, const siginfo_t *details) {
    const uint64_t bit = bit_of(number);
    const bool is_own = (atomic_fetch_and(&resent, ~bit) & bit) || details->si_code == SI_TKILL;
    if (!is_busy && (is_own || !is_locked))
        return false;
    if (postponed & bit)
        return number != SIGINT && number != SIGTERM && number != SIGQUIT;
    noted[number] = *details;
    atomic_fetch_or(&postponed, bit);
    return is_busy || is_locked || !(atomic_fetch_and(&postponed, ~bit) & bit);
}

static void relay(int number, siginfo_t *details, void *context) {
    if (postpone(number, details))
        return;
    const struct sigaction action = program_actions[number];
    if ((unsigned)action.sa_flags & SA_RESETHAND)
        NEXT(sigaction)(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    if (action.sa_flags & SA_SIGINFO)
        action.sa_sigaction(number, details, context);
    else
        action.sa_handler(number);
}

int set_postponed_action(int number, const struct sigaction *action, struct sigaction *previous) {
    if (!can_wait(number))
        return NEXT(sigaction)(number, action, previous);
    const struct sigaction replaced = program_actions[number];
    struct sigaction wanted = action ? *action : (struct sigaction){0};
    if (wanted.sa_handler != SIG_DFL && wanted.sa_handler != SIG_IGN) {
        program_actions[number] = wanted;
        wanted.sa_sigaction = relay;
        wanted.sa_flags = (int)(((unsigned)wanted.sa_flags | SA_SIGINFO) & ~SA_RESETHAND);
    }
    const int result = NEXT(sigaction)(number, action ? &wanted : NULL, previous);
    if (result == 0 && previous && previous->sa_sigaction == relay)
        *previous = replaced;
    return result;
}

static void resend(int number) {
    const uint64_t bit = bit_of(number);
    siginfo_t details = noted[number];
    if (!(atomic_fetch_and(&postponed, ~bit) & bit))
        return;
    const int error = errno;
    atomic_fetch_or(&resent, bit);
    syscall(SYS_rt_tgsigqueueinfo, getpid(), gettid(), number, &details);
    errno = error;
}

/* Other threads work for this one only once it has told them to, which orders the store. */
void lock_against_signals(void) {
    is_busy = true;
    pthread_mutex_lock(&runtime_lock);
    atomic_store_explicit(&is_locked, true, memory_order_relaxed);
}

/* A handler either sees the flag fall, or has its note seen here: on x86-64, unlocking a mutex is a
 * full barrier. One of our own would add a twentieth to the runtime's share of a launch. */
void unlock_against_signals(void) {
    atomic_store_explicit(&is_locked, false, memory_order_relaxed);
    pthread_mutex_unlock(&runtime_lock);
#ifndef __x86_64__
    atomic_thread_fence(memory_order_seq_cst);
#endif
    is_busy = false;
    atomic_signal_fence(memory_order_seq_cst);
    for (uint64_t rest = postponed; rest; rest &= rest - 1)
        resend(__builtin_ctzll(rest) + 1);
}

void forget_postponed_signals(void) {
    postponed = 0;
}
