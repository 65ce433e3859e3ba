// remark: private 'row' is never set here, so its value from outside is used
// remark: private 'scale' is never set here
// remark: private 'weights' is never set here
// remark: private 'total' is updated, but never given a first value
// no-remark: private 'column'
// no-remark: private 'previous'
// no-remark: private 'filled'
// no-remark: private 'unused'
#include <stdio.h>

static void fill(int *value) { *value = 7; }

int main(int count, char **words) {
    int grid[40][50], row, column, previous, filled, unused, total = 0;
    int scale = 3, weights[2] = {10, 20};
#pragma acc parallel loop copyout(grid)
    for (row = 0; row < 40; row++) {
#pragma acc loop private(row, column, unused)
        for (column = 0; column < 50; column++)
            grid[row][column] = 100 * row + column;
    }
    printf("%d %d\n", grid[1][2], grid[39][49]);

#pragma acc parallel private(scale) copy(grid)
#pragma acc loop private(weights, previous, filled)
    for (row = 0; row < 40; row++) {
        fill(&filled);
        for (int k = 0; k < 2; k++) {
            if (k > 0)
                grid[row][0] = scale * weights[row % 2] + previous;
            previous = filled;
        }
    }
    printf("%d %d\n", grid[38][0], grid[39][0]);

    if (count > 1) {
#pragma acc parallel loop private(total) copy(grid)
        for (row = 0; row < 40; row++) {
            total += grid[row][1];
            grid[row][0] = total;
        }
        puts(words[1]);
    }
}
