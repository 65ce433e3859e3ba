// A gang clause inside a loop that kernels runs in parallel: the code round it runs only once.
// env: ACC_NUM_CORES=3
#include <stdio.h>

enum { ROWS = 40, COLUMNS = 3000 };
static int a[ROWS][COLUMNS], b[ROWS][COLUMNS], sums[ROWS], visits[ROWS];

#pragma acc routine gang
static void raise_row(int *row) {
#pragma acc loop gang
    for (int j = 0; j < COLUMNS; j++)
        row[j]++;
}

int main(void) {
#pragma acc kernels
    for (int i = 0; i < ROWS; i++) {
        int sum = 0;
#pragma acc loop independent gang reduction(+ : sum)
        for (int j = 0; j < COLUMNS; j++)
            sum += a[i][j] = j;
        sums[i] = sum;
        visits[i]++;
    }
#pragma acc kernels loop independent
    for (int i = 0; i < ROWS; i++) {
#pragma acc loop gang vector
        for (int j = 0; j < COLUMNS; j++)
            a[i][j]++;
#pragma acc loop gang vector
        for (int j = 0; j < COLUMNS; j++)
            b[i][j] = a[i][COLUMNS - 1 - j];
    }
#pragma acc kernels loop independent
    for (int i = 0; i < ROWS; i++) {
        raise_row(b[i]);
        visits[i]++;
    }
    static int cube[8][9][10];
#pragma acc kernels
    for (int i = 0; i < 9; i++)
        for (int j = 0; j < 8; j++)
#pragma acc loop independent gang vector
            for (int k = j; k < 10; k++)
                cube[j][i][k] = i + k;
    int wrong = cube[7][8][9] != 17 || cube[7][8][6] != 0;
    for (int i = 0; i < ROWS; i++) {
        wrong += sums[i] != COLUMNS * (COLUMNS - 1) / 2 || visits[i] != 2;
        for (int j = 0; j < COLUMNS; j++)
            wrong += b[i][j] != COLUMNS - j + 1;
    }
    printf("%d wrong\n", wrong);
}
