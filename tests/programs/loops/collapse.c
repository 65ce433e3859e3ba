// collapse: depths, steps, empty and thin ranges, and nests whose unit stride is not innermost.
#include "../parts/support.h"

static int flat[70000 * 2], grid[5][7][9][11][3];

static void rectangle(int rows, int columns) {
    long sum = 0;
#pragma acc parallel loop collapse(2) reduction(+:sum) copy(flat)
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++) {
            flat[i * columns + j] += i - j;
            sum += i ^ j;
        }
#pragma acc parallel loop collapse(2) copy(flat)
    for (int j = 0; j < columns; j++)
        for (int i = 0; i < rows; i++)
            flat[i * columns + j] += 3 * j;
    SHOW(int, flat, "%d x %d, sum %ld", rows, columns, sum);
}

int main(void) {
    const int shapes[][2] = {{0, 5}, {5, 0}, {-3, -4}, {1, 1}, {31, 33}, {257, 131}, {70000, 2}, {2, 70000}};
    for (int s = 0; s < 8; s++)
        rectangle(shapes[s][0], shapes[s][1]);

    int i, j, k;
#pragma acc parallel loop collapse(5)
    for (i = 0; i < 5; i++)
        for (j = 6; j >= 0; j--)
            for (k = 1; k < 9; k += 3) {
                for (long l = 10; l > 0; l -= 2)
                    for (unsigned m = 0; m <= 2; m++)
                        grid[i][j][k][l][m] += 1 + i + 2 * j + 3 * k + 4 * l + 5 * m;
            }
    SHOW(int, grid, "five loops, mixed steps and types");

#pragma acc parallel loop gang collapse(2)
    for (i = 0; i < 5; i++)
        for (j = 0; j < 7; j++) {
            const int base = i * j;
#pragma acc loop vector collapse(1 + 1)
            for (k = 0; k < 9; k++)
                for (int l = 0; l <= i + j; l++) {
                    if (l == 3)
                        continue;
                    grid[i][j][k][l][1] += base;
                }
        }
    SHOW(int, grid, "at two levels");

#pragma acc kernels loop independent collapse(2)
    for (i = 0; i < 5; i++)
        for (j = 0; j < 7; j++)
            for (int l = 1; l < 11; l++)
                grid[i][j][0][l][0] += grid[i][j][0][l - 1][0] + l;
    SHOW(int, grid, "the loop below stays sequential");
    return 0;
}
