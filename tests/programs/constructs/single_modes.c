// Code outside worker and vector loops runs once, and every lane sees what it did.
#include "../parts/support.h"

enum { GANGS = 21, WORKERS = 6, LANES = 75 };
static int per_gang[GANGS], per_worker[GANGS][WORKERS], cube[GANGS][WORKERS][LANES];

static void once(void) {
#pragma acc parallel loop gang num_workers(4) vector_length(32)
    for (int g = 0; g < GANGS; g++) {
        const int ticket = ++per_gang[g] + g;
#pragma acc loop worker
        for (int w = 0; w < WORKERS; w++) {
            const int seat = per_worker[g][w] += ticket + w;
#pragma acc loop vector
            for (int v = 0; v < LANES; v++)
                cube[g][w][v] += seat * v + per_gang[g];
            per_worker[g][w] += cube[g][w][LANES - 1];
        }
        per_gang[g] += per_worker[g][WORKERS - 1];
    }
    SHOW(int, per_gang, "worker-single");
    SHOW(int, per_worker, "vector-single");
    SHOW(int, cube, "partitioned");
}

static void written_by_one_lane(void) {
#pragma acc parallel loop gang vector_length(64)
    for (int g = 0; g < GANGS; g++) {
        int found = -1;
#pragma acc loop vector
        for (int v = 0; v < LANES; v++)
            if (v == (g * 11) % LANES)
                found = cube[g][1][v];
#pragma acc loop vector
        for (int v = 0; v < LANES; v++)
            cube[g][0][v] = found + v;
        per_gang[g] = found;
    }
    SHOW(int, cube, "a gang's scalar written by one lane");
    SHOW(int, per_gang, "and read after the loop");
}

static void read_then_overwritten(void) {
#pragma acc parallel loop gang vector_length(128)
    for (int g = 0; g < GANGS; g++) {
        int *row = cube[g][2];
        const int pivot = row[40];
#pragma acc loop vector
        for (int v = 0; v < LANES; v++)
            row[v] -= pivot;
        row[40] = pivot;
    }
    SHOW(int, cube, "a value read before the lanes overwrite it");
}

static void no_gang_loop(void) {
#pragma acc parallel num_gangs(1) num_workers(3) vector_length(32)
    {
        per_gang[0] += 1;
#pragma acc loop worker
        for (int w = 0; w < WORKERS; w++)
            per_worker[0][w] += per_gang[0];
        per_gang[0] += per_worker[0][4];
#pragma acc loop vector
        for (int v = 0; v < LANES; v++)
            cube[0][0][v] += per_gang[0];
    }
    SHOW(int, cube, "a vector loop with no worker loop round it");
    SHOW(int, per_worker, "a worker loop with no vector loop inside");
}

int main(void) {
    once();
    written_by_one_lane();
    read_then_overwritten();
    no_gang_loop();
    return 0;
}
