// What existing programs write beyond the specification still runs, and -acc=strict says so.
// flags: -acc=strict
// remark: the levels of this loop overlap
// remark: allows a size in 'vector' only inside 'kernels'
#include <float.h>
#include <stdio.h>

static double a[90][70];

static void add_to_row(double *row, double value) {
#pragma acc loop vector
    for (int j = 0; j < 70; j++)
        row[j] += value;
}

int main(void) {
#pragma acc kernels
#pragma acc loop gang(8), vector(4)
    for (int i = 0; i < 90; i++) {
#pragma acc loop gang(4), vector(32)
        for (int j = 0; j < 70; j++)
            a[i][j] = i + j;
    }
#pragma acc parallel loop gang
    for (int i = 0; i < 90; i++)
        add_to_row(a[i], i < DBL_MAX ? 2 : -DBL_EPSILON);
    double sum = 0;
#pragma acc parallel loop gang vector(64) reduction(+:sum, sum)
    for (int i = 0; i < 90; i++)
        sum += a[i][i % 70];
    int first = -1;
#pragma acc serial loop copy(first)
    for (int i = 0; i < 90; i++)
        if (a[i][0] > 40) {
            first = i;
            break;
        }
    printf("%.0f %d\n", sum, first);
    return 0;
}
