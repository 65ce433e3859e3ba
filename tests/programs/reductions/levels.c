// Reductions at each level, across levels, and used again inside the region.
#include "../parts/support.h"

enum { X = 17, Y = 7, Z = 75 };
static int a[X][Y][Z];
static long per_gang[X], per_worker[X][Y];

#define PRAGMA(text) _Pragma(#text)
#define WHOLE(outer, middle, inner)                                                                \
    do {                                                                                           \
        long sum = 1000;                                                                           \
        PRAGMA(acc parallel loop outer reduction(+:sum) num_workers(4) vector_length(32))          \
        for (int i = 0; i < X; i++) {                                                              \
            sum += 1;                                                                              \
            PRAGMA(acc loop middle reduction(+:sum))                                               \
            for (int j = 0; j < Y; j++) {                                                          \
                PRAGMA(acc loop inner reduction(+:sum))                                            \
                for (int k = 0; k < Z; k++)                                                        \
                    sum += a[i][j][k];                                                             \
                sum += 100000;                                                                     \
            }                                                                                      \
        }                                                                                          \
        printf(#outer " / " #middle " / " #inner ": %ld\n", sum);                                  \
    } while (0)

int main(void) {
    FILL(int, a, 3);
    WHOLE(gang, worker, vector);
    WHOLE(gang, seq, worker vector);
    WHOLE(gang worker, vector, seq);
    WHOLE(gang, seq, seq);
    WHOLE(worker num_gangs(1), seq, vector);
    WHOLE(independent, independent, independent);

#pragma acc parallel loop gang num_workers(4) vector_length(64)
    for (int i = 0; i < X; i++) {
        long plane = i;
#pragma acc loop worker reduction(+:plane)
        for (int j = 0; j < Y; j++) {
            int largest = -1;
#pragma acc loop vector reduction(max:largest)
            for (int k = 0; k < Z - 10 * j; k++)
                largest = a[i][j][k] > largest ? a[i][j][k] : largest;
#pragma acc loop vector
            for (int k = 0; k < Z; k++)
                a[i][j][k] -= largest;
            per_worker[i][j] = largest;
            plane += largest;
        }
        per_gang[i] = plane;
    }
    SHOW(long, per_worker, "vector result");
    SHOW(int, a, "vector result seen by every lane");
    SHOW(long, per_gang, "worker result");

    long carried;
#pragma acc parallel loop gang private(carried)
    for (int i = 0; i < X; i++) {
        carried = 1;
        for (int j = 0; j < Y; j++) {
            carried *= 2;
#pragma acc loop vector reduction(+:carried)
            for (int k = 0; k < Z; k++)
                carried += a[i][j][k];
        }
        per_gang[i] = carried;
    }
    SHOW(long, per_gang, "changed between reductions");

    long sum = 5;
    int count = 0;
#pragma acc parallel reduction(+:sum, count)
    {
#pragma acc loop gang reduction(+:sum)
        for (int i = 0; i < X; i++)
            sum += per_gang[i];
#pragma acc loop gang vector reduction(+:sum, count)
        for (int k = 0; k < N; k++) {
            if (k % 3)
                continue;
            sum += k;
            count++;
        }
    }
    printf("two loops into one variable: %ld %d\n", sum, count);
    return 0;
}
