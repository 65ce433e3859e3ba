// Host code visits an array's edges between kernels, then changes its habits.
// flags: -gpu=managed
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 200, WIDTH = 3001 };

static int fixed[ROWS][WIDTH];

static void shift(int (*restrict to)[WIDTH], int (*restrict from)[WIDTH]) {
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < ROWS; i++)
        for (int j = 1; j < WIDTH; j++)
            to[i][j] = from[i][j - 1] + 1;
}

static long checksum(int (*grid)[WIDTH]) {
    long sum = 0;
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < WIDTH; j++)
            sum += (long)grid[i][j] * (j % 5 + 1);
    return sum;
}

int main(void) {
    int(*grids[2])[WIDTH] = {calloc(ROWS, sizeof *fixed), fixed};
    long seen = 0;
    for (int step = 0; step < 60; step++) {
        int(*from)[WIDTH] = grids[step % 2];
        for (int i = 0; i < ROWS; i++) {
            if (step < 14)
                from[i][0] = from[i][WIDTH - 1] + i;
            else if (step < 40)
                seen += from[ROWS - 1 - i][2];
            else
                from[i][1500] += from[i][1];
        }
        if (step == 9)
            seen += checksum(from);
        if (step == 50) {
#pragma acc parallel loop
            for (int i = 0; i < 2; i++)
                grids[i][7][1500] *= 3;
        }
        shift(grids[1 - step % 2], from);
    }
    printf("%ld %ld\n", seen, checksum(grids[0]));
    free(grids[0]);
}
