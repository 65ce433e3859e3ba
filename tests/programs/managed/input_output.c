// System calls and stdio take memory that a kernel has just written, or is about to read.
// flags: -gpu=managed -pthread
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

enum { N = 20000, SIZE = N * sizeof(int) };

static int fixed[N];
static int sockets[2];

static void fill(int *a, int n, int value) {
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        a[i] = value;
}

static void show(const char *what, long bytes, const int *a) {
    long sum = 0;
#pragma acc parallel loop reduction(+ : sum)
    for (int i = 0; i < N; i++)
        sum += a[i];
    printf("%s %ld %ld\n", what, bytes, sum);
}

static void *receive(void *place) {
    return (void *)recv(sockets[0], place, 2 * sizeof(int), MSG_WAITALL);
}

int main(void) {
    int *a = malloc(SIZE), *b = malloc(SIZE), *small = malloc(40);
    char *name = strcpy(malloc(40), "data");
    fill(small, 10, 0);
    FILE *stream = fopen(name, "w+");
    fill(a, N, 1);
    fill(b, N, 0);
    fwrite(a, sizeof *a, N, stream);
    rewind(stream);
    show("stdio", (long)fread(b, 1, SIZE, stream), b);
    fclose(stream);

    fill(small, 10, 1);
    const int file = open(name, O_RDWR);
    fill(fixed, N, 2);
    show("write", write(file, fixed, SIZE), fixed);
    show("pread", pread(file, b, SIZE, 0), b);

    fill(a, N, 3);
    struct iovec halves[] = {{a, SIZE / 2}, {fixed, SIZE / 2}};
    show("pwritev", pwritev(file, halves, 2, 0), a);
    halves[0].iov_base = b + N / 2;
    halves[1].iov_base = b;
    lseek(file, 0, SEEK_SET);
    show("readv", readv(file, halves, 2), b);

    // Kernels write the rest of the page while a thread waits for data in it.
    pthread_t thread;
    void *received = NULL;
    socketpair(AF_UNIX, SOCK_STREAM, 0, sockets);
    pthread_create(&thread, NULL, receive, a);
    usleep(20000);
    fill(a + 2, N - 2, 4);
    send(sockets[1], small, 2 * sizeof(int), 0);
    pthread_join(thread, &received);
    show("recv", (long)received, a);
}
