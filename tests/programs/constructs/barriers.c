// Vector and worker loops inside sequential control flow that differs between gangs and workers.
#include "../parts/support.h"

enum { ROWS = 26, WIDTH = 150 };
static int a[ROWS][WIDTH], b[ROWS][WIDTH], rounds[ROWS];

static void scan(void) {
#pragma acc parallel loop gang
    for (int i = 0; i < ROWS; i++)
        for (int distance = 1; distance < WIDTH; distance *= 2) {
#pragma acc loop vector
            for (int j = 0; j < WIDTH; j++)
                b[i][j] = a[i][j] + (j >= distance ? a[i][j - distance] : 0);
#pragma acc loop vector
            for (int j = 0; j < WIDTH; j++)
                a[i][j] = b[i][j];
        }
    SHOW(int, a, "scan");
}

static void data_dependent(void) {
#pragma acc parallel loop gang worker num_workers(4) vector_length(64)
    for (int i = 0; i < ROWS; i++) {
        if (i % 5 == 0)
            continue;
        while (a[i][WIDTH - 1] > 10 * i) {
#pragma acc loop vector
            for (int j = 0; j < WIDTH; j++)
                a[i][j] /= 2;
            if (++rounds[i] == 7)
                break;
        }
    }
    SHOW(int, a, "workers that loop for different times");
    SHOW(int, rounds, "their rounds");
}

static void branches(void) {
#pragma acc parallel loop gang num_workers(2) vector_length(32)
    for (int i = 0; i < ROWS; i++) {
        switch (rounds[i]++ % 3) {
        case 0:
#pragma acc loop worker vector
            for (int j = 0; j < WIDTH; j++)
                b[i][j] = a[i][WIDTH - 1 - j];
            break;
        case 1:
            b[i][0]++;
            // fall through
        default:
#pragma acc loop worker
            for (int j = 1; j < WIDTH; j++)
                b[i][j] += b[i][0];
        }
        if (b[i][WIDTH - 1]++ % 2) {
#pragma acc loop vector
            for (int j = 0; j < WIDTH; j++)
                a[i][j] = b[i][(j + 77) % WIDTH];
        }
    }
    SHOW(int, a, "conditions with side effects");
    SHOW(int, b, "switch round partitioned loops");
    SHOW(int, rounds, "each condition ran once");
}

int main(void) {
    FILL(int, a, 4);
    scan();
    data_dependent();
    branches();
    return 0;
}
