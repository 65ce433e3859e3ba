// gang, worker and vector routines, with orphaned loops and reductions.
#include "../parts/support.h"

enum { X = 13, Y = 7, Z = 75 };
static int a[X][Y][Z], totals[X], calls[X][Y];

#pragma acc routine vector
static int shift_row(int *row, int *count) {
    int sum = 0;
    ++*count;
#pragma acc loop vector reduction(+:sum)
    for (int k = 0; k < Z; k++)
        sum += row[k];
    if (sum % 4 == 0)
        return 0;
#pragma acc loop vector
    for (int k = 0; k < Z; k++)
        row[k] += sum % 10;
    return row[Z - 1];
}

#pragma acc routine worker
static int shift_plane(int plane[Y][Z], int *counts) {
    int sum = 0;
#pragma acc loop worker reduction(+:sum)
    for (int j = 0; j < Y; j++)
        sum += shift_row(plane[j], &counts[j]);
    return sum;
}

#pragma acc routine gang
static void shift_all(int cube[X][Y][Z], int counts[X][Y], int *results) {
#pragma acc loop gang
    for (int i = 0; i < X; i++)
        results[i] += shift_plane(cube[i], counts[i]);
}

int main(void) {
    FILL(int, a, 2);
#pragma acc parallel loop gang copy(a, calls, totals)
    for (int i = 0; i < X; i++)
        totals[i] = shift_row(a[i][0], &calls[i][0]);
    SHOW(int, totals, "vector");
#pragma acc parallel loop copy(a, calls, totals) num_workers(4) vector_length(32)
    for (int i = 0; i < X; i++)
        totals[i] += shift_plane(a[i], calls[i]);
    SHOW(int, totals, "worker");
#pragma acc parallel num_gangs(5) num_workers(2) vector_length(64) copy(a, calls, totals)
    shift_all(a, calls, totals);
    SHOW(int, totals, "gang");
#pragma acc serial copy(a, calls, totals)
    shift_all(a, calls, totals);
    SHOW(int, totals, "from serial");
    shift_all(a, calls, totals);
    SHOW(int, a, "from the host");
    SHOW(int, calls, "single statements ran once a call");
    return 0;
}
