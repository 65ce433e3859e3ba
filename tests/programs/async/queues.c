// Order within a queue, waits between queues, and values captured when work is queued.
#include "../parts/support.h"

enum { PIECES = 7, PIECE = N / PIECES };
static int a[N], b[N], c[N];

int main(void) {
    FILL(int, a, 1);
#pragma acc data copy(a, b, c)
    {
        for (int step = 1; step <= 5; step++) {
#pragma acc parallel loop async(1)
            for (int i = 0; i < N; i++)
                a[i] = (a[i] * 3 + step) % 1000;
        }
#pragma acc kernels async(2)
        for (int i = 0; i < N; i++)
            b[i] = i;
#pragma acc wait(1) async(2)
#pragma acc parallel loop async(2)
        for (int i = 0; i < N; i++)
            b[i] += a[N - 1 - i];
#pragma acc parallel loop async(1000) wait(queues: 1, 2)
        for (int i = 0; i < N; i++)
            c[i] = a[i] + b[N - 1 - i];
#pragma acc serial async wait(1000)
        c[0] += c[N - 1];
#pragma acc wait
    }
    SHOW(int, c, "a graph of queues");

#pragma acc data create(a)
    {
        for (int piece = 0; piece < PIECES; piece++) {
            const int first = piece * PIECE;
#pragma acc update device(a[first:PIECE]) async(piece % 3)
#pragma acc parallel loop async(piece % 3)
            for (int i = first; i < first + PIECE; i++)
                a[i] += piece;
#pragma acc update self(a[first:PIECE]) async(piece % 3)
        }
#pragma acc wait(0, 1)
#pragma acc wait(2)
    }
    SHOW(int, a, "pipeline");

#pragma acc enter data copyin(b) async(4)
#pragma acc parallel loop present(b) async(4)
    for (int i = 0; i < N; i++)
        b[i] *= 2;
#pragma acc exit data copyout(b) async(5) wait(4)
#pragma acc parallel loop copy(c) async(6)
    for (int i = 0; i < N; i++)
        c[i] -= i;
#pragma acc wait(5, 6)
    SHOW(int, b, "enter and exit data");
    SHOW(int, c, "a construct's own copies");

    long first = 1, second = 2;
#pragma acc data copyin(a, b)
    {
#pragma acc parallel loop reduction(+:first) async(1)
        for (int i = 0; i < N; i++)
            first += a[i];
#pragma acc parallel loop reduction(+:second) async(2)
        for (int i = 0; i < N; i++)
            second += b[i];
#pragma acc wait
    }
    printf("reductions on two queues: %ld %ld\n", first, second);

#pragma acc data copy(a) async(3)
    {
#pragma acc parallel loop async(3)
        for (int i = 0; i < N; i++)
            a[i] = -a[i];
    }
#pragma acc wait(3) if(first > 0)
    SHOW(int, a, "async on a data region");
    return 0;
}
