/* A team of threads that share out the slices of one copy at a time. They are not OpenMP's, since a
 * hidden parallel region of another size would cost the program its threadprivate variables. */
#include "device/host_copy.h"

#include <omp.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>

enum { TEAM_LIMIT = 8, SLICE_SIZE = 128 << 10, SMALLEST_SHARED_COPY = 4 * SLICE_SIZE };

/* The next piece of a transfer comes sooner than a sleeping thread would wake. */
static const double spin_seconds = 300e-6;

static pthread_mutex_t team_lock = PTHREAD_MUTEX_INITIALIZER; /* held throughout a copy */
static pthread_mutex_t sleep_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t work_arrived = PTHREAD_COND_INITIALIZER;

/* Whoever has claimed a slice may read `job`: it changes only once all slices are finished. */
static RowCopy job;
static _Atomic ptrdiff_t unclaimed, unfinished; /* `unclaimed` goes below zero once all are taken */

static void relax(void) {
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
}

/* Copies these bytes of the rows, counted as though they lay end to end. */
static void copy_part(const RowCopy *rows, size_t first, size_t size) {
    size_t column = first % rows->width;
    for (size_t row = first / rows->width; size > 0; row++) {
        const size_t length = smaller_size(size, rows->width - column);
        memcpy(pointer_to(rows->destination + row * rows->destination_pitch + column),
               pointer_to(rows->source + row * rows->source_pitch + column), length);
        size -= length;
        column = 0;
    }
}

static void copy_slices(void) {
    for (ptrdiff_t slice = --unclaimed; slice >= 0; slice = --unclaimed) {
        const size_t first = (size_t)slice * SLICE_SIZE;
        copy_part(&job, first, smaller_size(SLICE_SIZE, job.width * job.height - first));
        unfinished--;
    }
}

static void await_work(void) {
    const double deadline = omp_get_wtime() + spin_seconds;
    while (omp_get_wtime() < deadline) {
        if (unclaimed > 0)
            return;
        relax();
    }
    pthread_mutex_lock(&sleep_lock);
    while (unclaimed <= 0)
        pthread_cond_wait(&work_arrived, &sleep_lock);
    pthread_mutex_unlock(&sleep_lock);
}

static void *help(void *unused) {
    for (;;) {
        await_work();
        copy_slices();
    }
    return unused;
}

/* Helpers take none of the program's signals. The caller does the share of any that is missing. */
static void start_team(void) {
    sigset_t blocked;
    sigset_t previous;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    pthread_sigmask(SIG_SETMASK, &blocked, &previous);
    const size_t size = smaller_size(TEAM_LIMIT, (size_t)omp_get_num_procs());
    for (size_t i = 1; i < size; i++) {
        pthread_t thread;
        if (pthread_create(&thread, NULL, help, NULL) == 0)
            pthread_detach(thread);
    }
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
}

void host_copy(const RowCopy *rows) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    const size_t size = rows->width * rows->height;
    if (size == 0)
        return;
    if (size < SMALLEST_SHARED_COPY) {
        copy_part(rows, 0, size);
        return;
    }
    pthread_once(&once, start_team);
    pthread_mutex_lock(&team_lock);
    const ptrdiff_t slices = (ptrdiff_t)((size + SLICE_SIZE - 1) / SLICE_SIZE);
    job = *rows;
    unfinished = slices;
    pthread_mutex_lock(&sleep_lock);
    unclaimed = slices;
    pthread_mutex_unlock(&sleep_lock);
    pthread_cond_broadcast(&work_arrived);
    copy_slices();
    while (unfinished > 0)
        relax();
    pthread_mutex_unlock(&team_lock);
}
