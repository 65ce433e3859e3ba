// Nests whose threads share what an inner loop reads. Each is compared with the same loop on the
// host, on whole numbers, at sizes that leave part of a tile and of a stretch empty.
// remark: run the loop at line 36 in step, and share a[i*p+k], b[k*m+j] through shared memory
// remark: run the loop at line 45 in step
// remark: run the loop at line 57 in step
// remark: run the loop at line 72 in step
// remark: run the loop at line 88 in step
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 397, M = 371, P = 37, BODIES = 32801, SOURCES = 300 };

typedef struct {
    float position, mass;
} Body;

static double a[N * P], b[P * M], c[N * M], expected[N * M];
static float rows[N][P], columns[M][P], near[N][M], near_expected[N][M];
static Body sources[SOURCES];
static float x[BODIES], pull[2 * BODIES], pull_expected[2 * BODIES];

static void report(const char *name, const void *left, const void *right, size_t size) {
    printf("%s: %s\n", name, memcmp(left, right, size) == 0 ? "same" : "DIFFERENT");
}

#define ON(gpu) if (gpu)

// The sum is in a scalar, or in the element itself.
static void multiply(int gpu, int n, int m, int p, const double *a, const double *b, double *c) {
#pragma acc parallel loop collapse(2) ON(gpu) copyin(a[0:n * p], b[0:p * m]) copy(c[0:n * m])
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < m; j++) {
            double sum = 0;
#pragma acc loop reduction(+:sum)
            for (int k = 0; k < p; k++)
                sum += a[i * p + k] * b[k * m + j];
            c[i * m + j] = sum;
        }
    }
#pragma acc parallel loop collapse(2) ON(gpu) copyin(a[0:n * p], b[0:p * m]) copy(c[0:n * m])
    for (int i = 1; i < n; i++) {
        for (int j = 2; j <= m - 1; j++) {
            const int cell = i * m + j;
            for (int k = 3; k < p; k++)
                c[cell] -= 2 * a[i * p + k] * b[k * m + j];
        }
    }
}

// Both arrays step along the inner loop, which can trap, and the nest has a reduction.
static long distances(int gpu, float out[N][M]) {
    long total = 0;
#pragma acc parallel loop collapse(2) ON(gpu) reduction(+:total) copyout(out[0:N])
    for (int i = 0; i < N; i++) for (int j = 0; j < M; j++) {
        int sum = 0, k, divisor = 1 + (i + j) % 3;
        for (k = 0; k < P; k++)
            sum += (int)(rows[i][k] - columns[j][k]) / divisor;
        out[i][j] = (float)(sum + k);
        total += sum;
    }
    return total;
}

// The loop skips some loads, and adds into two elements.
static void attract(int gpu, int n, int count, const Body *sources, const float *x, float *pull) {
#pragma acc parallel loop ON(gpu) copyin(sources[0:count], x[0:n]) copy(pull[0:2 * n])
    for (int i = 0; i < n; i++) {
        pull[2 * i] = 1;
        const float here = x[i];
        float skipped = 0;
        for (int j = 0; j < count; j++) {
            pull[2 * i] += sources[j].position - here;
            pull[2 * i + 1] += 1;
            if (i == j)
                continue;
            skipped += sources[j].mass;
        }
        pull[2 * i] += skipped;
    }
}

// The guard keeps the loop within its data, so the block must not fetch ahead of it.
static void guarded(int gpu, int n, int count, int held, const float *x, float *pull) {
#pragma acc parallel loop ON(gpu) copyin(x[0:held]) copy(pull[0:n])
    for (int i = 0; i < n; i++) {
        float sum = 0;
        for (int j = 0; j < count; j++)
            if (j < held)
                sum += x[j];
        pull[i] = sum + (float)i;
    }
}

// An index comes from an element that the iteration then overwrites, and a condition guards a
// division in an address.
static void look_up(int gpu, int n, int count, int parts, const float *x, float *pull) {
    static int place[BODIES];
    for (int i = 0; i < n; i++)
        place[i] = i % 16;
#pragma acc parallel loop ON(gpu) copyin(x[0:count], place) copyout(pull[0:n])
    for (int i = 0; i < n; i++) {
        const int former = place[i];
        place[i] = 0;
        float sum = 0;
        for (int k = 0; k < count; k++)
            sum += x[k] * x[former];
        pull[i] = sum;
    }
#pragma acc parallel loop ON(gpu) copyin(x[0:2 * count]) copy(pull[0:n])
    for (int i = 0; i < n; i++) {
        float sum = pull[i];
        for (int k = 0; k < count; k++)
            sum += parts > 0 ? x[k + count / parts] : x[k];
        pull[i] = sum;
    }
}

// One load is part of another, and an unsigned index turns negative.
static void offset_rows(int gpu, float out[N][M]) {
    static int start[N];
    for (int i = 0; i < N; i++)
        start[i] = i % 5 * P;
#pragma acc parallel loop collapse(2) ON(gpu) copyout(out[0:N])
    for (int i = 0; i < N; i++) {
        for (int j = 0; j < M; j++) {
            double sum = 0;
            for (int k = 0; k < P; k++)
                sum += a[start[i] + k] * (start[i] + j);
            out[i][j] = (float)sum;
        }
    }
    const float (*middle)[P] = rows + 4;
#pragma acc parallel loop ON(gpu) copyin(middle[-4:8]) copy(out[0:1])
    for (unsigned i = 0; i < 8; i++)
        out[0][i] = middle[(int)(i - 4)][7];
}

int main(void) {
    for (int i = 0; i < N * P; i++)
        a[i] = rows[i / P][i % P] = (float)(i * 7 % 11 - 5);
    for (int i = 0; i < P * M; i++)
        b[i] = columns[i / P][i % P] = (float)(i * 5 % 13 - 6);
    for (int i = 0; i < BODIES; i++)
        x[i] = (float)(i % 17);
    for (int j = 0; j < SOURCES; j++)
        sources[j] = (Body){(float)(j % 9), (float)(j % 4)};

    multiply(0, N, M, P, a, b, expected);
    multiply(1, N, M, P, a, b, c);
    report("product", c, expected, sizeof c);
    multiply(0, 5, 7, 9, a, b, expected);
    multiply(1, 5, 7, 9, a, b, c);
    report("small product", c, expected, sizeof c);
    printf("totals: %ld %ld\n", distances(0, near_expected), distances(1, near));
    report("distances", near, near_expected, sizeof near);
    attract(0, BODIES, SOURCES, sources, x, pull_expected);
    attract(1, BODIES, SOURCES, sources, x, pull);
    report("pairs", pull, pull_expected, sizeof pull);
    guarded(0, BODIES, 600, 40, x, pull_expected);
    guarded(1, BODIES, 600, 40, x, pull);
    report("guarded", pull, pull_expected, sizeof pull);
    look_up(0, BODIES, P, 0, x, pull_expected);
    look_up(1, BODIES, P, 0, x, pull);
    report("looked up", pull, pull_expected, sizeof pull);
    offset_rows(0, near_expected);
    offset_rows(1, near);
    report("offset rows", near, near_expected, sizeof near);
}
