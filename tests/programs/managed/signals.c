// flags: -gpu=managed
/* Handlers that use guarded pages, for signals that come during launches and transfers. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>

enum { N = 100000, STEPS = 60 };

double before[N];
volatile sig_atomic_t ticks; /* shares a page with the arrays */
double after[N];
static double *samples;
static volatile double seen;

static void tick(int number) {
    ticks += number == SIGALRM;
    seen = samples[N / 2];
}

static void once(int number, siginfo_t *details, void *context) {
    printf("%d %d %d\n", number == SIGUSR1, details->si_signo == SIGUSR1, context != NULL);
}

int main(void) {
    double *values = samples = calloc(N, sizeof *values);
    signal(SIGALRM, tick);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 1000}, {0, 1000}}, NULL);
    int steps = 0;
    for (; steps < STEPS || ticks < 20; steps++) {
#pragma acc parallel loop
        for (int i = 0; i < N; i++) {
            before[i] += 1;
            after[i] += 2;
            values[i] += 3;
        }
    }
    printf("%d\n", signal(SIGALRM, SIG_IGN) == tick);
    double total = 0;
    for (int i = 0; i < N; i++)
        total += before[i] + after[i] + values[i];
    printf("%g\n", total / steps);

    struct sigaction action = {.sa_sigaction = once, .sa_flags = SA_SIGINFO | SA_RESETHAND};
    sigaction(SIGUSR1, &action, NULL);
    raise(SIGUSR1);
    sigaction(SIGUSR1, NULL, &action);
    printf("%d\n", action.sa_handler == SIG_DFL);
}
