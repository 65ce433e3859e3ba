// Data clauses, host_data and the routines stay legal under -gpu=managed.
// flags: -ta=tesla:managed -acc=emulate
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    int n;
    double *values;
} Vector;

static void twice(double *device, int n) {
#pragma acc parallel loop deviceptr(device)
    for (int i = 0; i < n; i++)
        device[i] *= 2;
}

static void count_up(double *values, int n) {
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        values[i] += 1;
}

// What a construct found out earlier must not outlast a new mapping, a host store or a new block.
static void repeat(int n) {
    double *values = calloc(n, sizeof *values);
    for (int step = 0; step < 3; step++)
        count_up(values, n);
    values[1] = 10;
    for (int step = 0; step < 3; step++)
        count_up(values, n);
    printf("repeats %g %g", values[0], values[1]);
#pragma acc data copyout(zero: values[0:n])
    for (int step = 0; step < 3; step++)
        count_up(values, n);
    printf(" %g", values[1]);
    for (int step = 0; step < 3; step++)
        count_up(values, n);
    free(values);
    values = calloc(n, sizeof *values);
    count_up(values, n);
    printf(" %g\n", values[1]);
}

int main(void) {
    const int n = 1000;
    double *a = malloc(n * sizeof *a), *b = malloc(n * sizeof *b), *z = malloc(n * sizeof *z);
    for (int i = 0; i < n; i++)
        a[i] = z[i] = i;
#pragma acc data copyin(a[0:n]) copyout(b[0:n]) copyout(zero: z[0:n])
    {
#pragma acc parallel loop present(a, b[0:n])
        for (int i = 0; i < n; i++)
            z[i] += b[i] = a[i] + 1;
#pragma acc update self(b[10:5])
        b[10] = -1;
#pragma acc update device(b[10:1])
#pragma acc host_data use_device(b)
        twice(b, n);
    }
    printf("clauses %g %g %g\n", b[10], b[999], z[999]);

    Vector pair[2] = {{n, a}, {n, b}};
#pragma acc enter data create(pair)
#pragma acc enter data copyin(pair[0].values[0:n], pair[1].values[0:n])
#pragma acc parallel loop default(present)
    for (int i = 0; i < n; i++)
        pair[i % 2].values[i] = 7;
#pragma acc exit data copyout(pair[0].values[0:n], pair[1].values[0:n]) delete(pair)
    printf("members %g %g\n", a[998], b[999]);

    double value = 5;
    twice(a, n);
    double *device = acc_copyin(a, n * sizeof *a);
    acc_memcpy_to_device(device + 1, &value, sizeof value);
    twice(acc_deviceptr(a), n);
    acc_memcpy_from_device(&value, device + 3, sizeof value);
    double *own = acc_malloc(n * sizeof *own);
    acc_memcpy_to_device(own, a, n * sizeof *a);
    twice(own, n);
    acc_memcpy_from_device(b, own, n * sizeof *a);
    printf("routines %d %d %g %g %g\n", acc_is_present(a, n * sizeof *a), acc_hostptr(device) == a,
           a[1], value, b[1]);
    repeat(100);
    repeat(30000);
}
