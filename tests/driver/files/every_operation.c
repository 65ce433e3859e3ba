// Uses each way in which the runtime allocates, copies and launches, and checks every result.
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 300, LARGE = 300000 };

typedef struct {
    int count;
    double *values;
} Vector;

static double scale = 2;
#pragma acc declare copyin(scale)

#pragma acc routine seq
static double scaled(double x) {
    return scale * x;
}

static double *counted(int n) {
    double *values = malloc(n * sizeof *values);
    for (int i = 0; i < n; i++)
        values[i] = i;
    return values;
}

static void expect(int is_right, const char *what) {
    if (!is_right) {
        printf("wrong: %s\n", what);
        exit(2);
    }
}

static void hoisted(double *a, double *b) {
    for (int step = 0; step < 3; step++) {
#pragma acc parallel loop copyin(a[0:LARGE]) copy(b[0:LARGE])
        for (int i = 0; i < LARGE; i += 1000)
            b[i] += a[i];
        a[step * 1000] = b[2000];
    }
    expect(b[0] == 8000 && b[1000] == 9000 && b[3000] == 12000, "hoisted data");
}

static void queued(double *a) {
    double sum = 0;
#pragma acc enter data copyin(a[0:N]) async(1)
#pragma acc parallel loop present(a[0:N]) reduction(+ : sum) wait(1) async(2)
    for (int i = 0; i < N; i++)
        sum += a[i] = scaled(i);
#pragma acc update self(a[1:9]) async(2)
    while (!acc_async_test(2))
        ;
    expect(sum == N * (N - 1) && a[9] == 18, "queues");
#pragma acc exit data copyout(a[0:N])
}

static void nested(void) {
    Vector vector = {N, counted(N)};
    double **rows = malloc(2 * sizeof *rows);
    rows[0] = counted(N);
    rows[1] = counted(N);
#pragma acc data copyin(vector, vector.values[0:N]) copy(rows[0:2][0:N])
#pragma acc kernels
    for (int i = 0; i < vector.count; i++)
        rows[1][i] = rows[0][i] + vector.values[i];
    expect(rows[1][N - 1] == 2 * (N - 1), "members and rows");
    expect(acc_is_present(rows, 1) == acc_is_present(vector.values, 1), "the present table");
}

static void scratch(int n, double *a) {
    double work[n], first[4] = {1, 2, 3, 4};
    int bins[4] = {0};
#pragma acc parallel loop private(work) firstprivate(first) reduction(+ : bins) copyout(zero : a[0:n])
    for (int i = 0; i < 8; i++) {
        for (int j = 0; j < n; j++)
            work[j] = first[j % 4];
        a[i] = work[n - 1 - i];
        bins[i % 4]++;
    }
    expect(a[0] == 4 && a[3] == 1 && bins[3] == 2, "private arrays");
}

static void routines(double *a) {
    double *device = acc_malloc(4 * LARGE * sizeof *a);
    if (device == NULL)
        return;
    acc_memcpy_to_device(device, a, sizeof *a);
    acc_memcpy_device(device + 1, device, sizeof *a);
    acc_memcpy_from_device(a + 1, device + 1, sizeof *a);
    expect(a[1] == a[0], "routines");
    acc_free(device);
}

int main(void) {
    double *a = counted(LARGE), *b = counted(LARGE);
    const int was_present = acc_is_present(a, 1);
    hoisted(a, b);
    queued(a);
    nested();
    scratch(N, b);
    routines(b);
    expect(acc_is_present(a, 1) == was_present && acc_is_present(b, 1) == was_present, "the end");
    puts("right");
}
