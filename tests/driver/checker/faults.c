#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 100 };
static volatile double sink;

static double *ramp(void) {
    double *a = malloc(N * sizeof *a);
    for (int i = 0; i < N; i++)
        a[i] = i;
    return a;
}

static void stale_on_host(void) {
    static double grid[8][16];
#pragma acc data copy(grid)
    for (int step = 0; step < 20; step++) {
#pragma acc parallel loop collapse(2)
        for (int i = 0; i < 8; i++)
            for (int j = 0; j < 16; j++)
                grid[i][j] += i + j; // mark: grid
        sink = grid[3][5]; // fault: host reads grid[3][5], which is newer on the device | at @grid | update self(grid[0:8])
    }
}

static void stale_in_a_row(void) {
    double *storage[3] = {ramp(), ramp(), ramp()}, **rows = storage;
#pragma acc data copy(rows[0:3][0:N])
    {
#pragma acc parallel loop
        for (int i = 0; i < 3; i++)
            rows[i][4] = -1;
        sink = rows[2][4]; // fault: host reads rows[2][4] | update self(rows[2:1][0:100])
    }
}

static double factor = 1;
#pragma acc declare create(factor)

/* It runs before anything else has used the device. */
static void stale_declaration(void) {
    double result = 0;
    factor = 3; // mark: tripled
#pragma acc serial copyout(result) // fault: device reads factor | at @tripled | update device(factor)
    result = factor;
    sink = result;
}

static void double_ten(double *part) {
#pragma acc parallel loop present(part[0:10])
    for (int i = 0; i < 10; i++)
        part[i] *= 2;
}

static void stale_under_another_name(void) {
    double *a = ramp();
#pragma acc enter data copyin(a[0:N])
    double_ten(a + 20);
    sink = a[23]; // fault: host reads a[23] | update self(a[0:100])
#pragma acc exit data delete(a[0:N]) // mark: deleted
    sink = a[24]; // fault: host reads a[24] | at @deleted | 'copyout(a[0:100])' in place of create or delete
}

static void stale_on_device(void) {
    double *a = ramp(), *b = ramp();
#pragma acc data copyin(a[0:N]) copyout(b[0:N])
    {
        a[7] = -1; // mark: poke
#pragma acc parallel loop
        for (int i = 0; i < N; i++)
            b[i] = a[i] * a[i]; // fault: device reads a[7], which is newer on the host | at @poke | update device(a[0:100])
    }
}

static void copied_in_only(void) {
    double *a = ramp();
#pragma acc parallel loop copyin(a[0:N]) // mark: in_only
    for (int i = 0; i < N; i++)
        a[i] *= 2; // mark: doubled
    sink = a[9]; // fault: host reads a[9] | at @doubled | at @in_only | copy(a[0:100])
    double sum = 0;
#pragma acc parallel loop copyin(a[0:N]) reduction(+ : sum)
    for (int i = 0; i < N; i++)
        sum += a[i]; // fault: device reads a[1], whose newer value was lost | at @doubled
}

static void never_initialized(void) {
    double *a = ramp(), *b = ramp();
#pragma acc parallel loop create(a[0:N]) copy(b[0:N]) // mark: created
    for (int i = 0; i < N; i++)
        b[i] += a[i]; // fault: reads a[0], which was never initialized | at @created | copyin(a[0:100])
    double *c = ramp();
#pragma acc parallel loop copyout(c[0:N]) // mark: half
    for (int i = 0; i < N / 2; i++)
        c[i] = 1;
    sink = c[10];
    sink = c[60]; // fault: host reads c[60], which was never initialized | at @half | copy(c[0:100])
    int *raw = acc_malloc(N * sizeof *raw), weights[4] = {1, 2, 3, 4};
#pragma acc parallel loop deviceptr(raw)
    for (int i = 0; i < N; i++)
        raw[i]++; // fault: raw[0] | acc_malloc
#pragma acc parallel loop deviceptr(raw) private(weights)
    for (int i = 0; i < N; i++) {
        weights[0] = i;
        raw[i] = weights[i % 2]; // fault: weights[1] | firstprivate
    }
    sink = raw[3]; // fault: through a device address
}

