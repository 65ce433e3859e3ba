// Scalars set in a loop hold afterwards what the serial program leaves in them.
#include "../parts/support.h"

static int a[N], b[N], grid[50][60];

int main(void) {
    FILL(int, a, 1);
    FOR_EACH_TRIP_COUNT(n) {
        int i = -1, temporary = -2, found = -3, flag = 0;
#pragma acc kernels
        for (i = 0; i < n; i++) {
            temporary = a[i] + i;
            b[i] = temporary * 2;
        }
        printf("%d trips: index %d, temporary %d\n", n, i, temporary);
#pragma acc kernels
        for (i = n - 1; i >= 0; i -= 4)
            if (a[i] % 10 == 3)
                found = i;
#pragma acc kernels
        for (int k = 0; k < n; k++)
            if (a[k] == 42)
                flag = 1;
        printf("%d trips: index %d, set under a condition %d, flag %d\n", n, i, found, flag);
    }

    for (int rows = 0; rows <= 50; rows += 50) {
        int i = -1, j = -1, cell = -1;
#pragma acc kernels
        for (i = 0; i < rows; i++)
            for (j = 0; j < 49 - i; j++) {
                cell = i * 100 + j;
                grid[i][j] = cell;
            }
        printf("nest whose last row is empty: %d %d %d\n", i, j, cell);
    }

    int last, *alias = &last;
#pragma acc kernels
    {
        for (int i = 0; i < N; i++) {
            last = a[i] + 1;
            b[i] = last;
        }
        for (int i = 0; i < N; i++)
            b[i] += last;
    }
    SHOW(int, b, "used by the next nest and through a pointer, %d", *alias);

    int carried = 5;
    for (int round = 0; round < 2; round++) {
        printf("read at the top of a host loop: %d\n", carried);
#pragma acc kernels
        for (int i = 0; i < N; i++)
            b[i] = carried = a[i] + round;
    }
    return 0;
}
