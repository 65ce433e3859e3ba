// private scalars, arrays and structures, at each level.
#include "../parts/support.h"

enum { ROWS = 67, COLUMNS = 45 };
static int in[N], out[N], table[ROWS][COLUMNS];

int main(void) {
    FILL(int, in, 3);
    int scalar, window[5], row[COLUMNS];
    struct { int low, high; } range;

#pragma acc parallel loop private(scalar, window, range)
    for (int i = 2; i < N - 2; i++) {
        for (int k = 0; k < 5; k++)
            window[k] = in[i + k - 2];
        range.low = window[in[i] % 5];
        range.high = window[4 - in[i] % 5];
        scalar = range.high - range.low;
        out[i] = scalar * window[2];
    }
    SHOW(int, out, "for each iteration");

#pragma acc parallel loop gang private(row)
    for (int i = 0; i < ROWS; i++) {
#pragma acc loop vector
        for (int j = 0; j < COLUMNS; j++)
            row[j] = in[i * COLUMNS + j];
#pragma acc loop vector private(scalar)
        for (int j = 0; j < COLUMNS; j++) {
            scalar = row[COLUMNS - 1 - j];
            table[i][j] = scalar - row[j];
        }
    }
    SHOW(int, table, "for each gang, shared by its lanes");

#pragma acc parallel num_gangs(5) num_workers(4) vector_length(32)
#pragma acc loop gang
    for (int block = 0; block < ROWS; block += 10)
#pragma acc loop worker private(row)
        for (int i = block; i < (block + 10 < ROWS ? block + 10 : ROWS); i++) {
#pragma acc loop vector
            for (int j = 0; j < COLUMNS; j++)
                row[j] = table[i][j] + i;
#pragma acc loop vector private(window)
            for (int j = 0; j < COLUMNS; j++) {
                window[j % 5] = row[(j + 7) % COLUMNS];
                table[i][j] = window[j % 5];
            }
        }
    SHOW(int, table, "for each worker");

#pragma acc parallel num_gangs(9) private(row)
    {
#pragma acc loop seq
        for (int j = 0; j < COLUMNS; j++)
            row[j] = j * j;
#pragma acc loop gang vector
        for (int i = 0; i < N; i++)
            out[i] = row[in[i] % COLUMNS];
    }
    SHOW(int, out, "on the construct");

#pragma acc parallel loop gang
    for (int i = 0; i < 9; i++) {
        int large[N];
#pragma acc loop vector
        for (int j = 0; j < N; j++)
            large[j] = in[j] + i;
        out[i] = large[N - 1 - i] + large[i];
    }
    SHOW(int, out, "too large for shared memory");

#pragma acc kernels loop independent private(window)
    for (int i = 0; i < N; i++) {
        window[0] = window[1] = 0;
        window[in[i] % 2] = i;
        out[i] = window[0] - window[1];
    }
    SHOW(int, out, "under kernels");
    return 0;
}
