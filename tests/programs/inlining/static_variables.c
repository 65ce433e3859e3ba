// A helper that reads static variables is seen through as well.
// remark: Loop is parallelizable
// no-remark: prevents parallelization
#include <stdio.h>

static int columns;
static int table[64 * 50];
#pragma acc declare create(columns)

static int offset(int row, int column) {
    return row * columns + column;
}

int main(void) {
    columns = 50;
#pragma acc update device(columns)
#pragma acc kernels copy(table)
    for (int i = 0; i < 64; i++)
        for (int j = 0; j < columns; j++)
            table[offset(i, j)] = i - j;
    long sum = 0;
    for (int i = 0; i < 64 * 50; i++)
        sum += table[i] * (i % 11);
    printf("%ld\n", sum);
    return 0;
}
