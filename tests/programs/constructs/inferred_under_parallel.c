// What programs written for NVIDIA's compilers leave unsaid under `parallel`.
// flags: -lm
// remark: Generating implicit reduction(+:sum)
// remark: Generating implicit reduction(max:largest)
#include "../parts/support.h"
#include <math.h>

enum { ROWS = 131, COLUMNS = 77 };
static double a[ROWS][COLUMNS], totals[ROWS];

static void scale(int n, const double *in, double *out) {
#pragma acc parallel loop
    for (int i = 1; i < n; i++)
        out[i] = 2 * in[i - 1];
}

int main(void) {
    FILL(double, a, 5);
    int i, j;
    double temporary, sum = 1, largest = 0;
#pragma acc parallel loop
    for (i = 0; i < ROWS; i++)
        for (j = 0; j < COLUMNS; j++) {
            temporary = a[i][j] + i;
            a[i][j] = temporary * 2;
        }
    SHOW(double, a, "private index and temporary");

#pragma acc parallel loop
    for (i = 0; i < ROWS; i++)
        for (j = 0; j < COLUMNS; j++) {
            sum += a[i][j];
            largest = fmax(largest, a[i][j]);
        }
    printf("reductions: %.0f %.0f\n", sum, largest);

#pragma acc parallel loop gang
    for (i = 0; i < ROWS; i++) {
        temporary = i;
#pragma acc loop vector
        for (j = 0; j < COLUMNS; j++)
            temporary += a[i][j];
        totals[i] = temporary;
    }
    SHOW(double, totals, "inner reduction");

    sum = 0;
#pragma acc parallel loop gang reduction(+:sum)
    for (i = 0; i < ROWS; i++)
#pragma acc loop vector
        for (j = 0; j < COLUMNS; j++)
            sum += a[i][j];
    printf("clause on the outer loop only: %.0f\n", sum);

    sum = 0;
#pragma acc parallel
#pragma acc loop reduction(+:sum)
    for (i = 0; i < ROWS; i++)
        sum += totals[i];
    printf("clause on the loop only: %.0f\n", sum);

    scale(COLUMNS, a[0], totals);
    SHOW(double, totals, "extents of pointers");
    return 0;
}
