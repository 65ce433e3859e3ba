// tile, cache, collapse(force:), gang dimensions and device_type change no result.
#include "../parts/support.h"

enum { ROWS = 67, COLUMNS = 131, TILE = 16 };
static int a[ROWS][COLUMNS], t[COLUMNS][ROWS], cube[9][10][11], line[N], smooth[N];

int main(void) {
    FILL(int, a, 1);
    FILL(int, line, 2);
#pragma acc parallel loop tile(32, TILE)
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLUMNS; j++)
            t[j][i] += a[i][j];
    SHOW(int, t, "tile");
    long sum = 0;
#pragma acc kernels loop gang vector tile(*, *) reduction(+:sum)
    for (int i = ROWS - 1; i > 0; i -= 2)
        for (int j = 1; j < COLUMNS; j++)
            sum += t[j][i] += i;
    SHOW(int, t, "tile(*, *), sum %ld", sum);
#pragma acc parallel loop gang worker vector tile(4, 3, 2)
    for (int i = 0; i < 9; i++)
        for (int j = 0; j < 10; j++)
            for (int k = 0; k < 11; k++)
                cube[i][j][k] += i * j - k;
    SHOW(int, cube, "three dimensions");

    FOR_EACH_TRIP_COUNT(n) {
#pragma acc parallel loop gang vector
        for (int i = 2; i < n - 2; i++) {
#pragma acc cache(readonly: line[i - 2:5])
            smooth[i] += line[i - 2] + line[i] + line[i + 2];
        }
        SHOW(int, smooth, "cache of a window, %d", n);
    }
#pragma acc parallel loop gang
    for (int i = 0; i < ROWS; i++) {
        int row[COLUMNS];
#pragma acc cache(row[0:COLUMNS], a[i:1][0:COLUMNS])
#pragma acc loop vector
        for (int j = 0; j < COLUMNS; j++)
            row[j] = a[i][j];
#pragma acc loop vector
        for (int j = 0; j < COLUMNS; j++)
            a[i][j] += row[COLUMNS - 1 - j];
    }
    SHOW(int, a, "cache of data that is written");

#pragma acc parallel loop collapse(force:2)
    for (int i = 0; i < ROWS; i++) {
        const int base = line[i] * 2;
        for (int j = 0; j < COLUMNS; j++)
            a[i][j] -= base;
    }
    SHOW(int, a, "collapse(force:2)");

#pragma acc parallel num_gangs(4, 3, 2)
#pragma acc loop gang(dim:3)
    for (int i = 0; i < 9; i++)
#pragma acc loop gang(dim:2)
        for (int j = 0; j < 10; j++)
#pragma acc loop gang(dim:1) vector
            for (int k = 0; k < 11; k++)
                cube[i][j][k] += i + j + k;
    SHOW(int, cube, "gang dimensions");

#pragma acc parallel loop copy(line) vector_length(32) device_type(nvidia) vector_length(256) dtype(radeon) num_gangs(2) device_type(*) num_gangs(3)
    for (int i = 0; i < N; i++)
        line[i] += i;
    SHOW(int, line, "device_type");
    return 0;
}
