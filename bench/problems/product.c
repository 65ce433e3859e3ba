// Set-up and check of the matrix product. The elements are small integers, so every sum is exact
// in any order, and c v must equal a (b v) for any vector v of integers.
#include "problems.h"

#include <math.h>
#include <stdlib.h>

static const Product cases[SIZE_COUNT] = {
    [SIZE_SMALL] = {.n = 640, .passes = 2},
    [SIZE_FULL] = {.n = 4096, .passes = 5},
};

static double *make_integers(size_t count, uint64_t seed) {
    double *values = allocate(count, sizeof *values);
#pragma omp parallel for
    for (size_t i = 0; i < count; i++)
        values[i] = 1.0 + floor(64.0 * scattered(seed * count + i));
    return values;
}

static double *times_vector(size_t n, const double *matrix, const double *vector) {
    double *result = allocate(n, sizeof *result);
#pragma omp parallel for
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++)
            result[i] += matrix[i * n + j] * vector[j];
    return result;
}

static bool check(const Product *product, uint64_t seed) {
    const size_t n = (size_t)product->n;
    double *v = make_integers(n, seed);
    double *bv = times_vector(n, product->b, v);
    double *abv = times_vector(n, product->a, bv);
    double *cv = times_vector(n, product->c, v);
    int wrong = 0;
    for (size_t i = 0; i < n; i++)
        wrong += cv[i] != abv[i];
    free(v);
    free(bv);
    free(abv);
    free(cv);
    return expect_near("the number of wrong rows", wrong, 0, 0);
}

bool run_problem(const char *kernel, Size size, Stopwatch *watch) {
    (void)kernel;
    Product product = cases[size];
    const size_t elements = (size_t)product.n * (size_t)product.n;
    double *a = make_integers(elements, 1), *b = make_integers(elements, 2);
    product.a = a;
    product.b = b;
    product.c = allocate(elements, sizeof *product.c);
    product_solve(&product, watch);
    const bool right = check(&product, 3) && check(&product, 4);
    free(a);
    free(b);
    free(product.c);
    return right;
}
