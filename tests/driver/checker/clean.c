/* What looks like a fault, and is none. */
#include <assert.h>
#include <omp.h>
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 100 };

void fill_plainly(double *a, int n);
void fill_on_device(double *a, int n);

static double total(const double *a) {
    double sum = 0;
    for (int i = 0; i < N; i++)
        sum += a[i];
    return sum;
}

#pragma acc routine vector
static double row_sum(const double *row, int n) {
    double sum = 0;
#pragma acc loop vector reduction(+ : sum)
    for (int j = 0; j < n; j++)
        sum += row[j];
    return sum;
}

static void loops(void) {
    double a[N], b[N], work[4], last = 0;
    int bins[4] = {0}, counts[4] = {0}, found = 0, gangs = 0;
    char bytes[N];
#pragma acc data copyout(a, b, bytes)
    {
#pragma acc parallel private(work)
        {
#pragma acc loop gang(static : 1)
            for (int i = 0; i < N; i++) {
#pragma acc loop vector
                for (int k = 0; k < 4; k++)
                    work[k] = i + k;
                a[i] = row_sum(work, 4);
            }
#pragma acc loop gang(static : 1)
            for (int i = 0; i < N; i++)
                b[i] = a[i];
        }
#pragma acc parallel loop copy(found, bins) reduction(+ : counts) private(work)
        for (int i = 0; i < N; i++) {
            work[0] = a[i];
            bytes[i] = (char)i;
            if (work[0] > 50)
                found = 1;
#pragma acc atomic
            bins[i % 4]++;
            counts[i % 4]++;
        }
#pragma acc kernels
        for (int i = 0; i < N; i++)
            last = b[i];
#pragma acc parallel num_gangs(5) reduction(+ : gangs)
        gangs++;
    }
    assert(found && bins[1] == 25 && counts[2] == 25 && last == 402 && gangs == 5 && bytes[9] == 9);
}

/* The padding of a record is undefined, and is copied with it. */
static void records(void) {
    struct Item {
        char tag;
        double value;
    } items[N], copies[N];
#pragma acc parallel loop copyout(items)
    for (int i = 0; i < N; i++) {
        items[i].tag = 1;
        items[i].value = i;
    }
    memcpy(copies, items, sizeof items);
    assert(copies[5].value == 5);
}

static void scribble(double *scratch) {
#pragma acc parallel loop create(scratch[0:N])
    for (int i = 0; i < N; i++)
        scratch[i] = i + 1;
}

/* Memory whose device values were dropped begins a new life. */
static void new_lives(void) {
    double *a = calloc(N, sizeof *a);
    scribble(a);
    fill_plainly(a, N);
    assert(total(a) == N / 2);
    memset(a, 0, N * sizeof *a);
    assert(total(a) == 0);
    free(a);
    for (int round = 0; round < 3; round++) {
        a = calloc(N * 100, sizeof *a);
        assert(total(a) == 0);
        scribble(a);
        free(a);
    }
}

static void queues(void) {
    double a[N], b[N] = {0};
#pragma acc data create(a, b)
    {
        for (int half = 0; half < 2; half++) {
#pragma acc parallel loop async(half)
            for (int i = half * N / 2; i < (half + 1) * N / 2; i++)
                a[i] = i;
        }
#pragma acc wait(0) async(1)
#pragma acc parallel loop wait(1) async(2)
        for (int i = 0; i < N; i++)
            b[i] = a[N - 1 - i] + 1;
#pragma acc update self(b[0:N / 2]) async(2)
        while (!acc_async_test(2)) {
        }
        assert(b[0] == N);
    }
}

static void threads(void) {
    static double input[N], outputs[4][N];
    fill_plainly(input, N);
#pragma omp parallel for num_threads(4)
    for (int part = 0; part < 4; part++) {
        double *output = outputs[part];
        acc_set_device_num(part % 2, acc_device_not_host);
        for (int step = 1; step <= 200; step++) {
#pragma acc parallel loop copyin(input) copyout(output[0:N])
            for (int i = 0; i < N; i++)
                output[i] = input[i] * step;
            assert(total(output) == total(input) * step);
        }
    }
}

static void on_the_host(int offloads) {
    double a[N];
    scribble(a);
#pragma acc parallel loop if (offloads)
    for (int i = 0; i < N; i++)
        a[i] = 0;
    assert(total(a) == 0);
}

static void unchecked_kernels(void) {
    double a[N], sum = 0;
#pragma acc data create(a)
    {
        fill_on_device(a, N);
#pragma acc parallel loop reduction(+ : sum)
        for (int i = 0; i < N; i++)
            sum += a[i];
    }
    assert(sum == 14850);
}

int main(int count, char **words) {
    loops();
    records();
    new_lives();
    queues();
    threads();
    on_the_host(count > 1);
    unchecked_kernels();
    puts("done");
}
