// Device routines and data in a file that has no compute region.
#include "library.h"

int weights[4] = {3, 1, 4, 1};
int offset;

static int helper(int x) {
    return 2 * x;
}

int look_up(int x) {
    return helper(x) * weights[x % 4] + offset;
}

void fill_row(int *row, int seed) {
#pragma acc loop vector
    for (int i = 0; i < LIBRARY_WIDTH; i++)
        row[i] = look_up(seed + i);
}

void set_offset(int value) {
    offset = value;
#pragma acc update device(offset)
}
