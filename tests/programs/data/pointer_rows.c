// Two-dimensional sections of arrays of row pointers.
#include "../parts/support.h"

enum { ROWS = 67, COLUMNS = 131 };

static void report(double **rows, const char *label) {
    static double flat[ROWS][COLUMNS];
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLUMNS; j++)
            flat[i][j] = rows[i][j];
    SHOW(double, flat, "%s", label);
}

int main(void) {
    double **apart = malloc(ROWS * sizeof *apart), *together[ROWS];
    double *block = calloc(ROWS * COLUMNS, sizeof *block);
    for (int i = 0; i < ROWS; i++) {
        apart[i] = malloc(COLUMNS * sizeof **apart);
        FILL_N(apart[i], COLUMNS, i);
        together[i] = block + (ROWS - 1 - i) * COLUMNS;
    }
#pragma acc parallel loop collapse(2) copyin(apart[0:ROWS][0:COLUMNS]) copyout(together[0:ROWS][0:COLUMNS])
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLUMNS; j++)
            together[i][j] = apart[i][j] + i;
    report(together, "separate rows to one block");

#pragma acc kernels copy(apart[5:20][10:100])
#pragma acc loop independent
    for (int i = 5; i < 25; i++)
        for (int j = 10; j < 110; j++)
            apart[i][j] *= 2;
    report(apart, "a rectangle");

#pragma acc enter data copyin(apart[0:ROWS][0:COLUMNS])
#pragma acc parallel loop present(apart[0:ROWS][0:COLUMNS])
    for (int i = 0; i < ROWS; i++) {
        double *row = apart[i];
#pragma acc loop
        for (int j = 0; j < COLUMNS; j++)
            row[j] -= j;
    }
#pragma acc update self(apart[0:ROWS][0:COLUMNS])
#pragma acc exit data delete(apart[0:ROWS][0:COLUMNS])
    report(apart, "enter, update and exit");

    // Every row is the same memory, so the outer loop carries a dependence.
    for (int i = 0; i < ROWS; i++)
        together[i] = block;
#pragma acc kernels copy(together[0:ROWS][0:COLUMNS])
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLUMNS; j++)
            together[i][j] = i - together[i][j];
    report(together, "rows that alias");
    return 0;
}
