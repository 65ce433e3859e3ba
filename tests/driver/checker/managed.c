#include <stdio.h>
#include <stdlib.h>

enum { N = 40000 };
static volatile double sink;

int main(void) {
    double *a = calloc(N, sizeof *a), **rows = malloc(4 * sizeof *rows);
    for (int i = 0; i < 4; i++)
        rows[i] = calloc(10, sizeof **rows);
    for (int step = 0; step < 3; step++) {
#pragma acc parallel loop collapse(2)
        for (int i = 0; i < 4; i++)
            for (int j = 0; j < 10; j++)
                rows[i][j] += a[j] + 1;
        a[step] = rows[1][step];
    }
#pragma acc parallel loop
    for (int i = 1; i < N; i++)
        a[i] = a[i - 1] + 1; // fault: race: iteration i=2 reads a[1]
#pragma acc parallel loop
    for (int i = 0; i < 4; i++)
        a[i] = rows[i][40]; // fault: rows[i][40], which is outside its allocation
#pragma acc parallel loop async(1) // mark: queued
    for (int i = 0; i < N; i++)
        a[i] = i;
    sink = a[8]; // fault: host reads a[8] before the wait | kernel at @queued
#pragma acc wait
    sink = a[9];
    double *zeroed = calloc(N, sizeof *zeroed);
#pragma acc parallel loop copyout(zero : zeroed[0:N])
    for (int i = 0; i < N; i++)
        zeroed[i] += a[i];
    puts("done");
}
