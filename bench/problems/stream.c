// Set-up and check of the stream kernel. The elements are small integers, so that the reference is
// exact integer arithmetic.
#include "problems.h"

#include <stdlib.h>

static const Stream cases[SIZE_COUNT] = {
    [SIZE_SMALL] = {.n = 1 << 25, .passes = 15},
    [SIZE_FULL] = {.n = 1 << 27, .passes = 50},
};

static int64_t b_element(int i) {
    return 1 + i % 1021;
}

static int64_t c_element(int i) {
    return 1 + i % 509;
}

static bool check(const Stream *stream, double total) {
    const int64_t passes = stream->passes;
    int64_t b_dot_b = 0, b_dot_c = 0, wrong = 0;
#pragma omp parallel for reduction(+ : b_dot_b, b_dot_c, wrong)
    for (int i = 0; i < stream->n; i++) {
        b_dot_b += b_element(i) * b_element(i);
        b_dot_c += b_element(i) * c_element(i);
        wrong += stream->a[i] != (double)(b_element(i) + passes * c_element(i));
    }
    const int64_t scale_sum = passes * (passes + 1) / 2;
    const double expected = (double)(passes * b_dot_b + scale_sum * b_dot_c);
    return expect_near("the number of wrong elements", (double)wrong, 0, 0) &&
           expect_near("the sum of the dot products", total, expected, 1e-14 * expected);
}

bool run_problem(const char *kernel, Size size, Stopwatch *watch) {
    (void)kernel;
    Stream stream = cases[size];
    double *b = allocate((size_t)stream.n, sizeof *b);
    double *c = allocate((size_t)stream.n, sizeof *c);
    stream.a = allocate((size_t)stream.n, sizeof *stream.a);
    stream.b = b;
    stream.c = c;
#pragma omp parallel for
    for (int i = 0; i < stream.n; i++) {
        stream.a[i] = -1.0;
        b[i] = (double)b_element(i);
        c[i] = (double)c_element(i);
    }
    const bool right = check(&stream, stream_solve(&stream, watch));
    free(stream.a);
    free(b);
    free(c);
    return right;
}
