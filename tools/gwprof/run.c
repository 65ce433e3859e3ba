/* Starts the program with a folder for its ledgers, and outlives it whatever happens to it. */
#include "gwprof/run.h"

#include "core/clock.h"
#include "driver/installation.h"
#include "gwprof/ledgers.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CANNOT_PROFILE = 125, CANNOT_RUN = 126, NOT_FOUND = 127, SIGNALLED = 128 };

static const int passed_signals[] = {SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2};
static volatile sig_atomic_t child;

/* What the terminal sends, the program has had too. */
static void pass_on(int number, siginfo_t *origin, void *context) {
    (void)context;
    const int error = errno;
    if (child > 0 && origin->si_code != SI_KERNEL)
        kill(child, number);
    errno = error;
}

/* Returns an error number. A signal that is ignored stays so, for the program to inherit. */
static int start(char **command) {
    sigset_t passed;
    sigset_t usual;
    sigemptyset(&passed);
    for (size_t index = 0; index < COUNT_OF(passed_signals); index++)
        sigaddset(&passed, passed_signals[index]);
    sigprocmask(SIG_BLOCK, &passed, &usual);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    posix_spawnattr_setsigmask(&attributes, &usual);
    signal(SIGCHLD, SIG_DFL);
    pid_t process = 0;
    const int error = posix_spawnp(&process, command[0], NULL, &attributes, command, environ);
    posix_spawnattr_destroy(&attributes);
    child = error == 0 ? process : 0;
    const struct sigaction action = {.sa_sigaction = pass_on, .sa_flags = SA_SIGINFO | SA_RESTART};
    for (size_t index = 0; index < COUNT_OF(passed_signals); index++)
        sigaction(passed_signals[index], &action, NULL);
    sigprocmask(SIG_SETMASK, &usual, NULL);
    return error;
}

static Outcome finish(void) {
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    child = 0;
    return WIFSIGNALED(status) ? (Outcome){true, SIGNALLED + WTERMSIG(status), WTERMSIG(status)}
                               : (Outcome){true, WEXITSTATUS(status), 0};
}

Outcome run_profiled(Profile *profile, char **command) {
    g_autoptr(GError) problem = NULL;
    g_autofree char *made = g_dir_make_tmp("gwprof-XXXXXX", &problem);
    if (made == NULL) {
        report_error(NO_POSITION, "%s", problem->message);
        return (Outcome){.status = CANNOT_PROFILE};
    }
    g_autofree char *folder = g_canonicalize_filename(made, NULL);
    g_setenv(LEDGER_FOLDER_VARIABLE, folder, true);
    g_setenv("NVTX_INJECTION64_PATH", installed_path("lib/libgangway.so.1"), false);
    const int error = start(command);
    Outcome outcome = {.status = error == ENOENT ? NOT_FOUND : CANNOT_RUN};
    if (error == 0) {
        outcome = finish();
        read_ledgers(profile, folder, clock_now());
    } else {
        report_error(NO_POSITION, "cannot run %s: %s", command[0], strerror(error));
    }
    g_rmdir(folder);
    return outcome;
}