static void outside(void) {
    double *a = ramp(), *b = ramp();
#pragma acc data copy(a[10:50], b[0:N]) // mark: section
    {
#pragma acc parallel loop
        for (int i = 10; i <= 60; i++)
            a[i] = 0; // fault: writes a[60], which is outside the mapped section | a[10] to a[59] | at @section
#pragma acc parallel loop
        for (int i = 0; i < 20; i++)
            b[i] = a[i]; // fault: reads a[0], which is outside
#pragma acc parallel loop
        for (int i = 0; i < 2; i++)
            b[i] = a[10 + 96 * i]; // fault: reads a[106], which is outside
#pragma acc parallel loop
        for (int i = 0; i < N; i++) {
            double few[4];
            few[i % 5] = i; // fault: writes few[4], which is outside a private variable
            b[i] = 0;
        }
    }
}

typedef struct {
    int n;
    double scale, *values;
} Vector;

static void absent(void) {
    Vector vectors[2] = {{N, 1, ramp()}, {N, 1, ramp()}};
    double sum = 0;
#pragma acc parallel loop copyin(vectors) reduction(+ : sum) // mark: follows
    for (int i = 0; i < 2; i++)
        sum += vectors[i].values[3]; // fault: vectors[i].values[3], which is not present | at @follows follows a pointer to host memory | copy(vectors[i].values[0:length])
}

static void stale_scalars(void) {
    Vector vector = {N, 1, ramp()};
    static double factor;
#pragma acc data copyin(vector) copy(vector.values[0:N])
    {
        vector.scale = 3; // mark: scale
#pragma acc parallel loop
        for (int i = 0; i < N; i++)
            vector.values[i] *= vector.scale; // fault: vector.scale, which is newer on the host | at @scale
        vector.n = 3; // mark: length
#pragma acc parallel loop // fault: device reads vector.n, which is newer on the host | at @length
        for (int i = 0; i < 5; i++)
            vector.values[i + vector.n % 7] = 0;
    }
    double *a = ramp();
#pragma acc enter data copyin(factor) // note: factor is still mapped at exit | exit data delete(factor)
#pragma acc serial present(factor)
    factor = 2; // mark: factor
#pragma acc parallel loop copy(a[0:N]) // fault: host reads factor | at @factor
    for (int i = 0; i < N; i++)
        a[i] *= factor;
}

#pragma acc routine seq
static void add(double *total, double value) {
    *total += value; // fault: race | reads total | atomic update
}

static void races(void) {
    double *a = ramp(), *b = ramp(), work[4], total[1] = {0};
    int bins[8] = {0}, count = 0;
    char flags[N] = {0};
#pragma acc data copy(a[0:N], b[0:N], bins, work, total, flags)
    {
#pragma acc kernels loop independent
        for (int i = 1; i < N; i++) // mark: carried
            a[i] = a[i - 1] + 1; // fault: race: iteration i=2 reads a[1] | loop at @carried writes it | loop seq
#pragma acc parallel loop
        for (int i = 0; i < N - 1; i++)
            a[i] = a[i + 1]; // fault: iteration i=1 writes a[1] | reads it at
#pragma acc parallel loop
        for (int i = 0; i < N; i++)
            bins[i % 8]++; // fault: iteration i=8 reads bins[0] | atomic update
#pragma acc parallel loop
        for (int i = 0; i < N; i++)
            total[0] += b[i]; // fault: total[0] | reduction
#pragma acc parallel loop
        for (int i = 0; i < N; i++) {
            for (int k = 0; k < 4; k++)
                work[k] = b[i] + k; // fault: writes work[0] | private(work)
            a[i] = work[i % 4];
        }
#pragma acc parallel loop
        for (int i = 0; i < N; i++)
            add(total, b[i]);
#pragma acc parallel loop
        for (int i = 0; i < N; i++)
            if (b[i] > 50) {
                a[i] = count; // fault: iteration i=52 reads count | writes it at @count
                count++; // mark: count
            }
#pragma acc parallel loop
        for (int i = 1; i < N; i++)
            flags[i] = flags[i - 1] + 1; // fault: reads flags[1]
#pragma acc parallel loop gang
        for (int i = 0; i < 10; i++) {
            double row[2];
#pragma acc loop vector
            for (int j = 0; j < 10; j++) {
                row[0] = j; // fault: iteration j=1 writes row[0] | private(row)
                a[10 * i + j] = row[0];
            }
        }
#pragma acc parallel // mark: two_loops
        {
#pragma acc loop gang
            for (int i = 0; i < N; i++)
                b[i] = 2 * i; // fault: race: gang | writes b[ | construct at @two_loops reads it
#pragma acc loop gang
            for (int i = 0; i < N; i++)
                a[i] = b[N - 1 - i];
        }
#pragma acc parallel num_gangs(4)
        total[0] += 1; // fault: race: gang | serial
    }
    double sum = 0;
#pragma acc parallel loop copyin(b[0:N])
    for (int i = 0; i < N; i++) // note: lacks 'reduction(+:sum)'
        sum += i;
    sink = sum;
}

