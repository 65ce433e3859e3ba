// Managed memory survives realloc, free, fork, host threads, queues and the program's exit.
// flags: -gpu=managed -pthread
#include <openacc.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { N = 50000, WIDE = 1 << 20, THREADS = 4 };

static long *kept, *wide;
static pthread_barrier_t *barrier; // in the page of the threads' blocks

static void add(long *a, int n, long value, int queue) {
#pragma acc parallel loop async(queue)
    for (int i = 0; i < n; i++)
        a[i] += value;
}

static long sum(const long *a, int n) {
    long total = 0;
    for (int i = 0; i < n; i++)
        total += a[i];
    return total;
}

static void resizing(void) {
    long *a = NULL;
    int n = 0;
    for (int size = 3; size < 4 * N; n = size, size += size / 2) {
        a = realloc(a, size * sizeof *a);
        for (int i = n; i < size; i++)
            a[i] = 0;
        add(a, size, 1, acc_async_sync);
    }
    printf("realloc %ld %ld", a[0], a[n - 1]);
    free(a);
    a = calloc(n, sizeof *a);
    add(a, n, 2, acc_async_sync);
    printf(" %d\n", sum(a, n) == 2L * n);
    free(a);
}

static void forking(void) {
    long *a = calloc(N, sizeof *a);
    add(a, N, 5, acc_async_sync);
    fflush(stdout);
    if (fork() == 0) {
        const long seen = sum(a, N);
        a[0] = -1;
        _exit(seen == 5L * N ? 7 : 1);
    }
    int status = 0;
    wait(&status);
    add(a, N, 1, acc_async_sync);
    printf("fork %d %ld\n", WEXITSTATUS(status), a[0]);
}

// Each thread has a small block, which shares its page with the others', and reads two common ones.
// None may see the larger half filled.
static void *work(void *block) {
    long *own = block;
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    own[1] = sum(kept, N) + sum(wide, WIDE) - 3L * WIDE;
    for (int step = 0; step < 200; step++) {
        add(own, 1, 1, acc_async_sync);
        own[0] += 1;
        free(malloc(16));
        pthread_barrier_wait(barrier);
    }
    return NULL;
}

static void threads(void) {
    pthread_t workers[THREADS];
    long *blocks[THREADS];
    add(kept, N, 1, acc_async_sync);
    add(wide = calloc(WIDE, sizeof *wide), WIDE, 3, acc_async_sync);
    pthread_barrier_init(barrier = malloc(sizeof *barrier), NULL, THREADS);
    for (int i = 0; i < THREADS; i++)
        pthread_create(&workers[i], NULL, work, blocks[i] = calloc(4, sizeof(long)));
    printf("threads");
    for (int i = 0; i < THREADS; i++) {
        pthread_join(workers[i], NULL);
        printf(" %ld/%ld", blocks[i][0], blocks[i][1]);
    }
    printf("\n");
}

static void queues(void) {
    long *a = calloc(N, sizeof *a), *b = calloc(N, sizeof *b), *total = calloc(1, sizeof *total);
    for (int step = 0; step < 3; step++) {
        add(a, N, 1, 1);
        b[0] += 10;
        add(b, N, 2, 2);
#pragma acc wait(2)
    }
#pragma acc parallel loop async(1) wait(2) reduction(+ : total[0])
    for (int i = 0; i < N; i++)
        total[0] += a[i] + b[i];
#pragma acc wait
    printf("queues %ld\n", *total);
}

static void at_exit(void) {
    printf("exit %ld\n", sum(kept, N));
}

int main(void) {
    atexit(at_exit);
    kept = calloc(N, sizeof *kept);
    resizing();
    threads();
    queues();
    acc_shutdown(acc_get_device_type());
    add(kept, N, 1, acc_async_sync);
    printf("shutdown %ld\n", kept[N - 1]);
    forking();
    add(kept, N, 1, acc_async_sync);
}
