// Tiles cover each iteration once: at the ends of an index's range, and whichever loop a thread's
// batch lies along.
#include <limits.h>
#include <stdio.h>

enum { DEEP = 7, HIGH = 23, WIDE = 150 };
static int seen[DEEP][HIGH][WIDE], shift[DEEP] = {3, 1, 4, 1, 5, 9, 2};

static int count_wrong(int rounds) {
    int wrong = 0;
    for (int k = 0; k < DEEP; k++)
        for (int j = 0; j < HIGH; j++)
            for (int i = 0; i < WIDE; i++)
                wrong += seen[k][j][i] != rounds * shift[k];
    return wrong;
}

static void sweep(int first_j, int first_i) {
#pragma acc parallel loop collapse(3) copy(seen)
    for (int k = 0; k < DEEP; k++)
        for (int j = first_j; j < first_j + HIGH; j++)
            for (int i = first_i; i < first_i + WIDE; i++)
                seen[k][j - first_j][i - first_i] += shift[k];
}

int main(void) {
    sweep(3, 5);
    sweep(INT_MAX - HIGH, INT_MIN + 3);
    sweep(INT_MIN, INT_MAX - WIDE);
    printf("%d wrong\n", count_wrong(3));
#pragma acc parallel loop collapse(3) copy(seen)
    for (unsigned char k = 249; k < 255; k++)
        for (short j = HIGH - 1; j >= 0; j--)
            for (unsigned i = UINT_MAX - WIDE; i < UINT_MAX; i++)
                seen[k - 249][j][i - (UINT_MAX - WIDE)] += shift[k - 249];
    printf("%d left out\n", count_wrong(4));
}
