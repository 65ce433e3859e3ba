// The CPU and the GPU agree on all of this, and the comparison changes no result.
// flags: -gpu=autocompare
// stderr: autocompare.c:69: note: a kernel is not compared: its results depend on the order
// devices: emulate nvidia
#include <math.h>
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 1000 };

typedef struct {
    char tag;
    float weight;
    double *values;
} Row;

double offset = 2;
#pragma acc declare copyin(offset)

#pragma acc routine seq
static double shifted(double value, int depth) {
    return depth == 0 ? value + offset : shifted(value, depth - 1);
}

int main(void) {
    static double a[N], b[N];
    Row rows[4], copies[4];
    int bins[10] = {0}, order[N], next = 0, gangs = 0;
    double sum = 0, *raw = acc_malloc(N * sizeof *raw);
    for (int i = 0; i < 4; i++)
        rows[i] = (Row){'a', 0, calloc(N, sizeof(double))};
    offset = 100; // the device keeps 2
#pragma acc enter data copyin(rows)
    for (int i = 0; i < 4; i++) {
#pragma acc enter data copyin(rows[i].values[0:N])
    }
#pragma acc data copyout(a, b) deviceptr(raw)
    for (int step = 0; step < 3; step++) {
#pragma acc parallel loop async(1)
        for (int i = 0; i < N; i++)
            raw[i] = sin(a[i] = shifted(i, i % 3)) * 0.1 + cos(i);
#pragma acc kernels async(1)
        for (int i = 0; i < N; i++)
            b[i] = raw[i] * raw[N - 1 - i] + a[i];
#pragma acc wait
#pragma acc parallel loop collapse(2) reduction(+ : sum) present(rows) copy(bins)
        for (int r = 0; r < 4; r++)
            for (int i = 0; i < N; i++) {
                sum += rows[r].values[i] += b[i] / 7;
#pragma acc atomic
                bins[i % 10]++;
            }
    }
#pragma acc parallel loop copyout(copies) present(rows)
    for (int r = 0; r < 4; r++) {
        Row row = {'b', expf(r + 0.5f), NULL};
        memcpy(&copies[r], &row, sizeof row);
        rows[r].weight = row.weight;
    }
#pragma acc parallel num_gangs(3) reduction(+ : gangs)
    gangs++;
#pragma acc serial
    printf("printed once\n");
    printf("%.0f %.0f %d %d %.2f\n", a[5], sum / 1000, bins[3], gangs, copies[1].weight);
    fflush(stdout);

#pragma acc parallel loop copy(next) copyout(order)
    for (int i = 0; i < N; i++) {
        int place;
#pragma acc atomic capture
        place = next++;
        order[place] = i;
    }
    printf("%d\n", next);
}