static void waits(void) {
    double *a = ramp(), *b = ramp(), sum = 0;
#pragma acc parallel loop copy(a[0:N]) async(1) // mark: queued
    for (int i = 0; i < N; i++)
        a[i] += 1;
    sink = a[4]; // fault: host reads a[4] before the wait | transfer at @queued writes it on queue 1 | wait(1)
#pragma acc wait
#pragma acc data copy(a[0:N], b[0:N])
    {
#pragma acc parallel loop async(1) // mark: first
        for (int i = 0; i < N; i++)
            a[i] += 1;
#pragma acc parallel loop async(2)
        for (int i = 0; i < N; i++)
            b[i] = a[i]; // fault: device reads a[0] before the wait | kernel at @first | wait(1)
#pragma acc update self(b[0:N]) // fault: transfer reads b[0] | wait(2)
#pragma acc wait
#pragma acc update device(b[0:N]) async(3) // note: copying b to the device changed nothing
        b[2] = 0; // fault: host writes b[2] before the wait | reads it on queue 3
#pragma acc parallel loop reduction(+ : sum) async(3)
        for (int i = 0; i < N; i++)
            sum += a[i];
        sink = sum; // fault: host reads sum before the wait | wait(3)
#pragma acc wait
    }
#pragma acc enter data copyin(a[0:N]) async(4)
    free(a); // fault: host frees a | wait(4)
#pragma acc wait
#pragma acc exit data delete(a[0:N])
}

static void library_calls(void) {
    double *a = ramp(), *b = ramp();
    char text[8] = "before";
    FILE *file = tmpfile();
#pragma acc data copy(a[0:N], b[0:N], text)
    {
#pragma acc parallel loop
        for (int i = 50; i < N; i++)
            a[i] = text[0] = 'B';
        double half[N / 2];
        memcpy(half, a, sizeof half);
        memcpy(half, a + 20, sizeof half); // fault: host reads a[50]
        fwrite(a, sizeof *a, N, file); // fault: host reads a[50]
        fprintf(file, "%d %f %s", 1, half[1], text); // fault: host reads text[0]
        rewind(file);
        sink = fread(b + 5, sizeof *b, 2, file); // mark: input
        memset(b + 10, 0, 3 * sizeof *b); // mark: cleared
        sscanf("2.5", "%lf", &b[20]); // mark: scanned
#pragma acc serial
        {
            a[0] = b[5]; // fault: b[5] | at @input
            a[1] = b[11]; // fault: b[11] | at @cleared
            a[2] = b[20]; // fault: b[20] | at @scanned
        }
    }
}

static void notes(void) {
    double *a = ramp(), *b = ramp();
#pragma acc parallel loop copy(a[0:N]) copyout(b[0:N]) // note: copying a to the host changed nothing (1 of 1
    for (int i = 0; i < N; i++)
        b[i] = 2 * a[i];
#pragma acc data copy(a[0:N]) // note: overwrites a[3], which the host wrote at @lost
    a[3] = 9; // mark: lost
}

int main(void) {
    stale_declaration();
    stale_under_another_name();
    stale_on_host();
    stale_in_a_row();
    stale_on_device();
    copied_in_only();
    never_initialized();
    outside();
    absent();
    stale_scalars();
    races();
    waits();
    library_calls();
    notes();
    puts("done");
}
