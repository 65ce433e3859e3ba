// Blocks that no kernel reaches take no device memory, and idle ones make room for others.
// flags: -gpu=managed -acc=emulate
// env: GANGWAY_EMULATE_MEMORY=24M
// fails: eviction.c:44: runtime error: out of memory on emulated GPU 0: the managed memory
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>

enum { MEGA = 1 << 20, STEP = 4096, COUNT = 6 };

static void add(char **holder, int size) {
#pragma acc parallel loop
    for (int i = 0; i < size; i += STEP)
        holder[i % 2][i] += 1;
}

int main(void) {
    char **never = malloc(2 * sizeof *never), **holders[COUNT];
    never[0] = calloc(100, MEGA);
    for (int i = 0; i < COUNT; i++) {
        holders[i] = malloc(2 * sizeof **holders);
        holders[i][0] = holders[i][1] = calloc(7, MEGA);
    }
    for (int pass = 0; pass < 2; pass++)
        for (int i = 0; i < COUNT; i++)
            add(holders[i], 7 * MEGA);
    for (int i = 0; i < COUNT; i++) {
        char *flat = holders[i][0];
#pragma acc parallel loop
        for (int j = 0; j < 7 * MEGA; j += STEP)
            flat[j] += 10;
    }
    void *own = acc_malloc(20 * MEGA);
    printf("%d", own != NULL);
    acc_free(own);
    for (int i = 0; i < COUNT; i++)
        printf(" %d", holders[i][0][STEP * 100 * i]);
    printf("\n");

    // What one kernel reaches must fit.
    char *large = never[0];
    const int size = 100 * MEGA;
    fflush(stdout);
#pragma acc parallel loop
    for (int i = 0; i < size; i += STEP)
        large[i] = 1;
}
