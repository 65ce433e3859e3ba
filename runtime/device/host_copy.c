/* A team of threads that share out the slices of one job at a time. They are not OpenMP's, since a
 * hidden parallel region of another size would cost the program its threadprivate variables. */
#include "device/host_copy.h"

#include <omp.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#ifdef __x86_64__
#include <emmintrin.h>
#endif

enum { TEAM_LIMIT = 12, SLICE_SIZE = 128 << 10, SMALLEST_SHARED_JOB = 4 };
enum { LINE_SIZE = 64, READ_AHEAD = 2048, LARGE_COPY = 4 << 20 };

/* The next piece of a transfer comes sooner than a sleeping thread would wake. */
static const double spin_seconds = 300e-6;

static pthread_mutex_t team_lock = PTHREAD_MUTEX_INITIALIZER; /* held throughout a copy */
static pthread_mutex_t sleep_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t work_arrived = PTHREAD_COND_INITIALIZER;

/* Whoever has claimed a slice may read `job`: it changes only once all slices are finished. */
static struct {
    SliceWork *work;
    void *context;
} job;
static _Atomic ptrdiff_t unclaimed, unfinished; /* `unclaimed` goes below zero once all are taken */

static pid_t team_process; /* a forked child has no helpers */

static void relax(void) {
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
}

static void do_slices(void) {
    for (ptrdiff_t slice = --unclaimed; slice >= 0; slice = --unclaimed) {
        job.work(job.context, (size_t)slice);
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
        do_slices();
    }
    return unused;
}

/* Helpers take none of the program's signals. The caller does the share of any that is missing. */
static void start_team(void) {
    sigset_t blocked;
    sigset_t previous;
    team_process = getpid();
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

void host_share(SliceWork *work, void *context, size_t slices) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (slices >= SMALLEST_SHARED_JOB)
        pthread_once(&once, start_team);
    if (slices < SMALLEST_SHARED_JOB || getpid() != team_process) {
        for (size_t slice = 0; slice < slices; slice++)
            work(context, slice);
        return;
    }
    pthread_mutex_lock(&team_lock);
    job.work = work;
    job.context = context;
    unfinished = (ptrdiff_t)slices;
    pthread_mutex_lock(&sleep_lock);
    unclaimed = (ptrdiff_t)slices;
    pthread_mutex_unlock(&sleep_lock);
    pthread_cond_broadcast(&work_arrived);
    do_slices();
    while (unfinished > 0)
        relax();
    job.context = NULL;
    pthread_mutex_unlock(&team_lock);
}

/* ---- Copies ---- */

/* An ordinary store first reads its line from memory. The C library avoids that only for copies
 * that are far larger than a slice. */
void copy_past_caches(Address destination, Address source, size_t size) {
    size_t done = 0;
#ifdef __x86_64__
    done = smaller_size(size, round_up(destination, LINE_SIZE) - destination);
    memcpy(pointer_to(destination), pointer_to(source), done);
    for (; done + LINE_SIZE <= size; done += LINE_SIZE) {
        const __m128i *from = pointer_to(source + done);
        __m128i *to = pointer_to(destination + done);
        _mm_prefetch(pointer_to(source + done + READ_AHEAD), _MM_HINT_T1);
        for (size_t i = 0; i < LINE_SIZE / sizeof *to; i++)
            _mm_stream_si128(to + i, _mm_loadu_si128(from + i));
    }
    _mm_sfence();
#endif
    memcpy(pointer_to(destination + done), pointer_to(source + done), size - done);
}

/* The rows' bytes are counted as though they lay end to end. */
static void copy_slice(void *context, size_t slice) {
    const RowCopy *rows = context;
    const size_t total = rows->width * rows->height;
    const bool is_large = total >= LARGE_COPY && rows->width >= READ_AHEAD;
    size_t size = smaller_size(SLICE_SIZE, total - slice * SLICE_SIZE);
    size_t column = slice * SLICE_SIZE % rows->width;
    for (size_t row = slice * SLICE_SIZE / rows->width; size > 0; row++) {
        const size_t length = smaller_size(size, rows->width - column);
        const Address destination = rows->destination + row * rows->destination_pitch + column;
        const Address source = rows->source + row * rows->source_pitch + column;
        if (is_large)
            copy_past_caches(destination, source, length);
        else
            memcpy(pointer_to(destination), pointer_to(source), length);
        size -= length;
        column = 0;
    }
}

void host_copy(const RowCopy *rows) {
    RowCopy copy = *rows;
    host_share(copy_slice, &copy, (rows->width * rows->height + SLICE_SIZE - 1) / SLICE_SIZE);
}
